#include <atomic>

#include "harness/support/base/credentials.h"
#include "harness/support/base/files.h"
#include "harness/support/base/hash.h"
#include "harness/support/base/memo.h"
#include "harness/support/base/parallel.h"
#include "harness/support/base/wording.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

TEST(Wording, CountsListsAndSuggests) {
  EXPECT_EQ(count_of(12599, "query"), "12,599 queries");
  EXPECT_EQ(count_of(2, "overlay"), "2 overlays");
  EXPECT_EQ(some_of({"a", "b", "c"}, 2), "a, b and 1 more");
  EXPECT_EQ(nearest("acclerator", {"intent", "accelerator"}), "accelerator");
  EXPECT_EQ(nearest("zebra", {"intent", "accelerator"}), "");
  EXPECT_EQ(shorten("ab\u00E9\u00E9\u00E9", 6), "ab...");
}

TEST(Text, KeepsUsersTextAsText) {
  EXPECT_EQ(shell_quote("a'$(b)"), R"('a'\''$(b)')");
  EXPECT_EQ(markdown_text("a|<b>\n"), R"(a\|\<b\> )");
  EXPECT_FALSE(stays_inside("a/../../b"));
  EXPECT_FALSE(stays_inside("/a"));
  EXPECT_TRUE(stays_inside("a/..b"));
}

TEST(Hash, IsSha256) {
  EXPECT_EQ(sha256_hex("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(FileTransaction, ChangesNothingUntilItCommits) {
  const TemporaryFolder folder;
  write_file(folder.path() / "a", "old");
  {
    FileTransaction abandoned;
    abandoned.write(folder.path() / "a", "new");
    EXPECT_THAT(error_of([&] { abandoned.write(folder.path() / "a/b", ""); }), StartsWith("write-failed"));
  }
  EXPECT_EQ(read_file(folder.path() / "a"), "old");
  EXPECT_THAT(list_files(folder.path()), ElementsAre("a"));
}

TEST(Parallel, RethrowsTheLowestFailure) {
  const auto failing = [](std::size_t i) {
    if (i % 7 == 3) fail("usage", {}, std::to_string(i));
  };
  EXPECT_EQ(error_of([&] { parallel_for(1000, failing); }), "usage : 3");
}

TEST(Parallel, AnInterruptWinsOverOtherFailuresThroughNestedLoopsAndMemos) {
  Memo<int, int> memo;
  const auto interrupting = [&](std::size_t) { memo.get(0, []() -> int { throw Interrupted(); }); };
  const auto failing = [&](std::size_t i) {
    if (i < 9) fail("usage", {}, "earlier");
    parallel_for(4, interrupting);
  };
  EXPECT_THROW(parallel_for(10, failing), Interrupted);
}

TEST(Parallel, AnInterruptStopsTheLoop) {
  std::atomic<std::size_t> begun = 0;
  const auto interrupting = [&](std::size_t) {
    ++begun;
    throw Interrupted();
  };
  EXPECT_THROW(parallel_for(100'000, interrupting), Interrupted);
  EXPECT_LE(begun, job_count());
}

TEST(Memo, ComputesEachKeyOnce) {
  Memo<std::size_t, int> memo;
  std::atomic<int> computed = 0;
  parallel_for(1000, [&](std::size_t i) { memo.get(i % 10, [&] { return ++computed; }); });
  EXPECT_EQ(computed, 10);
}

TEST(Credentials, AreHiddenInEveryUrl) {
  for (const std::string secret : {"me:pw", "token", "me:p@ss", "me:a/b", "me:%40#x"})
    EXPECT_EQ(without_credentials("see https://" + secret + "@host:8443/charts."), "see https://***@host:8443/charts.");
  for (const char* text : {"oci://host:5000/app@sha256:ab", "ssh://git@host/repo", "https://host me@example.com"})
    EXPECT_EQ(without_credentials(text), text);
  EXPECT_EQ(shorten("https://me:hunter2hunter2@example.com/charts", 20), "https://***@examp...");
}

TEST(Glob, StarsMatchAnyRunAndPartsNeverOverlap) {
  EXPECT_TRUE(glob_matches("", ""));
  EXPECT_TRUE(glob_matches("*", ""));
  EXPECT_TRUE(glob_matches("*checksum/*", "checksum/config"));
  EXPECT_TRUE(glob_matches("a**b*c", "abbc"));
  EXPECT_FALSE(glob_matches("gpu", "gpu-operator"));
  EXPECT_FALSE(glob_matches("ab*ba", "aba"));
  EXPECT_FALSE(glob_matches("a*b*b", "ab"));
}

TEST(Location, GivesItsLineInAnyOrderAndFromAnySource) {
  const SourcePtr one = make_source("one", "a\nbb\n\nccc");
  const SourcePtr other = make_source("other", "dddd\ne\n");
  Strings lines;
  for (const Location& place : std::vector<Location>{{one, 4}, {one, 2}, {other, 2}, {one, 5}, {one, 1}, {other, 3}})
    lines.emplace_back(place.line_text());
  EXPECT_THAT(lines, ElementsAre("ccc", "bb", "e", "", "a", ""));
}

}  // namespace
}  // namespace aicr::test
