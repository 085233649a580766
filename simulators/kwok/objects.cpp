#include "simulators/kwok/objects.h"

#include <set>

#include "harness/kube/object/object.h"
#include "harness/support/yaml/merge.h"
#include "harness/support/yaml/reader.h"

namespace aicr::kwok {
namespace {

std::string without_schemas(std::string_view document) {
  std::string kept;
  std::size_t schema_indent = std::string::npos;
  while (!document.empty()) {
    const std::string_view line = document.substr(0, std::min(document.find('\n'), document.size() - 1) + 1);
    document.remove_prefix(line.size());
    const std::size_t indent = line.find_first_not_of(' ');
    if (schema_indent != std::string::npos && (indent > schema_indent || trim(line).empty() || line[indent] == '#'))
      continue;
    schema_indent = trim(line) == "openAPIV3Schema:" ? indent : std::string::npos;
    kept += line;
  }
  return kept;
}

}  // namespace

Values ObjectReader::read(const helm::Render& render) const {
  Values objects;
  for (const std::string_view document : render.documents()) {
    const bool is_crd = contains(document, "\nkind: CustomResourceDefinition\n");
    const std::string text = is_crd ? without_schemas(document) : std::string(document);
    append(objects, documents_.get(text, [&] {
      try {
        return helm::objects_in(text);
      } catch (const Error&) {
        return helm::objects_in(document);  // An anchor may have gone with a schema.
      }
    }));
  }
  return objects;
}

void clear_cluster_namespaces(std::vector<operators::ReleaseObject>& installed, const Values& definitions) {
  std::set<std::pair<std::string, std::string>> custom;
  const auto note_scope = [&](const Value& object) {
    if (object["spec"]["scope"].text() == "Cluster" && kube::Object(object).is_crd())
      custom.emplace(object["spec"]["group"].text(), object["spec"]["names"]["kind"].text());
  };
  for (const operators::ReleaseObject& each : installed) note_scope(each.object);
  for (const Value& definition : definitions) note_scope(definition);
  for (operators::ReleaseObject& each : installed) {
    const kube::Object object(each.object);
    const bool is_custom = custom.contains({object.group(), object.kind()});
    if (is_custom || (object.is_built_in() && kube::is_cluster_kind(object.kind())))
      each.object = yaml::set_path(each.object, {"metadata", "namespace"}, {});
  }
}

}  // namespace aicr::kwok
