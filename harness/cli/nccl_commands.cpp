// nccl read and nccl check.
#include <algorithm>

#include "harness/checks/nccl/fabric.h"
#include "harness/checks/nccl/reader.h"
#include "harness/cli/checking.h"
#include "harness/cli/output.h"
#include "harness/recipe/resolve/engine_routes.h"
#include "harness/recipe/resolve/resolve.h"
#include "harness/report/findings.h"
#include "harness/report/nccl_report.h"
#include "harness/report/plot.h"
#include "harness/support/base/parallel.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/json.h"
#include "harness/support/yaml/scalar.h"

namespace aicr::cli {
namespace {

using nccl::Requirement;

// A folder stands for the logs below it.
Strings log_paths(const Invocation& invocation) {
  Strings paths;
  for (const std::string& operand : invocation.operands()) {
    if (!is_folder(operand)) {
      add_once(paths, operand);
      continue;
    }
    const std::size_t before = paths.size();
    for (const std::string& name : list_files(operand)) {
      if (has({".log", ".out", ".txt", ".json"}, fs::path(name).extension().native()))
        paths.push_back(fs::path(operand) / name);
    }
    if (paths.size() == before)
      fail("missing-file", place_named(operand), "this folder holds no .log, .out, .txt or .json file; name the logs");
  }
  return paths;
}

double percent_of(const Invocation& invocation, std::string_view flag, double fallback) {
  if (!invocation.has(flag)) return fallback;
  const std::string text = invocation.text(flag);
  const double percent = yaml::parse_decimal(trim(without_suffix(text, "%"))).value_or(-1);
  if (percent < 0 || percent >= 100)
    fail("bad-flag", invocation.value(flag).where(),
         fmt::format("'{}' is not a percentage; give one from 0 to 99", text));
  return percent;
}

std::string choice_of(const Value& given, const Strings& choices, std::string_view what) {
  if (!has(choices, given.text()))
    fail("bad-flag", given.where(),
         fmt::format("there is no {} '{}'; {}", what, given.text(), suggest(given.text(), choices)));
  return given.text();
}

// A recipe's file, or an overlay of the tree by its name or file.
Value recipe_document(const Invocation& invocation) {
  Value name = invocation.value("recipe");
  if (is_file(name.text()) || contains(name.text(), "/") || name.text().ends_with(".yaml")) {
    Value document = resolve::read_input_file(name.text());
    if (document["kind"].text() != "RecipeMetadata") return document;
    if (document["spec"]["validation"]["performance"].exists()) return document["spec"];
    name = document["metadata"]["name"];
  }
  const tree::Catalog catalog = tree::load_catalog(invocation.tree());
  const tree::Layer* overlay = catalog.overlay(choice_of(name, tree::names_of(catalog.overlays), "overlay"));
  return resolve::resolve_for_whole_tree(catalog, overlay->criteria).to_document();
}

std::vector<Requirement> recipe_requirements(const Invocation& invocation, double tolerance, Findings& warnings) {
  const Value recipe = recipe_document(invocation);
  std::vector<Requirement> requirements =
      nccl::requirements_of_recipe(recipe["criteria"], recipe["validation"], tolerance, warnings);
  if (requirements.empty()) {
    fail("no-constraint", place_named(invocation.text("recipe")),
         "this recipe has no NCCL constraint under validation.performance; add one, or give --constraint");
  }
  Strings names;
  for (const Requirement& requirement : requirements) names.push_back(requirement.name);
  Strings chosen;
  for (const Value& name : invocation.values("check").items()) chosen.push_back(choice_of(name, names, "constraint"));
  if (!chosen.empty()) std::erase_if(requirements, [&](const Requirement& one) { return !has(chosen, one.name); });
  return requirements;
}

void apply_flags(const Invocation& invocation, Requirement& requirement) {
  requirement.transport = invocation.text("transport", requirement.transport);
  if (invocation.has("fabric"))
    requirement.fabric = choice_of(invocation.value("fabric"), nccl::fabric_names(), "fabric");
  if (invocation.has("collective")) {
    requirement.collective = nccl::collective_of_program(invocation.text("collective"));
    requirement.collective_vouched_for = true;
  }
  if (!invocation.has("min-size")) return;
  const std::optional<std::uint64_t> size = nccl::parse_size(invocation.text("min-size"));
  if (!size) fail("bad-flag", invocation.value("min-size").where(), "this is not a size; write one such as 256M or 4G");
  requirement.least_size = *size;
}

std::vector<Requirement> requirements_of(const Invocation& invocation, Findings& warnings) {
  const bool by_recipe = invocation.has("recipe");
  if (by_recipe && invocation.has("constraint")) fail("usage", {}, "give --constraint or --recipe, not both");
  if (!by_recipe && invocation.has("check"))
    fail("usage", {}, "--check chooses among a recipe's constraints; add --recipe");
  if (by_recipe && invocation.text("collective", "all_reduce") != "all_reduce")
    fail("usage", {}, "a recipe's constraints are for all_reduce; judge another collective with --constraint");
  if (!by_recipe && !invocation.has("constraint") && !invocation.has("baseline"))
    fail("usage", {}, "say what to judge by: --constraint '>= 300 GB/s', --recipe RECIPE or --baseline FILE");
  const double tolerance = percent_of(invocation, "tolerance", nccl::default_tolerance_percent());
  std::vector<Requirement> requirements =
      by_recipe ? recipe_requirements(invocation, tolerance, warnings) : std::vector<Requirement>(1);
  if (invocation.has("constraint"))
    requirements.front().threshold = nccl::parse_threshold(invocation.value("constraint"), tolerance);
  for (Requirement& requirement : requirements) apply_flags(invocation, requirement);
  return requirements;
}

void show(const Invocation& invocation, const report::Plot& plot) {
  if (invocation.has("plot") && invocation.format() == "text") print_text(report::plot_to_text(plot));
  if (!invocation.has("svg")) return;
  if (plot.curves.empty())
    return log_info(fmt::format("There is no table to plot, so {} was not written.", invocation.text("svg")));
  write_output(invocation.text("svg"), report::plot_to_svg(plot));
}

Exit run_read(const Invocation& invocation) {
  const std::vector<nccl::Log> logs =
      parallel_map(log_paths(invocation), [](const std::string& path) { return nccl::read_log_file(path); });
  report::Plot plot;
  Findings empty_logs;
  Values runs;
  std::string text;
  for (const nccl::Log& log : logs) {
    if (log.runs.empty()) empty_logs.push_back({"nccl-no-run", Severity::error, log.at(0), log.why_empty()});
    if (!log.lone_processes.empty()) log_info(fmt::format("{}: {}.", log.name, log.why_mixed_up()));
    for (const nccl::Run& run : log.runs) {
      runs.push_back(report::run_to_value(log, run));
      text += report::run_to_text(log, run);
      plot.add(log, run);
    }
  }
  show(invocation, plot);
  verdict::Verdict read = empty_logs.empty() ? verdict::conclude({.check = "nccl", .examined = runs.size()})
                                             : verdict::conclude("nccl", Error(Error::Kind::bad_input, empty_logs));
  read.examined = {{"logs", Value::count(logs.size())}, {"runs", Value::count(runs.size())}};
  // Reading judges nothing, so there is no "result" to mistake for a verdict.
  if (invocation.format() == "json") {
    print_data(yaml::to_pretty_json(report::checks_to_value({read}).without("result").without("checks").with(
        "runs", Value::list(std::move(runs)))));
  } else {
    print_text(text);
    print_to_stderr(report::findings_to_text(read.findings));
  }
  return exit_for(read.status);
}

void save_baseline(const fs::path& path, const nccl::Judgements& judgements) {
  if (nccl::worst_of(judgements) != nccl::Verdict::passed)
    return log_info(fmt::format("Not every run passed, so {} was not written.", path.string()));
  nccl::write_baseline(path, nccl::with_figures(is_file(path) ? nccl::read_baseline(path) : Value(), judgements));
  log_info(fmt::format("Saved the figures in {}.", path.string()));
}

report::Plot plot_of(const nccl::JudgedLogs& judged, const std::vector<Requirement>& requirements) {
  report::Plot plot;
  for (const Requirement& requirement : requirements) {
    if (requirement.threshold) plot.cutoffs.push_back(requirement.threshold->cutoff());
  }
  for (const nccl::Judgement& one : judged.judgements) {
    if (one.run != nullptr) plot.add(*one.log, *one.run);
  }
  return plot;
}

Exit run_nccl_check(const Invocation& invocation) {
  Findings warnings;
  const std::vector<Requirement> requirements = requirements_of(invocation, warnings);
  const double drop = percent_of(invocation, "max-drop", nccl::default_drop_percent);
  const verdict::Terms terms = terms_without_tree(invocation);
  nccl::JudgedLogs judged(log_paths(invocation), requirements, invocation.has("aicr-compatible"));
  judged.findings = warnings;
  if (invocation.has("baseline"))
    append(judged.findings,
           nccl::find_regressions(judged.judgements, nccl::read_baseline(invocation.text("baseline")), drop));
  if (invocation.has("save-baseline")) save_baseline(invocation.text("save-baseline"), judged.judgements);
  show(invocation, plot_of(judged, requirements));
  verdict::Verdict verdict = verdict::conclude(nccl::result_of(judged), terms);
  verdict.details = report::judged_logs_to_text(judged, invocation.has("all"));
  verdict.extra = report::judged_logs_to_fields(judged);
  return print_checks(invocation, {verdict});
}

}  // namespace

Commands nccl_commands() {
  const Flags plots{{"plot", "", "Plot bandwidth against message size"}, {"svg", "FILE", "Write that plot as SVG"}};
  const Flags judging{
      {"constraint", "EXPR", "What the bus bandwidth must meet, such as '>= 300 GB/s'"},
      {"recipe", "RECIPE", "Take the constraints from a recipe file, or from an overlay of the tree", "-r"},
      {"check", "NAME", "Only this constraint of the recipe", "", true},
      {"tolerance", "PERCENT", "How far a figure may miss the constraint (default: AICR's 10)"},
      {"transport", "KIND", "What the log must show: network (not sockets), nvls, or a network's name"},
      {"collective", "NAME", "The collective to judge (default: all_reduce)"},
      {"min-size", "SIZE", "The size that a sweep must reach (default: 1G)"},
      {"fabric", "NAME", "The network, for the physical bound, such as aws-p5 or infiniband-ndr"},
      {"baseline", "FILE", "Fail on a regression from these figures"},
      {"max-drop", "PERCENT", "How far a figure may fall below the baseline (default: 5)"},
      {"save-baseline", "FILE", "Store the figures if every run passes"},
      {"aicr-compatible", "", "Also show what AICR's own check makes of each log"},
      {"all", "", "Show everything, cutting nothing short"}};
  return {
      {"nccl read", "Say what nccl-tests logs hold (- is standard input)", run_read, plots, {"text", "json"}, "LOG..."},
      {"nccl check", "Judge nccl-tests logs", run_nccl_check, judging + plots + policy_flags(), checking_formats(),
       "LOG..."}};
}

}  // namespace aicr::cli
