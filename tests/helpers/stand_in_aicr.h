// A script that stands in for aicr: it runs the harness on a tree of its own, as aicr has the one that it was built
// with.
#pragma once

#include <gtest/gtest.h>

#include "tests/helpers/project.h"

namespace aicr::test {

class StandInAicr : public testing::Test, protected Project {
 protected:
  void SetUp() override;

  // `before` and `after` are shell commands. In `before`, $tree is the tree that it reads. In `after`, $out is the
  // bundle's folder, if there is one.
  void build(std::string_view before, std::string_view after = "") const;
  process::Result with_aicr(const std::string& line) const;
  process::Result with_aicr_bin(const std::string& line) const;
  // The arguments of each run since this was last asked.
  Strings take_calls() const;
};

}  // namespace aicr::test
