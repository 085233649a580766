#include "simulators/kwok/results.h"

#include <algorithm>
#include <tuple>

#include "harness/support/base/parallel.h"
#include "harness/support/base/wording.h"
#include "harness/support/cache/disk_cache.h"
#include "harness/verdict/codes/codes.h"
#include "harness/verdict/evidence/evidence.h"
#include "harness/verdict/evidence/remembered.h"
#include "simulators/kwok/blame.h"
#include "simulators/kwok/causes.h"
#include "simulators/kwok/chain.h"
#include "simulators/kwok/live_evidence.h"
#include "simulators/kwok/operator_order.h"

namespace aicr::kwok {
namespace {

using kube::ObjectFinding;

void flatten(const Value& value, Values& all) {
  all.push_back(value);
  for (const Value& item : value.items()) flatten(item, all);
  for (const Entry& entry : value.entries()) flatten(entry.value, all);
}

// Evidence names a culprit by its position among these, which follows from their data alone.
Values possible_culprits(const Stack& stack, const SettledCluster& settled, const std::string& id) {
  Values all;
  for (const auto* workloads : {&settled.request.set.workloads, &settled.request.trial_pods, &stack.extra}) {
    for (const cluster::Workload& workload : *workloads) {
      if (workload.id() == id) flatten(workload.object, all);
    }
  }
  for (const Value& object : stack.extra_objects) flatten(object, all);
  for (const operators::ReleaseObject& each : stack.content.objects) {
    if (kube::id_of(each.object) == id && !kube::Object(each.object).is_workload()) flatten(each.object, all);
  }
  return all;
}

Value position_of_culprit(const Stack& stack, const SettledCluster& settled, const ObjectFinding& problem) {
  const Location& where = problem.written.where();
  if (!where.known()) return {};
  const Values all = possible_culprits(stack, settled, problem.object);
  const auto found = std::find_if(all.begin(), all.end(), [&](const Value& each) {
    return each.where().source == where.source && each.where().line == where.line &&
           each.where().column == where.column && each == problem.written;
  });
  return found == all.end() ? Value() : Value::integer(found - all.begin());
}

Value problem_to_value(const Stack& stack, const SettledCluster& settled, const ObjectFinding& problem) {
  return to_value(problem).with("written", position_of_culprit(stack, settled, problem));
}

ObjectFinding problem_from(const Stack& stack, const SettledCluster& settled, const Value& stored) {
  ObjectFinding problem = kube::object_finding_from(stored);
  if (!stored["written"].exists()) return problem;
  const Values all = possible_culprits(stack, settled, problem.object);
  const auto position = static_cast<std::size_t>(stored["written"].as_integer());
  if (position < all.size()) problem.written = all[position];
  return problem;
}

bool has_code(const Findings& findings, Code code) {
  return std::any_of(findings.begin(), findings.end(), [&](const Finding& each) { return each.code == code; });
}

health::Outcome run_health_checks(const Stack& stack, const SettledCluster& settled,
                                  const operators::Placements& placements) {
  health::Outcome all;
  if (!stack.plan || stack.checks == nullptr) return all;
  const health::Snapshot snapshot =
      install::snapshot_of(stack.content, settled.effects, install::Scheduled{settled.request.nodes, placements});
  for (const bundle::Component* component : stack.plan->components) {
    const health::Outcome outcome = stack.checks->run(component->ref, snapshot);
    append(all.faults, outcome.faults);
    append(all.failures, outcome.failures);
    append(all.limits, outcome.limits);
    all.evaluated += outcome.evaluated;
  }
  return all;
}

// Those that stay once the causes are mended. The rest follow from a cause, which is reported in their place.
Findings failures_of_their_own(const Stack& stack, const SettledCluster& settled, const kube::ObjectFindings& causes,
                               Findings failures) {
  if (failures.empty()) return failures;
  const SettledCluster mended = with_causes_mended(stack, with_gpu_taint(stack.bare.machines), settled, causes);
  const Findings staying = run_health_checks(stack, mended, placements_in(mended.observation)).failures;
  std::erase_if(failures, [&](const Finding& failure) {
    return std::ranges::none_of(staying, [&](const Finding& each) {
      return each.component == failure.component && each.subject == failure.subject;
    });
  });
  return failures;
}

// Returns how many operations were evaluated.
std::size_t add_health(const Stack& stack, const SettledCluster& settled, const Simulation& simulation,
                       const kube::ObjectFindings& causes, Findings& findings) {
  const health::Outcome health = run_health_checks(stack, settled, simulation.placements);
  append(findings, health.faults);
  append(findings, failures_of_their_own(stack, settled, causes, health.failures));
  append(findings, health.limits);
  return health.evaluated;
}

Value limits_among(const Findings& findings) {
  Strings texts;
  for (const Finding& finding : findings) {
    if (codes::kind_of(finding.code) == codes::Kind::limit && finding.code != "as-expected")
      add_once(texts, finding.message);
  }
  return Value::strings(texts);
}

Value shape_names(const Stack& stack) {
  Strings names;
  for (const Shape& shape : stack.bare.other_shapes) names.push_back(shape.name);
  return Value::strings(names);
}

// A report lists only named recipes and no versions, so a finding says itself where it is confined to others.
void say_where_confined(std::vector<verdict::RecipeResult>& recipes) {
  struct Seen {
    Strings versions;
    std::string example;  // Empty once a named recipe has it.
  };
  const auto key_of = [](const Finding& finding) {
    return Strings{finding.code.str(), finding.component, finding.subject, finding.cause};
  };
  std::map<Strings, Seen> seen;
  std::map<std::string, Strings> tried;
  for (const verdict::RecipeResult& recipe : recipes) {
    add_once(tried[recipe.name], recipe.fields["kubernetes"].text());
    for (const Finding& finding : recipe.findings) {
      Seen& where = seen.try_emplace(key_of(finding), Seen{{}, recipe.title}).first->second;
      add_once(where.versions, recipe.fields["kubernetes"].text());
      if (!recipe.name.starts_with('#')) where.example.clear();
    }
  }
  for (verdict::RecipeResult& recipe : recipes) {
    for (Finding& finding : recipe.findings) {
      const Seen& where = seen.at(key_of(finding));
      const auto has_it = [&](const std::string& version) { return has(where.versions, version); };
      if (codes::kind_of(finding.code) != codes::Kind::fault) continue;
      const bool is_servers_word = finding.code == "server-refused" && recipe.fields["kubernetesAsked"].exists();
      if (is_servers_word || !std::ranges::all_of(tried.at(recipe.name), has_it)) {
        const std::string versions = fmt::format(" (on Kubernetes {})", join(where.versions, ", "));
        finding.message += versions;
        if (!finding.group.message.empty()) finding.group.message += versions;
      }
      if (!where.example.empty()) finding.message += fmt::format(" (in {})", where.example);
    }
  }
}

void add_live(const Stack& stack, const Value& live, verdict::RecipeResult& result) {
  // The comparison says more than the warning that there has been none.
  std::erase_if(result.findings, [&](const Finding& finding) {
    const auto is_its_pin = [&](const Value& pin) {
      return pin["version"].text() == finding.subject && contains(finding.message, pin["model"].text());
    };
    return finding.code == "model-unchecked" && std::ranges::any_of(live["pins"].items(), is_its_pin);
  });
  for (Finding& found : live_findings(stack, live)) {
    const auto tells_why = [&](const Finding& each) {
      return each.code.str().starts_with("health-check") && each.component == found.component &&
             each.subject == found.subject;
    };
    const auto modelled = std::ranges::find_if(result.findings, tells_why);
    if (modelled != result.findings.end() && modelled->code != found.code)
      found.follows_from = {modelled->code.str(), found.subject};
    result.findings.push_back(std::move(found));
  }
  result.fields = result.fields.with("live", live.without("placements")).with("limits", limits_among(result.findings));
  // A shared run may have had other nodes.
  const auto is_own = [&](const Value& node) {
    return std::ranges::count(stack.bare.machines, node.text(), &operators::Machine::name) > 0;
  };
  for (const Entry& real : live["placements"].entries()) {
    if (!result.views.placements[real.key].exists() && std::ranges::all_of(real.value.items(), is_own))
      result.views.placements = result.views.placements.with(real.key, real.value);
  }
}

Finding no_pods(const Stack& stack) {
  const bool has_components = stack.plan && !stack.plan->components.empty();
  const bool makes_none = stack.set.workloads.empty() && stack.content.platform_definitions.empty();
  return {.code = "no-pods",
          .where = has_components ? stack.plan->components.front()->ref["name"].where() : Location(),
          .message =
              makes_none ? "the bundle makes no pod at all, so nothing was tested" : "no pod of the bundle was placed",
          .advice = makes_none ? "check that its components are enabled" : "mend what keeps its pods off the nodes"};
}

evidence::Outcome to_outcome(const verdict::RecipeResult& result) {
  // A member that is added stops this from compiling.
  const auto& [name, examined, findings, basis, views, fields, title] = result;
  const auto& [placements, chain, figures] = views;
  return {findings, Value::map({{"basis", Value::strings(basis)},
                                {"chain", chain},
                                {"examined", Value::count(examined)},
                                {"fields", fields},
                                {"figures", Value::strings(figures)},
                                {"name", name},
                                {"placements", placements},
                                {"title", title}})};
}

verdict::RecipeResult from_outcome(evidence::Outcome outcome) {
  const Value& data = outcome.data;
  return {.name = data["name"].text(),
          .examined = static_cast<std::size_t>(data["examined"].as_integer()),
          .findings = std::move(outcome.findings),
          .basis = data["basis"].item_texts(),
          .views = {data["placements"], data["chain"], data["figures"].item_texts()},
          .fields = data["fields"],
          .title = data["title"].text()};
}

}  // namespace

std::string Trial::str() const {
  std::string name = scenario == "default" ? recipe : recipe + " under " + scenario;
  if (lane == "fast") return name;
  return fmt::format("{} ({} lane{})", name, lane, deployer.empty() ? "" : ", as " + deployer);
}

std::string evidence_key(const Stack& stack, const Trial& trial, const Value& tools) {
  const bundle::Deployer installing =
      trial.deployer.empty() ? bundle::Deployer::helm : bundle::Deployer{trial.deployer};
  const std::string digest = trial.lane == "fast" ? stack.digest : stack.install_digest(installing);
  return evidence::Key()
      .add("stack", digest)
      .add("lane", trial.lane)
      .add("deployer", trial.deployer)
      .add("tools", tools)
      .str();
}

Value to_evidence(const Stack& stack, const Simulation& simulation) {
  Entries placements;
  for (const auto& [workload, nodes] : simulation.placements) placements.push_back({workload, Value::strings(nodes)});
  const auto has_culprit = [](const ObjectFinding& problem) { return problem.written.exists(); };
  const bool needs_cluster = std::any_of(simulation.problems.begin(), simulation.problems.end(), has_culprit);
  const SettledCluster settled = needs_cluster ? cluster_seen(stack, simulation.placements) : SettledCluster();
  Values problems;
  for (const ObjectFinding& problem : simulation.problems)
    problems.push_back(problem_to_value(stack, settled, problem));
  return Value::map({{"placements", Value::map(std::move(placements))},
                     {"problems", Value::list(std::move(problems))},
                     {"installOrder", Value::strings(simulation.install_order).or_absent()},
                     {"installBasis", Value::strings(simulation.basis).or_absent()}});
}

verdict::RecipeResult recipe_result(const Stack& stack, const Value& evidence, const Provenance& provenance) {
  Simulation simulation;
  for (const Entry& placement : evidence["placements"].entries())
    simulation.placements[placement.key] = placement.value.item_texts();
  const bool came_up = !simulation.placements.empty();
  const SettledCluster settled = came_up ? cluster_seen(stack, simulation.placements) : SettledCluster();
  kube::ObjectFindings problems = stack.not_simulated;
  for (const Value& stored : evidence["problems"].items()) problems.push_back(problem_from(stack, settled, stored));

  // Overlays for a service may be what gives such a recipe its pods.
  const bool needs_no_pods = stack.is_general && stack.set.workloads.empty() && stack.gaps.empty();
  verdict::RecipeResult result{.name = stack.reach,
                               .examined = needs_no_pods ? stack.content.objects.size() : simulation.pods(),
                               .findings = stack.remarks,
                               .title = stack.name};
  append(result.findings, as_gaps(stack.gaps));
  append(result.findings, provenance.cluster_faults);
  for (const ObjectFinding& problem : problems) result.findings.push_back(blame(stack, settled, problem));
  append(result.findings, resources_before_their_operators(stack, settled));
  if (result.examined == 0 && std::ranges::none_of(result.findings, codes::is_gap))
    result.findings.push_back(no_pods(stack));
  const std::size_t health_steps = came_up ? add_health(stack, settled, simulation, problems, result.findings) : 0;

  const bool simulated_olm = std::any_of(stack.content.objects.begin(), stack.content.objects.end(),
                                         [](const auto& each) { return bundle::is_subscription(each.object); });
  result.basis = {fmt::format("{} on simulated nodes, with {}{}", count_of(simulation.pods(), "pod"), provenance.charts,
                              simulated_olm ? " and simulated OLM" : "")};
  append(result.basis, evidence["installBasis"].item_texts());
  const Value chain =
      came_up ? chain_of(stack, settled.effects, simulation.placements, !has_code(result.findings, "gpu-node-full"))
              : Value::list({});
  result.views = {evidence["placements"].or_else(Value::map({})), chain};
  result.fields = Value::map({{"problems", evidence["problems"].or_else(Value::list({}))},
                              {"installOrder", evidence["installOrder"]},
                              {"installBasis", evidence["installBasis"]},

                              {"limits", limits_among(result.findings)},
                              {"healthCheckSteps", Value::count(health_steps)},
                              {"scenario", stack.scenario->name},
                              {"lane", provenance.trial.lane},
                              {"deployer", Value(provenance.trial.deployer).or_absent()},
                              {"criteria", stack.criteria.to_value()},
                              {"kubernetes", provenance.tools["kube-apiserver"]},
                              {"kubernetesAsked", Value(stack.kubernetes).or_absent()},
                              {"tools", stack.kubernetes.empty() ? Value() : provenance.tools},
                              {"otherShapes", provenance.trial.lane != "full" ? shape_names(stack) : Value()},
                              {"simulatedOlm", Value::boolean(simulated_olm)},
                              {"pods", Value::count(simulation.pods())},
                              {"key", Value(provenance.key).or_absent()}});
  if (evidence["live"].exists()) add_live(stack, evidence["live"], result);
  return result;
}

std::vector<verdict::RecipeResult> recipe_results(const std::vector<Observed>& all, const std::string& inputs) {
  evidence::Key key;
  key.add("inputs", inputs);
  for (const Observed& each : all) {
    key.add(each.provenance.trial.str(), Value::strings({each.provenance.key, each.provenance.charts}));
    key.add("evidence", each.evidence);
    for (const Finding& gap : each.stack->gaps) key.add("gap", gap.text());
  }
  const auto work_out = [&] {
    return parallel_map(all, [](const Observed& each) {
      return to_outcome(recipe_result(*each.stack, each.evidence, each.provenance));
    });
  };
  std::vector<verdict::RecipeResult> results;
  for (evidence::Outcome& outcome : evidence::remembered(key.str(), work_out))
    results.push_back(from_outcome(std::move(outcome)));
  return results;
}

verdict::RecipeResult earlier_result(const Stack& stack, const Value& evidence, const Provenance& provenance,
                                     const tree::TreePaths& paths) {
  std::size_t pods = 0;
  for (const Entry& placement : evidence["placements"].entries()) pods += placement.value.size();
  const std::string key = evidence::Key().add("key", provenance.key).add("evidence", evidence).str();
  return {.name = stack.reach,
          .examined = stack.is_general ? std::max(pods, stack.content.objects.size()) : pods,
          .findings = evidence::earlier_findings(key, paths,
                                                 [&] { return recipe_result(stack, evidence, provenance).findings; }),
          .fields = Value::map(
              {{"scenario", stack.scenario->name}, {"lane", provenance.trial.lane}, {"pods", Value::count(pods)}})};
}

verdict::Result combine(std::vector<verdict::RecipeResult> recipes, const std::string& charts) {
  std::stable_sort(recipes.begin(), recipes.end(), [](const auto& a, const auto& b) {
    const auto place = [](const verdict::RecipeResult& each) {
      return std::make_tuple(each.name.starts_with('#'), each.title, each.name, each.fields["scenario"].text(),
                             each.fields["lane"].text());
    };
    return place(a) < place(b);
  });
  say_where_confined(recipes);
  verdict::Result result{.check = std::string(check_name), .recipes = std::move(recipes), .runs_by_recipe = true};
  Strings with_olm;
  Strings versions;
  Strings shapes;
  Strings notes;
  Values live;
  std::size_t installed = 0;
  for (const verdict::RecipeResult& recipe : result.recipes) {
    result.examined += recipe.examined;
    if (recipe.fields["lane"].text() == "full" || recipe.fields["deployer"].exists()) ++installed;
    if (recipe.fields["live"].exists()) live.push_back(recipe.fields["live"]);
    if (recipe.fields["simulatedOlm"].is_true()) add_once(with_olm, recipe.title);
    if (recipe.fields["kubernetes"].exists() && recipe.examined > 0)
      versions.push_back(recipe.fields["kubernetes"].text());
    append(shapes, recipe.fields["otherShapes"].item_texts());
    for (const Value& line : recipe.fields["installBasis"].items()) add_once(notes, line.text());
  }
  if (result.examined == 0) return result;
  result.basis = {"Simulated nodes, with " + charts};
  result.not_covered = {live.empty() ? "what containers do, since none runs and operators are modelled"
                                     : "what the containers do that did not run, such as drivers and plugins"};
  if (charts == helm::stand_in_charts) result.not_covered.emplace_back("the real charts");
  if (installed == 0) result.not_covered.emplace_back("an install by helm and its order, which --lane full tries");
  sort_unique(versions);
  sort_unique(shapes);
  if (!versions.empty())
    result.basis.push_back(
        fmt::format("On Kubernetes {}{}", join(versions, ", "),
                    shapes.empty() ? "" : ", with " + count_of(shapes.size(), "further node shape")));
  append(result.basis, notes);
  append(result.basis, live_basis(merged_evidence(live)));
  if (!with_olm.empty()) result.basis.push_back("With simulated OLM: " + some_of(with_olm));
  return result;
}

std::size_t count_pods(const verdict::Result& result) {
  std::size_t pods = 0;
  for (const verdict::RecipeResult& recipe : result.recipes)
    pods += static_cast<std::size_t>(recipe.fields["pods"].as_integer());
  return pods;
}

Strings codes_of_a_whole_run() {
  Strings owned = codes::reported_by(check_name);
  std::erase_if(owned, [](const std::string& code) {
    return has({"expectation", "gang-fields"}, code) || codes::table()[code]["onlyWith"].exists();
  });
  return owned;
}

}  // namespace aicr::kwok
