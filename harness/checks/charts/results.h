// The chart checks as whole checks: findings, gaps and basis.
#pragma once

#include <optional>

#include "harness/checks/charts/upgrade.h"
#include "harness/kube/cluster/cluster.h"
#include "harness/verdict/conclude/result.h"
#include "harness/verdict/policy/policy.h"

namespace aicr::charts {

// What a cluster has shown of one pair's upgrade and rollback.
struct SimulatedUpgrade {
  Findings findings{};
  std::string recipe{};     // In which it has run, if it has.
  bool has_failed = false;  // A step has stopped.
  bool is_real = false;     // Some controller or hook ran from its image.
  Strings basis{};
  Strings not_covered{};
};
using UpgradeSimulator = std::function<SimulatedUpgrade(const Pair&)>;

struct Options {
  std::optional<cluster::Provider> clusters{};  // For the dry run.
  UpgradeSimulator simulate_upgrade{};
  std::optional<Strings> tried_components{};   // Those whose values are tried out; by default all.
  std::optional<Strings> varied_components{};  // Those that are bundled with further flags; likewise.
  bool is_of_earlier_tree = false;             // It is only compared with.
  std::string pull_command{};                  // What to run if charts are missing and nothing may be pulled.
};

// Whether the charts read and accept what the recipes write.
verdict::Result check_rendered(const InstalledTree& installed, const policy::Policy& policy,
                               const Options& options = {});
// What an upgrade from one tree's recipes to those that another gives the same queries would change or break.
verdict::Result check_upgrades(const install::Workspace& before, const install::Workspace& after,
                               const UpgradeSimulator& simulator = {});
// What the move would change or break. It is named after the move.
verdict::Result check_upgrade(const Upgrade& upgrade, const policy::Policy& policy, const Options& options = {});

}  // namespace aicr::charts
