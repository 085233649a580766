#include "simulators/kwok/suite.h"

#include <algorithm>

#include "harness/recipe/bundle/read.h"
#include "harness/support/base/parallel.h"
#include "harness/support/base/wording.h"

namespace aicr::kwok {
namespace {

using scenario::Scenario;

constexpr std::string_view scenario_kind = "KwokScenario";

constexpr std::string_view profiles_folder = "kwok/profiles";

Scenario find_scenario(const std::vector<Scenario>& known, const std::string& name) {
  Strings names;
  for (const Scenario& candidate : known) {
    if (candidate.name == name) return candidate;
    names.push_back(candidate.name);
  }
  if (!is_file(name))
    fail("usage", place_named("--scenario"),
         fmt::format("'{}' is neither a scenario nor a file; {}", name, suggest(name, names)));
  return scenario::read_scenario(read_source(name), scenario_kind);
}

std::vector<Scenario> chosen_scenarios(const Sources& sources) {
  const std::vector<Scenario> known = known_scenarios(sources.scenarios);
  const Scenario standard = find_scenario(known, "default");
  const auto names_a_recipe = [](const Scenario& each) { return each.spec["recipe"].exists(); };
  std::vector<Scenario> chosen;
  for (const std::string& name : sources.scenario_names) {
    if (name == "all") {
      std::copy_if(known.begin(), known.end(), std::back_inserter(chosen), names_a_recipe);
    } else {
      chosen.push_back(find_scenario(known, name));
    }
  }
  for (Scenario& each : chosen) {
    const Value flags = yaml::merge(standard.spec["flags"], each.spec["flags"], yaml::Nulls::delete_existing);
    each.options = bundle::parse_options(flags, fs::path(each.spec.where().file()).parent_path());
    for (const char* field : {"recipes", "fillRequired", "ifOffered"})
      each.spec = each.spec.with(field, each.spec[field].or_else(standard.spec[field]));
  }
  return chosen.empty() ? std::vector{standard} : chosen;
}

}  // namespace

Sources Sources::beside(const tree::TreePaths& paths) {
  return {.scenarios = paths.project() / "scenarios",
          .profiles = paths.root_holding(profiles_folder) / profiles_folder};
}

Sources Sources::at(const tree::TreePaths& paths) const {
  const auto& then = paths.as_it_was;
  Sources earlier{.scenarios = then(scenarios),
                  .profiles = then(profiles),
                  .scenario_names = scenario_names,
                  .kubernetes = kubernetes};
  for (std::string& name : earlier.scenario_names) {
    if (is_file(name)) name = then(fs::absolute(name).parent_path()) / fs::path(name).filename();
  }
  return earlier;
}

std::vector<Scenario> known_scenarios(const fs::path& folder) {
  std::vector<Scenario> known = scenario::load_scenarios(folder, scenario_kind);
  for (Scenario& builtin : scenario::load_scenarios({}, scenario_kind)) {
    if (std::none_of(known.begin(), known.end(), [&](const Scenario& own) { return own.name == builtin.name; }))
      known.push_back(std::move(builtin));
  }
  return known;
}

Suite::Suite(const install::Workspace& workspace, const Sources& sources)
    : workspace_(workspace),
      scenarios_(chosen_scenarios(sources)),
      versions_(sources.kubernetes.empty() ? workspace.policy().spec["kubernetesVersions"].items() : sources.kubernetes,
                workspace.chart_settings().downloads == install::Downloads::allowed),
      profiles_(sources.profiles),
      maker_(workspace, profiles_) {
  // What is wrong with these stops the run, and is no gap of each recipe.
  workspace.renderer();
  workspace.models();
}

Suite::Choice Suite::choose(const std::string& name, const Scenario& scenario) const {
  return {name, maker_.query_named(name, scenario), &scenario};
}

std::vector<Stack> Suite::make(const std::vector<Choice>& choices) const {
  const resolve::Matrix& matrix = workspace_.matrix();
  std::vector<std::pair<const Choice*, std::string>> trials;
  for (const Choice& choice : choices) {
    const std::size_t route = matrix.route_named(choice.recipe.reach);
    for (const std::string& version :
         versions_.accepted_by(route == resolve::none ? Value() : matrix.routes[route].body["constraints"]))
      trials.emplace_back(&choice, version);
  }
  return parallel_map(trials, [&](const auto& trial) {
    return maker_.make(trial.first->name, trial.first->recipe, *trial.first->scenario, trial.second);
  });
}

std::vector<Stack> Suite::stacks_of(const Strings& recipes) const {
  std::vector<Choice> choices;
  for (const Scenario& each : scenarios_) {
    for (const std::string& name : recipes) choices.push_back(choose(name, each));
  }
  return make(choices);
}

std::vector<Stack> Suite::stacks_of_scenarios() const {
  std::vector<Choice> choices;
  for (const Scenario& each : scenarios_) {
    if (!each.spec["recipe"].exists())
      fail("usage", {}, "name the recipes to test, or give --all; `aicr-harness kwok list` names them");
    choices.push_back(choose(each.spec["recipe"].text(), each));
  }
  return make(choices);
}

std::vector<Stack> Suite::stacks_of_bundle(const fs::path& folder) const {
  const bundle::Plan plan = bundle::read_bundle(folder, workspace_.has_tree() ? &workspace_.catalog() : nullptr);
  std::vector<Stack> stacks;
  for (const Scenario& each : scenarios_) {
    for (const std::string& version : versions_.accepted_by(plan.recipe.body["constraints"]))
      stacks.push_back(maker_.make(folder, plan, each, version));
  }
  return stacks;
}

std::vector<Stack> Suite::stacks_of_queries(const std::set<std::pair<std::size_t, std::string>>& queries) const {
  std::vector<Choice> choices;
  for (const auto& [query, name] : queries) {
    const RecipeQuery recipe = maker_.query_numbered(query);
    if (const auto found = std::ranges::find(scenarios_, name, &Scenario::name); found != scenarios_.end())
      choices.push_back({recipe.reach, recipe, &*found});
  }
  return make(choices);
}

tree::Criteria Suite::query_for(const Strings& recipes) const {
  const resolve::Matrix& matrix = workspace_.matrix();
  const Strings with_names = resolve::named_among(recipes);
  std::vector<tree::Criteria> queries;
  for (const std::string& name : with_names.empty() ? recipes : with_names) {
    const auto named = matrix.named.find(name);
    queries.push_back(matrix.axes.query(
        named == matrix.named.end() ? matrix.routes.at(matrix.route_named(name)).first_query : named->second));
  }
  return std::ranges::max(queries, {}, [&](const tree::Criteria& query) {
    const bool has_nodes = profiles_.gap(query[tree::service], query[tree::accelerator]).empty();
    return std::make_tuple(has_nodes, query.sets(tree::accelerator), query.sets(tree::os), !query.sets(tree::platform));
  });
}

Stack Suite::stack_with(const tree::Criteria& query, const std::string& component, const helm::Chart& chart) const {
  const std::size_t number = workspace_.matrix().axes.number_of(query);
  if (number == resolve::none) return {};
  RecipeQuery recipe = maker_.query_numbered(number);
  recipe.substitute = {component, chart};
  const std::string& asked = workspace_.chart_settings().kubernetes_version;
  return maker_.make(recipe.reach.starts_with('#') ? join(query.to_flags(), " ") : recipe.reach, recipe,
                     scenarios_.front(), tools::is_pinned_kubernetes(asked) ? "" : asked);
}

std::vector<Stack> Suite::stacks_like(const std::vector<Stack>& stacks) const {
  const Strings recipes = simulated_recipes(workspace_);
  std::set<std::pair<std::string, std::string>> seen;
  std::vector<Choice> choices;
  for (const Stack& stack : stacks) {
    const auto scenario = std::ranges::find(scenarios_, stack.scenario->name, &Scenario::name);
    if (scenario != scenarios_.end() && has(recipes, stack.name) && seen.emplace(stack.name, scenario->name).second)
      choices.push_back(choose(stack.name, *scenario));
  }
  return make(choices);
}

void keep_changed(std::vector<Stack>& stacks, const Suite& earlier, const std::optional<bundle::Deployer>& installing) {
  const auto digest_of = [&](const Stack& stack) {
    return installing ? stack.install_digest(*installing) : stack.digest;
  };
  std::map<Strings, std::string> digests;
  for (const Stack& stack : earlier.stacks_like(stacks))
    digests[{stack.name, stack.scenario->name, stack.kubernetes}] = digest_of(stack);
  std::erase_if(stacks, [&](const Stack& stack) {
    return digests[{stack.name, stack.scenario->name, stack.kubernetes}] == digest_of(stack);
  });
}

}  // namespace aicr::kwok
