// What an API server's audit log, at the level Metadata, says of its requests. It serves any cluster.
#pragma once

#include <fstream>
#include <map>

#include "harness/kube/object/object_finding.h"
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
  // The SubjectAccessReview that asks whether it would be allowed now.
  Value access_review() const;
};

// What an API server must log for all this.
std::string audit_policy();

class AuditLog {
 public:
  explicit AuditLog(const fs::path& file) : file_(file) {}

  // Those that have been written since the last call.
  std::vector<AuditedRequest> read();

 private:
  std::ifstream file_;
  std::string unfinished_line_;
};

// The requests that RBAC or a webhook turned away, and that have not succeeded since.
class TurnedAway {
 public:
  void note(const AuditedRequest& request);
  std::vector<AuditedRequest> requests() const;

 private:
  std::map<Strings, AuditedRequest> requests_;
};

// The pod whose request RBAC turned away.
struct Sender {
  std::string component;
  std::string workload;  // Its id.
  bool is_gone = false;
  bool has_failed = false;  // Of a Job.
};

// Adds nothing if the denial did no harm, and otherwise one finding for each workload and resource, with all its verbs.
// `review` gives the API server's answer to an access review.
void add_denial(const AuditedRequest& request, const Sender& sender, const std::function<Value(const Value&)>& review,
                kube::ObjectFindings& faults);
// Of a request that a webhook refused.
kube::ObjectFinding refusal_of(const AuditedRequest& request);

}  // namespace aicr::cluster
