#include "harness/change/diff/causes.h"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <optional>
#include <set>

#include "harness/recipe/bundle/options.h"

namespace aicr::diff {
namespace {

using Role = Change::Role;

bool share_a_site(const SiteSet& a, const SiteSet& b) {
  return std::ranges::any_of(a, [&](std::size_t site) { return std::ranges::binary_search(b, site); });
}

bool is_ref_field(const Change& change, const Strings& fields) {
  return change.section() == "ref" && change.difference.anchor.size() > 1 && has(fields, change.difference.anchor[1]);
}

// Whether `cause` can bring about `effect`, which is written on no edited line.
bool can_explain(const Change& cause, const Change& effect) {
  const bool is_own = cause.subject == effect.subject;
  if (effect.role != Role::primary) {
    const bool moves_order = cause.section().empty() || is_ref_field(cause, {"dependencyRefs"});
    return cause.role == Role::primary && (is_own || moves_order);
  }
  if (!is_own) return false;
  if (effect.section() == "manifests")
    return cause.section() == "values" ||
           is_ref_field(cause, {"manifestFiles", "preManifestFiles", "namespace", "version"});
  if (effect.section() != "values") return false;
  if (is_ref_field(cause, {"valuesFile"})) return true;
  const yaml::Path& overridden = cause.difference.anchor;
  const yaml::Path& changed = effect.difference.anchor;
  return is_ref_field(cause, {"overrides"}) &&
         bundle::overlaps({overridden.begin() + 2, overridden.end()}, {changed.begin() + 1, changed.end()});
}

class CauseFinder {
 public:
  CauseFinder(const Capture& before, const Capture& after, const std::vector<GroupPair>& pairs, const Blame* blame)
      : after_(after),
        blame_(blame),
        sites_(list_sites(before, after, pairs)),
        scenario_count_(pairs.empty() ? 0 : sites_.size() / pairs.size()),
        observed_(observe_changes(before, after, sites_, blame)),
        groups_(observed_.size()) {
    std::ranges::stable_sort(observed_, [](const ObservedChange& a, const ObservedChange& b) {
      return std::pair(a.change.role, b.reached.size()) < std::pair(b.change.role, a.reached.size());
    });
  }

  std::vector<Cause> run() {
    for (std::size_t i = 0; i < observed_.size(); ++i) {
      const Change& change = observed_[i].change;
      if (change.section() == "ref") ref_changes_.push_back(i);
      if (change.role == Role::primary) primary_changes_.push_back(i);
      if (is_exact(observed_[i]) || change.role == Role::primary) unite_by_lines(i);
    }
    for (const std::size_t i : unexplained()) explain(i);
    std::vector<Cause> causes;
    for (const std::vector<std::size_t>& members : list_groups()) causes.push_back(make_cause(members));
    std::ranges::stable_sort(causes, std::greater(), [](const Cause& cause) { return cause.reach.queries; });
    return causes;
  }

 private:
  bool is_exact(const ObservedChange& observed) const { return blame_ != nullptr || observed.change.difference.exact; }

  void unite_by_lines(std::size_t index) {
    for (const CitedLine& line : observed_[index].lines)
      groups_.union_set(index, first_on_line_.emplace(key_of(line), index).first->second);
  }

  static std::string key_of(const CitedLine& line) { return (line.removed ? "-" : "+") + line.where.str(); }

  // Each in the order in which they were observed, so its primary changes first.
  std::vector<std::vector<std::size_t>> list_groups() {
    std::vector<std::vector<std::size_t>> groups;
    std::map<std::size_t, std::size_t> positions;
    for (std::size_t i = 0; i < observed_.size(); ++i) {
      const std::size_t position = positions.try_emplace(groups_.find_set(i), groups.size()).first->second;
      groups.resize(positions.size());
      groups[position].push_back(i);
    }
    return groups;
  }

  // Primary changes without a line, and the members of groups that have no primary change.
  std::vector<std::size_t> unexplained() {
    std::vector<std::size_t> indexes;
    for (const std::vector<std::size_t>& members : list_groups()) {
      const ObservedChange& lead = observed_[members.front()];
      if (lead.change.role != Role::primary || lead.lines.empty()) append(indexes, members);
    }
    return indexes;
  }

  void explain(std::size_t index) {
    ObservedChange& observed = observed_[index];
    if (observed.lines.empty() && observed.change.role == Role::primary) observed.lines = lines_in_own_file(observed);
    if (observed.change.role != Role::primary || observed.lines.empty()) {
      if (const std::optional<std::size_t> cause = explaining_change(index)) return groups_.union_set(index, *cause);
    }
    if (observed.lines.empty()) observed.lines = lines_that_steer(observed);
    if (is_exact(observed)) unite_by_lines(index);
  }

  // An edit of a template or a health check can change what its other lines give.
  CitedLines lines_in_own_file(const ObservedChange& observed) const {
    const Change& change = observed.change;
    if (blame_ == nullptr || !has({"manifests", "health-check"}, change.section())) return {};
    const CitedLine written{.where = change.difference.cause,
                            .removed = change.difference.exact && !change.difference.after.exists()};
    CitedLines unclaimed =
        blame_->nearest_edit(written, [&](const CitedLine& line) { return !first_on_line_.contains(key_of(line)); });
    if (!unclaimed.empty()) return unclaimed;
    return blame_->nearest_edit(written, [](const CitedLine&) { return true; });
  }

  // Best is one that is seen wherever this one is, and then one of its own subject.
  std::optional<std::size_t> explaining_change(std::size_t index) const {
    const ObservedChange& own = observed_[index];
    std::optional<std::size_t> best;
    int best_rank = 0;
    // Only a ref can explain a value, and refs are few however many values change.
    const bool is_value = own.change.role == Role::primary && own.change.section() != "manifests";
    for (const std::size_t i : is_value ? ref_changes_ : primary_changes_) {
      if (best_rank == 4) break;
      const ObservedChange& other = observed_[i];
      if (i == index || !can_explain(other.change, own.change) || !share_a_site(own.sites, other.sites)) continue;
      const int rank = (std::ranges::includes(other.sites, own.sites) ? 3 : 1) +
                       (other.change.subject == own.change.subject ? 1 : 0);
      if (rank <= best_rank) continue;
      best = i;
      best_rank = rank;
    }
    return best;
  }

  // Edits that bring in other layers, or that tell the bundler what to write.
  CitedLines lines_that_steer(const ObservedChange& observed) const {
    if (blame_ == nullptr) return {};
    const Change& change = observed.change;
    const yaml::Path& anchor = change.difference.anchor;
    CitedLines lines;
    if (anchor.size() > 1)
      lines = blame_->registry_lines(change.subject_name(), join({anchor.begin() + 1, anchor.end()}, "."));
    if (!lines.empty()) return lines;

    Strings overlays;
    for (const std::size_t site : observed.sites) append(overlays, after_.groups[sites_[site].pair->after].overlays);
    sort_unique(overlays);
    for (const char* field : {"mixins", "base"}) append(lines, blame_->overlay_lines(overlays, field, true));
    if (lines.empty()) lines = blame_->registry_lines(change.subject_name(), "");
    if (lines.empty()) lines = blame_->overlay_lines(overlays, "criteria", false);
    if (lines.empty()) lines = blame_->overlay_lines(overlays, "componentRefs", true);
    return lines;
  }

  const Reach& reach_of(const SiteSet& sites) {
    const auto [slot, fresh] = reaches_.try_emplace(sites);
    Reach& reach = slot->second;
    if (!fresh) return reach;
    std::set<const GroupPair*> pairs;
    std::set<std::size_t> recipes;
    std::set<std::size_t> routes;
    for (const std::size_t s : sites) {
      add_once(reach.scenarios, after_.scenarios[sites_[s].scenario]);
      if (!pairs.insert(sites_[s].pair).second) continue;
      append(reach.named, sites_[s].pair->named);
      reach.queries += sites_[s].pair->queries;
      recipes.insert(after_.groups[sites_[s].pair->after].recipe);
      routes.insert(after_.groups[sites_[s].pair->after].route);
    }
    sort_unique(reach.named);
    reach.recipes = recipes.size();
    reach.routes.assign(routes.begin(), routes.end());
    if (reach.scenarios.size() == scenario_count_) reach.scenarios.clear();
    return reach;
  }

  Reach reach_of(const std::vector<const ObservedChange*>& observed_changes) {
    std::set<std::size_t> reached;
    std::set<std::size_t> unaffected;
    Strings reasons;
    for (const ObservedChange* observed : observed_changes) {
      reached.insert(observed->reached.begin(), observed->reached.end());
      unaffected.insert(observed->unaffected.begin(), observed->unaffected.end());
      for (const std::string& why : observed->why_unaffected) add_once(reasons, why);
    }
    Reach reach = reach_of(SiteSet(reached.begin(), reached.end()));
    std::ranges::set_difference(reach_of(SiteSet(unaffected.begin(), unaffected.end())).named, reach.named,
                                std::back_inserter(reach.unaffected));
    reach.why_unaffected = std::move(reasons);
    return reach;
  }

  Cause make_cause(std::vector<std::size_t> members) {
    // What is edited comes before what follows from it.
    std::ranges::stable_sort(members, {}, [&](std::size_t index) {
      const ObservedChange& observed = observed_[index];
      return std::tuple(observed.change.role, observed.lines.empty(), observed.change.section() == "manifests");
    });
    Cause cause;
    std::vector<const ObservedChange*> leading;
    for (const std::size_t index : members) {
      const ObservedChange& observed = observed_[index];
      Change& change = cause.changes.emplace_back(observed.change);
      change.reach = reach_of(std::vector{&observed});
      for (const std::size_t s : observed.sites) change.cells.push_back(sites_[s].cells);
      const bool leads = change.role == cause.changes.front().role;
      if (leads) leading.push_back(&observed);
      if (cause.lines.empty()) cause.exact = is_exact(observed);
      if (leads || cause.lines.empty()) append(cause.lines, observed.lines);
    }
    sort_lines(cause.lines);
    cause.reach = reach_of(leading);
    return cause;
  }

  const Capture& after_;
  const Blame* blame_;
  std::vector<Site> sites_;
  std::size_t scenario_count_;
  std::vector<ObservedChange> observed_;
  std::vector<std::size_t> ref_changes_;
  std::vector<std::size_t> primary_changes_;
  boost::disjoint_sets_with_storage<> groups_;
  std::map<std::string, std::size_t> first_on_line_;
  std::map<SiteSet, Reach> reaches_;
};

}  // namespace

std::vector<Cause> find_causes(const Capture& before, const Capture& after, const std::vector<GroupPair>& pairs,
                               const Blame* blame) {
  return CauseFinder(before, after, pairs, blame).run();
}

}  // namespace aicr::diff
