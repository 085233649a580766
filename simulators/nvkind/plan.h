// What one GPU run is to do: its scenario, checked and with defaults filled in, and the bundle to deploy.
#pragma once

#include <chrono>
#include <tuple>

#include "harness/checks/gpu_host/driver.h"
#include "harness/checks/gpu_host/record.h"
#include "harness/checks/nccl/requirement.h"
#include "harness/kube/operators/models.h"
#include "harness/recipe/resolve/recipe.h"
#include "harness/recipe/scenario/scenario.h"

namespace aicr::nvkind {

// The content of data/tools.yaml, data/cluster.yaml and data/validators.yaml.
const Value& tool_facts();
const Value& cluster_facts();
const Value& validator_facts();

struct Settings {
  Value spec;
  gpu_host::Expected expected;
  fs::path config_template;
  nccl::Requirement nccl;  // Without a threshold, each machine's topology gives one.
  double tolerance_percent = 0;
  double max_drop_percent = 0;
  std::map<std::string, std::chrono::seconds> deadlines;
  Strings validate_flags{};
};

// Throws Error at the field that is wrong.
Settings settings_of(const scenario::Scenario& scenario);

struct Release {
  std::string name;
  std::string target_namespace;
  std::string component{};

  // Helm knows nothing of components.
  bool operator<(const Release& other) const {
    return std::tie(name, target_namespace) < std::tie(other.name, other.target_namespace);
  }
};

// What `aicr validate` is told of its images. Each is empty where aicr's own choice stands.
struct ValidatorImages {
  std::string agent;
  std::string registry;
  std::string tag;
};

// What a tree and its checkout say of the validators.
struct ValidatorSources {
  Strings images{};     // Of the recipe's checks, as the catalog has them.
  fs::path checkout{};  // Empty unless it has their source.
  std::string agent_base{};
};
ValidatorSources validator_sources(const tree::Tree& tree, const Value& validation);

struct Plan {
  Settings settings;
  gpu_host::Mode mode = gpu_host::Mode::nvkind;
  // Of the kind cluster, and of the namespace for the run's own pods. No other run has it.
  std::string name{};
  // The run's own, which kind writes or which is copied from the named one.
  fs::path kubeconfig{};
  fs::path named_kubeconfig{};
  fs::path evidence{};
  resolve::Recipe recipe{};
  std::vector<Release> releases{};  // In order of installation.
  bool stand_in_charts = false;
  operators::Models models{};
  // The user's, which wrote the bundle; empty if none is named. With `aicr_tree_flags`, its tree is the run's.
  fs::path aicr{};
  Strings aicr_tree_flags{};
  ValidatorSources validators{};

  bool builds_validators() const {
    return mode == gpu_host::Mode::nvkind && !validators.checkout.empty() && !validators.images.empty() &&
           !settings.spec["validate"]["images"].exists();
  }
  const Value& validation() const { return recipe.body["validation"]; }
  fs::path bundle() const { return evidence / "bundle"; }
  fs::path marking_helm() const { return kubeconfig.parent_path() / "bin/helm"; }
  fs::path audit_log() const { return kubeconfig.parent_path() / "audit.log"; }
  fs::path kind_config() const { return evidence / "kind-config"; }
  fs::path validator_report() const { return evidence / "validate.json"; }
};

}  // namespace aicr::nvkind
