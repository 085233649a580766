// recipe, query and matrix.
#include "harness/cli/output.h"
#include "harness/cli/steps.h"
#include "harness/recipe/resolve/configuration.h"
#include "harness/recipe/resolve/resolve.h"
#include "harness/recipe/resolve/values.h"
#include "harness/report/matrix_report.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/json.h"
#include "harness/support/yaml/merge.h"
#include "harness/support/yaml/writer.h"

namespace aicr::cli {
namespace {

void require_local(const Value& path) {
  if (contains(path.text(), "://"))
    fail("not-implemented", path.where(), "URLs and ConfigMaps are not implemented here; name a file");
}

std::string to_table(const Value& document) {
  std::vector<std::pair<std::string, std::string>> rows{{"FIELD", "VALUE"}};
  std::size_t width = 0;
  yaml::walk(document, [&](const yaml::Path& path, const Value& value) {
    if (value.size() > 0) return;
    rows.emplace_back(yaml::format_path(path), shorten(yaml::to_inline(value), 100));
    width = std::max(width, rows.back().first.size());
  });
  std::string text;
  for (const auto& [field, value] : rows) text += fmt::format("{:{}}  {}\n", field, width, value);
  return text;
}

std::string serialise(const Value& document, const std::string& format) {
  return format == "json"    ? yaml::to_pretty_json(document)
         : format == "table" ? to_table(document)
                             : yaml::to_yaml(document);
}

void emit(const Invocation& invocation, const std::string& text) {
  const std::string path = invocation.text("output", "-");
  if (path == "-") return print_verbatim(text);
  require_local(invocation.value("output"));
  write_output(path, text);
}

resolve::RecipeFlags recipe_flags_from(const Invocation& invocation) {
  resolve::RecipeFlags flags;
  for (const std::string& name : resolve::recipe_flag_names()) {
    if (invocation.has(name)) flags[name] = invocation.text(name);
  }
  for (const Value& given : invocation.values("recipe-flag").items()) {
    const std::size_t equals = given.text().find('=');
    const std::string name = given.text().substr(0, equals);
    if (equals == std::string::npos || name.empty() || name.starts_with('-'))
      fail("usage", given.where(), fmt::format("'{}' is not NAME=VALUE; write the name without dashes", given.text()));
    if (!flags.emplace(name, given.text().substr(equals + 1)).second)
      fail("usage", given.where(), fmt::format("--{} is given twice; give it once", name));
  }
  return flags;
}

struct Question {
  tree::Criteria query;
  Value snapshot;
};

Question question_from_flags(const Invocation& invocation, const tree::Catalog& catalog) {
  const bool strict = invocation.has("criteria-strict") ||
                      has({"1", "true", "yes", "on"}, lower(trim(environment_variable("AICR_CRITERIA_STRICT"))));
  const tree::KnownValues known = catalog.known_values(!strict);
  Value snapshot;
  if (invocation.has("snapshot")) {
    require_local(invocation.value("snapshot"));
    snapshot = resolve::read_input_file(invocation.text("snapshot"), &catalog);
    if (snapshot["measurements"].size() == 0)
      fail("wrong-kind", snapshot.where(), "this file has no measurements; name one that `aicr snapshot` wrote");
  }
  // An engine reads the snapshot for itself.
  tree::Criteria query = resolve::criteria_from_snapshot(catalog.engine ? Value() : snapshot, known, catalog.rules);
  for (std::size_t d = 0; d < tree::dimension_count; ++d) {
    const Value given = invocation.value(tree::dimension_names[d]);
    if (given.text().empty()) continue;
    // aicr may know values and aliases that the harness does not.
    const bool is_for_aicr = catalog.engine && !strict && !has(known[d], given.text());
    query.values[d] = is_for_aicr ? lower(trim(given.text())) : tree::known_value(d, given, known, catalog.rules);
  }
  if (const std::int64_t nodes = invocation.number("nodes", 0, INT64_MIN); nodes > 0) query.nodes = nodes;
  query.profile = invocation.text("profile");
  query.recipe_flags = recipe_flags_from(invocation);
  return {query, snapshot};
}

Value query_document(const Invocation& invocation, const tree::Catalog& catalog) {
  // This also reports a refusal, whichever engine gives it.
  const resolve::Recipe recipe = resolve_from_flags(invocation, catalog);
  if (!catalog.engine) return resolve::query_document(catalog, recipe);
  const Question question = question_from_flags(invocation, catalog);
  const tree::Engine::Answer answer = catalog.engine->query(question.query, question.snapshot);
  if (!answer.refusal.empty()) fail("engine-refused", {}, "aicr refuses this query: " + answer.refusal);
  return answer.document;
}

Exit run_recipe(const Invocation& invocation) {
  const tree::Catalog catalog = tree::load_catalog(invocation.tree());
  const Value document = resolve_from_flags(invocation, catalog).to_document();
  emit(invocation, serialise(document, invocation.text("output").ends_with(".json") ? "json" : invocation.format()));
  return Exit::passed;
}

Exit run_query(const Invocation& invocation) {
  if (!invocation.has("selector"))
    fail("usage", {}, "query needs --selector, such as components.gpu-operator.values; '' selects everything");
  const tree::Catalog catalog = tree::load_catalog(invocation.tree());
  Value selected = query_document(invocation, catalog);
  const std::string selector(without_prefix(invocation.text("selector"), "."));
  for (const std::string& key : selector.empty() ? Strings{} : yaml::parse_path(selector)) {
    if (!selected[key].exists()) {
      // Exit status 3 is aicr's "not found".
      cannot_run("not-found", fmt::format("'{}' finds nothing at '{}'; {}", selector, key,
                                          selected.is_map() ? suggest(key, selected.keys())
                                                            : "only maps have keys, so select less deeply"));
    }
    selected = Value(selected[key]);
  }
  emit(invocation, selected.is_scalar() && invocation.format() != "json" ? selected.text() + "\n"
                                                                         : serialise(selected, invocation.format()));
  return Exit::passed;
}

Exit run_matrix(const Invocation& invocation) {
  const tree::Catalog catalog = tree::load_catalog(invocation.tree());
  const resolve::Matrix matrix = resolve::resolve_matrix(catalog);
  fail_on_errors(matrix.faults());
  if (invocation.format() == "json") {
    for (const std::string& piece : report::matrix_to_json(matrix)) print_data(piece);
  } else {
    print_text(report::matrix_to_text(matrix));
  }
  return Exit::passed;
}

void warn_of_what_is_lost(const tree::Catalog& catalog, const tree::Criteria& query, const resolve::Recipe& recipe) {
  Findings warnings;
  const auto warn = [&](std::string message) {
    warnings.push_back({"usage", Severity::warning, {}, std::move(message)});
  };
  for (const Value& excluded : recipe.metadata["constraintWarnings"].items()) {
    warn(fmt::format("the overlay {} is left out: {}: {}", excluded["overlay"].text(), excluded["constraint"].text(),
                     excluded["reason"].text()));
  }
  for (const std::size_t d : {tree::service, tree::accelerator, tree::platform}) {
    bool served = !query.sets(d);
    for (const Value& name : recipe.metadata["appliedOverlays"].items()) {
      const tree::Layer* overlay = catalog.overlay(name.text());
      served = served || (overlay != nullptr && overlay->criteria[d] == query[d]);
    }
    if (!served)
      warn(fmt::format("no overlay for the {} {} applies to this query", tree::dimension_names[d], query[d]));
  }
  for (const Finding& slip : catalog.slips) warn(fmt::format("{}: {}", slip.where.str(), slip.message));
  log_warnings(std::move(warnings));
}

}  // namespace

Flags query_flags() {
  Flags recipe_flags;
  for (const Entry& flag : resolve::recipe_flag_facts().entries())
    recipe_flags.push_back({flag.key, flag.value["argument"].text(), flag.value["help"].text()});
  recipe_flags.push_back({.name = "recipe-flag",
                          .argument = "NAME=VALUE",
                          .help = "Any other flag of `aicr recipe`, for the aicr that AICR_BIN names",
                          .repeats = true});
  return Flags{{"service", "NAME", "The Kubernetes service, such as eks"},
               {"accelerator", "NAME", "The GPU, such as h100", "--gpu"},
               {"intent", "NAME", "training or inference"},
               {"os", "NAME", "The GPU nodes' operating system"},
               {"platform", "NAME", "The platform, such as kubeflow"},
               {"nodes", "N", "The number of GPU nodes"},
               {"profile", "NAME=VALUE", "A value of the recipe's profile other than its default"},
               {"snapshot", "FILE", "Take the criteria from a snapshot, and drop overlays whose constraints it fails",
                "-s"},
               {"criteria-strict", "", "Refuse criteria values that only --data knows"}} +
         recipe_flags + not_implemented({"config", "kubeconfig"});
}

resolve::Recipe resolve_from_flags(const Invocation& invocation, const tree::Catalog& catalog) {
  const Question question = question_from_flags(invocation, catalog);
  resolve::Recipe recipe = resolve::resolve_query(catalog, question.query, question.snapshot);
  warn_of_what_is_lost(catalog, tree::Criteria::from_value(recipe.criteria), recipe);
  return recipe;
}

Commands resolve_commands() {
  const Flags output{{"output", "FILE", "Write there instead of to standard output", "-o"}};
  const Flags selector{{"selector", "PATH", "A dotted path, such as components.gpu-operator.values.driver"}};
  const Strings formats{"yaml", "json", "table", "text"};
  return {{"recipe", "Resolve one query, as `aicr recipe` does", run_recipe, query_flags() + output, formats},
          {"query", "Print part of a recipe with its values, as `aicr query` does", run_query,
           selector + query_flags() + output, formats},
          {"matrix", "Resolve every combination of criteria", run_matrix}};
}

}  // namespace aicr::cli
