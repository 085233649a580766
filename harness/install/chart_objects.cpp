#include "harness/install/chart_objects.h"

#include <fmt/format.h>

#include "harness/support/base/hash.h"
#include "harness/support/yaml/json.h"
#include "harness/support/yaml/reader.h"

namespace aicr::install {
namespace {

// A field that is itself called `description` has a map for its schema, and stays.
Value without_descriptions(const Value& value) {
  if (value.is_list()) {
    Values items;
    for (const Value& item : value.items()) items.push_back(without_descriptions(item));
    return Value::list(std::move(items), value.where());
  }
  if (!value.is_map()) return value;
  Entries entries;
  for (const Entry& entry : value.entries()) {
    if (entry.key == "description" && entry.value.is_string()) continue;
    entries.push_back(
        {entry.key, entry.key == "default" ? entry.value : without_descriptions(entry.value), entry.where});
  }
  return Value::map(std::move(entries), value.where());
}

const Value& volatile_parts() {
  static const Value content = yaml::read_builtin("harness/install/data/volatile.yaml");
  return content;
}

void append_lasting_parts(const Value& value, bool holds_annotations, std::string& text) {
  text += value.is_scalar() ? yaml::to_json(value) : "(";
  for (const Value& item : value.items()) append_lasting_parts(item, false, text);
  const Value& volatile_keys = volatile_parts()[holds_annotations ? "annotations" : "fields"];
  for (const Entry& entry : value.entries()) {
    if (matches_any(volatile_keys, entry.key)) continue;
    text += entry.key;
    append_lasting_parts(entry.value, entry.key == "annotations", text);
  }
  text += ")";
}

std::string lasting_digest(const Values& objects) {
  std::string text;
  for (Value object : objects) {
    for (const Value& field : volatile_parts()["ofKinds"][object["kind"].text()].items())
      object = object.without(field.text());
    append_lasting_parts(object, false, text);
  }
  return sha256_hex(text);
}

std::string key_at(const Location& where) {
  const std::string_view entry = without_prefix(trim(where.line_text()), "- ");
  return std::string(trim(entry.substr(0, entry.find(':'))));
}

// The name of its template, a tab, and JSON. Empty for a document with no object.
std::string line_of(std::string_view document) {
  Findings repeated;
  Values objects;
  for (const kube::Object& object : helm::objects_in(document, &repeated))
    objects.push_back(object.is_crd() ? object.document().with("spec", without_descriptions(object["spec"]))
                                      : object.document());
  if (objects.empty()) return "";
  Strings keys;
  for (const Finding& each : repeated) keys.push_back(key_at(each.where));
  const Value stored = Value::map(
      {{"objects", Value::list(objects)}, {"repeatedKeys", Value::strings(keys)}, {"digest", lasting_digest(objects)}});
  return fmt::format("{}\t{}\n", objects.front().where().file(), yaml::to_json(stored));
}

ChartObjects document_from(std::string_view line) {
  const std::size_t tab = line.rfind('\t');
  const std::string template_name(line.substr(0, tab));
  const Value stored = yaml::read_json(line.substr(tab + 1), place_named(template_name));
  ChartObjects document{.objects = kube::objects_in(stored["objects"].items()), .digest = stored["digest"].text()};
  for (const Value& key : stored["repeatedKeys"].items()) document.repeated_keys.push_back({key.text(), template_name});
  return document;
}

}  // namespace

std::string ChartObjectReader::stored_form(const helm::Render& render) const {
  std::string lines;
  for (const std::string_view document : render.documents())
    lines += lines_.get(sha256_hex(document), [&] { return line_of(document); });
  return lines;
}

ChartObjects ChartObjectReader::read(std::string_view stored) const {
  ChartObjects all;
  for (const std::string& line : split_lines(stored)) {
    const ChartObjects& document = documents_.get(line, [&] { return document_from(line); });
    append(all.objects, document.objects);
    append(all.repeated_keys, document.repeated_keys);
    all.digest += document.digest;
  }
  all.digest = sha256_hex(all.digest);
  return all;
}

}  // namespace aicr::install
