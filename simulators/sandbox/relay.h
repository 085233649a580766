// Carries connections between sockets that cannot reach each other, as those of two network namespaces cannot.
#pragma once

#include <functional>
#include <future>
#include <list>
#include <mutex>
#include <set>

#include "harness/support/base/descriptor.h"
#include "harness/support/base/files.h"

namespace aicr::sandbox {

// These give an invalid descriptor if they fail. `socket` is a new one, of the namespace in which they are to act.
Descriptor bound_to(Descriptor socket, const std::string& address, int port);
Descriptor connected_to(Descriptor socket, const std::string& address, int port);
Descriptor connected_to(const fs::path& unix_socket);
Descriptor bound_to(const fs::path& unix_socket);
// Of the harness's own namespace.
Descriptor tcp_socket();
int port_of(const Descriptor& socket);

// A name for a file in `folder` that is short enough for a Unix socket, while this object lasts.
class SocketPath {
 public:
  explicit SocketPath(const fs::path& file);
  const fs::path& path() const { return path_; }

 private:
  Descriptor folder_;
  fs::path path_;
};

// Safe to use from several threads. All that it serves ends with it.
class Relay {
 public:
  Relay() = default;
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay() { stop(); }

  // Returns once its threads have ended.
  void stop();
  // Joins each connection to `bound` with what `dial` gives. These three throw Error if `bound` is invalid.
  void forward(Descriptor bound, const std::function<Descriptor()>& dial);
  // As an HTTP proxy. `dial` gets the head of each request, which is a CONNECT or has a whole URL.
  void proxy(Descriptor bound, const std::function<Descriptor(const std::string& head)>& dial);
  // Sends back what `reply` makes of each datagram.
  void answer(Descriptor bound, const std::function<std::string(std::string_view)>& reply);

 private:
  using Work = std::function<void(int socket)>;

  void accept_all(Descriptor bound, const Work& serve);
  // On a thread of its own.
  void start(Descriptor socket, const Work& work);

  std::mutex mutex_;
  bool is_stopping_ = false;
  std::set<int> sockets_;
  std::list<std::future<void>> threads_;
};

}  // namespace aicr::sandbox
