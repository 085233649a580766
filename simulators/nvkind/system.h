// All that a run's stages do to the world. A dry run gives the same stages a rehearsal in its place.
#pragma once

#include <memory>

#include "harness/support/process/process.h"

namespace aicr::nvkind {

class System {
 public:
  virtual ~System() = default;

  virtual bool has_program(const fs::path& program) const = 0;
  virtual process::Result run(const process::Command& command, bool despite_interrupt) = 0;
  // False if waiting could change nothing.
  virtual bool wait_until(process::Clock::time_point time) = 0;

  // Empty if there is no such file.
  virtual std::string read(const fs::path& path) const = 0;
  virtual void write(const fs::path& path, std::string_view content, Access access) = 0;
  // Never fails, since a teardown must go on with a full disk.
  virtual void add_to_log(const fs::path& path, std::string_view text) = 0;
  // Makes the file, and holds its lock until this is destroyed.
  virtual void claim(const fs::path& path) = 0;
};

std::unique_ptr<System> real_system();

}  // namespace aicr::nvkind
