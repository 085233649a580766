// The operator, webhook and hooks of fixtures/live/widgets. The live lane's tests pack it as an image.
#include <fmt/format.h>
#include <httplib.h>

#include <thread>

#include "harness/kube/cluster/api.h"
#include "harness/support/base/finding.h"
#include "harness/support/yaml/json.h"
#include "harness/support/yaml/reader.h"

namespace aicr::test {
namespace {

cluster::Endpoint in_cluster() {
  const fs::path account = "/var/run/secrets/kubernetes.io/serviceaccount";
  return {std::stoi(environment_variable("KUBERNETES_SERVICE_PORT")), account / "ca.crt", read_file(account / "token")};
}

void say(const std::string& line) { fmt::print(stderr, "{}\n", line); }

void review(const httplib::Request& request, httplib::Response& response) {
  const Value asked = yaml::read_json(request.body);
  const Value answer =
      Value::map({{"uid", asked["request"]["uid"]},
                  {"allowed", Value::boolean(asked["request"]["object"]["spec"]["size"].as_integer() <= 10)},
                  {"status", Value::map({{"message", "spec.size must be 10 at most"}})}});
  response.set_content(yaml::to_json(asked.without("request").with("response", answer)), "application/json");
}

class WidgetOperator {
 public:
  explicit WidgetOperator(std::string version) : version_(std::move(version)) {}

  void reconcile_all() {
    const cluster::Reply reply = api_.send("GET", fmt::format("/apis/{}/v1/widgets", environment_variable("GROUP")));
    const Value list = reply.ok() ? reply.json() : Value();
    for (const Value& widget : list["items"].items()) {
      if (const Value status = reconcile(widget); status.exists())
        api_.send("PATCH", api_.path_of(widget) + "/status", Value::map({{"status", status}}));
    }
  }

 private:
  Value reconcile(const Value& widget) {
    const std::string& mood = widget["spec"]["mood"].text();
    if (mood == "broken")
      return yaml::read_text("conditions: [{type: Ready, status: 'False', message: the mood is broken}]");
    if (widget["metadata"]["name"].text() != "main") return mood == "idle" ? Value() : yaml::read_text("state: ready");
    if (!make_agent() || !make_settings()) return {};
    if (mood == "restless") say("counting on");
    return Value::map({{"state", "ready"}, {"round", mood == "restless" ? Value::integer(++round_) : Value()}});
  }

  bool make_agent() {
    const Value agent = yaml::read_text(fmt::format(R"(
apiVersion: apps/v1
kind: DaemonSet
metadata: {{name: agent, namespace: {}}}
spec:
  selector: {{matchLabels: {{app: agent}}}}
  template:
    metadata: {{labels: {{app: agent}}}}
    spec: {{tolerations: [{{operator: Exists}}], containers: [{{name: main, image: "example.com/agent:{}"}}]}}
)",
                                                    environment_variable("NAMESPACE"), version_));
    const cluster::Reply reply = api_.send("PATCH", api_.path_of(agent), agent);
    return reply.ok() || (reply.status == 404 && api_.create(agent).ok());
  }

  // They cannot be changed, so another version makes them anew.
  bool make_settings() {
    const Value settings =
        yaml::read_text(fmt::format("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: settings, namespace: {}}}, "
                                    "immutable: true, data: {{version: '{}'}}}}",
                                    environment_variable("NAMESPACE"), version_));
    const cluster::Reply found = api_.send("GET", api_.path_of(settings));
    if (found.ok() && found.json()["data"] == settings["data"]) return true;
    if (found.ok()) api_.send("DELETE", api_.path_of(settings));
    return api_.create(settings).ok();
  }

  cluster::Api api_{in_cluster()};
  std::string version_;
  std::int64_t round_ = 0;
};

[[noreturn]] void operate(const std::string& version) {
  httplib::SSLServer server("/tls/tls.crt", "/tls/tls.key");
  server.Post("/review", review).Get("/ready", [](const httplib::Request&, httplib::Response&) {});
  std::thread([&] { server.listen("0.0.0.0", 443); }).detach();
  for (WidgetOperator widgets(version);; std::this_thread::sleep_for(std::chrono::milliseconds(200)))
    widgets.reconcile_all();
}

// Says what it can see of the test's own file, variable and server, and whether its pod is as it was written.
int look_around(const std::string& file, int port) {
  Strings seen;
  if (fs::exists(file)) seen.emplace_back("file");
  for (const char* process : {"/proc/self/environ", "/proc/1/environ"}) {
    std::ifstream variables(process);
    if (contains(std::string(std::istreambuf_iterator<char>(variables), {}), "USERS_OWN")) add_once(seen, "variable");
  }
  if (httplib::Client("127.0.0.1", port).Get("/")) seen.emplace_back("server");
  if (::getuid() != 1234) seen.emplace_back("user");
  say("sees: " + join(seen, " "));
  if (!seen.empty()) return 1;

  const bool is_read_only = !std::ofstream("/own").is_open() && !std::ofstream("/tls/tls.crt").is_open();
  httplib::SSLClient webhook(fmt::format("webhook.{}.svc", environment_variable("NAMESPACE")));
  webhook.set_ca_cert_path("/tls/tls.crt");
  const bool reaches_service = static_cast<bool>(webhook.Get("/ready"));
  say(fmt::format("read-only: {}, reaches its Service: {}", is_read_only, reaches_service));
  return is_read_only && reaches_service && std::ofstream("/scratch/own").is_open() ? 0 : 1;
}

// In place of Argo CD's controller: finds the bundle's commit at its repository, and fails to sync it.
[[noreturn]] void fail_to_sync() {
  cluster::Api api(in_cluster());
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(200))) {
    const Value list = api.must("GET", "/apis/argoproj.io/v1alpha1/applications").json();
    for (const Value& application : list["items"].items()) {
      const std::string host = split(application["spec"]["source"]["repoURL"].text(), '/').at(2);
      const httplib::Result refs = httplib::SSLClient(host).Get("/any.git/info/refs?service=git-upload-pack");
      if (!refs) continue;
      const std::string commit = refs->body.substr(refs->body.find(" HEAD") - 40, 40);
      api.send(
          "PATCH", api.path_of(application),
          yaml::read_text(fmt::format(
              "status: {{operationState: {{phase: Failed, message: no mood to sync, syncResult: {{revision: '{}'}}}}}}",
              commit)));
    }
  }
}

int run(const Strings& words) {
  if (words.front().ends_with("application-controller")) fail_to_sync();
  if (words.front().ends_with("-server")) ::pause();
  if (words.at(1) == "operate") operate(words.at(2));
  if (words.at(1) == "look-around") return look_around(words.at(2), std::stoi(words.at(3)));
  if (words.at(1) == "call") return httplib::Client(words.at(2)).Get("/") ? 0 : 1;
  say("error: unknown command " + words.at(1));
  return words.at(1) == "succeed" ? 0 : 7;
}

}  // namespace
}  // namespace aicr::test

int main(int argc, char** argv) { return aicr::test::run({argv, argv + argc}); }
