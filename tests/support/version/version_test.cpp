#include "harness/support/version/helm_range.h"
#include "harness/support/version/semantic.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

TEST(LooseVersion, TakesWhatSemanticVersionsRefuse) {
  for (const char* text : {"1", "v1.34", "1.2.3-", "1.2.3-a..b"}) {
    EXPECT_TRUE(version::parse_loose(text)) << text;
    EXPECT_FALSE(version::parse_semantic(text)) << text;
  }
  const version::Loose candidate = *version::parse_loose("1.34.0-rc.1");
  const version::Loose release = *version::parse_loose("1.34+a-b");
  EXPECT_TRUE(std::is_eq(version::compare_shared_numbers(candidate, release)));
}

TEST(SemanticVersion, OrdersPrereleasesAndBoundsIntervals) {
  const Strings rising{"1.0.0-2", "1.0.0-10", "1.0.0-alpha", "1.0.0-alpha.9", "1.0.0-alpha.12", "v1.0.0+x", "1.10.0"};
  for (std::size_t i = 1; i < rising.size(); ++i)
    EXPECT_TRUE(*version::parse_semantic(rising[i - 1]) < *version::parse_semantic(rising[i])) << i;
  const auto holds = [](const char* range, const char* version) {
    return version::Interval::parse(range)->holds(*version::parse_semantic(version));
  };
  EXPECT_FALSE(holds("<1.25.0", "1.25.0-rc.1"));
  EXPECT_TRUE(holds("<=1.25.0", "1.25.0-rc.1"));
  EXPECT_TRUE(holds("> 1.0.0, < 1.25.0", "1.24.9"));
  EXPECT_FALSE(holds("=1.25.0", "1.25.1"));
  for (const char* range :
       {"", "1.2", "^1.2.0", "1.x", "<1.0.0 || >2.0.0", ">1.0.0 >2.0.0", "=>1.0.0", "1.0.0 - 2.0.0"})
    EXPECT_FALSE(version::Interval::parse(range)) << range;
}

TEST(HelmRange, ReadsEachFormThatHelmDoes) {
  const std::vector<std::tuple<const char*, const char*, const char*>> cases{
      // A range, a version inside it and one outside.
      {">=1.32.0-0", "1.32", "1.31.9"},
      {">= 1.32.4", "1.33", "1.32"},
      {">1.30", "1.31", "1.30.5"},
      {">1.30.0-0", "1.30", "1.29"},
      {"<1.35.0-0", "1.34.9", "1.35"},
      {"<=1.33", "1.33.7", "1.34"},
      {"~1.30.2", "1.30.5", "1.31"},
      {"^1.28", "1.34", "1.27"},
      {"1.32.x", "1.32.3", "1.33"},
      {"1.28 - 1.33", "1.33.1", "1.34"},
      {">=1.28, <1.30", "1.29", "1.30"},
      {"!=1.31.0", "1.31.1", "1.31"},
      {">= v1.13 < 1.14 || >= 1.14.1", "1.20", "1.14"}};
  for (const auto& [range, inside, outside] : cases) {
    EXPECT_EQ(version::helm_range_allows(range, *version::parse_loose(inside)), true) << range;
    EXPECT_EQ(version::helm_range_allows(range, *version::parse_loose(outside)), false) << range;
  }
  for (const char* text : {"", "recent", ">=1.30 ||", ">=1.2.3.4"})
    EXPECT_EQ(version::helm_range_allows(text, {}), std::nullopt) << text;
}

}  // namespace
}  // namespace aicr::test
