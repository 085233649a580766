// The steps that several commands share.
#pragma once

#include "harness/change/diff/capture.h"
#include "harness/cli/command.h"
#include "harness/report/check.h"

namespace aicr::cli {

// --service and the like, and --snapshot.
Flags query_flags();
resolve::Recipe resolve_from_flags(const Invocation& invocation, const tree::Catalog& catalog);

// With the kustomize or kubectl on PATH.
std::string build_kustomize(const std::string& target);

// Renders every recipe under the golden scenarios.
diff::Capture capture_with_scenarios(const Invocation& invocation, const tree::Catalog& catalog,
                                     const resolve::Matrix& matrix);
Flags golden_flags();
Flag scenarios_flag();
verdict::Result check_goldens(const Invocation& invocation, const tree::TreePaths& paths, const diff::Capture& capture);

}  // namespace aicr::cli
