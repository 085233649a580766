#include "tests/helpers/matchers.h"
#include "tests/helpers/pinned_project.h"

namespace aicr::test {
namespace {

class Pins : public testing::Test, protected PinnedProject {
 protected:
  void waive(const std::string& fields) const {
    policy("waivers:\n- {" + fields + ", reason: It crashes there, removeWhen: fixed upstream}");
  }

  std::string tree_text() const {
    std::string text;
    for (const std::string& name : list_files(path("recipes"))) text += read("recipes/" + name);
    return text;
  }

  Strings findings(const Strings& arguments) const {
    const Value result = harness_json(arguments);
    Strings lines;
    for (const Value& finding : result["findings"].items())
      lines.push_back(fmt::format("{} {}:{}", finding["code"].text(), after_last(finding["file"].text(), '/'),
                                  finding["line"].text()));
    return lines;
  }

  // Each phase as its components.
  Strings phases() const {
    const Value plan = harness_json({"pins", "plan", "--index", "index.yaml"});
    Strings lines;
    for (const Value& phase : plan["phases"].items()) {
      Strings names;
      for (const Value& step : phase["bumps"].items()) names.push_back(step["component"].text());
      lines.push_back(join(names, " "));
    }
    return lines;
  }
};

TEST_F(Pins, AuditShowsEachKindWithItsPlacesAndReach) {
  write("recipes/components/gpu/values.yaml",
        "driver: {version: 580.1.1}\nsubscription: {channel: stable}\nimage: r.io/a:1\nfirmware: {version: 1.10}\n");
  pin_gpu("aks", "version: v2.0.0\noverrides: {driver: {version: 590.1.1}}");
  pin_gpu("kind", "overrides: {enabled: false}");
  EXPECT_THAT(
      words({"pins", "audit", "--all"}),
      AllOf(HasSubstr("gpu v2.0.0 3 recipes/registry.yaml:22 (2) recipes/overlays/aks.yaml:9 (1)"),
            HasSubstr("gpu:driver.version 580.1.1 2 recipes/components/gpu/values.yaml:1 590.1.1 1 "
                      "recipes/overlays/aks.yaml:10"),
            HasSubstr("gpu:subscription.channel stable 3"), HasSubstr("gpu:firmware.version 1.10 3"),
            HasSubstr("r.io/a 1 3"),
            HasSubstr(
                "pins passed 2 charts, 1 driver, 1 channel, 1 value, 1 image; `pins dedupe` would remove 1 repeat")));
  EXPECT_THAT(findings({"pins", "audit"}), ElementsAre("pin-drift aks.yaml:10"));
}

TEST_F(Pins, AuditFailsOnDriftUntilItIsWaived) {
  pin_gpu("eks", "version: v1.9.0");
  EXPECT_EQ(harness({"pins", "audit"}).status, 1);
  EXPECT_THAT(findings({"pins", "audit"}), ElementsAre("pin-shadows-registry eks.yaml:9"));
  waive("code: pin-shadows-registry, component: gpu");
  EXPECT_THAT(words({"pins", "audit"}),
              AllOf(HasSubstr("v1.9.0 (held) 2"), HasSubstr("It crashes there. Remove when: fixed upstream."),
                    HasSubstr("pins passed")));
}

TEST_F(Pins, AuditFailsOnARangeAMisspeltPolicyAndNoPins) {
  replace("recipes/registry.yaml", "v1.2.0", "^1.2");
  policy("pins: {routineMajors: [cert]}");
  EXPECT_THAT(findings({"pins", "audit"}),
              ElementsAre("unknown-component aicr-harness.yaml:4", "pin-floating registry.yaml:9"));
  policy("pins: {}");
  EXPECT_EQ(harness({"pins", "audit", "--kind", "driver"}).status, 1);
  EXPECT_EQ(harness({"pins", "audit", "--kind", "drivers"}).status, 2);
}

TEST_F(Pins, AuditJudgesPinsAgainstAnIndex) {
  const Strings audit{"pins", "audit", "--index", "index.yaml"};
  write("index.yaml",
        "entries:\n  certs: [{version: 1.2.0}, {version: 1.3.0, appVersion: v7.0.0}, {version: 2.0.0, deprecated: "
        "true}]\n  gpu: [{version: v2.0.1}]\n");
  EXPECT_THAT(words(audit), HasSubstr("certs v1.2.0 1.3.0 (app v7.0.0) minor"));
  EXPECT_THAT(findings(audit),
              testing::UnorderedElementsAre("pin-unpublished registry.yaml:22", "chart-deprecated registry.yaml:9",
                                            "pin-spelling registry.yaml:9"));
  write("index.yaml", "entries:\n  certs: [{version: v1.2.0}]\n");
  policy("severities: {lookup-failed: note}");
  EXPECT_EQ(harness(audit).status, 3) << "gpu was not looked up";
  write("index.yaml", "name: not an index\n");
  EXPECT_EQ(harness(audit).status, 2);
}

TEST_F(Pins, AuditLooksUpDriversAndImagesInSavedTagLists) {
  write("recipes/components/gpu/values.yaml", "driver: {version: 580.1.1}\nimage: busybox:1.36\n");
  write("saved/nvcr.io/nvidia/driver/tags.json", R"({"tags": ["580.1.1-rhel9", "580.2.0-rhel9"]})");
  write("saved/docker.io/library/busybox/tags.json", R"({"tags": ["1.36", "1.38", "1.39-musl"]})");
  EXPECT_THAT(words({"pins", "audit", "--index", "saved", "--kind", "driver", "--kind", "image"}),
              AllOf(HasSubstr("580.1.1 580.2.0 580.2.0 minor"), HasSubstr("busybox 1.36 1.38 minor"),
                    HasSubstr("pins passed")));
}

TEST_F(Pins, AuditLooksUpADriverForTheOsOfEachRecipeThatInstallsIt) {
  const Strings audit{"pins", "audit", "--index", "saved", "--kind", "driver"};
  const auto driver = [&] { return harness_json(audit)["pins"].items().at(0)["versions"].items().at(0); };
  write("recipes/components/gpu/values.yaml", "driver: {version: 580.1.1}\n");
  write("saved/nvcr.io/nvidia/driver/tags.json",
        R"({"tags": ["580.1.1-ubuntu24.04", "580.1.1-rhel10", "580.2.0-ubuntu24.04", "580.2.0-amzn2023",
            "580.3.0-ubuntu22.04", "595.1.1-ubuntu24.04", "610.1.1-rhel10", "620-6.8.0-1-generic-ubuntu24.04"]})");
  EXPECT_EQ(driver()["newest"]["version"].text(), "610.1.1") << "no recipe states an OS";

  overlay("ubuntu", "criteria: {os: ubuntu}\nconstraints: [{name: OS.release.VERSION_ID, value: '24.04'}]");
  overlay("cos", "criteria: {os: cos}\ncomponentRefs: [{name: gpu, overrides: {driver: {enabled: false}}}]");
  EXPECT_THAT(words(audit), AllOf(HasSubstr("580.1.1 580.2.0 595.1.1 major"), HasSubstr("for ubuntu 24.04.")));
  EXPECT_THAT(findings(audit), IsEmpty());

  overlay("rhel", "criteria: {os: rhel}\nconstraints: [{name: OS.release.VERSION_ID, value: '10.1'}]");
  EXPECT_EQ(driver()["jump"].text(), "none") << "nothing newer serves both";
  EXPECT_THAT(findings(audit), IsEmpty());

  overlay("amazon", "criteria: {os: amazonlinux}");
  const Value lacking = harness_json(audit)["findings"].items().at(0);
  EXPECT_EQ(lacking["code"].text(), "pin-unpublished");
  EXPECT_EQ(lacking["recipes"], data("[amazon]"));
  EXPECT_THAT(lacking["message"].text(), HasSubstr("not for amzn"));
}

TEST_F(Pins, AuditAndPlanOfferOnlyWhatTheRulesAllow) {
  const auto rule = [&](const std::string& when) {
    write("rules/team.yaml",
          "apiVersion: aicr-harness/v1\nkind: Rules\nrules:\n- {name: mine, says: too new, advice: wait, when: \"" +
              when + "\"}\n");
  };
  const Strings audit{"pins", "audit", "--index", "index.yaml"};
  write("index.yaml",
        "entries:\n  certs: [{version: v1.2.0}, {version: v3.0.0}]\n"
        "  gpu: [{version: v2.0.0}, {version: v2.1.0}, {version: v3.0.0}]\n");
  rule("criteria.intent == 'training' and atLeast(pins.gpu.version, '3')");
  EXPECT_THAT(words(audit), AllOf(HasSubstr("gpu v2.0.0 v2.1.0 minor"), HasSubstr("v3.0.0: too new (rule mine)")));

  rule("atLeast(pins.gpu.version, '2.1')");
  EXPECT_THAT(words(audit), AllOf(HasSubstr("gpu v2.0.0 kept by a rule"), HasSubstr("1 with a newer release")));
  EXPECT_THAT(phases(), ElementsAre("certs"));
  policy("pins: {together: [[gpu, certs]]}");
  EXPECT_THAT(phases(), IsEmpty());

  rule("atLeast(pins.gpu.version, '3') != atLeast(pins.certs.version, '3')");
  EXPECT_THAT(phases(), ElementsAre("certs gpu")) << "they only have to move together";
}

TEST_F(Pins, BumpListsTheOtherFilesThatNameTheOldVersion) {
  const auto mentions = [&] {
    const Value result = harness_json({"pins", "bump", "gpu", "v2.1.0", "--dry-run"});
    Strings places;
    for (const Value& place : result["mentions"].items())
      places.push_back(place["file"].text() + ":" + place["line"].text());
    return places;
  };
  write(".github/pins.env", "OTHER=2.0.0\n");
  write("docs/stack.md", "# The GPU stack\r\n\r\nCaf\xE9 runs v2.0.0.\r\nNot 12.0.0 or 2.0.0.1.\r\n");
  write("vendor/modules.txt", "gpu v2.0.0\n");
  EXPECT_THAT(mentions(), ElementsAre("docs/stack.md:3", ".github/pins.env:1"));

  write(".gitignore", "/.github\n");
  commit("Start");
  write("notes.txt", "Still 2.0.0\n");
  EXPECT_THAT(mentions(), ElementsAre("docs/stack.md:3", "notes.txt:1"));
  EXPECT_THAT(words({"pins", "bump", "gpu", "v2.1.0"}),
              AllOf(HasSubstr("notes.txt:1: Still 2.0.0"), HasSubstr("still named in 2 files")));
}

TEST_F(Pins, BumpEditsEveryPlaceAndNoOtherByte) {
  pin_gpu("eks", "version: 'v2.0.0'  # Tested with 2.0.0.\n# Not 12.0.0 or 2.0.0.1.");
  replace("recipes/overlays/eks.yaml", "\n", "\r\n");
  mixin("unused", "componentRefs: [{name: gpu, version: v2.0.0}]");
  const std::string before = tree_text();
  EXPECT_THAT(harness({"pins", "bump", "gpu", "v2.1.0", "--dry-run"}).out,
              HasSubstr("would change 3 lines in 3 files"));
  EXPECT_EQ(tree_text(), before);
  EXPECT_THAT(findings({"pins", "bump", "gpu", "v2.1.0"}), ElementsAre("stale-comment eks.yaml:9"));
  EXPECT_EQ(tree_text(), replace_all(before, "v2.0.0", "v2.1.0"));
  EXPECT_THAT(harness({"pins", "bump", "gpu", "v2.1.0"}).out,
              HasSubstr("nothing to change; gpu v2.1.0 in 2 named recipes"));
}

TEST_F(Pins, BumpKeepsOnlyWhatAWaiverHolds) {
  pin_gpu("aks", "version: v1.9.0");
  pin_gpu("gke", "version: v2.0.0");
  waive("code: pin-shadows-registry, component: gpu");
  const Value result = harness_json({"pins", "bump", "gpu", "v2.1.0"});
  EXPECT_EQ(result["held"], data("[aks]"));
  EXPECT_EQ(result["reached"], data("[eks, eks-training, gke]"));
  waive("code: pin-shadows-registry, file: gke.yaml");
  EXPECT_EQ(harness_json({"pins", "bump", "gpu", "v2.2.0"})["held"], data("[gke]"));
  EXPECT_THAT(read("recipes/overlays/gke.yaml"), HasSubstr("v2.1.0"));
}

TEST_F(Pins, BumpMovesAPinInValuesAlsoInALayer) {
  write("recipes/components/gpu/values.yaml", "driver:\n  version: 580.1.1\n");
  write("layer/registry.yaml", "components: []\n");
  write("layer/components/gpu/aks.yaml", "driver:\n  version: 570.1.1\n");
  pin_gpu("aks", "valuesFile: components/gpu/aks.yaml");
  pin_gpu("gke", "overrides: {driver: {version: 560.1.1}}");
  pin_gpu("oke", "overrides: {driver: {version: 550.1.1}}");
  waive("code: pin-drift, mentions: 550.1.1");
  const std::string before = tree_text();
  EXPECT_THAT(harness({"pins", "bump", "gpu:driver.version", "595.10", "--data", "layer"}).err,
              HasSubstr("not in the layer"));
  EXPECT_EQ(tree_text(), before);

  for (const std::string file : {"components/gpu/values.yaml", "overlays/gke.yaml"})
    write("layer/" + file, read("recipes/" + file));
  EXPECT_EQ(harness_json({"pins", "bump", "gpu:driver.version", "595.10", "--data", "layer"})["reached"],
            data("[aks, eks, eks-training, gke]"));
  EXPECT_EQ(tree_text(), before);
  EXPECT_EQ(read("layer/components/gpu/aks.yaml"), "driver:\n  version: \"595.10\"\n");
}

TEST_F(Pins, BumpWritesNothingIfSomethingElseWouldChange) {
  pin_gpu("eks", "version: &v v2.0.0\noverrides: {label: *v}");
  const std::string before = tree_text();
  EXPECT_THAT(harness({"pins", "bump", "gpu", "v2.1.0"}).err,
              AllOf(HasSubstr("[side-effect]"), HasSubstr("gpu.overrides.label")));
  EXPECT_EQ(tree_text(), before);
}

TEST_F(Pins, BumpWarnsOfWhatMustMoveWithIt) {
  write("recipes/components/gpu/values.yaml", "image: {tag: 2.0.0}\n");
  overlay("eks",
          "criteria: {service: eks}\nvalidation: {deployment: {constraints: [{name: Deployment.gpu.version, value: '>= "
          "v2.0.0'}]}}");
  EXPECT_THAT(findings({"pins", "bump", "gpu", "1.0.0"}),
              testing::UnorderedElementsAre("image-stays values.yaml:1", "pin-breaks-constraint eks.yaml:7",
                                            "pin-goes-back registry.yaml:22", "pin-spelling registry.yaml:22"));
}

TEST_F(Pins, BumpRefusesWhatItCannotMean) {
  write("recipes/components/gpu/values.yaml", "driver: {version: 1.0.0}\nimage: r.io/a:1\n");
  const std::string before = tree_text();
  const std::vector<std::array<std::string, 3>> cases{
      {"cert", "v2", "did you mean 'certs'"},
      {"gpu", "latest", "not one version"},
      {"gpu:driver.version", "1 # 2", "not one version"},
      {"gpu:driver.versoin", "2", "its pins are gpu, gpu:driver.version"},
      {"gpu:image", "2", "`images sync`"},
      {"tuning", "v2", "nothing in the tree pins tuning"}};
  for (const auto& [target, version, message] : cases) {
    const process::Result result = harness({"pins", "bump", target, version});
    EXPECT_EQ(result.status, 2) << target;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
  EXPECT_EQ(tree_text(), before);
}

TEST_F(Pins, DedupeRemovesOnlyPinsThatNoQueryNeeds) {
  pin_gpu("eks", "version: v1.9.0");
  pin_gpu("gke", "version: v2.0.0");
  overlay("eks-inference",
          "base: eks\ncriteria: {service: eks, intent: inference}\ncomponentRefs: [{name: gpu, version: v1.9.0}]");
  // Equal to the registry, but it undoes the pin of eks where both apply.
  overlay("h100", "criteria: {accelerator: h100}\ncomponentRefs: [{name: gpu, version: v2.0.0}]");
  commit("Before");
  EXPECT_THAT(harness({"pins", "dedupe", "--dry-run"}).out, HasSubstr("would remove 2 pins"));
  EXPECT_EQ(git({"status", "--porcelain"}), "");
  EXPECT_THAT(harness({"pins", "dedupe"}).out, HasSubstr("removed 2 pins"));
  EXPECT_EQ(git({"status", "--porcelain"}), " M recipes/overlays/eks-inference.yaml\n M recipes/overlays/gke.yaml\n");
  EXPECT_EQ(harness({"diff", "HEAD", "--exit-code"}).status, 0);
}

TEST_F(Pins, DedupeUnderALayerLeavesTheTreeAlone) {
  pin_gpu("eks", "version: v3.0.0");
  write("layer/registry.yaml",
        "components: [{name: gpu, helm: {defaultRepository: 'oci://a.example', defaultVersion: v3.0.0}}]\n");
  EXPECT_THAT(harness({"pins", "dedupe", "--data", "layer"}).out, HasSubstr("no pin repeats"))
      << "without the layer, eks needs its pin";
}

TEST_F(Pins, PlanPutsMinorsFirstThenMajorsByRisingRisk) {
  std::string index =
      "entries:\n  certs: [{version: v1.2.0}, {version: v2.0.0}]\n  gpu: [{version: v2.0.0}, {version: v3.0.0}]\n";
  std::string registry = read("recipes/registry.yaml");
  for (const auto& [name, next] :
       {std::pair("small", "1.1.0"), std::pair("web", "2.0.0"), std::pair("web-crds", "1.0.1")}) {
    registry += fmt::format(
        "  - {{name: {}, helm: {{defaultRepository: 'https://a.example', defaultVersion: 1.0.0}}}}\n", name);
    index += fmt::format("  {}: [{{version: 1.0.0}}, {{version: {}}}]\n", name, next);
  }
  write("recipes/registry.yaml", registry);
  write("index.yaml", index);
  overlay("aks",
          "criteria: {service: aks}\ncomponentRefs: [{name: web-crds}, {name: web, dependencyRefs: [web-crds]}]");
  EXPECT_THAT(phases(), ElementsAre("small", "web web-crds", "gpu", "certs"));
  EXPECT_THAT(harness({"pins", "plan", "--index", "index.yaml"}).out,
              AllOf(HasSubstr("### Phase 2: web, web-crds\n"), HasSubstr("| web | 1.0.0 | 2.0.0 | major | 1 |"),
                    HasSubstr("    aicr-harness pins bump web-crds 1.0.1\n"),
                    HasSubstr("    aicr-harness kwok test aks\n"), HasSubstr("Needed by gpu.")));
  policy("pins: {routineMajors: [web], together: [[gpu, small]]}");
  EXPECT_THAT(phases(), ElementsAre("web web-crds", "gpu small", "certs"));
  replace("index.yaml", "  certs", "  other");
  EXPECT_EQ(harness({"pins", "plan", "--index", "index.yaml"}).status, 3);
}

TEST_F(Pins, CatalogFailsItsCheckUntilItIsWrittenAgain) {
  EXPECT_EQ(harness({"catalog", "--check"}).status, 1);
  EXPECT_EQ(harness({"catalog", "--write"}).status, 0);
  EXPECT_EQ(read("docs/components.md"), harness({"catalog"}).out);
  replace("docs/components.md", "\n", "\r\n");
  EXPECT_EQ(harness({"catalog", "--check", "docs/components.md"}).status, 0);
  pin_gpu("aks", "version: v1.9.0");
  EXPECT_THAT(harness({"catalog", "--check"}).out,
              AllOf(HasSubstr("+ | gpu | v2.0.0 (2 recipes), v1.9.0 (1 recipe) | gpu from "
                              "oci://registry.example.com/charts | gpu | certs | 3 |"),
                    HasSubstr("catalog  failed")));
}

TEST_F(Pins, CatalogAdvisesAWriteOnlyWhereThatWorks) {
  write("docs/components.md", "# Ours\n");
  EXPECT_THAT(findings({"catalog", "--check"}), ElementsAre("catalog-stale components.md:1"));
  EXPECT_THAT(harness({"catalog", "--check"}).out, AllOf(HasSubstr("BEGIN AICR-CATALOG"), Not(HasSubstr("--write"))));
  EXPECT_EQ(harness({"catalog", "--check", "docs"}).status, 2);

  write("docs/components.md", "# Ours\n<!-- BEGIN AICR-CATALOG -->\n<!-- END AICR-CATALOG -->\n");
  EXPECT_THAT(harness({"catalog", "--check"}).out, HasSubstr("catalog --write"));
  EXPECT_EQ(harness({"catalog", "--write"}).status, 0);
}

TEST_F(Pins, CatalogReplacesNoPageThatItDidNotWrite) {
  for (const char* page : {"# Notes\n", "<!-- Generated by `aicr-harness catalog --write`, format 2. -->\n"}) {
    write("page.md", page);
    EXPECT_EQ(harness({"catalog", "--write", "page.md"}).status, 2);
    EXPECT_EQ(read("page.md"), page);
    const process::Result check = harness({"catalog", "--check", "page.md"});
    EXPECT_NE(check.status, 0);
    EXPECT_THAT(check.out + check.err, Not(HasSubstr("run `")));
  }
}

}  // namespace
}  // namespace aicr::test
