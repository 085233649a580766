#include "simulators/nvkind/commands.h"

#include "harness/checks/gpu_host/ctrf.h"
#include "harness/support/yaml/json.h"
#include "simulators/nvkind/kind_config.h"

namespace aicr::nvkind {

using process::Command;

Values tools_for(const Plan& plan) {
  Values tools = tool_facts()["tools"].items();
  std::erase_if(tools, [&](const Value& tool) { return !has(tool["modes"].item_texts(), name_of(plan.mode)); });
  if (plan.builds_validators()) tools.push_back(tool_facts()["forValidators"]);
  return tools;
}

Command Commands::make(const std::string& program, Strings arguments) const {
  // nvkind does not pass --kubeconfig on to kind or kubectl.
  Command command{program, std::move(arguments), {{"KUBECONFIG", plan_.kubeconfig}}};
  for (const Value& name : tool_facts()["unset"].items()) command.environment[name.text()] = "";
  return command;
}

Command Commands::all_reduce(const std::string& gpus) const {
  const std::uint64_t size = nccl::parse_size(plan_.settings.spec["nccl"]["maxSize"].text()).value_or(0);
  return make("all_reduce_perf", {"-b", "1K", "-e", fmt::format("{}M", size >> 20U), "-f", "2", "-g", gpus});
}

Command Commands::reach(const std::string& address) const {
  return make("curl", {"--fail", "--silent", "--show-error", "--location", "--head", "--retry", "2", "--max-time", "20",
                       address});
}

Command Commands::create_cluster() const {
  Strings arguments{"cluster", "create", "--name", plan_.name, "--image", plan_.settings.spec["images"]["node"].text()};
  const fs::path& own = plan_.settings.config_template;
  append(arguments, {"--config-template", own.empty() ? plan_.kind_config() / kind_template_name : own});
  // kind would otherwise remove the nodes of a cluster that fails to start, and their logs with them.
  arguments.emplace_back("--retain");
  return make("nvkind", arguments);
}

Command Commands::keep_operands_off(const Strings& nodes) const {
  Strings arguments{"label", "--overwrite", "nodes"};
  append(arguments, nodes);
  arguments.push_back(cluster_facts()["noOperandsLabel"].text());
  return make("kubectl", arguments);
}

Command Commands::copy_audit_log(const std::string& node) const {
  // `docker cp` fails on a file that grows.
  return make("sh", {"-c", R"(docker exec "$0" cat "$1" >"$2")", node, audit_log_in_node(), plan_.audit_log()});
}

Command Commands::review_access(const Value& review) const {
  Command command = make("kubectl", {"create", "-f", "-", "-o", "json"});
  command.input = yaml::to_json(review);
  return command;
}

// Through env, so that the transcript and a dry run show the folder and the variables.
Command Commands::build_validators(const std::string& script) const {
  return make("env", {"-C", plan_.validators.checkout, "KIND_CLUSTER_NAME=" + plan_.name,
                      "VALIDATOR_PHASES=" + join(gpu_host::phases_of(plan_.validation()), ","),
                      "SNAPSHOT_AGENT_BASE_IMAGE=" + plan_.validators.agent_base, "bash", script});
}

Command Commands::describe_checkout() const {
  return make("git",
              {"-C", plan_.validators.checkout, "describe", "--tags", "--long", "--always", "--dirty", "--abbrev=40"});
}

// With no snapshot given, aicr takes one, by a pod that needs a GPU to land on a GPU node.
Command Commands::validate(const ValidatorImages& images) const {
  Strings arguments;
  if (!images.registry.empty()) arguments.push_back("AICR_VALIDATOR_IMAGE_REGISTRY=" + images.registry);
  if (!images.tag.empty()) arguments.push_back("AICR_VALIDATOR_IMAGE_TAG=" + images.tag);
  append(arguments, {plan_.aicr, "validate", "--recipe", plan_.bundle() / "recipe.yaml"});
  for (const std::string& phase : gpu_host::phases_of(plan_.validation())) append(arguments, {"--phase", phase});
  append(arguments, {"--namespace", plan_.name, "--output", plan_.validator_report()});
  if (!images.agent.empty()) append(arguments, {"--image", images.agent});
  append(arguments, plan_.aicr_tree_flags);
  append(arguments, plan_.settings.validate_flags);
  return make("env", arguments);
}

Command Commands::create(const Values& objects) const {
  Command command = make("kubectl", {"create", "-f", "-"});
  command.input = yaml::to_json(Value::map({{"apiVersion", "v1"}, {"kind", "List"}, {"items", Value::list(objects)}}));
  return command;
}

Command Commands::probe_pods(const std::string& probe) const {
  return make("kubectl",
              {"get", "pods", "-n", plan_.name, "-l", fmt::format("{}={}", probe_label, probe), "-o", "json"});
}

Command Commands::delete_namespaces(const Strings& names) const {
  Strings arguments{"delete", "namespace", "--ignore-not-found"};
  append(arguments, names);
  return make("kubectl", arguments);
}

std::string Commands::mark() const { return fmt::format("{}={}", run_label, plan_.name); }

Command Commands::deploy() const {
  Command command = make("bash", {plan_.bundle() / "deploy.sh"});
  if (plan_.mode != gpu_host::Mode::kubeconfig) return command;
  command.environment["PATH"] = plan_.marking_helm().parent_path().string() + ":" + environment_variable("PATH");
  command.environment["AICR_HARNESS_MARK"] = mark();
  return command;
}

// By the first revision, since an upgrade would mark another's release too.
Command Commands::own_releases() const {
  return make("kubectl", {"get", "secrets,configmaps", "-A", "-l", "owner=helm,version=1," + mark(), "--no-headers",
                          "-o", "custom-columns=:metadata.namespace,:metadata.labels.name"});
}

// Helm 3 hides some states by default, and Helm 4 has no --all.
Command Commands::list_releases() const {
  return make("helm",
              split_words("list -A --deployed --failed --pending --uninstalling --uninstalled --max 100000 -o json"));
}

Command Commands::uninstall(const Release& release) const {
  return make("helm", {"uninstall", "--namespace", release.target_namespace, "--wait", "--", release.name});
}

std::vector<std::pair<std::string, Command>> Commands::evidence() const {
  return {{"nodes.txt", make("kubectl", {"describe", "nodes"})},
          {"workloads.txt", make("kubectl", {"get", std::string(workload_kinds) + ",jobs,pods", "-A", "-o", "wide"})},
          {"events.txt", make("kubectl", {"get", "events", "-A"})},
          {"releases.json", list_releases()}};
}

}  // namespace aicr::nvkind
