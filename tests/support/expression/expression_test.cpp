#include "harness/support/expression/expression.h"

#include <gtest/gtest.h>

#include "harness/kube/operators/model.h"
#include "harness/support/expression/rules.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

const Value& expression_subject() {
  static const Value subject =
      yaml::read_text("name: a\nnone: null\nzero: 0\nlist: [x, y]\nmap: {k: v, empty: ''}\ntext: 'k: [1]'", "cr.yaml");
  return subject;
}

Value form_result(const Value& form) {
  expression::Variables variables{{"spec", expression_subject()}};
  return expression::evaluate(expression::parse_form(form, {"spec"}, operators::model_functions()), variables);
}

Value expression_result(const std::string& text) { return form_result("${" + text + "}"); }

TEST(ModelExpression, GivesWhatTheManualSays) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"spec.list[1]", "y"},
      {"[kindOf(spec.none), kindOf(spec.other), kindOf(spec.zero), kindOf(spec.map)]", "['null', absent, number, map]"},
      {"[cleanPath('/a//b/../c/'), cleanPath('/.'), cleanPath(1)]", "[/a/c, /, 1]"},
      {"spec.map['k']", "v"},
      {"spec.gone.deeper[0] or 'fallback'", "fallback"},
      {"spec.gone != false", "true"},
      {"spec.zero or 1", "1"},
      {"default(spec.zero, 1)", "0"},
      {"default(spec.none, 1)", "1"},
      {"spec.name and spec.list", "[x, y]"},
      {"not spec.name == 'b'", "true"},
      {"true or false and false", "true"},
      {"['x' in spec.list, 'k' in spec.map, 'b' in 'abc', spec.gone in 'abc']", "[true, true, true, false]"},
      {"spec.gone + spec.list + ['z']", "[x, y, z]"},
      {"spec.map + {k: 1, 'a/b': spec.gone}", "{k: 1, empty: ''}"},
      {"'a' if spec.zero else 'b' if spec.name else 'c'", "b"},
      {"[p + n for p in spec.list if p != 'x' for n in range(2)]", "[y0, y1]"},
      {"pick(spec.map, ['k', 'empty'])", "{k: v}"},
      {"fromYaml(spec.text).k", "[1]"},
      {"fromYaml('[') or 'no YAML'", "no YAML"},
      {"join(unique(split('a.b.a', '.')), '-')", "a-b"},
      {"[hasLabels(spec.map, {k: 'v'}), hasLabels(spec.map, {j: ''})]", "[true, false]"},
      {"[atLeast('v26.7.0', '26.7'), atLeast('v26.3.2', '26.7'), atLeast('main', '1')]", "[true, false, false]"},
      {"image({repository: 'r', image: 'i', version: 'sha256:0'})", "r/i@sha256:0"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(expression_result(text), data(expected)) << text;
}

TEST(ModelExpression, DropsWhatIsAbsentFromAForm) {
  EXPECT_EQ(form_result(data("{a: '${spec.gone}', b: ['${1 if spec.zero}'], '${spec.name}-key': 'n${spec.zero}'}")),
            data("{b: [], a-key: n0}"));
}

TEST(ModelExpression, KeepsTheLineOfWhatItCopies) {
  EXPECT_EQ(form_result(data("pod: {list: '${spec.list + [1]}'}"))["pod"]["list"].where().str(), "cr.yaml:4");
  EXPECT_EQ(expression_result("fromYaml(spec.text).k").where().str(), "cr.yaml:6");
}

TEST(ModelExpression, RefusesWhatItCannotRead) {
  const std::vector<std::pair<std::string, const char*>> cases{
      {"spce.name", "nothing is called 'spce' here; did you mean 'spec'?"},
      {"[x for x in spec.list] + x", "nothing is called 'x'"},
      {"cuont(spec)", "did you mean 'count'?"},
      {"count(spec, spec)", "'count' takes 1 argument"},
      {"spec.name = 'a'", "has '=' where '}' should be"},
      {"'open", "never ends"},
      {"spec.", "where a name or a value should be"},
      {std::string(5000, '('), "too long"},
      {"range(99999999)", "builds too much"},
  };
  for (const auto& one : cases) EXPECT_THAT(error_of([&] { expression_result(one.first); }), HasSubstr(one.second));
  EXPECT_THAT(error_of([] { expression_result("spec."); }), StartsWith("model-invalid"));
}

TEST(RuleLanguage, BlamesTheFirstValueThatTheUserWrote) {
  const Value rules = yaml::read_text(
      "terms: {size: \"default(spec.size, 3)\", isSmall: size == 3}\n"
      "row: {when: isSmall, at: [size, spec.zero], says: 'it is ${size}', advice: grow it}\n",
      "rules.yaml");
  const expression::Rule rule = expression::Language({"spec"}, rules["terms"]).rule(rules["row"]);
  expression::Variables variables{{"spec", expression_subject()}};
  const std::optional<expression::Breach> breach = rule.apply(variables);
  ASSERT_TRUE(breach.has_value());
  EXPECT_EQ(breach.value_or(expression::Breach()).where.str(), "cr.yaml:3");
  EXPECT_EQ(breach.value_or(expression::Breach()).message, "it is 3");
  variables = {{"spec", data("{size: 4}")}};
  EXPECT_FALSE(rule.apply(variables).has_value());
}

}  // namespace
}  // namespace aicr::test
