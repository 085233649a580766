// One pod whose containers really run, each from its image. It keeps its status on the API server up to date.
#pragma once

#include <atomic>
#include <thread>

#include "simulators/sandbox/pod_inputs.h"

namespace aicr::sandbox {

// What has become of a real pod.
struct PodReport {
  Value pod{};
  std::string workload{};  // Its id.
  bool is_ready = false;
  bool has_succeeded = false;
  bool is_excused = false;  // It is taken to have succeeded, since it needs something `unreachable`.
  bool is_gone = false;
  std::string waits_for{};  // What keeps a container from starting.
  std::size_t exits = 0;    // Of its containers, but for those that end as they should.
  int exit_status = 0;      // Of the last.
  process::Clock::time_point changed = process::Clock::now();
  Strings unreachable{};  // The names that it has looked up, and that nothing here serves.
  Findings gaps{};        // Why it could not be run.
  fs::path log{};

  const std::string& name() const { return pod["metadata"]["name"].text(); }
  // Its last lines, on one.
  std::string last_words() const;
};

// What all pods of a cluster share.
struct PodSurroundings {
  cluster::Endpoint endpoint;
  fs::path bwrap;
  const ImageStore& images;
  // For a pod of that namespace. None if nothing serves the name, and no ports if only modelled pods do.
  std::function<std::optional<Destination>(const std::string& space, const std::string& name)> resolve;
  fs::path trusted_certificate{};  // If given, pods trust it and no other authority.
};

// The status of a pod that is taken to do as it should: it runs and is ready or, if `has_ended`, has succeeded.
Value modelled_status(const Value& pod, bool has_ended);

class RealPod {
 public:
  // `pod` has its addresses. Of its containers, only those named in `containers` run.
  RealPod(const PodSurroundings& surroundings, const Value& pod, std::string workload, const Strings& containers,
          const fs::path& folder);

  PodReport report() const;
  // Invalid if it does not listen there.
  Descriptor connect(const Value& port) const;
  // Returns once its containers are gone.
  void stop();

 private:
  struct Container {
    Value spec;
    bool is_init = false;  // It must succeed before the next starts.
    std::unique_ptr<process::Daemon> process{};
    std::optional<int> ended{};
    std::size_t restarts = 0;
    bool is_ready = false;
    process::Clock::time_point next_start{};
  };

  void run(const std::stop_token& stop);
  void start(Container& container);
  void look_after(Container& container);
  void note_exit(Container& container, int status);
  bool passes(const Value& probe) const;
  int port_number(const Value& port) const;
  Value status() const;
  void publish_status();
  void update(const std::function<void(PodReport&)>& change);

  const PodSurroundings& surroundings_;
  const Value pod_;
  cluster::Api api_;
  PodInputs inputs_;
  std::vector<Container> containers_;
  bool has_failed_ = false;
  Value published_;

  mutable std::mutex mutex_;
  PodReport report_;
  PodNetwork network_;
  std::jthread thread_;
};

}  // namespace aicr::sandbox
