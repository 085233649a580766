#include "simulators/kwok/definitions.h"

namespace aicr::kwok {

Value definition_of(const Value& kind) {
  const Strings api = split(kind["apiVersion"].text(), '/');
  const Value anything =
      Value::map({{"type", "object"}, {"x-kubernetes-preserve-unknown-fields", Value::boolean(true)}});
  const Value version = Value::map({{"name", api.back()},
                                    {"served", Value::boolean(true)},
                                    {"storage", Value::boolean(true)},
                                    {"schema", Value::map({{"openAPIV3Schema", anything}})},
                                    {"subresources", Value::map({{"status", Value::map({})}})}});
  const Value names =
      Value::map({{"kind", kind["kind"]}, {"plural", kind["plural"]}, {"shortNames", kind["shortNames"]}});
  return Value::map({{"apiVersion", "apiextensions.k8s.io/v1"},
                     {"kind", "CustomResourceDefinition"},
                     {"metadata", Value::map({{"name", kind["plural"].text() + "." + api.front()}})},
                     {"spec", Value::map({{"group", api.front()},
                                          {"names", names},
                                          {"scope", kind["scope"].or_else("Namespaced")},
                                          {"versions", Value::list({version})}})}});
}

void define_kinds(ControlPlane& plane, const Values& kinds) {
  cluster::Api api(plane.endpoint());
  for (const Value& kind : kinds) api.create(definition_of(kind));
  // KWOK exits at start unless a stage's kind is already in the OpenAPI document, which lags behind discovery.
  for (const Value& kind : kinds) {
    cluster::wait_until("the kind " + kind["kind"].text(), std::chrono::seconds(60), [&] {
      plane.require_alive();
      return !api.collection_of(kind).empty() &&
             contains(api.send("GET", "/openapi/v3/apis/" + kind["apiVersion"].text()).body,
                      "/" + kind["plural"].text()) &&
             contains(api.send("GET", "/openapi/v3").body, kind["apiVersion"].text() + "\"");
    });
  }
}

}  // namespace aicr::kwok
