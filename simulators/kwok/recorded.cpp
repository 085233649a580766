#include "simulators/kwok/recorded.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/recipe/bundle/options.h"
#include "harness/support/base/parallel.h"
#include "harness/support/base/wording.h"
#include "harness/support/tools/tools.h"
#include "harness/support/yaml/json.h"
#include "harness/verdict/codes/codes.h"
#include "harness/verdict/evidence/evidence.h"
#include "simulators/kwok/results.h"

namespace aicr::kwok {
namespace {

using verdict::RecipeResult;

constexpr std::size_t largest_report = 256 * limits::mebibyte;

// A recipe's entry in a report.
struct ReportedTrial {
  Value recipe;
  Value tools;
  std::string file;
};

class Collector {
 public:
  Collector(const install::Workspace& workspace, const Sources& sources, const Recorded& recorded)
      : workspace_(workspace),
        sources_(sources),
        recorded_(recorded),
        queries_(recipe_queries(workspace)),
        recipes_(simulated_recipes(workspace)) {}

  verdict::Result run() {
    for (const fs::path& path : recorded_.reports) read_report(path);
    if (recorded_.reports.empty()) find_stored_trials();
    if (!trials_.empty()) match_keys();
    return result_of_all();
  }

 private:
  void read_report(const fs::path& path) {
    const SourcePtr source = read_source(path, largest_report);
    const Value report = yaml::read_json(source->text, {source});
    if (!report["tools"].is_map())
      fail("stale-results", place_named(path),
           "these are not results of this release's `kwok test --format json`; run it again");
    for (const Value& recipe : report["recipes"].items()) {
      const Trial trial{recipe["name"].text(), recipe["scenario"].text(), recipe["lane"].text(),
                        recipe["deployer"].text()};
      const bool was_removed = recipe["key"].exists() && !has(recipes_, trial.recipe);
      if (!was_removed) trials_[trial].push_back({recipe, recipe["tools"].or_else(report["tools"]), path});
    }
  }

  void find_stored_trials() {
    for (const std::string& name : recipes_) {
      std::vector<Trial> possible{{name, "default", "fast"}, {name, "default", "full"}};
      for (const std::string_view deployer : bundle::deployer_names)
        possible.push_back({name, "default", "full", std::string(deployer)});
      for (const Trial& trial : possible) {
        if (store_.knows(trial.str())) trials_.try_emplace(trial);
      }
    }
  }

  std::optional<Programs> find_programs(const Strings& names, const std::string& kubernetes) {
    const auto paths = parallel_map(names, [&](const std::string& name) { return tools::find(name, kubernetes); });
    Programs programs;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (paths[i]) {
        programs[names[i]] = *paths[i];
        continue;
      }
      const Finding gap{.code = "no-evidence",
                        .message = fmt::format("without {}, no result can be matched to the tree", names[i]),
                        .advice = tools::install_advice(names[i], kubernetes)};
      for (const auto& each : trials_) gaps_[each.first.recipe] = {gap};
      return std::nullopt;
    }
    return programs;
  }

  void match_keys() {
    // Reports name the versions that ran them, so for those helm is enough.
    if (!find_programs({"helm"}, "")) return;
    Values reported_versions;
    for (const auto& each : trials_) {
      for (const ReportedTrial& trial : each.second)
        reported_versions.push_back(trial.recipe["kubernetesAsked"].or_else(tools::kubernetes_version()));
    }
    match_keys_on({});
    if (std::ranges::any_of(reported_versions,
                            [](const Value& each) { return each.text() != tools::kubernetes_version(); }))
      match_keys_on(reported_versions);
  }

  // With no `versions`, on those of the policy, each of which must have been tried.
  void match_keys_on(const Values& versions) {
    for (const scenario::Scenario& scenario : known_scenarios(sources_.scenarios)) {
      Strings tried;
      for (const auto& each : trials_) {
        if (each.first.scenario == scenario.name && has(recipes_, each.first.recipe))
          add_once(tried, each.first.recipe);
      }
      if (tried.empty()) continue;
      Sources sources = sources_;
      sources.scenario_names = {scenario.name};
      sources.kubernetes = versions;
      const Suite suite(workspace_, sources);
      charts_ = workspace_.renderer().library().describe();
      install::InstalledComponents components;
      const std::vector<Stack> stacks = suite.stacks_of(tried);
      std::vector<Observed> matched;
      for (const Stack& stack : stacks) {
        if (!match_trials_of(stack, matched) && versions.empty() && scenario.name == "default")
          add_once(untried_, stack.name);
        append(components, stack.components);
      }
      add_results(matched);
      append(names_, install::object_names(components));
    }
  }

  void add_results(const std::vector<Observed>& matched) {
    evidence::Key inputs;
    inputs.add("workspace", workspace_.digest());
    for (const fs::path& folder : {sources_.scenarios, sources_.profiles})
      inputs.add(folder.native(), digest_of_path(folder));
    std::vector<RecipeResult> results = recipe_results(matched, inputs.str());
    for (std::size_t i = 0; i < matched.size(); ++i)
      found_[{matched[i].provenance.trial, matched[i].stack->kubernetes}] = std::move(results[i]);
  }

  // False if none holds.
  bool match_trials_of(const Stack& stack, std::vector<Observed>& matched) {
    bool is_matched = false;
    for (const auto& [trial, reported] : trials_) {
      if (trial.recipe != stack.name || trial.scenario != stack.scenario->name) continue;
      const auto [provenance, observed] = evidence_of(stack, trial, reported);
      if (!observed.exists()) continue;
      matched.push_back({&stack, observed, provenance});
      is_matched = true;
    }
    Findings& gaps = gaps_[stack.name];
    std::ranges::copy_if(stack.gaps, std::back_inserter(gaps), codes::is_outside_gap);
    return is_matched;
  }

  // Of several reports that hold, the worst counts.
  std::pair<Provenance, Value> evidence_of(const Stack& stack, const Trial& trial,
                                           const std::vector<ReportedTrial>& reported) {
    const auto with_tools = [&](const Value& tools) {
      return Provenance{.trial = trial, .key = evidence_key(stack, trial, tools), .charts = charts_, .tools = tools};
    };
    if (reported.empty()) {
      const Provenance provenance = with_tools(tools_.get(stack.kubernetes, [&] {
        return versions_of(find_programs(tools::cluster_tools(), stack.kubernetes).value_or(Programs()));
      }));
      return {provenance, store_.get(provenance.key)};
    }

    std::pair<Provenance, Value> worst;
    for (const ReportedTrial& each : reported) {
      const Provenance provenance = with_tools(each.tools);
      const bool is_worse = !worst.second.exists() || each.recipe["result"].text() != "passed";
      if (each.recipe["key"].text() == provenance.key && is_worse) worst = {provenance, each.recipe};
    }
    return worst;
  }

  RecipeResult unmatched(const std::string& name, Findings gaps) const {
    return {
        .name = queries_.contains(name) ? queries_.at(name).reach : name, .findings = std::move(gaps), .title = name};
  }

  Finding no_evidence(const std::string& recipe) const {
    Finding gap{.code = "no-evidence", .advice = fmt::format("run `{}`", recorded_.command)};
    if (recorded_.reports.empty()) {
      gap.message =
          "there is no result on this machine for these recipes, with their charts, scenario and profiles as they "
          "stand";
    } else if (trials_.contains({recipe, "default", "fast"})) {
      gap.message =
          "the results of these recipes rest on other objects, charts, scenario, profiles or another build of the "
          "harness";
    } else {
      gap.message = "the results that were handed over leave these recipes out";
    }
    return gap;
  }

  // What was handed over and is no pass is never left out, even where it cannot be judged again.
  std::vector<RecipeResult> unmatched_failures(const Strings& missing) const {
    std::vector<RecipeResult> results;
    for (const auto& [trial, reported] : trials_) {
      const auto failure = std::ranges::find_if(reported, [&, &own = trial](const ReportedTrial& each) {
        return each.recipe["result"].text() != "passed" &&
               !found_.contains({own, each.recipe["kubernetesAsked"].text()});
      });
      if (failure == reported.end() || has(missing, trial.recipe)) continue;
      const Finding gap{.code = "no-evidence",
                        .where = place_named(failure->file),
                        .message = fmt::format("this report has {} as {}, and does not match the tree as it stands",
                                               trial.str(), failure->recipe["result"].text()),
                        .advice = "run that again, or leave the report out"};
      results.push_back(unmatched(trial.recipe, {gap}));
    }
    return results;
  }

  verdict::Result result_of_all() {
    Strings missing = recipes_;
    std::vector<RecipeResult> results;
    for (const auto& [trial, result] : found_) {
      results.push_back(result);
      if (trial.first.scenario == "default" && !has(untried_, result.title)) std::erase(missing, result.title);
    }
    append(results, unmatched_failures(missing));
    for (const std::string& name : missing) {
      results.push_back(unmatched(name, gaps_[name].empty() ? Findings{no_evidence(name)} : gaps_[name]));
      results.back().basis = {"not run for this recipe"};
    }
    verdict::Result result = combine(std::move(results), charts_);

    const auto has_run = [&](const std::string& name) {
      const auto is_its_run = [&](const RecipeResult& each) {
        return each.title == name && std::ranges::none_of(each.findings, codes::is_refusal);
      };
      return !has(missing, name) && std::ranges::any_of(result.recipes, is_its_run);
    };
    const auto simulated = static_cast<std::size_t>(std::ranges::count_if(recipes_, has_run));
    result.summary = "no results for the tree as it stands";
    if (simulated > 0) {
      result.summary = fmt::format("{} of {} ran on simulated nodes, with {}", simulated,
                                   count_of(recipes_.size(), "recipe"), charts_);
      if (!missing.empty()) result.summary += "; no result for " + some_of(missing);
    }
    if (!missing.empty()) result.summary += fmt::format("; run `{}`", recorded_.command);
    result.counts = {{"simulatedRecipes", Value::count(simulated)}};
    result.left_out = workspace_.left_out();
    result.names = names_;
    result.is_optional = recorded_.reports.empty();
    const auto ran_fast = [&](const std::string& name) {
      const Trial fast{name, "default", "fast"};
      const auto first = found_.lower_bound({fast, ""});
      return first != found_.end() && first->first.first == fast;
    };
    if (std::ranges::all_of(recipes_, ran_fast)) result.codes_run = codes_of_a_whole_run();
    return result;
  }

  const install::Workspace& workspace_;
  const Sources& sources_;
  const Recorded& recorded_;
  std::map<std::string, RecipeQuery> queries_;
  Strings recipes_;
  evidence::Store store_{check_name};
  Memo<std::string, Value> tools_;                      // Of this machine, for each version of Kubernetes.
  std::map<Trial, std::vector<ReportedTrial>> trials_;  // Those that are stored on this machine have no reports.
  std::map<std::pair<Trial, std::string>, RecipeResult> found_;  // With the version of Kubernetes.
  Strings untried_;                                              // On one of the versions that the policy asks for.
  std::map<std::string, Findings> gaps_;                         // Why a recipe's evidence may not have been found.
  std::string charts_;
  Strings names_;
};

}  // namespace

verdict::Result recorded_result(const install::Workspace& workspace, const Sources& sources, const Recorded& recorded) {
  return Collector(workspace, sources, recorded).run();
}

}  // namespace aicr::kwok
