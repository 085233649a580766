#include "harness/report/parity_report.h"

#include <algorithm>

#include "harness/report/document.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/writer.h"
#include "harness/verdict/policy/policy.h"

namespace aicr::report {
namespace {

using engine::Disparity;

constexpr std::size_t most_disparities = 12;
constexpr std::size_t most_lines_a_disparity = 8;
constexpr std::size_t widest_disparity = 200;

// aicr's side after "- ", the harness's after "+ ".
Strings lines_of_difference(const yaml::Difference& difference) {
  if (difference.kind == yaml::Difference::Kind::reordered)
    return {"~ in another order: " + yaml::to_inline(difference.after)};
  const auto lines = [](const Value& value) {
    if (!value.exists()) return Strings{};
    return contains(value.text(), "\n") ? split(value.text(), '\n') : split_lines(yaml::to_yaml(value));
  };
  Strings changed = yaml::diff_lines(lines(difference.before), lines(difference.after));
  const bool only_blanks =
      std::all_of(changed.begin(), changed.end(), [](const std::string& line) { return trim(line).size() < 2; });
  if (!only_blanks) return changed;
  return {"- " + yaml::to_inline(difference.before), "+ " + yaml::to_inline(difference.after)};
}

std::string disparity_to_text(const Disparity& disparity, bool whole) {
  const Location& cause = disparity.difference.cause;
  std::string text = fmt::format("@@ {}{}\n", disparity.title(), cause.known() ? "  (" + cause.str() + ")" : "");
  for (const std::string& line :
       cut_short(lines_of_difference(disparity.difference), most_unless(whole, most_lines_a_disparity)))
    text += (whole ? line : shorten(line, widest_disparity)) + "\n";
  return text + fmt::format("  in {}{}, such as {}\n", count_of(disparity.recipes.size(), "recipe"),
                            disparity.bundles.empty() ? "" : " for " + some_of(disparity.bundles),
                            join(disparity.example.to_flags(), " "));
}

void add_disparities(verdict::Result& check, const std::vector<Disparity>& disparities, bool whole) {
  Values listed;
  Strings shown;
  for (const Disparity& disparity : disparities) {
    const yaml::Difference& difference = disparity.difference;
    const auto brief = [](const Value& value) {
      return value.exists() ? shorten(yaml::to_inline(value), widest_disparity) : "nothing";
    };
    shown.emplace_back(without_suffix(disparity_to_text(disparity, whole), "\n"));
    check.findings.push_back(
        {"parity", Severity::error, difference.cause,
         fmt::format("{}: aicr gives {}, the harness {}; see it with {}", disparity.title(), brief(difference.before),
                     brief(difference.after), join(disparity.example.to_flags(), " ")),
         disparity.recipes});
    listed.push_back(Value::map({{"subject", disparity.subject},
                                 {"path", difference.path},
                                 {"aicr", difference.before},
                                 {"harness", difference.after},
                                 {"bundles", Value::strings(disparity.bundles)},
                                 {"example", join(disparity.example.to_flags(), " ")}}));
  }
  if (!shown.empty())
    check.details =
        "--- aicr\n+++ aicr-harness\n" + join(cut_short(shown, most_unless(whole, most_disparities)), "\n") + "\n";
  check.extra = {{"differences", Value::list(std::move(listed))}};
}

}  // namespace

verdict::Result parity_result(const engine::Fit& fit, const ParityView& view) {
  const engine::Parity& parity = fit.parity;
  const std::string extent =
      fmt::format("{}, {} and {} ({})", count_of(parity.recipes, "recipe"), count_of(parity.refusals, "refusal"),
                  count_of(parity.bundles, "bundle"), count_of(parity.files, "data file"));
  verdict::Result result{
      .check = "parity", .summary = "aicr and the harness agree on " + extent, .examined = parity.files};
  result.counts = {{"recipes", Value::count(parity.recipes)},
                   {"refusals", Value::count(parity.refusals)},
                   {"bundles", Value::count(parity.bundles)},
                   {"files", Value::count(parity.files)}};
  add_disparities(result, parity.disparities, view.whole);
  if (!parity.disparities.empty()) {
    result.summary = fmt::format("{} in {}", count_of(parity.disparities.size(), "difference"), extent);
    result.details +=
        view.tree_was_passed
            ? "\nBoth read the same files, so their rules differ; with AICR_BIN set, every command follows yours.\n"
            : "\naicr read the tree that it was built with. If this one has changed since, build it "
              "again or add --pass-tree.\n";
  } else if (parity.files == 0) {
    result.summary = "no bundle was compared";
    result.findings.push_back({.code = "bad-scenario",
                               .message = "no recipe can be bundled under these scenarios",
                               .advice = "give one whose deployers and flags the recipes can take",
                               .gap = Gap::left});
  }
  result.extra.push_back({"ruleChoices", fit.rule_choices});
  if (fit.rule_choices.size() > 0) {
    const Value rules = Value::map({{"rules", yaml::merge(view.policy_rules, fit.rule_choices, yaml::Nulls::kept)}});
    result.details += fmt::format(
        "{}This aicr follows other rule switches than the tree implies. To follow them without it, put this under "
        "`spec` "
        "in {}:\n{}",
        result.details.empty() ? "" : "\n", policy::file_name, indent(yaml::to_yaml(rules), "  "));
  }
  return result;
}

}  // namespace aicr::report
