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
#include "simulators/kwok/recipes.h"

namespace aicr::kwok {

constexpr std::string_view scenario_component = "the scenario";

struct Stack {
  std::string name;
  std::string reach;        // The same, unless no overlay names the recipe.
  bool is_general = false;  // As its RecipeQuery.
  std::string kubernetes;   // The version that is asked for; empty for the pinned one.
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
  std::string digest;                                    // Of that, and of the criteria.
  std::map<std::string, std::string> component_digests;  // The part of it that each component gives.

  const operators::Models* models = &operators::Models::built_in();
  const health::Checks* checks = nullptr;
  BareCluster bare;
  Strings doubled_software;  // What the provider runs by default too, and nothing in the recipe says to switch off.
  install::InstalledComponents components;
  install::ClusterContent content;
  cluster::WorkloadSet set;              // What the scheduler and admission read of that.
  Strings accelerated_components;        // The registry gives them GPU paths only.
  Values left_out;                       // The refs of components that the recipe switches off.
  std::vector<cluster::Workload> extra;  // The scenario's own, which come once the bundle is in.
  Values extra_objects;                  // The scenario's other objects.

  // What operators do with the GPU nodes tainted, if each pod goes where its own rules say. Bringing it up fills it in.
  std::shared_ptr<Lazy<operators::Effects>> expected = std::make_shared<Lazy<operators::Effects>>();

  // Of `digest`, and of all else that an install by helm reads: every value, and the deployer's files.
  std::string install_digest(const bundle::Deployer& deployer) const;
  bool can_run() const { return plan && !lacks_profile; }
  bool has_scenario_objects() const { return !extra.empty() || !extra_objects.empty(); }
};

// Safe to use from several threads.
class StackMaker {
 public:
  StackMaker(const install::Workspace& workspace, const Profiles& profiles);

  // Throws Error for a name that is no recipe.
  const RecipeQuery& query_named(const std::string& recipe, const scenario::Scenario& scenario) const;
  RecipeQuery query_numbered(std::size_t query) const;
  // These two throw Error only for a bad scenario or model.
  Stack make(const std::string& name, const RecipeQuery& recipe, const scenario::Scenario& scenario,
             const std::string& kubernetes) const;
  // From a plan that was made elsewhere.
  Stack make(const std::string& name, const bundle::Plan& plan, const scenario::Scenario& scenario,
             const std::string& kubernetes) const;

 private:
  void complete(Stack& made) const;
  void add_provider_software(Stack& made) const;
  // Adds what each component installs to `key`.
  void install_components(Stack& made, evidence::Key& key) const;
  // What its operators would supply if every pod ran.
  const std::vector<operators::Supply>& supplies_of(const Stack& made) const;

  const install::Workspace& workspace_;
  const tree::Catalog& catalog_;
  const Profiles& profiles_;
  health::Checks checks_;
  std::map<std::string, RecipeQuery> queries_;
  // Many recipes install the same.
  mutable Memo<const install::InstalledComponent*, std::string> digests_;
  mutable Memo<std::string, install::ClusterContent> contents_;
  mutable Memo<std::string, std::vector<operators::Supply>> supplies_;
};

}  // namespace aicr::kwok
