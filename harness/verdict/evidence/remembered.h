// The findings of costly work that needs no cluster, kept until anything that they rest on changes.
#pragma once

#include <functional>

#include "harness/recipe/tree/tree.h"

namespace aicr::evidence {

struct Outcome {
  Findings findings{};
  Value data{};  // Whatever else the work gave. Its lines are not kept.
};
using Outcomes = std::vector<Outcome>;

// What `work` gives, kept under `key`. It is done again if a file at which a finding points has changed.
Outcomes remembered(const std::string& key, const std::function<Outcomes()>& work);

// The same for a tree that is only compared with. A comparison needs no line, so these hold in any checkout.
Findings earlier_findings(const std::string& key, const tree::TreePaths& paths, const std::function<Findings()>& find);

}  // namespace aicr::evidence
