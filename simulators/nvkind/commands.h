// Every command that a run may give.
#pragma once

#include "harness/support/process/process.h"
#include "simulators/nvkind/plan.h"

namespace aicr::nvkind {

// The entries of data/tools.yaml that this run needs.
Values tools_for(const Plan& plan);

// Each has the plan's kubeconfig and no other.
class Commands {
 public:
  using Command = process::Command;

  explicit Commands(const Plan& plan) : plan_(plan) {}

  Command version(const Value& tool) const { return make(tool["name"].text(), tool["version"].item_texts()); }
  Command smi_xml() const { return make("nvidia-smi", {"-q", "-x"}); }
  Command smi_topology() const { return make("nvidia-smi", {"topo", "-m"}); }
  Command docker_info() const { return make("docker", {"info", "--format", "{{json .}}"}); }
  Command toolkit_config() const { return make("nvidia-ctk", {"config"}); }
  Command kernel_setting(const std::string& sysctl, const std::string& name) const {
    return make(sysctl, {"-n", name});
  }
  Command reach(const std::string& address) const;
  Command fabric_manager_state() const { return make("systemctl", {"is-active", "nvidia-fabricmanager"}); }
  Command fabric_manager_version() const { return make("nv-fabricmanager", {"--version"}); }
  Command all_reduce(const std::string& gpus) const;

  Command create_cluster() const;
  Command print_gpus() const { return make("nvkind", {"cluster", "print-gpus", "--name", plan_.name}); }
  Command list_clusters() const { return make("kind", {"get", "clusters"}); }
  Command delete_cluster(const std::string& name) const { return make("kind", {"delete", "cluster", "--name", name}); }

  Command export_context() const {
    return make("kubectl",
                {"config", "view", "--minify", "--flatten", "-o", "json", "--kubeconfig", plan_.named_kubeconfig});
  }
  Command server_version() const { return make("kubectl", {"version", "-o", "json"}); }
  // In every namespace.
  Command get(const std::string& kinds) const { return make("kubectl", {"get", kinds, "-A", "-o", "json"}); }
  Command custom_resource_definitions() const { return make("kubectl", {"get", "crds", "-o", "name"}); }
  Command cluster_scoped_kinds() const {
    return make("kubectl", {"api-resources", "--namespaced=false", "--no-headers"});
  }
  Command keep_operands_off(const Strings& nodes) const;
  Command create(const Values& objects) const;
  Command probe_pods(const std::string& probe) const;
  Command logs(const std::string& pod) const { return make("kubectl", {"logs", pod, "-n", plan_.name}); }
  Command delete_namespaces(const Strings& names) const;

  Command deploy() const;
  // These two list what carries the run's mark. A release is shown by its namespace and name.
  Command own_namespaces() const { return make("kubectl", {"get", "namespaces", "-l", mark(), "-o", "json"}); }
  Command own_releases() const;
  Command list_releases() const;
  // `part` is "manifest" or "hooks".
  Command get_release(const std::string& part, const Release& release) const {
    return make("helm", {"get", part, "--namespace", release.target_namespace, "--", release.name});
  }
  Command uninstall(const Release& release) const;

  // `script` is one of the checkout's.
  Command build_validators(const std::string& script) const;
  Command describe_checkout() const;
  Command aicr_version() const { return make(plan_.aicr, {"--version"}); }
  Command validate(const ValidatorImages& images) const;

  Command copy_audit_log(const std::string& node) const;
  Command review_access(const Value& review) const;

  // Each with the name of its file in the evidence.
  std::vector<std::pair<std::string, Command>> evidence() const;
  Command export_logs() const {
    return make("kind", {"export", "logs", plan_.evidence / "kind", "--name", plan_.name});
  }

 private:
  Command make(const std::string& program, Strings arguments) const;
  std::string mark() const;

  const Plan& plan_;
};

// With the name of the run, on the namespaces and releases that it makes.
constexpr std::string_view run_label = "aicr-harness/run";
constexpr std::string_view probe_label = "aicr-harness/probe";
constexpr const char* workload_kinds = "deployments,daemonsets,statefulsets";

}  // namespace aicr::nvkind
