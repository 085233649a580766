#include "harness/support/yaml/json.h"
#include "harness/support/yaml/merge.h"
#include "harness/support/yaml/schema.h"
#include "harness/support/yaml/writer.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

using yaml::Nulls;

std::string read_error(const std::string& text) {
  return error_of([&] { yaml::read_text(text, "f.yaml"); });
}

TEST(YamlTyping, FollowsAicr) {
  const std::vector<std::pair<std::string, std::string>> written_and_meant{
      {"True", "true"},
      {"yes", "\"yes\""},
      {"1:30", "\"1:30\""},
      {"010", "8"},
      {"0o10", "8"},
      {"0x1F", "31"},
      {"0b11", "3"},
      {"1_000", "1000"},
      {"089", "89"},
      {"1e3", "1000"},
      {"1.10", "1.1"},
      {"1.0", "1"},
      {"'12'", "\"12\""},
      {"~", "null"},
      {"1.2.3", "1.2.3"},
      {"!!str 5", "\"5\""},
      {"-.inf", "-.inf"},
      {"0.00001", "1e-05"},
      {"12345678.0", "1.2345678e+07"},
      {"2024-01-02", "2024-01-02T00:00:00Z"},
      {"2024-02-30", "\"2024-02-30\""},
      {"2024-1-2t3:04:05.50+01:00", "2024-01-02T03:04:05.5+01:00"},
      {"18446744073709551615", "18446744073709551615"}};
  for (const auto& [written, meant] : written_and_meant)
    EXPECT_EQ(yaml::to_inline(data("v: " + written)["v"]), meant) << written;
  EXPECT_EQ(data("1.10").spelling(), "1.10");
  EXPECT_EQ(data("1"), data("1.0"));
}

TEST(YamlReader, LocatesValuesAndKeys) {
  const Value root = data("# Head.\na:\n  # Why.\n  b: 1  # Beside.\n  gone:\n\nc: 2\n");
  EXPECT_EQ(root["a"].where().line, 2);
  EXPECT_EQ(root["a"]["b"].where().column, 6);
  EXPECT_EQ(root["a"]["gone"].where().line, 5);
  EXPECT_EQ(root["a"]["b"].where().comment(), "Why. Beside.");
}

TEST(YamlReader, ExpandsAnchorsAndMergeKeys) {
  EXPECT_EQ(data("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3}")["c"], data("{x: 3, y: 1, z: 2}"));
}

TEST(YamlReader, KeepsWhatOnlyLooksLikeAComment) {
  EXPECT_EQ(data("a: |\n  # one\n  x\n# real\nb: \"p\n  # q\n  r\"\n"),
            Value::map({{"a", "# one\nx\n"}, {"b", "p # q r"}}));
  EXPECT_EQ(data("- >-  # why\n  # one\n- 'p\n  # q'\n"), Value::strings({"# one", "p # q"}));
  EXPECT_EQ(data("a:\n  |\n  # one\n"), Value::map({{"a", "# one\n"}}));
}

TEST(YamlReader, IgnoresLineEndsAndTheByteOrderMark) {
  EXPECT_EQ(data("\xEF\xBB\xBF"
                 "a: |\r\n  x\r\nb: 1\r\n"),
            data("a: |\n  x\nb: 1\n"));
}

TEST(YamlReader, RefusesBadTextAtItsLine) {
  EXPECT_THAT(read_error("a: 1\nb: [1\n"), StartsWith("yaml-syntax f.yaml:2"));
  EXPECT_THAT(read_error("a: 1\nb: \"open\nc: 2\n"), StartsWith("yaml-syntax f.yaml:2: this quote is never closed"));
  EXPECT_THAT(read_error("a:\n\tb: 1\n"), HasSubstr("f.yaml:2: a tab"));
  EXPECT_THAT(read_error("a: 1\na: 2\n"), StartsWith("repeated-key f.yaml:2"));
  EXPECT_THAT(read_error("  a: 1\nb: 2\n"), StartsWith("yaml-syntax f.yaml:2"));
  EXPECT_THAT(read_error("{a: 1},"), StartsWith("yaml-syntax f.yaml:1"));
  EXPECT_THAT(read_error(","), StartsWith("yaml-syntax f.yaml:1"));
  EXPECT_THAT(read_error("a: {{ .Values.x }}\n"), StartsWith("yaml-syntax f.yaml:1"));
  EXPECT_THAT(read_error("a: &a [*a]\n"), HasSubstr("inside its own anchor"));
  EXPECT_THAT(read_error("a: 1\n---\nb: 2\n"), StartsWith("second-document f.yaml:3"));
  EXPECT_THAT(read_error("a: 1\nb: \xE9\n"), StartsWith("encoding f.yaml:2"));
  EXPECT_THAT(read_error(std::string("\xFF\xFE"
                                     "a\0",
                                     4)),
              HasSubstr("UTF-16"));
}

TEST(YamlReader, RefusesWhatAicrCannotParse) {
  const std::vector<std::pair<std::string, std::string>> text_and_cause{
      {"a: 1\nreplicas:2\n", "f.yaml:2: this line is no `key: value`"},
      {"a: 1\nstray\n", "f.yaml:2: this line is no `key: value`"},
      {"a: [1,,2]\n", "f.yaml:1: no item stands before this comma"},
      {"a: &b.c 2\n", "only letters, digits"},
      {"a:\n-\tb\n", "f.yaml:2"},
      {"a: |\n\tb\n", "f.yaml:2: a tab"},
      {"a: 1\nb: \x07\n", "f.yaml:2: this line holds the control character U+0007"},
      {R"(a: "x\/y")", "the escape"},
      {"a: [http://x?y=1]\n", "bare '?'"},
      {"%YAML 1.2\n---\na: 1\n", "%YAML"},
      {"a: !!int x\n", "drop !!int"},
      {"a: !!binary '@@@@'\n", "not base64"},
      {"a: {<<: {b: 1}, <<: {c: 1}}\n", "'<<' is repeated"},
      {"a: {b: !!str, c: 1}\n", "a part of the tag"},
      {"a: {~: 1}\n", "empty or null"},
      {"a: *b\n", "no anchor above"},
      {"a: 1\nb:\u00A02\n", "f.yaml:2: this line holds a no-break space"},
      {"b:\u00A02\na: 1\n", "f.yaml:1: this line holds a no-break space"},
      {"a:\n  b:\u00A02\n", "f.yaml:2: this line holds a no-break space"}};
  for (const auto& [text, cause] : text_and_cause) EXPECT_THAT(read_error(text), HasSubstr(cause)) << text;
}

TEST(YamlReader, ReadsTheNearMissesAsAicrDoes) {
  EXPECT_EQ(data(R"(["x\\/y", 'a?b', !!binary aGk=, !!float 1, !mine 5])"), data(R"(['x\/y', "a?b", hi, 1, "5"])"));
  EXPECT_EQ(data("a: >+\n  x\n\nb: why?\nc: x:\u00A0y\n"),
            Value::map({{"a", "x\n\n"}, {"b", "why?"}, {"c", "x:\u00A0y"}}));
}

TEST(YamlReader, CountsColumnsInBytesAndLinesAsAnEditorDoes) {
  const Value root = data("a: \"\u2028\"\n\u00E9: 1\n");
  EXPECT_EQ(root["\u00E9"].where().line, 2);
  EXPECT_EQ(root["\u00E9"].where().column, 5);
}

TEST(YamlReader, TakesOldBooleansOnlyAsKubernetes) {
  const SourcePtr source = make_source("f.yaml", "[on, 'on', No, oN]");
  EXPECT_EQ(yaml::read_documents(source, {.as_kubernetes = true}).at(0), data("[true, 'on', false, 'oN']"));
  EXPECT_EQ(yaml::read_documents(source).at(0), data("['on', 'on', 'No', 'oN']"));
}

TEST(YamlSettings, MayUseAllOfYamlAndAreStillChecked) {
  const auto settings = [](std::string text) { return yaml::read_settings(make_source("f.yaml", std::move(text))); };
  EXPECT_EQ(settings("%YAML 1.2\n---\na: &x.y \"p\\/q\"\nb: *x.y\n"), data("{a: p/q, b: p/q}"));
  EXPECT_THAT(error_of([&] { settings("a: \"open\nb: 1\n"); }), HasSubstr("never closed"));
  EXPECT_THAT(error_of([&] { settings("{a: 1},"); }), StartsWith("yaml-syntax f.yaml:1"));
  EXPECT_THAT(error_of([&] { settings("a: 1\nb:\u00A02\n"); }), HasSubstr("no-break space"));
  EXPECT_THAT(error_of([&] { settings(std::string(1'000'000, '[')); }), HasSubstr("levels deep"));
}

TEST(YamlSettings, RefuseWhatIsNoYamlAtItsLine) {
  const auto settings = [](std::string text) { return yaml::read_settings(make_source("f.yaml", std::move(text))); };
  const std::string sound = "a: &é.x {k:, l: 1}\n\t# Tabs are blanks.\n\t\nb:\n  -\t*é.x\n";
  EXPECT_EQ(settings(sound), data("{a: {k: null, l: 1}, b: [{k: null, l: 1}]}"));
  EXPECT_EQ(settings("a: |\n  \tpasted\n  text\n")["a"].text(), "\tpasted\ntext\n");
  for (const char* line : {"c: [x,,y]", "c: [,x]", "c: [x,,]", "c: {,x: 1}", "c:1", "stray", "c: \"\x01\"", "c: [x]]"})
    EXPECT_THAT(error_of([&] { settings(sound + line + "\n"); }), StartsWith("yaml-syntax f.yaml:6")) << line;
}

TEST(YamlWriter, SortsKeysAndUsesBlocks) {
  EXPECT_EQ(yaml::to_yaml(data("{b: [1, {y: 2, x: []}], a: \"l1\\nl2\\n\", 7: {}}")),
            "7: {}\na: |\n  l1\n  l2\nb:\n  - 1\n  - x: []\n    \"y\": 2\n");
}

TEST(YamlWriter, QuotesAsAicrDoes) {
  EXPECT_EQ(yaml::to_yaml(Value::strings({"a: b", "'x", ":x", "1.30", "a\tb"})),
            "- 'a: b'\n- '''x'\n- :x\n- \"1.30\"\n- \"a\\tb\"\n");
}

TEST(YamlMerge, TreatsNullsThreeWays) {
  const Value earlier = data("{a: 1, m: {x: 1, y: 2}}");
  const Value later = data("{a: null, m: {x: null}, fresh: {inner: null}}");
  EXPECT_EQ(merge(earlier, later, Nulls::kept), data("{a: null, m: {x: null, y: 2}, fresh: {inner: null}}"));
  EXPECT_EQ(merge(earlier, later, Nulls::delete_existing), data("{m: {y: 2}, fresh: {inner: null}}"));
  EXPECT_EQ(merge(earlier, later, Nulls::delete_everywhere), data("{m: {y: 2}, fresh: {}}"));
}

TEST(YamlMerge, ReplacesListsAndMapsWithOtherKeys) {
  EXPECT_EQ(merge(data("{l: [1], m: {80: a}}"), data("{l: [2], m: {81: b}}"), Nulls::kept),
            data("{l: [2], m: {81: b}}"));
}

TEST(YamlMerge, TakesKeysThatAMergeKeyBroughtForStrings) {
  EXPECT_EQ(merge(data("{m: {<<: {80: a}}}"), data("{m: {b: 1}}"), Nulls::kept), data("{m: {'80': a, b: 1}}"));
}

TEST(Json, ReportsTheLineOfAFault) {
  const SourcePtr source = make_source("f.json", "{\n\"a\": 1,\n}");
  EXPECT_THAT(error_of([&] { yaml::read_json(source->text, {source}); }), StartsWith("json-syntax f.json:3"));
  EXPECT_EQ(yaml::to_json(Value("\xFF\x01")), "\"\uFFFD\\u0001\"");
}

TEST(Schema, KeepsSpellingAndNamesEachMistake) {
  const Value schema = data("{root: {name!: text, version: text, tags: [text], inner: {depth: integer}}}");
  yaml::SchemaFindings findings;
  const Value result =
      conform(data("name: a\nversion: 24.10\ntags: x\nverison: 1\ndepth: 1\n"), schema, "root", findings);
  EXPECT_EQ(result, data("{name: a, version: '24.10'}"));
  EXPECT_THAT(brief(findings.wrong), ElementsAre(StartsWith("wrong-type <text>:3")));
  EXPECT_THAT(brief(findings.unknown),
              ElementsAre(HasSubstr("indent it under 'inner'"), HasSubstr("did you mean 'version'?")));
  EXPECT_THAT(error_of([&] { conform_strictly(data("version: 1"), schema, "root"); }), HasSubstr("lacks 'name'"));
}

}  // namespace
}  // namespace aicr::test
