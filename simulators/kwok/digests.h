// Digests that are the same on any machine.
#pragma once

#include "harness/kube/helm/renderer.h"
#include "harness/recipe/tree/tree.h"

namespace aicr::kwok {

// Less what data/volatile.yaml names.
std::string render_digest(const helm::Render& render);
}  // namespace aicr::kwok
