// The one user of spdlog.
#include "harness/cli/output.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <cstdio>

#include "harness/cli/status_line.h"
#include "harness/report/findings.h"
#include "harness/report/formats.h"
#include "harness/support/base/activity.h"
#include "harness/support/base/credentials.h"
#include "harness/support/yaml/json.h"

namespace aicr::cli {
namespace {

spdlog::logger& logger() {
  static spdlog::logger instance("aicr-harness", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  return instance;
}

void log_at(spdlog::level::level_enum level, std::string_view message) {
  if (!logger().should_log(level)) return;
  const auto erased = StatusLine::erase();
  logger().log(level, spdlog::string_view_t(printable(message)));
}

// GitHub Actions obeys a line that begins with `::`, after any blanks, and one that holds `##[`.
bool is_workflow_command(std::string_view rest, bool starts_line) {
  return (starts_line && rest.starts_with("::")) || rest.starts_with("##[");
}

bool is_blank(char32_t c) {
  return c == ' ' || c == '\t' || c == 0xA0 || c == 0x1680 || (c >= 0x2000 && c <= 0x205F) || c == 0x3000;
}

// Also for a command that has no tree, or that could not find it.
fs::path tree_folder(const Invocation* invocation) {
  const fs::path named = invocation != nullptr ? invocation->text("recipes", ".") : ".";
  return is_file(named / "registry.yaml") ? named : named / "recipes";
}

Exit print_report(const std::vector<verdict::Verdict>& checks, const std::string& format,
                  const Invocation* invocation) {
  const report::Format& chosen = report::format_named(format);
  const report::Report report{checks.size() == 1 ? checks.front().name : "aicr-harness", checks,
                              invocation != nullptr ? invocation->rules_used().take() : Value(),
                              tree_folder(invocation)};
  print_data(safe_in(chosen.name, chosen.write(report)));
  if (!chosen.shows_status) {
    for (const verdict::Verdict& each : checks)
      log_info(fmt::format("{} {}: {}", each.name, name_of(each.status), verdict::summary_line(each)));
    if (report.rules_used.exists()) log_info(trim(report::rules_to_line(report.rules_used)));
  }
  return exit_for(verdict::overall_status(checks));
}

}  // namespace

std::string printable(std::string_view whole, bool holds_commands) {
  const std::string masked = without_credentials(whole);
  std::string_view text = masked;
  std::string shown;
  for (bool starts_line = true; !text.empty();) {
    const bool would_be_obeyed = !holds_commands && is_workflow_command(text, starts_line);
    const char32_t c = take_code_point(text);
    if (would_be_obeyed || (c < ' ' && c != '\n' && c != '\t') || (c >= 0x7F && c < 0xA0)) {
      shown += fmt::format("\\x{:02x}", static_cast<std::uint32_t>(c));
    } else {
      append_code_point(shown, c);
    }
    starts_line = c == '\n' || (starts_line && is_blank(c));
  }
  return shown;
}

void print_verbatim(std::string_view text) {
  const auto erased = StatusLine::erase();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    cannot_run("write-failed", "cannot write to standard output; check where it leads and the free space there");
  }
}

void print_data(std::string_view text) { print_verbatim(without_credentials(text)); }

void save_report(const fs::path& path, std::string_view text) {
  const auto erased = StatusLine::erase();  // The path may lead to the terminal.
  write_output(path, without_credentials(text));
}

void print_text(std::string_view text) { print_verbatim(printable(text)); }

std::string safe_in(const std::string& format, std::string text) {
  const bool is_for_people = has(report::format_names(), format) && report::format_named(format).is_for_people;
  return is_for_people ? printable(text, format == "github") : std::move(text);
}

void print_to_stderr(std::string_view text) {
  const auto erased = StatusLine::erase();
  std::fputs(printable(text).c_str(), stderr);
}

void start_logging(bool verbose) {
  logger().set_pattern(verbose ? "%T.%e %v" : "%v");
  logger().set_level(verbose ? spdlog::level::debug : spdlog::level::info);
  activity::set_logger(verbose ? log_debug : nullptr);
}

void log_info(std::string_view message) { log_at(spdlog::level::info, message); }
void log_debug(std::string_view message) { log_at(spdlog::level::debug, message); }

void log_warnings(Findings warnings) {
  sort_and_merge(warnings);
  for (const Finding& warning : warnings) log_at(spdlog::level::warn, "warning: " + warning.message);
}

Exit exit_for(verdict::Status status) {
  switch (status) {
    case verdict::Status::passed: return Exit::passed;
    case verdict::Status::failed: return Exit::failed;
    case verdict::Status::bad_input: return Exit::bad_input;
    default: return Exit::could_not_run;
  }
}

Exit print_checks(const Invocation& invocation, const std::vector<verdict::Verdict>& checks) {
  return print_report(checks, invocation.format(), &invocation);
}

Exit print_error(const std::string& command, const Error& error, const std::string& format,
                 const Invocation* invocation) {
  const verdict::Verdict stopped = verdict::conclude(command, error);
  print_to_stderr(report::findings_to_text(stopped.findings));
  // For a tool that reads standard output, what stops the run is a finding too.
  const bool is_for_tools = has({"json", "junit", "sarif", "github"}, format);
  if (is_for_tools && std::ferror(stdout) == 0) print_report({stopped}, format, invocation);
  return exit_for(stopped.status);
}

}  // namespace aicr::cli
