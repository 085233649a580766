#include "harness/support/base/activity.h"

#include <fmt/format.h>

#include <map>
#include <mutex>
#include <utility>

#include "harness/support/base/parallel.h"

namespace aicr::activity {
namespace {

using Tallies = std::map<std::string, std::map<std::string, std::size_t>>;

std::atomic<void (*)(std::string_view)> current_logger = nullptr;

std::mutex recording;
Tallies tallies;
std::vector<const Progress*> unfinished;  // Oldest first.

}  // namespace

void set_logger(void (*logger)(std::string_view)) { current_logger = logger; }

bool is_logged() { return current_logger != nullptr; }

void log(std::string_view line) {
  if (const auto logger = current_logger.load()) logger(line);
}

void tally(std::string_view topic, std::string_view outcome) {
  if (!is_logged()) return;
  const std::lock_guard<std::mutex> lock(recording);
  ++tallies[std::string(topic)][std::string(outcome)];
}

void log_tallies() {
  std::unique_lock<std::mutex> lock(recording);
  const Tallies taken = std::exchange(tallies, {});
  lock.unlock();
  for (const auto& [topic, outcomes] : taken) {
    Strings counts;
    for (const auto& [outcome, count] : outcomes) counts.push_back(fmt::format("{} {}", count, outcome));
    log(fmt::format("{}: {}", topic, join(counts, ", ")));
  }
}

Progress::Progress(std::string what, std::size_t total) : what_(std::move(what)), total_(total) {
  const std::lock_guard<std::mutex> lock(recording);
  unfinished.push_back(this);
}

Progress::~Progress() {
  const std::lock_guard<std::mutex> lock(recording);
  std::erase(unfinished, this);
}

std::string Progress::str() const { return total_ == 0 ? what_ : fmt::format("{} {}/{}", what_, done_.load(), total_); }

Strings under_way() {
  const std::lock_guard<std::mutex> lock(recording);
  Strings shown;
  for (const Progress* work : unfinished) {
    if (work == unfinished.front() || work == unfinished.back() || work->total_ > 0) add_once(shown, work->str());
  }
  return shown;
}

void parallel_for(std::string what, std::size_t count, const std::function<void(std::size_t)>& body) {
  Progress progress(std::move(what), count);
  aicr::parallel_for(count, [&](std::size_t index) {
    body(index);
    progress.advance();
  });
}

}  // namespace aicr::activity
