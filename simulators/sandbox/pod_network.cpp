#include "simulators/sandbox/pod_network.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <net/if.h>
#include <resolv.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

#include "harness/support/base/finding.h"

namespace aicr::sandbox {
namespace {

// A process with threads cannot enter a user namespace. This child can, and what it opens is open in the harness too.
// It runs in the harness's memory, so `work` makes system calls and nothing else. Returns errno, or 0.
int in_child(int new_namespaces, std::function<bool()> work) {
  std::vector<char> stack(65'536);
  const auto run = [](void* given) { return (*static_cast<std::function<bool()>*>(given))() ? 0 : errno; };
  sigset_t all{};
  sigset_t before{};
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t child =
      ::clone(run, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | CLONE_FILES | new_namespaces | SIGCHLD, &work);
  const int refusal = errno;
  int status = 0;
  if (child > 0) ::waitpid(child, &status, 0);
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return child > 0 ? WEXITSTATUS(status) : refusal;
}

bool set_kernel_file(const char* path, std::string_view content) {
  const Descriptor file(::open(path, O_WRONLY | O_CLOEXEC));
  return file.valid() && ::write(file.get(), content.data(), content.size()) > 0;
}

bool bring_up_loopback() {
  const Descriptor socket = tcp_socket();
  ifreq request{};
  std::string_view("lo").copy(request.ifr_name, 2);
  request.ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING;
  return ::ioctl(socket.get(), SIOCSIFFLAGS, &request) == 0;
}

}  // namespace

std::string dns_reply(std::string_view query,
                      const std::function<std::optional<std::string>(const std::string& name)>& address_of) {
  using namespace std::string_literals;
  if (query.size() <= NS_HFIXEDSZ) return "";
  const auto* start = reinterpret_cast<const unsigned char*>(query.data());
  std::array<char, NS_MAXDNAME> name{};
  const int length = ::dn_expand(start, start + query.size(), start + NS_HFIXEDSZ, name.data(), name.size());
  const std::size_t end = NS_HFIXEDSZ + static_cast<std::size_t>(length) + NS_QFIXEDSZ;
  if (length < 0 || end > query.size()) return "";

  const std::optional<std::string> address = address_of(lower(name.data()));
  std::array<char, NS_INADDRSZ> bytes{};
  const bool asks_for_ipv4 = query.substr(end - NS_QFIXEDSZ, 2) == "\0\1"s;
  const bool has_answer = address && asks_for_ipv4 && ::inet_pton(AF_INET, address->c_str(), bytes.data()) == 1;
  // RFC 1035: the query's id; authoritative, or no such name; the four counts; the question; a record that points at
  // it.
  std::string reply(query.substr(0, 2));
  reply += address ? "\x85\x80" : "\x85\x83";
  reply += has_answer ? "\0\1\0\1\0\0\0\0"s : "\0\1\0\0\0\0\0\0"s;
  reply += query.substr(NS_HFIXEDSZ, end - NS_HFIXEDSZ);
  if (has_answer) reply += "\xc0\x0c\0\1\0\1\0\0\0\5\0\4"s + std::string(bytes.data(), bytes.size());
  return reply;
}

void no_sandbox(std::string_view reason) {
  throw Error(Error::Kind::could_not_run,
              {{.code = "sandbox-unavailable",
                .message = fmt::format("no image is run, since this machine allows no sandbox ({})", reason),
                .advice = "allow user namespaces: on Ubuntu with `sudo sysctl -w "
                          "kernel.apparmor_restrict_unprivileged_userns=0`, elsewhere with user.max_user_namespaces "
                          "above 0 and kernel.unprivileged_userns_clone=1, and in a container with its seccomp "
                          "profile off"}});
}

PodNetwork::PodNetwork() {
  const std::string users = fmt::format("{0} {0} 1", ::geteuid());
  const std::string groups = fmt::format("{0} {0} 1", ::getegid());
  const int failure = in_child(CLONE_NEWUSER | CLONE_NEWNET, [&] {
    user_ = Descriptor(::open("/proc/self/ns/user", O_RDONLY | O_CLOEXEC));
    network_ = Descriptor(::open("/proc/self/ns/net", O_RDONLY | O_CLOEXEC));
    // As a container runtime does, it lets any user bind a low port.
    return set_kernel_file("/proc/self/setgroups", "deny") && set_kernel_file("/proc/self/uid_map", users) &&
           set_kernel_file("/proc/self/gid_map", groups) && bring_up_loopback() &&
           set_kernel_file("/proc/sys/net/ipv4/ip_unprivileged_port_start", "0");
  });
  if (failure != 0) no_sandbox(std::generic_category().message(failure));
}

Descriptor PodNetwork::socket_of(int type) const {
  Descriptor made;
  in_child(0, [&] {
    if (::setns(user_.get(), CLONE_NEWUSER) != 0 || ::setns(network_.get(), CLONE_NEWNET) != 0) return false;
    made = Descriptor(::socket(AF_INET, type | SOCK_CLOEXEC, 0));
    return made.valid();
  });
  return made;
}

Descriptor PodNetwork::socket() const { return socket_of(SOCK_STREAM); }

void PodNetwork::open(const Destination& destination) {
  for (const auto& [port, dial] : destination.ports) {
    // It is taken if it has been opened before, or the pod serves it.
    if (Descriptor bound = bound_to(socket(), destination.address, port); bound.valid())
      relay_.forward(std::move(bound), dial);
  }
}

void PodNetwork::serve_names(const std::function<std::optional<Destination>(const std::string& name)>& resolve) {
  const auto address_of = [this, resolve](const std::string& name) -> std::optional<std::string> {
    const std::optional<Destination> destination = resolve(name);
    if (!destination) return std::nullopt;
    open(*destination);
    return destination->address;
  };
  relay_.answer(bound_to(socket_of(SOCK_DGRAM), "127.0.0.1", NS_DEFAULTPORT),
                [address_of](std::string_view query) { return dns_reply(query, address_of); });
}

}  // namespace aicr::sandbox
