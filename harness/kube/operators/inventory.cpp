#include "harness/kube/operators/inventory.h"
#include "harness/kube/object/object.h"

namespace aicr::operators {
namespace {

std::string repository_of(const std::string& image) {
  const std::string tagged = image.substr(0, image.find('@'));
  return contains(after_last(tagged, '/'), ":") ? tagged.substr(0, tagged.rfind(':')) : tagged;
}

Strings names_of(const Value& object) {
  Strings names{object["metadata"]["name"].text()};
  const Value pod = kube::Object(object).pod_template();
  if (!pod.exists()) return names;
  for (const char* label : {"app", "app.kubernetes.io/name"}) names.push_back(pod["metadata"]["labels"][label].text());
  for (const Value& container : pod["spec"]["containers"].items()) {
    names.push_back(repository_of(container["image"].text()));
    if (container["command"].is_list() && container["command"].size() > 0)
      names.push_back(container["command"].items().front().text());
  }
  return names;
}

}  // namespace

bool is_selected(const Known& known, const ObjectSelector& selector) {
  if (!selector.group.empty() && selector.group != known.group) return false;
  for (const std::string& pattern : selector.names) {
    for (const std::string& name : known.names) {
      if (glob_matches(pattern, name)) return true;
    }
  }
  return selector.names.empty();
}

bool is_selected(const Value& object, const ObjectSelector& selector) {
  return object["kind"].text() == selector.kind &&
         is_selected({.group = kube::Object(object).group(), .names = names_of(object)}, selector);
}

Value view_of(const Machine& machine, Values pods) {
  return Value::map({{"name", machine.node["metadata"]["name"]},
                     {"labels", machine.node["metadata"]["labels"]},
                     {"allocatable", machine.node["status"]["allocatable"]},
                     {"info", machine.node["status"]["nodeInfo"]},
                     {"hardware", machine.hardware},
                     {"software", Value::strings(machine.software)},
                     {"pods", Value::list(std::move(pods))}});
}

void add_to(Inventory& inventory, const Value& object, Cause origin) {
  inventory[object["kind"].text()].push_back({.object = object,
                                              .id = kube::id_of(object),
                                              .group = kube::Object(object).group(),
                                              .names = names_of(object),
                                              .origin = std::move(origin)});
}

}  // namespace aicr::operators
