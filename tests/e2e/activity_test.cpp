// What --verbose logs, and the status line on a terminal.
#include <fcntl.h>
#include <sys/ioctl.h>

#include <array>
#include <thread>

#include "harness/support/process/interrupt.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/stand_in_aicr.h"

namespace aicr::test {
namespace {

constexpr std::string_view erasure = "\r\x1b[K";

class PseudoTerminal {
 public:
  static constexpr unsigned short columns = 30;

  PseudoTerminal() : screen_(::posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK)) {
    ::unlockpt(screen_.get());
    const winsize size{24, columns, 0, 0};
    ::ioctl(screen_.get(), TIOCSWINSZ, &size);
    kept_open_ = Descriptor(::open(device().c_str(), O_RDWR | O_NOCTTY));
  }

  std::string device() const { return ::ptsname(screen_.get()); }

  // All that was written to it, up to `awaited` at least.
  const std::string& read_until(std::string_view awaited) {
    const auto deadline = process::Clock::now() + std::chrono::minutes(1);
    while (!contains(written_, awaited) && process::Clock::now() < deadline) {
      process::wait_for_input(screen_.get(), deadline);
      std::array<char, 4096> bytes{};
      const ssize_t size = ::read(screen_.get(), bytes.data(), bytes.size());
      if (size > 0) written_.append(bytes.data(), static_cast<std::size_t>(size));
    }
    return written_;
  }

 private:
  Descriptor screen_;
  Descriptor kept_open_;
  std::string written_;
};

class Activity : public StandInAicr {
 protected:
  process::Result resolve(const std::string& flags = "", const fs::path& program = harness_binary()) const {
    const Strings arguments = split_words("matrix " + flags);
    return process::run({program, arguments, {{"AICR_BIN", "./aicr"}, {"AICR_HARNESS_CACHE", path("cache")}}, root()});
  }

  process::Result resolve_into(const std::string& device, const std::string& term) const {
    const std::string script = R"(exec >"$1" 2>&1; "$0" recipe --service eks --aicr ./aicr; echo "status $?")";
    const std::map<std::string, std::string> environment{{"TERM", term}, {"AICR_HARNESS_CACHE", path("cache-" + term)}};
    return process::run({"sh", {"-c", script, harness_binary(), device}, environment, root()});
  }
};

TEST_F(Activity, VerboseTellsOfEachChildAndWhyAStoredResultWasNotReused) {
  const process::Result cold = resolve("--verbose");
  EXPECT_THAT(cold.err, testing::ContainsRegex("ran aicr recipe: [0-9.]+ s, status 0"));
  EXPECT_THAT(cold.err, testing::ContainsRegex("stored comparisons: [0-9]+ absent for these inputs"));
  const Strings lines = split_lines(cold.err);
  EXPECT_EQ(std::ranges::count_if(lines, [](const std::string& line) { return contains(line, " ran aicr"); }),
            take_calls().size());

  EXPECT_THAT(resolve("--verbose").err, AllOf(HasSubstr("stored comparisons: 1 reused"), Not(HasSubstr(" ran "))));
  EXPECT_THAT(resolve().err, Not(HasSubstr("stored")));
  EXPECT_EQ(resolve().out, cold.out);

  const std::string program = read_file(harness_binary(), fs::file_size(harness_binary()));
  write_file(path("other"), program + "\n", Access::executable);
  EXPECT_THAT(resolve("--verbose", path("other")).err, HasSubstr("made by another build"));
  for (const std::string& name : list_files(path("cache/comparisons"))) write("cache/comparisons/" + name, "cut sh");
  EXPECT_THAT(resolve("--verbose").err, HasSubstr("damaged"));
}

TEST_F(Activity, ATerminalGetsOneLineThatFitsAndIsErasedBeforeOtherOutput) {
  build("until [[ -e go ]]; do sleep 0.05; done");
  PseudoTerminal terminal;
  const std::jthread running([&] { resolve_into(terminal.device(), "xterm"); });
  EXPECT_THAT(terminal.read_until(" s] recipe: "), HasSubstr(" s] recipe: "));
  write("go", "");

  const std::string written = terminal.read_until("status 0");
  EXPECT_THAT(written, AllOf(HasSubstr("componentRefs:"), HasSubstr("status 0")));
  for (const std::string& piece : split(replace_all(written, erasure, "\f"), '\f')) {
    if (!piece.starts_with('[')) continue;
    EXPECT_LT(piece.size(), PseudoTerminal::columns) << piece;
    EXPECT_THAT(piece, Not(HasSubstr("\n")));
  }
}

TEST_F(Activity, NeitherADumbTerminalNorAFileGetsIt) {
  build("[[ -e slept ]] || { touch slept; sleep 1; }");
  PseudoTerminal terminal;
  const std::jthread running([&] { resolve_into(terminal.device(), "dumb"); });
  EXPECT_THAT(terminal.read_until("status 0"), AllOf(HasSubstr("status 0"), Not(HasSubstr(erasure))));
  fs::remove(path("slept"));
  resolve_into("log", "xterm");
  EXPECT_THAT(read("log"), AllOf(HasSubstr("status 0"), Not(HasSubstr(erasure))));
}

}  // namespace
}  // namespace aicr::test
