#include "harness/checks/charts/unread_keys.h"

#include <re2/re2.h>

#include <algorithm>
#include <thread>

#include "harness/support/base/hash.h"
#include "harness/support/base/parallel.h"
#include "harness/support/cache/disk_cache.h"
#include "harness/support/yaml/json.h"

namespace aicr::charts {
namespace {

using yaml::Path;

// One component's uses of one chart. A key that any of them shows to be read is read.
struct ChartUses {
  std::vector<const InstalledComponent*> installs;
  std::vector<const InstalledComponent*> variants;  // One for each distinct rendering.
  std::vector<SourcePtr> manifests;                 // Of any recipe: a values file is shared by those that lack them.
  std::map<Path, Value> registry_paths;
  bool trusts_defaults = false;  // A stand-in lists the real chart's keys so that they count as read.

  Paths keys_of(const InstalledComponent& install) const {
    Paths whole;
    for (const auto& each : registry_paths) whole.push_back(each.first);
    const Value& values = install.component->values.all;
    Paths keys = leaves_of(values, whole);
    const Strings bundlers = facts()["bundlerKeys"].item_texts();
    std::erase_if(keys, [&](const Path& key) {
      return yaml::get_path(values, key).is_nothing() || (key.size() == 1 && has(bundlers, key.front()));
    });
    return keys;
  }
};

// Another value of the same shape. The marker, which can be looked for in a render, is in it unless it is a flag.
Value altered(const Value& value, std::size_t serial, std::string& marker) {
  if (value.kind() == yaml::Kind::boolean) return Value::boolean(!value.is_true());
  if (value.is_number()) {
    // Helm prints a million and more with an exponent.
    Value number = Value::count(731'017 + serial);
    marker = number.text();
    return number;
  }
  if (!value.entries().empty())
    return value.with(value.entries().front().key, altered(value.entries().front().value, serial, marker));
  if (!value.items().empty()) {
    Values items = value.items();
    items.front() = altered(items.front(), serial, marker);
    return Value::list(std::move(items));
  }
  marker = fmt::format("aicrprobe{}x", serial);
  if (value.is_map()) return Value::map({{marker, marker}});
  return value.is_list() ? Value::strings({marker}) : Value(marker);
}

bool reads_the_clock(const helm::Content& chart) {
  static const RE2 now(R"(\{\{[^}"]*("[^"]*"[^}"]*)*\bnow\b)", RE2::Latin1);
  return std::any_of(chart.templates.begin(), chart.templates.end(),
                     [](const helm::TemplateFile& file) { return RE2::PartialMatch(file.text, now); }) ||
         std::any_of(chart.subcharts.begin(), chart.subcharts.end(), reads_the_clock);
}

// Compares renders of changed values with that of one set of values.
class RenderComparison {
 public:
  RenderComparison(const helm::Renderer& renderer, const ChartUses& uses, const InstalledComponent& install,
                   Value values, bool timed)
      : renderer_(renderer),
        uses_(uses),
        install_(install),
        values_(std::move(values)),
        timed_(timed),
        baseline_(output_for(values_)) {}

  bool renders() const { return baseline_.has_value(); }

  // Those of `keys` that can be changed without effect.
  Paths inert_when_changed(const Paths& keys) {
    if (keys.empty()) return {};
    Strings markers;
    const std::optional<std::string> output = output_for(changed(values_, keys, markers));
    if (matches(output)) return keys;
    Paths unseen;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (markers[i].empty() || !output || !contains(*output, markers[i]) || contains(*baseline_, markers[i]))
        unseen.push_back(keys[i]);
    }
    if (unseen.size() < keys.size()) return inert_when_changed(unseen);
    return in_halves(keys, &RenderComparison::inert_when_changed);
  }

  // A key that is only tested for being set shows when it is removed.
  Paths inert_when_removed(const Paths& keys) {
    Value values = values_;
    for (const Path& key : keys) values = yaml::set_path(values, key, {});
    if (keys.empty() || matches(output_for(values))) return keys;
    return in_halves(keys, &RenderComparison::inert_when_removed);
  }

  Paths inert(const Paths& keys) { return inert_when_removed(inert_when_changed(keys)); }

  // Whether anything in the block, set by us or by default, matters.
  bool block_matters(const Path& block, const Value& defaults) {
    const Value whole = yaml::merge(yaml::get_path(defaults, block), yaml::get_path(values_, block), yaml::Nulls::kept);
    Strings markers;
    return !matches(output_for(yaml::set_path(values_, block, changed(whole, leaves_of(whole), markers))));
  }

 private:
  static Value changed(Value values, const Paths& keys, Strings& markers) {
    markers.resize(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i)
      values = yaml::set_path(values, keys[i], altered(yaml::get_path(values, keys[i]), i, markers[i]));
    return values;
  }

  Paths in_halves(const Paths& keys, Paths (RenderComparison::*test)(const Paths&)) {
    if (keys.size() == 1) return {};
    const auto middle = keys.begin() + static_cast<std::ptrdiff_t>(keys.size() / 2);
    Paths found = (this->*test)({keys.begin(), middle});
    append(found, (this->*test)({middle, keys.end()}));
    return found;
  }

  // None if helm refuses the values, which shows that it read them.
  std::optional<std::string> output_for(const Value& values) const {
    helm::RenderRequest request = install_.rendering->request;
    request.values = values;
    const helm::Render render = renderer_.try_out(request);
    if (!render.failure().empty()) return std::nullopt;
    std::string output = render.text();
    for (const SourcePtr& manifest : uses_.manifests) {
      try {
        output += manifests_.render(manifest, install_.component->ref, values).output->text;
      } catch (const Error& error) {
        output += error.what();
      }
    }
    return output;
  }

  // Passwords, certificates and times differ from one render to the next; a second baseline shows on which lines.
  bool matches(const std::optional<std::string>& output) {
    if (!output || output == baseline_) return output.has_value();
    const Strings ours = split_lines(*baseline_);
    const Strings theirs = split_lines(*output);
    if (ours.size() != theirs.size()) return false;
    if (!second_baseline_) {
      if (timed_) std::this_thread::sleep_until(began_ + std::chrono::seconds(1));
      second_baseline_ = split_lines(output_for(values_).value_or(""));
    }
    for (std::size_t i = 0; i < ours.size(); ++i) {
      const bool unsteady = second_baseline_->size() == ours.size() && (*second_baseline_)[i] != ours[i];
      if (ours[i] != theirs[i] && !unsteady) return false;
    }
    return true;
  }

  const helm::Renderer& renderer_;
  const ChartUses& uses_;
  const InstalledComponent& install_;
  bundle::ManifestRenderer manifests_;
  Value values_;
  bool timed_;
  std::optional<std::string> baseline_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  std::optional<Strings> second_baseline_;
};

class KeySearch {
 public:
  KeySearch(const helm::Renderer& renderer, const ChartUses& uses, helm::Content chart)
      : renderer_(renderer),
        uses_(uses),
        timed_(reads_the_clock(chart)),
        chart_keys_(std::move(chart), uses.manifests) {}

  // {unread: [{path, suggestion, default}], undecided: [path]}.
  Value run() {
    for (const InstalledComponent* install : uses_.variants) examine(*install);
    Values unread;
    Values undecided;
    for (const auto& [key, verdict] : verdicts_) {
      if (verdict == Verdict::read || (verdict == Verdict::unread && may_be_optional_field(key))) continue;
      if (verdict == Verdict::undecided && !chart_keys_.declares(key)) undecided.push_back(Value::strings(key));
      if (verdict != Verdict::unread) continue;
      unread.push_back(Value::map({{"path", Value::strings(key)},
                                   {"suggestion", Value::strings(chart_keys_.suggest(key))},
                                   {"default", yaml::get_path(chart_keys_.defaults(), key)}}));
    }
    return Value::map({{"unread", Value::list(std::move(unread))}, {"undecided", Value::list(std::move(undecided))}});
  }

 private:
  enum class Verdict { read, unread, undecided };

  void examine(const InstalledComponent& install) {
    Paths fresh;
    Paths suspects;
    for (const Path& key : uses_.keys_of(install)) {
      if (chart_keys_.spells(key)) continue;
      const bool is_doubted_default =
          !uses_.trusts_defaults && yaml::get_path(chart_keys_.defaults(), key).exists() && !chart_keys_.may_reach(key);
      if (chart_keys_.declares(key) && !is_doubted_default) continue;
      const auto known = verdicts_.find(key);
      if (known == verdicts_.end() || known->second == Verdict::undecided) fresh.push_back(key);
      if (known != verdicts_.end() && known->second == Verdict::unread) suspects.push_back(key);
    }
    if (fresh.empty() && suspects.empty()) return;
    const Value& values = install.component->values.all;
    RenderComparison as_set(renderer_, uses_, install, values, timed_);
    if (!as_set.renders() && !install.rendered()) return;
    if (!as_set.renders()) {
      cannot_run("tool-failed",
                 fmt::format("helm renders {}, but not with --skip-schema-validation; use helm 3.16 or later",
                             install.label()));
    }
    record(suspects, as_set.inert_when_changed(suspects));
    std::map<Paths, Paths> by_switches;
    for (const Path& key : record(fresh, as_set.inert(fresh)))
      by_switches[chart_keys_.switches_off(key, values)].push_back(key);
    for (const auto& [switches, keys] : by_switches) {
      if (switches.empty()) {
        require_live_blocks(as_set, keys);
        continue;
      }
      Value switched = values;
      for (const Path& each : switches) switched = yaml::set_path(switched, each, Value::boolean(true));
      RenderComparison all_on(renderer_, uses_, install, switched, timed_);
      if (all_on.renders()) {
        require_live_blocks(all_on, record(keys, all_on.inert(keys)));
      } else {
        for (const Path& key : keys) verdicts_[key] = Verdict::undecided;
      }
    }
  }

  Paths record(const Paths& tried, Paths inert) {
    for (const Path& key : tried) verdicts_[key] = Verdict::read;
    for (const Path& key : inert) verdicts_[key] = Verdict::unread;
    return inert;
  }

  void require_live_blocks(RenderComparison& comparison, const Paths& keys) {
    std::map<Path, Paths> by_block;
    for (const Path& key : keys) {
      Path block = key;
      const bool is_listed = chart_keys_.declares(key);
      while (!block.empty() && (is_listed || !chart_keys_.declares(block)) && !chart_keys_.spells(block))
        block.pop_back();
      if (!block.empty()) by_block[block].push_back(key);
    }
    for (const auto& [block, inside] : by_block) {
      if (comparison.block_matters(block, chart_keys_.defaults())) continue;
      for (const Path& key : inside) verdicts_[key] = Verdict::undecided;
    }
  }

  // In an entry that we named and the chart loops over, a field may be read only in some cases.
  bool may_be_optional_field(const Path& key) const {
    const Path parent(key.begin(), key.end() - 1);
    if (parent.empty() || yaml::get_path(chart_keys_.defaults(), parent).size() > 0 ||
        !chart_keys_.has_field(key.back()))
      return false;
    return std::any_of(verdicts_.begin(), verdicts_.end(), [&](const auto& other) {
      return other.second == Verdict::read && starts_with(other.first, parent);
    });
  }

  const helm::Renderer& renderer_;
  const ChartUses& uses_;
  bool timed_;
  ChartKeys chart_keys_;
  std::map<Path, Verdict> verdicts_;
};

std::map<Path, Value> registry_paths_of(const Value& entry) {
  std::map<Path, Value> paths;
  for (const char* field : {"nodeScheduling", "podScheduling", "storageClassPaths"}) {
    yaml::walk(entry[field], [&](const Path&, const Value& value) {
      if (value.is_string()) paths.emplace(yaml::parse_path(value.text()), value);
    });
  }
  return paths;
}

std::vector<ChartUses> uses_of_charts(const InstalledTree& installed) {
  std::map<std::string, std::map<std::string, SourcePtr>> manifests;
  for (const InstalledComponent* install : installed.components()) {
    for (const bundle::Release& release : install->component->releases) {
      for (const bundle::Manifest& manifest : release.manifests) {
        if (contains(manifest.source->text, ".Values")) manifests[install->name()][manifest.file] = manifest.source;
      }
    }
  }
  std::map<std::pair<std::string, fs::path>, ChartUses> keyed;
  for (const InstalledComponent* install : installed.components()) {
    if (install->rendering == nullptr || !installed.is_asked_for(*install)) continue;
    ChartUses& uses = keyed[{install->name(), install->rendering->request.chart}];
    if (uses.installs.empty()) {
      uses.trusts_defaults = installed.renderer().library().kind() == helm::Library::Kind::stand_ins;
      uses.registry_paths = registry_paths_of(install->component->registry_entry);
      for (const auto& named : manifests[install->name()]) uses.manifests.push_back(named.second);
    }
    uses.installs.push_back(install);
    if (std::none_of(uses.variants.begin(), uses.variants.end(),
                     [&](const InstalledComponent* other) { return other->rendering == install->rendering; }))
      uses.variants.push_back(install);
  }
  std::vector<ChartUses> all_uses;
  for (auto& each : keyed) all_uses.push_back(std::move(each.second));
  return all_uses;
}

Value verdicts_on(const ChartUses& uses, const helm::Renderer& renderer) {
  std::string basis = fmt::format("{}\n", uses.trusts_defaults);
  for (const InstalledComponent* install : uses.variants) basis += install->rendering->key + "\n";
  for (const SourcePtr& manifest : uses.manifests) basis += sha256_hex(manifest->text) + "\n";
  for (const auto& each : uses.registry_paths) basis += each.second.text() + "\n";
  return yaml::read_json(DiskCache("verdicts").get(basis, [&] {
    const fs::path& chart = uses.variants.front()->rendering->request.chart;
    return yaml::to_json(KeySearch(renderer, uses, helm::read_content(chart)).run());
  }));
}

void collect(const ChartUses& uses, const Value& verdicts, KeyVerdicts& all) {
  std::set<Path> distinct;
  for (const InstalledComponent* install : uses.variants) {
    for (Path& key : uses.keys_of(*install)) distinct.insert(std::move(key));
  }
  all.examined += distinct.size() - verdicts["undecided"].size();
  for (const InstalledComponent* install : uses.installs) {
    const auto key_at = [&](const Value& keys, const Value& suggestion) -> std::optional<UnreadKey> {
      const Path path = keys.item_texts();
      if (!yaml::get_path(install->component->values.all, path).exists()) return std::nullopt;
      const auto listed = uses.registry_paths.find(path);
      return UnreadKey{install, path, suggestion.item_texts(),
                       listed == uses.registry_paths.end() ? Value() : listed->second};
    };
    for (const Value& unread : verdicts["unread"].items()) {
      std::optional<UnreadKey> key = key_at(unread["path"], unread["suggestion"]);
      if (!key) continue;
      key->listed_default = unread["default"];
      all.unread.push_back(std::move(*key));
    }
    for (const Value& path : verdicts["undecided"].items()) {
      const auto key = key_at(path, {});
      if (!key) continue;
      const std::string subject = yaml::format_path(key->path);
      all.undecided.push_back(install->state_limit(
          {.code = "not-examined",
           .where = key->where(),
           .message = fmt::format("{}: {} has no effect, but nor has the block around it, which may be switched off",
                                  install->label(), subject),
           .recipes = install->recipes,
           .subject = subject}));
    }
  }
}

}  // namespace

Location UnreadKey::where() const {
  if (registry_path.exists()) return registry_path.where();
  const Location& written =
      yaml::get_path(install->component->values.all, {path.begin(), path.end() - 1}).where_key(path.back());
  return written.line > 0 ? written : install->chart->where;
}

bool UnreadKey::is_harmless() const {
  const bool only_names = has(facts()["nameKeys"].item_texts(), path.back());
  return only_names || listed_default == yaml::get_path(install->component->values.all, path);
}

KeyVerdicts find_unread_keys(const InstalledTree& installed) {
  const std::vector<ChartUses> all_uses = uses_of_charts(installed);
  const Values verdicts =
      parallel_map(all_uses, [&](const ChartUses& uses) { return verdicts_on(uses, installed.renderer().helm()); });
  KeyVerdicts all;
  for (std::size_t i = 0; i < all_uses.size(); ++i) collect(all_uses[i], verdicts[i], all);
  return all;
}

}  // namespace aicr::charts
