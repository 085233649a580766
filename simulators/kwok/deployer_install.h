// Installs a recipe with real helm, waiting for each release, in the least favourable order that a deployer's own files
// allow. helmfile and the flux CLI take part themselves. The controllers of Argo CD and Flux are modelled.
#pragma once

#include <functional>

#include "harness/install/release_renderer.h"
#include "harness/kube/cluster/cluster.h"
#include "harness/recipe/bundle/options.h"
#include "harness/support/tools/tools.h"

namespace aicr::kwok {

struct DeployerInstall {
  const bundle::Plan& plan;
  const bundle::Options& options;
  bundle::Deployer deployer;
  const install::ReleaseRenderer& renderer;
  fs::path folder;  // The bundle is written there.
  process::Clock::time_point deadline = process::Clock::time_point::max();
  // For each release. Simulated pods are ready within a second or two.
  std::chrono::seconds patience{60};
  tools::Log log{};
  // Called once a release is in and before the next starts, so that its operators can act.
  std::function<void(const bundle::Release&)> after_release{};

  enum class Action { install, upgrade, roll_back };
  // An upgrade also installs what is not there yet.
  Action action = Action::install;
  // If given, it is asked about each release in turn, with the failures so far. These then do not stop the rest.
  std::function<bool(const bundle::Release&, const kube::ObjectFindings&)> takes{};
  std::map<std::string, std::int64_t> revisions{};  // To which each release is rolled back.
  Strings unawaited{};  // The components whose pods helm does not wait for, whatever the deployer's files say.
};

struct DeployerOutcome {
  Strings order{};                  // The releases, as far as they were tried.
  kube::ObjectFindings problems{};  // `deploy-failed`, for the release at which it stopped.
  Strings basis{};                  // What was real, and what was modelled.
};

// The cluster must have its nodes. Releases keep the plan's names, so its objects are those of the plan's renders.
// Throws Error if the deployer refuses the recipe, its files cannot be understood, or a tool cannot be had.
DeployerOutcome install_as_deployer(cluster::Cluster& cluster, const DeployerInstall& install);

}  // namespace aicr::kwok
