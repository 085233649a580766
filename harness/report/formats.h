// The one table of formats, in which every checking command can report.
#pragma once

#include <functional>

#include "harness/report/check.h"

namespace aicr::report {

struct Report {
  std::string command;
  std::vector<verdict::Verdict> verdicts;
  Value rules_used{};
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

// The two parts of the Markdown format.
std::string verdicts_to_markdown(const Report& report);
std::string findings_to_markdown_list(const Report& report);
std::string not_covered_to_markdown(const std::vector<verdict::Verdict>& checks);

}  // namespace aicr::report
