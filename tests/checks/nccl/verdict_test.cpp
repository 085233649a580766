#include "harness/checks/nccl/aicr_reading.h"
#include "harness/checks/nccl/compare.h"
#include "harness/checks/nccl/reader.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/nccl_log.h"

namespace aicr::test {
namespace {

using nccl::Requirement;

Requirement needs(const char* expression, std::string transport = {}) {
  return {.threshold = nccl::parse_threshold(expression, 10), .transport = std::move(transport)};
}

// "verdict: the first message".
std::string judged(const std::string& text, const Requirement& requirement = needs(">= 300")) {
  const std::vector<nccl::Log> logs{nccl::read_log_text(text, "log")};
  const std::vector<Requirement> requirements{requirement};
  const nccl::Judgements judgements = nccl::judge_logs(logs, requirements);
  std::string result(nccl::name_of(nccl::worst_of(judgements)));
  for (const nccl::Judgement& one : judgements) {
    if (!one.findings.empty()) return result + ": " + one.findings.front().message;
  }
  return result;
}

TEST(NcclThreshold, HonoursOperatorUnitAndTolerance) {
  const std::vector<std::tuple<const char*, double, double>> cases{
      {">= 300", 270, 269.99},   {"300", 900, 269.99},    {"> 300GB/s", 270.01, 270},  {"<= 300", 330, 330.01},
      {"< 300", 1, 330},         {"== 300", 329, 331},    {"!= 300", 200, 300},        {">= 400 Gb/s", 45, 44.99},
      {">= 400Gbps", 45, 44.99}, {">= 1 TB/s", 900, 899}, {">= 1000 MB/s", 0.9, 0.89}, {">= 100 GiB/s", 96.7, 96.6}};
  for (const auto& [expression, holds, misses] : cases) {
    EXPECT_TRUE(nccl::parse_threshold(expression, 10).holds(holds)) << expression;
    EXPECT_FALSE(nccl::parse_threshold(expression, 10).holds(misses)) << expression;
  }
  EXPECT_FALSE(nccl::parse_threshold(">= 300", 0).holds(299.99));
  EXPECT_EQ(nccl::parse_threshold(">= 2400 Gb/s", 10).effective(), ">= 270 GB/s (300 less 10% tolerance)");
  for (const char* bad :
       {"", ">=", "fast", ">= nan", ">= -1", ">= 300 gb/s", ">= 1,200", ">= 3 < 4", "=> 3", ">= 3 GB"})
    EXPECT_THAT(error_of([&] { nccl::parse_threshold(bad, 10); }), StartsWith("bad-constraint")) << bad;
}

TEST(NcclVerdict, JudgesTheLargestSize) {
  EXPECT_EQ(judged(NcclLog{.busbw = 270}.text()), "passed");
  EXPECT_THAT(judged(NcclLog{.busbw = 269}.text()), StartsWith("too-slow: 269.00 GB/s at 16 GiB misses >= 270"));
  EXPECT_THAT(judged(NcclLog{.busbw = 400}.text(), needs("<= 300")), StartsWith("out-of-range"));
  EXPECT_THAT(judged(NcclLog{}.text() + NcclLog{.busbw = 9}.text() + NcclLog{}.text()), StartsWith("too-slow"));
  EXPECT_THAT(judged(NcclLog{.wrong = "N/A"}.text()), StartsWith("passed: the results were not checked"));
}

TEST(NcclVerdict, PutsWrongResultsFirst) {
  EXPECT_THAT(judged(NcclLog{.wrong = "3", .footer = false}.text()), StartsWith("wrong-results"));
  EXPECT_THAT(judged(replace_all(NcclLog{}.text(), "0 OK", "4 FAILED")), StartsWith("wrong-results"));
  EXPECT_THAT(judged(NcclLog{}.text() + NcclLog{.collective = "all_gather", .wrong = "1"}.text()),
              StartsWith("wrong-results"));
  EXPECT_EQ(judged(NcclLog{}.text() + NcclLog{.busbw = 1, .collective = "all_gather"}.text()), "passed");
}

TEST(NcclVerdict, SaysWhyNothingWasMeasured) {
  const std::string sound = NcclLog{}.text();
  const std::vector<std::pair<std::string, std::string>> cases{
      {"USAGE: all_reduce_perf\n", "no nccl-tests output"},
      {"a: Test CUDA failure common.cu:9 'system not yet initialized'\n", "system not yet initialized"},
      {sound.substr(0, sound.find("#  size")), "no table"},
      {NcclLog{.footer = false}.text(), "no footer"},
      {sound + "a: Test timeout (30s) common.cu:9\n", "aborted"},
      {NcclLog{.hosts = {"a"}, .gpus_per_host = 1}.text(), "one rank"},
      {NcclLog{.hosts = {"a", "a"}}.text(), "share device"},
      {NcclLog{.largest = 1U << 27U}.text(), "sweep ends at 128 MiB"},
      {NcclLog{.collective = "broadcast"}.text(), "this is broadcast"},
      {replace_all(sound, "320.00", "#####"), "row for 16 GiB is missing"},
      {NcclLog{.busbw = 700}.text(), "above the physical bound of 675"},
      {"2147483648 536870912 float sum -1 9.0 400.0 400.0 N/A 9.0 400.0 400.0 N/A\n" +
           sound.substr(sound.find("# Out")),
       "could be all_reduce or sendrecv"}};
  for (const auto& [text, reason] : cases)
    EXPECT_THAT(judged(text), AllOf(StartsWith("not-measured"), HasSubstr(reason)));
}

TEST(NcclVerdict, BoundsTheFigureByAlgorithmAndNotByLineRate) {
  Requirement on_p5 = needs(">= 300");
  on_p5.fabric = "aws-p5";
  EXPECT_EQ(judged(NcclLog{.busbw = 487, .gpus_per_host = 8}.text(), on_p5), "passed");
  EXPECT_THAT(judged(NcclLog{.busbw = 560, .hosts = {"a", "b", "c", "d"}, .gpus_per_host = 8}.text(), on_p5),
              HasSubstr("bound of 517 GB/s for 32 ranks on 4 nodes with aws-p5's network"));
}

const Strings nvls_lines{"Using network IB", "NVLS multicast support is available on dev 0",
                         "NVLS comm 0x5f headRank 0",
                         "comm 0x5f rank 0 nRanks 4 nNodes 1 localRanks 4 localRank 0 MNNVL 1"};

TEST(NcclVerdict, ChecksTheTransport) {
  const Requirement network = needs(">= 300", "network");
  const Requirement nvls = needs(">= 300", "nvls");
  EXPECT_EQ(judged(NcclLog{.debug = {"Using network IB"}}.text(), network), "passed");
  EXPECT_EQ(judged(NcclLog{.gpu = "NVIDIA GB200", .debug = nvls_lines}.text(), nvls), "passed");
  const std::vector<std::tuple<Strings, Requirement, std::string>> wrong{
      {{}, network, "does not say"},
      {{"Using network IB", "Using network Socket"}, network, "sockets"},
      {nvls_lines, network, "over NVLink"},
      {{"Using network IB"}, needs(">= 300", "FasTrak"), "IB, not FasTrak"},
      {{nvls_lines[1]}, nvls, "does not show NVLS"},
      {{nvls_lines[1], nvls_lines[2]}, nvls, "only inside each node"}};
  for (const auto& [debug, requirement, reason] : wrong)
    EXPECT_THAT(judged(NcclLog{.debug = debug}.text(), requirement),
                AllOf(StartsWith("wrong-transport"), HasSubstr(reason)));
}

TEST(NcclVerdict, NeedsALogFromTheRightMachinesForEachConstraintOfARecipe) {
  Findings warnings;
  const std::vector<Requirement> both =
      nccl::requirements_of_recipe(data("{accelerator: gb200, service: gke}"), data(R"(
performance:
  checks: [nccl-all-reduce-bw-net, nccl-all-reduce-bw-nvls]
  constraints: [{name: nccl-all-reduce-bw-net, value: ">= 40"}, {name: nccl-all-reduce-bw-nvls, value: ">= 500"}])"),
                                   10, warnings);
  EXPECT_THAT(brief(warnings), ElementsAre(HasSubstr("would skip nccl-all-reduce-bw-net")));
  std::vector<nccl::Log> logs{
      nccl::read_log_text(NcclLog{.busbw = 800, .gpu = "NVIDIA GB200", .debug = nvls_lines}.text(), "nvls")};
  EXPECT_EQ(nccl::worst_of(nccl::judge_logs(logs, both)), nccl::Verdict::not_measured);
  logs.push_back(
      nccl::read_log_text(NcclLog{.busbw = 45, .gpu = "NVIDIA GB200", .debug = {"Using network IB"}}.text(), "net"));
  EXPECT_EQ(nccl::worst_of(nccl::judge_logs(logs, both)), nccl::Verdict::passed);
  EXPECT_THAT(judged(NcclLog{.debug = {"Using network IB"}}.text(), both[0]), HasSubstr("the recipe is for gb200"));
  EXPECT_THAT(judged(NcclLog{.hosts = {"a"}, .gpu = "NVIDIA GB200", .debug = nvls_lines}.text(), both[1]),
              HasSubstr("stayed in one"));
}

TEST(NcclComparison, NamesANodeOnlyIfItIsSlowWithEveryPartner) {
  const auto slow_nodes = [](const std::function<NcclLog(const Strings&)>& log_of) {
    std::vector<nccl::Log> logs;
    for (const std::string pair : {"a b", "a c", "a d", "b c", "b d", "c d"})
      logs.push_back(nccl::read_log_text(log_of(split_words(pair)).text(), pair));
    Strings hosts;
    for (const nccl::SlowNode& node : nccl::find_slow_nodes(logs)) hosts.push_back(node.host);
    return hosts;
  };
  EXPECT_THAT(slow_nodes([](const Strings& pair) {
                return NcclLog{has(pair, "c") ? 150.0 : 320, pair};
              }),
              ElementsAre("c"));
  EXPECT_THAT(slow_nodes([](const Strings& pair) { return NcclLog{.hosts = pair, .footer = !has(pair, "b")}; }),
              ElementsAre("b"));
  EXPECT_THAT(slow_nodes([](const Strings& pair) {
                return NcclLog{pair == Strings{"a", "b"} ? 150.0 : 320, pair};
              }),
              IsEmpty());
  EXPECT_THAT(slow_nodes([](const Strings& pair) { return NcclLog{20, pair}; }), IsEmpty());
}

TEST(AicrReading, RepeatsAicrsMistakes) {
  nccl::AicrRowFinder finder;
  finder.take_lines(" 4294967296 1073741824 float sum 183813 23.37 41.50 5e-07 184000 23.3 40.5 5e-07\n");
  EXPECT_EQ(finder.figure(), 5);
  finder.take_lines(" 8 2 float sum -1 90.0 2.00 2.00 0 90.0 2 2 0\n");
  finder.take_lines(" 16 4 float sum -1 1.6e+07 1.09 1.09 0 1.6e+07 1 1 0\n");
  EXPECT_EQ(finder.figure(), 2);
  EXPECT_TRUE(nccl::aicr_reading({}, 400, needs("<= 300")).passes);
  EXPECT_FALSE(nccl::aicr_reading({}, 100, needs(">= 300 Gb/s")).passes);
  EXPECT_THAT(nccl::aicr_reading({}, 400, needs(">= 300GB/s")).text, HasSubstr("cannot parse"));
  EXPECT_THAT(nccl::aicr_reading({}, 400, needs(">= 300", "network")).text, HasSubstr("transport"));
}

TEST(NcclVerdict, HasACodeForEachObjectionAndEachDoubt) {
  const auto codes_on = [](const std::string& text, const Requirement& requirement = needs(">= 300")) {
    const std::vector<nccl::Log> logs{nccl::read_log_text(text, "log")};
    const std::vector<Requirement> requirements{requirement};
    Strings codes;
    for (const nccl::Judgement& one : nccl::judge_logs(logs, requirements)) {
      for (const Finding& finding : one.findings) codes.push_back(finding.code.str());
    }
    return codes;
  };
  const std::string sound = NcclLog().text();
  EXPECT_THAT(codes_on(sound), IsEmpty());
  EXPECT_THAT(codes_on(NcclLog{.wrong = "1"}.text()), ElementsAre("nccl-wrong-results"));
  EXPECT_THAT(codes_on(NcclLog{.footer = false}.text()), ElementsAre("nccl-not-measured"));
  EXPECT_THAT(codes_on(NcclLog{.busbw = 700}.text()), ElementsAre("nccl-above-bound"));
  EXPECT_THAT(codes_on(NcclLog{.busbw = 9}.text()), ElementsAre("nccl-too-slow"));
  EXPECT_THAT(codes_on(sound, needs("<= 100")), ElementsAre("nccl-out-of-range"));
  EXPECT_THAT(codes_on(sound, needs(">= 300", "nvls")), ElementsAre("nccl-wrong-transport"));
  EXPECT_THAT(codes_on(NcclLog{.wrong = "N/A"}.text()), ElementsAre("nccl-unchecked"));
  EXPECT_THAT(codes_on(replace_all(sound, "#  Rank", "#")), ElementsAre("nccl-no-devices"));
  EXPECT_THAT(codes_on(replace_all(sound, "Rank  3 Group  0", "Rank  3 Group  1")), Contains("nccl-split-groups"));
  EXPECT_THAT(codes_on(NcclLog{.hosts = {"a"}}.text() + NcclLog{.hosts = {"b"}}.text()), ElementsAre("nccl-ran-apart"));
  EXPECT_THAT(codes_on(NcclLog{.gpu = "NVIDIA GB200", .debug = {nvls_lines[0], nvls_lines[1], nvls_lines[2]}}.text(),
                       needs(">= 300", "nvls")),
              Contains("nccl-nvls-unproven"));
}

}  // namespace
}  // namespace aicr::test
