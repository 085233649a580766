// Files that aicr or Kubernetes reads otherwise than a person would.
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

class AsAicrReads : public testing::Test, protected Project {
 protected:
  void manifest_with(const std::string& fields) const {
    write("recipes/components/tuning/manifests/tuning.yaml",
          "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: tuning}\n" + fields);
  }

  process::Result bundle(const Strings& flags) const {
    harness({"recipe", "--service", "eks", "-o", "recipe.yaml"});
    Strings arguments{"bundle", "-r", "recipe.yaml", "-o", "out"};
    append(arguments, flags);
    return harness(arguments);
  }
};

TEST_F(AsAicrReads, AValuesFileThatAicrCannotParseOrWriteIsAnError) {
  for (const char* text : {"cloud: none\nreplicas:2\n", "cloud: none\nlist: [\" a\\nb\"]\n"}) {
    write("recipes/components/gpu/values.yaml", text);
    const process::Result lint = harness({"lint"});
    EXPECT_THAT(lint.out + lint.err, HasSubstr("values.yaml:2: error")) << text;
    EXPECT_EQ(harness({"golden", "update"}).status, 2) << text;
  }
}

TEST_F(AsAicrReads, OnLosingItsQuotesIsAChangeAndAFinding) {
  manifest_with("data: {tracing: \"on\"}\nimmutable: true\n");
  commit("Start");
  EXPECT_THAT(harness({"lint"}).out, Not(HasSubstr("manifest-retyped")));
  manifest_with("data: {tracing: on}\nimmutable: yes\n");
  EXPECT_THAT(harness({"diff", "HEAD"}).out, HasSubstr("tracing"));
  EXPECT_THAT(harness({"lint", "--all"}).out, AllOf(HasSubstr("error: Kubernetes reads the bare on at data.tracing"),
                                                    HasSubstr("warning: Kubernetes reads the bare yes at immutable")));
}

TEST_F(AsAicrReads, AMapWithANumberForAKeyCannotBeSteppedInto) {
  write("recipes/components/gpu/values.yaml", "7: top\nports: {80: http}\n");
  EXPECT_THAT(bundle({"--set", "gpu:ports.a=b"}).err, HasSubstr("quote that key"));
  EXPECT_EQ(bundle({"--set", "gpu:other=b"}).status, 0) << "at the top, aicr turns such a key into text";
}

TEST_F(AsAicrReads, NothingIsFoundInsideAMapWithANumberForAKey) {
  write("recipes/components/gpu/values.yaml", "ports: {80: http, admin: 9}\n");
  overlay("eks-gpu",
          "criteria: {service: eks}\ncomponentRefs: [{name: gpu, overrides: {agent: {7: x, tolerations: []}}}]");
  ASSERT_EQ(bundle({"--dynamic", "gpu:ports.admin"}).status, 0);
  EXPECT_THAT(read("out/002-gpu/values.yaml"), HasSubstr("admin: 9"));
  EXPECT_THAT(read("out/002-gpu/cluster-values.yaml"), HasSubstr("admin: \"\""));
  EXPECT_THAT(read("out/002-gpu/values.yaml"), HasSubstr("operator: Exists")) << "the empty list does not opt out";
}

TEST_F(AsAicrReads, AValuesFileWithAnEmptyDocumentTakesNoTolerations) {
  write("recipes/components/gpu/values.yaml", "# Licence.\n---\n");
  const process::Result refused = bundle({});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("values.yaml:2: error: this values file holds an empty document"));
  for (const char* text : {"", "# Licence.\n", "# Licence.\n---\n{}\n"}) {
    write("recipes/components/gpu/values.yaml", text);
    EXPECT_EQ(bundle({}).status, 0) << text;
  }
  write("recipes/components/gpu/values.yaml", "{}\n");
  write("recipes/components/certs/values.yaml", "---\n");
  replace("recipes/registry.yaml", "tolerationPaths: [tolerations]", "tolerationPaths: []");
  EXPECT_EQ(bundle({}).status, 0) << "nothing is added to these values, so nothing is lost";
}

TEST_F(AsAicrReads, AnOverlayFileOutsideTheTreeGetsAWarning) {
  EXPECT_THAT(harness({"bundle", "-r", "recipes/overlays/eks-training.yaml", "-o", "a"}).err,
              Not(HasSubstr("only its")));
  write("mine.yaml", "kind: RecipeMetadata\nspec: {criteria: {service: eks}, mixins: [m]}\n");
  EXPECT_THAT(harness({"bundle", "-r", "mine.yaml", "-o", "b"}).err,
              HasSubstr("mine.yaml is not in the tree, so only its criteria are used, and not its mixins"));
}

}  // namespace
}  // namespace aicr::test
