// What a pod's containers start with: their volumes as folders, their environment, command and user.
#pragma once

#include "harness/kube/cluster/api.h"
#include "simulators/sandbox/container.h"
#include "simulators/sandbox/image_store.h"

namespace aicr::sandbox {

// A Secret, a ConfigMap or a key that the pod needs does not exist yet.
struct MissingInput {
  std::string what;
};

// Kubernetes' own $(NAME). One that is not set stays as it is, and $$ is a $.
std::string expanded(const std::string& text, const std::map<std::string, std::string>& variables);

class PodInputs {
 public:
  // `pod` has its addresses. `folder` is its own.
  PodInputs(cluster::Api& api, int api_port, Value pod, fs::path folder);

  // Writes the volumes, and on later calls what has changed in them. These two throw MissingInput.
  void write_volumes();
  ContainerSpec spec_of(const Value& container, const Image& image);

 private:
  using Files = std::map<std::string, std::string>;

  Files data_of(const char* kind, const Value& source);
  Files files_of(const Value& source);
  std::string token(const Value& projection);
  std::string field(const Value& source, const Value& container) const;
  std::map<std::string, std::string> environment_of(const Value& container);
  Mount mount_of(const Value& mount) const;
  Mount generated_file(const std::string& target, std::string_view content) const;

  cluster::Api& api_;
  int api_port_;
  Value pod_;
  fs::path folder_;
  std::map<std::string, std::string> tokens_;  // By audience.
  std::map<std::string, Files> written_;       // By volume.
};

}  // namespace aicr::sandbox
