#include "simulators/sandbox/relay.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <thread>

#include "harness/kube/cluster/api.h"

namespace aicr::sandbox {
namespace {

using SocketCall = int (*)(int, const sockaddr*, socklen_t);

template <typename Address>
Descriptor after_call(SocketCall call, Descriptor socket, const Address& address) {
  return call(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 ? std::move(socket)
                                                                                              : Descriptor();
}

Descriptor after_call(SocketCall call, Descriptor socket, const std::string& host, int port) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(static_cast<std::uint16_t>(port));
  if (::inet_pton(AF_INET, host.c_str(), &address.sin_addr) != 1) return Descriptor();
  const int on = 1;
  ::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  return after_call(call, std::move(socket), address);
}

Descriptor after_call(SocketCall call, const fs::path& unix_socket) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  const SocketPath name(unix_socket);
  name.path().native().copy(address.sun_path, sizeof address.sun_path - 1);
  return after_call(call, Descriptor(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)), address);
}

bool send_all(int socket, std::string_view bytes) {
  return ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL) == static_cast<ssize_t>(bytes.size());
}

// When one side ends, so does the other.
void copy_until_closed(int from, int to) {
  std::array<char, 32'768> buffer{};
  while (true) {
    const ssize_t size = ::recv(from, buffer.data(), buffer.size(), 0);
    if (size < 0 && errno == EINTR) continue;
    if (size <= 0 || !send_all(to, {buffer.data(), static_cast<std::size_t>(size)})) break;
  }
  ::shutdown(to, SHUT_RDWR);
}

void join_sockets(int one, int other) {
  const std::jthread back(copy_until_closed, other, one);
  copy_until_closed(one, other);
}

// Byte by byte, so as to take nothing of what follows it.
std::string request_head(int socket) {
  constexpr std::size_t longest = 16'384;
  std::string head;
  for (char next = 0; !head.ends_with("\r\n\r\n"); head += next) {
    if (head.size() > longest || ::recv(socket, &next, 1, 0) != 1) return "";
  }
  return head;
}

}  // namespace

Descriptor bound_to(Descriptor socket, const std::string& address, int port) {
  return after_call(::bind, std::move(socket), address, port);
}

Descriptor connected_to(Descriptor socket, const std::string& address, int port) {
  return after_call(::connect, std::move(socket), address, port);
}

Descriptor bound_to(const fs::path& unix_socket) { return after_call(::bind, unix_socket); }
Descriptor connected_to(const fs::path& unix_socket) { return after_call(::connect, unix_socket); }
Descriptor tcp_socket() { return Descriptor(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)); }

int port_of(const Descriptor& socket) {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  if (::getsockname(socket.get(), reinterpret_cast<sockaddr*>(&address), &size) != 0)
    cluster::cluster_fault("there is no free port on 127.0.0.1");
  return ntohs(address.sin_port);
}

SocketPath::SocketPath(const fs::path& file)
    : folder_(::open(file.parent_path().c_str(), O_PATH | O_CLOEXEC)),
      path_(fs::path("/proc/self/fd") / std::to_string(folder_.get()) / file.filename()) {}

void Relay::stop() {
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    is_stopping_ = true;
    for (const int socket : sockets_) ::shutdown(socket, SHUT_RDWR);
  }
  threads_.clear();
}

void Relay::start(Descriptor socket, const Work& work) {
  const std::lock_guard<std::mutex> lock(mutex_);
  if (is_stopping_) return;
  threads_.remove_if(
      [](const auto& each) { return each.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
  sockets_.insert(socket.get());
  threads_.push_back(std::async(std::launch::async, [this, work, given = std::move(socket)]() mutable {
    const Descriptor own = std::move(given);
    try {
      work(own.get());
    } catch (...) {
      // The peer sees its connection end, and whoever runs the cluster checks that it is alive.
    }
    const std::lock_guard<std::mutex> ending(mutex_);
    sockets_.erase(own.get());
  }));
}

void Relay::accept_all(Descriptor bound, const Work& serve) {
  if (::listen(bound.get(), SOMAXCONN) != 0) cluster::cluster_fault("a relay cannot listen");
  start(std::move(bound), [this, serve](int listener) {
    while (true) {
      Descriptor client(::accept4(listener, nullptr, nullptr, SOCK_CLOEXEC));
      if (!client.valid() && errno != EINTR && errno != ECONNABORTED) return;
      if (client.valid()) start(std::move(client), serve);
    }
  });
}

void Relay::forward(Descriptor bound, const std::function<Descriptor()>& dial) {
  accept_all(std::move(bound), [dial](int client) {
    if (const Descriptor server = dial(); server.valid()) join_sockets(client, server.get());
  });
}

void Relay::proxy(Descriptor bound, const std::function<Descriptor(const std::string& head)>& dial) {
  accept_all(std::move(bound), [dial](int client) {
    const std::string head = request_head(client);
    const Descriptor server = head.empty() ? Descriptor() : dial(head);
    if (!server.valid()) {
      send_all(client, "HTTP/1.1 502 Nothing serves that address\r\nContent-Length: 0\r\n\r\n");
    } else if (head.starts_with("CONNECT ") ? send_all(client, "HTTP/1.1 200 OK\r\n\r\n")
                                            : send_all(server.get(), head)) {
      join_sockets(client, server.get());
    }
  });
}

void Relay::answer(Descriptor bound, const std::function<std::string(std::string_view)>& reply) {
  if (!bound.valid()) cluster::cluster_fault("a relay cannot listen");
  start(std::move(bound), [reply](int socket) {
    std::array<char, 2048> buffer{};
    while (true) {
      sockaddr_storage sender{};
      socklen_t length = sizeof sender;
      auto* address = reinterpret_cast<sockaddr*>(&sender);
      const ssize_t size = ::recvfrom(socket, buffer.data(), buffer.size(), 0, address, &length);
      if (size < 0 && errno == EINTR) continue;
      if (size <= 0) return;
      const std::string answer = reply({buffer.data(), static_cast<std::size_t>(size)});
      ::sendto(socket, answer.data(), answer.size(), MSG_NOSIGNAL, address, length);
    }
  });
}

}  // namespace aicr::sandbox
