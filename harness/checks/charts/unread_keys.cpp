#include "harness/checks/charts/unread_keys.h"

#include <algorithm>

#include "harness/checks/charts/render_comparison.h"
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

class KeySearch {
 public:
  KeySearch(const helm::Renderer& renderer, const ChartUses& uses, helm::Content chart)
      : renderer_(renderer),
        uses_(uses),
        timed_(reads_the_clock(chart)),
        chart_keys_(std::move(chart), uses.manifests) {}

  // {unread: [{path, suggestion, suggestedDefault, default}], undecided: [path]}.
  Value run() {
    for (const InstalledComponent* install : uses_.variants) examine(*install);
    Values unread;
    Values undecided;
    for (const auto& [key, verdict] : verdicts_) {
      if (verdict == Verdict::read || (verdict == Verdict::unread && may_be_optional_field(key))) continue;
      if (verdict == Verdict::undecided && !chart_keys_.declares(key)) undecided.push_back(Value::strings(key));
      if (verdict != Verdict::unread) continue;
      const Path suggestion = chart_keys_.suggest(key);
      unread.push_back(Value::map(
          {{"path", Value::strings(key)},
           {"suggestion", Value::strings(suggestion)},
           {"suggestedDefault", suggestion.empty() ? Value() : yaml::get_path(chart_keys_.defaults(), suggestion)},
           {"default", yaml::get_path(chart_keys_.defaults(), key)}}));
    }
    return Value::map({{"unread", Value::list(std::move(unread))}, {"undecided", Value::list(std::move(undecided))}});
  }

 private:
  enum class Verdict { read, unread, undecided };

  RenderComparison comparison_with(const InstalledComponent& install, const Value& values) const {
    helm::RenderRequest request = install.rendering->request;
    const bool is_rendered_already = install.rendered() && values.same_node(install.component->values.all);
    request.values = values;
    return {renderer_, request, install.component->ref, uses_.manifests, timed_, is_rendered_already};
  }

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
    const RenderComparison as_set = comparison_with(install, values);
    if (!as_set.renders() && !install.rendered()) return;
    if (!as_set.renders())
      cannot_run("tool-failed",
                 fmt::format("helm rendered {} once, but not a second time; try again", install.label()));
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
      const RenderComparison all_on = comparison_with(install, switched);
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

  void require_live_blocks(const RenderComparison& comparison, const Paths& keys) {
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

std::vector<ChartUses> uses_of_charts(const InstalledTree& installed) {
  std::map<std::string, std::map<std::string, SourcePtr>> manifests;
  for (const InstalledComponent* install : installed.components())
    manifests[install->name()].merge(install->manifests_with_values());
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
      key->suggested_default = unread["suggestedDefault"];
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

std::map<Path, Value> registry_paths_of(const Value& entry) {
  std::map<Path, Value> paths;
  for (const char* field : {"nodeScheduling", "podScheduling", "storageClassPaths"}) {
    yaml::walk(entry[field], [&](const Path&, const Value& value) {
      if (value.is_string()) paths.emplace(yaml::parse_path(value.text()), value);
    });
  }
  return paths;
}

Location UnreadKey::where() const {
  if (registry_path.exists()) return registry_path.where();
  const Location& written =
      yaml::get_path(install->component->values.all, {path.begin(), path.end() - 1}).where_key(path.back());
  return written.line > 0 ? written : install->chart->where;
}

KeyVerdicts find_unread_keys(const InstalledTree& installed, const std::optional<Strings>& components) {
  std::vector<ChartUses> all_uses = uses_of_charts(installed);
  std::erase_if(all_uses,
                [&](const ChartUses& uses) { return components && !has(*components, uses.installs.front()->name()); });
  const Values verdicts =
      parallel_map(all_uses, [&](const ChartUses& uses) { return verdicts_on(uses, installed.renderer().helm()); });
  KeyVerdicts all;
  for (std::size_t i = 0; i < all_uses.size(); ++i) collect(all_uses[i], verdicts[i], all);
  return all;
}

}  // namespace aicr::charts
