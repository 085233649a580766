#include "harness/kube/health/targets.h"

#include <algorithm>

#include "harness/kube/health/evaluate.h"
#include "harness/support/base/wording.h"

namespace aicr::health {
namespace {

struct Contradiction {
  Location where{};
  std::string problem{};
  std::string advice{};
};

std::optional<Contradiction> wrong_scope(const Operation& operation, const Snapshot& snapshot) {
  const kube::Object& resource = operation.resource;
  std::optional<bool> is_cluster_scoped = snapshot.is_cluster_scoped(resource);
  for (const Member* member : snapshot.is_real() ? snapshot.of_kind(resource.kind()) : Members{}) {
    if (member->object.group() == resource.group()) is_cluster_scoped = member->target_namespace().empty();
  }
  if (!is_cluster_scoped) return std::nullopt;
  const bool has_namespace = !operation.target_namespace().empty();
  if (*is_cluster_scoped && has_namespace) {
    return Contradiction{.where = resource["metadata"].where_key("namespace"),
                         .problem = fmt::format("a {} is cluster-scoped and has no namespace", resource.kind()),
                         .advice = "remove the namespace"};
  }
  if (*is_cluster_scoped || has_namespace || operation.name().empty()) return std::nullopt;
  return Contradiction{.where = resource["metadata"].where_key("name"),
                       .problem = fmt::format("a {} is found by name only within a namespace", resource.kind()),
                       .advice = "give its namespace"};
}

std::optional<Contradiction> wrong_version(const kube::Object& resource, const Value& crd) {
  Strings served;
  if (has_known_status(resource)) served.emplace_back("v1");
  for (const Value& version : crd["spec"]["versions"].items()) {
    if (!version["served"].is_false()) served.push_back(version["name"].text());
  }
  if (served.empty() || has(served, resource.version())) return std::nullopt;
  return Contradiction{.where = resource.document().where_key("apiVersion"),
                       .problem = fmt::format("no {} is served as {}", resource.kind(), resource["apiVersion"].text()),
                       .advice = "use " + join(served, " or ")};
}

// Follows the plain keys of `wanted` through the schema. The API server drops a field that the schema lacks.
std::optional<Contradiction> ruled_out(const Value& wanted, const Value& schema, const std::string& path) {
  const Strings allowed = schema["enum"].item_texts();
  if (wanted.is_string() && !allowed.empty() && !has(allowed, wanted.text()) && !is_expression(wanted.text())) {
    return Contradiction{.where = wanted.where(),
                         .problem = fmt::format("{} is never '{}'", path, wanted.text()),
                         .advice = suggest(wanted.text(), allowed)};
  }
  const Value& fields = schema["properties"];
  if (fields.size() == 0 || schema["x-kubernetes-preserve-unknown-fields"].is_true()) return std::nullopt;
  for (const Entry& entry : wanted.entries()) {
    if (!std::all_of(entry.key.begin(), entry.key.end(), is_alnum)) continue;
    const std::string inner = fmt::format("{}.{}", path, entry.key);
    if (!fields[entry.key].exists()) {
      return Contradiction{.where = wanted.where_key(entry.key),
                           .problem = fmt::format("the CRD has no {}", inner),
                           .advice = suggest(entry.key, fields.keys())};
    }
    if (auto found = ruled_out(entry.value, fields[entry.key], inner)) return found;
  }
  return std::nullopt;
}

const Value& status_schema(const Operation& operation, const Value& crd) {
  static const Value pod = Value::map({{"enum", facts()["podPhases"]}});
  if (operation.is_about_pods()) return pod;
  const Value& version = yaml::find_named(crd["spec"]["versions"], operation.resource.version());
  return version["schema"]["openAPIV3Schema"]["properties"]["status"];
}

std::optional<Contradiction> wrong_status(const Operation& operation, const Value& crd) {
  const Value& status = operation.resource["status"];
  const Value& schema = status_schema(operation, crd);
  return operation.is_about_pods() ? ruled_out(status["phase"], schema, "status.phase")
                                   : ruled_out(status, schema, "status");
}

class Absence {
 public:
  Absence(const Operation& operation, const Check& check, const Snapshot& snapshot)
      : operation_(operation),
        check_(check),
        snapshot_(snapshot),
        kind_(operation.resource.kind()),
        own_(snapshot.of_component(check.component)) {
    for (const Member* member : own_) {
      if (member->object.kind() == kind_) own_of_kind_.push_back(member);
    }
  }

  Finding explain() const {
    const Value& metadata = operation_.resource["metadata"];
    const Location& where = metadata.exists() ? metadata.where_key("name") : operation_.resource.document().where();
    const Member* twin = find_twin();
    std::string reason = unseen_by_any_render();
    if (reason.empty() && twin == nullptr) reason = unseen_in_this_install();
    if (!reason.empty()) return check_.limit(where, operation_.target(), reason);
    return check_.own(
        {.code = "health-check-target",
         .where = where,
         .message = fmt::format("the recipe makes no {}, so a healthy cluster fails the health check of {}",
                                operation_.target(), check_.component),
         .subject = operation_.target(),
         .advice = advice(twin)});
  }

 private:
  std::string advice(const Member* twin) const {
    if (twin != nullptr) {
      const bool has_other_group = twin->object.group() != operation_.resource.group();
      return fmt::format("did you mean {}{}?", describe(*twin, snapshot_),
                         has_other_group ? " of " + twin->object["apiVersion"].text() : "");
    }
    if (own_of_kind_.empty()) return "remove this step, or turn on what makes the object";
    Strings names;
    for (const Member* member : own_of_kind_) names.push_back(member->object.name());
    return fmt::format("{} makes {}: check that instead, or give these recipes their own `healthCheckAsserts`",
                       check_.component, some_of(names));
  }

  bool is_named_elsewhere(const Member& member) const {
    return std::any_of(check_.operations.begin(), check_.operations.end(), [&](const Operation& other) {
      return other.resource.kind() == member.object.kind() && other.name() == member.object.name();
    });
  }

  // What is plainly the same object under another name, namespace or kind.
  const Member* find_twin() const {
    const std::string& name = operation_.name();
    if (name.empty()) return nullptr;
    const Members alike = snapshot_.of_kind(kind_);
    for (const Member* member : alike) {
      if (member->object.name() == name) return member;
    }
    for (const Member* member : own_) {
      const bool both_run = member->object.is_lasting_workload() && operation_.resource.is_lasting_workload();
      if (both_run && member->object.name() == name && !is_named_elsewhere(*member)) return member;
    }
    Members spare;
    Strings names;
    for (const Member* member : operation_.resource.is_crd() ? alike : own_of_kind_) {
      if (is_named_elsewhere(*member)) continue;
      spare.push_back(member);
      names.push_back(member->object.name());
    }
    const std::string slip = nearest(name, names);
    for (const Member* member : spare) {
      const std::string& other = member->object.name();
      if (slip.empty() ? contains(other, name) || contains(name, other) : other == slip) return member;
    }
    return nullptr;
  }

  bool is_in_own_namespace() const {
    return std::any_of(own_.begin(), own_.end(), [&](const Member* member) {
      return member->target_namespace() == operation_.target_namespace();
    });
  }

  // These two complete "because". They are empty if the absence is certain.
  std::string unseen_by_any_render() const {
    const auto incomplete = snapshot_.incomplete().find(check_.component);
    if (incomplete != snapshot_.incomplete().end()) return incomplete->second;
    if (is_listed("madeAtRunTime", kind_)) return fmt::format("a {} may be made at run time", kind_);
    return {};
  }

  std::string unseen_in_this_install() const {
    const kube::Object& resource = operation_.resource;
    if (is_provided()) return "the cluster may have it from the start";
    // The component's own objects of a custom kind are the ones that its check is about.
    if (!resource.is_built_in() && !own_of_kind_.empty()) return {};
    const bool needs_crd =
        resource.is_crd() || (!resource.is_built_in() && !snapshot_.definition_of(resource).exists());
    for (const Member& unmodelled : snapshot_.unmodelled()) {
      const bool is_near = unmodelled.origin.component == check_.component ||
                           unmodelled.object.namespace_or("-") == operation_.target_namespace();
      if (is_near && !needs_crd)
        return fmt::format("no model says what is made of the {}", describe(unmodelled, snapshot_));
    }
    for (const Value& installer : facts()["crdInstallers"].items()) {
      if (needs_crd && !snapshot_.of_kind(installer.text()).empty())
        return fmt::format("a {} may bring its CRD", installer.text());
    }
    const bool is_modelled = needs_crd || (resource.is_lasting_workload() && !operation_.name().empty());
    if (!is_modelled && has_operands(check_.component, snapshot_)) return "an operator may make more than its model";
    if (snapshot_.incomplete().empty() || !own_of_kind_.empty() || is_in_own_namespace()) return {};
    return fmt::format("{} may make it, and is not rendered", snapshot_.incomplete().begin()->first);
  }

  bool is_provided() const {
    const kube::Object& resource = operation_.resource;
    const std::string& name = operation_.name();
    if (resource.is_crd()) return is_listed("providedGroups", name.substr(name.find('.') + 1));
    if (!own_of_kind_.empty() && kind_ != "Namespace") return false;
    if (is_listed("providedGroups", resource.group())) return true;
    if (kind_ != "Namespace")
      return is_listed("providedNamespaces", operation_.target_namespace()) && !is_in_own_namespace();
    // A deployer makes the namespace of each release.
    return is_listed("providedNamespaces", name) || std::any_of(own_.begin(), own_.end(), [&](const Member* member) {
             return member->origin.release_namespace == name;
           });
  }

  const Operation& operation_;
  const Check& check_;
  const Snapshot& snapshot_;
  const std::string& kind_;
  Members own_;
  Members own_of_kind_;
};

}  // namespace

std::optional<Finding> contradiction_in(const Operation& operation, const Check& check, const Snapshot& snapshot) {
  const kube::Object& resource = operation.resource;
  const Value crd = resource.is_built_in() ? Value() : snapshot.definition_of(resource);
  std::optional<Contradiction> found = wrong_scope(operation, snapshot);
  if (!found) found = wrong_version(resource, crd);
  if (!found) found = wrong_status(operation, crd);
  if (!found) return std::nullopt;
  return check.own({.code = operation.forbids ? Code("health-check-never-fails") : Code("health-check-never-passes"),
                    .where = found->where,
                    .message = fmt::format("the health check of {} can never {} on {}, because {}", check.component,
                                           operation.forbids ? "fail" : "pass", operation.target(), found->problem),
                    .subject = operation.target(),
                    .advice = found->advice});
}

Finding explain_absence(const Operation& operation, const Check& check, const Snapshot& snapshot) {
  return Absence(operation, check, snapshot).explain();
}

bool has_operands(const std::string& component, const Snapshot& snapshot) {
  const Members own = snapshot.of_component(component);
  return std::any_of(own.begin(), own.end(), [](const Member* member) { return member->origin.by_operator; }) ||
         std::any_of(snapshot.unmodelled().begin(), snapshot.unmodelled().end(),
                     [&](const Member& member) { return member.origin.component == component; });
}

}  // namespace aicr::health
