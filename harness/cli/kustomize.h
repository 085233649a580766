// Builds a Kustomize component with the kustomize or kubectl on PATH.
#pragma once

#include <string>

namespace aicr::cli {

std::string build_kustomize(const std::string& target);

}  // namespace aicr::cli
