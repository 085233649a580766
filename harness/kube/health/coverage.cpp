#include "harness/kube/health/coverage.h"

#include <algorithm>
#include <set>

#include "harness/kube/health/evaluate.h"
#include "harness/kube/health/targets.h"
#include "harness/support/base/wording.h"

namespace aicr::health {
namespace {

class Coverage {
 public:
  Coverage(const Check& check, const Snapshot& snapshot)
      : check_(check),
        snapshot_(snapshot),
        healthy_(snapshot, {.pods = AssumedPodState::Pods::all_run}),
        dead_(snapshot, {.pods = AssumedPodState::Pods::none_run}) {
    for (const Member* member : snapshot.of_component(check.component)) {
      if (!member->object.is_lasting_workload() || wanted_pods(member->object, 1) == 0) continue;
      Members& group = member->origin.by_operator ? operands_ : rendered_;
      group.push_back(member);
    }
  }

  Findings audit() {
    for (const Operation& operation : check_.operations) {
      if (operation.forbids) {
        audit_error(operation);
      } else if (!weigh_assert(operation)) {
        return findings_;
      }
    }
    if (!audit_main_workloads()) return findings_;
    audit_operands();
    for (const Member* workload : rendered_) audit_readiness(workload);
    for (const Member* workload : operands_) audit_readiness(workload);
    return findings_;
  }

 private:
  bool is_own(const Member* member) const { return member->origin.component == check_.component; }
  bool is_covered(const Member* member) const { return covered_.contains(member); }

  // False if what it rests on is not in the snapshot.
  bool weigh_assert(const Operation& operation) {
    const Evaluation evaluation = healthy_.evaluate(operation);
    if (!evaluation.may_pass()) return false;
    const Members& supporters = evaluation.supporters;
    // Another component's object would pass it as well.
    if (!std::all_of(supporters.begin(), supporters.end(), [&](const Member* member) { return is_own(member); }))
      return true;
    for (const Member* member : supporters) {
      const kube::Object& object = member->object;
      const bool is_reconciled = operation.reads_status() && !object.is_crd() && object.kind() != "Namespace";
      if (!object.is_lasting_workload() && !is_reconciled) continue;
      covered_.insert(member);
      if (!object.is_lasting_workload()) {
        asserts_a_resource_ = true;
      } else if (!dead_.evaluate(operation).may_pass()) {
        proved_running_.insert(member);
      } else if (operation.reads_status()) {
        lenient_.emplace(member, &operation);
      }
    }
    return true;
  }

  void audit_error(const Operation& operation) {
    if (!operation.is_about_pods() || !operation.name().empty() || rendered_.empty()) return;
    if (healthy_.evaluate(operation).selected > 0) return;
    const Location& where = operation.resource["metadata"].where();
    if (has_operands(check_.component, snapshot_)) {
      findings_.push_back(check_.limit(where, operation.target(), "it selects no pod of the chart or of a model"));
      return;
    }
    const Member& example = *rendered_.front();
    Strings labels;
    for (const Entry& label : example.object["spec"]["selector"]["matchLabels"].entries())
      labels.push_back(fmt::format("{}={}", label.key, label.value.text()));
    weak(where, operation.target(), fmt::format("watches no pod, as there is no {}", operation.target()),
         fmt::format("the pods of {} have {}", describe(example, snapshot_), join(labels, ",")));
  }

  // False if the check is so empty that nothing finer is worth saying.
  bool audit_main_workloads() {
    if (covered_.empty() && !rendered_.empty()) {
      vacuous("workloads", fmt::format("all of its workloads missing ({})", some_of(titles(rendered_))));
      return false;
    }
    if (check_.operations.empty()) {
      if (check_.is_declared_empty) return false;
      weak(check_.where, "steps", "asserts nothing",
           "add an `assert`, or say that it is empty on purpose with the annotation aicr/no-op-check: \"true\"");
      return false;
    }
    for (const Members* workloads : {&rendered_, &operands_}) {
      for (const Member* workload : *workloads) {
        // The status of a custom resource vouches for its operator and for what that makes.
        if (asserts_a_resource_ || is_covered(workload) || !is_main(*workload)) continue;
        const std::string title = describe(*workload, snapshot_);
        vacuous(title, fmt::format("its main workload, {}, missing", title));
      }
    }
    return true;
  }

  // It bears the component's name, or an operator made it of a custom resource whose kind the component is named for.
  bool is_main(const Member& workload) const {
    if (workload.object.name() == check_.component) return true;
    if (!workload.origin.by_operator) return false;
    const std::string first_word = split(workload.object.name(), '-').front();
    const Members own = snapshot_.of_component(check_.component);
    return has(split(check_.component, '-'), first_word) && std::any_of(own.begin(), own.end(), [&](const Member* m) {
             return !m->object.is_built_in() && lower(m->object.kind()) == first_word;
           });
  }

  void audit_operands() {
    const auto covered = [&](const Member* member) { return is_covered(member); };
    if (operands_.empty() || asserts_a_resource_ || std::any_of(operands_.begin(), operands_.end(), covered)) return;
    if (has_errors(findings_)) return;
    weak(check_.where, "operands",
         fmt::format("would pass with nothing that its operator makes ({})", some_of(titles(operands_))),
         "assert one of them, or the status of the custom resource");
  }

  void audit_readiness(const Member* workload) {
    const auto lenient = lenient_.find(workload);
    if (lenient == lenient_.end() || proved_running_.contains(workload)) return;
    const Operation& operation = *lenient->second;
    const bool is_daemon_set = workload->object.kind() == "DaemonSet";
    weak(operation.resource.document().where_key("status"), operation.target(),
         fmt::format("would pass with no pod of {} running", describe(*workload, snapshot_)),
         fmt::format("also assert ({} > `0`): true", is_daemon_set ? "numberReady" : "readyReplicas"));
  }

  Strings titles(const Members& members) const {
    Strings described;
    for (const Member* member : members) described.push_back(describe(*member, snapshot_));
    return described;
  }

  void vacuous(const std::string& subject, const std::string& state) {
    findings_.push_back(
        check_.own({.code = "health-check-never-fails",
                    .where = check_.where,
                    .message = fmt::format("the health check of {} would pass with {}", check_.component, state),
                    .subject = subject,
                    .advice = "add an `assert` that names the workload and asks for a ready pod"}));
  }

  void weak(const Location& where, const std::string& subject, const std::string& flaw, const std::string& advice) {
    findings_.push_back(check_.own({.code = "health-check-weak",
                                    .severity = Severity::warning,
                                    .where = where,
                                    .message = fmt::format("the health check of {} {}", check_.component, flaw),
                                    .subject = subject,
                                    .advice = advice}));
  }

  const Check& check_;
  const Snapshot& snapshot_;
  Evaluator healthy_;
  Evaluator dead_;
  Members rendered_;  // The component's lasting workloads, from its chart and manifests.
  Members operands_;  // Those that operators make for it.
  std::set<const Member*> covered_;
  bool asserts_a_resource_ = false;  // The status of one of its own, which only a running operator writes.
  std::set<const Member*> proved_running_;
  std::map<const Member*, const Operation*> lenient_;
  Findings findings_;
};

}  // namespace

Findings audit_coverage(const Check& check, const Snapshot& snapshot) { return Coverage(check, snapshot).audit(); }

}  // namespace aicr::health
