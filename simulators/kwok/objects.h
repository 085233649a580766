// The objects of a render, read as cheaply as a simulation allows.
#pragma once

#include "harness/kube/helm/renderer.h"
#include "harness/kube/operators/effects.h"

namespace aicr::kwok {

// Renders repeat most of their documents, so each distinct one is parsed once. Safe to use from several threads.
class ObjectReader {
 public:
  // CRDs come without their schemas, which are most of a render.
  Values read(const helm::Render& render) const;

 private:
  mutable Memo<std::string, Values> documents_;
};

// Takes the namespace off each object of a cluster-scoped kind. `definitions` are the CRDs that no release holds.
void clear_cluster_namespaces(std::vector<operators::ReleaseObject>& installed, const Values& definitions);

}  // namespace aicr::kwok
