// One recipe under one scenario, worked out as far as it can be without a cluster.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/install/workspace.h"
#include "harness/kube/cluster/judge.h"
#include "harness/kube/health/health.h"
#include "harness/verdict/evidence/evidence.h"
#include "simulators/kwok/profiles.h"

namespace aicr::kwok {

constexpr std::string_view scenario_component = "the scenario";

struct Stack {
  std::string name;
  tree::Criteria criteria;
  Location overlay;  // Unknown for a plan made elsewhere.
  const scenario::Scenario* scenario = nullptr;
  const bundle::Options* options = nullptr;  // The scenario's for this recipe; null for a plan made elsewhere.
  std::optional<bundle::Plan> plan;          // None if the recipe could not be bundled.

  bool lacks_profile = false;
  Findings gaps;  // If only some charts cannot be had or rendered, the rest is still tried.
  kube::ObjectFindings not_simulated;
  Findings remarks;  // Stated limits that have a line of the tree.
  // Of all that a simulation reads: objects, charts, models, health checks, scenario and nodes. Stacks with equal ones
  // share a run. It is the same in any checkout.
  std::string work_key;
  std::string digest;  // Of that, and of the criteria.

  const operators::Models* models = &operators::Models::built_in();
  const health::Checks* checks = nullptr;
  BareCluster bare;
  install::InstalledComponents components;
  install::ClusterContent content;
  cluster::WorkloadSet set;              // What the scheduler and admission read of that.
  Strings accelerated_components;        // The registry gives them GPU paths only.
  Values left_out;                       // The refs of components that the recipe switches off.
  std::vector<cluster::Workload> extra;  // The scenario's own, which come once the bundle is in.
  Values extra_objects;                  // The scenario's other objects.

  // Of that, and of all else that an install by helm reads: every value, and the deployer's files.
  std::string install_digest(const bundle::Deployer& deployer) const;
  bool can_run() const { return plan && !lacks_profile; }
  bool has_scenario_objects() const { return !extra.empty() || !extra_objects.empty(); }
};

struct NamedQuery {
  const tree::Layer* overlay;
  tree::Criteria query;
};

// The named recipes that have a service, sorted. Those that the policy excludes are not among them.
Strings recipes_with_service(const install::Workspace& workspace);

// Safe to use from several threads.
class StackMaker {
 public:
  StackMaker(const install::Workspace& workspace, const Profiles& profiles);

  // Throws Error only for a name that is no recipe with a service, or a bad scenario.
  Stack make(const std::string& recipe, const scenario::Scenario& scenario) const;
  // Of any query of the matrix that has a service.
  Stack make(std::size_t query, const scenario::Scenario& scenario) const;
  // From a plan that was made elsewhere.
  Stack make(const std::string& name, const bundle::Plan& plan, const scenario::Scenario& scenario) const;

 private:
  Stack make(const std::string& name, const NamedQuery& named, const scenario::Scenario& scenario) const;
  void complete(Stack& made) const;
  void add_provider_software(Stack& made) const;
  // Adds what each component installs to `key`.
  void install_components(Stack& made, evidence::Key& key) const;

  const install::Workspace& workspace_;
  const tree::Catalog& catalog_;
  const Profiles& profiles_;
  health::Checks checks_;
  std::map<std::string, NamedQuery> queries_;
};

}  // namespace aicr::kwok
