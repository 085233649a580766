// What a replay of `gpu run` stands on, besides the stand-ins in fixtures/gpu.
#pragma once

#include "tests/helpers/cluster.h"

namespace aicr::test {

// Links the pinned programs into `folder`, for PATH. Installs those that are missing.
inline void link_tools(const Strings& names, const fs::path& folder) {
  fs::create_directories(folder);
  for (const std::string& name : names) fs::create_symlink(fs::absolute(tools::require(name)), folder / name);
}

// An empty cluster that logs its requests, for kind's nodes to join.
class ReplayCluster : public Cluster {
 public:
  ReplayCluster() : Cluster({.is_audited = true}) {
    // Here nvkind brings the RuntimeClass, or fails to.
    api().must("DELETE", "/apis/node.k8s.io/v1/runtimeclasses");
    link_tools({"kind", "kubeadm"}, plane().folder() / "bin");
  }

  std::string real_tools() { return plane().against_cluster({}).environment.at("PATH"); }
  std::map<std::string, std::string> variables() {
    return {{"REPLAY_KUBECONFIG", plane().kubeconfig()}, {"REPLAY_AUDIT_LOG", plane().audit_log()}};
  }
};

}  // namespace aicr::test
