// Operators that OLM installs, Direct manifests, and checks that cannot pass on OpenShift.
#include <algorithm>

#include "harness/checks/lint/stages.h"
#include "harness/kube/object/object.h"
#include "harness/recipe/bundle/plan.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/reader.h"

namespace aicr::lint {
namespace {

// One of a component's manifests holds it.
struct Object : kube::Object {
  Object(const Component& owner, const Value& written) : kube::Object(written), component(&owner) {}

  const Component* component;

  bool is_olm_own() const { return group() == "operators.coreos.com"; }
  bool names_namespace() const { return !namespace_or("").empty(); }
  std::string space() const { return namespace_or(component->ref["namespace"].text()); }
  const Location& where() const { return document()["kind"].where(); }
  std::string mention() const { return fmt::format("the {} '{}'", kind(), name()); }
};
using Objects = std::vector<Object>;

const Value& openshift() { return facts()["openShift"]; }

bool is_built_into_openshift(const Object& object) {
  return object.is_built_in() || has(openshift()["builtInGroups"].item_texts(), object.group());
}

Objects objects_of(const Component& component) {
  Objects objects;
  for (const Manifest& manifest : component.manifests) {
    for (const Value& document : manifest.documents) objects.emplace_back(component, document);
  }
  return objects;
}

void check_namespace(Inspection& inspection, const Object& object) {
  const Component& component = *object.component;
  if (object.names_namespace() || (!object.is_olm_own() && !resolve::is_direct(component.ref))) return;
  const Value brought_by = olm_operator_of(object);
  if (has(openshift()["clusterKinds"].item_texts(), object.kind()) || brought_by["scope"].text() == "Cluster") return;
  const bool certain = object.is_olm_own() || is_built_into_openshift(object) || brought_by.exists();
  inspection.report_once(
      "namespace-implicit", object.where(),
      fmt::format("{} of '{}' names no namespace, so it lands wherever it is applied", object.mention(),
                  component.name()),
      fmt::format("set metadata.namespace{}", certain ? "" : ", or waive this if the kind is cluster-wide"),
      {.component = component.name(),
       .recipes = component.recipes,
       .severity = certain ? Severity::error : Severity::warning});
}

class RecipeCheck {
 public:
  RecipeCheck(Inspection& inspection, const Recipe& recipe) : inspection_(inspection), recipe_(recipe) {
    for (const auto& named : recipe.components) {
      append(objects_, objects_of(*named.second));
    }
    std::copy_if(objects_.begin(), objects_.end(), std::back_inserter(subscriptions_),
                 [](const Object& object) { return bundle::is_subscription(object.document()); });
  }

  void run() {
    // What is missing may stand in a file whose fault is reported already.
    if (!recipe_.is_complete() || !inspection_.dropped_components.empty()) return;
    for (const Object& subscription : subscriptions_) check_operator_group(subscription);
    if (!recipe_.is_on_openshift()) return;
    for (const Entry& phase : recipe_.route->body["validation"].entries()) {
      for (const Value& check : phase.value["checks"].items()) check_can_pass(check);
    }
  }

 private:
  void report(Code code, const Object& object, std::string message, std::string advice) {
    inspection_.report_once(code, object.where(), std::move(message), std::move(advice),
                            {.component = object.component->name(), .recipes = recipe_.route->reach()});
  }

  void check_operator_group(const Object& subscription) {
    const std::string space = subscription.space();
    Strings names;
    if (const Value& standing = openshift()["standingOperatorGroups"][space]; standing.exists())
      names.push_back(standing.text());
    for (const Object& object : objects_) {
      const std::string& name = object.name();
      if (!object.is_olm_own() || object.kind() != "OperatorGroup" || object.space() != space || has(names, name))
        continue;
      names.push_back(name);
      if (names.size() < 2) continue;
      report("operator-group", object,
             fmt::format("the namespace '{}' has the OperatorGroups '{}' and '{}', so OLM installs nothing there",
                         space, names.front(), name),
             "keep one");
    }
    if (!names.empty()) return;
    report("operator-group", subscription,
           fmt::format("{} stands in '{}', where the recipe makes no OperatorGroup, so OLM never installs it",
                       subscription.mention(), space),
           "add one");
  }

  void check_can_pass(const Value& check) {
    const Value& needs = openshift()["probedOperators"][check.text()];
    for (const Object& subscription : subscriptions_) {
      if (!needs["package"].exists() || subscription.document()["spec"]["name"] != needs["package"] ||
          subscription.space() == needs["namespace"].text())
        continue;
      if (inspection_.checkout.mentions("validators", subscription.space()).value_or(false)) continue;
      inspection_.report_once(
          "check-needs-unmet", check.where(),
          fmt::format("the check '{}' looks only in the namespace '{}', but '{}' installs the operator in '{}'",
                      check.text(), needs["namespace"].text(), subscription.component->name(), subscription.space()),
          "move it there, or drop the check",
          {.component = subscription.component->name(),
           .recipes = recipe_.route->reach(),
           .former_names = {{"check-cannot-pass"}}});
    }
  }

  Inspection& inspection_;
  const Recipe& recipe_;
  Objects objects_;
  Objects subscriptions_;
};

}  // namespace

Value olm_operator_of(const kube::Object& object) {
  static const Value known = yaml::read_builtin("harness/checks/lint/data/olm.yaml");
  for (const Value& entry : known["operators"].items()) {
    for (const Value& kind : entry["kinds"].items()) {
      if (kind["kind"].text() == object.kind() && kube::Object(kind).group() == object.group())
        return entry.with("scope", kind["scope"]);
    }
  }
  return {};
}

void check_openshift(Inspection& inspection) {
  for (const Component& component : inspection.components) {
    for (const Object& object : objects_of(component)) check_namespace(inspection, object);
  }
  for (const Recipe& recipe : inspection.recipes) RecipeCheck(inspection, recipe).run();
}

}  // namespace aicr::lint
