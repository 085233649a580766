#include "simulators/kwok/live_plan.h"

#include <algorithm>

#include "harness/kube/operators/inventory.h"
#include "harness/support/base/parallel.h"
#include "harness/support/yaml/json.h"
#include "harness/verdict/codes/codes.h"
#include "simulators/kwok/bring_up.h"
#include "simulators/kwok/control_plane.h"

namespace aicr::kwok {
namespace {

using kube::Object;
using operators::Model;
using operators::ReleaseObject;

std::string kind_and_group(const Value& object) { return object["kind"].text() + "." + Object(object).group(); }

std::string kind_defined_by(const Value& crd) {
  return crd["spec"]["names"]["kind"].text() + "." + crd["spec"]["group"].text();
}

bool is_run_by(const Model& model, const Value& workload) {
  return Object(workload).is_lasting_workload() &&
         std::ranges::any_of(model.runs, [&](const auto& each) { return operators::is_selected(workload, each); });
}

const Model* model_that_runs(const Stack& stack, const Value& workload) {
  const auto& all = stack.models->all();
  const auto found = std::ranges::find_if(all, [&](const auto& model) { return is_run_by(*model, workload); });
  return found == all.end() ? nullptr : found->get();
}

bool is_hook_job(const Object& object) {
  const auto is_of_rollout = [](const std::string& phase) {
    return !phase.ends_with("-delete") && !phase.starts_with("test");
  };
  return object.kind() == "Job" && std::ranges::any_of(object.hook_words(), is_of_rollout);
}

bool needs_its_node(const Object& workload) {
  const Value& spec = workload.pod_template()["spec"];
  const auto is_of_host = [](const Value& volume) { return volume["hostPath"].exists(); };
  const auto is_privileged = [](const Value& container) {
    return container["securityContext"]["privileged"].is_true();
  };
  return spec["hostPID"].is_true() || std::ranges::any_of(spec["volumes"].items(), is_of_host) ||
         std::ranges::any_of(workload.containers(), is_privileged);
}

bool is_matched_by_webhook(const Value& configuration, const Object& object) {
  const std::string kind = lower(object.kind());
  const auto names_it = [&](const Value& resource) {
    return resource.text().starts_with('*') || resource.text().starts_with(without_suffix(kind, "y"));
  };
  for (const Value& hook : configuration["webhooks"].items()) {
    for (const Value& rule : hook["rules"].items()) {
      if (matches_any(rule["apiGroups"], object.group()) && std::ranges::any_of(rule["resources"].items(), names_it))
        return true;
    }
  }
  return false;
}

// Serving a real schema costs the API server seconds.
Value light_copy_of(const Value& crd) {
  const Value& spec = crd["spec"];
  const Value open =
      kube::open_crd(spec["names"].with("apiVersion", spec["group"].text() + "/v1").with("scope", spec["scope"]));
  Values versions;
  for (const Value& version : spec["versions"].items()) {
    const Value& any = open["spec"]["versions"].items().front();
    versions.push_back(
        any.with("name", version["name"]).with("served", version["served"]).with("storage", version["storage"]));
  }
  return yaml::set_path(open, {"spec", "versions"}, Value::list(std::move(versions)));
}

class LivePlanner {
 public:
  LivePlanner(const Stack& stack, const LiveScope& scope)
      : stack_(stack), scope_(scope), objects_(stack.content.objects), expected_(expected_effects(stack)) {}

  LivePlan run() {
    for (const bundle::Component* component : stack_.plan->components) all_.push_back({.name = component->name});
    Strings wanted = scope_.deployer ? Strings() : scope_.components;
    if (wanted.empty()) {
      for (const LiveComponent& each : all_) wanted.push_back(each.name);
    }
    for (LiveComponent& each : all_) note_kinds(each);
    // What a wanted component needs may be of any other that has a controller.
    Strings concerned = wanted;
    for (const std::string& name : wanted)
      append(concerned,
             installs_of(named(name), [&](const std::string& other) { return has_controller(stack_, other); }));
    for (LiveComponent& each : all_) {
      if (has(concerned, each.name) && !stack_.content.incomplete.contains(each.name)) choose_workloads(each);
    }

    for (LiveComponent& each : all_) {
      const bool is_asked_for = scope_.deployer || has(scope_.components, each.name);
      if (each.controllers.empty() && each.hooks.empty() && !is_asked_for) continue;
      each.installs = scope_.deployer ? wanted : installs_of(each, [&](const std::string& other) {
        return !named(other).controllers.empty();
      });
      add_stand_ins(each);
      each.key = key_of(each);
      plan_.components.push_back(each);
    }
    return std::move(plan_);
  }

 private:
  const LiveComponent& named(const std::string& name) const {
    return *std::ranges::find(all_, name, &LiveComponent::name);
  }

  void note_kinds(LiveComponent& component) const {
    for (const ReleaseObject& each : objects_) {
      if (each.component != component.name) continue;
      if (Object(each.object).is_crd()) add_once(component.kinds, kind_defined_by(each.object));
      const Model* model = model_that_runs(stack_, each.object);
      for (const operators::Rule& rule : model == nullptr ? std::span<const operators::Rule>() : model->rules) {
        if (!rule.subject.group.empty()) add_once(component.kinds, rule.subject.kind + "." + rule.subject.group);
      }
    }
  }

  // Empty if it can run.
  std::string lack_of_images(LiveComponent& component, const Value& workload, const std::vector<const Model*>& models) {
    if (scope_.images.is_empty()) return "no images are used";
    Value digests = component.digests;
    for (const Value& container : containers_to_run(workload, models)) {
      const std::string& reference = container["image"].text();
      try {
        const sandbox::Image* image = scope_.images.find(reference);
        if (image == nullptr) return fmt::format("{} is not among the {}", reference, scope_.images.describe());
        digests = digests.with(reference, image->digest);
      } catch (const Error& error) {
        Finding gap = error.gaps().front();
        gap.component = component.name;
        gap.where = stack_.plan->component(component.name)->ref["version"].where();
        plan_.gaps.push_back(std::move(gap));
        return reference + " cannot be had";
      }
    }
    component.digests = digests;
    return "";
  }

  // As a webhook's pod does for the certificate that cert-manager issues.
  std::string lack_of_maker(const Value& workload) const {
    for (const Value& volume : Object(workload).pod_template()["spec"]["volumes"].items()) {
      const std::string secret =
          kube::id_of("Secret", workload["metadata"]["namespace"].text(), volume["secret"]["secretName"].text());
      for (const operators::Made& made : expected_.made) {
        if (kube::id_of(made.object) == secret && plan_.modelled.contains(operator_of(made)))
          return fmt::format("it needs a Secret from {}, which is modelled", made.cause.model);
      }
    }
    return "";
  }

  std::string operator_of(const operators::Made& made) const {
    const auto found = expected_.operators.find(kube::id_of(made.cause.resource));
    return found == expected_.operators.end() ? "" : found->second;
  }

  bool choose_controller(LiveComponent& component, const Value& workload) {
    const Model* model = model_that_runs(stack_, workload);
    if (model == nullptr || workload["spec"]["replicas"] == Value::integer(0)) return true;
    std::string lack = lack_of_maker(workload);
    if (lack.empty()) lack = lack_of_images(component, workload, {model});
    if (!lack.empty()) {
      plan_.modelled[kube::id_of(workload)] = lack;
      return false;
    }
    component.controllers.push_back(workload);
    if (std::ranges::find(component.models, model) == component.models.end()) component.models.push_back(model);
    return true;
  }

  void choose_hook(LiveComponent& component, const Object& job, bool controllers_run) {
    const auto leaves_it_out = [&](const auto& model) {
      return matches_any(model->document["live"]["without"], job.name());
    };
    std::string lack;
    if (!controllers_run) lack = "its controller is modelled";
    if (needs_its_node(job)) lack = "it needs its node";
    if (std::ranges::any_of(stack_.models->all(), leaves_it_out)) lack = "a model leaves it out";
    if (lack.empty()) lack = lack_of_images(component, job.document(), component.models);
    if (lack.empty()) return component.hooks.push_back(job.document());
    plan_.modelled[job.id()] = lack;
  }

  void choose_workloads(LiveComponent& component) {
    bool controllers_run = true;
    for (const ReleaseObject& each : objects_) {
      if (each.component == component.name)
        controllers_run = choose_controller(component, each.object) && controllers_run;
    }
    for (const ReleaseObject& each : objects_) {
      if (each.component == component.name && is_hook_job(Object(each.object)))
        choose_hook(component, Object(each.object), controllers_run);
    }
    for (const operators::Made& made : expected_.made) {
      const auto has_made_it = [&](const Model* model) {
        return model->name == made.cause.model && component.runs_operator_of(*model);
      };
      if (made.cause.operator_component == component.name && !made.is_probe &&
          std::ranges::any_of(component.models, has_made_it))
        choose_controller(component, made.object);
    }
  }

  // Whether the component's controllers read this object of another, are asked about it, or get rights from it.
  bool is_input(const LiveComponent& component, const ReleaseObject& other, const Values& webhooks) const {
    const std::string& space = stack_.content.namespaces.at(component.name);
    const Object object(other.object);
    const auto is_of_its_namespace = [&](const Value& each) { return each["namespace"].text() == space; };
    const auto asks_about_it = [&](const Value& each) { return is_matched_by_webhook(each, object); };
    return component.serves(other.object) || (object.is_crd() && has(component.kinds, kind_defined_by(other.object))) ||
           (is_of_its_namespace(object["metadata"]) && has({"ConfigMap", "Secret", "ServiceAccount"}, object.kind())) ||
           std::ranges::any_of(object["subjects"].items(), is_of_its_namespace) ||
           std::ranges::any_of(webhooks, asks_about_it);
  }

  Strings installs_of(const LiveComponent& component, const std::function<bool(const std::string&)>& is_run) const {
    Strings names{component.name};
    Values webhooks;  // Only what comes after them meets them.
    for (const ReleaseObject& each : objects_) {
      if (each.component == component.name && each.object["webhooks"].exists()) webhooks.push_back(each.object);
      if (!has(names, each.component) && is_run(component.name) && is_input(component, each, webhooks))
        names.push_back(each.component);
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
      for (const ReleaseObject& each : objects_) {
        if (each.component != names[i]) continue;
        for (const LiveComponent& other : all_) {
          if (other.serves(each.object) && is_run(other.name)) add_once(names, other.name);
        }
      }
      for (const ReleaseObject& each : objects_) {
        if (Object(each.object).is_crd() && has(named(names[i]).kinds, kind_defined_by(each.object)))
          add_once(names, each.component);
      }
    }
    std::erase_if(names, [&](const std::string& name) { return stack_.content.incomplete.contains(name); });
    sort_unique(names);
    return names;
  }

  void add_stand_ins(LiveComponent& component) const {
    Strings groups;
    for (const ReleaseObject& each : objects_) {
      if (!has(component.installs, each.component)) continue;
      add_once(groups, Object(each.object).group());
      for (const Value& rule : each.object["rules"].items()) append(groups, rule["apiGroups"].item_texts());
      // Whether a kind is missing is for the proof of the order to say.
      const auto defines_it = [&](const ReleaseObject& other) {
        return Object(other.object).defines(Object(each.object));
      };
      if (!Object(each.object).is_built_in() && stack_.content.platform_definitions.empty() &&
          std::ranges::none_of(objects_, defines_it))
        component.stand_ins.push_back(
            kube::open_crd(each.object.with("plural", lower(each.object["kind"].text()) + "s").without("scope")));
    }
    for (const ReleaseObject& each : objects_) {
      if (has(component.installs, each.component)) continue;
      if (Object(each.object).is_crd() && has(groups, each.object["spec"]["group"].text()))
        component.stand_ins.push_back(light_copy_of(each.object));
      if (has({"PriorityClass", "RuntimeClass"}, each.object["kind"].text()))
        component.stand_ins.push_back(each.object);
    }
  }

  // Nodes count only by what the models make of them, so that services and accelerators share a run.
  std::string key_of(const LiveComponent& component) const {
    evidence::Key key;
    key.add("component", component.name)
        .add("kubernetes", stack_.kubernetes)
        .add("stand-ins", Value::list(component.stand_ins));
    key.add("limits critical pods", Value::boolean(limits_critical_pods(stack_.criteria[tree::service])));
    if (scope_.deployer) key.add("bundle", bundle_digest_).add("deployer", scope_.deployer->name);
    for (const install::InstalledComponent* installed : stack_.components) {
      if (!has(component.installs, installed->name())) continue;
      key.add(installed->name(), stack_.component_digests.at(installed->name()))
          .add("images", named(installed->name()).digests);
      // The digest of a render leaves out what its Secrets hold, which a real controller reads.
      const auto is_secret = [](const Object& object) { return object.kind() == "Secret"; };
      if (std::ranges::any_of(installed->objects, is_secret)) key.add("values", installed->component->values.all);
      for (const Model* model : named(installed->name()).models) key.add("model", model->digest);
    }
    for (const operators::Made& made : expected_.made) {
      if (made.cause.operator_component == component.name || made.object["kind"].text().ends_with("Class"))
        key.add("made", made.object);
    }
    const auto has_work = [](const Model* model) { return !model->work.empty(); };
    const auto offers_gpus = [](const operators::Machine& machine) { return node_of(machine).gpus().exists(); };
    if (std::ranges::any_of(component.models, has_work))
      key.add("GPUs", Value::boolean(std::ranges::any_of(expected_.machines, offers_gpus)));
    return key.str();
  }

  const Stack& stack_;
  const LiveScope& scope_;
  const std::vector<ReleaseObject>& objects_;
  const operators::Effects& expected_;
  std::string bundle_digest_ = scope_.deployer ? stack_.install_digest(*scope_.deployer) : "";
  std::vector<LiveComponent> all_;
  LivePlan plan_;
};

}  // namespace

bool LiveComponent::runs_operator_of(const Model& model) const {
  return std::ranges::any_of(controllers,
                             [&](const Value& each) { return operators::is_selected(each, model.workload); });
}

bool LiveComponent::serves(const Value& object) const { return has(kinds, kind_and_group(object)); }

const LiveComponent* LivePlan::component(std::string_view name) const {
  const auto found = std::ranges::find(components, name, &LiveComponent::name);
  return found == components.end() ? nullptr : &*found;
}

// Not by the workload's name, which under Flux is another than in the render.
const LiveComponent* LivePlan::owner_of(const Value& pod, const std::string& workload) const {
  const Value metadata = pod["metadata"].with("name", after_last(workload, '/'));
  const Value whole = Value::map({{"apiVersion", "apps/v1"},
                                  {"kind", split(workload, ' ').front()},
                                  {"metadata", metadata},
                                  {"spec", Value::map({{"template", pod}})}});
  const auto is_beside = [&](const Value& other) { return other["metadata"]["namespace"] == metadata["namespace"]; };
  const auto is_its_hook = [&](const Value& job) {
    const Value image = Object(job).containers().back()["image"];
    return whole["kind"] == job["kind"] && is_beside(job) && image == Object(pod).containers().back()["image"];
  };
  const auto runs_it = [&](const Model* model) { return is_run_by(*model, whole); };
  if (modelled.contains(workload)) return nullptr;
  for (const LiveComponent& each : components) {
    const bool is_its_controller =
        std::ranges::any_of(each.models, runs_it) && std::ranges::any_of(each.controllers, is_beside);
    if (is_its_controller || std::ranges::any_of(each.hooks, is_its_hook)) return &each;
  }
  return nullptr;
}

bool LivePlan::runs(const std::string& workload) const {
  const auto is_it = [&](const Value& each) { return kube::id_of(each) == workload; };
  return std::ranges::any_of(components,
                             [&](const LiveComponent& each) { return std::ranges::any_of(each.controllers, is_it); });
}

LivePlan plan_live(const Stack& stack, const LiveScope& scope) { return LivePlanner(stack, scope).run(); }

Values containers_to_run(const Value& workload, const std::vector<const Model*>& models) {
  Values containers = Object(workload).containers();
  for (const Model* model : models) {
    std::erase_if(containers, [&](const Value& each) {
      return matches_any(model->document["live"]["without"], each["name"].text());
    });
  }
  return containers;
}

bool has_controller(const Stack& stack, const std::string& component) {
  return std::ranges::any_of(stack.content.objects, [&](const ReleaseObject& each) {
    return each.component == component && model_that_runs(stack, each.object) != nullptr;
  });
}

}  // namespace aicr::kwok
