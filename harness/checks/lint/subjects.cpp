#include "harness/checks/lint/subjects.h"

#include <algorithm>
#include <functional>

#include "harness/support/base/memo.h"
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

// What stands at each line and column of one file.
class FileFields {
 public:
  explicit FileFields(std::string_view file) : file_(file) {}

  // Of the fields that share a place, the first and deepest stands for it.
  void add(const Value& value, const Field& above, const std::function<Field(Field)>& told) {
    for (const Entry& entry : value.entries()) {
      const Field field{yaml::extend_path(above.path, entry.key), above.component};
      if (is_free(entry.where)) fields_[{entry.where.line, entry.where.column}] = told(field);
      add(entry.value, field, told);
    }
    const bool lists_components = above.path == "components" || above.path.ends_with(".componentRefs");
    std::size_t index = 0;
    for (const Value& item : value.items()) {
      const Field field{fmt::format("{}[{}]", above.path, item_label(item, index++)),
                        lists_components ? item["name"].text() : above.component};
      add(item, field, told);
    }
    if (!is_free(value.where())) return;
    fields_[{value.where().line, value.where().column}] =
        told({above.path, above.component, value.is_scalar() ? shorten(value.spelling(), 80) : ""});
  }

  const Field* at(const Location& where) const {
    const auto found = fields_.find({where.line, where.column});
    return found == fields_.end() ? nullptr : &found->second;
  }

 private:
  bool is_free(const Location& where) const { return where.file() == file_ && at(where) == nullptr; }

  std::string file_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Field> fields_;
};

class Places {
 public:
  explicit Places(const Inspection& inspection) : inspection_(inspection) {
    const tree::Tree& tree = *inspection.catalog.tree;
    for (const tree::TreeFile& file : tree.files()) files_.emplace(file.shown, file);
    for (const char* name : {"registry.yaml", "validators/catalog.yaml"}) {
      for (const tree::TreeFile& file : tree.versions_of(name)) files_.emplace(file.shown, file);
    }
    for (const Component& component : inspection.components) {
      values_owners_.try_emplace(component.ref["valuesFile"].text(), component.name());
      for (const Manifest& manifest : component.manifests)
        manifests_.emplace(manifest.source->path, std::pair(&component, &manifest));
    }
  }

  Field at(const Location& where) const {
    const Field* found = where.line > 0 ? fields_of(std::string(where.file())).at(where) : nullptr;
    // A file that does not parse has only its text to go by.
    Field field = found != nullptr ? *found : Field{std::string(trim(where.line_text()))};
    if (field.component.empty()) field.component = owner_of(where);
    return field;
  }

 private:
  const FileFields& fields_of(const std::string& file) const {
    return fields_.get(file, [&] {
      FileFields fields(file);
      for (auto [use, last] = manifests_.equal_range(file); use != last; ++use)
        add_manifest(*use->second.first, *use->second.second, fields);
      add_data(file, fields);
      return fields;
    });
  }

  static void add_manifest(const Component& component, const Manifest& manifest, FileFields& fields) {
    for (const Value& object : manifest.documents) {
      const std::string title = fmt::format("{} {} ", object["kind"].text(), object["metadata"]["name"].text());
      fields.add(object, {}, [&](const Field& field) {
        return Field{title + field.path, component.name(), field.text};
      });
    }
  }

  void add_data(const std::string& name, FileFields& fields) const {
    const auto file = files_.find(name);
    if (file == files_.end()) return;
    try {
      fields.add(inspection_.catalog.tree->read_data(file->second).content, {}, std::identity());
    } catch (const Error&) {
      return;  // It is a template, or has a fault of its own.
    }
  }

  // The component whose folder holds the file, or else one that takes its values from it.
  std::string owner_of(const Location& where) const {
    const auto file = files_.find(where.file());
    if (file == files_.end()) return "";
    const Strings parts = split(file->second.name, '/');
    const bool is_in_folder = parts.size() > 2 && has({"components", "checks"}, parts[0]);
    if (is_in_folder && inspection_.catalog.component(parts[1]).exists()) return parts[1];
    if (const auto owner = values_owners_.find(file->second.name); owner != values_owners_.end()) return owner->second;
    return is_in_folder ? parts[1] : "";
  }

  const Inspection& inspection_;
  std::map<std::string, tree::TreeFile, std::less<>> files_;
  std::map<std::string, std::string> values_owners_;
  std::multimap<std::string, std::pair<const Component*, const Manifest*>> manifests_;  // By their files.
  mutable Memo<std::string, FileFields> fields_;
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
