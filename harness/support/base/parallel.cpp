#include "harness/support/base/parallel.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <memory>
#include <thread>

#include "harness/support/base/finding.h"

namespace aicr {
namespace {

#ifdef AICR_PLAIN_THREADS
// ThreadSanitizer cannot see how TBB's threads wait for each other.
void run_on_threads(std::size_t count, const std::function<void(std::size_t)>& body) {
  static thread_local bool is_worker = false;
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < count; i = next++) body(i);
  };
  if (is_worker) return work();
  std::vector<std::jthread> workers;
  while (workers.size() < std::min(count, job_count())) {
    workers.emplace_back([&] {
      is_worker = true;
      work();
    });
  }
}
#else
void run_on_threads(std::size_t count, const std::function<void(std::size_t)>& body) {
  // Isolated, so that a thread that waits here never picks up outer work that needs a lock it holds.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, body); });
}
#endif

std::unique_ptr<tbb::global_control>& job_limit() {
  static std::unique_ptr<tbb::global_control> limit;
  return limit;
}

}  // namespace

void set_job_count(std::size_t jobs) {
  job_limit().reset();
  if (jobs > 0) job_limit() = std::make_unique<tbb::global_control>(tbb::global_control::max_allowed_parallelism, jobs);
}

std::size_t job_count() {
  return job_limit() ? tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism)
                     : static_cast<std::size_t>(tbb::info::default_concurrency());
}

void with_spare_thread(const std::function<void()>& work) {
  if (job_limit()) return work();
  const int threads = tbb::info::default_concurrency() + 1;
  const tbb::global_control raised(tbb::global_control::max_allowed_parallelism, static_cast<std::size_t>(threads));
  tbb::task_arena(threads).execute(work);
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  std::vector<std::exception_ptr> failures(count);
  std::atomic<bool> interrupted = false;
  run_on_threads(count, [&](std::size_t i) {
    try {
      if (!interrupted) body(i);
    } catch (const Interrupted&) {
      interrupted = true;
    } catch (...) {
      failures[i] = std::current_exception();
    }
  });
  if (interrupted) throw Interrupted();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace aicr
