#include <algorithm>
#include <map>

#include "harness/recipe/bundle/layout.h"
#include "harness/recipe/bundle/ordering.h"
#include "harness/recipe/bundle/special_cases.h"

namespace aicr::bundle {
namespace {

struct Level {
  Values releases;
  std::map<std::string_view, Value> repositories;
  const Release* last = nullptr;
};

Value repository_of(const Value& source) {
  return Value::map({{"name", slug_of(source)},
                     {"oci", is_oci(source) ? Value::boolean(true) : Value()},
                     {"url", Value(std::string(without_prefix(source.text(), "oci://")), source.where())}});
}

// `needed` is the release that it waits for, as helmfile names it; empty if there is none.
Value release_entry(const Release& release, const std::string& folder, const std::string& needed) {
  const Component& component = *release.component;
  const Value& ref = component.ref;
  Strings values{"./" + folder + "/values.yaml"};
  if (component.has_dynamic_values) values.push_back("./" + folder + "/cluster-values.yaml");
  Entries fields{{"chart", "./" + folder},
                 {"name", release.name},
                 {"namespace", ref["namespace"]},
                 {"values", Value::strings(values)}};
  if (release.is_upstream()) {
    fields.front().value =
        Value(slug_of(ref["source"]).text() + "/" + resolve::chart_of(ref).text(), ref["source"].where());
    fields.push_back({"version", ref["version"]});
  }
  if (!needed.empty()) fields.push_back({"needs", Value::list({needed})});
  if (!release.creates_namespace()) fields.push_back({"createNamespace", Value::boolean(false)});
  const Value& brings_own_crds =
      component.registry_entry[release.stage == Release::Stage::post ? "manifestsUseChartCRDs" : "hasSelfRefCRDs"];
  if (release.stage != Release::Stage::pre && brings_own_crds.is_true())
    fields.push_back({"disableValidation", brings_own_crds});
  if (const auto seconds = slow_release_seconds(component.name))
    append(fields, {{"wait", Value::boolean(false)}, {"timeout", Value::integer(*seconds)}});
  return Value::map(std::move(fields));
}

void add_release(Level& level, const Release& release, const std::string& folder, bool parallel) {
  const Component& component = *release.component;
  if (release.is_upstream()) {
    const Value& repository =
        shared_wiring(component, "repository", [&] { return repository_of(component.ref["source"]); });
    level.repositories.emplace(repository["name"].text(), repository);
  }
  std::string needed;
  if (const Release* earlier = parallel ? earlier_sibling(release) : level.last) {
    const std::string& other_namespace = earlier->component->target_namespace();
    needed = other_namespace == component.target_namespace() ? earlier->name : other_namespace + "/" + earlier->name;
  }
  level.releases.push_back(shared_wiring(component, "helmfile " + folder + " after " + needed,
                                         [&] { return release_entry(release, folder, needed); }));
  level.last = &release;
}

Value level_document(const Level& level) {
  static const Value defaults = Value::map(
      {{"createNamespace", Value::boolean(true)}, {"timeout", Value::integer(600)}, {"wait", Value::boolean(true)}});
  Values repositories;
  for (const auto& named : level.repositories) repositories.push_back(named.second);
  return Value::map({{"helmDefaults", defaults},
                     {"releases", Value::list(level.releases)},
                     {"repositories", Value::list(std::move(repositories)).or_absent()}});
}

}  // namespace

// Helmfile checks all releases of a file before it installs any, so a chart's CRDs must come from an earlier file.
Files lay_out_helmfile(const Plan& plan, const Options& options) {
  const bool parallel = installs_in_parallel(plan, options, Deployer::helmfile);
  const std::vector<std::size_t> depths = dependency_depths(plan);
  std::vector<Level> levels;
  for (std::size_t i = 0; i < plan.releases.size(); ++i) {
    levels.resize(std::max(levels.size(), depths[i] + 1));
    add_release(levels[depths[i]], *plan.releases[i], numbered_folder(plan, i), parallel);
  }
  Files files = numbered_folders(plan, true);
  Values includes;
  for (std::size_t i = 0; levels.size() > 1 && i < levels.size(); ++i) {
    files.push_back(wiring_file(fmt::format("level-{}.yaml", i), level_document(levels[i])));
    includes.push_back(Value::map({{"path", files.back().path}}));
  }
  files.push_back(wiring_file("helmfile.yaml", includes.empty() ? level_document(levels.front())
                                                                : Value::map({{"helmfiles", Value::list(includes)}})));
  files.push_back(readme(plan, Deployer::helmfile));
  return files;
}

}  // namespace aicr::bundle
