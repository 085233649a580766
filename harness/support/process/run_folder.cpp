#include "harness/support/process/run_folder.h"

#include <csignal>
#include <thread>

#include "harness/support/base/finding.h"
#include "harness/support/base/janitor.h"

namespace aicr::process {
namespace {

constexpr const char* mark_variable = "AICR_HARNESS_RUN";

fs::path runs_folder() { return cache_folder() / "runs"; }
fs::path runs_lock() { return cache_folder() / "runs.lock"; }

fs::path claim_of(const fs::path& run) { return run / "claim"; }

// A stored process id could since have passed to a stranger; the mark cannot.
std::vector<pid_t> marked_processes(const fs::path& run) {
  const std::string mark = fmt::format("{}={}", mark_variable, run.string());
  std::vector<pid_t> found;
  for (const std::string& name : list_folder("/proc")) {
    const std::optional<std::int64_t> pid = parse_integer(name);
    try {
      if (pid && has(split(read_file("/proc/" + name + "/environ"), '\0'), mark))
        found.push_back(static_cast<pid_t>(*pid));
    } catch (const Error&) {
      // It has ended, or is another user's.
    }
  }
  return found;
}

void clear(const fs::path& run) {
  for (int round = 0; round < 100; ++round) {
    const std::vector<pid_t> left = marked_processes(run);
    if (left.empty()) break;
    for (const pid_t pid : left) ::kill(pid, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  std::error_code ignored;
  fs::remove_all(run, ignored);
}

}  // namespace

RunFolder::RunFolder() {
  clear_runs(false);
  // Held so that no other run takes the new folder, not yet locked, for a dead one.
  const FileLock creating(runs_lock());
  fs::create_directories(runs_folder());
  std::string pattern = runs_folder() / "XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr)
    cannot_run("write-failed", fmt::format("cannot write in {}; check its free space", runs_folder().string()));
  path_ = pattern;
  janitor::watch_path(path_);
  write_claim(claim_of(path_), path_.filename().native());
  lock_ = std::make_unique<FileLock>(path_ / "lock");
}

RunFolder::~RunFolder() {
  if (!kept_) clear(path_);
  janitor::release_path(path_);
}

Command RunFolder::mark(Command command) const {
  command.environment[mark_variable] = path_;
  return command;
}

void RunFolder::keep() {
  write_file(path_ / "kept", "");
  kept_ = true;
  janitor::release_path(path_);
}

std::size_t clear_runs(bool kept_too) {
  const FileLock clearing(runs_lock());
  std::size_t cleared = 0;
  for (const std::string& name : list_folder(runs_folder())) {
    const fs::path run = runs_folder() / name;
    if (fs::is_symlink(run) || !is_claim(claim_of(run), name)) continue;
    if (FileLock::is_held(run / "lock") || (!kept_too && is_file(run / "kept") && !marked_processes(run).empty()))
      continue;
    clear(run);
    ++cleared;
  }
  return cleared;
}

}  // namespace aicr::process
