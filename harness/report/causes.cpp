#include "harness/report/causes.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_set>

#include "harness/support/yaml/reader.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::report {
namespace {

const Values& consequences() {
  static const Value table = yaml::read_builtin("harness/report/data/consequences.yaml");
  return table.items();
}

std::size_t consequence_of(Code code) {
  const codes::Kind kind = codes::kind_of(code);
  const bool is_gap = kind == codes::Kind::gap || kind == codes::Kind::blocker || kind == codes::Kind::input;
  const std::string& owner = codes::table()[code]["owner"].text();
  std::size_t by_owner = consequences().size() - 1;
  for (std::size_t rank = 0; rank < consequences().size(); ++rank) {
    const Value& entry = consequences()[rank];
    if ((is_gap && entry["gaps"].is_true()) || has(entry["codes"].item_texts(), code)) return rank;
    if (has(entry["owners"].item_texts(), owner)) by_owner = std::min(by_owner, rank);
  }
  return by_owner;
}

}  // namespace

Findings once_each(Findings findings) {
  sort_and_merge(findings);
  Findings kept;
  std::map<std::tuple<Code, std::string, std::string>, std::size_t> positions;
  for (Finding& finding : findings) {
    const auto [known, is_new] =
        positions.try_emplace({finding.code, finding.component, finding.subject + "\n" + finding.cause}, kept.size());
    if (is_new || finding.subject.empty()) {
      kept.push_back(std::move(finding));
    } else {
      append(kept[known->second].recipes, finding.recipes);
    }
  }
  for (Finding& finding : kept) sort_unique(finding.recipes);
  return kept;
}

std::vector<RankedCause> ranked_causes(const Findings& findings) {
  struct Ranked {
    Severity severity;
    std::size_t rank;
    RankedCause cause{};
    std::unordered_set<std::string_view> recipes{};
  };
  std::vector<Ranked> groups;
  std::map<std::tuple<Severity, Code, std::string>, std::size_t> positions;
  for (const Finding& finding : findings) {
    const auto [known, is_new] =
        positions.try_emplace({finding.severity, finding.code, finding.component}, groups.size());
    if (is_new) groups.push_back({finding.severity, consequence_of(finding.code)});
    groups[known->second].cause.findings.push_back(finding);
    groups[known->second].recipes.insert(finding.recipes.begin(), finding.recipes.end());
  }
  for (Ranked& group : groups) {
    group.cause.recipes.assign(group.recipes.begin(), group.recipes.end());
    std::ranges::sort(group.cause.recipes);
    group.cause.consequence = consequences()[group.rank]["title"].text();
  }
  std::stable_sort(groups.begin(), groups.end(), [](const Ranked& a, const Ranked& b) {
    return std::tuple(a.severity, a.rank, b.cause.recipes.size()) <
           std::tuple(b.severity, b.rank, a.cause.recipes.size());
  });
  std::vector<RankedCause> causes;
  causes.reserve(groups.size());
  for (Ranked& group : groups) causes.push_back(std::move(group.cause));
  return causes;
}

Findings ranked(const Findings& findings) {
  Findings ordered;
  for (const RankedCause& cause : ranked_causes(findings)) append(ordered, cause.findings);
  return ordered;
}

}  // namespace aicr::report
