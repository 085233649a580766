#include "simulators/kwok/blame.h"

#include <algorithm>

namespace aicr::kwok {
namespace {

using cluster::Problem;
using Lever = Problem::Lever;

struct Advice {
  Location where;
  std::string next_step;
};

std::string letters_of(std::string_view text) {
  std::string letters = lower(text);
  std::erase_if(letters, [](char c) { return !is_alnum(c); });
  return letters;
}

// How much of a values path is spelt out in the workload's name, as "node-exporter" is.
std::size_t kinship(const yaml::Path& path, const Problem& problem) {
  const std::string name = letters_of(after_last(problem.workload, '/'));
  std::size_t score = 0;
  for (const std::string& key : path) score += contains(name, letters_of(key)) ? key.size() : 0;
  return score;
}

// A path that names nothing, such as plain `nodeSelector`, is taken only if no other fits better.
Value closest_path(const Value& paths, const Problem& problem) {
  const auto rank = [&](const Value& path) {
    return std::make_pair(kinship(yaml::parse_path(path.text()), problem), !contains(path.text(), "."));
  };
  const auto best = std::max_element(paths.items().begin(), paths.items().end(),
                                     [&](const Value& a, const Value& b) { return rank(a) < rank(b); });
  return best == paths.items().end() ? Value() : *best;
}

// Where the component's values hold `text`, as a key or a scalar.
Location find_in_values(const bundle::Component& component, const Problem& problem) {
  Location found;
  std::size_t best = 0;
  yaml::walk(component.values.all, [&](const yaml::Path& path, const Value& value) {
    if (path.empty() || (path.back() != problem.culprit_text && value.text() != problem.culprit_text) ||
        value.where().line == 0)
      return;
    const std::size_t score = 1 + kinship(path, problem);
    if (score <= best) return;
    best = score;
    found = value.where();
  });
  return found;
}

bool comes_from_manifest(const bundle::Component& component, const Problem& problem, Location& where) {
  for (const bundle::Release& release : component.releases) {
    for (const bundle::Manifest& manifest : release.manifests) {
      for (const Value& object : manifest.rendered().documents) {
        if (!problem.workload.starts_with(object["kind"].text() + " ") ||
            after_last(problem.workload, '/') != object["metadata"]["name"].text())
          continue;
        where = problem.culprit.or_else(object["kind"]).where();
        return true;
      }
    }
  }
  return false;
}

Advice advise_on_registry(const bundle::Component& component, const Problem& problem) {
  const Value& entry = component.registry_entry;
  const bool selector = problem.lever == Lever::selector;
  const std::string group(cluster::name_of(problem.role));
  const std::string field = selector ? "nodeSelectorPaths" : "tolerationPaths";
  const std::string list = fmt::format("nodeScheduling.{}.{}", group, field);
  const Value path = closest_path(entry["nodeScheduling"][group][field], problem);
  const Location entry_line = entry["name"].or_else(component.ref["name"]).where();
  if (problem.code == "daemonset-misses-nodes" && selector) {
    if (path.exists())
      return {path.where(),
              fmt::format("take {} out of {}, and list its tolerations under accelerated", path.text(), list)};
    return {entry_line, "take the selector out of its values"};
  }
  const Value written = yaml::get_path(component.ref["overrides"], yaml::parse_path(path.text()));
  if (path.exists() && written.exists() && !written.or_absent().exists())
    return {written.where(), fmt::format("this empty override keeps the flags from {}; remove it", path.text())};
  const Location where = path.exists() ? entry["nodeScheduling"][group].where_key(field) : entry_line;
  return {where, fmt::format("no path in {} reaches it, so add the one that the chart reads{}", list,
                             selector ? ", or else switch it off or give it an affinity" : "")};
}

Advice advise(const bundle::Component& component, const Problem& problem) {
  if (problem.code == "critical-quota") {
    return {component.registry_entry["name"].where(),
            "set gkeCriticalPriority: true here, or give it another priorityClassName"};
  }
  if (Location where; comes_from_manifest(component, problem, where)) {
    if (problem.code == "operator-missing")
      return {where, "give its component a dependencyRef on the one that subscribes to the operator"};
    return {where, problem.lever == Lever::toleration ? "add the toleration to this manifest"
                   : problem.lever == Lever::selector ? "correct this manifest's selector"
                                                      : "correct this manifest"};
  }
  if (problem.lever != Lever::text) return advise_on_registry(component, problem);
  if (const Location where = problem.culprit_text.empty() ? Location() : find_in_values(component, problem);
      where.known())
    return {where, "change this value"};
  return {component.ref["valuesFile"].or_else(component.ref["name"]).where(),
          "it comes from the chart, so override it in the component's values"};
}

}  // namespace

Finding blame(const Case& subject, const Problem& problem) {
  const auto& components = subject.plan->components;
  const auto component = std::find_if(components.begin(), components.end(),
                                      [&](const bundle::Component* c) { return c->name == problem.component; });
  if (problem.component == scenario_component) {
    const std::string next_step =
        problem.severity == Severity::error ? "; mend the scenario, or what it has caught" : "";
    return {problem.code, problem.severity, problem.culprit.where(),
            fmt::format("{} {}{}", problem.workload, problem.what, next_step)};
  }
  if (component == components.end()) {
    return {problem.code,
            problem.severity,
            {},
            fmt::format("{} {}; lower what its DaemonSets ask for", problem.workload, problem.what)};
  }
  const std::string message = fmt::format("{}: {} {}", problem.component, problem.workload, problem.what);
  if (problem.severity == Severity::note)
    return {problem.code, problem.severity, (*component)->registry_entry["name"].where(), message};
  const Advice advice = advise(**component, problem);
  return {problem.code, problem.severity, advice.where, message + "; " + advice.next_step};
}

}  // namespace aicr::kwok
