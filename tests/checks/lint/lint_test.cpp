#include "harness/checks/lint/lint.h"

#include "harness/verdict/codes/codes.h"
#include "harness/verdict/conclude/conclude.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

constexpr std::string_view validators = R"(validators:
  - {name: health, phase: deployment, image: example.com/checks:latest}
  - {name: gpu-operator-version, phase: deployment, image: example.com/checks:latest}
  - {name: nccl-all-reduce-bw, phase: performance, image: example.com/checks:latest}
)";

const Values& cases() {
  static const Value all = yaml::read_document(read_source(source_root() / "tests/checks/lint/cases.yaml"));
  return all.items();
}

class Linted : public Project {
 public:
  Linted() { write("recipes/validators/catalog.yaml", validators); }

  void lay(const Value& example, const std::string& filling) {
    rule_choices_ = example["rules"];
    const auto fill = [&](std::string_view text) { return replace_all(text, "@@", filling); };
    for (const Entry& part : example.entries()) {
      const std::string text = fill(part.value.text()) + "\n";
      if (part.key == "overlay") overlay("mine", text);
      if (part.key == "other") overlay("other", text);
      if (part.key == "ref") overlay("mine", "criteria: {service: aks}\ncomponentRefs:\n  - " + text);
      if (part.key == "mixin") mixin("extra", text);
      if (part.key == "values") write("recipes/components/gpu/values.yaml", text);
      if (part.key == "manifest") write("recipes/components/tuning/manifests/tuning.yaml", text);
      if (part.key == "registry") write("recipes/registry.yaml", read("recipes/registry.yaml") + indent(text, "  "));
      if (part.key == "policy")
        write("aicr-harness.yaml", "apiVersion: aicr-harness/v1\nkind: Policy\nspec:\n" + indent(text, "  "));
    }
    for (const Entry& file : example["files"].entries())
      write("recipes/" + fill(file.key), fill(file.value.text()) + "\n");
  }

  verdict::Result unjudged() const {
    tree::TreePaths paths = tree();
    paths.rule_choices = rule_choices_;
    return lint::lint_tree(paths, policy::load_policy(tree()));
  }

  verdict::Verdict concluded() const { return verdict::conclude(unjudged(), {tree(), policy::load_policy(tree())}); }
  Findings all_findings() const { return concluded().findings; }

  // The small tree serves few queries, so coverage is left aside.
  Findings findings(Strings aside = {}) const {
    aside.emplace_back("query-loses-criterion");
    Findings found = all_findings();
    std::erase_if(found, [&](const Finding& finding) { return has(aside, finding.code); });
    return found;
  }

  Strings codes() const {
    Strings found;
    for (const Finding& finding : findings()) found.push_back(finding.code.str());
    return found;
  }

 private:
  Value rule_choices_;
};

TEST(LintRules, FindEachFaultOnceAndAtItsLine) {
  for (const Value& example : cases()) {
    SCOPED_TRACE(example.where().str());
    Linted project;
    project.lay(example, example["bad"].text());
    const Findings found = project.findings(example["also"].item_texts());
    EXPECT_THAT(brief(found),
                ElementsAre(AllOf(StartsWith(example["code"].text() + " "), HasSubstr(example["says"].text()))));
    if (found.size() != 1) continue;
    EXPECT_THAT(std::string(found[0].where.line_text()), HasSubstr(example["at"].or_else(example["bad"]).text()));
    EXPECT_EQ(name_of(found[0].severity),
              example["severity"].or_else(codes::table()[found[0].code]["severity"]).text());
  }
}

TEST(LintRules, GiveEachMistakeAnIdentityOfItsOwn) {
  for (const Value& example : cases()) {
    SCOPED_TRACE(example.where().str());
    Linted project;
    project.lay(example, example["bad"].text());
    std::map<baseline::Identity, std::string> messages;
    for (const Finding& finding : project.unjudged().findings) {
      // Only a fault can be excused, so only a fault needs a subject.
      if (codes::kind_of(finding.code) != codes::Kind::fault) continue;
      EXPECT_THAT(finding.subject, AllOf(Not(IsEmpty()), Not(HasSubstr(project.path("").string())),
                                         Not(testing::ContainsRegex("yaml:[0-9]"))))
          << finding.text();
      EXPECT_THAT(finding.text(), HasSubstr("; ")) << "it names no next step";
      const auto first = messages.emplace(baseline::identity_of(finding, project.tree()), finding.message).first;
      EXPECT_EQ(first->second, finding.message);
    }
  }
}

TEST(LintRules, AreStillWaivedByTheirFormerCodes) {
  for (const Value& example : cases()) {
    if (!example["formerly"].exists()) continue;
    SCOPED_TRACE(example.where().str());
    Linted project;
    const std::string waiver = fmt::format(
        "\nwaivers: [{{code: {}, file: '*.yaml', reason: Known., removeWhen: Mended.}}]", example["formerly"].text());
    project.lay(example.with("policy", example["policy"].text() + waiver), example["bad"].text());
    EXPECT_THAT(brief(project.findings()), IsEmpty());
  }
}

TEST(LintRules, StayQuietOnEachNearMiss) {
  for (const Value& example : cases()) {
    SCOPED_TRACE(example.where().str());
    Linted project;
    project.lay(example, example["good"].text());
    EXPECT_THAT(brief(project.findings()), IsEmpty());
  }
}

TEST(LintRules, AllHaveACase) {
  // These have tests of their own, below, in novelty_test.cpp and in newest_test.cpp.
  Strings covered{"query-loses-criterion", "unreadable-file", "engine-refused", "validation-failed", "tree-incomplete"};
  // And these in content_test.cpp.
  append(covered, {"gpu-stack-contradiction", "check-needs-unmet", "criteria-contradicted", "image-short-name"});
  // And these in files of their names.
  append(covered, {"rule-broken", "unlike-siblings"});
  for (const Value& example : cases()) covered.push_back(example["code"].text());
  for (const std::string& code : codes::reported_by("lint"))
    EXPECT_THAT(covered, testing::Contains(codes::current_name(code)));
}

class Lint : public testing::Test, protected Linted {};

TEST_F(Lint, ReportsADanglingLinkButFollowsASoundOne) {
  fs::create_symlink("../gpu/old.yaml", path("recipes/components/certs/link.yaml"));
  overlay("mine", "criteria: {os: cos}\ncomponentRefs: [{name: certs, valuesFile: components/certs/link.yaml}]");
  EXPECT_THAT(codes(), ElementsAre("unreadable-file"));
  fs::remove(path("recipes/components/certs/link.yaml"));
  fs::create_symlink("../gpu/values.yaml", path("recipes/components/certs/link.yaml"));
  EXPECT_THAT(codes(), IsEmpty());
}

TEST_F(Lint, GroupsLostQueriesByCause) {
  const auto losses_of = [&](std::string_view subject) {
    Strings found = brief(all_findings());
    std::erase_if(found, [&](const std::string& text) { return !contains(text, subject); });
    return found;
  };
  EXPECT_THAT(losses_of("kubeflow"), ElementsAre(HasSubstr("no overlay serves the platform dynamo, kubeflow")));
  overlay("mine", "criteria: {service: eks, os: ubuntu, platform: kubeflow}");
  // Of 10 accelerators and 3 intents: 9 other services with 7 systems; 6 other systems less 27 queries that aicr
  // refuses.
  EXPECT_THAT(
      losses_of("kubeflow"),
      testing::UnorderedElementsAre(
          AllOf(HasSubstr("1,890 queries"), HasSubstr("`--platform kubeflow`"), HasSubstr("need --service eks")),
          AllOf(HasSubstr("153 queries"), HasSubstr("`--service eks --platform kubeflow`"),
                HasSubstr("need --os ubuntu"))));
  overlay("mine", "criteria: {platform: kubeflow}");
  EXPECT_THAT(losses_of("kubeflow"), IsEmpty());
}

TEST_F(Lint, FindsEveryFaultOfOneRecipeInOneRun) {
  replace("recipes/overlays/base.yaml", "[certs]", "[certs, nothing, nowhere]\n      patches: [a]");
  replace("recipes/overlays/eks-training.yaml", "base: eks", "base: ekss\n  mixins: [none]");
  replace("recipes/components/tuning/manifests/tuning.yaml", "$values.profile | quote", "$values.level");
  fs::remove(path("recipes/checks/gpu/health-check.yaml"));
  write("recipes/overlays/broken.yaml", "a: [");
  EXPECT_THAT(codes(), testing::UnorderedElementsAre("unknown-dependency", "unknown-dependency", "incoherent-component",
                                                     "missing-parent", "missing-mixin", "value-missing", "missing-file",
                                                     "yaml-syntax"));
}

TEST_F(Lint, BlamesOnlyTheBrokenRegistryOrBase) {
  for (const char* file : {"recipes/registry.yaml", "recipes/overlays/base.yaml"}) {
    const std::string sound = read(file);
    write(file, sound + "\tbroken: 1\n");
    EXPECT_THAT(codes(), ElementsAre("yaml-syntax")) << file;
    write(file, sound);
  }
}

TEST_F(Lint, CountsAsReachOnlyTheRecipesThatALineDecides) {
  overlay("eks", "criteria: {service: eks}\ncomponentRefs: [{name: gpu, version: v1.0.0}]");
  EXPECT_THAT(findings().at(0).recipes, ElementsAre("eks", "eks-training"));
  replace("recipes/overlays/eks-training.yaml",
          "componentRefs:", "componentRefs:\n    - {name: gpu, overrides: {enabled: false}}");
  EXPECT_THAT(findings().at(0).recipes, ElementsAre("eks"));
}

TEST_F(Lint, GivesValuesFilesAndRegistryEntriesTheirReach) {
  write("recipes/components/gpu/values.yaml", "share: 1.10\n");
  replace("recipes/registry.yaml", "  - name: tuning\n", "  - name: tuning\n    displayname: Tuning\n");
  const Findings found = findings();
  ASSERT_EQ(found.size(), 2);
  EXPECT_THAT(found[0].recipes, ElementsAre("eks-training"));
  EXPECT_THAT(found[1].recipes, ElementsAre("eks", "eks-training"));
}

TEST_F(Lint, NamesTheDescendantsThatALoweredFloorHides) {
  const auto with_floor = [](std::string spec, const char* floor) {
    return spec.append("\nconstraints: [{name: K8s.server.version, value: '>= ").append(floor).append("'}]");
  };
  overlay("eks", with_floor("criteria: {service: eks}", "1.30"));
  overlay("low", with_floor("base: eks-training\ncriteria: {service: eks, os: cos}", "1.31"));
  overlay("high", with_floor("base: eks\ncriteria: {service: eks, os: ol}", "1.33"));
  EXPECT_THAT(brief(findings()), ElementsAre(testing::EndsWith("the same goes for low, which inherits from it")));
}

TEST_F(Lint, JoinsThePairsOnWhichOneFloorIsInert) {
  overlay("gpu", R"(criteria: {accelerator: gb200}
validation:
  deployment: {checks: [health]}
  performance: {checks: [nccl-all-reduce-bw], constraints: [{name: nccl-all-reduce-bw, value: ">= 1"}]})");
  overlay("a", "criteria: {accelerator: gb200, service: eks}");
  overlay("b", "criteria: {accelerator: gb200, service: oke}");
  EXPECT_THAT(brief(findings()), ElementsAre(HasSubstr("never enforced on gb200/eks, gb200/oke,")));
}

TEST_F(Lint, DoesNotPassATreeWithNothingInIt) {
  fs::remove_all(path("recipes"));
  write("recipes/registry.yaml", "");
  overlay("base", "componentRefs: []");
  EXPECT_EQ(concluded().status, verdict::Status::failed);
}

TEST_F(Lint, TellsLikeMistakesApartByTheirFields) {
  write("recipes/components/gpu/values.yaml", "a: {enabled: no}\nb: {enabled: no}\n");
  overlay("mine", "criteria: {os: cos}\ncomponentRefs:\n  - {name: gpu, nmespace: a}\n  - {name: certs, nmespace: a}");
  Strings identities;
  for (const Finding& finding : findings()) identities.push_back(baseline::identity_of(finding, tree()).str());
  EXPECT_THAT(identities, ElementsAre("switch-not-boolean (gpu, components/gpu/values.yaml a.enabled)",
                                      "switch-not-boolean (gpu, components/gpu/values.yaml b.enabled)",
                                      "unknown-field (gpu, overlays/mine.yaml spec.componentRefs[gpu].nmespace)",
                                      "unknown-field (certs, overlays/mine.yaml spec.componentRefs[certs].nmespace)"));
}

TEST_F(Lint, LetsNoPolicyExcuseAFaultThatHidesAFile) {
  write("recipes/overlays/z.yaml", read("recipes/overlays/eks-training.yaml"));
  write("aicr-harness.yaml", "apiVersion: aicr-harness/v1\nkind: Policy\nspec: {severities: {repeated-name: note}}\n");
  EXPECT_EQ(concluded().status, verdict::Status::failed);
  EXPECT_THAT(brief(concluded().gaps), ElementsAre(StartsWith("repeated-name")));
}

TEST(LintOrder, OnlyWarnsOfAnEdgeAcrossClassesInAMixinThatNothingUses) {
  const Project project;
  project.replace("recipes/registry.yaml", "  - name: tuning\n", "  - name: tuning\n    class: ops\n");
  project.mixin("tuned", "componentRefs: [{name: gpu, dependencyRefs: [tuning]}]");
  const auto severities = [&] {
    std::vector<Severity> found;
    for (const Finding& each : lint::lint_tree(project.tree(), {}).findings) {
      if (each.code == "core-depends-on-ops") found.push_back(each.severity);
    }
    return found;
  };
  EXPECT_THAT(severities(), ElementsAre(Severity::warning));
  project.overlay("aks", "criteria: {service: aks}\nmixins: [tuned]");
  EXPECT_THAT(severities(), ElementsAre(Severity::error));
}

TEST(LintOrder, TakesTheOwnerOfAKindFromItsListOfCrds) {
  const Project project;
  project.write("recipes/components/tuning/manifests/policy.yaml",
                "{apiVersion: example.com/v1, kind: FabricPolicy, metadata: {name: main}}\n");
  const auto findings_with = [&](const std::string& crd, const std::string& edges) {
    project.write("recipes/components/certs/crds.yaml", "charts: [{chart: certs, crds: [" + crd + "]}]\n");
    project.overlay("aks", "criteria: {service: aks}\ncomponentRefs: [{name: tuning, dependencyRefs: " + edges +
                               ", manifestFiles: [components/tuning/manifests/policy.yaml]}]");
    return brief(lint::lint_tree(project.tree(), {}).findings);
  };
  const auto unordered = Contains(HasSubstr("does not wait for 'certs'"));
  EXPECT_THAT(findings_with("fabricpolicies.example.com", "[]"), unordered);
  EXPECT_THAT(findings_with("fabricpolicies.example.com", "[certs]"), Not(unordered));
  EXPECT_THAT(findings_with("fabrics.example.com", "[]"), Not(unordered));
}

}  // namespace
}  // namespace aicr::test
