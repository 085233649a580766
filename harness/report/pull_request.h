// A diff as the description of a pull request, and the runs that cover a change.
#pragma once

#include <string>
#include <vector>

#include "harness/change/diff/runs.h"
#include "harness/report/document.h"

namespace aicr::report {

// "aicr-harness kwok test NAME", quoted as a shell needs it.
std::string command_line(std::string_view command, const Strings& operands);
Document runs_document(const diff::Runs& runs, const std::string& lead = {});
Value runs_to_value(const diff::Runs& runs);

// What others have to say about a change.
struct Remarks {
  Document opening{};  // Under the title.
  Document closing{};  // Between the changes and the runs.
};

Document pull_request(const diff::Diff& diff, const diff::Runs& runs, const Remarks& remarks, bool whole);

}  // namespace aicr::report
