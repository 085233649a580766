// Which of a stack's workloads run from their images, and what must be installed with each.
#pragma once

#include "harness/kube/operators/model.h"
#include "simulators/kwok/stack.h"
#include "simulators/sandbox/image_store.h"

namespace aicr::kwok {

// A component of which something runs. It is what recipes share a run of.
struct LiveComponent {
  std::string name{};
  std::vector<const operators::Model*> models{};  // Those that name a controller of it that runs.
  Values controllers{};                           // The workloads that run: installed ones, and those that models make.
  Values hooks{};
  Value digests = Value::map({});  // Of their images.
  Strings kinds{};                 // Those that it serves, as "Kind.group".
  Strings installs{};              // Itself, what gives it input, and what all those need.
  Values stand_ins{};              // What it may look for of the other components: CRDs and classes.
  std::string key{};               // Of all that its run rests on.

  // Whether the operator of this model runs, and not only a webhook of it.
  bool runs_operator_of(const operators::Model& model) const;
  bool serves(const Value& object) const;
};

struct LivePlan {
  std::vector<LiveComponent> components{};
  std::map<std::string, std::string> modelled{};  // Why each other controller and hook does not run, by its id.
  Findings gaps{};                                // For images that cannot be had.

  const LiveComponent* component(std::string_view name) const;
  // That to which a pod of this workload belongs, if it is one to run.
  const LiveComponent* owner_of(const Value& pod, const std::string& workload) const;
  bool runs(const std::string& workload) const;
};

struct LiveScope {
  const sandbox::ImageStore& images;
  // With one, the whole recipe is installed, as that deployer does it.
  std::optional<bundle::Deployer> deployer{};
  // If given: only these components, and what they need. They are listed even if nothing of them runs.
  Strings components{};
};

// Pulls the images that it finds. The plan points into the stack.
LivePlan plan_live(const Stack& stack, const LiveScope& scope);

// Those of a workload that run, which are all but the ones that its models go `without`.
Values containers_to_run(const Value& workload, const std::vector<const operators::Model*>& models);
// Whether the component has a workload that some model would run.
bool has_controller(const Stack& stack, const std::string& component);

}  // namespace aicr::kwok
