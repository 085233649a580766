#include "harness/checks/charts/examination.h"

#include "harness/checks/charts/health_checks.h"
#include "harness/checks/charts/install_order.h"
#include "harness/checks/charts/rules.h"
#include "harness/support/yaml/reader.h"

namespace aicr::charts {

const Value& facts() {
  static const Value content = yaml::read_builtin("harness/checks/charts/data/facts.yaml");
  return content;
}

void Examination::add(const Examination& other) {
  append(findings, other.findings);
  append(counts, other.counts);
  for (const std::string& line : other.basis) add_once(basis, line);
  install_orders = install_orders.or_else(other.install_orders);
}

Examination examine(const InstalledTree& installed, const KeyVerdicts& keys, const Value& project_floor) {
  Examination all = apply_rules(installed, keys, project_floor);
  all.add(examine_install_order(installed));
  all.add(examine_health_checks(installed));
  sort_and_merge(all.findings);
  return all;
}

}  // namespace aicr::charts
