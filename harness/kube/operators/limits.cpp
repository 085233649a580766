// What the models leave out of an install, and where one no longer fits its operator.
#include <algorithm>

#include "harness/kube/object/object.h"
#include "harness/kube/operators/inventory.h"

namespace aicr::operators {
namespace {

bool covers(const Model& model, const std::string& group, const std::string& kind) {
  const auto is_for_it = [&](const Rule& rule) { return rule.subject.group == group && rule.subject.kind == kind; };
  return std::ranges::any_of(model.rules, is_for_it) || matches_any(model.document["passive"][group], kind);
}

bool knows_group(const Model& model, const std::string& group) {
  return model.document["passive"][group].exists() ||
         std::ranges::any_of(model.rules, [&](const Rule& rule) { return rule.subject.group == group; });
}

class Coverage {
 public:
  Coverage(const Models& models, const std::vector<ReleaseObject>& installed) : models_(models), installed_(installed) {
    for (const ReleaseObject& one : installed) {
      const kube::Object object(one.object);
      if (object.is_crd()) owners_[{object["spec"]["group"].text(), object["spec"]["names"]["kind"].text()}] = &one;
      if (object.is_workload()) add_workload(one);
    }
  }

  kube::ObjectFindings limits() {
    // Operators share groups, as all of NVIDIA's do, so a component is modelled only if a model knows its workload.
    for (const Installed& each : operators_) spoken_for_.push_back(each.workload->component);
    for (const auto& model : models_.all()) report_unrecognised_operator(*model);
    for (const Installed& each : operators_) report_unserved_kinds(each);
    for (const ReleaseObject& one : installed_) {
      if (!kube::Object(one.object).is_built_in()) report_resource(one);
      if (kube::Object(one.object).is_crd()) report_definition(one);
    }
    return std::move(limits_);
  }

 private:
  struct Installed {
    const Model* model;
    const ReleaseObject* workload;
  };

  void add_workload(const ReleaseObject& one) {
    const std::size_t known = operators_.size();
    for (const auto& model : models_.all()) {
      if (is_selected(one.object, model->workload)) operators_.push_back({model.get(), &one});
    }
    if (operators_.size() == known && one.object["kind"].text() == "Deployment")
      strangers_.try_emplace(one.component, &one);
  }

  // The component that installs its CRD; empty if none does.
  std::string owner_of(const std::string& group, const std::string& kind) const {
    const auto found = owners_.find({group, kind});
    return found == owners_.end() ? "" : found->second->component;
  }

  // A chart that defines the model's kinds, and runs something that no model knows, may have renamed its operator.
  void report_unrecognised_operator(const Model& model) {
    if (model.workload.kind.empty() || std::ranges::count(operators_, &model, &Installed::model) > 0) return;
    for (const Rule& rule : model.rules) {
      const auto stranger = strangers_.find(owner_of(rule.subject.group, rule.subject.kind));
      const auto is_subject = [&](const ReleaseObject& one) { return is_selected(one.object, rule.subject); };
      if (stranger == strangers_.end() || std::ranges::none_of(installed_, is_subject)) continue;
      spoken_for_.push_back(stranger->first);
      return limits_.push_back(
          {.code = "not-examined",
           .component = stranger->first,
           .object = kube::id_of(stranger->second->object),
           .what = fmt::format("comes with the CRD of {}, but the model {} takes no workload for its operator",
                               rule.subject.kind, model.name),
           .advice = "if the operator is on, add its name to a copy of that model in operators/"});
    }
  }

  void report_unserved_kinds(const Installed& each) {
    const std::string& component = each.workload->component;
    const auto is_own = [&](const auto& owner) { return owner.second->component == component; };
    const auto is_known = [&](const auto& owner) { return covers(*each.model, owner.first.first, owner.first.second); };
    const auto is_for_resources = [](const Rule& rule) { return !rule.subject.group.empty(); };
    if (std::ranges::none_of(each.model->rules, is_for_resources) || std::ranges::none_of(owners_, is_own) ||
        std::ranges::any_of(owners_, is_known))
      return;
    report_unmatched(*each.workload, fmt::format("is the operator of the model {}, which knows none of the kinds that "
                                                 "its chart defines, and so matches nothing",
                                                 each.model->name));
  }

  void report_resource(const ReleaseObject& one) {
    const kube::Object object(one.object);
    const auto covers_it = [&](const auto& model) { return covers(*model, object.group(), object.kind()); };
    if (std::ranges::any_of(models_.all(), covers_it)) return;

    const std::string owner = owner_of(object.group(), object.kind());
    const auto serving = std::ranges::find_if(operators_, [&](const Installed& each) {
      return owner.empty() ? knows_group(*each.model, object.group()) : each.workload->component == owner;
    });
    if (serving != operators_.end()) {
      return report_unmatched(one, fmt::format("is of a kind of {}, whose model {} does not know it, so it is not "
                                               "simulated",
                                               serving->workload->component, serving->model->name));
    }
    limits_.push_back({.code = "not-simulated",
                       .component = one.component,
                       .object = object.id(),
                       .what = "has no model, so what its operator makes of it is not simulated"});
  }

  void report_unmatched(const ReleaseObject& one, std::string what) {
    limits_.push_back({.code = "model-unmatched",
                       .component = one.component,
                       .object = kube::id_of(one.object),
                       .what = std::move(what),
                       .written = one.object["kind"],
                       .advice = "add the kind to a copy of that model in operators/"});
  }

  void report_definition(const ReleaseObject& one) {
    if (has(spoken_for_, one.component)) return;
    const std::string& name = one.object["metadata"]["name"].text();
    const std::string group = name.substr(name.find('.') + 1);
    const auto knows_it = [&](const auto& model) { return knows_group(*model, group); };
    if (!strangers_.contains(one.component) && std::ranges::any_of(models_.all(), knows_it)) return;
    spoken_for_.push_back(one.component);
    limits_.push_back({.code = "not-simulated",
                       .component = one.component,
                       .object = group,
                       .what = "is served by an operator with no model, so the pods that it makes are not simulated"});
  }

  const Models& models_;
  const std::vector<ReleaseObject>& installed_;
  std::map<std::pair<std::string, std::string>, const ReleaseObject*> owners_;  // The CRD of each group and kind.
  std::vector<Installed> operators_;
  std::map<std::string, const ReleaseObject*> strangers_;  // By component, a Deployment that is no model's operator.
  Strings spoken_for_;
  kube::ObjectFindings limits_;
};

}  // namespace

kube::ObjectFindings limits_of(const Models& models, const std::vector<ReleaseObject>& installed) {
  return Coverage(models, installed).limits();
}

}  // namespace aicr::operators
