// Debian's docker-registry, on loopback.
#pragma once

#include "harness/support/process/process.h"

namespace aicr::test {

class DockerRegistry {
 public:
  // With a line of an htpasswd file, it serves only that user.
  explicit DockerRegistry(std::string_view htpasswd = {});

  // "127.0.0.1:PORT".
  const std::string& host() const { return host_; }
  fs::path storage() const { return folder_.path() / "storage"; }

 private:
  TemporaryFolder folder_;
  std::unique_ptr<process::Daemon> server_;
  std::string host_;
};

}  // namespace aicr::test
