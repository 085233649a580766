// One recipe under one scenario, worked out as far as it can be without a cluster.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/kube/cluster/judge.h"
#include "harness/kube/health/health.h"
#include "harness/kube/helm/library.h"
#include "harness/kube/helm/renderer.h"
#include "harness/kube/object/object.h"
#include "harness/recipe/scenario/bundler.h"
#include "simulators/kwok/objects.h"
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
  Values platform_definitions;                      // The CRDs that the service brings.
  std::vector<operators::ReleaseObject> installed;  // Every object of its releases, in their order.
  cluster::WorkloadSet set;                         // Those of them that the scheduler and admission read.
  Strings accelerated_components;                   // The registry gives them GPU paths only.
  Strings unrendered;                               // Components whose objects are not known.
  Strings unmodelled;                               // The ids of custom resources that no model covers.
  Values left_out;                                  // The refs of components that the recipe switches off.
  std::vector<cluster::Workload> extra;             // The scenario's own, which come once the bundle is in.
  Values extra_objects;                             // The scenario's other objects.

  // Of that, and of all else that an install by helm reads: every value, and the deployer's files.
  std::string install_digest(const bundle::Deployer& deployer) const;
  bool can_run() const { return plan && !lacks_profile; }
  bool has_scenario_objects() const { return !extra.empty() || !extra_objects.empty(); }
  // `object` has its namespace written in.
  void add_object(const Value& object, const std::string& component);
};

// Whether charts and Kustomize targets that are not at hand are downloaded.
enum class Downloads { allowed, none };

struct NamedQuery {
  const tree::Layer* overlay;
  tree::Criteria query;
};

// The named recipes that have a service, sorted.
Strings recipes_with_service(const tree::Catalog& catalog);

// Safe to use from several threads.
class StackMaker {
 public:
  StackMaker(const tree::Catalog& catalog, const Profiles& profiles, operators::Models models,
             const helm::Library& library, const helm::Renderer& renderer, bundle::KustomizeBuilder build_kustomize,
             Downloads downloads);

  // Throws Error only for a name that is no recipe with a service, or a bad scenario.
  Stack make(const std::string& recipe, const scenario::Scenario& scenario) const;
  // From a plan that was made elsewhere.
  Stack make(const std::string& name, const bundle::Plan& plan, const scenario::Scenario& scenario) const;

  // How many distinct charts and values have been rendered, or read from the cache.
  std::size_t render_count() const { return render_count_; }

 private:
  struct Rendered {
    Values objects;
    std::string digest;
  };

  void complete(Stack& made) const;
  void add_provider_software(Stack& made) const;
  const fs::path& chart_of(const bundle::Component& component) const;
  const Rendered& render(const bundle::Release& release) const;
  // Returns the digest of all that the release installs.
  std::string add_release(Stack& made, const bundle::Release& release) const;

  const tree::Catalog& catalog_;
  const Profiles& profiles_;
  operators::Models models_;
  health::Checks checks_;
  ObjectReader reader_;
  const helm::Library& library_;
  const helm::Renderer& renderer_;
  bundle::KustomizeBuilder build_kustomize_;
  Downloads downloads_;
  std::map<std::string, NamedQuery> queries_;
  mutable Memo<std::string, std::unique_ptr<const scenario::Bundler>> bundlers_;
  mutable Memo<std::string, Rendered> renders_;
  mutable Memo<std::string, std::string> chart_digests_;
  mutable Memo<Value, std::string, yaml::DataHash> render_keys_;
  mutable std::atomic<std::size_t> render_count_ = 0;
};

}  // namespace aicr::kwok
