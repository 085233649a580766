// The values of two versions of a chart against what the tree sets.
#pragma once

#include "harness/checks/charts/unread_keys.h"

namespace aicr::charts {

class ValuesComparison {
 public:
  ValuesComparison(helm::Content before, helm::Content after);

  // For a key that only the old chart read.
  Finding dropped(const UnreadKey& key) const;
  // Changed defaults, and the overrides that they touch. `others` are the values of all the component's installs.
  void compare(const InstalledComponent& install, const Value& values, const Values& others, Findings& findings) const;

 private:
  void judge_override(const InstalledComponent& install, const yaml::Path& path, const Value& values,
                      const Values& others, Findings& findings) const;

  ChartKeys before_;
  ChartKeys after_;
  Paths new_keys_;
};

}  // namespace aicr::charts
