#include "harness/kube/operators/effects.h"
#include "harness/support/expression/expression.h"
#include "harness/support/yaml/reader.h"
#include "tests/fuzz/targets.h"

namespace aicr::test {
namespace {

const Value& fuzzed_widget() {
  static const Value widget = yaml::read_text(
      "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w, namespace: demo},"
      " spec: {size: 2, parts: [a, b], config: 'x: [1]'}}");
  return widget;
}

const FuzzTarget operator_model_target("operator-model", [](std::string_view input) {
  const operators::Models models = operators::Models().with({make_source("model.yaml", std::string(input))});
  operators::assume_all_run(models, {{.object = fuzzed_widget(), .component = "widgets"}});
});

const FuzzTarget operator_expression_target("operator-expression", [](std::string_view input) {
  expression::Variables variables{{"self", fuzzed_widget()}};
  expression::evaluate(expression::parse_expression(input, {"self"}), variables);
});

}  // namespace
}  // namespace aicr::test
