#include "harness/recipe/bundle/validations.h"

#include <re2/re2.h>

#include <algorithm>
#include <stdexcept>

#include "harness/recipe/bundle/plan.h"
#include "harness/recipe/bundle/special_cases.h"
#include "harness/support/base/regex.h"
#include "harness/support/base/wording.h"
#include "harness/support/gotemplate/functions.h"
#include "harness/support/yaml/reader.h"
#include "harness/support/yaml/writer.h"

namespace aicr::bundle {
namespace {

const Value& definitions() {
  static const Value content = yaml::read_builtin("harness/recipe/bundle/data/validations.yaml");
  return content;
}

Values as_items(const Value& value) { return value.is_list() ? value.items() : Values{value}; }

bool matches_whole(const Value& value, const std::string& pattern) {
  static Memo<std::string, std::unique_ptr<RE2>> compiled;
  return RE2::FullMatch(value.text(), *compiled.get(pattern, [&] { return std::make_unique<RE2>(pattern); }));
}

bool is_pattern_list(const Value& value) {
  bool any = false;
  for (const std::string& part : split(value.text(), ',')) {
    if (!RE2(regex_input(trim(part)), RE2::Quiet).ok()) return false;
    any = any || !trim(part).empty();
  }
  return any && value.is_string();
}

bool is_of_kind(const Value& value, const std::string& kind) {
  if (kind == "absent") return !value.exists();
  if (kind == "blank") return is_blank(value);
  if (kind == "truthy") return gotemplate::is_truthy(value);
  if (kind == "boolean") return value.kind() == yaml::Kind::boolean;
  if (kind == "number") return value.is_number();
  if (kind == "string") return value.is_string();
  if (kind == "map") return value.is_map();
  if (kind == "patterns") return is_pattern_list(value);
  throw std::logic_error("no kind of value is called " + kind);
}

Value cleaned(const Value& path) {
  if (!path.is_string()) return path;
  const std::string normal = fs::path(path.text()).lexically_normal().string();
  return {normal == "/" ? normal : std::string(without_suffix(normal, "/")), path.where()};
}

bool meets_conditions(const Value& conditions, const Value& criteria) {
  return std::all_of(conditions.entries().begin(), conditions.entries().end(), [&](const Entry& condition) {
    const std::string& actual = criteria[condition.key].text();
    return actual.empty() || actual == tree::any || has(condition.value.item_texts(), actual);
  });
}

// Evaluates the conditions of data/validations.yaml for one component.
class Checker {
 public:
  Checker(const resolve::Recipe& recipe, const Options& options, const Plan& plan, const Component& component)
      : recipe_(recipe), options_(options), plan_(plan), component_(component) {}

  // From the first rule that holds. `validation` is the registry's item.
  std::optional<Finding> first_finding(const Value& function, const Value& validation) const {
    if (any_holds(function["unless"])) return std::nullopt;
    for (const Value& rule : function["rules"].items()) {
      if (all_hold(rule["when"])) return finding_of(rule, validation);
    }
    return std::nullopt;
  }

 private:
  const Component* first_shipped(const Value& names) const {
    for (const Value& name : as_items(names)) {
      if (const Component* component = plan_.component(name.text())) return component;
    }
    return nullptr;
  }

  const Component* subject_of(const Value& term) const {
    return term["of"].exists() ? first_shipped(term["of"]) : &component_;
  }

  Value registry_paths(const Value& field) const {
    return yaml::get_path(component_.registry_entry, yaml::parse_path(field.text()));
  }

  Value look_up(const Value& term) const {
    if (term["flag"].exists()) return options_.flags[term["flag"].text()];
    if (term["recipe"].exists()) {
      const Value document = recipe_.body.with("criteria", recipe_.criteria).with("metadata", recipe_.metadata);
      return yaml::get_path(document, yaml::parse_path(term["recipe"].text()));
    }
    const Component* subject = subject_of(term);
    if (subject == nullptr) return {};
    if (term["ref"].exists()) return subject->ref[term["ref"].text()];
    if (term["value"].exists()) return yaml::get_path(subject->values.all, yaml::parse_path(term["value"].text()));
    const Value paths = registry_paths(term["valuesAt"]);
    Values values;
    for (const Value& path : paths.items())
      values.push_back(yaml::get_path(subject->values.all, yaml::parse_path(path.text())));
    return Value::list(std::move(values));
  }

  Value operand(const Value& term) const {
    Value value = look_up(term);
    if (term["ifAbsent"].exists() && !value.exists()) value = term["ifAbsent"].text();
    if (term["ifBlank"].exists() && is_blank(value)) value = term["ifBlank"].text();
    return term["asPath"].is_true() ? cleaned(value) : value;
  }

  bool is_dynamic(const Value& term, const Value& paths) const {
    const Component* subject = subject_of(term);
    const Values each = as_items(paths);
    return subject != nullptr && std::any_of(each.begin(), each.end(), [&](const Value& path) {
             return touching(subject->dynamic_settings, path.text()) != nullptr;
           });
  }

  bool passes_test(const Value& value, const Value& term) const {
    const auto any_of = [](const Values& values, const auto& test) {
      return std::any_of(values.begin(), values.end(), test);
    };
    if (term["is"].exists())
      return any_of(as_items(term["is"]), [&](const Value& kind) { return is_of_kind(value, kind.text()); });
    if (term["equals"].exists()) return value == operand(term["equals"]);
    const auto is_listed = [](const Value& list) {
      return [&list](const Value& item) { return std::count(list.items().begin(), list.items().end(), item) > 0; };
    };
    if (term["in"].exists()) return any_of(as_items(value), is_listed(term["in"]));
    if (term["only"].exists())
      return value.size() > 0 && std::all_of(value.items().begin(), value.items().end(), is_listed(term["only"]));
    if (term["matches"].exists())
      return any_of(as_items(value), [&](const Value& item) { return matches_whole(item, term["matches"].text()); });
    return any_of(as_items(value),
                  [&](const Value& item) { return item.is_string() && !matches_whole(item, term["breaks"].text()); });
  }

  bool holds(const Value& term) const {
    if (term["not"].exists()) return !holds(term["not"]);
    if (term["all"].exists()) return all_hold(term["all"]);
    if (term["any"].exists()) return any_holds(term["any"]);
    if (term["ships"].exists()) return first_shipped(term["ships"]) != nullptr;
    if (term["declares"].exists()) return recipe_.component(term["declares"].text()).exists();
    if (term["subchart"].exists()) return renders_subchart(component_.values.all, term["subchart"].text());
    if (term["dynamic"].exists()) return is_dynamic(term, term["dynamic"]);
    if (term["dynamicAt"].exists()) return is_dynamic(term, registry_paths(term["dynamicAt"]));
    return passes_test(operand(term), term);
  }

  bool all_hold(const Value& terms) const {
    return std::all_of(terms.items().begin(), terms.items().end(), [&](const Value& term) { return holds(term); });
  }

  bool any_holds(const Value& terms) const {
    return std::any_of(terms.items().begin(), terms.items().end(), [&](const Value& term) { return holds(term); });
  }

  Finding finding_of(const Value& rule, const Value& validation) const {
    const Strings parts = split(rule["says"].text(), '%');
    std::string message = component_.name + " " + parts.front();
    Location where;
    for (std::size_t i = 1; i < parts.size(); ++i) {
      const Value shown = operand(rule["shows"].items().at(i - 1));
      message += (shown.exists() ? shorten(yaml::to_inline(shown), 80) : "nothing") + parts[i];
      if (!where.known()) where = shown.where();
    }
    if (validation["message"].exists()) message += ". " + validation["message"].text();
    const bool blocks = rule["blocks"].is_true() || lower(validation["severity"].text()) == "error";
    if (!where.known()) where = validation.or_else(component_.ref["name"]).where();
    return {Code::named(rule["code"].or_else("validation-failed").text()).value(),
            blocks ? Severity::error : Severity::warning, where, std::move(message)};
  }

  const resolve::Recipe& recipe_;
  const Options& options_;
  const Plan& plan_;
  const Component& component_;
};

Finding not_checked(const Component& component, const Value& validation) {
  const std::string& function = validation["function"].text();
  const std::string close = nearest(function, validation_function_names());
  return {"unknown-validation", Severity::warning, validation.where_key("function"),
          fmt::format("{} of {} was not checked, since the harness does not implement it; {}set AICR_BIN to have your "
                      "aicr run it",
                      function, component.name, close.empty() ? "" : "write " + close + " if you meant that, or ")};
}

bool blocks(const Value& validation) { return lower(validation["severity"].text()) == "error"; }

}  // namespace

Strings validation_function_names() { return definitions()["functions"].keys(); }

void run_validations(const resolve::Recipe& recipe, const Options& options, Plan& plan) {
  const auto report = [&](const std::optional<Finding>& finding) {
    if (!finding) return;
    fail_on_errors({*finding});
    plan.warnings.push_back(*finding);
  };
  for (const Component* component : plan.components) {
    const Checker checker(recipe, options, plan, *component);
    report(checker.first_finding(definitions()["always"][component->name], {}));
    for (const Value& validation : component->registry_entry["validations"].items()) {
      const Value& function = definitions()["functions"][validation["function"].text()];
      const bool applies = meets_conditions(validation["conditions"], recipe.criteria);
      if (function.exists()) {
        if (applies) report(checker.first_finding(function, validation));
        continue;
      }
      const Finding unchecked = not_checked(*component, validation);
      if (applies && blocks(validation)) cannot_run("unknown-rule", unchecked.message, unchecked.where);
      report(unchecked);
    }
  }
}

}  // namespace aicr::bundle
