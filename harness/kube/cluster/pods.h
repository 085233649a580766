// The pods of a cluster, kept current by a watch, so that waiting costs no requests.
#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "harness/kube/cluster/api.h"

namespace aicr::cluster {

// Marks the pods of one creation of a workload, so that those of an earlier one are never taken for them.
constexpr std::string_view serial_label = "aicr-harness/serial";

// The id of what made the pod with this metadata, or else its own.
std::string workload_of(const Value& metadata);

struct Pod {
  std::string path;
  std::string workload;  // The id of the Workload that made it.
  std::string serial;
  std::string node;           // Empty until it is bound.
  std::string unschedulable;  // The scheduler's reason.
  bool leaving = false;       // Being deleted, or failed.
  Value object{};             // If its watch keeps them.
};

// By path.
using Pods = std::map<std::string, Pod>;

class PodWatch {
 public:
  enum class Objects { dropped, kept };

  explicit PodWatch(const Endpoint& endpoint, Objects objects = Objects::dropped);
  PodWatch(const PodWatch&) = delete;
  PodWatch& operator=(const PodWatch&) = delete;
  ~PodWatch();

  // As they all were at one moment. First waits up to `patience` for a change since the last call.
  Pods snapshot(std::chrono::milliseconds patience);
  // Waits until the watch has seen every write so far. For pods that others made, and that carry no serial.
  void catch_up();

 private:
  void follow();
  std::string list();

  Api api_;
  Objects objects_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Pods pods_;
  bool fresh_ = false;
  std::atomic<std::size_t> listings_begun_ = 0;
  std::atomic<std::size_t> listings_done_ = 0;
  std::atomic<bool> stopping_ = false;
  std::atomic<bool> stopped_ = false;
  std::thread thread_;
};

}  // namespace aicr::cluster
