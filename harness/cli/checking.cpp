#include "harness/cli/checking.h"

#include "harness/cli/output.h"
#include "harness/report/formats.h"
#include "harness/support/version/loose.h"

namespace aicr::cli {
namespace {

verdict::Terms terms_of(const Invocation& invocation, const tree::TreePaths& paths) {
  return {.paths = paths,
          .policy = policy::load_policy(paths, invocation.text("policy")),
          .baseline = baseline::load_baseline(baseline_file(paths)),
          .strict = invocation.has("strict")};
}

std::string kubernetes_version(const Invocation& invocation) {
  std::string version = invocation.text("kube-version", tools::kubernetes_version());
  if (const auto parsed = version::parse_loose(version); !parsed || parsed->precision < 2)
    fail("bad-flag", invocation.value("kube-version").where(),
         fmt::format("'{}' is not a version; give one such as 1.34", version));
  return version;
}

}  // namespace

install::ChartSettings chart_settings(const Invocation& invocation, const tree::TreePaths& paths,
                                      install::Downloads downloads) {
  return {.charts = invocation.text("charts"),
          .stand_in_root = paths.root_holding(helm::stand_ins_folder),
          .kubernetes_version = kubernetes_version(invocation),
          .downloads = downloads,
          .log = log_info};
}

Flag policy_flag() {
  return {"policy", "FILE", fmt::format("The policy file (default: {} in the project)", policy::file_name)};
}

Flags policy_flags() { return {policy_flag(), {"strict", "", "Fail on warnings too"}}; }

Flags verdict_flags() {
  return policy_flags() +
         Flags{{"baseline", "REV", "Count only findings that this git revision or folder does not have"}};
}

Exit run_check(const Invocation& invocation, const CheckFunction& check, const Describer& describe) {
  verdict::Verdict verdict = Checker(invocation).run(check);
  if (describe) verdict.details = describe(invocation, verdict);
  return print_checks(invocation, {verdict});
}

Command checking_command(std::string name, std::string summary, CheckFunction check, const Flags& flags,
                         Describer describe) {
  const auto run = [check = std::move(check), describe = std::move(describe)](const Invocation& invocation) {
    return run_check(invocation, check, describe);
  };
  return {std::move(name), std::move(summary), run, flags + verdict_flags(), checking_formats()};
}

Strings checking_formats() { return report::format_names(); }

fs::path baseline_file(const tree::TreePaths& paths) {
  return (paths.project() / baseline::file_name).lexically_normal();
}

verdict::Terms terms_without_tree(const Invocation& invocation) {
  const bool has_tree = invocation.has("recipes") || revision::holds_tree(".");
  return terms_of(invocation, has_tree ? invocation.tree() : tree::TreePaths{"."});
}

Checker::Checker(const Invocation& invocation, install::Downloads downloads)
    : invocation_(invocation),
      terms_(terms_of(invocation, invocation.tree())),
      workspace_(terms_.paths, terms_.policy, chart_settings(invocation, terms_.paths, downloads)) {
  const auto compare_with = [&](tree::TreePaths paths) {
    paths.on_load = nullptr;
    earlier_.push_back(
        std::make_unique<install::Workspace>(std::move(paths), terms_.policy, workspace_.chart_settings()));
  };
  if (invocation.has("baseline")) {
    revision_ = revision::open_revision(invocation.text("baseline"), terms_.paths);
    compare_with(revision_.paths);
  }
  if (!terms_.paths.data.empty()) {
    tree::TreePaths upstream = terms_.paths;
    upstream.data.clear();
    compare_with(upstream);
  }
}

verdict::Verdict Checker::run(const CheckFunction& check, bool required) const {
  return conclude(check(invocation_, workspace_), check, required);
}

verdict::Verdict Checker::conclude(const verdict::Result& result, const CheckFunction& again, bool required) const {
  verdict::Terms terms = terms_;
  terms.required = required;
  verdict::Verdict verdict = verdict::conclude(result, terms);
  for (const auto& other : earlier_) {
    if (baseline::entries_for(result.check, verdict.findings, terms.paths).empty()) break;
    try {
      const Findings old = verdict::conclude(again(invocation_, *other), {other->paths(), terms.policy}).findings;
      append(terms.baseline, baseline::entries_for(result.check, old, other->paths()));
      verdict = verdict::conclude(result, terms);
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::bad_input) throw;
      log_info(fmt::format("{} could not be run on the tree to compare with, so it excuses nothing: {}", result.check,
                           error.what()));
    }
  }
  return verdict;
}

}  // namespace aicr::cli
