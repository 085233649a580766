// The rules of loading and resolving that came after July 2026, each with its switch on and off.
#include "tests/helpers/later_rules.h"

#include "harness/recipe/resolve/advertiser.h"
#include "harness/recipe/resolve/matrix.h"
#include "harness/support/yaml/merge.h"
#include "harness/support/yaml/writer.h"

namespace aicr::test {
namespace {

Value snapshot_with(std::string_view type, std::string_view subtype, std::string_view readings) {
  return data(
      fmt::format("measurements: [{{type: {}, subtypes: [{{subtype: {}, data: {{{}}}}}]}}]", type, subtype, readings));
}

TEST_F(LaterRules, TakesTheRegistrysManifestsOnlyForARefWithNone) {
  add_charts({"queue"}, "manifestFiles: [standard.yaml]");
  eks_has("componentRefs: [{name: queue, manifestFiles: []}]");
  EXPECT_EQ(recipe().component("queue")["manifestFiles"], data("[standard.yaml]"));
  eks_has("componentRefs: [{name: queue, manifestFiles: [own.yaml]}]");
  EXPECT_EQ(recipe().component("queue")["manifestFiles"], data("[own.yaml]"));
}

TEST_F(LaterRules, LetsAMixinSetOnlySafePathsThatNothingElseSets) {
  eks_mixes_in("[{name: gpu, overrides: {trace: {level: 2}}}]");
  EXPECT_THAT(error(), HasSubstr("sets 'overrides' on 'gpu'"));
  replace("recipes/registry.yaml", "valueOverrideKeys: [gpuop]", "mixinSafeOverridePaths: [trace.level]");
  EXPECT_EQ(recipe().component("gpu")["overrides"], data("trace: {level: 2}"));
  for (const char* values : {"trace: {level: null}", "trace: {}", "trace: 1"}) {
    write("recipes/components/gpu/values.yaml", values);
    EXPECT_THAT(error(), AllOf(StartsWith("mixin-conflict extra.yaml:6"), HasSubstr("values.yaml:1"))) << values;
  }
  write("recipes/components/gpu/values.yaml", "trace: {other: 1}");
  EXPECT_EQ(error(), "no error");
  eks_has("mixins: [extra]\ncomponentRefs: [{name: gpu, overrides: {trace: {level: 1}}}]");
  EXPECT_THAT(error(), HasSubstr("eks.yaml:8"));
  const std::map<std::string, std::string> problems{
      {"{trace: {other: 2}}", "not among"}, {"{trace.level: 2}", "holds a dot"}, {"{trace: {level: {}}}", "empty map"}};
  for (const auto& [overrides, problem] : problems) {
    eks_mixes_in("[{name: gpu, overrides: " + overrides + "}]");
    EXPECT_THAT(error(), HasSubstr(problem));
  }
}

TEST_F(LaterRules, HoldsAMixinToTheSafePathsOfAComponentThatItIntroduces) {
  add_charts({"guarded"}, "mixinSafeOverridePaths: [a]");
  eks_mixes_in("[{name: guarded, version: v2, overrides: {a: [1]}}]");
  EXPECT_EQ(error(), "no error");
  eks_mixes_in("[{name: guarded, overrides: {b: 1}}]");
  EXPECT_THAT(error(), HasSubstr("not among"));
  eks_mixes_in("[{name: guarded, valuesFile: components/gpu/values.yaml}]");
  EXPECT_THAT(error(), HasSubstr("gives a valuesFile"));
}

TEST_F(LaterRules, LetsAMixinAddDependencies) {
  add_charts({"queue"});
  eks_mixes_in("[{name: queue}, {name: gpu, dependencyRefs: [queue]}]");
  EXPECT_THAT(error(), HasSubstr("sets 'dependencyRefs'"));
  turn("mixin-dependencies", true);
  EXPECT_EQ(recipe().component("gpu")["dependencyRefs"], data("[certs, queue]"));
}

TEST_F(LaterRules, RefusesAMixinThatNamesAComponentTwice) {
  eks_mixes_in("[{name: gpu, namespace: a}, {name: gpu, namespace: b}]");
  EXPECT_EQ(recipe().component("gpu")["namespace"], "b");
  turn("mixin-components-once", true);
  EXPECT_THAT(error(), HasSubstr("also names 'gpu'"));
}

TEST_F(LaterRules, DisablesAComponentWhoseInstallIsFalse) {
  eks_has("componentRefs: [{name: certs, overrides: {install: false}}, {name: gpu, overrides: {install: 'false'}}]");
  for (const bool on : {false, true}) {
    turn("install-false-disables", on);
    const resolve::Recipe resolved = recipe();
    const Value file = data(yaml::to_yaml(resolved.to_document()));
    EXPECT_EQ(resolved.body["deploymentOrder"], data(on ? "[gpu]" : "[certs, gpu]"));
    EXPECT_EQ(yaml::find_named(file["componentRefs"], "certs")["overrides"], data("install: false"));
    EXPECT_EQ(resolve::is_enabled(resolved.component("certs")), !on);
    EXPECT_EQ(resolve::is_enabled(resolve::recipe_from_document(switched(), file).component("certs")), !on);
    EXPECT_EQ(resolve::is_enabled(resolve::recipe_as_written(file).component("certs")), !on);
  }
}

TEST_F(LaterRules, HasEachGuardByItself) {
  overlay("gke-cos", "criteria: {service: gke, os: cos}");
  overlay("training-cos", "criteria: {intent: training, os: cos}");
  EXPECT_THAT(error("{service: gke}"), HasSubstr("needs --os cos"));
  turn("os-guard", false);
  EXPECT_EQ(error("{service: gke}"), "no error");
  EXPECT_EQ(error("{intent: training}"), "no error");
  turn("whole-query-os-guard", true);
  EXPECT_THAT(error("{intent: training}"), HasSubstr("needs --os cos"));
  EXPECT_EQ(error("{service: eks, os: rhel}"), "no error");
  turn("coverage-guard", true);
  EXPECT_THAT(error("{service: eks, os: rhel}"), StartsWith("not-covered"));
}

TEST_F(LaterRules, LeavesOpenWhatOnlyASnapshotSays) {
  const Value snapshot = snapshot_with("OS", "release", "ID: rhel");
  EXPECT_EQ(recipe("{service: eks, os: rhel}", {}, snapshot).criteria["os"], "rhel");
  turn("relax-snapshot-criteria", true);
  EXPECT_EQ(recipe("{service: eks, os: rhel}", {}, snapshot).criteria["os"], "any");
}

TEST_F(LaterRules, ReadsCompoundConstraintsAndStopsAtAnUnusableOne) {
  eks_has("constraints: [{name: K8s.server.version, value: '>= 1.34 < 1.36'}]");
  const auto applied = [&](const std::string& version) {
    return recipe("{service: eks}", {}, snapshot_with("K8s", "server", "version: " + version))
        .metadata["appliedOverlays"];
  };
  EXPECT_EQ(applied("v1.35.0"), data("[base]"));
  turn("compound-constraints", true);
  EXPECT_EQ(applied("v1.35.0"), data("[base, eks]"));
  EXPECT_EQ(applied("unknown"), data("[base]"));
  turn("unusable-constraint-fails", true);
  EXPECT_THAT(error_of([&] { applied("unknown"); }), StartsWith("bad-constraint"));
  EXPECT_EQ(tree::generations().back().with(data("compound-constraints: false")).grammar, constraint::Grammar::single);
}

TEST_F(LaterRules, RefusesANodeCountInAnOverlay) {
  overlay("big", "criteria: {nodes: 8}");
  EXPECT_EQ(error(), "no error");
  turn("no-node-criteria", true);
  EXPECT_THAT(error(), StartsWith("node-criteria big.yaml:6"));
}

TEST_F(LaterRules, RefusesAlphaAndEmptyVersionsInABetaTree) {
  turn("no-alpha-versions", true);
  EXPECT_EQ(error(), "no error") << "an alpha tree has no other versions";
  for (const char* file : {"registry", "overlays/base", "overlays/eks"})
    replace(fmt::format("recipes/{}.yaml", file), "v1alpha2", "v1beta1");
  EXPECT_THAT(error(), StartsWith("api-version eks-training.yaml:1"));
  turn("no-alpha-versions", false);
  EXPECT_EQ(error(), "no error");
  replace("recipes/overlays/eks-training.yaml", "v1alpha2", "v1beta1");
  for (const bool on : {false, true}) {
    turn("no-alpha-versions", on);
    const tree::Catalog catalog = switched();
    for (const char* version : {"aicr.run/v1alpha2", "aicr.run/v1beta1", ""}) {
      write("r.yaml", yaml::to_yaml(recipe().to_document().with("apiVersion", version)));
      EXPECT_THAT(
          error_of([&] { resolve::recipe_from_document(catalog, resolve::read_input_file(path("r.yaml"), &catalog)); }),
          StartsWith(on ? "api-version" : "no error"));
    }
  }
}

TEST_F(LaterRules, KnowsLaterCriteriaValuesAndTheGenericService) {
  const auto service = [&](const char* name) {
    const tree::Catalog catalog = switched();
    return tree::known_value(tree::service, name, catalog.known_values(), catalog.rules);
  };
  const auto detected = [&](const std::string& provider) {
    const tree::Catalog catalog = switched();
    return resolve::criteria_from_snapshot(snapshot_with("K8s", "node", "provider: " + provider),
                                           catalog.known_values(), catalog.rules)[tree::service];
  };
  EXPECT_EQ(resolve::resolve_matrix(switched()).query_count(), 12599U);
  EXPECT_THAT(error_of([&] { service("cks"); }), StartsWith("unknown-criterion"));
  EXPECT_EQ(detected("nico://a"), "any");
  turn("later-criteria-values", true);
  EXPECT_EQ(service("cks"), "cks");
  EXPECT_EQ(detected("nico://a"), "nvke");
  EXPECT_EQ(detected("cks"), "any");
  EXPECT_EQ(service("vanilla"), "any");
  turn("later-criteria-values", false);
  turn("generic-service-alias", true);
  EXPECT_EQ(service("vanilla"), "generic");
  EXPECT_EQ(detected("vanilla"), "any");
}

TEST_F(LaterRules, ChecksProfilesStrictly) {
  add_charts({"gpu-operator"});
  const std::map<std::string, std::string> problems{
      {"{a: {componentRefs: [{name: gpu, overrides: {x.y: 1}}]}}", "holds a dot"},
      {"{a: {componentRefs: [{name: gpu, overrides: {x: {}}}]}}", "empty map"},
      {"{a: {}, A: {}}", "only by case"},
      {"{a: {componentRefs: [{name: gpu, optional: true}]}}", "sets nothing"},
      {"{a: {componentRefs: [{name: gpu-operator, optional: true, overrides: {x: 1}}]}}", "cannot be optional"},
      {"{a: {componentRefs: [{name: gpu, optional: true, overrides: {x: 1}}]}, "
       "b: {componentRefs: [{name: gpu, overrides: {x: 2}}]}}",
       "make them agree"}};
  for (const auto& [values, problem] : problems) {
    eks_has_profile(values, "componentRefs: [{name: gpu-operator}]");
    turn("strict-profiles", false);
    EXPECT_EQ(error(), "no error") << values;
    turn("strict-profiles", true);
    EXPECT_THAT(error(), AllOf(StartsWith("bad-profile eks.yaml:7"), HasSubstr(problem)));
  }
  eks_has_profile("{a: {advertiser: cloud}}");
  EXPECT_THAT(error(), HasSubstr("write external"));
}

TEST_F(LaterRules, WantsExactlyOneGpuAdvertiserAndLocksIt) {
  add_charts({"gpu-operator", "nvidia-dra-driver-gpu"});
  const auto outcome = [&](const std::string& advertiser, const std::string& plugin, const std::string& dra) {
    eks_has_profile("{a: {" + advertiser +
                        "componentRefs: [{name: gpu-operator, overrides: {devicePlugin: {enabled: " + plugin + "}}}]}}",
                    "componentRefs: [{name: gpu-operator}, {name: nvidia-dra-driver-gpu, overrides: {" + dra + "}}]");
    return error();
  };
  const std::string external = "advertiser: external, ";
  const std::string dra_off = "resources: {gpus: {enabled: false}}";
  const std::string dra_on = "resources: {gpus: {enabled: true}}, gpuResourcesEnabledOverride: true";
  EXPECT_EQ(outcome(external, "true", dra_on), "no error");
  turn("one-gpu-advertiser", true);
  EXPECT_THAT(outcome(external, "true", dra_off), HasSubstr("each advertise GPUs"));
  EXPECT_THAT(brief(resolve::resolve_matrix(switched()).faults()), Contains(HasSubstr("each advertise GPUs")));
  EXPECT_THAT(outcome(external, "false", dra_on), HasSubstr("each advertise GPUs"));
  EXPECT_THAT(outcome("", "false", dra_off), HasSubstr("nothing advertises"));
  EXPECT_THAT(outcome("", "true", ""), HasSubstr("left to the chart"));
  EXPECT_THAT(outcome("", "maybe", dra_off), HasSubstr("no boolean"));
  EXPECT_THAT(outcome("", "true", dra_off + ", gpuResourcesEnabledOverride: true"), HasSubstr("differ"));
  EXPECT_EQ(outcome("", "false", dra_on), "no error");
  EXPECT_EQ(outcome(external, "false", dra_off), "no error");
}

TEST_F(LaterRules, RecordsTheDriverOfASnapshotAndPinsItOff) {
  add_charts({"gpu-operator"});
  eks_has("componentRefs: [{name: gpu-operator, valuesFile: components/gpu/values.yaml}]");
  write("recipes/components/gpu/values.yaml", "driver: {enabled: false}");
  const auto with = [&](const char* readings) {
    return recipe("{service: eks}", {}, snapshot_with("GPU", "hardware", readings));
  };
  const auto overrides = [&](const char* readings) { return with(readings).component("gpu-operator")["overrides"]; };
  EXPECT_FALSE(overrides("driver-loaded: true").exists());
  turn("snapshot-driver-override", true);
  EXPECT_EQ(overrides("driver-loaded: true"), data("driver: {enabled: false}"));
  for (const char* readings : {"driver-loaded: false", "driver-loaded: true, gpu-count: 0", "driver-loaded: 'true'"})
    EXPECT_FALSE(overrides(readings).exists()) << readings;
  write("recipes/components/gpu/values.yaml", "driver: {enabled: true}");
  EXPECT_FALSE(overrides("driver-loaded: true").exists());
  EXPECT_FALSE(with("driver-loaded: true").metadata["gpuDriverState"].exists());
  turn("snapshot-driver-state", true);
  EXPECT_EQ(with("driver-loaded: true").metadata["gpuDriverState"], "preinstalled");
  EXPECT_EQ(with("driver-loaded: false").metadata["gpuDriverState"], "absent");
  EXPECT_FALSE(with("driver-loaded: false, gpu-present: false").metadata["gpuDriverState"].exists());
}

TEST_F(LaterRules, RecordsWhatASnapshotSawWhereTheRecipeDependsOnIt) {
  add_slurm();
  const Value snapshot = data(R"(measurements:
- type: K8s
  subtypes:
    - {subtype: mariadb-operator, data: {collection-state: crs-detected}}
    - {subtype: default-storage-class, data: {collection-state: present}}
    - {subtype: percona-server-mongodb, data: {}}
- {type: OS, subtypes: [{subtype: kmod-param, data: {/sys/module/ib_core/parameters/netns_mode: "N"}}]})");
  const auto states = [&](const char* mode) {
    const Value metadata =
        recipe("{service: eks, platform: slurm}", {{"slurm-accounting-mode", mode}}, snapshot).metadata;
    return metadata.without("version").without("appliedOverlays");
  };
  EXPECT_EQ(states("aicr-provided"), data("{}"));
  turn("snapshot-cluster-state", true);
  EXPECT_EQ(states("aicr-provided"), data("{mariaDBOperatorState: crs-detected, rdmaNamespaceMode: exclusive}"));
  add_charts({"nvsentinel-mongodb"});
  eks_has("componentRefs: [{name: nvsentinel-mongodb}]");
  EXPECT_EQ(states("disabled"),
            data("{defaultStorageClassState: present, perconaOperatorState: unknown, rdmaNamespaceMode: exclusive}"));
}

TEST_F(LaterRules, AsksForAnOsOnlyIfAnOverlayStatesItWithAllOfTheQuery) {
  turn("whole-query-os-guard", true);
  overlay("h100", "criteria: {accelerator: h100}");
  overlay("eks-ubuntu", "criteria: {service: eks, os: ubuntu}");
  EXPECT_THAT(error("{service: eks, accelerator: h100}"), HasSubstr("needs --os ubuntu"));
  turn("joint-os-guard", true);
  EXPECT_EQ(error("{service: eks, accelerator: h100}"), "no error");
  overlay("h100-eks-rhel", "criteria: {service: eks, accelerator: h100, os: rhel}");
  EXPECT_THAT(error("{service: eks, accelerator: h100}"), testing::EndsWith("needs --os rhel"));
}

TEST_F(LaterRules, ALayerAddsValuesToAProfileAndChangesNothingElse) {
  eks_has_profile("{a: {componentRefs: [{name: gpu, overrides: {size: 1}}]}}");
  // A whole profile that the layer leaves alone marks the tree's generation.
  write("recipes/overlays/aks.yaml", replace_all(read("recipes/overlays/eks.yaml"), "eks", "aks"));
  write("layer/registry.yaml", "{apiVersion: aicr.run/v1alpha2, kind: ComponentRegistry, components: []}");
  const auto patched = [&](const std::string& profile, bool is_on = true) {
    write("layer/overlays/eks.yaml",
          "apiVersion: aicr.run/v1alpha3\nkind: RecipeMetadata\nmetadata: {name: eks}\nspec:\n  profile: " + profile);
    const Value choices = Value::map({{"profile-patches", Value::boolean(is_on)}});
    return tree::load_catalog({.recipes = path("recipes"), .data = path("layer"), .rule_choices = choices});
  };
  const std::string sound = "{name: stack, values: {b: {componentRefs: [{name: gpu, overrides: {size: 2}}]}}}";
  tree::Criteria query = tree::Criteria::from_value(data("{service: eks}"));
  EXPECT_EQ(resolve::resolve_query(patched(sound), query).component("gpu")["overrides"]["size"].as_integer(), 1);
  query.profile = "stack=b";
  const Value size = resolve::resolve_query(patched(sound), query).component("gpu")["overrides"]["size"];
  EXPECT_EQ(size.as_integer(), 2);
  EXPECT_THAT(size.where().str(), testing::EndsWith("layer/overlays/eks.yaml:5"));
  EXPECT_THAT(error_of([&] { patched(sound, false); }), HasSubstr("without a profile"));

  const std::map<std::string, std::string> refusals{{replace_all(sound, "b:", "a:"), "has 'a' already"},
                                                    {replace_all(sound, "stack", "other"), "write 'stack'"},
                                                    {replace_all(sound, "values", "default: b, values"), "'default'"},
                                                    {replace_all(sound, "size", "other"), "the same paths"},
                                                    {"{name: stack}", "lists none"}};
  for (const auto& refusal : refusals) {
    EXPECT_THAT(error_of([&] { patched(refusal.first); }), AllOf(StartsWith("bad-profile"), HasSubstr(refusal.second)));
  }
}

}  // namespace
}  // namespace aicr::test
