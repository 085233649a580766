// An earlier tree's findings and gaps, in today's queries.
#include <algorithm>
#include <map>

#include "harness/verdict/codes/codes.h"
#include "harness/verdict/novelty/novelty.h"
#include "harness/verdict/novelty/words.h"

namespace aicr::novelty {

Strings recipes_with(const Finding& finding, const Side& side) {
  return codes::table()[finding.code]["onlyNamed"].is_true() ? side.space->with_heirs(finding.recipes)
                                                             : finding.recipes;
}

Comparison::Comparison(const Side& now, const Side& earlier)
    : now_(now),
      earlier_(earlier),
      counterparts_(*now.space, *earlier.space, earlier.refused),
      words_(own_words_of(now, earlier)) {}

std::vector<Known> Comparison::known_from(const Findings& findings) const {
  std::vector<Known> known;
  std::map<std::tuple<baseline::Identity, std::string, Severity>, std::size_t> positions;
  for (const Finding& finding : findings) {
    const baseline::Identity identity = baseline::identity_of(finding, earlier_.paths);
    const auto [position, is_new] = positions.try_emplace({identity, finding.cause, finding.severity}, known.size());
    const bool stands_alone = is_new || finding.subject.empty();
    if (stands_alone) known.push_back({identity, finding.cause, finding.severity, now_.space->tree_itself()});
    Queries& queries = known[stands_alone ? known.size() - 1 : position->second].queries;
    queries |= earlier_.space->has_queries()
                   ? counterparts_.of(recipes_with(finding, earlier_), reach::components_of(finding))
                   : now_.space->all();
  }
  return known;
}

// Where today's tree has the same gap, both saw equally little, and so can be compared.
Queries Comparison::hidden_by(const Finding& gap, const Strings& components) const {
  // On a cluster, what one component lacks may show in any other.
  const bool hides_all = gap.component.empty() || earlier_.examined;
  if (!hides_all && !has(components, gap.component)) return now_.space->none();
  const bool is_placed = !earlier_.space->routes_of(gap.recipes).empty();
  Queries hidden = is_placed ? counterparts_.of(gap.recipes, components) : now_.space->all();
  for (const Finding& own : now_.gaps) {
    if (own.code != gap.code || own.component != gap.component) continue;
    const Queries shared = now_.space->of(own.recipes);
    hidden -= shared == now_.space->tree_itself() ? now_.space->all() : shared;
  }
  return hidden;
}

Comparison::Blindness Comparison::blindness_to(const Finding& fault, const Queries& among) const {
  const Strings components = reach::components_of(fault);
  Blindness blindness{now_.space->none()};
  const auto add = [&](const Queries& hidden, const std::string& reason) {
    if (blindness.queries.none()) blindness.reason = reason;
    blindness.queries |= hidden & among;
  };
  for (const Finding& gap : earlier_.gaps) add(hidden_by(gap, components), gap.text());
  if (earlier_.examined) {
    Queries unexamined = now_.space->none();
    const std::vector<reach::RoutePairs>& compared = counterparts_.by_route(components);
    for (std::size_t route = 0; route < compared.size(); ++route) {
      if (counterparts_.was_refused(route)) continue;
      for (const reach::RoutePair* pair : compared[route]) unexamined |= pair->queries;
    }
    add(unexamined - counterparts_.of(*earlier_.examined, components),
        "the same queries were not simulated there; `aicr-harness check` does that");
  }
  return blindness;
}

}  // namespace aicr::novelty
