// Puts a stack on a live cluster: with helm or helmfile, or through the real controllers of Flux or Argo CD.
#pragma once

#include "simulators/kwok/deployer_install.h"
#include "simulators/kwok/live_cluster.h"

namespace aicr::kwok {

bool is_gitops(const std::optional<bundle::Deployer>& deployer);
bool is_of_deployer(const Value& pod, const bundle::Deployer& deployer);
// The repositories in which that deployer looks for the bundle.
Strings git_urls_of(const Stack& stack, const bundle::Deployer& deployer);
// With the digest of each. Throws Error (could not run) if one cannot be had.
Value images_of_deployer(const LiveSettings& settings);

// Installs or upgrades `components`, or rolls them back to `live`. A GitOps deployer is given the whole bundle.
// Returns `deploy-failed` for each release that stopped.
kube::ObjectFindings deploy(LiveCluster& cluster, const LiveStack& live, const Strings& components,
                            DeployerInstall::Action action = DeployerInstall::Action::upgrade);

}  // namespace aicr::kwok
