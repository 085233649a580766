#include "simulators/kwok/live_deployer.h"

#include <algorithm>

#include "harness/support/base/wording.h"
#include "harness/support/yaml/reader.h"
#include "simulators/kwok/bring_up.h"

namespace aicr::kwok {
namespace {

using kube::ObjectFindings;
using process::Clock;

const Value& facts_of(const bundle::Deployer& deployer) {
  static const Value content = yaml::read_builtin("simulators/kwok/data/gitops.yaml");
  return content[deployer.name];
}

Value with_further_arguments(const Value& object, const Value& arguments) {
  const Value& more = arguments[kube::Object(object).name()];
  if (!kube::Object(object).is_workload() || !more.exists()) return object;
  Values containers = kube::Object(object).containers();
  Values all = containers.front()["args"].items();
  append(all, more.items());
  containers.front() = containers.front().with("args", Value::list(std::move(all)));
  return yaml::set_path(object, {"spec", "template", "spec", "containers"}, Value::list(std::move(containers)));
}

Values objects_of_deployer(const LiveSettings& settings) {
  const Value& facts = facts_of(*settings.deployer);
  Values objects;
  if (const Strings words = facts["program"].item_texts(); !words.empty()) {
    const std::string printed = process::output_of(
        {tools::require(words.front(), settings.log), {words.begin() + 1, words.end()}, {{"KUBECONFIG", "/dev/null"}}});
    for (const Value& object : yaml::read_documents(make_source(words.front(), printed)))
      objects.push_back(with_further_arguments(object, facts["arguments"]));
  }
  for (const Value& kind : facts["kinds"].items()) {
    // Their controller writes the status with the rest.
    const Value crd = kube::open_crd(kind);
    const Value version = crd["spec"]["versions"].items().front().without("subresources");
    objects.push_back(yaml::set_path(crd, {"spec", "versions"}, Value::list({version})));
  }
  append(objects, facts["objects"].items());
  return objects;
}

class GitOpsRun {
 public:
  GitOpsRun(LiveCluster& cluster, const LiveStack& live)
      : cluster_(cluster),
        live_(live),
        deployer_(*cluster.settings().deployer),
        facts_(facts_of(deployer_)),
        state_(expression::parse_form(facts_["state"], {"self", "commit"})),
        files_(bundle::lay_out(*live.stack.plan, *live.stack.options, deployer_)),
        roots_(facts_["root"].items()) {
    for (const bundle::File& file : files_) {
      if (file.path == facts_["rootFile"].text()) roots_.push_back(yaml::read_text(file.text()));
    }
    if (roots_.empty()) order::not_understood(facts_["rootFile"].text(), "is missing");
  }

  ObjectFindings run() {
    commit_ = cluster_.origin().commit(files_);
    if (cluster_.get(roots_.back()).exists()) {
      nudge();
    } else {
      start();
    }
    Clock::time_point progressed = Clock::now();
    for (Strings before; Clock::now() - progressed < live_.patience();) {
      process::pause_for(std::chrono::milliseconds(500));
      cluster_.catch_up();
      require_deployer_alive();
      write_modelled_statuses();
      read_states();
      const auto has_failed = [](const auto& each) { return expression::is_set(each.second["failed"]); };
      if (unfinished_.empty() || std::ranges::any_of(unfinished_, has_failed)) break;
      Strings now;
      for (const auto& [name, state] : unfinished_) now.push_back(name + state["says"].text());
      if (std::exchange(before, now) != now) progressed = Clock::now();
    }
    return failures();
  }

 private:
  void start() {
    Values objects = objects_of_deployer(cluster_.settings());
    append(objects, roots_);
    for (const Value& object : objects) {
      if (const cluster::Reply reply = cluster_.api().create(object); !reply.ok())
        cluster::cluster_fault(fmt::format("{} is refused: {}", kube::id_of(object), reply.message()));
      if (kube::Object(object).is_crd()) cluster::wait_for_kind(cluster_.api(), object);
    }
  }

  void nudge() {
    const Value& nudge = facts_["nudge"];
    const Value annotations = Value::map({{nudge["annotation"].text(), commit_}});
    for (const Value& object : cluster_.list(nudge["apiVersion"].text(), nudge["kind"].text()))
      cluster_.api().must("PATCH", cluster_.api().path_of(object),
                          Value::map({{"metadata", Value::map({{"annotations", annotations}})}}));
  }

  void require_deployer_alive() const {
    for (const sandbox::PodReport& pod : cluster_.runner().reports()) {
      if (is_of_deployer(pod.pod, deployer_) && pod.exits > 2)
        cluster::cluster_fault(fmt::format("{} exits; its log ends: {}", pod.workload, pod.last_words()));
    }
  }

  // A deployer waits for some resources, also for those whose operator is modelled.
  void write_modelled_statuses() {
    const operators::Effects& expected = expected_effects(live_.stack);
    for (const operators::ReleaseObject& each : live_.stack.content.objects) {
      const std::string id = kube::id_of(each.object);
      if (!expected.statuses.contains(id) || !expected.operators.contains(id) ||
          live_.plan.runs(expected.operators.at(id)))
        continue;
      if (const Value found = cluster_.get(each.object); found.exists() && !found["status"].exists())
        cluster_.api().send("PATCH", cluster_.api().path_of(found) + "/status",
                            Value::map({{"status", complete(expected.statuses.at(id), found)}}));
    }
  }

  // With what schemas ask for, and models leave out.
  static Value complete(const Value& status, const Value& resource) {
    Values conditions = status["conditions"].items();
    for (Value& each : conditions) each = each.with("lastTransitionTime", resource["metadata"]["creationTimestamp"]);
    return status.with("conditions", Value::list(std::move(conditions)).or_absent());
  }

  void read_states() {
    // The root first, so that the releases are at least as new as it says.
    Values objects{cluster_.get(roots_.back())};
    append(objects, cluster_.list(facts_["releases"]["apiVersion"].text(), facts_["releases"]["kind"].text()));
    unfinished_.clear();
    for (const Value& object : objects) {
      expression::Variables variables{{"self", object}, {"commit", commit_}};
      const Value state = evaluate(state_, variables);
      if (!expression::is_set(state["done"])) unfinished_[kube::Object(object).name()] = state;
    }
  }

  ObjectFindings failures() const {
    ObjectFindings of_releases;
    ObjectFindings of_root;
    const auto& releases = live_.stack.plan->releases;
    for (const auto& [name, state] : unfinished_) {
      const auto release = std::ranges::find(releases, name, &bundle::Release::name);
      if (expression::is_set(state["waits"]) && unfinished_.size() > 1) continue;
      const std::string says = on_one_line(state["says"].or_else("it has no status").text());
      (release == releases.end() ? of_root : of_releases)
          .push_back({.code = "deploy-failed",
                      .component = (release == releases.end() ? releases.front() : *release)->component->name,
                      .object = fmt::format("the {} bundle", deployer_.name),
                      .what = fmt::format("stopped at {}: {}", name, says)});
    }
    if (!unfinished_.empty() && of_releases.empty() && of_root.empty())
      cluster::cluster_fault("all releases wait for others");
    return of_releases.empty() ? of_root : of_releases;
  }

  LiveCluster& cluster_;
  const LiveStack& live_;
  const bundle::Deployer& deployer_;
  const Value& facts_;
  expression::Expression state_;
  bundle::Files files_;
  Values roots_;
  std::string commit_;
  std::map<std::string, Value> unfinished_;  // The state of each, by name.
};

// That of each release which last stood before the present one. Those between them are of tries that failed.
std::map<std::string, std::int64_t> superseded_revisions(LiveCluster& cluster) {
  std::map<std::string, std::int64_t> revisions;
  const Value list = cluster.get(std::string("/api/v1/secrets?labelSelector=owner%3Dhelm,status%3Dsuperseded"));
  for (const Value& secret : list["items"].items()) {
    const Value& labels = secret["metadata"]["labels"];
    std::int64_t& latest = revisions[labels["name"].text()];
    latest = std::max(latest, parse_integer(labels["version"].text()).value_or(0));
  }
  return revisions;
}

// Whether it has an object of a kind that the other serves, and so would only fail with it.
bool needs(const LiveStack& live, const std::string& component, const std::string& other) {
  const LiveComponent* server = live.plan.component(other);
  const auto is_served = [&](const operators::ReleaseObject& each) {
    return each.component == component && server->serves(each.object);
  };
  return component == other || (server != nullptr && std::ranges::any_of(live.stack.content.objects, is_served));
}

}  // namespace

bool is_gitops(const std::optional<bundle::Deployer>& deployer) { return deployer && facts_of(*deployer).exists(); }

bool is_of_deployer(const Value& pod, const bundle::Deployer& deployer) {
  return pod["metadata"]["namespace"] == facts_of(deployer)["namespace"];
}

Strings git_urls_of(const Stack& stack, const bundle::Deployer& deployer) {
  Values documents = facts_of(deployer)["root"].items();
  for (const bundle::File& file : bundle::lay_out(*stack.plan, *stack.options, deployer))
    documents.push_back(file.wiring);
  Strings urls;
  for (const Value& document : documents) {
    if (document["kind"].text() == "GitRepository") add_once(urls, document["spec"]["url"].text());
    if (document["spec"]["source"]["path"].exists()) add_once(urls, document["spec"]["source"]["repoURL"].text());
  }
  return urls;
}

Value images_of_deployer(const LiveSettings& settings) {
  Value digests = Value::map({});
  Strings missing;
  for (const Value& object : objects_of_deployer(settings)) {
    for (const Value& container : kube::Object(object).containers()) {
      const sandbox::Image* image = settings.images->find(container["image"].text());
      if (image == nullptr) add_once(missing, container["image"].text());
      if (image != nullptr) digests = digests.with(container["image"].text(), image->digest);
    }
  }
  if (missing.empty()) return digests;
  cannot_run(
      "image-unavailable",
      fmt::format("{} cannot run, since the {} lack {}; add them, or try its order with --lane full",
                  facts_of(*settings.deployer)["title"].text(), settings.images->describe(), join(missing, ", ")));
}

ObjectFindings deploy(LiveCluster& cluster, const LiveStack& live, const Strings& components,
                      DeployerInstall::Action action) {
  const LiveSettings& settings = cluster.settings();
  if (is_gitops(settings.deployer)) return GitOpsRun(cluster, live).run();

  const bool rolls_back = action == DeployerInstall::Action::roll_back;
  const auto revisions = rolls_back ? superseded_revisions(cluster) : std::map<std::string, std::int64_t>();
  const auto takes = [&](const bundle::Release& release, const ObjectFindings& failures) {
    if (rolls_back && !revisions.contains(release.name)) return false;
    const std::string& name = release.component->name;
    return has(components, name) &&
           std::ranges::none_of(failures, [&](const auto& each) { return needs(live, name, each.component); });
  };
  // Whether modelled pods are placed is for the models to judge.
  Strings unawaited = components;
  std::erase_if(unawaited, [&](const std::string& name) {
    return live.plan.component(name) != nullptr && !live.plan.component(name)->controllers.empty();
  });
  return install_as_deployer(cluster.cluster(),
                             {.plan = *live.stack.plan,
                              .options = *live.stack.options,
                              .deployer = settings.deployer.value_or(bundle::Deployer::helm),
                              .renderer = *settings.renderer,
                              .folder = cluster.cluster().plane().folder() / ("bundle-" + live.stack.digest),
                              .deadline = settings.deadline,
                              .patience = live.patience(),
                              .log = settings.log,
                              .action = action,
                              .takes = takes,
                              .revisions = revisions,
                              .unawaited = unawaited})
      .problems;
}

}  // namespace aicr::kwok
