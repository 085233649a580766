// Constraints that can never hold, and floors that sink.
#include <algorithm>

#include "harness/checks/lint/novelty.h"
#include "harness/checks/lint/stages.h"
#include "harness/recipe/constraint/condition.h"
#include "harness/recipe/constraint/snapshot.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/scalar.h"

namespace aicr::lint {
namespace {

using constraint::Expression;
using constraint::Operator;
using tree::Layer;

struct Misreading {
  std::string problem;
  std::string advice;
};

const char* operator_meant(std::string_view signs) {
  if (contains(signs, "<")) return "<=";
  if (contains(signs, "!")) return "!=";
  return signs.find_first_of(">~^") != std::string::npos ? ">=" : "==";
}

// Why aicr would not read the expression as it is meant; none if it would.
std::optional<Misreading> fault_in_expression(const std::string& name, std::string_view text, bool compares_versions) {
  const std::optional<Expression> expression = constraint::parse_expression(text);
  if (!expression) return Misreading{"has nothing to compare with", "write an operator and a value, such as '>= 1.33'"};
  const std::string& operand = expression->operand;
  if (const std::size_t end = operand.find_first_not_of("=<>!~^ "); end != 0) {
    const std::string_view signs = trim(text).substr(0, trim(text).find_first_not_of("=<>!~^ "));
    return Misreading{fmt::format("has the operator '{}', which aicr does not know", trim(signs)),
                      fmt::format("did you mean '{}'?", operator_meant(signs))};
  }
  if (expression->op != Operator::exact && operand.find_first_of("<>|,") != std::string::npos)
    return Misreading{"is a range, but aicr reads one comparison only", "keep one bound"};
  if (!compares_versions) return {};
  if (expression->orders() && !expression->version)
    return Misreading{"does not compare with a version", "write one to three numbers"};
  const bool exact =
      expression->op == Operator::exact ||
      (expression->op == Operator::equal && (!expression->version || expression->version->precision < 3));
  if (!exact || facts()["readings"][name].text() != "version") return {};
  return Misreading{"must equal the whole version, which no cluster's does",
                    version::parse_loose(operand) ? fmt::format("did you mean '>= {}'?", operand)
                                                  : "write '>= VERSION' in plain ASCII"};
}

// Where the tree's rules join expressions, each term is judged.
std::optional<Misreading> fault_in_condition(const std::string& name, std::string_view text, bool compares_versions) {
  if (name == constraint::gpu_nodes_label) {
    if (!constraint::evaluate({}, name, text, constraint::Grammar::compound).unusable) return {};
    return Misreading{"is no condition on a label", "write key=value or !key"};
  }
  const auto condition = constraint::parse_condition(text, constraint::Grammar::compound);
  if (!condition) return Misreading{"has an empty or malformed term", "write such as '>= 1.33 < 1.35 || >= 1.36'"};
  for (const std::vector<Expression>& terms : condition->alternatives) {
    for (const Expression& term : terms) {
      constexpr std::array<const char*, 7> signs{"", "== ", "!= ", "< ", "<= ", "> ", ">= "};
      auto fault =
          fault_in_expression(name, signs.at(static_cast<std::size_t>(term.op)) + term.operand, compares_versions);
      if (fault) return fault;
    }
  }
  return {};
}

void check_reading(Inspection& inspection, const Value& name) {
  const std::string& text = name.text();
  if (facts()["readings"][text].exists()) return;
  if (const std::string meant = clearly_meant(text, facts()["readings"].keys()); !meant.empty()) {
    return inspection.report("bad-constraint", name.where(), fmt::format("no snapshot has the reading '{}'", text),
                             fmt::format("did you mean '{}'?", meant));
  }
  const std::string fault = constraint::fault_in_name(text);
  if (fault.empty()) return;
  const Strings parts = split(text, '.');
  const Strings types = facts()["measurementTypes"].item_texts();
  std::optional<Severity> severity = Severity::error;
  if (parts.size() >= 3 && !has(types, parts[0]))
    severity = severity_of_unknown(parts[0], types, is_among(parts[0], inspection.checkout.measurement_types()));
  if (severity) inspection.report("bad-constraint", name.where(), fault, "", {.severity = severity});
}

void check_syntax(Inspection& inspection, const std::string& phase, const Value& constraint) {
  const std::string& name = constraint["name"].text();
  if (name.empty())
    return inspection.report("missing-field", constraint.where(), "this constraint lacks 'name'", "add it");
  if (phase.empty()) check_reading(inspection, constraint["name"]);
  const std::string& text = constraint["value"].text();
  const bool compound = inspection.catalog.rules.grammar == constraint::Grammar::compound && phase != "performance";
  const auto fault = (compound ? fault_in_condition : fault_in_expression)(name, text, phase != "performance");
  if (!fault) return;
  inspection.report("bad-constraint", constraint.where_key("value"),
                    fmt::format("'{}' for {} {}", text, name, fault->problem), fault->advice);
}

// The numbers of a floor, for comparing; none if it is no floor. Performance floors are quantities, not versions.
std::optional<std::array<double, 3>> floor_of(const std::string& phase, const Value& text) {
  const std::optional<Expression> expression = constraint::lower_bound_of(text.text());
  if (!expression || !expression->is_floor()) return std::nullopt;
  if (phase == "performance") {
    const std::optional<double> quantity = yaml::parse_decimal(split_words(expression->operand).front());
    return quantity ? std::optional(std::array<double, 3>{*quantity}) : std::nullopt;
  }
  if (!expression->version) return std::nullopt;
  std::array<double, 3> numbers{};
  std::transform(expression->version->numbers.begin(), expression->version->numbers.end(), numbers.begin(),
                 [](std::uint64_t number) { return static_cast<double>(number); });
  return numbers;
}

// A ceiling or an exclusion in a floor's place leaves no floor at all.
bool is_under(const std::string& phase, const Value& text, const std::array<double, 3>& wanted) {
  if (const auto floor = floor_of(phase, text)) return *floor < wanted;
  const std::optional<Expression> expression = constraint::parse_expression(text.text());
  return phase != "performance" && expression && expression->version && expression->op != Operator::equal;
}

// From the base down. A broken chain is reported elsewhere.
resolve::Layers chain_or_self(const tree::Catalog& catalog, const Layer& overlay) {
  try {
    return resolve::applied_overlays(catalog, {&overlay});
  } catch (const Error&) {
    return {&catalog.base, &overlay};
  }
}

// The overlays below `lowerer` whose own floors are also under `wanted`, and which would take over its fault.
std::string others_under(const tree::Catalog& catalog, const Layer& lowerer, const std::string& phase,
                         const std::string& name, const std::array<double, 3>& wanted) {
  Strings others;
  for (const Layer& overlay : catalog.overlays) {
    const Value& list = (phase.empty() ? overlay.spec() : overlay.spec()["validation"][phase])["constraints"];
    if (&overlay == &lowerer || !is_under(phase, yaml::find_named(list, name)["value"], wanted)) continue;
    const resolve::Layers chain = chain_or_self(catalog, overlay);
    if (std::find(chain.begin(), chain.end(), &lowerer) != chain.end()) others.push_back(overlay.name);
  }
  if (others.empty()) return "";
  return fmt::format("; the same goes for {}, which inherit{} from it", some_of(others), others.size() == 1 ? "s" : "");
}

// Each floor is held against the one that it replaces, so a lowered floor is one finding however many inherit it.
void check_floors(Inspection& inspection, const resolve::Layers& applied, const Strings& recipes) {
  std::map<std::pair<std::string, std::string>, std::pair<const Layer*, Value>> standing;
  for (const Layer* layer : applied) {
    for (const Entry& list : constraint_lists(layer->spec())) {
      if (list.value.is_list() && list.value.size() == 0 && !list.key.empty())
        std::erase_if(standing, [&](const auto& each) { return each.first.first == list.key; });
      for (const Value& constraint : list.value.items()) {
        const Value& text = constraint["value"];
        const auto [setter, earlier] = std::exchange(standing[{list.key, constraint["name"].text()}], {layer, text});
        const auto before = floor_of(list.key, earlier);
        if (!before || setter == layer || !is_under(list.key, text, *before)) continue;
        if (inspection.reported("ambiguous-overlays", text.where()) ||
            inspection.reported("ambiguous-overlays", earlier.where()))
          continue;
        // A repeat only adds its reach.
        const std::string others =
            inspection.reported("floor-lowered", text.where())
                ? ""
                : others_under(inspection.catalog, *layer, list.key, constraint["name"].text(), *before);
        inspection.report_once(
            "floor-lowered", text.where(),
            fmt::format("'{}' lowers {} to '{}' from the '{}' of '{}' ({})", layer->name, constraint["name"].text(),
                        text.text(), earlier.text(), setter->name, short_place(earlier.where())),
            fmt::format("raise it to '{}', or lower it there{}", earlier.text(), others), {.recipes = recipes});
      }
    }
  }
}

void check_project_floor(Inspection& inspection, const resolve::Route& route) {
  const std::string& wanted = inspection.policy.kubernetes_floor.text();
  const std::string& name = facts()["kubernetesVersion"].text();
  const Value& text = yaml::find_named(route.body["constraints"], name)["value"];
  if (!text.exists()) {
    return inspection.report_once("floor-under-policy", inspection.catalog.base.document.where_key("spec"),
                                  fmt::format("some recipes set no {}, but the project's floor is {}", name, wanted),
                                  "add the constraint to the base", {.recipes = route.reach()});
  }
  if (!is_under("", text, *floor_of("", ">= " + wanted))) return;
  inspection.report_once("floor-under-policy", text.where(),
                         fmt::format("{} '{}' is under the project's floor of {}", name, text.text(), wanted),
                         "raise it", {.recipes = route.reach()});
}

// `Deployment.<component>.version` is held against the release that this very recipe installs.
void check_own_versions(Inspection& inspection, const Recipe& recipe) {
  for (const Value& constraint : recipe.route->body["validation"]["deployment"]["constraints"].items()) {
    const std::string& name = constraint["name"].text();
    const auto component = recipe.components.find(without_suffix(without_prefix(name, "Deployment."), ".version"));
    const auto expression = constraint::parse_condition(constraint["value"].text(), inspection.catalog.rules.grammar);
    if (component == recipe.components.end() || !expression) continue;
    const Value& version = component->second->ref["version"];
    const Location& where = constraint.where_key("value");
    if (!version.exists() || expression->evaluate(version.text()) != constraint::Outcome::violated) continue;
    if (inspection.reported("bad-constraint", where)) continue;
    inspection.report("constraint-unmet", where,
                      fmt::format("validation wants '{}' at '{}', but the recipe installs {} ({})", component->first,
                                  constraint["value"].text(), version.text(), short_place(version.where())),
                      "change one of the two", {.component = component->first, .recipes = recipe.route->reach()});
  }
}

}  // namespace

void check_constraints(Inspection& inspection) {
  const tree::Catalog& catalog = inspection.catalog;
  for (const Layer* layer : catalog.layers()) {
    for (const Entry& list : constraint_lists(layer->spec())) {
      for (const Value& constraint : list.value.items()) check_syntax(inspection, list.key, constraint);
    }
    for (const Entry& value : layer->spec()["profile"]["values"].entries()) {
      for (const char* list : {"constraints", "readinessConstraints"}) {
        for (const Value& constraint : value.value[list].items()) check_syntax(inspection, "", constraint);
      }
    }
  }
  // Chains first: they name the parent, and they hold for overlays that no query resolves.
  for (const Layer& overlay : catalog.overlays) check_floors(inspection, chain_or_self(catalog, overlay), {});
  for (const Recipe& recipe : inspection.recipes) {
    check_floors(inspection, recipe.route->applied, recipe.route->reach());
    check_own_versions(inspection, recipe);
    if (inspection.policy.kubernetes_floor.exists()) check_project_floor(inspection, *recipe.route);
  }
}

}  // namespace aicr::lint
