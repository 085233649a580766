// A folder in the cache for one run's files, and the record by which a later run clears up after one that was killed.
#pragma once

#include <memory>

#include "harness/support/process/file_lock.h"
#include "harness/support/process/interrupt.h"
#include "harness/support/process/process.h"

namespace aicr::process {

class RunFolder {
 public:
  // Also clears what dead runs have left.
  RunFolder();
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;
  // Ends every process that is marked as this run's, and removes the folder, unless it is kept.
  ~RunFolder();

  const fs::path& path() const { return path_; }
  // The command with this run's mark in its environment, which its children inherit.
  Command mark(Command command) const;
  // Leaves the folder and its processes until `clear_runs(true)`, or until they have all ended.
  void keep();

 private:
  CleanupOnInterrupt cleanup_;
  fs::path path_;
  std::unique_ptr<FileLock> lock_;
  bool kept_ = false;
};

// Clears the runs whose harness is gone, and nothing else that stands beside them. Returns how many.
std::size_t clear_runs(bool kept_too);

}  // namespace aicr::process
