// The user's tree, the trees that it is compared with, and the terms on which checks of it are concluded.
#pragma once

#include "harness/cli/command.h"
#include "harness/install/workspace.h"
#include "harness/recipe/revision/revision.h"
#include "harness/verdict/conclude/conclude.h"

namespace aicr::cli {

// It reads its tree from the workspace alone, and other paths through that one's `as_it_was`, since it is also run on
// the trees that the user's is compared with.
using CheckFunction = std::function<verdict::Result(const Invocation&, const install::Workspace&)>;

class Checker {
 public:
  // `base` is a revision or folder; by default that of --baseline. Throws Error for a bad one, policy or baseline.
  explicit Checker(const Invocation& invocation, install::Downloads downloads = install::Downloads::allowed,
                   const std::optional<std::string>& base = {});

  const install::Workspace& workspace() const { return workspace_; }
  const verdict::Terms& terms() const { return terms_; }
  // Null if there is none.
  const install::Workspace* base() const;
  // The policy and the baseline as the base has them.
  const verdict::Terms& base_terms() const { return base_terms_; }
  // The entries of the file, which from then on excuse nothing.
  baseline::Baseline take_baseline();
  // From then on it judges the change since the base, and not the whole tree.
  void judge_change(reach::Queries reached) { terms_.reached = std::move(reached); }

  verdict::Verdict run(const CheckFunction& check, bool required = false) const;
  // The same for a result that is at hand. `again` gives that of another tree.
  verdict::Verdict conclude(const verdict::Result& result, const CheckFunction& again, bool required = false) const;
  // With what `again` finds in the other trees, if that can matter for this result.
  verdict::Terms terms_for(const verdict::Result& result, const CheckFunction& again) const;

 private:
  struct OtherTree {
    verdict::Earlier::Role role;
    std::string name;
    std::unique_ptr<install::Workspace> workspace;
  };

  void compare_with(verdict::Earlier::Role role, std::string name, tree::TreePaths paths);
  void open_base(const std::string& name);
  void open_origin_of_baseline();

  const Invocation& invocation_;
  verdict::Terms terms_;
  verdict::Terms base_terms_;
  install::Workspace workspace_;
  revision::Revision revision_;
  std::vector<OtherTree> others_;
};

// The policy and the baseline of today's project as a revision has them. What cannot be read there excuses nothing.
verdict::Terms terms_as_they_were(const Invocation& invocation, const tree::TreePaths& todays,
                                  const tree::TreePaths& revision);

// A check that throws is a result like any other, so that the rest still run.
verdict::Verdict attempt_check(const std::string& name, const std::function<verdict::Verdict()>& check);

}  // namespace aicr::cli
