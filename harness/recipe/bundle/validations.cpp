#include "harness/recipe/bundle/validations.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "harness/recipe/bundle/plan.h"
#include "harness/recipe/bundle/special_cases.h"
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

expression::Functions own_functions() {
  using Given = const Values&;
  using Where = const Location&;
  static const std::vector<expression::Function> functions{
      {"breaks", 2, some_text_breaks},
      {"fits", 2, some_item_fits},
      {"isBlank", 1, [](Given given, Where) { return Value::boolean(is_blank(given[0])); }},
      {"isDynamic", 2, is_dynamic},
      {"isPatternList", 1, is_pattern_list},
      {"rendersSubchart", 2,
       [](Given given, Where) { return Value::boolean(renders_subchart(given[0], given[1].text())); }},
      {"show", 1, shown},
      {"valueAt", 2,
       [](Given given, Where) -> Value { return yaml::get_path(given[0], yaml::parse_path(given[1].text())); }}};
  return functions;
}

struct Validation {
  expression::Expression unless;
  std::vector<expression::Rule> rules{};
};
using Validations = std::map<std::string, Validation, std::less<>>;

struct Definitions {
  Validations by_component;
  Validations by_function;
};

const Definitions& definitions() {
  static const Definitions parsed = [] {
    const Value content = yaml::read_builtin("harness/recipe/bundle/data/validations.yaml");
    const expression::Language language({"self", "shipped", "declared", "recipe", "flags"}, content["terms"],
                                        own_functions());
    const auto read = [&](const Value& written) {
      Validations validations;
      for (const Entry& entry : written.entries()) {
        Validation& validation = validations[entry.key] = {language.expression(entry.value["unless"])};
        for (const Value& row : entry.value["rules"].items()) validation.rules.push_back(language.rule(row));
      }
      return validations;
    };
    return Definitions{read(content["always"]), read(content["functions"])};
  }();
  return parsed;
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

// From the first rule that holds. `listed` is the registry's item.
std::optional<Finding> first_finding(const Validation& validation, const Value& listed, const Component& component,
                                     expression::Variables& variables) {
  if (expression::holds(validation.unless, variables)) return std::nullopt;
  for (const expression::Rule& rule : validation.rules) {
    const std::optional<expression::Breach> breach = rule.apply(variables);
    if (!breach) continue;
    Finding finding{.code = Code::named(rule.row["code"].text()).value_or(Code("validation-failed")),
                    .severity = rule.row["blocks"].is_true() || blocks(listed) ? Severity::error : Severity::warning,
                    .where = breach->where.known() ? breach->where : listed.or_else(component.ref["name"]).where(),
                    .message = component.name + " " + breach->message};
    if (finding.code == "validation-failed") {
      finding.component = component.name;
      finding.subject = listed["function"].or_else("its own rules").text();
    }
    if (listed["message"].exists()) finding.message += ". " + listed["message"].text();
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

Strings validation_function_names() {
  Strings names;
  for (const auto& named : definitions().by_function) names.push_back(named.first);
  return names;
}

Strings unmet_validations(const tree::Catalog& catalog, const resolve::Recipe& recipe) {
  Strings places;
  for (const Value& ref : recipe.components()) {
    for (const Value& listed : catalog.component(ref["name"].text())["validations"].items()) {
      if (blocks(listed) && !meets_conditions(listed["conditions"], recipe.criteria))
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
  const auto& [by_component, by_function] = definitions();
  for (const Component* component : plan.components) {
    variables.back().second = shipped[component->name];
    if (const auto always = by_component.find(component->name); always != by_component.end())
      report(first_finding(always->second, {}, *component, variables));
    for (const Value& listed : component->registry_entry["validations"].items()) {
      const auto function = by_function.find(listed["function"].text());
      const bool applies = meets_conditions(listed["conditions"], recipe.criteria);
      if (function != by_function.end()) {
        if (applies) report(first_finding(function->second, listed, *component, variables));
        continue;
      }
      const Finding unchecked = not_checked(*component, listed);
      if (applies && blocks(listed)) cannot_run("unknown-rule", unchecked.message, unchecked.where);
      report(unchecked);
    }
  }
}

}  // namespace aicr::bundle
