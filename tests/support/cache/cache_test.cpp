#include "harness/support/cache/disk_cache.h"
#include "harness/support/cache/prune.h"
#include "harness/support/process/run_folder.h"
#include "harness/support/tools/tools.h"
#include "harness/support/yaml/json.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

void backdate_files(const fs::path& folder, int days) {
  for (const std::string& name : list_files(folder))
    fs::last_write_time(folder / name, fs::file_time_type::clock::now() - std::chrono::days(days));
}

TEST(DiskCaches, MakeADamagedEntryAgain) {
  const DiskCache cache("damaged");
  cache.put("key", "right");
  const fs::path entry = cache_folder() / "damaged" / list_files(cache_folder() / "damaged").at(0);
  const std::string whole = read_file(entry);
  EXPECT_EQ(cache.get("key"), "right");
  for (const std::string& damaged :
       Strings{"", replace_all(whole, "right", "wrong"), replace_all(whole, "/v1", "/v0")}) {
    write_file(entry, damaged);
    EXPECT_EQ(cache.get("key"), std::nullopt);
    EXPECT_EQ(cache.get("key", [] { return std::string("right"); }), "right");
    EXPECT_EQ(read_file(entry), whole);
  }
}

TEST(CachePrune, KeepsWhatWasReadLately) {
  const DiskCache cache("aging");
  cache.put("read", "a");
  cache.put("unread", "b");
  backdate_files(cache_folder() / "aging", 31);
  EXPECT_TRUE(cache.get("read"));
  EXPECT_EQ(prune_cache(30).removed, 1);
  EXPECT_TRUE(cache.get("read"));
  EXPECT_FALSE(cache.get("unread"));
}

// A folder in use, which AICR_HARNESS_CACHE names.
class CacheInUse : public testing::Test, protected Project {
 protected:
  void SetUp() override {
    for (const std::string& name : users_files) write("cache/" + name, "the user's");
    ::setenv("AICR_HARNESS_CACHE", path("cache").c_str(), 1);
  }
  void TearDown() override { ::setenv("AICR_HARNESS_CACHE", usual_cache.c_str(), 1); }

  Strings users_files_left() const {
    Strings left = users_files;
    std::erase_if(left, [&](const std::string& name) { return !is_file(path("cache/" + name)); });
    return left;
  }

  const fs::path usual_cache = cache_folder();
  const Strings users_files{"charts/0123456789ab/mine-1.0.0.tgz",
                            "kwok-results-v1/a/b.json",
                            "objects/ab/" + std::string(62, 'c'),
                            "renders/mine.yaml",
                            "runs/monday/claim",
                            "runs/monday/lock",
                            "runs/notes.txt",
                            "tools/etcd-3.4.16/bin/notes"};
};

TEST_F(CacheInUse, PruneRemovesOnlyEntriesAndDownloads) {
  DiskCache("renders").put("key", "content");
  const fs::path download = path("cache/charts/0123456789ab/gpu-v1.tgz");
  write_file(download, "12345");
  record_download(download, download);
  backdate_files(path("cache"), 10);
  EXPECT_EQ(prune_cache(11).removed, 0);
  EXPECT_EQ(harness({"cache", "prune", "--all", "--older-than", "3"}).status, 2);
  EXPECT_EQ(harness({"cache", "prune", "--older-than", "-1"}).status, 2);
  EXPECT_GE(harness_json({"cache", "prune", "--older-than", "9"})["removed"].as_integer(), 2);
  EXPECT_FALSE(is_file(download));
  prune_cache(0);
  EXPECT_EQ(list_files(path("cache")), users_files);
}

TEST_F(CacheInUse, RunsClearOnlyTheFoldersOfOtherRuns) {
  fs::path kept;
  {
    process::RunFolder run;
    run.keep();
    kept = run.path();
  }
  fs::copy(kept, path("cache/runs/copy"), fs::copy_options::recursive);
  EXPECT_EQ(process::clear_runs(true), 1);
  EXPECT_FALSE(is_folder(kept));
  EXPECT_TRUE(is_folder(path("cache/runs/copy")));
  EXPECT_EQ(users_files_left(), users_files);
}

TEST_F(CacheInUse, AnInstallStopsAtAFolderOfTheUsers) {
  EXPECT_THAT(error_of([] { tools::require("etcd"); }), StartsWith("tool-missing"));
  EXPECT_EQ(users_files_left(), users_files);
}

TEST(DiskCaches, KeepResultsForOneBuildAndRawOutputForAny) {
  DiskCache("builds").put("key", "result");
  EXPECT_EQ(DiskCache::of_raw_output("builds").get("key"), std::nullopt);
  DiskCache::of_raw_output("builds").put("key", "output");
  EXPECT_EQ(DiskCache("builds").get("key"), "result");
  const auto is_of_this_build = [](const std::string& name) { return name.ends_with(harness_digest().substr(0, 16)); };
  EXPECT_EQ(std::ranges::count_if(list_files(cache_folder() / "builds"), is_of_this_build), 1);
}

TEST(DiskCaches, AreForTheUserAlone) {
  const DiskCache cache("private");
  cache.put("key", "a Secret");
  const fs::path entry = cache_folder() / "private" / list_files(cache_folder() / "private").at(0);
  constexpr fs::perms users_own = fs::perms::owner_read | fs::perms::owner_write;
  EXPECT_EQ(fs::status(entry).permissions(), users_own);
  fs::permissions(entry, fs::perms::others_read, fs::perm_options::add);
  EXPECT_TRUE(cache.get("key"));
  EXPECT_EQ(fs::status(entry).permissions(), users_own);
}

}  // namespace
}  // namespace aicr::test
