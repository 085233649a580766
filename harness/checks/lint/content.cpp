// Settings of one recipe that contradict each other, its checks or its criteria. The rules are data/content.yaml.
#include <algorithm>

#include "harness/checks/lint/stages.h"
#include "harness/recipe/bundle/derived_values.h"
#include "harness/support/base/parallel.h"
#include "harness/support/expression/rules.h"
#include "harness/support/version/loose.h"
#include "harness/support/yaml/merge.h"
#include "harness/support/yaml/reader.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::lint {
namespace {

const Value& content_facts() {
  static const Value content = yaml::read_builtin("harness/checks/lint/data/content.yaml");
  return content;
}

Value words_outside_comments(const Values& arguments, const Location& /*where*/) {
  Strings lines = split_lines(arguments[0].text());
  std::erase_if(lines, [](const std::string& line) { return trim(line).starts_with('#'); });
  return Value::strings(split_words(replace_all(join(lines, " "), ",", " ")));
}

struct ContentRule {
  Code code;
  expression::Rule rule;
  expression::Expression formerly;
};

const Strings& setting_names() {
  static const Strings names = [] {
    Strings all = content_facts()["roles"].keys();
    append(all, content_facts()["settings"].keys());
    return all;
  }();
  return names;
}

std::vector<ContentRule> read_content_rules() {
  static const std::vector<expression::Function> functions{{"wordsOutsideComments", 1, words_outside_comments}};
  Strings variables = setting_names();
  append(variables, {"criteria", "check"});
  const expression::Language language(variables, content_facts()["terms"], functions);
  std::vector<ContentRule> rules;
  for (const Entry& code : content_facts()["rules"].entries()) {
    for (const Value& row : code.value.items())
      rules.push_back(
          {Code::named(code.key).value_or(Code("internal")), language.rule(row), language.form(row["formerly"])});
  }
  return rules;
}

struct Setting {
  Value value{};
  const Component* component = nullptr;
};

const Value& default_of(const Value& definition, const Component& component) {
  const std::optional<version::Loose> since = version::parse_loose(definition["later"]["since"].text());
  const std::optional<version::Loose> pinned = version::parse_loose(component.ref["version"].text());
  const bool is_later = since && pinned && std::is_gteq(version::compare_shared_numbers(*pinned, *since));
  return is_later ? definition["later"]["default"] : definition["default"];
}

struct Contradiction {
  Location where;
  std::string message;
  std::string advice;
  About about;
};

class RecipeContent {
 public:
  RecipeContent(const Inspection& inspection, const Recipe& recipe, std::string name)
      : inspection_(inspection), recipe_(recipe), name_(std::move(name)) {
    for (const Entry& role : content_facts()["roles"].entries()) roles_[role.key] = in_role(role.value.item_texts());
    derive_values();
    for (const std::string& each : setting_names()) variables_.emplace_back(each, setting(each).value);
    variables_.emplace_back("criteria", criteria_of(inspection, name_));
    variables_.emplace_back("check", Value());
  }

  std::optional<Contradiction> apply(const ContentRule& content_rule) {
    const Value& row = content_rule.rule.row;
    const Value check = listed_check(row["checks"]);
    if (check.exists() != row["checks"].exists()) return std::nullopt;
    variables_.back().second = check;
    const std::optional<expression::Breach> breach = content_rule.rule.apply(variables_);
    if (!breach) return std::nullopt;
    const Component* blamed =
        row["at"].exists() ? setting(row["at"].items().at(breach->blamed).text()).component : nullptr;
    Location where = breach->where.known() ? breach->where : check.where();
    if (!where.known() && blamed != nullptr) where = blamed->ref["name"].where();
    About details{.component = blamed == nullptr ? "" : blamed->name(),
                  .subject = fmt::format("{} {}", inspection_.file_of(where), row["name"].text()),
                  .recipes = Strings{name_},
                  .severity = codes::severity_named(row["severity"].text())};
    if (const Value former = evaluate(content_rule.formerly, variables_); former.exists())
      details.former_names = {{former.text()}};
    return Contradiction{where, breach->message, breach->advice, std::move(details)};
  }

 private:
  // The bundler writes some values from the recipe's other components. If it refuses to, they are unknown, and the
  // refusal is a finding of its own.
  void derive_values() {
    static const bundle::Options no_flags = bundle::parse_options({});
    const tree::Catalog& catalog = inspection_.catalog;
    Values refs;
    for (const auto& named : recipe_.components) refs.push_back(named.second->ref);
    try {
      const resolve::Recipe resolved = inspection_.matrix.recipe_for(recipe_.route->first_query);
      const Value surroundings = bundle::surroundings_of(catalog, no_flags, resolved, refs);
      for (const auto& [name, component] : recipe_.components) {
        values_[component] = surroundings[name].exists()
                                 ? bundle::with_derived_values(component->ref, catalog.component(name), {},
                                                               surroundings[name], component->values)
                                 : component->values;
      }
    } catch (const Error&) {
      values_.clear();
    }
  }

  Setting setting(const std::string& name) const {
    if (roles_.contains(name)) {
      const Component* component = roles_.at(name);
      return {component == nullptr ? Value() : component->ref["name"], component};
    }
    const Value& definition = content_facts()["settings"][name];
    if (definition["of"].exists()) return from_values(definition);
    if (definition["kind"].exists()) return from_manifests(definition);
    if (definition["probed"].exists()) return {Value::boolean(is_found_by_checks(definition["probed"].text()))};
    const std::optional<bool> known = inspection_.checkout.mentions("validators", definition["inValidators"].text());
    return {known ? Value::boolean(*known) : Value()};
  }

  // The item of the recipe's checks that is the first of `names`; absent if it lists none.
  Value listed_check(const Value& names) const {
    for (const Value& name : names.items()) {
      for (const Entry& phase : recipe_.route->body["validation"].entries()) {
        const Values& checks = phase.value["checks"].items();
        if (const auto found = std::ranges::find(checks, name); found != checks.end()) return *found;
      }
    }
    return {};
  }

  const Component* in_role(const Strings& names) const {
    for (const auto& [name, component] : recipe_.components) {
      if (has(names, name) || has(names, after_last(component->ref["chart"].text(), '/'))) return component;
    }
    return nullptr;
  }

  // A checkout's checks may also take a variant, such as NAME-ocp.
  bool is_found_by_checks(const std::string& name) const {
    return std::ranges::any_of(recipe_.components, [&](const auto& named) {
      return named.first == name || (named.first.starts_with(name + "-") &&
                                     inspection_.checkout.mentions("validators", named.first).value_or(true));
    });
  }

  Setting from_values(const Value& definition) const {
    const Component* component = roles_.at(definition["of"].text());
    if (!values_.contains(component)) return {};
    const yaml::Path path = yaml::parse_path(definition["value"].text());
    const Value written = yaml::get_path(values_.at(component), path).or_absent();
    return {written.or_else(default_of(definition, *component)), component};
  }

  Setting from_manifests(const Value& definition) const {
    const yaml::Path field = yaml::parse_path(definition["field"].text());
    for (const auto& named : recipe_.components) {
      for (const Manifest& manifest : named.second->manifests) {
        for (const Value& object : manifest.documents) {
          if (object["kind"] != definition["kind"]) continue;
          const Value value = yaml::get_path(object, field).or_absent();
          if (value.exists()) return {value, named.second};
        }
      }
    }
    return {};
  }

  const Inspection& inspection_;
  const Recipe& recipe_;
  std::string name_;
  std::map<std::string, const Component*> roles_;  // Null where the recipe has none.
  std::map<const Component*, Value> values_;       // As they are bundled.
  expression::Variables variables_;
};

}  // namespace

Value criteria_of(const Inspection& inspection, const std::string& recipe) {
  const tree::Criteria query = inspection.matrix.axes.query(inspection.matrix.named.at(recipe));
  Entries set;
  for (std::size_t dimension = 0; dimension < tree::dimension_count; ++dimension) {
    if (query.sets(dimension)) set.push_back({std::string(tree::dimension_names.at(dimension)), query[dimension]});
  }
  return Value::map(std::move(set));
}

// Only named recipes: other queries may combine overlays that nobody meant to go together.
void check_content(Inspection& inspection) {
  // What a misspelt component was meant to bring is unknown.
  if (!inspection.dropped_components.empty()) return;
  std::map<std::string, const Recipe*> by_name;
  for (const Recipe& recipe : inspection.recipes) {
    if (!recipe.is_complete()) continue;
    for (const std::string& name : recipe.route->named) by_name.emplace(name, &recipe);
  }
  static const std::vector<ContentRule> rules = read_content_rules();
  const auto outcomes = parallel_map(std::vector(by_name.begin(), by_name.end()), [&](const auto& named) {
    RecipeContent content(inspection, *named.second, named.first);
    std::vector<std::optional<Contradiction>> of_each_rule;
    of_each_rule.reserve(rules.size());
    for (const ContentRule& rule : rules) of_each_rule.push_back(content.apply(rule));
    return of_each_rule;
  });
  // Rule by rule, so that of two which blame one line the earlier stands.
  for (std::size_t position = 0; position < rules.size(); ++position) {
    for (const auto& of_each_rule : outcomes) {
      if (const std::optional<Contradiction>& found = of_each_rule[position])
        inspection.report_once(rules[position].code, found->where, found->message, found->advice, found->about);
    }
  }
}

}  // namespace aicr::lint
