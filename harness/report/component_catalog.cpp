#include "harness/report/component_catalog.h"

#include "harness/report/document.h"
#include "harness/support/base/credentials.h"
#include "harness/support/base/wording.h"

namespace aicr::report {
namespace {

// "84.4.0", or "84.4.0 (87 recipes), 83.7.0 (9 recipes, held back)".
std::string versions_of(const pins::Pin& pin) {
  std::vector<pins::Version> shown = pin.versions;
  std::erase_if(shown,
                [&](const pins::Version& version) { return !version.in_effect && pin.versions.front().in_effect; });
  Strings parts;
  for (const pins::Version& version : shown) {
    parts.push_back(version.text);
    Strings remarks;
    if (shown.size() > 1) remarks.push_back(count_of(version.named.size(), "recipe"));
    if (version.hold) remarks.emplace_back("held back");
    if (!remarks.empty()) parts.back() += fmt::format(" ({})", join(remarks, ", "));
  }
  return join(parts, ", ");
}

struct Component {
  std::string name;
  std::string versions{};
  Strings sources{};
  Strings namespaces{};
  Strings needs{};
  Strings named{};
};

std::string source_of(const Value& ref) {
  if (resolve::is_kustomize(ref)) return fmt::format("{} in {} (Kustomize)", ref["path"].text(), ref["source"].text());
  return resolve::has_upstream_chart(ref) ? resolve::chart_of(ref).text() + " from " + ref["source"].text()
                                          : "manifests";
}

std::vector<Component> components_of(const pins::Survey& survey) {
  std::vector<Component> components;
  for (const std::string& name : pins::component_names(survey.catalog)) {
    const pins::Pin pin = pins::chart_pin(survey, name);
    Component& component = components.emplace_back(Component{name, versions_of(pin)});
    for (const pins::Use* use : survey.component(name).uses) {
      component.sources.push_back(without_credentials(source_of(use->ref)));
      if (use->ref["namespace"].exists()) component.namespaces.push_back(use->ref["namespace"].text());
      append(component.needs, use->ref["dependencyRefs"].item_texts());
      append(component.named, use->named);
    }
    if (component.sources.empty() && !pin.versions.empty() && !pin.versions.front().source.empty())
      component.sources = {pin.versions.front().chart + " from " + without_credentials(pin.versions.front().source)};
    for (Strings* list : {&component.sources, &component.namespaces, &component.needs, &component.named})
      sort_unique(*list);
  }
  return components;
}

}  // namespace

std::string catalog_to_markdown(const pins::Survey& survey) {
  Rows components{{"Component", "Version", "Source", "Namespace", "Depends on", "Recipes"}};
  for (const Component& c : components_of(survey))
    components.push_back({c.name, c.versions, join(c.sources, "; "), join(c.namespaces, ", "), join(c.needs, ", "),
                          std::to_string(c.named.size())});
  Rows others{{"Component", "Kind", "Pin", "Version"}};
  Rows held{{"Pin", "Version", "Recipes", "Reason", "Remove when"}};
  for (const pins::Pin& pin : pins::find_pins(survey)) {
    if (pin.kind != pins::Kind::chart)
      others.push_back({pin.component, name_of(pin.kind), pin.subject, versions_of(pin)});
    for (const pins::Version& version : pin.versions) {
      // A waiver's reason was not written for the page's readers.
      if (!version.hold || version.hold->is_waiver) continue;
      held.push_back({pin.name(), version.text, std::to_string(version.named.size()), version.hold->reason,
                      version.hold->remove_when});
    }
  }
  Document page;
  page.paragraph(
      fmt::format("The tree has {}. Versions are those in effect after every overlay. \"Recipes\" counts "
                  "those of the {} that deploy the component, and \"Depends on\" covers all of them.",
                  count_of(components.size() - 1, "component"), count_of(survey.matrix.named.size(), "named recipe")));
  page.table(components);
  if (held.size() > 1) page.title("Held back").table(held);
  if (others.size() > 1)
    page.title("Drivers, channels and images")
        .paragraph("Those that the tree pins itself. Charts bring more.")
        .table(others);
  return page.to_markdown();
}

Value catalog_to_value(const pins::Survey& survey) {
  Values items;
  for (const Component& component : components_of(survey)) {
    Strings versions;
    for (const pins::Version& version : pins::chart_pin(survey, component.name).versions) {
      if (version.in_effect || component.named.empty()) add_once(versions, version.text);
    }
    items.push_back(Value::map({{"name", component.name},
                                {"versions", Value::strings(versions)},
                                {"sources", Value::strings(component.sources)},
                                {"namespaces", Value::strings(component.namespaces)},
                                {"dependsOn", Value::strings(component.needs)},
                                {"namedRecipes", Value::strings(component.named)}}));
  }
  return Value::map({{"components", Value::list(std::move(items))}});
}

}  // namespace aicr::report
