// Which file is what, and what aicr makes of a repeated name or a wrong kind.
#include <algorithm>
#include <set>

#include "harness/recipe/tree/catalog.h"
#include "harness/recipe/tree/profile_patch.h"
#include "harness/recipe/tree/unknown_fields.h"
#include "harness/support/base/parallel.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/schema.h"

namespace aicr::tree {
namespace {

enum class Role { registry, base, overlay, mixin, other };

struct Loaded {
  TreeFile file;
  Role role;
  Value document{};     // Absent if the file is broken or skipped.
  Findings faults{};    // The file cannot be read at all.
  Findings refusals{};  // By the harness's copy of aicr's rules.
  Findings slips{};
  std::vector<Unknown> unknown{};
};

Role role_of(const TreeFile& file) {
  const std::string& name = file.name;
  if (!file.visible || !name.ends_with(".yaml") || contains(name, "checks/")) return Role::other;
  if (name.starts_with("mixins/")) return Role::mixin;
  if (contains(name, "components/") || name == "validators/catalog.yaml") return Role::other;
  if (has({"registry.yaml", "data-v1.yaml"}, after_last(name, '/'))) return Role::other;
  return name == "overlays/base.yaml" ? Role::base : Role::overlay;
}

// False if the file is to be skipped.
bool check_kind(Loaded& loaded, const Value& content, bool examining) {
  const std::string& kind = content["kind"].text();
  const std::string wanted = loaded.role == Role::registry ? "ComponentRegistry"
                             : loaded.role == Role::mixin  ? "RecipeMixin"
                                                           : "RecipeMetadata";
  if (kind == wanted || (kind.empty() && loaded.role != Role::mixin)) return true;
  const bool skipped = loaded.role == Role::overlay || loaded.role == Role::base;
  const bool misspelt = !nearest(kind, {wanted}).empty();
  // A --data folder may hold files of any other kind.
  if (skipped && !misspelt && !loaded.file.name.starts_with("overlays/") && kind != "RecipeMixin") return false;
  (loaded.role == Role::mixin ? loaded.refusals : loaded.slips)
      .push_back(
          {"wrong-kind", Severity::error, content["kind"].or_else(content).where(),
           fmt::format("the kind is '{}'{}; write 'kind: {}'{}", kind, skipped ? ", so aicr skips this file" : "",
                       wanted, kind == "RecipeMixin" ? ", or move it to mixins/" : "")});
  return !skipped || (examining && kind != "RecipeMixin");
}

// Empty for what every recipe uses.
std::string layer_name(const Loaded& loaded) {
  const bool is_optional = loaded.role == Role::overlay || loaded.role == Role::mixin;
  return is_optional ? loaded.document["metadata"]["name"].text() : "";
}

void sort_unknown_fields(Loaded& loaded, const Findings& findings, const std::vector<UnknownField>& fields) {
  for (const Finding& finding : findings) {
    const UnknownField* field = field_at(fields, finding.where);
    if (field == nullptr || field->is_mistake) {
      // Elsewhere aicr ignores what it does not know.
      const bool is_strict = loaded.role == Role::mixin || (field != nullptr && has(field->path, "profile"));
      (is_strict ? loaded.refusals : loaded.slips).push_back(finding);
      continue;
    }
    const std::string place = join(field->path, ".") + ".";
    loaded.unknown.push_back({.subject = fmt::format("the field '{}'", field->key),
                              .where = field->where,
                              .component = field->component,
                              .layer = layer_name(loaded),
                              .changes_bundles = place != "metadata." && !place.starts_with("spec.validation.")});
  }
}

// A kind beside the overlays that the checkout knows and the harness does not.
bool is_newer_kind(const Loaded& loaded, const std::string& kind, const Checkout& checkout) {
  if (loaded.role != Role::overlay || !loaded.file.name.starts_with("overlays/")) return false;
  if (has({"", "RecipeMetadata", "RecipeMixin", "RecipeResult", "RecipeCriteria", "ComponentRegistry"}, kind))
    return false;
  return checkout.mentions("pkg/recipe", kind).value_or(false);
}

void conform(const Value& content, const Checkout& checkout, Loaded& loaded) {
  yaml::SchemaFindings findings;
  const char* type = loaded.role == Role::registry ? "registry" : loaded.role == Role::mixin ? "mixin" : "overlay";
  loaded.document = yaml::conform(content, schema(), type, findings);
  append(loaded.refusals, findings.wrong);
  if (!findings.unknown.empty())
    sort_unknown_fields(loaded, findings.unknown, find_unknown_fields(content, type, checkout));
}

void load_file(const Tree& tree, const Checkout& checkout, Loaded& loaded, bool examining) {
  try {
    const Tree::Data& data = tree.read_data(loaded.file);
    if (const Value& kind = data.content["kind"]; is_newer_kind(loaded, kind.text(), checkout)) {
      loaded.unknown.push_back({fmt::format("the kind '{}'", kind.text()), kind.where()});
      return;
    }
    if (!check_kind(loaded, data.content, examining)) return;
    append(loaded.slips, data.slips);
    conform(data.content, checkout, loaded);
  } catch (const Error& error) {
    append(loaded.faults, error.findings());
  }
}

// The overlay stays the tree's, with more values.
void apply_profile_patch(const Tree& tree, const Checkout& checkout, Loaded& loaded) {
  try {
    const Value patched = patched_overlay(tree, loaded.file);
    if (!patched.exists()) return;
    loaded = {.file = tree.versions_of(loaded.file.name).front(), .role = loaded.role, .slips = loaded.slips};
    conform(patched, checkout, loaded);
  } catch (const Error& error) {
    loaded = {.file = loaded.file, .role = loaded.role, .faults = error.findings()};
  }
}

void check_deployment_type(Catalog& catalog, const Value& component) {
  Strings types{"helm", "kustomize", "direct"};
  std::erase_if(types, [&](const std::string& type) { return !component[type].exists(); });
  if (types.size() == 1) return;
  // Without `direct`, aicr carries on and picks a type.
  (component["direct"].exists() ? catalog.faults : catalog.slips)
      .push_back({"incoherent-component", Severity::error, component.where_key(types.empty() ? "name" : types.back()),
                  fmt::format("the registry entry '{}' has {}; give it exactly one of helm, kustomize and direct",
                              component["name"].text(), types.empty() ? "no type" : join(types, " and "))});
}

const Rules& rules_of(const std::vector<Loaded>& files, Findings& unknown) {
  Strings overlay_versions;
  for (const Loaded& loaded : files) {
    if (loaded.document["spec"]["profile"].exists()) add_once(overlay_versions, loaded.document["apiVersion"].text());
  }
  // The tree's own registry comes first, and a layer does not change its header.
  const Rules& rules = select_rules(files.front().document["apiVersion"], overlay_versions, unknown);
  const auto base =
      std::find_if(files.begin(), files.end(), [](const Loaded& file) { return file.role == Role::base; });
  if (unknown.empty() || base == files.end()) return rules;
  // After a slip in the registry, the base says what was meant.
  Findings repeated;
  return select_rules(base->document["apiVersion"], overlay_versions, repeated);
}

// Such as aicr.run/v2 or aicr.run/v1beta3. Anything else is a slip.
bool is_well_formed(std::string_view version) {
  if (!version.starts_with("aicr.run/v")) return false;
  const std::string numbers =
      replace_all(replace_all(without_prefix(version, "aicr.run/v"), "alpha", "."), "beta", ".");
  const Strings parts = split(numbers, '.');
  return !parts.empty() && parts.size() <= 2 && std::all_of(parts.begin(), parts.end(), [](const std::string& part) {
    return parse_integer(part).has_value();
  });
}

bool is_newer_version(std::string_view version) {
  return is_well_formed(version) && std::none_of(generations().begin(), generations().end(), [&](const Rules& rules) {
           return has(rules.input_versions, version) || has(rules.profile_versions, version) ||
                  rules.tree_version == version;
         });
}

Unknown unknown_version(const Loaded& loaded) {
  const Value& version = loaded.document["apiVersion"];
  return {.subject = fmt::format("the apiVersion '{}'", version.text()),
          .where = version.where(),
          .layer = layer_name(loaded)};
}

void apply_rules(Catalog& catalog, const Checkout& checkout, std::vector<Loaded>& files) {
  Findings no_rules;
  catalog.rules =
      rules_of(files, no_rules).with(catalog.tree->paths().rule_choices).with(catalog.authority.rule_choices);
  if (!no_rules.empty()) {
    Loaded& registry = files.front();
    if (is_well_formed(registry.document["apiVersion"].text())) {
      registry.unknown.push_back(unknown_version(registry));
    } else {
      append(catalog.faults, no_rules);
    }
    return;
  }
  for (Loaded& loaded : files) {
    if (loaded.file.from_data && loaded.document.exists() && catalog.rules.follows("profile-patches"))
      apply_profile_patch(*catalog.tree, checkout, loaded);
    if (loaded.role == Role::registry || !loaded.document.exists()) continue;
    if (is_newer_version(loaded.document["apiVersion"].text())) {
      loaded.unknown.push_back(unknown_version(loaded));
    } else {
      append(catalog.faults, check_layer(catalog.rules, loaded.document));
    }
  }
}

// A new field often stands on every entry, so each subject is named once.
void warn_of_unknown(Catalog& catalog) {
  std::set<std::string> named;
  for (const Unknown& unknown : catalog.unknown) {
    if (!named.insert(unknown.subject).second) continue;
    const char* advice = catalog.authority.aicr ? "your aicr (AICR_BIN) answers in its place"
                                                : "if your aicr has one, name that program in AICR_BIN";
    catalog.slips.push_back({"not-implemented", Severity::warning, unknown.where,
                             fmt::format("the harness has no rule for {}; {}", unknown.subject, advice)});
  }
}

// Where aicr does the work it has the last word on what loads.
void soften_faults(Catalog& catalog) {
  for (Finding& fault : catalog.faults) fault.severity = Severity::warning;
  append(catalog.slips, catalog.faults);
  catalog.faults.clear();
}

void add_registry(Catalog& catalog, const Value& document) {
  std::map<std::string, Location> seen;
  const Values& components = document["components"].items();
  // The rule came with Direct; before it, an entry with no type is a Helm component of manifests.
  const bool wants_one_type =
      catalog.rules.checks_files() ||
      std::any_of(components.begin(), components.end(), [](const Value& entry) { return entry["direct"].exists(); });
  for (const Value& component : components) {
    const Value& name = component["name"];
    if (const auto [first, fresh] = seen.emplace(name.text(), name.where()); !fresh) {
      catalog.slips.push_back(
          {"repeated-name", Severity::error, name.where(),
           fmt::format("the component '{}' is also at line {}, and this entry replaces that one; keep one", name.text(),
                       first->second.line)});
    }
    if (name.text() == "deployer" || has(component["valueOverrideKeys"].item_texts(), "deployer")) {
      catalog.faults.push_back({"reserved-name", Severity::error, name.where(),
                                "'deployer' is reserved for --set; choose another name or alias"});
    }
    if (wants_one_type) check_deployment_type(catalog, component);
    append(catalog.faults, check_component(component));
    catalog.registry[name.text()] = component;
  }
}

Layer layer_of(const Loaded& loaded) {
  Layer layer{loaded.document["metadata"]["name"].text(), loaded.document, loaded.file.name, loaded.file.from_data};
  layer.criteria = Criteria::from_value(layer.spec()["criteria"]);
  layer.matches_queries = layer.spec()["criteria"].exists();
  return layer;
}

// Of two layers with one name the later wins.
void add_layer(std::map<std::string, Layer>& layers, const Layer& layer, Findings& repeats) {
  const auto [slot, fresh] = layers.emplace(layer.name, layer);
  if (fresh) return;
  // Point at the --data file if there is one: that is the file which its user can change.
  const bool blame_earlier = slot->second.from_data && !layer.from_data;
  repeats.push_back({"repeated-name", Severity::error, (blame_earlier ? slot->second : layer).where(),
                     fmt::format("the name '{}' is used by both {} and {}, and the first is lost; rename one",
                                 layer.name, slot->second.file, layer.file)});
  slot->second = layer;
}

Catalog load(const TreePaths& paths, bool examining) {
  Catalog catalog;
  if (paths.consult) catalog.authority = paths.consult({paths.recipes, paths.data, paths.label, paths.rule_choices});
  if (!catalog.authority.agrees) catalog.engine = catalog.authority.aicr;
  catalog.tree = std::make_shared<const Tree>(paths);
  std::vector<Loaded> files;
  for (const TreeFile& file : catalog.tree->versions_of("registry.yaml")) files.push_back({file, Role::registry});
  for (const TreeFile& file : catalog.tree->files()) {
    if (const Role role = role_of(file); role != Role::other) files.push_back({file, role});
  }
  const Checkout checkout(paths.recipes);
  parallel_for(files.size(), [&](std::size_t i) { load_file(*catalog.tree, checkout, files[i], examining); });
  apply_rules(catalog, checkout, files);

  std::map<std::string, Layer> overlays;
  std::map<std::string, Layer> mixins;
  bool base_is_broken = false;
  for (const Loaded& loaded : files) {
    append(catalog.faults, loaded.refusals);
    append(catalog.unknown, loaded.unknown);
    append(catalog.slips, loaded.slips);
    base_is_broken = base_is_broken || (loaded.role == Role::base && !loaded.faults.empty());
    if (!loaded.document.exists()) continue;
    if (loaded.role == Role::registry) add_registry(catalog, loaded.document);
    if (loaded.role == Role::base) catalog.base = layer_of(loaded);
    if (loaded.role == Role::overlay) add_layer(overlays, layer_of(loaded), catalog.slips);
    if (loaded.role == Role::mixin) add_layer(mixins, layer_of(loaded), catalog.faults);
  }
  append(catalog.faults, check_component_references(catalog.registry));
  warn_of_unknown(catalog);
  if (catalog.engine) soften_faults(catalog);
  for (const Loaded& loaded : files) append(catalog.faults, loaded.faults);
  catalog.base.name = "base";
  if (!catalog.base.document.exists() && !base_is_broken) {
    catalog.faults.push_back({"missing-file", Severity::error, place_named(paths.recipes / "overlays/base.yaml"),
                              "the tree has no base; add overlays/base.yaml with 'kind: RecipeMetadata'"});
  }
  for (auto& named : overlays) catalog.overlays.push_back(std::move(named.second));
  for (auto& named : mixins) catalog.mixins.push_back(std::move(named.second));
  if (paths.on_load) paths.on_load(catalog);
  return catalog;
}

}  // namespace

Catalog load_catalog(const TreePaths& paths) {
  Catalog catalog = load(paths, false);
  fail_on_errors(catalog.faults);
  return catalog;
}

Catalog examine_catalog(const TreePaths& paths) { return load(paths, true); }

}  // namespace aicr::tree
