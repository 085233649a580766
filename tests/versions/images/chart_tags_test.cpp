#include "harness/versions/images/files.h"
#include "harness/versions/images/sync.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

class ImagesOfCharts : public testing::Test, protected Project {
 protected:
  static constexpr const char* usual_values = "image:\n  repository: r.io/app\n  tag: \"\"\n";
  static constexpr const char* usual_image =
      "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}";

  void chart(const std::string& folder, const std::string& values, const std::string& image = usual_image,
             const std::string& metadata = "appVersion: \"1.0\"\n") const {
    write(folder + "/Chart.yaml", metadata);
    write(folder + "/values.yaml", values);
    write(folder + "/templates/pod.yaml",
          "labels:\n  app.kubernetes.io/version: {{ .Chart.AppVersion | default 1 }}\nimage: " + image + "\n");
  }

  // Each edit as its file and new line, or else the codes of the problems.
  Strings synced(const std::string& list) const {
    std::vector<SourcePtr> sources;
    for (const fs::path& file : images::files_below(path("top"))) sources.push_back(read_source(file));
    const images::Sync sync = images::plan_sync(images::read_version_list(make_source("list", list)), sources);
    Strings lines;
    for (const Finding& problem : sync.problems) lines.push_back(problem.code.str());
    for (const edit::FileEdit& file : sync.edits) {
      for (const edit::LineEdit& line : file.lines)
        lines.push_back(fmt::format("{} {}", fs::relative(file.path, path("top")).string(), trim(line.after)));
    }
    return lines;
  }
};

TEST_F(ImagesOfCharts, AnEmptyOrAbsentTagStandsForTheAppVersion) {
  const std::vector<std::pair<std::string, std::string>> forms{
      {usual_values, usual_image},
      {"image:\n  repository: r.io/app\n  tag:\n", usual_image},
      {"image: {registry: r.io, repository: app}\n", "{{ .Values.image.repository }}:{{ .Chart.AppVersion }}"},
      {"image: r.io/app\nimageTag: ''\n", "{{ .Values.image }}:{{ default .Chart.AppVersion .Values.imageTag }}"},
      {"agent: {repository: r.io/app, tag: ''}\n", "{{ .Values.agent.tag | default .Chart.AppVersion }}"},
      {"op: {repository: r.io, image: app, version: ''}\n", "{{ .Values.op.version | default .Chart.AppVersion }}"},
      {usual_values, "{{ .repository }}:{{ .tag | default $.Chart.AppVersion }}"}};
  for (const auto& [values, image] : forms) {
    chart("top", values, image);
    EXPECT_THAT(synced("r.io/app: '1.0'"), IsEmpty()) << values;
    EXPECT_THAT(synced("r.io/app: '1.10'"), ElementsAre("Chart.yaml appVersion: \"1.10\"")) << values;
  }
}

TEST_F(ImagesOfCharts, OnlyIfTheTemplatesSaySo) {
  chart("top", usual_values, "{{ .Values.image.repository }}:{{ .Values.image.tag | default \"latest\" }}");
  EXPECT_THAT(synced("r.io/app: '2.0'"), ElementsAre("image-version-not-found"));
  chart("top", usual_values, "{{ .Values.other.tag | default .Chart.AppVersion }}");
  EXPECT_THAT(synced("r.io/app: '2.0'"), ElementsAre("image-version-not-found"));
  chart("top", usual_values, std::string(usual_image) + "-distroless");
  EXPECT_THAT(synced("r.io/app: 2.0-distroless"), ElementsAre("image-version-not-found"));
  chart("top", usual_values, usual_image, "name: app\n");
  EXPECT_THAT(synced("r.io/app: '2.0'"), ElementsAre("image-version-not-found"));

  chart("top", usual_values, "{{ .Values.image.tag | default (printf \"v%s\" .Chart.AppVersion) }}");
  EXPECT_THAT(synced("r.io/app: v1.0"), IsEmpty());
  EXPECT_THAT(synced("r.io/app: v2.0"), ElementsAre("Chart.yaml appVersion: \"2.0\""));
  EXPECT_THAT(synced("r.io/app: '2.0'"), ElementsAre("image-version-not-found"));
}

TEST_F(ImagesOfCharts, ASubchartHasItsOwnAppVersionAndItsParentMayOverrideTheTag) {
  const std::string parent = "appVersion: '9.0'\ndependencies: [{name: sub, alias: worker}, {name: remote}]\n";
  const std::string edit_of_subchart = "charts/sub/Chart.yaml appVersion: \"2.0\"";
  chart("top/charts/sub", usual_values);
  chart("top", "worker:\n  image: {repository: r.io/app}\n", usual_image, parent);
  EXPECT_THAT(synced("r.io/app: '2.0'"), ElementsAre(edit_of_subchart));

  chart("top", "worker:\n  image:\n    tag: '0.9'\n", usual_image, parent);
  EXPECT_THAT(synced("r.io/app: '2.0'"), ElementsAre(edit_of_subchart, "values.yaml tag: '2.0'"));

  chart("top", "remote:\n  image: {repository: r.io/far, tag: ''}\n", "{{ .tag | default $.Chart.AppVersion }}",
        parent);
  EXPECT_THAT(synced("r.io/far: '2.0'"), ElementsAre("image-version-not-found"));
}

TEST_F(ImagesOfCharts, ImagesThatShareAnAppVersionMoveTogetherOrNotAtAll) {
  chart("top", "a: {image: {repository: r.io/a}}\nb: {image: {repository: r.io/b}}\n",
        "{{ .tag | default $.Chart.AppVersion }}");
  EXPECT_THAT(synced("r.io/a: '2.0'\nr.io/b: '2.0'"), ElementsAre("Chart.yaml appVersion: \"2.0\""));
  for (const char* list : {"r.io/a: '2.0'", "r.io/a: '2.0'\nr.io/b: '1.0'", "r.io/a: '2.0'\nr.io/b: '3.0'"})
    EXPECT_THAT(error_of([&] { synced(list); }), StartsWith("cannot-edit Chart.yaml:1")) << list;

  write("list.yaml", "r.io/a: '2.0'\n");
  const Value check = harness_json({"images", "sync", "list.yaml", "top", "--check"});
  EXPECT_THAT(codes_in(check), ElementsAre("image-stale"));
  EXPECT_EQ(harness({"images", "sync", "list.yaml", "top"}).status, 2);
}

TEST_F(ImagesOfCharts, AMarkedLineIsLeftOut) {
  write("top/other.yaml", "image: r.io/app:2.0\n");
  chart("top", "image:\n  repository: r.io/app\n  tag: '' # images-sync: ignore\n");
  EXPECT_THAT(synced("r.io/app: '2.0'"), IsEmpty());
  chart("top", usual_values, usual_image, "appVersion: dev # images-sync: ignore\n");
  EXPECT_THAT(synced("r.io/app: '2.0'"), IsEmpty());
}

}  // namespace
}  // namespace aicr::test
