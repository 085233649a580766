#include "harness/kube/order/hooks.h"

#include <algorithm>

#include "harness/kube/order/references.h"
#include "harness/kube/order/rollout.h"

namespace aicr::order {
namespace {

using Fate = LastingHook::Fate;

bool is_listed_kind(const kube::Object& object, std::string_view list) {
  return has(facts()[list].item_texts(), object.kind());
}

bool runs_on(const Strings& events, std::string_view action) {
  return std::any_of(events.begin(), events.end(), [&](const std::string& event) { return event.ends_with(action); });
}

Fate fate_of(const kube::Object& object, const Strings& events) {
  const Strings policies = object.hook_words("helm.sh/hook-delete-policy");
  // Helm deletes no CRD, whatever the policy.
  if (object.is_crd()) return Fate::never_upgraded;
  if (has(policies, "hook-succeeded")) return Fate::deleted_at_once;
  if (!runs_on(events, "-upgrade")) return Fate::never_upgraded;
  return policies.empty() || has(policies, "before-hook-creation") ? Fate::remade_on_upgrade : Fate::blocks_upgrade;
}

bool is_used_by_lasting_pod(const kube::Object& hook, const std::vector<kube::Object>& objects) {
  return std::any_of(objects.begin(), objects.end(), [&](const kube::Object& user) {
    if (!user.is_workload() || user.runs_to_completion()) return false;
    const std::vector<Reference> references = references_of(user);
    return std::any_of(references.begin(), references.end(), [&](const Reference& reference) {
      return reference.kind == hook.kind() && reference.name() == hook.name();
    });
  });
}

}  // namespace

const char* LastingHook::annotation() const {
  return fate == Fate::deleted_at_once ? "helm.sh/hook-delete-policy" : "helm.sh/hook";
}

const char* LastingHook::consequence() const {
  switch (fate) {
    case Fate::deleted_at_once: return "with hook-succeeded Helm deletes it as soon as it is made";
    case Fate::remade_on_upgrade: return "each upgrade deletes it, with all that it owns, and makes it again";
    case Fate::blocks_upgrade: return "each upgrade tries to make it again while it still exists";
    case Fate::never_upgraded: break;
  }
  return "Helm neither upgrades nor uninstalls it";
}

bool LastingHook::is_mild() const {
  if (fate == Fate::deleted_at_once) return false;
  if (object.is_crd() || is_listed_kind(object, "hookSupportKinds")) return true;
  return fate != Fate::blocks_upgrade && matches_any(facts()["passiveKinds"], object.kind());
}

FindingGroup LastingHook::group() const {
  const std::string advice =
      "remove their helm.sh/hook annotations, since their releases already come in order, and annotate each with "
      "aicr/skip-hook-validation: \"true\", which AICR's tests then ask for";
  if (fate != Fate::remade_on_upgrade) return {};
  const std::string cause = "Flux bundles keep the Helm hooks of manifests, so each upgrade deletes these objects";
  if (is_mild()) return {"hooks of manifests", cause + " for a moment", advice};
  return {"hooks of manifests that own workloads", cause + ", with the workloads that they own", advice};
}

std::vector<LastingHook> lasting_hooks(const std::vector<kube::Object>& objects) {
  const bool has_hook_job = std::any_of(objects.begin(), objects.end(), [](const kube::Object& object) {
    return !object.hook_words().empty() && object.runs_to_completion();
  });
  std::vector<LastingHook> found;
  for (const kube::Object& object : objects) {
    const Strings events = object.hook_words();
    if (!runs_on(events, "-install") && !runs_on(events, "-upgrade")) continue;
    if (object.runs_to_completion()) continue;
    if (has_hook_job && is_listed_kind(object, "hookSupportKinds") && !is_used_by_lasting_pod(object, objects))
      continue;
    found.push_back({object, fate_of(object, events)});
  }
  return found;
}

}  // namespace aicr::order
