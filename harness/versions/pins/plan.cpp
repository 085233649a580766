#include "harness/versions/pins/plan.h"

#include <algorithm>

namespace aicr::pins {
namespace {

using upstream::Jump;
using Graph = std::map<std::string, Strings>;

std::optional<Step> step_for(const Pin& pin, const Survey& survey) {
  std::optional<Step> step;
  for (const Version& version : pin.versions) {
    if (version.hold || !version.standing || version.standing->jump == Jump::none) continue;
    if (!step) step = Step{pin.component, {}, *version.standing->newest, Jump::none, false, {}};
    add_once(step->from, version.text);
    append(step->named, version.named);
    step->jump = std::max(step->jump, version.standing->jump);
  }
  if (!step) return step;
  sort_unique(step->named);
  step->routine = step->jump == Jump::major && has(survey.policy.routine_majors, pin.component);
  for (const std::string& from : step->from) {
    const records::Assessment verdict = records::assess(survey.catalog, pin.component, from, step->to.version);
    if (verdict.has_record()) step->verdicts.push_back(verdict);
  }
  return step;
}

bool needs_guidance(const Step& step) {
  return std::any_of(step.verdicts.begin(), step.verdicts.end(), [](const records::Assessment& each) {
    return each.verdict == records::Verdict::manual || each.verdict == records::Verdict::blocked;
  });
}

Graph direct_dependants(const Uses& uses) {
  Graph graph;
  for (const Use& use : uses) {
    for (const std::string& needed : use.ref["dependencyRefs"].item_texts()) add_once(graph[needed], use.component());
  }
  return graph;
}

Graph companions(const Graph& dependants, const policy::Policy& policy) {
  std::vector<Strings> groups = policy.together;
  for (const auto& [name, users] : dependants) {
    for (const std::string& user : users) {
      if (name.ends_with("-crds") && user.starts_with(without_suffix(name, "-crds"))) groups.push_back({name, user});
    }
  }
  Graph graph;
  for (const Strings& group : groups) {
    for (const std::string& member : group) append(graph[member], group);
  }
  return graph;
}

// `names` and all that they lead to, sorted.
Strings closure(Strings names, const Graph& graph) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto edges = graph.find(names[i]);
    if (edges == graph.end()) continue;
    for (const std::string& next : edges->second) add_once(names, next);
  }
  sort_unique(names);
  return names;
}

void complete(Phase& phase, const Survey& survey, const Graph& dependants, const std::vector<diff::GpuRun>& gpu_runs) {
  Strings components;
  std::vector<diff::ChangedComponent> changes;
  for (const Step& step : phase.steps) {
    components.push_back(step.component);
    append(phase.named, step.named);
    changes.push_back({step.component, step.named});
  }
  sort_unique(phase.named);
  phase.dependants = closure(components, dependants);
  std::erase_if(phase.dependants, [&](const std::string& name) { return has(components, name); });
  phase.runs = diff::fewest_runs(survey.catalog, survey.matrix, changes, gpu_runs, survey.policy);
}

}  // namespace

std::map<std::string, std::string> waiting_for_holds(const Survey& survey, const Pins& pins) {
  const Graph together = companions(direct_dependants(survey.uses), survey.policy);
  std::map<std::string, std::string> waiting;
  for (const Pin& held : pins) {
    const auto is_ruled = [](const Version& version) { return !version.ruled_out.empty(); };
    const bool is_kept_by_rule = std::ranges::any_of(held.versions, is_ruled) && !step_for(held, survey);
    if (held.kind != Kind::chart || !(held.is_wholly_held() || is_kept_by_rule)) continue;
    const Strings group = closure({held.component}, together);
    for (const Pin& pin : pins) {
      if (pin.kind == Kind::chart && has(group, pin.component) && step_for(pin, survey))
        waiting.emplace(pin.component, held.component);
    }
  }
  return waiting;
}

std::vector<Phase> plan_phases(const Survey& survey, const Pins& pins, const std::vector<diff::GpuRun>& gpu_runs) {
  const Graph dependants = direct_dependants(survey.uses);
  const Graph together = companions(dependants, survey.policy);
  std::map<Strings, std::vector<Step>> groups;
  const std::map<std::string, std::string> waiting = waiting_for_holds(survey, pins);
  for (const Pin& pin : pins) {
    if (waiting.contains(pin.component)) continue;
    const std::optional<Step> step = pin.kind == Kind::chart ? step_for(pin, survey) : std::nullopt;
    if (step) groups[closure({pin.component}, together)].push_back(*step);
  }

  std::vector<Phase> phases{{false, {}}};
  for (const auto& [members, steps] : groups) {
    const bool major = std::any_of(steps.begin(), steps.end(),
                                   [](const Step& step) { return step.jump >= Jump::major && !step.routine; });
    const bool guided = std::any_of(steps.begin(), steps.end(), needs_guidance);
    if (major || guided) {
      phases.push_back({.major = major, .steps = steps, .guided = guided});
    } else {
      append(phases.front().steps, steps);
    }
  }
  std::erase_if(phases, [](const Phase& phase) { return phase.steps.empty(); });
  for (Phase& phase : phases) complete(phase, survey, dependants, gpu_runs);
  const auto risk = [](const Phase& phase) {
    return std::tuple(phase.major || phase.guided, phase.named.size(), phase.dependants.size());
  };
  std::stable_sort(phases.begin(), phases.end(), [&](const Phase& a, const Phase& b) { return risk(a) < risk(b); });
  return phases;
}

}  // namespace aicr::pins
