#include "harness/report/findings.h"

#include <map>

#include "harness/recipe/resolve/matrix.h"
#include "harness/support/base/wording.h"

namespace aicr::report {
namespace {

constexpr std::size_t widest_line = 140;

std::string excerpt(const Location& where) {
  const std::string line = replace_all(where.line_text(), "\t", " ");
  if (trim(line).empty()) return "";
  const std::size_t column = where.column > 0 ? where.column - 1 : line.find_first_not_of(' ');
  std::string text = fmt::format("{:6} | {}\n", where.line, shorten(line, widest_line));
  if (column >= std::min(line.size(), widest_line)) return text;
  const std::size_t characters = count_code_points(std::string_view(line).substr(0, column));
  return text + fmt::format("{:6} | {}^\n", "", std::string(characters, ' '));
}

Strings places_of(const Finding& finding) {
  Strings places;
  for (const Location& place : finding.other_places) places.push_back(place.str());
  return places;
}

Value place_to_value(const Location& where) {
  return Value::map({{"file", where.known() ? Value(where.file()) : Value::null()},
                     {"line", where.line > 0 ? Value::count(where.line) : Value::null()},
                     {"column", where.column > 0 ? Value::count(where.column) : Value::null()}});
}

}  // namespace

std::string finding_to_text(const Finding& finding) {
  const std::string place = finding.where.known() ? finding.where.str() + ": " : "";
  std::string text = fmt::format("{}{}: {} [{}]\n", place, name_of(finding.severity),
                                 replace_all(finding.text(), "\n", " "), finding.code);
  text += excerpt(finding.where);
  if (!finding.other_places.empty()) text += fmt::format("{:6} = also at {}\n", "", some_of(places_of(finding)));
  if (!finding.recipes.empty())
    text += fmt::format("{:6} = reaches {}: {}\n", "", count_of(finding.recipes.size(), "named recipe"),
                        some_of(finding.recipes));
  return text;
}

std::string findings_to_text(const Findings& findings, std::size_t most) {
  // Those that are sure to be cut stay empty.
  Strings shown(findings.size());
  for (std::size_t i = 0; i < findings.size() && i <= most; ++i)
    shown[i] = without_suffix(finding_to_text(findings[i]), "\n");
  return shown.empty() ? "" : join(cut_short(shown, most, "--format json lists them all"), "\n") + "\n";
}

Strings finding_lines(const Findings& findings) {
  Strings lines;
  for (const Finding& finding : findings) {
    const std::string place = finding.where.known() ? finding.where.str() + ": " : "";
    lines.push_back(fmt::format("{}{} ({})", place, finding.text(), finding.code));
  }
  return lines;
}

Value findings_to_value(const Findings& findings) {
  Values items;
  for (const Finding& finding : findings) {
    Values places;
    for (const Location& place : finding.other_places) places.push_back(place_to_value(place));
    Entries fields = place_to_value(finding.where).entries();
    append(fields, {{"code", finding.code.str()},
                    {"severity", name_of(finding.severity)},
                    {"message", finding.text()},
                    {"component", Value(finding.component).or_absent()},
                    {"subject", Value(finding.subject).or_absent()},
                    {"subjects", Value::strings(finding.group.members).or_absent()},
                    {"cause", Value(finding.cause).or_absent()},
                    {"advice", Value(finding.advice).or_absent()},
                    {"otherPlaces", Value::list(std::move(places)).or_absent()},
                    {"recipes", Value::strings(resolve::named_among(finding.recipes))}});
    items.push_back(Value::map(std::move(fields)));
  }
  return Value::list(std::move(items));
}

}  // namespace aicr::report
