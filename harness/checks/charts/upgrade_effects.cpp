// What `helm upgrade` does to a cluster that has the old release: the CRDs that stay, and what is deleted.
#include <algorithm>

#include "harness/checks/charts/custom_resources.h"
#include "harness/checks/charts/upgrade.h"
#include "harness/kube/order/hooks.h"
#include "harness/support/base/wording.h"

namespace aicr::charts {
namespace {

const std::string& annotation_of(const Object& object, std::string_view key) {
  return object["metadata"]["annotations"][key].text();
}

const Object* crd_of(const Object& resource, const Objects& objects) {
  const auto found =
      std::find_if(objects.begin(), objects.end(), [&](const Object& object) { return object.defines(resource); });
  return found == objects.end() ? nullptr : &*found;
}

class UpgradeEffects {
 public:
  UpgradeEffects(const Pair& pair, const Objects& neighbours)
      : pair_(pair), old_(pair.before->rendering->objects), new_(pair.after->rendering->objects), around_(neighbours) {}

  Findings run() {
    check_crds_left_behind();
    for (const Object& was : old_) {
      check_deletion(was, pair_.successor_of(was));
    }
    return std::move(findings_);
  }

 private:
  // The message goes on from the chart's name.
  Finding& raise(Finding finding) {
    finding.where = pair_.after->chart->where;
    finding.message = pair_.after->label() + " " + finding.message;
    return findings_.emplace_back(pair_.after->report(std::move(finding)));
  }

  // Helm installs crds/ once and never again. Charts that care bring a Job that applies them.
  void check_crds_left_behind() {
    const std::vector<bundle::Release>& releases = pair_.after->component->releases;
    if (std::any_of(releases.begin(), releases.end(), std::mem_fn(&bundle::Release::replaces_crds))) return;
    const bool has_job = std::any_of(new_.begin(), new_.end(), [](const Object& object) {
      return object.kind() == "Job" && contains(annotation_of(object, "helm.sh/hook"), "pre-upgrade") &&
             contains(lower(object.title()), "crd");
    });
    Strings changed;
    for (const Object& object : pair_.after->objects) {
      if (object.is_in_crds_folder() && is_of_chart(object)) {
        const Object* was = crd_named(object.name());
        if (was == nullptr || (*was)["spec"] != object["spec"]) changed.push_back(object.name());
      }
      const Object* crd = object.is_built_in() ? nullptr : crd_of(object, new_);
      if (crd != nullptr && crd->is_in_crds_folder()) check_against_old_crd(object, *crd, has_job);
    }
    if (changed.empty() || has_job) return;
    raise({.code = "crd-not-upgraded",
           .message = fmt::format("adds or changes {} in crds/ ({}), which `helm upgrade` leaves alone",
                                  count_of(changed.size(), "CRD"), some_of(changed)),
           .subject = "crds/",
           .advice = "apply them first"});
  }

  bool is_of_chart(const Object& object) const {
    return std::any_of(new_.begin(), new_.end(),
                       [&](const Object& other) { return other.document().same_node(object.document()); });
  }

  const Object* crd_named(const std::string& name) const {
    const auto found =
        std::find_if(old_.begin(), old_.end(), [&](const Object& was) { return was.is_crd() && was.name() == name; });
    return found == old_.end() ? nullptr : &*found;
  }

  // Helm looks up the kinds of a release before any hook runs, so the Job comes too late for a new kind or version.
  void check_against_old_crd(const Object& object, const Object& new_crd, bool has_job) {
    const bool comes_after_job = object.is_hook() || !is_of_chart(object);
    if (has_job && comes_after_job) return;
    const Object* old_crd = crd_of(object, old_);
    if (old_crd == nullptr) old_crd = crd_of(object, around_);
    Finding finding{.code = "resource-meets-old-crd",
                    .subject = object.title(),
                    .advice = "apply the new chart's crds/ before the upgrade"};
    if (old_crd == nullptr) {
      finding.message =
          fmt::format("makes {}, whose CRD is new in crds/, which `helm upgrade` does not install", object.title());
      raise(std::move(finding));
      return;
    }
    Strings fields;
    for (const Misfit& misfit : misfits(object.document(), old_crd->document())) fields.push_back(misfit.path);
    for (const Misfit& misfit : misfits(object.document(), new_crd.document())) std::erase(fields, misfit.path);
    if (fields.empty()) return;
    const bool job_helps = has_job && !has(fields, "apiVersion");
    finding.message =
        fmt::format("makes {} with {}, which the old CRD does not take; {}", object.title(), some_of(fields, 5),
                    job_helps ? "a hook upgrades the CRD, but a deployer that validates or compares first fails"
                              : "`helm upgrade` leaves that CRD in place");
    Finding& raised = raise(std::move(finding));
    if (job_helps) raised.severity = Severity::warning;
  }

  // `now` is null if the new chart lacks the object.
  void check_deletion(const Object& was, const Object* now) {
    const Value& loss = facts()["lastingKinds"][was.kind()];
    if (now == nullptr && was.is_hook()) return check_dropped_hook(was);
    if ((was.is_built_in() && !loss.exists()) || was.is_in_crds_folder()) return;
    const std::string how = how_deleted(was, now);
    if (how.empty()) return;
    Finding& raised = raise({.code = "object-deleted",
                             .message = fmt::format("{}, so the upgrade deletes it{}", how,
                                                    was.is_built_in() ? loss["takes"].text() : " and all that it owns"),
                             .subject = was.title(),
                             .advice = now != nullptr && now->is_hook()
                                           ? "plan for the gap, or pin a chart in which it is an ordinary object"
                                           : "to keep it, annotate it with helm.sh/resource-policy: keep first"});
    if (was.is_built_in() && loss["losesData"].is_true()) raised.severity = Severity::error;
  }

  // Helm keeps no record of a hook, so it deletes nothing.
  void check_dropped_hook(const Object& was) {
    const std::vector<order::LastingHook> hooks = order::lasting_hooks(old_);
    const auto is_it = [&](const order::LastingHook& hook) {
      return hook.object.id() == was.id() && hook.fate != order::LastingHook::Fate::deleted_at_once;
    };
    if (std::ranges::none_of(hooks, is_it)) return;
    raise({.code = "object-deleted",
           .message = fmt::format("no longer makes {}, which was a hook: unless a Job now applies it, new clusters "
                                  "lack it, and old ones keep a copy that nothing manages",
                                  was.title()),
           .subject = was.title(),
           .advice = "see that nothing still needs it, and delete it from old clusters"});
  }

  // Empty if it stays.
  static std::string how_deleted(const Object& was, const Object* now) {
    if (now != nullptr && contains(annotation_of(*now, "helm.sh/hook"), "-upgrade")) {
      // With no policy, Helm deletes a hook's old object before it makes the new one. It never does so to a CRD.
      const std::string& policy = annotation_of(*now, "helm.sh/hook-delete-policy");
      const bool is_recreated = policy.empty() || contains(policy, "before-hook-creation");
      const bool lasted = !contains(annotation_of(was, "helm.sh/hook-delete-policy"), "hook-succeeded");
      if (is_recreated && lasted && !was.is_crd() && was.kind() != "Secret")
        return fmt::format("makes {} anew as a hook", was.title());
    }
    if (was.is_hook() || annotation_of(was, "helm.sh/resource-policy") == "keep") return "";
    if (now == nullptr) return "no longer makes " + was.title();
    if (now->is_hook()) return fmt::format("turns {} into a hook", was.title());
    return now->is_in_crds_folder() ? fmt::format("moves {} to crds/", was.title()) : "";
  }

  Pair pair_;
  const Objects& old_;
  const Objects& new_;
  const Objects& around_;
  Findings findings_;
};

}  // namespace

Findings upgrade_effects(const Pair& pair, const Objects& neighbours) { return UpgradeEffects(pair, neighbours).run(); }

}  // namespace aicr::charts
