#include "simulators/sandbox/container.h"

#include <algorithm>

#include "harness/kube/cluster/api.h"
#include "harness/support/base/finding.h"
#include "harness/support/process/run_folder.h"

namespace aicr::sandbox {
namespace {

// Before 0.12, bubblewrap follows a link when it makes a mount point, also one that leads to this machine's folders.
// An image has no such link, but a container may have left one in a volume.
void require_no_link_to(const Mount& mount, const std::vector<Mount>& all) {
  for (const Mount& outer : all) {
    const fs::path below = fs::path(mount.target).lexically_relative(outer.target);
    if (outer.is_read_only || below == "." || !stays_inside(below.native())) continue;
    const fs::path volume = fs::canonical(fs::path("/proc/self/fd") / std::to_string(outer.source.get()));
    for (fs::path part = below; !part.empty(); part = part.parent_path()) {
      if (fs::is_symlink(volume / part))
        cannot_run("not-examined",
                   fmt::format("a pod is not run, since a link lies on the way to its mount {}", mount.target));
    }
  }
}

Strings sandbox_options(const ContainerSpec& spec) {
  // The network namespace is the pod's, which bubblewrap itself is started in.
  Strings options{"--unshare-all", "--share-net", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"};
  append(options, {"--die-with-parent", "--new-session", "--hostname", spec.hostname});
  append(options, {"--uid", std::to_string(spec.user), "--gid", std::to_string(spec.group)});
  append(options, {"--overlay-src", spec.root, "--tmp-overlay", "/", "--proc", "/proc", "--dev", "/dev"});
  append(options, {"--dir", spec.directory, "--chdir", spec.directory});

  std::vector<const Mount*> mounts;
  for (const Mount& mount : spec.mounts) mounts.push_back(&mount);
  std::ranges::stable_sort(mounts, {}, [](const Mount* mount) { return mount->target.size(); });
  for (const Mount* mount : mounts) append(options, {"--bind-fd", std::to_string(mount->source.get()), mount->target});
  // Last, since one mount may lie within another.
  for (const Mount* mount : mounts) {
    if (mount->is_read_only) append(options, {"--remount-ro", mount->target});
  }
  if (spec.has_read_only_root) append(options, {"--remount-ro", "/"});
  for (const auto& [name, value] : spec.environment) append(options, {"--setenv", name, value});
  return options;
}

}  // namespace

std::unique_ptr<process::Daemon> start_container(const fs::path& bwrap, const ContainerSpec& spec,
                                                 const PodNetwork& network, const fs::path& log) {
  for (const Mount& mount : spec.mounts) require_no_link_to(mount, spec.mounts);
  // From a file, since they hold the values of Secrets, and any user can read a command line.
  std::string options;
  for (const std::string& option : sandbox_options(spec)) {
    // Whatever followed a NUL in a pod's text would be taken for a further option.
    options += option.substr(0, option.find('\0')) + '\0';
  }
  const Descriptor options_file = process::memory_file(options);
  // A container can read the environment of bubblewrap's own process.
  process::Command command{.program = bwrap,
                           .arguments = {"--args", std::to_string(options_file.get()), "--"},
                           .directory = "/",
                           .inherits_environment = false,
                           .descriptors = {options_file.get()},
                           .namespaces = network.namespaces()};
  append(command.arguments, spec.command);
  for (const Mount& mount : spec.mounts) command.descriptors.push_back(mount.source.get());
  return std::make_unique<process::Daemon>(command, log);
}

void require_sandbox(const fs::path& bwrap) {
  const process::RunFolder folder;
  const PodNetwork network;
  fs::create_directory(folder.path() / "root");
  const auto trial =
      start_container(bwrap, {.root = folder.path() / "root", .command = {"/nothing"}}, network, folder.path() / "log");
  cluster::wait_until("a trial of the sandbox", std::chrono::seconds(30), [&] { return !trial->running(); });
  // It looks for the program only once the sandbox stands.
  const std::string complaint = read_file(folder.path() / "log");
  if (!contains(complaint, "execvp /nothing")) no_sandbox(trim(complaint));
}

}  // namespace aicr::sandbox
