// What a cluster and its pods send: DNS queries, the audit log, quantities, and commands with variables.
#include "harness/kube/cluster/audit.h"
#include "harness/kube/object/object.h"
#include "harness/support/process/process.h"
#include "simulators/sandbox/pod_inputs.h"
#include "simulators/sandbox/pod_network.h"
#include "tests/fuzz/targets.h"

namespace aicr::test {
namespace {

void fuzz_audit_log(std::string_view input) {
  const Descriptor file = process::memory_file(input);
  cluster::TurnedAway turned_away;
  for (const cluster::AuditedRequest& request : cluster::AuditLog(fmt::format("/proc/self/fd/{}", file.get())).read())
    turned_away.note(request);
  kube::ObjectFindings faults;
  for (const cluster::AuditedRequest& request : turned_away.requests()) {
    if (request.is_refused_by_webhook()) cluster::refusal_of(request);
    cluster::add_denial(request, {"app", "Deployment demo/app"}, std::identity(), faults);
  }
}

void fuzz_cluster(std::string_view input) {
  sandbox::dns_reply(input, [](const std::string& name) {
    return name.size() % 2 == 0 ? std::optional<std::string>("127.0.0.1") : std::nullopt;
  });
  sandbox::expanded(std::string(input), {{"A", "$(B)"}, {"", "x"}});
  kube::parse_quantity(input);
  fuzz_audit_log(input);
}

const FuzzTarget cluster_target("cluster", fuzz_cluster);

}  // namespace
}  // namespace aicr::test
