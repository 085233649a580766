#include "harness/checks/charts/results.h"

#include <algorithm>
#include <set>

#include "harness/checks/charts/on_cluster.h"
#include "harness/checks/charts/project_rules.h"
#include "harness/checks/charts/tree_upgrade.h"
#include "harness/checks/charts/variations.h"
#include "harness/support/base/parallel.h"
#include "harness/support/base/wording.h"
#include "harness/verdict/codes/codes.h"
#include "harness/verdict/evidence/evidence.h"
#include "harness/verdict/evidence/remembered.h"

namespace aicr::charts {
namespace {

// "stand-in charts, helm 3.19.0, rendered for Kubernetes 1.34.3".
Strings basis_of(const install::ReleaseRenderer& renderer) {
  return {renderer.library().describe(), "helm " + renderer.helm().helm_version(),
          "rendered for Kubernetes " + renderer.helm().kubernetes_version()};
}

// A recipe of manifests alone, as on OpenShift, still has an order and health checks to examine.
std::size_t examined_in(const InstalledTree& installed) {
  const bool has_charts = std::ranges::any_of(installed.components(),
                                              [](const InstalledComponent* each) { return each->chart.has_value(); });
  return has_charts || !installed.unavailable().empty() ? installed.chart_count() : installed.components().size();
}

// All but the name and the summary.
verdict::Result result_of(const InstalledTree& installed, Examination examination) {
  verdict::Result result{.check = "charts",
                         .counts_findings = true,
                         .examined = examined_in(installed),
                         .counts = std::move(examination.counts),
                         .findings = installed.broken_recipes(),
                         .basis = basis_of(installed.renderer()),
                         .extra = {{"chartsUsed", installed.renderer().library().describe()}}};
  result.needs_sound_tree = std::ranges::any_of(result.findings, [](const Finding& gap) {
    return codes::kind_of(gap.code) != codes::Kind::gap && !codes::is_refusal(gap);
  });
  result.left_out = installed.left_out();
  result.names = install::object_names(installed.components());
  append(result.findings, installed.unavailable());
  std::set<std::string> not_judged;
  for (Finding& finding : examination.findings) {
    if (finding.code == "not-examined") not_judged.insert(finding.component + " " + finding.subject);
    result.findings.push_back(std::move(finding));
  }
  if (!not_judged.empty()) result.basis.push_back(count_of(not_judged.size(), "thing") + " not judged");
  Strings unseen;
  for (const InstalledComponent* install : installed.components()) {
    if (install->chart && !install->rendered() && !installed.is_asked_for(*install)) add_once(unseen, install->name());
  }
  if (!unseen.empty())
    result.basis.push_back(fmt::format("not checked against {} (no chart that renders)", some_of(unseen)));
  append(result.basis, examination.basis);

  if (installed.renderer().library().kind() == helm::Library::Kind::stand_ins)
    result.not_covered.emplace_back("the real charts");
  append(result.not_covered, installed.renderer().library().uncompared());
  result.install_orders = examination.install_orders;
  return result;
}

std::string counted(const verdict::Result& result, const char* key, const char* noun) {
  return count_of(static_cast<std::size_t>(Value::map(result.counts)[key].as_integer()), noun);
}

// A waiver is stale only if the real charts, all of them, no longer need it.
Strings codes_fully_run(const InstalledTree& installed, bool dry_ran) {
  if (installed.renderer().library().kind() == helm::Library::Kind::stand_ins || !installed.is_whole()) return {};
  Strings run = codes::reported_by("charts");
  std::erase_if(run, [&](const std::string& code) {
    const Value& only_with = codes::table()[code]["onlyWith"];
    return only_with.exists() && !(dry_ran && only_with.text() == "--api-server");
  });
  return run;
}

std::string key_of_examination(const InstalledTree& installed, const policy::Policy& policy, const Options& options) {
  evidence::Key key;
  const install::Workspace& workspace = installed.workspace();
  key.add("tree", options.is_of_earlier_tree ? workspace.content_digest() : workspace.digest());
  key.add("floor", policy.kubernetes_floor);
  key.add("basis", Value::strings(basis_of(installed.renderer())));
  key.add("asked for", Value::strings(installed.asked_for()));
  key.add("varied", options.varied_components ? Value::strings(*options.varied_components) : Value());
  key.add("tried", options.tried_components ? Value::strings(*options.tried_components) : Value());
  for (const InstalledComponent* install : installed.components()) {
    const Rendering* rendering = install->rendering;
    key.add(install->name(), rendering == nullptr ? Value() : Value::strings({rendering->key, rendering->complaint}));
    for (const Finding& gap : install->chart_gaps) key.add("gap", gap.text());
  }
  return key.str();
}

Examination examine_all(const InstalledTree& installed, const policy::Policy& policy, const Options& options) {
  const auto find_keys = [&] { return find_unread_keys(installed, options.tried_components); };
  Examination all;
  with_spare_thread([&] {
    all = examine(installed, find_keys, policy.kubernetes_floor);
    all.add(examine_variations(installed, all.findings, options.varied_components));
  });
  append(all.findings, apply_project_rules(installed));
  return all;
}

Examination remembered_examination(const InstalledTree& installed, const policy::Policy& policy,
                                   const Options& options) {
  const std::string key = key_of_examination(installed, policy, options);
  if (options.is_of_earlier_tree) {
    const auto find = [&] { return examine_all(installed, policy, options).findings; };
    return {evidence::earlier_findings(key, installed.workspace().paths(), find)};
  }
  const auto work = [&] {
    const auto [findings, counts, basis, install_orders, not_covered] = examine_all(installed, policy, options);
    return evidence::Outcomes{{findings, Value::map({{"basis", Value::strings(basis)},
                                                     {"counts", Value::map(counts)},
                                                     {"installOrders", install_orders},
                                                     {"notCovered", Value::strings(not_covered)}})}};
  };
  const evidence::Outcome outcome = evidence::remembered(key, work).front();
  return {.findings = outcome.findings,
          .counts = outcome.data["counts"].entries(),
          .basis = outcome.data["basis"].item_texts(),
          .install_orders = outcome.data["installOrders"],
          .not_covered = outcome.data["notCovered"].item_texts()};
}

std::string missing_charts(const InstalledTree& installed, const Options& options) {
  const Findings& missing = installed.unavailable();

  std::string count =
      fmt::format("{} of {} not at hand", missing.size(), count_of(missing.size() + installed.chart_count(), "chart"));
  if (installed.renderer().may_pull()) return count;
  if (installed.renderer().library().kind() != helm::Library::Kind::upstream)
    return count + ": " + missing.front().text();
  return fmt::format("{}; run `{}`", count, options.pull_command);
}

std::string summary_of(const verdict::Result& result, const InstalledTree& installed, const Options& options) {
  Strings parts;
  if (result.examined > 0) {
    parts.push_back(fmt::format("{} of {}, with {} and {}", counted(result, "renders", "render"),
                                counted(result, "charts", "chart"), counted(result, "keys", "key"),
                                counted(result, "objects", "object")));
    parts.push_back(join(result.basis, ", "));
  }
  if (!installed.broken_recipes().empty()) parts.emplace_back("without the recipes that do not resolve or bundle");
  if (!installed.unavailable().empty()) parts.push_back(missing_charts(installed, options));
  if (parts.empty()) return "no recipe is left that installs anything, so there is nothing to check";
  return join(parts, "; ");
}

// By component, old version and new version.
using SimulatedUpgrades = std::map<Strings, SimulatedUpgrade>;

// Once for each move, with the first of its pairs.
SimulatedUpgrades simulate(const std::vector<Pair>& pairs, const UpgradeSimulator& simulator,
                           Examination& examination) {
  std::set<Strings> moves;
  SimulatedUpgrades runs;
  for (const Pair& pair : pairs) {
    if (!simulator || !pair.before->rendered() || !pair.after->rendered()) continue;
    if (!moves.insert({pair.after->name(), pair.before->chart->str(), pair.after->chart->str()}).second) continue;
    const SimulatedUpgrade run = simulator(pair);
    append(examination.findings, run.findings);
    append(examination.not_covered, run.not_covered);
    append(examination.basis, run.basis);
    if (!run.recipe.empty())
      runs.insert({{pair.after->name(), pair.before->chart->version, pair.after->chart->version}, run});
  }
  if (simulator) examination.counts.push_back({"simulations", Value::count(runs.size())});
  return runs;
}

std::string outcome_of(const SimulatedUpgrades& runs) {
  const auto any_run = [&](bool SimulatedUpgrade::*fact) {
    return std::ranges::any_of(runs, [&](const auto& each) { return each.second.*fact; });
  };
  if (runs.empty()) return "not simulated";
  if (any_run(&SimulatedUpgrade::has_failed)) return "failed on simulated nodes";
  return fmt::format("installed, upgraded and rolled back on simulated nodes{}",
                     any_run(&SimulatedUpgrade::is_real) ? ", with real controllers" : "");
}

}  // namespace

verdict::Result check_rendered(const InstalledTree& installed, const policy::Policy& policy, const Options& options) {
  Examination examination = remembered_examination(installed, policy, options);
  if (options.clusters) examination.add(dry_run(installed, *options.clusters));
  const Strings& asked_for = installed.asked_for();
  std::erase_if(examination.findings, [&](const Finding& finding) {
    const auto names_it = [&](const std::string& name) {
      return finding.component == name || has(finding.other_components, name);
    };
    return !asked_for.empty() && !finding.component.empty() && std::ranges::none_of(asked_for, names_it);
  });
  const Strings not_covered = examination.not_covered;
  verdict::Result result = result_of(installed, std::move(examination));
  append(result.not_covered, not_covered);
  if (!asked_for.empty()) result.not_covered.push_back("the findings of other components than " + some_of(asked_for));
  if (!options.clusters) result.basis.emplace_back("no API server");
  if (!options.clusters) result.not_covered.emplace_back("what an API server refuses, which `kwok test` tries");
  result.summary = summary_of(result, installed, options);
  result.counts_findings = result.examined > 0;
  result.codes_run = codes_fully_run(installed, options.clusters.has_value());
  if (options.varied_components || !installed.catalog().authority.aicr)
    std::erase_if(result.codes_run, [](const std::string& code) {
      return has({"deployer-differs", "gate-not-awaited"}, code);
    });
  if (options.tried_components)
    std::erase_if(result.codes_run, [](const std::string& code) {
      return has({"value-ignored", "placement-ignored"}, code);
    });
  return result;
}

verdict::Result check_upgrades(const install::Workspace& before, const install::Workspace& after,
                               const UpgradeSimulator& simulator) {
  TreeUpgrade upgrade = compare_trees(before, after);
  std::ranges::stable_sort(upgrade.bumps, std::greater(),
                           [](const Pair& pair) { return resolve::named_among(pair.recipes).size(); });
  Examination examination{
      .findings = upgrade.findings, .basis = basis_of(after.renderer()), .not_covered = upgrade.not_covered};
  const SimulatedUpgrades runs = simulate(upgrade.bumps, simulator, examination);
  for (Value& move : upgrade.moves) {
    const auto run = runs.find({move["component"].text(), move["from"].text(), move["to"].text()});
    if (run != runs.end())
      move = move.with("simulation", fmt::format("in {}: {}", run->second.recipe, outcome_of({*run})));
  }
  return {.check = "upgrades",
          .summary = upgrade.changed == 0 ? "no chart's render differs in a recipe that both trees have"
                                          : fmt::format("{} from the base's; {}",
                                                        count_of(upgrade.changed, "changed render"), outcome_of(runs)),
          .examined = after.installed().recipes().size(),
          .findings = examination.findings,
          .basis = examination.basis,
          .not_covered = examination.not_covered,
          .is_optional = true,
          .extra = {{"chartMoves", Value::list(upgrade.moves)}}};
}

verdict::Result check_upgrade(const Upgrade& upgrade, const policy::Policy& policy, const Options& options) {
  Examination examination = upgrade.compare(policy.kubernetes_floor);
  Examination simulated;
  const std::string simulation = outcome_of(simulate(upgrade.pairs(), options.simulate_upgrade, simulated));
  append(examination.findings, simulated.findings);
  append(examination.counts, simulated.counts);
  verdict::Result result = result_of(upgrade.after(), std::move(examination));
  append(result.not_covered, simulated.not_covered);

  const Move& move = upgrade.move();
  const Strings from = upgrade.old_versions();
  Values verdicts;
  Strings recorded;
  for (const records::Assessment& assessment : upgrade.recorded_verdicts()) {
    verdicts.push_back(assessment.to_value().with("from", from[verdicts.size()]));
    add_once(recorded, assessment.has_record() ? fmt::format("recorded as {}", name_of(assessment.verdict))
                                               : "no upgrade record");
  }
  result.check = upgrade.title();
  result.summary = fmt::format("the renders of {} of values; {}; {}; {}", count_of(upgrade.pairs().size(), "set"),
                               join(recorded, ", "), simulation, join(result.basis, ", "));
  result.basis.push_back(simulation);
  append(result.basis, simulated.basis);
  if (options.simulate_upgrade) result.extra.push_back({"simulation", Value::strings(simulated.basis)});
  append(result.extra, {{"component", move.component},
                        {"from", Value::strings(from)},
                        {"to", move.version},
                        {"verdicts", Value::list(std::move(verdicts))}});
  return result;
}

}  // namespace aicr::charts
