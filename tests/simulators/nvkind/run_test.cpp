// A whole run against scripted answers, with no process.
#include "simulators/nvkind/run.h"

#include "harness/support/yaml/json.h"
#include "harness/support/yaml/merge.h"
#include "simulators/nvkind/commands.h"
#include "simulators/nvkind/rehearsal.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

// The first answer whose pattern fits a command is given, and otherwise that of a dry run.
class ScriptedSystem : public nvkind::Rehearsal {
 public:
  struct Answer {
    std::string to;
    std::string out;
    int status = 0;
    bool is_given_once = false;
  };
  using Rehearsal::Rehearsal;

  process::Result run(const process::Command& command, bool despite_interrupt) override {
    process::Result result = Rehearsal::run(command, despite_interrupt);
    if (command.str() == "kubectl create -f -") created_ = yaml::read_json(command.input);
    if (contains(command.str(), "probe=validate")) result.out = pods_with_images();
    const auto answer =
        std::ranges::find_if(answers, [&](const Answer& each) { return glob_matches(each.to, command.str()); });
    if (answer == answers.end()) return result;
    if (answer->status < 0) throw std::runtime_error(answer->out);
    result.out = answer->out;
    result.status = answer->status;
    if (answer->is_given_once) answers.erase(answer);
    return result;
  }

  std::string read(const fs::path& path) const override {
    if (path.filename() != "validate.json") return Rehearsal::read(path);
    return R"({"reportFormat": "CTRF", "results": {"summary": {"tests": 1},
        "tests": [{"name": "health", "status": "passed", "suite": ["conformance"]}]}})";
  }

  std::vector<Answer> answers{
      {"nvidia-ctk config*",
       "accept-nvidia-visible-devices-as-volume-mounts = true\n"
       "accept-nvidia-visible-devices-envvar-when-unprivileged = false"},
      {"sysctl *", "1000000\n"},
      {"docker info*", R"({"ServerVersion": "1", "DefaultRuntime": "nvidia", "DockerRootDir": "/", "MemTotal": 1e12,
          "CDISpecDirs": ["/etc/cdi"]})"},
      {"kubectl get nodes *",
       R"({"items": [{"metadata": {"name": "NODE", "labels": {"node-role.kubernetes.io/control-plane": ""}},
          "status": {"allocatable": {"nvidia.com/gpu": "8"},
          "conditions": [{"type": "Ready", "status": "True"}]}}]})"},
      {"kubectl get daemonsets *", R"({"items": [{"kind": "DaemonSet", "metadata": {"name": "nvidia-device-plugin"},
          "status": {"desiredNumberScheduled": 1, "numberReady": 1, "updatedNumberScheduled": 1}}]})"}};

 private:
  // Of the Jobs that were last created. Nodes can get any image but "absent".
  std::string pods_with_images() const {
    Values pods;
    for (const Value& job : created_["items"].items()) {
      const Value& pod = job["spec"]["template"];
      if (!pod.exists()) continue;
      const bool is_absent = pod["spec"]["containers"].items().front()["image"].text() == "absent";
      pods.push_back(
          pod.with("status", data(is_absent ? "containerStatuses: [state: {waiting: {reason: ImagePullBackOff}}]"
                                            : "containerStatuses: [imageID: 'x@sha256:1']")));
    }
    return yaml::to_json(Value::map({{"items", Value::list(pods)}}));
  }

  Value created_;
};

class ScriptedRun : public testing::Test {
 protected:
  ScriptedRun() {
    plan.settings = nvkind::settings_of(
        {.name = "small", .spec = data("{criteria: {service: kind}, host: {diskGB: 0}}"), .options = {}});
    for (auto& deadline : plan.settings.deadlines) deadline.second = {};
    plan.name = "aicr-harness-test";
    plan.kubeconfig = folder_.path() / "kubeconfig";
    plan.evidence = folder_.path();
    plan.releases = {{"gpu", "gpu", "gpu"}};
  }

  // "status code code..." for each stage.
  std::map<std::string, std::string> run(const std::vector<ScriptedSystem::Answer>& answers = {}) {
    ScriptedSystem system(plan);
    system.answers.insert(system.answers.begin(), answers.begin(), answers.end());
    record = {};
    std::map<std::string, std::string> stages;
    for (const verdict::Verdict& stage : nvkind::run_stages(plan, {}, record, system, [](const std::string&) {})) {
      Strings words{std::string(name_of(stage.status))};
      for (const Finding& finding : stage.findings) add_once(words, finding.code.str());
      EXPECT_EQ(record.stages.at(stages.size()).status, stage.status) << "the history says otherwise of " << stage.name;
      stages[stage.name] = join(words, " ");
    }
    commands = system.take_commands();
    return stages;
  }

  // Each is a user, a verb, a resource, the pod's uid and the answer: "ok", "denied" or a message.
  void log_requests(const std::vector<Strings>& requests) const {
    std::string log;
    for (const Strings& each : requests) {
      log += fmt::format(
          R"({{"user": {{"username": "{}", "extra": {{"authentication.kubernetes.io/pod-uid": ["{}"]}}}}, )"
          R"("verb": "{}", )"
          R"("objectRef": {{"resource": "{}", "name": "x"}}, "responseStatus": {{"code": {}, "message": "{}"}}, )"
          R"("annotations": {{"authorization.k8s.io/decision": "{}"}}}})"
          "\n",
          each[0], each[3], each[1], each[2], each[4] == "ok" ? 200 : 403, each[4],
          each[4] == "denied" ? "forbid" : "allow");
    }
    write_file(plan.audit_log(), log);
  }

  // The validate stage, with an aicr of that version and a checkout that git describes so.
  std::string validate(const std::string& version, const std::string& images = "{}", const std::string& checkout = "") {
    plan.aicr = "aicr";
    plan.recipe.body = data("validation: {conformance: {checks: [health]}}");
    plan.validators.images = {"ghcr.io/nvidia/aicr-validators/conformance:latest"};
    plan.settings.spec = yaml::set_path(plan.settings.spec, {"validate", "images"}, data(images).or_absent());
    return run({{"aicr --version", "aicr version " + version}, {"git *", checkout}})["validate"];
  }

  nvkind::Plan plan;
  gpu_host::Record record;
  Strings commands;

 private:
  TemporaryFolder folder_;
};

TEST_F(ScriptedRun, PassesItsGatesWithSoundAnswers) {
  auto stages = run();
  for (const char* stage : {"host", "cluster", "evidence", "teardown"}) EXPECT_EQ(stages[stage], "passed") << stage;
  EXPECT_EQ(stages["deploy"], "passed gpu-own-deploy-script");
}

TEST_F(ScriptedRun, AnUnfitHostIsNoFailureAndMakesNoCluster) {
  EXPECT_EQ(run({{"nvidia-ctk config*", ""}})["host"], "could-not-run gpu-toolkit");
  EXPECT_EQ(run({{"docker info*", "", 1}})["host"], "could-not-run gpu-docker");
  EXPECT_EQ(run({{"nvidia-smi -q -x", "No devices were found", 6}})["host"], "could-not-run gpu-none");
  EXPECT_THAT(commands, Not(Contains(StartsWith("nvkind cluster create"))));
  EXPECT_EQ(run({{"nvidia-smi -q -x", "Failed to initialize NVML: Unknown Error", 255}})["host"], "failed gpu-nvml");
}

TEST_F(ScriptedRun, AClosedGateSkipsTheChecksButNotTheTeardown) {
  auto stages = run({{"kubectl get nodes *", R"({"items": [{"metadata": {"name": "NODE"}}]})"}});
  EXPECT_EQ(stages["cluster"], "failed gpu-nodes-not-ready");
  EXPECT_EQ(stages["driver"], "skipped");
  EXPECT_THAT(commands, Contains(StartsWith("kind delete cluster")));
}

TEST_F(ScriptedRun, EachStageAnswersForItsOwnCommands) {
  EXPECT_EQ(run({{"nvkind cluster print-gpus *", "no JSON"}})["cluster"], "failed gpu-command");
  EXPECT_EQ(run({{"kubectl get pods -n *", "{}"}})["driver"], "failed gpu-pod");
  EXPECT_EQ(run({{"kubectl get events*", "", 1}})["evidence"], "passed gpu-evidence");
}

TEST_F(ScriptedRun, EvenAFaultOfTheHarnessEndsInATeardown) {
  auto stages = run({{"nvkind cluster print-gpus *", "out of memory", -1}});
  EXPECT_EQ(stages["cluster"], "could-not-run internal");
  EXPECT_EQ(stages["teardown"], "passed");
}

TEST_F(ScriptedRun, AConstraintWithNoReadingIsNoPass) {
  plan.recipe.body = data("constraints: [{name: OS.kmod.peer, value: 'true'}]");
  EXPECT_EQ(run()["constraints"], "could-not-run gpu-constraint-unread");
}

TEST_F(ScriptedRun, JudgesWhatRbacAndWebhooksTurnedAway) {
  const ScriptedSystem::Answer pods{"kubectl get pods -A *", R"({"items": [
      {"metadata": {"uid": "own", "name": "a", "namespace": "gpu"}},
      {"metadata": {"uid": "other", "name": "b", "namespace": "kube-system"}},
      {"metadata": {"uid": "hook", "namespace": "gpu", "ownerReferences": [{"kind": "Job", "controller": true}]},
       "status": {"phase": "Succeeded"}},
      {"metadata": {"uid": "failed", "namespace": "gpu",
                    "ownerReferences": [{"kind": "Job", "name": "f", "controller": true}]},
       "status": {"phase": "Failed"}}]})"};
  const std::string refused = "admission webhook w denied the request: no";
  const auto verdict_on = [&](const std::vector<Strings>& requests) {
    log_requests(requests);
    return run({pods})["requests"];
  };
  EXPECT_EQ(verdict_on({{"u", "list", "nodes", "failed", "denied"}}), "failed request-denied");
  EXPECT_EQ(verdict_on({{"u", "list", "nodes", "own", "denied"}}), "failed request-denied");
  EXPECT_EQ(run({pods, {"kubectl create -f - -o json", R"({"status": {"allowed": true}})"}})["requests"], "passed");
  EXPECT_EQ(verdict_on({{"u", "create", "events", "own", "denied"}}), "passed request-denied");
  for (const char* pod : {"other", "hook", "gone"})
    EXPECT_EQ(verdict_on({{"u", "list", "nodes", pod, "denied"}}), "passed") << pod;

  EXPECT_EQ(verdict_on({{"admin", "create", "widgets", "", refused}}), "failed webhook-refused");
  EXPECT_EQ(verdict_on({{"admin", "create", "widgets", "", refused}, {"admin", "create", "widgets", "", "ok"}}),
            "passed");
  EXPECT_EQ(verdict_on({{"system:serviceaccount:aicr-harness-test:validator", "create", "widgets", "", refused}}),
            "passed");

  EXPECT_EQ(verdict_on({}), "could-not-run gpu-no-audit-log");
  plan.settings.config_template = "own.yaml";
  EXPECT_EQ(verdict_on({}), "skipped");
}

TEST_F(ScriptedRun, OnlyTheValidatorsOfWhatIsBeingQualifiedQualifyIt) {
  const std::string release = "1.2.3 (commit: 0123abc, date: x)";
  const std::string bare = "dev (commit: unknown, date: unknown)";
  const std::string foreign = "could-not-run gpu-validators-foreign";
  EXPECT_EQ(validate(release), "passed");
  EXPECT_THAT(record.validator_images,
              ElementsAre(testing::Pair("ghcr.io/nvidia/aicr-validators/conformance:v1.2.3", "sha256:1"),
                          testing::Pair("ghcr.io/nvidia/aicr:v1.2.3", "sha256:1")));
  EXPECT_EQ(validate(bare), foreign);
  EXPECT_EQ(validate(release, "{agent: a, tag: v1.0.0}"), foreign);

  plan.validators.checkout = plan.evidence;
  EXPECT_EQ(validate(bare), "could-not-run gpu-validator-image") << "it has no script to build them with";
  plan.mode = gpu_host::Mode::kubeconfig;
  EXPECT_EQ(validate(release, "{}", "v1.2.3-0-g0123abc"), "passed");
  EXPECT_EQ(validate(release, "{}", "v1.2.3-7-g9999999"), foreign);
  EXPECT_EQ(validate(release, "{}", "v1.2.3-0-g0123abc-dirty"), foreign);
  EXPECT_EQ(validate(bare, "{agent: a, registry: ghcr.io/nvidia, tag: latest}"), foreign);
  EXPECT_EQ(validate(bare, "{agent: a, tag: sha-9999999}"), "passed");
  EXPECT_EQ(validate(bare, "{agent: a, registry: 'localhost:5001'}"), "passed");
  EXPECT_TRUE(record.validator_images.contains("localhost:5001/aicr-validators/conformance:latest"));
  EXPECT_THAT(commands, Contains(StartsWith("env AICR_VALIDATOR_IMAGE_REGISTRY=localhost:5001 aicr validate ")));
  EXPECT_EQ(validate(bare, "{agent: absent, tag: mine}"), "could-not-run gpu-validator-image");
}

TEST_F(ScriptedRun, LeavesNewCrdsOnANamedCluster) {
  plan.mode = gpu_host::Mode::kubeconfig;
  const std::string listing = nvkind::Commands(plan).custom_resource_definitions().str();
  EXPECT_EQ(run({{listing, "", 0, true}, {listing, "crd/widgets.example.com"}})["teardown"], "passed gpu-crds-left");
  EXPECT_THAT(commands, Not(Contains(HasSubstr("widgets"))));
}

}  // namespace
}  // namespace aicr::test
