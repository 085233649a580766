#include "harness/kube/order/references.h"

#include "harness/kube/order/rollout.h"

namespace aicr::order {
namespace {

void add_reference(std::vector<Reference>& references, const std::string& kind, const Value& holder,
                   const std::string& key) {
  if (holder[key].is_string() && !holder[key].text().empty() && !holder["optional"].is_true())
    references.push_back({kind, holder, key});
}

void add_from_container(std::vector<Reference>& references, const Value& container) {
  for (const Value& variable : container["env"].items()) {
    add_reference(references, "ConfigMap", variable["valueFrom"]["configMapKeyRef"], "name");
    add_reference(references, "Secret", variable["valueFrom"]["secretKeyRef"], "name");
  }
  for (const Value& source : container["envFrom"].items()) {
    add_reference(references, "ConfigMap", source["configMapRef"], "name");
    add_reference(references, "Secret", source["secretRef"], "name");
  }
}

void add_from_volume(std::vector<Reference>& references, const Value& volume) {
  add_reference(references, "ConfigMap", volume["configMap"], "name");
  add_reference(references, "Secret", volume["secret"], "secretName");
  add_reference(references, "PersistentVolumeClaim", volume["persistentVolumeClaim"], "claimName");
  add_reference(references, "StorageClass", volume["ephemeral"]["volumeClaimTemplate"]["spec"], "storageClassName");
  for (const Value& source : volume["projected"]["sources"].items()) {
    add_reference(references, "ConfigMap", source["configMap"], "name");
    add_reference(references, "Secret", source["secret"], "name");
  }
}

void add_likely(std::vector<Reference>& references, const Value& value, const std::string& own_key) {
  for (const Value& item : value.items()) add_likely(references, item, own_key);
  if (value["enabled"].is_false()) return;
  for (const Entry& field : value.entries()) {
    if (!field.value.is_string()) {
      add_likely(references, field.value, field.key);
      continue;
    }
    const std::string telling = lower(field.key == "name" ? own_key : field.key);
    for (const Entry& word : facts()["referenceWords"].entries()) {
      if (!contains(telling, word.key)) continue;
      for (const Value& kind : word.value.items()) add_reference(references, kind.text(), value, field.key);
    }
  }
}

}  // namespace

std::vector<Reference> references_of(const kube::Object& object) {
  std::vector<Reference> references;
  if (object.kind() == "PersistentVolumeClaim")
    add_reference(references, "StorageClass", object["spec"], "storageClassName");
  const Value& spec = object.pod_template()["spec"];
  if (!spec.exists()) return references;
  add_reference(references, "ServiceAccount", spec,
                spec["serviceAccountName"].exists() ? "serviceAccountName" : "serviceAccount");
  add_reference(references, "PriorityClass", spec, "priorityClassName");
  add_reference(references, "RuntimeClass", spec, "runtimeClassName");
  for (const char* list : {"initContainers", "containers"}) {
    for (const Value& container : spec[list].items()) add_from_container(references, container);
  }
  for (const Value& volume : spec["volumes"].items()) add_from_volume(references, volume);
  for (const Value& claim : spec["resourceClaims"].items()) {
    add_reference(references, "ResourceClaim", claim, "resourceClaimName");
    add_reference(references, "ResourceClaimTemplate", claim, "resourceClaimTemplateName");
  }
  for (const Value& claim : object["spec"]["volumeClaimTemplates"].items())
    add_reference(references, "StorageClass", claim["spec"], "storageClassName");
  return references;
}

std::vector<Reference> likely_references_of(const kube::Object& resource) {
  std::vector<Reference> references;
  add_likely(references, resource["spec"], "spec");
  return references;
}

}  // namespace aicr::order
