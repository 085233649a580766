// What a run on GPUs, or a file of nvidia-smi's reports, gives to conclude from.
#pragma once

#include "harness/checks/gpu_host/driver.h"
#include "harness/checks/gpu_host/node_reports.h"
#include "harness/checks/gpu_host/record.h"
#include "harness/verdict/conclude/result.h"

namespace aicr::gpu_host {

// What the run as a whole shows. Only hardware lets it pass.
verdict::Result result_of(const Record& record, const fs::path& evidence);

// Judges each report by itself, and gives no summary. Throws Error if `file` holds neither a report nor one of
// nvidia-smi's own complaints.
verdict::Result check_smi(const std::vector<NodeReport>& reports, const Expected& expected, const std::string& file);

}  // namespace aicr::gpu_host
