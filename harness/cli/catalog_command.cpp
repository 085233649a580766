// catalog: print, write or check the page of components.
#include "harness/cli/campaign.h"
#include "harness/cli/checks.h"
#include "harness/cli/output.h"
#include "harness/report/component_catalog.h"
#include "harness/support/yaml/json.h"

namespace aicr::cli {
namespace {

// The one that the policy names, else docs/components.md.
pins::Page standard_page(const Invocation& invocation) {
  const Value named = policy::load_policy(invocation.tree(), invocation.text("policy")).spec["catalog"];
  return {(invocation.tree().project() / named["page"].or_else("docs/components.md").text()).lexically_normal(),
          named["region"].or_else(pins::standard_region).text()};
}

verdict::Result check_page(const Invocation& invocation, const install::Workspace& workspace, const pins::Page& page) {
  const pins::Page standard = standard_page(invocation);
  std::string command = invocation.next_step("catalog --write");
  if (page.path != standard.path) command += " " + shell_quote(page.path.string());
  if (page.region != standard.region) command += " --region " + shell_quote(page.region);
  const pins::Survey survey(workspace, pins::Survey::Faults::become_gaps);
  return pins::compare_page(survey, page, report::catalog_to_markdown(survey), command);
}

Exit print_catalog(const Invocation& invocation) {
  if (!has({"markdown", "text", "json"}, invocation.format()))
    fail("usage", place_named("--format"), "this format is for a result; add --check, or use markdown or json");
  const pins::Survey survey(invocation.workspace());
  print_text(invocation.format() == "json" ? yaml::to_pretty_json(report::catalog_to_value(survey))
                                           : pins::whole_page(report::catalog_to_markdown(survey)));
  return Exit::passed;
}

Exit run_catalog(const Invocation& invocation) {
  const bool uses_file = invocation.has("check") || invocation.has("write");
  const bool names_page = !invocation.operands().empty() || invocation.has("region");
  if ((invocation.has("check") && invocation.has("write")) || (!uses_file && names_page))
    fail("usage", {}, "give either --check or --write with a file; with neither, the catalog is printed");
  if (!uses_file) return print_catalog(invocation);
  pins::Page page = standard_page(invocation);
  if (!invocation.operands().empty()) page.path = invocation.operands().front();
  page.region = invocation.text("region", page.region);
  if (invocation.has("write")) {
    const pins::Survey survey(invocation.workspace());
    return print_checks(invocation,
                        {verdict::conclude(pins::write_page(survey, page, report::catalog_to_markdown(survey)))});
  }
  const auto check = [&](const Invocation&, const install::Workspace& workspace) {
    return check_page(invocation, workspace, page);
  };
  return run_check(invocation, check);
}

}  // namespace

verdict::Result check_catalog(const Invocation& invocation, const install::Workspace& workspace) {
  pins::Page page = standard_page(invocation);
  page.path = workspace.paths().as_it_was(page.path);
  const auto skipped = [](std::string why) {
    return verdict::Result{.check = "catalog", .summary = std::move(why), .is_optional = true};
  };
  // A page that the policy names must be there, and describes the project with its layer.
  if (workspace.policy().spec["catalog"]["page"].exists()) return check_page(invocation, workspace, page);
  if (!pins::holds_catalog(page)) return skipped(fmt::format("the project has no generated {}", page.path.string()));
  if (invocation.has("data")) return skipped(fmt::format("{} describes the tree without --data", page.path.string()));
  return check_page(invocation, workspace, page);
}

Commands catalog_commands() {
  return {{"catalog", "Generate the component catalog in Markdown", run_catalog,
           Flags{{"write", "",
                  "Write it to FILE, or to its marked region (default: the policy's page, else docs/components.md)"},
                 {"region", "NAME",
                  fmt::format("The name in the region's BEGIN and END comments (default: {})", pins::standard_region)},
                 {"check", "", "Fail if FILE is not up to date"}} +
               verdict_flags(),
           checking_formats(), "[FILE]"}};
}

}  // namespace aicr::cli
