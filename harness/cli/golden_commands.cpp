// golden check, update and review.
#include <iostream>

#include "harness/change/golden/rule_choices.h"
#include "harness/change/golden/store.h"
#include "harness/cli/checking.h"
#include "harness/cli/output.h"
#include "harness/cli/steps.h"
#include "harness/report/diff_report.h"
#include "harness/report/findings.h"
#include "harness/report/golden_report.h"
#include "harness/support/base/wording.h"
#include "harness/support/process/interrupt.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::cli {
namespace {

golden::Store store_of(const Invocation& invocation) {
  return golden::Store(invocation.project_path("golden", "golden"), invocation.values("component").item_texts(),
                       tree::licence_header(invocation.tree()));
}

diff::Capture capture_of(const Invocation& invocation) {
  const install::Workspace& workspace = invocation.workspace();
  return store_of(invocation).as_stored(capture_with_scenarios(invocation, workspace.catalog(), workspace.matrix()));
}

// What is wrong with the input goes to standard error, as it does when it stops a command.
Exit print_goldens(const Invocation& invocation, const verdict::Result& result) {
  verdict::Terms terms;
  if (std::ranges::any_of(result.findings, codes::is_refusal)) {
    terms = terms_of(invocation, invocation.tree());
    terms.space = [&]() -> const reach::QuerySpace& { return invocation.workspace().queries(); };
  }
  verdict::Verdict verdict = verdict::conclude(result, terms);
  if (invocation.format() == "text" || invocation.format() == "json")
    print_to_stderr(report::findings_to_text(verdict.gaps));
  if (invocation.format() == "text") std::erase_if(verdict.findings, codes::is_gap);
  return print_checks(invocation, {verdict});
}

Exit write_goldens(const Invocation& invocation, const diff::Capture& capture, const std::string& outcome) {
  const process::CleanupOnInterrupt finish_first;
  const golden::Store store = store_of(invocation);
  // With nothing rendered there is nothing to accept.
  golden::Update update = capture.bundle_count > 0 ? store.update(capture) : golden::Update();
  if (capture.bundle_count > 0)
    append(update.written,
           golden::update_rule_choices(store.folder(), invocation.workspace().catalog().authority.rule_choices));
  return print_goldens(invocation, report::update_result(store, capture, update, outcome));
}

Exit run_golden_check(const Invocation& invocation) {
  const install::Workspace& workspace = invocation.workspace();
  const diff::Capture capture = capture_with_scenarios(invocation, workspace.catalog(), workspace.matrix());
  return print_goldens(invocation, check_goldens(invocation, invocation.tree(), capture));
}

Exit run_update(const Invocation& invocation) {
  const diff::Capture capture = capture_of(invocation);
  diff::Diff accepted;
  try {
    if (capture.bundle_count > 0) accepted = store_of(invocation).compare(capture).diff;
  } catch (const Error& error) {
    // Damaged goldens are what an update repairs, but those of a later release are not ours to replace.
    if (error.finding().code == "format-version") throw;
  }
  if (invocation.format() == "text" && !accepted.empty())
    print_text(report::diff_to_text(accepted, invocation.has("all")) + "\n");
  return write_goldens(invocation, capture,
                       accepted.empty() ? "" : fmt::format("accepted {}; ", report::diff_summary(accepted)));
}

class Reviewer {
 public:
  explicit Reviewer(std::size_t total) : total_(total) {}

  bool accepts(const std::function<std::string(bool whole)>& describe) {
    ++asked_;
    if (!standing_answer_) print_text(fmt::format("\n[{}/{}] {}", asked_, total_, describe(false)));
    while (!standing_answer_) {
      print_text("Accept? [y]es, [n]o, [a]ll the rest, [s]how in full, [q]uit: ");
      std::string line;
      const std::string answer = std::getline(std::cin, line) ? lower(trim(line)) : "q";
      if (has({"y", "yes", "n", "no"}, answer)) return answer.starts_with('y');
      if (has({"a", "all", "q", "quit"}, answer)) standing_answer_ = answer.starts_with('a');
      if (has({"s", "show"}, answer)) print_text(describe(true));
    }
    return *standing_answer_;
  }

 private:
  std::size_t total_;
  std::size_t asked_ = 0;
  std::optional<bool> standing_answer_;
};

Exit run_review(const Invocation& invocation) {
  diff::Capture capture = capture_of(invocation);
  const golden::Comparison comparison = store_of(invocation).compare(capture);
  const diff::Diff& changes = comparison.diff;
  if (changes.empty()) return print_goldens(invocation, check_goldens(invocation, invocation.tree(), capture));

  const std::size_t total = changes.causes.size() + (changes.reroutings.empty() ? 0 : 1);
  Reviewer reviewer(total);
  if (!changes.reroutings.empty() &&
      !reviewer.accepts([&](bool whole) { return report::reroutings_to_text(changes, whole); })) {
    print_text(
        "\nEvery golden is stored by the overlays that apply, so nothing can be accepted without this. Nothing was "
        "written.\n");
    return Exit::failed;
  }
  std::size_t rejected = 0;
  for (const diff::Cause& cause : changes.causes) {
    if (reviewer.accepts([&](bool whole) { return report::cause_to_text(cause, whole); })) continue;
    diff::revert(cause, comparison.stored, capture);
    ++rejected;
  }
  print_text("\n");
  const std::string outcome = fmt::format("accepted {} of {}; ", total - rejected, count_of(total, "change"));
  if (rejected == 0) return write_goldens(invocation, capture, outcome);
  if (rejected < total) write_goldens(invocation, capture, outcome);
  print_text(fmt::format("{} not accepted, so `golden check` still fails; change the tree back, or review again.\n",
                         count_of(rejected, "change")));
  return Exit::failed;
}

}  // namespace

diff::Capture capture_with_scenarios(const Invocation& invocation, const tree::Catalog& catalog,
                                     const resolve::Matrix& matrix) {
  const fs::path folder = invocation.project_path("scenarios", "scenarios");
  if (invocation.has("scenarios") && !is_folder(folder))
    fail("missing-file", place_named(folder), "there is no such folder of scenarios; correct --scenarios");
  diff::Capture capture = diff::capture_tree(
      catalog, matrix, scenario::load_scenarios(catalog.tree->paths().as_it_was(folder), "GoldenScenario"));
  log_debug(fmt::format("rendered {} under the scenarios {}", count_of(capture.bundle_count, "bundle"),
                        join(capture.scenarios, ", ")));
  return capture;
}

verdict::Result check_goldens(const Invocation& invocation, const tree::TreePaths& paths,
                              const diff::Capture& capture) {
  const golden::Store store(paths.as_it_was(invocation.project_path("golden", "golden")),
                            invocation.values("component").item_texts());
  const report::GoldenSteps steps{invocation.next_step("golden update"), invocation.next_step("golden review")};

  return report::comparison_result(store, store.as_stored(capture), steps, invocation.has("all"));
}

Flag scenarios_flag() {
  return {"scenarios", "DIR", "The scenario files (default: scenarios/ beside the tree, else the built-in ones)"};
}

Flags golden_flags() {
  return {{"golden", "DIR", "The goldens (default: golden/ beside the tree)"},
          scenarios_flag(),
          {"all", "", "Show everything, cutting nothing short"}};
}

Commands golden_commands() {
  const Flags flags =
      golden_flags() + Flags{{"component", "NAME", "Only this component's goldens; nothing is then pruned", "", true}};
  return {{"golden check", "Compare every recipe and bundle with the goldens", run_golden_check,
           flags + verdict_flags(), checking_formats()},
          {"golden update", "Accept every change", run_update, flags},
          {"golden review", "Accept change by change", run_review, flags, {"text"}}};
}

}  // namespace aicr::cli
