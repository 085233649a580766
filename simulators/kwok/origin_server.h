// Plays the chart repositories and the git host that a bundle names, so that it installs unchanged and offline.
#pragma once

#include "harness/install/release_renderer.h"
#include "harness/support/process/process.h"
#include "simulators/sandbox/pod_network.h"

namespace aicr::kwok {

class OriginServer {
 public:
  // It serves the charts of `plans`, each at its own address, and the last commit at each of `git_urls`.
  // `folder` is one that only the user can enter. Throws Error if a chart cannot be had or packed.
  OriginServer(const fs::path& folder, const install::ReleaseRenderer& renderer,
               const std::vector<const bundle::Plan*>& plans, const Strings& git_urls = {});
  OriginServer(const OriginServer&) = delete;
  OriginServer& operator=(const OriginServer&) = delete;
  ~OriginServer();

  // The branch `main` then holds these files and no others. Returns the commit.
  std::string commit(const bundle::Files& files) const;

  fs::path certificate() const;
  bool has_loopback_host() const;
  // For a pod. None unless it plays that host.
  std::optional<sandbox::Destination> destination_of(const std::string& host) const;
  // The command with this server as its proxy, and as the one authority that it trusts.
  process::Command through(process::Command command) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace aicr::kwok
