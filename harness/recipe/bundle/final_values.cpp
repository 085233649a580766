#include "harness/recipe/bundle/final_values.h"

#include <algorithm>

#include "harness/recipe/bundle/derived_values.h"
#include "harness/recipe/bundle/special_cases.h"
#include "harness/recipe/resolve/values.h"
#include "harness/recipe/resolve/written.h"

namespace aicr::bundle {
namespace {

using yaml::Path;

bool names_path(const std::vector<Setting>& settings, const Path& path) {
  return std::any_of(settings.begin(), settings.end(), [&](const Setting& setting) { return setting.path == path; });
}

// What aicr finds at `path`: nothing below an inner map with a key that is not a string.
Value reachable(const Value& root, const Path& path) {
  const Value* node = &root;
  for (const std::string& key : path) {
    if (node != &root && !node->is_string_map()) return {};
    node = &(*node)[key];
  }
  return *node;
}

// The system tier's default, which tolerates everything, must not widen the accelerated tier's.
Value tolerations_of_both_tiers(const Options& options) {
  Values given = options.system.tolerations.items();
  std::erase_if(given, [](const Value& toleration) { return !toleration["key"].exists(); });
  append(given, options.accelerated.tolerations.items());
  Values distinct;
  for (const Value& toleration : given) {
    if (std::find(distinct.begin(), distinct.end(), toleration) == distinct.end()) distinct.push_back(toleration);
  }
  return Value::list(std::move(distinct));
}

class Editor {
 public:
  Editor(const tree::Rules& rules, const Value& ref, const ComponentSettings& settings, Value values)
      : rules_(rules), ref_(ref), settings_(settings) {
    result_.all = std::move(values);
  }

  void apply_scalars() {
    for (const Setting& setting : settings_.scalars) {
      if (setting.path != Path{"enabled"} && !manifest_switches(rules_, ref_)[join(setting.path, ".")].exists())
        put(setting, setting.value);
    }
  }

  void apply_structured() {
    for (const std::string& path : manifest_switches(rules_, ref_).keys()) {
      if (const Setting* setting = touching(settings_.structured, path))
        fail("bad-flag", setting->where, fmt::format("{} only switches a manifest; use --set for it", path));
    }
    for (const Setting& setting : settings_.structured)
      put(setting, yaml::merge(get(setting.path), setting.value, yaml::Nulls::delete_everywhere));
  }

  void apply_scheduling(const Value& registry_entry, const Options& options) {
    const Value& scheduling = registry_entry["nodeScheduling"];
    const Strings shared = shared_toleration_paths(scheduling);
    for (const auto& [group, placement] :
         {std::pair("system", &options.system), std::pair("accelerated", &options.accelerated)}) {
      for (const Value& path : scheduling[group]["nodeSelectorPaths"].items()) place(path, placement->selector);
      for (const Value& path : scheduling[group]["tolerationPaths"].items()) {
        if (!has(shared, path.text())) {
          place(path, placement->tolerations);
        } else if (placement == &options.accelerated) {
          place(path, tolerations_of_both_tiers(options));
        }
      }
    }
    for (const Value& path : registry_entry["podScheduling"]["workload"]["workloadSelectorPaths"].items()) {
      if (options.workload_selector.exists()) set(yaml::parse_path(path.text()), options.workload_selector);
    }
    for (const Value& path : scheduling["accelerated"]["taintStrPaths"].items())
      put_if_possible(path, options.workload_gate);
    for (const Value& path : scheduling["nodeCountPaths"].items()) put_if_possible(path, options.nodes);
    put_storage_class(registry_entry["storageClassPaths"], options.storage_class);
    put_storage_class(registry_entry["sharedStorageClassPaths"], options.shared_storage_class);
  }

  void derive(const Value& registry_entry, const Value& surroundings) {
    result_.all = with_derived_values(ref_, registry_entry, settings_, surroundings, result_.all);
  }

  FinalValues finish(const Value& registry_entry, const Value& annotations) {
    result_.all =
        apply_source_ranges(rules_, ref_, yaml::merge(result_.all, annotations, yaml::Nulls::kept), result_.warnings);
    for (const Value& path : registry_entry["storageClassPaths"].items()) warn_of_unset_storage_class(path);
    guard_allocation_paths(ref_["name"].text(), settings_, result_.warnings);
    result_.fixed = result_.all;
    result_.dynamic = Value::map({});
    for (const Setting& setting : settings_.dynamic) {
      result_.dynamic =
          yaml::set_path(result_.dynamic, setting.path, get(setting.path).or_else(Value("", setting.where)));
      if (get(setting.path).exists()) result_.fixed = yaml::set_path(result_.fixed, setting.path, {});
    }
    result_.fixed = resolve::as_aicr_writes(result_.fixed);
    result_.dynamic = resolve::as_aicr_writes(result_.dynamic);
    return std::move(result_);
  }

 private:
  Value get(const Path& path) const { return reachable(result_.all, path); }
  void set(const Path& path, const Value& value) {
    if (const Path parent = closed_parent(path); !parent.empty()) result_.all = yaml::set_path(result_.all, parent, {});
    result_.all = yaml::set_path(result_.all, path, value);
  }

  // The leading part of `path` that aicr cannot step into: anything but a map whose keys are all strings.
  Path closed_parent(const Path& path) const {
    for (Path parent; parent.size() + 1 < path.size();) {
      parent.push_back(path[parent.size()]);
      if (get(parent).exists() && !get(parent).is_string_map()) return parent;
    }
    return {};
  }

  // Empty if `path` can be set.
  std::string obstacle(const Path& path) const {
    const Path parent = closed_parent(path);
    if (parent.empty()) return "";
    if (get(parent).is_map()) {
      return fmt::format("cannot set {} of {}: {} has a key that is not a string ({}); quote that key", join(path, "."),
                         ref_["name"].text(), join(parent, "."), get(parent).where().str());
    }
    return fmt::format("cannot set {} of {}: {} is {} ({}); make it a map", join(path, "."), ref_["name"].text(),
                       join(parent, "."), describe(get(parent).kind()), get(parent).where().str());
  }

  void put(const Setting& setting, const Value& value) {
    if (std::string problem = obstacle(setting.path); !problem.empty())
      fail("bad-flag", setting.where, std::move(problem));
    set(setting.path, value);
  }

  void put_if_possible(const Value& dotted, const Value& value) {
    if (!value.exists()) return;
    const Path path = yaml::parse_path(dotted.text());
    if (std::string problem = obstacle(path); !problem.empty()) {
      result_.warnings.push_back({"path-blocked", Severity::warning, dotted.where(), std::move(problem)});
    } else {
      set(path, value);
    }
  }

  void put_storage_class(const Value& paths, const Value& storage_class) {
    for (const Value& path : paths.items()) {
      if (!names_path(settings_.scalars, yaml::parse_path(path.text()))) put_if_possible(path, storage_class);
    }
  }

  Strings shared_toleration_paths(const Value& scheduling) const {
    if (!rules_.follows("shared-tolerations")) return {};
    const Strings accelerated = scheduling["accelerated"]["tolerationPaths"].item_texts();
    Strings shared = scheduling["system"]["tolerationPaths"].item_texts();
    std::erase_if(shared, [&](const std::string& path) { return !has(accelerated, path); });
    return shared;
  }

  // The ref's overrides, never its values files, decide whether a flag is ignored, appended or replaces.
  void place(const Value& dotted, const Value& value) {
    if (!value.exists()) return;
    const Path path = yaml::parse_path(dotted.text());
    const Value overridden = reachable(ref_["overrides"], path);
    if (opts_out(ref_, path) || names_path(settings_.dynamic, path)) return;
    if (value.is_list() && get(path).is_list() && (overridden.exists() || names_path(settings_.scalars, path))) {
      Values items = get(path).items();
      const bool once = rules_.follows("tolerations-appended-once");
      for (const Value& item : value.items()) {
        if (!once || std::find(items.begin(), items.end(), item) == items.end()) items.push_back(item);
      }
      set(path, Value::list(std::move(items), get(path).where()));
    } else {
      // The registry's path is why this value is here.
      set(path, value.located(dotted.where()));
    }
  }

  void warn_of_unset_storage_class(const Value& dotted) {
    const Path path = yaml::parse_path(dotted.text());
    if (get(path).or_absent().exists() || !get(Path(path.begin(), path.end() - 1)).is_map()) return;
    result_.warnings.push_back(
        {"storage-class-unset", Severity::warning, dotted.where(),
         fmt::format("{} claims a volume of the cluster's default class; give --storage-class if there is none",
                     ref_["name"].text())});
  }

  const tree::Rules& rules_;
  const Value& ref_;
  const ComponentSettings& settings_;
  FinalValues result_;
};

}  // namespace

bool opts_out(const Value& ref, const Path& path) {
  const Value overridden = reachable(ref["overrides"], path);
  return overridden.exists() && !overridden.is_scalar() && overridden.size() == 0;
}

FinalValues final_values(const tree::Catalog& catalog, const Value& ref, const Options& options,
                         const ComponentSettings& settings, const Value& annotations, const Value& surroundings) {
  const Value& registry_entry = catalog.component(ref["name"].text());
  Editor editor(catalog.rules, ref, settings, resolve::tree_values(catalog, ref));
  editor.apply_scalars();
  editor.apply_scheduling(registry_entry, options);
  editor.apply_structured();
  if (surroundings.is_map()) editor.derive(registry_entry, surroundings);
  FinalValues values = editor.finish(registry_entry, annotations);
  if (values.all.size() > 0) resolve::require_values_can_be_added(catalog, ref);
  return values;
}

}  // namespace aicr::bundle
