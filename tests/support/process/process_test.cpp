#include "harness/support/process/process.h"

#include <fcntl.h>

#include <csignal>

#include "harness/support/base/activity.h"
#include "harness/support/base/descriptor.h"
#include "harness/support/base/parallel.h"
#include "harness/support/process/interrupt.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

process::Command shell(std::string script) { return {"sh", {"-c", std::move(script)}}; }

bool ends_soon(const std::string& pid) {
  // A zombie has no command line.
  return process::run(
             shell("for i in $(seq 200); do grep -q . /proc/" + pid + "/cmdline || exit 0; sleep 0.05; done; exit 1"))
      .ok();
}

TEST(Process, IsLoggedWithoutWhatMayBeASecret) {
  static std::string logged;
  const auto log_of = [](const process::Command& command) {
    activity::set_logger([](std::string_view line) { logged = line; });
    process::run(command);
    activity::set_logger(nullptr);
    return logged;
  };
  const std::map<std::string, std::string> outlines{
      {"registry login --password s3cret s3cret", "registry login"},
      {"--token s3cret --key=s3cret get pods s3cret", "get pods"},
      {"bundle --set gpu:password=s3cret", "bundle"},
      {"TOKEN=s3cret me:s3cret@host pull -ps3cret -- chart s3cret", "pull chart"},
      {"kustomize -- https://host/path?token=s3cret", "kustomize"}};
  for (const auto& [arguments, outline] : outlines) {
    EXPECT_THAT(log_of({"false", split_words(arguments), {{"TOKEN", "s3cret"}}, {}, "s3cret"}),
                testing::MatchesRegex("ran false " + outline + ": [0-9.]+ s, status 1"));
  }
  EXPECT_THAT(log_of({.program = "sleep", .arguments = {"60"}, .timeout = std::chrono::milliseconds(1)}),
              HasSubstr("stopped by the harness"));
}

TEST(Process, PassesArgumentsEnvironmentAndLargeStreamsIntact) {
  process::Command command{
      "sh", {"-c", R"(printf '%s|%s|%s' "$1" "$2" "$MINE" >&2; cat)", "sh", "", "a 'b'"}, {{"MINE", "x y"}}};
  command.input = std::string(4 << 20, 'z');
  const process::Result result = process::run(command);
  EXPECT_EQ(result.err, "|a 'b'|x y");
  EXPECT_TRUE(result.out == command.input);
}

TEST(Process, TellsAStatusFromASignal) {
  EXPECT_EQ(process::run(shell("echo why >&2; exit 9")).failure(), "exited with status 9: why");
  EXPECT_EQ(process::run(shell("kill -9 $$")).signal, 9);
  EXPECT_THAT(error_of([] { process::run({"no-such-program"}); }), StartsWith("tool-missing"));
}

TEST(Process, ATimeoutEndsTheWholeGroup) {
  process::Command command = shell("sleep 600 & echo $!; wait");
  command.timeout = std::chrono::seconds(1);
  const process::Result result = process::run(command);
  EXPECT_TRUE(result.timed_out);
  EXPECT_TRUE(ends_soon(std::string(trim(result.out))));
}

TEST(Process, RunsFromManyThreads) {
  const Strings inputs(64, "same");
  EXPECT_EQ(parallel_map(inputs,
                         [](const std::string& input) {
                           return process::output_of({"cat", {}, {}, {}, input});
                         }),
            inputs);
}

TEST(Process, SaysWhyAProgramCannotStart) {
  const TemporaryFolder folder;
  write_file(folder.path() / "text", "no program", Access::executable);
  EXPECT_THAT(error_of([&] { process::run({folder.path() / "text"}); }),
              AllOf(StartsWith("tool-failed"), HasSubstr("Exec format error")));
  EXPECT_THAT(error_of([&] { process::run({"true", {}, {}, folder.path() / "none"}); }), HasSubstr("No such file"));
}

TEST(Process, InheritsNoDescriptorBlockedSignalOrIgnoredPipe) {
  const Descriptor inheritable(::fcntl(2, F_DUPFD, 100));
  EXPECT_EQ(process::run({"test", {"-e", fmt::format("/proc/self/fd/{}", inheritable.get())}}).status, 1);
  EXPECT_THAT(process::output_of({"cat", {"/proc/self/status"}}), HasSubstr("SigBlk:\t0000000000000000"));
  const auto previous = std::signal(SIGPIPE, SIG_IGN);
  EXPECT_EQ(process::run(shell("kill -PIPE $$")).signal, SIGPIPE);
  std::signal(SIGPIPE, previous);
}

// An interrupt lasts as long as its process, so this runs in one of its own.
[[noreturn]] void exit_with_3_if_interrupted() {
  process::handle_interrupts();
  try {
    process::run(shell("kill -TERM $PPID; sleep 600"));
  } catch (const Interrupted&) {
    ::_exit(3);
  }
  ::_exit(0);
}

TEST(ProcessDeathTest, AnInterruptEndsTheWait) {
  EXPECT_EXIT(exit_with_3_if_interrupted(), testing::ExitedWithCode(3), "");
}

TEST(ProcessDeathTest, AChildDiesWithTheHarness) {
  const TemporaryFolder folder;
  process::Command command = shell("echo $$ >pid; kill -KILL $PPID; exec sleep 600");
  command.directory = folder.path();
  EXPECT_EXIT(process::run(command), testing::KilledBySignal(SIGKILL), "");
  EXPECT_TRUE(ends_soon(std::string(trim(read_file(folder.path() / "pid")))));
}

TEST(Daemon, EndsWithItsOwner) {
  const TemporaryFolder folder;
  std::string pid;
  {
    const process::Daemon daemon({"sleep", {"600"}}, folder.path() / "log");
    EXPECT_TRUE(daemon.running());
    pid = std::to_string(daemon.pid());
  }
  EXPECT_TRUE(ends_soon(pid));
}

}  // namespace
}  // namespace aicr::test
