#include "harness/kube/operators/round.h"

#include <algorithm>
#include <set>

#include "harness/kube/object/object.h"
#include "harness/kube/operators/model.h"
#include "harness/support/base/finding.h"
#include "harness/support/yaml/merge.h"

namespace aicr::operators {
namespace {

// Where the dotted path is written, or else the nearest parent that is.
Location place_of(const Value& resource, const Value& path) {
  Location where = resource["kind"].where();
  const Value* parent = &resource;
  for (const std::string& key : yaml::parse_path(path.text())) {
    if (!(*parent)[key].exists()) break;
    where = parent->where_key(key);
    parent = &(*parent)[key];
  }
  return where;
}

Value image_tag_of(const Value& workload) {
  const Values& containers = workload["spec"]["template"]["spec"]["containers"].items();
  if (containers.empty()) return {};
  const std::string& image = containers.front()["image"].text();
  return after_last(std::string_view(image).substr(0, image.find('@')), ':');
}

Value workload_from(const Value& form, const Value& default_namespace) {
  const std::string& kind = form["kind"].text();
  const Value labels = form["labels"].with("app", form["labels"]["app"].or_else(form["name"]));
  const bool is_job = kind == "Job";
  const Value pod = is_job ? form["pod"].with("restartPolicy", "Never") : form["pod"];
  const Value spec =
      Value::map({{"replicas", form["replicas"]},
                  {"selector", is_job ? Value() : Value::map({{"matchLabels", labels}})},
                  {"podManagementPolicy", kind == "StatefulSet" ? Value("Parallel") : Value()},
                  {"volumeClaimTemplates", form["claims"].or_absent()},
                  {"template", Value::map({{"metadata", Value::map({{"labels", labels}})}, {"spec", pod}})}});
  const Value metadata = Value::map(
      {{"name", form["name"]}, {"namespace", form["namespace"].or_else(default_namespace)}, {"labels", labels}});
  return Value::map(
      {{"apiVersion", is_job ? "batch/v1" : "apps/v1"}, {"kind", form["kind"]}, {"metadata", metadata}, {"spec", spec}},
      form.where());
}

// Labels and quantities are text, however a model wrote them.
Value with_texts(const Value& map, const Value& changes, bool replace) {
  Entries entries = map.entries();
  bool changed = false;
  for (const Entry& change : changes.entries()) {
    const Value& old = map[change.key];
    if (old.exists() && (!replace || old.text() == change.value.text())) continue;
    entries.push_back({change.key, Value(change.value.text(), change.value.where())});
    changed = true;
  }
  return changed ? Value::map(std::move(entries), map.where()) : map;
}

void change_machine(Machine& machine, const Value& change) {
  const auto update = [&](const char* part, const char* field, const Value& changes, bool replace) {
    const Value& old = machine.node[part][field];
    const Value updated = with_texts(old, changes, replace);
    if (!updated.same_node(old)) machine.node = machine.node.with(part, machine.node[part].with(field, updated));
  };
  update("metadata", "labels", change["defaultLabels"], false);
  update("metadata", "labels", change["labels"], true);
  update("status", "capacity", change["allocatable"], true);
  update("status", "allocatable", change["allocatable"], true);
  for (const Value& software : change["gives"].items()) add_once(machine.software, software.text());
}

class Round {
 public:
  Round(const Models& models, const Inventory& installed, const Effects& before, const Placements& placements,
        expression::Budget& budget)
      : models_(models),
        installed_(installed),
        placements_(placements),
        budget_(budget),
        after_{.machines = before.machines} {
    for (const Made& made : before.made) add_to(made_, made.object, made.cause);
    describe_cluster();
  }

  Effects run() {
    for (const auto& model : models_.all()) apply_model(*model);
    report_stalls();
    std::stable_partition(after_.made.begin(), after_.made.end(),
                          [](const Made& made) { return !kube::Object(made.object).is_workload(); });
    return std::move(after_);
  }

 private:
  struct Stall {
    std::string software;
    kube::ObjectFinding finding;
  };

  const Strings& nodes_of(const std::string& workload) const {
    static const Strings none;
    const auto found = placements_.find(workload);
    return found == placements_.end() ? none : found->second;
  }

  // Binds `objects` and `nodes`.
  void describe_cluster() {
    std::map<std::string, Values> by_kind;
    std::map<std::string, Values> by_node;
    for (const Inventory* inventory : {&installed_, &std::as_const(made_)}) {
      for (const auto& [kind, all] : *inventory) {
        Values& of_kind = by_kind[kind];
        for (const Known& known : all) {
          of_kind.push_back(known.object);
          for (const std::string& node : nodes_of(known.id))
            by_node[node].push_back(kube::Object(known.object).pod_template());
        }
      }
    }
    Entries objects;
    for (auto& [kind, all] : by_kind) objects.push_back({kind, Value::list(std::move(all))});
    for (const Machine& machine : after_.machines) {
      positions_[machine.name()] = views_.size();
      views_.push_back(view_of(machine, std::move(by_node[machine.name()])));
    }
    variables_ = {{"objects", Value::map(std::move(objects))}, {"nodes", Value::list(views_)}};
  }

  std::vector<const Known*> select(const ObjectSelector& selector) const {
    std::vector<const Known*> selected;
    for (const Inventory* inventory : {&installed_, &made_}) {
      const auto found = inventory->find(selector.kind);
      if (found == inventory->end() || selector.kind.empty()) continue;
      for (const Known& known : found->second) {
        if (is_selected(known, selector)) selected.push_back(&known);
      }
    }
    return selected;
  }

  void apply_model(const Model& model) {
    static const Known platform;
    const Known* running = &platform;
    if (!model.workload.kind.empty()) {
      const std::vector<const Known*> operators = select(model.workload);
      if (operators.empty()) return report_missing_operator(model);
      const auto found = std::find_if(operators.begin(), operators.end(),
                                      [&](const Known* known) { return !nodes_of(known->id).empty(); });
      if (found == operators.end()) return;
      running = *found;
    }
    for (const Rule& rule : model.rules) {
      for (const Known* subject : rule.subject.kind.empty() ? std::vector{running} : select(rule.subject)) {
        subject_ = subject;
        cause_ = {.model = model.name,
                  .resource = subject->origin.resource,
                  .component = subject->origin.component,
                  .operator_component = running->origin.component};
        namespace_ = running->object.or_else(subject->object)["metadata"]["namespace"];
        if (running != subject && running != &platform) after_.operators[subject->id] = running->id;
        const std::size_t outer = variables_.size();
        append(variables_, expression::Variables{{"operator", running->object},
                                                 {"namespace", namespace_},
                                                 {"version", image_tag_of(running->object)},
                                                 {"self", subject->object},
                                                 {"spec", subject->object["spec"]}});
        within(rule.scope, [&] { apply_rule(rule); });
        variables_.resize(outer);
      }
    }
  }

  void report_missing_operator(const Model& model) {
    Strings reported;
    for (const Rule& rule : model.rules) {
      for (const Known* known : select(rule.subject)) {
        if (kube::Object(known->object).is_built_in() || has(reported, known->id)) continue;
        reported.push_back(known->id);
        after_.findings.push_back(
            {.code = "operator-missing",
             .component = known->origin.component,
             .object = known->id,
             .what = fmt::format("has no effect, because nothing installs its operator ({})", model.name),
             .advice = "add the component that installs the operator, or take this resource out",
             .stranded = {known->id}});
      }
    }
  }

  template <typename Action>
  void within(const Scope& scope, const Action& action) {
    operators::within(scope, variables_, budget_, std::cref(action));
  }

  void apply_rule(const Rule& rule) {
    if (complain(rule)) return;
    ready_ = true;
    for (const MakeClause& entry : rule.make) within(entry.clause.scope, [&] { make(entry); });
    const bool acts_by_pods = !rule.subject.kind.empty() && kube::Object(subject_->object).is_workload();
    if (acts_by_pods) {
      change_nodes_of(subject_->id, rule.nodes);
    } else {
      for (std::size_t position = 0; position < views_.size(); ++position)
        change_node(position, subject_->id, rule.nodes, &after_.own_labels[cause_.model]);
    }
    if (rule.status.is_absent()) return;
    variables_.emplace_back("ready", Value::boolean(ready_));
    after_.statuses[subject_->id] = evaluate(rule.status, variables_, budget_);
    variables_.pop_back();
  }

  // True if the operator goes no further.
  bool complain(const Rule& rule) {
    bool stops = false;
    for (const Clause& clause : rule.complaints) {
      within(clause.scope, [&] {
        const Value form = evaluate(clause.form, variables_, budget_);
        after_.findings.push_back(
            {.code = "operator-failed",
             .component = cause_.component,
             .object = subject_->id,
             .what = form["what"].text(),
             .written =
                 form["at"].exists() ? yaml::get_path(subject_->object, yaml::parse_path(form["at"].text())) : Value(),
             .advice = form["advice"].text(),
             .stranded = {subject_->id, kube::id_of(cause_.resource)}});
        stops = stops || form["stops"].is_true();
      });
    }
    return stops;
  }

  void make(const MakeClause& entry) {
    const Value form = evaluate(entry.clause.form, variables_, budget_);
    Value object = form["object"];
    if (form["workload"].exists()) object = workload_from(form["workload"], namespace_);
    if (form["definition"].exists()) object = kube::open_crd(form["definition"]);
    if (!object.exists()) return;
    if (!expression::is_set(object["kind"]) || !expression::is_set(object["metadata"]["name"]))
      fail("model-invalid", form.where(),
           "this makes an object with no kind or no name; give it both, or add a 'when'");
    const std::string id = kube::id_of(object);
    if (!made_ids_.insert(id).second) return;
    if (object["status"].exists()) after_.statuses[id] = object["status"];
    after_.made.push_back({.object = object,
                           .cause = cause_,
                           .belongs = belongs_named(form["belongs"]),
                           .selector_path = form["selectorPath"].text(),
                           .tolerations_path = form["tolerationsPath"].text(),
                           .selector_where = place_of(subject_->object, form["selectorPath"]),
                           .tolerations_where = place_of(subject_->object, form["tolerationsPath"]),
                           .is_probe = form["probe"].is_true(),
                           .real_name = form["realName"].text()});
    if (!kube::Object(object).is_workload()) return;
    const bool must_have_pods = object["kind"].text() != "DaemonSet" && object["spec"]["replicas"] != Value::integer(0);
    if (must_have_pods && nodes_of(id).empty()) ready_ = false;
    change_nodes_of(id, entry.nodes);
  }

  void change_nodes_of(const std::string& workload, const std::vector<Clause>& clauses) {
    if (clauses.empty()) return;
    note_supplies(workload, clauses);
    for (const std::string& node : nodes_of(workload)) {
      if (const auto found = positions_.find(node); found != positions_.end())
        change_node(found->second, workload, clauses);
    }
  }

  // What its pods give on no node in particular, so that it is known even where none was placed.
  void note_supplies(const std::string& workload, const std::vector<Clause>& clauses) {
    for (const Clause& clause : clauses) {
      within(clause.scope, [&] {
        const Value change = evaluate(clause.form, variables_, budget_);
        for (const Value& software : change["gives"].items())
          after_.supplies.push_back({.software = software.text(), .workload = workload, .cause = cause_});
      });
    }
  }

  // `labels` gets the keys of those that it sets.
  void change_node(std::size_t position, const std::string& actor, const std::vector<Clause>& clauses,
                   Strings* labels = nullptr) {
    Machine& machine = after_.machines[position];
    variables_.emplace_back("node", views_[position]);
    for (const Clause& clause : clauses) {
      within(clause.scope, [&] {
        const Value change = evaluate(clause.form, variables_, budget_);
        for (const Value& need : change["needs"].items()) {
          if (!has(machine.software, need.text())) return stall(actor, need.text());
        }
        change_machine(machine, change);
        if (labels == nullptr) return;
        for (const char* part : {"labels", "defaultLabels"}) {
          for (const Entry& label : change[part].entries()) add_once(*labels, label.key);
        }
      });
    }
    variables_.pop_back();
  }

  // All that wait for one thing have one cause, so the first of them speaks for the rest.
  void stall(const std::string& actor, const std::string& software) {
    ready_ = false;
    if (std::ranges::any_of(stalls_, [&](const Stall& known) { return known.software == software; })) return;
    stalls_.push_back(
        {software,
         {.code = "pod-stalled",
          .component = cause_.component,
          .object = actor,
          .what = fmt::format("waits for the {}, which neither the provider nor a component supplies", software),
          .advice = advice_for(models_, software),
          .stranded = {kube::id_of(cause_.resource)}}});
  }

  // If a workload would supply what they wait for, the fault is that workload's.
  void report_stalls() {
    for (Stall& known : stalls_) {
      const bool has_supplier = std::any_of(after_.supplies.begin(), after_.supplies.end(),
                                            [&](const Supply& supply) { return supply.software == known.software; });
      if (!has_supplier) after_.findings.push_back(std::move(known.finding));
    }
  }

  const Models& models_;
  const Inventory& installed_;
  const Placements& placements_;
  expression::Budget& budget_;
  Inventory made_;                                // In the round before.
  Values views_;                                  // Of each machine, as `node` shows it.
  std::map<std::string, std::size_t> positions_;  // Of each machine, by name.
  expression::Variables variables_;
  Effects after_;
  std::set<std::string> made_ids_;
  std::vector<Stall> stalls_;

  // Of the rule that is being applied.
  const Known* subject_ = nullptr;
  Cause cause_;
  Value namespace_;
  bool ready_ = true;
};

}  // namespace

Effects run_round(const Models& models, const Inventory& installed, const Effects& before, const Placements& placements,
                  expression::Budget& budget) {
  return Round(models, installed, before, placements, budget).run();
}

}  // namespace aicr::operators
