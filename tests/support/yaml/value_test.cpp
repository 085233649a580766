#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

TEST(Value, AMapIsTheSameHoweverItWasMade) {
  const Value written = data("{a: 1, b: [x], c: null}");
  const Value changed = Value().with("c", Value::null()).with("d", "gone").with("a", "old").with("b", written["b"]);
  EXPECT_NE(changed, written);
  EXPECT_EQ(changed.without("d").with("a", Value::real(1)), written);
  EXPECT_EQ(Value::map({{"c", Value::null()}, {"a", "old"}, {"b", written["b"]}, {"a", written["a"]}, {"e", {}}}),
            written);
  EXPECT_NE(data("{a: 1, b: 2}").hash(), data("{a: 2, b: 1}").hash());
}

TEST(Value, TheOriginFollowsEachEntryToItsLine) {
  const Value map = data("a: 1\nb: 1\n");
  const Value swapped = map.with("a", map["b"]).with("b", map["a"]);
  EXPECT_EQ(swapped, map);
  EXPECT_NE(swapped.origin_hash(), map.origin_hash());
  EXPECT_EQ(swapped.with("a", map["a"]).with("b", map["b"]).origin_hash(), map.origin_hash());
}

TEST(Value, KeepsItsContentWhenItIsMoved) {
  const Value all = data("[1.10, 0x1F, true, null, text, [a], {a: b}]");
  for (const Value& value : all.items()) {
    const Value moved = value.located(place_named("elsewhere"));
    EXPECT_EQ(moved, value);
    EXPECT_EQ(moved.spelling(), value.spelling());
    EXPECT_EQ(moved.as_integer(), value.as_integer());
    EXPECT_EQ(moved.where().file(), "elsewhere");
  }
}

}  // namespace
}  // namespace aicr::test
