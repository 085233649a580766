// Parallel loops whose results, and whose first exception, do not depend on the thread count.
#pragma once

#include <cstddef>
#include <functional>
#include <type_traits>
#include <vector>

namespace aicr {

// 0 means one for each core.
void set_job_count(std::size_t jobs);
std::size_t job_count();

// Runs every index even if some throw, then rethrows the exception of the lowest one.
// Interrupted alone stops the loop, and wins over other exceptions.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

// Gives the loops of `work` one thread more than there are cores, unless a job count is set. It is for work whose
// threads often wait for each other's programs.
void with_spare_thread(const std::function<void()>& work);

template <typename Item, typename Function>
auto parallel_map(const std::vector<Item>& items, const Function& function) {
  using Result = std::invoke_result_t<Function, const Item&>;
  static_assert(!std::is_same_v<Result, bool>, "threads cannot share a vector<bool>");
  std::vector<Result> results(items.size());
  parallel_for(items.size(), [&](std::size_t i) { results[i] = function(items[i]); });
  return results;
}

}  // namespace aicr
