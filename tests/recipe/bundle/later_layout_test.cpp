#include "harness/change/diff/subjects.h"
#include "harness/kube/helm/library.h"
#include "harness/support/base/hash.h"
#include "harness/support/yaml/writer.h"
#include "tests/recipe/bundle/later_fixture.h"

namespace aicr::test {
namespace {

class LaterLayout : public LaterBundling {
 protected:
  // The order is certs, gpu, tuning, then web-pre, web and web-post.
  void add_web() {
    add("web", "",
        fmt::format("dependencyRefs: [gpu, certs], preManifestFiles: [{}], manifestFiles: [{}]",
                    manifest("components/web/a.yaml"), manifest("components/web/b.yaml")));
  }

  std::string wave(const std::string& release, std::string_view flags = "{}") const {
    const Value application = file(release + "/application.yaml", Deployer::argocd, flags);
    return application["metadata"]["annotations"]["argocd.argoproj.io/sync-wave"].text();
  }

  Value golden(const std::string& component) const {
    return with_plan("{}", [&](const bundle::Planner& planner, const resolve::Recipe& recipe, const auto&) {
      const std::vector<Deployer> all{Deployer::helm, Deployer::helmfile, Deployer::argocd, Deployer::flux};
      for (const Entry& subject : diff::SubjectMaker().subjects_of(recipe, planner, all)) {
        if (subject.key.ends_with(component)) return subject.value["deployers"][component];
      }
      return Value();
    });
  }

  void stand_in(const std::string& program, const std::string& script) const {
    write("bin/" + program, "#!/bin/bash\n" + script + "\n");
    fs::permissions(path("bin/" + program), fs::perms::owner_all);
  }
};

TEST_F(LaterLayout, NumbersWavesByDepthAndStage) {
  add_web();
  EXPECT_EQ(wave("web"), "4");
  follow("parallel-argo-waves");
  EXPECT_THAT(Strings({wave("certs"), wave("tuning"), wave("gpu"), wave("web-pre"), wave("web"), wave("web-post")}),
              ElementsAre("1", "1", "5", "8", "9", "10"));
  EXPECT_EQ(wave("web", "serial: true"), "4");
  EXPECT_EQ(refusal_code("serial: perhaps"), "bad-flag");
}

TEST_F(LaterLayout, MakesFluxWaitForDependenciesOnly) {
  add_web();
  add("zed", "", "dependencyRefs: [web]");
  const auto awaited = [&](const std::string& release, std::string_view flags = "{}") {
    return file(release + "/helmrelease.yaml", Deployer::flux, flags)["spec"]["dependsOn"];
  };
  EXPECT_EQ(awaited("tuning"), data("[{name: gpu}]"));
  follow("parallel-flux-releases");
  EXPECT_FALSE(awaited("tuning").exists());
  EXPECT_EQ(awaited("web-pre"), data("[{name: certs}, {name: gpu}]"));
  EXPECT_EQ(awaited("web"), data("[{name: web-pre}]"));
  EXPECT_EQ(awaited("zed"), data("[{name: web-post}]"));
  EXPECT_EQ(awaited("tuning", "serial: true"), data("[{name: gpu}]"));
}

TEST_F(LaterLayout, ChainsHelmfileReleasesWithinAComponent) {
  add_web();
  const auto needs = [&](const std::string& level, const char* release, std::string_view flags = "{}") {
    return yaml::find_named(file(level, Deployer::helmfile, flags)["releases"], release)["needs"].item_texts();
  };
  EXPECT_THAT(needs("level-0.yaml", "tuning"), ElementsAre("certs/certs"));
  follow("parallel-helmfile-releases");
  EXPECT_THAT(needs("level-0.yaml", "tuning"), IsEmpty());
  EXPECT_THAT(needs("level-2.yaml", "web-post"), ElementsAre("web"));
  EXPECT_THAT(needs("level-0.yaml", "tuning", "serial: true"), ElementsAre("certs/certs"));
}

TEST_F(LaterLayout, CoversAndSortsChecksumsByTwoSwitches) {
  const auto last_listed = [&] {
    write_to("out");
    return split_lines(read("out/checksums.txt")).back().substr(66);
  };
  EXPECT_EQ(last_listed(), "deploy.sh");
  follow("recipe-in-checksums");
  EXPECT_EQ(last_listed(), "recipe.yaml");
  EXPECT_THAT(split_lines(read("out/checksums.txt")).front(), testing::EndsWith("values.yaml"));
  follow("sorted-checksums");
  EXPECT_EQ(last_listed(), "recipe.yaml");
  EXPECT_THAT(split_lines(read("out/checksums.txt")).front(), testing::EndsWith("cluster-values.yaml"));
}

TEST_F(LaterLayout, RecordsTheRecipeAndTheBuild) {
  EXPECT_FALSE(files("{}", Deployer::flux).contains("recipe.yaml"));
  follow("recipe-for-every-deployer");
  EXPECT_EQ(file("recipe.yaml", Deployer::flux, "set: 'tuning:enabled=false'")["componentRefs"].size(), 2);
  EXPECT_FALSE(files().contains("bundle-info.yaml"));
  follow("bundle-info");
  const Texts written = files("{storage-class: fast, system-node-selector: a=b}", Deployer::argocd);
  const Value info = data(written.at("bundle-info.yaml"));
  EXPECT_EQ(info["build"]["recipe"]["digest"].text(), "sha256:" + sha256_hex(written.at("recipe.yaml")));
  EXPECT_EQ(info["build"]["settings"]["appName"].text(), "nvidia-stack");
  EXPECT_EQ(info["build"]["settings"]["storageClass"].text(), "fast");
  EXPECT_EQ(info["build"]["settings"]["nodeScheduling"]["system"]["selector"], data("{a: b}"));
  EXPECT_EQ(info["layout"]["entrypoint"].text(), "app-of-apps.yaml");
  EXPECT_EQ(info["layout"]["releases"].items().at(1),
            data("{name: gpu, component: gpu, namespace: gpu, path: 002-gpu, manifest: 002-gpu/application.yaml}"));
  const Value plain = bundle::without_build_stamps("bundle-info.yaml", info);
  EXPECT_EQ(plain["build"]["recipe"], data("{path: recipe.yaml}"));
  EXPECT_FALSE(plain["metadata"]["version"].exists());
}

TEST_F(LaterLayout, GuidesAnUpgradeIntoAManualTransition) {
  write("recipes/components/gpu/upgrades.yaml",
        "{apiVersion: aicr.run/v1beta1, kind: ComponentUpgrades, component: gpu, transitions: [{from: '<2.0.0', to: "
        "'>=2.0.0 <2.1.0', verdict: manual, summary: Renamed, stepsByDeployer: [{steps: [{description: Sync}]}, "
        "{deployers: [flux], steps: [{description: Suspend}]}]}]}");
  EXPECT_FALSE(files().contains("UPGRADING.md"));
  follow("upgrade-guide");
  EXPECT_THAT(files("{}", Deployer::flux).at("UPGRADING.md"), AllOf(HasSubstr("Renamed"), HasSubstr("1. Suspend")));
  replace("recipes/registry.yaml", "v2.0.0", "v2.1.0");
  EXPECT_FALSE(files().contains("UPGRADING.md"));
  replace("recipes/components/gpu/upgrades.yaml", "manual", "manuel");
  EXPECT_THAT(warnings(), ElementsAre(StartsWith("bad-upgrade-record")));
}

TEST_F(LaterLayout, StampsGeneratedCharts) {
  add_web();
  EXPECT_EQ(file("web-post/Chart.yaml", Deployer::helm)["version"].text(), "0.1.0");
  follow("stamped-charts");
  const Value chart = file("web-post/Chart.yaml", Deployer::flux);
  EXPECT_EQ(chart["appVersion"].text(), "v1.0.0");
  EXPECT_EQ(chart["annotations"], data("{aicr.run/component-version: v1.0.0, aicr.run/generated-by: 0.0.0-dev}"));
  const std::string own = files().at("tuning/Chart.yaml");
  EXPECT_EQ(data(own)["appVersion"].text(), "0.0.0-dev");
  EXPECT_EQ(bundle::without_build_stamps("003-tuning/Chart.yaml", data(own)),
            bundle::without_build_stamps("003-tuning/Chart.yaml", data(replace_all(own, "0.0.0-dev", "1.5.0"))));
  EXPECT_EQ(bundle::without_build_stamps("web-post/Chart.yaml", chart)["appVersion"].text(), "v1.0.0");
}

TEST_F(LaterLayout, KeepsGoldensFreeOfWhatMerelyFollows) {
  EXPECT_THAT(yaml::to_yaml(golden("tuning")), AllOf(HasSubstr("<position>"), HasSubstr("<the release before it>")));
  for (const char* rule :
       {"parallel-argo-waves", "parallel-flux-releases", "parallel-helmfile-releases", "stamped-charts", "bundle-info"})
    follow(rule);
  const Value before = golden("tuning");
  EXPECT_THAT(yaml::to_yaml(before), AllOf(HasSubstr("<by its dependencies>"), Not(HasSubstr("0.0.0-dev"))));
  add("aaa", "ownsCRDs: true");
  EXPECT_EQ(golden("tuning"), before);
  EXPECT_EQ(golden("aaa")["helm/apply-crds.sh"], data("{skips: []}"));
}

TEST_F(LaterLayout, RetriesSyncs) {
  const auto retry = [&](const std::string& release, std::string_view flags = "{}") {
    return file(release + "/application.yaml", Deployer::argocd, flags)["spec"]["syncPolicy"]["retry"];
  };
  add("web", "argocd: {syncRetry: {whenComponents: [tuning], limit: 5, backoff: {duration: 30s}}}",
      "manifestFiles: [" + manifest("components/web/a.yaml") + "]");
  EXPECT_EQ(retry("web"), data("{limit: 5, backoff: {duration: 30s}}"));
  EXPECT_FALSE(retry("web-post").exists());
  EXPECT_FALSE(retry("web", "set: 'tuning:enabled=false'").exists());
  EXPECT_EQ(retry("web", "argocd-sync-retry-limit: 0"), data("{limit: 0}"));
  EXPECT_EQ(retry("gpu", "{argocd-sync-retry-limit: 2, argocd-sync-retry-backoff-max-duration: 1m30s}"),
            data("{limit: 2, backoff: {maxDuration: 1m30s}}"));
  for (const char* flags : {"argocd-sync-retry-limit: -1", "argocd-sync-retry-backoff-factor: 2",
                            "{argocd-sync-retry-limit: 1, argocd-sync-retry-backoff-factor: 0}",
                            "{argocd-sync-retry-limit: 1, argocd-sync-retry-backoff-duration: 0s}"})
    EXPECT_EQ(refusal_code(flags, Deployer::argocd), "bad-flag") << flags;
  EXPECT_EQ(refusal_code("argocd-sync-retry-limit: 1"), "unsupported-by-deployer");
  add("web", "argocd: {syncRetry: {limit: 5, backoff: {duration: soon}}}");
  EXPECT_THAT(refusal("{}", Deployer::argocd), HasSubstr("soon"));
}

TEST_F(LaterLayout, ReplacesCrdsOnlyOfTheRegistrysChart) {
  add("web", "ownsCRDs: true");
  EXPECT_EQ(file("web/helmrelease.yaml", Deployer::flux)["spec"]["upgrade"], data("{crds: CreateReplace}"));
  EXPECT_TRUE(files().contains("web/apply-crds.sh"));
  EXPECT_FALSE(files("{}", Deployer::argocd).contains("web/apply-crds.sh"));
  add("web", "ownsCRDs: true", "version: v0.9.0");
  EXPECT_FALSE(file("web/helmrelease.yaml", Deployer::flux)["spec"]["upgrade"].exists());
  EXPECT_THAT(files().at("web/install.sh"), Not(HasSubstr("apply-crds")));
}

TEST_F(LaterLayout, AppliesCrdsBeforeHelmRuns) {
  add("web", "ownsCRDs: true, ownsCRDsExcludeSubcharts: [theirs]");
  write_to("out");
  for (const char* crd : {"crds/own.yaml", "charts/kept/crds/kept.yaml", "charts/theirs/crds/theirs.yaml"})
    write(std::string("chart/web/") + crd, "kind: CustomResourceDefinition\n");
  stand_in("kubectl", "echo kubectl \"$@\"");
  stand_in("helm", "if [[ $1 == pull ]]; then cp -R \"$CHARTS/web\" \"$4\"; else echo helm \"$1\"; fi");
  const auto install = [&](const std::string& argument) {
    return process::run({"bash",
                         {path("out/004-web/install.sh"), argument},
                         {{"PATH", path("bin").string() + ":/usr/bin:/bin"}, {"CHARTS", path("chart")}}});
  };
  EXPECT_THAT(split_lines(install("--kube-context=lab").out),
              ElementsAre(AllOf(StartsWith("kubectl --context=lab apply --server-side"), HasSubstr("own.yaml"),
                                HasSubstr("kept.yaml"), Not(HasSubstr("theirs.yaml"))),
                          "helm upgrade"));
  EXPECT_EQ(install("--dry-run").out, "helm upgrade\n");
  EXPECT_EQ(install("--kube-as-user=ann").status, 2);
}

TEST_F(LaterLayout, KeepsAChartsDigestInStep) {
  const std::string old_digest = "sha256:" + sha256_hex("old");
  const std::string new_digest = "sha256:" + sha256_hex("new");
  replace("recipes/registry.yaml", "v1.2.0\n", "v1.2.0\n      defaultDigest: " + old_digest + "\n");
  EXPECT_THAT(harness({"pins", "bump", "certs", "v1.3.0"}).err, HasSubstr("v1.3.0@sha256:HEX"));
  EXPECT_THAT(harness({"pins", "bump", "certs", "v1.3.0@sha256:12"}).err, HasSubstr("not a digest"));
  EXPECT_THAT(harness({"pins", "bump", "gpu", "v2.1.0@" + new_digest}).err, HasSubstr("holds no digest"));
  EXPECT_THAT(read("recipes/registry.yaml"), HasSubstr("v1.2.0"));
  EXPECT_EQ(harness({"pins", "bump", "certs", "v1.3.0@" + new_digest}).status, 0);
  EXPECT_THAT(read("recipes/registry.yaml"), HasSubstr("v1.3.0\n      defaultDigest: " + new_digest));

  const auto check = [&](const char* bytes) {
    write("certs.tgz", bytes);
    const helm::Chart chart{"https://charts.example.com", "certs", "v1.3.0"};
    return error_of([&] { helm::require_registry_digest(load(), chart, path("certs.tgz")); });
  };
  EXPECT_EQ(check("new"), "no error");
  EXPECT_THAT(check("old"), StartsWith("stale-digest registry.yaml:10"));
}

}  // namespace
}  // namespace aicr::test
