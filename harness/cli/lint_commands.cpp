// lint, and the explanation of every code.
#include <algorithm>

#include "harness/checks/lint/lint.h"
#include "harness/cli/checks.h"
#include "harness/cli/output.h"
#include "harness/report/lint_report.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/json.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::cli {
namespace {

std::string known_code(const Value& written) {
  std::string code = codes::current_name(written.text());
  if (codes::table()[code].exists()) return code;
  fail("bad-flag", written.where(),
       fmt::format("no check has the code '{}'; {}", code,
                   suggest(code, codes::table().keys(), "`aicr-harness lint --explain all` lists them")));
}

Exit explain_code(const Invocation& invocation) {
  const std::string code = invocation.text("explain") == "all" ? "all" : known_code(invocation.value("explain"));
  const Value rules = code == "all" ? codes::table() : Value::map({{code, codes::table()[code]}});
  if (invocation.format() == "json") {
    print_data(yaml::to_pretty_json(Value::map({{"rules", rules}})));
  } else if (invocation.format() == "markdown") {
    print_text(report::codes_to_markdown(rules));
  } else {
    print_text(code == "all" ? report::codes_to_text(rules) : report::code_to_text(code));
  }
  return Exit::passed;
}

report::LintView view_of(const Invocation& invocation, const Strings& shown, const Findings& findings) {
  report::LintView view{Severity::error, shown, invocation.next_step("lint")};
  for (const char* flag : {"policy", "baseline"}) {
    if (invocation.has(flag)) view.command += fmt::format(" --{} {}", flag, shell_quote(invocation.text(flag)));
  }
  // A few warnings with no error above them are worth the room.
  constexpr std::ptrdiff_t few = 3;
  const auto serious =
      std::count_if(findings.begin(), findings.end(), [](const Finding& f) { return f.severity != Severity::note; });
  if (invocation.has("strict") || (serious <= few && !has_errors(findings))) view.listed = Severity::warning;
  if (invocation.has("all")) view.listed = Severity::note;
  return view;
}

std::string waived_to_text(const std::vector<policy::Waived>& waived) {
  std::string text;
  for (const policy::Waived& each : waived) {
    text += fmt::format("{}: waived by {}: {} Remove when: {} [{}]\n", each.finding.where.str(),
                        each.waiver.where.str(), each.waiver.reason, each.waiver.remove_when, each.finding.code);
  }
  return text;
}

Exit run_lint(const Invocation& invocation) {
  if (invocation.has("explain")) return explain_code(invocation);
  Strings shown;
  for (const Value& code : invocation.values("show").items()) shown.push_back(known_code(code));
  return run_check(invocation, check_lint, [&](const Invocation&, const verdict::Verdict& verdict) {
    const std::string waived = invocation.has("all") ? waived_to_text(verdict.waived) : "";
    return waived + report::lint_to_text(verdict.findings, view_of(invocation, shown, verdict.findings));
  });
}

}  // namespace

verdict::Result check_lint(const Invocation& /*invocation*/, const install::Workspace& workspace) {
  return lint::lint_tree(workspace.paths(), workspace.policy());
}

verdict::Result check_lint_beside_charts(const Invocation& /*invocation*/, const install::Workspace& workspace) {
  Strings rendered;
  try {
    rendered = workspace.installed().really_rendered();
  } catch (const Error&) {
    // The check of the charts says why, and lint goes by its guesses.
    rendered.clear();
  }
  return lint::lint_tree(workspace.paths(), workspace.policy(), rendered);
}

Commands lint_commands() {
  const Flags own{{"all", "", "List warnings, notes and waived findings too"},
                  {"show", "CODE", "List the findings of this code, and fold the others", "", true},
                  {"explain", "CODE", "Say what a code of any command means and how to mend it; 'all' lists them"}};
  return {{"lint", "Report every fault of the tree", run_lint, own + verdict_flags(), checking_formats()}};
}

}  // namespace aicr::cli
