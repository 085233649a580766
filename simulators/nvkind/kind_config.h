// The configuration that the harness gives nvkind, from data/kind.yaml.
#pragma once

#include <map>

#include "harness/support/base/files.h"

namespace aicr::nvkind {

constexpr std::string_view kind_template_name = "cluster.yaml";

std::string audit_log_in_node();

// The template, kubeadm's patches and the audit policy, by their paths in `folder`.
std::map<fs::path, std::string> kind_config_files(const std::string& name, const fs::path& folder);

}  // namespace aicr::nvkind
