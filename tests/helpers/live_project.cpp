#include "tests/helpers/live_project.h"

#include "harness/kube/cluster/api.h"
#include "harness/support/tools/tools.h"
#include "harness/support/yaml/json.h"

namespace aicr::test {
namespace {

constexpr std::string_view registry_entry = R"(  - name: NAME
    healthCheck: {assertFile: checks/NAME/check.yaml}
    helm: {defaultRepository: "https://charts.example.com", defaultChart: widgets, )"
                                            R"(defaultVersion: 1.0.0, defaultNamespace: NAME}
    nodeScheduling: {system: {nodeSelectorPaths: [nodeSelector], tolerationPaths: [tolerations]}}
)";

constexpr std::string_view health_check = R"(apiVersion: chainsaw.kyverno.io/v1alpha1
kind: Test
metadata: {name: NAME}
spec:
  steps:
    - try:
        - assert:
            resource:
              apiVersion: NAME.example.com/v1
              kind: Widget
              metadata: {name: main, namespace: NAME}
              status: {state: ready}
)";

constexpr std::string_view model = R"(apiVersion: aicr-harness/v1
kind: OperatorModel
name: NAME
operator: {kind: Deployment, names: [NAME-operator]}
rules:
  - for: {group: NAME.example.com, kind: Widget}
    make:
      - workload:
          kind: DaemonSet
          name: agent
          pod:
            tolerations: [{operator: Exists}]
            containers: [{name: main, image: "example.com/agent:${operator.spec.template.spec.containers[0].args[1]}"}]
    status: {state: ready}
live:
  patience: 18
  work:
    - what: a second widget
      objects:
        - apiVersion: NAME.example.com/v1
          kind: Widget
          metadata: {name: second, namespace: NAME}
          spec: {mood: calm}
      done: ${work[0].status.state == 'ready'}
)";

std::string crane(Strings arguments) { return process::output_of({tools::require("crane"), std::move(arguments)}); }

// The program under the names that Argo CD's pods ask for too, and the libraries that it loads.
void write_layer(const fs::path& root, const fs::path& layer) {
  fs::create_directories(root / "bin");
  // As in most images. The token is mounted below it.
  fs::create_directories(root / "run");
  fs::create_directories(root / "var");
  fs::create_symlink("/run", root / "var/run");
  fs::copy_file(controller_binary(), root / "bin/widgets");
  for (const char* name : {"argocd-application-controller", "argocd-repo-server", "redis-server"})
    fs::create_symlink("widgets", root / "bin" / name);
  for (const std::string& word : split_words(process::output_of({"ldd", {controller_binary()}}))) {
    if (!word.starts_with('/')) continue;
    const fs::path library = root / fs::path(word).lexically_normal().relative_path();
    fs::create_directories(library.parent_path());
    fs::copy_file(word, library, fs::copy_options::skip_existing);
  }
  process::output_of({"sh", {"-c", R"(tar -cf - -C "$0" . | gzip -1 >"$1")", root, layer}});
}

}  // namespace

fs::path controller_binary() { return harness_binary().parent_path() / "aicr-test-controller"; }

ControllerRegistry::ControllerRegistry() : repository_(server_.host() + "/widgets") {
  const fs::path& folder = folder_.path();
  write_layer(folder / "root", folder / "layer.tgz");
  crane({"append", "--oci-empty-base", "--new_layer", folder / "layer.tgz", "--new_tag", image()});
  const std::string architecture = trim(process::output_of({"uname", {"-m"}})) == "aarch64" ? "arm64" : "amd64";
  crane({"mutate", "--entrypoint", "/bin/widgets", "--set-platform", "linux/" + architecture, image()});
}

void ControllerRegistry::write_layout(const fs::path& folder, const Strings& references) const {
  crane({"pull", "--format", "oci", image(), folder});
  const Value index = yaml::read_json(read_file(folder / "index.json"));
  Values manifests;
  for (const std::string& reference : references)
    manifests.push_back(index["manifests"].items().front().with(
        "annotations", Value::map({{"org.opencontainers.image.ref.name", reference}})));
  write_file(folder / "index.json", yaml::to_json(index.with("manifests", Value::list(std::move(manifests)))));
}

LiveProject::LiveProject() {
  fs::remove_all(path("recipes"));
  write("recipes/registry.yaml", "apiVersion: aicr.run/v1alpha2\nkind: ComponentRegistry\ncomponents:\n");
  overlay("base", "componentRefs:");
  overlay("eks", "criteria: {service: eks}");
  overlay("eks-training", "base: eks\ncriteria: {service: eks, intent: training}");
  fs::create_directories(path("charts"));
  fs::copy(source_root() / "fixtures/live/widgets", path("charts/widgets-1.0.0"), fs::copy_options::recursive);
  write(".gitignore", "/cache\n");
  fs::create_directory(path("cache"));
  fs::create_directory_symlink(cache_folder() / "tools", path("cache/tools"));
}

void LiveProject::add_operator(const std::string& name, const std::string& values, const std::string& spec) const {
  const auto add = [&](std::string_view file, std::string_view text) {
    write(file, read(file) + replace_all(text, "NAME", name));
  };
  add("recipes/registry.yaml", registry_entry);
  add("recipes/overlays/base.yaml",
      "    - {name: NAME, valuesFile: components/NAME/values.yaml, manifestFiles: "
      "[components/NAME/manifests/widget.yaml]}\n");
  write(fmt::format("recipes/components/{}/values.yaml", name),
        fmt::format("image: {}\n{}\n", registry_.image(), values));
  write(fmt::format("recipes/components/{}/manifests/widget.yaml", name),
        fmt::format(
            "apiVersion: {0}.example.com/v1\nkind: Widget\nmetadata: {{name: main, namespace: {0}}}\nspec:\n  {1}\n",
            name, spec));
  write(fmt::format("recipes/checks/{}/check.yaml", name), replace_all(health_check, "NAME", name));
  write(fmt::format("operators/{}.yaml", name), replace_all(model, "NAME", name));
}

process::Command LiveProject::command(const std::string& line) const {
  return {.program = harness_binary(),
          .arguments = split_words(line + " --charts charts"),
          .environment = {{"AICR_HARNESS_CACHE", path("cache")}, {"AICR_HARNESS_IMAGES", ""}, {"USERS_OWN", "secret"}},
          .directory = root(),
          .timeout = std::chrono::minutes(8)};
}

Value LiveProject::report_of(const std::string& line) const {
  const process::Result result = process::run(command(line + " --format json"));
  return yaml::read_json(result.out).with("status", Value::integer(result.status));
}

Strings places_in(const Value& report) {
  Strings places;
  for (const Value& each : report["findings"].items()) {
    if (each["severity"].text() == "note") continue;
    places.push_back(fmt::format("{} {}:{} {}", each["code"].text(), after_last(each["file"].text(), '/'),
                                 each["line"].text(), each["component"].text()));
  }
  return places;
}

std::string message_of(const Value& report, std::string_view code) {
  const Values& findings = report["findings"].items();
  const auto found = std::ranges::find(findings, code, [](const Value& each) { return each["code"].text(); });
  return found == findings.end() ? "" : (*found)["message"].text();
}

}  // namespace aicr::test
