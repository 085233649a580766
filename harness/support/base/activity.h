// How code below the command layer says what it is doing. That layer alone decides whether anyone sees it.
// All of it is safe to use from several threads.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "harness/support/base/text.h"

namespace aicr::activity {

// Without a logger, nothing is logged or tallied.
void set_logger(void (*logger)(std::string_view line));
bool is_logged();
void log(std::string_view line);
// For what happens too often to get a line each time.
void tally(std::string_view topic, std::string_view outcome);
// A line for each topic, with how often each outcome came about since the last call.
void log_tallies();

// Work that is under way while this exists. It has `total` steps, if that is known.
class Progress {
 public:
  explicit Progress(std::string what, std::size_t total = 0);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // Returns how many steps are done.
  std::size_t advance() { return ++done_; }
  // "rendering charts 3/12".
  std::string str() const;

 private:
  friend Strings under_way();

  std::string what_;
  std::size_t total_;
  std::atomic<std::size_t> done_ = 0;
};

// The oldest work, any that has steps, and the newest.
Strings under_way();

// `aicr::parallel_for`, with each index as a step.
void parallel_for(std::string what, std::size_t count, const std::function<void(std::size_t)>& body);

}  // namespace aicr::activity
