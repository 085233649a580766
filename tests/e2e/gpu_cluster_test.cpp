// The stages of `gpu run` that need a cluster, with a simulated one behind kind.
#include "tests/helpers/gpu_run.h"

namespace aicr::test {
namespace {

constexpr std::string_view cluster_policy_definition = R"(apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: clusterpolicies.nvidia.com}
spec:
  group: nvidia.com
  scope: Cluster
  names: {kind: ClusterPolicy, plural: clusterpolicies}
  versions:
    - {name: v1, served: true, storage: true,
       schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
)";

constexpr std::string_view cluster_policy = R"(---
apiVersion: nvidia.com/v1
kind: ClusterPolicy
metadata: {name: cluster-policy}
spec: {driver: {enabled: false}, toolkit: {enabled: false}, dcgm: {enabled: false}, migManager: {enabled: false}}
)";

class OnClusterGpuRun : public GpuRun {
 protected:
  OnClusterGpuRun() {
    real_tools = cluster.real_tools();
    machine = cluster.variables();
    machine.insert({{"REPLAY_BOARD", "h100-sxm"}, {"REPLAY_GPUS", "2"}});
  }

  // NFD, a ClusterPolicy, and a health check that it is ready.
  void add_the_gpu_operator() {
    const std::string worker = replace_all(deployment, "Deployment", "DaemonSet");
    write("charts/gpu-v2.0.0/templates/nfd-master.yaml", replace_all(deployment, "{{ .Release.Name }}", "nfd-master"));
    write("charts/gpu-v2.0.0/templates/nfd-worker.yaml", replace_all(worker, "{{ .Release.Name }}", "nfd-worker"));
    write("charts/gpu-v2.0.0/crds/policy.yaml", cluster_policy_definition);
    write("charts/gpu-v2.0.0/templates/operator.yaml",
          replace_all(deployment, "{{ .Release.Name }}", "gpu-operator") + std::string(cluster_policy));
    write("recipes/checks/gpu/health-check.yaml", policy_health_check);
  }

  // It is a release, and its deploy.sh says whose it is.
  void use_aicr(const std::string& validation) {
    replace("recipes/overlays/kind.yaml", "  validation:\n", "  validation:\n    " + validation + "\n");
    write("recipes/validators/catalog.yaml",
          "validators: [{name: platform-health, phase: conformance, image: "
          "ghcr.io/nvidia/aicr-validators/conformance:latest}]");
    fs::copy(path("recipes"), path("built-in"), fs::copy_options::recursive);
    build("if [[ $1 == --version ]]; then echo 'aicr version 1.2.3 (commit: 0123abc, date: x)'; exit; fi",
          R"(echo "echo the script of aicr" >>"$out/deploy.sh")");
    machine["AICR_BIN"] = source_root() / "fixtures/gpu/bin/aicr";
    machine["REPLAY_AICR"] = path("aicr");
  }

  // Scripts that take AICR's variables and give images of its names.
  void add_the_source_of_validators() {
    write("go.mod", "module example.com/aicr");
    write("validators/conformance/main.go", "package main");
    write(".settings.yaml", "testing: {snapshot_agent_base_image: static}");
    write_file(path("go/go"), "#!/bin/sh\necho go version go1.26.0\n", Access::executable);
    real_tools += ":" + path("go").string();
    const auto script = [&](const std::string& name, const std::string& image, const std::string& lines) {
      write(".github/actions/aicr-build/" + name, fmt::format("set -eu\necho \"{1}\" | docker build -t {0} -f - .\n"
                                                              "kind load docker-image {0} --name $KIND_CLUSTER_NAME\n",
                                                              image, lines));
    };
    write(".github/actions/aicr-build/build-cli.sh", "");
    script("build-snapshot-agent.sh", "ko.local:smoke-test", "FROM ${SNAPSHOT_AGENT_BASE_IMAGE:?}");
    script("build-validator-images.sh", "ko.local/aicr-validators/$VALIDATOR_PHASES:latest", "COPY validators /");
  }

  void add_gpu_nodes(int count) {
    const Value node = data(
        "{apiVersion: v1, kind: Node, metadata: {labels: {aicr.run/node-type: accelerated}, annotations: "
        "{kwok.x-k8s.io/node: fake}}, status: {conditions: [{type: Ready, status: 'True'}], capacity: {cpu: '64', "
        "pods: "
        "'99'}, nodeInfo: {containerRuntimeVersion: 'containerd://2.1.3'}}}");
    for (int i = 0; i < count; ++i)
      ASSERT_TRUE(cluster.api().create(yaml::set_path(node, {"metadata", "name"}, fmt::format("gpu-{}", i))).ok());
    ASSERT_TRUE(
        cluster.api().create(yaml::read_text(read_file(source_root() / "fixtures/gpu/runtime-class.yaml"))).ok());
  }

  std::string evidence(const std::string& file) const { return read_file(path(result["evidence"].text()) / file); }

  std::string ask(const std::string& tool, const std::string& arguments) {
    return process::output_of(cluster.plane().against_cluster({tools::require(tool), split_words(arguments)}));
  }

  ReplayCluster cluster;
};

TEST_F(OnClusterGpuRun, PassesEveryStageAndLeavesEvidenceButNoCluster) {
  add_the_gpu_operator();
  use_aicr("conformance: {checks: [platform-health, cluster-autoscaling]}");
  add_the_source_of_validators();
  write("scenarios/files/pools.json", "[]");
  scenario(
      "validate: {maySkip: [cluster-autoscaling], flags: {timeout: 3m, skip-check: [a, b], pools: files/pools.json}},"
      "deadlines: {deploy: 120s, operands: 30s, health: 30s, validate: 60s}");
  EXPECT_THAT(run(""), IsEmpty()) << last.out;
  EXPECT_THAT(read("state/calls"),
              AllOf(HasSubstr("with validators ko.local:latest"), HasSubstr(" --image ko.local:smoke-test "),
                    HasSubstr(" --skip-check=a --skip-check=b "),
                    HasSubstr("--pools=" + path("scenarios/files/pools.json").string()), HasSubstr("--timeout=3m"),
                    Not(HasSubstr("--timeout=10m"))));
  Strings loaded;
  for (const Entry& image : result["validatorImages"].entries()) loaded.push_back(image.key + " " + image.value.text());
  EXPECT_THAT(loaded, testing::UnorderedElementsAreArray(split_lines(read("state/images"))));
  EXPECT_EQ(loaded.size(), 2);
  for (const char* name : {"cluster", "deploy", "driver", "fabric", "runtime", "constraints", "workloads", "operands",
                           "health", "validate", "nccl", "requests", "teardown"})
    EXPECT_THAT(stage(name), StartsWith("passed")) << name;
  EXPECT_THAT(result["unproven"].item_texts(), ElementsAre("cluster-autoscaling"));
  EXPECT_THAT(evidence("logs/deploy.log"), HasSubstr("the script of aicr"));
  EXPECT_THAT(evidence("nodes.txt"),
              testing::ContainsRegex("gpu.deploy.operands=false\\s+nvidia.com/gpu.present=true"));
  EXPECT_THAT(evidence("kind-config/cluster.yaml"), HasSubstr("leader-elect-lease-duration: 300s"));
  EXPECT_THAT(evidence("kind-config/patches/etcd+strategic.yaml"), HasSubstr("memory: 1Gi"));
  EXPECT_EQ(last.status, 3);
  EXPECT_THAT(containers(), IsEmpty());
  EXPECT_FALSE(fs::exists(path("users-own")) || fs::exists(path("home/.kube/config")));
  EXPECT_THAT(result["bundleDigest"].text(), StartsWith("sha256:"));
  EXPECT_EQ(result["versions"]["kind"].text(), "0.32.0");
  const Strings files = list_files(path(result["evidence"].text()));
  EXPECT_THAT(files, testing::IsSupersetOf({"result.json", "nodes.txt", "logs/deploy.log", "bundle/deploy.sh"}));

  const std::string dry = process::run(command({"small", "--dry-run"})).out;
  for (const std::string& file : files) {
    const std::string text = evidence(file);
    EXPECT_THAT(text, Not(testing::AnyOf(HasSubstr("hunter2"), HasSubstr(cluster.plane().endpoint().token)))) << file;
    for (const std::string& line : split_lines(file.starts_with("logs/") ? text : "")) {
      // Up to the first word that differs from run to run.
      const std::size_t own = std::min({line.find("aicr-harness-"), line.find(" /"), line.find("logs ")});
      if (line.starts_with("$ ") && own > 2) {
        EXPECT_THAT(dry, HasSubstr(line.substr(0, own).substr(2)));
      }
    }
  }
}

TEST_F(OnClusterGpuRun, BlamesTheStageAtFaultBeforeTheChecks) {
  EXPECT_THAT(run("hidden-gpus"), ElementsAre("cluster failed"));
  EXPECT_THAT(codes_in(result), Contains("gpu-not-visible"));
  scenario("deadlines: {deploy: 2s}");
  EXPECT_THAT(run("install-fails"), ElementsAre("deploy failed"));
  EXPECT_THAT(codes_in(result), IsSupersetOf({"gpu-deploy", "gpu-own-deploy-script"}));
  EXPECT_THAT(stage("driver"), StartsWith("skipped"));
  EXPECT_THAT(stage("requests"), StartsWith("passed")) << "it may tell why an install failed";
  EXPECT_THAT(containers(), IsEmpty());
}

TEST_F(OnClusterGpuRun, WaitsForTheDevicePluginAndItsGpus) {
  scenario("deadlines: {deploy: 4s}");
  for (const auto& [fault, code] :
       {std::pair{"no-plugin", "gpu-device-plugin"}, std::pair{"no-allocatable", "gpu-not-allocatable"}}) {
    EXPECT_THAT(run(fault), ElementsAre("deploy failed")) << fault;
    EXPECT_THAT(codes_in(result), Contains(code));
  }
  EXPECT_THAT(containers(), IsEmpty());
}

TEST_F(OnClusterGpuRun, GivesEachCheckItsOwnVerdict) {
  scenario("deadlines: {workloads: 1s}");
  replace("recipes/overlays/base.yaml", ">= 1.33", ">= 9");
  replace("recipes/overlays/kind.yaml", ">= v2.0", ">= v3");
  replace("recipes/overlays/kind.yaml", "name: gpu}]", "name: absent}]");
  use_aicr("conformance: {checks: [platform-health]}");
  EXPECT_THAT(run("umount pod-mismatch fabric-down validate-not-ready rbac-late"),
              ElementsAre("driver failed", "fabric failed", "runtime failed", "constraints failed", "workloads failed",
                          "operands could-not-run", "validate failed", "nccl failed"));
  EXPECT_THAT(last.out,
              AllOf(HasSubstr("judging the cluster by its nodes"), HasSubstr("expected >= 9"),
                    HasSubstr("expected >= v3, got v2.0.0"),
                    HasSubstr("Deployment gpu/absent, which recipes/overlays/kind.yaml:9 expects, does not exist")));
  EXPECT_THAT(codes_in(result),
              IsSupersetOf({"gpu-nvkind-status", "gpu-fabric", "gpu-runtime", "gpu-constraint", "gpu-workload"}));
  EXPECT_THAT(evidence("logs/deploy.log"), HasSubstr("is forbidden")) << "but the right has come since";
  EXPECT_THAT(list_files(path(result["evidence"].text()) / "kind"), Contains(HasSubstr("worker/journal.log")));
  EXPECT_THAT(containers(), IsEmpty());
}

TEST_F(OnClusterGpuRun, NoticesAMissingOperandAnUnhealthyComponentASkippedValidatorAndADeniedRequest) {
  add_the_gpu_operator();
  use_aicr("conformance: {checks: [platform-health, cluster-autoscaling]}");
  scenario("deadlines: {operands: 1s, health: 1s}");
  EXPECT_THAT(run("no-operand policy-not-ready rbac-denied"),
              ElementsAre("operands failed", "health failed", "validate could-not-run", "requests failed"))
      << last.out;
  EXPECT_EQ(stage("requests"), "failed: Deployment gpu/gpu may not list runtimeclasses.node.k8s.io");
  EXPECT_THAT(stage("operands"), HasSubstr("DaemonSet gpu/gpu-feature-discovery does not exist"));
  EXPECT_THAT(stage("validate"), HasSubstr("a skip is not a pass"));
  EXPECT_THAT(codes_in(result), IsSupersetOf({"gpu-operand", "gpu-simulation-differs"}));
  EXPECT_THAT(result["simulationDifferences"].item_texts(),
              Contains(HasSubstr("gpu-feature-discovery, which the cluster lacks")));
}

TEST_F(OnClusterGpuRun, HoldsTheFigureOfAicrValidateToTheRecipesFloorAndTheHistory) {
  add_gpu_nodes(2);
  use_aicr("performance: {checks: [nccl-all-reduce-bw], constraints: [{name: nccl-all-reduce-bw, value: '>= 300'}]}");
  const Strings arguments{"small", "--charts", "charts", "--kubeconfig", cluster.plane().kubeconfig()};
  EXPECT_THAT(run("", arguments), IsEmpty()) << last.out;
  EXPECT_THAT(stage("nccl"), StartsWith("passed: nccl-all-reduce-bw gave 320.00 GB/s on 2 nodes"));
  machine["REPLAY_NETWORK_BUSBW"] = "280";
  EXPECT_THAT(run("", arguments), ElementsAre("nccl failed"));
  EXPECT_THAT(stage("nccl"), HasSubstr("12.5% under the baseline"));
}

TEST_F(OnClusterGpuRun, RemovesFromANamedClusterOnlyWhatItInstalled) {
  add_gpu_nodes(1);
  replace("recipes/overlays/kind.yaml", "  validation:\n",
          "  validation:\n    performance: {constraints: [{name: nccl-all-reduce-bw, value: '>= 300'}]}\n");
  const Strings arguments{"small", "--charts", "charts", "--kubeconfig", cluster.plane().kubeconfig()};
  const std::string install = fmt::format("{} --create-namespace -n mine", path("charts/gpu-v2.0.0").string());
  ask("helm", "install other " + install);
  const std::string before = ask("kubectl", "get namespaces,deployments -A -o name");
  EXPECT_THAT(run("", arguments), ElementsAre("nccl could-not-run")) << last.out;
  EXPECT_THAT(stage("nccl"), HasSubstr("nccl-all-reduce-bw not measured"));
  EXPECT_EQ(ask("kubectl", "get namespaces,deployments -A -o name"), before);

  EXPECT_THAT(run("uninstall-fails no-runtime", arguments),
              ElementsAre("runtime failed", "nccl could-not-run", "teardown failed"));
  EXPECT_THAT(run("", arguments), ElementsAre("cluster could-not-run"));
  EXPECT_THAT(codes_in(result), Contains("gpu-release-exists"));
  EXPECT_EQ(ask("helm", "list -A -q"), "gpu\nother\n");
  EXPECT_THAT(split_lines(read("state/calls")), Not(Contains(StartsWith("docker"))));
}

TEST_F(OnClusterGpuRun, LeavesWhatSomebodyElseMadeDuringTheRun) {
  add_gpu_nodes(1);
  replace("recipes/overlays/kind.yaml", "{name: certs, overrides: {enabled: false}}", "{name: certs}");
  fs::copy(path("charts/gpu-v2.0.0"), path("charts/certs-v1.2.0"), fs::copy_options::recursive);
  const std::string tools = real_tools;
  // Just before the run's first release, another user makes its namespace, and installs a release named as its second.
  write_file(path("meanwhile/helm"),
             fmt::format("#!/bin/sh\nPATH={}\nif [ $1 = upgrade ] && mkdir {} 2>/dev/null; then\n"
                         "  helm install gpu {} -n gpu --create-namespace\nfi\nexec helm \"$@\"\n",
                         tools, path("once").string(), path("charts/gpu-v2.0.0").string()),
             Access::executable);
  real_tools = path("meanwhile").string() + ":" + tools;
  run("", {"small", "--charts", "charts", "--kubeconfig", cluster.plane().kubeconfig()});
  EXPECT_THAT(stage("teardown"), StartsWith("passed")) << last.out;
  EXPECT_EQ(ask("helm", "list -A -q"), "gpu\n");

  ask("helm", "uninstall gpu -n gpu");
  write_file(
      path("meanwhile/helm"),
      fmt::format("#!/bin/sh\nPATH={}\n[ $1 = upgrade ] || exec helm \"$@\"\nkubectl create namespace theirs\nexit 1\n",
                  tools),
      Access::executable);
  replace("recipes/registry.yaml", "defaultNamespace: gpu", "defaultNamespace: theirs");
  scenario("deadlines: {deploy: 3s}");
  run("", {"small", "--charts", "charts", "--kubeconfig", cluster.plane().kubeconfig()});
  EXPECT_THAT(split_lines(ask("kubectl", "get namespaces -o name")),
              AllOf(Contains("namespace/theirs"), Contains("namespace/gpu"), Not(Contains("namespace/certs"))));
}

}  // namespace
}  // namespace aicr::test
