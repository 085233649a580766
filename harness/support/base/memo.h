// A thread-safe cache that computes each key once. A failure is remembered like a result.
#pragma once

#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <unordered_map>

namespace aicr {

template <typename Key, typename Result, typename Hash = std::hash<Key>, typename Equal = std::equal_to<Key>>
class Memo {
 public:
  // The reference lasts as long as the memo.
  template <typename Compute>
  const Result& get(const Key& key, const Compute& compute) {
    Slot& slot = slot_for(key);
    const std::lock_guard<std::mutex> lock(slot.mutex);
    if (slot.failure) std::rethrow_exception(slot.failure);
    if (slot.result) return *slot.result;
    try {
      return slot.result.emplace(compute());
    } catch (...) {
      slot.failure = std::current_exception();
      throw;
    }
  }

 private:
  struct Slot {
    std::mutex mutex;
    std::optional<Result> result;
    std::exception_ptr failure;
  };

  Slot& slot_for(const Key& key) {
    const std::lock_guard<std::mutex> lock(mutex_);
    return slots_[key];
  }

  std::mutex mutex_;
  std::unordered_map<Key, Slot, Hash, Equal> slots_;
};

// The same for one value.
template <typename Result>
class Lazy {
 public:
  template <typename Compute>
  const Result& get(const Compute& compute) const {
    return memo_.get(0, compute);
  }

 private:
  mutable Memo<int, Result> memo_;
};

}  // namespace aicr
