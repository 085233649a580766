// Replays one scenario of `gpu run` on a made-up machine, whose kind nodes join a simulated cluster.
#include "harness/support/yaml/json.h"
#include "tests/helpers/project.h"
#include "tests/helpers/replay.h"

namespace aicr::test {
namespace {

// The scenario, the board and the count of GPUs. Any further arguments go to `gpu run`.
constexpr std::size_t own_arguments = 3;

Value replay(const Strings& arguments, const fs::path& scratch) {
  ReplayCluster cluster;
  const fs::path stand_ins = source_root() / "fixtures/gpu/bin";

  process::Command run{harness_binary(), {"gpu", "run", arguments[0], "--format", "json"}};
  run.arguments.insert(run.arguments.end(), arguments.begin() + own_arguments, arguments.end());
  if (!has(run.arguments, "--charts")) append(run.arguments, {"--charts", "stand-ins"});
  if (!has(run.arguments, "--results")) append(run.arguments, {"--results", scratch / "results"});
  run.timeout = std::chrono::minutes(30);
  run.environment = {{"PATH", fmt::format("{}:{}", stand_ins.string(), cluster.real_tools())},
                     {"REPLAY_STATE", scratch / "state"},
                     {"REPLAY_BOARD", arguments[1]},
                     {"REPLAY_GPUS", arguments[2]}};
  run.environment.merge(cluster.variables());
  if (const std::string aicr = environment_variable("AICR_BIN"); !aicr.empty())
    run.environment.insert({{"AICR_BIN", stand_ins / "aicr"}, {"REPLAY_AICR", aicr}});

  const process::Result result = process::run(run);
  if (result.out.empty()) throw std::runtime_error(result.failure());
  Value report = yaml::read_json(result.out);
  // The run did not begin.
  if (!report["basis"].exists()) throw std::runtime_error(report["findings"].items().at(0)["message"].text());
  return report;
}

int run(const Strings& arguments) {
  const TemporaryFolder scratch;
  const Value result = replay(arguments, scratch.path());
  std::size_t passed = 0;
  Strings skipped;
  std::size_t failed = 0;
  for (const Value& stage : result["checks"].items()) {
    const std::string& name = stage["name"].text();
    // The run as a whole never passes in a replay.
    if (name == result["scenario"].text()) continue;
    if (stage["result"].text() == "passed") {
      ++passed;
    } else if (stage["result"].text() == "skipped") {
      skipped.push_back(name);
    } else {
      ++failed;
      fmt::print("{} {}: {}\n", name, stage["result"].text(), stage["summary"].text());
    }
  }
  fmt::print("{} ({}) on {} x {}, {}: {} stages passed, {} did not; skipped: {}\n", arguments[0],
             result["recipe"].text(), arguments[2], arguments[1], result["basis"].text(), passed, failed,
             skipped.empty() ? "none" : join(skipped, ", "));
  return passed > 0 && failed == 0 && result["basis"].text() == "replayed" ? 0 : 1;
}

}  // namespace
}  // namespace aicr::test

int main(int argc, char** argv) {
  const aicr::Strings arguments(argv + 1, argv + argc);
  if (arguments.size() < aicr::test::own_arguments) {
    fmt::print(stderr, "usage: aicr-replay SCENARIO BOARD GPUS [flags of `gpu run`]\n");
    return 2;
  }
  try {
    return aicr::test::run(arguments);
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
  }
}
