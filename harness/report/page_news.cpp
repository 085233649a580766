#include "harness/report/page_news.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "harness/report/causes.h"
#include "harness/support/base/wording.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::report {
namespace {

constexpr std::array all_severities{Severity::error, Severity::warning, Severity::note};
using BySeverity = std::array<std::size_t, all_severities.size()>;

std::string by_severity(const BySeverity& counts) {
  Strings parts;
  for (const Severity severity : all_severities) {
    const std::size_t count = counts.at(static_cast<std::size_t>(severity));
    if (count > 0) parts.push_back(count_of(count, name_of(severity)));
  }
  return join(parts, ", ");
}

std::string as_headline(const BySeverity& counts) { return counts == BySeverity{} ? "No errors" : by_severity(counts); }

std::string if_several(const BySeverity& counts) {
  const std::size_t total = std::reduce(counts.begin(), counts.end());
  return total > 1 ? count_of(total, "finding") : "";
}

class NewsWriter {
 public:
  explicit NewsWriter(RecipeSets& sets) : sets_(sets) {}

  // Each way to count the findings, with the recipes for which it holds. Only the tree's own shows in the overview.
  Value counts(const Findings& findings, std::string (*worded)(const BySeverity&)) {
    BySeverity of_tree{};
    std::vector<BySeverity> of_recipes(sets_.none().size());
    for (const Finding& finding : findings) {
      const auto severity = static_cast<std::size_t>(finding.severity);
      ++of_tree.at(severity);
      for (const std::size_t recipe : sets_.positions_of(finding.recipes)) ++of_recipes[recipe].at(severity);
    }
    std::map<BySeverity, RecipeSet> distinct{{of_tree, sets_.none()}};
    for (std::size_t recipe = 0; recipe < of_recipes.size(); ++recipe)
      distinct.try_emplace(of_recipes[recipe], of_recipes.size()).first->second.set(recipe);
    Values texts;
    for (const auto& [counted, recipes] : distinct) {
      const std::string text = worded(counted);
      if (text.empty()) continue;
      texts.push_back(
          Value::map({{"text", text}, {"set", sets_.number(recipes)}, {"ofTree", Value::boolean(counted == of_tree)}}));
    }
    return Value::list(std::move(texts));
  }

  // The causes under the headings of their consequences. Only the worst is unfolded.
  Value list(const Findings& findings) {
    if (findings.empty()) return Value::null();
    const std::vector<RankedCause> causes = ranked_causes(findings);
    RecipeSet of_list = sets_.none();
    Values groups;
    for (auto cause = causes.begin(); cause != causes.end();) {
      const std::string& title = cause->consequence;
      RecipeSet of_group = sets_.none();
      Values rows;
      for (; cause != causes.end() && cause->consequence == title; ++cause) {
        of_group |= sets_.of(cause->recipes);
        rows.push_back(cause_row(*cause).with("open", Value::boolean(cause == causes.begin())));
      }
      of_list |= of_group;
      groups.push_back(
          Value::map({{"title", title}, {"set", sets_.number(of_group)}, {"causes", Value::list(std::move(rows))}}));
    }
    return Value::map({{"counts", counts(findings, by_severity)},
                       {"set", sets_.number(of_list)},
                       {"groups", Value::list(std::move(groups))}});
  }

 private:
  Value finding_row(const Finding& finding) {
    return Value::map({{"code", finding.code.str()},
                       {"place", finding.where.str()},
                       {"line", shorten(trim(finding.where.line_text()), 160)},
                       {"message", finding.text()},
                       {"set", sets_.number(sets_.of(finding.recipes))}});
  }

  Value cause_row(const RankedCause& cause) {
    const Finding& first = cause.findings.front();
    Values rows;
    for (const Finding& finding : cause.findings) rows.push_back(finding_row(finding));
    return Value::map({{"severity", name_of(first.severity)},
                       {"component", first.component},
                       {"title", codes::table()[first.code]["summary"]},
                       {"counts", counts(cause.findings, if_several)},
                       {"reach", cause.recipes.empty() ? "" : count_of(cause.recipes.size(), "recipe")},
                       {"set", sets_.number(sets_.of(cause.recipes))},
                       {"findings", Value::list(std::move(rows))}});
  }

  RecipeSets& sets_;
};

}  // namespace

Value news_for_page(const News& news, RecipeSets& sets) {
  Findings errors;
  Findings others;
  for (const Finding& finding : news.fresh) (finding.severity == Severity::error ? errors : others).push_back(finding);
  Values mended;
  for (const Finding& finding : ranked(news.mended)) mended.emplace_back(finding.message);
  NewsWriter writer(sets);
  return Value::map({{"since", news.since},
                     {"set", sets.number(~sets.none())},
                     {"headlines", writer.counts(errors, as_headline)},
                     {"errors", writer.list(errors)},
                     {"others", writer.list(others)},
                     {"standing", writer.list(news.standing)},
                     {"known", writer.list(news.known)},
                     {"mended", Value::list(std::move(mended))}});
}

}  // namespace aicr::report
