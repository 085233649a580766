#include "harness/recipe/bundle/validations.h"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "harness/recipe/bundle/plan.h"
#include "harness/recipe/bundle/special_cases.h"
#include "harness/recipe/bundle/syntax.h"
#include "harness/support/base/regex.h"
#include "harness/support/base/wording.h"
#include "harness/support/expression/rules.h"
#include "harness/support/yaml/reader.h"
#include "harness/support/yaml/writer.h"

namespace aicr::bundle {
namespace {

Values as_items(const Value& value) { return value.is_list() ? value.items() : Values{value}; }

bool matches_whole(const Value& value, const std::string& pattern) {
  static Memo<std::string, std::unique_ptr<RE2>> compiled;
  return RE2::FullMatch(value.text(), *compiled.get(pattern, [&] { return std::make_unique<RE2>(pattern); }));
}

Value some_item_fits(const Values& given, const Location& /*where*/) {
  const auto fits = [&](const Value& item) { return matches_whole(item, given[1].text()); };
  return Value::boolean(std::ranges::any_of(as_items(given[0]), fits));
}

Value some_text_breaks(const Values& given, const Location& /*where*/) {
  const auto breaks = [&](const Value& item) { return item.is_string() && !matches_whole(item, given[1].text()); };
  return Value::boolean(std::ranges::any_of(as_items(given[0]), breaks));
}

Value is_pattern_list(const Values& given, const Location& /*where*/) {
  const Strings parts = split(given[0].text(), ',');
  const auto compiles = [](const std::string& part) { return RE2(regex_input(trim(part)), RE2::Quiet).ok(); };
  const auto is_written = [](const std::string& part) { return !trim(part).empty(); };
  return Value::boolean(given[0].is_string() && std::ranges::all_of(parts, compiles) &&
                        std::ranges::any_of(parts, is_written));
}

Value is_dynamic(const Values& given, const Location& /*where*/) {
  for (const Value& dynamic : given[0]["dynamic"].items()) {
    for (const Value& path : as_items(given[1])) {
      if (path.exists() && overlaps(dynamic.item_texts(), yaml::parse_path(path.text()))) return Value::boolean(true);
    }
  }
  return Value::boolean(false);
}

Value shown(const Values& given, const Location& /*where*/) {
  return given[0].exists() ? shorten(yaml::to_inline(given[0]), 80) : "nothing";
}

Value coalesced(const Values& given, const Location& /*where*/) {
  const Value& value = given[0];
  if (!value.exists()) return given[1];
  if (value.is_map() && given[1].is_map()) return yaml::merge(given[1], value, yaml::Nulls::delete_everywhere);
  return value.is_nothing() ? Value() : value;
}

Value is_whole_within(const Values& given, const Location& /*where*/) {
  const double number = given[0].as_real();
  const Values& bounds = given[1].items();
  return Value::boolean(given[0].is_number() && number == std::trunc(number) && number >= bounds.at(0).as_real() &&
                        number <= bounds.at(1).as_real());
}

// "1.21" for v1.21.2@sha256:...; absent for what has no such numbers.
Value minor_of(const Values& given, const Location& /*where*/) {
  const Strings parts = split(without_prefix(split(given[0].text() + "@", '@').front(), "v"), '.');
  return given[0].is_string() && parts.size() >= 2 ? Value(parts[0] + "." + parts[1]) : Value();
}

expression::Functions own_functions() {
  using Given = const Values&;
  using Where = const Location&;
  static const std::vector<expression::Function> functions{
      {"breaks", 2, some_text_breaks},
      {"coalesced", 2, coalesced},
      {"fits", 2, some_item_fits},
      {"isBlank", 1, [](Given given, Where) { return Value::boolean(is_blank(given[0])); }},
      {"isDuration", 1, [](Given given, Where) { return Value::boolean(is_positive_duration(given[0].text())); }},
      {"isDynamic", 2, is_dynamic},
      {"isObjectName", 1, [](Given given, Where) { return Value::boolean(is_kubernetes_name(given[0].text())); }},
      {"isPatternList", 1, is_pattern_list},
      {"isText", 1, [](Given given, Where) { return Value::boolean(given[0].is_string() && !is_blank(given[0])); }},
      {"isWhole", 2, is_whole_within},
      {"minorOf", 1, minor_of},
      {"rendersSubchart", 2,
       [](Given given, Where) { return Value::boolean(renders_subchart(given[0], given[1].text())); }},
      {"show", 1, shown},
      {"squeezed", 1, [](Given given, Where) { return Value(join(split_words(given[0].text()), " ")); }},
      {"valueAt", 2,
       [](Given given, Where) -> Value { return yaml::get_path(given[0], yaml::parse_path(given[1].text())); }}};
  return functions;
}

const Value& definitions() {
  static const Value content = yaml::read_builtin("harness/recipe/bundle/data/validations.yaml");
  return content;
}

struct Row {
  expression::Expression unless;  // A row with one has nothing else.
  expression::Expression each{};
  expression::Rule rule{};
};

// Parsed on first use, since a tree names few of them.
const std::vector<Row>& rows_of(const Value& definition) {
  static Memo<const Value*, std::vector<Row>> parsed;
  return parsed.get(&definition, [&] {
    const expression::Language language({"self", "shipped", "declared", "recipe", "flags", "data", "item"},
                                        yaml::merge(definitions()["terms"], definition["terms"], yaml::Nulls::kept),
                                        own_functions());
    std::vector<Row> rows;
    if (definition["unless"].exists()) rows.push_back({language.expression(definition["unless"])});
    for (const Value& row : definition["rules"].items())
      rows.push_back({language.expression(row["unless"]), language.expression(row["each"]), language.rule(row)});
    return rows;
  });
}

Value as_variable(const Component& component) {
  Values dynamic;
  for (const Setting& setting : component.dynamic_settings) dynamic.push_back(Value::strings(setting.path));
  return Value::map({{"dynamic", Value::list(std::move(dynamic))},
                     {"ref", component.ref},
                     {"registry", component.registry_entry},
                     {"values", component.values.all}});
}

bool meets_conditions(const Value& conditions, const Value& criteria) {
  return std::ranges::all_of(conditions.entries(), [&](const Entry& condition) {
    const std::string& actual = criteria[condition.key].text();
    return actual.empty() || actual == tree::any || has(condition.value.item_texts(), actual);
  });
}

bool blocks(const Value& listed) { return lower(listed["severity"].text()) == "error"; }

bool is_lacking(const Value& listed) { return !definitions()["functions"][listed["function"].text()].exists(); }

// For the first item that the row's `when` holds for.
std::optional<expression::Breach> first_breach(const Row& row, expression::Variables& variables) {
  if (row.each.is_absent()) return row.rule.apply(variables);
  const Value items = expression::evaluate(row.each, variables);
  for (const Value& item : items.items()) {
    variables.emplace_back("item", item);
    std::optional<expression::Breach> breach = row.rule.apply(variables);
    variables.pop_back();
    if (breach) return breach;
  }
  return std::nullopt;
}

// From the first rule that holds. `listed` is the registry's item.
std::optional<Finding> first_finding(const Value& definition, const Value& listed, const Component& component,
                                     expression::Variables variables) {
  variables.emplace_back("data", definition["data"]);
  for (const Row& row : rows_of(definition)) {
    if (!row.unless.is_absent()) {
      if (expression::holds(row.unless, variables)) break;
      continue;
    }
    const std::optional<expression::Breach> breach = first_breach(row, variables);
    if (!breach) continue;
    const bool is_error = row.rule.row["blocks"].or_else(definition["blocks"]).is_true() || blocks(listed);
    Finding finding{.code = Code::named(row.rule.row["code"].text()).value_or(Code("validation-failed")),
                    .severity = is_error ? Severity::error : Severity::warning,
                    .where = breach->where.known() ? breach->where : listed.or_else(component.ref["name"]).where(),
                    .message = component.name + " " + breach->message};
    if (finding.code == "validation-failed") {
      finding.component = component.name;
      finding.subject = listed["function"].or_else("its own rules").text();
    }
    // Advice may follow it.
    if (listed["message"].exists())
      finding.message += fmt::format(". {}", without_suffix(listed["message"].text(), "."));
    return finding;
  }
  return std::nullopt;
}

Finding not_checked(const Component& component, const Value& listed) {
  const std::string& function = listed["function"].text();
  const std::string close = nearest(function, validation_function_names());
  return {"unknown-validation", Severity::warning, listed.where_key("function"),
          fmt::format("{} of {} was not checked, since the harness does not implement it; {}set AICR_BIN to have your "
                      "aicr run it",
                      function, component.name, close.empty() ? "" : "write " + close + " if you meant that, or ")};
}

}  // namespace

Strings validation_function_names() { return definitions()["functions"].keys(); }

bool needs_lacking_validation(const tree::Catalog& catalog, const resolve::Recipe& recipe) {
  const auto is_needed = [&](const Value& listed) {
    return is_lacking(listed) && meets_conditions(listed["conditions"], recipe.criteria);
  };
  return std::ranges::any_of(recipe.components(), [&](const Value& ref) {
    return std::ranges::any_of(catalog.component(ref["name"].text())["validations"].items(), is_needed) &&
           resolve::is_enabled(ref);
  });
}

void require_blocking_validations_run(const Plan& plan) {
  for (const Component* component : plan.components) {
    for (const Value& listed : component->registry_entry["validations"].items()) {
      if (!is_lacking(listed) || !blocks(listed) || !meets_conditions(listed["conditions"], plan.recipe.criteria))
        continue;
      const Finding unchecked = not_checked(*component, listed);
      cannot_run("unknown-rule", unchecked.message, unchecked.where);
    }
  }
}

Strings unmet_validations(const tree::Catalog& catalog, const resolve::Recipe& recipe) {
  Strings places;
  for (const Value& ref : recipe.components()) {
    for (const Value& listed : catalog.component(ref["name"].text())["validations"].items()) {
      if ((blocks(listed) || is_lacking(listed)) && !meets_conditions(listed["conditions"], recipe.criteria))
        places.push_back(listed.where().str());
    }
  }
  return places;
}

void run_validations(const resolve::Recipe& recipe, const Options& options, Plan& plan) {
  const auto report = [&](const std::optional<Finding>& finding) {
    if (!finding) return;
    fail_on_errors({*finding});
    plan.warnings.push_back(*finding);
  };
  Entries by_name;
  for (const Component* component : plan.components) by_name.push_back({component->name, as_variable(*component)});
  const Value shipped = Value::map(std::move(by_name));
  Values declared;
  for (const Value& ref : recipe.components()) declared.push_back(ref["name"]);
  expression::Variables variables{
      {"shipped", shipped},
      {"declared", Value::list(std::move(declared))},
      {"recipe", recipe.body.with("criteria", recipe.criteria).with("metadata", recipe.metadata)},
      {"flags", options.flags},
      {"self", {}}};
  for (const Component* component : plan.components) {
    variables.back().second = shipped[component->name];
    const Value& always = definitions()["always"][component->name];
    if (always.exists() && (!always["switch"].exists() || plan.rules->follows(always["switch"].text())))
      report(first_finding(always, {}, *component, variables));
    for (const Value& listed : component->registry_entry["validations"].items()) {
      if (is_lacking(listed)) {
        report(not_checked(*component, listed));
      } else if (meets_conditions(listed["conditions"], recipe.criteria)) {
        report(first_finding(definitions()["functions"][listed["function"].text()], listed, *component, variables));
      }
    }
  }
}

}  // namespace aicr::bundle
