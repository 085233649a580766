// The stages of a run, and what they hand on to each other. A stage fills in its result, or throws.
#pragma once

#include <set>

#include "harness/checks/gpu_host/ctrf.h"
#include "simulators/nvkind/commands.h"
#include "simulators/nvkind/shell.h"

namespace aicr::nvkind {

// What nvidia-smi said on the host, or in a pod on one node.
struct Machine {
  std::string name;
  gpu_host::SmiReport report;
  gpu_host::SmiReport topology;
};

// What a named cluster held before the run touched it.
struct Inventory {
  Strings namespaces;
  Strings definitions;
};

struct RunState {
  const Plan& plan;
  const gpu_host::History& history;
  gpu_host::Record& record;
  System& system;
  Commands commands{plan};
  Shell shell{system, plan.evidence};

  std::optional<Machine> host{};
  bool owns_cluster = false;          // From just before the kind cluster is created.
  std::optional<Inventory> before{};  // From just before a named cluster is first written to.
  Values bare_nodes{};                // All of them, as they were before the bundle was deployed.
  Strings nodes_given_gpus{};         // By nvkind.
  Values gpu_nodes{};
  std::vector<Machine> machines{};  // Those whose driver was checked.
  gpu_host::ValidatorTests validator_tests{};
  bool has_probe_namespace = false;
  bool has_runtime_class = false;

  // Without a kubeconfig, kubectl would try whatever listens on localhost:8080.
  bool has_kubeconfig() const { return contains(system.read(plan.kubeconfig), "server"); }
};

// host.cpp
void check_host(RunState& run, verdict::Result& stage);
// Records the GPUs and the driver, for the history.
void record_machine(gpu_host::Record& record, const gpu_host::SmiReport& report);

// cluster.cpp
void create_cluster(RunState& run, verdict::Result& stage);
void reach_cluster(RunState& run, verdict::Result& stage);
std::set<Release> installed_releases(RunState& run);
void deploy(RunState& run, verdict::Result& stage);
void gather_evidence(RunState& run, verdict::Result& stage);
void tear_down(RunState& run, verdict::Result& stage);

// gpu_checks.cpp
void check_driver(RunState& run, verdict::Result& stage);
void check_fabric(RunState& run, verdict::Result& stage);
void check_runtime(RunState& run, verdict::Result& stage);

// bandwidth.cpp
void check_nccl(RunState& run, verdict::Result& stage);

// operands.cpp
void check_operands(RunState& run, verdict::Result& stage);

// requests.cpp
void check_requests(RunState& run, verdict::Result& stage);

// recipe_checks.cpp
void check_constraints(RunState& run, verdict::Result& stage);
void check_workloads(RunState& run, verdict::Result& stage);
// What Helm installed, and what operators then made in the bundle's namespaces.
bool is_of_the_bundle(const RunState& run, const Value& workload);

// validation.cpp
void check_health(RunState& run, verdict::Result& stage);
void run_validators(RunState& run, verdict::Result& stage);

// validator_images.cpp
// Builds and loads the images if the plan says so, and records their digests. Returns which `aicr validate` is to use.
ValidatorImages provide_validators(RunState& run, verdict::Result& stage);

}  // namespace aicr::nvkind
