// charts pull, check and upgrade.
#include "harness/cli/charts_commands.h"

#include <algorithm>

#include "harness/checks/charts/pull.h"
#include "harness/checks/charts/results.h"
#include "harness/checks/lint/lint.h"
#include "harness/cli/checks.h"
#include "harness/cli/output.h"
#include "harness/report/charts_report.h"
#include "harness/report/findings.h"
#include "harness/support/version/loose.h"
#include "harness/verdict/codes/codes.h"
#include "simulators/kwok/simulated_cluster.h"

namespace aicr::cli {
namespace {

charts::Options chart_options(const Invocation& invocation) {
  charts::Options options;
  if (invocation.has("api-server"))
    options.clusters =
        kwok::simulated_clusters(log_info, std::string(without_prefix(invocation.text("kube-version"), "v")));
  return options;
}

// The JSON also lists the waived findings of charts on their own.
verdict::Result with_waived_field(verdict::Result result, const policy::Policy& policy) {
  Findings waived = result.findings;
  std::erase_if(waived, [&](const Finding& finding) {
    return codes::kind_of(finding.code) != codes::Kind::fault || policy.waiver_for(finding) == nullptr;
  });
  result.extra.push_back({"chartFindingsWaived", report::findings_to_value(waived)});
  return result;
}

// Lint reports some of the same codes for manifests, and only the two together can tell that a waiver is stale.
void spare_waivers_that_lint_needs(const install::Workspace& workspace, verdict::Result& result) {
  std::optional<Findings> linted;
  for (const policy::Waiver& waiver : workspace.policy().waivers) {
    const auto is_covered = [&](const Finding& finding) { return waiver.covers(finding); };
    const bool is_shared = has(result.codes_run, waiver.code) && codes::table()[waiver.code]["alsoFrom"].exists();
    if (!is_shared || std::ranges::any_of(result.findings, is_covered)) continue;
    if (!linted) linted = lint::lint_tree(workspace.paths(), workspace.policy()).findings;
    if (std::ranges::any_of(*linted, is_covered)) std::erase(result.codes_run, waiver.code);
  }
}

verdict::Result examine_charts(const Invocation& invocation, const install::Workspace& workspace,
                               const std::optional<Strings>& tried, const std::optional<Strings>& varied) {
  const Strings components = invocation.values("component").item_texts();
  std::optional<install::InstalledTree> narrowed;
  if (!components.empty()) narrowed.emplace(workspace, install::Scope{.components = components});
  const install::InstalledTree& rendered = narrowed ? *narrowed : workspace.installed();
  charts::Options options = chart_options(invocation);
  options.tried_components = tried;
  options.varied_components = varied;
  options.is_of_earlier_tree = tried && !workspace.paths().label.empty();
  options.pull_command = invocation.next_step("charts pull");
  verdict::Result result = charts::check_rendered(rendered, workspace.policy(), options);
  spare_waivers_that_lint_needs(workspace, result);
  return with_waived_field(std::move(result), workspace.policy());
}

verdict::Result check_installed_charts(const Invocation& invocation, const install::Workspace& workspace) {
  return examine_charts(invocation, workspace, {}, {});
}

// In Markdown it is a part of a pull request's text.
Exit run_chart_check(const Invocation& invocation, const CheckFunction& check) {
  const bool whole = invocation.has("all");
  if (invocation.format() != "markdown") {
    return run_check(invocation, check, [&](const Invocation&, const verdict::Verdict& verdict) {
      return report::chart_findings(verdict, whole).to_text();
    });
  }
  const verdict::Verdict verdict = Checker(invocation).run(check);
  print_text(report::chart_verdict(verdict, whole).to_markdown());
  return exit_for(verdict.status);
}

Exit run_charts_check(const Invocation& invocation) { return run_chart_check(invocation, check_installed_charts); }

verdict::Result check_chart_upgrade(const Invocation& invocation, const install::Workspace& workspace) {
  // What the move breaks is the layer's concern even if it would break without the layer.
  if (workspace.paths().data.empty() && !invocation.tree().data.empty()) return {};

  const charts::Move move{.component = invocation.operands().at(0),
                          .version = invocation.operands().at(1),
                          .from = invocation.text("from"),
                          .chart = invocation.text("chart"),
                          .repository = invocation.text("repository"),
                          .from_chart = invocation.text("from-chart"),
                          .from_repository = invocation.text("from-repository")};
  const charts::Upgrade upgrade(workspace, move);
  charts::Options options;
  if (invocation.has("simulate")) options.simulate_upgrade = upgrade_simulator(invocation, workspace, workspace);
  return with_waived_field(charts::check_upgrade(upgrade, workspace.policy(), options), workspace.policy());
}

Exit run_upgrade(const Invocation& invocation) {
  for (const std::string flag : {"images", "deployer"}) {
    if (invocation.has(flag) && !invocation.has("simulate"))
      fail("usage", place_named("--" + flag), "only a simulation uses this; give --simulate too");
  }
  return run_chart_check(invocation, check_chart_upgrade);
}

verdict::Result pull(const Invocation& invocation, const install::Workspace& workspace) {
  const std::string choice = invocation.text("charts", "upstream");
  if (choice == "stand-ins" || choice.empty())
    fail("bad-flag", invocation.value("charts").where(),
         "stand-ins are not pulled; give 'upstream', or a folder to fill");
  return charts::pull_charts(workspace, tools::require("helm", log_info), choice == "upstream" ? "" : choice, log_info);
}

}  // namespace

Flag charts_flag() {
  return {"charts", "DIR|upstream|stand-ins",
          "Where charts come from (default: the project's stand-ins if it has any, else upstream)"};
}

verdict::Result check_charts(const Invocation& invocation, const install::Workspace& workspace) {
  verdict::Result result{.check = "charts"};
  try {
    result = check_installed_charts(invocation, workspace);
  } catch (const Error& error) {
    if (error.finding().code != "tool-missing") throw;
    result.findings = error.gaps();
    result.summary = error.what();
  }
  result.is_optional = true;

  return result;
}

CheckFunction check_charts_of(const Strings& tried, const std::optional<Strings>& varied) {
  return [tried, varied](const Invocation& invocation, const install::Workspace& workspace) {
    return examine_charts(invocation, workspace, tried, varied);
  };
}

verdict::Verdict check_upgrades(const Checker& checker, bool required, const charts::UpgradeSimulator& simulator) {
  verdict::Terms terms = checker.terms();
  terms.required = required;
  verdict::Result result{.check = "upgrades", .is_optional = true};
  try {
    result = charts::check_upgrades(*checker.base(), checker.workspace(), simulator);
  } catch (const Error& error) {
    result.summary = error.what();
    // Nothing was ever installed from a tree that does not load.
    if (error.kind() == Error::Kind::bad_input) terms.required = false;
    result.findings = as_gaps(error.findings(), Gap::from_outside_the_tree);
  }
  return verdict::conclude(result, terms);
}

report::Document chart_upgrades(const Invocation& invocation, const resolve::Matrix& before,
                                const install::Workspace& after) {
  const std::vector<charts::Move> moves = charts::moves_between(before, after.matrix());
  if (moves.empty()) return {};
  const bool asked = invocation.has("charts");
  const verdict::Terms terms{.paths = after.paths(),
                             .policy = policy::load_policy(after.paths(), invocation.text("policy"))};
  report::Document document;
  Strings left_out;
  for (const charts::Move& move : moves) {
    const std::string name = move.title();
    try {
      const verdict::Result result = charts::check_upgrade(charts::Upgrade(after, move), terms.policy);
      document.add(report::chart_verdict(verdict::conclude(result, terms), invocation.has("all")));
    } catch (const Error& error) {
      left_out.push_back(asked || error.kind() == Error::Kind::bad_input ? fmt::format("{} ({})", name, error.what())
                                                                         : name);
    }
  }
  if (!left_out.empty()) {
    document.paragraph(fmt::format("Not compared: {}.{}", join(left_out, "; "),
                                   asked ? "" : " With --charts upstream, the charts are fetched."));
  }
  return document;
}

ChartImages chart_images(const install::Workspace& workspace, const Strings& recipes) {
  const auto is_wanted = [&](const resolve::Route& route) {
    return recipes.empty() ||
           std::find_first_of(recipes.begin(), recipes.end(), route.named.begin(), route.named.end()) != recipes.end();
  };
  return charts::images_of(install::InstalledTree(workspace, {.takes_route = is_wanted}));
}

Commands charts_commands() {
  const Flags shared =
      verdict_flags() + Flags{charts_flag(),
                              {"kube-version", "VERSION",
                               fmt::format("The Kubernetes version to render for, and to run (default: {})",
                                           tools::kubernetes_version())},
                              {"all", "", "Show everything, cutting nothing short"}};
  const Strings formats = checking_formats();
  return {
      checking_command("charts pull", "Fetch every pinned chart, so that the rest runs offline", pull,
                       {{"charts", "DIR", "Also copy them into this folder, for use with --charts DIR"}}),
      {"charts check", "Check that the charts read and accept what the recipes write", run_charts_check,
       shared + Flags{{"component", "NAME", "Only this component's findings", "", true},
                      {"api-server", "", "Also submit every object to a real API server, as a strict dry run"}},
       formats},
      {"charts upgrade", "Say what moving a component's chart to another version would change", run_upgrade,
       shared +
           Flags{
               {"from", "VERSION", "Only from this version: one of several pins, or one that has already moved"},
               {"chart", "NAME", "Move to a chart of another name"},
               {"repository", "URL", "Move to another repository"},
               {"from-chart", "NAME", "With --from: the old chart's name, if the tree has already moved to another"},
               {"from-repository", "URL", "With --from: the old repository, if the tree has already moved to another"},
               {"simulate", "",
                "Install, upgrade and roll back on a simulated cluster, through the real controllers where their "
                "images can be had"},
               images_flag(),
               {"deployer", "NAME",
                "With --simulate: upgrade the whole recipe, through helm, helmfile, or the real flux or argocd"}},
       formats, "COMPONENT VERSION"}};
}

}  // namespace aicr::cli
