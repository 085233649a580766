// The charts that helm has pulled, each held to what its source publishes now.
#pragma once

#include "harness/kube/helm/library.h"

namespace aicr::helm {

fs::path cached_charts_folder();
// Empty if it was never pulled, has been damaged, or is known to differ from what its source has.
fs::path cached_archive(const Chart& chart);
// When it was last pulled or found equal to its source's; none if that is not known.
std::optional<std::time_t> last_compared(const Chart& chart);

enum class Comparison {
  same,
  differs,
  withdrawn,
  no_answer,
  only_helm_can_tell,  // The source gives no digest, or wants a login or a certificate that only helm has.
};
Comparison compare_with_source(const Chart& chart, const fs::path& archive);

// Pulls the chart unless its source vouches for the cached archive. False if that archive has to serve uncompared.
// A process does this once for each chart. Throws Error (could not run) if there is no archive that can serve.
bool refresh_archive(const Chart& chart, const Puller& puller);

}  // namespace aicr::helm
