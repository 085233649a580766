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
      : workspace_(workspace), sources_(sources), recorded_(recorded), recipes_(recipes_with_service(workspace)) {}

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
      if (!was_removed) trials_[trial].push_back({recipe, report["tools"], path});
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

  // Reports name the versions that ran them, so for those helm is enough.
  std::optional<Programs> find_programs() {
    const Strings names = recorded_.reports.empty() ? tools::cluster_tools() : Strings{"helm"};
    const auto paths = parallel_map(names, [](const std::string& name) { return tools::find(name); });
    Programs programs;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (paths[i]) {
        programs[names[i]] = *paths[i];
        continue;
      }
      const Finding gap{.code = "no-evidence",
                        .message = fmt::format("without {}, no result can be matched to the tree", names[i]),
                        .advice = tools::install_advice(names[i])};
      for (const auto& each : trials_) gaps_[each.first.recipe] = {gap};
      return std::nullopt;
    }
    return programs;
  }

  void match_keys() {
    const std::optional<Programs> programs = find_programs();
    if (!programs) return;
    if (recorded_.reports.empty()) tools_ = versions_of(*programs);
    for (const scenario::Scenario& scenario : known_scenarios(sources_.scenarios)) {
      Strings tried;
      for (const auto& each : trials_) {
        if (each.first.scenario == scenario.name && has(recipes_, each.first.recipe))
          add_once(tried, each.first.recipe);
      }
      if (tried.empty()) continue;
      Sources sources = sources_;
      sources.scenario_names = {scenario.name};
      const Suite suite(workspace_, sources);
      charts_ = workspace_.renderer().library().describe();
      install::InstalledComponents components;
      for (const Stack& stack : suite.stacks_of(tried)) {
        match_trials_of(stack);
        append(components, stack.components);
      }
      append(names_, install::object_names(components));
    }
  }

  void match_trials_of(const Stack& stack) {
    for (const auto& [trial, reported] : trials_) {
      if (trial.recipe != stack.name || trial.scenario != stack.scenario->name) continue;
      const auto [key, observed] = evidence_of(stack, trial, reported);
      if (observed.exists())
        found_[trial] = recipe_result(stack, observed, {.trial = trial, .key = key, .charts = charts_});
    }
    Findings& gaps = gaps_[stack.name];
    std::copy_if(stack.gaps.begin(), stack.gaps.end(), std::back_inserter(gaps), codes::is_outside_gap);
  }

  // Of several reports that hold, the worst counts.
  std::pair<std::string, Value> evidence_of(const Stack& stack, const Trial& trial,
                                            const std::vector<ReportedTrial>& reported) const {
    if (reported.empty()) {
      const std::string key = evidence_key(stack, trial, tools_);
      return {key, store_.get(key)};
    }
    std::pair<std::string, Value> worst;
    for (const ReportedTrial& each : reported) {
      const std::string key = evidence_key(stack, trial, each.tools);
      const bool is_worse = !worst.second.exists() || each.recipe["result"].text() != "passed";
      if (each.recipe["key"].text() == key && is_worse) worst = {key, each.recipe};
    }
    return worst;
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
      const auto failure = std::ranges::find_if(
          reported, [](const ReportedTrial& each) { return each.recipe["result"].text() != "passed"; });
      if (failure == reported.end() || found_.contains(trial) || has(missing, trial.recipe)) continue;
      const Finding gap{.code = "no-evidence",
                        .where = place_named(failure->file),
                        .message = fmt::format("this report has {} as {}, and does not match the tree as it stands",
                                               trial.str(), failure->recipe["result"].text()),
                        .advice = "run that again, or leave the report out"};
      results.push_back({.name = trial.recipe, .findings = {gap}});
    }
    return results;
  }

  verdict::Result result_of_all() {
    Strings missing = recipes_;
    std::vector<RecipeResult> results;
    for (const auto& [trial, result] : found_) {
      results.push_back(result);
      if (trial.scenario == "default") std::erase(missing, trial.recipe);
    }
    append(results, unmatched_failures(missing));
    for (const std::string& name : missing)
      results.push_back({.name = name,
                         .findings = gaps_[name].empty() ? Findings{no_evidence(name)} : gaps_[name],
                         .basis = {"not run for this recipe"}});
    verdict::Result result = combine(std::move(results), charts_);

    const auto has_run = [&](const std::string& name) {
      const auto is_its_run = [&](const RecipeResult& each) {
        return each.name == name && std::ranges::none_of(each.findings, codes::is_refusal);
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
    const auto ran_fast = [&](const std::string& name) { return found_.contains({name, "default", "fast"}); };
    if (std::ranges::all_of(recipes_, ran_fast)) result.codes_run = codes_of_a_whole_run();
    return result;
  }

  const install::Workspace& workspace_;
  const Sources& sources_;
  const Recorded& recorded_;
  Strings recipes_;
  evidence::Store store_{check_name};
  Value tools_;                                         // Of this machine.
  std::map<Trial, std::vector<ReportedTrial>> trials_;  // Those that are stored on this machine have no reports.
  std::map<Trial, RecipeResult> found_;
  std::map<std::string, Findings> gaps_;  // Why a recipe's evidence may not have been found.
  std::string charts_;
  Strings names_;
};

}  // namespace

verdict::Result recorded_result(const install::Workspace& workspace, const Sources& sources, const Recorded& recorded) {
  return Collector(workspace, sources, recorded).run();
}

}  // namespace aicr::kwok
