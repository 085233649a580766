// The values of two versions of a chart against what the tree sets.
#include <algorithm>

#include "harness/checks/charts/overrides.h"
#include "harness/checks/charts/render_comparison.h"
#include "harness/checks/charts/unread_keys.h"
#include "harness/checks/charts/upgrade.h"
#include "harness/recipe/resolve/values.h"
#include "harness/support/base/hash.h"
#include "harness/support/base/parallel.h"
#include "harness/support/base/wording.h"
#include "harness/support/cache/disk_cache.h"
#include "harness/support/yaml/json.h"
#include "harness/support/yaml/value_diff.h"
#include "harness/support/yaml/writer.h"

namespace aicr::charts {
namespace {

using yaml::Path;

class ValuesComparison {
 public:
  ValuesComparison(helm::Content before, helm::Content after, const pins::Keepers& keepers);

  const ChartKeys& before() const { return before_; }
  const ChartKeys& after() const { return after_; }

  // For a key that only the old chart read.
  Finding dropped(const InstalledComponent& install, const Path& key) const;
  // Changed defaults, and the overrides that they touch. `others` are the values of all the component's installs.
  void compare(const InstalledComponent& install, const Value& values, const Values& others, Findings& findings) const;

 private:
  void judge_override(const InstalledComponent& install, const yaml::Path& path, const Value& values,
                      const Values& others, Findings& findings) const;

  ChartKeys before_;
  ChartKeys after_;
  const pins::Keepers& keepers_;
  Paths new_keys_;
};

ValuesComparison::ValuesComparison(helm::Content before, helm::Content after, const pins::Keepers& keepers)
    : before_(std::move(before)), after_(std::move(after)), keepers_(keepers) {
  for (const Path& leaf : leaves_of(after_.defaults())) {
    if (!before_.declares(leaf)) new_keys_.push_back(leaf);
  }
}

Finding ValuesComparison::dropped(const InstalledComponent& install, const Path& key) const {
  const Path renamed = likeliest(key, new_keys_);
  const Path guess = renamed.empty() && !after_.spells(key) ? after_.suggest(key) : renamed;
  const std::string path = yaml::format_path(key);
  const UnreadKey unread{&install, key, guess, registry_paths_of(install.component->registry_entry)[key]};
  Finding finding = install.report({.code = "value-dropped",
                                    .where = unread.where(),
                                    .message = fmt::format("{} no longer reads {}", install.label(), path),
                                    .subject = path,
                                    .advice = "find its successor in the release notes, or remove it"});
  if (after_.spells(key)) finding.message += ": a template still names it, but no value of it changes the render";
  if (!guess.empty()) finding.advice = "it is probably now " + yaml::format_path(guess);
  return finding;
}

void ValuesComparison::compare(const InstalledComponent& install, const Value& values, const Values& others,
                               Findings& findings) const {
  const auto note = [&](Code code, const std::string& change) {
    findings.push_back(
        install.report({.code = code, .message = change, .recipes = install.recipes, .subject = change}));
  };
  for (const yaml::Difference& change : yaml::diff_values(before_.defaults(), after_.defaults())) {
    const Value& ours = yaml::get_path(values, change.anchor);
    if ((ours.exists() && !ours.is_map()) || !yaml::blocking_parent(values, change.anchor).empty() ||
        after_.in_unused_subchart(change.anchor, values))
      continue;
    if (!yaml::get_path(before_.defaults(), change.anchor).exists()) {
      note("key-added", fmt::format("{}: {}", change.path, in_brief(change.after)));
    } else if (change.kind != yaml::Difference::Kind::reordered) {
      note("default-changed",
           fmt::format("{}: {} -> {}", change.path, in_brief(change.before), in_brief(change.after)));
      // A feature that comes or goes unasked is more than a detail.
      const bool flips =
          is_switch(change.anchor.back()) && change.before.is_true() != change.after.is_true() && change.after.exists();
      if (flips) findings.back().severity = Severity::warning;
    }
  }
  for (const Path& path : leaves_of(values)) judge_override(install, path, values, others, findings);
}

void ValuesComparison::judge_override(const InstalledComponent& install, const Path& path, const Value& values,
                                      const Values& others, Findings& findings) const {
  const Value& ours = yaml::get_path(values, path);
  const Value was = default_at(before_, path);
  const Value now = default_at(after_, path);
  if (was == now || !now.exists() || after_.in_unused_subchart(path, values)) return;
  const std::string key = yaml::format_path(path);
  const auto add = [&](Finding finding) -> Finding& {
    finding.where = yaml::get_path(values, {path.begin(), path.end() - 1}).where_key(path.back());
    finding.recipes = install.recipes;
    return findings.emplace_back(install.report(std::move(finding)));
  };
  // Where layers disagree, removing the line would uncover another layer's value and not the default.
  const bool layers_agree = std::all_of(others.begin(), others.end(), [&](const Value& other) {
    return yaml::get_path(other, path).or_else(ours) == ours;
  });
  if (ours == now && layers_agree) {
    add({.code = "override-redundant",
         .message = fmt::format("{} now defaults to {}: {}", install.label(), key, in_brief(now)),
         .subject = key,
         .advice = "the override can go"});
  } else if (is_older(path, ours, now)) {
    const bool already = is_older(path, ours, was);
    Finding& finding =
        add({.code = "override-holds-back",
             .message = fmt::format("{} defaults to {}: {}, so our {} {}", install.label(), key, now.spelling(),
                                    ours.spelling(), already ? "falls further behind" : "becomes a downgrade"),
             .subject = fmt::format("{}: {}", key, ours.spelling()),
             .advice = "raise or remove it, unless it is held on purpose"});
    if (already) finding.severity = Severity::note;
    respect_keepers(keepers_, path, ours, now, finding);
  } else if (ours == was) {
    Finding& finding = add({.code = "override-outlived",
                            .message = fmt::format("{} defaults to {}: {}, and our {} holds the old default",
                                                   install.label(), key, in_brief(now), in_brief(ours)),
                            .subject = key,
                            .advice = "remove it, unless it is held on purpose"});
    if (!names_image_or_version(path)) finding.severity = Severity::note;
    if (names_image_or_version(path)) respect_keepers(keepers_, path, ours, now, finding);
  }
}

Paths newly_inert(const Paths& keys, const Pair& pair, const helm::Renderer& helm,
                  const std::vector<SourcePtr>& manifests, bool timed) {
  helm::RenderRequest request = pair.after->rendering->request;
  const RenderComparison now(helm, request, pair.after->component->ref, manifests, timed);
  if (!now.renders()) return {};
  // One render shows every text and number that is read, but each switch takes its own.
  std::vector<Paths> trials(1);
  for (const Path& key : keys) {
    const bool is_flag = yaml::get_path(request.values, key).kind() == yaml::Kind::boolean;
    (is_flag ? trials.emplace_back() : trials.front()).push_back(key);
  }
  Paths inert;
  for (const Paths& each : parallel_map(trials, [&](const Paths& trial) { return now.inert(trial); }))
    append(inert, each);
  if (inert.empty()) return {};

  // With today's values, unless the old chart refuses them: a block that we switch off is not the chart's doing.
  request.chart = pair.before->rendering->request.chart;
  std::optional<RenderComparison> was(std::in_place, helm, request, pair.after->component->ref, manifests, timed);
  if (!was->renders())
    was.emplace(helm, pair.before->rendering->request, pair.before->component->ref, manifests, timed);
  if (!was->renders()) return {};
  const Paths idle_before = was->inert(inert);
  std::erase_if(inert, [&](const Path& key) { return std::ranges::find(idle_before, key) != idle_before.end(); });
  return inert;
}

// Of our keys that both sides set. It is found by trying, so it does not matter what a template still mentions.
Paths overruled_among(const Paths& keys, const Pair& pair, const ValuesComparison& charts, const helm::Renderer& helm) {
  std::vector<SourcePtr> manifests;
  for (const auto& named : pair.after->manifests_with_values()) manifests.push_back(named.second);
  std::string basis = pair.before->rendering->key + pair.after->rendering->key;
  for (const SourcePtr& manifest : manifests) basis += sha256_hex(manifest->text);
  for (const Path& key : keys) basis += "\n" + yaml::format_path(key);
  const Value stored = yaml::read_json(DiskCache("verdicts").get("overruled " + basis, [&] {
    const bool timed = reads_the_clock(charts.before().content()) || reads_the_clock(charts.after().content());
    Values overruled;
    for (const Path& key : newly_inert(keys, pair, helm, manifests, timed)) overruled.push_back(Value::strings(key));
    return yaml::to_json(Value::list(std::move(overruled)));
  }));
  Paths overruled;
  for (const Value& key : stored.items()) overruled.push_back(key.item_texts());
  return overruled;
}

// A key is tried again only where the switches around it differ.
Value trial_of(const Path& key, const Pair& pair, const ValuesComparison& charts) {
  const Value& values = pair.after->component->values.all;
  Values parts{pair.after->name(), pair.before->rendering->request.chart.native(),
               pair.after->rendering->request.chart.native(), Value::strings(key)};
  for (const ChartKeys* chart : {&charts.before(), &charts.after()}) {
    for (const Path& each : chart->switches_off(key, values)) parts.push_back(Value::strings(each));
  }
  return Value::list(std::move(parts));
}

class OverruledKeys {
 public:
  explicit OverruledKeys(const helm::Renderer& helm) : helm_(helm) {}

  Paths of(const Pair& pair, const Value& tree_values, const ValuesComparison& charts) {
    Paths keys = keys_in_both(pair, tree_values);
    Paths untried;
    for (const Path& key : keys) {
      if (is_overruled_.try_emplace(trial_of(key, pair, charts), false).second) untried.push_back(key);
    }
    for (const Path& key : untried.empty() ? untried : overruled_among(untried, pair, charts, helm_))
      is_overruled_[trial_of(key, pair, charts)] = true;
    std::erase_if(keys, [&](const Path& key) { return !is_overruled_[trial_of(key, pair, charts)]; });
    return keys;
  }

 private:
  static Paths keys_in_both(const Pair& pair, const Value& tree_values) {
    Paths whole;
    for (const auto& each : registry_paths_of(pair.after->component->registry_entry)) whole.push_back(each.first);
    Paths keys = leaves_of(pair.after->component->values.all, whole);
    std::erase_if(keys, [&](const Path& key) {
      const bool is_ours = yaml::get_path(tree_values, key).exists() || std::ranges::find(whole, key) != whole.end();
      return !is_ours || yaml::get_path(pair.after->component->values.all, key).is_nothing() ||
             !yaml::get_path(pair.before->component->values.all, key).exists();
    });
    return keys;
  }

  const helm::Renderer& helm_;
  std::unordered_map<Value, bool, yaml::DataHash> is_overruled_;
};

}  // namespace

std::string in_brief(const Value& value) { return value.exists() ? shorten(yaml::to_inline(value), 60) : "none"; }

Findings compare_values(const std::vector<Pair>& pairs, const InstalledTree& after) {
  std::map<const Pair*, Value> tree_values;
  std::map<std::string, Values> of_component;
  for (const Pair& pair : pairs) {
    tree_values[&pair] = resolve::tree_values(after.catalog(), pair.after->component->ref);
    of_component[pair.after->name()].push_back(tree_values[&pair]);
  }
  Findings findings;
  const pins::Keepers keepers(after.workspace());
  Memo<std::string, ValuesComparison> comparisons;
  OverruledKeys overruled(after.renderer().helm());
  for (const Pair& pair : pairs) {
    const fs::path& old_chart = pair.before->rendering->request.chart;
    const fs::path& new_chart = pair.after->rendering->request.chart;
    const ValuesComparison& charts = comparisons.get(old_chart.native() + "\n" + new_chart.native(), [&] {
      return ValuesComparison(helm::read_content(old_chart), helm::read_content(new_chart), keepers);
    });
    const Value& values = tree_values[&pair];
    Findings found;
    charts.compare(*pair.after, values, of_component[pair.after->name()], found);
    if (pair.before->rendered() && pair.after->rendered()) {
      for (const Path& key : overruled.of(pair, values, charts)) found.push_back(charts.dropped(*pair.after, key));
    }
    for (Finding& finding : found) finding.recipes = pair.recipes;
    append(findings, found);
  }
  return findings;
}

}  // namespace aicr::charts
