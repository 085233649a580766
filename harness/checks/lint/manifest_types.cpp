// Words in a manifest that Kubernetes reads as something else than their author meant.
#include <algorithm>

#include "harness/checks/lint/stages.h"
#include "harness/support/yaml/merge.h"
#include "harness/support/yaml/reader.h"

namespace aicr::lint {
namespace {

bool takes_only_text(const Value& document, const yaml::Path& path) {
  static const Value fields = yaml::read_builtin("harness/checks/lint/data/text_fields.yaml");
  return std::any_of(fields.items().begin(), fields.items().end(), [&](const Value& field) {
    const Strings wanted = split(field.text(), '/');
    // The kind, and then the last steps of the path.
    return wanted.size() <= path.size() + 1 && glob_matches(wanted.front(), document["kind"].text()) &&
           std::equal(wanted.rbegin(), wanted.rend() - 1, path.rbegin(),
                      [](const std::string& pattern, const std::string& step) { return glob_matches(pattern, step); });
  });
}

void check_scalar(Inspection& inspection, const Component& component, const Value& document, const yaml::Path& path,
                  const Value& scalar) {
  const bool is_boolean = scalar.kind() == yaml::Kind::boolean;
  // A schema describes fields, whatever they are called.
  if ((!is_boolean && !scalar.is_number()) || has(path, "openAPIV3Schema")) return;
  if (inspection.reported("number-retyped", scalar.where())) return;
  const bool is_refused = takes_only_text(document, path);
  if (!is_refused && (!is_boolean || lower(scalar.spelling()) == scalar.text())) return;
  const std::string field = fmt::format("{} of the {} '{}'", yaml::format_path(path), document["kind"].text(),
                                        document["metadata"]["name"].text());
  About subject = about(component);
  subject.subject = field;
  if (!is_refused) subject.severity = Severity::warning;
  inspection.report_once(
      "manifest-retyped", scalar.where(),
      fmt::format("Kubernetes reads the bare {} at {} as {}{}", scalar.spelling(), field,
                  is_boolean ? scalar.text() : "a number", is_refused ? ", and takes only text there" : ""),
      is_refused ? "put it in quotes" : fmt::format("put it in quotes, or write {}", scalar.text()), subject);
}

}  // namespace

void check_manifest_types(Inspection& inspection) {
  for (const Component& component : inspection.components) {
    for (const Manifest& manifest : component.manifests) {
      for (const Value& document : manifest.documents) {
        yaml::walk(document, [&](const yaml::Path& path, const Value& value) {
          check_scalar(inspection, component, document, path, value);
        });
      }
    }
  }
}

}  // namespace aicr::lint
