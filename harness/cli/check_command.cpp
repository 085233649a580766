// check: the verdict on a change.
#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "harness/change/golden/format.h"
#include "harness/checks/charts/overrides.h"
#include "harness/checks/charts/tree_upgrade.h"
#include "harness/checks/lint/lint.h"
#include "harness/cli/charts_commands.h"
#include "harness/cli/checks.h"
#include "harness/cli/output.h"
#include "harness/cli/steps.h"
#include "harness/report/change_summary.h"
#include "harness/report/diff_report.h"
#include "harness/report/golden_report.h"
#include "harness/support/process/interrupt.h"
#include "harness/verdict/codes/codes.h"
#include "harness/verdict/conclude/added_excuses.h"
#include "harness/verdict/rules/rules.h"
#include "harness/versions/upstream/newest.h"

namespace aicr::cli {
namespace {

using install::Workspace;
using verdict::Verdict;

bool steps_back(const yaml::Difference& difference) {
  const yaml::Path field{std::string(after_last(difference.path, '.'))};
  if (!difference.before.is_scalar() || !difference.after.is_scalar() || !charts::names_image_or_version(field))
    return false;
  return charts::is_older(field, difference.after, difference.before) ||
         upstream::is_older(difference.after.text(), difference.before.text());
}

Strings steps_back_in(const diff::Diff& changes) {
  Strings lines;
  for (const diff::Cause& cause : changes.causes) {
    for (const diff::Change* change : report::shown_changes(cause)) {
      if (steps_back(change->difference)) add_once(lines, report::change_to_text(*change));
    }
  }
  return lines;
}

// A change to any of these may show in every recipe.
std::vector<fs::path> folders_beside_tree(const Invocation& invocation) {
  const tree::TreePaths paths = invocation.tree();
  std::vector<fs::path> folders = kwok_folders(invocation);
  folders.push_back(rules::folder_of(paths));
  if (paths.consult) folders.push_back(paths.checkout() / "pkg/bundler");
  return folders;
}

class ChangeJudge {
 public:
  ChangeJudge(const Invocation& invocation, const std::string& base)
      : invocation_(invocation),
        checker_(invocation, install::Downloads::allowed, base),
        before_(*checker_.base()),
        after_(checker_.workspace()),
        reached_(install::reached_by_change(before_, after_, folders_beside_tree(invocation))),
        change_{.base = base, .tree = after_.paths().recipes} {
    checker_.judge_change(reached_.queries);
  }

  report::JudgedChange run() {
    if (after_.queries().has_queries()) {
      run_all_checks();
    } else {
      tell_why_it_does_not_load();
    }
    verdict::drop_consequences(change_.checks);
    for (const auto& [name, query] : after_.queries().matrix().named) {
      if (after_.queries().of({name}).intersects(reached_.queries)) change_.reached.push_back(name);
    }
    change_.excuses = verdict::widened_excuses(checker_.base_terms(), change_.checks);
    append(change_.excuses, verdict::added_excuses(checker_.base_terms(), checker_.terms()));
    change_.rules_used = invocation_.rules_used().take();
    return std::move(change_);
  }

 private:
  void add(const std::string& name, const std::function<Verdict()>& check) {
    change_.checks.push_back(attempt_check(name, check));
    log_debug(fmt::format("{}: {}", name, verdict::summary_line(change_.checks.back())));
  }

  void tell_why_it_does_not_load() {
    add("lint", [&] { return checker_.run(check_lint); });
    if (change_.checks.back().status != verdict::Status::passed) return;
    add("resolve", [&] { return verdict::conclude({.check = "resolve", .examined = after_.matrix().recipes.size()}); });
  }

  void run_all_checks() {
    // These two often wait, for helm or for a cluster, so they run beside the rest.
    std::future<Verdict> charts;
    std::future<Verdict> simulation;
    if (reached_.queries.any()) {
      charts = std::async(std::launch::async, [&] { return run_charts(); });
      simulation = std::async(std::launch::async, [&] { return run_kwok(); });
    }
    add("lint", [&] { return checker_.run(lint_beside_charts()); });
    add("pins", [&] { return checker_.run(check_pins); });
    add_those_of_bundles();
    add_catalog();
    if (reached_.queries.none()) {
      change_.checks.front().not_covered.emplace_back(
          "no chart was rendered and nothing simulated, since the change reaches no recipe");
      return;
    }
    add("charts", [&] { return charts.get(); });
    add("upgrades", [&] {
      return check_upgrades(checker_, before_.queries().has_queries(), upgrade_simulator(invocation_, before_, after_));
    });
    add("kwok", [&] { return simulation.get(); });
  }

  // Both sides leave the same guesses to the check of the charts, or the one that guesses more would be blamed.
  CheckFunction lint_beside_charts() const {
    Strings rendered;
    try {
      if (reached_.queries.any()) rendered = after_.installed().really_rendered();
    } catch (const Error&) {
      rendered.clear();  // The check of the charts says why.
    }
    return [rendered](const Invocation&, const Workspace& workspace) {
      return lint::lint_tree(workspace.paths(), workspace.policy(), rendered);
    };
  }

  const diff::Capture& capture_of(const Workspace& workspace) {
    return captures_.get(&workspace,
                         [&] { return capture_with_scenarios(invocation_, workspace.catalog(), workspace.matrix()); });
  }

  void add_those_of_bundles() {
    add("render", [&] {
      return checker_.run(
          [&](const Invocation&, const Workspace& workspace) { return report::render_result(capture_of(workspace)); });
    });
    if (invocation_.has("golden") || is_file(invocation_.project_path("golden", "golden") / golden::queries_file)) {
      add("goldens", [&] {
        return checker_.run([&](const Invocation& invocation, const Workspace& workspace) {
          return check_goldens(invocation, workspace.paths(), capture_of(workspace));
        });
      });
    }
    try {
      change_.diff = diff::compare(capture_of(before_), capture_of(after_), before_.catalog(), after_.catalog());
      change_.steps_back = steps_back_in(*change_.diff);
    } catch (const Error& error) {
      log_debug(fmt::format("the two trees cannot be compared: {}", error.what()));
    }
  }

  void add_catalog() {
    Verdict catalog = attempt_check("catalog", [&] { return checker_.run(check_catalog); });
    if (catalog.status != verdict::Status::skipped) change_.checks.push_back(std::move(catalog));
  }

  Verdict run_charts() const {
    const CheckFunction check =
        check_charts_of(charts::components_to_try(before_, after_, reached_.components),
                        reached_.is_beyond_tree ? std::nullopt : std::optional(reached_.components));
    verdict::Result result = check(invocation_, after_);
    // A tree of manifests alone has no chart to check.
    result.is_optional = std::ranges::none_of(result.findings, codes::is_gap);
    return checker_.conclude(result, check);
  }

  Verdict run_kwok() const {
    const verdict::Result result = run_kwok_on_change(invocation_, before_, after_, reached_);
    return checker_.conclude(result, kwok_counterparts_of(after_, result));
  }

  const Invocation& invocation_;
  Checker checker_;
  const Workspace& before_;
  const Workspace& after_;
  install::Reached reached_;
  report::JudgedChange change_;
  Memo<const Workspace*, diff::Capture> captures_;
};

Exit run_check_of_change(const Invocation& invocation) {
  const process::CleanupOnInterrupt cleanup;
  const Strings& operands = invocation.operands();
  const report::JudgedChange change =
      ChangeJudge(invocation, operands.empty() ? revision::default_base(invocation.tree()) : operands.front()).run();
  process::throw_if_interrupted();
  const auto written_as = [&](const std::string& format) {
    return safe_in(format, report::change_as(change, format, invocation.has("all")));
  };
  if (invocation.has("markdown")) save_report(invocation.text("markdown"), written_as("markdown"));
  if (invocation.format() == "github") print_data(written_as("text"));
  print_data(written_as(invocation.format()));
  return exit_for(verdict::overall_status(change.checks));
}

}  // namespace

Commands check_commands() {
  const Flags own{charts_flag(),
                  images_flag(),
                  profiles_flag(),
                  {"markdown", "FILE", "Also write the summary as Markdown, for a job's page"}};
  return {{"check", "Judge the change since a git revision or folder, and fail only on what it brings",
           run_check_of_change, own + golden_flags() + policy_flags(), checking_formats(), "[BASE]"}};
}

}  // namespace aicr::cli
