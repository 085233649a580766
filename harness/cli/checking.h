// How every checking command gets from its check to a verdict.
#pragma once

#include <functional>
#include <utility>

#include "harness/cli/checker.h"
#include "harness/cli/command.h"
#include "harness/install/workspace.h"
#include "harness/recipe/revision/revision.h"
#include "harness/verdict/conclude/conclude.h"

namespace aicr::cli {

Flag policy_flag();
// --policy and --strict, for a check that reads no recipe tree, and so has no revision to compare with.
Flags policy_flags();
// With --baseline.
Flags verdict_flags();
// Text first.
Strings checking_formats();

// From --charts and --kube-version. The stand-ins are those of the project at `paths`.
install::ChartSettings chart_settings(const Invocation& invocation, const tree::TreePaths& paths,
                                      install::Downloads downloads);

// Gives a verdict its `details`, for people.
using Describer = std::function<std::string(const Invocation&, const verdict::Verdict&)>;
// The driver: it loads the tree and the terms, runs the check, concludes and prints.
Exit run_check(const Invocation& invocation, const CheckFunction& check, const Describer& describe = {});
// A command that does just that. It takes the `verdict_flags` too.
Command checking_command(std::string name, std::string summary, CheckFunction check, const Flags& flags,
                         Describer describe = {});

fs::path baseline_file(const tree::TreePaths& paths);
// The policy, the baseline and --strict.
verdict::Terms terms_of(const Invocation& invocation, const tree::TreePaths& paths);
// For a command that can also run without a tree: the project's terms if there is one.
verdict::Terms terms_without_tree(const Invocation& invocation);

}  // namespace aicr::cli
