// AICR_BIN: the comparison, what follows from it, and what happens without one.
#include "tests/helpers/matchers.h"
#include "tests/helpers/stand_in_aicr.h"

namespace aicr::test {
namespace {

class Authority : public StandInAicr {
 protected:
  // Two bundles a recipe keep the tests short.
  void SetUp() override {
    StandInAicr::SetUp();
    scenario("{deployers: [helm, flux]}");
  }
  void scenario(std::string_view spec) const {
    write("scenarios/a.yaml",
          fmt::format("apiVersion: aicr-harness/v1\nkind: GoldenScenario\nmetadata: {{name: a}}\nspec: {}\n", spec));
  }
  void record_goldens() const { ASSERT_EQ(harness({"golden", "update"}).status, 0); }
  void add_unknown_field() const {
    replace("recipes/registry.yaml", "  - name: tuning\n", "  - name: tuning\n    rolloutPolicy: {surge: 2}\n");
  }
  std::string all_goldens() const {
    std::string text;
    for (const std::string& name : list_files(path("golden"))) text += read("golden/" + name);
    return text;
  }
};

TEST_F(Authority, UsesTheHarnessWhereBothAgreeAndRemembersThat) {
  record_goldens();
  const process::Result first = with_aicr_bin("golden check");
  EXPECT_EQ(first.status, 0) << first.out << first.err;
  EXPECT_THAT(first.out, HasSubstr("rules: the harness's for v1alpha2; ./aicr gave the same on"));
  EXPECT_THAT(take_calls(), testing::Contains(HasSubstr("--deployer flux")));
  EXPECT_EQ(data(with_aicr_bin("golden check --format json").out)["rulesUsed"].without("summary").without("switches"),
            data("{engine: harness, generation: v1alpha2, aicr: ./aicr, compared: true}"));
  EXPECT_THAT(with_aicr_bin("golden check --engine harness").out, HasSubstr("not compared with an aicr"));
  EXPECT_THAT(take_calls(), testing::IsEmpty());

  replace("recipes/components/gpu/values.yaml", "info", "debug");
  EXPECT_THAT(with_aicr_bin("golden check").out, HasSubstr("recipes/components/gpu/values.yaml:2"));
  EXPECT_THAT(take_calls(), testing::Not(testing::IsEmpty()));
}

TEST_F(Authority, FailsTheGoldensForAValueThatAChangedAicrWrites) {
  record_goldens();
  ASSERT_EQ(with_aicr_bin("golden check").status, 0);
  for (const char* change : {"-path '*tuning/values.yaml' -exec sed -i s/fast/slow/ {} +",
                             "-path '*tuning/helmrelease.yaml' -exec sed -i s/fast/slow/ {} +",
                             "-path '*templates/components*' -type f -exec sed -i s/ConfigMap/slow/ {} +"}) {
    build("", fmt::format("find $out {}", change));
    const process::Result result = with_aicr_bin("golden check");
    EXPECT_EQ(result.status, 1) << change;
    EXPECT_THAT(result.out, AllOf(HasSubstr("slow"), HasSubstr("./aicr resolves and renders, since it differs")));
  }
  take_calls();
  EXPECT_EQ(with_aicr_bin("golden check").status, 1);
  EXPECT_THAT(take_calls(), testing::IsEmpty());
}

TEST_F(Authority, DoesNotTakeStrippedHooksForAChange) {
  replace("recipes/components/tuning/manifests/tuning.yaml", "  name: tuning\n",
          "  name: tuning\n  annotations: {helm.sh/hook: post-install}\n");
  record_goldens();
  build("", "find $out -path '*/templates/tuning.yaml' -exec sed -i s/fast/slow/ {} +");
  EXPECT_THAT(with_aicr_bin("golden check").out, AllOf(HasSubstr("fast -> slow"), testing::Not(HasSubstr("hook"))));
}

TEST_F(Authority, KeepsSourceLinesBesideAValueThatDiffers) {
  build("", "find $out -path '*gpu/values.yaml' -exec sed -i s/shared/whole/ {} +");
  ASSERT_EQ(with_aicr_bin("golden update").status, 0);
  replace("recipes/components/gpu/values.yaml", "info", "debug");
  EXPECT_THAT(with_aicr_bin("golden check").out, StartsWith("recipes/components/gpu/values.yaml:2: logLevel: debug\n"));
}

TEST_F(Authority, NoticesThatTheProgramBehindAWrapperWasRebuilt) {
  record_goldens();
  fs::rename(path("aicr"), path("inner"));
  const std::string wrapper = fmt::format("#!/bin/sh\nexec {} \"$@\"\n", path("inner").string());
  write_file(path("aicr"), wrapper, Access::executable);
  ASSERT_EQ(with_aicr_bin("golden check").status, 0);
  build("", "find $out -path '*gpu/values.yaml' -exec sed -i s/shared/whole/ {} +");
  fs::rename(path("aicr"), path("inner"));
  write_file(path("aicr"), wrapper, Access::executable);
  EXPECT_EQ(with_aicr_bin("golden check").status, 1);
}

TEST_F(Authority, MakesDamagedAnswersAgain) {
  build("", "find $out -path '*gpu/values.yaml' -exec sed -i s/shared/whole/ {} +");
  ASSERT_EQ(with_aicr_bin("golden update").status, 0);
  for (const std::string& name : list_files(path("cache")))
    write("cache/" + name, replace_all(read("cache/" + name), "whole", "wrong"));
  EXPECT_EQ(with_aicr_bin("golden check").status, 0);
}

TEST_F(Authority, FollowsTheSwitchesThatAicrIsSeenToFollow) {
  const std::string policy =
      "{apiVersion: aicr-harness/v1, kind: Policy, spec: {rules: {parallel-flux-releases: true}}}";
  write("built-in/aicr-harness.yaml", policy);
  EXPECT_THAT(with_aicr_bin("parity").out, AllOf(HasSubstr("parallel-flux-releases: true"), HasSubstr("passed")));
  const process::Result result = with_aicr_bin("golden update");
  EXPECT_THAT(result.out, HasSubstr("the harness's for v1alpha2 with parallel-flux-releases; ./aicr gave the same"));
  EXPECT_EQ(harness({"golden", "check"}).status, 0) << "what aicr was seen to do stands with the goldens";
  fs::remove(path("golden/rules.golden.yaml"));
  EXPECT_EQ(harness({"golden", "check"}).status, 1);
  write("aicr-harness.yaml", policy);
  EXPECT_EQ(harness({"golden", "check"}).status, 0);
  replace("aicr-harness.yaml", "releases", "releses");
  EXPECT_THAT(harness({"golden", "check"}).err, HasSubstr("did you mean 'parallel-flux-releases'"));
}

TEST_F(Authority, SplitsAGroupOfQueriesThatAicrTellsApart) {
  // No overlay states an OS, so to the harness it never matters.
  build(R"([[ $1 != recipe || $* != *--os* || $* != *eks* || $* == *--intent* ]] || set -- "$@" --intent training)");
  const Value matrix = data(with_aicr_bin("matrix --format json").out);
  std::size_t checked = 0;
  for (const Value& each : matrix["combinations"].items()) {
    const Value& criteria = each["criteria"];
    if (criteria["service"] != "eks" || criteria["intent"] != "any") continue;
    ++checked;
    ASSERT_EQ(each["appliedOverlays"].size(), criteria["os"] == "any" ? 2 : 3) << criteria["os"].text();
  }
  EXPECT_GT(checked, 100);
}

TEST_F(Authority, RefusesTheValuesThatAnOlderAicrLacks) {
  build("[[ $* != *talos* ]] || { echo 'failed: error=invalid os type: talos exitCode=2' >&2; exit 2; }");
  const Value matrix = data(with_aicr("matrix --format json").out);
  ASSERT_GT(matrix["combinations"].size(), 1000);
  for (const Value& each : matrix["combinations"].items())
    ASSERT_EQ(each["refusal"].is_string(), each["criteria"]["os"] == "talos");
}

TEST_F(Authority, CannotRunWithAnAicrThatCrashesHangsOrPrintsRubbish) {
  record_goldens();
  const std::vector<std::pair<std::string, std::string>> faults{
      {"printf 'panic: nil map\\n\\ngoroutine 1 [running]:\\nmain.main()\\n' >&2; exit 2", "panic: nil map"},
      {"echo 'out of memory' >&2; kill -9 $$", "out of memory"},
      {"echo 'waiting for a lock' >&2; exec sleep 60", "waiting for a lock"},
      {"echo 'Segmentation soup'; exit 0", "Segmentation soup"},
      {"echo 'no such verb' >&2; exit 2", "no such verb"},
      {"[[ $1 != bundle ]] || { echo 'all done'; exit 0; }", "all done"}};
  for (const auto& [script, words] : faults) {
    build(script);
    const std::string limit = contains(script, "sleep") ? " --aicr-timeout 1" : "";
    for (const std::string command : {"golden check", "lint", "qualify"}) {
      const process::Result result = with_aicr_bin(command + limit);
      EXPECT_EQ(result.status, 3) << command << ": " << script;
      EXPECT_THAT(result.out + result.err, HasSubstr(words));
    }
  }
  build("", "find $out -path '*gpu/values.yaml' -exec sed -i 's/agent:/[agent/' {} +");
  EXPECT_EQ(with_aicr_bin("golden check").status, 3);
}

TEST_F(Authority, AnUnknownFieldStopsOnlyWhatItCouldChange) {
  record_goldens();
  commit("first");
  add_unknown_field();
  const process::Result goldens = harness({"golden", "check"});
  EXPECT_EQ(goldens.status, 3);
  EXPECT_THAT(goldens.err, AllOf(HasSubstr("rolloutPolicy"), HasSubstr("AICR_BIN")));
  EXPECT_EQ(harness(split_words("bundle -r recipes/overlays/eks-training.yaml -o out")).status, 3);
  EXPECT_EQ(harness(split_words("bundle -r recipes/overlays/eks.yaml -o out")).status, 0);
  const Value report = harness_json({"qualify"});
  EXPECT_EQ(report["result"], "could-not-run");
  for (const char* check : {"lint", "pins"}) EXPECT_EQ(yaml::find_named(report["checks"], check)["result"], "passed");
  for (const char* check : {"goldens", "kwok"})
    EXPECT_EQ(yaml::find_named(report["checks"], check)["result"], "could-not-run");
  replace("recipes/registry.yaml", "v2.0.0", "v2.1.0");
  const process::Result diff = harness({"diff", "HEAD"});
  EXPECT_EQ(diff.status, 0);
  EXPECT_THAT(diff.out, AllOf(HasSubstr("v2.0.0 -> v2.1.0"), HasSubstr("only the recipes were compared"),
                              testing::Not(HasSubstr("tuning.yaml"))));
}

TEST_F(Authority, TakesOverATreeThatHasSomethingUnknown) {
  record_goldens();
  add_unknown_field();
  // This aicr knows the field.
  build(R"(for word; do [[ ! -f $word/registry.yaml ]] || sed -i /rolloutPolicy/d "$word/registry.yaml"; done)");
  const process::Result result = with_aicr_bin("qualify");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.out, HasSubstr("since the harness does not know the field 'rolloutPolicy'"));
}

TEST_F(Authority, RecordsDeployersAndFlagsThatOnlyAicrHas) {
  scenario("{deployers: [terraform], flags: {terraform-backend: local}}");
  const process::Result alone = harness({"golden", "update"});
  EXPECT_EQ(alone.status, 2);
  EXPECT_THAT(alone.err, AllOf(HasSubstr("a.yaml:4"), HasSubstr("AICR_BIN")));
  const auto terraform = [&](std::string_view text) {
    build(fmt::format(R"(if [[ $* == *terraform* ]]; then mkdir "$5"; echo "{} $8" >"$5/main.tf"; exit; fi)", text));
  };
  terraform("provider");
  ASSERT_EQ(with_aicr_bin("golden update").status, 0);
  EXPECT_THAT(all_goldens(), HasSubstr("provider --terraform-backend=local"));
  terraform("module");
  EXPECT_EQ(with_aicr_bin("golden check").status, 1);
}

TEST_F(Authority, PassesRecipeFlagsThatAQueryNeeds) {
  build(R"(if [[ $1 == recipe && $* == *eks* && $* == *training* ]]; then
  [[ ${!#} != --fabric=* && $* != *--fabric=* ]] && { echo 'failed: error=give --fabric exitCode=2' >&2; exit 2; }
  read -ra words <<<"${*/--fabric=roce/}"; set -- "${words[@]}"
fi)");
  const process::Result refused = with_aicr_bin("golden update");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("give --fabric"), HasSubstr("recipeFlags")));
  scenario("{deployers: [helm], recipes: [{when: {component: tuning}, recipeFlags: {fabric: roce}}]}");
  const process::Result result = with_aicr_bin("golden update");
  EXPECT_EQ(result.status, 0) << result.err;
}

TEST_F(Authority, GoesWithoutWhatAnOlderAicrLacksOnlyIfTheScenarioSaysSo) {
  build(R"([[ $2 != --help ]] || { echo '--deployer helm, argocd'; exit; }
[[ $* != *flux* ]] || { echo 'failed: error=invalid deployer exitCode=2' >&2; exit 2; })");
  EXPECT_THAT(with_aicr_bin("golden update").err, HasSubstr("invalid deployer"));
  scenario("{deployers: [helm, flux], ifOffered: [flux]}");
  const process::Result result = with_aicr_bin("golden update");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, HasSubstr("the scenarios go without flux"));
}

TEST_F(Authority, IsNamedByInitAndDoctor) {
  EXPECT_THAT(harness({"init"}).out, HasSubstr("AICR_BIN"));
  EXPECT_THAT(harness({"doctor"}).out, HasSubstr("set AICR_BIN"));
}

TEST_F(Authority, BundlesEveryCriteriaValueUnderEveryDeployerAndAfterAnEditAsksLittle) {
  scenario("{deployers: [helm, flux]}");
  build("[[ $1 != bundle || $2 == --help ]] || echo \"$7 $(grep -m1 'service:' \"$3\" | xargs)\" >>bundled.log");
  ASSERT_EQ(with_aicr_bin("lint").status, 0);
  EXPECT_THAT(split_lines(read("bundled.log")),
              IsSupersetOf({"helm service: lke", "flux service: lke", "helm service: oke"}));
  const std::size_t at_first = take_calls().size();
  replace("recipes/overlays/eks-training.yaml", "fast", "slow");
  EXPECT_THAT(with_aicr_bin("lint").out, HasSubstr("gave the same"));
  const Strings calls = take_calls();
  EXPECT_THAT(calls, AllOf(Contains(StartsWith("bundle")),
                           Not(Contains(AllOf(StartsWith("recipe --"), Not(HasSubstr("training")))))));
  EXPECT_LE(calls.size(), 8) << at_first << " at first";
}

TEST_F(Authority, FindsADifferenceThatOnlyAnEditShows) {
  build("", "find $out -name values.yaml -exec sed -i s/peculiar/plain/ {} +");
  EXPECT_THAT(with_aicr_bin("lint").out, HasSubstr("gave the same"));
  replace("recipes/components/gpu/values.yaml", "shared", "peculiar");
  EXPECT_THAT(with_aicr_bin("lint").out, HasSubstr("differs from the harness"));
}

TEST_F(Authority, NeverTakesADeletedFileFromItsBuiltInCopy) {
  fs::remove(path("recipes/components/tuning/manifests/tuning.yaml"));
  for (const process::Result& result : {with_aicr_bin("golden update"), with_aicr("golden update")}) {
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr("components/tuning/manifests/tuning.yaml"));
  }
}

TEST_F(Authority, NeverTakesADeletedMixinOrBaseValuesFromItsBuiltInCopy) {
  mixin("tuned", "constraints: [{name: OS.release.ID, value: cos}]");
  write("recipes/components/gpu/values-aks.yaml", "zone: a\n");
  overlay("aks", "criteria: {service: aks}\ncomponentRefs: [{name: gpu, valuesFile: components/gpu/values-aks.yaml}]");
  overlay("gke", "criteria: {service: gke}\nmixins: [tuned]");
  fs::copy(path("recipes"), path("built-in"), fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  ASSERT_EQ(with_aicr("recipe --service gke").status, 0);
  ASSERT_THAT(with_aicr("query --service aks --selector components.gpu.values").out, HasSubstr("logLevel"));
  fs::remove(path("recipes/components/gpu/values.yaml"));
  EXPECT_EQ(with_aicr("query --service aks --selector components.gpu.values").out, "zone: a\n");
  fs::remove(path("recipes/mixins/tuned.yaml"));
  EXPECT_THAT(with_aicr("recipe --service gke").err, HasSubstr("tuned"));
}

TEST_F(Authority, HandsTheWholeTreeToAnAicrThatCanLeaveItsOwnAside) {
  // Like the real one, it takes the flag only beside --data, and falls back on nothing.
  build(R"([[ $2 != --help ]] || { echo '--deployer helm, flux  --data  --external-only'; exit; }
if [[ ${!#} == --external-only ]]; then
  [[ ${*: -3:1} == --data ]] || { echo 'failed: error=--external-only needs --data exitCode=2' >&2; exit 2; }
  tree=${*: -2:1}
  (cd "$tree" && find . -type f) >handed.log
  set -- "${@:1:$#-3}"
fi)");
  record_goldens();
  EXPECT_THAT(with_aicr_bin("golden check").out, AllOf(HasSubstr("passed"), HasSubstr("gave the same")));
  EXPECT_THAT(take_calls(), Not(Contains(StartsWith("recipe list"))));
  fs::remove(path("recipes/overlays/eks-training.yaml"));
  write("layer/registry.yaml",
        "components: [{name: certs, helm: {defaultRepository: 'oci://a', defaultVersion: 7.0.0}}]");
  const Value recipe = data(with_aicr("recipe --service eks --intent training --data layer").out);
  EXPECT_EQ(recipe["metadata"]["appliedOverlays"], data("[base, eks]"));
  EXPECT_EQ(yaml::find_named(recipe["componentRefs"], "certs")["version"], "7.0.0");
  EXPECT_THAT(read("handed.log"), AllOf(HasSubstr("overlays/base.yaml"), Not(HasSubstr("eks-training"))));
}

// This aicr has the function CheckNew. `refuses` is a shell condition for its bundles.
class LackingValidation : public Authority {
 protected:
  void declare(const std::string& component, std::string_view severity, std::string_view refuses = "false") const {
    replace(
        "recipes/registry.yaml", "  - name: " + component + "\n",
        fmt::format("  - name: {}\n    validations: [{{function: CheckNew, severity: {}}}]\n", component, severity));
    // Calls run side by side on one --data folder, so each edits a copy of its own.
    build(fmt::format(R"(for word; do
  shift
  if [[ -f $word/registry.yaml ]]; then
    cp -r "$word" "data-$$" && word=data-$$ && sed -i /CheckNew/d "$word/registry.yaml"
  fi
  set -- "$@" "$word"
done
if [[ $1 == bundle && $2 != --help ]] && {}; then echo 'failed: error=not tuned exitCode=2' >&2; exit 2; fi)",
                      refuses));
  }
};

TEST_F(LackingValidation, CostsOnlyTheBundlesThatItConcerns) {
  record_goldens();
  declare("tuning", "error");
  EXPECT_EQ(harness({"golden", "check"}).status, 3);
  const process::Result result = with_aicr_bin("golden check");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.out, AllOf(HasSubstr("the harness's for"), HasSubstr("the bundles that CheckNew concerns")));
}

TEST_F(LackingValidation, LeavesResolvingToTheHarnessEvenIfItConcernsEveryBundle) {
  write("built-in/aicr-harness.yaml",
        "{apiVersion: aicr-harness/v1, kind: Policy, spec: {rules: {parallel-flux-releases: true}}}");
  declare("gpu", "error");
  EXPECT_THAT(with_aicr_bin("golden update").out, HasSubstr("the harness's for v1alpha2 with parallel-flux-releases"));
}

TEST_F(LackingValidation, MayRefuseABundleWhateverItsSeverity) {
  declare("tuning", "warning", R"(grep -q 'name: tuning' "$3")");
  const Value report = data(with_aicr_bin("golden update --format json").out);
  EXPECT_THAT(codes_in(report), ElementsAre("engine-refused"));
  EXPECT_THAT(report["findings"].items().at(0)["recipes"].item_texts(), ElementsAre("eks-training"));
  EXPECT_EQ(report["rulesUsed"]["engine"], "harness");
}

class RefusedRecipes : public LackingValidation {
 protected:
  void record_refusals() const {
    // Without charts the other checks stop at once.
    with_aicr_bin("baseline update --charts no-charts");
    for (const char* command : {"golden update", "golden check", "diff HEAD"}) {
      const process::Result result = with_aicr_bin(command);
      EXPECT_EQ(result.status, 0) << command << "\n" << result.out << result.err;
    }
  }
};

TEST_F(RefusedRecipes, CanBeRecordedIfOnlyOneDeployerOfAicrRefusesThem) {
  commit("first");
  declare("tuning", "error", R"([[ $* == *flux* ]] && grep -q 'name: tuning' "$3")");
  EXPECT_THAT(with_aicr_bin("golden update").err, AllOf(HasSubstr("not tuned"), HasSubstr("baseline update")));
  record_refusals();
  overlay("aks",
          "criteria: {service: aks}\ncomponentRefs: [{name: tuning, manifestFiles: "
          "[components/tuning/manifests/tuning.yaml], overrides: {profile: fast}}]");
  EXPECT_EQ(with_aicr_bin("golden update").status, 2) << "the refusal has come to another recipe";
  EXPECT_EQ(with_aicr_bin("diff HEAD").status, 2);
}

TEST_F(RefusedRecipes, NeedOneEntryWhicheverOfTheTwoBundles) {
  commit("first");
  replace("recipes/registry.yaml", "  - name: tuning\n",
          "  - name: tuning\n    validations: [{function: CheckNetworkOperatorEnabled, severity: error}]\n");
  EXPECT_EQ(harness({"diff", "HEAD"}).status, 2);
  record_refusals();
  commit("second");
  for (const char* command : {"golden check", "diff HEAD --exit-code"}) {
    EXPECT_EQ(harness(split_words(command)).status, 0) << command;
    EXPECT_EQ(with_aicr(command).status, 0) << command;
  }
}

TEST_F(Authority, NeverTakesADeletedRegistryEntryFromItsBuiltInCopy) {
  replace("recipes/registry.yaml", "name: certs", "name: certificates");
  EXPECT_THAT(with_aicr("recipe --service eks").out, Not(HasSubstr("v1.2.0")));
}

TEST_F(Authority, RecordsTheSameGoldensWhicheverOfTheTwoRenders) {
  record_goldens();
  const std::string by_the_harness = all_goldens();
  ASSERT_THAT(by_the_harness, HasSubstr("flux/source"));
  ASSERT_EQ(with_aicr("golden update").status, 0);
  EXPECT_EQ(all_goldens(), by_the_harness);
}

}  // namespace
}  // namespace aicr::test
