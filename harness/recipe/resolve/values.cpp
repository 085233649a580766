#include "harness/recipe/resolve/values.h"

#include <algorithm>

#include "harness/recipe/resolve/written.h"
#include "harness/support/yaml/merge.h"
#include "harness/support/yaml/scalar.h"

namespace aicr::resolve {
namespace {

Value as_values(const Value& content) {
  if (content.is_nothing()) return Value::map({}, content.where());
  if (!content.is_map())
    fail("wrong-type", content.where(),
         fmt::format("this values file holds {}; write a map of keys", describe(content.kind())));
  as_aicr_writes(content);  // So that lint, which writes no bundle, also finds what aicr cannot write.
  return yaml::with_string_keys(content);
}

std::vector<const tree::TreeFile*> files_in_merge_order(const tree::Tree& tree, const Value& ref) {
  if (!ref["valuesFile"].exists()) return {};
  const tree::TreeFile* named = &tree.require(ref["valuesFile"]);
  const tree::TreeFile* standard = tree.find("components/" + ref["name"].text() + "/values.yaml");
  if (standard == nullptr || standard == named) return {named};
  return {standard, named};
}

bool is_blank_or_comment(std::string_view line) { return trim(line).empty() || trim(line).starts_with('#'); }

// Where a value stands, as far as aicr's YAML writer cares.
enum class Seat { other, list_item, field_of_item };

// That writer puts text of several lines in a block, and gives the block a wrong indentation in these cases.
void require_writable(const Value& block, Seat seat) {
  const std::string& text = block.text();
  const bool starts_blank = text.starts_with(' ') || text.starts_with('\n');
  if (!text.starts_with('\t') && (seat == Seat::other || !starts_blank || trim(text).empty())) return;
  fail("yaml-syntax", block.where(),
       "aicr cannot write this text of several lines, since it begins with a blank; remove the blank");
}

Value written_at(const Value& data, Seat seat) {
  const std::string& text = data.text();
  if (contains(text, "\n") && !contains(text, " \n") && !text.ends_with(' ')) {
    require_writable(data, seat);
    if (text.starts_with('\n')) return {text.substr(text.starts_with("\n\n") ? 2 : 1), data.where()};
  }
  Value result = data;
  for (const Entry& entry : data.entries()) {
    const Value written = written_at(entry.value, seat == Seat::list_item ? Seat::field_of_item : Seat::other);
    if (!written.same_node(entry.value)) result = result.with(entry.key, written);
  }
  for (std::size_t i = 0; i < data.items().size(); ++i) {
    Value written = written_at(data.items()[i], Seat::list_item);
    if (written.same_node(data.items()[i])) continue;
    Values items = result.items();
    items[i] = std::move(written);
    result = Value::list(std::move(items), data.where());
  }
  return result;
}

}  // namespace

Value as_aicr_writes(const Value& data) { return written_at(data, Seat::other); }

Values values_files(const tree::Catalog& catalog, const Value& ref) {
  Values files;
  for (const tree::TreeFile* file : files_in_merge_order(*catalog.tree, ref))
    files.push_back(catalog.tree->read_values(*file, as_values));
  return files;
}

void require_values_can_be_added(const tree::Catalog& catalog, const Value& ref) {
  const auto files = files_in_merge_order(*catalog.tree, ref);
  if (files.empty()) return;
  const Value& content = catalog.tree->read_data(*files.front()).content;
  const SourcePtr& source = content.where().source;
  if (!content.is_nothing() || source == nullptr) return;
  const Strings lines = split_lines(source->text);
  const auto document = std::find_if_not(lines.begin(), lines.end(), is_blank_or_comment);
  if (document == lines.end()) return;
  fail(
      "wrong-type", {source, static_cast<std::uint32_t>(document - lines.begin()) + 1, 1},
      "this values file holds an empty document, to which aicr can add no tolerations or other values; write {} in it");
}

Value tree_values(const tree::Catalog& catalog, const Value& ref) {
  Value values;
  for (const Value& file : values_files(catalog, ref)) values = yaml::merge(values, file, yaml::Nulls::delete_existing);
  return yaml::merge(values.exists() ? values : Value::map({}, ref["overrides"].where()), ref["overrides"],
                     yaml::Nulls::delete_existing);
}

Value query_document(const tree::Catalog& catalog, const Recipe& recipe) {
  Entries components;
  for (const Value& ref : recipe.components()) {
    Entries fields{{"chart", has_upstream_chart(ref) ? chart_of(ref) : ref["chart"]},
                   {"values", tree_values(catalog, ref).or_absent()}};
    for (const char* key :
         {"name", "type", "source", "namespace", "version", "tag", "path", "sourceFile", "dependencyRefs"})
      fields.push_back({key, ref[key]});
    components.push_back({ref["name"].text(), Value::map(std::move(fields))});
  }
  Value metadata = recipe.metadata;
  for (const char* key : {"excludedOverlays", "constraintWarnings"})
    metadata = metadata.with(key, metadata[key].or_else(Value::list({})));
  return recipe.to_document()
      .without("componentRefs")
      .without("validation")
      .with("components", Value::map(std::move(components)))
      .with("criteria", recipe.criteria.with("nodes", Value::integer(recipe.criteria["nodes"].as_integer())))
      .with("metadata", metadata);
}

}  // namespace aicr::resolve
