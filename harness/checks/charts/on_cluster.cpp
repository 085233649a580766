#include "harness/checks/charts/on_cluster.h"

#include <algorithm>

#include "harness/checks/charts/custom_resources.h"
#include "harness/kube/cluster/dry_run.h"
#include "harness/support/base/wording.h"

namespace aicr::charts {
namespace {

Finding finding_for(const Placed& placed, const cluster::Objection& objection) {
  const InstalledComponent& install = *placed.install;
  Finding finding{.code = objection.is_refusal ? Code("server-refused") : Code("not-examined"),
                  .where = install.blame(placed.object.document()),
                  .message = fmt::format("{}: the API server {} {}: {}", install.label(),
                                         objection.is_refusal ? "refuses" : "could not judge", placed.object.title(),
                                         objection.reason),
                  .recipes = placed.recipes,
                  .subject = placed.object.title()};
  if (!objection.is_refusal) return install.state_limit(std::move(finding));
  finding.advice = "correct the values or the pin";
  finding.other_components = placed.crd_components;
  return install.report(std::move(finding));
}

}  // namespace

Examination dry_run(const InstalledTree& installed, const cluster::Provider& clusters) {
  const std::unique_ptr<cluster::Cluster> started = clusters();
  std::vector<Placed> all = placed_objects(installed);
  std::erase_if(all, [](const Placed& placed) { return !placed.object.is_built_in() && !placed.crd.exists(); });

  std::unordered_map<Value, std::size_t, yaml::DataHash> positions;
  std::vector<cluster::Submission> distinct;
  const auto key_of = [](const Placed& placed) { return Value::list({placed.object.document(), placed.crd}); };
  for (const Placed& placed : all) {
    if (positions.emplace(key_of(placed), distinct.size()).second)
      distinct.push_back({placed.object.document(), placed.crd});
  }
  const std::vector<cluster::Objection> objections = cluster::DryRun(started->api()).submit(distinct);

  const std::string version = started->api().must("GET", "/version").json()["gitVersion"].text();
  Examination examination{
      .counts = {{"dryRuns", Value::count(distinct.size())}},
      .basis = {fmt::format("dry run on the API server of Kubernetes {}", without_prefix(version, "v"))}};
  for (const Placed& placed : all) {
    const cluster::Objection& objection = objections[positions.at(key_of(placed))];
    if (!objection.reason.empty()) examination.findings.push_back(finding_for(placed, objection));
  }
  sort_and_merge(examination.findings);
  return examination;
}

}  // namespace aicr::charts
