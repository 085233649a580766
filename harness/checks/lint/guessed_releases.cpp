#include "harness/checks/lint/guessed_releases.h"

#include <algorithm>

#include "harness/support/yaml/merge.h"

namespace aicr::lint {
namespace {

using Stage = bundle::Release::Stage;

kube::Object object_of_kind(const Value& made, const Location& where) {
  return kube::Object(Value::map(
      {{"apiVersion", made["group"].text() + "/v1"}, {"kind", Value(made["kind"].text(), where), where}}, where));
}

const Value& switch_in(const Value& value) {
  static const Strings keys = facts()["switchKeys"].item_texts();
  const auto key = std::ranges::find_if(keys, [&](const std::string& each) { return value[each].exists(); });
  return key == keys.end() ? value : value[*key];
}

void add_switched_on(const Value& values, kube::Objects& objects) {
  for (const Entry& entry : values.entries()) {
    const Value& state = switch_in(entry.value);
    if (state.is_false()) continue;
    const Value& made = facts()["valuesThatMake"][lower(entry.key)];
    if (made.exists() && state.is_true()) objects.push_back(object_of_kind(made, state.where()));
    add_switched_on(entry.value, objects);
  }
}

// Each is located at the value that makes it.
kube::Objects guessed_objects(const Component& component) {
  kube::Objects objects;
  add_switched_on(component.values, objects);
  for (const Value& made : facts()["chartsThatMake"][resolve::chart_of(component.ref).text()].items()) {
    const Value& state = yaml::get_path(component.values, yaml::parse_path(made["unless"].text()));
    if (!state.is_false() && component.values.exists())
      objects.push_back(object_of_kind(made, state.or_else(component.ref["name"]).where()));
  }
  return objects;
}

order::Contents contents_needing_crds(const kube::Objects& objects, const Component& component) {
  order::Contents contents = order::contents_of(objects, component.ref["namespace"].text(), order::HookRules::stripped,
                                                order::Origin::manifests);
  std::erase_if(contents.needs, [](const order::Need& need) { return need.kind != "CustomResourceDefinition"; });
  contents.webhooks.clear();
  contents.identities.clear();
  return contents;
}

order::Contents contents_of_manifests(const Component& component, bool before_chart) {
  kube::Objects objects;
  for (const Manifest& manifest : component.manifests) {
    if (manifest.before_chart == before_chart) append(objects, kube::objects_in(manifest.documents));
  }
  return contents_needing_crds(objects, component);
}

// A chart's pods are taken to need each ConfigMap, Secret or the like that its values name.
void add_named_needs(const Component& component, const order::Contents& later, order::Contents& chart) {
  for (const order::Item& item : later.items) {
    const kube::Object& object = item.object;
    if (item.is_custom || !has(facts()["prerequisiteKinds"].item_texts(), object.kind())) continue;
    yaml::walk(component.values, [&](const yaml::Path& path, const Value& value) {
      if (!value.is_string() || value.text() != object.name() || path.back().ends_with("Override")) return;
      chart.needs.push_back({.id = kube::id_of(object.kind(), item.space, object.name()),
                             .kind = object.kind(),
                             .of = order::Need::Of::pods,
                             .item = chart.items.size(),
                             .key = yaml::format_path(path)});
      chart.items.push_back({kube::Object(Value::map({{"kind", "Pod"}})), "", ""});
    });
  }
}

}  // namespace

GuessedReleases::GuessedReleases(const Component& component) {
  bundled_.name = component.name();
  bundled_.ref = component.ref;
  order::Contents before = contents_of_manifests(component, true);
  order::Contents after = contents_of_manifests(component, false);
  if (!before.items.empty()) add(Stage::pre, std::move(before));
  if (!resolve::has_upstream_chart(component.ref)) {
    add(Stage::main, std::move(after));
    return;
  }
  order::Contents chart = contents_needing_crds(guessed_objects(component), component);
  add_named_needs(component, after, chart);
  add(Stage::main, std::move(chart));
  if (!after.items.empty()) add(Stage::post, std::move(after));
}

void GuessedReleases::add(Stage stage, order::Contents contents) {
  bundled_.releases.push_back({&bundled_, stage, bundled_.name, {}});
  contents_.push_back(std::move(contents));
}

}  // namespace aicr::lint
