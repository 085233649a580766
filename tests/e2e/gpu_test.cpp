// The stages of `gpu run` that need no cluster, and what becomes of its results.
#include <csignal>

#include "harness/checks/gpu_host/record.h"
#include "tests/helpers/cluster.h"
#include "tests/helpers/gpu_run.h"
#include "tests/helpers/nccl_log.h"

namespace aicr::test {
namespace {

TEST_F(GpuRun, SaysWhatAMachineWithoutGpusLacks) {
  machine["PATH"] = path("empty");
  const process::Result bare = process::run(command({"small"}));
  EXPECT_EQ(bare.status, 3);
  EXPECT_THAT(bare.out, AllOf(HasSubstr("lacks nvidia-smi, docker, "),
                              HasSubstr("for nvidia-smi: an NVIDIA GPU and its driver")));
  machine.clear();
  EXPECT_THAT(run_on_host("no-gpu"), ElementsAre("host could-not-run"));
  EXPECT_THAT(codes_in(result), ElementsAre("gpu-no-driver"));
  EXPECT_EQ(last.status, 3);
}

TEST_F(GpuRun, ADryRunOfEachShippedScenarioStartsAndWritesNothing) {
  fs::remove_all(path("scenarios"));
  use_own_recipes();
  for (const std::string name : {"h100-training", "h100-inference", "driver-bump"}) {
    const process::Result dry = process::run(command({name, "--dry-run"}));
    EXPECT_EQ(dry.status, 0) << dry.err;
    EXPECT_THAT(dry.out,
                AllOf(HasSubstr("\nnvkind cluster create --name aicr-harness-"), HasSubstr("\nkind delete cluster")));
  }
  EXPECT_THAT(list_folder(root()), ElementsAre("charts", "recipes"));
}

TEST_F(GpuRun, ChoosesAmongTheTreesOwnRecipes) {
  fs::remove_all(path("scenarios"));
  const auto dry_run = [&](const std::string& name) { return process::run(command({name, "--dry-run"})); };
  const std::string training = "base: kind\ncriteria: {service: kind, accelerator: h100, intent: training";
  overlay("slurm", training + ", platform: slurm}");
  EXPECT_THAT(dry_run("h100-training").err, HasSubstr("the recipe is slurm ")) << "there is no other for training";
  overlay("plain", training + "}");
  EXPECT_THAT(dry_run("h100-training").err, AllOf(HasSubstr("the recipe is plain "), HasSubstr("platform kubeflow")));
  overlay("kubeflow", training + ", platform: kubeflow}");
  overlay("h100", "criteria: {accelerator: h100}");
  scenario("criteria: {accelerator: h100, os: ubuntu, intent: training, platform: kubeflow}");
  write("scenarios/serving.yaml", replace_all(read("scenarios/small.yaml"), "training", "inference"));
  fs::rename(path("scenarios"), path("stored"));

  for (const std::string version : {"v1alpha2", "v1beta1"}) {
    for (const std::string& file : list_files(path("recipes")))
      write("recipes/" + file, replace_all(read("recipes/" + file), "v1alpha2", version));
    const process::Result chosen = dry_run("h100-training");
    EXPECT_EQ(chosen.status, 0) << chosen.err;
    EXPECT_THAT(chosen.err, AllOf(HasSubstr("the recipe is kubeflow "), Not(HasSubstr("--os"))));
    const process::Result plainer = dry_run("h100-inference");
    EXPECT_EQ(plainer.status, 0) << plainer.err;
    EXPECT_THAT(plainer.err, AllOf(HasSubstr("no overlay serves the intent inference"), Not(HasSubstr("--intent"))));
    const process::Result refused = dry_run("stored/serving.yaml");
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, AllOf(HasSubstr("[gpu-no-recipe]"), HasSubstr("kind, kubeflow, plain")));
    const process::Result stored = dry_run("stored/small.yaml");
    EXPECT_EQ(stored.status, 0) << stored.err;
    EXPECT_THAT(stored.err, HasSubstr("no overlay serves the os ubuntu"));
    EXPECT_EQ(contains(stored.err, "--os ubuntu"), version == "v1alpha2") << "a later aicr would refuse it";
  }
}

TEST_F(GpuRun, KeepsTheWarningOfACriterionThatNoOverlayServes) {
  use_tools_that_reach_nothing();
  scenario("criteria: {platform: slurm}");
  run("docker-down");
  EXPECT_THAT(codes_in(result), Contains("gpu-criterion-unserved"));
  EXPECT_EQ(result["recipe"].text(), "kind");
}

TEST_F(GpuRun, RefusesABadScenarioAtItsLine) {
  const std::map<std::string, std::string> faults{{"deadlines: {deplyo: 5m}", "unknown-field"},
                                                  {"deadlines: {deploy: soon}", "bad-deadline"},
                                                  {"expect: {driver: new}", "bad-constraint"},
                                                  {"expect: {gpus: 0}", "bad-count"},
                                                  {"nccl: {constraint: 5 mph}", "bad-constraint"},
                                                  {"nccl: {maxSize: 8M}", "bad-size"},
                                                  {"nccl: {maxDropPercent: 100}", "bad-percent"},
                                                  {"configTemplate: none", "missing-file"},
                                                  {"criteria: {os: dos}", "unknown-criterion"},
                                                  {"validate: {flags: {output: x}}", "bad-scenario"},
                                                  {"validate: {flags: {--debug: true}}", "bad-scenario"},
                                                  {"validate: {flags: {bom: {a: b}}}", "bad-scenario"}};
  for (const auto& [fault, code] : faults) {
    scenario(fault);
    const process::Result refused = process::run(command({"scenarios/small.yaml", "--dry-run"}));
    EXPECT_EQ(refused.status, 2) << fault;
    EXPECT_THAT(refused.err, AllOf(testing::ContainsRegex("small.yaml:[0-9]+"), HasSubstr("[" + code + "]"))) << fault;
  }
}

TEST_F(GpuRun, AnUnfitHostStopsTheRunBeforeAnyCluster) {
  use_tools_that_reach_nothing();
  const std::map<std::string, std::string> faults{{"docker-down", "gpu-docker"},     {"docker-runc", "gpu-docker"},
                                                  {"docker-no-cdi", "gpu-docker"},   {"toolkit", "gpu-toolkit"},
                                                  {"toolkit-envvar", "gpu-toolkit"}, {"inotify", "gpu-kernel-limit"},
                                                  {"offline", "gpu-offline"}};
  for (const auto& [fault, code] : faults) {
    EXPECT_THAT(run(fault), ElementsAre("host could-not-run")) << fault;
    EXPECT_THAT(codes_in(result), testing::Each(code)) << fault;
  }
  write("kubeconfig", "");
  EXPECT_THAT(run("", {"small", "--kubeconfig", "kubeconfig"}), ElementsAre("host could-not-run"));
  EXPECT_THAT(stage("host"), HasSubstr("helm is 1.2.3"));
  EXPECT_THAT(run("mismatch"), ElementsAre("host failed"));
  EXPECT_THAT(stage("host"), HasSubstr("Driver/library version mismatch"));
  scenario("expect: {driver: 595.71.05}");
  EXPECT_THAT(run(""), ElementsAre("host failed"));
  scenario("expect: {model: B200, gpus: 2}, host: {diskGB: 1e9, memoryGB: 1e9}");
  EXPECT_THAT(run(""), ElementsAre("host could-not-run"));
  EXPECT_EQ(result["findings"].size(), 4);
  EXPECT_THAT(codes_in(result), IsSupersetOf({"gpu-disk", "gpu-memory"}));
  EXPECT_THAT(read("state/calls"), Not(HasSubstr("cluster create")));
}

TEST_F(GpuRun, AClusterThatNeverComesUpIsStillDeleted) {
  use_tools_that_reach_nothing();
  scenario("deadlines: {cluster: 4s}");
  for (const std::string fault : {"create-fails", "create-hangs"}) {
    EXPECT_THAT(run(fault), ElementsAre("cluster failed")) << fault;
    EXPECT_EQ(last.status, 1);
    EXPECT_THAT(list_files(path(result["evidence"].text()) / "kind"), Contains(HasSubstr("journal.log"))) << fault;
    EXPECT_THAT(containers(), IsEmpty());
  }
  EXPECT_THAT(read("state/calls"), Not(HasSubstr("kubectl get"))) << "there was no kubeconfig to aim it with";
}

TEST_F(GpuRun, AFailedTeardownIsReportedAndTheNextRunClearsOnlyThatCluster) {
  use_tools_that_reach_nothing();
  write("state/containers/theirs/io.x-k8s.kind.cluster", "aicr-harness-of-another-user");
  EXPECT_THAT(run("create-fails delete-fails"), ElementsAre("cluster failed", "teardown failed"));
  EXPECT_EQ(containers().size(), 3);
  EXPECT_THAT(codes_in(result), IsSupersetOf({"gpu-no-cluster", "gpu-teardown"}));
  run("create-fails");
  EXPECT_THAT(codes_in(result), Contains("gpu-stale-cluster"));
  EXPECT_THAT(containers(), ElementsAre("theirs"));
}

TEST_F(GpuRun, AnInterruptStillTearsDown) {
  use_tools_that_reach_nothing();
  machine["REPLAY_FAULTS"] = "create-hangs";
  const process::Daemon running(command({"small"}), path("log"));
  cluster::wait_until("the cluster", std::chrono::seconds(60),
                      [&] { return is_file(path("state/calls")) && contains(read("state/calls"), "kubeadm init"); });
  ::kill(running.pid(), SIGTERM);
  cluster::wait_until("the end", std::chrono::seconds(60), [&] { return !running.running(); });
  EXPECT_THAT(containers(), IsEmpty());
  EXPECT_THAT(read("log"), AllOf(HasSubstr("is gone"), HasSubstr("interrupted")));
  EXPECT_THAT(list_files(root()), Contains(testing::EndsWith("/result.json")));
}

TEST_F(GpuRun, OneGpuIsNotMeasuredAndAReplayNeverQualifies) {
  machine = {{"REPLAY_DRIVER", "610.57.04"}, {"REPLAY_CUDA", "13.3"}};
  EXPECT_THAT(run_on_host(""), IsEmpty());
  EXPECT_EQ(stage("nccl"), "skipped: not measured: one GPU crosses no link");
  EXPECT_THAT(stage("fabric"), StartsWith("skipped"));
  EXPECT_EQ(last.status, 3);
  EXPECT_EQ(result["basis"].text(), "replayed");
  EXPECT_TRUE(result["qualifies"].is_false());
  scenario("nccl: {required: true}, expect: {cuda: '13.2'}");
  EXPECT_THAT(run_on_host(""), ElementsAre("driver failed", "nccl could-not-run"));
}

TEST_F(GpuRun, NeedsFabricManagerWhereThereAreSwitches) {
  scenario("expect: {model: NVIDIA}");
  for (const std::string board : {"h100-sxm", "a100-sxm"}) {
    machine = {{"REPLAY_BOARD", board}, {"REPLAY_GPUS", "8"}};
    EXPECT_THAT(run_on_host(""), IsEmpty());
    EXPECT_THAT(stage("fabric"), StartsWith("passed"));
    EXPECT_THAT(run_on_host("fabric-down"), ElementsAre("fabric failed", "nccl failed"));
  }
  EXPECT_THAT(run_on_host("fabric-old"), ElementsAre("fabric failed"));
}

TEST_F(GpuRun, JudgesNcclByItsLogAndByTheHistory) {
  machine = {{"REPLAY_BOARD", "h100-sxm"}, {"REPLAY_GPUS", "2"}};
  for (const std::string fault : {"nccl-usage", "nccl-exit", "wrong-results"})
    EXPECT_THAT(run_on_host(fault), ElementsAre("nccl failed")) << fault;
  EXPECT_THAT(run_on_host(""), IsEmpty());
  machine["REPLAY_BUSBW"] = "333";
  EXPECT_THAT(run_on_host(""), ElementsAre("nccl failed"));
  EXPECT_THAT(stage("nccl"), HasSubstr("10.0% under the baseline of 370.00"));
  EXPECT_THAT(harness({"gpu", "history", "small"}).out,
              HasSubstr("replayed  failed at nccl  580.126.09  333.00 (-10.0%)\n"));
  EXPECT_THAT(run("", {"small", "--host-only", "--new-baseline"}), IsEmpty());
  EXPECT_THAT(run_on_host(""), IsEmpty());
  scenario("deadlines: {nccl: 1s}");
  EXPECT_THAT(run_on_host("nccl-hangs"), ElementsAre("nccl failed"));
}

TEST_F(GpuRun, ASlowDeclineFailsUntilAPersonAcceptsIt) {
  machine = {{"REPLAY_BOARD", "h100-sxm"}, {"REPLAY_GPUS", "2"}};
  for (const char* figure : {"400", "390", "385", "381"}) {
    machine["REPLAY_BUSBW"] = figure;
    EXPECT_THAT(run_on_host(""), IsEmpty()) << figure;
  }
  machine["REPLAY_BUSBW"] = "376";
  EXPECT_THAT(run_on_host(""), ElementsAre("nccl failed"));
  EXPECT_THAT(stage("nccl"), HasSubstr("6.0% under the reference of 400.00"));
  EXPECT_THAT(harness({"gpu", "history"}).out, HasSubstr("376.00 (-3.0%; -6.0% on the reference)"));
  EXPECT_THAT(run("", {"small", "--host-only", "--new-baseline"}), IsEmpty());
  EXPECT_THAT(run_on_host(""), IsEmpty());
}

TEST_F(GpuRun, TakesTheNcclFloorFromTheTopology) {
  const Strings anew{"small", "--host-only", "--new-baseline"};
  machine = {{"REPLAY_GPUS", "2"}};
  EXPECT_THAT(run("", anew), IsEmpty());
  EXPECT_THAT(stage("nccl"), AllOf(HasSubstr("116.00 GB/s"), HasSubstr("for cards with NVLink bridges")));
  machine["REPLAY_BUSBW"] = "18";
  EXPECT_THAT(run("", anew), ElementsAre("nccl failed")) << "a bridge that carries nothing";
  machine["REPLAY_GPUS"] = "4";
  EXPECT_THAT(run("", anew), IsEmpty()) << "the pairs have only PCIe between them";
  machine = {{"REPLAY_BOARD", "h100-sxm"}, {"REPLAY_GPUS", "2"}, {"REPLAY_BUSBW", "116"}};
  EXPECT_THAT(run("", anew), ElementsAre("nccl failed"));
  scenario("nccl: {constraint: '>= 100'}");
  EXPECT_THAT(run("", anew), IsEmpty());
}

TEST_F(GpuRun, ASickGpuFailsTheDriverStage) {
  machine = {{"REPLAY_BOARD", "h100-sxm"}};
  for (const std::string fault : {"remap-pending", "fabric-unhealthy"})
    EXPECT_THAT(run_on_host(fault), ElementsAre("driver failed")) << fault;
}

TEST_F(GpuRun, QualifyCountsOnlyRunsOnHardwareOfThePresentBundle) {
  use_tools_that_reach_nothing();
  run("create-fails");
  ASSERT_EQ(harness({"golden", "update"}).status, 0);
  const auto verdict = [&] { return yaml::find_named(harness_json({"qualify"})["checks"], "gpu")["result"].text(); };
  gpu_host::Record record;
  record.scenario = "small";
  record.bundle_digest = result["bundleDigest"].text();
  record.busbw = {{"all_reduce on 2 GPUs", 320}};
  const auto add = [&](const std::string& id, gpu_host::Basis basis, verdict::Status outcome) {
    record.id = id;
    record.basis = basis;
    record.stages = {{"nccl", outcome}};
    gpu_host::append_to_history(path("gpu-results/history.jsonl"), record);
    write("gpu-results/runs/" + id + "/nccl/node.log", NcclLog().text());
  };
  add("20260101", gpu_host::Basis::replayed, verdict::Status::passed);
  EXPECT_EQ(verdict(), "skipped");
  add("20260102", gpu_host::Basis::hardware, verdict::Status::passed);
  EXPECT_EQ(verdict(), "passed");
  add("20260103", gpu_host::Basis::hardware, verdict::Status::failed);
  EXPECT_EQ(verdict(), "failed");
  EXPECT_THAT(codes_in(harness_json({"qualify"})), Contains("gpu-run-failed"));

  EXPECT_EQ(harness({"qualify", "--html", "report.html"}).status, 1);
  EXPECT_THAT(read("report.html"), AllOf(HasSubstr("against message size"), HasSubstr("against run"),
                                         HasSubstr(">20260102<"), Not(HasSubstr(">20260101<"))));
  replace("recipes/overlays/kind.yaml", "{enabled: false}", "{enabled: true}");
  EXPECT_EQ(verdict(), "skipped");
  EXPECT_THAT(codes_in(harness_json({"qualify"})), Contains("gpu-not-run"));
}

TEST_F(GpuRun, SmiChecksAReportFromStandardInput) {
  const std::string csv = "name, driver_version\nNVIDIA H100 NVL, 595.71.05\n";
  EXPECT_EQ(harness({"gpu", "smi", "-", "--driver", "595.71.05", "--cuda", "13.2"}, csv).status, 0);
  EXPECT_EQ(harness({"gpu", "smi", "-", "--driver", "580"}, csv).status, 1);
  EXPECT_EQ(harness({"gpu", "smi", "-"}, "Failed to initialize NVML: Driver/library version mismatch").status, 1);
  EXPECT_EQ(harness({"gpu", "smi", "-"}, "hello").status, 2);
}

}  // namespace
}  // namespace aicr::test
