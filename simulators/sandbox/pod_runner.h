// Does for a cluster's pods what KWOK does in the other lanes, but runs the chosen ones, and serves their Services.
#pragma once

#include "harness/kube/cluster/pods.h"
#include "simulators/sandbox/real_pod.h"

namespace aicr::sandbox {

struct RunnerSettings {
  cluster::Endpoint endpoint;
  fs::path folder;         // The cluster's.
  fs::path egress_socket;  // Where the API server asks for its webhooks.
  fs::path bwrap;
  const ImageStore& images;
  // The names of a pod's containers that are to run. With none it is modelled. It may throw Error.
  std::function<Strings(const Value& pod, const std::string& workload)> containers_to_run;
  // What pods can reach beyond the cluster, and the certificate that it shows.
  std::function<std::optional<Destination>(const std::string& host)> outside{};
  fs::path outside_certificate{};
};

class PodRunner {
 public:
  explicit PodRunner(RunnerSettings settings);
  PodRunner(const PodRunner&) = delete;
  PodRunner& operator=(const PodRunner&) = delete;
  ~PodRunner();

  // Of each real pod that there has been, in the order in which they came.
  std::vector<PodReport> reports() const;
  // All of the cluster's, as it last saw them. Throws Error if it could not look after one.
  cluster::Pods pods() const;
  // The webhooks that are switched off, since no real pod serves them.
  Strings exempted_webhooks() const;

 private:
  void follow(const std::stop_token& stop);
  void adopt(const cluster::Pod& pod);
  void retire(RealPod& pod);
  void exempt_modelled_webhooks(const cluster::Pods& pods);
  std::vector<const RealPod*> real_pods_of(const Value& service) const;
  Value find_service(const std::function<bool(const Value&)>& is_it) const;
  Descriptor dial(const std::string& address, int port) const;
  std::optional<Destination> resolve(const std::string& space, const std::string& name) const;

  RunnerSettings settings_;
  PodSurroundings surroundings_;
  cluster::Api api_;
  cluster::PodWatch watch_;
  std::set<std::string> adopted_;  // By uid.
  std::atomic<bool> is_stopping_ = false;

  mutable std::mutex mutex_;  // For these four.
  cluster::Pods pods_;
  Strings exempted_;
  Findings failure_;
  std::vector<std::unique_ptr<RealPod>> real_;

  Relay egress_;
  std::jthread thread_;
};

}  // namespace aicr::sandbox
