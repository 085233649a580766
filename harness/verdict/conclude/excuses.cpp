#include "harness/verdict/conclude/excuses.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/verdict/codes/codes.h"
#include "harness/verdict/conclude/waiver_index.h"

namespace aicr::verdict {
namespace {

using novelty::Comparison;
using novelty::Side;
using reach::Queries;
using reach::QuerySpace;

Side side_of(const Earlier& earlier, const policy::Policy& policy) {
  Sorted sorted = sort_out(earlier.result, policy);
  add_stale_waivers(earlier.result.check, earlier.waivers, policy, earlier.result.codes_run, sorted);
  return verdict::side_of(earlier.result, sorted, *earlier.space, earlier.paths);
}

const QuerySpace& space_for(const Terms& terms) {
  const auto is_limited = [](const baseline::Entry& entry) { return entry.when.is_list(); };
  return terms.earlier.empty() && std::ranges::none_of(terms.baseline, is_limited) ? QuerySpace::empty()
                                                                                   : terms.space();
}

Finding within(Finding finding, const Queries& queries, const QuerySpace& space) {
  finding.recipes = space.recipes_among(finding.recipes, queries);
  return finding;
}

// What the earlier trees say of one fault.
struct Age {
  Queries old;
  Queries blind;
  std::string why_blind{};
  std::optional<Queries> inherited{};  // Where an entry without a reach may hold; anywhere if no tree tells.
};

class Excuser {
 public:
  Excuser(const Result& result, const Sorted& sorted, const Terms& terms)
      : check_(result.check),
        terms_(terms),
        waivers_(terms.policy.waivers),
        space_(space_for(terms)),
        now_(side_of(result, sorted, space_, terms.paths)) {}

  Excused run() {
    std::vector<Age> ages(now_.faults.size(), {space_.none(), space_.none()});
    for (const Earlier& earlier : terms_.earlier) compare_with(earlier, ages);
    Findings unwaived;
    std::vector<Age> their_ages;
    for (std::size_t i = 0; i < ages.size(); ++i) {
      if (std::optional<Finding> rest = less_waived(now_.faults[i], ages[i])) {
        unwaived.push_back(std::move(*rest));
        their_ages.push_back(std::move(ages[i]));
      }
    }
    const std::vector<Queries> as_written = in_baseline(unwaived, false);
    const std::vector<Queries> to_bound = in_baseline(unwaived, true);
    for (std::size_t i = 0; i < unwaived.size(); ++i) {
      const Age& age = their_ages[i];
      divide(unwaived[i], age, as_written[i] | (to_bound[i] & age.inherited.value_or(space_.all())));
    }
    return std::move(excused_);
  }

 private:
  void compare_with(const Earlier& earlier, std::vector<Age>& ages) {
    const Side side = side_of(earlier, terms_.policy);
    const Comparison comparison(now_, side);
    const std::vector<Queries> old = comparison.old_faults();
    for (std::size_t i = 0; i < ages.size(); ++i) {
      const Queries rest = space_.of(now_.faults[i].recipes) - old[i];
      const auto [blind, reason] =
          rest.any() ? comparison.blindness_to(now_.faults[i], rest) : Comparison::Blindness{rest};
      if (earlier.role != Earlier::Role::upstream) ages[i].inherited = old[i] | blind;
      if (earlier.role == Earlier::Role::origin) continue;
      ages[i].old |= old[i];
      ages[i].blind |= blind;
      if (blind.any()) ages[i].why_blind = fmt::format("{} could not be examined: {}", earlier.name, reason);
    }
    if (terms_.reached && earlier.role == Earlier::Role::revision) find_mended(side);
  }

  // What would be new if the change were undone.
  void find_mended(const Side& earlier) {
    const Comparison undone(earlier, now_);
    const std::vector<Queries> staying = undone.old_faults();
    // A recipe that has lost its bundle shows no faults, and has mended none.
    const Queries refused = earlier.space->of(now_.refused) - earlier.space->tree_itself();
    for (std::size_t i = 0; i < staying.size(); ++i) {
      const Finding& fault = earlier.faults[i];
      Queries gone = earlier.space->of(fault.recipes) - staying[i] - refused;
      if (gone.any()) gone -= undone.blindness_to(fault, gone).queries;
      if (gone.any() && fault.severity != Severity::note && !codes::is_only_when_new(fault.code))
        excused_.mended.push_back(within(fault, gone, *earlier.space));
    }
  }

  // None if waivers cover all of it.
  std::optional<Finding> less_waived(Finding fault, const Age& age) {
    for (const policy::Waiver* found : waivers_.covering(fault)) {
      const policy::Waiver& waiver = *found;
      // An earlier one may have taken all the recipes that this one names.
      if (!waiver.covers(fault)) continue;
      Finding covered = fault;
      covered.recipes = waiver.recipes_among(fault.recipes);
      excused_.waived.push_back({covered, waiver});
      if (const Queries brought = space_.of(covered.recipes) - age.old - age.blind; terms_.reached && brought.any())
        excused_.newly_waived.push_back({within(covered, brought, space_), waiver});
      if (covered.recipes.size() == fault.recipes.size()) return std::nullopt;
      std::erase_if(fault.recipes, [&](const std::string& name) { return has(covered.recipes, name); });
    }
    return fault;
  }

  std::vector<Queries> in_baseline(const Findings& faults, bool of_entries_to_bound) {
    baseline::Baseline entries = terms_.baseline;
    // Two checks can find one fault, and one entry serves both. One without a subject must not count twice.
    std::erase_if(entries, [&](const baseline::Entry& entry) {
      const bool is_to_bound = entry.lacks_reach() && !entry.is_unbounded;
      return is_to_bound != of_entries_to_bound || (entry.check != check_ && entry.identity.subject.empty());
    });
    if (entries.empty()) return {faults.size(), space_.none()};
    const reach::Conditions conditions(space_);
    std::vector<novelty::Known> known;
    for (const baseline::Entry& entry : entries) {
      known.push_back({entry.identity, entry.lacks_reach() ? std::nullopt : std::optional(entry.cause), entry.severity,
                       conditions.evaluate(entry.when.or_else(reach::always))});
    }
    novelty::Matches matches = novelty::match(faults, now_, known);
    for (std::size_t k = 0; k < entries.size(); ++k) {
      if (!matches.is_seen[k] && entries[k].check == check_) excused_.unneeded.push_back(entries[k]);
    }
    return std::move(matches.old);
  }

  void divide(const Finding& fault, const Age& age, const Queries& recorded) {
    // A note fails nothing, so it needs no excuse.
    if (fault.severity == Severity::note) return excused_.standing.push_back(fault);
    const Queries whole = space_.of(fault.recipes);
    const Queries known = whole & (age.old | recorded);
    if (known.any()) excused_.known.push_back(within(fault, known, space_));
    if (const Queries brought = known - age.old - age.blind; terms_.reached && brought.any())
      excused_.newly_known.push_back(within(fault, brought, space_));
    if (const Queries blind = (whole - known) & age.blind; blind.any())
      excused_.uncompared.push_back(uncompared(within(fault, blind, space_), age.why_blind));
    if (const Queries fresh = whole - known - age.blind; fresh.any()) add_standing(fault, fresh, known.any());
  }

  static Finding uncompared(const Finding& fault, const std::string& reason) {
    return {.code = "not-compared",
            .severity = fault.severity,
            .where = fault.where,
            .message = fmt::format("{} ({}). That may be old, but {}", fault.message, fault.code, reason),
            .recipes = fault.recipes,
            .component = fault.component,
            .subject = std::string(trim(fmt::format("{} {}", fault.code, fault.subject))),
            .advice = "see to that, or mend or waive the finding",
            .group = {"findings", fmt::format("{}. So these may be old or new", reason),
                      "see to that, or mend or waive them"}};
  }

  void add_standing(const Finding& fault, const Queries& fresh, bool is_old_elsewhere) {
    Finding& standing = excused_.standing.emplace_back(within(fault, fresh, space_));
    const auto is_own_query = [&](const std::string& name) {
      const auto named = space_.matrix().named.find(name);
      return named != space_.matrix().named.end() && fresh[named->second];
    };
    // Its recipes alone would not show where it has come to.
    if (is_old_elsewhere && std::ranges::none_of(standing.recipes, is_own_query)) {
      const tree::Criteria example = space_.matrix().axes.query(space_.plainest_of(fresh));
      standing.message += fmt::format(" (new for queries such as {})", join(example.to_flags(), " "));
    }
  }

  const std::string& check_;
  const Terms& terms_;
  WaiverIndex waivers_;
  const QuerySpace& space_;
  Side now_;
  Excused excused_;
};

}  // namespace

Excused excuse_faults(const Result& result, const Sorted& sorted, const Terms& terms) {
  return Excuser(result, sorted, terms).run();
}

Findings set_aside_old_gaps(const Result& result, Sorted& sorted, const Terms& terms) {
  Findings aside;
  if (!terms.reached) return aside;
  const QuerySpace& space = terms.space();
  const Side now = side_of(result, sorted, space, terms.paths);
  std::vector<Queries> old(sorted.gaps.size(), space.none());
  // The words of a failure hold what differs, and no line.
  std::set<std::pair<Code, std::string>> old_others;
  for (const Earlier& earlier : terms.earlier) {
    for (const Finding& other : sort_out(earlier.result, terms.policy).others)
      old_others.emplace(other.code, other.message);
    if (sorted.gaps.empty()) continue;
    const Side side = side_of(earlier, terms.policy);
    const std::vector<Queries> there = Comparison(now, side).old_gaps();
    for (std::size_t i = 0; i < old.size(); ++i) old[i] |= there[i];
  }
  sorted.gaps.clear();
  for (std::size_t i = 0; i < old.size(); ++i) {
    Finding gap = now.gaps[i];
    const Queries whole = space.of(gap.recipes);
    const bool is_brought = !codes::is_outside_gap(gap) && old[i] != whole;
    const Queries blocking = whole & (*terms.reached | space.tree_itself());
    if (!is_brought) gap.gap = Gap::from_outside_the_tree;
    if (is_brought || blocking.any()) {
      sorted.gaps.push_back(within(gap, is_brought ? whole : blocking, space));
    } else {
      aside.push_back(gap);
    }
  }
  std::erase_if(sorted.others, [&](const Finding& other) {
    const bool is_old =
        codes::kind_of(other.code) == codes::Kind::failure && old_others.contains({other.code, other.message});
    if (is_old) aside.push_back(other);
    return is_old;
  });
  return aside;
}

}  // namespace aicr::verdict
