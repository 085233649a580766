#include "simulators/kwok/recorded.h"

#include <algorithm>

#include "harness/support/base/parallel.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/json.h"
#include "harness/verdict/codes/codes.h"
#include "harness/verdict/evidence/evidence.h"
#include "simulators/kwok/digests.h"
#include "simulators/kwok/results.h"

namespace aicr::kwok {
namespace {

using verdict::RecipeResult;

constexpr std::size_t largest_report = 256 * limits::mebibyte;

bool has_keys(const Value& report) { return report["tools"].is_map(); }

// A report without keys names files as its own checkout did.
Location place_in(const tree::Tree& tree, const Value& stored) {
  const std::string path = "/" + stored["file"].text();
  const tree::TreeFile* best = nullptr;
  for (const tree::TreeFile& file : tree.files()) {
    if (path.ends_with("/" + file.name) && (best == nullptr || file.name.size() > best->name.size())) best = &file;
  }
  if (best == nullptr) return {};
  return {tree.read(*best), static_cast<std::uint32_t>(stored["line"].as_integer()),
          static_cast<std::uint32_t>(stored["column"].as_integer())};
}

// Such a report holds what its policy left standing.
RecipeResult unkeyed_result(const tree::Tree& tree, const Value& report, const Value& recipe) {
  const bool failed = recipe["result"].text() == "failed";
  const bool simulated_olm = recipe["simulatedOlm"].is_true();
  const auto pods = static_cast<std::size_t>(std::max<std::int64_t>(recipe["pods"].as_integer(), 0));
  RecipeResult result{.name = recipe["name"].text(),
                      .examined = pods + (simulated_olm ? 1 : 0),
                      .fields = recipe.without("result").without("reason")};
  result.basis = {fmt::format("{} on simulated nodes, with {}{}", count_of(pods, "pod"), report["charts"].text(),
                              simulated_olm ? " and simulated OLM" : "")};
  for (const Value& stored : report["findings"].items()) {
    const Severity severity = codes::severity_named(stored["severity"].text()).value_or(Severity::error);
    if (!has(stored["recipes"].item_texts(), result.name) || (severity == Severity::error && !failed)) continue;
    result.findings.push_back({.code = stored["code"].text(),
                               .severity = severity,
                               .where = place_in(tree, stored),
                               .message = stored["message"].text()});
  }
  if (failed && !has_errors(result.findings))
    result.gaps.push_back(
        {.code = "deploy-failed", .message = "the report says that it failed: " + recipe["reason"].text()});
  return result;
}

class Collector {
 public:
  Collector(const tree::Catalog& catalog, const Sources& sources, const Recorded& recorded)
      : catalog_(catalog), sources_(sources), recorded_(recorded), recipes_(recipes_with_service(catalog)) {}

  verdict::Result run() {
    for (const fs::path& path : recorded_.reports) read_report(path);
    Strings candidates;
    for (const std::string& name : recipes_) {
      if (recorded_.reports.empty() ? store_.knows(name) : handed_.contains(name)) candidates.push_back(name);
    }
    if (!candidates.empty()) match_keys(candidates);
    return result_of_all();
  }

 private:
  // A recipe's entry in a report with keys.
  struct Handed {
    Value recipe;
    Value tools;
  };

  void read_report(const fs::path& path) {
    const SourcePtr source = read_source(path, largest_report);
    const Value report = yaml::read_json(source->text, {source});
    if (!has_keys(report) && report["treeDigest"].text() != tree_digest(*catalog_.tree, recorded_.policy_file)) {
      fail("stale-results", place_named(path),
           "these are not results of `kwok test --format json` for the tree as it stands; run it again");
    }
    for (const Value& recipe : report["recipes"].items()) {
      const std::string& name = recipe["name"].text();
      if (recipe["scenario"].text() != "default" || !has(recipes_, name)) continue;
      if (recipe["key"].exists()) handed_[name].push_back({recipe, report["tools"]});
      if (has_keys(report) || !has({"passed", "failed"}, recipe["result"].text())) continue;
      found_[name][recipe["lane"].text()] = unkeyed_result(*catalog_.tree, report, recipe);
      add_once(charts_, report["charts"].text());
      add_once(basis_, "Some results come from an earlier release, and do not record their charts' content");
    }
  }

  // Reports name the versions that ran them, so for those helm is enough.
  std::optional<Programs> find_programs(const Strings& candidates) {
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
      for (const std::string& recipe : candidates) gaps_[recipe] = {gap};
      return std::nullopt;
    }
    return programs;
  }

  void match_keys(const Strings& candidates) {
    const std::optional<Programs> programs = find_programs(candidates);
    if (!programs) return;
    const Suite suite(catalog_, sources_, *programs, Downloads::none);
    const std::string charts = suite.library().describe();
    const Value tools = recorded_.reports.empty() ? versions_of(*programs) : Value();
    for (const Stack& stack : suite.stacks_of(candidates)) {
      for (const char* lane : {"fast", "full"}) {
        const auto [key, observed] = evidence_of(stack, lane, tools);
        if (!observed.exists()) continue;
        found_[stack.name][lane] = recipe_result(stack, observed, {.lane = lane, .key = key, .charts = charts});
        add_once(charts_, charts);
      }
      Findings& gaps = gaps_[stack.name];
      std::copy_if(stack.gaps.begin(), stack.gaps.end(), std::back_inserter(gaps),
                   [](const Finding& gap) { return codes::kind_of(gap.code) == codes::Kind::gap; });
    }
  }

  std::pair<std::string, Value> evidence_of(const Stack& stack, const std::string& lane, const Value& tools) const {
    if (recorded_.reports.empty()) {
      const std::string key = evidence_key(stack, lane, "", tools);
      return {key, store_.get(key)};
    }
    std::pair<std::string, Value> latest;
    for (const Handed& handed : handed_.at(stack.name)) {
      const std::string key = evidence_key(stack, lane, "", handed.tools);
      if (handed.recipe["key"].text() == key) latest = {key, handed.recipe};
    }
    return latest;
  }

  Finding no_evidence(bool is_stale) const {
    Finding gap{.code = "no-evidence", .advice = fmt::format("run `{}`", recorded_.command)};
    if (recorded_.reports.empty()) {
      gap.message =
          "there is no result on this machine for these recipes, with their charts, scenario and profiles as they "
          "stand";
    } else if (is_stale) {
      gap.message =
          "the results of these recipes rest on other objects, charts, scenario, profiles or another build of the "
          "harness";
    } else {
      gap.message = "the results that were handed over leave these recipes out";
    }
    return gap;
  }

  verdict::Result result_of_all() {
    std::vector<RecipeResult> results;
    Strings missing;
    for (const std::string& name : recipes_) {
      if (found_.contains(name)) {
        for (const auto& [lane, result] : found_.at(name)) results.push_back(result);
        continue;
      }
      missing.push_back(name);
      Findings gaps = gaps_[name];
      if (gaps.empty()) gaps.push_back(no_evidence(handed_.contains(name)));
      results.push_back({.name = name, .gaps = std::move(gaps), .basis = {"not run for this recipe"}});
    }
    verdict::Result result = combine(std::move(results));
    // The basis has these.
    for (RecipeResult& recipe : result.recipes)
      std::erase_if(recipe.findings,
                    [](const Finding& each) { return codes::kind_of(each.code) == codes::Kind::limit; });

    const std::string charts = join(charts_, " and ");
    result.summary = "no results for the tree as it stands";
    if (!found_.empty()) {
      result.summary = fmt::format("{} of {} ran on simulated nodes, with {}", found_.size(),
                                   count_of(recipes_.size(), "recipe"), charts);
      result.basis.insert(result.basis.begin(), "Simulated nodes, with " + charts);
      if (!missing.empty()) result.summary += "; no result for " + some_of(missing);
    }
    if (!missing.empty()) result.summary += fmt::format("; run `{}`", recorded_.command);
    append(result.basis, basis_);
    result.counts = {{"simulatedRecipes", Value::count(found_.size())}};
    result.is_optional = recorded_.reports.empty();
    // A report without keys lacks what its policy waived.
    const auto ran_fast = [](const auto& named) { return named.second.contains("fast"); };
    if (basis_.empty() && std::all_of(found_.begin(), found_.end(), ran_fast))
      result.codes_run = codes_of_a_whole_run();
    return result;
  }

  const tree::Catalog& catalog_;
  const Sources& sources_;
  const Recorded& recorded_;
  Strings recipes_;
  evidence::Store store_{check_name};
  std::map<std::string, std::vector<Handed>> handed_;
  std::map<std::string, std::map<std::string, RecipeResult>> found_;  // By recipe and lane.
  std::map<std::string, Findings> gaps_;  // Why a recipe's evidence may not have been found.
  Strings charts_;
  Strings basis_;
};

}  // namespace

verdict::Result recorded_result(const tree::Catalog& catalog, const Sources& sources, const Recorded& recorded) {
  return Collector(catalog, sources, recorded).run();
}

}  // namespace aicr::kwok
