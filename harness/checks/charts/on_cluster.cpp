#include "harness/checks/charts/on_cluster.h"

#include <algorithm>
#include <set>

#include "harness/checks/charts/custom_resources.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/writer.h"

namespace aicr::charts {
namespace {

constexpr std::chrono::seconds patience(60);
constexpr int conflict = 409;

// No conversion webhook has a server behind it.
Value installable(const Value& crd) { return crd.with("spec", crd["spec"].without("conversion")).without("status"); }

// A refusal will show again when something is put there.
void make_namespace(cluster::Api& api, const std::string& name) { api.create(kube::namespace_object(name)); }

void wait_for_kind(cluster::Api& api, const Value& crd) {
  for (const Value& version : crd["spec"]["versions"].items()) {
    if (!version["served"].is_true()) continue;
    const Value sample = Value::map({{"apiVersion", crd["spec"]["group"].text() + "/" + version["name"].text()},
                                     {"kind", crd["spec"]["names"]["kind"]}});
    cluster::wait_until(Object(crd).title(), patience, [&] { return !api.collection_of(sample).empty(); });
  }
}

Finding refusal_of(const Placed& placed, const cluster::Reply& reply, bool malformed) {
  const InstalledComponent& install = *placed.install;
  Finding finding{
      .code = malformed ? Code("server-refused") : Code("not-examined"),
      .where = install.blame(placed.object.document()),
      .message = fmt::format("{}: the API server {} {}: {}", install.label(), malformed ? "refuses" : "could not judge",
                             placed.object.title(), shorten(reply.message(), 400)),
      .recipes = placed.recipes,
      .subject = placed.object.title()};
  if (!malformed) return install.state_limit(std::move(finding));
  finding.advice = "correct the values or the pin";
  finding.other_components = placed.crd_components;
  return install.report(std::move(finding));
}

class DryRun {
 public:
  explicit DryRun(cluster::Api& api) : api_(api) {}

  Examination run(const std::vector<Placed>& all) {
    // Only CRDs with objects are installed, since each costs the server much.
    for (const Placed& placed : all) {
      if (placed.crd.exists() && !installed_.contains(placed.crd)) install(placed.crd);
    }
    for (const auto& each : installed_) wait_for_kind(api_, each.second);
    Findings findings;
    for (const Placed& placed : all) {
      if (!placed.object.is_built_in() && !placed.crd.exists()) continue;
      const cluster::Reply& reply = answer_for(placed);
      if (reply.ok() || reply.status == conflict) continue;
      // Admission also turns away what is well formed, such as a pod whose service account is only a dry run too.
      const bool malformed = reply.status != 403 && !(reply.status == 404 && placed.crd.exists());
      findings.push_back(refusal_of(placed, reply, malformed));
    }
    sort_and_merge(findings);
    return {std::move(findings), {{"dryRuns", Value::count(answers_.size())}}};
  }

 private:
  // Recipes may ship different copies of one CRD, so each further copy gets an API group of its own.
  void install(const Value& crd) {
    Value copy = installable(crd);
    if (const std::size_t earlier = copies_[crd["metadata"]["name"].text()]++; earlier > 0) {
      const std::string group = fmt::format("copy{}.{}", earlier, crd["spec"]["group"].text());
      copy = yaml::set_path(copy, {"spec", "group"}, group);
      copy = yaml::set_path(copy, {"metadata", "name"}, crd["spec"]["names"]["plural"].text() + "." + group);
    }
    // The dry run of the CRD itself reports a refusal.
    installed_[crd] = api_.create(copy).ok() ? copy : Value();
  }

  const cluster::Reply& answer_for(const Placed& placed) {
    const std::string space = placed.install->namespace_of(placed.object);
    Value object = placed.object.in_namespace(space);
    if (placed.crd.exists() && installed_.at(placed.crd).exists()) {
      object = object.with("apiVersion", fmt::format("{}/{}", installed_.at(placed.crd)["spec"]["group"].text(),
                                                     placed.object.version()));
    }
    if (namespaces_.insert(space).second) make_namespace(api_, space);
    const auto [answer, is_new] = answers_.try_emplace(object);
    if (is_new) answer->second = api_.create(object, "?dryRun=All&fieldValidation=Strict");
    if (answer->second.ok()) answer->second.body.clear();
    return answer->second;
  }

  cluster::Api& api_;
  std::map<std::string, std::size_t> copies_;
  std::unordered_map<Value, Value, yaml::DataHash> installed_;
  std::unordered_map<Value, cluster::Reply, yaml::DataHash> answers_;
  std::set<std::string> namespaces_;
};

// Takes any object of a kind that another component's CRD would define.
Value open_crd_for(const Object& object) {
  return kube::open_crd(object.document().with("plural", lower(object.kind()) + "s").without("scope"));
}

void supply_prerequisites(cluster::Api& api, const Pair& pair) {
  Objects objects = pair.before->rendering->objects;
  append(objects, pair.after->rendering->objects);
  std::set<std::string> namespaces{pair.before->component->target_namespace()};
  for (const Object& object : objects) {
    namespaces.insert(pair.before->namespace_of(object));
    const auto is_its_crd = [&](const Object& other) { return other.defines(object); };
    if (object.is_built_in() || std::any_of(objects.begin(), objects.end(), is_its_crd)) continue;
    if (const Value crd = open_crd_for(object); api.create(crd).ok()) wait_for_kind(api, crd);
  }
  for (const Object& object : objects) {
    const std::string& name = object.name();
    if (object.kind() == "Namespace" && name != pair.before->component->target_namespace()) namespaces.erase(name);
  }
  for (const std::string& name : namespaces) make_namespace(api, name);
}

// Returns the server's refusal, if there is one.
std::string apply_crds_folder(cluster::Api& api, const InstalledComponent& install) {
  for (const Object& object : install.rendering->objects) {
    if (!object.is_in_crds_folder()) continue;
    const Value crd = installable(object.document());
    cluster::Reply reply = api.create(crd);
    if (reply.status == conflict) reply = api.send("PATCH", api.path_of(crd), Value::map({{"spec", crd["spec"]}}));
    if (!reply.ok()) return reply.message();
    wait_for_kind(api, crd);
  }
  return "";
}

cluster::Nodes nodes_for(const InstalledComponent& install, const cluster::Provider& clusters) {
  const tree::Criteria criteria = tree::Criteria::from_value(install.criteria);
  cluster::Nodes nodes = clusters.nodes_for(criteria[tree::service], criteria[tree::accelerator]);
  if (nodes.empty()) nodes = clusters.nodes_for(facts()["simulatedService"].text(), std::string(tree::any));
  return nodes;
}

}  // namespace

Examination dry_run(const InstalledTree& installed, const cluster::Provider& clusters) {
  const std::unique_ptr<cluster::Cluster> started = clusters.start();
  return DryRun(started->api()).run(placed_objects(installed));
}

Findings simulate_upgrade(const Pair& pair, const cluster::Provider& clusters, const fs::path& helm,
                          const tools::Log& log) {
  const std::unique_ptr<cluster::Cluster> started = clusters.start();
  started->set_nodes(nodes_for(*pair.before, clusters));
  supply_prerequisites(started->api(), pair);

  const helm::RenderRequest& old_release = pair.before->rendering->request;
  const auto run_helm = [&](const std::string& verb, const fs::path& chart) {
    Strings arguments{verb, "--namespace", old_release.target_namespace, "--timeout", "90s"};
    append(arguments, chart.empty() ? Strings{"--", old_release.release, "1"}
                                    : Strings{"--values", "-", "--", old_release.release, chart});
    const process::Result result = started->run({helm, arguments, {}, {}, yaml::to_yaml(old_release.values)});
    return result.ok() ? "" : "helm " + result.failure();
  };
  const std::string& from = pair.before->chart->version;
  const std::string& to = pair.after->chart->version;
  const std::vector<std::pair<std::string, std::function<std::string()>>> steps{
      {"installing " + from, [&] { return run_helm("install", old_release.chart); }},
      {"applying the crds/ of " + to, [&] { return apply_crds_folder(started->api(), *pair.after); }},
      {fmt::format("upgrading from {} to {}", from, to),
       [&] { return run_helm("upgrade", pair.after->rendering->request.chart); }},
      {fmt::format("rolling back from {} to {}", to, from), [&] { return run_helm("rollback", {}); }}};
  for (const auto& [doing, step] : steps) {
    log(fmt::format("{}: {}", pair.before->name(), doing));
    const std::string failure = step();
    if (failure.empty()) continue;
    return {pair.after->report({.code = "simulation-failed",
                                .where = pair.after->chart->where,
                                .message = fmt::format("{}: {} failed: {}", pair.before->name(), doing, failure),
                                .recipes = pair.after->recipes,
                                .subject = doing,
                                .advice = "change the values, or choose another version"})};
  }
  return {};
}

}  // namespace aicr::charts
