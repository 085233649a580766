#include "harness/kube/cluster/audit.h"

#include <fmt/format.h>

#include "harness/support/yaml/json.h"

namespace aicr::cluster {
namespace {

AuditedRequest request_from(const Value& event) {
  const Value& user = event["impersonatedUser"].exists() ? event["impersonatedUser"] : event["user"];
  return {.user = user["username"].text(),
          .groups = user["groups"].item_texts(),
          .pod_uid = join(event["user"]["extra"]["authentication.kubernetes.io/pod-uid"].item_texts(), ""),
          .verb = event["verb"].text(),
          .object = event["objectRef"],
          .status = static_cast<int>(event["responseStatus"]["code"].as_integer()),
          .message = event["responseStatus"]["message"].text(),
          .is_dry_run = contains(event["requestURI"].text(), "dryRun="),
          .is_denied = event["annotations"]["authorization.k8s.io/decision"].text() == "forbid"};
}

}  // namespace

std::string AuditedRequest::resource() const {
  std::string name = object["resource"].text();
  if (!object["apiGroup"].text().empty()) name += "." + object["apiGroup"].text();
  return object["subresource"].exists() ? name + "/" + object["subresource"].text() : name;
}

std::string AuditedRequest::path() const {
  const std::string& group = object["apiGroup"].text();
  std::string text = fmt::format("/{}/{}", group.empty() ? "api" : "apis/" + group, object["apiVersion"].text());
  if (object["namespace"].exists() && object["resource"].text() != "namespaces")
    text += "/namespaces/" + object["namespace"].text();
  text += "/" + object["resource"].text();
  return object["name"].exists() ? text + "/" + object["name"].text() : text;
}

std::vector<AuditedRequest> AuditLog::read() {
  std::vector<AuditedRequest> requests;
  for (std::string part; std::getline(file_, part);) {
    unfinished_line_ += part;
    if (!file_.eof()) requests.push_back(request_from(yaml::read_json(std::exchange(unfinished_line_, {}))));
  }
  file_.clear();
  return requests;
}

}  // namespace aicr::cluster
