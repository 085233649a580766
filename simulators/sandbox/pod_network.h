// The network namespace of one pod. It has only loopback, so all that a pod reaches is relayed by the harness.
#pragma once

#include <map>
#include <optional>

#include "simulators/sandbox/relay.h"

namespace aicr::sandbox {

// What a name stands for: an address on loopback, and how to reach what serves each of its ports.
struct Destination {
  std::string address;
  std::map<int, std::function<Descriptor()>> ports;
};

// The reply to a DNS query. `address_of` gives none for a name that does not exist.
std::string dns_reply(std::string_view query,
                      const std::function<std::optional<std::string>(const std::string& name)>& address_of);

// No process holds it, so it ends with this object and the pod's containers.
class PodNetwork {
 public:
  // Throws Error (could not run) where user namespaces are not allowed.
  PodNetwork();

  // For process::Command.
  std::vector<int> namespaces() const { return {user_.get(), network_.get()}; }
  Descriptor socket() const;

  // Lets the pod reach it.
  void open(const Destination& destination);
  // Serves DNS, and opens only what the pod looks up: a port that the harness holds, the pod cannot bind.
  void serve_names(const std::function<std::optional<Destination>(const std::string& name)>& resolve);
  // Ends all that it relays.
  void close() { relay_.stop(); }

 private:
  Descriptor socket_of(int type) const;

  Descriptor user_;
  Descriptor network_;
  Relay relay_;
};

// Throws Error (could not run), saying how to allow them.
[[noreturn]] void no_sandbox(std::string_view reason);

}  // namespace aicr::sandbox
