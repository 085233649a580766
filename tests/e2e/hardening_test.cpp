// Input that is far too large, saved in other ways, or met by a full disk.
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

std::string repeated(std::string_view text, std::size_t count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

class Capped : public testing::Test, protected Project {
 protected:
  process::Result under(const std::string& limits, const std::string& line) const {
    return process::run(
        {"bash", {"-c", "trap '' XFSZ; ulimit " + limits + " && exec \"$0\" " + line, harness_binary()}, {}, root()});
  }

  // 1 GB of data and 20 s of processor time.
  void expect_refusal(std::string_view file, const std::string& text, std::string_view words) const {
    const std::string original = read(file);
    write(file, text);
    const process::Result result = under("-d 1000000 -t 20", "golden check");
    EXPECT_EQ(result.status, 2) << words;
    EXPECT_THAT(result.err, AllOf(StartsWith(std::string(file)), HasSubstr(words)));
    write(file, original);
  }
};

TEST_F(Capped, OversizedYamlIsRefused) {
  constexpr std::string_view values = "recipes/components/gpu/values.yaml";
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 12; ++i)
    bomb += fmt::format("a{0}: &a{0} [{1}x]\n", i, repeated(fmt::format("*a{}, ", i - 1), 9));
  expect_refusal(values, bomb, "aliases expanded");
  expect_refusal(values, "a: " + repeated("[", 9'000'000), "levels deep");
  expect_refusal(values, repeated("# padding\n", 1'100'000), "limit of 10 MiB");
}

TEST_F(Capped, RunawayTemplatesAreRefused) {
  constexpr std::string_view manifest = "recipes/components/tuning/manifests/tuning.yaml";
  expect_refusal(manifest, R"({{define "a"}}{{template "a"}}{{end}}{{template "a"}})", "calls itself too deeply");
  expect_refusal(manifest, "{{range 1000000000}}{{range 1000000000}}{{end}}{{end}}", "runs for too long");
  expect_refusal(manifest, "{{range 1000000}}" + repeated("text ", 100) + "{{end}}", "writes too much");
  expect_refusal(manifest, "{{range 1000000}}" + repeated("\n", 100) + "{{end}}", "writes too much");
  expect_refusal(manifest, R"({{$s := "x"}}{{range 64}}{{$s = print $s $s}}{{end}})", "too much text");
  expect_refusal(manifest, "{{" + repeated("(", 100'000) + "}}", "nests too deeply");
  expect_refusal(manifest, repeated("# padding\n", 110'000), "over 1 MiB");
}

TEST_F(Capped, AHugeMatrixIsRefused) {
  for (int i = 0; i < 60; ++i)
    overlay(fmt::format("o{}", i),
            fmt::format("criteria: {{service: s{0}, accelerator: a{0}, os: o{0}, platform: p{0}}}", i));
  const process::Result result = under("-d 1000000 -t 20", "matrix");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("combinations"));
}

TEST_F(Capped, AFullDiskOrAKillLosesNothing) {
  use_own_recipes();
  harness({"golden", "update"});
  commit("Start");
  // No file may grow past 2 KB, which the first goldens do not and later ones do.
  EXPECT_EQ(under("-f 2", "pins bump gpu-operator v99.0.0").status, 3);
  EXPECT_EQ(git({"status", "--porcelain"}), "");
  ASSERT_EQ(harness({"pins", "bump", "gpu-operator", "v99.0.0"}).status, 0);
  commit("Bump");
  EXPECT_EQ(under("-f 2", "golden update --format json").status, 3);
  EXPECT_EQ(git({"status", "--porcelain"}), "");
  // Here the same limit kills it in the middle of a write.
  EXPECT_NE(
      process::run(
          {"bash", {"-c", "ulimit -c 0 -f 2 && exec \"$0\" golden update --format json", harness_binary()}, {}, root()})
          .signal,
      0);
  EXPECT_EQ(git({"status", "--porcelain", "--untracked-files=no"}), "");
  EXPECT_EQ(harness({"golden", "update"}).status, 0);
  EXPECT_THAT(git({"status", "--porcelain"}), Not(HasSubstr("??")))
      << "the next update clears what the killed one staged";
}

TEST(SavedOtherwise, EveryFileGivesTheSameResultOrNamesItsEncoding) {
  const Project project;
  project.write("aicr-harness.yaml", "apiVersion: aicr-harness/v1\nkind: Policy\nspec:\n  waivers: []\n");
  project.write("scenarios/golden/default.yaml", read_file(source_root() / "scenarios/golden/default.yaml"));
  project.harness({"golden", "update"});
  const fs::path moved = project.path("d\u00E9j\u00E0 vu");
  fs::create_directory(moved);
  for (const char* name : {"recipes", "golden", "scenarios", "aicr-harness.yaml"})
    fs::rename(project.path(name), moved / name);
  const Strings qualify{"qualify", "--recipes", moved};
  const process::Result clean = project.harness(qualify);
  EXPECT_THAT(clean.out, HasSubstr("goldens  passed"));

  for (const std::string& name : list_files(moved))
    write_file(moved / name, "\xEF\xBB\xBF" + replace_all(read_file(moved / name), "\n", "  \r\n"));
  EXPECT_EQ(project.harness(qualify).out, clean.out);

  for (const char* name : {"recipes/registry.yaml", "recipes/components/gpu/values.yaml",
                           "scenarios/golden/default.yaml", "aicr-harness.yaml"}) {
    const std::string original = read_file(moved / name);
    write_file(moved / name, std::string("\xFF\xFE"
                                         "a\0:\0",
                                         6));
    const process::Result refused = project.harness(qualify);
    EXPECT_THAT(refused.out + refused.err, HasSubstr(fmt::format("{}:1: error: the file is UTF-16", name)));
    write_file(moved / name, original);
  }
}

TEST(Layering, IsCheckedAndCanFail) {
  const Project project;
  project.write("harness/low/CMakeLists.txt", "aicr_module(USES fmt::fmt)\n");
  project.write("harness/high/CMakeLists.txt", "aicr_module(USES aicr_low)\n");
  project.write("harness/high/a.cpp", "#include \"harness/low/a.h\"\n");
  const process::Command check{source_root() / "ci/check-layers.sh", {project.root()}};
  EXPECT_EQ(process::run(check).status, 0);
  project.write("harness/low/a.h", "#include \"harness/high/a.h\"\n");
  EXPECT_THAT(process::run(check).err, StartsWith("harness/low/a.h:1: low includes high"));
  project.write("harness/checks/late/CMakeLists.txt", "aicr_module(USES fmt::fmt)\n");
  project.write("harness/support/early/CMakeLists.txt", "aicr_module(USES aicr_late)\n");
  EXPECT_THAT(process::run(check).err, HasSubstr("uses harness/checks/late, which is of a later group"));
}

}  // namespace
}  // namespace aicr::test
