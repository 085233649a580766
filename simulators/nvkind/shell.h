// Runs a stage's commands within its deadline, and keeps a transcript of them in the evidence.
#pragma once

#include <functional>

#include "harness/support/base/finding.h"
#include "harness/support/yaml/value.h"
#include "simulators/nvkind/system.h"

namespace aicr::nvkind {

// Ends a stage as failed. An Error ends it as could-not-run.
struct StageFailure {
  Findings findings;
};
[[noreturn]] void fail_stage(Code code, std::string message);

class Shell {
 public:
  Shell(System& system, fs::path evidence) : system_(system), evidence_(std::move(evidence)) {}

  // The commands of a stage that `cleans_up` run even after Ctrl-C, and even if the transcript cannot be written.
  void begin(const std::string& stage, std::chrono::seconds deadline, bool cleans_up);
  // Grants a command time of its own, whatever is left of the deadline.
  void allow_at_least(std::chrono::seconds time);

  process::Result run(process::Command command);
  // What it prints stays out of the transcript: a cluster's objects are long, and may hold secrets.
  process::Result ask(process::Command command);
  // As `ask`, but fails the stage unless it succeeds.
  std::string output(const process::Command& command) { return output_of(command, ask(command)); }
  Value json(const process::Command& command) { return json_of(command, ask(command)); }
  Value json_of(const process::Command& command, const process::Result& result) const;
  // Those of the list that kubectl prints.
  Values items(const process::Command& command);

  // Asks `obstacle` what is still missing until it says nothing. At the deadline, returns its last words.
  std::string poll(const std::function<std::string()>& obstacle);
  // The same, but fails the stage with them.
  void wait_until(Code code, const std::function<std::string()>& obstacle);

  void keep(const std::string& name, std::string_view content) const {
    system_.write(evidence_ / name, content, Access::usual);
  }

 private:
  process::Result execute(process::Command command, bool records_output);
  std::string output_of(const process::Command& command, const process::Result& result) const;
  void note(std::string_view text) const;

  System& system_;
  fs::path evidence_;
  std::string stage_;
  std::chrono::seconds allowed_{};
  process::Clock::time_point deadline_;
  bool cleans_up_ = false;
};

}  // namespace aicr::nvkind
