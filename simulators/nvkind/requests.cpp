// The stage that reads the kind cluster's audit log for what RBAC or a webhook turned away.
#include "harness/kube/cluster/audit.h"
#include "harness/kube/cluster/pods.h"
#include "harness/support/base/wording.h"
#include "simulators/nvkind/objects.h"
#include "simulators/nvkind/stages.h"

namespace aicr::nvkind {
namespace {

// Returns how many requests the control plane's nodes have logged.
std::size_t read_audit_logs(RunState& run, cluster::TurnedAway& turned_away) {
  std::size_t count = 0;
  for (const Value& node : run.bare_nodes) {
    if (!node["metadata"]["labels"][cluster_facts()["controlPlaneLabel"].text()].exists()) continue;
    const process::Command copy = run.commands.copy_audit_log(name_in(node));
    const process::Result copied = run.shell.run(copy);
    if (!copied.ok() && !contains(copied.err, "No such file"))
      cannot_run("gpu-no-audit-log", fmt::format("`{}` {}; see logs/requests.log", copy.str(), copied.failure()));
    for (const cluster::AuditedRequest& request : cluster::AuditLog(run.plan.audit_log()).read()) {
      turned_away.note(request);
      ++count;
    }
  }
  return count;
}

cluster::Sender sender_of(const Value& pod, const Values& pods) {
  const std::string workload = cluster::workload_of(pod["metadata"]);
  const auto has_pod_in = [&](std::string_view phase) {
    return std::ranges::any_of(pods, [&](const Value& each) {
      return each["status"]["phase"].text() == phase && cluster::workload_of(each["metadata"]) == workload;
    });
  };
  const bool has_restarted = std::ranges::any_of(pod["status"]["containerStatuses"].items(), [](const Value& each) {
    return each["restartCount"].as_integer() > 0;
  });
  return {.component = {},
          .workload = workload,
          .is_gone = pod["metadata"]["deletionTimestamp"].exists(),
          .has_failed = (has_restarted || has_pod_in("Failed")) && !has_pod_in("Succeeded")};
}

kube::ObjectFindings faults_among(RunState& run, const std::vector<cluster::AuditedRequest>& requests) {
  const Values pods = run.shell.items(run.commands.get("pods"));
  const auto review = [&](const Value& question) { return run.shell.json(run.commands.review_access(question)); };
  // aicr's validators send a bad object to see a webhook refuse it.
  const std::string of_validators = fmt::format("system:serviceaccount:{}:", run.plan.name);
  kube::ObjectFindings faults;
  for (const cluster::AuditedRequest& request : requests) {
    if (request.user.starts_with(of_validators)) continue;
    if (request.is_refused_by_webhook()) {
      faults.push_back(cluster::refusal_of(request));
      continue;
    }
    const auto pod =
        std::ranges::find(pods, request.pod_uid, [](const Value& each) { return each["metadata"]["uid"].text(); });
    if (pod != pods.end() && is_of_the_bundle(run, *pod))
      cluster::add_denial(request, sender_of(*pod, pods), review, faults);
  }
  return faults;
}

Finding told(const kube::ObjectFinding& fault) {
  const bool is_denial = fault.code == "request-denied";
  return {.code = fault.code,
          .severity = fault.is_minor ? Severity::warning : Severity::error,
          .message = fmt::format("{} {}", fault.object, fault.what),
          .subject = is_denial ? fault.subject : fault.object,
          .advice = is_denial ? fmt::format("grant that to the service account {}, or pin a chart that fits the image",
                                            fault.wanted_name())
                              : "correct what the webhook names"};
}

}  // namespace

void check_requests(RunState& run, verdict::Result& stage) {
  cluster::TurnedAway turned_away;
  if (run.owns_cluster) stage.examined = read_audit_logs(run, turned_away);
  if (stage.examined == 0) {
    if (run.owns_cluster && run.plan.settings.config_template.empty())
      cannot_run("gpu-no-audit-log",
                 "the API server has logged no request; see kind-config/ and kind/ in the evidence");
    stage.is_optional = true;
    stage.summary = run.owns_cluster ? "not examined: the scenario's configTemplate keeps no audit log"
                                     : "not examined: the run has no audit log of a named cluster";
    return;
  }
  for (const kube::ObjectFinding& fault : faults_among(run, turned_away.requests()))
    stage.findings.push_back(told(fault));
  stage.summary = fmt::format("RBAC and webhooks keep nothing of the bundle from its work, in {}",
                              count_of(stage.examined, "logged request"));
}

}  // namespace aicr::nvkind
