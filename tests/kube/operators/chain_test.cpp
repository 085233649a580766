// The built-in models, on one system node and one tainted GPU node.
#include <gtest/gtest.h>

#include "harness/kube/cluster/node.h"
#include "harness/kube/operators/effects.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

class OperatorChain : public testing::Test {
 protected:
  void add(const std::string& text) {
    for (const Value& object : yaml::read_documents(make_source("release.yaml", text)))
      installed.push_back({.object = object, .component = lower(object["kind"].text())});
  }

  void add_workload(const char* kind, const char* name, const char* pod = "{tolerations: [{operator: Exists}]}") {
    add(fmt::format(
        "{{apiVersion: apps/v1, kind: {}, metadata: {{name: {}, namespace: ns}}, spec: {{template: {{spec: {}}}}}}}",
        kind, name, pod));
  }

  // `spec` stands on line 4.
  void add_resource(const char* api_version, const char* kind, const char* name, const std::string& spec) {
    add(fmt::format("apiVersion: {}\nkind: {}\nmetadata: {{name: {}, namespace: ns}}\nspec: {}", api_version, kind,
                    name, spec));
  }

  void add_nfd() {
    add_workload("Deployment", "nfd-master");
    add_workload("DaemonSet", "nfd-worker");
  }

  void add_gpu_stack(const std::string& policy = "{}") {
    add_nfd();
    add_workload("Deployment", "gpu-operator");
    add_resource("nvidia.com/v1", "ClusterPolicy", "policy", policy);
  }

  void settle(const Strings& provided = {}) {
    const operators::Machines bare{
        {.node = data("metadata: {name: system}"), .hardware = data("os: {id: ubuntu, version: '24.04'}")},
        {.node = data("{metadata: {name: gpu}, spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}}"),
         .hardware = data("{gpu: {product: NVIDIA-H100-80GB-HBM3, count: 8}, pci: [10de, 15b3],"
                          " os: {id: ubuntu, version: '24.04'}, resources: {vpc.amazonaws.com/efa: 32}}"),
         .software = provided}};
    effects = operators::settle(operators::Models::built_in(), installed, bare, place);
  }

  static Strings place(const Value& workload, const operators::Machines& machines) {
    Strings names;
    for (const operators::Machine& machine : machines) {
      if (cluster::allows(workload["spec"]["template"]["spec"],
                          {.role = cluster::Role::system, .object = machine.node}))
        names.push_back(machine.name());
    }
    return names;
  }

  Strings made_names(std::string_view kind, const char* node = nullptr) const {
    Strings names;
    for (const operators::Made& one : effects.made) {
      if (one.object["kind"].text() == kind && (node == nullptr || has(place(one.object, effects.machines), node)))
        names.push_back(one.object["metadata"]["name"].text());
    }
    sort_unique(names);
    return names;
  }

  operators::Made made(std::string_view name) const {
    for (const operators::Made& one : effects.made) {
      if (kube::id_of(one.object).ends_with(name) && one.object["spec"]["template"].exists()) return one;
    }
    ADD_FAILURE() << "nothing made " << name;
    return {};
  }

  Strings complaints() const {
    Strings texts;
    for (const kube::ObjectFinding& one : effects.findings)
      texts.push_back(fmt::format("{} {} {}", one.code, one.object, one.what));
    return texts;
  }

  std::string label(const char* key) const { return effects.machines[1].node["metadata"]["labels"][key].text(); }
  std::string offered(const char* resource = "nvidia.com/gpu") const {
    return effects.machines[1].node["status"]["allocatable"][resource].text();
  }

  std::vector<operators::ReleaseObject> installed;
  operators::Effects effects;
};

TEST_F(OperatorChain, BringsABareNodeUpToItsGpus) {
  add_gpu_stack();
  settle();
  EXPECT_THAT(made_names("DaemonSet", "gpu"),
              ElementsAre("gpu-feature-discovery", "nvidia-container-toolkit-daemonset", "nvidia-dcgm",
                          "nvidia-dcgm-exporter", "nvidia-device-plugin-daemonset", "nvidia-driver-daemonset",
                          "nvidia-mig-manager", "nvidia-operator-validator"));
  EXPECT_THAT(made_names("DaemonSet", "system"), IsEmpty());
  EXPECT_THAT(made_names("RuntimeClass"), ElementsAre("nvidia", "nvidia-cdi", "nvidia-legacy"));
  EXPECT_EQ(offered(), "8");
  EXPECT_EQ(label("nvidia.com/gpu.product"), "NVIDIA-H100-80GB-HBM3");
  EXPECT_THAT(complaints(), IsEmpty());
}

TEST_F(OperatorChain, AWrongTolerationLeavesNoGpusWhileThePolicySaysReady) {
  add_gpu_stack("\n  daemonsets:\n    tolerations: [{key: other, operator: Exists}]");
  settle();
  EXPECT_THAT(made_names("DaemonSet", "gpu"), IsEmpty());
  EXPECT_EQ(offered(), "");
  EXPECT_EQ(effects.statuses["ClusterPolicy ns/policy"]["state"].text(), "ready");
  const operators::Made driver = made("nvidia-driver-daemonset");
  EXPECT_EQ(driver.belongs, kube::Belongs::gpu_nodes);
  EXPECT_EQ(driver.tolerations_where.str(), "release.yaml:6");
  EXPECT_EQ(driver.cause.component, "clusterpolicy");
  EXPECT_EQ(driver.cause.operator_component, "deployment");
}

TEST_F(OperatorChain, NothingHappensWhereNfdsWorkerDoesNotRun) {
  add_gpu_stack();
  installed.erase(installed.begin() + 1);
  add_workload("DaemonSet", "nfd-worker", "{}");
  settle();
  EXPECT_THAT(made_names("DaemonSet"), IsEmpty());
  EXPECT_THAT(complaints(), ElementsAre(HasSubstr("finds no GPU node")));
}

TEST_F(OperatorChain, NfdLabelsOnlyThePciClassesOfItsConfiguration) {
  add_workload("Deployment", "nfd-master");
  add_workload("DaemonSet", "nfd-worker", "{tolerations: [{operator: Exists}], volumes: [{configMap: {name: conf}}]}");
  add("{kind: ConfigMap, metadata: {name: conf, namespace: ns},"
      " data: {c: 'sources: {pci: {deviceClassWhitelist: [\"02\"], deviceLabelFields: [vendor]}}'}}");
  settle();
  EXPECT_EQ(label("feature.node.kubernetes.io/pci-15b3.present"), "true");
  EXPECT_EQ(label("feature.node.kubernetes.io/pci-10de.present"), "");
}

TEST_F(OperatorChain, AnOperatorThatIsNotPlacedDoesNothing) {
  add_nfd();
  add_workload("Deployment", "gpu-operator", "{nodeSelector: {no: such}}");
  add_resource("nvidia.com/v1", "ClusterPolicy", "policy", "{}");
  settle();
  EXPECT_THAT(effects.made, IsEmpty());
  EXPECT_THAT(effects.statuses, IsEmpty());
}

TEST_F(OperatorChain, AResourceWithNoOperatorIsReported) {
  add_resource("nvidia.com/v1", "ClusterPolicy", "policy", "{}");
  add_resource("kyverno.io/v1", "ClusterPolicy", "namesake", "{}");
  settle();
  EXPECT_THAT(complaints(), ElementsAre(StartsWith("operator-missing ClusterPolicy ns/policy")));
}

TEST_F(OperatorChain, WithTheDriverOffOnlyTheProviderCanSupplyIt) {
  add_gpu_stack("{driver: {enabled: false}}");
  settle();
  EXPECT_EQ(offered(), "");
  EXPECT_THAT(complaints(), ElementsAre(HasSubstr("waits for the driver")));
  EXPECT_EQ(effects.statuses["ClusterPolicy ns/policy"]["state"].text(), "notReady");
  settle({"driver"});
  EXPECT_EQ(offered(), "8");
  EXPECT_THAT(complaints(), IsEmpty());
}

TEST_F(OperatorChain, WithTheToolkitOffThePluginWaits) {
  add_gpu_stack("{toolkit: {enabled: false}}");
  settle();
  EXPECT_EQ(offered(), "");
  EXPECT_THAT(complaints(), ElementsAre(AllOf(StartsWith("pod-stalled"), HasSubstr("toolkit"))));
}

TEST_F(OperatorChain, ARenamedRuntimeClassReplacesNvidia) {
  add_gpu_stack("{operator: {runtimeClass: mine}, cdi: {enabled: false}}");
  settle();
  EXPECT_THAT(made_names("RuntimeClass"), ElementsAre("mine"));
  EXPECT_EQ(made("nvidia-dcgm").object["spec"]["template"]["spec"]["runtimeClassName"].text(), "mine");
}

TEST_F(OperatorChain, AConfigMapThatThePolicyNamesMustExist) {
  add_gpu_stack("{driver: {kernelModuleConfig: {name: options}}}");
  settle();
  EXPECT_THAT(complaints(), ElementsAre(HasSubstr("names the ConfigMap options")));
  add("{kind: ConfigMap, metadata: {name: options, namespace: ns}}");
  settle();
  EXPECT_THAT(complaints(), IsEmpty());
}

TEST_F(OperatorChain, AnNvidiaDriverServesOnlyTheNodesThatItSelects) {
  add_gpu_stack("{driver: {useNvidiaDriverCRD: true}}");
  add_resource("nvidia.com/v1alpha1", "NVIDIADriver", "other", "{nodeSelector: {pool: other}}");
  settle();
  EXPECT_THAT(complaints(), ElementsAre(HasSubstr("waits for the driver")));
  add_resource("nvidia.com/v1alpha1", "NVIDIADriver", "all", "{}");
  settle();
  EXPECT_THAT(made_names("DaemonSet", "gpu"), Contains("nvidia-gpu-driver-ubuntu24.04-all"));
  EXPECT_EQ(offered(), "8");
}

TEST_F(OperatorChain, TheDraDriverPublishesGpusOnlyWithItsContainerForThem) {
  add_gpu_stack("{devicePlugin: {enabled: false}}");
  const char* plugin = "nvidia-dra-driver-gpu-kubelet-plugin";
  add_workload("DaemonSet", plugin, "{tolerations: [{operator: Exists}], containers: [{name: compute-domains}]}");
  settle();
  EXPECT_THAT(made_names("ResourceSlice"), IsEmpty());
  installed.pop_back();
  add_workload("DaemonSet", plugin, "{tolerations: [{operator: Exists}], containers: [{name: gpus}]}");
  settle();
  EXPECT_THAT(made_names("ResourceSlice"), ElementsAre("gpu-gpu.nvidia.com"));
  EXPECT_EQ(offered(), "");
}

TEST_F(OperatorChain, NvsentinelSeesADriverOnlyByItsPodUnlessToldToAssumeOne) {
  const char* installed_label = "nvsentinel.dgxc.nvidia.com/driver.installed";
  add_gpu_stack("{driver: {enabled: false}}");
  add_workload("Deployment", "labeler", "{}");
  settle({"driver"});
  EXPECT_EQ(label(installed_label), "");
  EXPECT_EQ(label("nvsentinel.dgxc.nvidia.com/dcgm.version"), "4.x");
  installed.pop_back();
  add_workload("Deployment", "labeler", "{containers: [{args: [--assume-driver-installed]}]}");
  settle({"driver"});
  EXPECT_EQ(label(installed_label), "true");
}

TEST_F(OperatorChain, ADriverWithRdmaWaitsForTheNetworkOperators) {
  add_gpu_stack("{driver: {rdma: {enabled: true}}}");
  settle();
  EXPECT_THAT(complaints(), ElementsAre(HasSubstr("waits for the mofed")));
  add_workload("Deployment", "network-operator");
  add_resource(
      "mellanox.com/v1alpha1", "NicClusterPolicy", "nic-cluster-policy",
      "{ofedDriver: {image: d}, rdmaSharedDevicePlugin: {config: 'configList: [{resourceName: ib, rdmaHcaMax: 64}]'}}");
  settle();
  EXPECT_THAT(complaints(), Contains(HasSubstr("finds no node with a Mellanox NIC")));
  add_resource("nfd.k8s-sigs.io/v1alpha1", "NodeFeatureRule", "nics",
               "{rules: [{labels: {pci-15b3.present: 'true'},"
               " matchFeatures: [{feature: pci.device, matchExpressions: {vendor: {op: In, value: [15b3]}}}]}]}");
  settle();
  EXPECT_THAT(complaints(), IsEmpty());
  EXPECT_EQ(offered("rdma/ib"), "64");
  EXPECT_EQ(offered(), "8");
}

TEST_F(OperatorChain, APluginAdvertisesOnlyWhereItRuns) {
  add_workload("DaemonSet", "aws-efa-k8s-device-plugin", "{}");
  settle({"device-plugin"});
  EXPECT_EQ(offered("vpc.amazonaws.com/efa"), "");
  EXPECT_EQ(offered(), "8");
  installed.clear();
  add_workload("DaemonSet", "aws-efa-k8s-device-plugin");
  settle();
  EXPECT_EQ(offered("vpc.amazonaws.com/efa"), "32");
}

TEST_F(OperatorChain, KaiMakesItsServicesAlsoFromAConfigThatAHookApplies) {
  add_workload("Deployment", "kai-operator");
  add_resource("kai.scheduler/v1", "SchedulingShard", "default", "{}");
  add("{kind: ConfigMap, metadata: {name: kai-config-manifest}, data: {kai-config.yaml: '{apiVersion: kai.scheduler/v1,"
      " kind: Config, metadata: {name: kai-config}, spec: {nodeScaleAdjuster: {service: {enabled: false}}}}'}}");
  settle();
  EXPECT_THAT(made_names("Deployment", "system"),
              ElementsAre("admission", "binder", "kai-scheduler-default", "pod-grouper", "podgroup-controller",
                          "queue-controller"));
}

TEST_F(OperatorChain, TheRuntimeClassThatKaiGivesGpuPodsMustExist) {
  add_workload("Deployment", "kai-operator");
  add_resource("kai.scheduler/v1", "Config", "kai-config", "{admission: {gpuPodRuntimeClassName: nvidia}}");
  add_gpu_stack();
  settle();
  EXPECT_THAT(complaints(), IsEmpty());
  installed.pop_back();
  add_resource("nvidia.com/v1", "ClusterPolicy", "policy", "{operator: {runtimeClass: mine}}");
  settle();
  EXPECT_THAT(complaints(), ElementsAre(HasSubstr("gives GPU pods the RuntimeClass nvidia")));
}

TEST_F(OperatorChain, PrometheusIsAvailableOnlyOnceItsPodIsPlaced) {
  add_workload("Deployment", "prometheus-operator");
  add_resource("monitoring.coreos.com/v1", "Prometheus", "main", "{storage: {volumeClaimTemplate: {spec: {}}}}");
  add_resource("monitoring.coreos.com/v1", "Alertmanager", "lost",
               "{nodeSelector: {no: such}, storage: {emptyDir: {}}}");
  settle();
  EXPECT_EQ(made("prometheus-main").object["spec"]["volumeClaimTemplates"].size(), 1U);
  EXPECT_EQ(made("alertmanager-lost").object["spec"]["volumeClaimTemplates"].size(), 0U);
  EXPECT_EQ(effects.statuses["Prometheus ns/main"]["availableReplicas"].as_integer(), 1);
  EXPECT_EQ(effects.statuses["Alertmanager ns/lost"]["availableReplicas"].as_integer(), 0);
}

TEST_F(OperatorChain, ATrainingRuntimeIsTriedWithAJobThatAsksForAGpu) {
  add_workload("Deployment", "kubeflow-trainer-controller-manager");
  add_resource("trainer.kubeflow.org/v1alpha1", "ClusterTrainingRuntime", "torch",
               "{template: {spec: {replicatedJobs: [{name: node, template: {spec: {template: {spec:"
               " {nodeSelector: {pool: gpu}, containers: [{image: torch}]}}}}}]}}}");
  settle({"device-plugin"});
  const operators::Made probe = made("torch-probe");
  EXPECT_TRUE(probe.is_probe);
  EXPECT_EQ(probe.object["spec"]["template"]["spec"],
            data("{nodeSelector: {pool: gpu}, restartPolicy: Never,"
                 " containers: [{name: node, image: torch, resources: {limits: {nvidia.com/gpu: '1'}}}]}"));
}

TEST_F(OperatorChain, SlurmAndNodewrightPlaceTheirPodsByTheResource) {
  add_workload("Deployment", "slurm-operator");
  add_workload("Deployment", "skyhook-operator-controller-manager");
  add_resource("slinky.slurm.net/v1beta1", "Controller", "slurm", "{}");
  add_resource("slinky.slurm.net/v1beta1", "NodeSet", "workers", "{template: {spec: {nodeSelector: {no: such}}}}");
  add_resource("skyhook.nvidia.com/v1alpha1", "Skyhook", "tuning", "{}");
  add_resource("skyhook.nvidia.com/v1alpha1", "Skyhook", "lost", "{nodeSelectors: {matchLabels: {no: such}}}");
  settle();
  EXPECT_THAT(made_names("StatefulSet", "system"), ElementsAre("slurm-controller"));
  EXPECT_EQ(effects.statuses["NodeSet ns/workers"]["availableReplicas"].as_integer(), 0);
  EXPECT_THAT(place(made("tuning-packages").object, effects.machines), ElementsAre("system"));
  EXPECT_THAT(complaints(), ElementsAre(StartsWith("operator-failed Skyhook ns/lost")));
}

TEST_F(OperatorChain, OlmInstallsOperatorsOnlyBesideOneOperatorGroup) {
  add_resource("operators.coreos.com/v1alpha1", "Subscription", "nfd", "{name: nfd}");
  add_resource("operators.coreos.com/v1alpha1", "Subscription", "gpu", "{name: gpu-operator-certified}");
  add_resource("nfd.openshift.io/v1", "NodeFeatureDiscovery", "instance", "{}");
  add_resource("nvidia.com/v1", "ClusterPolicy", "policy", "{}");
  settle();
  EXPECT_THAT(complaints(), Contains(StartsWith("operator-failed Subscription")));
  add_resource("operators.coreos.com/v1", "OperatorGroup", "group", "{}");
  settle();
  EXPECT_THAT(complaints(), IsEmpty());
  EXPECT_THAT(made_names("CustomResourceDefinition"), Contains("clusterpolicies.nvidia.com"));
  EXPECT_EQ(made("nvidia-driver-daemonset").cause.operator_component, "subscription");
  EXPECT_EQ(offered(), "8");
}

TEST_F(OperatorChain, WithNoClusterEveryOperandIsMadeEvenWithoutNfd) {
  add_workload("Deployment", "gpu-operator", "{nodeSelector: {no: such}}");
  add_resource("nvidia.com/v1", "ClusterPolicy", "policy", "{}");
  effects = operators::assume_all_run(operators::Models::built_in(), installed);
  EXPECT_EQ(made_names("DaemonSet").size(), 9U);
  EXPECT_EQ(effects.statuses["ClusterPolicy ns/policy"]["state"].text(), "ready");
}

TEST_F(OperatorChain, ANodeSaysThatItsDriverIsUpToDateOnlyWhereTheOperatorUpgradesIt) {
  const std::map<std::string, std::string> states{{"{driver: {upgradePolicy: {autoUpgrade: true}}}", "upgrade-done"},
                                                  {"{driver: {upgradePolicy: {autoUpgrade: false}}}", ""},
                                                  {"{driver: {enabled: false}}", ""},
                                                  {"{driver: {useNvidiaDriverCRD: true}}", "upgrade-done"}};
  for (const auto& [policy, state] : states) {
    installed.clear();
    add_gpu_stack(policy);
    add_resource("nvidia.com/v1alpha1", "NVIDIADriver", "default", "{}");
    settle();
    EXPECT_EQ(label("nvidia.com/gpu-driver-upgrade-state"), state) << policy;
  }
}

TEST_F(OperatorChain, NfdFollowsTheCustomRulesOfItsWorker) {
  const auto label_by = [&](const std::string& vendor, const std::string& core) {
    installed.clear();
    add_workload("Deployment", "nfd-master");
    add_workload("DaemonSet", "nfd-worker", "{tolerations: [{operator: Exists}], volumes: [{configMap: {name: c}}]}");
    add("{kind: ConfigMap, metadata: {name: c, namespace: ns}, data: {c: '{core: " + core +
        ", sources: {custom: [{labels: {nic: here}, matchAny: [{matchFeatures: [{feature: pci.device,"
        " matchExpressions: {vendor: {op: In, value: [" +
        vendor + "]}}}]}]}]}}'}}");
    settle();
    return label("feature.node.kubernetes.io/nic");
  };
  EXPECT_EQ(label_by("15b3", "{}"), "here");
  EXPECT_EQ(label_by("1d0f", "{}"), "");
  EXPECT_EQ(label_by("15b3", "{labelSources: [all, -custom]}"), "");
}

TEST_F(OperatorChain, ANodeWrightIsJudgedAsASkyhookIs) {
  add_workload("Deployment", "nodewright-controller-manager");
  add_resource("nodewright.nvidia.com/v1alpha1", "NodeWright", "tuning", "{}");
  add_resource("nodewright.nvidia.com/v1alpha1", "NodeWright", "lost", "{nodeSelectors: {matchLabels: {no: such}}}");
  settle();
  EXPECT_THAT(made_names("DaemonSet"), ElementsAre("tuning-packages"));
  EXPECT_THAT(complaints(), ElementsAre(StartsWith("operator-failed NodeWright ns/lost")));
}

TEST_F(OperatorChain, ACollectorGetsTheWorkloadOfItsMode) {
  add_workload("Deployment", "opentelemetry-operator");
  const auto add_collector = [&](const char* name, const char* spec) {
    add_resource("opentelemetry.io/v1beta1", "OpenTelemetryCollector", name, spec);
  };
  add_collector("plain", "{}");
  add_collector("beside", "{mode: sidecar}");
  add_collector("gateway", "{mode: statefulset, replicas: 2, targetAllocator: {enabled: true, nodeSelector: {a: b}}}");
  add_collector("agent", "{mode: daemonset, tolerations: [{operator: Exists}]}");
  settle();
  EXPECT_THAT(made_names("Deployment"), ElementsAre("gateway-targetallocator", "plain-collector"));
  EXPECT_THAT(made_names("Deployment", "system"), ElementsAre("plain-collector"));
  EXPECT_THAT(made_names("DaemonSet", "gpu"), ElementsAre("agent-collector"));
  EXPECT_EQ(made("gateway-collector").object["kind"].text(), "StatefulSet");
  EXPECT_EQ(made("gateway-collector").object["spec"]["replicas"].as_integer(), 2);
}

}  // namespace
}  // namespace aicr::test
