#include "harness/checks/lint/subjects.h"

#include <algorithm>

#include "harness/support/base/wording.h"
#include "harness/support/yaml/merge.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::lint {
namespace {

struct Field {
  std::string path{};
  std::string component{};
  std::string text{};  // If the place is that of a scalar value.
};

// By its name where it has one, so that an insertion above it changes nothing.
std::string item_label(const Value& item, std::size_t index) {
  if (item.is_scalar()) return item.text();
  const Value name = item["name"].or_else(item["function"]);
  return name.is_scalar() ? name.text() : std::to_string(index);
}

// The deepest field of `value` whose key or value stands at `where`.
std::optional<Field> field_at(const Value& value, const Location& where, const Field& above) {
  for (const Entry& entry : value.entries()) {
    Field field{yaml::extend_path(above.path, entry.key), above.component};
    if (same_place(entry.where, where)) return field;
    if (auto found = field_at(entry.value, where, field)) return found;
  }
  const bool lists_components = above.path == "components" || above.path.ends_with(".componentRefs");
  std::size_t index = 0;
  for (const Value& item : value.items()) {
    const Field field{fmt::format("{}[{}]", above.path, item_label(item, index++)),
                      lists_components ? item["name"].text() : above.component};
    if (auto found = field_at(item, where, field)) return found;
  }
  if (!same_place(value.where(), where)) return std::nullopt;
  return Field{above.path, above.component, value.is_scalar() ? shorten(value.spelling(), 80) : ""};
}

class Places {
 public:
  explicit Places(const Inspection& inspection) : inspection_(inspection) {
    const tree::Tree& tree = *inspection.catalog.tree;
    for (const tree::TreeFile& file : tree.files()) files_.emplace(file.shown, file);
    for (const char* name : {"registry.yaml", "validators/catalog.yaml"}) {
      for (const tree::TreeFile& file : tree.versions_of(name)) files_.emplace(file.shown, file);
    }
  }

  Field at(const Location& where) const {
    std::optional<Field> field;
    if (where.line > 0) field = in_manifests(where);
    if (where.line > 0 && !field) field = in_data(where);
    // A file that does not parse has only its text to go by.
    if (!field) field = Field{std::string(trim(where.line_text()))};
    if (field->component.empty()) field->component = owner_of(where);
    return *field;
  }

 private:
  std::optional<Field> in_manifests(const Location& where) const {
    for (const Component& component : inspection_.components) {
      for (const Manifest& manifest : component.manifests) {
        if (manifest.source->path != where.file()) continue;
        for (const Value& object : manifest.documents) {
          const auto field = field_at(object, where, {});
          if (!field) continue;
          return Field{fmt::format("{} {} {}", object["kind"].text(), object["metadata"]["name"].text(), field->path),
                       component.name(), field->text};
        }
      }
    }
    return std::nullopt;
  }

  std::optional<Field> in_data(const Location& where) const {
    const auto file = files_.find(where.file());
    if (file == files_.end()) return std::nullopt;
    try {
      return field_at(inspection_.catalog.tree->read_data(file->second).content, where, {});
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  // The component whose folder holds the file, or else one that takes its values from it.
  std::string owner_of(const Location& where) const {
    const auto file = files_.find(where.file());
    if (file == files_.end()) return "";
    const Strings parts = split(file->second.name, '/');
    const bool is_in_folder = parts.size() > 2 && has({"components", "checks"}, parts[0]);
    if (is_in_folder && inspection_.catalog.component(parts[1]).exists()) return parts[1];
    for (const Component& component : inspection_.components) {
      if (component.ref["valuesFile"].text() == file->second.name) return component.name();
    }
    return is_in_folder ? parts[1] : "";
  }

  const Inspection& inspection_;
  std::map<std::string, tree::TreeFile, std::less<>> files_;
};

}  // namespace

void name_subjects(const Inspection& inspection, Findings& findings) {
  const Places places(inspection);
  const auto subject_at = [&](const Location& where, const Field& field) {
    return std::string(trim(inspection.file_of(where) + " " + field.path));
  };
  std::map<Strings, const Finding*> named;
  for (Finding& finding : findings) {
    for (FindingName& former : finding.former_names) {
      if (former.subject.empty()) former.subject = subject_at(finding.where, places.at(finding.where));
    }
    const bool can_be_excused = codes::kind_of(finding.code) == codes::Kind::fault;
    if (can_be_excused && !finding.subject.empty()) continue;
    const Field field = places.at(finding.where);
    // A file that several components share has one syntax error.
    if (finding.component.empty() || !can_be_excused) finding.component = field.component;
    if (!can_be_excused) continue;
    const std::string subject = subject_at(finding.where, field);
    const Finding* first = named.try_emplace({finding.code.str(), finding.component, subject}, &finding).first->second;
    const bool is_repeat = same_place(first->where, finding.where) && first->message == finding.message;
    if (first == &finding || is_repeat) finding.subject = subject;
    // Another wrong value in the same field is another fault. What only warns, warns of the field.
    if (codes::severity_of(finding.code) == Severity::error) finding.cause = field.text;
  }
  sort_and_merge(findings);
}

}  // namespace aicr::lint
