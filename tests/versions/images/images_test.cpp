#include "harness/versions/images/sync.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

const std::string old_digest = "sha256:" + std::string(64, 'a');
const std::string new_digest = "sha256:" + std::string(64, 'b');

Strings found_in(std::string_view text) {
  Strings references;
  for (const images::Mention& mention : images::find_images(data(text))) references.push_back(mention.reference.str());
  return references;
}

TEST(ImageReference, TellsAPortFromATagAndKnowsDockersDefaults) {
  EXPECT_EQ(images::parse_reference("host:5000/a/b"), (images::Reference{"host:5000/a/b"}));
  EXPECT_EQ(images::parse_reference("host:5000/b:1@sha256:ff"), (images::Reference{"host:5000/b", "1", "sha256:ff"}));
  EXPECT_EQ(images::canonical_name("alpine"), "docker.io/library/alpine");
  EXPECT_EQ(images::canonical_name("index.docker.io/team/a"), "docker.io/team/a");
  EXPECT_EQ(images::canonical_name("localhost/a"), "localhost/a");
}

TEST(ImageReference, IsFoundInEveryFormAndNowhereElse) {
  EXPECT_THAT(found_in(R"(
- {image: "r.io/a:1", version: 9}
- image: {registry: r.io, repository: team/b, tag: 1.10, digest: "sha256:ff"}
- {repository: r.io/team, image: c, version: "sha256:ff"}
- {image: r.io/d, version: 0.1.2, containerSHA: "sha256:ff"}
- {initImage: "e:1", nodeImage: ubuntu}
- image: {tag: v5}
- {name: old, newName: r.io/f, newTag: v6}
- {name: chart, repository: "https://charts.example.com", version: 1.0.0}
- {repository: team/project, version: 1.0.0}
- image: {pullPolicy: Always}
)"),
              ElementsAre("r.io/a:1", "r.io/team/b:1.10@sha256:ff", "r.io/team/c@sha256:ff", "r.io/d:0.1.2@sha256:ff",
                          "e:1", ":v5", "r.io/f:v6"));
}

Strings listed(const std::string& text) {
  Strings references;
  for (const images::Wanted& wanted : images::read_version_list(make_source("list", text)))
    references.push_back(wanted.reference.str());
  return references;
}

TEST(VersionList, IsYamlOrAssignments) {
  EXPECT_THAT(
      listed("images:\n  a: 1.10\n  b: r.io/b:2\n  c: {repository: r.io/c, tag: v3}\n  d: [r.io/d:4]\n  r.io/e: 5@" +
             new_digest),
      ElementsAre("a:1.10", "r.io/b:2", "r.io/c:v3", "r.io/d:4", "r.io/e:5@" + new_digest));
  EXPECT_THAT(listed("\xEF\xBB\xBF# Pins.\r\nexport DCGM_EXPORTER_VERSION=\"4.1\" # Why.\r\n\r\nr.io/b = 2\r\nC_IMAGE "
                     "?= r.io/c:3\r\n"),
              ElementsAre("dcgm_exporter:4.1", "r.io/b:2", "r.io/c:3"));
}

TEST(VersionList, RefusesMistakesAtTheirLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"# Nothing.\n", "list: the list names no image"},
      {"a=1\nb\n", "list:2: this line has no '='"},
      {"a=1\nb=\n", "list:2: 'b' has no version"},
      {"a: 1\nb:\n", "list:2: 'b' has no version"},
      {"a=1 2\n", "list:1: '1 2' cannot be a tag"},
      {"a=1@sha256:abc\n", "list:1: 'sha256:abc' is not a digest"},
      {"a=1\nA_TAG=2\n", "list:2: 'a' is also listed on line 1"}};
  for (const auto& mistake : cases) EXPECT_THAT(error_of([&] { listed(mistake.first); }), HasSubstr(mistake.second));
}

class ImageSync : public testing::Test, protected Project {
 protected:
  images::Sync plan(const std::string& list, const std::string& text) const {
    write("chart/a.yaml", text);
    return images::plan_sync(images::read_version_list(make_source("list", list)), {read_source(path("chart/a.yaml"))});
  }

  // The new text, or the first problem.
  std::string synced(const std::string& list, const std::string& text) const {
    const images::Sync sync = plan(list, text);
    return !sync.problems.empty() ? brief(sync.problems.front()) : sync.edits.empty() ? text : sync.edits.front().after;
  }
};

TEST_F(ImageSync, UpdatesEveryForm) {
  for (const char* form :
       {"image: r.io/team/app:v1 # Why.\r\n", "image:\n  registry: r.io\n  repository: team/app\n  tag: 'v1'\n",
        "image: {repository: r.io/team/app, tag: v1}\n",
        "global: {registry: r.io}\nimage:\n  repository: team/app\n  tag: v1\n",
        "agent:\n  repository: r.io/team\n  image: app\n  version: v1\n",
        "tag: &t v1\nimage:\n  repository: r.io/team/app\n  tag: *t\n",
        "args: [--sidecar=r.io/team/app:v1, 'r.io/team/app:v1']\n", "image: >-\n  r.io/team/app:v1\n",
        "config: |\n  image:\n    repository: r.io/team/app\n    tag: v1\n",
        "name: {{ .Name }}\nimage: {{ .Values.image | default \"r.io/team/app:v1\" }}\n",
        "image: {{ .Values.registry }}/team/app:v1\n", "image: ${IMAGE:-r.io/team/app:v1}\n",
        "- image: r.io/team/app\n  {{- if .New }}\n  version: v1\n  {{- else }}\n  version: \"v1\"\n  {{- end }}\n- "
        "version: v0\n",
        "a: 1\n---\nimages:\n- name: app\n  newName: r.io/team/app\n  newTag: v1\n"})
    EXPECT_EQ(synced("r.io/team/app: v2", form), replace_all(form, "v1", "v2"));
}

TEST_F(ImageSync, MovesATagAndItsDigestTogether) {
  for (const std::string& form : {"image: r.io/app:v1@" + old_digest, "image: r.io/app@" + old_digest,
                                  "image: r.io/app\nversion: v1\ncontainerSHA: " + old_digest,
                                  "image: {repository: r.io/app, tag: 'v1@" + old_digest + "'}",
                                  "image: {repository: r.io/app, tag: v1, sha: " + old_digest.substr(7) + "}"}) {
    EXPECT_EQ(synced("r.io/app=v2@" + new_digest, form),
              replace_all(replace_all(form, "v1", "v2"), old_digest.substr(7), new_digest.substr(7)));
  }
}

TEST_F(ImageSync, LeavesNearMissesAlone) {
  const std::string others =
      "# image: redis:6\nurl: redis:6379\nname: redis\nother: {image: 'redis-exporter:6'}\nlink: "
      "https://r.io/redis:6\nlabel: example.com/redis\n";
  EXPECT_EQ(synced("redis=7", others + "image: docker.io/library/redis:6\n"),
            others + "image: docker.io/library/redis:7\n");
  EXPECT_EQ(synced("r.io/app=2", "- image: r.io/app:1\n- image: q.io/app:1\n- image: app:1\n"),
            "- image: r.io/app:2\n- image: q.io/app:1\n- image: app:1\n");
}

TEST_F(ImageSync, TakesAShortNameOnlyIfItFitsOneImage) {
  const std::string two = "- image: r.io/dcgm-exporter:1\n- image: q.io/dcgm-exporter:1\n";
  EXPECT_THAT(synced("DCGM_EXPORTER_VERSION=2", two), StartsWith("image-ambiguous list:1"));
  EXPECT_EQ(synced("DCGM_EXPORTER_VERSION=2\nq.io/dcgm-exporter=3", two),
            "- image: r.io/dcgm-exporter:2\n- image: q.io/dcgm-exporter:3\n");
}

TEST_F(ImageSync, FailsOnWhatItCannotHold) {
  EXPECT_THAT(synced("r.io/team/ap: v2", "image: r.io/team/app:v1"),
              AllOf(StartsWith("image-not-found list:1"), HasSubstr("did you mean 'r.io/team/app'")));
  for (const char* form :
       {"image:\n  repository: r.io/app\n  tag: ''\n", "a: b\nimage: r.io/app:{{ .Chart.AppVersion }}\n",
        "a: b\nsidecarRepo: r.io/app\nsidecarTag: v1\n"})
    EXPECT_THAT(synced("r.io/app: v2", form), StartsWith("image-version-not-found a.yaml:2")) << form;
  EXPECT_THAT(synced("r.io/app: v2", "image: r.io/app@" + old_digest), HasSubstr("has only a digest"));
  EXPECT_THAT(synced("r.io/app: v2", "image: r.io/app\nversion: v1\ncontainerSHA: " + old_digest),
              StartsWith("image-digest-stale a.yaml:2"));
  EXPECT_THAT(synced("r.io/app: v2@" + old_digest, "image: r.io/app:v1@" + old_digest),
              StartsWith("image-digest-stale"));
}

TEST_F(ImageSync, RefusesToMoveAnUnlistedImageThroughAnAlias) {
  EXPECT_THAT(
      error_of([&] { plan("r.io/a: v2", "- {repository: r.io/a, tag: &t v1}\n- {repository: r.io/b, tag: *t}\n"); }),
      HasSubstr("r.io/b shares its version"));
}

TEST_F(ImageSync, ChecksThenWritesAllOrNothing) {
  write("chart/values.yaml", "image:\n  repository: r.io/a\n  tag: v1\n");
  write("chart/templates/_pod.tpl", "image: r.io/b:v1\n");
  write("chart/versions.yaml", "r.io/a: v2\nr.io/b: v2\nr.io/gone: v2\n");
  const auto run = [&](Strings flags = {}) {
    flags.insert(flags.begin(), {"images", "sync", "chart/versions.yaml", "chart"});
    return harness(flags);
  };
  EXPECT_EQ(run().status, 1);
  replace("chart/versions.yaml", "r.io/gone: v2\n", "");
  EXPECT_THAT(run({"--check"}).out, AllOf(HasSubstr("chart/values.yaml:3: error: r.io/a"), HasSubstr("[image-stale]"),
                                          HasSubstr("images  failed")));
  EXPECT_THAT(run({"--dry-run"}).out, HasSubstr("would change 2 lines in 2 files"));
  EXPECT_THAT(read("chart/values.yaml"), HasSubstr("v1"));
  EXPECT_EQ(run().status, 0);
  EXPECT_EQ(read("chart/templates/_pod.tpl"), "image: r.io/b:v2\n");
  EXPECT_EQ(run({"--check"}).status, 0);
  EXPECT_EQ(run({"no-such-folder"}).status, 2);
}

TEST_F(ImageSync, ChangesNoFileWhenTheDiskFillsUp) {
  write("chart/a.yaml", "image: r.io/a:v1\n");
  write("chart/b.yaml", "image: r.io/a:v1\n# " + std::string(8000, 'x'));
  write("list", "r.io/a=v2\n");
  const process::Result result = process::run(
      {"sh", {"-c", R"(trap '' XFSZ; ulimit -f 4; exec "$0" images sync list chart)", harness_binary()}, {}, root()});
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.err, HasSubstr("cannot write chart/b.yaml"));
  EXPECT_EQ(read("chart/a.yaml"), "image: r.io/a:v1\n");
  EXPECT_THAT(list_folder(path("chart")), ElementsAre("a.yaml", "b.yaml"));
}

TEST_F(ImageSync, ListsEachRecipesImagesAsRendered) {
  write("recipes/components/gpu/values.yaml", "image: {repository: r.io/gpu}\n");
  replace("recipes/components/tuning/manifests/tuning.yaml", "data:\n",
          "data:\n  image: r.io/tuner:{{ $values.profile }}\n");
  EXPECT_EQ(harness_json({"images", "list"})["recipes"],
            data(R"({eks: ["r.io/gpu:<chart's>"], eks-training: ["r.io/gpu:<chart's>", "r.io/tuner:fast"]})"));
  EXPECT_THAT(harness({"images", "list", "eks"}).out, AllOf(HasSubstr("r.io/gpu"), Not(HasSubstr("tuner"))));
  EXPECT_THAT(harness({"images", "list", "eks-trainig"}).err,
              AllOf(HasSubstr("[unknown-recipe]"), HasSubstr("'eks-training'")));
}

}  // namespace
}  // namespace aicr::test
