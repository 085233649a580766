#include <gtest/gtest.h>

#include "harness/support/yaml/json.h"
#include "tests/helpers/charts.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

class InstallOrder : public testing::Test, protected ChartProject {
 protected:
  static constexpr std::string_view base = "recipes/overlays/base.yaml";
  static constexpr std::string_view tuning = "recipes/components/tuning/manifests/tuning.yaml";
  static constexpr std::string_view widget = "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: w\n";

  void expect_red(const std::string& start, const std::string& words) const {
    EXPECT_EQ(with_charts("charts check").status, 1);
    EXPECT_THAT(findings("charts check"), ElementsAre(AllOf(StartsWith(start), HasSubstr(words))));
  }
  void expect_quiet() const {
    const process::Result result = with_charts("charts check --strict");
    EXPECT_EQ(result.status, 0) << result.out << result.err;
  }
};

TEST_F(InstallOrder, AMissingEdgeIsLuckInAChainAndARaceInParallel) {
  write("charts/certs-v1.2.0/templates/account.yaml",
        "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 9}\n");
  write("charts/certs-v1.2.0/templates/runtime.yaml",
        "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: fast}, handler: fast}\n");
  replace(in_gpu("templates/workload.yaml"),
          "      containers:", "      priorityClassName: high\n      runtimeClassName: fast\n      containers:");
  expect_quiet();
  replace(base, "dependencyRefs: [certs]", "dependencyRefs: []");
  EXPECT_THAT(findings("charts check"), ElementsAre(StartsWith("prerequisite-undeclared base.yaml:")));
  write("aicr-harness.yaml",
        "{apiVersion: aicr-harness/v1, kind: Policy, spec: {rules: {parallel-flux-releases: true}}}");
  expect_red("prerequisite-unordered base.yaml:",
             "needs the PriorityClass high from certs, which is not certain to come first, and likewise the "
             "RuntimeClass fast (with flux); add certs to");
}

TEST_F(InstallOrder, AChartsPrerequisiteBelongsInThePreManifests) {
  write("recipes/components/gpu/manifests/settings.yaml",
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\n");
  replace(in_gpu("templates/workload.yaml"),
          "      containers:", "      volumes: [{name: v, configMap: {name: settings}}]\n      containers:");
  replace(base, "dependencyRefs: [certs]",
          "dependencyRefs: [certs]\n      manifestFiles: [components/gpu/manifests/settings.yaml]");
  expect_red("prerequisite-unordered", "(with every deployer); move settings.yaml to preManifestFiles");
  replace(base, "manifestFiles", "preManifestFiles");
  expect_quiet();
}

TEST_F(InstallOrder, HelmfileMustBeToldOfAChartThatUsesItsOwnCrd) {
  write(in_gpu("crds/widget.yaml"), widget_crd("size: {type: integer}"));
  write(in_gpu("templates/widget.yaml"), widget);
  expect_red("compared-before-crd registry.yaml:", "(with helmfile); set hasSelfRefCRDs: true for gpu");
  replace("recipes/registry.yaml", "  - name: gpu\n", "  - name: gpu\n    hasSelfRefCRDs: true\n");
  expect_quiet();
}

TEST_F(InstallOrder, AChartVersionIsNoLabelUnderFlux) {
  replace(tuning, "  name: tuning\n", "  name: tuning\n  labels:\n    chart: v{{ .Chart.Version }}\n");
  expect_red("deployer-differs tuning.yaml:7", "becomes 'v0.1.0+");
  replace(tuning, ".Chart.Version", R"(.Chart.Version | replace "+" "_")");
  expect_quiet();
}

TEST_F(InstallOrder, HelmsDefaultIsNotAicrs) {
  add(tuning, "  text: |\n    with no line end");
  replace(tuning, "$values.profile | quote", "$values.profile | default true | quote");
  expect_quiet();
  replace("recipes/overlays/eks-training.yaml", "profile: fast", "profile: false");
  expect_red("deployer-differs", R"(data.profile of ConfigMap tuning is "false" when aicr renders its manifest)");
}

TEST_F(InstallOrder, ANameThatFluxChangesMattersWhereAnotherComponentUsesIt) {
  write("charts/certs-v1.2.0/templates/service.yaml",
        "apiVersion: v1\nkind: Service\nmetadata:\n  name: {{ .Release.Name }}\n");
  expect_quiet();
  replace(gpu_values, "mode: shared", "mode: https://certs.certs.svc");
  EXPECT_THAT(findings("charts check"), ElementsAre(AllOf(StartsWith("deployer-renames"), HasSubstr("certs-certs"),
                                                          HasSubstr("a value of gpu uses that name (with flux)"))));
}

TEST_F(InstallOrder, TwoReleasesMayNotMakeOneObject) {
  write(in_gpu("templates/settings.yaml"), "{apiVersion: v1, kind: ConfigMap, metadata: {name: tuning}}\n");
  expect_quiet();
  replace("recipes/registry.yaml", "defaultNamespace: tuning", "defaultNamespace: gpu");
  expect_red("object-made-twice tuning.yaml:3", "gpu and tuning both make ConfigMap gpu/tuning");
}

TEST_F(InstallOrder, ALastingObjectIsNoHookButAJobMayBe) {
  const std::string hook = "  annotations: {helm.sh/hook: 'post-install,post-upgrade'}\n";
  write(in_gpu("crds/widget.yaml"), widget_crd("size: {type: integer}"));
  write(in_gpu("templates/hook.yaml"), "apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: j\n" + hook);
  expect_quiet();
  write(in_gpu("templates/hook.yaml"), std::string(widget) + hook);
  expect_red("lasting-hook",
             "Widget w of gpu v2.0.0 is meant to last, but it is a Helm hook, and each upgrade deletes it");
}

TEST_F(InstallOrder, AnObjectNeedsItsNamespace) {
  replace(tuning, "{{ .Release.Namespace }}", "elsewhere");
  expect_red("prerequisite-missing tuning.yaml:6",
             "needs the Namespace elsewhere, which no release of the recipe makes");
}

TEST_F(InstallOrder, TheResultHoldsEachRecipesWaves) {
  const Value report = yaml::read_json(with_charts("charts check --format json").out);
  const Values& orders = report["installOrder"].items();
  ASSERT_EQ(orders.size(), 2U);
  EXPECT_EQ(orders.back()["recipes"], data("[eks-training]"));
  EXPECT_EQ(orders.back()["waves"]["helm"], data("[[certs], [gpu], [tuning]]"));
  EXPECT_EQ(orders.back()["waves"]["helmfile"], data("[[certs], [tuning], [gpu]]"));
}

TEST_F(InstallOrder, QualifyTellsAFaultOfLintAndTheChartsOnceAndOneWaiverCoversBoth) {
  replace(tuning, "metadata:\n", "metadata:\n  annotations: {helm.sh/hook: post-install}\n");
  const std::string text = with_charts("qualify --all").out;
  EXPECT_EQ(text.find("[lasting-hook]"), text.rfind("[lasting-hook]"));
  EXPECT_THAT(text, HasSubstr("[lasting-hook]"));
  write("aicr-harness.yaml",
        "apiVersion: aicr-harness/v1\nkind: Policy\nspec:\n  waivers:\n"
        "    - {code: lasting-hook, component: tuning, reason: Known., removeWhen: Mended.}\n"
        "    - {code: image-short-name, component: tuning, reason: Known., removeWhen: Mended.}\n");
  const auto codes = [&] { return codes_in(yaml::read_json(with_charts("qualify --format json").out)); };
  EXPECT_THAT(codes(), AllOf(Not(Contains("lasting-hook")), Contains("stale-waiver")));
  add(tuning,
      "---\n{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: "
      "'busybox:1.37'}]}}\n");
  EXPECT_THAT(codes(), Not(testing::AnyOf(Contains("image-short-name"), Contains("stale-waiver"))));
}

TEST_F(InstallOrder, LintsGuessAboutAChartYieldsToItsObjects) {
  write("recipes/components/gpu/manifests/names.yaml",
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: unmounted}\n");
  overlay("aks",
          "criteria: {service: aks}\ncomponentRefs:\n"
          "  - {name: gpu, overrides: {label: unmounted}, manifestFiles: [components/gpu/manifests/names.yaml]}");
  EXPECT_THAT(codes_in(harness_json({"lint"})), Contains("prerequisite-unordered"));
  const auto codes = [&] { return codes_in(yaml::read_json(with_charts("qualify --format json").out)); };
  EXPECT_THAT(codes(), Not(Contains("prerequisite-unordered")));
  fs::remove_all(path(gpu_chart));
  EXPECT_THAT(codes(), Contains("prerequisite-unordered"));
}

}  // namespace
}  // namespace aicr::test
