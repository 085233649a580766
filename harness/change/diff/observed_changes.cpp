#include "harness/change/diff/observed_changes.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "harness/change/diff/effects.h"
#include "harness/support/base/parallel.h"

namespace aicr::diff {
namespace {

// A subject's two documents, and the sites that have just these.
struct DocumentPair {
  Value before;
  Value after;
  SiteSet sites{};
  bool is_only_rerouted = true;
};

bool is_deployed(const Value& document) {
  return document.exists() && (!document["ref"].exists() || document["values"].exists());
}

// Where only one side renders, all else would differ too, so the fault is the whole change.
std::pair<Value, Value> documents_at(const Capture& before, const Capture& after, const Site& site,
                                     const std::string& subject) {
  const Value& old_fault = before.document("bundles", site.cells.before)["fault"];
  const Value& new_fault = after.document("bundles", site.cells.after)["fault"];
  if (old_fault.exists() == new_fault.exists())
    return {before.document(subject, site.cells.before), after.document(subject, site.cells.after)};
  if (subject != "bundles") return {};
  return {Value::map({{"fault", old_fault}}), Value::map({{"fault", new_fault}})};
}

std::vector<DocumentPair> distinct_documents(const Capture& before, const Capture& after,
                                             const std::vector<Site>& sites, const std::string& subject) {
  std::vector<DocumentPair> pairs;
  std::map<std::array<std::uint64_t, 4>, std::size_t> positions;
  for (std::size_t s = 0; s < sites.size(); ++s) {
    const auto [old, now] = documents_at(before, after, sites[s], subject);
    const std::array key{old.hash(), old.origin_hash(), now.hash(), now.origin_hash()};
    const std::size_t position = positions.try_emplace(key, pairs.size()).first->second;
    if (position == pairs.size()) pairs.push_back({.before = old, .after = now});
    pairs[position].sites.push_back(s);
    if (!sites[s].pair->is_rerouted) pairs[position].is_only_rerouted = false;
  }
  return pairs;
}

// A line did not change if some recipe takes the same value from it that it had before.
bool is_shown_unchanged(const yaml::Difference& difference, const Value& document,
                        const std::vector<DocumentPair>& pairs) {
  const yaml::Path path = difference.anchor.empty() ? yaml::Path{"ref", "name"} : difference.anchor;
  const Value& value = yaml::get_path(document, path);
  return value.exists() && std::ranges::any_of(pairs, [&](const DocumentPair& pair) {
           const Value& there = yaml::get_path(pair.after, path);
           return there.origin_hash() == value.origin_hash() && there.hash() == value.hash() &&
                  yaml::get_path(pair.before, path).hash() == value.hash();
         });
}

CitedLines lines_without_text(const Change& change, const DocumentPair& pair, const std::vector<DocumentPair>& pairs) {
  const yaml::Difference& difference = change.difference;
  if (!difference.cause.known() || is_shown_unchanged(difference, pair.after, pairs)) return {};
  const bool has_other_file = pair.before["ref"]["valuesFile"] != pair.after["ref"]["valuesFile"];
  if (has_other_file && change.section() == "values") return {};
  return {{.where = difference.cause}};
}

std::string_view why_unaffected(const Change& change, const DocumentPair& pair) {
  if (change.section() != "values") return {};
  const yaml::Path path(change.difference.anchor.begin() + 1, change.difference.anchor.end());
  if (why_no_effect(change.subject_name(), path, pair.before["values"]).empty()) return {};
  return why_no_effect(change.subject_name(), path, pair.after["values"]);
}

void add_sites(ObservedChange& observed, const DocumentPair& pair) {
  append(observed.sites, pair.sites);
  if (!is_deployed(pair.before) && !is_deployed(pair.after)) return;
  const std::string_view why = why_unaffected(observed.change, pair);
  append(why.empty() ? observed.reached : observed.unaffected, pair.sites);
  if (!why.empty()) add_once(observed.why_unaffected, why);
}

std::vector<ObservedChange> observe_subject(const std::string& subject, std::vector<DocumentPair> pairs,
                                            const Blame* blame) {
  // The rerouted come last, since they only add to the reach of what is seen elsewhere.
  std::stable_partition(pairs.begin(), pairs.end(), [](const DocumentPair& pair) { return !pair.is_only_rerouted; });
  std::vector<ObservedChange> observed_changes;
  std::unordered_map<Value, std::size_t, yaml::DataHash> by_change;
  for (const DocumentPair& pair : pairs) {
    if (pair.is_only_rerouted && observed_changes.empty()) break;
    for (const Change& change : changes_between(subject, pair.before, pair.after)) {
      const yaml::Difference& difference = change.difference;
      const Value key = Value::map({{"after", difference.after},
                                    {"before", difference.before},
                                    {"kind", name_of(difference.kind)},
                                    {"path", difference.path}});
      if (pair.is_only_rerouted && !by_change.contains(key)) continue;
      const std::size_t index = by_change.emplace(key, observed_changes.size()).first->second;
      if (index == observed_changes.size()) observed_changes.push_back({.change = change});
      add_sites(observed_changes[index], pair);
      if (pair.is_only_rerouted) continue;
      append(observed_changes[index].lines, blame != nullptr ? blame->own_lines(difference, pair.before, pair.after)
                                                             : lines_without_text(change, pair, pairs));
    }
  }
  for (ObservedChange& observed : observed_changes) {
    sort_lines(observed.lines);
    for (SiteSet* sites : {&observed.sites, &observed.reached, &observed.unaffected}) {
      std::sort(sites->begin(), sites->end());
      sites->erase(std::unique(sites->begin(), sites->end()), sites->end());
    }
  }
  return observed_changes;
}

}  // namespace

std::vector<Site> list_sites(const Capture& before, const Capture& after, const std::vector<GroupPair>& pairs) {
  std::vector<Site> sites;
  for (std::size_t s = 0; s < after.scenarios.size(); ++s) {
    const auto old =
        static_cast<std::size_t>(std::ranges::find(before.scenarios, after.scenarios[s]) - before.scenarios.begin());
    if (old == before.scenarios.size()) continue;
    for (const GroupPair& pair : pairs)
      sites.push_back({&pair, s, {before.cell(pair.before, old), after.cell(pair.after, s)}});
  }
  return sites;
}

std::vector<ObservedChange> observe_changes(const Capture& before, const Capture& after, const std::vector<Site>& sites,
                                            const Blame* blame) {
  const Strings subjects = subjects_of_either(before, after);
  const auto observe = [&](const std::string& subject) {
    return observe_subject(subject, distinct_documents(before, after, sites, subject), blame);
  };
  std::vector<ObservedChange> observed_changes;
  for (std::vector<ObservedChange>& of_subject : parallel_map(subjects, observe))
    std::move(of_subject.begin(), of_subject.end(), std::back_inserter(observed_changes));
  return observed_changes;
}

}  // namespace aicr::diff
