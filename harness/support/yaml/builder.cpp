#include "harness/support/yaml/builder.h"

#include <algorithm>

#include "harness/support/base/limits.h"
#include "harness/support/yaml/scalar.h"

namespace aicr::yaml {

void refuse_depth(const Location& where) {
  fail("limit-exceeded", where, fmt::format("the YAML nests more than {} levels deep; flatten it", limits::yaml_depth));
}

void require_plain_spaces(const Location& where) {
  const std::string_view line = trim(where.line_text());
  if (line.starts_with("\u00A0") || line.starts_with("-\u00A0") || contains(line, ":\u00A0"))
    fail("yaml-syntax", where,
         "this line holds a no-break space (U+00A0), which YAML takes for a letter; type a space");
}

void refuse_syntax(Location where, std::string_view problem) {
  require_plain_spaces(where);
  if (where.line > 1) require_plain_spaces({where.source, where.line - 1, 0});
  // At the end of the file there is no line to show.
  if (where.line_text().empty() && where.line > 1) where = {where.source, where.line - 1, 0};
  const std::string_view line = where.line_text();
  if (contains(line.substr(0, line.find_first_not_of(" \t")), "\t"))
    fail("yaml-syntax", where, "a tab indents this line, which YAML forbids; use spaces");
  fail("yaml-syntax", where,
       fmt::format("not valid YAML: {}; check the indentation, quotes and brackets here and just above", problem));
}

Value only_document(const Values& documents, const SourcePtr& source, Findings* slips) {
  for (std::size_t i = 1; i < documents.size(); ++i) {
    if (documents[i].is_nothing()) continue;
    const std::string message = "only the first YAML document of a file is read; move this one to a file of its own";
    if (slips == nullptr) fail("second-document", documents[i].where(), message);
    slips->push_back({"second-document", Severity::error, documents[i].where(), message});
  }
  return documents.empty() ? Value::null({source, 1, 1}) : documents.front();
}

namespace {

// A line that is `key:`, a no-break space and a value may parse after all, as text where a map was meant.
void require_no_lost_key(const Value& scalar) {
  const std::string_view line = without_prefix(trim(scalar.where().line_text()), "- ");
  const std::string_view first_word = line.substr(0, line.find(' '));
  if (contains(first_word, ":\u00A0") && scalar.text().starts_with(first_word)) require_plain_spaces(scalar.where());
}

}  // namespace

void Builder::open(Kind kind, const Location& where, std::string anchor) {
  if (open_.size() >= limits::yaml_depth) refuse_depth(where);
  // From here on the name means this container, so an alias inside it would be a cycle.
  if (!anchor.empty()) anchors_[anchor] = {};
  open_.push_back({kind == Kind::map, under_key(where), std::move(anchor)});
}

void Builder::close() {
  Container done = std::move(open_.back());
  open_.pop_back();
  const auto named = anchors_.find(done.anchor);
  const bool name_was_taken_inside = named != anchors_.end() && named->second.value.exists();
  add({done.is_map ? finish_map(done) : Value::list(std::move(done.items), done.where), done.weight},
      name_was_taken_inside ? "" : done.anchor);
}

void Builder::add_scalar(Value scalar, const std::string& anchor) {
  if (scalar.is_nothing()) scalar = Value::null(under_key(scalar.where()));
  if (contains(scalar.text(), ":\u00A0")) require_no_lost_key(scalar);
  const std::size_t bytes = scalar.spelling().size();
  add({std::move(scalar), {1, bytes}}, anchor);
}

void Builder::add_merge_key(Location where) {
  if (!open_.empty() && open_.back().is_map && !open_.back().awaits_value) open_.back().merges = true;
  add_scalar(Value("<<", std::move(where)), "");
}

void Builder::add_alias(const std::string& anchor, const Location& where) {
  const auto found = anchors_.find(anchor);
  if (found == anchors_.end())
    fail("yaml-syntax", where, fmt::format("no anchor above is named '{}'; define it, or quote the text", anchor));
  if (!found->second.value.exists()) fail("yaml-syntax", where, "this alias is inside its own anchor; remove it");
  if (found->second.weight.depth + open_.size() > limits::yaml_depth) refuse_depth(where);
  add(found->second, "");
}

Value Builder::finish_document() {
  anchors_.clear();
  return std::move(document_);
}

// A parser marks an empty value at the next token, and a block at its first member. The key's line serves better.
Location Builder::under_key(const Location& where) const {
  return !open_.empty() && open_.back().awaits_value ? open_.back().entries.back().where : where;
}

void Builder::report_repeat(const std::string& key, const Location& first, const Location& again) const {
  const std::string message = fmt::format("the key '{}' is repeated (first on line {}); keep one", key, first.line);
  if (repeated_keys_ == nullptr) fail("repeated-key", again, message);
  repeated_keys_->push_back({"repeated-key", Severity::error, again, message});
}

Value Builder::finish_map(Container& map) const {
  Entries& own = map.entries;
  const auto by_key = [](const Entry& a, const Entry& b) { return a.key < b.key; };
  if (!std::is_sorted(own.begin(), own.end(), by_key)) std::stable_sort(own.begin(), own.end(), by_key);
  for (std::size_t i = 1; i < own.size(); ++i) {
    if (own[i].key == own[i - 1].key) report_repeat(own[i].key, own[i - 1].where, own[i].where);
  }
  // Later entries win, so own keys beat merged ones and an earlier merged map beats a later one.
  for (const Value& merged : map.merged) own.insert(own.begin(), merged.entries().begin(), merged.entries().end());
  return Value::map(std::move(own), map.where);
}

void Builder::add(Weighed node, const std::string& anchor) {
  if (!anchor.empty()) anchors_[anchor] = node;
  if (open_.empty()) {
    document_ = std::move(node.value);
    return;
  }
  Container& parent = open_.back();
  Weight& total = parent.weight;
  total = {total.nodes + node.weight.nodes, total.bytes + node.weight.bytes,
           std::max(total.depth, node.weight.depth + 1)};
  if (total.nodes > limits::yaml_expanded_nodes || total.bytes > limits::yaml_expanded_bytes)
    fail("limit-exceeded", parent.where, "with its aliases expanded this YAML is too large; use fewer nested aliases");
  if (!parent.is_map) {
    parent.items.push_back(std::move(node.value));
  } else if (parent.awaits_value) {
    add_value(parent, std::move(node.value));
  } else {
    add_key(parent, node.value);
  }
}

void Builder::add_key(Container& map, const Value& key) {
  if (key.is_list() || key.is_map())
    fail("yaml-syntax", key.where(), "a list or map stands where a key should; quote text such as {{ ... }}");
  if (key.is_nothing()) fail("yaml-syntax", key.where(), "this key is empty or null; give it a name, or quote it");
  map.entries.push_back({key.text(), {}, key.where(), key.is_string()});
  map.awaits_value = true;
}

void Builder::add_value(Container& map, Value value) const {
  map.awaits_value = false;
  if (!std::exchange(map.merges, false)) {
    map.entries.back().value = std::move(value);
    return;
  }
  const Location key = map.entries.back().where;
  map.entries.pop_back();
  if (map.merge_key.line != 0) report_repeat("<<", map.merge_key, key);
  map.merge_key = key;
  for (const Value& merged : value.is_list() ? value.items() : Values{value}) {
    if (!merged.is_map()) fail("yaml-syntax", key, "'<<' merges maps only; give it a map or a list of maps");
    // Go chooses a map's type by its own keys alone.
    map.merged.push_back(with_string_keys(merged));
  }
}

}  // namespace aicr::yaml
