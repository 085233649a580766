#include "simulators/kwok/suppliers.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "harness/support/base/wording.h"
#include "harness/verdict/codes/codes.h"
#include "simulators/kwok/demands.h"

namespace aicr::kwok {
namespace {

// In a constraint or a comment of its overlays, or in the values of the component that brings its own.
bool names_setting(const Stack& stack, const tree::Catalog& catalog, const std::string& component,
                   const std::string& setting) {
  const std::string key(without_prefix(setting.substr(0, setting.find_first_of("= ")), "--"));
  std::vector<SourcePtr> sources;
  for (const std::string& name :
       {"components/" + component + "/values.yaml", stack.plan->component(component)->ref["valuesFile"].text()}) {
    if (const tree::TreeFile* file = catalog.tree ? catalog.tree->find(name) : nullptr)
      sources.push_back(catalog.tree->read(*file));
  }
  for (const Value& name : stack.plan->recipe.metadata["appliedOverlays"].items()) {
    if (const tree::Layer* overlay = catalog.overlay(name.text())) sources.push_back(overlay->where().source);
  }
  const RE2 as_word(fmt::format(R"((^|[^\w-])(--)?{}($|[^\w.-]))", RE2::QuoteMeta(key)));
  return std::ranges::any_of(
      sources, [&](const SourcePtr& source) { return source != nullptr && RE2::PartialMatch(source->text, as_word); });
}

// A scheduler takes its name from a flag or its configuration, or goes by that of its workload.
Strings scheduler_names_in(const kube::Object& object) {
  static const RE2 named(R"re(scheduler(?:-name|Name)"?[=:]\s*"?([\w./-]+))re");
  Strings texts;
  for (const Entry& file : object["data"].entries()) {
    if (contains(file.value.text(), "KubeSchedulerConfiguration")) texts.push_back(file.value.text());
  }
  for (const Value& container : object.pod_template()["spec"]["containers"].items()) {
    append(texts, container["command"].item_texts());
    append(texts, container["args"].item_texts());
  }

  Strings names;
  for (const std::string& text : texts) {
    re2::StringPiece rest(text);
    for (std::string name; RE2::FindAndConsume(&rest, named, &name);) names.push_back(name);
  }
  const Strings words = object.is_lasting_workload() ? split(object.name(), '-') : Strings();
  const auto last = std::ranges::find(words, "scheduler");
  for (auto first = words.begin(); last != words.end() && first < last; ++first) {
    const std::string start = join(Strings(first, last), "-");
    append(names, {start, start + "-scheduler"});
  }
  if (last != words.end()) names.push_back(object.name());
  return names;
}

}  // namespace

void add_default_software(Stack& stack, const std::vector<operators::Supply>& supplies, const tree::Catalog& catalog) {
  const Value& defaults = stack.bare.default_software;
  // Those that switch the provider's software off.
  Strings settings = demanded_labels(stack.plan->recipe);
  for (const operators::Supply& own : supplies) {
    const std::string& setting = defaults[own.software].text();
    if (setting.empty() || may_be_doubled(own.software) || has(settings, setting)) continue;
    settings.push_back(setting);
    // A configuration profile is how a recipe says who owns the GPU stack.
    const bool is_said = stack.plan->recipe.metadata["selectedProfile"].exists() ||
                         names_setting(stack, catalog, own.cause.component, setting);
    if (!is_said || has(settings, "!" + split(setting, '=').front())) {
      stack.doubled_software.push_back(own.software);
      continue;
    }
    stack.remarks.push_back(
        codes::rated({.code = "gpu-stack-assumed",
                      .message = fmt::format("GPU nodes on {} are taken to be made with {}, which is not the default",
                                             stack.criteria[tree::service], setting),
                      .subject = setting}));
  }
  for (const Entry& software : defaults.entries()) {
    if (!has(settings, software.value.text())) stack.bare.supply_gpu_nodes({software.key});
  }
}

Suppliers::Suppliers(const Stack& stack, const SettledCluster& settled) : stack_(stack), settled_(settled) {
  add_software();
  for (const operators::ReleaseObject& each : stack.content.objects) add_object(each.object, each.component);
  for (const operators::Made& made : settled.effects.made) {
    if (kube::Object(made.object).is_workload()) add_object(made.object, made.cause.component);
  }
}

void Suppliers::add_software() {
  for (const operators::Supply& supply : settled_.effects.supplies) {
    const auto outcome = settled_.observation.find(supply.workload);
    if (outcome == settled_.observation.end() || outcome->second.nodes().empty() || may_be_doubled(supply.software))
      continue;
    std::vector<Supplier>& known = suppliers_[supply.software];
    if (std::ranges::count(known, supply.workload, &Supplier::object) == 0)
      known.push_back({supply.cause.component, supply.workload, outcome->second.nodes()});
  }
}

void Suppliers::add_object(const Value& document, const std::string& component) {
  const kube::Object object(document);
  if (!object.is_built_in()) return;
  for (const std::string& name : scheduler_names_in(object))
    suppliers_["Scheduler " + name].push_back({component, object.id()});
  // Helm leaves alone a CRD of crds/ that is there already.
  if (!kube::is_cluster_kind(object.kind()) || object.is_hook() ||
      (object.is_in_crds_folder() && document.where().line == 0))
    return;

  if (object.kind() != "CSIDriver" || runs_pods(component))
    suppliers_[object.title()].push_back({component, object.id()});
}

bool Suppliers::runs_pods(const std::string& component) const {
  return std::ranges::any_of(settled_.request.set.workloads, [&](const cluster::Workload& each) {
    return each.component == component && each.hooks.empty() && each.replicas() > 0;
  });
}

bool Suppliers::is_providers(const std::string& thing) const {
  const auto fits = [&](const std::string& pattern) { return glob_matches(pattern, thing); };
  return thing == "Scheduler default-scheduler" || has(stack_.doubled_software, thing) ||
         std::ranges::any_of(stack_.bare.objects, fits) ||
         (thing.starts_with("CSIDriver ") && has(stack_.bare.provisioners, after_last(thing, ' ')));
}

bool Suppliers::supply(const std::string& thing) const { return suppliers_.contains(thing) || is_providers(thing); }

void Suppliers::add_unsupplied(const Value& document, const std::string& component,
                               kube::ObjectFindings& problems) const {
  const kube::Object object(document);
  const Value& name = object.pod_template()["spec"]["schedulerName"];
  if (!object.is_built_in() || name.text().empty() || supply("Scheduler " + name.text())) return;

  Strings known{"default-scheduler"};
  for (const auto& each : suppliers_) {
    if (each.first.starts_with("Scheduler ")) known.emplace_back(after_last(each.first, ' '));
  }
  problems.push_back(
      {.code = "not-supplied",
       .component = component,
       .object = object.id(),
       .what = fmt::format(
           "names the scheduler {}, which neither the provider nor a component runs, so its pods stay pending",
           name.text()),
       .culprit = kube::Reference{name.text()},
       .advice = suggest(name.text(), known,
                         "add the component that runs it, or list it under `runs` in the system node profile")});
}

void Suppliers::add_doubled(const std::string& thing, const std::vector<Supplier>& suppliers,
                            kube::ObjectFindings& problems) const {
  const Supplier& last = suppliers.back();
  const std::string& service = stack_.criteria[tree::service];
  kube::ObjectFinding problem{
      .code = "supplied-twice", .component = last.component, .object = last.object, .subject = thing};
  const auto shares_a_node = [&](const Supplier& other) {
    return &other != &last && std::ranges::find_first_of(other.nodes, last.nodes) != other.nodes.end();
  };

  // Two releases that make one object are the concern of the proof of order.
  if (const auto rival = std::ranges::find_if(suppliers, shares_a_node); rival != suppliers.end()) {
    problem.what = fmt::format("is a second {} on the nodes of {} of {}", thing, rival->object, rival->component);
    problem.advice = "switch one of them off";
  } else if (has(stack_.doubled_software, thing)) {
    problem.subject += " of " + service;
    problem.is_minor = yields_to_provider(thing);
    problem.what = fmt::format("is a second {}, beside the one that {} runs by default{}", thing, service,
                               problem.is_minor ? ", so it steps aside and its pin has no effect" : "");
    problem.advice = fmt::format("switch it off, or say in a constraint or a comment of the overlay that nodes need {}",
                                 stack_.bare.default_software[thing].text());
  } else if (is_providers(thing) && !thing.starts_with("Scheduler ")) {
    problem.subject = split(thing, ' ').front() + " of " + service;
    problem.what = fmt::format("is one that {} has from the start, and Helm takes over no such object", service);
    problem.advice = "switch it off for this service";
  } else {
    return;
  }
  problems.push_back(std::move(problem));
}

kube::ObjectFindings Suppliers::problems() const {
  kube::ObjectFindings problems;
  for (const operators::ReleaseObject& each : stack_.content.objects)
    add_unsupplied(each.object, each.component, problems);
  for (const operators::Made& made : settled_.effects.made) add_unsupplied(made.object, made.cause.component, problems);
  for (const auto& [thing, suppliers] : suppliers_) add_doubled(thing, suppliers, problems);
  return problems;
}

}  // namespace aicr::kwok
