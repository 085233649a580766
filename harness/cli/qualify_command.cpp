#include "harness/base/wording.h"
#include "harness/cli/output.h"
#include "harness/cli/steps.h"
#include "harness/report/matrix_report.h"

namespace aicr::cli {
namespace {

using report::Check;
using report::Status;

// A check that throws is a result like any other, and the rest still run.
template <typename Run>
bool attempt(std::vector<Check>& checks, const std::string& name, const Run& run) {
  try {
    checks.push_back(run());
    return true;
  } catch (const Error& error) {
    checks.push_back(report::check_from(name, error));
    return false;
  }
}

Exit run_qualify(const Invocation& invocation) {
  std::vector<Check> checks;
  catalog::Catalog catalog;
  resolve::Matrix matrix;
  diff::Capture capture;
  const auto resolve_all = [&] {
    catalog = catalog::load_catalog(invocation.tree());
    matrix = resolve::resolve_matrix(catalog);
    fail_on_errors(matrix.faults());
    return Check{"resolve",
                 Status::passed,
                 report::matrix_summary(matrix),
                 {},
                 {{"queries", Value::count(matrix.query_count())}}};
  };
  const auto render_all = [&] {
    capture = capture_with_scenarios(invocation, catalog, matrix);
    return Check{
        "render",
        Status::passed,
        fmt::format("{} under the scenarios {}", count_of(capture.bundle_count, "bundle"), some_of(capture.scenarios)),
        {},
        {{"bundles", Value::count(capture.bundle_count)}}};
  };
  if (attempt(checks, "resolve", resolve_all) && attempt(checks, "render", render_all)) {
    attempt(checks, "goldens", [&] { return check_goldens(invocation, capture); });
  } else {
    checks.push_back({"goldens", Status::skipped, "the tree must resolve and render first"});
  }
  return print_checks(checks, invocation.format());
}

Commands commands() { return {{"qualify", "Run every check that needs no cluster", run_qualify, golden_flags()}}; }

const Registration registration(10, commands);

}  // namespace

}  // namespace aicr::cli
