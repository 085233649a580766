#include "harness/checks/lint/lint.h"

#include <algorithm>
#include <set>

#include "harness/checks/lint/stages.h"
#include "harness/support/base/wording.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::lint {
namespace {

// Empty if the rules saw everything.
std::string gap_in(const Inspection& inspection) {
  if (!inspection.lost_files.empty()) return count_of(inspection.lost_files.size(), "file") + " did not load in full";
  const std::vector<resolve::Route>& routes = inspection.matrix.routes;
  std::size_t queries = 0;
  for (const resolve::Route& route : routes) queries += has_errors(route.faults) ? route.queries : 0;
  if (queries > 0) return count_of(queries, "query") + " did not resolve";
  if (inspection.components.empty()) return "no recipe has a component";
  const bool all_rendered = std::all_of(inspection.components.begin(), inspection.components.end(),
                                        [](const Component& component) { return component.errors.empty(); });
  return all_rendered ? "" : "some values or manifests did not load";
}

std::size_t named_recipes(const Inspection& inspection) {
  std::size_t named = 0;
  for (const Recipe& recipe : inspection.recipes) named += recipe.route->named.size();
  return named;
}

Entries counts_of(const Inspection& inspection) {
  std::size_t queries = 0;
  for (const Recipe& recipe : inspection.recipes) queries += recipe.route->queries;
  std::set<std::string> manifests;
  for (const Component& component : inspection.components) {
    for (const Manifest& manifest : component.manifests) manifests.insert(manifest.reference.text());
  }
  const auto is_current = [](const std::string& code) { return codes::current_name(code) == code; };
  const auto rules = static_cast<std::size_t>(std::ranges::count_if(codes::reported_by("lint"), is_current));
  return {{"files", Value::count(inspection.catalog.tree->files().size())},
          {"namedRecipes", Value::count(named_recipes(inspection))},
          {"resolvedQueries", Value::count(queries)},
          {"manifests", Value::count(manifests.size())},
          {"rules", Value::count(rules)}};
}

// Marks the errors that hide a part of the tree.
void find_gaps(const Inspection& inspection, verdict::Result& result) {
  Findings stoppers = inspection.matrix.faults();
  for (const Component& component : inspection.components) append(stoppers, component.errors);
  // A layer that takes the name of another one hides that.
  for (const Findings* loading : {&inspection.catalog.faults, &inspection.catalog.slips}) {
    for (const Finding& finding : *loading) {
      if (finding.code == "repeated-name" && !inspection.lost_files.empty()) stoppers.push_back(finding);
    }
  }
  const auto is_in_lost_file = [&](const Finding& finding) {
    return std::any_of(inspection.lost_files.begin(), inspection.lost_files.end(),
                       [&](const Source& file) { return file.path == finding.where.file(); });
  };
  const auto key_of = [](const Finding& finding) {
    return std::tuple(finding.code, finding.where.file(), finding.where.line, finding.where.column);
  };
  std::set<std::invoke_result_t<decltype(key_of), Finding>> stopping;
  for (const Finding& stopper : stoppers) {
    if (stopper.where.known()) stopping.insert(key_of(stopper));
  }
  for (Finding& finding : result.findings) {
    const bool hides = is_in_lost_file(finding) || stopping.contains(key_of(finding));
    if (hides && finding.severity == Severity::error) finding.gap = Gap::left;
  }
}

void check_exclusions(const Inspection& inspection, Findings& findings) {
  for (const policy::Exclusion& exclusion : inspection.policy.exclusions) {
    if (std::ranges::any_of(inspection.matrix.routes,
                            [&](const resolve::Route& route) { return exclusion.covers(route); }))
      continue;
    const std::string chart(trim(exclusion.chart + " " + exclusion.version));
    findings.push_back(
        {.code = "stale-waiver",
         .where = exclusion.where,
         .message = fmt::format("no recipe needs the chart {}, so this exclusion leaves nothing out", chart),
         .subject = "exclusion " + chart,
         .advice = "remove it, or correct what it names"});
  }
}

void check_policy_code(const std::string& written, const Location& where, Findings& findings) {
  const std::string code = codes::current_name(written);
  if (!codes::table()[code].exists()) {
    findings.push_back(
        {.code = "bad-policy",
         .where = where,
         .message = fmt::format("no check has the code '{}'", code),
         .advice = suggest(code, codes::table().keys(), "`aicr-harness lint --explain all` lists them")});
  } else if (codes::kind_of(code) != codes::Kind::fault) {
    findings.push_back({.code = "bad-policy",
                        .severity = Severity::warning,
                        .where = where,
                        .message = fmt::format("'{}' cannot be excused, so this entry does nothing", code),
                        .advice = "remove it, and mend the cause"});
  }
}

}  // namespace

verdict::Result lint_tree(const tree::TreePaths& paths, const policy::Policy& policy, const Strings& rendered) {
  Inspection inspection(paths, policy);
  inspection.rendered_elsewhere = rendered;
  for (const auto stage :
       {check_files,        mend_field_names,       check_references,    check_registry,   resolve_recipes,
        check_pins,         check_precedence,       check_constraints,   check_validation, check_values,
        check_manifests,    check_manifest_types,   check_prerequisites, check_edges,      check_openshift,
        check_content,      check_written_criteria, check_unused_files,  check_coverage,   check_siblings,
        check_project_rules}) {
    stage(inspection);
  }
  const std::size_t files = inspection.catalog.tree->files().size();
  verdict::Result result{
      .check = "lint",
      .summary = fmt::format("{} and {}", count_of(files, "file"), count_of(named_recipes(inspection), "named recipe")),
      .counts_findings = true,
      .examined = files,
      .counts = counts_of(inspection),
      .findings = inspection.finish()};
  if (const std::string gap = gap_in(inspection); gap.empty()) {
    result.codes_run = codes::reported_by("lint");
    // Lint alone may still need the excuses of its guesses.
    if (!rendered.empty())
      std::erase_if(result.codes_run,
                    [](const std::string& code) { return codes::current_name(code).starts_with("prerequisite-"); });
  } else {
    result.summary += fmt::format("; {}, so more may follow", gap);
    find_gaps(inspection, result);
    if (std::ranges::none_of(result.findings, codes::is_gap)) {
      result.findings.push_back({.code = "tree-incomplete",
                                 .where = place_named(paths.recipes),
                                 .message = gap + ", so part of the tree went unexamined",
                                 .advice = "mend the cause, which `lint --all` shows"});
    }
  }
  for (const Component& component : inspection.components) {
    for (const Manifest& manifest : component.manifests) {
      for (const Value& object : manifest.documents) result.names.push_back(object["metadata"]["name"].text());
    }
  }
  if (!result.codes_run.empty()) check_exclusions(inspection, result.findings);
  for (const policy::Waiver& waiver : policy.waivers) check_policy_code(waiver.code, waiver.where, result.findings);
  for (const Entry& entry : policy.severities.entries()) check_policy_code(entry.key, entry.where, result.findings);
  return result;
}

}  // namespace aicr::lint
