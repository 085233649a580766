// A whole run against scripted answers, with no process.
#include "simulators/nvkind/run.h"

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
    const auto answer =
        std::ranges::find_if(answers, [&](const Answer& each) { return glob_matches(each.to, command.str()); });
    if (answer == answers.end()) return result;
    if (answer->status < 0) throw std::runtime_error(answer->out);
    result.out = answer->out;
    result.status = answer->status;
    if (answer->is_given_once) answers.erase(answer);
    return result;
  }

  std::vector<Answer> answers{
      {"nvidia-ctk config*", "accept-nvidia-visible-devices-as-volume-mounts = true"},
      {"docker info*", R"({"ServerVersion": "1", "DefaultRuntime": "nvidia", "DockerRootDir": "/", "MemTotal": 1e12})"},
      {"kubectl get nodes *",
       R"({"items": [{"metadata": {"name": "NODE"}, "status": {"allocatable": {"nvidia.com/gpu": "8"},
          "conditions": [{"type": "Ready", "status": "True"}]}}]})"},
      {"kubectl get daemonsets *", R"({"items": [{"kind": "DaemonSet", "metadata": {"name": "nvidia-device-plugin"},
          "status": {"desiredNumberScheduled": 1, "numberReady": 1, "updatedNumberScheduled": 1}}]})"}};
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
    gpu_host::Record record;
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

  nvkind::Plan plan;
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

TEST_F(ScriptedRun, LeavesNewCrdsOnANamedCluster) {
  plan.mode = gpu_host::Mode::kubeconfig;
  const std::string listing = nvkind::Commands(plan).custom_resource_definitions().str();
  EXPECT_EQ(run({{listing, "", 0, true}, {listing, "crd/widgets.example.com"}})["teardown"], "passed gpu-crds-left");
  EXPECT_THAT(commands, Not(Contains(HasSubstr("widgets"))));
}

}  // namespace
}  // namespace aicr::test
