#include "simulators/nvkind/shell.h"

#include "harness/support/yaml/json.h"

namespace aicr::nvkind {

using process::Clock;
using std::chrono::milliseconds;

void fail_stage(Code code, std::string message) {
  throw StageFailure{{{code, Severity::error, {}, std::move(message)}}};
}

void Shell::begin(const std::string& stage, std::chrono::seconds deadline, bool cleans_up) {
  stage_ = stage;
  allowed_ = deadline;
  deadline_ = Clock::now() + deadline;
  cleans_up_ = cleans_up;
}

void Shell::allow_at_least(std::chrono::seconds time) { deadline_ = std::max(deadline_, Clock::now() + time); }

void Shell::note(std::string_view text) const { system_.add_to_log(evidence_ / "logs" / (stage_ + ".log"), text); }

process::Result Shell::execute(process::Command command, bool records_output) {
  // A question asked at the deadline still gets its answer, so that the stage can say what was missing.
  const milliseconds least = records_output ? milliseconds(0) : std::chrono::seconds(20);
  command.timeout = std::max(least, std::chrono::duration_cast<milliseconds>(deadline_ - Clock::now()));
  note(fmt::format("$ {}\n", command.str()));
  process::Result result = system_.run(command, cleans_up_);
  note(fmt::format("{}{}[{}]\n", records_output ? result.out : "", result.err,
                   result.timed_out ? "out of time" : fmt::format("status {}", result.status)));
  return result;
}

process::Result Shell::run(process::Command command) { return execute(std::move(command), true); }
process::Result Shell::ask(process::Command command) { return execute(std::move(command), false); }

std::string Shell::output_of(const process::Command& command, const process::Result& result) const {
  if (!result.ok())
    fail_stage("gpu-command", fmt::format("`{}` {}; see logs/{}.log", command.str(), result.failure(), stage_));
  return result.out;
}

Value Shell::json_of(const process::Command& command, const process::Result& result) const {
  const std::string text = output_of(command, result);
  try {
    return yaml::read_json(text);
  } catch (const Error&) {
    fail_stage("gpu-command", fmt::format("`{}` did not print JSON; check that tool's version", command.str()));
  }
}

Values Shell::items(const process::Command& command) { return json(command)["items"].items(); }

std::string Shell::poll(const std::function<std::string()>& obstacle) {
  for (milliseconds pause(100);; pause = std::min(pause * 3 / 2, milliseconds(5000))) {
    std::string missing;
    try {
      missing = obstacle();
    } catch (const StageFailure& failure) {
      // An API server that is busy or restarting may yet answer.
      missing = failure.findings.front().message;
    }
    if (missing.empty()) return "";
    note(missing + "\n");
    if (Clock::now() >= deadline_) return missing;
    if (!system_.wait_until(std::min(deadline_, Clock::now() + pause))) return "";
  }
}

void Shell::wait_until(Code code, const std::function<std::string()>& obstacle) {
  if (const std::string missing = poll(obstacle); !missing.empty()) {
    fail_stage(code, fmt::format("after {} s, {}; see events.txt in the evidence, or raise deadlines.{}",
                                 allowed_.count(), missing, stage_));
  }
}

}  // namespace aicr::nvkind
