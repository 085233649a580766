#include "harness/report/golden_report.h"

#include <algorithm>

#include "harness/report/diff_report.h"
#include "harness/support/base/wording.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::report {
namespace {

verdict::Result goldens_result(const diff::Capture& capture) {
  verdict::Result result = render_result(capture);
  result.check = "goldens";
  append(result.counts,
         {{"queries", Value::count(capture.axes.size() - 1)}, {"recipes", Value::count(capture.recipe_count)}});
  return result;
}

void add_files(verdict::Result& result, const golden::Store& store, const Strings& paths, Code code) {
  const std::string_view state = after_last(code, '-');
  if (paths.empty()) return;
  result.details += fmt::format("{}{} {}: {}\n", result.details.empty() ? "" : "\n", count_of(paths.size(), "golden"),
                                state, some_of(paths));
  for (const std::string& path : paths) {
    result.findings.push_back({.code = code,
                               .where = place_named(store.folder() / path),
                               .message = fmt::format("the golden {} is {}", path, state),
                               .advice = "run `aicr-harness golden update`"});
  }
}

void mention_gaps(verdict::Result& result, std::string_view fate) {
  if (std::ranges::none_of(result.findings, codes::is_gap)) return;
  result.summary += fmt::format("; the goldens of recipes that do not render {}", fate);
}

}  // namespace

verdict::Result render_result(const diff::Capture& capture) {
  Findings faults = as_gaps(capture.faults);
  for (Finding& fault : faults) {
    if (codes::is_refusal(fault) && fault.advice.empty())
      fault.advice = "if this refusal is meant, record it with `aicr-harness baseline update`";
  }
  return {.check = "render",
          .summary = fmt::format("{} under the scenarios {}", count_of(capture.bundle_count, "bundle"),
                                 some_of(capture.scenarios)),
          .examined = capture.bundle_count,
          .counts = {{"bundles", Value::count(capture.bundle_count)}},
          .findings = faults,
          .needs_sound_tree = true};
}

verdict::Result comparison_result(const golden::Store& store, const diff::Capture& capture, const GoldenSteps& steps,
                                  bool whole) {
  verdict::Result result = goldens_result(capture);
  if (capture.bundle_count == 0 && !capture.faults.empty()) {
    result.summary = "no recipe renders, so nothing was compared";
    return result;
  }
  const golden::Comparison comparison = store.compare(capture);
  result.counts.push_back({"goldens", Value::count(comparison.files - comparison.missing.size())});
  result.extra = diff_to_fields(comparison.diff);
  if (comparison.passed()) {
    result.summary = fmt::format("{} in {} match {} of {}", count_of(comparison.files, "file"), store.folder().string(),
                                 count_of(capture.bundle_count, "bundle"), count_of(capture.recipe_count, "recipe"));
  } else if (!comparison.has_goldens()) {
    result.summary = "nothing to compare with";
    result.findings.push_back(
        {.code = "golden-missing",
         .where = place_named(store.folder() / golden::queries_file),
         .message = "there are no goldens yet",
         .advice = fmt::format("write them with `{}`, or name their folder with --golden", steps.update)});
  } else {
    append(result.findings, diff_to_findings(comparison.diff, "golden-changed", Severity::error));
    result.details = diff_to_text(comparison.diff, whole);
    add_files(result, store, comparison.missing, "golden-missing");
    add_files(result, store, comparison.orphaned, "golden-orphaned");
    result.summary = comparison.diff.empty() ? fmt::format("files are missing or orphaned; run `{}`", steps.update)
                                             : fmt::format("{}; if meant, accept with `{}` or `golden update`",
                                                           diff_summary(comparison.diff), steps.review);
  }
  mention_gaps(result, "were not compared");
  return result;
}

verdict::Result update_result(const golden::Store& store, const diff::Capture& capture, const golden::Update& update,
                              const std::string& outcome) {
  verdict::Result result = goldens_result(capture);
  result.summary = fmt::format("{} is up to date", store.folder().string());
  if (!update.written.empty() || !update.removed.empty()) {
    result.summary =
        fmt::format("{}wrote {} and removed {} in {}; commit them with the change", outcome,
                    count_of(update.written.size(), "file"), update.removed.size(), store.folder().string());
  }
  if (capture.bundle_count == 0) result.summary = "nothing was written";
  result.extra = {{"written", Value::strings(update.written)}, {"removed", Value::strings(update.removed)}};
  mention_gaps(result, "stay as they were");
  return result;
}

}  // namespace aicr::report
