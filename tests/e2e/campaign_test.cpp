// Holds, reasons, moves to another chart, and the catalog's region.
#include "tests/helpers/matchers.h"
#include "tests/helpers/pinned_project.h"

namespace aicr::test {
namespace {

class Campaign : public testing::Test, protected PinnedProject {
 protected:
  void hold(const std::string& fields, const std::string& more = "") const {
    policy(fmt::format("pins:\n  holds: [{{{}, reason: It crashes, removeWhen: it is fixed}}]\n  {}", fields, more));
  }

  // Those about pins and the policy.
  Strings codes(const Strings& arguments) const {
    const Value result = harness_json(arguments);
    Strings found;
    for (const Value& finding : result["findings"].items()) {
      const std::string& code = finding["code"].text();
      if (code.starts_with("pin-") || code.starts_with("stale-") || code == "malformed-version") found.push_back(code);
    }
    return found;
  }
  void expect_no_finding() const {
    EXPECT_THAT(codes({"lint"}), testing::IsEmpty());
    EXPECT_THAT(codes({"pins", "audit"}), testing::IsEmpty());
  }
};

TEST_F(Campaign, AHoldInOneOverlayServesBeforeAndAfterTheBump) {
  pin_gpu("aks", "version: v2.0.0");
  pin_gpu("gke", "version: v2.0.0");
  hold("component: gpu, version: v2.0.0, file: overlays/aks.yaml");
  EXPECT_THAT(codes({"lint"}), ElementsAre("pin-repeats-registry")) << "gke is not held";
  EXPECT_THAT(harness({"pins", "dedupe"}).out, HasSubstr("removed 1 pin"));
  expect_no_finding();
  EXPECT_EQ(harness_json({"pins", "bump", "gpu", "v2.1.0"})["held"], data("[aks]"));
  expect_no_finding();
  EXPECT_THAT(harness({"catalog"}).out, HasSubstr("| gpu | v2.0.0 | 1 | It crashes | it is fixed |"));

  pin_gpu("aks", "version: v1.9.0");
  EXPECT_THAT(codes({"lint"}), ElementsAre("pin-shadows-registry"));
  EXPECT_THAT(codes({"pins", "audit"}), testing::UnorderedElementsAre("pin-shadows-registry", "stale-hold"));
}

TEST_F(Campaign, AWaiverThatNamesItsFileHoldsAheadOfTheBumpAndIsNotStale) {
  write("recipes/components/gpu/values.yaml", "driver: {version: 580.1.1}\n");
  pin_gpu("aks", "version: v2.0.0\noverrides: {driver: {version: 580.1.1}}");
  policy(
      "waivers:\n- {code: pin-shadows-registry, file: aks.yaml, reason: a, removeWhen: b}\n"
      "- {code: pin-drift, file: aks.yaml, reason: a, removeWhen: b}");
  expect_no_finding();
  replace("aicr-harness.yaml", "aks.yaml", "gke.yaml");
  EXPECT_THAT(codes({"lint"}), testing::UnorderedElementsAre("stale-waiver", "pin-repeats-registry"));
}

TEST_F(Campaign, AWhollyHeldComponentAndItsCompanionsLeaveThePlan) {
  write("index.yaml",
        "entries:\n  certs: [{version: v1.2.0}, {version: v1.3.0}]\n  gpu: [{version: v2.0.0}, {version: v3.0.0}]\n");
  const Strings plan{"pins", "plan", "--index", "index.yaml"};
  hold("component: gpu, version: v2.0.0");
  expect_no_finding();
  EXPECT_THAT(words(plan), AllOf(HasSubstr("pins bump certs"), Not(HasSubstr("pins bump gpu")),
                                 HasSubstr("Remove when: it is fixed. The newest is v3.0.0.")));
  const process::Result bump = harness({"pins", "bump", "gpu", "v3.0.0"});
  EXPECT_EQ(bump.status, 2);
  EXPECT_THAT(bump.err, AllOf(HasSubstr("[pin-held]"), HasSubstr("It crashes")));
  hold("component: gpu, version: v2.0.0", "together: [[gpu, certs]]");
  EXPECT_THAT(words(plan),
              AllOf(Not(HasSubstr("pins bump")), HasSubstr("certs has a newer release, but moves as one with gpu")));
}

TEST_F(Campaign, AHoldKeepsAPinInValues) {
  write("recipes/components/gpu/values.yaml", "driver: {version: 580.1.1}\n");
  pin_gpu("aks", "overrides: {driver: {version: 570.10}}");
  hold("component: gpu, path: driver.version, version: 570.10");
  expect_no_finding();
  EXPECT_EQ(harness_json({"pins", "bump", "gpu:driver.version", "590.1.1"})["held"], data("[aks]"));
  policy("pins: {holds: [{component: gpu, version: v2.0.0, reason: ' ', removeWhen: b}]}");
  EXPECT_THAT(harness({"pins", "audit"}).err, HasSubstr("'reason' is blank"));
}

TEST_F(Campaign, TheReasonReachesThePullRequestAndGoesWithTheNextBump) {
  replace("recipes/registry.yaml", "v2.0.0", "v2.0.0 # Ours.");
  const std::string before = read("recipes/registry.yaml");
  commit("Before");
  EXPECT_EQ(harness({"pins", "bump", "gpu", "v2.1.0", "--reason", "a\x1b[2J"}).status, 2);
  EXPECT_THAT(
      harness({"pins", "bump", "gpu", "v2.1.0", "--reason", "Mends a leak\nin v2.0.0", "--format", "markdown"}).out,
      AllOf(StartsWith("## Bump gpu to v2.1.0\n"), HasSubstr("### Why\n\nMends a leak in v2.0.0\n")));
  EXPECT_THAT(read("recipes/registry.yaml"),
              HasSubstr("v2.1.0 # Ours.  # Bumped gpu to v2.1.0: Mends a leak in v2.0.0\n"));
  EXPECT_THAT(harness({"diff", "HEAD", "--format", "markdown"}).out, HasSubstr("- gpu to v2.1.0: Mends a leak"));
  commit("After");
  EXPECT_EQ(harness({"pins", "bump", "certs", "v1.3.0"}).status, 0);
  EXPECT_THAT(harness({"diff", "HEAD", "--format", "markdown"}).out, Not(HasSubstr("Mends")));
  EXPECT_THAT(codes({"pins", "bump", "gpu", "v2.2.0"}), testing::IsEmpty());
  EXPECT_EQ(read("recipes/registry.yaml"), replace_all(replace_all(before, "v2.0.0", "v2.2.0"), "v1.2.0", "v1.3.0"));
}

TEST_F(Campaign, BumpMovesToAnotherChartAndRepository) {
  pin_gpu("gke", "source: oci://registry.example.com/charts\nchart: gpu");
  pin_gpu("aks", "version: v1.9.0");
  hold("component: gpu, version: v1.9.0");
  const Strings move{"pins", "bump", "gpu", "0.4.0", "--chart", "dra", "--repository", "https://new.example.com"};
  EXPECT_THAT(harness(move).err, AllOf(HasSubstr("[left-behind]"), HasSubstr("aks")));
  pin_gpu("aks", "version: v1.9.0\nchart: gpu\nsource: oci://registry.example.com/charts");
  EXPECT_THAT(codes(move), testing::IsEmpty());
  EXPECT_THAT(read("recipes/overlays/gke.yaml"), HasSubstr("source: https://new.example.com\n    "));
  EXPECT_THAT(
      harness({"catalog"}).out,
      HasSubstr(
          "| gpu | 0.4.0 (3 recipes), v1.9.0 (1 recipe, held back) | dra from https://new.example.com; gpu from oci:"));
  for (const char* flag : {"--chart", "--repository"})
    EXPECT_EQ(harness({"pins", "bump", "gpu", "0.5.0", flag, "a/b #"}).status, 2);
}

TEST_F(Campaign, BumpNamesTheChartWhereTheRegistryDidNot) {
  const std::string others = read("recipes/registry.yaml");
  overlay("aks", "criteria: {service: aks}\ncomponentRefs: [{name: web}]");
  for (const std::string entry :
       {"  - {name: web, helm: {@defaultRepository: 'oci://a.example', defaultVersion: 1.0.0}}\n",
        "  - name: web\r\n    helm:\r\n      @defaultRepository: oci://a.example\r\n      defaultVersion: 1.0.0\r\n"}) {
    write("recipes/registry.yaml", others + replace_all(entry, "@", ""));
    EXPECT_EQ(harness({"pins", "bump", "web", "1.0.0", "--chart", "site"}).status, 0);
    const char* added = contains(entry, "{") ? "defaultChart: site, " : "defaultChart: site\r\n      ";
    EXPECT_EQ(read("recipes/registry.yaml"), others + replace_all(entry, "@", added));
  }
}

TEST_F(Campaign, DedupeTakesOneComponent) {
  overlay("aks",
          "criteria: {service: aks}\ncomponentRefs: [{name: gpu, version: v2.0.0}, {name: certs, version: v1.2.0}]");
  EXPECT_THAT(harness({"pins", "dedupe", "--component", "gpu"}).out, HasSubstr("removed 1 pin"));
  EXPECT_THAT(read("recipes/overlays/aks.yaml"), HasSubstr("[{name: gpu}, {name: certs, version: v1.2.0}]"));
  EXPECT_THAT(harness({"pins", "dedupe", "--component", "cert"}).err, HasSubstr("did you mean 'certs'"));
}

TEST_F(Campaign, AuditShowsTheChartsDriverWhereNoneIsPinned) {
  pin_gpu("eks", "chart: gpu-operator");
  pin_gpu("gke", "chart: gpu-operator\noverrides: {driver: {enabled: false}}");
  pin_gpu("aks", "chart: gpu-operator\noverrides: {driver: {version: 570.1.1}}");
  write("charts/gpu-operator-v2.0.0/Chart.yaml", "apiVersion: v2\nname: gpu-operator\nversion: v2.0.0\n");
  write("charts/gpu-operator-v2.0.0/values.yaml", "driver: {version: 580.1.1}\n");
  EXPECT_THAT(words({"pins", "audit", "--kind", "driver", "--charts", "charts"}),
              AllOf(HasSubstr("570.1.1 1 "), HasSubstr("580.1.1 2 no pin: the default of gpu-operator v2.0.0"),
                    HasSubstr("pins passed")));
  EXPECT_THAT(words({"pins", "audit", "--kind", "driver"}), HasSubstr("<chart's> 2 no pin"));
}

TEST_F(Campaign, ThePolicyLeavesASourceOutOfLookupsVisibly) {
  write("recipes/components/gpu/values.yaml", "image: private.example.com/efa:1.0\ninitImage: r.io/a:1.0\n");
  write("saved/r.io/a/tags.json", R"({"tags": ["1.0", "1.1"]})");
  const Strings audit{"pins", "audit", "--index", "saved", "--kind", "image"};
  EXPECT_EQ(harness(audit).status, 3);
  EXPECT_THAT(words(audit),
              AllOf(HasSubstr("efa 1.0 not read"), HasSubstr("r.io/a 1.0 1.1 minor"), HasSubstr("pins.skipLookup")));
  policy("pins: {skipLookup: [{source: private.example.com/*, reason: It needs a login}]}");
  EXPECT_THAT(words(audit), AllOf(HasSubstr("efa 1.0 left out"), HasSubstr("It needs a login."),
                                  HasSubstr("pins passed"), HasSubstr("1 left out of look-ups")));
  expect_no_finding();
  replace("aicr-harness.yaml", "/*", "");
  EXPECT_THAT(codes({"pins", "audit"}), ElementsAre("stale-lookup-skip"));
}

TEST_F(Campaign, AVersionWithFewerThanThreeNumbersIsARange) {
  for (const char* range : {"v2.1", "2", "2.1-rc.1"}) EXPECT_EQ(harness({"pins", "bump", "gpu", range}).status, 2);
  EXPECT_EQ(harness({"pins", "bump", "gpu", "v2.1.0-rc.1+b7"}).status, 0);
  expect_no_finding();
  replace("recipes/registry.yaml", "v1.2.0", "v1.2");
  EXPECT_THAT(codes({"lint"}), ElementsAre("malformed-version"));
  EXPECT_THAT(codes({"pins", "audit"}), ElementsAre("pin-floating"));
}

TEST_F(Campaign, CatalogFillsOnlyTheMarkedRegion) {
  const std::string head =
      "\xEF\xBB\xBF# Ours\r\n```\r\n<!-- BEGIN AICR-CATALOG -->\r\n```\r\n<!-- BEGIN AICR-CATALOG -->\r\n";
  const std::string tail = "<!-- END AICR-CATALOG -->\r\n<!-- BEGIN BOM -->\r\nTheirs\r\n<!-- END BOM -->";
  write("docs/page.md", head + "Old\r\n" + tail);
  policy("catalog: {page: docs/page.md}");
  EXPECT_THAT(codes_in(harness_json({"catalog", "--check"})), ElementsAre("catalog-stale"));
  EXPECT_EQ(harness({"catalog", "--write"}).status, 0);
  EXPECT_THAT(read("docs/page.md"),
              AllOf(StartsWith(head + "\r\nThe tree has 3"), testing::EndsWith("|\r\n\r\n" + tail)));
  replace("docs/page.md", "Ours", "Still ours");
  EXPECT_EQ(harness({"catalog", "--check"}).status, 0);
  EXPECT_EQ(harness({"catalog", "--check", "--region", "BOM"}).status, 1);
  EXPECT_THAT(harness({"catalog", "--write", "--region", "OTHER"}).err,
              AllOf(HasSubstr("[not-generated]"), HasSubstr("AICR-CATALOG, BOM")));
  write("docs/page.md", head + "No end\r\n");
  EXPECT_THAT(harness({"catalog", "--write"}).err, AllOf(HasSubstr("page.md:5"), HasSubstr("[bad-region]")));
  EXPECT_EQ(read("docs/page.md"), head + "No end\r\n");
}

}  // namespace
}  // namespace aicr::test
