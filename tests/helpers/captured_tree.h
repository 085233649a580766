// A project's tree, resolved and rendered as it stands, with no process.
#pragma once

#include "harness/change/diff/capture.h"
#include "harness/install/workspace.h"
#include "tests/helpers/project.h"

namespace aicr::test {

struct CapturedTree {
  explicit CapturedTree(const Project& project)
      : workspace(project.tree()),
        capture(diff::capture_tree(workspace.catalog(), workspace.matrix(),
                                   scenario::load_scenarios(project.path("scenarios"), "GoldenScenario"))) {}

  install::Workspace workspace;
  diff::Capture capture;
};

}  // namespace aicr::test
