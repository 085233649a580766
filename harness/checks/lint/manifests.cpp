// What a recipe's own manifests render to, and whether they read what the registry writes for them.
#include <algorithm>
#include <set>

#include "harness/checks/lint/stages.h"
#include "harness/kube/order/hooks.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/merge.h"

namespace aicr::lint {
namespace {

std::string title_of(const Value& document) {
  return fmt::format("the {} '{}'", document["kind"].text(), document["metadata"]["name"].text());
}

// Null if the object can be told from others.
const char* missing_identity(const Value& document) {
  if (!document["apiVersion"].is_scalar()) return "apiVersion";
  if (!document["kind"].is_scalar()) return "kind";
  const Value& metadata = document["metadata"];
  const bool is_named = metadata["name"].is_scalar() || metadata["generateName"].is_scalar();
  return is_named ? nullptr : "metadata.name";
}

void check_identity(Inspection& inspection, const Component& component, const Value& document) {
  const char* missing = missing_identity(document);
  if (missing == nullptr) return;
  inspection.report("missing-field", document.where(),
                    fmt::format("this object of '{}' lacks '{}'", component.name(), missing), "add it",
                    about(component));
}

// Flux ships a manifest with its hooks. Each list of manifests is one release.
void check_hooks(Inspection& inspection, const Component& component, bool before_chart) {
  std::vector<kube::Object> objects;
  for (const Manifest& manifest : component.manifests) {
    if (manifest.before_chart != before_chart) continue;
    for (const Value& document : manifest.documents) objects.emplace_back(document);
  }
  for (const order::LastingHook& hook : order::lasting_hooks(objects)) {
    const Value& document = hook.object.document();
    About whose = about(component);
    whose.subject = hook.object.title();
    whose.group = hook.group();
    whose.former_names = {{"lasting-object-is-hook"}};
    if (hook.fate != order::LastingHook::Fate::deleted_at_once) whose.severity = Severity::warning;
    inspection.report_once("lasting-hook", document["metadata"]["annotations"][hook.annotation()].where(),
                           fmt::format("{} of '{}' is meant to last, but under Flux it is a Helm hook, and {}",
                                       title_of(document), component.name(), hook.consequence()),
                           std::string(order::manifest_hook_advice), whose);
  }
}

void check_printed_values(Inspection& inspection, const Component& component, const Value& document) {
  yaml::walk(document, [&](const yaml::Path& path, const Value& value) {
    if (!contains(value.text(), "<no value>")) return;
    inspection.report_once(
        "value-missing", value.where(),
        fmt::format("{} of this {} ships as '<no value>', since the values of '{}' lack what the template prints",
                    yaml::format_path(path), document["kind"].text(), component.name()),
        "set the value, or give a default", about(component));
  });
}

void check_file_names(Inspection& inspection, const Component& component) {
  std::map<std::pair<bool, std::string>, std::string> files;
  for (const Manifest& manifest : component.manifests) {
    const std::string& file = manifest.reference.text();
    const std::string& first =
        files.try_emplace({manifest.before_chart, std::string(after_last(file, '/'))}, file).first->second;
    if (first == file) continue;
    inspection.report("repeated-name", manifest.reference.where(),
                      fmt::format("{} and {} of '{}' would be one file in its chart", first, file, component.name()),
                      "rename one", about(component));
  }
}

void check_component(Inspection& inspection, const Component& component) {
  check_file_names(inspection, component);
  check_hooks(inspection, component, true);
  check_hooks(inspection, component, false);
  for (const Manifest& manifest : component.manifests) {
    const bool is_template = contains(manifest.source->text, "{{");
    for (const Value& document : manifest.documents) {
      check_identity(inspection, component, document);

      if (is_template) check_printed_values(inspection, component, document);
    }
  }
}

using Uses = std::vector<const Component*>;

// The names inside the templates' actions, comments aside.
Strings names_in_actions(const Uses& uses) {
  std::set<SourcePtr> sources;
  for (const Component* use : uses) {
    for (const Manifest& manifest : use->manifests) sources.insert(manifest.source);
  }
  std::string actions;
  for (const SourcePtr& source : sources) {
    const std::string& text = source->text;
    for (std::size_t at = text.find("{{"); at != std::string::npos; at = text.find("{{", at + 2)) {
      const std::string action = text.substr(at, text.find("}}", at) - at);
      if (!contains(action, "/*")) actions += action;
    }
  }
  std::replace_if(
      actions.begin(), actions.end(), [](char c) { return !is_alnum(c) && c != '_' && c != '-'; }, ' ');
  Strings names = split_words(actions);
  sort_unique(names);
  return names;
}

// Catches a template that prints a whole parent map, and so reads the path without naming it.
bool changes_output(const Inspection& inspection, const Component& use, const yaml::Path& path) {
  const Value probed = yaml::set_path(use.values, path, Value::map({{"lint-probe", "lint-probe"}}));
  return std::any_of(use.manifests.begin(), use.manifests.end(), [&](const Manifest& manifest) {
    try {
      return contains(inspection.renderer->render(manifest.source, use.ref, probed).output->text, "lint-probe");
    } catch (const Error&) {
      return true;  // It tripped over the probe, so it read it.
    }
  });
}

// `list` is the registry's field, such as nodeSelectorPaths.
std::string advice_for_path(const std::string& list, const Strings& names) {
  std::string topic;
  if (contains(list, "Selector")) topic = "selector";
  if (contains(list, "toleration")) topic = "toleration";
  Strings read;
  std::copy_if(names.begin(), names.end(), std::back_inserter(read),
               [&](const std::string& name) { return !topic.empty() && contains(lower(name), topic); });
  return read.empty() ? "read it in a manifest, or delete the path"
                      : fmt::format("they read '{}'", join(read, "' and '"));
}

void check_placement(Inspection& inspection, const std::string& name, const Uses& uses) {
  const auto is_known_whole = [](const Component* use) {
    return use->complete && !resolve::has_upstream_chart(use->ref) && !resolve::is_kustomize(use->ref);
  };
  if (!std::all_of(uses.begin(), uses.end(), is_known_whole)) return;
  const Strings names = names_in_actions(uses);
  yaml::walk(inspection.catalog.component(name), [&](const yaml::Path& field, const Value& list) {
    if (field.empty() || !field.back().ends_with("Paths") || inspection.reported("ignored-field", list.where())) return;
    if (has({"mixinSafeOverridePaths", "installTimeSecretPaths"}, field.back())) return;  // The bundler writes neither.
    for (const Value& dotted : list.items()) {
      const yaml::Path path = yaml::parse_path(dotted.text());
      if (std::all_of(path.begin(), path.end(), [&](const std::string& key) { return has(names, key); })) continue;
      if (std::any_of(uses.begin(), uses.end(),
                      [&](const Component* use) { return changes_output(inspection, *use, path); }))
        continue;
      inspection.report(
          "placement-ignored", dotted.where(),
          fmt::format("the bundler writes '{}' for '{}', which has no chart, and its manifests never read that",
                      dotted.text(), name),
          advice_for_path(field.back(), names),
          {.component = name, .subject = dotted.text(), .former_names = {{"placement-path-unread"}}});
    }
  });
}

}  // namespace

void check_manifests(Inspection& inspection) {
  std::map<std::string, Uses> uses;
  for (const Component& component : inspection.components) {
    check_component(inspection, component);
    uses[component.name()].push_back(&component);
  }
  if (inspection.lost_file_holds("manifestFiles")) return;
  for (const auto& [name, each] : uses) check_placement(inspection, name, each);
}

}  // namespace aicr::lint
