// The live lane, with the operator of tests/controller.
#include <csignal>

#include "harness/kube/cluster/api.h"
#include "harness/support/tools/tools.h"
#include "harness/support/yaml/json.h"
#include "harness/support/yaml/merge.h"
#include "simulators/kwok/control_plane.h"
#include "tests/helpers/live_project.h"
#include "tests/helpers/loopback_server.h"

namespace aicr::test {
namespace {

using testing::UnorderedElementsAre;

class OnClusterLive : public testing::Test, protected LiveProject {
 protected:
  static Strings workloads_that_ran(const Value& report) {
    Strings ran;
    for (const Value& each : report["recipes"].items().front()["live"]["ran"].items())
      ran.push_back(each["workload"].text());
    return ran;
  }

  // Its sandboxes and what runs in them.
  static std::size_t processes_with(const std::string& word) {
    return static_cast<std::size_t>(std::ranges::count_if(list_folder("/proc"), [&](const std::string& pid) {
      std::ifstream line("/proc/" + pid + "/cmdline");
      return parse_integer(pid) && contains(std::string(std::istreambuf_iterator<char>(line), {}), word);
    }));
  }
};

TEST_F(OnClusterLive, RunsASoundOperatorOnceForAllItsRecipesAndRecordsThatItsModelAgrees) {
  add_operator("sound");
  add_operator("caller", "hook: [call, 'http://elsewhere.invalid']");
  write("operators/sound.yaml", read("operators/sound.yaml") + "checked: {widgets: {read: [0.1.0]}}\n");
  const Value report = report_of("kwok test --lane live --record eks eks-training");
  EXPECT_EQ(report["status"].text(), "0") << yaml::to_json(report["findings"]);
  EXPECT_THAT(places_in(report), IsEmpty());
  EXPECT_THAT(workloads_that_ran(report),
              UnorderedElementsAre("Deployment sound/sound-operator", "Job sound/sound-hook",
                                   "Deployment caller/caller-operator"));
  const Value recipe = report["recipes"].items().back();
  EXPECT_THAT(recipe["live"]["modelled"]["Job caller/caller-hook"].text(), HasSubstr("elsewhere.invalid"));
  EXPECT_THAT(recipe["live"]["work"].item_texts(), ElementsAre("a second widget"));
  EXPECT_EQ(recipe["placements"]["DaemonSet sound/agent"].size(), 4);
  EXPECT_EQ(report["examined"]["liveRuns"].text(), "1");
  EXPECT_EQ(report_of("kwok test --lane live eks")["examined"]["liveRuns"].text(), "0");

  const auto is_unchecked = [&] {
    return contains(process::run(command("kwok test eks")).out, "sound: the operator model sound was checked against");
  };
  EXPECT_FALSE(is_unchecked());
  replace("operators/sound.yaml", "name: agent", "name: other");
  EXPECT_TRUE(is_unchecked());
}

TEST_F(OnClusterLive, NamesEachFaultAtItsLine) {
  add_operator("denied", "mayManage: [configmaps]");
  add_operator("refused", "", "mood: refused\n  size: 11");  // The webhook's own name is no clue.
  add_operator("exits", "command: meditate");
  add_operator("restless", "", "mood: restless");
  add_operator("hook", "hook: [stumble]");
  add_operator("failed", "", "mood: broken");
  add_operator("unhealthy");
  replace("recipes/checks/unhealthy/check.yaml", "{state: ready}", "{state: ready, round: 1}");
  add_operator("idle");
  replace("operators/idle.yaml", "mood: calm", "mood: idle");
  add_operator("differs");
  replace("operators/differs.yaml", "          pod:\n",
          "          pod:\n            nodeSelector: {kubernetes.io/os: linux}\n");

  const Value report = report_of("kwok test --lane live --record eks");
  EXPECT_EQ(report["status"].text(), "1");
  EXPECT_THAT(
      places_in(report),
      UnorderedElementsAre("request-denied registry.yaml:6 denied", "webhook-refused widget.yaml:6 refused",
                           "controller-exits values.yaml:2 exits", "controller-unsettled registry.yaml:18 restless",
                           "hook-failed registry.yaml:22 hook", "resource-failed widget.yaml:5 failed",
                           "health-check-failed check.yaml:12 unhealthy", "work-not-done base.yaml:14 idle",
                           "model-differs registry.yaml:38 differs"))
      << yaml::to_json(report["findings"]);
  EXPECT_THAT(message_of(report, "request-denied"),
              AllOf(HasSubstr("patch daemonsets.apps"), HasSubstr("ClusterRole denied")));
  EXPECT_THAT(message_of(report, "controller-exits"),
              AllOf(HasSubstr("status 7"), HasSubstr("unknown command meditate")));
  EXPECT_THAT(message_of(report, "controller-unsettled"), HasSubstr("counting on"));
  EXPECT_THAT(message_of(report, "model-differs"), HasSubstr("nodeSelector"));
  EXPECT_THAT(read("operators/agreements.yaml"),
              AllOf(HasSubstr("model: unhealthy"), Not(HasSubstr("differs")), Not(HasSubstr("denied"))));
}

// Argo CD would wait for it for ever.
TEST_F(OnClusterLive, GivesADisruptionBudgetItsStatus) {
  add_operator("sound");
  replace("operators/sound.yaml", "  work:\n", R"(  work:
    - what: a budget
      objects:
        - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: first, namespace: sound},
           spec: {maxUnavailable: 1, selector: {matchLabels: {app: none}}}}
      done: ${work[0].status.observedGeneration == 1}
)");
  const Value report = report_of("kwok test --lane live eks");
  EXPECT_THAT(report["recipes"].items().front()["live"]["work"].item_texts(), Contains("a budget"));
}

TEST_F(OnClusterLive, ShowsASandboxNothingOfAUserWhoIsNotRoot) {
  const LoopbackServer server([](const httplib::Request&, httplib::Response&) {});
  const Strings look{"look-around", path("recipes/registry.yaml"), std::string(after_last(server.url(), ':'))};
  EXPECT_EQ(process::run({controller_binary(), look, {{"USERS_OWN", "secret"}}}).err,
            "sees: file variable server user\n");
  add_operator("sound", "hook: " + yaml::to_json(Value::strings(look)));
  registry().write_layout(path("images"), {registry().image()});

  process::Command run = command("kwok test --lane live --images images eks --format json");
  if (::geteuid() == 0) {
    // That user cannot enter root's folders, where the programs may be.
    kwok::Programs programs = kwok::require_programs();
    fs::create_directory(path("programs"));
    for (const std::string& name : tools::live_tools()) {
      const fs::path program = tools::require(name);
      if (program == process::find_program(name)) {
        fs::copy_file(program, path("programs") / name);
      } else {
        programs[name] = program;
      }
    }
    run.environment["PATH"] = path("programs").native() + ":" + environment_variable("PATH");
    fs::remove(path("cache/tools"));
    fs::create_directory(path("cache/tools"));
    for (const auto& each : programs)
      process::run({"cp", {"-an", each.second.parent_path().parent_path(), path("cache/tools")}});
    fs::copy_file(harness_binary(), path("harness"));
    process::output_of({"chown", {"-R", "65534:65534", root()}});
    run.arguments.insert(run.arguments.begin(), {"--reuid=65534", "--regid=65534", "--clear-groups", path("harness")});
    run.program = "setpriv";
    for (const char* name : {"HOME", "HELM_CONFIG_HOME", "DOCKER_CONFIG"}) run.environment[name] = root();
  }
  const process::Result result = process::run(run);
  ASSERT_EQ(result.status, 0) << result.err << result.out;
  EXPECT_THAT(workloads_that_ran(yaml::read_json(result.out)), Contains("Job sound/sound-hook"));
}

TEST_F(OnClusterLive, LeavesNothingAfterAnInterruptOrAKill) {
  const std::string mark = "mark-" + root().filename().native();
  add_operator("sound", "", "mood: restless");
  replace("charts/widgets-1.0.0/templates/operator.yaml", ".Chart.Version)",
          fmt::format(".Chart.Version \"{}\")", mark));
  for (const int signal : {SIGINT, SIGKILL}) {
    const process::Daemon harness(command("kwok test --lane live eks"), path("log"));
    cluster::wait_until("the operator", std::chrono::minutes(3),
                        [&] { return processes_with(mark) > 2 || !harness.running(); });
    ::kill(harness.pid(), signal);
    cluster::wait_until("the end", std::chrono::minutes(1), [&] {
      return !harness.running() && processes_with(mark) == 0 && list_folder(path("cache/runs")).empty();
    });
    EXPECT_EQ(harness.exit_status(), signal == SIGINT ? 3 : 128 + SIGKILL) << read("log");
  }
}

TEST_F(OnClusterLive, RunsNoImageWhereUserNamespacesAreNotAllowed) {
  add_operator("sound");
  process::Command run = command("kwok test --lane live eks");
  run.arguments.insert(run.arguments.begin(),
                       {"--user", "--map-root-user", "sh", "-c",
                        R"(echo 0 >/proc/sys/user/max_user_namespaces && exec "$@")", "sh", run.program});
  run.program = "unshare";
  const process::Result result = process::run(run);
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.err, AllOf(HasSubstr("[sandbox-unavailable]"), HasSubstr("sysctl")));
  EXPECT_FALSE(fs::exists(path("cache/images")));
}

TEST_F(OnClusterLive, NeverPassesWithoutItsImages) {
  add_operator("missing");
  replace("recipes/components/missing/values.yaml", ":1\n", ":2\n");
  const Value unpulled = report_of("kwok test --lane live eks");
  EXPECT_EQ(unpulled["status"].text(), "3");
  EXPECT_THAT(places_in(unpulled), ElementsAre("image-unavailable registry.yaml:6 missing"));

  registry().write_layout(path("images"), {registry().image()});
  const Value modelled = report_of("kwok test --lane live --images images eks");
  EXPECT_EQ(modelled["status"].text(), "3");
  EXPECT_THAT(codes_in(modelled), Contains("not-examined"));
  EXPECT_THAT(modelled["recipes"].items().front()["live"]["modelled"]["Deployment missing/missing-operator"].text(),
              HasSubstr(":2 is not among"));

  const Value without_flux = report_of("kwok test --lane live --deployer flux --images images eks");
  EXPECT_EQ(without_flux["status"].text(), "3");
  EXPECT_THAT(message_of(without_flux, "image-unavailable"), HasSubstr("helm-controller"));
}

TEST_F(OnClusterLive, SwitchesOffAWebhookThatNoRealPodServes) {
  add_operator("sound");
  add_operator("absent", "", "size: 11");
  replace("recipes/components/absent/values.yaml", ":1\n", ":2\n");
  registry().write_layout(path("images"), {registry().image()});
  const Value report = report_of("kwok test --lane live --deployer helm --images images eks");
  EXPECT_EQ(report["status"].text(), "0") << yaml::to_json(report["findings"]);
  EXPECT_THAT(report["recipes"].items().front()["live"]["exempted"].item_texts(), ElementsAre("absent.example.com"));
}

TEST_F(OnClusterLive, GivesADeployerTheBundleInGitAndReportsItsFailure) {
  add_operator("sound");
  Strings references;
  yaml::walk(yaml::read_builtin("simulators/kwok/data/gitops.yaml")["argocd"],
             [&](const yaml::Path&, const Value& value) {
               if (value["image"].exists()) add_once(references, value["image"].text());
             });
  registry().write_layout(path("images"), references);
  const Value report = report_of("kwok test --lane live --deployer argocd --images images eks");
  EXPECT_EQ(report["status"].text(), "1");
  EXPECT_THAT(message_of(report, "deploy-failed"), HasSubstr("no mood to sync"));
}

class OnClusterLiveUpgrade : public OnClusterLive {
 protected:
  void SetUp() override {
    add_operator("widgets");
    fs::copy(path("charts/widgets-1.0.0"), path("charts/widgets-2.0.0"), fs::copy_options::recursive);
    replace("charts/widgets-2.0.0/Chart.yaml", "1.0.0", "2.0.0");
  }
};

TEST_F(OnClusterLiveUpgrade, TellsWhatTheOperatorChanges) {
  const Value report = report_of("charts upgrade widgets 2.0.0 --simulate");
  EXPECT_EQ(report["status"].text(), "0") << yaml::to_json(report["findings"]);
  EXPECT_THAT(places_in(report), ElementsAre("object-recreated registry.yaml:6 widgets"));
  EXPECT_THAT(message_of(report, "object-recreated"), HasSubstr("ConfigMap widgets/settings"));
  EXPECT_THAT(message_of(report, "gpu-nodes-restart"), HasSubstr("restarts agent"));
  EXPECT_THAT(message_of(report, "operand-changed"), HasSubstr("example.com/agent: 1.0.0 -> 2.0.0"));

  const Value modelled = report_of("charts upgrade widgets 2.0.0 --simulate --images none");
  EXPECT_THAT(places_in(modelled), IsEmpty());
  EXPECT_EQ(message_of(modelled, "operand-changed"), message_of(report, "operand-changed"));
}

TEST_F(OnClusterLiveUpgrade, FailsTheCheckOfABumpWhoseChartLosesAPermission) {
  replace("charts/widgets-2.0.0/values.yaml", "[daemonsets, configmaps]", "[daemonsets]");
  commit("A sound tree");
  replace("recipes/registry.yaml", "1.0.0", "2.0.0");
  const Value report = report_of("check HEAD");
  EXPECT_EQ(report["status"].text(), "1");
  EXPECT_THAT(places_in(report), Contains("request-denied registry.yaml:6 widgets"));
  EXPECT_THAT(report["summary"].text(), HasSubstr("rolled back on simulated nodes, with real controllers"));

  const process::Result without_images = process::run(command("check HEAD --images none"));
  EXPECT_EQ(without_images.status, 0) << without_images.out;
  EXPECT_THAT(without_images.out, HasSubstr("the upgrade through the real controller of widgets"));
}

}  // namespace
}  // namespace aicr::test
