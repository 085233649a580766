#include "simulators/kwok/definitions.h"

#include "harness/kube/operators/model.h"

namespace aicr::kwok {

void define_kinds(ControlPlane& plane, const Values& kinds) {
  cluster::Api api(plane.endpoint());
  for (const Value& kind : kinds) api.create(kube::open_crd(kind));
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
