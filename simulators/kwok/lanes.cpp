#include "simulators/kwok/lanes.h"

#include <algorithm>
#include <future>
#include <set>

#include "harness/support/base/wording.h"
#include "simulators/kwok/origin_server.h"
#include "simulators/kwok/platform_operators.h"
#include "simulators/kwok/server_answers.h"

namespace aicr::kwok {
namespace {

// An API server's memory grows with all that has passed through it.
constexpr std::size_t most_workloads_on_a_cluster = 2000;

using ClusterPtr = std::unique_ptr<SimulatedCluster>;

bool limits_critical(const Stack& stack) { return limits_critical_pods(stack.criteria[tree::service]); }

ClusterPtr start_cluster(const LaneSettings& settings, bool limit_critical_pods, bool may_be_kept = false) {
  return std::make_unique<SimulatedCluster>(
      settings.programs,
      ClusterOptions{
          .limit_critical_pods = limit_critical_pods, .may_be_kept = may_be_kept, .deadline = settings.deadline});
}

// If `run` fails, the cluster is given up. A dead process explains that better than a failed request.
void use_cluster(ClusterPtr& cluster, const std::function<void()>& run) {
  try {
    run();
    cluster->plane().require_alive();
  } catch (const Error&) {
    process::throw_if_interrupted();
    const ClusterPtr failed = std::move(cluster);
    if (failed) failed->plane().require_alive();
    throw;
  }
}

// A cluster's fault ends the simulation, not the run.
Simulation guarded(const std::function<Simulation()>& run) {
  try {
    return run();
  } catch (const Error& error) {
    process::throw_if_interrupted();
    if (error.kind() == Error::Kind::bad_input) throw;
    return {.cluster_faults = error.finding().code == "bundle-invalid" ? error.findings() : error.gaps()};
  }
}

// Larger questions get clusters of their own, since going back and forth would remove and remake all their pods.
constexpr std::size_t most_nodes_of_a_small_cluster = 100;

struct SharedCluster {
  ClusterPtr cluster;
  std::size_t asked = 0;  // Workloads, since it started.
};

// Starting a cluster takes seconds, so one that limits critical pods also stands for the services that do not.
cluster::SchedulingRequest with_quotas(cluster::SchedulingRequest request) {
  std::set<std::string> namespaces;
  for (const auto* workloads : {&request.set.workloads, &request.trial_pods}) {
    for (const cluster::Workload& workload : *workloads) {
      if (!request.limits_critical_pods && cluster::is_critical(workload))
        namespaces.insert(workload.target_namespace());
    }
  }
  for (const std::string& space : namespaces) request.set.support.push_back(quota_for_critical_pods(space));
  return request;
}

// Shared by all threads. A cluster starts when it is first asked.
class FastLane {
 public:
  explicit FastLane(const LaneSettings& settings)
      : settings_(settings),
        answers_(settings.placements),
        server_(
            settings.placements, [this](const auto& submissions) { return submit(submissions); }, turn_) {}

  Simulation run(const Stack& stack) {
    require_time(settings_.deadline);
    const cluster::Placer ask_cluster = [this](const cluster::SchedulingRequest& request) { return ask(request); };
    Simulation simulation = simulate(
        stack, stack.set.workloads,
        [&](const cluster::SchedulingRequest& request) { return answers_.place(request, ask_cluster, turn_); },
        Shapes::all);
    kube::ObjectFindings refusals = server_.refusals_in(stack);
    std::erase_if(refusals, [&](const kube::ObjectFinding& refusal) {
      const auto tells_it = [&](const kube::ObjectFinding& each) {
        return each.code == "pod-refused" && each.object == refusal.object;
      };
      return std::ranges::any_of(simulation.problems, tells_it);
    });
    simulation.add(std::move(refusals));
    if (!stack.has_scenario_objects()) return simulation;
    // Schedulers and lost nodes cannot be taken back cheaply.
    ClusterPtr own;
    use_cluster(own, [&] {
      own = start_cluster(settings_, limits_critical(stack));
      try_scenario(*own, stack, stack.set.workloads, settings_.schedulers, simulation);
    });
    return simulation;
  }

  cluster::PlacementCache::Counts counts() const { return answers_.counts(); }

 private:
  std::vector<cluster::Objection> submit(const std::vector<cluster::Submission>& submissions) {
    SharedCluster& shared = clusters_[false];
    std::vector<cluster::Objection> objections;
    use_cluster(shared.cluster, [&] {
      if (!shared.cluster) shared = {start_cluster(settings_, true)};
      objections = shared.cluster->dry_run().submit(submissions);
    });
    return objections;
  }

  cluster::Observation ask(const cluster::SchedulingRequest& request) {
    SharedCluster& shared = clusters_[request.nodes.size() > most_nodes_of_a_small_cluster];
    if (shared.asked > most_workloads_on_a_cluster) shared.cluster.reset();
    cluster::Observation observation;
    use_cluster(shared.cluster, [&] {
      if (!shared.cluster) shared = {start_cluster(settings_, true)};
      observation = shared.cluster->session().place(with_quotas(request));
    });
    shared.asked += request.set.workloads.size();
    return observation;
  }

  const LaneSettings& settings_;
  cluster::PlacementCache answers_;
  std::mutex turn_;
  ServerAnswers server_;
  std::map<bool, SharedCluster> clusters_;  // By whether they are large.
};

// The step that deploy.sh last announced, and helm's last complaint.
kube::ObjectFinding deploy_failure(const Stack& stack, const process::Result& result, const fs::path& bundle_folder) {
  std::string folder;
  for (const std::string& line : split_lines(result.out)) {
    if (line.starts_with("==> ")) folder = line.substr(4);
  }
  const std::size_t complaint = result.err.rfind("Error:");
  const std::string words = complaint == std::string::npos
                                ? result.failure()
                                : shorten(split_lines(result.err.substr(complaint)).front(), 500);
  kube::ObjectFinding problem{.code = "deploy-failed",
                              .object = "deploy.sh",
                              .what = fmt::format("stopped at {}: {}", folder.empty() ? "its start" : folder,
                                                  replace_all(words, bundle_folder.native(), "."))};
  for (const bundle::Release* release : stack.plan->releases) {
    if (folder.size() > 4 && folder.substr(4) == release->name) problem.component = release->component->name;
  }
  return problem;
}

bool uses_own_crds_folder(const install::InstalledComponent* installed) {
  return std::ranges::any_of(installed->objects, [&](const kube::Object& crd) {
    const auto is_of_its_kind = [&](const kube::Object& object) { return crd.defines(object); };
    return crd.is_in_crds_folder() && std::ranges::any_of(installed->objects, is_of_its_kind);
  });
}

kube::ObjectFindings run_deploy_script(SimulatedCluster& cluster, const Stack& stack, const fs::path& folder,
                                       const OriginServer& charts, process::Clock::time_point deadline) {
  // A custom resource may need a second try: Helm does not wait for an operator that OLM installs, and without --wait
  // Helm 4 does not wait for a chart's crds/ either.
  const bool may_race =
      !stack.content.platform_definitions.empty() || std::ranges::any_of(stack.components, uses_own_crds_folder);
  process::Command deploy{
      "bash", {folder / "deploy.sh", "--no-wait", "--retries", may_race ? "1" : "0"}, {{"AICR_OLM_CSV_INTERVAL", "1"}}};
  deploy.timeout = std::chrono::duration_cast<std::chrono::milliseconds>(
      std::min<process::Clock::duration>(std::chrono::minutes(20), deadline - process::Clock::now()));
  const process::Result result = cluster.run(charts.through(deploy));
  if (result.ok()) return {};
  return {deploy_failure(stack, result, folder)};
}

// Helm waits for pods that need what an operator of the same release brings, so nodes and classes are there beforehand.
void prepare_for_helm(SimulatedCluster& cluster, const Stack& stack) {
  const operators::Effects& expected = expected_effects(stack);
  cluster.set_nodes(nodes_of(expected.machines));
  for (const operators::Made& made : expected.made) {
    if (has({"RuntimeClass", "PriorityClass"}, made.object["kind"].text())) cluster.api().create(made.object);
  }
}

DeployerOutcome install_bundle(SimulatedCluster& cluster, const Stack& stack, const FullLane& lane,
                               const LaneSettings& settings) {
  const fs::path folder = cluster.plane().folder() / "bundle";
  PlatformOperators platform(cluster.plane(), *stack.models, stack.content.platform_definitions);
  if (!lane.deployer) {
    lane.write_bundle(folder);
    const OriginServer charts(cluster.plane().folder() / "origin", lane.renderer, {&*stack.plan});
    // Helm takes no proxy to an address on loopback.
    if (charts.has_loopback_host()) helm::use_local_charts(lane.renderer.library(), *stack.plan, folder);
    return {.problems = run_deploy_script(cluster, stack, folder, charts, settings.deadline)};
  }
  return install_as_deployer(cluster, {.plan = stack.plan.value(),
                                       .options = *stack.options,
                                       .deployer = *lane.deployer,

                                       .renderer = lane.renderer,
                                       .folder = folder,
                                       .deadline = settings.deadline,
                                       .log = lane.log,
                                       .after_release = [&](const bundle::Release&) { platform.catch_up(); }});
}

Simulation install_and_try(SimulatedCluster& cluster, const Stack& stack, const FullLane& lane,
                           const LaneSettings& settings) {
  prepare_for_helm(cluster, stack);
  DeployerOutcome outcome = install_bundle(cluster, stack, lane, settings);
  Simulation simulation;
  if (outcome.problems.empty()) {
    std::vector<cluster::Workload> installed = stack.set.workloads;
    std::erase_if(installed, [](const cluster::Workload& workload) { return !workload.runs_at_install(); });
    cluster.session().adopt_workloads(installed);
    simulation = simulate(stack, installed,
                          [&](const cluster::SchedulingRequest& request) { return cluster.session().place(request); });
    if (stack.has_scenario_objects()) try_scenario(cluster, stack, installed, settings.schedulers, simulation);
  }
  simulation.add(std::move(outcome.problems));
  simulation.install_order = std::move(outcome.order);
  simulation.basis = std::move(outcome.basis);
  return simulation;
}

}  // namespace

std::vector<Work> distinct_work(const std::vector<Stack>& stacks) {
  std::vector<const Stack*> ordered;
  for (const Stack& stack : stacks) {
    if (stack.can_run()) ordered.push_back(&stack);
  }
  const auto place = [](const Stack* each) {
    return std::make_tuple(each->kubernetes, each->has_scenario_objects(), limits_critical(*each),
                           each->criteria[tree::service], each->criteria[tree::accelerator],
                           each->criteria[tree::intent], each->criteria[tree::platform]);
  };
  std::stable_sort(ordered.begin(), ordered.end(), [&](const Stack* a, const Stack* b) { return place(a) < place(b); });
  std::map<std::string, std::size_t> numbers;
  std::vector<Work> work;
  for (const Stack* stack : ordered) {
    const std::size_t number = numbers.emplace(stack->work_key, work.size()).first->second;
    work.resize(std::max(work.size(), number + 1));
    work[number].push_back(stack);
  }
  return work;
}

std::vector<Work> shard_of(const std::vector<Work>& all, std::size_t index, std::size_t count) {
  const auto boundary = [&](std::size_t part) {
    return all.begin() + static_cast<std::ptrdiff_t>((all.size() * part + count - 1) / count);
  };
  return {boundary(index), boundary(index + 1)};
}

cluster::PlacementCache::Counts run_fast_lane(const std::vector<Work>& work, const LaneSettings& settings,
                                              const std::function<void(const Work&, const Simulation&)>& on_done) {
  const process::CleanupOnInterrupt cleanup;
  FastLane lane(settings);
  std::mutex reporting;
  std::atomic<std::size_t> taken = 0;
  const auto take_work = [&] {
    for (std::size_t next = taken++; next < work.size(); next = taken++) {
      const Simulation simulation = guarded([&] { return lane.run(*work[next].front()); });
      const std::lock_guard<std::mutex> lock(reporting);
      on_done(work[next], simulation);
    }
  };
  // Threads of their own, since they often wait: TBB's would hold back the rest.
  std::vector<std::future<void>> threads;
  while (threads.size() < std::min(settings.clusters, work.size()))
    threads.push_back(std::async(std::launch::async, take_work));
  for (std::future<void>& thread : threads) thread.get();
  return lane.counts();
}

FullRun run_full_lane(const Stack& stack, const FullLane& lane, const LaneSettings& settings) {
  ClusterPtr cluster;
  FullRun run;
  run.simulation = guarded([&] {
    require_time(settings.deadline);
    Simulation simulation;
    use_cluster(cluster, [&] {
      cluster = start_cluster(settings, limits_critical(stack), lane.keep);
      simulation = install_and_try(*cluster, stack, lane, settings);
    });
    return simulation;
  });
  if (lane.keep && cluster) {
    cluster->plane().keep();
    run.kubeconfig = cluster->plane().kubeconfig();
  }
  return run;
}

}  // namespace aicr::kwok
