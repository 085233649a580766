// qualify, and baseline update, which records what the same checks find.
#include <fmt/chrono.h>

#include "harness/cli/authority.h"
#include "harness/cli/charts_commands.h"
#include "harness/cli/checks.h"
#include "harness/cli/gpu_steps.h"
#include "harness/cli/output.h"
#include "harness/cli/steps.h"
#include "harness/recipe/revision/revision.h"
#include "harness/report/formats.h"
#include "harness/report/golden_report.h"
#include "harness/report/html.h"
#include "harness/report/matrix_report.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/json.h"
#include "harness/support/yaml/layout.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::cli {
namespace {

struct ListedCheck {
  std::string name;
  CheckFunction to_qualify;
  CheckFunction to_record;  // None if a baseline cannot hold its findings.
  bool needs_catalog = true;
  bool needs_bundles = false;
};

// The one table of the checks that follow resolving, rendering and the goldens.
const std::vector<ListedCheck>& listed_checks() {
  static const std::vector<ListedCheck> checks{
      {.name = "lint", .to_qualify = check_lint_beside_charts, .to_record = check_lint, .needs_catalog = false},
      {.name = "pins", .to_qualify = check_pins, .to_record = check_pins},
      {.name = "catalog", .to_qualify = check_catalog, .to_record = nullptr},
      {.name = "charts", .to_qualify = check_charts, .to_record = check_charts, .needs_bundles = true},
      {.name = "kwok", .to_qualify = check_kwok_results, .to_record = run_kwok_on_all, .needs_bundles = true},
      {.name = "gpu", .to_qualify = check_gpu_runs, .to_record = nullptr}};
  return checks;
}

Strings required_checks(const Invocation& invocation, const policy::Policy& policy) {
  Strings known{"resolve", "render", "goldens", "upgrades"};
  for (const ListedCheck& check : listed_checks()) known.push_back(check.name);
  Values lists = policy.spec["require"].items();
  append(lists, invocation.values("require").items());
  Strings required;
  for (const Value& list : lists) {
    for (const std::string& word : split(list.text(), ',')) {
      const std::string& name = required.emplace_back(trim(word));
      if (!has(known, name))
        fail("bad-flag", list.where(), fmt::format("there is no check '{}'; {}", name, suggest(name, known)));
    }
  }
  return required;
}

verdict::Result resolve_result(const resolve::Matrix& matrix) {
  return {.check = "resolve",
          .summary = report::matrix_summary(matrix),
          .examined = matrix.recipes.size(),
          .counts = {{"queries", Value::count(matrix.query_count())}},
          .findings = as_gaps(matrix.faults()),
          .needs_sound_tree = true};
}

report::Qualification qualify(const Invocation& invocation) {
  const Checker checker(invocation, install::Downloads::none);
  const install::Workspace& workspace = checker.workspace();
  const Strings required = required_checks(invocation, workspace.policy());
  std::vector<verdict::Verdict> verdicts;
  const auto add_if = [&](bool can_run, const std::string& name, const std::function<verdict::Verdict()>& check) {
    const verdict::Result unrun{.check = name, .summary = "the tree must load and render first", .is_optional = true};
    verdicts.push_back(can_run ? attempt_check(name, check)
                               : verdict::conclude(unrun, {.required = has(required, name)}));
  };

  // A refusal is all that the terms can excuse in the first three.
  verdict::Terms on_refusals = checker.terms();
  on_refusals.strict = false;
  const resolve::Matrix* matrix = nullptr;
  std::optional<diff::Capture> capture;
  add_if(true, "resolve", [&] {
    matrix = &workspace.matrix();
    return verdict::conclude(resolve_result(*matrix), on_refusals);
  });
  add_if(matrix != nullptr, "render", [&] {
    capture = capture_with_scenarios(invocation, workspace.catalog(), *matrix);
    return verdict::conclude(report::render_result(*capture), on_refusals);
  });
  // What only the user's aicr could bundle must not pass for a check that nobody asked for.
  const bool lacks_bundles = verdicts.back().status == verdict::Status::could_not_run;
  add_if(capture.has_value(), "goldens",
         [&] { return verdict::conclude(check_goldens(invocation, workspace.paths(), *capture), on_refusals); });
  for (const ListedCheck& check : listed_checks()) {
    const bool is_required = has(required, check.name) || (check.needs_bundles && lacks_bundles);
    add_if(matrix != nullptr || !check.needs_catalog, check.name,
           [&] { return checker.run(check.to_qualify, is_required); });
    if (check.name != "charts" || checker.base() == nullptr) continue;
    add_if(matrix != nullptr, "upgrades",
           [&] { return check_upgrades(checker, is_required || has(required, "upgrades")); });
  }
  verdict::drop_consequences(verdicts);
  report::Qualification qualification = report::qualify_recipes(workspace.paths().recipes, std::move(verdicts),
                                                                matrix != nullptr ? *matrix : resolve::Matrix());
  qualification.rules_used = invocation.rules_used().take();
  return qualification;
}

Value previous_report(const Invocation& invocation) {
  if (!invocation.has("previous")) return {};
  const SourcePtr source = read_source(invocation.text("previous"), limits::yaml_expanded_bytes);
  return yaml::read_json(source->text, {source});
}

report::PageContext page_context(const Invocation& invocation, const report::Qualification& qualification) {
  const tree::TreePaths paths = invocation.tree();
  return {.commit = revision::describe_commit(paths.data.empty() ? paths.recipes : paths.data),
          .date = fmt::format("{:%Y-%m-%d at %H:%M} UTC", fmt::gmtime(std::time(nullptr))),
          .news = report::news_of(qualification.checks, previous_report(invocation), paths),
          .attestations = records::read_attestations(paths.recipes)};
}

// Three formats also tell how far each recipe is qualified.
std::string qualification_as(const Invocation& invocation, const report::Qualification& qualification,
                             const std::string& format) {
  if (format == "json") return yaml::to_pretty_json(report::qualification_to_value(qualification));
  if (format == "html") return report::qualification_to_html(qualification, page_context(invocation, qualification));
  if (format == "markdown") return safe_in(format, report::qualification_to_markdown(qualification));
  const report::Report whole{"qualify", qualification.checks, qualification.rules_used, qualification.tree};
  return safe_in(format, report::format_named(format).write(whole));
}

Exit run_qualify(const Invocation& invocation) {
  if (invocation.has("previous") && !invocation.has("html") && invocation.format() != "html")
    fail("usage", place_named("--previous"), "only the HTML page compares with it; add --html FILE");
  const report::Qualification qualification = qualify(invocation);
  // The page comes first, since --previous may name the file that --json is about to replace.
  for (const char* format : {"html", "json", "junit", "markdown", "sarif"}) {
    if (invocation.has(format))
      save_report(invocation.text(format), qualification_as(invocation, qualification, format));
  }
  const std::string& format = invocation.format();
  if (format == "text") {
    print_text(report::qualification_to_text(qualification, invocation.has("all")));
  } else {
    print_data(qualification_as(invocation, qualification, format));
    if (!report::format_named(format).shows_status) print_to_stderr(report::status_lines(qualification.checks));
  }
  return exit_for(verdict::overall_status(qualification.checks));
}

// Some bundles are refused only under the flags or a deployer of a golden scenario, which no other check uses.
verdict::Result refusals_of_scenarios(const Invocation& invocation, const install::Workspace& workspace) {
  verdict::Result result =
      report::render_result(capture_with_scenarios(invocation, workspace.catalog(), workspace.matrix()));
  std::erase_if(result.findings, std::not_fn(codes::is_refusal));
  return result;
}

Exit run_baseline_update(const Invocation& invocation) {
  Checker checker(invocation);
  const fs::path file = baseline_file(checker.workspace().paths());
  const baseline::Baseline before = checker.take_baseline();
  checker.workspace().catalog();  // A tree that does not load has nothing to record.
  baseline::Baseline after = before;
  std::vector<verdict::Verdict> verdicts;
  std::vector<ListedCheck> checks{{.name = "render", .to_qualify = nullptr, .to_record = refusals_of_scenarios}};
  append(checks, listed_checks());
  for (const ListedCheck& check : checks) {
    if (!check.to_record) continue;
    verdicts.push_back(attempt_check(check.name, [&] {
      const verdict::Result result = check.to_record(invocation, checker.workspace());
      verdict::Terms terms = checker.terms_for(
          result, check.name == "kwok" ? kwok_counterparts_of(checker.workspace(), result) : check.to_record);
      terms.required = true;
      const bool is_whole = verdict::conclude(result, terms).gaps.empty() && result.examined > 0;
      baseline::record(after, check.name, verdict::entries_to_record(result, terms, before), is_whole);
      terms.baseline = after;
      return verdict::conclude(result, terms);
    }));
  }
  // Whatever else keeps a scenario from rendering is for the goldens to tell.
  if (verdicts.front().known.empty()) verdicts.erase(verdicts.begin());
  baseline::remove_repeats(after);
  write_output(file, baseline::to_text(after, is_file(file) ? yaml::stored_preamble(file)
                                                            : tree::licence_header(checker.terms().paths)));
  for (verdict::Verdict& verdict : verdicts) {
    verdict.details.clear();
    std::erase_if(verdict.findings, [](const Finding& finding) { return finding.severity == Severity::note; });
  }
  const Exit status = print_checks(invocation, verdicts);
  log_info(fmt::format(
      "{} holds {}, and held {} before; commit it{}", file.string(), count_of(after.size(), "finding"), before.size(),
      status == Exit::passed ? "" : ". What is shown above cannot be recorded; mend it and run this again"));
  return status;
}

}  // namespace

Commands qualify_commands() {
  const Flags own{
      {"require", "CHECK,...", "Exit with 3 if one of these checks is skipped or incomplete", "", true},
      charts_flag(),
      profiles_flag(),
      {"kwok-results", "FILE", "Output of `kwok test --format json` (default: the runs on this machine)", "", true},
      gpu_results_flag(),
      {"html", "FILE", "Also write the report as one HTML page"},
      {"previous", "FILE", "The JSON of an earlier run; the page then opens with what is new or mended since"},
      {"markdown", "FILE", "Also write it as a job summary"},
      {"junit", "FILE", "Also write it as JUnit XML"},
      {"sarif", "FILE", "Also write it as SARIF"},
      {"json", "FILE", "Also write it as JSON"}};
  Strings formats = checking_formats();
  formats.emplace_back("html");
  return {{"qualify", "Run every check that needs no cluster, and give one verdict", run_qualify,
           golden_flags() + verdict_flags() + own, formats},
          {"baseline update",
           "Record today's findings of every check that needs no GPU, so that only new ones fail",
           run_baseline_update,
           {charts_flag(), profiles_flag(), scenarios_flag(), policy_flag()}}};
}

}  // namespace aicr::cli
