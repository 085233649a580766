#include "harness/install/cluster_content.h"

#include <fmt/format.h>

#include <set>

#include "harness/kube/cluster/workload.h"

namespace aicr::install {
namespace {

// The bundler strips them from manifests.
Value without_hooks(const Value& object) {
  const yaml::Path path{"metadata", "annotations", "helm.sh/hook"};
  return yaml::get_path(object, path).exists() ? yaml::set_path(object, path, {}) : object;
}

Value in_no_namespace(const Value& object) {
  return object["metadata"]["namespace"].exists() ? yaml::set_path(object, {"metadata", "namespace"}, {}) : object;
}

void add_objects(const InstalledComponent& installed, ClusterContent& content) {
  for (const InstalledRelease& release : installed.releases) {
    for (const kube::Object& object : release.objects) {
      const bool is_cluster_wide = kube::is_cluster_kind(object.kind()) && object.is_built_in();
      const Value placed = is_cluster_wide ? in_no_namespace(object.document())
                                           : object.in_namespace(installed.component->target_namespace());
      content.objects.push_back({release.rendering != nullptr ? placed : without_hooks(placed), installed.name()});
    }
  }
}

void apply_scopes_of_custom_kinds(ClusterContent& content, const operators::Models& models) {
  std::set<std::pair<std::string, std::string>> cluster_wide;
  const auto note_scope = [&](const Value& object) {
    if (kube::Object(object).is_crd() && object["spec"]["scope"].text() == "Cluster")
      cluster_wide.emplace(object["spec"]["names"]["kind"].text(), object["spec"]["group"].text());
  };
  for (const operators::ReleaseObject& each : content.objects) note_scope(each.object);
  for (const Value& definition : content.platform_definitions) note_scope(definition);
  // Only a platform's operator, as OLM is, brings CRDs that no release holds.
  if (!content.platform_definitions.empty()) {
    for (const operators::Made& made : operators::assume_all_run(models, content.objects).made) note_scope(made.object);
  }
  for (operators::ReleaseObject& each : content.objects) {
    const kube::Object object(each.object);
    if (cluster_wide.contains({object.kind(), object.group()})) each.object = in_no_namespace(each.object);
  }
}

class SnapshotMaker {
 public:
  SnapshotMaker(const ClusterContent& content, const operators::Effects& effects,
                const std::optional<Scheduled>& scheduled)
      : content_(content), effects_(effects), scheduled_(scheduled) {
    for (const kube::ObjectFinding& limit : content.unmodelled) unmodelled_.insert(limit.object);
    // What an operator would have made of a resource that it refuses, or that has none, is not known.
    for (const kube::ObjectFinding& finding : effects.findings)
      unmodelled_.insert(finding.stranded.begin(), finding.stranded.end());
  }

  health::Snapshot make() {
    for (const cluster::Node& node : scheduled_ ? scheduled_->nodes : cluster::Nodes()) snapshot_.add(node.object, {});
    for (const Value& definition : content_.platform_definitions) snapshot_.add(definition, {});
    for (const operators::ReleaseObject& each : content_.objects)
      add(kube::Object(each.object), origin_of(each.object, each.component, {}));
    for (const operators::Made& made : effects_.made) {
      if (!made.is_probe)
        add(kube::Object(made.object), origin_of(made.object, made.cause.component, made.cause.resource));
    }
    for (const auto& [component, reason] : content_.incomplete) snapshot_.mark_incomplete(component, reason);
    return std::move(snapshot_);
  }

 private:
  health::Origin origin_of(const Value& object, const std::string& component, const Value& made_of) const {
    const auto space = content_.namespaces.find(component);
    const auto acting = effects_.operators.find(kube::id_of(object));
    return {.component = component,
            .release_namespace = space == content_.namespaces.end() ? "" : space->second,
            .by_operator = made_of.exists(),
            .made_of = made_of.exists() ? kube::id_of(made_of) : "",
            .operator_id = acting == effects_.operators.end() ? "" : acting->second};
  }

  void add(const kube::Object& object, const health::Origin& origin) {
    if (!object.is_built_in()) return add_custom_resource(object, origin);
    if (!scheduled_ || !object.is_workload() || !scheduled_->placements.contains(object.id()))
      return snapshot_.add(object.document(), origin);
    const std::size_t running = scheduled_->placements.at(object.id()).size();
    const std::size_t expected =
        cluster::expected_pods(cluster::Workload::from(object.document(), "default", ""), scheduled_->nodes);
    snapshot_.add(object.document(), origin, {.running = running, .pending = expected - std::min(running, expected)});
  }

  void add_custom_resource(const kube::Object& resource, const health::Origin& origin) {
    const std::string id = resource.id();
    const bool is_unmodelled = unmodelled_.contains(id);
    const bool has_status = !is_unmodelled && effects_.statuses.contains(id);
    snapshot_.add(resource.document().with("status", has_status ? effects_.statuses.at(id) : Value()), origin);
    if (is_unmodelled && !origin.by_operator) snapshot_.mark_unmodelled(resource.document(), origin);
  }

  const ClusterContent& content_;
  const operators::Effects& effects_;
  const std::optional<Scheduled>& scheduled_;
  std::set<std::string> unmodelled_;
  health::Snapshot snapshot_;
};

}  // namespace

std::string content_key(const InstalledComponents& components, const std::string& service) {
  std::string key = service;
  for (const InstalledComponent* installed : components) key += fmt::format(" {}", fmt::ptr(installed));
  return key;
}

ClusterContent content_of(const InstalledComponents& components, const std::string& service,
                          const operators::Models& models) {
  ClusterContent content{.platform_definitions = operators::platform_definitions(models, service)};
  for (const InstalledComponent* installed : components) {
    add_objects(*installed, content);
    content.namespaces[installed->name()] = installed->component->target_namespace();
    if (std::string reason = installed->why_incomplete(); !reason.empty())
      content.incomplete[installed->name()] = std::move(reason);
  }
  apply_scopes_of_custom_kinds(content, models);
  content.unmodelled = operators::limits_of(models, content.objects);
  for (const kube::ObjectFinding& limit : content.unmodelled) {
    if (limit.code == "not-examined") content.incomplete.try_emplace(limit.component, "no model knows its operator");
  }
  return content;
}

health::Snapshot snapshot_of(const ClusterContent& content, const operators::Effects& effects,
                             const std::optional<Scheduled>& scheduled) {
  return SnapshotMaker(content, effects, scheduled).make();
}

}  // namespace aicr::install
