// Runs `gpu run` against the stand-ins in fixtures/gpu, which hide any real Docker or driver.
#pragma once

#include "harness/support/yaml/json.h"
#include "harness/support/yaml/merge.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/replay.h"
#include "tests/helpers/stand_in_aicr.h"

namespace aicr::test {

class GpuRun : public StandInAicr {
 protected:
  static constexpr std::string_view deployment = R"(apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }}, labels: {app.kubernetes.io/version: v2.0.0}}
spec:
  selector: {matchLabels: {app: "{{ .Release.Name }}"}}
  template:
    metadata: {labels: {app: "{{ .Release.Name }}"}}
    spec: {containers: [{name: main, image: registry.k8s.io/pause:3.10}]}
)";

  static constexpr std::string_view policy_health_check = R"(apiVersion: chainsaw.kyverno.io/v1alpha1
kind: Test
metadata: {name: gpu}
spec:
  steps:
    - try:
        - assert: {resource: {apiVersion: nvidia.com/v1, kind: ClusterPolicy, status: {state: ready}}}
        - error: {resource: {apiVersion: v1, kind: Pod, metadata: {namespace: gpu}, status: {phase: Pending}}}
)";

  void SetUp() override {
    overlay("kind", R"(criteria: {service: kind}
componentRefs:
  - {name: certs, overrides: {enabled: false}}
  - {name: gpu, expectedResources: [{kind: Deployment, namespace: gpu, name: gpu}]}
validation:
  deployment:
    constraints: [{name: Deployment.gpu.version, value: ">= v2.0"}])");
    replace("recipes/overlays/base.yaml", "dependencyRefs: [certs]", "");
    write("charts/gpu-v2.0.0/Chart.yaml", "{apiVersion: v2, name: gpu, version: v2.0.0}");
    write("charts/gpu-v2.0.0/templates/deployment.yaml", deployment);
    write("recipes/checks/gpu/health-check.yaml",
          replace_all(policy_health_check, "nvidia.com/v1, kind: ClusterPolicy, status: {state: ready}",
                      "apps/v1, kind: Deployment, metadata: {name: gpu, namespace: gpu}"));
    scenario();
  }

  void scenario(const std::string& more = {}) const {
    const Value spec = data("{criteria: {service: kind}, expect: {model: H100}, host: {diskGB: 0}}");
    const Value document = data("{apiVersion: aicr-harness/v1, kind: GpuScenario, metadata: {name: small}}");
    write("scenarios/small.yaml",
          yaml::to_pretty_json(
              document.with("spec", yaml::merge(spec, yaml::read_text("{" + more + "}"), yaml::Nulls::kept))));
  }

  process::Command command(Strings arguments) const {
    arguments.insert(arguments.begin(), {"gpu", "run"});
    process::Command run{harness_binary(), arguments, machine, root()};
    run.environment.insert({{"PATH", fmt::format("{}:{}", (source_root() / "fixtures/gpu/bin").string(), real_tools)},
                            {"REPLAY_STATE", path("state")},
                            {"HOME", path("home")},
                            {"AICR_HARNESS_CACHE", path("cache")},
                            {"KUBECONFIG", path("users-own")},
                            {"KIND_CLUSTER_RETAIN", "true"}});
    return run;
  }

  // Returns the stages that neither passed nor were skipped, as "name result".
  Strings run(const std::string& faults, Strings arguments = {"small", "--charts", "charts"}) {
    machine["REPLAY_FAULTS"] = faults;
    append(arguments, {"--format", "json"});
    last = process::run(command(arguments));
    result = yaml::read_json(last.out);
    Strings stages;
    for (const Value& check : result["checks"].items()) {
      if (!has({"passed", "skipped"}, check["result"].text()) && check["name"] != result["scenario"])
        stages.push_back(check["name"].text() + " " + check["result"].text());
    }
    return stages;
  }

  Strings run_on_host(const std::string& faults) { return run(faults, {"small", "--host-only"}); }

  std::string stage(std::string_view name) const {
    const Value& check = yaml::find_named(result["checks"], name);
    return check["result"].text() + ": " + check["summary"].text();
  }

  Strings containers() const { return list_folder(path("state/containers")); }

  // Until a test has a cluster, kubectl and helm only tell their versions.
  void use_tools_that_reach_nothing() {
    for (const char* tool : {"tools/kubectl", "tools/helm"})
      write_file(path(tool), "#!/bin/sh\necho v1.2.3\n", Access::executable);
    link_tools({"kind"}, path("tools"));
    real_tools = path("tools").string() + ":/usr/bin:/bin";
  }

  std::map<std::string, std::string> machine;
  std::string real_tools = "/usr/bin:/bin";
  process::Result last;
  Value result;
};

}  // namespace aicr::test
