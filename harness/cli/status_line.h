// The terminal's last line, on standard error, which shows the work that is under way.
#pragma once

#include <mutex>
#include <string>
#include <thread>

namespace aicr::cli {

// Nothing is drawn for a pipe, a file or TERM=dumb, nor until half a second has passed with no other output.
class StatusLine {
 public:
  explicit StatusLine(const std::string& command);
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine();

  static bool can_be_shown();
  // It stays away while the lock is held, so that something else can be printed.
  [[nodiscard]] static std::unique_lock<std::mutex> erase();

 private:
  std::jthread painter_;
};

}  // namespace aicr::cli
