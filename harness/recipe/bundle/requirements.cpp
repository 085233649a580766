#include "harness/recipe/bundle/requirements.h"

#include <algorithm>
#include <map>

#include "harness/recipe/bundle/bundle.h"
#include "harness/recipe/bundle/special_cases.h"
#include "harness/recipe/bundle/syntax.h"
#include "harness/recipe/resolve/values.h"
#include "harness/support/yaml/writer.h"

namespace aicr::bundle {
namespace {

const Value& final_value(const Component& component, std::string_view dotted) {
  return yaml::get_path(component.values.all, yaml::parse_path(dotted));
}

void require_static(const Component& component, const Values& paths) {
  for (const Value& path : paths) {
    if (const Setting* setting = touching(component.dynamic_settings, path.text())) {
      fail("guarded-path", setting->where,
           fmt::format("{} of {} bears on a required node selector, so it cannot be dynamic; give it when bundling",
                       path.text(), component.name));
    }
  }
}

void require_selectors(const Component& component, const std::string& tier) {
  const Value& entry = component.registry_entry;
  const Value& placement = entry["nodeScheduling"][tier];
  const bool always = placement["requireNodeSelector"].is_true();
  if (!always && !placement["requireNodeSelectorIfStorageClassSet"].is_true()) return;
  require_static(component, placement["nodeSelectorPaths"].items());
  if (!always) {
    Values classes = entry["storageClassPaths"].items();
    append(classes, entry["sharedStorageClassPaths"].items());
    require_static(component, classes);
    const auto is_unset = [&](const Value& path) { return is_blank(final_value(component, path.text())); };
    if (std::all_of(classes.begin(), classes.end(), is_unset)) return;
  }
  for (const Value& path : placement["nodeSelectorPaths"].items()) {
    const Value& selector = final_value(component, path.text());
    if (opts_out(component.ref, yaml::parse_path(path.text())) || (selector.is_map() && selector.size() > 0)) continue;
    fail("flag-missing", path.where(),
         fmt::format("{} needs a node selector at {}; give --{}-node-selector", component.name, path.text(), tier));
  }
}

// The rows of `configurations` that the recipe selects.
Values configurations_of(const resolve::Recipe& recipe) {
  Values selected;
  const Value& configuration = recipe.body["configuration"];
  if (!configuration.exists()) return selected;
  for (const Value& row : special_cases()["configurations"].items()) {
    const Value& chosen = yaml::get_path(configuration, yaml::parse_path(row["field"].text()));
    if (chosen.exists() && chosen == row["is"].or_else(chosen)) selected.push_back(row);
  }
  return selected;
}

// A profile that decides who advertises GPUs also holds every other path that does.
std::map<std::string, Strings> locked_paths(const tree::Rules& rules, const resolve::Recipe& recipe) {
  const Value& profile = recipe.metadata["selectedProfile"];
  std::map<std::string, Strings> locked;
  bool advertises = profile["advertiser"].exists();
  for (const Entry& owned : profile["ownedPaths"].entries()) {
    locked[owned.key] = owned.value.item_texts();
    for (const std::string& guarded : special_cases()["guardedPaths"][owned.key].item_texts()) {
      for (const std::string& path : locked[owned.key])
        advertises =
            advertises || (guarded != "enabled" && overlaps(yaml::parse_path(path), yaml::parse_path(guarded)));
    }
  }
  if (!advertises || !rules.follows("profile-locks-allocation")) return locked;
  for (const Entry& guarded : special_cases()["guardedPaths"].entries()) {
    const Value& ref = recipe.component(guarded.key);
    if (ref.exists() && resolve::is_enabled(ref)) append(locked[guarded.key], guarded.value.item_texts());
  }
  return locked;
}

void require_valid_label(const std::string& key, const std::string& value, const Location& where) {
  if (is_label_key(key) && is_label_value(value)) return;
  fail("bad-flag", where,
       fmt::format("Kubernetes does not accept '{}={}'; use up to 63 letters, digits, '-', '_' and '.' on each side, "
                   "and at most a DNS name and '/' before the key",
                   key, value));
}

}  // namespace

void require_registry_needs_met(const Component& component) {
  require_selectors(component, "system");
  require_selectors(component, "accelerated");
  const Value& secrets = component.registry_entry["installTimeSecretPaths"];
  for (const Value& path : secrets.items()) {
    if (const Value& secret = final_value(component, path.text()); !is_blank(secret)) {
      fail("validation-failed", secret.where(),
           fmt::format("{0} of {1} is a secret, which no bundle may hold; remove it, and give --dynamic {1}:{0}",
                       path.text(), component.name));
    }
  }
  for (const Value& path : component.registry_entry["requiredValues"].items()) {
    if (!is_blank(final_value(component, path.text())) || touching(component.dynamic_settings, path.text()) != nullptr)
      continue;
    const std::string target = component.name + ":" + path.text();
    fail("flag-missing", path.where(),
         fmt::format("{} needs a value for {}; give {}--dynamic {}", component.name, path.text(),
                     has(secrets.item_texts(), path.text()) ? "" : "--set " + target + "=VALUE or ", target));
  }
}

void require_configuration_untouched(const tree::Catalog& catalog, const resolve::Recipe& recipe,
                                     const Options& options) {
  for (const Value& row : configurations_of(recipe)) {
    const std::string owner = "the recipe's configuration." + row["field"].text();
    for (const Entry& owned : row["owns"].entries())
      require_unowned(settings_for(catalog, options, owned.key), owned.value.item_texts(), owner);
    for (const Entry& fixed : row["fixes"].entries())
      require_unowned(settings_for(catalog, options, fixed.key), fixed.value.keys(), owner);
  }
}

void require_configuration_kept(const resolve::Recipe& recipe, const Plan& plan) {
  for (const Value& row : configurations_of(recipe)) {
    for (const Entry& fixed : row["fixes"].entries()) {
      const Component* component = plan.component(fixed.key);
      if (component == nullptr) continue;
      for (const Entry& wanted : fixed.value.entries()) {
        const Value& actual = final_value(*component, wanted.key);
        if (actual == wanted.value) continue;
        fail("validation-failed", actual.or_else(component->ref["name"]).where(),
             fmt::format("with {} {}, {} of {} must be {}; set it so", row["field"].text(), row["is"].text(),
                         wanted.key, fixed.key, yaml::to_inline(wanted.value)));
      }
    }
  }
}

void require_profile_kept(const tree::Catalog& catalog, const resolve::Recipe& recipe, const Plan& plan) {
  const Value& profile = recipe.metadata["selectedProfile"];
  for (const auto& locked : locked_paths(catalog.rules, recipe)) {
    const std::string& name = locked.first;
    const Component* component = plan.component(name);
    const Value& ref = recipe.component(name);
    const Value intended = resolve::tree_values(catalog, ref);
    const auto is_kept = [&](const yaml::Path& path) {
      if (path == yaml::Path{"enabled"}) return component != nullptr || (ref.exists() && !resolve::is_enabled(ref));
      return component == nullptr || (yaml::get_path(component->values.all, path) == yaml::get_path(intended, path) &&
                                      !yaml::get_path(component->values.dynamic, path).exists());
    };
    for (const std::string& dotted : locked.second) {
      const yaml::Path path = yaml::parse_path(dotted);
      if (is_kept(path)) continue;
      fail("profile-locked", yaml::get_path(ref["overrides"], path).or_else(profile).where(),
           fmt::format("the profile {}={} owns {}:{}, so no flag may change it; drop the flag, or resolve with another "
                       "--profile",
                       profile["name"].text(), profile["value"].text(), name, dotted));
    }
  }
}

void require_valid_placement(const Options& options) {
  for (const Value* selector : {&options.system.selector, &options.accelerated.selector, &options.workload_selector}) {
    for (const Entry& label : selector->entries())
      require_valid_label(label.key, label.value.text(), label.value.where());
  }
  for (const Placement* placement : {&options.system, &options.accelerated}) {
    for (const Value& toleration : placement->tolerations.items()) {
      if (toleration["key"].exists() || toleration["value"].exists())
        require_valid_label(toleration["key"].text(), toleration["value"].text(), toleration.where());
    }
  }
}

void require_secrets_fit(const Plan& plan, const Deployer& deployer) {
  if (deployer == Deployer::helm) return;
  for (const Component* component : plan.components) {
    const Value& entry = component->registry_entry;
    for (const Value& path : entry["installTimeSecretPaths"].items()) {
      if (!has(entry["requiredValues"].item_texts(), path.text()) &&
          touching(component->dynamic_settings, path.text()) == nullptr)
        continue;
      fail(unsupported_by_deployer, path.where(),
           fmt::format("{} cannot take the install-time secret {} of {}; use --deployer helm", name_of(deployer),
                       path.text(), component->name));
    }
  }
}

}  // namespace aicr::bundle
