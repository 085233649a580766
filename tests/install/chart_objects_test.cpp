#include "harness/install/chart_objects.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace aicr::test {
namespace {

install::ChartObjects objects_of(const std::string& output) {
  const install::ChartObjectReader reader;
  return reader.read(reader.stored_form(helm::Render(output, "")));
}

TEST(ChartObjects, TheDigestLeavesOutOnlyWhatAChartMakesUp) {
  const auto digest = [](const std::string& password, const std::string& image) {
    return objects_of(fmt::format("---\nkind: Secret\ndata: {{key: {0}}}\n"
                                  "---\nkind: Pod\nmetadata: {{annotations: {{checksum/secret: {0}}}}}\nimage: {1}\n",
                                  password, image))
        .digest;
  };
  EXPECT_EQ(digest("a", "app:1"), digest("b", "app:1"));
  EXPECT_NE(digest("a", "app:1"), digest("a", "app:2"));
}

TEST(ChartObjects, ACrdLosesItsDescriptionsButNoFieldOfThatName) {
  const kube::Objects objects =
      objects_of(
          "---\nkind: CustomResourceDefinition\napiVersion: apiextensions.k8s.io/v1\n"
          "spec: {description: prose, properties: {description: {type: string}}, default: {description: kept}}\n")
          .objects;
  ASSERT_EQ(objects.size(), 1U);
  const Value& spec = objects.front()["spec"];
  EXPECT_FALSE(spec["description"].is_string());
  EXPECT_EQ(spec["properties"]["description"]["type"].text(), "string");
  EXPECT_EQ(spec["default"]["description"].text(), "kept");
}

}  // namespace
}  // namespace aicr::test
