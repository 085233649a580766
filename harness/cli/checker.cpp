#include "harness/cli/checker.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/cli/checking.h"
#include "harness/cli/output.h"
#include "harness/support/base/activity.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::cli {
namespace {

using Role = verdict::Earlier::Role;

bool has_faults(const Findings& findings) {
  return std::ranges::any_of(findings, [](const Finding& finding) {
    return finding.severity != Severity::note && codes::kind_of(finding.code) == codes::Kind::fault;
  });
}

verdict::Result result_in(const Invocation& invocation, const install::Workspace& other, const CheckFunction& check) {
  try {
    return check(invocation, other);
  } catch (const Error& error) {
    return {.check = "", .findings = error.gaps()};
  }
}

}  // namespace

Checker::Checker(const Invocation& invocation, install::Downloads downloads, const std::optional<std::string>& base)
    : invocation_(invocation),
      terms_(terms_of(invocation, invocation.tree())),
      workspace_(terms_.paths, terms_.policy, chart_settings(invocation, terms_.paths, downloads)) {
  terms_.space = [this]() -> const reach::QuerySpace& { return workspace_.queries(); };
  if (base || invocation.has("baseline")) {
    open_base(base.value_or(invocation.text("baseline")));
  } else if (std::ranges::any_of(terms_.baseline, &baseline::Entry::lacks_reach)) {
    open_origin_of_baseline();
  }
  if (!terms_.paths.data.empty()) {
    tree::TreePaths upstream = terms_.paths;
    upstream.data.clear();
    compare_with(Role::upstream, "the tree without the layer", upstream);
  }
}

void Checker::compare_with(Role role, std::string name, tree::TreePaths paths) {
  paths.on_load = nullptr;
  // Today's aicr is not that of an earlier tree. Where it vouches for the harness's rules, they answer for both.
  if (paths.consult) {
    paths.consult = [this, consult = paths.consult](const tree::TreePaths& tree) {
      if (!workspace_.queries().has_queries() || !workspace_.catalog().authority.agrees) return consult(tree);
      tree::Authority authority = workspace_.catalog().authority;
      authority.aicr = authority.aicr->for_tree(tree);
      return authority;
    };
  }
  others_.push_back(
      {role, std::move(name),
       std::make_unique<install::Workspace>(std::move(paths), terms_.policy, workspace_.chart_settings())});
}

void Checker::open_base(const std::string& name) {
  revision_ = revision::open_revision(name, terms_.paths);
  base_terms_ = terms_as_they_were(invocation_, terms_.paths, revision_.paths);
  compare_with(Role::revision, name, revision_.paths);
  // The base cannot give a reach to an entry that it does not have.
  for (baseline::Entry& entry : terms_.baseline) {
    const auto is_it = [&](const baseline::Entry& old) { return old.identity == entry.identity; };
    entry.is_unbounded = entry.lacks_reach() && std::ranges::none_of(base_terms_.baseline, is_it);
  }
}

void Checker::open_origin_of_baseline() {
  const std::string commit = revision::commit_that_wrote(baseline_file(terms_.paths));
  if (commit.empty()) return;
  try {
    revision_ = revision::open_git_revision(commit, terms_.paths);
    compare_with(Role::origin, commit, revision_.paths);
  } catch (const Error& error) {
    log_debug(fmt::format("the tree for which the baseline was written cannot be had: {}", error.what()));
  }
}

const install::Workspace* Checker::base() const {
  return !others_.empty() && others_.front().role == Role::revision ? others_.front().workspace.get() : nullptr;
}

baseline::Baseline Checker::take_baseline() {
  std::erase_if(others_, [](const OtherTree& other) { return other.role == Role::origin; });
  return std::exchange(terms_.baseline, {});
}

verdict::Verdict Checker::run(const CheckFunction& check, bool required) const {
  return conclude(check(invocation_, workspace_), check, required);
}

verdict::Terms Checker::terms_for(const verdict::Result& result, const CheckFunction& again) const {
  verdict::Terms terms = terms_;
  const auto recipe_has_faults = [](const verdict::RecipeResult& recipe) { return has_faults(recipe.findings); };
  if (!terms.reached && !has_faults(result.findings) && std::ranges::none_of(result.recipes, recipe_has_faults) &&
      terms.policy.waivers.empty())
    return terms;
  for (const OtherTree& other : others_) {
    const install::Workspace& tree = *other.workspace;
    verdict::Result found = result_in(invocation_, tree, again);
    const policy::Policy& policy = other.role == Role::revision ? base_terms_.policy : terms.policy;
    terms.earlier.push_back({other.role, other.name, &tree.queries(), tree.paths(), std::move(found), policy.waivers});
  }
  return terms;
}

verdict::Verdict Checker::conclude(const verdict::Result& result, const CheckFunction& again, bool required) const {
  verdict::Terms terms = terms_for(result, again);
  terms.required = required;
  std::vector<verdict::Verdict> verdicts{verdict::conclude(result, terms)};
  verdict::drop_consequences(verdicts);
  return std::move(verdicts.front());
}

verdict::Terms terms_as_they_were(const Invocation& invocation, const tree::TreePaths& todays,
                                  const tree::TreePaths& revision) {
  verdict::Terms terms{.paths = revision};
  const fs::path policy =
      revision.as_it_was(invocation.text("policy", (todays.project() / policy::file_name).native()));
  try {
    terms.baseline = baseline::load_baseline(revision.as_it_was(baseline_file(todays)));
    if (is_file(policy)) terms.policy = policy::read_policy(read_source(policy));
  } catch (const Error& error) {
    log_debug(fmt::format("the base's policy or baseline cannot be read: {}", error.what()));
  }
  return terms;
}

verdict::Verdict attempt_check(const std::string& name, const std::function<verdict::Verdict()>& check) {
  const activity::Progress progress(name);
  try {
    verdict::Verdict verdict = check();
    verdict.name = name;
    return verdict;
  } catch (const Error& error) {
    return verdict::conclude(name, error);
  }
}

}  // namespace aicr::cli
