#include "harness/support/base/finding.h"

#include <algorithm>
#include <tuple>

#include "harness/support/base/text.h"

namespace aicr {

std::string_view name_of(Severity severity) {
  switch (severity) {
    case Severity::error: return "error";
    case Severity::warning: return "warning";
    case Severity::note: break;
  }
  return "note";
}

void sort_and_merge(Findings& findings) {
  const auto key = [](const Finding& f) {
    return std::make_tuple(f.severity, f.where.file(), f.where.line, std::string_view(f.code),
                           std::string_view(f.message), std::string_view(f.component), std::string_view(f.subject),
                           std::string_view(f.cause));
  };
  std::stable_sort(findings.begin(), findings.end(),
                   [&](const Finding& a, const Finding& b) { return key(a) < key(b); });
  Findings merged;
  for (Finding& finding : findings) {
    if (merged.empty() || key(merged.back()) != key(finding)) {
      merged.push_back(std::move(finding));
    } else {
      append(merged.back().recipes, finding.recipes);
      append(merged.back().other_places, finding.other_places);
      append(merged.back().other_components, finding.other_components);
      append(merged.back().former_names, finding.former_names);
      merged.back().gap = std::max(merged.back().gap, finding.gap);
    }
  }
  for (Finding& finding : merged) sort_unique(finding.recipes);
  findings = std::move(merged);
}

bool has_errors(const Findings& findings) {
  return std::any_of(findings.begin(), findings.end(), [](const Finding& f) { return f.severity == Severity::error; });
}

Finding internal_error(const std::exception& error) {
  return {
      .code = "internal", .message = error.what(), .advice = "if the cause is not on this machine, report it as a bug"};
}

Findings as_gaps(Findings findings, Gap gap) {
  for (Finding& finding : findings) finding.gap = std::max(finding.gap, gap);
  return findings;
}

void fail(Code code, Location where, std::string message) {
  throw Error(Error::Kind::bad_input, {{code, Severity::error, std::move(where), std::move(message)}});
}

void fail_on_errors(Findings findings) {
  std::erase_if(findings, [](const Finding& f) { return f.severity != Severity::error; });
  if (findings.empty()) return;
  sort_and_merge(findings);
  throw Error(Error::Kind::bad_input, std::move(findings));
}

void cannot_run(Code code, std::string message, Location where) {
  throw Error(Error::Kind::could_not_run, {{code, Severity::error, std::move(where), std::move(message)}});
}

}  // namespace aicr
