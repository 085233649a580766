// The first pieces of work that models give their real controllers.
#include <algorithm>

#include "harness/kube/operators/inventory.h"
#include "harness/support/base/wording.h"
#include "simulators/kwok/bring_up.h"
#include "simulators/kwok/live_faults.h"

namespace aicr::kwok {
namespace {

// One time that a model's entry applies.
struct Piece {
  const LiveComponent* component;
  const operators::Clause* clause;
  expression::Variables variables;
  Value form;
  std::string refusal{};
  bool is_done = false;

  const Values& objects() const { return form["objects"].items(); }
};

Value objects_by_kind(const Stack& stack) {
  std::map<std::string, Values> by_kind;
  for (const operators::ReleaseObject& each : stack.content.objects)
    by_kind[each.object["kind"].text()].push_back(each.object);
  for (const operators::Made& made : expected_effects(stack).made)
    by_kind[made.object["kind"].text()].push_back(made.object);
  Entries entries;
  for (auto& [kind, all] : by_kind) entries.push_back({kind, Value::list(std::move(all))});
  return Value::map(std::move(entries));
}

// Each node has its labels as they are now.
Value node_views(LiveCluster& cluster, const Stack& stack) {
  Values views;
  for (operators::Machine machine : expected_effects(stack).machines) {
    machine.node = cluster.get(machine.node);
    views.push_back(operators::view_of(machine));
  }
  return Value::list(std::move(views));
}

std::vector<Piece> pieces_of(const LiveStack& live, const LiveComponent& component, const Value& nodes) {
  std::vector<Piece> pieces;
  expression::Variables variables{{"objects", objects_by_kind(live.stack)},
                                  {"nodes", nodes},
                                  {"namespace", live.stack.content.namespaces.at(component.name)}};
  expression::Budget budget;
  const auto is_run = [&](const Value& name) {
    const operators::ObjectSelector selector{.kind = "Deployment", .names = {name.text()}};
    return std::ranges::any_of(component.controllers,
                               [&](const Value& each) { return operators::is_selected(each, selector); });
  };
  for (const operators::Model* model : component.models) {
    for (const operators::Clause& clause : model->work) {
      operators::within(clause.scope, variables, budget, [&] {
        const Value form = evaluate(clause.form, variables, budget);
        if (std::ranges::all_of(form["needs"].items(), is_run))
          pieces.push_back({&component, &clause, variables, form});
      });
    }
  }
  return pieces;
}

// A refusal may only mean that a webhook has not yet seen another of the objects, so each look tries again.
Value create_missing(LiveCluster& cluster, Piece& piece) {
  Values now;
  piece.refusal.clear();
  for (const Value& object : piece.objects()) {
    if (!cluster.get(object).exists()) {
      if (const Value& space = object["metadata"]["namespace"]; space.exists())
        cluster.api().create(kube::namespace_object(space.text()));
      const cluster::Reply reply = cluster.api().create(object);
      if (!reply.ok()) piece.refusal = fmt::format("{} is refused: {}", kube::Object(object).title(), reply.message());
    }
    now.push_back(cluster.get(object).or_else(Value::null()));
  }
  return Value::list(std::move(now));
}

// What the cluster says of it: a refusal, a status, a pod that has no node, or its last event.
std::string obstacle_to(LiveCluster& cluster, const Piece& piece) {
  if (!piece.refusal.empty()) return piece.refusal;
  std::string said = "nothing says why";
  for (const Value& object : piece.objects()) {
    const std::string& name = object["metadata"]["name"].text();
    if (std::string failure = failure_in(cluster.get(object)["status"]); !failure.empty()) return failure;
    for (const auto& [path, pod] : cluster.runner().pods()) {
      if (contains(path, "/pods/" + name) && !pod.unschedulable.empty())
        return cluster::brief_reason(pod.unschedulable);
    }
    bool has_warning = false;
    for (const Value& event : cluster.list("v1", "Event", object["metadata"]["namespace"].text())) {
      const bool is_warning = event["type"].text() == "Warning";
      if (!contains(event["involvedObject"]["name"].text(), name) || (has_warning && !is_warning)) continue;
      said = event["message"].text();
      has_warning = is_warning;
    }
  }
  return said;
}

kube::ObjectFinding not_done(LiveCluster& cluster, const LiveStack& live, const Piece& piece) {
  const Value& resource = piece.form["at"];
  kube::ObjectFinding fault{.code = "work-not-done",
                            .component = piece.component->name,
                            .object = kube::id_of(resource.or_else(piece.component->controllers.front())),
                            .what = fmt::format("does not get its first work done, which is {}: {}",
                                                piece.form["what"].text(), on_one_line(obstacle_to(cluster, piece)))};
  for (const operators::ReleaseObject& each : live.stack.content.objects) {
    if (each.object == resource) fault.component = each.component;
  }
  return fault;
}

}  // namespace

std::map<std::string, Strings> give_work(LiveCluster& cluster, const LiveStack& live, LiveFaults& faults) {
  std::vector<Piece> pieces;
  const Value settled_nodes = node_views(cluster, live.stack);
  for (const LiveComponent* component : live.judged) {
    if (std::ranges::none_of(faults[component->name], is_error))
      append(pieces, pieces_of(live, *component, settled_nodes));
  }
  cluster.begin_work();
  std::set<std::string> earlier_pods;  // Some may be left of the same work before an upgrade.
  for (const auto& each : cluster.runner().pods()) earlier_pods.insert(uid_of(each.second.object));
  const auto deadline = process::Clock::now() + live.patience() / 2;
  while (!std::ranges::all_of(pieces, &Piece::is_done) && process::Clock::now() < deadline) {
    process::pause_for(std::chrono::milliseconds(200));
    cluster.catch_up();
    Values pods;
    for (const auto& each : cluster.runner().pods()) {
      if (!earlier_pods.contains(uid_of(each.second.object))) pods.push_back(each.second.object);
    }
    const Value nodes = node_views(cluster, live.stack);
    for (Piece& piece : pieces) {
      if (piece.is_done) continue;
      expression::Variables variables = piece.variables;
      append(variables, expression::Variables{
                            {"work", create_missing(cluster, piece)}, {"pods", Value::list(pods)}, {"nodes", nodes}});
      piece.is_done = piece.refusal.empty() && expression::is_set(evaluate(piece.clause->form, variables)["done"]);
    }
  }

  std::map<std::string, Strings> done;
  for (const Piece& piece : pieces) {
    if (piece.is_done) done[piece.component->name].push_back(piece.form["what"].text());
    if (!piece.is_done) faults[piece.component->name].push_back(not_done(cluster, live, piece));
    for (const Value& object : piece.objects()) {
      if (cluster.get(object).exists())
        cluster.api().send("DELETE", cluster.api().path_of(object) + "?propagationPolicy=Background");
    }
  }
  return done;
}

}  // namespace aicr::kwok
