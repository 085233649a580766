#include "simulators/kwok/live_upgrade.h"

#include <algorithm>

#include "harness/support/base/activity.h"
#include "harness/support/base/wording.h"
#include "simulators/kwok/bring_up.h"
#include "simulators/kwok/live_deployer.h"
#include "simulators/kwok/live_evidence.h"
#include "simulators/kwok/live_lane.h"
#include "simulators/kwok/upgrade_changes.h"

namespace aicr::kwok {
namespace {

using kube::ObjectFinding;
using kube::ObjectFindings;
using Action = DeployerInstall::Action;

LiveStack with_judged(const Stack& stack, const LivePlan& plan, const Strings& names) {
  LiveStack live{stack, plan, {}};
  for (const LiveComponent& component : plan.components) {
    if (has(names, component.name)) live.judged.push_back(&component);
  }
  return live;
}

// Those that both have, and that differ. The one whose pin moves is first.
Strings changed_components(const Stack& before, const Stack& after, const std::string& moved) {
  Strings names{moved};
  for (const auto& [name, digest] : after.component_digests) {
    const bool is_whole = !before.content.incomplete.contains(name) && !after.content.incomplete.contains(name);
    if (is_whole && before.component_digests.contains(name) && before.component_digests.at(name) != digest)
      add_once(names, name);
  }
  return names;
}

class UpgradeRun {
 public:
  UpgradeRun(const LiveSettings& settings, const LiveStack& before, const LiveStack& after, Strings changed,
             tools::Log log)
      : before_(before),
        after_(after),
        changed_(std::move(changed)),
        log_(std::move(log)),
        cluster_(settings, {&before, &after}) {}

  // Evidence, with `isInstalled` false if the old stack did not go in.
  Value run() {
    if (!step("installing " + version_in(before_), before_, before_.installs(), Action::upgrade)) return finish(false);
    old_faults_ = std::exchange(faults_, {});
    const ClusterState old_state = state_of(before_);

    Strings upgraded = changed_;
    for (const std::string& name : after_.installs()) {
      if (!has(before_.installs(), name)) upgraded.push_back(name);
    }
    apply_crds();
    if (!step(fmt::format("upgrading from {} to {}", version_in(before_), version_in(after_)), after_, upgraded,
              Action::upgrade))
      return finish(true);
    append(faults_, changes_between(old_state, state_of(after_), changed_.front(),
                                    nodes_of(expected_effects(before_.stack).machines)));
    step(fmt::format("rolling back from {} to {}", version_in(after_), version_in(before_)), before_, changed_,
         Action::roll_back);
    return finish(true);
  }

 private:
  std::string version_in(const LiveStack& live) const {
    return live.stack.plan->component(changed_.front())->ref["version"].text();
  }

  Value finish(bool is_installed) const {
    Values problems;
    for (const ObjectFinding& fault : faults_) problems.push_back(to_value(fault));
    return merged_evidence(shown_)
        .with("problems", Value::list(std::move(problems)))
        .with("isInstalled", Value::boolean(is_installed));
  }

  // False if a release has stopped.
  bool step(const std::string& doing, const LiveStack& live, const Strings& components, Action action) {
    if (log_) log_(fmt::format("{}: {}", changed_.front(), doing));
    const activity::Progress progress(doing);
    if (!shown_.empty()) cluster_.begin_change();
    const ObjectFindings stopped = deploy(cluster_, live, components, action);
    const bool is_upgrade = &live == &after_;
    for (const auto& [name, evidence] : observe_components(cluster_, live, stopped)) {
      shown_.push_back(is_upgrade ? evidence.with("health", new_health_failures(evidence))
                                  : evidence.without("health").without("pins").without("work"));
      if (action == Action::upgrade && !is_upgrade) append(old_health_, evidence["health"].items());
      for (const Value& problem : evidence["problems"].items()) note(kube::object_finding_from(problem), doing, action);
    }
    return stopped.empty();
  }

  Value new_health_failures(const Value& evidence) const {
    Values failures = evidence["health"].items();
    std::erase_if(failures, [&](const Value& each) {
      return std::ranges::any_of(old_health_, [&](const Value& old) { return old["subject"] == each["subject"]; });
    });
    return Value::list(std::move(failures));
  }

  void note(ObjectFinding fault, const std::string& doing, Action action) {
    const auto is_same = [&](const ObjectFinding& other) {
      return other.code == fault.code && other.object == fault.object && other.subject == fault.subject;
    };
    if (fault.code == "deploy-failed") {
      fault = {.code = "simulation-failed",
               .component = fault.component,
               .what = fmt::format("{} failed: {} {}", doing, fault.object, fault.what),
               .subject = doing,
               .advice = "change the values, or choose another version"};
    } else if (fault.code != "model-differs") {
      fault.what = fmt::format("(after {}) {}", doing, fault.what);
      // Few operators promise that they can be rolled back.
      fault.is_minor = fault.is_minor || action == Action::roll_back;
    }
    const bool is_old = std::ranges::any_of(old_faults_, is_same) && fault.code != "model-differs";
    const bool is_of_old_model = fault.code == "model-differs" && action == Action::roll_back;
    if (!is_old && !is_of_old_model && std::ranges::none_of(faults_, is_same)) faults_.push_back(std::move(fault));
  }

  // Helm never upgrades crds/. The harness does where the bundle would, or a hook or operator that does not run may.
  void apply_crds() {
    for (const install::InstalledComponent* installed : after_.stack.components) {
      const LiveComponent* live = after_.plan.component(installed->name());
      if (!has(changed_, installed->name()) || live == nullptr || is_gitops(cluster_.settings().deployer)) continue;
      const auto is_modelled = [&](const kube::Object& object) {
        return after_.plan.modelled.contains(
            kube::id_of(object.kind(), installed->namespace_of(object), object.name()));
      };
      if (!installed->component->owns_crds() && !live->controllers.empty() &&
          std::ranges::none_of(installed->objects, is_modelled))
        continue;
      for (const kube::Object& object : installed->objects) {
        if (object.is_in_crds_folder()) apply_crd(object.document(), installed->name());
      }
    }
  }

  void apply_crd(const Value& written, const std::string& component) {
    constexpr int conflict = 409;
    cluster::Api& api = cluster_.api();
    const Value crd = cluster::installable(written);
    cluster::Reply reply = api.create(crd);
    if (reply.status == conflict) reply = api.send("PATCH", api.path_of(crd), Value::map({{"spec", crd["spec"]}}));
    if (reply.ok()) return cluster::wait_for_kind(api, crd);
    note({.code = "deploy-failed",
          .component = component,
          .object = kube::id_of(crd),
          .what = "is refused: " + reply.message()},
         "applying the crds/ of " + version_in(after_), Action::upgrade);
  }

  ClusterState state_of(const LiveStack& live) {
    ClusterState state;
    for (const operators::ReleaseObject& each : live.stack.content.objects) {
      const bool is_installed = has(live.installs(), each.component);
      if (const Value found = is_installed ? cluster_.get(each.object) : Value(); found.exists())
        state.installed.push_back({found, each.component});
    }
    const operators::Effects& expected = expected_effects(live.stack);
    for (const LiveComponent* component : live.judged) {
      if (is_real_on_both_sides(component->name)) {
        for (const Value& object : cluster_.made_by(component->name)) state.made.push_back({object, component->name});
        continue;
      }
      for (const operators::Made& made : expected.made) {
        if (made.cause.operator_component == component->name && !made.is_probe)
          state.made.push_back({made.object, component->name});
      }
    }
    return state;
  }

  // What a model makes and what an operator makes differ in much that no upgrade changes.
  bool is_real_on_both_sides(const std::string& name) const {
    const auto is_real = [&](const LiveStack* live) {
      const LiveComponent* component = live->plan.component(name);
      return component != nullptr && std::ranges::any_of(component->models, [&](const auto* model) {
               return component->runs_operator_of(*model);
             });
    };
    return is_real(&before_) && is_real(&after_);
  }

  const LiveStack& before_;
  const LiveStack& after_;
  Strings changed_;
  tools::Log log_;
  LiveCluster cluster_;
  Values shown_;
  ObjectFindings faults_;
  ObjectFindings old_faults_;
  Values old_health_;
};

bool runs_controller(const LivePlan& plan, const std::string& name) {
  return plan.component(name) != nullptr && !plan.component(name)->controllers.empty();
}

class UpgradeTrial {
 public:
  UpgradeTrial(const Stack& before, const Stack& after, const std::string& moved, const UpgradeOptions& options)
      : before_(before), after_(after), changed_(changed_components(before, after, moved)), options_(options) {}

  charts::SimulatedUpgrade run(const install::ReleaseRenderer& renderer) {
    const std::string& moved = changed_.front();
    plan_with(options_.images);
    const bool is_real = runs_controller(old_plan_, moved) && runs_controller(new_plan_, moved);
    std::string lack = is_real ? "" : lack_of_controller();
    // Half of it for real would blame the one side for what the other's model leaves out.
    if (!is_real && has_controller(after_, moved) && !is_gitops(options_.deployer)) plan_with(no_images_);
    LiveSettings settings{.images = &options_.images, .renderer = &renderer, .deployer = options_.deployer};
    if (lack.empty() || !options_.is_of_change) lack += prepare_sandbox(settings);
    if (!lack.empty() && has_controller(after_, moved))
      outcome_.not_covered = {fmt::format("the upgrade through the real controller of {}, since {}", moved, lack)};
    if (!lack.empty() && options_.is_of_change) return outcome_;

    settings.programs = require_programs(options_.log, after_.kubernetes);
    describe(evidence_with(settings));
    return outcome_;
  }

 private:
  void plan_with(const sandbox::ImageStore& images) {
    old_plan_ = plan_live(before_, {images, options_.deployer, changed_});
    new_plan_ = plan_live(after_, {images, options_.deployer, changed_});
    if (!options_.insists_on_images) return;
    append(outcome_.findings, old_plan_.gaps);
    append(outcome_.findings, new_plan_.gaps);
  }

  std::string lack_of_controller() const {
    for (const LivePlan* plan : {&new_plan_, &old_plan_}) {
      for (const auto& [id, why] : plan->modelled) {
        if (!id.starts_with("Job ") && contains(id, " " + after_.content.namespaces.at(changed_.front()) + "/"))
          return why;
      }
    }
    return "one of its versions has none";
  }

  // Returns why there is none, if that is no error.
  std::string prepare_sandbox(LiveSettings& settings) {
    const auto runs_something = [](const LiveComponent& each) { return each.digests.size() > 0; };
    const bool needs_one = is_gitops(options_.deployer) || std::ranges::any_of(old_plan_.components, runs_something) ||
                           std::ranges::any_of(new_plan_.components, runs_something);
    try {
      if (needs_one) settings.bwrap = require_sandbox(options_.log);
      return "";
    } catch (const Error& error) {
      if (options_.insists_on_images || is_gitops(options_.deployer)) throw;
      plan_with(no_images_);
      return error.what();
    }
  }

  Value evidence_with(const LiveSettings& settings) const {
    const LiveStack before = with_judged(before_, old_plan_, changed_);
    const LiveStack after = with_judged(after_, new_plan_, changed_);
    evidence::Key key;
    key.add("tools", versions_of(settings.programs))
        .add("deployer", is_gitops(settings.deployer) ? images_of_deployer(settings) : Value());
    for (const LiveStack* side : {&before, &after}) {
      for (const LiveComponent* component : side->judged) key.add("component", component->key);
    }
    const evidence::Store store("live");
    if (Value stored = options_.is_of_change ? store.get(key.str()) : Value(); stored.exists()) return stored;

    const process::CleanupOnInterrupt cleanup;
    Value shown = UpgradeRun(settings, before, after, changed_, options_.log).run();
    if (is_worth_keeping(shown)) store.put("upgrade", key.str(), shown);
    return shown;
  }

  void describe(const Value& evidence) {
    const Findings findings = live_findings(after_, evidence.without("modelled"));
    if (options_.is_of_change && !evidence["isInstalled"].is_true()) {
      outcome_.not_covered = {fmt::format("the upgrade of {}, since the base does not install: {}", changed_.front(),
                                          findings.front().message)};
      return;
    }
    append(outcome_.findings, findings);
    outcome_.recipe = after_.name;
    outcome_.has_failed =
        std::ranges::any_of(findings, [](const Finding& each) { return each.code == "simulation-failed"; });
    outcome_.is_real = evidence["ran"].size() > 0;
    outcome_.basis = live_basis(merged_evidence({evidence_of_plan(new_plan_), evidence.without("isInstalled")}));
    outcome_.basis.insert(outcome_.basis.begin(),
                          fmt::format("The upgrade of {} was tried in {}", join(changed_, " with "), after_.name));
  }

  const Stack& before_;
  const Stack& after_;
  Strings changed_;
  const UpgradeOptions& options_;
  const sandbox::ImageStore no_images_{"none"};
  LivePlan old_plan_;
  LivePlan new_plan_;
  charts::SimulatedUpgrade outcome_;
};

}  // namespace

charts::SimulatedUpgrade simulate_upgrade(const charts::Pair& pair, const Suite& before, const Suite& after,
                                          const UpgradeOptions& options) {
  const std::string& name = pair.after->name();
  const tree::Criteria query = after.query_for(pair.recipes);
  const Stack old_stack = before.stack_with(query, name, *pair.before->chart);
  const Stack new_stack = after.stack_with(query, name, *pair.after->chart);
  for (const Stack* stack : {&old_stack, &new_stack}) {
    const bool has_it =
        stack->can_run() && stack->plan->component(name) != nullptr && !stack->content.incomplete.contains(name);
    if (has_it && (stack->gaps.empty() || !is_gitops(options.deployer))) continue;
    if (options.is_of_change)
      return {.not_covered = {
                  fmt::format("the upgrade of {} on a cluster, since {} is not bundled with it", name, stack->name)}};
    if (stack->gaps.empty())
      cannot_run("not-examined", fmt::format("the bundle of {} leaves {} out", stack->name, name));
    return {.findings = stack->gaps};
  }
  if (options.is_of_change && !has_controller(new_stack, name)) return {};
  charts::SimulatedUpgrade outcome =
      UpgradeTrial(old_stack, new_stack, name, options).run(after.workspace().renderer(new_stack.kubernetes));
  for (Finding& finding : outcome.findings) finding.recipes = pair.recipes;
  return outcome;
}

}  // namespace aicr::kwok
