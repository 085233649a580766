// A Kubernetes object, as a manifest or a chart gives it. A field that it lacks reads as empty.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "harness/support/yaml/merge.h"
#include "harness/support/yaml/value.h"

namespace aicr::kube {

// "DaemonSet monitoring/node-exporter", or "ClusterPolicy cluster-policy" for an object with no namespace.
std::string id_of(std::string_view kind, std::string_view space, std::string_view name);

// The references that it returns last as long as any copy of its document.
class Object {
 public:
  explicit Object(Value document) : document_(std::move(document)) {}

  const Value& document() const { return document_; }
  const Value& operator[](std::string_view key) const { return document_[key]; }

  // The two halves of its apiVersion. The core group is empty.
  std::string group() const;
  std::string version() const;
  const std::string& kind() const { return document_["kind"].text(); }
  // Failing that, its generateName.
  const std::string& name() const;
  // Its own, or else `fallback`, which for a chart's object is the release's.
  std::string namespace_or(std::string_view fallback) const;
  // The document with that namespace written in.
  Value in_namespace(std::string_view fallback) const;
  // "Deployment gpu-operator".
  std::string title() const { return kind() + " " + name(); }

  std::string id() const { return id_of(kind(), document_["metadata"]["namespace"].text(), name()); }

  // Whether Kubernetes itself serves its kind. A custom kind may share its name with a built-in one.
  bool is_built_in() const;
  bool is_crd() const { return kind() == "CustomResourceDefinition"; }
  // Whether this is the CRD of `other`'s kind.
  bool defines(const Object& other) const;

  bool is_workload() const;
  // One whose pods keep running.
  bool is_lasting_workload() const;
  // A Job or a bare pod, which is made at once and ends.
  bool runs_to_completion() const { return is_workload() && !is_lasting_workload() && kind() != "CronJob"; }
  // These two are of a workload. A bare pod is its own template, and any other object has none.
  yaml::Path template_path() const;
  const Value& pod_template() const;
  // Those of its pods, the init containers first.
  Values containers() const;

  // Those in its `helm.sh/hook`, or in another of Helm's annotations that holds a list.
  Strings hook_words(std::string_view annotation = "helm.sh/hook") const;
  bool is_hook() const { return !hook_words().empty(); }
  // Of a chart's object, which is located in its template.
  bool is_in_crds_folder() const { return is_crd() && !contains(document_.where().file(), "/templates/"); }

 private:
  Value document_;
};

using Objects = std::vector<Object>;

inline std::string id_of(const Value& object) { return Object(object).id(); }

// The documents, with the items of each List in its place.
Values with_lists_opened(const Values& documents);
// Those of them that have a kind.
Objects objects_in(const Values& documents);

Strings workload_kinds();
// Whether a built-in kind has no namespace.
bool is_cluster_kind(std::string_view kind);

Value namespace_object(const std::string& name);
// A CRD that takes any content, from {apiVersion, kind, plural, scope, shortNames}.
Value open_crd(const Value& kind);

// "500m" is 0.5 and "1Ki" is 1024. None if it is no Kubernetes quantity.
std::optional<double> parse_quantity(std::string_view text);

}  // namespace aicr::kube
