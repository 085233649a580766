// pins audit, bump, dedupe and plan.
#include "harness/cli/campaign.h"
#include "harness/cli/charts_commands.h"
#include "harness/cli/checks.h"
#include "harness/cli/output.h"
#include "harness/kube/helm/content.h"
#include "harness/kube/helm/library.h"
#include "harness/report/findings.h"
#include "harness/report/pins_report.h"
#include "harness/support/base/wording.h"
#include "harness/support/tools/tools.h"
#include "harness/versions/pins/audit.h"
#include "harness/versions/pins/chart_defaults.h"
#include "harness/versions/pins/rewrite.h"

namespace aicr::cli {
namespace {

Findings look_up(const Invocation& invocation, const pins::Survey& survey, pins::Pins& pins) {
  if (invocation.has("index") && invocation.has("save"))
    fail("usage", place_named("--save"),
         "with --index nothing is fetched, so there is nothing to save; drop one of the two");
  if (invocation.has("index") && invocation.text("index").empty())
    fail("usage", place_named("--index"), "this is empty; name an index file or a folder of saved ones");
  return pins::look_up(survey, pins,
                       upstream::Finder({invocation.text("index"), invocation.text("save"), {.on_wait = log_info}}));
}

// The values of a repeated flag; without it, all `names`.
Strings chosen_names(const Invocation& invocation, const char* flag, const Strings& names) {
  for (const Value& name : invocation.values(flag).items()) {
    if (!has(names, name.text()))
      fail("bad-flag", name.where(),
           fmt::format("there is no {} '{}'; {}", flag, name.text(), suggest(name.text(), names)));
  }
  return invocation.has(flag) ? invocation.values(flag).item_texts() : names;
}

// Pulls a chart only if --charts asks for it. A stand-in's defaults are made up, so they too must be asked for.
Value chart_defaults(const Invocation& invocation, const helm::Chart& chart) {
  const std::string choice = invocation.text("charts", "upstream");
  const fs::path home = invocation.tree().root_holding(helm::stand_ins_folder);
  fs::path found = helm::Library(choice, home, {}).find(chart);
  if (found.empty() && invocation.has("charts")) {
    const fs::path helm = choice == "upstream" ? tools::require("helm", log_info) : fs::path();
    found = helm::Library(choice, home, {helm, log_info}).require(chart);
  }
  return found.empty() ? Value() : helm::read_content(found).defaults;
}

pins::Pins chosen_pins(const Invocation& invocation, const pins::Survey& survey) {
  const Strings kinds = chosen_names(invocation, "kind", pins::kind_names());
  const Strings components = chosen_names(invocation, "component", pins::component_names(survey.catalog));
  const auto is_chosen = [&](const pins::Pin& pin) {
    return has(kinds, name_of(pin.kind)) && has(components, pin.component);
  };
  pins::Pins pins = pins::find_pins(survey);
  std::erase_if(pins, std::not_fn(is_chosen));
  Memo<std::string, Value> defaults;
  const auto read_defaults = [&](const Value& ref) {
    const helm::Chart chart = helm::Chart::of(ref);
    return defaults.get(chart.source + "/" + chart.str(), [&] { return chart_defaults(invocation, chart); });
  };
  pins::add_chart_defaults(survey, is_chosen, read_defaults, pins);
  return pins;
}

// What a reader must know before trusting the table.
std::string remarks_on(const pins::Pins& pins) {
  std::string remarks;
  const auto remark = [&](std::string_view what, const std::function<bool(const pins::Version&)>& counts) {
    if (const std::size_t count = pins::count_versions(pins, counts); count > 0)
      remarks += fmt::format("; {} {}", count, what);
  };
  remark("held back", [](const pins::Version& version) { return version.hold.has_value(); });
  remark("kept from the newest by a rule", [](const pins::Version& version) { return !version.ruled_out.empty(); });
  remark("not looked up", [](const pins::Version& version) { return version.lookup_failed; });
  remark("left out of look-ups by the policy",
         [](const pins::Version& version) { return version.lookup_skip.exists(); });
  remark("that only a chart knows (`--charts upstream` reads it)",
         [](const pins::Version& version) { return version.text == pins::from_chart; });
  return remarks;
}

verdict::Result audit(const Invocation& invocation, const install::Workspace& workspace) {
  const pins::Survey survey(workspace, pins::Survey::Faults::become_gaps);
  pins::Pins pins = chosen_pins(invocation, survey);
  Findings findings = pins::audit_pins(survey, pins);
  const bool latest = invocation.has("latest") || invocation.has("index") || invocation.has("save");
  if (latest) append(findings, look_up(invocation, survey, pins));
  const bool are_all_pins = !invocation.has("kind") && !invocation.has("component");
  verdict::Result result = pins::audit_result(survey, pins, std::move(findings), are_all_pins);

  const std::size_t behind = pins::count_behind(pins);
  if (latest) result.summary += fmt::format("; {} with a newer release", behind);
  const auto is_chart_behind = [](const pins::Pin& pin) {
    return pin.kind == pins::Kind::chart && pins::count_behind({pin}) > 0;
  };
  if (std::ranges::any_of(pins, is_chart_behind)) result.summary += " (`pins plan` orders the charts)";
  result.summary += remarks_on(pins);
  const std::size_t redundant = are_all_pins && survey.gaps.empty() ? pins::redundant_pins(survey).size() : 0;
  if (redundant > 0) result.summary += fmt::format("; `pins dedupe` would remove {}", count_of(redundant, "repeat"));
  result.details = report::pins_to_text(pins, invocation.has("all") || invocation.has("component"));
  result.extra = {{"pins", report::pins_to_value(pins)}};
  return result;
}

std::string describe_audit(const Invocation& invocation, const verdict::Verdict& verdict) {
  if (verdict.findings.empty()) return verdict.details;
  return verdict.details + "\n" +
         report::findings_to_text(verdict.findings, report::most_unless(invocation.has("all"), 10));
}

// Adds them to the summary and the JSON, and returns them for people.
std::string tell_mentions(const pins::Bump& bump, bool whole, verdict::Result& result) {
  if (!bump.mentions) {
    result.summary += "; git could not search the other files for the old version";
    return "";
  }
  Values places;
  for (const std::vector<Location>& of_file : *bump.mentions) {
    for (const Location& place : of_file) places.push_back(report::place_to_value(place));
  }
  result.extra.push_back({"mentions", Value::list(places)});
  if (places.empty()) return "";
  result.summary += fmt::format("; an old version is still named in {}", count_of(bump.mentions->size(), "file"));
  return "Other lines that still name an old version:\n" +
         indent(join(report::mention_lines(bump, whole), "\n"), "    ") + "\n";
}

Exit run_bump(const Invocation& invocation) {
  const std::string& version = invocation.operands()[1];
  const pins::BumpOptions options{.source = {invocation.value("chart"), invocation.value("repository")},
                                  .reason = invocation.value("reason")};
  const pins::Bump bump =
      pins::plan_bump(pins::Survey(invocation.workspace()), invocation.operands()[0], version, options);
  verdict::Result result = apply_edits(invocation, "bump", bump.edits);
  if (invocation.format() == "markdown") {
    print_text(report::bump_to_markdown(bump, version, options.reason.text()));
    return exit_for(verdict::conclude(result).status);
  }
  result.summary +=
      fmt::format("; {} {} in {}", bump.pin.name(), version, count_of(bump.reached.size(), "named recipe"));
  if (!bump.held.empty()) result.summary += fmt::format(", and {} held back", bump.held.size());

  Strings blocks{result.details, "", "", tell_mentions(bump, invocation.has("all"), result),
                 report::findings_to_text(bump.warnings)};
  for (const pins::Version& old : bump.pin.versions) {
    if (old.hold)
      blocks[1] +=
          wrap(fmt::format("Kept {} at {}: {}", old.text, old.places.front().where().str(), old.hold->reason), "");
  }
  append(result.findings, bump.warnings);
  if (!bump.comments.empty()) blocks[2] = "Comments that still name an old version:\n";
  for (const Location& comment : bump.comments) {
    blocks[2] += fmt::format("    {}: {}\n", comment.str(), shorten(trim(comment.line_text()), 90));
    result.findings.push_back(
        {"stale-comment", Severity::note, comment,
         fmt::format("this comment names an old version of {}; see whether it still holds", bump.pin.name())});
  }
  std::erase(blocks, "");
  result.details = join(blocks, "\n");
  result.counts = {{"namedRecipes", Value::count(bump.reached.size() + bump.held.size())}};
  append(result.extra,
         {{"reached", Value::strings(bump.reached)}, {"held", Value::strings(bump.held)}, {"reason", options.reason}});
  const Exit exit = print_checks(invocation, {verdict::conclude(result)});
  if (invocation.format() == "text" && !bump.edits.empty() && !invocation.has("dry-run"))
    print_text(fmt::format("Next: `{}` shows and judges what this changed.\n", invocation.next_step("check HEAD")));
  return exit;
}

Exit run_dedupe(const Invocation& invocation) {
  const pins::Survey survey(invocation.workspace());
  const Strings components = chosen_names(invocation, "component", pins::component_names(survey.catalog));
  const std::size_t count = pins::redundant_pins(survey, components).size();
  const edit::FileEdits edits = pins::plan_dedupe(survey, components);
  verdict::Result result = apply_edits(invocation, "dedupe", edits);
  result.summary = count == 0
                       ? "no pin repeats what it would inherit"
                       : fmt::format("{} {} from {}; all {} resolve as before",
                                     invocation.has("dry-run") ? "would remove" : "removed", count_of(count, "pin"),
                                     count_of(edits.size(), "file"), count_of(survey.matrix.query_count(), "query"));
  result.counts = {{"queries", Value::count(survey.matrix.query_count())}};
  result.extra.push_back({"removed", Value::count(count)});
  return print_checks(invocation, {verdict::conclude(result)});
}

Exit run_plan(const Invocation& invocation) {
  const pins::Survey survey(invocation.workspace());
  pins::Pins pins = pins::find_pins(survey);
  std::erase_if(pins, [](const pins::Pin& pin) { return pin.kind != pins::Kind::chart; });
  Findings findings = look_up(invocation, survey, pins);
  // A misspelt name or a stale hold in the policy would change the phases in silence.
  fail_on_errors(pins::audit_pins(survey, {}));
  verdict::Verdict verdict =
      verdict::conclude(pins::audit_result(survey, pins, std::move(findings), false), Checker(invocation).terms());
  const std::vector<pins::Phase> phases = pins::plan_phases(survey, pins, gpu_runs_of(invocation, invocation.tree()));
  const std::map<std::string, std::string> waiting = pins::waiting_for_holds(survey, pins);
  if (invocation.format() == "json") {
    Entries waits;
    for (const auto& [component, holder] : waiting) waits.push_back({component, holder});
    verdict.extra = {{"phases", report::plan_to_value(phases)},
                     {"pins", report::pins_to_value(pins)},
                     {"waiting", Value::map(std::move(waits))}};
    return print_checks(invocation, {verdict});
  }
  print_text(report::plan_to_markdown(phases, pins, waiting, verdict.findings));
  if (verdict.status != verdict::Status::passed)
    log_info("The plan may be incomplete: see \"To settle first\" at its end.");
  return exit_for(verdict.status);
}

}  // namespace

verdict::Result check_pins(const Invocation& /*invocation*/, const install::Workspace& workspace) {
  return pins::check_pins(pins::Survey(workspace, pins::Survey::Faults::become_gaps));
}

Flags edit_flags() { return {{"dry-run", "", "Show the edits and write nothing"}, {"all", "", "Show every edit"}}; }

verdict::Result apply_edits(const Invocation& invocation, std::string name, const edit::FileEdits& edits) {
  const bool writes = !invocation.has("dry-run");
  if (writes) edit::write(edits);
  // Edits come with their proof, which is what was examined.
  return {.check = std::move(name),
          .summary = report::edits_summary(edits, writes),
          .examined = 1,
          .details = report::edits_to_text(edits, invocation.has("all")),
          .extra = {{"edits", report::edits_to_value(edits)}, {"written", Value::boolean(writes && !edits.empty())}}};
}

Commands pins_commands() {
  const Flags policy{policy_flag()};
  const Flags lookup{
      {"index", "PATH", "Ask no server: read one Helm index for every chart, or a folder that --save wrote"},
      {"save", "DIR", "Keep what the servers answer, for --index"}};
  const Flags audit_flags{
      {"latest", "", "Look up the newest release of each"},
      {"charts", charts_flag().argument, "Where to read a chart's default driver (default: charts already pulled)"},
      {"kind", "KIND", "Only pins of this kind: " + join(pins::kind_names(), ", "), "", true},
      {"component", "NAME", "Only this component's, with every place", "", true},
      {"all", "", "Show every place and every finding"}};
  const Flags bump_flags{{"reason", "TEXT", "Why; it is noted beside the pin, and goes into the pull request's text"},
                         {"chart", "NAME", "Also move to this chart"},
                         {"repository", "URL", "Also move to this chart repository"}};
  const Flags dedupe_flags{{"component", "NAME", "Only this component's", "", true}};
  return {checking_command("pins audit", "List every pin with its places and its reach", audit, audit_flags + lookup,
                           describe_audit),
          {"pins bump",
           "Move a pin everywhere, leaving no recipe behind; VERSION@sha256:HEX also renews a chart's digest",
           run_bump,
           bump_flags + edit_flags() + policy,
           {"text", "json", "markdown"},
           "COMPONENT[:PATH] VERSION"},
          {"pins dedupe", "Remove pins that equal what they would inherit", run_dedupe,
           dedupe_flags + edit_flags() + policy},
          {"pins plan",
           "Order the available chart bumps into phases",
           run_plan,
           lookup + policy,
           {"markdown", "text", "json"}}};
}

}  // namespace aicr::cli
