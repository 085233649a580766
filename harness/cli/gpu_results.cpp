// The recorded GPU runs as a check of `qualify`.
#include "harness/checks/nccl/reader.h"
#include "harness/cli/checks.h"
#include "harness/cli/gpu_steps.h"
#include "harness/report/plot.h"
#include "simulators/nvkind/recorded_runs.h"

namespace aicr::cli {
namespace {

// The run's own curves, while its evidence is kept, and the trend on its machine.
Strings figures_of(const gpu_host::Record& record, const gpu_host::History& history, const fs::path& evidence) {
  report::Plot curves;
  for (const std::string& name : list_folder(evidence / "nccl")) {
    if (!name.ends_with(".log")) continue;
    const nccl::Log log = nccl::read_log_file(evidence / "nccl" / name);
    for (const nccl::Run& run : log.runs) curves.add(log, run);
  }
  Strings figures;
  for (const report::Plot& plot : {curves, report::trend_up_to(record, history)}) {
    if (!plot.curves.empty()) figures.push_back(report::plot_to_svg(plot));
  }
  return figures;
}

}  // namespace

verdict::Result check_gpu_runs(const Invocation& invocation, const install::Workspace& workspace) {
  const gpu_host::History history = gpu_history(invocation);
  if (history.empty()) {
    return {.check = "gpu",
            .summary = "no run on GPUs is recorded; on a GPU machine, run `aicr-harness gpu run SCENARIO`",
            .is_optional = true};
  }
  return nvkind::check_recorded_runs(workspace, gpu_scenarios(invocation), history,
                                     [&](const gpu_host::Record& record) {
                                       const fs::path folder = gpu_evidence_folder(invocation, record);
                                       return nvkind::RunEvidence{folder, figures_of(record, history, folder)};
                                     });
}

}  // namespace aicr::cli
