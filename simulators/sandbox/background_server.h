// An httplib server on a thread of its own, for as long as this object lasts.
#pragma once

#include <httplib.h>

#include <thread>

namespace aicr::sandbox {

class BackgroundServer {
 public:
  // `server` is bound, and must outlive this.
  explicit BackgroundServer(httplib::Server& server)
      : server_(server), thread_([&server] { server.listen_after_bind(); }) {
    // A stop before it runs would be lost.
    while (!server_.is_running()) std::this_thread::yield();
  }
  BackgroundServer(const BackgroundServer&) = delete;
  BackgroundServer& operator=(const BackgroundServer&) = delete;
  ~BackgroundServer() { server_.stop(); }

 private:
  httplib::Server& server_;
  std::jthread thread_;
};

}  // namespace aicr::sandbox
