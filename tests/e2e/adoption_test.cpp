// Adopting the harness: the baseline, --require, layers, and what the last release stored.
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

class Adoption : public testing::Test, protected Project {
 protected:
  process::Result run(const std::string& line) const { return harness(split_words(line)); }
  void lower_floor(const std::string& name, const std::string& criteria) const {
    overlay(name, fmt::format("criteria: {}\nconstraints: [{{name: K8s.server.version, value: '>= 1.30'}}]", criteria));
  }
  // Charts whose one pod ignores its placement values.
  void write_charts() const {
    for (const auto& [name, version] : {std::pair("certs", "v1.2.0"), std::pair("gpu", "v2.0.0")}) {
      const std::string folder = fmt::format("charts/{}-{}/", name, version);
      write(folder + "Chart.yaml", fmt::format("apiVersion: v2\nname: {}\nversion: {}\n", name, version));
      write(folder + "values.yaml", "replicas: 1\n");
      write(folder + "templates/pod.yaml", R"(apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }}}
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {app: a}}
  template:
    metadata: {labels: {app: a}}
    spec:
      tolerations: [{operator: Exists}]
      containers: [{name: a, image: registry.example.com/a:1.0.0}]
)");
    }
  }
};
using OnClusterAdoption = Adoption;

TEST_F(OnClusterAdoption, ThreeCommandsGiveAGreenRunThatOnlyANewFaultTurnsRed) {
  write_charts();
  lower_floor("aks", "{service: aks}");
  for (const char* line : {"init", "baseline update --charts charts", "golden update"}) {
    const process::Result result = run(line);
    ASSERT_EQ(result.status, 0) << line << result.out << result.err;
  }
  EXPECT_THAT(read("aicr-harness-baseline.yaml"),
              AllOf(HasSubstr("floor-lowered"), HasSubstr("value-ignored"), HasSubstr("wrong-node")));
  const std::string licensed = "# Copyright Example.\n\n---\n" + read("aicr-harness-baseline.yaml");
  write("aicr-harness-baseline.yaml", licensed);
  ASSERT_EQ(run("baseline update --charts charts").status, 0);
  EXPECT_EQ(read("aicr-harness-baseline.yaml"), licensed);
  for (const char* line : {"qualify --charts charts --require charts,kwok", "lint", "charts check --charts charts",
                           "kwok test eks --charts charts"}) {
    const process::Result result = run(line);
    EXPECT_EQ(result.status, 0) << line << result.out << result.err;
    EXPECT_THAT(result.out, HasSubstr("more already in the baseline")) << line;
  }

  write("recipes/components/certs/values.yaml", "replicas: 1\nreplcas: 2\n");
  overlay("aks", "criteria: {service: aks}");
  ASSERT_EQ(run("golden update").status, 0);
  const Value report = harness_json(split_words("qualify --charts charts --require charts,kwok"));
  EXPECT_EQ(report["result"], "failed");
  Strings serious;
  Strings notes;
  for (const Value& finding : report["findings"].items()) {
    if (finding["severity"] != "note") serious.push_back(finding["message"].text());
    if (finding["code"] == "baseline-mended") notes.push_back(finding["message"].text());
  }
  EXPECT_THAT(serious, ElementsAre(HasSubstr("replcas")));
  EXPECT_THAT(notes, ElementsAre(HasSubstr("floor-lowered")));
  EXPECT_EQ(yaml::find_named(report["checks"], "kwok")["result"], "passed");
}

TEST_F(Adoption, RecipesOfManifestsAloneAreCheckedWhenEveryChartIsExcluded) {
  write_charts();
  write("aicr-harness.yaml",
        "{apiVersion: aicr-harness/v1, kind: Policy, spec: {exclusions: [{chart: certs, reason: r, removeWhen: w}]}}");
  EXPECT_EQ(run("charts check --charts charts").status, 3);
  overlay("ocp",
          "criteria: {service: ocp}\ncomponentRefs:\n  - {name: gpu, overrides: {enabled: false}}\n"
          "  - {name: certs, overrides: {enabled: false}}\n"
          "  - {name: tuning, manifestFiles: [components/tuning/manifests/tuning.yaml], overrides: {profile: fast}}");
  const process::Result result = run("charts check --charts charts");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.out, HasSubstr("not qualified"));
}

TEST_F(Adoption, ARequiredCheckMayNotBeSkipped) {
  ASSERT_EQ(run("golden update").status, 0);
  EXPECT_EQ(run("qualify --require lint").status, 0);
  EXPECT_EQ(run("qualify --require lint,gpu").status, 3);
  EXPECT_THAT(run("qualify --require kwock").err, HasSubstr("did you mean 'kwok'"));
  write("aicr-harness.yaml", "{apiVersion: aicr-harness/v1, kind: Policy, spec: {require: [kwok]}}");
  EXPECT_EQ(run("qualify").status, 3);
}

TEST_F(Adoption, ARevisionIsABaselineForEveryCheck) {
  write_charts();
  lower_floor("aks", "{service: aks}");
  ASSERT_EQ(run("golden update").status, 0);
  commit("first");
  for (const std::string line : {"lint", "charts check --charts charts", "qualify --charts charts"}) {
    EXPECT_EQ(run(line).status, 1) << line;
    EXPECT_EQ(run(line + " --baseline HEAD").status, 0) << line;
  }
  write("recipes/components/certs/values.yaml", "replcas: 2\n");
  EXPECT_EQ(run("charts check --charts charts --baseline HEAD").status, 1);
}

TEST_F(Adoption, OneBrokenRecipeStopsNeitherTheGoldensNorTheChecksOfTheOthers) {
  ASSERT_EQ(run("golden update").status, 0);
  for (const auto& [from, to] : {std::pair("tuning.yaml]", "lost.yaml]"), std::pair("base: eks", "base: lost")}) {
    const std::string level = fmt::format("level{}", std::string_view(from).size());
    replace("recipes/overlays/eks-training.yaml", from, to);
    write("recipes/components/certs/values.yaml", "replicas: 1\nlevel: " + level + "\n");
    const process::Result check = run("golden check");
    EXPECT_EQ(check.status, 2);
    EXPECT_THAT(check.out + check.err, AllOf(HasSubstr(level), HasSubstr("lost"), testing::Not(HasSubstr("removed"))));
    EXPECT_EQ(run("golden update").status, 2);
    EXPECT_THAT(read("golden/components/certs/values.golden.yaml"), HasSubstr(level));
    EXPECT_THAT(read("golden/components/tuning/values.golden.yaml"), HasSubstr("fast"));
    const Value report = harness_json({"qualify"});
    EXPECT_EQ(yaml::find_named(report["recipes"], "eks-training")["level"], "failed");
    EXPECT_EQ(yaml::find_named(report["recipes"], "eks")["evidence"]["goldens"], "passed");
    replace("recipes/overlays/eks-training.yaml", to, from);
  }
}

TEST_F(Adoption, ALayerIsTheProjectAndUpstreamsFaultsDoNotFailIt) {
  lower_floor("aks", "{service: aks}");
  write("mine/layer/registry.yaml", "apiVersion: aicr.run/v1alpha2\nkind: ComponentRegistry\ncomponents: []\n");
  ASSERT_EQ(run("init --data mine/layer").status, 0);
  ASSERT_EQ(run("golden update --data mine/layer").status, 0);
  EXPECT_THAT(list_folder(path("mine")), ElementsAre(".github", "golden", "layer"));
  EXPECT_THAT(list_folder(root()), ElementsAre("mine", "recipes"));
  EXPECT_EQ(run("lint").status, 1);
  EXPECT_EQ(run("qualify --data mine/layer").status, 0);
  write("mine/layer/overlays/gke.yaml", replace_all(read("recipes/overlays/aks.yaml"), "aks", "gke"));
  const process::Result result = run("lint --data mine/layer");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, AllOf(HasSubstr("gke.yaml"), testing::Not(HasSubstr("aks.yaml"))));

  const std::string registry = read("recipes/registry.yaml");
  EXPECT_THAT(run("pins bump gpu v2.1.0 --data mine/layer").err, HasSubstr("not in the layer"));
  EXPECT_EQ(read("recipes/registry.yaml"), registry);
}

TEST_F(Adoption, EveryCheckingCommandHasEveryFormat) {
  write_charts();
  lower_floor("aks", "{service: aks}");
  for (const std::string command :
       {"qualify", "lint", "golden check", "charts check --charts charts", "pins audit", "diff . ."}) {
    const int status = run(command).status;
    for (const char* format : {"json", "markdown", "junit", "sarif", "github"})
      EXPECT_EQ(run(command + " --format " + format).status, status) << command << " " << format;
    EXPECT_EQ(data(run(command + " --format sarif").out)["version"], "2.1.0") << command;
  }
}

}  // namespace
}  // namespace aicr::test
