// Child processes. Each gets a process group of its own, which ends with it, and dies if the harness is killed.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "harness/support/base/descriptor.h"
#include "harness/support/base/files.h"
#include "harness/support/base/text.h"

namespace aicr::process {

using Clock = std::chrono::steady_clock;

struct Command {
  fs::path program;  // A bare name is looked up on PATH.
  Strings arguments{};
  std::map<std::string, std::string> environment{};  // Added to the harness's own; an empty value unsets.
  fs::path directory{};
  std::string input{};
  std::chrono::milliseconds timeout = std::chrono::minutes(5);
  bool inherits_environment = true;
  std::vector<int> descriptors{};  // Those that stay open in it, under the same numbers.
  std::vector<int> namespaces{};   // Descriptors of those that it joins, in this order.

  // As a shell would take it.
  std::string str() const;
};

struct Result {
  int status = -1;  // The exit status; -1 if a signal ended it.
  int signal = 0;
  bool timed_out = false;
  std::string out;
  std::string err;

  bool ok() const { return status == 0; }
  // How it ended, and its last words.
  std::string failure() const;
};

std::optional<fs::path> find_program(const fs::path& program);

// Such a file cannot fill up and stall a child, as a pipe can, nor stay open in a grandchild and stall us.
Descriptor memory_file(std::string_view content = {});

// Runs to the end or the timeout. Throws Error (could not run) if it cannot start, and Interrupted.
Result run(const Command& command);
// Also throws if it does not exit with 0. Returns its standard output.
std::string output_of(const Command& command);

// A server that runs until it is destroyed. Its output goes to `log`; `timeout` and `input` do not apply.
class Daemon {
 public:
  // One that `may_outlive` the harness does not die with it, and can be left running.
  Daemon(const Command& command, const fs::path& log, bool may_outlive = false);
  Daemon(const Daemon&) = delete;
  Daemon& operator=(const Daemon&) = delete;
  ~Daemon();

  bool running() const { return !exit_status(); }
  // Once it has ended. As in a shell, a signal gives 128 and its number.
  std::optional<int> exit_status() const;
  int pid() const;
  void leave_running();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace aicr::process
