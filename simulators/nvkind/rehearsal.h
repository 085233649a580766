// The system of a dry run. It runs and writes nothing, answers from data/rehearsal.yaml, and notes each command.
#pragma once

#include <utility>

#include "simulators/nvkind/commands.h"
#include "simulators/nvkind/system.h"

namespace aicr::nvkind {

class Rehearsal : public System {
 public:
  explicit Rehearsal(const Plan& plan) : plan_(plan) {}

  bool has_program(const fs::path&) const override { return true; }
  process::Result run(const process::Command& command, bool despite_interrupt) override;
  bool wait_until(process::Clock::time_point) override { return false; }
  std::string read(const fs::path& path) const override;
  void write(const fs::path&, std::string_view, Access) override {}
  void add_to_log(const fs::path&, std::string_view) override {}
  void claim(const fs::path&) override {}

  // Those since this was last asked, as a shell would take them.
  Strings take_commands() { return std::exchange(commands_, {}); }

 private:
  const Plan& plan_;
  Strings commands_;
  bool is_deployed_ = false;
};

}  // namespace aicr::nvkind
