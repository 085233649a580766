// `images sync` on what real repositories hold: scripts, variants, Kustomize and links.
#include "harness/versions/images/shell_variables.h"
#include "harness/versions/images/sync.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

// "?" where only running would tell.
std::string shell_value(const std::string& script, const char* file = "list.sh") {
  for (const images::shell::Variable& variable : images::shell::read_variables(make_source(file, script))) {
    if (variable.name == "X") return variable.value.value_or("?");
  }
  return "unset";
}

TEST(ShellVariables, AreReadAsTheShellWouldLeaveThem) {
  for (const char* script : {"X=v1",
                             "export X='v1' # it's",
                             "readonly A=1 X=v$A",
                             "declare -r X=\"${X:-v1}\"",
                             "A=v1; X=\"${X:-${A}}\"",
                             "X=v1\nX=${X:-v0}",
                             "X=v0\nX=v1",
                             ": \"${X:=v1}\"",
                             "X=\nX=${X:-v1}",
                             "A=v1-ubi9\nX=${A%-ubi9}",
                             "X=\\\nv1",
                             "[ -z \"$X\" ] && X=v1",
                             "[[ -n ${X:-} ]] ||\n X=v1",
                             "if [ -z \"${X:-}\" ]; then\n X=v1\nfi",
                             "X=v1\nX=v0 make",
                             "X=v1\ncat <<'E'\nX=v0 it's\nE\n",
                             "f() {\n local X=v0\n}\nX=v1",
                             "D=\"$(cd \"$(dirname \"$0\")\" && pwd)\"\nX=v1",
                             "case $1 in\n a) B=1;;\nesac\nX=v1",
                             "X=v1\necho \"\nX=v0\n\""})
    EXPECT_EQ(shell_value(script), "v1") << script;
  EXPECT_EQ(shell_value("A ?= v1\nA ?= v0\nX := $(A)\nall:\n\tX=v0 it's\n", "versions.mk"), "v1");
}

TEST(ShellVariables, AreUnknownWhereOnlyRunningWouldTell) {
  for (const char* script : {"X=$(git describe)", "X=`date`", "X=$FROM_OUTSIDE", "A=$(a)\nX=${A:-v1}", "X=v1\nX+=-a",
                             "X=v1\nif [ -f a ]; then X=v2; fi", "X=v1\ntrue && X=v2", "X=v1\nf() { X=v2; }",
                             "A=v1.2\nX=${A%.*}", "if [ -z \"$X\" ] && false; then X=v1; fi"})
    EXPECT_EQ(shell_value(script), "?") << script;
  std::string doubling = "X=a\n";
  for (int i = 0; i < 64; ++i) doubling += "X=$X$X\n";
  EXPECT_EQ(shell_value(doubling), "?");
  EXPECT_THAT(error_of([] { shell_value("A=1\nX=\"${A\n"); }), StartsWith("bad-version-list list.sh:2"));
}

class RepositorySync : public testing::Test, protected Project {
 protected:
  // The new text and then the warnings' codes, or the first problem's code.
  std::string synced(const std::string& list, const std::string& text, const Values& mappings = {}) const {
    write("a.yaml", text);
    const images::Sync sync = images::plan_sync(images::read_version_list(make_source("list", list), mappings),
                                                {read_source(path("a.yaml"))});
    if (!sync.problems.empty()) return sync.problems.front().code.str();
    std::string outcome = sync.edits.empty() ? text : sync.edits.front().after;
    for (const Finding& doubt : sync.doubts) outcome += doubt.code;
    return outcome;
  }
};

TEST_F(RepositorySync, ReportsAndLeavesWhatOnlyLooksLikeAnImage) {
  for (const std::string line :
       {"run: kubectl logs deploy/api:web\n", "run: kubectl logs deployment.apps/api:web\n",
        "run: kubectl set image ds/api:web\n", "peer: api:http\n", "target: {{ .Release.Namespace }}/api:web\n"})
    EXPECT_EQ(synced("api: v2", "image: api:v1\n" + line), "image: api:v2\n" + line + "image-doubtful");
  for (const std::string line :
       {"run: docker pull api:v1\n", "args: [--helper-image=api:v0]\n", "env:\n- name: API_IMAGE\n  value: api:v0\n"})
    EXPECT_EQ(synced("api: v2", "image: api:v1\n" + line),
              "image: api:v2\n" + replace_all(replace_all(line, "v0", "v2"), "v1", "v2"));
  EXPECT_EQ(synced("api: v2\ntool: v3 # images-sync: ignore", "image: api:v1"), "image: api:v2");
  const std::string marked = "- image: api:v0 # images-sync: ignore\n# images-sync: ignore\n- image: api\n";
  EXPECT_EQ(synced("api: v2", marked + "- image: api:v1\n"), marked + "- image: api:v2\n");
}

TEST_F(RepositorySync, MapsAScriptsVariablesToImages) {
  const std::string list =
      "#!/bin/sh\nHUB=${HUB:-r.io/team}\nAPP_VERSION=${APP_VERSION:-v2}\nL2WAIT_TAG=$APP_VERSION\n"
      "BASE=v2\nDB_IMAGE=$HUB/store:$BASE\nCOMMIT_TAG=$(git describe)\n";
  const std::string text = "- image: r.io/agent:v1\n- image: r.io/l2-wait:v1\n- image: r.io/team/store:v1\n";
  const std::string all = replace_all(text, "v1", "v2");
  EXPECT_EQ(synced(list, text), replace_all(all, "agent:v2", "agent:v1") + "variable-unmatched");
  EXPECT_EQ(synced(list, text, {"APP_VERSION=agent"}), all);
  EXPECT_EQ(synced(replace_all(list, ":-v2}", ":-v2} # images-sync: agent"), text), all);
  EXPECT_EQ(synced(list, text, {"APP_VERSION=agent,gone"}), "image-not-found");
  EXPECT_EQ(synced(list, text, {"COMMIT_TAG=agent"}), "image-version-unknown");
  EXPECT_EQ(synced(list, "image: r.io/other:v1\n"), "image-not-found");
  EXPECT_THAT(error_of([&] { synced(list, text, {"AP_VERSION=agent"}); }), HasSubstr("did you mean 'APP_VERSION'"));
  EXPECT_EQ(synced("A_IMAGE=r.io/agent\nA_TAG=v2\n", "image: r.io/agent:v1\n"), "image: r.io/agent:v2\n");
}

TEST_F(RepositorySync, FailsACheckWhileALikelyImageIsUnmapped) {
  write("list.sh", "TEAM_DB_TAG=${TEAM_DB_TAG:-v1}\nGO_VERSION=1.26\nTEAM_APP_VERSION=v2\n");
  write("a.yaml", "- image: r.io/team-db:v1\n- image: r.io/team-agent:v2\n- image: r.io/team-agent:v1\n");
  const process::Result result = harness({"images", "sync", "list.sh", "a.yaml", "--check"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("--map TEAM_APP_VERSION=team-agent"));
  EXPECT_EQ(harness({"images", "sync", "list.sh", "a.yaml", "--check", "--map", "TEAM_APP_VERSION=ignore"}).status, 0);
}

TEST_F(RepositorySync, KeepsEachVariant) {
  EXPECT_EQ(synced("r.io/d: op-v2.0", "image: r.io/d:op-v1.0-fips\n"), "image: r.io/d:op-v2.0-fips\n");
  const std::string text = "- image: r.io/d:1.0-ubuntu22.04\n- image: r.io/d:1.0-rhel9\n";
  EXPECT_EQ(synced("r.io/d: 2.0", text), replace_all(text, "1.0", "2.0"));
  EXPECT_EQ(synced("r.io/d: [2.0-rhel9, 3.0-ubuntu22.04]", text),
            "- image: r.io/d:3.0-ubuntu22.04\n- image: r.io/d:2.0-rhel9\n");
  EXPECT_EQ(synced("r.io/d: 2.0-rhel9", text), "image-variant-not-listed");
  EXPECT_EQ(synced("r.io/d: 2.0-distroless", "image: r.io/d:1.0-ubi9\n"), "image: r.io/d:2.0-distroless\n");
  EXPECT_EQ(synced("r.io/d: 2.0", "image: r.io/d:2.0-rc.1\n"), "image: r.io/d:2.0\n");
  const auto digest = [](char c) { return "@sha256:" + std::string(64, c); };
  EXPECT_EQ(synced("r.io/d: 2.0" + digest('c'), "image: r.io/d:1.0-rhel9" + digest('a')), "image-digest-stale");
  EXPECT_EQ(synced("r.io/d: 2.0" + digest('c'), "- image: r.io/d" + digest('a') + "\n- image: r.io/d" + digest('b')),
            "image-variant-not-listed");
}

TEST_F(RepositorySync, NeedsNoTagInABaseIfEveryOverlaySetsIt) {
  write("list.yaml", "r.io/app: v2\n");
  write("k/base/pod.yaml", "image: r.io/app\n");
  write("k/base/kustomization.yaml", "resources: [pod.yaml]\n");
  write("k/prod/kustomization.yaml", "resources: [../base/]\nimages:\n- name: r.io/app\n  newTag: v1\n");
  write("k/dev/kustomization.yaml", "resources: [../base]\n");
  EXPECT_THAT(harness({"images", "sync", "list.yaml", "k"}).out, HasSubstr("k/base/pod.yaml:1"));
  EXPECT_EQ(harness({"images", "sync", "list.yaml", "k", "--exclude", "dev"}).status, 0);
  EXPECT_THAT(read("k/prod/kustomization.yaml"), HasSubstr("newTag: v2"));
  EXPECT_EQ(read("k/base/pod.yaml"), "image: r.io/app\n");
}

TEST_F(RepositorySync, FollowsLinkedFoldersOnceAndNotUpwards) {
  write("list.yaml", "r.io/app: v2\n");
  write("common/pod.yaml", "image: r.io/app:v1\n");
  write("elsewhere/pod.yaml", "image: r.io/app:v1\n");
  write("charts/README", "");
  for (const char* link : {"charts/a", "charts/b", "common/self"})
    fs::create_directory_symlink("../common", path(link));
  fs::create_directory_symlink("..", path("charts/up"));
  EXPECT_THAT(harness({"images", "sync", "list.yaml", "charts"}).out, HasSubstr("changed 1 line in 1 file"));
  EXPECT_EQ(read("common/pod.yaml"), "image: r.io/app:v2\n");
}

}  // namespace
}  // namespace aicr::test
