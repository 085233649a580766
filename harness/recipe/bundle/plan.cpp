#include "harness/recipe/bundle/plan.h"

#include <fmt/compile.h>

#include <algorithm>

#include "harness/recipe/bundle/derived_values.h"
#include "harness/recipe/bundle/requirements.h"
#include "harness/recipe/bundle/special_cases.h"
#include "harness/recipe/bundle/syntax.h"
#include "harness/recipe/records/upgrades.h"
#include "harness/recipe/resolve/order.h"
#include "harness/recipe/resolve/values.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/reader.h"
#include "harness/support/yaml/writer.h"

namespace aicr::bundle {
namespace {

using resolve::Recipe;

constexpr std::size_t most_releases = 999;  // Folders have three digits.

bool is_named(const Values& refs, std::string_view name) {
  return std::any_of(refs.begin(), refs.end(), [&](const Value& ref) { return ref["name"].text() == name; });
}

bool parse_switch(const Setting& setting) {
  const std::string& word = setting.value.text();
  if (const std::optional<bool> truth = parse_go_boolean(word)) return *truth;
  fail("bad-flag", setting.where,
       fmt::format("{}:{} is '{}'; write true or false", setting.component, join(setting.path, "."), word));
}

Value only_bundled(const Value& names, const Values& bundled) {
  Values kept = names.items();
  const bool dropped = std::erase_if(kept, [&](const Value& name) { return !is_named(bundled, name.text()); }) > 0;
  return dropped ? Value::list(std::move(kept), names.where()).or_absent() : names;
}

void require_usable_names(const Value& ref) {
  const Value& name = ref["name"];
  if (!is_plain_file_name(name.text()) || name.text().ends_with("-readiness")) {
    fail("bad-name", name.where(),
         fmt::format("'{}' cannot name a release and its folder; use letters, digits, '.', '_' and '-', and do not end "
                     "it in -readiness",
                     name.text()));
  }
  if (!ref["namespace"].exists())
    fail("no-namespace", name.where(), fmt::format("the component '{}' has no namespace; give it one", name.text()));
}

void require_own_namespace(const Component& component, const Manifest& manifest) {
  for (const Value& document : manifest.rendered().documents) {
    const Value& name = document["metadata"]["name"];
    if (document["kind"].text() != "Namespace" || name.text() == component.target_namespace()) continue;
    fail("foreign-namespace", name.where(),
         fmt::format("this pre-manifest makes the namespace '{}', but {} installs into '{}'; make them agree",
                     name.text(), component.name, component.target_namespace()));
  }
}

std::string kustomize_target(const Value& ref) {
  if (ref["source"].text().empty()) return ref["path"].text();
  return fmt::format("{}//{}{}{}", ref["source"].text(), ref["path"].text(), ref["tag"].exists() ? "?ref=" : "",
                     ref["tag"].text());
}

Manifest direct_manifest(const tree::Tree& tree, Component& component) {
  const Value& ref = component.ref;
  const tree::TreeFile& file = tree.require(resolve::direct_file(ref));
  Manifest manifest = static_manifest(file.name, tree.read(file));
  const Values& objects = manifest.rendered().documents;
  const auto refuse = [&](const Location& where, std::string_view problem) {
    fail("incoherent-component", where, fmt::format("the Direct component '{}' {}", component.name, problem));
  };
  if (objects.empty() || !file.name.ends_with(".yaml"))
    refuse(ref["sourceFile"].where(), "has nothing to apply; name a .yaml file of Kubernetes objects");
  for (const Value& object : objects) {
    if (!object["kind"].is_string() || !object["metadata"]["name"].is_string() ||
        object["metadata"]["namespace"].is_map())
      refuse(object.where(),
             "is applied as it is written, never rendered; give this object a plain kind, name and namespace");
  }
  if (resolve::is_olm(ref) && std::none_of(objects.begin(), objects.end(), is_subscription))
    refuse(ref["olm"].where(), fmt::format("says olm, but {} has no Subscription; add one, or drop olm", file.name));
  if (const Value values = component.values.all.without("enabled"); values.size() > 0) {
    const Entry& first = values.entries().front();
    component.values.warnings.push_back(
        {"setting-unused", Severity::warning, first.value.where(),
         fmt::format("{} is Direct and takes no values, so '{}' does nothing; edit {} instead", component.name,
                     first.key, file.name)});
  }
  return manifest;
}

Value switched_on_manifests(const tree::Rules& rules, const Value& ref, const ComponentSettings& settings) {
  const Value switches = manifest_switches(rules, ref);
  Values files = ref["manifestFiles"].items();
  for (const Setting& setting : settings.scalars) {
    const Value& file = switches[join(setting.path, ".")];
    if (file.exists() && !parse_switch(setting)) std::erase(files, file);
  }
  return Value::list(std::move(files));
}

// A bad record is lint's to refuse; it only costs the bundle its guidance.
void add_upgrade_notes(const tree::Catalog& catalog, Component& component) {
  try {
    const Value version = component.ref["version"].or_else(component.ref["tag"]);
    component.upgrade_notes = records::transitions_into(catalog, component.name, version.text());
  } catch (const Error& error) {
    component.values.warnings.emplace_back(error.finding()).severity = Severity::warning;
  }
}

void require_distinct_releases(const Plan& plan) {
  if (plan.releases.size() > most_releases)
    fail("limit-exceeded", plan.recipe.body.where(), "a bundle holds at most 999 releases; split the recipe");
  for (const Release* release : plan.releases) {
    const Value& rival = plan.recipe.component(release->name);
    if (release->stage == Release::Stage::main || !rival.exists()) continue;
    fail("bad-name", rival["name"].where(),
         fmt::format("'{}' is also the release for the manifests of {}; rename the component", release->name,
                     release->component->name));
  }
}

}  // namespace

Manifest static_manifest(std::string file, const SourcePtr& source) {
  const auto parsed = std::make_shared<const RenderedManifest>(RenderedManifest{read_manifest(source), source});
  return {std::move(file), source, [parsed]() -> const RenderedManifest& { return *parsed; }};
}

bool is_subscription(const Value& object) {
  return object["kind"].text() == "Subscription" && object["apiVersion"].text().starts_with("operators.coreos.com/");
}

bool Release::is_direct() const { return stage == Stage::main && resolve::is_direct(component->ref); }
bool Release::is_olm() const { return is_direct() && resolve::is_olm(component->ref); }

bool Release::replaces_crds() const { return is_upstream() && component->owns_crds(); }

bool Release::creates_namespace() const {
  return std::none_of(manifests.begin(), manifests.end(), [](const Manifest& manifest) {
    const Values& documents = manifest.rendered().documents;
    return std::any_of(documents.begin(), documents.end(),
                       [](const Value& d) { return d["kind"].text() == "Namespace"; });
  });
}

std::string Release::folder_at(std::size_t position) const {
  return fmt::format(FMT_COMPILE("{:03}-{}"), position + 1, name);
}

bool Component::owns_crds() const {
  if (!registry_entry["ownsCRDs"].is_true()) return false;
  const Value& helm = registry_entry["helm"];
  return helm["defaultChart"].exists() && ref["source"] == helm["defaultRepository"] &&
         resolve::chart_of(ref).text() == after_last(helm["defaultChart"].text(), '/') &&
         without_prefix(ref["version"].text(), "v") == without_prefix(helm["defaultVersion"].text(), "v");
}

const Component* Plan::component(std::string_view name) const {
  const auto found = std::find_if(components.begin(), components.end(),
                                  [&](const Component* candidate) { return candidate->name == name; });
  return found == components.end() ? nullptr : *found;
}

Planner::Planner(const tree::Catalog& catalog, Options options, KustomizeBuilder build_kustomize,
                 std::shared_ptr<const ManifestRenderer> renderer)
    : catalog_(catalog),
      options_(std::move(options)),
      build_kustomize_(std::move(build_kustomize)),
      renderer_(std::move(renderer)) {}

void Planner::check_setting_targets(const Recipe& recipe, const Values& bundled, Findings& warnings) const {
  const ComponentSettings& settings = options_.settings;
  if (settings.scalars.empty() && settings.structured.empty() && settings.dynamic.empty()) return;
  Strings known;
  const bool is_strict = catalog_.rules.follows("refuse-unused-settings");
  Strings declared;
  Strings in_bundle;
  for (const auto& named : catalog_.registry) append(known, spellings_of(catalog_, named.first));
  for (const Value& ref : recipe.components()) append(declared, spellings_of(catalog_, ref["name"].text()));
  append(known, declared);
  for (const Value& ref : bundled) append(in_bundle, spellings_of(catalog_, ref["name"].text()));
  for (const auto* list : {&settings.scalars, &settings.structured, &settings.dynamic}) {
    for (const Setting& setting : *list) {
      if (!has(known, setting.component)) {
        fail("unknown-component", setting.where,
             fmt::format("'{}' is neither a component nor an alias; {}", setting.component,
                         suggest(setting.component, known, "take a name from registry.yaml")));
      }
      if (has(in_bundle, setting.component)) continue;
      const bool is_switch = setting.path == yaml::Path{"enabled"};
      const bool removes =
          is_switch && list == &settings.scalars && has(declared, setting.component) && !parse_switch(setting);
      if (is_strict ? removes : is_switch) continue;
      const Finding unused{"setting-unused", is_strict ? Severity::error : Severity::warning, setting.where,
                           fmt::format("{} is not in this bundle, so setting its {} does nothing; drop the flag",
                                       setting.component, join(setting.path, "."))};
      fail_on_errors({unused});
      warnings.push_back(unused);
    }
  }
}

Values Planner::bundled_refs(const Recipe& recipe) const {
  Values bundled;
  for (const Value& ref : recipe.components()) {
    bool enabled = resolve::is_enabled(ref);
    const ComponentSettings settings =
        options_.settings.scalars.empty() ? ComponentSettings{} : settings_for(catalog_, options_, ref["name"].text());
    for (const Setting& setting : settings.scalars) {
      if (setting.path != yaml::Path{"enabled"}) continue;
      if (parse_switch(setting) && !enabled) {
        fail("bad-flag", setting.where,
             fmt::format("the recipe disables {} ({}), and a flag cannot enable it; change the overlay",
                         ref["name"].text(), ref["overrides"]["enabled"].where().str()));
      }
      enabled = parse_switch(setting);
    }
    if (enabled) bundled.push_back(ref);
  }
  settle_eviction_labeler(catalog_.rules, options_, bundled);
  if (bundled.empty()) fail("empty-bundle", recipe.body.where(), "no component is left to bundle; enable at least one");
  for (Value& ref : bundled) ref = ref.with("dependencyRefs", only_bundled(ref["dependencyRefs"], bundled));
  return bundled;
}

Manifest Planner::make_manifest(const Component& component, std::string file, const SourcePtr& source) const {
  const auto found = std::make_shared<Lazy<const RenderedManifest*>>();
  return {std::move(file), source, [this, &component, source, found]() -> const RenderedManifest& {
            return *found->get([&] { return &renderer_->render(source, component.ref, component.values.all); });
          }};
}

std::vector<Manifest> Planner::read_manifests(const Component& component, const Value& files) const {
  std::map<std::string, Manifest> by_file;
  for (const Value& file : files.items())
    by_file.emplace(file.text(),
                    make_manifest(component, file.text(), catalog_.tree->read(catalog_.tree->require(file))));
  std::vector<Manifest> manifests;
  for (auto& named : by_file) manifests.push_back(std::move(named.second));
  return manifests;
}

std::unique_ptr<Component> Planner::make_component(const Value& ref, const Value& annotations, const Value& context,
                                                   const Value& surroundings) const {
  require_usable_names(ref);
  auto made = std::make_unique<Component>();
  Component& component = *made;
  component.name = ref["name"].text();
  component.ref = ref;
  component.registry_entry = catalog_.component(component.name);
  const ComponentSettings settings = settings_for(catalog_, options_, component.name);
  component.values = final_values(catalog_, ref, options_, settings, annotations, surroundings.or_else(Value::map({})));
  component.has_dynamic_values = !settings.dynamic.empty();
  component.dynamic_settings = settings.dynamic;
  require_registry_needs_met(component);
  if (catalog_.rules.follows("upgrade-guide")) add_upgrade_notes(catalog_, component);

  std::vector<Manifest> pre = read_manifests(component, ref["preManifestFiles"]);
  for (const Manifest& manifest : pre) {
    if (contains(manifest.source->text, "kind: Namespace")) require_own_namespace(component, manifest);
  }
  if (const auto quota = critical_pod_quota(context, component.registry_entry, ref)) {
    const auto rendered = std::make_shared<const RenderedManifest>(
        RenderedManifest{{quota->document}, make_source(quota->file, yaml::to_yaml(quota->document))});
    pre.push_back({quota->file, rendered->output, [rendered]() -> const RenderedManifest& { return *rendered; }});
    std::sort(pre.begin(), pre.end(), [](const Manifest& a, const Manifest& b) { return a.file < b.file; });
  }
  std::vector<Manifest> own = read_manifests(component, switched_on_manifests(catalog_.rules, ref, settings));
  if (resolve::is_kustomize(ref)) {
    const std::string target = kustomize_target(ref);
    own.push_back(make_manifest(component, "manifest.yaml",
                                make_source(target, build_kustomize_ ? build_kustomize_(target) : "")));
  }
  if (resolve::is_direct(ref)) own = {direct_manifest(*catalog_.tree, component)};

  const bool upstream = resolve::has_upstream_chart(ref);
  if (!pre.empty()) component.releases.push_back({&component, Release::Stage::pre, component.name + "-pre", pre});
  component.releases.push_back(
      {&component, Release::Stage::main, component.name, upstream ? std::vector<Manifest>{} : own});
  if (upstream && !own.empty())
    component.releases.push_back({&component, Release::Stage::post, component.name + "-post", own});
  return made;
}

Plan Planner::plan_alone(const Recipe& recipe) const {
  Plan plan;
  plan.rules = &catalog_.rules;
  if (catalog_.rules.follows("valid-placement")) require_valid_placement(options_);
  require_configuration_untouched(catalog_, recipe, options_);
  const Values bundled = bundled_refs(recipe);
  check_setting_targets(recipe, bundled, plan.warnings);
  // A recipe written by hand may have no order, or one that forgets a component.
  Value order = only_bundled(recipe.body["deploymentOrder"], bundled);
  if (!std::all_of(bundled.begin(), bundled.end(), [&](const Value& ref) {
        return std::count(order.items().begin(), order.items().end(), ref["name"]) == 1;
      })) {
    order = resolve::deployment_order(bundled);
  }
  plan.recipe = {recipe.criteria, recipe.metadata,
                 recipe.body.with("componentRefs", Value::list(bundled)).with("deploymentOrder", order)};

  const Value context = bundle_context(recipe.criteria);
  const Value all_surroundings = surroundings_of(catalog_, options_, recipe, bundled);
  for (const Value& name : order.items()) {
    const Value& ref = plan.recipe.component(name.text());
    const Value annotations = version_annotations(ref, bundled);
    const Value& surroundings = all_surroundings[name.text()];
    const Component& component = *components_.get(Value::list({ref, context, annotations, surroundings}), [&] {
      return make_component(ref, annotations, context, surroundings);
    });
    plan.components.push_back(&component);
    for (const Release& release : component.releases) plan.releases.push_back(&release);
    append(plan.warnings, component.values.warnings);
  }
  require_distinct_releases(plan);
  require_configuration_kept(recipe, plan);
  require_profile_kept(catalog_, recipe, plan);
  run_validations(recipe, options_, plan);
  return plan;
}

}  // namespace aicr::bundle
