// What must hold after any edit. The draws are seeded, and --gtest_random_seed gives others.
#include <random>
#include <set>

#include "harness/support/yaml/json.h"
#include "tests/helpers/charts.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

// A file of the project, which has one of the fillings in place of its `@@`. The first is sound.
struct Site {
  std::string file;
  std::string text;
  Strings fillings;
};

std::string workload(const std::string& kind, const std::string& name, const std::string& pod) {
  return fmt::format(
      "apiVersion: apps/v1\nkind: {0}\nmetadata: {{name: {1}, namespace: app}}\nspec:\n  selector: {{matchLabels: "
      "{{app: {1}}}}}\n"
      "  template:\n    metadata: {{labels: {{app: {1}}}}}\n    spec:\n      containers: [{{name: main, image: "
      "example.com/app:1}}]\n"
      "      {2}\n",
      kind, name, pod);
}

std::vector<Site> sites() {
  return {
      {"recipes/overlays/sound.yaml",
       "apiVersion: aicr.run/v1alpha2\nkind: RecipeMetadata\nmetadata: {name: sound}\nspec:\n  criteria: {service: "
       "lke}\n"
       "  componentRefs:\n    - name: app\n      overrides: @@\n",
       {"{}", "{agent: {nodeSelector: {zone: none}}}",
        "\n        # Moved.\n        {agent: {nodeSelector: {zone: none}}}",
        "{controller: {priorityClassName: gone}}"}},
      {"charts/app-1.0.0/templates/extra.yaml",
       workload("Deployment", "extra", "@@"),
       {"nodeSelector: {aicr.run/node-type: system}", "nodeSelector: {zone: none}", "runtimeClassName: gone",
        "{{ fail \"no\" }}"}},
      {"operators/app.yaml",
       "apiVersion: aicr-harness/v1\nkind: OperatorModel\nname: app\nrules:\n  - for: {group: apps, kind: DaemonSet, "
       "names: ['*agent']}\n"
       "    make:\n      - workload: {kind: Deployment, name: made, pod: {containers: [{name: a, image: a}], "
       "nodeSelector: @@}}\n",
       {"{aicr.run/node-type: system}", "{zone: none}"}},
      {"kwok/profiles/lke-system.yaml",
       "apiVersion: aicr.run/v1alpha2\nkind: KWOKNodeProfile\nmetadata: {name: lke-system, labels: {provider: lke, "
       "nodeType: system}}\n"
       "spec: {instanceType: small, arch: amd64, resources: {cpu: '8', memory: 32Gi, storage: 100Gi}, taints: @@}\n",
       {"[]", "[{key: closed, effect: NoSchedule}]"}},
      {"scenarios/kwok/default.yaml",
       "apiVersion: aicr-harness/v1\nkind: KwokScenario\nmetadata: {name: default}\nspec:\n  flags:\n"
       "    system-node-toleration: dedicated=system:NoSchedule\n    system-node-selector: @@\n",
       {"aicr.run/node-type=system", "zone=none"}}};
}

// The placement fixture with one recipe.
class Properties : public testing::Test, protected Project {
 protected:
  void SetUp() override {
    fs::remove_all(path("recipes"));
    fs::copy(source_root() / "fixtures/placement", root(), fs::copy_options::recursive);
    for (const std::string& name : list_folder(path("recipes/overlays"))) {
      if (name != "base.yaml") fs::remove(path("recipes/overlays/" + name));
    }
    fs::remove_all(path("kwok"));
    for (const Site& site : sites()) fill(site, 0);
  }

  void fill(const Site& site, std::size_t filling) const {
    write(site.file, replace_all(site.text, "@@", site.fillings.at(filling)));
  }
  std::size_t draw(std::size_t bound) { return random() % bound; }

  Value report(const std::string& line, const fs::path& cache) const {
    if (fs::create_directories(cache)) fs::create_directory_symlink(cache_folder() / "tools", cache / "tools");
    const process::Command command{harness_binary(),
                                   split_words(line + " --charts charts --format json"),
                                   {{"AICR_HARNESS_CACHE", cache}},
                                   root()};
    return yaml::read_json(process::run(command).out);
  }

  // The status, and all that identifies and places each finding.
  static std::string verdict_in(const Value& report) {
    std::string text = report["result"].text();
    for (const Value& finding : report["findings"].items()) {
      for (const char* field : {"code", "severity", "component", "subject", "file", "line"})
        text += " " + finding[field].text();
      text += "\n";
    }
    return text;
  }

  std::string same_warm_as_cold(const std::string& line) const {
    std::string warm = verdict_in(report(line, path("cache")));
    const TemporaryFolder empty;
    EXPECT_EQ(warm, verdict_in(report(line, empty.path() / "cache")));
    return warm;
  }

  // The code and subject of each error and warning of the line, with the object in a chart, a manifest and Lists.
  Strings found_in_each_form(const std::string& line, const std::string& object) const {
    const std::string list = "apiVersion: v1\nkind: List\nitems:\n  -\n" + indent(object, "    ");
    Strings found;
    for (const bool is_chart : {true, false}) {
      for (const std::string& text : {object, list}) {
        write("charts/app-1.0.0/templates/extra.yaml", is_chart ? text : "");
        write("recipes/components/app/manifests/extra.yaml", text);
        overlay("sound", fmt::format("criteria: {{service: lke}}\ncomponentRefs: [{{name: app, manifestFiles: [{}]}}]",
                                     is_chart ? "" : "components/app/manifests/extra.yaml"));
        Strings faults;
        const Value findings = report(line, path("cache"))["findings"];
        for (const Value& finding : findings.items()) {
          if (finding["severity"].text() != "note")
            faults.push_back(finding["code"].text() + " " + finding["subject"].text());
        }
        sort_unique(faults);
        found.push_back(join(faults, ", "));
      }
    }
    return found;
  }

  std::mt19937 random{static_cast<std::uint32_t>(GTEST_FLAG_GET(random_seed))};
};
using OnClusterProperties = Properties;

TEST_F(Properties, AWarmCacheChangesNoVerdictOnCharts) {
  std::set<std::string> verdicts{same_warm_as_cold("charts check")};
  for (int edit = 0; edit < 16; ++edit) {
    const Site site = sites().at(draw(3));
    fill(site, draw(site.fillings.size()));
    SCOPED_TRACE(read(site.file));
    verdicts.insert(same_warm_as_cold("charts check"));
  }
  EXPECT_GT(verdicts.size(), 2U) << "the edits must matter";
}

TEST_F(OnClusterProperties, AWarmCacheChangesNoVerdictOnPlacement) {
  const std::string sound = same_warm_as_cold("kwok test --all");
  ASSERT_THAT(sound, StartsWith("passed"));
  std::vector<Site> shuffled = sites();
  std::ranges::shuffle(shuffled, random);
  for (const Site& site : shuffled) {
    fill(site, 1 + draw(site.fillings.size() - 1));
    SCOPED_TRACE(read(site.file));
    EXPECT_THAT(same_warm_as_cold("kwok test --all"), StartsWith("failed"));
    fill(site, 0);
    EXPECT_EQ(verdict_in(report("kwok test --all", path("cache"))), sound);
  }
}

TEST_F(Properties, AFaultIsFoundAlikeInAChartAManifestAndAList) {
  const std::string name = fmt::format("drawn-{}", draw(1000));
  const std::string kind = Strings{"Deployment", "DaemonSet", "StatefulSet"}.at(draw(3));
  const std::map<std::string, std::string> faults{
      {"prerequisite-missing", workload(kind, name, "serviceAccountName: " + name)},
      {"api-removed", "apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata: {name: " + name + "}\n"},
      {"resource-invalid",
       "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: " + name + "}\nspec: {size: large}\n"}};
  write("charts/app-1.0.0/crds/widget.yaml", widget_crd("size: {type: integer}"));
  replace("recipes/registry.yaml", "  - name: app\n",
          "  - name: app\n    hasSelfRefCRDs: true\n    manifestsUseChartCRDs: true\n");
  for (const auto& [code, object] : faults) {
    const Strings found = found_in_each_form("charts check", object);
    EXPECT_THAT(found, testing::Each(AllOf(HasSubstr(code), found.front()))) << object;
  }
}

TEST_F(OnClusterProperties, APodThatCannotStartIsFoundAlikeInAChartAManifestAndAList) {
  const std::string pod =
      Strings{"nodeSelector: {zone: none}", "runtimeClassName: gone", "priorityClassName: gone"}.at(draw(3));
  const std::string name = fmt::format("drawn-{}", draw(1000));
  const Strings found = found_in_each_form("kwok test --all", workload("Deployment", name, pod));
  EXPECT_THAT(found, testing::Each(AllOf(HasSubstr("Deployment app/" + name), found.front()))) << pod;
}

}  // namespace
}  // namespace aicr::test
