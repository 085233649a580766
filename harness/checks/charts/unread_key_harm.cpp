// Whether a key that its chart ignores does harm: it does where what it asks for does not ship.
#include <algorithm>

#include "harness/checks/charts/unread_keys.h"
#include "harness/support/yaml/merge.h"

namespace aicr::charts {
namespace {

using yaml::Path;

bool asks_for_nothing(const Value& value) {
  return value.is_nothing() || (value.is_scalar() ? value.text().empty() : value.size() == 0);
}

std::string only_letters(std::string_view text) {
  std::string letters = lower(text);
  std::erase_if(letters, [](char c) { return !is_alnum(c); });
  return letters;
}

// These name whatever a program may deal with, switched on or not.
bool only_describes(const Object& object) { return object.is_crd() || object.kind().ends_with("Role"); }

bool is_off(const Value& value) {
  const auto is_off_switch = [](const Entry& entry) { return is_switch(entry.key) && entry.value.is_false(); };
  return value.is_false() || std::ranges::any_of(value.entries(), is_off_switch);
}

// In a key, or in a line of a text, that does not switch it off.
bool mentions(const Value& value, const std::string& word) {
  const auto is_its_line = [&](const std::string& line) {
    return contains(only_letters(line), word) && !contains(line, "false");
  };
  const auto is_its_entry = [&](const Entry& entry) {
    return !is_off(entry.value) && (only_letters(entry.key) == word || mentions(entry.value, word));
  };
  return (value.is_string() && std::ranges::any_of(split_lines(value.text()), is_its_line)) ||
         std::ranges::any_of(value.entries(), is_its_entry) ||
         std::ranges::any_of(value.items(), [&](const Value& item) { return mentions(item, word); });
}

bool makes_feature(const Objects& objects, std::string_view feature) {
  const std::string word = only_letters(feature);
  return std::ranges::any_of(objects, [&](const Object& object) {
    const std::string_view file = object.document().where().file();
    const bool is_its_folder = object.is_in_crds_folder() && word.starts_with("crd");
    if (is_its_folder || contains(only_letters(file.substr(std::min(file.find('/'), file.size()))), word)) return true;
    return !only_describes(object) && mentions(object.document(), word);
  });
}

// Under the key's last words, or as the type of a map there, as in `updateStrategy: {type: RollingUpdate}`.
bool has_field(const Objects& objects, const Path& key, const Value& wanted) {
  const std::ptrdiff_t words = key.size() > 2 ? 2 : 1;
  bool found = false;
  for (const Object& object : objects) {
    if (only_describes(object)) continue;
    yaml::walk(object.document(), [&](const Path& path, const Value& value) {
      const bool is_there = std::ssize(path) >= words && std::equal(key.end() - words, key.end(), path.end() - words);
      found = found || (is_there && (value == wanted || value["type"] == wanted));
    });
  }
  return found;
}

// Zero, or what Kubernetes takes for a field that is left out, where the render does leave it out.
bool is_implied(const Objects& objects, const std::string& field, const Value& wanted) {
  if (wanted != Value::integer(0) && facts()["fieldDefaults"][field] != wanted) return false;
  bool is_set = false;
  for (const Object& object : objects) {
    if (!only_describes(object))
      yaml::walk(object.document(), [&](const Path&, const Value& value) { is_set = is_set || value[field].exists(); });
  }
  return !is_set && facts()["fieldDefaults"][field].or_else(wanted) == wanted;
}

// `metrics.enabled` switches metrics, and `hostNetwork` itself.
const std::string& feature_of(const Path& key) {
  return key[key.size() - (key.size() > 1 && is_switch(key.back()) ? 2 : 1)];
}

}  // namespace

bool UnreadKey::is_harmless() const {
  const Value& values = install->component->values.all;
  const Value& asked = yaml::get_path(values, path);
  if (has(facts()["nameKeys"].item_texts(), path.back()) || listed_default == asked) return true;
  if (registry_path.exists()) return false;
  if (!suggestion.empty()) {
    const Value shipped = yaml::get_path(values, suggestion).or_else(suggested_default);
    if (shipped == asked || (asks_for_nothing(shipped) && asks_for_nothing(asked))) return true;
    if (!asks_for_nothing(shipped)) return has(facts()["ownChoices"].item_texts(), shipped.text());
  }
  if (asks_for_nothing(asked) || has_field(install->objects, path, asked) ||
      is_implied(install->objects, path.back(), asked))
    return true;
  if (asked.is_false()) return !makes_feature(install->objects, feature_of(path));
  return asked.is_true() && is_switch(path.back()) && makes_feature(install->objects, feature_of(path));
}

std::string UnreadKey::missing_feature() const {
  const auto begins_it = [&](const Value& verb) {
    const std::string_view rest = without_prefix(path.back(), verb.text());
    return rest != path.back() && (rest.empty() || lower(rest.substr(0, 1)) != rest.substr(0, 1));
  };
  const bool switches_on = yaml::get_path(install->component->values.all, path).is_true() &&
                           std::ranges::any_of(facts()["switches"].items(), begins_it);
  return switches_on && suggestion.empty() && !is_harmless() ? feature_of(path) : "";
}

}  // namespace aicr::charts
