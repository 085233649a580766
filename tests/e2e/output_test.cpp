// Where output goes, what a user's text can do in it, and what a killed run leaves.
#include <sys/stat.h>

#include <csignal>
#include <thread>

#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

class Output : public testing::Test, protected Project {
 protected:
  // In `script`, "$0" is the harness.
  process::Result shell(const std::string& script) const {
    return process::run({"bash", {"-c", script, harness_binary()}, {}, root()});
  }

  static bool comes_true(const std::function<bool()>& condition) {
    for (int round = 0; round < 3000 && !condition(); ++round)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    return condition();
  }
};

TEST_F(Output, ALinkStaysAndItsFileIsWritten) {
  write("site/report.md", "old\n");
  fs::create_symlink("site/report.md", path("report.md"));
  fs::create_symlink("site/new.yaml", path("dangling.yaml"));
  harness({"qualify", "--markdown", "report.md"});
  harness({"recipe", "--service", "eks", "-o", "dangling.yaml"});
  EXPECT_TRUE(fs::is_symlink(path("report.md")) && fs::is_symlink(path("dangling.yaml")));
  EXPECT_THAT(read("site/report.md"), HasSubstr("Qualification"));
  EXPECT_THAT(read("site/new.yaml"), HasSubstr("componentRefs"));

  fs::create_symlink("loop", path("loop"));
  EXPECT_THAT(harness({"recipe", "--service", "eks", "-o", "loop"}).err, HasSubstr("in a circle"));
}

TEST_F(Output, APipeOrAnOpenFileIsWrittenTo) {
  ASSERT_EQ(::mkfifo(path("pipe").c_str(), 0600), 0);
  EXPECT_THAT(shell(R"("$0" recipe --service eks -o pipe & cat pipe)").out, HasSubstr("componentRefs"));
  EXPECT_TRUE(fs::is_fifo(path("pipe")));

  // A link of the test's own stands for the device path of standard output.
  fs::create_symlink("/proc/self/fd/1", path("stdout"));
  shell(R"({ echo before; "$0" qualify --markdown stdout; } >log)");
  EXPECT_TRUE(fs::is_symlink(path("stdout")));
  EXPECT_THAT(read("log"), AllOf(StartsWith("before\n#"), HasSubstr("| resolve |"), HasSubstr("resolve  passed")));
}

TEST_F(Output, ANameFromTheTreeDoesNotFollowALinkOutOfTheBundle) {
  write("outside", "mine\n");
  ASSERT_EQ(harness({"recipe", "--service", "eks", "-o", "recipe.yaml"}).status, 0);
  ASSERT_EQ(harness({"bundle", "-r", "recipe.yaml", "-o", "out"}).status, 0);
  fs::remove(path("out/deploy.sh"));
  fs::create_symlink("../outside", path("out/deploy.sh"));
  harness({"bundle", "-r", "recipe.yaml", "-o", "out"});
  EXPECT_EQ(read("outside"), "mine\n");
}

TEST_F(Output, ANameCannotStartAWorkflowCommandOrMoveTheCursor) {
  write("recipes/overlays/x\n ::error::planted \x1b[2J ##[error].yaml", "a: [\n");
  for (const std::string format : {"text", "markdown", "github"}) {
    const process::Result run = harness({"qualify", "--format", format, "--markdown", "summary.md"});
    const std::string all = run.out + run.err + read("summary.md");
    EXPECT_THAT(all, AllOf(HasSubstr("planted"), Not(HasSubstr("\x1b")))) << format;
    for (const std::string& line : split_lines(all)) {
      if (format == "github" && (line.starts_with("::error file=") || line.starts_with("::notice title=Not"))) continue;
      EXPECT_THAT(std::string(trim(line)), AllOf(Not(StartsWith("::")), Not(HasSubstr("##[")))) << format;
    }
  }
}

TEST_F(Output, LintWritesMarkdown) { EXPECT_THAT(harness({"lint", "-t", "markdown"}).out, StartsWith("## lint: ")); }

TEST_F(Output, AMissingTemporaryFolderIsNamed) {
  commit("Start");
  const process::Result run = shell(R"(TMPDIR=$PWD/gone "$0" diff HEAD)");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.err, AllOf(HasSubstr("/gone"), HasSubstr("TMPDIR")));
}

TEST_F(Output, AKilledHarnessLeavesNoGrandchildAndNoFolder) {
  commit("Start");
  // A git that starts a child of its own and hangs, once the harness has made its temporary folder.
  write_file(path("bin/git"),
             fmt::format("#!/bin/sh\n[ -n \"$(ls \"$TMPDIR\")\" ] || exec {} \"$@\"\n"
                         "sleep 600 &\necho $! >{}\nwait\n",
                         process::find_program("git").value_or("git").string(), path("grandchild").string()),
             Access::executable);
  fs::create_directory(path("tmp"));
  const process::Daemon running(
      {harness_binary(),
       {"diff", "HEAD"},
       {{"TMPDIR", path("tmp")}, {"PATH", path("bin").string() + ":" + environment_variable("PATH")}},
       root()},
      path("log"));
  ASSERT_TRUE(comes_true([&] { return is_file(path("grandchild")) && read("grandchild").ends_with('\n'); }))
      << read("log");
  const fs::path program = fs::path("/proc") / trim(read("grandchild")) / "exe";
  ASSERT_THAT(list_folder(path("tmp")), Not(IsEmpty()));

  ::kill(running.pid(), SIGKILL);
  EXPECT_TRUE(comes_true([&] { return !is_file(program); }));
  EXPECT_TRUE(comes_true([&] { return list_folder(path("tmp")).empty(); }));
}

}  // namespace
}  // namespace aicr::test
