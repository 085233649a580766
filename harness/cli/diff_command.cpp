// diff, and the recipes that a change reaches.
#include "harness/cli/authority.h"
#include "harness/cli/campaign.h"
#include "harness/cli/charts_commands.h"
#include "harness/cli/checking.h"
#include "harness/cli/output.h"
#include "harness/recipe/bundle/engine_files.h"
#include "harness/recipe/revision/revision.h"
#include "harness/report/change_summary.h"
#include "harness/report/diff_report.h"
#include "harness/report/findings.h"
#include "harness/report/golden_report.h"
#include "harness/report/pins_report.h"
#include "harness/report/pull_request.h"
#include "harness/support/base/parallel.h"
#include "harness/support/base/wording.h"
#include "harness/support/process/interrupt.h"
#include "harness/verdict/codes/codes.h"
#include "harness/verdict/conclude/added_excuses.h"
#include "harness/versions/pins/reasons.h"

namespace aicr::cli {
namespace {

struct Side {
  process::CleanupOnInterrupt cleanup;  // Of a revision's temporary folder.
  revision::Revision revision;
  std::unique_ptr<install::Workspace> workspace{};
  diff::Capture capture{};
};

fs::path scenario_folder(const Invocation& invocation, const tree::TreePaths& tree) {
  const Value named = invocation.value("scenarios");
  if (named.exists() && !is_folder(named.text()))
    fail("missing-file", named.where(), fmt::format("there is no folder {}; correct the path", named.text()));
  return named.exists() ? fs::path(named.text()) : (tree.project() / "scenarios").lexically_normal();
}

// The old side and the new. With no `new_name` that is the tree as it stands.
std::vector<Side> open_sides(const Invocation& invocation, const std::string& old_name,
                             const std::optional<std::string>& new_name) {
  // Two folders can be compared from anywhere.
  const bool needs_no_tree = new_name && revision::holds_tree(*new_name) && !invocation.has("recipes") &&
                             (revision::holds_tree(old_name) || !revision::holds_tree("."));
  const tree::TreePaths current =
      needs_no_tree ? under_authority(invocation, {tree::find_tree(*new_name), invocation.text("data")})
                    : invocation.tree();
  const std::vector<scenario::Scenario> scenarios =
      scenario::load_scenarios(scenario_folder(invocation, current), "GoldenScenario");
  std::vector<Side> sides(2);
  parallel_for(sides.size(), [&](std::size_t i) {
    Side& side = sides[i];
    const std::optional<std::string> name = i == 0 ? old_name : new_name;
    side.revision = name ? revision::open_revision(*name, current) : revision::Revision{current};
    const tree::TreePaths& project = side.revision.storage ? current : side.revision.paths;
    const install::Downloads downloads =
        invocation.has("charts") ? install::Downloads::allowed : install::Downloads::none;
    side.workspace = std::make_unique<install::Workspace>(side.revision.paths, policy::Policy(),
                                                          chart_settings(invocation, project, downloads));
    side.capture = diff::capture_tree(side.workspace->catalog(), side.workspace->matrix(), scenarios);
  });
  process::throw_if_interrupted();
  return sides;
}

// Those of the tree's refusals that its policy or baseline excuses.
Findings excused_refusals(verdict::Terms terms, const Side& side) {
  if (std::ranges::none_of(side.capture.faults, codes::is_refusal)) return {};
  terms.space = [&]() -> const reach::QuerySpace& { return side.workspace->queries(); };
  const Findings standing = verdict::conclude(report::render_result(side.capture), terms).gaps;
  Findings excused = side.capture.faults;
  std::erase_if(excused, [&](const Finding& fault) {
    const auto is_it = [&](const Finding& each) { return each.code == fault.code && each.subject == fault.subject; };
    return !codes::is_refusal(fault) || std::ranges::any_of(standing, is_it);
  });
  return excused;
}

// A fault that the change brings is an error. One that was there already only limits the comparison.
Findings judge_faults(const diff::Capture& before, const diff::Capture& after, const Findings& excused) {
  Findings findings = after.faults;
  for (Finding& fault : findings) {
    const auto is_it = [&](const Finding& old) {
      return old.code == fault.code && old.text() == fault.text() &&
             std::includes(old.recipes.begin(), old.recipes.end(), fault.recipes.begin(), fault.recipes.end());
    };
    if (fault.code == bundle::unknown_rule) {
      fault.severity = Severity::warning;
      fault.message = "only the recipes were compared, since " + fault.message;
    } else if (std::ranges::any_of(excused, is_it)) {
      fault.severity = Severity::note;
      fault.message = "as recorded, there is no bundle where " + fault.message;
    } else if (std::ranges::any_of(before.faults, is_it)) {
      fault.severity = Severity::warning;
      fault.message = "manifests were not compared where, on both sides, " + fault.message;
    }
  }
  sort_and_merge(findings);
  return findings;
}

verdict::Result diff_result(const Side& after, const diff::Diff& changes, const Findings& faults, bool must_be_same) {
  verdict::Result result{
      .check = "diff", .summary = report::diff_summary(changes), .examined = after.capture.recipe_count};
  if (changes.empty()) {
    result.summary = fmt::format("no change in {} of {}", count_of(after.capture.bundle_count, "bundle"),
                                 count_of(after.capture.recipe_count, "recipe"));
  }
  result.needs_sound_tree = true;
  result.counts = {{"queries", Value::count(after.workspace->matrix().query_count())},
                   {"bundles", Value::count(after.capture.bundle_count)}};
  result.findings =
      report::diff_to_findings(changes, "recipe-changed", must_be_same ? Severity::error : Severity::note);
  for (Finding fault : faults) {
    if (fault.severity == Severity::error) fault.gap = Gap::left;
    result.findings.push_back(std::move(fault));
  }
  const auto limits_comparison = [](const Finding& fault) { return fault.severity != Severity::note; };
  if (must_be_same && std::ranges::any_of(faults, limits_comparison)) {
    result.findings.push_back({.code = "not-examined",
                               .message = "some bundles could not be compared, so the two cannot be called the same",
                               .advice = "mend what keeps them from rendering"});
  }
  return result;
}

Exit run_diff(const Invocation& invocation) {
  const Strings& names = invocation.operands();
  const std::vector<Side> sides =
      open_sides(invocation, names[0], names.size() > 1 ? std::optional(names[1]) : std::nullopt);
  const Side& after = sides[1];
  const tree::TreePaths project = after.revision.storage ? invocation.tree() : after.revision.paths;
  diff::Diff changes;
  std::array<verdict::Terms, 2> terms;
  // Reading each side's policy and baseline takes as long as comparing.
  parallel_for(terms.size() + 1, [&](std::size_t i) {
    if (i < terms.size()) {
      terms.at(i) = terms_as_they_were(invocation, project, sides[i].revision.paths);
    } else {
      changes =
          diff::compare(sides[0].capture, after.capture, sides[0].workspace->catalog(), after.workspace->catalog());
    }
  });
  for (diff::ComponentMove& move : changes.components) charts::add_images(*after.workspace, move);
  const Findings faults = judge_faults(sides[0].capture, after.capture, excused_refusals(terms[1], after));
  const diff::Runs runs =
      diff::fewest_runs(after.workspace->catalog(), after.workspace->matrix(), diff::changed_components(changes),
                        gpu_runs_of(invocation, project), terms[1].policy);
  verdict::Result result = diff_result(after, changes, faults, invocation.has("exit-code"));
  result.extra = report::diff_to_fields(changes);
  append(result.extra, {{"namedRecipes", Value::strings(diff::reached_recipes(changes, after.capture))},
                        {"runs", report::runs_to_value(runs)}});
  const verdict::Verdict verdict = verdict::conclude(result);
  if (!has({"text", "markdown"}, invocation.format())) return print_checks(invocation, {verdict});
  const bool whole = invocation.has("all");
  const Strings excuses = verdict::added_excuses(terms[0], terms[1]);
  const report::Document added = report::excuses_part(excuses, whole);
  if (invocation.format() == "markdown") {
    using report::Document;
    report::Remarks remarks;
    remarks.opening.section(
        "Why", Document().list(pins::new_reasons(sides[0].workspace->catalog(), after.workspace->catalog())));
    remarks.opening.section("Recipes that do not render", Document().list(report::finding_lines(faults)));
    remarks.closing.section("Chart upgrades",
                            chart_upgrades(invocation, sides[0].workspace->matrix(), *after.workspace));
    remarks.closing.add(added);
    const std::string rules(trim(report::rules_to_line(invocation.rules_used().take())));
    print_text(report::pull_request(changes, runs, remarks, whole).paragraph(rules).to_markdown());
  } else {
    Strings blocks{
        report::diff_to_text(changes, whole), report::findings_to_text(faults), added.to_text(),
        result.summary + (runs.configurations > 0 ? "; --format markdown adds the runs that cover it\n" : "\n")};
    std::erase(blocks, "");
    print_text(join(blocks, "\n"));
  }
  return exit_for(verdict.status);
}

}  // namespace

std::vector<diff::GpuRun> gpu_runs_of(const Invocation& invocation, const tree::TreePaths& tree) {
  std::vector<diff::GpuRun> runs;
  for (const scenario::Scenario& scenario :
       scenario::load_scenarios(scenario_folder(invocation, tree), "GpuScenario")) {
    tree::Criteria query = tree::Criteria::from_value(scenario.spec["criteria"]);
    for (std::size_t d = 0; d < tree::dimension_count; ++d) query.values[d] = tree::canonical_value(d, query[d]);
    runs.push_back({scenario.name, query, scenario.options});
  }
  return runs;
}

Commands diff_commands() {
  return {{"diff",
           "Show what differs between two folders or git revisions",
           run_diff,
           {{"exit-code", "", "Exit with 1 if anything differs"},
            {"scenarios", "DIR", "The scenario files (default: scenarios/ beside the tree, else the built-in ones)"},
            charts_flag(),
            {"all", "", "Show everything, cutting nothing short"}},
           checking_formats(),
           "OLD [NEW]"}};
}

}  // namespace aicr::cli
