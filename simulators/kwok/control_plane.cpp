#include "simulators/kwok/control_plane.h"

#include <csignal>

#include "harness/kube/cluster/audit.h"
#include "harness/support/base/builtin.h"
#include "harness/support/base/parallel.h"
#include "harness/support/base/wording.h"
#include "harness/support/version/helm_range.h"
#include "harness/support/yaml/reader.h"
#include "harness/support/yaml/writer.h"
#include "simulators/kwok/credentials.h"
#include "simulators/sandbox/relay.h"

namespace aicr::kwok {
namespace {

constexpr std::chrono::seconds start_limit(90);
constexpr int port_attempts = 3;
// A busy machine can keep etcd from answering once or twice.
constexpr std::chrono::seconds longest_silence(6);

const Value& settings() {
  static const Value content = yaml::read_builtin("simulators/kwok/data/control-plane.yaml");
  return content;
}

int free_port() { return sandbox::port_of(sandbox::bound_to(sandbox::tcp_socket(), "127.0.0.1", 0)); }

std::string stages(bool is_live) {
  Values all = yaml::read_documents(builtin_source("simulators/kwok/data/stages.yaml"));
  const Strings of_runner = settings()["live"]["withoutStages"].item_texts();
  std::erase_if(all, [&](const Value& stage) { return is_live && has(of_runner, stage["metadata"]["name"].text()); });
  return yaml::to_yaml_stream(all);
}

Value critical_scope() {
  return Value::list({Value::map({{"scopeName", "PriorityClass"},
                                  {"operator", "In"},
                                  {"values", settings()["criticalPodQuota"]["priorityClasses"]}})});
}

Value admission_settings(bool limit_critical_pods) {
  const Value limited = Value::map({{"resource", "pods"}, {"matchScopes", critical_scope()}});
  const Value quota = Value::map({{"apiVersion", "apiserver.config.k8s.io/v1"},
                                  {"kind", "ResourceQuotaConfiguration"},
                                  {"limitedResources", Value::list({limit_critical_pods ? limited : Value()})}});
  return Value::map({{"apiVersion", "apiserver.config.k8s.io/v1"},
                     {"kind", "AdmissionConfiguration"},
                     {"plugins", Value::list({Value::map({{"name", "ResourceQuota"}, {"configuration", quota}})})}});
}

void grant_critical_quotas(cluster::Api& api) {
  for (const Value& space : settings()["criticalPodQuota"]["grantedNamespaces"].items()) {
    const Value quota = quota_for_critical_pods(space.text());
    cluster::wait_until("the service's own quota", start_limit, [&] {
      api.create(quota);
      return api.send("GET", api.path_of(quota)).json()["status"]["used"].exists();
    });
  }
}

Value kubeconfig_for(const cluster::Endpoint& endpoint) {
  const Value name = "aicr-harness";
  const auto only = [&](const char* key, Entries fields) {
    return Value::list({Value::map({{"name", name}, {key, Value::map(std::move(fields))}})});
  };
  return Value::map({{"apiVersion", "v1"},
                     {"kind", "Config"},
                     {"clusters", only("cluster", {{"server", fmt::format("https://127.0.0.1:{}", endpoint.port)},
                                                   {"certificate-authority", endpoint.certificate.native()}})},
                     {"users", only("user", {{"token", endpoint.token}})},
                     {"contexts", only("context", {{"cluster", name}, {"user", name}})},
                     {"current-context", name}});
}

}  // namespace

Programs require_programs(const tools::Log& log, const std::string& kubernetes) {
  Programs programs;
  for (const std::string& name : tools::cluster_tools()) programs[name] = tools::require(name, log, kubernetes);
  return programs;
}

Value versions_of(const Programs& programs) {
  const std::vector<std::pair<std::string, fs::path>> all(programs.begin(), programs.end());
  return Value::map(parallel_map(all, [](const auto& each) {
    return Entry{each.first, tools::version_of(each.first, each.second)};
  }));
}

Value quota_for_critical_pods(const std::string& space) {
  const Value spec = Value::map({{"hard", Value::map({{"pods", "1G"}})},
                                 {"scopeSelector", Value::map({{"matchExpressions", critical_scope()}})}});
  return Value::map({{"apiVersion", "v1"},
                     {"kind", "ResourceQuota"},
                     {"metadata", Value::map({{"name", "critical-pods"}, {"namespace", space}})},
                     {"spec", spec}});
}

bool limits_critical_pods(const std::string& service) {
  return has(settings()["criticalPodQuota"]["services"].item_texts(), service);
}

void require_time(process::Clock::time_point deadline) {
  if (process::Clock::now() > deadline)
    cannot_run("deadline", "the deadline has passed; give a longer --deadline, or split the run with --shard");
}

ControlPlane::ControlPlane(Programs programs, ClusterOptions options)
    : programs_(std::move(programs)), options_(options), endpoint_{0, folder() / "certificate.pem", random_token()} {
  write_settings();
  start_own("etcd");
  cluster::wait_until("etcd", start_limit, [&] {
    require_alive();
    return fs::exists(folder() / "etcd:1");
  });
  start_api_server();
  for (const char* name : {"kube-controller-manager", "kube-scheduler", "kwok"}) start_own(name);
  watchdog_ = std::thread([this] { watch_health(); });
}

ControlPlane::~ControlPlane() { stop_watching(); }

void ControlPlane::stop_watching() {
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    is_stopping_ = true;
  }
  stop_.notify_all();
  if (watchdog_.joinable()) watchdog_.join();
}

// Without etcd the API server holds each request for up to a minute. Ending it ends every wait at once, helm's too.
void ControlPlane::watch_health() {
  cluster::Api api(endpoint_, std::chrono::seconds(3));
  process::Clock::time_point answered = process::Clock::now();
  const auto is_told_to_stop = [&] {
    std::unique_lock<std::mutex> lock(mutex_);
    return stop_.wait_for(lock, std::chrono::milliseconds(300), [&] { return is_stopping_; });
  };
  try {
    while (!is_told_to_stop()) {
      require_alive();
      if (api.send("GET", "/readyz/etcd").ok()) answered = process::Clock::now();
      if (process::Clock::now() - answered > longest_silence)
        cluster::cluster_fault(
            fmt::format("etcd or the API server has not answered for {} s", longest_silence.count()));
    }
  } catch (const Error& error) {
    const std::lock_guard<std::mutex> lock(mutex_);
    failure_ = error.findings();
    ::kill(daemons_.at("kube-apiserver")->pid(), SIGKILL);
  } catch (const Interrupted&) {
    return;  // So is whoever uses the cluster.
  }
}

void ControlPlane::grant_service_quotas() {
  cluster::Api api(endpoint_);
  if (options_.limit_critical_pods) grant_critical_quotas(api);
}

void ControlPlane::write_settings() const {
  const KeyPair keys =
      self_signed_for({"kubernetes.default", "kubernetes.default.svc", "kubernetes.default.svc.cluster.local"});
  write_file(endpoint_.certificate, keys.certificate);
  write_file(folder() / "key.pem", keys.private_key);
  write_file(folder() / "tokens.csv", endpoint_.token + ",admin,admin,system:masters\n");
  write_file(folder() / "admission.yaml", yaml::to_yaml(admission_settings(options_.limit_critical_pods)));
  write_file(folder() / "scheduler.yaml", yaml::to_yaml(settings()["scheduler"]));
  write_file(folder() / "stages.yaml", stages(options_.is_live));
  write_file(folder() / "audit-policy.yaml", cluster::audit_policy());
  for (const Entry& file : settings()["live"]["files"].entries())
    write_file(folder() / file.key, yaml::to_yaml(file.value));
  fs::create_directory(folder() / "bin");
  for (const char* name : {"helm", "kubectl"}) fs::create_symlink(programs_.at(name), folder() / "bin" / name);
}

// Another process can take the port between our choosing it and the server's binding it.
void ControlPlane::start_api_server() {
  for (int attempt = 1;; ++attempt) {
    endpoint_.port = free_port();
    write_file(kubeconfig(), yaml::to_yaml(kubeconfig_for(endpoint_)));
    start_own("kube-apiserver");
    cluster::Api api(endpoint_);
    try {
      cluster::wait_until("the API server", start_limit, [&] {
        require_alive();
        return api.send("GET", "/readyz").ok();
      });
      return;
    } catch (const Error& error) {
      if (attempt == port_attempts || !contains(error.what(), "address already in use")) throw;
    }
  }
}

process::Command ControlPlane::against_cluster(process::Command command) const {
  // Each of these could point a tool at the user's own cluster or settings.
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name = split(*entry, '=').front();
    for (const char* prefix : {"HELM_", "KUBE", "KWOK_", "ETCD_", "XDG_"}) {
      if (name.starts_with(prefix)) command.environment.emplace(name, "");
    }
  }
  command.environment["KUBECONFIG"] = kubeconfig();
  command.environment["HOME"] = folder();
  command.environment["PATH"] = fmt::format("{}:{}", (folder() / "bin").string(), environment_variable("PATH"));
  for (const char* name : {"NO_PROXY", "no_proxy"}) command.environment.emplace(name, "*");
  return folder_.mark(std::move(command));
}

void ControlPlane::start(const std::string& name, const process::Command& command) {
  const std::lock_guard<std::mutex> lock(mutex_);
  daemons_.erase(name);
  daemons_.emplace(name, std::make_unique<process::Daemon>(against_cluster(command), folder() / (name + ".log"),
                                                           options_.may_be_kept));
}

void ControlPlane::start_own(const std::string& name) {
  Strings arguments = settings()["arguments"][name].item_texts();
  append(arguments, settings()[options_.is_live ? "live" : "modelled"]["arguments"][name].item_texts());
  append(arguments, settings()[options_.is_live || options_.is_audited ? "audited" : "unaudited"][name].item_texts());
  for (const Entry& range : settings()["argumentsOfSomeVersions"][name].entries()) {
    const Value version = versions_of({{name, programs_.at(name)}})[name];
    if (version::helm_range_allows(range.key, version::parse_loose(version.text()).value_or(version::Loose()))
            .value_or(false))
      append(arguments, range.value.item_texts());
  }
  for (std::string& argument : arguments) argument = replace_all(argument, "PORT", std::to_string(endpoint_.port));
  // Collecting garbage half as often trades some memory for time.
  start(name, {programs_.at(name), arguments, {{"GOGC", "200"}}, folder()});
}

void ControlPlane::require_alive() const {
  require_time(options_.deadline);
  const std::lock_guard<std::mutex> lock(mutex_);
  if (!failure_.empty()) throw Error(Error::Kind::could_not_run, failure_);
  for (const auto& [name, daemon] : daemons_) {
    if (daemon->running()) continue;
    const Strings log = split_lines(read_file(folder() / (name + ".log"), 100 * limits::file_bytes));
    cluster::cluster_fault(
        fmt::format("{} has ended; its log ends: {}", name, log.empty() ? "(empty)" : shorten(log.back(), 400)));
  }
}

void ControlPlane::keep() {
  stop_watching();
  for (auto& named : daemons_) named.second->leave_running();
  folder_.keep();
}

}  // namespace aicr::kwok
