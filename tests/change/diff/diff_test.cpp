#include "harness/change/diff/diff.h"

#include "tests/helpers/captured_tree.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

class TreeDiff : public testing::Test, protected Project {
 protected:
  diff::Diff changes() const {
    const CapturedTree after(*this);
    return diff::compare(before_.capture, after.capture, before_.workspace.catalog(), after.workspace.catalog());
  }

 private:
  Project untouched_;
  CapturedTree before_{untouched_};
};

TEST_F(TreeDiff, ACommentChangesNothingThatIsShipped) {
  write("recipes/overlays/base.yaml", "# More.\n" + read("recipes/overlays/base.yaml"));
  const diff::Diff found = changes();
  EXPECT_TRUE(found.empty());
  ASSERT_EQ(found.other_edits.size(), 1U);
  EXPECT_EQ(found.other_edits.front().kind, diff::OtherEdit::Kind::comments);
}

TEST_F(TreeDiff, ABumpIsOneCauseAtItsLineWithAllItsRecipes) {
  replace("recipes/registry.yaml", "v2.0.0", "v2.1.0");
  const diff::Diff found = changes();
  ASSERT_EQ(found.causes.size(), 1U);
  const diff::Cause& cause = found.causes.front();
  EXPECT_EQ(cause.changes.front().subject_name(), "gpu");
  EXPECT_EQ(cause.changes.front().difference.path, "ref.version");
  ASSERT_EQ(cause.lines.size(), 1U);
  EXPECT_THAT(std::string(cause.lines.front().where.line_text()), HasSubstr("v2.1.0"));
  EXPECT_THAT(cause.reach.named, ElementsAre("eks", "eks-training"));
}

TEST_F(TreeDiff, AManifestReachesOnlyTheRecipesThatShipIt) {
  replace("recipes/components/tuning/manifests/tuning.yaml", "data:\n", "data:\n  more: text\n");
  const diff::Diff found = changes();
  ASSERT_FALSE(found.causes.empty());
  for (const diff::Cause& cause : found.causes) EXPECT_THAT(cause.reach.named, ElementsAre("eks-training"));
}

TEST_F(TreeDiff, TellsARecipeThatComesFromOneThatGoes) {
  overlay("aks", "criteria: {service: aks}");
  fs::remove(path("recipes/overlays/eks-training.yaml"));
  const diff::Diff found = changes();
  ASSERT_EQ(found.gained.size(), 1U);
  EXPECT_EQ(found.gained.front().name, "aks");
  EXPECT_THAT(found.lost, ElementsAre("eks-training"));
}

}  // namespace
}  // namespace aicr::test
