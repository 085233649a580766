#include "tests/helpers/matchers.h"
#include "tests/helpers/nccl_log.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

class NcclCommands : public testing::Test, protected Project {
 protected:
  process::Result check(const NcclLog& log, const Strings& flags) const {
    Strings arguments{"nccl", "check", "-"};
    append(arguments, flags);
    return harness(arguments, log.text());
  }
};

TEST_F(NcclCommands, ReadGivesNullForWhatTheLogLacks) {
  write("cut.log", "  8  2  float  sum  -1  9.1  1.0  1.5  N/A  9.2  2.0  2.5  N/A\n");
  const Value run = harness_json({"nccl", "read", "cut.log"})["runs"].items().at(0);
  const Value expected = data(
      "{collective: null, ranks: null, nodes: null, rows: 1, largestSize: 8, busbwAtLargest: 1.5, "
      "peakBusbw: 1.5, reportedAverage: null, wrongCount: null, transport: null, complete: false}");
  for (const Entry& field : expected.entries()) EXPECT_EQ(run[field.key], field.value) << field.key;
  EXPECT_THAT(harness({"nccl", "read", "-"}, "hello\n").err, HasSubstr("[nccl-no-run]"));
}

TEST_F(NcclCommands, CheckStatesTheCutoffAndAicrsReading) {
  const process::Result passed = check({.busbw = 280}, {"--constraint", ">= 300"});
  EXPECT_EQ(passed.status, 0);
  EXPECT_THAT(passed.out, HasSubstr("280.00 GB/s meets >= 270 GB/s (300 less 10% tolerance)"));
  EXPECT_EQ(check({.busbw = 280}, {"--constraint", ">= 300", "--tolerance", "0"}).status, 1);
  EXPECT_EQ(check({.footer = false}, {"--constraint", ">= 300"}).status, 1);
  EXPECT_THAT(check({.wrong = "1"}, {"--constraint", ">= 300", "--aicr-compatible"}).out,
              AllOf(StartsWith("wrong results"),
                    HasSubstr("AICR reads 320.00 GB/s and passes against >= 270 GB/s: a different")));
  for (const Strings& flags : std::vector<Strings>{
           {}, {"-r", "eks"}, {"--constraint", "1", "--fabric", "aws"}, {"--constraint", "1", "--tolerance", "100"}})
    EXPECT_EQ(check({}, flags).status, 2) << join(flags, " ");
}

TEST_F(NcclCommands, CheckTakesARecipeByNameOrFile) {
  overlay("h100-eks", R"(criteria: {service: eks, accelerator: h100}
validation:
  performance:
    checks: [nccl-all-reduce-bw]
    constraints: [{name: nccl-all-reduce-bw, value: ">= 300"}])");
  ASSERT_EQ(harness({"recipe", "--service", "eks", "--accelerator", "h100", "-o", "recipe.yaml"}).status, 0);
  for (const std::string recipe : {"h100-eks", "recipe.yaml", "recipes/overlays/h100-eks.yaml"}) {
    EXPECT_EQ(check({}, {"-r", recipe}).status, 0) << recipe;
    EXPECT_THAT(check({.busbw = 100}, {"-r", recipe}).out, StartsWith("too slow nccl-all-reduce-bw"));
  }
}

TEST_F(NcclCommands, ABaselineCatchesARegressionThatClearsTheFloor) {
  EXPECT_EQ(check({.busbw = 100}, {"--constraint", ">= 300", "--save-baseline", "b.yaml"}).status, 1);
  EXPECT_FALSE(is_file(path("b.yaml")));
  ASSERT_EQ(check({.busbw = 400}, {"--constraint", ">= 300", "--save-baseline", "b.yaml"}).status, 0);
  const std::string licensed = "# Copyright Example.\n\n" + read("b.yaml");
  write("b.yaml", licensed);
  ASSERT_EQ(check({.busbw = 400}, {"--constraint", ">= 300", "--save-baseline", "b.yaml"}).status, 0);
  EXPECT_EQ(read("b.yaml"), licensed);
  const Strings flags{"--constraint", ">= 300", "--baseline", "b.yaml"};
  EXPECT_EQ(check({.busbw = 380}, flags).status, 0);
  const process::Result slower = check({.busbw = 340}, flags);
  EXPECT_EQ(slower.status, 1);
  EXPECT_THAT(slower.out, HasSubstr("15.0% under the baseline of 400.00"));
  const auto codes = [&](const NcclLog& log) {
    Strings as_json = flags;
    append(as_json, {"--format", "json"});
    return codes_in(data(check(log, as_json).out));
  };
  EXPECT_THAT(codes({.busbw = 340}), ElementsAre("nccl-regression"));
  EXPECT_THAT(codes({.busbw = 400, .gpus_per_host = 4}), ElementsAre("nccl-no-baseline"));
  replace("b.yaml", "/v1", "/v9");
  EXPECT_EQ(check({}, flags).status, 2);
}

TEST_F(NcclCommands, PlotsKeepAFilesNameAsText) {
  write("logs/<b>&.log", NcclLog{}.text());
  const process::Result result =
      harness({"nccl", "check", "logs", "--constraint", ">= 300", "--plot", "--svg", "p.svg"});
  EXPECT_THAT(result.out, HasSubstr("16 GiB   320.00 " + std::string(51, '#') + "|########\n"));
  EXPECT_THAT(read("p.svg"),
              AllOf(HasSubstr("&#60;b&#62;&#38;.log"), HasSubstr("cutoff 270 GB/s"), HasSubstr("<polyline")));
}

}  // namespace
}  // namespace aicr::test
