#include "harness/report/lint_report.h"

#include <algorithm>
#include <map>

#include "harness/report/findings.h"
#include "harness/support/base/wording.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::report {
namespace {

// Of one code, unless that code is asked for: so many with their source line, and so many at all.
constexpr std::size_t most_in_full = 3;
constexpr std::size_t most_listed = 25;

struct Group {
  std::string code;
  Severity severity;
  Findings findings;
  std::size_t reach;
};

// The most severe first, and then what reaches the most recipes.
std::vector<Group> group_by_code(const Findings& findings) {
  std::map<std::pair<Severity, std::string>, Findings> by_code;
  for (const Finding& finding : findings) by_code[{finding.severity, finding.code.str()}].push_back(finding);
  std::vector<Group> groups;
  for (auto& [key, members] : by_code) {
    Strings recipes;
    for (const Finding& finding : members) append(recipes, finding.recipes);
    sort_unique(recipes);
    groups.push_back({key.second, key.first, std::move(members), recipes.size()});
  }
  std::stable_sort(groups.begin(), groups.end(), [](const Group& a, const Group& b) {
    return a.severity != b.severity ? a.severity < b.severity : a.reach > b.reach;
  });
  return groups;
}

std::string list_group(const Group& group, bool whole, const std::string& command) {
  std::string text;
  for (std::size_t i = 0; i < group.findings.size(); ++i) {
    Finding finding = group.findings[i];
    if (whole || i < most_in_full) {
      text += finding_to_text(finding);
    } else if (i < most_listed) {
      finding.advice.clear();
      text += split_lines(finding_to_text(finding)).front() + "\n";
    } else {
      return text + fmt::format("... and {} more; `{} --show {}` lists them\n", group.findings.size() - i, command,
                                group.code);
    }
  }
  return text;
}

std::map<std::string, Entries> by_owner(const Value& table) {
  std::map<std::string, Entries> owned;
  for (const Entry& code : table.entries()) owned[code.value["owner"].text()].push_back(code);
  return owned;
}

}  // namespace

std::string lint_to_text(const Findings& findings, const LintView& view) {
  Strings blocks;
  std::string folded;
  for (const Group& group : group_by_code(findings)) {
    if (view.only.empty() ? group.severity <= view.listed : has(view.only, group.code)) {
      blocks.push_back(list_group(group, !view.only.empty() || view.listed == Severity::note, view.command));
    } else {
      folded += fmt::format("{:>14}  {:24}  {}\n", count_of(group.findings.size(), name_of(group.severity)), group.code,
                            codes::table()[group.code]["summary"].text());
    }
  }
  if (!folded.empty())
    blocks.push_back(folded + fmt::format("List them with `{} --show CODE`, or --all.\n", view.command));
  if (!blocks.empty())
    blocks.back() += "`aicr-harness lint --explain CODE` says why a rule exists and how to satisfy it.\n";
  return join(blocks, "\n");
}

std::string code_to_text(const std::string& code) {
  const Value& entry = codes::table()[code];
  return fmt::format("{} ({}): {}\nOwner: {}. Kind: {}. It {} be waived.\n\nWhy\n{}\nFix\n{}", code,
                     entry["severity"].text(), entry["summary"].text(), entry["owner"].text(), entry["kind"].text(),
                     entry["waivable"].is_true() ? "can" : "cannot", wrap(entry["why"].text(), "  "),
                     wrap(entry["fix"].text(), "  "));
}

std::string codes_to_text(const Value& table) {
  std::string text;
  for (const auto& [owner, owned] : by_owner(table)) {
    text += owner + "\n";
    for (const Entry& code : owned) {
      text += fmt::format("  {:26}  {:7}  {:7}  {}\n", code.key, code.value["severity"].text(),
                          code.value["kind"].text(), code.value["summary"].text());
    }
  }
  return text + "\nOnly the kind `fault` can be waived.\n";
}

std::string codes_to_markdown(const Value& table) {
  std::string text =
      "# Codes\n\n"
      "Codes are grouped by the check that owns them. `aicr-harness lint --explain CODE` prints one.\n\n"
      "| Kind | Meaning | Can be waived |\n|---|---|---|\n"
      "| fault | A fault in something that was examined | yes |\n"
      "| blocker | A fault that keeps something from being examined | no |\n"
      "| failure | A comparison or a measurement that failed | no |\n"
      "| gap | Something outside the tree keeps it from being examined | no |\n"
      "| limit | What the check never claims to examine, or a remark | no |\n"
      "| input | Unusable flags or files of your own | no |\n";
  for (const auto& [owner, owned] : by_owner(table)) {
    text += fmt::format("\n## Codes of {}\n\n| Code | Severity | Kind | Finds |\n|---|---|---|---|\n", owner);
    for (const Entry& code : owned) {
      text += fmt::format("| [{0}](#{0}) | {1} | {2} | {3} |\n", code.key, code.value["severity"].text(),
                          code.value["kind"].text(), code.value["summary"].text());
    }
    for (const Entry& code : owned) {
      text += fmt::format("\n### {}\n\n{}\n{}", code.key, wrap(code.value["why"].text(), ""),
                          wrap("**Fix.** " + code.value["fix"].text(), ""));
    }
  }
  return text;
}

}  // namespace aicr::report
