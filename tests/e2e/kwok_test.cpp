// What `kwok test` finds in each lane, and what it leaves behind.
#include <csignal>

#include "harness/support/tools/tools.h"
#include "tests/helpers/charts.h"
#include "tests/helpers/on_cluster_kwok.h"

namespace aicr::test {
namespace {

TEST_F(OnClusterKwok, TurnsRedForEachFaultAndStaysGreenForItsNearMiss) {
  const process::Result result = test("--all --format json --junit junit.xml");
  EXPECT_EQ(result.status, 1);
  const Value report = yaml::read_json(result.out);
  const std::map<std::string, std::string> faults{
      {"no-toleration",
       "registry.yaml:19: no-toleration: DaemonSet no-toleration/no-toleration-agent gets no pod on GPU nodes"},
      {"system-agent",
       "registry.yaml:30: system-agent: DaemonSet system-agent/system-agent-agent never reaches a GPU node"},
      {"loose-job", "registry.yaml:36: loose-job: Job loose-job/loose-job-setup can land on a GPU node"},
      {"no-nodes", "no-nodes.yaml:12: app: DaemonSet app/app-agent runs on no node: none has example.com/nic=present"},
      {"control-plane-managed", "control-plane=; the scheduler says: 0/4 nodes are available"},
      {"no-priority-class", "no-priority-class.yaml:12: app: Deployment app/app-controller gets no pod"},
      {"critical-gke", "insufficient quota to match these scopes"},
      {"amd64-on-arm", "amd64-on-arm.yaml:12: app: DaemonSet app/app-agent never reaches a GPU node"},
      {"holds-a-gpu", "holds-a-gpu.yaml:15: app: Deployment app/app-miner leaves no room"},
      {"crowded", "Insufficient cpu"},
      {"runtime-label", "none has nvidia.com/gpu.deploy.driver=true"},
      {"no-pods", "makes no pod at all"},
      {"never-applied", "does not apply the overlay never-applied"}};
  const std::map<std::string, std::string> other_results{{"no-profile", "not-covered"}, {"no-chart", "could-not-run"}};
  ASSERT_EQ(report["recipes"].size(), 21);
  EXPECT_THAT(codes_in(report), IsSupersetOf({"overlay-not-applied", "no-node-profile", "gpu-stack-assumed"}));
  for (const Value& recipe : report["recipes"].items()) {
    const std::string& name = recipe["name"].text();
    EXPECT_EQ(recipe["result"].text(), faults.contains(name)          ? "failed"
                                       : other_results.contains(name) ? other_results.at(name)
                                                                      : "passed")
        << name << ": " << recipe["reason"].text();
    EXPECT_THAT(recipe["reason"].text(), HasSubstr(faults.contains(name) ? faults.at(name) : ""));
  }
  EXPECT_EQ(yaml::find_named(report["recipes"], "sound")["placements"]["DaemonSet app/app-agent"],
            data("[eks-h100-0, eks-h100-1, eks-system-0, eks-system-1]"));
  EXPECT_THAT(read("junit.xml"), HasSubstr(R"(tests="21" failures="13" errors="2")"));
  EXPECT_THAT(list_folder(path("cache/runs")), IsEmpty());
  EXPECT_FALSE(fs::exists(path("untouched")));
}

TEST_F(OnClusterKwok, TheFullLaneCanKeepItsCluster) {
  const Value report = yaml::read_json(test("loose-job --keep --format json").out);
  EXPECT_THAT(report["recipes"].items().at(0)["reason"].text(), HasSubstr("loose-job-setup can land"));
  EXPECT_TRUE(is_file(report["kubeconfig"].text()));
  EXPECT_EQ(cluster_processes().size(), 5);

  // A second run neither collides with the first nor clears it.
  write("aicr-harness.yaml",
        "apiVersion: aicr-harness/v1\nkind: Policy\nspec:\n  waivers:\n    - {code: wrong-node, component: loose-job, "
        "reason: known, removeWhen: mended}\n");
  EXPECT_THAT(test("loose-job").out, AllOf(HasSubstr("Waived by the policy: 1 finding"), HasSubstr("kwok  passed")));
  EXPECT_EQ(cluster_processes().size(), 5);

  EXPECT_EQ(process::run(command("kwok down")).out, "Stopped 1 cluster.\n");
  EXPECT_THAT(cluster_processes(), IsEmpty());
}

TEST_F(OnClusterKwok, RunsScenariosAndChecksTheirExpectations) {
  std::string scenario = read_file(source_root() / "scenarios/kwok/training-too-large.yaml");
  write("roomy.yaml",
        replace_all(replace_all(scenario, "{gpu: 4}", "{gpu: 5}"), "name: training-too-large", "name: roomy"));
  const process::Result result =
      test("sound --scenario training-too-large --scenario roomy.yaml --scenario node-lost --scenario kai-gang");
  EXPECT_THAT(result.out,
              AllOf(HasSubstr("[as-expected]"), HasSubstr("[expectation]"), HasSubstr("was evicted from a lost node"),
                    HasSubstr("give --scheduler kai-scheduler=PROGRAM"), HasSubstr("3 passed, 1 failed")));
}

TEST_F(OnClusterKwok, SimulatesOlm) {
  const std::string subscription =
      "apiVersion: operators.coreos.com/v1alpha1\nkind: Subscription\nmetadata: {name: nfd}\nspec: {name: nfd}\n";
  write("recipes/components/olm/manifests/group.yaml",
        "apiVersion: operators.coreos.com/v1\nkind: OperatorGroup\nmetadata: {name: group}\n");
  write("recipes/components/olm/manifests/sub.yaml", subscription);
  write("recipes/components/olm/manifests/cr.yaml",
        "apiVersion: nfd.openshift.io/v1\nkind: NodeFeatureDiscovery\nmetadata: {name: nfd}\n");
  const auto recipe = [&](const std::string& name, const std::string& order) {
    overlay(name, fmt::format("criteria: {{service: ocp, platform: {}}}\ncomponentRefs:\n"
                              "  - {{name: olm, type: Helm, namespace: nfd, manifestFiles: "
                              "[components/olm/manifests/group.yaml, components/olm/manifests/sub.yaml]}}\n"
                              "  - {{name: cr, type: Helm, namespace: nfd, manifestFiles: "
                              "[components/olm/manifests/cr.yaml], dependencyRefs: [{}]}}",
                              name, order));
  };
  recipe("ordered", "olm");
  recipe("unordered", "");
  EXPECT_THAT(test("ordered unordered").out,
              AllOf(HasSubstr("cr.yaml:2: error"), HasSubstr("[prerequisite-unordered]"),
                    HasSubstr("With simulated OLM: ordered, unordered"), HasSubstr("1 passed, 1 failed")));
}

TEST_F(OnClusterKwok, LeavesNothingHoweverItEnds) {
  EXPECT_THAT(disturbed([](int harness) { ::kill(harness, SIGTERM); }),
              AllOf(HasSubstr("[interrupted]"), HasSubstr("status 3")));
  EXPECT_THAT(disturbed([&](int) { ::kill(cluster_processes().at("kube-apiserver"), SIGKILL); }),
              AllOf(HasSubstr("[cluster-fault]"), HasSubstr("1 could not run"), HasSubstr("status 3")));
  for (const int signal : {SIGKILL, SIGSTOP}) {
    EXPECT_THAT(disturbed([&](int) { ::kill(cluster_processes().at("etcd"), signal); }),
                AllOf(HasSubstr("etcd"), HasSubstr("[cluster-fault]"), HasSubstr("status 3")));
  }
  EXPECT_THAT(list_folder(path("cache/runs")), IsEmpty());

  disturbed([](int harness) { ::kill(harness, SIGKILL); });
  EXPECT_EQ(list_folder(path("cache/runs")).size(), 1);
  const process::Result late = test("sound --scenario thousand-nodes --deadline 2");
  EXPECT_EQ(late.status, 3);
  EXPECT_THAT(late.out, HasSubstr("[deadline]"));
  EXPECT_THAT(list_folder(path("cache/runs")), IsEmpty());
}

TEST_F(OnClusterKwok, RunsAReadyBundleInBothLanesWithoutATree) {
  const std::string flags =
      " --system-node-selector aicr.run/node-type=system --accelerated-node-toleration "
      "nvidia.com/gpu=present:NoSchedule";
  ASSERT_EQ(process::run(command("recipe --service eks --platform sound -o recipe.yaml")).status, 0);
  ASSERT_EQ(process::run(command("bundle --recipe recipe.yaml -o bundle" + flags)).status, 0);
  fs::remove_all(path("recipes"));
  const process::Result result = test("--bundle bundle --lane both");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr("2 passed (1 in the full lane)"));
  EXPECT_EQ(test("--bundle bundle --lane slow").status, 2);
  EXPECT_EQ(test("--bundle bundle --all").status, 2);
  EXPECT_EQ(test("--bundle bundle --deployer flux").status, 2);
}

TEST_F(OnClusterKwok, InstallsAsADeployerWould) {
  const Value report = json_of("kwok test sound --charts charts --lane full --deployer argocd");
  EXPECT_EQ(report["result"].text(), "passed");
  EXPECT_EQ(report["recipes"].items().at(0)["installOrder"], data("[app]"));
  EXPECT_EQ(test("sound --lane fast --deployer argocd").status, 2);
}

TEST_F(OnClusterKwok, TriesAgainWhereHelmOutrunsAChartsOwnCrds) {
  write("charts/app-1.0.0/crds/widget.yaml", widget_crd(""));
  write("charts/app-1.0.0/templates/widget.yaml", "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\n");
  // The real helm loses that race only now and then.
  write_file(path("bin/helm"),
             fmt::format("#!/bin/sh\nif [ \"$1\" = upgrade ] && mkdir {} 2>/dev/null; then\n"
                         "  echo 'Error: no matches for kind \"Widget\"' >&2; exit 1\nfi\nexec {} \"$@\"\n",
                         shell_quote(path("lost").native()), shell_quote(tools::require("helm").native())),
             Access::executable);
  write_file(path("bin/sleep"), "#!/bin/sh\n", Access::executable);
  process::Command install = command("kwok test sound --charts charts --lane full");
  install.environment["PATH"] = path("bin").native() + ":" + environment_variable("PATH");
  install.environment["AICR_HARNESS_PINNED_TOOLS"] = "";
  const process::Result result = process::run(install);
  EXPECT_EQ(result.status, 0) << result.out;
  EXPECT_TRUE(is_folder(path("lost")));
}

TEST_F(OnClusterKwok, TriesRecipesThatNoOverlayNamesAndSubmitsEveryObject) {
  keep_two_recipes();
  fs::remove(path("recipes/overlays/loose-job.yaml"));
  write("charts/app-1.0.0/crds/widget.yaml", widget_crd("size: {type: integer, maximum: 3}"));
  write("charts/app-1.0.0/templates/widget.yaml",
        "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\nspec: {size: {{ (.Values.widget).size | "
        "default 3 }}}\n");
  overlay("h100-any", "criteria: {accelerator: h100}\ncomponentRefs: [{name: app, overrides: {widget: {size: 4}}}]");

  const Value report = json_of("kwok test --all --charts charts");
  EXPECT_EQ(yaml::find_named(report["recipes"], "sound")["result"].text(), "passed");
  EXPECT_EQ(yaml::find_named(report["recipes"], "sound")["kubernetes"].text(), tools::kubernetes_version());
  for (const char* name : {"h100-any", "h100-any+sound"})
    EXPECT_THAT(yaml::find_named(report["recipes"], name)["reason"].text(), HasSubstr("less than or equal to 3"))
        << name;
  EXPECT_THAT(codes_in(report), Contains("server-refused"));
  EXPECT_EQ(test("h100-any+sound").status, 1);
}

TEST_F(OnClusterKwok, AnApiThatIsNotServedFailsOnlyAChartThatCannotDoWithout) {
  keep_two_recipes();
  const std::string objects =
      "{apiVersion: storage.k8s.io/v1alpha1, kind: VolumeAttributesClass, metadata: {name: a}}\n---\n"
      "{apiVersion: storage.k8s.io/v1alpha1, kind: VolumeAttributesClass, metadata: {name: b}}\n";
  const auto refusals = [&](const std::string& text) {
    write("charts/app-1.0.0/templates/classes.yaml", text);
    const Value report = json_of("kwok test sound --charts charts");
    Strings found;
    for (const Value& finding : report["findings"].items()) {
      if (finding["code"].text() == "server-refused")
        found.push_back(fmt::format("{} of {}", finding["severity"].text(), finding["subjects"].size()));
    }
    return found;
  };
  EXPECT_THAT(refusals(objects), ElementsAre("error of 2"));
  EXPECT_THAT(
      refusals("{{ if .Capabilities.APIVersions.Has \"storage.k8s.io/v1alpha1\" }}\n" + objects + "{{ end }}\n"),
      ElementsAre("warning of 2"));
}

}  // namespace
}  // namespace aicr::test
