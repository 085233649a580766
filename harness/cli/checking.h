// How every checking command gets from its check to a verdict.
#pragma once

#include <functional>
#include <utility>

#include "harness/cli/command.h"
#include "harness/install/workspace.h"
#include "harness/recipe/revision/revision.h"
#include "harness/verdict/conclude/conclude.h"

namespace aicr::cli {

// It reads its tree from the workspace alone, since it is also run on the trees that the user's is compared with.
// Goldens, charts, profiles and scenarios are those of the invocation.
using CheckFunction = std::function<verdict::Result(const Invocation&, const install::Workspace&)>;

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

// The user's tree, and the terms on which checks of it are concluded.
class Checker {
 public:
  // Throws Error for a bad policy, baseline or revision.
  explicit Checker(const Invocation& invocation, install::Downloads downloads = install::Downloads::allowed);

  const install::Workspace& workspace() const { return workspace_; }
  const verdict::Terms& terms() const { return terms_; }
  // The entries of the file, which from then on excuse nothing.
  baseline::Baseline take_baseline() { return std::exchange(terms_.baseline, {}); }

  // If it has findings, it is also run on the revision of --baseline and, under --data, on the tree without the layer.
  verdict::Verdict run(const CheckFunction& check, bool required = false) const;
  // The same for a result that is at hand. `again` gives that of another tree.
  verdict::Verdict conclude(const verdict::Result& result, const CheckFunction& again, bool required = false) const;

 private:
  const Invocation& invocation_;
  verdict::Terms terms_;
  install::Workspace workspace_;
  revision::Revision revision_;
  std::vector<std::unique_ptr<install::Workspace>> earlier_;
};

// Gives a verdict its `details`, for people.
using Describer = std::function<std::string(const Invocation&, const verdict::Verdict&)>;
// The driver: it loads the tree and the terms, runs the check, concludes and prints.
Exit run_check(const Invocation& invocation, const CheckFunction& check, const Describer& describe = {});
// A command that does just that. It takes the `verdict_flags` too.
Command checking_command(std::string name, std::string summary, CheckFunction check, const Flags& flags,
                         Describer describe = {});

fs::path baseline_file(const tree::TreePaths& paths);
// For a command that can also run without a tree: the project's terms if there is one.
verdict::Terms terms_without_tree(const Invocation& invocation);

}  // namespace aicr::cli
