#include "harness/change/golden/store.h"

#include "tests/helpers/captured_tree.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

class GoldenStore : public testing::Test, protected Project {
 protected:
  void SetUp() override { update(); }

  golden::Update update(const Strings& components = {}) const {
    return golden::Store(path("golden"), components).update(CapturedTree(*this).capture);
  }
  golden::Comparison compare() const { return golden::Store(path("golden")).compare(CapturedTree(*this).capture); }
};

TEST_F(GoldenStore, ASecondUpdateWritesNothing) {
  EXPECT_TRUE(compare().passed());
  EXPECT_THAT(update().written, IsEmpty());
}

TEST_F(GoldenStore, ABumpDiffersUntilItsComponentIsUpdated) {
  replace("recipes/registry.yaml", "v2.0.0", "v2.1.0");
  EXPECT_EQ(compare().diff.causes.size(), 1U);
  EXPECT_THAT(update({"certs"}).written, IsEmpty());
  EXPECT_THAT(update({"gpu"}).written, AllOf(Not(IsEmpty()), testing::Each(StartsWith("components/gpu/"))));
  EXPECT_THAT(update().removed, IsEmpty());
  EXPECT_TRUE(compare().passed());
}

TEST_F(GoldenStore, OneComponentCannotBeUpdatedOnceTheOverlaysHaveChanged) {
  overlay("aks", "criteria: {service: aks}");
  EXPECT_THAT(error_of([&] { update({"gpu"}); }), StartsWith("golden-filter"));
}

TEST_F(GoldenStore, RemovesItsOwnOrphansAndNoOtherFile) {
  write("golden/components/tuning/notes.golden.yaml", "mine: true\n");
  overlay("eks-training", "base: eks\ncriteria: {service: eks, intent: training}");
  EXPECT_THAT(compare().orphaned, Contains("components/tuning/ref.golden.yaml"));
  update();
  EXPECT_THAT(list_folder(path("golden/components/tuning")), ElementsAre("notes.golden.yaml"));
}

TEST_F(GoldenStore, AMissingFileIsNoPass) {
  fs::remove(path("golden/components/gpu/values.golden.yaml"));
  EXPECT_THAT(compare().missing, ElementsAre("components/gpu/values.golden.yaml"));
  EXPECT_FALSE(compare().passed());
}

}  // namespace
}  // namespace aicr::test
