#include "harness/kube/object/selector.h"

#include <algorithm>

namespace aicr::kube {

bool has_labels(const Value& labels, const Value& wanted) {
  return std::ranges::all_of(wanted.entries(), [&](const Entry& label) {
    return labels[label.key].exists() && labels[label.key].text() == label.value.text();
  });
}

bool label_meets(const Value& expression, const Value& label) {
  const std::string& op = expression["operator"].text();
  const Strings values = expression["values"].item_texts();
  if (op == "In" || op == "NotIn") return (label.exists() && has(values, label.text())) == (op == "In");
  if (op == "Exists" || op == "DoesNotExist") return label.exists() == (op == "Exists");
  const auto actual = parse_integer(label.text());
  const auto bound = values.size() == 1 ? parse_integer(values[0]) : std::nullopt;
  return actual && bound && (op == "Gt" ? *actual > *bound : *actual < *bound);
}

bool matches(const Value& selector, const Value& labels) {
  const auto is_met = [&](const Value& expression) {
    return label_meets(expression, labels[expression["key"].text()]);
  };
  return has_labels(labels, selector["matchLabels"]) &&
         std::ranges::all_of(selector["matchExpressions"].items(), is_met);
}

}  // namespace aicr::kube
