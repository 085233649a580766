// The one table of formats, in which every checking command can report.
#pragma once

#include <functional>

#include "harness/report/check.h"
#include "harness/report/document.h"

namespace aicr::report {

struct Report {
  std::string command;
  std::vector<verdict::Verdict> verdicts;
  Value rules_used{};
  fs::path tree{};  // Its folder.
};

struct Format {
  std::string name;
  std::function<std::string(const Report&)> write;
  bool is_for_people = false;  // Control characters in it are shown, not obeyed.
  bool shows_status = true;    // Else a line on standard error gives it.
};

// The first is the default.
const std::vector<Format>& formats();
Strings format_names();
// The default for a name that is not among them.
const Format& format_named(std::string_view name);

// The table of checks, and the rules that were used.
Document verdicts_document(const Report& report);
// The findings that fail it, the worst first.
Document failures_document(const Report& report);
// A test case for each check. What could not run is an error, never a skip, so that no CI shows it green.
std::string checks_to_junit(const std::string& suite, const std::vector<verdict::Verdict>& checks);

}  // namespace aicr::report
