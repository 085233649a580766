#include "harness/report/junit.h"

#include <map>

#include "harness/report/findings.h"

namespace aicr::report {

std::string markup_text(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const char32_t c = take_code_point(text);
    if (c == '&' || c == '<' || c == '>' || c == '"' || c == '\'') {
      escaped += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '"' ? "&quot;" : "&#39;";
    } else {
      // XML cannot hold these at all.
      const bool forbidden = (c < ' ' && c != '\n' && c != '\t') || c == 0xFFFE || c == 0xFFFF;
      append_code_point(escaped, forbidden ? U'\uFFFD' : c);
    }
  }
  return escaped;
}

std::string checks_to_junit(std::string_view suite, const std::vector<verdict::Verdict>& checks) {
  std::map<std::string_view, std::size_t> counts;
  std::string cases;
  for (const verdict::Verdict& check : checks) {
    cases += fmt::format(R"(    <testcase classname="{}" name="{}">)", markup_text(suite), markup_text(check.name));
    if (check.status != Status::passed) {
      const std::string_view element = check.status == Status::failed    ? "failure"
                                       : check.status == Status::skipped ? "skipped"
                                                                         : "error";
      ++counts[element];
      cases += fmt::format(R"(<{0} message="{1}">{2}</{0}>)", element, markup_text(summary_line(check)),
                           markup_text(check.details.empty() ? findings_to_text(check.findings) : check.details));
    } else {
      cases += fmt::format("<system-out>{}</system-out>",
                           markup_text(trim(summary_line(check) + "\n" + not_covered_to_text({check}, true))));
    }
    cases += "</testcase>\n";
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n{}  "
      "</testsuite>\n</testsuites>\n",
      markup_text(suite), checks.size(), counts["failure"], counts["error"], counts["skipped"], cases);
}

}  // namespace aicr::report
