#include "simulators/kwok/profiles.h"

#include <algorithm>

#include "harness/support/base/builtin.h"
#include "harness/support/base/wording.h"
#include "harness/support/tools/tools.h"
#include "harness/support/yaml/merge.h"
#include "harness/support/yaml/reader.h"
#include "harness/support/yaml/schema.h"

namespace aicr::kwok {
namespace {

using cluster::Role;

const Value& node_facts() {
  static const Value content = yaml::read_builtin("simulators/kwok/data/nodes.yaml");
  return content;
}

Value operating_system(const std::string& image) {
  Value id;
  // Keys are sorted, so the longest beginning comes last.
  for (const Entry& known : node_facts()["operatingSystems"].entries()) {
    if (image.starts_with(known.key)) id = known.value;
  }
  const Strings words = split_words(image);
  const auto version =
      std::find_if(words.begin(), words.end(), [](const std::string& word) { return is_digit(word.front()); });
  return Value::map(
      {{"id", id}, {"version", version == words.end() ? node_facts()["usualVersions"][id.text()] : Value(*version)}});
}

Value hardware_of(const Value& spec) {
  Strings vendors = spec["pci"].item_texts();
  if (spec["gpu"].exists()) add_once(vendors, "10de");
  return Value::map({{"gpu", spec["gpu"]},
                     {"pci", Value::strings(vendors)},
                     {"os", operating_system(spec["osImage"].text())},
                     {"resources", spec["devices"]}});
}

void require_known_software(const Value& list) {
  Strings known = all_software();
  append(known, node_facts()["rareSoftware"].item_texts());
  for (const Value& name : list.items()) {
    if (!has(known, name.text()))
      fail("bad-profile", name.where(),
           fmt::format("a provider cannot supply '{}'; {}", name.text(), suggest(name.text(), known)));
  }
}

Value bare_node(const Value& profile, Role role, std::size_t index) {
  const Value& spec = profile["spec"];
  const Value& identity = profile["metadata"]["labels"];
  const std::string name = fmt::format("{}-{}-{}", identity["provider"].text(),
                                       identity["accelerator"].or_else(name_of(role)).text(), index);
  Entries labels{{"kubernetes.io/hostname", name},
                 {"kubernetes.io/os", "linux"},
                 {"kubernetes.io/arch", spec["arch"]},
                 {"node.kubernetes.io/instance-type", spec["instanceType"]},
                 {"topology.kubernetes.io/region", "simulated"},
                 {"topology.kubernetes.io/zone", index % 2 == 0 ? "simulated-a" : "simulated-b"},
                 {std::string(cluster::role_label), name_of(role)}};
  append(labels, spec["labels"].entries());
  const Value& resources = spec["resources"];
  Entries capacity{{"cpu", resources["cpu"]},
                   {"memory", resources["memory"]},
                   {"ephemeral-storage", resources["storage"]},
                   {"pods", resources["maxPods"].or_else("110")}};
  append(capacity, spec["extendedResources"].entries());
  const Value info = Value::map({{"architecture", spec["arch"]},
                                 {"operatingSystem", "linux"},
                                 {"osImage", spec["osImage"]},
                                 {"kubeletVersion", "v" + tools::kubernetes_version()},
                                 {"kernelVersion", "6.8.0-simulated"},
                                 {"containerRuntimeVersion", "containerd://2.0.0"}});
  const Value status = Value::map(
      {{"capacity", Value::map(capacity)},
       {"allocatable", Value::map(capacity)},
       {"nodeInfo", info},
       {"conditions", Value::list({Value::map({{"type", "Ready"}, {"status", "True"}, {"reason", "KubeletReady"}})})}});
  return Value::map({{"apiVersion", "v1"},
                     {"kind", "Node"},
                     {"metadata", Value::map({{"name", name}, {"labels", Value::map(std::move(labels))}})},
                     {"spec", Value::map({{"taints", spec["taints"]}})},
                     {"status", status}},
                    profile["metadata"]["name"].where());
}

Value with_spec(const Value& profile, const Value& changes) {
  if (!changes.exists()) return profile;
  const Value spec = yaml::merge(profile["spec"], changes, yaml::Nulls::kept);
  return profile.with("spec", spec.with("devices", changes["devices"].or_else(spec["devices"])));
}

bool is_smaller(const Value& spec, const Value& usual) {
  return spec["gpu"]["count"].as_integer() < usual["gpu"]["count"].as_integer() ||
         spec["pci"].size() < usual["pci"].size() || spec["devices"].size() < usual["devices"].size();
}

void supply(operators::Machines& machines, const Strings& software) {
  for (operators::Machine& machine : machines) {
    if (!has_gpus(machine)) continue;
    append(machine.software, software);
    sort_unique(machine.software);
  }
}

}  // namespace

Profiles::Profiles(const fs::path& folder) {
  std::map<Key, Location> seen;
  for (const SourcePtr& source : builtin_sources_under("simulators/kwok/profiles/")) add(source, seen);
  seen.clear();
  for (const std::string& name : list_files(folder)) {
    if (name.ends_with(".yaml") || name.ends_with(".yml")) add(read_source((folder / name).lexically_normal()), seen);
  }
}

void Profiles::add(const SourcePtr& source, std::map<Key, Location>& seen) {
  static const Value schema = yaml::read_builtin("simulators/kwok/data/profile-schema.yaml");
  const Value written = yaml::read_document(source);
  if (written["kind"].text() != "KWOKNodeProfile")
    fail("wrong-kind", written.where_key("kind"),
         "this file should say 'kind: KWOKNodeProfile'; correct it or move the file");
  const Value profile = yaml::conform_strictly(written, schema, "KWOKNodeProfile");
  const Value& labels = profile["metadata"]["labels"];
  const Strings types{"system", "accelerated", "control-plane"};
  const std::string& type = labels["nodeType"].text();
  if (!has(types, type))
    fail("bad-profile", labels["nodeType"].where(),
         fmt::format("'{}' is not a node type; {}", type, suggest(type, types)));
  if (type == "accelerated" && (!labels["accelerator"].exists() || profile["spec"]["gpu"]["count"].as_integer() < 1)) {
    fail("bad-profile", labels["nodeType"].where(),
         "a GPU profile needs the label 'accelerator' and a spec.gpu.count of 1 or more; add them");
  }
  require_known_software(profile["spec"]["provides"]);
  require_known_software(profile["spec"]["offers"]);
  for (const Entry& each : profile["spec"]["byDefault"].entries())
    require_known_software(Value::list({Value(each.key, each.where)}));
  const Key key{labels["provider"].text(), type, type == "accelerated" ? labels["accelerator"].text() : ""};
  if (const auto [first, fresh] = seen.emplace(key, labels.where()); !fresh) {
    fail("repeated-name", labels.where(), fmt::format("{} describes the same nodes; keep one", first->second.file()));
  }
  // AICR's own profiles lack the provider's labels, which the built-in one then supplies.
  Value& known = profiles_[key];
  // One that says what its nodes have has said all of it.
  if (profile["spec"]["provides"].exists())
    known = known.with("spec", known["spec"].without("byDefault").without("images"));
  known = yaml::merge(known, profile, yaml::Nulls::kept);
}

Value Profiles::find(const std::string& service, Role role, const std::string& accelerator) const {
  Values candidates;
  for (const auto& [key, profile] : profiles_) {
    if (std::get<0>(key) != service || std::get<1>(key) != name_of(role)) continue;
    const bool is_default = accelerator == "any" && profile["metadata"]["labels"]["default"].text() == "true";
    if (role != Role::accelerated || std::get<2>(key) == accelerator || is_default) return profile;
    candidates.push_back(profile);
  }
  return accelerator == "any" && candidates.size() == 1 ? candidates.front() : Value();
}

std::string Profiles::gap(const std::string& service, const std::string& accelerator) const {
  if (!find(service, Role::system, "").exists()) return fmt::format("there is no system node profile for {}", service);
  if (find(service, Role::accelerated, accelerator).exists()) return "";
  return accelerator == "any" ? fmt::format("no GPU node profile for {} has the label default: \"true\"", service)
                              : fmt::format("there is no node profile for {} on {}", accelerator, service);
}

BareCluster Profiles::cluster_with(const std::string& service, const Value& gpu_profile, NodeCounts counts,
                                   const std::string& os) const {
  const auto machines_with = [&](const Value& accelerated) {
    operators::Machines machines;
    for (const auto& [role, count] : {std::pair(Role::system, counts.system), std::pair(Role::accelerated, counts.gpu),
                                      std::pair(Role::control_plane, std::size_t{1})}) {
      const Value profile = role == Role::accelerated ? accelerated : find(service, role, "");
      for (std::size_t i = 0; profile.exists() && i < count; ++i)
        machines.push_back({.node = bare_node(profile, role, i), .hardware = hardware_of(profile["spec"])});
    }
    return machines;
  };

  const Value system = find(service, Role::system, "")["spec"];
  const Value usual = with_spec(gpu_profile, gpu_profile["spec"]["images"][os]);
  const Value& gpu = usual["spec"];
  BareCluster bare{
      .machines = machines_with(usual),
      .offered_software = gpu["offers"].item_texts(),
      .states_software = gpu["provides"].exists(),
      .default_software = gpu["byDefault"],
      .objects = system["runs"].item_texts(),
      .storage_classes = system["storageClasses"],
      .provisioners = system["provisioners"].item_texts(),
      .allows_gpus_on_control_plane = find(service, Role::control_plane, "")["spec"]["mayHaveGpus"].is_true()};
  for (const Value& shape : gpu["otherShapes"].items()) {
    const Value other = with_spec(usual, shape);
    bare.other_shapes.push_back({shape["instanceType"].text(), machines_with(other), is_smaller(other["spec"], gpu)});
  }
  bare.supply_gpu_nodes(bare.states_software ? gpu["provides"].item_texts() : all_software());
  return bare;
}

BareCluster Profiles::cluster_for(const std::string& service, const std::string& accelerator, NodeCounts counts,
                                  const std::string& os) const {
  return cluster_with(service, find(service, Role::accelerated, accelerator), counts, os);
}

BareCluster Profiles::nearest_cluster(const tree::Criteria& query, NodeCounts counts) const {
  const std::string& plain = node_facts()["plainService"].text();
  const std::string& service = gap(query[tree::service], "any").empty() ? query[tree::service] : plain;
  Value profile = find(service, Role::accelerated, query[tree::accelerator]);
  if (!profile.exists()) {
    const Value server = find(plain, Role::accelerated, query[tree::accelerator])["spec"];
    profile = with_spec(find(service, Role::accelerated, "any"),
                        Value::map({{"arch", server["arch"]}, {"gpu", server["gpu"]}}));
  }
  return cluster_with(service, profile, counts, query[tree::os]);
}

cluster::Nodes Profiles::nodes_for(const std::string& service, const std::string& accelerator,
                                   NodeCounts counts) const {
  return nodes_of(cluster_for(service, accelerator, counts).machines);
}

void BareCluster::supply_gpu_nodes(const Strings& software) {
  supply(machines, software);
  for (Shape& shape : other_shapes) supply(shape.machines, software);
}

Value BareCluster::to_value() const {
  Values parts{storage_classes, Value::strings(provisioners), Value::boolean(allows_gpus_on_control_plane),
               default_software, Value::strings(objects)};
  const auto add = [&](const operators::Machine& machine) {
    append(parts, {machine.node, machine.hardware, Value::strings(machine.software)});
  };
  std::ranges::for_each(machines, add);
  for (const Shape& shape : other_shapes) add(*std::ranges::find_if(shape.machines, has_gpus));
  return Value::list(std::move(parts));
}

bool may_be_doubled(const std::string& software) { return matches_any(node_facts()["mayBeDoubled"], software); }

bool yields_to_provider(const std::string& software) { return matches_any(node_facts()["yieldsToProvider"], software); }

Strings all_software() { return node_facts()["software"].item_texts(); }

cluster::Node node_of(const operators::Machine& machine) {
  const std::string& type = machine.node["metadata"]["labels"][cluster::role_label].text();
  for (const Role role : {Role::accelerated, Role::control_plane}) {
    if (type == name_of(role)) return {role, machine.node};
  }
  return {Role::system, machine.node};
}

cluster::Nodes nodes_of(const operators::Machines& machines) {
  cluster::Nodes nodes;
  for (const operators::Machine& machine : machines) nodes.push_back(node_of(machine));
  return nodes;
}

bool has_gpus(const operators::Machine& machine) { return node_of(machine).role == Role::accelerated; }

void set_label(operators::Machine& machine, const std::string& key, const Value& value) {
  machine.node = yaml::set_path(machine.node, {"metadata", "labels", key}, value);
}

operators::Machines with_gpu_taint(operators::Machines machines) {
  const Value taint = Value::map({{"key", cluster::gpu_resource}, {"value", "present"}, {"effect", "NoSchedule"}});
  for (operators::Machine& machine : machines) {
    if (has_gpus(machine)) machine.node = node_of(machine).with_taint(taint).object;
  }
  return machines;
}

}  // namespace aicr::kwok
