// The project's own tree with one fault put in, brought up on a fake cluster. The tree as it stands is the near miss.
#include "harness/verdict/conclude/conclude.h"
#include "simulators/kwok/results.h"
#include "simulators/kwok/suite.h"
#include "tests/helpers/fake_cluster.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

class BringUp : public testing::Test, protected Project {
 protected:
  void SetUp() override {
    fs::remove_all(path("recipes"));
    fs::copy(source_root() / "recipes", path("recipes"), fs::copy_options::recursive);
  }

  // Gives the recipe `trial` these refs, one on each line from line 8 of trial.yaml.
  verdict::RecipeResult trial(const Strings& refs, const std::string& service = "eks") {
    std::string text = fmt::format(
        "apiVersion: aicr.run/v1alpha2\nkind: RecipeMetadata\nmetadata: {{name: trial}}\nspec:\n  base: {0}\n"
        "  criteria: {{service: {0}, accelerator: h100, platform: trial}}\n  componentRefs:{1}\n",
        service, refs.empty() ? " []" : "");
    for (const std::string& ref : refs) text += fmt::format("    - {{{}}}\n", ref);
    write("recipes/overlays/trial.yaml", text);
    return run("trial");
  }

  verdict::RecipeResult run(const std::string& recipe) {
    const install::Workspace workspace(
        tree(), {}, {.charts = "stand-ins", .stand_in_root = source_root(), .downloads = install::Downloads::allowed});
    const kwok::Suite suite(workspace, {.profiles = path("profiles")});
    const kwok::Stack stack = suite.stacks_of({recipe}).front();
    work_key = stack.work_key;
    const kwok::Simulation simulation = kwok::simulate(stack, stack.set.workloads, fake.placer(), shapes);
    return kwok::recipe_result(stack, kwok::to_evidence(stack, simulation), {});
  }

  // Ships this object with the component nfd.
  std::string ref_with(const std::string& object) const {
    write("recipes/components/nfd/manifests/extra.yaml", object);
    return "name: nfd, manifestFiles: [components/nfd/manifests/extra.yaml]";
  }

  std::string ref_with_workload(const std::string& kind, const std::string& pod_spec) const {
    return ref_with(
        fmt::format("{{apiVersion: apps/v1, kind: {}, metadata: {{name: extra}}, spec: {{template: {{spec: "
                    "{{tolerations: [{{operator: Exists}}], {}}}}}}}}}\n",
                    kind, pod_spec));
  }

  // "code file:line message; advice".
  static Strings errors(const verdict::RecipeResult& result) {
    Strings lines;
    for (const Finding& each : result.findings) {
      if (each.severity != Severity::error) continue;
      lines.push_back(
          fmt::format("{} {}:{} {}", each.code, after_last(each.where.file(), '/'), each.where.line, each.text()));
    }
    return lines;
  }

  static Strings broken_links(const verdict::RecipeResult& result) {
    Strings names;
    for (const Value& link : result.views.chain.items()) {
      if (!link["held"].is_true()) names.push_back(link["name"].text());
    }
    return names;
  }

  FakeCluster fake;
  kwok::Shapes shapes = kwok::Shapes::usual;
  std::string work_key;
};

TEST_F(BringUp, EndsWithAGpuPod) {
  const verdict::RecipeResult result = trial({});
  EXPECT_THAT(errors(result), IsEmpty());
  EXPECT_THAT(broken_links(result), IsEmpty());
  const std::string driver = "DaemonSet gpu-operator/nvidia-driver-daemonset";
  EXPECT_EQ(yaml::find_named(result.views.chain, "Driver loaded")["cause"].text(), driver);
  EXPECT_EQ(result.views.placements[driver], data("[eks-h100-0, eks-h100-1]"));
  EXPECT_EQ(fake.asked.size(), 2) << "one question for each of the two shapes of nodes";
}

TEST_F(BringUp, AWrongTolerationInClusterPolicyIsOneFinding) {
  trial({});
  const std::string sound_key = work_key;
  replace("recipes/registry.yaml", "daemonsets.tolerations", "daemonsets.unread");
  const auto tolerating = [&](const std::string& key) {
    return trial(
        {"name: gpu-operator, overrides: {daemonsets: {tolerations: [{operator: Exists, key: " + key + "}]}}"});
  };
  EXPECT_THAT(errors(tolerating("nvidia.com/gpu")), IsEmpty());
  const verdict::RecipeResult result = tolerating("dedicated");
  EXPECT_THAT(errors(result),
              ElementsAre(AllOf(StartsWith("daemonset-misses-nodes trial.yaml:8"), HasSubstr("nvidia-driver-daemonset"),
                                HasSubstr("no GPU pod can start"))));
  EXPECT_EQ(broken_links(result).front(), "Driver loaded");
  EXPECT_NE(work_key, sound_key) << "the recipes differ only in ClusterPolicy";
}

TEST_F(BringUp, AnEffectNeedsItsPodToBePlaced) {
  const std::string driver = "DaemonSet gpu-operator/nvidia-driver-daemonset";
  fake.unschedulable[driver] = "Insufficient memory";
  const verdict::RecipeResult result = trial({});
  EXPECT_THAT(errors(result), ElementsAre(AllOf(StartsWith("pod-unbound"), HasSubstr("no GPU pod can start"))));
  EXPECT_THAT(broken_links(result), Contains("GPU pod placed"));
}

TEST_F(BringUp, NamesTheLinkThatNothingSupplies) {
  const std::string no_driver = "name: gpu-operator, overrides: {driver: {enabled: false}}";
  EXPECT_THAT(errors(trial({no_driver})),
              ElementsAre(AllOf(StartsWith("gpu-chain-broken trial.yaml:8"), HasSubstr("no driver"))));
  EXPECT_THAT(errors(trial({no_driver}, "gke")), IsEmpty()) << "its node image has one";
  EXPECT_THAT(errors(trial({"name: nfd, overrides: {enabled: false}"})),
              ElementsAre(AllOf(StartsWith("gpu-chain-broken trial.yaml:8"), HasSubstr("nfd is switched off"))));
  EXPECT_THAT(errors(trial({"name: gpu-operator, overrides: {devicePlugin: {enabled: false}}"})),
              ElementsAre(AllOf(StartsWith("gpu-chain-broken trial.yaml:8"), HasSubstr("no device plugin"))));
}

TEST_F(BringUp, AWorkloadGetsOnlyWhatSomeComponentSupplies) {
  const auto needing = [&](const std::string& pod_spec) {
    return errors(trial({ref_with_workload("DaemonSet", pod_spec)}));
  };
  EXPECT_THAT(needing("nodeSelector: {nvidia.com/gpu.present: 'true'}"), IsEmpty());
  EXPECT_THAT(needing("nodeSelector: {nvidia.com/gpu.deploy.other: 'true'}"),
              ElementsAre(StartsWith("daemonset-no-nodes extra.yaml:1")));
  EXPECT_THAT(needing("runtimeClassName: nvidia"), IsEmpty());
  EXPECT_THAT(needing("runtimeClassName: renamed"), ElementsAre(StartsWith("pod-refused extra.yaml:1")));
}

TEST_F(BringUp, ASchedulerThatAPodNamesMustRun) {
  const auto naming = [&](const std::string& name) {
    return errors(trial({ref_with_workload("Deployment", "schedulerName: " + name)}));
  };
  EXPECT_THAT(naming("kai-scheduler"), IsEmpty());
  EXPECT_THAT(naming("kai-schedule"),
              ElementsAre(AllOf(StartsWith("not-supplied extra.yaml"), HasSubstr("did you mean 'kai-scheduler'"))));
  EXPECT_THAT(naming("volcano"), ElementsAre(StartsWith("not-supplied")));
}

TEST_F(BringUp, NothingMayHaveTwoSuppliers) {
  const std::string plugin =
      "{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: nvidia-device-plugin}, spec: {template: {spec: "
      "{tolerations: [{operator: Exists}], nodeSelector: {aicr.run/node-type: accelerated}}}}}\n";
  const std::string no_plugin = "name: gpu-operator, overrides: {devicePlugin: {enabled: false}}";
  EXPECT_THAT(errors(trial({ref_with(plugin)})),
              ElementsAre(AllOf(StartsWith("supplied-twice"), HasSubstr("second device-plugin"))));
  EXPECT_THAT(errors(trial({ref_with(plugin), no_plugin})), IsEmpty());

  const std::string metrics =
      "{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1beta1.metrics.k8s.io}}\n";
  EXPECT_THAT(errors(trial({ref_with(metrics)}, "aks")),
              ElementsAre(AllOf(StartsWith("supplied-twice"), HasSubstr("aks has from the start"))));
  EXPECT_THAT(errors(trial({ref_with(metrics)})), IsEmpty());

  EXPECT_THAT(errors(trial({}, "gke")), IsEmpty());
  replace("recipes/overlays/gke.yaml", "gke-no-default-nvidia-gpu-device-plugin", "something");
  EXPECT_THAT(errors(trial({}, "gke")),
              ElementsAre(AllOf(StartsWith("supplied-twice"), HasSubstr("gke runs by default"))));
  EXPECT_THAT(errors(trial({no_plugin}, "gke")), IsEmpty()) << "the provider's then serves";
}

TEST_F(BringUp, TriesEveryShapeAndOnlyWarnsOfSmallerOnes) {
  shapes = kwok::Shapes::all;
  const auto selecting = [&](const std::string& label, const std::string& service) {
    Strings found;
    for (const Finding& each :
         trial({ref_with_workload("DaemonSet", "nodeSelector: {" + label + "}")}, service).findings) {
      if (each.code == "daemonset-no-nodes") found.push_back(fmt::format("{} {}", name_of(each.severity), each.cause));
    }
    return found;
  };
  EXPECT_THAT(selecting("cloud.google.com/gke-accelerator: nvidia-h100-mega-80gb", "gke"),
              Contains("error a3-highgpu-8g"));
  EXPECT_THAT(selecting("node.kubernetes.io/instance-type: p5.48xlarge", "eks"), ElementsAre("warning p5.4xlarge"));
  EXPECT_THAT(selecting("nvidia.com/gpu.present: 'true'", "gke"), IsEmpty());
}

TEST_F(BringUp, ATemplateForJobsMustBePlaced) {
  const std::string recipe = "h100-eks-ubuntu-training-kubeflow";
  EXPECT_THAT(errors(run(recipe)), IsEmpty());
  write("recipes/registry.yaml", replace_all(read("recipes/registry.yaml"), "acceleratedTolerations", "unread"));
  EXPECT_THAT(errors(run(recipe)), Contains(AllOf(StartsWith("pod-unbound"), HasSubstr("TrainingRuntime"))));
}

TEST_F(BringUp, ADaemonSetForEveryNodeMustNotBeConfined) {
  const auto confined = [&](const std::string& image) {
    return errors(trial({ref_with_workload(
        "DaemonSet", "nodeSelector: {aicr.run/node-type: accelerated}, containers: [{image: " + image + "}]")}));
  };
  EXPECT_THAT(confined("example.com/gpu-agent"), IsEmpty());
  EXPECT_THAT(confined("example.com/csi-node-driver-registrar"), ElementsAre(HasSubstr("never reaches a system node")));
}

TEST_F(BringUp, AClaimNeedsAProvisioner) {
  const auto claiming = [&](const std::string& spec, const std::string& service) {
    return errors(
        trial({ref_with("{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {" + spec + "}}\n")},
              service));
  };
  EXPECT_THAT(claiming("storageClassName: gp2", "eks"), IsEmpty());
  EXPECT_THAT(claiming("", "gke"), IsEmpty());
  EXPECT_THAT(claiming("storageClassName: gp2", "gke"), ElementsAre(HasSubstr("gp2, which does not exist")));
  EXPECT_THAT(errors(trial({"name: aws-ebs-csi-driver, overrides: {enabled: false}"})),
              ElementsAre(StartsWith("claim-unprovisioned trial.yaml:8")));
}

TEST_F(BringUp, TriesGpusOnAControlPlaneNodeWhereTheServiceAllowsThem) {
  const std::string toleration = "{tolerations: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}";
  const std::string half = "name: nvidia-dra-driver-gpu, overrides: {controller: " + toleration + "}";
  EXPECT_THAT(errors(trial({half}, "kind")), IsEmpty());
  write("profiles/own.yaml",
        read_file(source_root() / "simulators/kwok/profiles/kind/control-plane.yaml") + "  mayHaveGpus: true\n");
  EXPECT_THAT(errors(trial({half}, "kind")),
              ElementsAre(AllOf(StartsWith("layout-unserved trial.yaml:8"), HasSubstr("kubelet-plugin"))));
  const std::string whole =
      fmt::format("name: nvidia-dra-driver-gpu, overrides: {{controller: {0}, kubeletPlugin: {0}}}", toleration);
  EXPECT_THAT(errors(trial({whole}, "kind")), IsEmpty());
}

TEST_F(BringUp, AProfileThatDoesNotSayWhatItProvidesOffersItsGpus) {
  write("profiles/own.yaml",
        replace_all(
            replace_all(read_file(source_root() / "simulators/kwok/profiles/eks/h100.yaml"), "  provides: []\n", ""),
            "accelerator: h100", "accelerator: l40"));
  const kwok::Profiles profiles(path("profiles"));
  EXPECT_THAT(profiles.cluster_for("eks", "l40").machines.back().software, Contains("device-plugin"));
  EXPECT_THAT(profiles.cluster_for("eks", "h100").machines.back().software, IsEmpty());
  write("profiles/own.yaml", read("profiles/own.yaml") + "  provides: [drivers]\n");
  EXPECT_THAT(error_of([&] { kwok::Profiles(path("profiles")); }), HasSubstr("did you mean 'driver'"));
}

TEST_F(BringUp, AFailedHealthCheckYieldsOnlyToItsOwnCause) {
  write("recipes/checks/nfd/health-check.yaml", read("recipes/checks/nfd/health-check.yaml") + R"yaml(    - try:
        - assert:
            resource:
              {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: extra, namespace: node-feature-discovery},
               status: {"(numberReady > `0`)": true}}
)yaml");
  const auto selecting = [&](const std::string& label) {
    return errors(trial({ref_with_workload("DaemonSet", "nodeSelector: {" + label + ": x}")}));
  };
  EXPECT_THAT(selecting("example.com/none"), ElementsAre(StartsWith("daemonset-no-nodes")));
  EXPECT_THAT(selecting("nvidia.com/mig.config"), ElementsAre(StartsWith("health-check-failed")));
  fake.unschedulable["DaemonSet gpu-operator/nvidia-driver-daemonset"] = "Insufficient memory";
  EXPECT_THAT(selecting("nvidia.com/mig.config"),
              ElementsAre(StartsWith("pod-unbound"), StartsWith("health-check-failed")));
}

TEST_F(BringUp, ADriverThatStepsAsideForTheProvidersIsAWarning) {
  replace("recipes/overlays/aks.yaml", "--gpu-driver none", "something");
  const verdict::RecipeResult result = trial({}, "aks");
  EXPECT_THAT(errors(result), IsEmpty());
  EXPECT_THAT(brief(result.findings), Contains(AllOf(HasSubstr("supplied-twice"), HasSubstr("steps aside"))));
}

TEST_F(BringUp, GpuNodesCarryWhatTheRecipeDemandsOfThem) {
  const std::string agent = ref_with_workload(
      "DaemonSet", "nodeSelector: {example.com/own: 'true', feature.node.kubernetes.io/system-os_release.ID: rocky}");
  EXPECT_THAT(errors(trial({agent})), ElementsAre(StartsWith("daemonset-no-nodes")));
  replace("recipes/overlays/trial.yaml", "  componentRefs:",
          "  constraints: [{name: NodeTopology.gpu-nodes.label, value: example.com/own=true},\n"
          "                {name: OS.release.ID, value: rocky}]\n  componentRefs:");
  EXPECT_THAT(errors(run("trial")), IsEmpty());
}

TEST_F(BringUp, ADemandedLabelDecidesWhetherTheProvidersPluginRuns) {
  const auto demanding = [&](const std::string& label, const std::string& own_plugin) {
    trial({"name: gpu-operator, overrides: {devicePlugin: {enabled: " + own_plugin + "}}"}, "gke");
    replace("recipes/overlays/trial.yaml", "  componentRefs:",
            "  constraints: [{name: NodeTopology.gpu-nodes.label, value: '" + label + "'}]\n  componentRefs:");
    return errors(run("trial"));
  };
  const std::string key = "gke-no-default-nvidia-gpu-device-plugin";
  EXPECT_THAT(demanding(key + "=true", "true"), IsEmpty());
  EXPECT_THAT(demanding(key + "=true", "false"), ElementsAre(StartsWith("gpu-chain-broken")));
  EXPECT_THAT(demanding("!" + key, "true"), ElementsAre(StartsWith("supplied-twice")));
  EXPECT_THAT(demanding("!" + key, "false"), IsEmpty());
}

}  // namespace
}  // namespace aicr::test
