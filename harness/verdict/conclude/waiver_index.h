// Finds the waivers of a finding without trying every one.
#pragma once

#include <map>

#include "harness/verdict/policy/policy.h"

namespace aicr::verdict {

class WaiverIndex {
 public:
  // They must outlive it.
  explicit WaiverIndex(const std::vector<policy::Waiver>& waivers);

  // Those that cover it, in the order written.
  std::vector<const policy::Waiver*> covering(const Finding& finding) const;

 private:
  // By code and subject. The subject is empty where it is a pattern.
  std::multimap<std::pair<std::string_view, std::string_view>, const policy::Waiver*> waivers_;
};

}  // namespace aicr::verdict
