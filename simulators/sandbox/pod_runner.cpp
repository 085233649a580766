#include "simulators/sandbox/pod_runner.h"

#include "harness/kube/object/object.h"
#include "harness/kube/object/selector.h"

namespace aicr::sandbox {
namespace {

// A pod with no readiness probe is ready before it listens.
constexpr std::chrono::seconds time_to_listen(5);

const std::string& uid_of(const Value& object) { return object["metadata"]["uid"].text(); }

bool is_behind(const Value& pod, const Value& service) {
  const Value& selector = service["spec"]["selector"];
  return pod["metadata"]["namespace"] == service["metadata"]["namespace"] && selector.size() > 0 &&
         kube::has_labels(pod["metadata"]["labels"], selector);
}

bool is_named(const Value& service, std::string_view space, std::string_view name) {
  return service["metadata"]["namespace"].text() == space && service["metadata"]["name"].text() == name;
}

}  // namespace

PodRunner::PodRunner(RunnerSettings settings)
    : settings_(std::move(settings)),
      surroundings_{settings_.endpoint, settings_.bwrap, settings_.images,
                    [this](const std::string& space, const std::string& name) { return resolve(space, name); },
                    settings_.outside_certificate},
      api_(settings_.endpoint),
      watch_(settings_.endpoint, cluster::PodWatch::Objects::kept) {
  egress_.proxy(bound_to(settings_.egress_socket), [this](const std::string& head) {
    const Strings target = split(split_words(head).at(1), ':');
    return dial(target.front(), static_cast<int>(parse_integer(target.back()).value_or(0)));
  });
  thread_ = std::jthread([this](const std::stop_token& stop) { follow(stop); });
}

// Pods relay to each other, so all stop before any is destroyed.
PodRunner::~PodRunner() {
  is_stopping_ = true;
  thread_ = {};
  egress_.stop();
  std::vector<std::future<void>> stopping;
  for (const auto& pod : real_) stopping.push_back(std::async(std::launch::async, [&pod] { pod->stop(); }));
  stopping.clear();
}

std::vector<PodReport> PodRunner::reports() const {
  const std::lock_guard<std::mutex> lock(mutex_);
  std::vector<PodReport> all;
  for (const auto& pod : real_) all.push_back(pod->report());
  return all;
}

cluster::Pods PodRunner::pods() const {
  const std::lock_guard<std::mutex> lock(mutex_);
  if (!failure_.empty()) throw Error(Error::Kind::could_not_run, failure_);
  return pods_;
}

Strings PodRunner::exempted_webhooks() const {
  const std::lock_guard<std::mutex> lock(mutex_);
  return exempted_;
}

std::vector<const RealPod*> PodRunner::real_pods_of(const Value& service) const {
  const std::lock_guard<std::mutex> lock(mutex_);
  std::vector<const RealPod*> found;
  for (const auto& pod : real_) {
    const PodReport report = pod->report();
    if (!report.is_gone && is_behind(report.pod, service)) found.push_back(pod.get());
  }
  return found;
}

Value PodRunner::find_service(const std::function<bool(const Value&)>& is_it) const {
  const cluster::Reply reply = cluster::Api(settings_.endpoint).send("GET", "/api/v1/services");
  const Values services = reply.ok() ? reply.json()["items"].items() : Values();
  const auto found = std::ranges::find_if(services, is_it);
  return found == services.end() ? Value() : *found;
}

// As kube-proxy does, it picks a ready pod of the Service at that address.
Descriptor PodRunner::dial(const std::string& address, int port) const {
  const Value service = find_service([&](const Value& each) { return each["spec"]["clusterIP"].text() == address; });
  if (is_named(service, "default", "kubernetes"))
    return connected_to(tcp_socket(), "127.0.0.1", settings_.endpoint.port);
  const Values& ports = service["spec"]["ports"].items();
  const auto entry = std::ranges::find(ports, port, [](const Value& each) { return each["port"].as_integer(); });
  const auto deadline = process::Clock::now() + time_to_listen;
  while (entry != ports.end() && !is_stopping_ && process::Clock::now() < deadline) {
    std::vector<const RealPod*> pods = real_pods_of(service);
    if (!service["spec"]["publishNotReadyAddresses"].is_true())
      std::erase_if(pods, [](const RealPod* pod) { return !pod->report().is_ready; });
    if (pods.empty()) break;
    if (Descriptor connection = pods.back()->connect((*entry)["targetPort"]); connection.valid()) return connection;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return Descriptor();
}

std::optional<Destination> PodRunner::resolve(const std::string& space, const std::string& name) const {
  const Strings parts = split(without_suffix(without_suffix(name, ".cluster.local"), ".svc"), '.');
  const Value service = find_service([&](const Value& each) {
    return parts.size() <= 2 && is_named(each, parts.size() == 2 ? parts[1] : space, parts[0]);
  });
  if (!service.exists()) return settings_.outside ? settings_.outside(name) : std::nullopt;

  const auto is_modelled = [&](const auto& each) { return is_behind(each.second.object, service); };
  Destination destination{service["spec"]["clusterIP"].text(), {}};
  if (real_pods_of(service).empty() && std::ranges::any_of(pods(), is_modelled)) return destination;
  for (const Value& entry : service["spec"]["ports"].items()) {
    const int port = static_cast<int>(entry["port"].as_integer());
    destination.ports[port] = [this, port, address = destination.address] { return dial(address, port); };
  }
  return destination;
}

// One that fails closed would refuse all that it is asked about. A condition is a field that no chart fights for.
void PodRunner::exempt_modelled_webhooks(const cluster::Pods& pods) {
  const Value never = Value::list({Value::map({{"name", "not-run"}, {"expression", "false"}})});
  const auto is_modelled = [&](const Value& hook) {
    const Value& named = hook["clientConfig"]["service"];
    if (!named.exists()) return true;
    const cluster::Reply reply = api_.send(
        "GET", fmt::format("/api/v1/namespaces/{}/services/{}", named["namespace"].text(), named["name"].text()));
    const Value service = reply.ok() ? reply.json() : Value();
    return real_pods_of(service).empty() && std::ranges::any_of(pods, [&](const auto& each) {
             return adopted_.contains(uid_of(each.second.object)) && !each.second.leaving &&
                    is_behind(each.second.object, service);
           });
  };
  for (const char* kind : {"mutating", "validating"}) {
    const std::string path = fmt::format("/apis/admissionregistration.k8s.io/v1/{}webhookconfigurations", kind);
    const Value list = api_.must("GET", path).json();
    for (const Value& configuration : list["items"].items()) {
      Values hooks = configuration["webhooks"].items();
      for (Value& hook : hooks) {
        if (hook["matchConditions"] == never || !is_modelled(hook)) continue;
        hook = hook.with("matchConditions", never);
        const std::lock_guard<std::mutex> lock(mutex_);
        add_once(exempted_, hook["name"].text());
      }
      const Value changed = configuration.with("webhooks", Value::list(std::move(hooks)).or_absent());
      if (changed != configuration) api_.send("PUT", path + "/" + configuration["metadata"]["name"].text(), changed);
    }
  }
}

void PodRunner::adopt(const cluster::Pod& pod) {
  const std::size_t number = adopted_.size();
  const Value addresses =
      Value::map({{"podIP", fmt::format("127.77.{}.{}", number / 250, number % 250 + 1)}, {"hostIP", "127.0.0.1"}});
  const Value object = pod.object.with("status", addresses).with("apiVersion", "v1").with("kind", "Pod");
  const Strings containers = settings_.containers_to_run(object, pod.workload);
  if (!containers.empty()) {
    auto real = std::make_unique<RealPod>(surroundings_, object, pod.workload, containers,
                                          settings_.folder / "pods" / uid_of(object));
    const std::lock_guard<std::mutex> lock(mutex_);
    real_.push_back(std::move(real));
    return;
  }
  const bool ends = object["spec"]["restartPolicy"].text() != "Always" &&
                    !object["metadata"]["labels"]["aicr-harness/keeps-running"].exists();
  api_.send("PATCH", pod.path + "/status", Value::map({{"status", modelled_status(object, ends)}}));
}

// Its successor would otherwise wait for its leases to run out.
void PodRunner::retire(RealPod& pod) {
  pod.stop();
  const Value list = api_.must("GET", "/apis/coordination.k8s.io/v1/leases").json();
  for (const Value& lease : list["items"].items()) {
    if (!lease["spec"]["holderIdentity"].text().starts_with(pod.report().name().substr(0, 63))) continue;
    api_.send("PATCH", api_.path_of(lease.with("apiVersion", list["apiVersion"]).with("kind", "Lease")),
              Value::map({{"spec", Value::map({{"holderIdentity", ""}})}}));
  }
}

void PodRunner::follow(const std::stop_token& stop) {
  process::Clock::time_point next_exemptions{};
  try {
    while (!stop.stop_requested()) {
      const cluster::Pods pods = watch_.snapshot(std::chrono::milliseconds(100));
      std::set<std::string> present;
      for (const auto& [path, pod] : pods) {
        if (pod.node.empty() || pod.object["metadata"]["deletionTimestamp"].exists()) continue;
        present.insert(uid_of(pod.object));
        if (adopted_.insert(uid_of(pod.object)).second) adopt(pod);
      }
      for (const auto& pod : real_) {
        if (const PodReport report = pod->report(); !report.is_gone && !present.contains(uid_of(report.pod)))
          retire(*pod);
      }
      if (process::Clock::now() >= next_exemptions) {
        exempt_modelled_webhooks(pods);
        next_exemptions = process::Clock::now() + std::chrono::milliseconds(500);
      }
      const std::lock_guard<std::mutex> lock(mutex_);
      pods_ = pods;
    }
  } catch (const Error& error) {
    const std::lock_guard<std::mutex> lock(mutex_);
    failure_ = error.findings();
  } catch (const std::exception& error) {
    const std::lock_guard<std::mutex> lock(mutex_);
    failure_ = {internal_error(error)};
  } catch (const Interrupted&) {
    return;  // So is whoever uses the cluster.
  }
}

}  // namespace aicr::sandbox
