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

const Values& known_operators() {
  static const Value content = yaml::read_builtin("simulators/kwok/data/olm.yaml");
  return content["operators"].items();
}

bool is_of_kind(const Object& object, const Value& kind) {
  return kind["kind"].text() == object.kind() && split(kind["apiVersion"].text(), '/').front() == object.group();
}

// The entry of the known operator that brings this object's kind; absent if none does.
Value operator_of(const Object& object) {
  for (const Value& entry : known_operators()) {
    for (const Value& kind : entry["kinds"].items()) {
      if (is_of_kind(object, kind)) return entry.with("scope", kind["scope"]);
    }
  }
  return {};
}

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
  const Value brought_by = operator_of(object);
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
      complete_ = complete_ && named.second->complete;
    }
    std::copy_if(objects_.begin(), objects_.end(), std::back_inserter(subscriptions_),
                 [](const Object& object) { return bundle::is_subscription(object.document()); });
  }

  void run() {
    // What is missing may stand in a file whose fault is reported already.
    if (!complete_ || !inspection_.dropped_components.empty()) return;
    for (const Object& subscription : subscriptions_) check_operator_group(subscription);
    const resolve::Layers& applied = recipe_.route->applied;
    const bool on_openshift = std::any_of(applied.begin(), applied.end(), [](const tree::Layer* overlay) {
      return overlay->criteria[tree::service] == openshift()["service"].text();
    });
    if (!on_openshift && subscriptions_.empty()) return;
    for (const Object& object : objects_) check_order(object);
    if (!on_openshift) return;
    for (const Entry& phase : recipe_.route->body["validation"].entries()) {
      for (const Value& check : phase.value["checks"].items()) check_can_pass(check);
    }
  }

 private:
  void report(Code code, const Object& object, std::string message, std::string advice) {
    inspection_.report_once(code, object.where(), std::move(message), std::move(advice),
                            {.component = object.component->name(), .recipes = recipe_.route->named});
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

  // By the table of operators; for a kind that it lacks, the component of the same name with -olm.
  const Object* subscription_for(const Object& object, const Value& brought_by) const {
    for (const Object& subscription : subscriptions_) {
      if (brought_by.exists() ? has(brought_by["packages"].item_texts(), subscription.document()["spec"]["name"].text())
                              : subscription.component->name() == object.component->name() + "-olm")
        return &subscription;
    }
    return nullptr;
  }

  bool has_owner_chart(const Object& object) const {
    Strings owners = facts()["crdOwners"][object.group() + "/" + object.kind()].item_texts();
    append(owners, facts()["crdOwners"][object.group()].item_texts());
    return std::any_of(owners.begin(), owners.end(), [&](const std::string& name) {
      return recipe_.components.contains(name) && resolve::has_upstream_chart(recipe_.components.at(name)->ref);
    });
  }

  void check_order(const Object& object) {
    if (object.is_olm_own() || is_built_into_openshift(object) ||
        inspection_.reported("missing-dependency", object.where()))
      return;
    const Value brought_by = operator_of(object);
    const Object* subscription = subscription_for(object, brought_by);
    const std::string subject = fmt::format("{} of '{}'", object.mention(), object.component->name());
    if (subscription == nullptr) {
      if (!brought_by.exists() || has_owner_chart(object)) return;
      report("resource-before-operator", object,
             fmt::format("{} needs the operator '{}', to which nothing in the recipe subscribes", subject,
                         brought_by["packages"].items().front().text()),
             "add a component that does, and wait for it");
    } else if (subscription->component == object.component) {
      report("resource-before-operator", object,
             fmt::format("{} is applied together with its operator's Subscription, before the CRD exists", subject),
             "move it to a component that depends on this one");
    } else if (!waits_for(inspection_, recipe_, *object.component, *subscription->component)) {
      report("resource-before-operator", object,
             fmt::format("{} does not wait for '{}', which subscribes to its operator", subject,
                         subscription->component->name()),
             fmt::format("add '{}' to the dependencyRefs", subscription->component->name()));
    }
  }

  // A checkout's checks may also take a variant, such as NAME-ocp.
  bool deploys(const std::string& name) const {
    return std::any_of(recipe_.components.begin(), recipe_.components.end(), [&](const auto& named) {
      return named.first == name || (named.first.starts_with(name + "-") &&
                                     inspection_.checkout.mentions("validators", named.first).value_or(true));
    });
  }

  void check_can_pass(const Value& check) {
    const Value& needs = openshift()["checkNeeds"][check.text()];
    Strings missing = needs["components"].item_texts();
    std::erase_if(missing, [&](const std::string& name) { return deploys(name); });
    if (!missing.empty()) {
      const bool skips = needs["skips"].is_true();
      inspection_.report_once(
          "check-cannot-pass", check.where(),
          fmt::format("on OpenShift the check '{}' {}, since the recipe does not deploy {}", check.text(),
                      skips ? "is always skipped" : "always fails", join(missing, " or ")),
          "clear the phase with 'checks: []' in a parent of the OpenShift overlay, and list the rest again",
          {.recipes = recipe_.route->named, .severity = skips ? Severity::warning : Severity::error});
    }
    for (const Object& subscription : subscriptions_) {
      if (!needs["package"].exists() || subscription.document()["spec"]["name"] != needs["package"] ||
          subscription.space() == needs["namespace"].text())
        continue;
      if (inspection_.checkout.mentions("validators", subscription.space()).value_or(false)) continue;
      inspection_.report_once(
          "check-cannot-pass", check.where(),
          fmt::format("the check '{}' looks only in the namespace '{}', but '{}' installs the operator in '{}'",
                      check.text(), needs["namespace"].text(), subscription.component->name(), subscription.space()),
          "move it there, or drop the check",
          {.component = subscription.component->name(), .recipes = recipe_.route->named});
    }
  }

  Inspection& inspection_;
  const Recipe& recipe_;
  Objects objects_;
  Objects subscriptions_;
  bool complete_ = true;
};

}  // namespace

Values kinds_brought_by(const Value& object) {
  for (const Value& entry : known_operators()) {
    if (bundle::is_subscription(object) && has(entry["packages"].item_texts(), object["spec"]["name"].text()))
      return entry["kinds"].items();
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
