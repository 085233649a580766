// One container in bubblewrap. It sees its image, its mounts and its pod's network, and nothing else of this machine.
#pragma once

#include "harness/support/process/process.h"
#include "simulators/sandbox/pod_network.h"

namespace aicr::sandbox {

struct Mount {
  Descriptor source;  // Held open, so that no link that a container makes later can lead elsewhere.
  std::string target;
  bool is_read_only = true;
};

struct ContainerSpec {
  fs::path root{};
  Strings command{};
  std::map<std::string, std::string> environment{};
  std::string directory = "/";
  std::string hostname = "sandbox";
  std::int64_t user = 0;
  std::int64_t group = 0;
  bool has_read_only_root = false;
  std::vector<Mount> mounts{};
};

// It dies with the result, and with the harness. What it writes outside its mounts is lost.
std::unique_ptr<process::Daemon> start_container(const fs::path& bwrap, const ContainerSpec& spec,
                                                 const PodNetwork& network, const fs::path& log);

// Throws Error (could not run) unless `bwrap` can make a sandbox here.
void require_sandbox(const fs::path& bwrap);

}  // namespace aicr::sandbox
