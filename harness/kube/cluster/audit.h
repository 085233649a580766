// What an API server's audit log, at the level Metadata, says of its requests. It serves any cluster.
#pragma once

#include <fstream>

#include "harness/support/base/files.h"
#include "harness/support/yaml/value.h"

namespace aicr::cluster {

struct AuditedRequest {
  std::string user{};
  Strings groups{};
  std::string pod_uid{};  // Of the pod whose token it carried.
  std::string verb{};
  Value object{};  // Its apiGroup, apiVersion, resource, subresource, namespace and name.
  int status = 0;
  std::string message{};
  bool is_dry_run = false;
  // RBAC lacks a rule for it. Not every 403 is one.
  bool is_denied = false;

  bool ok() const { return status >= 200 && status < 300; }
  bool is_write() const { return !has({"get", "list", "watch"}, verb); }
  // It would have granted more than its user holds.
  bool is_escalation() const { return contains(message, "attempting to grant RBAC permissions"); }
  bool is_refused_by_webhook() const {
    return contains(message, "admission webhook") && contains(message, "denied the request");
  }
  // "deployments.apps", or "clusterpolicies.nvidia.com/status".
  std::string resource() const;
  // Of the object, or of its collection if it has no name.
  std::string path() const;
};

class AuditLog {
 public:
  explicit AuditLog(const fs::path& file) : file_(file) {}

  // Those that have been written since the last call.
  std::vector<AuditedRequest> read();

 private:
  std::ifstream file_;
  std::string unfinished_line_;
};

}  // namespace aicr::cluster
