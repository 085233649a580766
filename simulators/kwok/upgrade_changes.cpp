#include "simulators/kwok/upgrade_changes.h"

#include <algorithm>

#include "harness/checks/charts/upgrade.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/value_diff.h"
#include "simulators/kwok/model_agreement.h"

namespace aicr::kwok {
namespace {

using kube::Object;
using kube::ObjectFindings;
using operators::ReleaseObject;
using ById = std::map<std::string, ReleaseObject>;

ById by_id(const std::vector<ReleaseObject>& some, const std::vector<ReleaseObject>& more = {}) {
  ById all;
  for (const auto* objects : {&some, &more}) {
    for (const ReleaseObject& each : *objects) all[kube::id_of(each.object)] = each;
  }
  return all;
}

// Not so a hook's Job, or the account and roles that go with it.
bool is_meant_to_last(const Object& object) {
  if (object.runs_to_completion()) return false;
  return !object.is_hook() || !object.is_built_in() || object.is_lasting_workload() ||
         object.kind() == "PersistentVolumeClaim";
}

void add_recreated_and_restarted(const ById& before, const ById& after, const std::string& moved,
                                 const cluster::Nodes& nodes, ObjectFindings& found) {
  Strings restarted;
  for (const auto& [id, now] : after) {
    if (!before.contains(id)) continue;
    const Object was(before.at(id).object);
    const Object object(now.object);
    const bool is_anew = was["metadata"]["uid"] != object["metadata"]["uid"] && was["metadata"]["uid"].exists() &&
                         object["metadata"]["uid"].exists();
    if (is_anew && is_meant_to_last(object)) {
      found.push_back({.code = "object-recreated",
                       .component = now.component,
                       .object = id,
                       .what = "is deleted and made anew",
                       .advice = "see that nothing is lost with it"});
    }
    const auto is_on_it = [&](const cluster::Node& node) {
      return node.role == cluster::Role::accelerated && cluster::allows(was.pod_template()["spec"], node);
    };
    if (object.kind() != "DaemonSet" || (!is_anew && was.pod_template() == object.pod_template()) ||
        std::ranges::none_of(nodes, is_on_it))
      continue;
    const bool waits = object["spec"]["updateStrategy"]["type"].text() == "OnDelete";
    restarted.push_back(object.name() + (waits ? " (as its pods are deleted)" : ""));
  }
  if (!restarted.empty())
    found.push_back({.code = "gpu-nodes-restart",
                     .component = moved,
                     .what = "on GPU nodes, the upgrade restarts " + join(restarted, ", "),
                     .subject = "DaemonSets"});
}

// Workloads first, then images, then permissions, then the rest.
Strings changes_of_operands(const ById& before, const ById& after) {
  Strings lines;
  std::map<std::string, Strings> others;
  kube::Objects old_objects;
  kube::Objects new_objects;
  ById all = after;
  all.insert(before.begin(), before.end());
  for (const auto& [id, each] : all) {
    const Object object(each.object);
    if (before.contains(id)) old_objects.emplace_back(before.at(id).object);
    if (after.contains(id)) new_objects.push_back(object);
    if (before.contains(id) != after.contains(id)) {
      const char* change = after.contains(id) ? "added" : "removed";
      if (object.is_workload()) lines.push_back(fmt::format("{}: {}", object.title(), change));
      if (!object.is_workload()) others[change].push_back(object.title());
      continue;
    }
    if (!object.is_workload()) continue;
    for (const yaml::Difference& change : yaml::diff_values(outline_of(before.at(id).object).without("images"),
                                                            outline_of(each.object).without("images")))
      lines.push_back(fmt::format("{} {}: {} -> {}", object.title(), change.path, charts::in_brief(change.before),
                                  charts::in_brief(change.after)));
  }
  append(lines, charts::image_changes(old_objects, new_objects));
  append(lines, charts::permission_changes(old_objects, new_objects));
  for (const auto& [change, titles] : others) lines.push_back(fmt::format("{}: {}", some_of(titles, 8), change));
  return lines;
}

}  // namespace

ObjectFindings changes_between(const ClusterState& before, const ClusterState& after, const std::string& moved,
                               const cluster::Nodes& nodes) {
  ObjectFindings found;
  add_recreated_and_restarted(by_id(before.installed, before.made), by_id(after.installed, after.made), moved, nodes,
                              found);
  std::map<std::string, std::pair<ById, ById>> sides;
  for (const ReleaseObject& each : before.made) sides[each.component].first[kube::id_of(each.object)] = each;
  for (const ReleaseObject& each : after.made) sides[each.component].second[kube::id_of(each.object)] = each;
  for (const auto& [component, both] : sides) {
    for (const std::string& line : changes_of_operands(both.first, both.second))
      found.push_back({.code = "operand-changed", .component = component, .what = line, .subject = line});
  }
  return found;
}

}  // namespace aicr::kwok
