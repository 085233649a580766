// The verdicts of a run on simulated clusters as a check, and as JUnit.
#pragma once

#include "harness/report/check.h"
#include "simulators/kwok/verdict.h"

namespace aicr::cli {

struct KwokRun {
  std::string charts;  // Which were used.
  std::size_t renders = 0;
  std::size_t distinct_work = 0;
  fs::path kubeconfig{};  // Of a cluster that was kept.
  bool show_all = false;
};

report::Check kwok_check(const kwok::Verdicts& verdicts, const KwokRun& run);
std::string kwok_junit(const kwok::Verdicts& verdicts, const KwokRun& run);

}  // namespace aicr::cli
