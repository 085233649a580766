// Settings of one recipe that contradict each other, its checks or its criteria. The rules are data/content.yaml.
#include <algorithm>

#include "harness/checks/lint/stages.h"
#include "harness/support/version/loose.h"
#include "harness/support/yaml/merge.h"
#include "harness/support/yaml/reader.h"

namespace aicr::lint {
namespace {

const Value& content_facts() {
  static const Value content = yaml::read_builtin("harness/checks/lint/data/content.yaml");
  return content;
}

struct Setting {
  Value value{};
  Location written{};  // Unknown for a default.
  const Component* component = nullptr;
};

Value as_folder(const Value& path) {
  const std::string normal = fs::path(path.text()).lexically_normal().string();
  return normal == "/" ? normal : std::string(without_suffix(normal, "/"));
}

const Value& default_of(const Value& definition, const Component& component) {
  const std::optional<version::Loose> since = version::parse_loose(definition["later"]["since"].text());
  const std::optional<version::Loose> pinned = version::parse_loose(component.ref["version"].text());
  const bool is_later = since && pinned && std::is_gteq(version::compare_shared_numbers(*pinned, *since));
  return is_later ? definition["later"]["default"] : definition["default"];
}

bool is_listed(const Value& value, const Value& list) {
  return std::find(list.items().begin(), list.items().end(), value) != list.items().end();
}

class RecipeContent {
 public:
  RecipeContent(const Inspection& inspection, const Recipe& recipe, Value criteria)
      : inspection_(inspection), recipe_(recipe), criteria_(std::move(criteria)) {}

  Setting setting(const std::string& name) const {
    if (content_facts()["roles"][name].exists()) return presence_of(name);
    const Value& definition = content_facts()["settings"][name];
    if (definition["of"].exists()) return from_values(definition);
    if (definition["kind"].exists()) return from_manifests(definition);
    if (!definition["inValidators"].exists()) return {.value = criteria_[name]};
    const std::optional<bool> known = inspection_.checkout.mentions("validators", definition["inValidators"].text());
    return {.value = known ? Value::boolean(*known) : Value()};
  }

  bool meets(const Value& conditions) const {
    return std::all_of(conditions.entries().begin(), conditions.entries().end(),
                       [&](const Entry& condition) { return passes(setting(condition.key).value, condition.value); });
  }

  // The item of the recipe's checks that is the first of `names`; absent if it lists none.
  Value listed_check(const Value& names) const {
    for (const Value& name : names.items()) {
      for (const Entry& phase : recipe_.route->body["validation"].entries()) {
        const Values& checks = phase.value["checks"].items();
        if (const auto found = std::find(checks.begin(), checks.end(), name); found != checks.end()) return *found;
      }
    }
    return {};
  }

 private:
  const Component* in_role(const std::string& role) const {
    const Value& names = content_facts()["roles"][role];
    for (const auto& named : recipe_.components) {
      const Value& ref = named.second->ref;
      if (is_listed(ref["name"], names) || is_listed(after_last(ref["chart"].text(), '/'), names)) return named.second;
    }
    return nullptr;
  }

  Setting presence_of(const std::string& role) const {
    const Component* component = in_role(role);
    if (component == nullptr) return {.value = Value::boolean(false)};
    return {.value = Value::boolean(true), .written = component->ref["name"].where(), .component = component};
  }

  Setting from_values(const Value& definition) const {
    const Component* component = in_role(definition["of"].text());
    if (component == nullptr || !component->values.exists()) return {};
    const Value written = yaml::get_path(component->values, yaml::parse_path(definition["value"].text())).or_absent();
    const Value value = written.or_else(default_of(definition, *component));
    return {.value = definition["isFolder"].is_true() ? as_folder(value) : value,
            .written = written.where(),
            .component = component};
  }

  Setting from_manifests(const Value& definition) const {
    const yaml::Path field = yaml::parse_path(definition["field"].text());
    for (const auto& named : recipe_.components) {
      for (const Manifest& manifest : named.second->manifests) {
        for (const Value& object : manifest.documents) {
          const Value value = yaml::get_path(object, field).or_absent();
          if (object["kind"] == definition["kind"] && value.exists()) return {value, value.where(), named.second};
        }
      }
    }
    return {};
  }

  bool passes(const Value& value, const Value& test) const {
    if (!test.is_map()) return value == test;
    if (test["isSet"].exists() && value.exists() != test["isSet"].is_true()) return false;
    if (test["in"].exists() && !is_listed(value, test["in"])) return false;
    if (is_listed(value, test["not"])) return false;
    if (test["differsFrom"].exists()) return value.exists() && value != setting(test["differsFrom"].text()).value;
    if (!test["lacksOneOf"].exists()) return true;
    Strings lines = split_lines(value.text());
    std::erase_if(lines, [](const std::string& line) { return trim(line).starts_with('#'); });
    const Strings words = split_words(replace_all(join(lines, " "), ",", " "));
    const Strings wanted = test["lacksOneOf"].item_texts();
    return value.exists() &&
           std::any_of(wanted.begin(), wanted.end(), [&](const std::string& word) { return !has(words, word); });
  }

  const Inspection& inspection_;
  const Recipe& recipe_;
  Value criteria_;
};

// The first of the rule's `at` that the tree writes, or failing that the first of them.
Setting blamed_by(const Value& rule, const RecipeContent& content) {
  const Strings names = rule["at"].item_texts();
  for (const std::string& name : names) {
    if (Setting setting = content.setting(name); setting.written.known()) return setting;
  }
  return names.empty() ? Setting{} : content.setting(names.front());
}

void apply_content_rule(Inspection& inspection, const std::string& code, const Value& rule,
                        const RecipeContent& content, const Strings& recipes) {
  const Value check = content.listed_check(rule["checks"]);
  if (check.exists() != rule["checks"].exists() || !content.meets(rule["when"])) return;
  const Setting blamed = blamed_by(rule, content);
  const std::string component = blamed.component == nullptr ? "" : blamed.component->name();
  Location where = blamed.written.known() ? blamed.written : check.where();
  if (!where.known() && blamed.component != nullptr) where = blamed.component->ref["name"].where();

  std::string message = replace_all(rule["says"].text(), "{check}", check.text());
  message = replace_all(message, "{component}", component);
  for (const std::string& name : rule["when"].keys())
    message = replace_all(message, fmt::format("{{{}}}", name), content.setting(name).value.text());
  About details{.component = component,
                .subject = fmt::format("{} {}", inspection.file_of(where), rule["name"].text()),
                .recipes = recipes};
  if (rule["severity"].text() == "warning") details.severity = Severity::warning;
  inspection.report_once(Code::named(code).value(), where, std::move(message), rule["advice"].text(),
                         std::move(details));
}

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
  std::map<std::string, RecipeContent> named;
  for (const Recipe& recipe : inspection.recipes) {
    const bool is_whole = std::all_of(recipe.components.begin(), recipe.components.end(),
                                      [](const auto& each) { return each.second->complete; });
    if (!is_whole) continue;
    for (const std::string& name : recipe.route->named)
      named.emplace(name, RecipeContent(inspection, recipe, criteria_of(inspection, name)));
  }
  // Rule by rule, so that of two which blame one line the earlier stands.
  for (const Entry& code : content_facts()["rules"].entries()) {
    for (const Value& rule : code.value.items()) {
      for (const auto& [name, content] : named) apply_content_rule(inspection, code.key, rule, content, {name});
    }
  }
}

}  // namespace aicr::lint
