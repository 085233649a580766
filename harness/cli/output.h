// All printing: results to standard output, logs to standard error.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/cli/command.h"
#include "harness/report/check.h"

namespace aicr::cli {

// A recipe that is to be bundled: byte for byte. All the others hide the credentials in URLs.
void print_verbatim(std::string_view text);
// For programs.
void print_data(std::string_view text);
void save_report(const fs::path& path, std::string_view text);
// For people: control characters and workflow commands from a user's files are shown, not obeyed.
void print_text(std::string_view text);
void print_to_stderr(std::string_view text);

// As `print_text` would show it. Workflow commands stay in a text that `holds_commands` of the harness's own.
std::string printable(std::string_view whole, bool holds_commands = false);
// A report to print or save, with that done to it if its format is for people.
std::string safe_in(const std::string& format, std::string text);

// With `verbose`, the log also gets what the lower layers tell of their activity.
void start_logging(bool verbose);
void log_info(std::string_view message);
void log_debug(std::string_view message);
void log_warnings(Findings warnings);

Exit exit_for(verdict::Status status);
// In one of report::formats.
Exit print_checks(const Invocation& invocation, const std::vector<verdict::Verdict>& checks);
// `invocation` is null if the arguments were unusable.
Exit print_error(const std::string& command, const Error& error, const std::string& format,
                 const Invocation* invocation);

}  // namespace aicr::cli
