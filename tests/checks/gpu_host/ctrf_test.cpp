#include "harness/checks/gpu_host/ctrf.h"

#include "harness/checks/gpu_host/driver.h"
#include "harness/checks/nccl/verdict.h"
#include "harness/support/yaml/json.h"
#include "harness/support/yaml/reader.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

std::string ctrf_with(const std::string& tests) {
  const Value listed = yaml::read_text(tests);
  const Value results =
      Value::map({{"summary", Value::map({{"tests", Value::count(listed.size())}})}, {"tests", listed}});
  return yaml::to_json(Value::map({{"reportFormat", "CTRF"}, {"results", results}}));
}

gpu_host::ValidatorOutcome validators_given(const std::string& tests, const Strings& may_skip = {}) {
  return gpu_host::judge_validators(gpu_host::read_ctrf(ctrf_with(tests), {}),
                                    yaml::read_text("conformance: {checks: [a]}"), may_skip);
}

TEST(Ctrf, PassesOnlyAListedCheckThatRanAndPassed) {
  EXPECT_EQ(validators_given("[{name: a, status: passed, suite: [conformance]}, {name: b, status: skipped}]").passed,
            1);
  for (const char* unrun :
       {"[]", "[{name: a, status: passed, suite: [deployment]}]", "[{name: a, status: skipped, suite: [conformance]}]",
        "[{name: a, status: pending, suite: [conformance]}]"}) {
    EXPECT_EQ(validators_given(unrun).passed, 0) << unrun;
    EXPECT_THAT(brief(validators_given(unrun).gaps), ElementsAre(StartsWith("gpu-validate-skipped"))) << unrun;
  }
  for (const char* status : {"failed", "other", "new"}) {
    const std::string tests = fmt::format("[{{name: a, status: {}, suite: [conformance], message: OOM}}]", status);
    EXPECT_THAT(brief(validators_given(tests, {"a"}).failures),
                ElementsAre(AllOf(StartsWith("gpu-validate-failed"), HasSubstr("(OOM)"))))
        << status;
  }
}

TEST(Ctrf, CountsAnAllowedSkipOrAnObservationAsUnproven) {
  for (const char* tests : {"[{name: a, status: skipped, suite: [conformance]}]",
                            "[{name: a, status: passed, suite: [conformance], extra: {observationOnly: 'true'}}]"}) {
    const gpu_host::ValidatorOutcome outcome = validators_given(tests, {"a"});
    EXPECT_EQ(outcome.passed, 0);
    EXPECT_THAT(outcome.unproven, ElementsAre("a"));
    EXPECT_THAT(outcome.gaps, IsEmpty());
  }
  EXPECT_EQ(validators_given("[]", {"a"}).gaps.size(), 1) << "a check that aicr does not know was not skipped";
}

TEST(Ctrf, RefusesWhatIsNotAWholeReport) {
  const std::string whole = ctrf_with("[{name: a, status: passed}]");
  for (const std::string& text : {whole.substr(0, 60), replace_all(whole, "CTRF", "JUnit"),
                                  replace_all(whole, "1", "2"), replace_all(whole, "name", "title"), std::string("[]")})
    EXPECT_THAT(error_of([&] { gpu_host::read_ctrf(text, {}); }), StartsWith("gpu-validate-report")) << text;
}

TEST(Ctrf, ReadsTheBandwidthThatACheckPrints) {
  const gpu_host::ReportedBandwidth reported = gpu_host::bandwidth_in(
      {.name = "nccl",
       .output = {R"(level=INFO msg="GPU Configuration" nodes=2 ", GPUs/node"=8 ", total GPUs"=16)",
                  "NCCL All Reduce bandwidth (nccl-all-reduce-bw-net): 41.25 GB/s", "Constraint: >= 40 GB/s"}});
  EXPECT_EQ(reported.busbw, 41.25);
  EXPECT_EQ(reported.nodes, 2);
  EXPECT_EQ(reported.gpus_per_node, 8);
  EXPECT_FALSE(gpu_host::bandwidth_in({.name = "nccl", .output = {"Constraint: >= 40 GB/s"}}).busbw);
}

TEST(Ctrf, AReportedFigureGetsTheVerdictOfALog) {
  const auto verdict = [](double busbw, const char* gpu, const char* second_host) {
    nccl::Run run;
    run.is_second_hand = true;
    run.rows = {{.out_of_place = {.busbw = busbw}}};
    run.devices = {{0, 0, "a", "", gpu}, {1, 0, second_host, "", gpu}};
    const nccl::Requirement requirement{
        .threshold = nccl::parse_threshold(">= 2400 Gb/s", 10), .across_nodes = true, .accelerator = "h100"};
    return nccl::judge_run({}, run, requirement).verdict;
  };
  EXPECT_EQ(verdict(280, "NVIDIA H100", "b"), nccl::Verdict::passed);
  EXPECT_EQ(verdict(260, "NVIDIA H100", "b"), nccl::Verdict::too_slow);
  EXPECT_EQ(verdict(9000, "NVIDIA H100", "b"), nccl::Verdict::not_measured);
  EXPECT_EQ(verdict(280, "NVIDIA B200", "b"), nccl::Verdict::not_measured);
  EXPECT_EQ(verdict(280, "NVIDIA H100", "a"), nccl::Verdict::not_measured);
}

TEST(NcclFloor, IsNotLoweredForAnSxmBoardWhoseLinksAreDown) {
  const gpu_host::SmiReport on_pcie = gpu_host::read_smi("GPU0 GPU1 CPU Affinity\nGPU0 X PHB\nGPU1 PHB X\n");
  EXPECT_EQ(gpu_host::nccl_floor("NVIDIA H100 80GB HBM3", on_pcie)["floor"].as_integer(), 300);
  EXPECT_EQ(gpu_host::nccl_floor("NVIDIA H100 PCIe", on_pcie)["floor"].as_integer(), 3);
  EXPECT_FALSE(gpu_host::nccl_floor("NVIDIA H100 PCIe", {}).exists());
}

}  // namespace
}  // namespace aicr::test
