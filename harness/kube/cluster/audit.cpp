#include "harness/kube/cluster/audit.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/kube/object/object.h"
#include "harness/support/base/builtin.h"
#include "harness/support/base/wording.h"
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

Value AuditedRequest::access_review() const {
  const Value attributes = object.with("group", object["apiGroup"])
                               .with("verb", verb)
                               .without("apiGroup")
                               .without("apiVersion")
                               .without("uid")
                               .without("resourceVersion");
  const Value spec =
      Value::map({{"user", user}, {"groups", Value::strings(groups)}, {"resourceAttributes", attributes}});
  return Value::map({{"apiVersion", "authorization.k8s.io/v1"}, {"kind", "SubjectAccessReview"}, {"spec", spec}});
}

std::string audit_policy() { return builtin_source("harness/kube/cluster/data/audit-policy.yaml")->text; }

std::vector<AuditedRequest> AuditLog::read() {
  std::vector<AuditedRequest> requests;
  for (std::string part; std::getline(file_, part);) {
    unfinished_line_ += part;
    if (!file_.eof()) requests.push_back(request_from(yaml::read_json(std::exchange(unfinished_line_, {}))));
  }
  file_.clear();
  return requests;
}

void TurnedAway::note(const AuditedRequest& request) {
  const Strings key{request.user, request.verb, request.resource(), request.path()};
  const bool is_refused = request.is_refused_by_webhook() && !request.is_dry_run;
  if (request.is_denied || request.is_escalation() || is_refused) {
    requests_[key] = request;
  } else if (request.ok()) {
    requests_.erase(key);
  }
}

std::vector<AuditedRequest> TurnedAway::requests() const {
  std::vector<AuditedRequest> requests;
  for (const auto& each : requests_) requests.push_back(each.second);
  return requests;
}

void add_denial(const AuditedRequest& request, const Sender& sender, const std::function<Value(const Value&)>& review,
                kube::ObjectFindings& faults) {
  const auto is_still_denied = [&] {
    return request.is_escalation() || !review(request.access_review())["status"]["allowed"].is_true();
  };
  // A hook's rights go with it, and a controller's may come a moment after it.
  const bool counts = sender.workload.starts_with("Job ") ? sender.has_failed : !sender.is_gone && is_still_denied();
  if (!counts) return;

  const std::string subject = fmt::format("{} on {}", sender.workload, request.resource());
  auto known = std::ranges::find(faults, subject, &kube::ObjectFinding::subject);
  if (known == faults.end()) {
    known = faults.insert(known, {.code = "request-denied",
                                  .component = sender.component,
                                  .object = sender.workload,
                                  .culprit = kube::Reference{std::string(after_last(request.user, ':'))},
                                  .subject = subject,
                                  .is_minor = request.resource().starts_with("events")});
  }
  add_once(known->stranded, request.verb);
  known->what = fmt::format("may not {} {}", join(known->stranded, " or "), request.resource());
  if (request.is_escalation())
    known->what += " with rights that it lacks itself: " + on_one_line(after_last(request.message, '\n'));
}

kube::ObjectFinding refusal_of(const AuditedRequest& request) {
  return {.code = "webhook-refused",
          .object = kube::id_of(request.resource(), request.object["namespace"].text(), request.object["name"].text()),
          .what = "is refused: " + on_one_line(request.message.substr(request.message.find("admission webhook")))};
}

}  // namespace aicr::cluster
