#include "harness/kube/operators/model.h"

#include <algorithm>

#include "harness/kube/object/selector.h"
#include "harness/support/base/hash.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/json.h"
#include "harness/support/yaml/reader.h"
#include "harness/support/yaml/schema.h"

namespace aicr::operators {
namespace {

Value image_reference(const Values& arguments, const Location& /*where*/) {
  const std::string& repository = arguments[0]["repository"].text();
  const Value& image = arguments[0]["image"];
  const Value& version = arguments[0]["version"];
  if (repository.empty() && !expression::is_set(version)) return image.or_absent();
  if (repository.empty() || !expression::is_set(version)) return {};
  const char* separator = version.text().starts_with("sha256:") ? "@" : ":";
  return {fmt::format("{}/{}{}{}", repository, image.text(), separator, version.text()), version.where()};
}

Value has_labels(const Values& arguments, const Location& /*where*/) {
  return Value::boolean(kube::has_labels(arguments[0], arguments[1]));
}

// Adds the variables that it binds to `names`.
Scope read_scope(const Value& entry, Strings& names) {
  Scope scope{.each = expression::parse_expression(entry["each"], names, model_functions())};
  if (entry["each"].exists()) names.emplace_back("item");
  Entries lets = entry["let"].entries();
  std::stable_sort(lets.begin(), lets.end(),
                   [](const Entry& a, const Entry& b) { return location_less(a.where, b.where); });
  for (const Entry& let : lets) {
    scope.lets.emplace_back(let.key, expression::parse_form(let.value, names, model_functions()));
    names.push_back(let.key);
  }
  scope.when = expression::parse_expression(entry["when"], names, model_functions());
  return scope;
}

Clause read_clause(const Value& entry, Strings& names) {
  Scope scope = read_scope(entry, names);
  const Value fields = entry.without("each").without("let").without("when").without("nodes");
  return {.scope = std::move(scope), .form = expression::parse_form(fields, names, model_functions())};
}

std::vector<Clause> read_clauses(const Value& entries, const Strings& outer, const Strings& more = {}) {
  std::vector<Clause> clauses;
  for (const Value& entry : entries.items()) {
    Strings names = outer;
    append(names, more);
    clauses.push_back(read_clause(entry, names));
  }
  return clauses;
}

MakeClause read_make(const Value& entry, Strings names) {
  const int forms = static_cast<int>(entry["workload"].exists()) + static_cast<int>(entry["object"].exists()) +
                    static_cast<int>(entry["definition"].exists());
  if (forms != 1)
    fail("model-invalid", entry.where(),
         "an entry of 'make' makes one thing; give it a workload, object or definition");
  if (entry["nodes"].exists() && !entry["workload"].exists())
    fail("model-invalid", entry.where_key("nodes"), "only a workload has pods on nodes; move 'nodes' to the rule");
  if (!contains(entry["belongs"].text(), "${")) belongs_named(entry["belongs"]);
  Clause clause = read_clause(entry, names);
  return {.clause = std::move(clause), .nodes = read_clauses(entry["nodes"], names, {"node"})};
}

ObjectSelector read_selector(const Value& selector) {
  return {.group = selector["group"].text(), .kind = selector["kind"].text(), .names = selector["names"].item_texts()};
}

Rule read_rule(const Value& entry) {
  Strings names{"objects", "nodes", "operator", "namespace", "version", "self", "spec"};
  Rule rule{.subject = read_selector(entry["for"]), .scope = read_scope(entry, names)};
  rule.complaints = read_clauses(entry["complain"], names);
  for (const Value& made : entry["make"].items()) rule.make.push_back(read_make(made, names));
  rule.nodes = read_clauses(entry["nodes"], names, {"node"});
  names.emplace_back("ready");
  rule.status = expression::parse_form(entry["status"], names, model_functions());
  return rule;
}

}  // namespace

expression::Functions model_functions() {
  static const std::vector<expression::Function> functions{{"hasLabels", 2, has_labels}, {"image", 1, image_reference}};
  return functions;
}

Model read_model(const SourcePtr& source) {
  static const Value schema = yaml::read_builtin("harness/kube/operators/data/schema.yaml");
  const Value written = yaml::read_document(source);
  yaml::require_header(written.is_map() ? written : Value::map({}, {.source = source}), "OperatorModel");
  const Value document = yaml::conform_strictly(written, schema, "model");
  Model model{.name = document["name"].text(),
              .digest = sha256_hex(source->text),
              .workload = read_selector(document["operator"]),
              .document = document};
  for (const Value& rule : document["rules"].items()) model.rules.push_back(read_rule(rule));
  model.rules_text = yaml::to_json(document["rules"]);

  const Value& live = document["live"];
  for (const Value& selector : live["runs"].items()) model.runs.push_back(read_selector(selector));
  if (!live["runs"].exists() && !model.workload.kind.empty()) model.runs = {model.workload};
  model.work = read_clauses(live["work"], {"objects", "nodes", "namespace", "work", "pods"});
  if (live["patience"].exists() && (live["patience"].as_integer() < 1 || live["patience"].as_integer() > 3600))
    fail("model-invalid", live["patience"].where(), "give a number of seconds from 1 to 3600");
  return model;
}

std::string Model::rules_digest() const { return sha256_hex(rules_text).substr(0, 16); }

void within(const Scope& scope, expression::Variables& variables, expression::Budget& budget,
            const std::function<void()>& action) {
  constexpr std::size_t steps_of_an_item = 100;  // Making an object of it costs about as much.
  const auto once = [&](const Value& item) {
    const std::size_t outer = variables.size();
    if (item.exists()) variables.emplace_back("item", item);
    for (const auto& [name, form] : scope.lets) {
      Value value = evaluate(form, variables, budget);
      variables.emplace_back(name, std::move(value));
    }
    if (scope.when.is_absent() || expression::is_set(evaluate(scope.when, variables, budget))) action();
    variables.resize(outer);
  };
  if (scope.each.is_absent()) return once({});
  const Value items = evaluate(scope.each, variables, budget);
  budget.spend(items.size() * steps_of_an_item, scope.each.where);
  for (const Value& item : items.items()) once(item);
}

kube::Belongs belongs_named(const Value& word) {
  // In the order of the enumeration.
  static const Strings words{"selected", "gpu-nodes", "every-node", "system", "anywhere"};
  if (!word.exists()) return kube::Belongs::anywhere;
  const auto found = std::find(words.begin(), words.end(), word.text());
  if (found == words.end())
    fail("model-invalid", word.where(),
         fmt::format("pods cannot belong '{}'; {}", word.text(), suggest(word.text(), words)));
  return static_cast<kube::Belongs>(found - words.begin());
}

}  // namespace aicr::operators
