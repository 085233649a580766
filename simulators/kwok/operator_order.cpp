#include "simulators/kwok/operator_order.h"

#include <algorithm>
#include <deque>

#include "harness/kube/order/surroundings.h"

namespace aicr::kwok {

Findings resources_before_their_operators(const Stack& stack, const SettledCluster& settled) {
  const auto is_crd = [](const operators::Made& made) { return kube::Object(made.object).is_crd(); };
  if (std::ranges::none_of(settled.effects.made, is_crd)) return {};
  std::vector<order::Step> steps;
  std::deque<order::Contents> contents;
  std::vector<const order::Contents*> known;
  for (const install::InstalledComponent* component : stack.components) {
    for (const install::InstalledRelease& installed : component->releases) {
      order::Step step{.release = installed.release, .target_namespace = component->component->target_namespace()};
      if (!steps.empty()) step.after = {steps.size() - 1};
      known.push_back(&contents.emplace_back(order::contents_of(step, bundle::Deployer::helm, installed.objects)));
      steps.push_back(std::move(step));
    }
  }
  const order::Rollout rollout(bundle::Deployer::helm, steps);
  Findings findings;
  for (const order::Hazard& hazard :
       order::find_hazards(rollout, known, order::surroundings_of("", {}, settled.effects, rollout, known))) {
    const bool needs_kind = hazard.need.kind == "CustomResourceDefinition";
    if (hazard.kind != order::Hazard::Kind::later || !needs_kind || hazard.provider != nullptr) continue;
    const std::string& component = steps[hazard.step].component().name;
    const std::string& supplier = steps[hazard.other].component().name;
    const auto resource = std::ranges::find_if(stack.content.objects, [&](const operators::ReleaseObject& each) {
      return each.component == component && kube::Object(each.object).title() == hazard.item->object.title();
    });
    if (resource == stack.content.objects.end()) continue;
    Finding finding = blame(stack, settled,
                            {.code = "prerequisite-unordered",
                             .component = component,
                             .object = kube::id_of(resource->object),
                             .what = "is applied before any operator has brought its kind",
                             .advice = "give its component a dependencyRef on " + supplier});
    finding.former_names = {{"operator-missing", finding.subject}};
    finding.subject = supplier == component ? hazard.need.id : supplier;
    findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace aicr::kwok
