#include "harness/report/news.h"

#include <algorithm>
#include <map>

#include "harness/report/causes.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::report {
namespace {

using EarlierFindings = std::multimap<baseline::Identity, Finding>;

EarlierFindings findings_in(const Value& report, const tree::TreePaths& paths) {
  if (!report["findings"].is_list() || !report["checks"].is_list())
    fail("usage", report.where(), "this is no report of the harness's; give a file that `qualify --json` wrote");
  EarlierFindings earlier;
  for (const char* list : {"findings", "alreadyInBaseline"}) {
    for (const Value& item : report[list].items()) {
      const std::optional<Code> code = Code::named(item["code"].text());
      if (!code) continue;
      const Finding finding{.code = *code,
                            .severity = codes::severity_named(item["severity"].text()).value_or(Severity::error),
                            .where = item["file"].is_string() ? place_named(item["file"].text()) : Location(),
                            .message = item["message"].text(),
                            .recipes = item["recipes"].item_texts(),
                            .component = item["component"].text(),
                            .subject = item["subject"].text()};
      if (finding.severity != Severity::note) earlier.emplace(baseline::identity_of(finding, paths), finding);
    }
  }
  return earlier;
}

// Removes the earlier finding that this one is. False if there is none, or it was less severe.
bool take(EarlierFindings& earlier, const Finding& finding, const tree::TreePaths& paths) {
  const auto found = earlier.find(baseline::identity_of(finding, paths));
  if (found == earlier.end()) return false;
  const bool was_as_severe = found->second.severity <= finding.severity;
  earlier.erase(found);
  return was_as_severe;
}

// A finding that is gone because its check did not run in full is not mended.
bool was_looked_for(const Finding& finding, const std::vector<verdict::Verdict>& checks) {
  const std::string& owner = codes::table()[finding.code]["owner"].text();
  return std::none_of(checks.begin(), checks.end(), [&](const verdict::Verdict& check) {
    const bool concluded = check.status == verdict::Status::passed || check.status == verdict::Status::failed;
    return check.name == owner && (!concluded || !check.gaps.empty());
  });
}

void compare_with(News& news, const std::vector<verdict::Verdict>& checks, const Value& previous,
                  const tree::TreePaths& paths) {
  EarlierFindings earlier = findings_in(previous, paths);
  news.since = "the previous report";
  news.mended.clear();
  for (const Finding& finding : std::exchange(news.fresh, {}))
    (take(earlier, finding, paths) ? news.standing : news.fresh).push_back(finding);
  for (const Finding& finding : news.known) take(earlier, finding, paths);
  // Two checks may have reported one finding, and a waived one is not mended.
  for (const verdict::Verdict& check : checks) {
    for (const Findings* found : {&check.findings, &check.known}) {
      for (const Finding& finding : *found) earlier.erase(baseline::identity_of(finding, paths));
    }
    for (const policy::Waived& waived : check.waived) earlier.erase(baseline::identity_of(waived.finding, paths));
  }
  for (const auto& gone : earlier) {
    if (was_looked_for(gone.second, checks)) news.mended.push_back(gone.second);
  }
}

}  // namespace

News news_of(const std::vector<verdict::Verdict>& checks, const Value& previous, const tree::TreePaths& paths) {
  News news;
  for (const verdict::Verdict& check : checks) {
    append(news.known, check.known);
    for (const Finding& finding : check.findings)
      (finding.code == "baseline-mended" ? news.mended : news.fresh).push_back(finding);
  }
  news.fresh = once_each(std::move(news.fresh));
  news.known = once_each(std::move(news.known));
  if (!news.known.empty() || !news.mended.empty()) news.since = "the baseline";
  if (previous.exists()) compare_with(news, checks, previous, paths);
  return news;
}

}  // namespace aicr::report
