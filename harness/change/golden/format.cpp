#include "harness/change/golden/format.h"

#include <algorithm>
#include <unordered_map>

#include "harness/change/golden/stored_conditions.h"
#include "harness/support/base/parallel.h"
#include "harness/support/yaml/layout.h"
#include "harness/support/yaml/reader.h"
#include "harness/support/yaml/schema.h"

namespace aicr::golden {
namespace {

// Distinct values, each with the cells that hold it.
class Variants {
 public:
  void add(const Value& value, const Cells& cells) {
    const auto [slot, fresh] = index_.emplace(value, list_.size());
    if (fresh) list_.emplace_back(value, Cells(cells.size()));
    list_[slot->second].second |= cells;
  }
  const std::vector<std::pair<Value, Cells>>& list() const { return list_; }

 private:
  std::unordered_map<Value, std::size_t, yaml::DataHash> index_;
  std::vector<std::pair<Value, Cells>> list_;
};

// For each set of cells, the facts that hold in exactly those.
using Blocks = std::map<Cells, Value>;

// Takes maps apart only as far down as they differ.
Blocks factor(const Variants& variants) {
  Blocks blocks;
  std::map<std::string, Variants> children;
  for (const auto& [value, cells] : variants.list()) {
    if (variants.list().size() == 1 || !value.is_string_map() || value.size() == 0) {
      blocks[cells] = value;
      continue;
    }
    for (const Entry& entry : value.entries()) children[entry.key].add(entry.value, cells);
  }
  std::map<Cells, Entries> parts;
  for (const auto& [key, child] : children) {
    for (const auto& [cells, facts] : factor(child)) parts[cells].push_back({key, facts});
  }
  for (auto& [cells, entries] : parts) blocks[cells] = Value::map(std::move(entries));
  return blocks;
}

std::string condition_text(std::string_view key, const Value& condition) {
  std::string text = yaml::field_text(key, condition);
  if (condition.size() < 2 && text.find('\n') + 1 == text.size()) return text;
  text = fmt::format("{}:\n", key);
  for (const Value& term : condition.items()) text += yaml::item_text(term.entries());
  return text;
}

std::string section_to_text(const Variants& variants, const Cells& all, const StoredConditions& conditions,
                            std::string_view stored) {
  Cells present(all.size());
  for (const auto& variant : variants.list()) present |= variant.second;
  const Blocks blocks = factor(variants);
  std::vector<Cells> cells;
  for (const auto& block : blocks) cells.push_back(block.first);
  const std::vector<PlacedCondition> placed = conditions.describe(cells, present, stored, "when");

  // What always holds, then the blocks that the file had, as it had them, then the new ones.
  std::map<std::tuple<bool, std::size_t, std::string>, Value> in_order;
  for (std::size_t b = 0; b < cells.size(); ++b)
    in_order[{cells[b] != present, placed[b].place, condition_text("when", placed[b].condition)}] = blocks.at(cells[b]);
  std::string text = header_text("Golden");
  text += condition_text("present", conditions.describe({present}, all, stored, "present").front().condition);
  for (const auto& [order, facts] : in_order)
    text += fmt::format("---\n{}{}", std::get<std::string>(order), yaml::block_text(Value::map({{"holds", facts}})));
  return text;
}

// The section's content in each cell.
Values section_from_text(const SourcePtr& source, const Conditions& conditions) {
  const Values documents = read_golden(source, "Golden");
  const auto condition = [&](const Value& written) { return written.or_else(Value::null()).located({source}); };
  const Cells present = conditions.evaluate(condition(documents.front()["present"]), conditions.all());
  std::vector<std::vector<std::size_t>> blocks_of_cell(present.size());
  for (std::size_t block = 1; block < documents.size(); ++block) {
    const Cells cells = conditions.evaluate(condition(documents[block]["when"]), present);
    for (std::size_t cell = cells.find_first(); cell != Cells::npos; cell = cells.find_next(cell))
      blocks_of_cell[cell].push_back(block);
  }
  std::map<std::vector<std::size_t>, Value> merged;
  Values contents;
  for (const std::vector<std::size_t>& blocks : blocks_of_cell) {
    const auto [slot, fresh] = merged.try_emplace(blocks);
    for (std::size_t i = 0; fresh && i < blocks.size(); ++i)
      slot->second = yaml::merge(slot->second, documents[blocks[i]]["holds"], yaml::Nulls::kept);
    contents.push_back(slot->second);
  }
  return contents;
}

std::map<std::string, Variants> sections_of(const Values& documents) {
  std::unordered_map<Value, Cells, yaml::DataHash> distinct;
  for (std::size_t cell = 0; cell < documents.size(); ++cell)
    distinct.try_emplace(documents[cell], documents.size()).first->second.set(cell);
  std::map<std::string, Variants> sections;
  for (const auto& [document, cells] : distinct) {
    for (const Entry& section : document.entries()) sections[section.key].add(section.value, cells);
  }
  return sections;
}

}  // namespace

std::string header_text(std::string_view kind) {
  return fmt::format("apiVersion: {}\nkind: {}\n", yaml::own_api_version, kind);
}

Values read_golden(const SourcePtr& source, std::string_view kind) {
  const std::vector<Location> nowhere(1);
  Values documents;
  try {
    documents = yaml::read_documents(source, {.line_origins = &nowhere});
  } catch (const Error&) {
    try {
      yaml::read_documents(source);
    } catch (const Error& located) {
      fail("bad-golden", located.finding().where,
           "this golden is damaged, perhaps by a merge; run `aicr-harness golden update` to write it again");
    }
  }
  if (documents.empty() || !documents.front().is_map())
    fail("bad-golden", {source, 1, 1}, "this golden has no header; run `aicr-harness golden update` to write it again");
  const std::size_t header_end = source->text.find("\n---", yaml::preamble_of(source->text).size());
  yaml::require_header(yaml::read_text(source->text.substr(0, header_end), source->path), kind);
  return documents;
}

Texts to_files(const diff::Capture& capture, const Sources& stored, std::string_view licence) {
  const Conditions conditions(capture);
  const StoredConditions stored_conditions(conditions);
  const auto stored_text = [&](const std::string& path) {
    return stored.contains(path) ? std::string_view(stored.at(path)->text) : std::string_view();
  };
  const std::string_view first = stored_text(std::string(queries_file));
  const std::string usual_preamble = yaml::preamble_with(first.empty() ? licence : first, marker);
  Strings subjects;
  for (const auto& named : capture.subjects) subjects.push_back(named.first);
  Texts files{{std::string(queries_file), usual_preamble + queries_to_text(capture)}};
  const auto write_subject = [&](const std::string& subject) {
    if (!stays_inside(subject))
      fail("bad-name", {}, fmt::format("'{}' cannot name a folder of goldens; rename the component", subject));
    Texts texts;
    for (const auto& [section, variants] : sections_of(capture.subjects.at(subject))) {
      const std::string path = fmt::format("{}/{}{}", subject, section, file_suffix);
      const std::string_view old = stored_text(path);
      texts[path] = old.empty() ? usual_preamble : yaml::preamble_with(old, marker);
      texts[path] += section_to_text(variants, conditions.all(), stored_conditions, old);
    }
    return texts;
  };
  for (Texts& texts : parallel_map(subjects, write_subject)) files.merge(texts);
  return files;
}

diff::Capture from_files(const Sources& files) {
  diff::Capture capture = queries_from_text(files.at(std::string(queries_file)));
  const Conditions conditions(capture);
  Strings paths;
  for (const auto& named : files) {
    if (named.first.ends_with(file_suffix) && contains(named.first, "/")) paths.push_back(named.first);
  }
  const std::vector<Values> sections =
      parallel_map(paths, [&](const std::string& path) { return section_from_text(files.at(path), conditions); });
  for (std::size_t i = 0; i < paths.size(); ++i) {
    Values& documents =
        capture.subjects.try_emplace(paths[i].substr(0, paths[i].rfind('/')), capture.cell_count()).first->second;
    const std::string_view section = without_suffix(after_last(paths[i], '/'), file_suffix);
    for (std::size_t cell = 0; cell < documents.size(); ++cell) {
      if (sections[i][cell].exists()) documents[cell] = documents[cell].with(section, sections[i][cell]);
    }
  }
  return capture;
}

}  // namespace aicr::golden
