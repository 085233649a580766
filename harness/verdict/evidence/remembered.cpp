#include "harness/verdict/evidence/remembered.h"

#include <algorithm>

#include "harness/support/base/activity.h"
#include "harness/support/base/hash.h"
#include "harness/support/base/parallel.h"
#include "harness/support/cache/disk_cache.h"
#include "harness/support/yaml/json.h"

namespace aicr::evidence {
namespace {

// Null if it cannot be read.
SourcePtr file_at(const std::string& path) {
  try {
    return is_file(path) ? read_source(path) : nullptr;
  } catch (const Error&) {
    return nullptr;
  }
}

// An entry has a line of JSON for each outcome, and then one for the sources at which their findings point.
class EntryWriter {
 public:
  std::string text_of(const Outcomes& outcomes) {
    std::string text;
    for (const Outcome& outcome : outcomes) {
      Values findings;
      for (const Finding& finding : outcome.findings) findings.push_back(stored(finding));
      text += yaml::to_json(Value::map({{"data", outcome.data}, {"findings", Value::list(std::move(findings))}}));
      text += '\n';
    }
    return text + yaml::to_json(Value::list(sources_));
  }

 private:
  static Value stored(const FindingName& name) { return Value::strings({name.code, name.subject}); }

  // A file stands by its digest, and any other source by its text.
  static Value stored(const Source& source) {
    const SourcePtr file = source.text.empty() ? nullptr : file_at(source.path);
    if (file && file->text == source.text)
      return Value::map({{"digest", sha256_hex(file->text)}, {"path", file->path}});
    return Value::map({{"path", source.path}, {"text", source.text}});
  }

  Value stored(const Location& where) {
    if (!where.known()) return Value::list({});
    const auto [slot, is_new] = numbers_.try_emplace(where.source, sources_.size());
    if (is_new) sources_.push_back(stored(*where.source));
    return Value::list({Value::count(slot->second), Value::count(where.line), Value::count(where.column)});
  }

  template <typename Item>
  Value stored(const std::vector<Item>& items) {
    Values all;
    for (const Item& item : items) all.push_back(stored(item));
    return Value::list(std::move(all)).or_absent();
  }

  Value stored(const Finding& finding) {
    // A member that is added to Finding stops this from compiling.
    const auto& [code, severity, where, message, recipes, component, subject, advice, other_places, other_components,
                 gap, former_names, cause, group, follows_from] = finding;
    return Value::map({{"advice", advice},
                       {"cause", cause},
                       {"code", code.str()},
                       {"component", component},
                       {"follows", stored(follows_from)},
                       {"former", stored(former_names)},
                       {"gap", Value::integer(static_cast<int>(gap))},
                       {"group", Value::strings({group.subject, group.message, group.advice})},
                       {"members", Value::strings(group.members)},
                       {"message", message},
                       {"others", Value::strings(other_components)},
                       {"places", stored(other_places)},
                       {"recipes", Value::strings(recipes)},
                       {"severity", Value::integer(static_cast<int>(severity))},
                       {"subject", subject},
                       {"where", stored(where)}});
  }

  std::map<SourcePtr, std::size_t> numbers_;
  Values sources_;
};

class EntryReader {
 public:
  // None if a file has changed.
  std::optional<Outcomes> outcomes_of(std::string_view text) {
    Strings lines = split_lines(text);
    const Value sources = yaml::read_json(lines.back());
    lines.pop_back();
    for (const Value& source : sources.items()) {
      const std::string& path = source["path"].text();
      const bool is_a_file = source["digest"].exists();
      sources_.push_back(is_a_file ? file_at(path) : std::make_shared<Source>(Source{path, source["text"].text()}));
      if (is_a_file && (!sources_.back() || sha256_hex(sources_.back()->text) != source["digest"].text()))
        return std::nullopt;
    }
    return parallel_map(lines, [&](const std::string& line) {
      const Value stored = yaml::read_json(line);
      Outcome outcome{.data = stored["data"]};
      for (const Value& finding : stored["findings"].items()) outcome.findings.push_back(finding_of(finding));
      return outcome;
    });
  }

 private:
  static FindingName name_of(const Value& stored) { return {stored.items().at(0).text(), stored.items().at(1).text()}; }

  Location location_of(const Value& stored) const {
    const auto number = [&](std::size_t i) { return static_cast<std::uint32_t>(stored.items().at(i).as_integer()); };
    return stored.size() == 0 ? Location() : Location{sources_.at(number(0)), number(1), number(2)};
  }

  Finding finding_of(const Value& stored) const {
    const Strings group = stored["group"].item_texts();
    Finding finding{.code = Code::named(stored["code"].text()).value_or(Code()),
                    .severity = static_cast<Severity>(stored["severity"].as_integer()),
                    .where = location_of(stored["where"]),
                    .message = stored["message"].text(),
                    .recipes = stored["recipes"].item_texts(),
                    .component = stored["component"].text(),
                    .subject = stored["subject"].text(),
                    .advice = stored["advice"].text(),
                    .other_components = stored["others"].item_texts(),
                    .gap = static_cast<Gap>(stored["gap"].as_integer()),
                    .cause = stored["cause"].text(),
                    .group = {group.at(0), group.at(1), group.at(2), stored["members"].item_texts()},
                    .follows_from = name_of(stored["follows"])};
    for (const Value& place : stored["places"].items()) finding.other_places.push_back(location_of(place));
    for (const Value& name : stored["former"].items()) finding.former_names.push_back(name_of(name));
    return finding;
  }

  std::vector<SourcePtr> sources_;
};

// A tool that failed may work the next time.
bool may_pass_off(const Outcome& outcome) {
  return std::ranges::any_of(outcome.findings, [](const Finding& finding) {
    return finding.code == "render-failed" || finding.code == "tool-failed" || finding.code == "engine-failed";
  });
}

}  // namespace

Outcomes remembered(const std::string& key, const std::function<Outcomes()>& work) {
  const DiskCache cache("findings");
  const DiskCache::Lookup stored = cache.look_up(key);
  std::optional<Outcomes> kept = stored.content ? EntryReader().outcomes_of(*stored.content) : std::nullopt;
  activity::tally("stored findings", stored.content && !kept ? "in a file that has changed" : stored.outcome);
  if (kept) return std::move(*kept);

  Outcomes outcomes = work();
  if (std::ranges::none_of(outcomes, may_pass_off)) cache.put(key, EntryWriter().text_of(outcomes));
  return outcomes;
}

Findings earlier_findings(const std::string& key, const tree::TreePaths& paths, const std::function<Findings()>& find) {
  const auto without_lines = [&] {
    Findings findings = find();
    for (Finding& finding : findings) {
      if (finding.where.known()) finding.where = place_named(paths.portable_name(finding.where.file()));
      finding.other_places.clear();
    }
    return Outcomes{{std::move(findings)}};
  };
  return remembered(key, without_lines).front().findings;
}

}  // namespace aicr::evidence
