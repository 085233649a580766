#include "harness/cli/authority.h"
#include "harness/cli/checking.h"
#include "harness/cli/output.h"
#include "harness/cli/steps.h"
#include "harness/recipe/engine/aicr.h"
#include "harness/recipe/engine/authority.h"
#include "harness/report/parity_report.h"

namespace aicr::cli {
namespace {

Exit run_parity(const Invocation& invocation) {
  if (invocation.has("engine")) fail("usage", place_named("--engine"), "parity runs both engines; drop this flag");
  tree::TreePaths paths = invocation.tree();
  paths.consult = nullptr;
  paths.on_load = nullptr;
  const tree::Catalog catalog = tree::load_catalog(paths);
  fail_on_errors(resolve::resolve_matrix(catalog).faults());
  const bool passed = invocation.has("pass-tree");
  const auto scenarios = scenario::load_scenarios(invocation.project_path("scenarios", "scenarios"), "GoldenScenario");
  const auto aicr = engine::make_aicr_engine(named_aicr(invocation), catalog.tree,
                                             passed ? engine::TreeSource::passed : engine::TreeSource::built_in);
  const engine::ParityChecker checker(engine::uncompared_authority(aicr, scenarios), scenarios, build_kustomize);
  const engine::Fit fit = engine::fit_rules(paths, checker, {.names = invocation.operands()});
  const report::ParityView view{paths.rule_choices, passed, invocation.has("all")};
  return print_checks(invocation, {verdict::conclude(report::parity_result(fit, view))});
}

}  // namespace

Commands parity_commands() {
  return {{"parity",
           "Compare recipes and bundles with those of the real aicr (AICR_BIN, or --aicr BINARY)",
           run_parity,
           {{"pass-tree", "", "Hand aicr this tree instead of using the one that it was built with"},
            {"scenarios", "DIR", "The golden scenarios, which give deployers and flags (default: the project's)"},
            {"all", "", "Show every difference in full"}},
           checking_formats(),
           "[NAME...]"}};
}

}  // namespace aicr::cli
