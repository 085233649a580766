#include "harness/cli/status_line.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <condition_variable>
#include <cstdio>

#include "harness/cli/output.h"
#include "harness/support/base/activity.h"
#include "harness/support/base/wording.h"

namespace aicr::cli {
namespace {

struct Screen {
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds quiet_time{500};
  static constexpr std::chrono::milliseconds frame_time{100};

  std::mutex mutex;
  std::string shown;
  Clock::time_point last_output = Clock::now();

  void show(std::string line) {
    if (line != shown) std::fputs(("\r\x1b[K" + line).c_str(), stderr);
    shown = std::move(line);
  }
};

Screen& screen() {
  static Screen instance;
  return instance;
}

// A line that wrapped could not be erased.
std::string fitted_to_screen(std::string_view line) {
  constexpr std::size_t narrowest = 4;  // An ellipsis and the cursor.
  winsize size{};
  const bool knows_width = ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col >= narrowest;
  return on_one_line(printable(line), (knows_width ? size.ws_col : 80U) - 1);
}

void paint_until(const std::stop_token& stop, const std::string& command) {
  const Screen::Clock::time_point start = Screen::Clock::now();
  std::condition_variable_any pause;
  std::unique_lock<std::mutex> lock(screen().mutex);
  while (!pause.wait_for(lock, stop, Screen::frame_time, [&] { return stop.stop_requested(); })) {
    const Screen::Clock::time_point now = Screen::Clock::now();
    Strings parts = activity::under_way();
    // With no work yet, the command may be waiting for its input to be typed.
    const bool is_idle = parts.empty() && screen().shown.empty();
    if (is_idle || now - screen().last_output < Screen::quiet_time) continue;
    parts.insert(parts.begin(), fmt::format("[{} s] {}", (now - start) / std::chrono::seconds(1), command));
    screen().show(fitted_to_screen(join(parts, ": ")));
  }
}

}  // namespace

StatusLine::StatusLine(const std::string& command) {
  if (can_be_shown()) painter_ = std::jthread(paint_until, command);
}

StatusLine::~StatusLine() {
  painter_ = {};
  erase().unlock();
}

bool StatusLine::can_be_shown() { return ::isatty(STDERR_FILENO) == 1 && environment_variable("TERM") != "dumb"; }

std::unique_lock<std::mutex> StatusLine::erase() {
  std::unique_lock<std::mutex> lock(screen().mutex);
  screen().show("");
  screen().last_output = Screen::Clock::now();
  return lock;
}

}  // namespace aicr::cli
