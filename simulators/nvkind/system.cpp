#include "simulators/nvkind/system.h"

#include <fstream>
#include <thread>

#include "harness/support/process/file_lock.h"
#include "harness/support/process/interrupt.h"

namespace aicr::nvkind {
namespace {

using process::Clock;
using std::chrono::milliseconds;

// process::run gives up at Ctrl-C, which is just when a cluster must go. A daemon does not, but has no exit status.
process::Result run_despite_interrupt(const process::Command& command) {
  const TemporaryFolder folder;
  process::Command wrapped = command;
  wrapped.program = "/bin/sh";
  wrapped.arguments = {"-c", R"("$@" >"$0/out" 2>"$0/err"; echo $? >"$0/status")", folder.path(), command.program};
  append(wrapped.arguments, command.arguments);
  const process::Daemon child(wrapped, "/dev/null");
  const Clock::time_point deadline = Clock::now() + command.timeout;
  while (child.running() && Clock::now() < deadline) std::this_thread::sleep_for(milliseconds(20));
  const bool timed_out = child.running();
  const auto content = [&](const char* name) {
    return is_file(folder.path() / name) ? read_file(folder.path() / name) : "";
  };
  return {static_cast<int>(parse_integer(trim(content("status"))).value_or(-1)), 0, timed_out, content("out"),
          content("err")};
}

class RealSystem final : public System {
 public:
  bool has_program(const fs::path& program) const override { return process::find_program(program).has_value(); }

  process::Result run(const process::Command& command, bool despite_interrupt) override {
    return despite_interrupt ? run_despite_interrupt(command) : process::run(command);
  }

  bool wait_until(Clock::time_point time) override {
    while (Clock::now() < time && !process::interrupted()) std::this_thread::sleep_for(milliseconds(50));
    return true;
  }

  std::string read(const fs::path& path) const override { return is_file(path) ? read_file(path) : ""; }
  void write(const fs::path& path, std::string_view content, Access access) override {
    write_file(path, content, access);
  }

  void add_to_log(const fs::path& path, std::string_view text) override {
    std::error_code ignored;
    fs::create_directories(path.parent_path(), ignored);
    std::ofstream(path, std::ios::app) << text;
  }

  void claim(const fs::path& path) override {
    write_claim(path, path.filename().native());
    lock_.emplace(path);
  }

 private:
  std::optional<process::FileLock> lock_;
};

}  // namespace

std::unique_ptr<System> real_system() { return std::make_unique<RealSystem>(); }

}  // namespace aicr::nvkind
