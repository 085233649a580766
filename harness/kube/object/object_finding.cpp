#include "harness/kube/object/object_finding.h"

namespace aicr::kube {

std::string_view name_of(Role role) {
  return role == Role::system ? "system" : role == Role::accelerated ? "accelerated" : "control-plane";
}

Value to_value(const Culprit& culprit) {
  const auto of_kind = [](const char* kind, std::string_view text) { return Value::map({{kind, text}}); };
  if (const auto* selector = std::get_if<NodeSelector>(&culprit))
    return of_kind("nodeSelector", name_of(selector->role));
  if (const auto* tolerations = std::get_if<Tolerations>(&culprit))
    return of_kind("tolerations", name_of(tolerations->role));
  if (const auto* label = std::get_if<Label>(&culprit)) return of_kind("label", label->key);
  if (const auto* reference = std::get_if<Reference>(&culprit)) return of_kind("reference", reference->name);
  if (const auto* value = std::get_if<ValuesPath>(&culprit)) return of_kind("valuesPath", value->path);
  if (const auto* disabled = std::get_if<DisabledComponent>(&culprit))
    return of_kind("disabledComponent", disabled->name);
  return {};
}

Culprit culprit_from(const Value& stored) {
  if (stored.entries().empty()) return {};
  const std::string& kind = stored.entries().front().key;
  const std::string& text = stored[kind].text();
  const Role role = text == name_of(Role::accelerated) ? Role::accelerated : Role::system;
  if (kind == "nodeSelector") return NodeSelector{role};
  if (kind == "tolerations") return Tolerations{role};
  if (kind == "label") return Label{text};
  if (kind == "reference") return Reference{text};
  if (kind == "valuesPath") return ValuesPath{text};
  return DisabledComponent{text};
}

std::string ObjectFinding::wanted_name() const {
  if (const auto* label = blames<Label>()) return label->key;
  const auto* reference = blames<Reference>();
  return reference != nullptr ? reference->name : "";
}

Value to_value(const ObjectFinding& finding) {
  return Value::map({{"code", finding.code.str()},
                     {"component", finding.component},
                     {"workload", finding.object},
                     {"what", finding.what},
                     {"culprit", to_value(finding.culprit)},
                     {"subject", Value(finding.subject).or_absent()},
                     {"advice", Value(finding.advice).or_absent()},
                     {"stranded", Value::strings(finding.stranded).or_absent()},
                     {"shape", Value(finding.shape).or_absent()},
                     {"isMinor", finding.is_minor ? Value::boolean(true) : Value()}});
}

ObjectFinding object_finding_from(const Value& stored) {
  return {.code = Code::named(stored["code"].text()).value_or(Code()),
          .component = stored["component"].text(),
          .object = stored["workload"].text(),
          .what = stored["what"].text(),
          .culprit = culprit_from(stored["culprit"]),
          .subject = stored["subject"].text(),
          .advice = stored["advice"].text(),
          .stranded = stored["stranded"].item_texts(),
          .shape = stored["shape"].text(),
          .is_minor = stored["isMinor"].is_true()};
}

}  // namespace aicr::kube
