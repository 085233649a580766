#include "simulators/kwok/live_evidence.h"

#include <algorithm>

#include "harness/support/base/wording.h"
#include "harness/verdict/codes/codes.h"
#include "simulators/kwok/bring_up.h"
#include "simulators/kwok/live_blame.h"
#include "simulators/kwok/live_deployer.h"
#include "simulators/kwok/model_agreement.h"

namespace aicr::kwok {
namespace {

// Only where all that it may read is real: no resource of its component is left to a model.
bool has_real_health(const LiveStack& live, const LiveComponent& judged, const std::string& name) {
  const operators::Effects& expected = expected_effects(live.stack);
  bool is_concerned = name == judged.name;
  for (const operators::ReleaseObject& each : live.stack.content.objects) {
    if (each.component != name || kube::Object(each.object).is_built_in()) continue;
    const auto acting = expected.operators.find(kube::id_of(each.object));
    if (acting != expected.operators.end() && !live.plan.runs(acting->second)) return false;
    is_concerned = is_concerned || judged.serves(each.object);
  }
  return is_concerned && !judged.controllers.empty();
}

Values health_failures(LiveCluster& cluster, const LiveStack& live, const LiveComponent& judged) {
  Values failures;
  for (const std::string& name : judged.installs) {
    const Value& ref = live.stack.plan->component(name)->ref;
    if (!has_real_health(live, judged, name)) continue;
    Values objects;
    for (const health::Listing& listing : live.stack.checks->listings(ref))
      append(objects, cluster.list(listing.api_version, listing.kind, listing.space));
    for (const Finding& failure : live.stack.checks->run(ref, health::Snapshot::of_real_cluster(objects)).failures) {
      const bool is_in_check = failure.where.source == ref["healthCheckAsserts"].where().source;
      failures.push_back(Value::map({{"component", name},
                                     {"subject", failure.subject},
                                     {"message", failure.message},
                                     {"line", is_in_check ? Value::count(failure.where.line) : Value()}}));
    }
  }
  return failures;
}

// An operator's status may follow its operands by some seconds.
Values lasting_health_failures(LiveCluster& cluster, const LiveStack& live, const LiveComponent& judged) {
  const auto deadline = process::Clock::now() + live.patience() / 6;
  Values failures = health_failures(cluster, live, judged);
  while (!failures.empty() && process::Clock::now() < deadline) {
    process::pause_for(std::chrono::milliseconds(500));
    failures = health_failures(cluster, live, judged);
  }
  return failures;
}

Value what_ran(LiveCluster& cluster, const LiveStack& live, const LiveComponent& judged) {
  Values ran;
  Entries modelled;
  for (const sandbox::PodReport& pod : cluster.runner().reports()) {
    const auto& deployer = cluster.settings().deployer;
    if (live.plan.owner_of(pod.pod, pod.workload) != &judged && !(deployer && is_of_deployer(pod.pod, *deployer)))
      continue;
    if (pod.is_excused) modelled.push_back({pod.workload, "nothing here serves " + some_of(pod.unreachable)});
    if (pod.is_excused || !pod.waits_for.empty()) continue;
    const std::string image = containers_to_run(pod.pod, judged.models).back()["image"].text();
    ran.push_back(Value::map(
        {{"workload", pod.workload}, {"image", image}, {"digest", cluster.settings().images->find(image)->digest}}));
  }
  Entries placements;
  for (const Value& made : cluster.made_by(judged.name)) {
    Strings nodes;
    for (const auto& [path, pod] : cluster.runner().pods()) {
      if (pod.workload == kube::id_of(made) && !pod.node.empty()) nodes.push_back(pod.node);
    }
    std::ranges::sort(nodes);
    if (kube::Object(made).is_lasting_workload()) placements.push_back({kube::id_of(made), Value::strings(nodes)});
  }
  return Value::map({{"ran", Value::list(std::move(ran))},
                     {"modelled", Value::map(std::move(modelled))},
                     {"placements", Value::map(std::move(placements))},
                     {"exempted", Value::strings(cluster.runner().exempted_webhooks())}});
}

std::string names_of(const Strings& ids) {
  Strings names;
  for (const std::string& id : ids) add_once(names, after_last(id, '/'));
  return some_of(names, 8);
}

}  // namespace

std::map<std::string, Value> observe_components(LiveCluster& cluster, const LiveStack& live,
                                                const kube::ObjectFindings& stopped) {
  LiveFaults faults = settle(cluster, live, stopped);
  std::map<std::string, Value> evidence;
  for (const LiveComponent* component : live.judged) {
    kube::ObjectFindings& own = faults[component->name];
    evidence[component->name] = what_ran(cluster, live, *component);
    if (std::ranges::any_of(own, is_error)) continue;
    const ModelComparison comparison = compare_with_models(cluster, live, *component, own);
    append(own, comparison.differences);
    evidence[component->name] = evidence[component->name]
                                    .with("pins", Value::list(comparison.pins))
                                    .with("health", Value::list(lasting_health_failures(cluster, live, *component)));
  }
  std::map<std::string, Strings> work = give_work(cluster, live, faults);
  add_turned_away(cluster, live, faults);

  for (auto& [name, own] : evidence) {
    Values problems;
    for (const kube::ObjectFinding& fault : faults[name]) problems.push_back(to_value(fault));
    own = own.with("problems", Value::list(std::move(problems))).with("work", Value::strings(work[name]));
    // An operator that lacks a right has not shown what it would make.
    if (std::ranges::any_of(faults[name], is_error)) own = own.without("pins");
  }
  return evidence;
}

Value merged_evidence(const Values& parts) {
  Value all = Value::map({});
  for (const Value& part : parts) {
    for (const Entry& field : part.entries()) {
      Values items = all[field.key].items();
      for (const Value& item : field.value.items()) {
        if (std::ranges::find(items, item) == items.end()) items.push_back(item);
      }
      all = all.with(field.key, field.value.is_list() ? Value::list(std::move(items))
                                                      : yaml::merge(all[field.key], field.value, yaml::Nulls::kept));
    }
  }
  return all;
}

Value evidence_of_plan(const LivePlan& plan) {
  Entries modelled;
  for (const auto& [id, why] : plan.modelled) modelled.push_back({id, why});
  return Value::map({{"modelled", Value::map(std::move(modelled))}, {"ran", Value::list({})}});
}

Findings live_findings(const Stack& stack, const Value& evidence) {
  Findings findings;
  for (const Value& stored : evidence["problems"].items())
    findings.push_back(blame_live(stack, kube::object_finding_from(stored)));
  for (const Value& failure : evidence["health"].items()) {
    const Value& ref = stack.plan->component(failure["component"].text())->ref;
    const Location in_check{ref["healthCheckAsserts"].where().source,
                            static_cast<std::uint32_t>(failure["line"].as_integer())};
    findings.push_back(
        {.code = "health-check-failed",
         .where = failure["line"].exists() ? in_check : ref["name"].where(),
         .message = failure["message"].text() + ", with its real controller",
         .component = failure["component"].text(),
         .subject = failure["subject"].text(),
         .advice = "ask for what this version of the controller writes, or mend what keeps it from that"});
  }
  link_consequences(findings);
  for (const Entry& modelled : evidence["modelled"].entries()) {
    Finding limit = codes::rated({.code = "not-simulated",
                                  .message = fmt::format("{} does not run: {}", modelled.key, modelled.value.text()),
                                  .subject = modelled.key});
    for (const auto& [component, space] : stack.content.namespaces) {
      if (contains(modelled.key, " " + space + "/") && (limit.component.empty() || has_controller(stack, component)))
        limit.component = component;
    }
    findings.push_back(std::move(limit));
  }
  return findings;
}

Strings live_basis(const Value& evidence) {
  Strings ran;
  for (const Value& each : evidence["ran"].items()) add_once(ran, each["workload"].text());
  std::ranges::stable_partition(ran, [](const std::string& id) { return !id.starts_with("Job "); });
  Strings modelled = evidence["modelled"].keys();
  std::ranges::stable_partition(modelled, [](const std::string& id) { return !id.starts_with("Job "); });
  Strings agreed;
  for (const Value& pin : evidence["pins"].items()) {
    const auto differs = [&](const Value& other) {
      return other["digest"] == pin["digest"] && other["agrees"].is_false();
    };
    if (std::ranges::none_of(evidence["pins"].items(), differs))
      add_once(agreed, pin["model"].text() + " " + pin["version"].text());
  }

  Strings lines;
  if (!ran.empty()) lines.push_back("Run from their images: " + names_of(ran));
  if (!modelled.empty()) lines.push_back("Modelled: " + names_of(modelled));
  if (evidence["exempted"].size() > 0)
    lines.push_back("Webhooks that were switched off: " + some_of(evidence["exempted"].item_texts()));
  if (evidence["work"].size() > 0) lines.push_back("First work done: " + some_of(evidence["work"].item_texts(), 5));
  if (!agreed.empty()) lines.push_back("Models that agree with their operators: " + some_of(agreed, 8));
  return lines;
}

}  // namespace aicr::kwok
