#include "harness/change/diff/runs.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "harness/recipe/resolve/values.h"
#include "harness/support/base/set_cover.h"

namespace aicr::diff {
namespace {

using Bits = boost::dynamic_bitset<>;

class Configurations {
 public:
  Configurations(const tree::Catalog& catalog, const resolve::Matrix& matrix,
                 const std::vector<ChangedComponent>& changes)
      : catalog_(catalog), matrix_(matrix), changes_(changes) {
    for (std::size_t t = 0; t < changes.size(); ++t) {
      for (const std::string& name : changes[t].named)
        numbers_.try_emplace(key_of(t, matrix.routes[matrix.route_of_query[matrix.named.at(name)]]), numbers_.size());
    }
  }

  // A scenario's query need not be a named recipe's, and can then have a configuration of its own.
  void add_those_of(const resolve::Route& route) {
    for (const std::size_t changed : changes_reaching(route)) {
      if (const auto key = key_of(changed, route); key.second != 0) numbers_.try_emplace(key, numbers_.size());
    }
  }

  std::size_t size() const { return numbers_.size(); }

  Bits tried_by(const resolve::Route& route) {
    Bits bits(size());
    for (const std::size_t changed : changes_reaching(route)) {
      if (const auto found = numbers_.find(key_of(changed, route)); found != numbers_.end()) bits.set(found->second);
    }
    return bits;
  }

 private:
  // A query that is no overlay's own is reached along with its leaves.
  std::vector<std::size_t> changes_reaching(const resolve::Route& route) const {
    const Strings names = route.named.empty() ? resolve::names_of(route.leaves) : route.named;
    const auto number = static_cast<std::size_t>(&route - matrix_.routes.data());
    std::vector<std::size_t> reaching;
    for (std::size_t t = 0; t < changes_.size(); ++t) {
      const ChangedComponent& changed = changes_[t];
      const auto is_named = [&](const std::string& name) { return has(changed.named, name); };
      if (changed.routes.empty() ? std::ranges::any_of(names, is_named)
                                 : std::ranges::binary_search(changed.routes, number))
        reaching.push_back(t);
    }
    return reaching;
  }

  std::pair<std::size_t, std::uint64_t> key_of(std::size_t changed, const resolve::Route& route) {
    const Value& ref = yaml::find_named(route.body["componentRefs"], changes_[changed].component);
    if (!ref.exists() || !resolve::is_enabled(ref)) return {changed, 0};
    const auto [slot, fresh] = hashes_.try_emplace(ref, 0);
    if (fresh) {
      slot->second = Value::map({{"manifests", ref["manifestFiles"]},
                                 {"preManifests", ref["preManifestFiles"]},
                                 {"values", values_or_absent(catalog_, ref)},
                                 {"version", ref["version"]}})
                         .hash();
    }
    return {changed, slot->second};
  }

  const tree::Catalog& catalog_;
  const resolve::Matrix& matrix_;
  const std::vector<ChangedComponent>& changes_;
  std::map<std::pair<std::size_t, std::uint64_t>, std::size_t> numbers_;
  std::unordered_map<Value, std::uint64_t, yaml::DataHash> hashes_;
};

// Returns how many configurations the chosen runs try.
std::size_t choose(const Strings& names, const std::vector<Bits>& sets, Strings& chosen) {
  Bits tried(sets.empty() ? 0 : sets.front().size());
  for (const std::size_t index : smallest_cover(sets)) {
    chosen.push_back(names[index]);
    tried |= sets[index];
  }
  sort_unique(chosen);
  return tried.count();
}

bool sets_values(const GpuRun& run) {
  return !run.options.settings.scalars.empty() || !run.options.settings.structured.empty();
}

// Adds `run` if it sets a value that one of `changes` changes.
void add_if_made_for(const tree::Catalog& catalog, const std::vector<ChangedComponent>& changes, const GpuRun& run,
                     Runs& runs) {
  for (const ChangedComponent& changed : changes) {
    if (changed.path.empty() || changed.named.empty()) continue;
    for (const bundle::Setting& setting : bundle::settings_for(catalog, run.options, changed.component).scalars) {
      if (setting.path != changed.path) continue;
      add_once(runs.gpu, run.scenario);
      if (!changed.value.is_scalar() || setting.value.text() == changed.value.text()) continue;
      add_once(runs.preparations,
               fmt::format("{} is the scenario for trying {}, and names {}; write {} in its place first.", run.scenario,
                           yaml::format_path(changed.path), setting.value.spelling(), changed.value.spelling()));
    }
  }
}

ChangedComponent changed_component(const Change& change) {
  ChangedComponent changed{
      .component = std::string(change.subject_name()), .named = change.reach.named, .routes = change.reach.routes};
  const yaml::Difference& difference = change.difference;
  if (change.section() == "values") {
    changed.path.assign(difference.anchor.begin() + 1, difference.anchor.end());
    changed.value = difference.after;
  }
  return changed;
}

// Those that reach the same recipes of a component are tried by the same runs.
std::vector<ChangedComponent> distinct_changes(const std::vector<ChangedComponent>& changes) {
  std::set<std::tuple<std::string, Strings, std::vector<std::size_t>>> seen;
  std::vector<ChangedComponent> distinct;
  for (const ChangedComponent& changed : changes) {
    if (seen.emplace(changed.component, changed.named, changed.routes).second) distinct.push_back(changed);
  }
  return distinct;
}

}  // namespace

std::vector<ChangedComponent> changed_components(const Diff& diff) {
  std::vector<ChangedComponent> changes;
  for (const Cause& cause : diff.causes) {
    for (const Change& change : cause.changes) {
      if (change.role == cause.changes.front().role && change.section() != "validation" && change.reach.queries > 0)
        changes.push_back(changed_component(change));
    }
  }
  for (const NewRecipe& recipe : diff.gained) {
    if (!recipe.is_renamed) changes.push_back({.component = "", .named = {recipe.name}});
  }
  return changes;
}

Runs fewest_runs(const tree::Catalog& catalog, const resolve::Matrix& matrix,
                 const std::vector<ChangedComponent>& changes, const std::vector<GpuRun>& gpu_runs,
                 const policy::Policy& policy) {
  const std::vector<ChangedComponent> distinct = distinct_changes(changes);
  Configurations configurations(catalog, matrix, distinct);
  std::vector<std::pair<std::string, const resolve::Route*>> on_gpus;
  for (const GpuRun& run : gpu_runs) {
    const std::size_t number = matrix.axes.number_of(run.query);
    if (sets_values(run) || number == none || matrix.route_of_query[number] == none) continue;
    on_gpus.emplace_back(run.scenario, &matrix.routes[matrix.route_of_query[number]]);
    configurations.add_those_of(*on_gpus.back().second);
  }
  Runs runs{configurations.size(), {}, 0, {}, 0};

  // Of recipes that would do equally well, the most specific is what users deploy.
  std::multimap<std::size_t, std::string, std::greater<>> by_specificity;
  for (const auto& [name, number] : matrix.named) {
    if (policy.exclusion_for(matrix.routes[matrix.route_of_query[number]]) != nullptr) continue;
    if (const tree::Criteria query = matrix.axes.query(number); query.sets(tree::service))
      by_specificity.emplace(query.specificity(), name);
  }
  Strings names;
  std::vector<Bits> sets;
  for (const auto& ranked : by_specificity) {
    names.push_back(ranked.second);
    sets.push_back(configurations.tried_by(matrix.routes[matrix.route_of_query[matrix.named.at(ranked.second)]]));
  }
  runs.on_kwok = choose(names, sets, runs.kwok);

  names.clear();
  sets.clear();
  for (const auto& [scenario, route] : on_gpus) {
    names.push_back(scenario);
    sets.push_back(configurations.tried_by(*route));
  }
  runs.on_gpu = choose(names, sets, runs.gpu);
  for (const GpuRun& run : gpu_runs) {
    if (sets_values(run)) add_if_made_for(catalog, changes, run, runs);
  }
  return runs;
}

Strings reached_recipes(const Diff& diff, const Capture& after) {
  Strings touched;
  for (const Cause& cause : diff.causes) append(touched, cause.reach.named);
  for (const Rerouting& rerouting : diff.reroutings) append(touched, rerouting.named);
  for (const Finding& fault : after.faults) append(touched, fault.recipes);
  sort_unique(touched);
  Strings reached;
  for (const Group& group : after.groups) {
    std::copy_if(group.named.begin(), group.named.end(), std::back_inserter(reached),
                 [&](const std::string& name) { return has(touched, name); });
  }
  sort_unique(reached);
  return reached;
}

}  // namespace aicr::diff
