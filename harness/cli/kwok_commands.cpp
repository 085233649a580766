// kwok test, list and down, and the check that `qualify` makes of their results.

#include "harness/cli/checks.h"
#include "harness/cli/output.h"
#include "harness/cli/status_line.h"
#include "harness/report/kwok_report.h"
#include "harness/support/base/parallel.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/json.h"
#include "harness/verdict/codes/codes.h"
#include "simulators/kwok/live_upgrade.h"
#include "simulators/kwok/recorded.h"
#include "simulators/kwok/results.h"
#include "simulators/kwok/run.h"

namespace aicr::cli {
namespace {

using kwok::Stack;

constexpr std::size_t most_clusters = 8;  // Each takes about 500 MB.

kwok::Sources kwok_sources(const Invocation& invocation, const tree::TreePaths& paths) {
  kwok::Sources sources = kwok::Sources::beside(paths);

  sources.scenarios = invocation.text("scenarios", sources.scenarios.native());
  sources.profiles = invocation.text("profiles", sources.profiles.native());
  if (invocation.has("profiles") && !is_folder(sources.profiles))
    fail("missing-file", place_named(sources.profiles), "there is no such folder of profiles; correct --profiles");
  return sources;
}

void read_shard(const Invocation& invocation, kwok::RunOptions& options) {
  const Strings parts = split(invocation.text("shard", "1/1"), '/');
  const std::int64_t index = parse_integer(parts.front()).value_or(0);
  const std::int64_t count = parse_integer(parts.back()).value_or(0);
  if (parts.size() != 2 || index < 1 || index > count || count > 10'000)
    fail("bad-flag", place_named("--shard"), "write I/N, with I from 1 to N, as in 2/4");
  options.shard = static_cast<std::size_t>(index - 1);
  options.shards = static_cast<std::size_t>(count);
}

kwok::LaneSettings lane_settings(const Invocation& invocation) {
  kwok::LaneSettings settings;
  for (const Value& given : invocation.values("scheduler").items()) {
    const std::size_t equals = given.text().find('=');
    const std::optional<fs::path> program =
        equals == std::string::npos ? std::nullopt : process::find_program(given.text().substr(equals + 1));
    if (!program)
      fail("bad-flag", given.where(),
           fmt::format("'{}' names no program; write NAME=PROGRAM, as in kai-scheduler=bin/scheduler", given.text()));
    settings.schedulers[given.text().substr(0, equals)] = *program;
  }
  const std::chrono::seconds deadline(std::min<std::int64_t>(invocation.number("deadline", 3600, 1), INT32_MAX));
  settings.clusters = static_cast<std::size_t>(
      invocation.number("clusters", static_cast<std::int64_t>(std::min(job_count(), most_clusters)), 1));

  settings.deadline = process::Clock::now() + deadline;
  return settings;
}

std::optional<bundle::Deployer> deployer_of(const Invocation& invocation) {
  const Location flag = place_named("--deployer");
  if (!invocation.has("deployer")) return std::nullopt;
  if (invocation.has("bundle")) fail("usage", flag, "a ready bundle is installed by its own deploy.sh; leave this out");
  bundle::Deployer deployer = bundle::parse_deployer(Value(invocation.text("deployer"), flag));
  if (!deployer.is_implemented()) fail("bad-flag", flag, "write helm, helmfile, argocd or flux");
  return deployer;
}

// A stand-in chart names a real image, but gives it neither its rights nor its settings.
std::shared_ptr<const sandbox::ImageStore> images_for(const Invocation& invocation,
                                                      const install::Workspace& workspace) {
  const bool has_stand_ins = workspace.renderer().library().kind() == helm::Library::Kind::stand_ins;
  const std::string usual = has_stand_ins ? "none" : environment_variable("AICR_HARNESS_IMAGES");
  return std::make_shared<sandbox::ImageStore>(invocation.text("images", usual.empty() ? "upstream" : usual), log_info);
}

void require_fitting_lane(const Invocation& invocation, const std::string& lane) {
  if (!has({"fast", "full", "both", "live"}, lane))
    fail("bad-flag", place_named("--lane"), "write fast, full, both or live");
  if (lane == "fast" && invocation.has("deployer"))
    fail("usage", place_named("--deployer"), "the fast lane installs nothing; give --lane full, both or live");
  for (const std::string flag : {"images", "record"}) {
    if (lane != "live" && invocation.has(flag) && invocation.command() == "kwok test")
      fail("usage", place_named("--" + flag), "only the live lane uses this; give --lane live");
  }
  for (const std::string flag : {"keep", "bundle"}) {
    if (lane == "live" && invocation.has(flag))
      fail("usage", place_named("--" + flag), "the live lane does not take this; give --lane full");
  }
}

void record_agreements(const verdict::Result& result, const tree::TreePaths& paths) {
  Values agreed;
  Values differing;
  for (const verdict::RecipeResult& recipe : result.recipes) {
    for (const Value& pin : recipe.fields["live"]["pins"].items())
      (pin["agrees"].is_true() ? agreed : differing).push_back(pin.without("agrees"));
  }
  if (agreed.empty() && differing.empty())
    return log_info("no model was compared with its operator, so nothing is recorded");
  const fs::path file =
      operators::record_agreements((paths.project() / "operators").lexically_normal(), agreed, differing);
  log_info(fmt::format("wrote {}; commit it", file.string()));
}

kwok::RunOptions kwok_options(const Invocation& invocation) {
  kwok::RunOptions options{
      .lane = invocation.text("lane", invocation.has("keep") || invocation.has("deployer") ? "full" : "fast"),
      .keep = invocation.has("keep"),
      .reuse_evidence = !invocation.has("fresh"),
      .bundle = invocation.text("bundle"),
      .log = log_info,
      .log_installs = log_info,
      .log_steps = StatusLine::can_be_shown() ? log_debug : log_info};
  require_fitting_lane(invocation, options.lane);
  options.deployer = deployer_of(invocation);
  read_shard(invocation, options);
  options.lanes = lane_settings(invocation);
  return options;
}

std::vector<Stack> chosen_stacks(const Invocation& invocation, const kwok::Suite& suite) {
  Strings names = invocation.operands();
  if (invocation.has("bundle")) {
    if (invocation.has("all") || invocation.has("changed") || !names.empty())
      fail("usage", place_named("--bundle"), "this tests one ready bundle; name no recipes beside it");
    return suite.stacks_of_bundle(invocation.text("bundle"));
  }
  if (invocation.has("all") || (invocation.has("changed") && names.empty()))
    return suite.stacks_of(kwok::simulated_recipes(suite.workspace()));
  sort_unique(names);
  return names.empty() ? suite.stacks_of_scenarios() : suite.stacks_of(names);
}

void keep_changed_since(const Invocation& invocation, const kwok::Sources& sources, const kwok::RunOptions& options,
                        std::vector<Stack>& stacks) {
  std::optional<bundle::Deployer> installing;
  if (options.lane != "fast") installing = options.deployer.value_or(bundle::Deployer::helm);
  revision::Revision revision = revision::open_revision(invocation.text("changed"), invocation.tree());
  revision.paths.on_load = nullptr;
  try {
    const install::Workspace earlier(revision.paths, {},
                                     chart_settings(invocation, invocation.tree(), install::Downloads::none));
    kwok::keep_changed(stacks, kwok::Suite(earlier, sources.at(revision.paths)), installing);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::bad_input) throw;
    log_info(fmt::format("every recipe counts as changed, since {} cannot be compared: {}", invocation.text("changed"),
                         error.what()));
  }
}

kwok::Suite suite_of(const Invocation& invocation, const install::Workspace& workspace) {
  return {workspace, kwok_sources(invocation, invocation.tree()).at(workspace.paths())};
}

// A line for each recipe would bury a summary of two screens.
kwok::RunOptions quiet_options(const Invocation& invocation) {
  kwok::RunOptions options = kwok_options(invocation);
  options.log = log_debug;
  options.log_steps = log_debug;
  return options;
}

bool runs_everything(const Invocation& invocation, const kwok::RunOptions& options) {
  return invocation.has("all") && !invocation.has("changed") && !invocation.has("scenario") && options.shards == 1 &&
         options.lane != "full";
}

Exit run_kwok_test(const Invocation& invocation) {
  // A ready bundle needs no tree, though one lets a failure point at its registry.
  std::optional<Checker> checker;
  if (!invocation.has("bundle") || invocation.has("recipes") || revision::holds_tree(".")) checker.emplace(invocation);
  const verdict::Terms terms = checker ? checker->terms() : terms_without_tree(invocation);
  const install::Workspace no_tree({}, {}, chart_settings(invocation, terms.paths, install::Downloads::allowed));
  const install::Workspace& workspace = checker ? checker->workspace() : no_tree;
  workspace.catalog();  // A tree that does not load is told before any tool is installed.
  kwok::Sources sources = kwok_sources(invocation, terms.paths);
  sources.scenario_names = invocation.values("scenario").item_texts();
  sources.kubernetes = invocation.values("kube-version").items();
  kwok::RunOptions options = kwok_options(invocation);
  if (options.lane == "live") options.images = images_for(invocation, workspace);

  const bool is_of_tree = !invocation.has("bundle");
  const kwok::Suite suite(workspace, sources);
  std::vector<Stack> stacks = chosen_stacks(invocation, suite);
  const std::size_t chosen = stacks.size();
  if (invocation.has("changed")) keep_changed_since(invocation, sources, options, stacks);
  if (options.keep && (options.lane == "fast" || stacks.size() != 1))
    fail("usage", place_named("--keep"), "this keeps the full lane's cluster, so name one recipe");
  verdict::Result result = kwok::run_stacks(suite, stacks, options);

  if (!stacks.empty()) append(result.not_covered, workspace.renderer().library().uncompared());
  if (invocation.has("record")) record_agreements(result, terms.paths);
  if (runs_everything(invocation, options)) result.codes_run = kwok::codes_of_a_whole_run();
  result.is_optional = result.recipes.empty();
  if (invocation.has("changed") && stacks.empty()) {
    result.summary = fmt::format("no change since {} reaches a recipe", invocation.text("changed"));
    result.examined = chosen;
    result.not_covered = {"the recipes themselves, of which only the keys were compared"};
  }

  Strings other_basis;
  const auto on_other_tree = [&](const Invocation&, const install::Workspace& other) {
    const kwok::Suite earlier(other, sources.at(other.paths()));
    verdict::Result again = kwok::run_counterparts(earlier, workspace.queries(), result, options);
    other_basis.push_back(fmt::format("On the tree to compare with: {}", again.summary));
    return again;
  };
  verdict::Verdict verdict = is_of_tree ? checker->conclude(result, on_other_tree) : verdict::conclude(result, terms);
  append(verdict.basis, other_basis);
  report::describe_kwok_run(verdict, result, invocation.has("show-all"));
  if (invocation.has("junit")) save_report(invocation.text("junit"), report::kwok_junit(verdict));
  return print_checks(invocation, {verdict});
}

Exit run_list(const Invocation& invocation) {
  const Strings recipes = kwok::simulated_recipes(install::Workspace(invocation.tree()));
  Strings scenarios;
  for (const scenario::Scenario& each : kwok::known_scenarios(kwok_sources(invocation, invocation.tree()).scenarios))
    scenarios.push_back(each.name);
  if (invocation.format() == "json") {
    print_data(yaml::to_pretty_json(
        Value::map({{"recipes", Value::strings(recipes)}, {"scenarios", Value::strings(scenarios)}})));
  } else {
    print_text(
        fmt::format("Recipes\n{}\nScenarios\n{}", wrap(join(recipes, " "), "  "), wrap(join(scenarios, " "), "  ")));
  }
  return Exit::passed;
}

Exit run_down(const Invocation&) {
  print_text(fmt::format("Stopped {}.\n", count_of(process::clear_runs(true), "cluster")));
  return Exit::passed;
}

}  // namespace

verdict::Result check_kwok_results(const Invocation& invocation, const install::Workspace& workspace) {
  const Strings reports = invocation.values("kwok-results").item_texts();
  std::string command = invocation.next_step("kwok test --all");
  if (invocation.has("charts")) command += " --charts " + shell_quote(invocation.text("charts"));
  return kwok::recorded_result(workspace, kwok_sources(invocation, invocation.tree()).at(workspace.paths()),
                               {.reports = {reports.begin(), reports.end()}, .command = command});
}

verdict::Result run_kwok_on_all(const Invocation& invocation, const install::Workspace& workspace) {
  const Strings recipes = kwok::simulated_recipes(workspace);
  if (recipes.empty())
    return {.check = std::string(kwok::check_name), .summary = "no recipe has a component", .is_optional = true};
  const kwok::Suite suite = suite_of(invocation, workspace);
  verdict::Result result = kwok::run_stacks(suite, suite.stacks_of(recipes), kwok_options(invocation));
  result.codes_run = kwok::codes_of_a_whole_run();
  return result;
}

CheckFunction kwok_counterparts_of(const install::Workspace& workspace, const verdict::Result& result) {
  return [&workspace, &result](const Invocation& invocation, const install::Workspace& other) {
    if (result.recipes.empty()) return verdict::Result{.check = result.check, .runs_by_recipe = true};
    return kwok::run_counterparts(suite_of(invocation, other), workspace.queries(), result, quiet_options(invocation));
  };
}

std::vector<fs::path> kwok_folders(const Invocation& invocation) {
  const kwok::Sources sources = kwok_sources(invocation, invocation.tree());
  return {sources.scenarios, sources.profiles};
}

verdict::Result run_kwok_on_change(const Invocation& invocation, const install::Workspace& before,
                                   const install::Workspace& after, const install::Reached& reached) {
  const reach::QuerySpace& space = after.queries();
  Strings recipes = kwok::simulated_recipes(after);
  const std::map<std::string, kwok::RecipeQuery> queries = kwok::recipe_queries(after);
  std::erase_if(recipes, [&](const std::string& name) {
    return !space.of({queries.at(name).reach}).intersects(reached.queries);
  });
  const kwok::Suite suite = suite_of(invocation, after);
  std::vector<Stack> stacks = suite.stacks_of(recipes);
  const auto rerouted = std::ranges::stable_partition(
      stacks, [&](const Stack& stack) { return !space.of({stack.reach}).intersects(reached.rerouted); });
  std::vector<Stack> changed(std::make_move_iterator(rerouted.begin()), std::make_move_iterator(rerouted.end()));
  stacks.erase(rerouted.begin(), rerouted.end());
  try {
    kwok::keep_changed(stacks, suite_of(invocation, before), {});
  } catch (const Error& error) {
    log_debug(fmt::format("every recipe counts as changed, since the base cannot be compared: {}", error.what()));
  }
  std::ranges::move(stacks, std::back_inserter(changed));
  if (!changed.empty()) {
    verdict::Result result = kwok::run_stacks(suite, changed, quiet_options(invocation));
    // Of a recipe that aicr refuses there is no more to see.
    for (const Stack& stack : changed) result.examined += std::ranges::any_of(stack.gaps, codes::is_refusal) ? 1U : 0U;
    return result;
  }
  return {.check = std::string(kwok::check_name),
          .summary = "nothing that a cluster sees of a recipe has changed",
          .examined = after.matrix().routes.size(),
          .runs_by_recipe = true};
}

charts::UpgradeSimulator upgrade_simulator(const Invocation& invocation, const install::Workspace& before,
                                           const install::Workspace& after) {
  return [&](const charts::Pair& pair) {
    const auto images = images_for(invocation, after);
    return kwok::simulate_upgrade(pair, suite_of(invocation, before), suite_of(invocation, after),
                                  {.images = *images,
                                   .insists_on_images = invocation.has("images"),
                                   .is_of_change = &before != &after,
                                   .deployer = deployer_of(invocation),
                                   .log = log_info});
  };
}

Flag images_flag() {
  return {"images", "DIR|upstream|none",
          "Where the images of controllers come from; DIR is an OCI image layout (default: $AICR_HARNESS_IMAGES, else "
          "upstream)"};
}

Flag profiles_flag() {
  return {"profiles", "DIR", "Node profiles over the built-in ones (default: kwok/profiles/ beside the tree)"};
}

Commands kwok_commands() {
  const Flags scenarios{
      {"scenarios", "DIR", "The scenario files (default: scenarios/ beside the tree, then the built-in ones)"}};
  const Flags flags{
      {"all", "", "Every distinct recipe"},
      {"changed", "REV",
       "Only the recipes whose objects, charts, scenario or nodes differ at this git revision or folder"},
      {"bundle", "DIR", "A ready helm bundle, from aicr or the harness, in place of recipes"},
      {"lane", "LANE",
       "fast (default); full, which runs deploy.sh with helm; both, which adds one recipe in full; or live, which runs "
       "the controllers from their images"},
      images_flag(),
      {"record", "", "In the live lane, write where operators agree with their models into operators/agreements.yaml"},
      {"deployer", "NAME",
       "In the full lane, install with helm in the least favourable order that the files of helm, helmfile, argocd or "
       "flux allow. In the live lane, install the whole recipe, with the real controllers of Argo CD or Flux"},
      {"kube-version", "VERSION,...",
       fmt::format("Versions of Kubernetes, or floor and newest (default: the policy's, else {})",
                   tools::kubernetes_version()),
       "", true},
      {"fresh", "", "Run every recipe, also those that have stored evidence"},
      {"keep", "", "Leave the full lane's cluster up, and print its kubeconfig"},
      {"charts", "DIR",
       "A folder of charts, 'upstream' or 'stand-ins' (default: the project's stand-ins, else upstream)"},
      {"scenario", "NAME", "A scenario's name or file, or 'all' for each that names a recipe", "", true},
      {"scheduler", "NAME=PROGRAM", "Run this scheduler for the scenario's pods that name it", "", true},
      profiles_flag(),
      {"shard", "I/N", "Only part I of N of the distinct work"},
      {"clusters", "N", "How many recipes, and so clusters, run at once (default: one for each core, up to 8)"},
      {"deadline", "SECONDS", "Give up after this long (default: 3600)"},
      {"junit", "FILE", "Also write the results as JUnit XML"},
      {"show-all", "", "List every finding, also what was not simulated"}};
  return {{"kwok test", "Bring each recipe up from bare nodes on a simulated cluster", run_kwok_test,
           flags + scenarios + verdict_flags(), checking_formats(), "[NAME...]"},
          {"kwok list", "Name the recipes and scenarios that can be tested", run_list, scenarios},
          {"kwok down", "Stop the clusters that --keep left up", run_down, {}, {"text"}}};
}

}  // namespace aicr::cli
