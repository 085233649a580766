#include "simulators/sandbox/real_pod.h"

#include <httplib.h>

#include <re2/re2.h>

#include "harness/support/base/wording.h"
#include "harness/support/yaml/json.h"

namespace aicr::sandbox {
namespace {

using process::Clock;
using std::chrono::milliseconds;

constexpr milliseconds look_period(100);
constexpr milliseconds volume_period(1000);
constexpr std::chrono::seconds longest_stranded_wait(10);
constexpr std::size_t longest_back_off = 4;  // In seconds.

Value container_status(const Value& spec, const Value& state, bool is_ready, std::size_t restarts = 0) {
  return Value::map({{"name", spec["name"]},
                     {"image", spec["image"]},
                     {"imageID", ""},
                     {"ready", Value::boolean(is_ready)},
                     {"started", Value::boolean(state["running"].exists())},
                     {"restartCount", Value::count(restarts)},
                     {"state", state}});
}

// A merge patch would keep the state before.
Value only_state(const char* name, Entries fields) {
  return Value::map({{"running", Value::null()}, {"waiting", Value::null()}, {"terminated", Value::null()}})
      .with(name, Value::map(std::move(fields)));
}

Value terminated(int status) {
  return only_state("terminated",
                    {{"exitCode", Value::integer(status)}, {"reason", status == 0 ? "Completed" : "Error"}});
}

Value with_phase(const Value& status, const Value& pod, const char* phase, bool is_ready) {
  const Value& since = pod["metadata"]["creationTimestamp"];
  Values conditions;
  for (const std::string type : {"PodScheduled", "Initialized", "ContainersReady", "Ready"}) {
    const bool holds = is_ready || !type.ends_with("Ready");
    conditions.push_back(
        Value::map({{"type", type}, {"status", holds ? "True" : "False"}, {"lastTransitionTime", since}}));
  }
  for (const Value& gate : pod["spec"]["readinessGates"].items())
    conditions.push_back(conditions.back().with("type", gate["conditionType"]));
  return status.with("phase", phase).with("startTime", since).with("conditions", Value::list(std::move(conditions)));
}

// Of a structured line, only the message and the error.
std::string without_context(const std::string& line) {
  try {
    const Value entry = line.starts_with('{') ? yaml::read_json(line) : Value();
    const Value& message = entry["msg"].exists() ? entry["msg"] : entry["message"];
    return !message.exists()         ? line
           : entry["error"].exists() ? message.text() + ", error: " + entry["error"].text()
                                     : message.text();
  } catch (const Error&) {
    return line;
  }
}

bool is_sidecar(const Value& init_container) { return init_container["restartPolicy"].text() == "Always"; }

}  // namespace

std::string PodReport::last_words() const {
  constexpr std::size_t most_lines = 3;
  constexpr std::streamoff most_bytes = 65'536;
  std::ifstream file(log, std::ios::ate);
  file.seekg(std::max<std::streamoff>(0, file.tellg() - most_bytes));
  Strings lines;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("panic: ")) return on_one_line(line);
    // A stack trace says less than the line before it.
    const bool is_of_trace = line.starts_with('\t') || (!contains(line, " ") && contains(line, "/"));
    const std::string said = on_one_line(without_context(line), 250);
    if (is_of_trace || said.empty()) continue;
    std::erase(lines, said);
    lines.push_back(said);
  }
  const auto is_complaint = [](const std::string& line) {
    return RE2::PartialMatch(line, R"(^[EF]\d{4} |(?i:error[:="]|fatal|failed|unknown|not defined))");
  };
  if (std::ranges::any_of(lines, is_complaint)) std::erase_if(lines, std::not_fn(is_complaint));
  if (lines.size() > most_lines) lines.erase(lines.begin(), lines.end() - most_lines);
  return lines.empty() ? "(empty)" : join(lines, " | ");
}

Value modelled_status(const Value& pod, bool has_ended) {
  const Value running = only_state("running", {});
  Values initial;
  for (const Value& spec : pod["spec"]["initContainers"].items())
    initial.push_back(container_status(spec, is_sidecar(spec) && !has_ended ? running : terminated(0), true));
  Values main;
  for (const Value& spec : pod["spec"]["containers"].items())
    main.push_back(container_status(spec, has_ended ? terminated(0) : running, !has_ended));
  const Value status = Value::map({{"podIP", pod["status"]["podIP"]},
                                   {"hostIP", pod["status"]["hostIP"]},
                                   {"initContainerStatuses", Value::list(std::move(initial))},
                                   {"containerStatuses", Value::list(std::move(main))}});
  return with_phase(status, pod, has_ended ? "Succeeded" : "Running", !has_ended);
}

RealPod::RealPod(const PodSurroundings& surroundings, const Value& pod, std::string workload, const Strings& containers,
                 const fs::path& folder)
    : surroundings_(surroundings),
      pod_(pod),
      api_(surroundings.endpoint),
      inputs_(api_, surroundings.endpoint.port, pod, folder),
      report_{.pod = pod, .workload = std::move(workload), .log = folder / "log"} {
  fs::create_directories(folder);
  for (const bool is_init : {true, false}) {
    for (const Value& spec : pod["spec"][is_init ? "initContainers" : "containers"].items()) {
      if (has(containers, spec["name"].text())) containers_.push_back({spec, is_init && !is_sidecar(spec)});
    }
  }
  const int port = surroundings.endpoint.port;
  network_.open({"127.0.0.1", {{port, [port] { return connected_to(tcp_socket(), "127.0.0.1", port); }}}});
  network_.serve_names([this](const std::string& name) {
    std::optional<Destination> found = surroundings_.resolve(pod_["metadata"]["namespace"].text(), name);
    const std::lock_guard<std::mutex> lock(mutex_);
    if (!found || found->ports.empty()) add_once(report_.unreachable, name);
    return found;
  });
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

PodReport RealPod::report() const {
  const std::lock_guard<std::mutex> lock(mutex_);
  return report_;
}

void RealPod::update(const std::function<void(PodReport&)>& change) {
  const std::lock_guard<std::mutex> lock(mutex_);
  change(report_);
}

void RealPod::stop() {
  thread_ = {};
  network_.close();
  update([](PodReport& report) { report.is_gone = true; });
}

int RealPod::port_number(const Value& port) const {
  Value number = port;
  for (const Container& container : containers_) {
    if (port.is_string())
      number = yaml::find_named(container.spec["ports"], port.text())["containerPort"].or_else(number);
  }
  return static_cast<int>(number.as_integer());
}

Descriptor RealPod::connect(const Value& port) const {
  return connected_to(network_.socket(), pod_["status"]["podIP"].text(), port_number(port));
}

// A probe that runs a command counts as passed.
bool RealPod::passes(const Value& probe) const {
  const Value& get = probe["httpGet"];
  if (!get.exists()) {
    const Value port = probe["tcpSocket"].or_else(probe["grpc"])["port"];
    return !port.exists() || connect(port).valid();
  }
  httplib::Client client(
      fmt::format("{}://{}:{}", lower(get["scheme"].text()), pod_["status"]["podIP"].text(), port_number(get["port"])));
  client.enable_server_certificate_verification(false);
  client.set_read_timeout(2);
  // Its socket gives way to one of the pod's namespace, or else to none that could connect.
  client.set_socket_options([&](int own) {
    Descriptor pods = network_.socket();
    if (!pods.valid()) pods = process::memory_file();
    ::dup3(pods.get(), own, O_CLOEXEC);
  });
  httplib::Headers headers;
  for (const Value& header : get["httpHeaders"].items()) headers.emplace(header["name"].text(), header["value"].text());
  const httplib::Result answer = client.Get("/" + std::string(without_prefix(get["path"].text(), "/")), headers);
  return answer && answer->status < 400;
}

void RealPod::start(Container& container) {
  ContainerSpec spec = inputs_.spec_of(container.spec, *surroundings_.images.find(container.spec["image"].text()));
  if (const fs::path& certificate = surroundings_.trusted_certificate; !certificate.empty()) {
    const std::string target = "/etc/ssl/certs/ca-certificates.crt";
    spec.mounts.push_back({Descriptor(::open(certificate.c_str(), O_PATH | O_CLOEXEC)), target});
    spec.environment["SSL_CERT_FILE"] = target;
  }
  container.process = start_container(surroundings_.bwrap, spec, network_, report().log);
  container.restarts += container.ended ? 1U : 0U;
  container.ended.reset();
  update([](PodReport& report) { report.waits_for.clear(); });
}

void RealPod::note_exit(Container& container, int status) {
  const std::string& policy = pod_["spec"]["restartPolicy"].text();
  container.process.reset();
  container.ended = status;
  container.is_ready = false;
  container.next_start = Clock::time_point::max();
  if (status == 0 && (container.is_init || policy != "Always")) return;
  has_failed_ = policy == "Never";
  if (!has_failed_)
    container.next_start = Clock::now() + std::chrono::seconds(std::min(container.restarts, longest_back_off));
  update([&](PodReport& report) {
    ++report.exits;
    report.exit_status = status;
  });
}

void RealPod::look_after(Container& container) {
  if (!container.process && Clock::now() >= container.next_start) start(container);
  if (!container.process) return;
  if (const std::optional<int> status = container.process->exit_status()) return note_exit(container, *status);
  container.is_ready =
      container.is_ready || (passes(container.spec["startupProbe"]) && passes(container.spec["readinessProbe"]));
}

Value RealPod::status() const {
  const auto is_done = [&](const Container& each) {
    const bool is_main = yaml::find_named(pod_["spec"]["containers"], each.spec["name"].text()).exists();
    return !is_main || (each.ended == 0 && each.next_start == Clock::time_point::max());
  };
  if (std::ranges::all_of(containers_, is_done) || report().is_excused) return modelled_status(pod_, true);

  Value status = modelled_status(pod_, false);
  bool is_ready = true;
  bool has_started = true;
  for (const Container& each : containers_) {
    is_ready = is_ready && (each.is_init ? each.ended == 0 : each.is_ready);
    has_started = has_started && (each.process || each.ended);
    Value state = only_state("waiting", {{"reason", each.ended ? "CrashLoopBackOff" : "ContainerCreating"}});
    if (each.process) state = only_state("running", {});
    if (each.next_start == Clock::time_point::max()) state = terminated(each.ended.value_or(0));
    for (const char* list : {"initContainerStatuses", "containerStatuses"}) {
      Values all = status[list].items();
      for (Value& one : all) {
        if (one["name"] == each.spec["name"]) one = container_status(each.spec, state, each.is_ready, each.restarts);
      }
      status = status.with(list, Value::list(std::move(all)));
    }
  }
  return with_phase(status, pod_, has_failed_ ? "Failed" : has_started ? "Running" : "Pending", is_ready);
}

void RealPod::publish_status() {
  // Such a Job may fail, or wait for ever, only for want of what a real cluster would serve.
  update([&](PodReport& report) {
    const bool is_stuck = report.exits > 0 || Clock::now() - report.changed > longest_stranded_wait;
    report.is_excused = pod_["spec"]["restartPolicy"].text() != "Always" && is_stuck && !report.unreachable.empty();
  });
  const Value now = status();
  if (now == published_) return;
  update([&](PodReport& report) {
    report.is_ready = now["conditions"].items().back()["status"].text() == "True";
    report.has_succeeded = now["phase"].text() == "Succeeded";
    report.changed = Clock::now();
  });
  const Value patch = Value::map({{"metadata", Value::map({{"uid", pod_["metadata"]["uid"]}})}, {"status", now}});
  if (api_.send("PATCH", api_.path_of(pod_) + "/status", patch).ok()) published_ = now;
}

void RealPod::run(const std::stop_token& stop) {
  Clock::time_point next_volumes{};
  while (!stop.stop_requested() && !has({"Succeeded", "Failed"}, published_["phase"].text())) {
    try {
      try {
        if (Clock::now() >= next_volumes) {
          inputs_.write_volumes();
          next_volumes = Clock::now() + volume_period;
        }
        for (Container& container : containers_) {
          look_after(container);
          if (container.is_init && container.ended != 0) break;
        }
      } catch (const MissingInput& missing) {
        update([&](PodReport& report) { report.waits_for = missing.what; });
      }
      publish_status();
    } catch (const Error& error) {
      update([&](PodReport& report) { report.gaps = error.gaps(); });
    } catch (const std::exception& error) {
      update([&](PodReport& report) { report.gaps = as_gaps({internal_error(error)}); });
    } catch (const Interrupted&) {
      break;  // So is whoever waits for the pod.
    }
    std::this_thread::sleep_for(look_period);
  }
  for (Container& container : containers_) container.process.reset();
}

}  // namespace aicr::sandbox
