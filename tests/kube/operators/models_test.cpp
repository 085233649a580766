#include <gtest/gtest.h>

#include "harness/kube/operators/effects.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

using operators::Models;

// Its fourth line is the first of `body`.
std::string model_text(const std::string& name, const std::string& body) {
  return "apiVersion: aicr-harness/v1\nkind: OperatorModel\nname: " + name + "\n" + body;
}

Models only_model(const std::string& body) { return Models().with({make_source("m.yaml", model_text("m", body))}); }

TEST(OperatorModels, RefuseAMistakeAtItsLine) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"rule: []", "m.yaml:4: nothing reads 'rule' in 'model'; did you mean 'rules'?"},
      {"rules:\n- when: node.name", "m.yaml:5: nothing is called 'node' here"},
      {"rules:\n- when: ${self}", "m.yaml:5: this field is an expression already"},
      {"rules:\n- let:\n    a: ${b}\n    b: 1", "m.yaml:6: nothing is called 'b'"},
      {"rules:\n- make:\n  - belongs: system", "m.yaml:6: an entry of 'make' makes one thing"},
      {"rules:\n- make:\n  - object: {}\n    belongs: gpu-node", "m.yaml:7: pods cannot belong 'gpu-node'"},
      {"rules:\n- make:\n  - object: {}\n    nodes: []", "m.yaml:7: only a workload has pods"},
  };
  for (const auto& one : cases) EXPECT_THAT(error_of([&] { only_model(one.first); }), HasSubstr(one.second));
  EXPECT_THAT(error_of([] { Models().with({make_source("m.yaml", "")}); }), HasSubstr("m.yaml"));
}

TEST(OperatorModels, RefuseRulesThatNeverSettle) {
  const Models models = only_model("rules:\n- nodes:\n  - labels: {n: '${node.labels.n}x'}");
  EXPECT_THAT(error_of([&] { operators::assume_all_run(models, {}); }), HasSubstr("never settle"));
}

TEST(OperatorModels, StopARuleThatRunsAway) {
  for (const char* rule : {"each: range(10000)\n  nodes:\n  - each: range(10000)",
                           "when: \"[a for a in range(99999) if a in range(99999)]\""}) {
    const Models models = only_model(fmt::format("rules:\n- {}", rule));
    EXPECT_THAT(error_of([&] { operators::assume_all_run(models, {}); }),
                AllOf(StartsWith("limit-exceeded m.yaml:"), HasSubstr("too long")));
    EXPECT_THAT(error_of([&] { models.unless_one_ran_away([] {}); }), StartsWith("limit-exceeded"));
  }
}

TEST(OperatorModels, AUsersModelIsAddedOrReplacesTheBuiltInOne) {
  const TemporaryFolder folder;
  const fs::path tree = folder.path() / "recipes";
  EXPECT_EQ(Models::load({tree}).digest(), Models::built_in().digest());

  write_file(folder.path() / "operators/mine.yaml", model_text("mine", ""));
  write_file(tree / "operators/gpu.yaml", model_text("gpu-operator", "checked: {gpu-operator: {read: [v99.1.0]}}"));
  const Models models = Models::load({tree / ""});
  EXPECT_EQ(models.all().size(), Models::built_in().all().size() + 1);
  EXPECT_NE(models.digest(), Models::built_in().digest());
  EXPECT_FALSE(operators::unchecked_pin(models, "gpu-operator", "v99.1.0"));

  write_file(folder.path() / "operators/twin.yaml", model_text("mine", ""));
  EXPECT_THAT(error_of([&] { Models::load({tree}); }), HasSubstr("twin.yaml:3: another model in this folder"));
}

TEST(OperatorModels, TheManualsExampleDoesWhatItSays) {
  const std::string page = read_file(source_root() / "docs/kwok.md");
  const std::size_t start = page.find("apiVersion: aicr-harness/v1\nkind: OperatorModel");
  const Models models = Models().with({make_source("m.yaml", page.substr(start, page.find("```", start) - start))});
  const operators::Effects effects = operators::assume_all_run(
      models, {{.object = data("{apiVersion: example.com/v1, kind: Fabric, metadata: {name: main}}")},
               {.object = data("{apiVersion: apps/v1, kind: Deployment, metadata: {name: renamed, namespace: ns},"
                               " spec: {template: {spec: {containers: [{image: 'r:5000/fabric-operator:v1'}]}}}}")}});
  ASSERT_EQ(effects.made.size(), 1U);
  EXPECT_EQ(kube::id_of(effects.made[0].object), "DaemonSet ns/main-agent");
  EXPECT_EQ(effects.machines[0].node["status"]["allocatable"], data("example.com/fabric: '1'"));
  EXPECT_EQ(effects.statuses.at("Fabric main"), data("state: ready"));
}

TEST(OperatorModels, ReportAPinOutsideTheCheckedMinorReleases) {
  const Models models = only_model("checked: {widgets: {run: [v1.2.0], read: [v1.4.1]}}");
  EXPECT_FALSE(operators::unchecked_pin(models, "widgets", "1.2.9"));
  EXPECT_FALSE(operators::unchecked_pin(models, "gadgets", "v9.0.0"));
  EXPECT_THAT(operators::unchecked_pin(models, "repo/widgets", "v1.3.0").value_or(operators::UncheckedPin{}).checked,
              ElementsAre("v1.2.0", "v1.4.1"));
}

TEST(OperatorModels, StateWhatTheyDoNotCover) {
  const auto object = [](const char* component, const char* api_version, const char* kind, const char* name) {
    const Value metadata = Value::map({{"name", name}});
    return operators::ReleaseObject{Value::map({{"apiVersion", api_version}, {"kind", kind}, {"metadata", metadata}}),
                                    component};
  };
  const std::vector<operators::ReleaseObject> installed{
      object("gpu", "apps/v1", "Deployment", "gpu-operator"),
      object("gpu", "apiextensions.k8s.io/v1", "CustomResourceDefinition", "clusterpolicies.nvidia.com"),
      object("gpu", "nvidia.com/v1", "ClusterPolicy", "policy"),
      object("gpu", "monitoring.coreos.com/v1", "ServiceMonitor", "metrics"),
      object("serving", "apps/v1", "Deployment", "serving-operator"),
      object("serving", "apiextensions.k8s.io/v1", "CustomResourceDefinition", "graphs.nvidia.com"),
      object("serving", "nvidia.com/v1", "Graph", "chat")};
  Strings subjects;
  for (const kube::ObjectFinding& limit : operators::limits_of(Models::built_in(), installed))
    subjects.push_back(limit.component + ": " + limit.object);
  EXPECT_THAT(subjects, ElementsAre("serving: nvidia.com", "serving: Graph chat"));
}

TEST(OperatorModels, SayWhenTheyNoLongerFitTheirOperator) {
  const Models models =
      only_model("operator: {kind: Deployment, names: [widgets]}\nrules: [{for: {group: a.example, kind: Widget}}]");
  const auto limits = [&](const char* workload, const char* group, const char* kind, bool is_used = true) {
    std::vector<operators::ReleaseObject> installed{
        {data(fmt::format("{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: {}}}}}", workload)), "operator"},
        {data(fmt::format("{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,"
                          " metadata: {{name: all.{0}}}, spec: {{group: {0}, names: {{kind: {1}}}}}}}",
                          group, kind)),
         "operator"}};
    if (is_used)
      installed.push_back({data(fmt::format("{{apiVersion: {}/v1, kind: {}, metadata: {{name: x}}}}", group, kind))});
    Strings found;
    for (const kube::ObjectFinding& limit : operators::limits_of(models, installed))
      found.push_back(limit.code.str() + " " + limit.object);
    return found;
  };
  EXPECT_THAT(limits("widgets", "a.example", "Widget"), IsEmpty());
  EXPECT_THAT(limits("widgets", "a.example", "Widget", false), IsEmpty());
  EXPECT_THAT(limits("widgets", "b.example", "Gadget"), Contains("model-unmatched Gadget x"));
  EXPECT_THAT(limits("widgets", "b.example", "Gadget", false), ElementsAre("model-unmatched Deployment widgets"));
  EXPECT_THAT(limits("renamed", "a.example", "Widget"), ElementsAre("not-examined Deployment renamed"));
}

}  // namespace
}  // namespace aicr::test
