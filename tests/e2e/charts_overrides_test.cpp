// What `charts check` learns from a chart's own defaults and notes.
#include "tests/helpers/charts.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

class ChartsOverrides : public testing::Test, protected ChartProject {
 protected:
  Strings check() const { return findings("charts check"); }

  // The chart gains these defaults, and a template that reads each top-level key of them.
  void offer(std::string_view defaults) const {
    add(in_gpu("values.yaml"), defaults);
    std::string text = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: config}\ndata:\n";
    for (const std::string& key : data(defaults).keys())
      text += fmt::format("  {0}: {{{{ toJson .Values.{0} | quote }}}}\n", key);
    write(in_gpu("templates/config.yaml"), text);
  }

  void set(std::string_view values) const { write(gpu_values, values); }
};

TEST_F(ChartsOverrides, FindsAKeyThatOnlyTheDefaultsHave) {
  add(in_gpu("values.yaml"), "  timeout: 10\n  retries: 1\n");
  write(in_gpu("templates/config.yaml"),
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata:\n{{- with .Values.agent }}"
        "{{ if eq .mode \"rare\" }}\n  a: '{{ .retries }}'\n{{- end }}{{ end }}\n");
  set("agent: {retries: 2}\n");
  EXPECT_THAT(check(), IsEmpty());
  set("agent: {timeout: 20}\n");
  EXPECT_THAT(check(),
              ElementsAre(HasSubstr("does not read agent.timeout: 20, although its values.yaml lists the key")));
  EXPECT_EQ(with_charts("charts check").status, 1);
}

TEST_F(ChartsOverrides, FindsAKeyThatTheNotesCallDeprecatedButNotItsSuccessor) {
  offer("installCRDs: false\ncrds: {enabled: false}\nstore: disk\n");
  write(in_gpu("templates/NOTES.txt"), R"({{- if .Values.installCRDs }}
WARNING: `installCRDs` is deprecated, use `crds.enabled` instead.
{{- end }}
{{- if eq .Values.store "tape" }}
That kind of store is deprecated.
{{- end }}
)");
  set("crds: {enabled: true}\ninstallCRDs: false\nstore: cloud\n");
  EXPECT_THAT(check(), IsEmpty());
  set("installCRDs: true\nstore: tape\n");
  EXPECT_THAT(check(), ElementsAre(AllOf(StartsWith("value-deprecated values.yaml:1"), HasSubstr("use `crds.enabled`")),
                                   StartsWith("value-deprecated values.yaml:2")));
  EXPECT_EQ(with_charts("charts check --strict").status, 1);
}

TEST_F(ChartsOverrides, ReadsDeprecationInACommentOfTheDefaults) {
  offer("# Deprecated: use port.\naddress: a\n# It replaces address, which is deprecated.\nport: 1\n");
  set("port: 2\n");
  EXPECT_THAT(check(), IsEmpty());
  set("address: b\n");
  EXPECT_THAT(check(), ElementsAre(HasSubstr("calls address deprecated: \"Deprecated: use port.\"")));
}

TEST_F(ChartsOverrides, FindsAVersionBehindTheDefaultOrTheAppVersion) {
  add(in_gpu("Chart.yaml"), "appVersion: v0.5.20\n");
  offer("copy: {version: v2.5.1}\nimage: {repository: example.com/agent, tag: ''}\n");
  set("copy: {version: v2.6}\nimage: {tag: v0.5.20}\n");
  EXPECT_THAT(check(), IsEmpty());
  set("copy: {version: v2.5}\nimage: {tag: v0.5.3}\n");
  EXPECT_THAT(check(), ElementsAre(HasSubstr("defaults to copy.version: v2.5.1, and our v2.5 is older"),
                                   HasSubstr("defaults to image.tag: v0.5.20, and our v0.5.3 is older")));
}

TEST_F(ChartsOverrides, AdvisesNoRaiseOfWhatAHoldOrARuleKeeps) {
  offer("driver: {version: 595.1.1}\n");
  set("driver: {version: 580.1.1}\n");
  const auto rule_from = [&](const std::string& version) {
    write("rules/team.yaml",
          "apiVersion: aicr-harness/v1\nkind: Rules\nrules:\n- name: mine\n  says: too new\n  advice: wait\n"
          "  when: atLeast(values.gpu.driver.version, '" +
              version + "')\n");
  };
  rule_from("600");
  EXPECT_THAT(check(), ElementsAre(StartsWith("override-holds-back")));
  rule_from("590");
  EXPECT_THAT(check(), IsEmpty());
  EXPECT_THAT(with_charts("charts check --all").out, AllOf(HasSubstr("a rule keeps it"), Not(HasSubstr("raise"))));

  fs::remove_all(path("rules"));
  write("aicr-harness.yaml",
        "apiVersion: aicr-harness/v1\nkind: Policy\nspec:\n  pins:\n    holds:\n"
        "    - {component: gpu, path: driver.version, version: 580.1.1, reason: It hangs, removeWhen: mended}\n");
  const process::Result held = with_charts("charts check --all --strict");
  EXPECT_EQ(held.status, 0);
  EXPECT_THAT(held.out, AllOf(HasSubstr("It hangs"), Not(HasSubstr("raise"))));
}

TEST_F(ChartsOverrides, AWarmCacheGivesWhatAnEmptyOneDoesAfterEachKindOfEdit) {
  offer("driver: {version: 595.1.1}\n");
  const std::string policy =
      "apiVersion: aicr-harness/v1\nkind: Policy\nspec:\n  pins:\n    holds:\n"
      "    - {component: gpu, path: driver.version, version: 580.1.1, reason: It hangs, removeWhen: mended}\n";
  const std::vector<std::pair<std::string, std::string>> edits{
      {std::string(gpu_values), "driver: {version: 580.1.1}\ntypo: 1\n"},
      {std::string(gpu_values), "# A comment.\ndriver: {version: 580.1.1}\ntypo: 1\n"},
      {in_gpu("templates/NOTES.txt"), "{{ if .Values.driver.version }}driver.version is deprecated.{{ end }}\n"},
      {"rules/team.yaml",
       "apiVersion: aicr-harness/v1\nkind: Rules\nrules:\n- name: mine\n  says: too new\n  advice: wait\n"
       "  when: atLeast(values.gpu.driver.version, '590')\n"},
      {"aicr-harness.yaml", policy},
      {"aicr-harness.yaml", "# A comment.\n" + policy}};
  const auto report = [&] { return with_charts("charts check --all --format json").out; };
  std::string before = report();
  for (const auto& [file, text] : edits) {
    write(file, text);
    const std::string warm = report();
    EXPECT_NE(warm, before) << file;
    EXPECT_EQ(report(), warm) << file;
    fs::remove_all(path("cache/findings"));
    EXPECT_EQ(report(), warm) << file;
    before = warm;
  }
}

TEST_F(ChartsOverrides, FindsAnImagesOldNameUnderTheChartsTagButNotAMirror) {
  offer("image: {repository: example.com/new/agent, tag: v2.0.0}\n");
  set("image: {repository: mirror.example.org/team/agent}\n");
  EXPECT_THAT(check(), IsEmpty());
  set("image: {repository: example.com/old/agent, tag: v1.0.0}\n");
  EXPECT_THAT(check(), IsEmpty());
  set("image: {repository: example.com/old/agent}\n");
  EXPECT_THAT(check(), ElementsAre(StartsWith("override-outlived values.yaml:1")));
}

TEST_F(ChartsOverrides, FailsOnAShortImageNameOnlyWhereTheRuntimeRefusesIt) {
  add(in_gpu("values.yaml"), "tool: {image: 'someorg/kubectl:1.34.0'}\n");
  write(in_gpu("templates/pod.yaml"),
        "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec: {containers: [{image: '{{ .Values.tool.image }}'}]}\n");
  EXPECT_THAT(check(), ElementsAre(AllOf(StartsWith("image-short-name registry.yaml"),
                                         HasSubstr("write docker.io/someorg/kubectl at tool.image in the values"))));
  EXPECT_EQ(with_charts("charts check").status, 0);
  overlay("oke", "criteria: {service: oke}");
  EXPECT_EQ(with_charts("charts check").status, 1);
  set("tool: {image: 'docker.io/someorg/kubectl:1.34.0'}\n");
  EXPECT_THAT(check(), IsEmpty());
}

}  // namespace
}  // namespace aicr::test
