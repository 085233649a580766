#include "tests/helpers/docker_registry.h"

#include <re2/re2.h>

#include "harness/kube/cluster/api.h"

namespace aicr::test {

DockerRegistry::DockerRegistry(std::string_view htpasswd) {
  const fs::path& folder = folder_.path();
  std::string config =
      fmt::format("version: 0.1\nhttp: {{addr: '127.0.0.1:0'}}\nstorage: {{filesystem: {{rootdirectory: '{}'}}}}\n",
                  storage().string());
  if (!htpasswd.empty()) {
    write_file(folder / "htpasswd", htpasswd);
    config += fmt::format("auth: {{htpasswd: {{realm: tests, path: '{}'}}}}\n", (folder / "htpasswd").string());
  }
  write_file(folder / "config.yaml", config);
  server_ = std::make_unique<process::Daemon>(process::Command{"docker-registry", {"serve", folder / "config.yaml"}},
                                              folder / "log");
  cluster::wait_until("the registry", std::chrono::seconds(30), [&] {
    return RE2::PartialMatch(read_file(folder / "log"), R"(listening on (127\.0\.0\.1:\d+))", &host_);
  });
}

}  // namespace aicr::test
