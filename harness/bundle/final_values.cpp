#include "harness/bundle/final_values.h"

#include <algorithm>

#include "harness/bundle/special_cases.h"
#include "harness/resolve/values.h"
#include "harness/resolve/written.h"

namespace aicr::bundle {
namespace {

using yaml::Path;

bool names_path(const std::vector<Setting>& settings, const Path& path) {
  return std::any_of(settings.begin(), settings.end(), [&](const Setting& setting) { return setting.path == path; });
}

class Editor {
 public:
  Editor(const Value& ref, const ComponentSettings& settings, Value values) : ref_(ref), settings_(settings) {
    result_.all = std::move(values);
  }

  void apply_scalars() {
    for (const Setting& setting : settings_.scalars) {
      if (setting.path != Path{"enabled"}) put(setting, setting.value);
    }
  }

  void apply_structured() {
    for (const Setting& setting : settings_.structured)
      put(setting, yaml::merge(get(setting.path), setting.value, yaml::Nulls::delete_everywhere));
  }

  void apply_scheduling(const Value& registry_entry, const Options& options) {
    const Value& scheduling = registry_entry["nodeScheduling"];
    for (const auto& [group, placement] :
         {std::pair("system", &options.system), std::pair("accelerated", &options.accelerated)}) {
      for (const Value& path : scheduling[group]["nodeSelectorPaths"].items()) place(path, placement->selector);
      for (const Value& path : scheduling[group]["tolerationPaths"].items()) place(path, placement->tolerations);
    }
    for (const Value& path : registry_entry["podScheduling"]["workload"]["workloadSelectorPaths"].items()) {
      if (options.workload_selector.exists()) set(yaml::parse_path(path.text()), options.workload_selector);
    }
    for (const Value& path : scheduling["accelerated"]["taintStrPaths"].items())
      put_if_possible(path, options.workload_gate);
    for (const Value& path : scheduling["nodeCountPaths"].items()) put_if_possible(path, options.nodes);
    for (const Value& path : registry_entry["storageClassPaths"].items()) {
      if (!names_path(settings_.scalars, yaml::parse_path(path.text()))) put_if_possible(path, options.storage_class);
    }
  }

  FinalValues finish(const Value& registry_entry, const Value& annotations) {
    result_.all = apply_source_ranges(ref_, yaml::merge(result_.all, annotations, yaml::Nulls::kept), result_.warnings);
    for (const Value& path : registry_entry["storageClassPaths"].items()) warn_of_unset_storage_class(path);
    guard_allocation_paths(ref_["name"].text(), settings_, result_.warnings);
    result_.fixed = result_.all;
    result_.dynamic = Value::map({});
    for (const Setting& setting : settings_.dynamic) {
      result_.dynamic =
          yaml::set_path(result_.dynamic, setting.path, get(setting.path).or_else(Value("", setting.where)));
      result_.fixed = yaml::set_path(result_.fixed, setting.path, {});
    }
    result_.fixed = resolve::as_aicr_writes(result_.fixed);
    result_.dynamic = resolve::as_aicr_writes(result_.dynamic);
    return std::move(result_);
  }

 private:
  const Value& get(const Path& path) const { return yaml::get_path(result_.all, path); }
  void set(const Path& path, const Value& value) { result_.all = yaml::set_path(result_.all, path, value); }

  // Empty if `path` can be set.
  std::string obstacle(const Path& path) const {
    const Path parent = yaml::blocking_parent(result_.all, path);
    if (parent.empty()) return "";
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

  // The ref's overrides, never its values files, decide whether a flag is ignored, appended or replaces.
  void place(const Value& dotted, const Value& value) {
    if (!value.exists()) return;
    const Path path = yaml::parse_path(dotted.text());
    const Value& overridden = yaml::get_path(ref_["overrides"], path);
    const bool opted_out = overridden.exists() && !overridden.is_scalar() && overridden.size() == 0;
    if (opted_out || names_path(settings_.dynamic, path)) return;
    if (value.is_list() && get(path).is_list() && (overridden.exists() || names_path(settings_.scalars, path))) {
      Values items = get(path).items();
      append(items, value.items());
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

  const Value& ref_;
  const ComponentSettings& settings_;
  FinalValues result_;
};

}  // namespace

FinalValues final_values(const catalog::Catalog& catalog, const Value& ref, const Options& options,
                         const ComponentSettings& settings, const Value& annotations) {
  const Value& registry_entry = catalog.component(ref["name"].text());
  Editor editor(ref, settings, resolve::tree_values(catalog, ref));
  editor.apply_scalars();
  editor.apply_scheduling(registry_entry, options);
  editor.apply_structured();
  return editor.finish(registry_entry, annotations);
}

}  // namespace aicr::bundle
