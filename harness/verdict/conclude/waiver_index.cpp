#include "harness/verdict/conclude/waiver_index.h"

#include <algorithm>

namespace aicr::verdict {

WaiverIndex::WaiverIndex(const std::vector<policy::Waiver>& waivers) {
  for (const policy::Waiver& waiver : waivers) {
    const std::string_view subject = waiver.subject;
    waivers_.insert({{waiver.code, contains(subject, "*") ? std::string_view() : subject}, &waiver});
  }
}

std::vector<const policy::Waiver*> WaiverIndex::covering(const Finding& finding) const {
  std::vector<const policy::Waiver*> found;
  const auto add = [&](std::string_view code, std::string_view own_subject) {
    for (const std::string_view subject : {own_subject, std::string_view()}) {
      for (auto [at, last] = waivers_.equal_range({code, subject}); at != last; ++at) found.push_back(at->second);
    }
  };
  add(finding.code, finding.subject);
  add(finding.code, finding.group.subject);
  for (const FindingName& former : finding.former_names) add(former.code, former.subject);
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  std::erase_if(found, [&](const policy::Waiver* waiver) { return !waiver->covers(finding); });
  return found;
}

}  // namespace aicr::verdict
