#include "harness/verdict/evidence/evidence.h"

#include <cstdlib>

#include "harness/verdict/evidence/remembered.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

using evidence::Key;

class EvidenceStore : public testing::Test {
 protected:
  void SetUp() override { ::setenv("AICR_HARNESS_CACHE", folder_.path().c_str(), 1); }
  void TearDown() override { ::setenv("AICR_HARNESS_CACHE", earlier_.c_str(), 1); }

  const fs::path& cache() const { return folder_.path(); }

 private:
  fs::path earlier_ = cache_folder();
  TemporaryFolder folder_;
};

TEST_F(EvidenceStore, KeysFollowDataAndNotLines) {
  const std::string key = Key().add("nodes", data("{a: 1, b: x}")).str();
  EXPECT_EQ(Key().add("nodes", data("# A comment.\nb: x\na: 1")).str(), key);
  EXPECT_NE(Key().add("nodes", data("{a: '1', b: x}")).str(), key);
  EXPECT_NE(Key().add("charts", data("{a: 1, b: x}")).str(), key);
  EXPECT_NE(Key().add("a", "1\nb 2").str(), Key().add("a", "1").add("b", "2").str());
}

TEST_F(EvidenceStore, KeepsEachKeyAndCheckApart) {
  const evidence::Store store("kwok");
  EXPECT_FALSE(store.knows("eks"));
  store.put("eks", "real", data("{problems: [wrong-node]}"));
  store.put("eks", "stand-in", data("{problems: []}"));
  EXPECT_EQ(store.get("real"), data("{problems: [wrong-node]}"));
  EXPECT_FALSE(store.get("other").exists());
  EXPECT_TRUE(store.knows("eks"));
  EXPECT_FALSE(store.knows("aks"));
  EXPECT_FALSE(evidence::Store("gpu").get("real").exists());
}

TEST_F(EvidenceStore, BelievesNoDamagedEntry) {
  const evidence::Store store("kwok");
  store.put("eks", "key", data("{pods: 1}"));
  for (const std::string& name : list_files(cache()))
    write_file(cache() / name, replace_all(read_file(cache() / name), "pods", "pots"));
  EXPECT_FALSE(store.get("key").exists());
  store.put("eks", "key", data("{pods: 2}"));
  EXPECT_EQ(store.get("key"), data("{pods: 2}"));
}

class RememberedFindings : public EvidenceStore {
 protected:
  evidence::Outcome ask(const Finding& finding) {
    const auto work = [&] {
      ++runs;
      return evidence::Outcomes{{{finding}, data("{pods: 2}")}};
    };
    return evidence::remembered("key", work).at(0);
  }

  int runs = 0;
};

TEST_F(RememberedFindings, ComeBackWhole) {
  write_file(cache() / "values.yaml", "a: 1\r\nb: 2\r\n");
  const Finding found{.code = "wrong-node",
                      .severity = Severity::warning,
                      .where = {read_source(cache() / "values.yaml"), 2, 4},
                      .message = "two\nlines",
                      .recipes = {"eks"},
                      .advice = "mend it",
                      .other_places = {{make_source("rendered", "c: 3\n"), 1, 1}, {}},
                      .former_names = {{"old-code", "old subject"}},
                      .group = {"all", "they are wrong", "mend them", {"one"}},
                      .follows_from = {"daemonset-no-nodes", "agent"}};
  ask(found);
  const evidence::Outcome outcome = ask({});
  EXPECT_EQ(runs, 1);
  EXPECT_EQ(outcome.data, data("{pods: 2}"));
  const Finding& kept = outcome.findings.at(0);
  EXPECT_EQ(kept.code, found.code);
  EXPECT_EQ(kept.severity, found.severity);
  EXPECT_EQ(kept.text(), found.text());
  EXPECT_EQ(kept.where.str(), found.where.str());
  EXPECT_EQ(kept.where.column, 4U);
  EXPECT_EQ(kept.where.line_text(), "b: 2");
  EXPECT_EQ(kept.other_places.at(0).line_text(), "c: 3");
  EXPECT_FALSE(kept.other_places.at(1).known());
  EXPECT_EQ(kept.former_names.at(0).subject, "old subject");
  EXPECT_EQ(kept.group.members, found.group.members);
  EXPECT_EQ(kept.follows_from.code, "daemonset-no-nodes");
}

TEST_F(RememberedFindings, AreFoundAgainOnceTheirFileChanges) {
  const fs::path file = cache() / "profile.yaml";
  write_file(file, "a: 1\n");
  ask({.code = "wrong-node", .where = {read_source(file), 1, 1}});
  write_file(file, "# A comment.\na: 1\n");
  EXPECT_EQ(ask({.code = "wrong-node", .where = {read_source(file), 2, 1}}).findings.at(0).where.line, 2U);
}

TEST_F(RememberedFindings, DoNotIncludeAToolsFailure) {
  ask({.code = "render-failed"});
  ask({.code = "render-failed"});
  EXPECT_EQ(runs, 2);
}

}  // namespace
}  // namespace aicr::test
