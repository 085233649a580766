#include "harness/kube/cluster/pods.h"

#include "harness/kube/cluster/workload.h"
#include "harness/kube/object/object.h"
#include "harness/support/base/finding.h"

namespace aicr::cluster {
namespace {

Pod pod_from(const Value& object, PodWatch::Objects objects) {
  const Value& metadata = object["metadata"];
  Pod pod{fmt::format("/api/v1/namespaces/{}/pods/{}", metadata["namespace"].text(), metadata["name"].text()),
          workload_of(metadata),
          metadata["labels"][serial_label].text(),
          object["spec"]["nodeName"].text(),
          "",
          metadata["deletionTimestamp"].exists() || object["status"]["phase"].text() == "Failed"};
  for (const Value& condition : object["status"]["conditions"].items()) {
    if (condition["type"].text() == "PodScheduled" && condition["status"].text() == "False")
      pod.unschedulable = condition["message"].or_else(condition["reason"]).text();
  }
  if (objects == PodWatch::Objects::kept) pod.object = object;
  return pod;
}

}  // namespace

std::string workload_of(const Value& metadata) {
  const std::string& space = metadata["namespace"].text();
  for (const Value& owner : metadata["ownerReferences"].items()) {
    const std::string& name = owner["name"].text();
    const Value& hash = metadata["labels"]["pod-template-hash"];
    if (owner["kind"].text() == "ReplicaSet" && hash.exists())
      return kube::id_of("Deployment", space, without_suffix(name, "-" + hash.text()));
    if (owner["controller"].is_true()) return kube::id_of(owner["kind"].text(), space, name);
  }
  return kube::id_of("Pod", space, metadata["name"].text());
}

PodWatch::PodWatch(const Endpoint& endpoint, Objects objects)
    : api_(endpoint), objects_(objects), thread_([this] { follow(); }) {}

PodWatch::~PodWatch() {
  stopping_ = true;
  // A cancel that falls between two requests is lost.
  while (!stopped_) {
    api_.cancel();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  thread_.join();
}

// In pages, which the server takes from one revision.
std::string PodWatch::list() {
  const std::size_t listing = ++listings_begun_;
  Pods pods;
  Value metadata;
  do {
    const Value page = api_.must("GET", "/api/v1/pods?limit=250&continue=" + metadata["continue"].text()).json();
    for (const Value& item : page["items"].items()) {
      const Pod pod = pod_from(item, objects_);
      pods[pod.path] = pod;
    }
    metadata = page["metadata"];
  } while (!metadata["continue"].text().empty());
  const std::lock_guard<std::mutex> lock(mutex_);
  pods_ = std::move(pods);
  fresh_ = true;
  listings_done_ = listing;
  changed_.notify_all();
  return metadata["resourceVersion"].text();
}

void PodWatch::follow() {
  const auto apply = [&](const Value& event) {
    // The server ends the watch after an error, and the next listing makes up for it.
    if (event["object"]["kind"].text() != "Pod") return;
    const Pod pod = pod_from(event["object"], objects_);
    const std::lock_guard<std::mutex> lock(mutex_);
    pods_[pod.path] = pod;
    if (event["type"].text() == "DELETED") pods_.erase(pod.path);
    fresh_ = true;
    changed_.notify_all();
  };
  while (!stopping_) {
    try {
      api_.watch("/api/v1/pods?watch=true&resourceVersion=" + list(), apply);
    } catch (const Error&) {
      // Whoever waits for pods also checks that the cluster is alive.
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    } catch (const Interrupted&) {
      break;  // Whoever waits for pods is interrupted too.
    }
  }
  stopped_ = true;
}

Pods PodWatch::snapshot(std::chrono::milliseconds patience) {
  std::unique_lock<std::mutex> lock(mutex_);
  changed_.wait_for(lock, patience, [&] { return fresh_; });
  fresh_ = false;
  return pods_;
}

void PodWatch::catch_up() {
  const std::size_t stale = listings_begun_;
  wait_until("a list of the pods", std::chrono::seconds(60), [&] {
    if (listings_begun_ == stale) api_.cancel();
    return listings_done_ > stale;
  });
}

}  // namespace aicr::cluster
