#include "harness/kube/object/object.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "harness/support/yaml/reader.h"

namespace aicr::kube {

namespace {

const Value& kinds() {
  static const Value content = yaml::read_builtin("harness/kube/object/data/kinds.yaml");
  return content;
}

}  // namespace

std::string id_of(std::string_view kind, std::string_view space, std::string_view name) {
  std::string id;
  id.reserve(kind.size() + space.size() + name.size() + 2);
  id.append(kind).append(" ");
  if (!space.empty() && !is_cluster_kind(kind)) id.append(space).append("/");
  id.append(name);
  return id;
}

std::string Object::group() const {
  const std::string& api_version = document_["apiVersion"].text();
  return contains(api_version, "/") ? api_version.substr(0, api_version.find('/')) : "";
}

std::string Object::version() const { return std::string(after_last(document_["apiVersion"].text(), '/')); }

const std::string& Object::name() const {
  const Value& metadata = document_["metadata"];
  return metadata[metadata["name"].is_nothing() ? "generateName" : "name"].text();
}

std::string Object::namespace_or(std::string_view fallback) const {
  return document_["metadata"]["namespace"].or_absent().or_else(fallback).text();
}

Value Object::in_namespace(std::string_view fallback) const {
  const Value& metadata = document_["metadata"];
  if (metadata["namespace"].or_absent().exists()) return document_;
  return document_.with("metadata", metadata.with("namespace", fallback));
}

bool Object::is_built_in() const {
  static const Strings built_in = kinds()["builtIn"].item_texts();
  const std::string own = group();
  return !contains(own, ".") || has(built_in, own);
}

bool Object::defines(const Object& other) const {
  const Value& spec = document_["spec"];
  return is_crd() && spec["names"]["kind"].text() == other.kind() && spec["group"].text() == other.group();
}

bool Object::is_workload() const { return kinds()["workloads"][kind()].exists() && is_built_in(); }

bool Object::is_lasting_workload() const { return kinds()["workloads"][kind()]["lasts"].is_true() && is_built_in(); }

yaml::Path Object::template_path() const { return kinds()["workloads"][kind()]["template"].item_texts(); }

const Value& Object::pod_template() const {
  static const Value none;
  return is_workload() ? yaml::get_path(document_, template_path()) : none;
}

Values Object::containers() const {
  Values all = pod_template()["spec"]["initContainers"].items();
  append(all, pod_template()["spec"]["containers"].items());
  return all;
}

Strings Object::hook_words(std::string_view annotation) const {
  return split_words(replace_all(lower(document_["metadata"]["annotations"][annotation].text()), ",", " "));
}

Values with_lists_opened(const Values& documents) {
  Values opened;
  for (const Value& document : documents) {
    if (document["kind"].text().ends_with("List") && document["items"].is_list()) {
      append(opened, with_lists_opened(document["items"].items()));
    } else {
      opened.push_back(document);
    }
  }
  return opened;
}

Objects objects_in(const Values& documents) {
  Objects objects;
  for (const Value& document : with_lists_opened(documents)) {
    if (document["kind"].is_string()) objects.emplace_back(document);
  }
  return objects;
}

Strings workload_kinds() { return kinds()["workloads"].keys(); }

bool is_cluster_kind(std::string_view kind) {
  static const Strings cluster_scoped = kinds()["clusterScoped"].item_texts();
  return std::ranges::binary_search(cluster_scoped, kind);
}

Value namespace_object(const std::string& name) {
  return Value::map({{"apiVersion", "v1"}, {"kind", "Namespace"}, {"metadata", Value::map({{"name", name}})}});
}

Value open_crd(const Value& kind) {
  const std::string& api_version = kind["apiVersion"].text();
  const std::string group = api_version.substr(0, api_version.find('/'));
  const Value yes = Value::boolean(true);
  const Value anything = Value::map({{"type", "object"}, {"x-kubernetes-preserve-unknown-fields", yes}});
  const Value version = Value::map({{"name", after_last(api_version, '/')},
                                    {"served", yes},
                                    {"storage", yes},
                                    {"schema", Value::map({{"openAPIV3Schema", anything}})},
                                    {"subresources", Value::map({{"status", Value::map({})}})}});
  // The API server asks for it in the groups of Kubernetes.
  const Value approval = Value::map({{"api-approved.kubernetes.io", "unapproved, simulated"}});
  const Value names =
      Value::map({{"kind", kind["kind"]}, {"plural", kind["plural"]}, {"shortNames", kind["shortNames"]}});
  return Value::map(
      {{"apiVersion", "apiextensions.k8s.io/v1"},
       {"kind", "CustomResourceDefinition"},
       {"metadata", Value::map({{"name", kind["plural"].text() + "." + group}, {"annotations", approval}})},
       {"spec", Value::map({{"group", group},
                            {"names", names},
                            {"scope", kind["scope"].or_else("Namespaced")},
                            {"versions", Value::list({version})}})}},
      kind.where());
}

std::optional<double> parse_quantity(std::string_view text) {
  static const std::map<std::string_view, double> scales{
      {"", 1},        {"n", 1e-9},    {"u", 1e-6},    {"m", 1e-3},   {"k", 1e3},     {"M", 1e6},
      {"G", 1e9},     {"T", 1e12},    {"P", 1e15},    {"E", 1e18},   {"Ki", 0x1p10}, {"Mi", 0x1p20},
      {"Gi", 0x1p30}, {"Ti", 0x1p40}, {"Pi", 0x1p50}, {"Ei", 0x1p60}};
  text = without_prefix(text, "+");
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const auto scale = scales.find(text.substr(static_cast<std::size_t>(end - text.data())));
  if (error != std::errc() || scale == scales.end()) return std::nullopt;
  return number * scale->second;
}

}  // namespace aicr::kube
