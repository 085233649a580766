// The one user of Boost.Process.
#include "harness/support/process/process.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <future>
#include <span>
#include <thread>

// Boost 1.81's process.hpp needs these first.
#include <boost/optional.hpp>
#include <boost/type_traits.hpp>

#include <boost/asio/io_context.hpp>
#include <boost/process/v2/process.hpp>

#include "harness/support/base/activity.h"
#include "harness/support/base/finding.h"
#include "harness/support/base/janitor.h"
#include "harness/support/base/wording.h"
#include "harness/support/process/interrupt.h"

namespace aicr::process {
namespace {

namespace bp = boost::process::v2;

struct Streams {
  int in;
  int out;
  int err;
};

// All that the child needs, made ready before it exists.
struct ChildSetup {
  const char* const* arguments = nullptr;
  const char* const* environment = nullptr;
  const char* directory = "";
  Streams streams{};
  std::span<const int> descriptors{};
  std::span<const int> namespaces{};
  int death_signal = 0;
  pid_t parent = 0;
  int failure_pipe = -1;  // Gets errno if the program cannot be started.
  sigset_t signal_mask{};
};

// Runs in the parent's memory, so it makes system calls and nothing else.
[[noreturn]] void become_program(const ChildSetup& setup) {
  // The parent's handlers must not run here, and its choice to ignore SIGPIPE is not the child's.
  for (int number = 1; number < NSIG; ++number) {
    struct sigaction action {};
    if (::sigaction(number, nullptr, &action) != 0 || action.sa_handler == SIG_DFL) continue;
    if (action.sa_handler != SIG_IGN || number == SIGPIPE) std::signal(number, SIG_DFL);
  }
  const Streams& streams = setup.streams;
  const bool has_joined = std::ranges::all_of(setup.namespaces, [](int space) { return ::setns(space, 0) == 0; });
  const bool ready = has_joined && ::setpgid(0, 0) == 0 && ::prctl(PR_SET_PDEATHSIG, setup.death_signal) == 0 &&
                     ::getppid() == setup.parent && ::dup2(streams.in, 0) >= 0 && ::dup2(streams.out, 1) >= 0 &&
                     ::dup2(streams.err, 2) >= 0 && (*setup.directory == 0 || ::chdir(setup.directory) == 0);
  if (ready) {
    ::close_range(3, ~0U, CLOSE_RANGE_CLOEXEC);
    for (const int descriptor : setup.descriptors) ::fcntl(descriptor, F_SETFD, 0);
    ::pthread_sigmask(SIG_SETMASK, &setup.signal_mask, nullptr);
    ::execve(setup.arguments[0], const_cast<char* const*>(setup.arguments),
             const_cast<char* const*>(setup.environment));
  }
  const int reason = errno;
  [[maybe_unused]] const ssize_t written = ::write(setup.failure_pipe, &reason, sizeof reason);
  ::_exit(127);
}

// A frame of its own, so that the child overwrites nothing that the parent still needs.
[[gnu::noinline]] pid_t start_child(const ChildSetup& setup) {
  // NOLINTBEGIN(bugprone-unsafe-functions): posix_spawn has no death signal.
  const pid_t pid = ::vfork();
  if (pid == 0) become_program(setup);
  // NOLINTEND(bugprone-unsafe-functions)
  return pid;
}

// Boost's own launchers allocate in the child, and its default one copies the page tables of a large parent.
class Launcher : bp::posix::default_launcher {
 public:
  bp::process operator()(boost::asio::io_context& context, const fs::path& program, const Strings& arguments,
                         ChildSetup setup) {
    const auto refuse = [&](int reason) {
      cannot_run("tool-failed", fmt::format("cannot start {}: {}; check that it runs by hand", program.string(),
                                            std::generic_category().message(reason)));
    };
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) refuse(errno);
    const Descriptor failure(ends[0]);
    Descriptor childs_end(ends[1]);
    setup.failure_pipe = childs_end.get();
    setup.arguments = build_argv_(program, arguments);
    setup.parent = ::getpid();

    sigset_t all{};
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_SETMASK, &all, &setup.signal_mask);
    pid = start_child(setup);
    int reason = errno;
    childs_end = Descriptor();
    const bool failed = pid < 0 || ::read(failure.get(), &reason, sizeof reason) > 0;
    ::pthread_sigmask(SIG_SETMASK, &setup.signal_mask, nullptr);
    if (failed && pid > 0) ::waitpid(pid, nullptr, 0);
    if (failed) refuse(reason);
    return bp::process(bp::process::executor_type(context.get_executor()), pid);
  }
};

Strings environment_of(const Command& command) {
  Strings variables;
  for (char** entry = environ; command.inherits_environment && *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (!command.environment.contains(std::string(text.substr(0, text.find('='))))) variables.emplace_back(text);
  }
  for (const auto& [name, value] : command.environment) {
    if (!value.empty()) variables.push_back(fmt::format("{}={}", name, value));
  }
  return variables;
}

// Its program, its first two words that are no option or value, and the word after `--`. Any other may be a secret.
std::string outline_of(const Command& command) {
  const auto is_plain = [](const std::string& word) {
    return !word.empty() && std::ranges::all_of(word, [](char c) { return is_alnum(c) || contains("-_./:", {&c, 1}); });
  };
  const Strings& arguments = command.arguments;
  const auto dashes = std::ranges::find(arguments, "--");
  Strings words;
  bool is_value = false;
  for (const std::string& word : std::span(arguments.begin(), dashes)) {
    const bool is_option = word.starts_with('-');
    if (words.size() == 2 || (is_option && !words.empty())) break;
    if (!is_option && !is_value && is_plain(word)) words.push_back(word);
    is_value = is_option && !contains(word, "=");
  }
  if (arguments.end() - dashes > 1 && is_plain(dashes[1])) words.push_back(dashes[1]);
  words.insert(words.begin(), command.program.filename());
  return join(words, " ");
}

// The death signal follows the thread that forked, so a Child must end on the thread that made it.
class Child {
 public:
  Child(const Command& command, Streams streams, int death_signal = SIGKILL) : process_(context_) {
    const std::optional<fs::path> program = find_program(command.program);
    if (!program) {
      cannot_run("tool-missing",
                 fmt::format("cannot find the program {}; install it or put it on PATH", command.program.string()));
    }
    const Strings variables = environment_of(command);
    std::vector<const char*> pointers;
    for (const std::string& variable : variables) pointers.push_back(variable.c_str());
    pointers.push_back(nullptr);
    process_ = Launcher()(context_, *program, command.arguments,
                          {.environment = pointers.data(),
                           .directory = command.directory.c_str(),
                           .streams = streams,
                           .descriptors = command.descriptors,
                           .namespaces = command.namespaces,
                           .death_signal = death_signal});
    janitor::watch_group(pid());
    if (activity::is_logged()) outline_ = outline_of(command);
    exit_event_ = Descriptor(static_cast<int>(::syscall(SYS_pidfd_open, process_.id(), 0)));
  }

  pid_t pid() const { return process_.id(); }

  // Returns early if the harness is interrupted.
  void wait_until(Clock::time_point deadline) const { wait_for_input(exit_event_.get(), deadline); }

  // Leaves the child unreaped, so that its id cannot pass to another process before the group is ended.
  std::optional<int> exit_status() const {
    siginfo_t info{};
    if (::waitid(P_PID, static_cast<id_t>(pid()), &info, WEXITED | WNOHANG | WNOWAIT) != 0) return -1;
    if (info.si_pid == 0) return std::nullopt;
    return info.si_code == CLD_EXITED ? info.si_status : 128 + info.si_status;
  }

  void abandon() {
    log_end("left running");
    janitor::release_group(pid());
    process_.detach();
  }

  // Ends whatever is left of the group and returns the child's wait status.
  int finish() {
    if (activity::is_logged()) {
      const std::optional<int> status = exit_status();
      log_end(status ? fmt::format("status {}", *status) : "stopped by the harness");
    }
    ::kill(-pid(), SIGKILL);
    janitor::release_group(pid());
    bp::error_code ignored;
    process_.wait(ignored);
    return process_.native_exit_code();
  }

 private:
  void log_end(std::string_view ending) const {
    const std::chrono::duration<double> time = Clock::now() - start_;
    activity::log(fmt::format("ran {}: {:.2f} s, {}", outline_, time.count(), ending));
  }

  Clock::time_point start_ = Clock::now();
  std::string outline_;
  boost::asio::io_context context_;
  bp::process process_;
  Descriptor exit_event_;
};

std::string content_of(const Descriptor& file) {
  std::string content(static_cast<std::size_t>(::lseek(file.get(), 0, SEEK_END)), '\0');
  content.resize(
      static_cast<std::size_t>(std::max<ssize_t>(0, ::pread(file.get(), content.data(), content.size(), 0))));
  return content;
}

bool is_executable(const fs::path& path) { return is_file(path) && ::access(path.c_str(), X_OK) == 0; }

}  // namespace

Descriptor memory_file(std::string_view content) {
  Descriptor file(::memfd_create("aicr-harness", MFD_CLOEXEC));
  if (!file.valid() ||
      ::pwrite(file.get(), content.data(), content.size(), 0) != static_cast<ssize_t>(content.size())) {
    cannot_run("tool-failed", "cannot set up a child's input and output; free some memory");
  }
  return file;
}

std::string Command::str() const {
  Strings words{program};
  append(words, arguments);
  for (std::string& word : words) {
    const bool plain = std::all_of(word.begin(), word.end(), [](char c) {
      return is_alnum(c) || contains("-_./=:,@+", {&c, 1});
    });
    if (word.empty() || !plain) word = shell_quote(word);
  }
  return join(words, " ");
}

std::string Result::failure() const {
  std::string ending = fmt::format("exited with status {}", status);
  if (signal != 0) ending = fmt::format("was killed by signal {}", signal);
  if (timed_out) ending = "ran out of time";
  Strings lines = split_lines(trim(trim(err).empty() ? out : err));
  std::erase_if(lines, [](const std::string& line) { return trim(line).empty(); });
  if (lines.empty()) return ending;
  if (lines.size() > 3) lines.erase(lines.begin(), lines.end() - 3);
  return fmt::format("{}: {}", ending, shorten(join(lines, " | "), 600));
}

std::optional<fs::path> find_program(const fs::path& program) {
  if (program.has_parent_path()) return is_executable(program) ? std::optional(fs::absolute(program)) : std::nullopt;
  for (const std::string& folder : split(environment_variable("PATH"), ':')) {
    if (!folder.empty() && is_executable(folder / program)) return fs::absolute(folder / program);
  }
  return std::nullopt;
}

Result run(const Command& command) {
  const CleanupOnInterrupt cleanup;
  throw_if_interrupted();
  const Descriptor in = memory_file(command.input);
  const Descriptor out = memory_file();
  const Descriptor err = memory_file();
  Child child(command, {in.get(), out.get(), err.get()});
  const Clock::time_point deadline = Clock::now() + command.timeout;
  child.wait_until(deadline);
  Result result;
  // A debugger or a tracer learns of the child's end before its parent does.
  result.timed_out = Clock::now() >= deadline && !child.exit_status();
  const int status = child.finish();
  throw_if_interrupted();
  if (WIFEXITED(status) && !result.timed_out) result.status = WEXITSTATUS(status);
  if (WIFSIGNALED(status)) result.signal = WTERMSIG(status);
  result.out = content_of(out);
  result.err = content_of(err);
  return result;
}

std::string output_of(const Command& command) {
  Result result = run(command);
  if (!result.ok()) cannot_run("tool-failed", fmt::format("`{}` {}", command.str(), result.failure()));
  return std::move(result.out);
}

struct Daemon::State {
  std::promise<bool> stop;  // With whether to end the child.
  bool left_running = false;
  std::thread owner;
  const Child* child = nullptr;
};

Daemon::Daemon(const Command& command, const fs::path& log, bool may_outlive) : state_(std::make_unique<State>()) {
  const Descriptor in = memory_file();
  const Descriptor out(::open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  if (!out.valid())
    cannot_run("write-failed", fmt::format("cannot write {}; check the folder and its free space", log.string()));
  std::promise<const Child*> started;
  std::future<const Child*> child = started.get_future();
  state_->owner = std::thread([&command, may_outlive, streams = Streams{in.get(), out.get(), out.get()},
                               started = std::move(started), stop = state_->stop.get_future()]() mutable {
    try {
      Child owned(command, streams, may_outlive ? 0 : SIGKILL);
      started.set_value(&owned);
      if (stop.get()) {
        owned.finish();
      } else {
        owned.abandon();
      }
    } catch (...) {
      started.set_exception(std::current_exception());
    }
  });
  try {
    state_->child = child.get();
  } catch (...) {
    state_->owner.join();
    throw;
  }
}

Daemon::~Daemon() {
  state_->stop.set_value(!state_->left_running);
  state_->owner.join();
}

std::optional<int> Daemon::exit_status() const { return state_->child->exit_status(); }
void Daemon::leave_running() { state_->left_running = true; }
int Daemon::pid() const { return state_->child->pid(); }

}  // namespace aicr::process
