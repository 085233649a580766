#include "harness/verdict/codes/codes.h"

#include <map>

#include "harness/support/base/builtin.h"
#include "harness/support/yaml/reader.h"

namespace aicr::codes {

const Value& table() {
  static const Value all = [] {
    Entries entries;
    for (const SourcePtr& source : builtin_sources_under("harness/verdict/codes/data/")) {
      // A command with many codes has several files, such as charts.yaml and charts.order.yaml.
      const std::string owner = split(after_last(source->path, '/'), '.').front();
      const Value owned = yaml::read_document(source);
      for (const Entry& code : owned.entries()) {
        const Value kind = code.value["kind"].or_else("fault");
        entries.push_back(
            {code.key,
             code.value.with("owner", owner).with("kind", kind).with("waivable", Value::boolean(kind == "fault"))});
      }
    }
    return Value::map(std::move(entries));
  }();
  return all;
}

Kind kind_of(std::string_view code) {
  static const std::map<std::string, Kind> kinds{{"fault", Kind::fault},
                                                 {"failure", Kind::failure},
                                                 {"gap", Kind::gap},
                                                 {"limit", Kind::limit},
                                                 {"input", Kind::input}};
  const auto found = kinds.find(table()[code]["kind"].text());
  return found == kinds.end() ? Kind::blocker : found->second;
}

Severity severity_of(std::string_view code) {
  return severity_named(table()[code]["severity"].text()).value_or(Severity::error);
}

Strings reported_by(std::string_view check) {
  Strings reported;
  for (const Entry& code : table().entries()) {
    if (!has({code.value["owner"].text(), code.value["alsoFrom"].text()}, check)) continue;
    reported.push_back(code.key);
    if (check == "lint") append(reported, code.value["formerly"].item_texts());
  }
  return reported;
}

std::string current_name(std::string_view code) {
  for (const Entry& each : table().entries()) {
    if (has(each.value["formerly"].item_texts(), code)) return each.key;
  }
  return std::string(code);
}

bool is_gap(const Finding& finding) {
  if (finding.gap != Gap::none) return true;
  const Kind kind = kind_of(finding.code);
  return finding.severity == Severity::error && (kind == Kind::gap || kind == Kind::blocker || is_refusal(finding));
}

bool is_outside_gap(const Finding& finding) {
  return is_gap(finding) && (finding.gap == Gap::from_outside_the_tree || kind_of(finding.code) == Kind::gap);
}

bool is_refusal(const Finding& finding) {
  return table()[finding.code]["refusal"].is_true() &&
         (finding.severity == Severity::error || finding.gap != Gap::none);
}

bool is_only_when_new(std::string_view code) { return table()[code]["onlyWhenNew"].is_true(); }

Finding rated(Finding finding) {
  finding.severity = severity_of(finding.code);
  return finding;
}

std::optional<Severity> severity_named(std::string_view name) {
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    if (name_of(severity) == name) return severity;
  }
  return std::nullopt;
}

}  // namespace aicr::codes
