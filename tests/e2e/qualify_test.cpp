// The one report, and the commands that set a project up.
#include <unistd.h>

#include "harness/support/yaml/json.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

class Qualify : public testing::Test, protected Project {
 protected:
  void SetUp() override { ASSERT_EQ(harness({"golden", "update"}).status, 0); }

  Value level_of(const Value& report, std::string_view recipe) const {
    return yaml::find_named(report["recipes"], recipe)["level"];
  }
};

TEST_F(Qualify, FailsOnlyTheRecipesThatAChangeReaches) {
  EXPECT_EQ(harness({"qualify"}).status, 0);
  replace("recipes/overlays/eks-training.yaml", "fast", "slow");
  const process::Result result = harness({"qualify", "--json", "r.json", "--junit", "r.xml", "--markdown", "r.md"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, AllOf(HasSubstr("fast -> slow"), HasSubstr("failed: 2 named recipes: 1 failed, 1 checked")));
  EXPECT_EQ(level_of(yaml::read_json(read("r.json")), "eks").text(), "checked");
  EXPECT_THAT(read("r.xml"), testing::ContainsRegex(R"(name="goldens">\s*<failure)"));
  EXPECT_THAT(read("r.md"), AllOf(HasSubstr("| goldens | **failed** |"), HasSubstr("| eks | failed (2) |")));
}

TEST_F(Qualify, CountsNoRecipeAsCheckedWithoutGoldens) {
  fs::remove_all(path("golden"));
  EXPECT_EQ(level_of(harness_json({"qualify"}), "eks").text(), "resolved");
}

TEST_F(Qualify, RefusesResultsOfAnotherTree) {
  write("kwok.json",
        R"({"treeDigest": "0",
          "recipes": [{"name": "eks", "result": "passed", "scenario": "default", "lane": "fast"}]})");
  const process::Result result = harness({"qualify", "--kwok-results", "kwok.json"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.out, HasSubstr("[stale-results]"));
}

class QualifyInBrowser : public Qualify {
 protected:
  // The page, with its policy lifted so that only escaping stands between a name and a script, and `probe` added.
  std::string probed(const std::string& fragment, const std::string& probe, const Strings& flags = {}) const {
    const std::string page = replace_all(read("report.html"), "Content-Security-Policy", "none");
    write("probed.html",
          page + "<script>onload = () => { document.title = 'saw ' + (" + probe + ") + ' end'; }</script>");
    process::Command chromium{
        "chromium",
        {"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND",
         "--user-data-dir=" + path("profile").string(), "--dump-dom"}};
    if (::geteuid() == 0) chromium.arguments.emplace_back("--no-sandbox");
    append(chromium.arguments, flags);
    chromium.arguments.push_back("file://" + path("probed.html").string() + fragment);
    const std::string dom = process::output_of(chromium);
    const std::size_t start = dom.find("<title>saw ");
    return start == std::string::npos ? "" : dom.substr(start + 11, dom.find(" end</title>") - start - 11);
  }
};

TEST_F(QualifyInBrowser, ShowsOneViewAtATimeAndKeepsHostileNamesAsText) {
  const std::string hostile = R"(\"><img src=x onerror=\"window.pwned=1\"><script>window.pwned=1</script>)";
  write("recipes/overlays/hostile.yaml",
        fmt::format("kind: RecipeMetadata\nmetadata: {{name: \"{0}\"}}\nspec:\n  criteria: {{service: \"{0}\"}}\n"
                    "  componentRefs: [{{name: gpu, version: \"{0}\"}}]\n",
                    hostile));
  harness({"qualify", "--html", "report.html"});
  const std::string visible = "[...document.querySelectorAll('section')].filter(s => s.offsetParent).map(s => s.id)";
  const std::string sound =
      "[window.pwned, document.images.length, document.scripts.length, document.body.innerText.includes('onerror'), "
      "[...document.links].every(a => document.querySelector(a.hash))].join()";
  EXPECT_EQ(probed("", visible + " + ' ' + " + sound), "overview ,0,1,true,true");
  // Focus follows the link, so that the keyboard goes on from there.
  const std::string background = "getComputedStyle(document.body).backgroundColor";
  const std::string graphs =
      "[...document.querySelectorAll('svg')].filter(g => g.checkVisibility()).map(g => g.children.length)";
  EXPECT_EQ(probed("#recipe-1", visible + " + ' ' + " + graphs + " + ' ' + " + background,
                   {"--blink-settings=preferredColorScheme=0"}),
            "recipe-1 3 rgb(17, 21, 26)");
}

TEST_F(QualifyInBrowser, ShowsARecipeOnlyItsOwnFindings) {
  write("recipes/components/tuning/manifests/tuning.yaml",
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: tuning}\ndata:\n  a: 1\n  b: 2\n");
  write("recipes/components/certs/values.yaml", "tag: 1.10\n");
  harness({"golden", "update"});
  harness({"qualify", "--html", "report.html"});
  const std::string shown =
      "[document.querySelector('.news').innerText, "
      "[...document.querySelectorAll('.cause.error b')].filter(b => b.checkVisibility()).map(b => b.innerText).sort(), "
      "[...document.querySelectorAll('svg')].filter(g => g.checkVisibility()).length].join(' ')";
  EXPECT_EQ(probed("", shown), "3 errors certs,tuning 0");
  EXPECT_EQ(probed("#recipe-0", shown), "1 error certs 1");
  EXPECT_EQ(probed("#recipe-1", shown), "3 errors certs,tuning 1");
}

TEST(Setup, InitWritesOneFileUnderTheProjectsLicenceAndThenKeepsIt) {
  const Project project;
  const std::string licence = "# Copyright (c) Example.\n#\n# Licensed under terms.\n\n";
  project.write("recipes/registry.yaml", licence + "# The components.\n" + project.read("recipes/registry.yaml"));
  const std::string workflow = ".github/workflows/aicr-harness.yaml";
  EXPECT_THAT(project.harness({"init"}).out, HasSubstr("wrote " + workflow));
  EXPECT_THAT(list_folder(project.root()), ElementsAre(".github", "recipes"));
  project.harness({"golden", "update"});
  project.replace("recipes/overlays/eks.yaml", "service: eks", "os: cos");  // So that nothing is simulated.
  project.replace("recipes/overlays/eks-training.yaml", "service: eks", "os: cos");
  project.harness({"baseline", "update", "--charts", "recipes"});
  for (const std::string& name : Strings{workflow, "golden/queries.golden.yaml", "aicr-harness-baseline.yaml"})
    EXPECT_THAT(project.read(name), AllOf(StartsWith(licence), Not(HasSubstr("The components.")))) << name;
  project.write(workflow, "mine");
  EXPECT_THAT(project.harness({"init"}).out, HasSubstr("kept " + workflow));
  EXPECT_EQ(project.read(workflow), "mine");
}

TEST(Setup, DoctorSaysHowToGetWhatIsMissing) {
  const Project project;
  write_file(project.path("bin/helm"), "#!/bin/sh\necho v2.17.0\n", Access::executable);
  write_file(project.path("bin/kwok"), "#!/bin/sh\necho kwok version v0.8.0 go1.26\n", Access::executable);
  const process::Result result = process::run(
      {harness_binary(), {"doctor"}, {{"PATH", project.path("bin")}, {"AICR_HARNESS_CACHE", project.path("cache")}}});
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.out, AllOf(HasSubstr("missing  helm"), HasSubstr("put helm >= 3.16"), HasSubstr("found    kwok")));
}

}  // namespace
}  // namespace aicr::test
