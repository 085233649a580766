#include "simulators/nvkind/kind_config.h"

#include <fmt/format.h>

#include "harness/kube/cluster/audit.h"
#include "harness/support/yaml/reader.h"
#include "harness/support/yaml/writer.h"

namespace aicr::nvkind {
namespace {

constexpr const char* patches_in_node = "/kubeadm-patches";

const Value& kind_facts() {
  static const Value content = yaml::read_builtin("simulators/nvkind/data/kind.yaml");
  return content;
}

// In v1beta4 the arguments became a list.
Value extra_args(const Value& arguments, std::string_view version) {
  Values listed;
  for (const Entry& argument : arguments.entries())
    listed.push_back(Value::map({{"name", argument.key}, {"value", argument.value}}));
  return Value::map({{"extraArgs", version == "v1beta3" ? arguments : Value::list(std::move(listed))}});
}

std::string cluster_patch(std::string_view version) {
  const Value elected = extra_args(kind_facts()["leaderElection"], version);
  const Value& server = kind_facts()["apiServer"];
  return yaml::to_yaml(
      Value::map({{"apiVersion", fmt::format("kubeadm.k8s.io/{}", version)},
                  {"kind", "ClusterConfiguration"},
                  {"apiServer", extra_args(server["arguments"], version).with("extraVolumes", server["volumes"])},
                  {"controllerManager", elected},
                  {"scheduler", elected}}));
}

// kind applies only the patches of the kubeadm version that it writes.
Strings kubeadm_patches() {
  const Value patches = Value::map({{"directory", patches_in_node}});
  return {yaml::to_yaml(Value::map({{"kind", "InitConfiguration"}, {"patches", patches}})), cluster_patch("v1beta3"),
          cluster_patch("v1beta4")};
}

Value mount_of(const fs::path& on_host, const fs::path& in_node) {
  return Value::map({{"hostPath", on_host.native()}, {"containerPath", in_node.native()}});
}

std::string static_pod_patch(const Entry& requests) {
  const Value container =
      Value::map({{"name", requests.key}, {"resources", Value::map({{"requests", requests.value}})}});
  return yaml::to_yaml(Value::map({{"spec", Value::map({{"containers", Value::list({container})}})}}));
}

}  // namespace

std::string audit_log_in_node() { return kind_facts()["auditLog"].text(); }

std::map<fs::path, std::string> kind_config_files(const std::string& name, const fs::path& folder) {
  const Value& facts = kind_facts();
  const fs::path patches = folder / "patches";
  std::map<fs::path, std::string> files;
  for (const Entry& requests : facts["requests"].entries())
    files[patches / fmt::format("{}+strategic.yaml", requests.key)] = static_pod_patch(requests);
  const fs::path policy = facts["apiServer"]["arguments"]["audit-policy-file"].text();
  files[folder / "audit" / policy.filename()] = cluster::audit_policy();
  const Values mounts{mount_of(patches, patches_in_node), mount_of(folder / "audit", policy.parent_path())};
  const Value control_plane = Value::map({{"role", "control-plane"},
                                          {"extraMounts", Value::list(mounts)},
                                          {"kubeadmConfigPatches", Value::strings(kubeadm_patches())}});
  const Value config = Value::map({{"apiVersion", "kind.x-k8s.io/v1alpha4"},
                                   {"kind", "Cluster"},
                                   {"name", name},
                                   {"nodes", Value::list({control_plane, facts["worker"]})}});
  // nvkind reads it as a Go template, and the folder's name is the user's.
  files[folder / kind_template_name] = replace_all(yaml::to_yaml(config), "{{", R"({{"{{"}})");
  return files;
}

}  // namespace aicr::nvkind
