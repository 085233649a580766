#include "harness/verdict/baseline/baseline.h"

#include <algorithm>
#include <set>

#include "harness/support/base/wording.h"
#include "harness/support/yaml/layout.h"
#include "harness/support/yaml/reader.h"
#include "harness/support/yaml/schema.h"
#include "harness/support/yaml/writer.h"
#include "harness/verdict/codes/codes.h"
#include "harness/verdict/reach/conditions.h"

namespace aicr::baseline {
namespace {

constexpr std::string_view heading =
    "# Findings that this project already had. They are counted, and only new ones fail a check.\n"
    "# `aicr-harness baseline update` writes this file. Remove an entry once its fault is mended.\n";

Entry entry_from(const std::string& check, const Value& written) {
  const std::optional<Severity> severity = codes::severity_named(written["severity"].or_else("error").text());
  if (!severity) {
    fail("bad-baseline", written["severity"].where(),
         fmt::format("'{}' is not a severity; write error or warning", written["severity"].text()));
  }
  if (written["when"].exists()) reach::require_condition(written["when"], "bad-baseline");
  return {check,
          {written["code"].text(), written["component"].text(), written["subject"].text(), written["file"].text()},
          *severity,
          written["code"].where(),
          written["cause"].text(),
          written["when"]};
}

std::string entry_text(const Entry& entry) {
  const Identity& identity = entry.identity;
  Entries fields;
  const auto add = [&](const std::string& key, std::string_view text) {
    if (!text.empty()) fields.push_back({key, text});
  };
  add("code", identity.code);
  add("component", identity.component);
  add("subject", identity.subject);
  add("file", identity.file);
  add("cause", entry.cause);
  if (entry.severity != Severity::error) add("severity", name_of(entry.severity));
  if (!entry.lacks_reach()) fields.push_back({"when", entry.when});
  return yaml::item_text(fields, 4);
}

}  // namespace

std::string Identity::str() const {
  Strings parts{component, subject, file};
  std::erase(parts, "");
  return parts.empty() ? code : fmt::format("{} ({})", code, join(parts, ", "));
}

Identity identity_of(const Finding& finding, const tree::TreePaths& paths) {
  return {finding.code.str(), finding.component, finding.subject,
          finding.subject.empty() ? paths.portable_name(finding.where.file()) : ""};
}

void record(Baseline& baseline, const std::string& check, const Baseline& entries, bool whole) {
  std::set<Identity> renewed;
  for (const Entry& entry : entries) renewed.insert(entry.identity);
  std::erase_if(baseline,
                [&](const Entry& old) { return old.check == check && (whole || renewed.contains(old.identity)); });
  append(baseline, entries);
}

void remove_repeats(Baseline& baseline) {
  std::ranges::sort(baseline, [](const Entry& a, const Entry& b) {
    return std::tie(a.identity, a.cause, a.severity, a.check) < std::tie(b.identity, b.cause, b.severity, b.check);
  });
  const auto is_repeat = [](const Entry& a, const Entry& b) {
    return a.identity == b.identity && a.cause == b.cause && a.when == b.when && !a.identity.subject.empty();
  };
  baseline.erase(std::unique(baseline.begin(), baseline.end(), is_repeat), baseline.end());
}

Baseline load_baseline(const fs::path& file) {
  if (!is_file(file)) return {};
  static const Value schema = yaml::read_builtin("harness/verdict/baseline/data/schema.yaml");
  const SourcePtr source = read_source(file);
  Location line{source, 0, 1};
  for (const std::string& text : split_lines(source->text)) {
    ++line.line;
    if (text.starts_with("<<<<<<< "))
      fail("bad-baseline", line,
           "a merge conflict is left here; keep the entries of both sides, and remove its markers");
  }
  const Value written = yaml::read_document(source);
  yaml::require_header(written.where().known() ? written : Value::map({}, {source, 1, 1}), "Baseline");
  const Value document = yaml::conform_strictly(written, schema, "Baseline");
  Baseline baseline;
  for (const yaml::Entry& check : document["findings"].entries()) {
    for (const Value& entry : check.value.items()) baseline.push_back(entry_from(check.key, entry));
  }
  return baseline;
}

std::string to_text(Baseline baseline, std::string_view preamble) {
  std::sort(baseline.begin(), baseline.end(), [](const Entry& a, const Entry& b) {
    return std::tie(a.check, a.identity, a.cause, a.severity) < std::tie(b.check, b.identity, b.cause, b.severity);
  });
  std::string text = yaml::preamble_with(preamble, heading);
  text += fmt::format("apiVersion: {}\nkind: Baseline\nfindings:{}\n", yaml::own_api_version,
                      baseline.empty() ? " {}" : "");
  for (std::size_t i = 0; i < baseline.size(); ++i) {
    if (i == 0 || baseline[i].check != baseline[i - 1].check)
      text += fmt::format("  {}:\n", yaml::to_inline(baseline[i].check));
    text += entry_text(baseline[i]);
  }
  return text;
}

}  // namespace aicr::baseline
