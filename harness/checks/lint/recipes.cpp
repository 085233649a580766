// Resolves and renders every recipe. Resolving stops at a recipe's first fault, so each is cut out and the work redone.
#include <algorithm>
#include <unordered_map>

#include "harness/checks/lint/novelty.h"
#include "harness/checks/lint/stages.h"
#include "harness/recipe/bundle/plan.h"
#include "harness/recipe/resolve/values.h"
#include "harness/support/base/parallel.h"
#include "harness/support/yaml/merge.h"

namespace aicr::lint {
namespace {

constexpr std::size_t most_rounds = 50;

// Without the field or list item written at `where`. The fields that identify a component stay.
Value without_place(const Value& value, const Location& where) {
  if (value.size() == 0 || value.where().file() != where.file()) return value;
  Values items;
  for (const Value& item : value.items()) {
    if (!same_place(item.where(), where) || item.size() > 2 || (item.is_map() && !item["value"].exists()))
      items.push_back(without_place(item, where));
  }
  if (value.is_list()) return Value::list(std::move(items), value.where());
  Entries entries;
  for (const Entry& entry : value.entries()) {
    const bool identifies = has({"name", "source", "chart", "version", "helm", "kustomize"}, entry.key);
    const bool is_it = same_place(entry.where, where) || same_place(entry.value.where(), where);
    if (identifies) {
      entries.push_back(entry);
    } else if (!is_it) {
      entries.push_back({entry.key, without_place(entry.value, where), entry.where});
    }
  }
  return Value::map(std::move(entries), value.where());
}

bool cut_out(tree::Catalog& catalog, const Location& where) {
  bool changed = false;
  const auto cut = [&](Value& document) {
    Value rest = without_place(document, where);
    changed = changed || rest != document;
    document = std::move(rest);
  };
  cut(catalog.base.document);
  for (tree::Layer& overlay : catalog.overlays) cut(overlay.document);
  for (tree::Layer& mixin : catalog.mixins) cut(mixin.document);
  for (auto& named : catalog.registry) cut(named.second);
  return changed;
}

// Notes whose edge a fault is about. False if the component that it names is missing for a reason already reported.
bool note_faulty_edge(Inspection& inspection, const Finding& fault) {
  for (const tree::Layer* layer : inspection.catalog.layers()) {
    for (const Value& ref : layer->spec()["componentRefs"].items()) {
      for (const Value& edge : ref["dependencyRefs"].items()) {
        if (!same_place(edge.where(), fault.where)) continue;
        inspection.with_dropped_edges.push_back(ref["name"].text());
        return fault.code != "unknown-dependency" ||
               !(has(inspection.dropped_components, edge.text()) || inspection.lost_file_declares(edge.text()));
      }
    }
  }
  return true;
}

// True if another round would get further.
bool report_and_cut_faults(Inspection& inspection) {
  std::vector<Location> places;
  Findings faults;
  // With an engine, the faults that are left are those that aicr refuses too.
  for (resolve::Route& route : inspection.matrix.routes) {
    for (Finding& fault : route.faults) {
      if (!inspection.catalog.engine) soften(inspection, fault);
    }
  }
  for (const Finding& fault : inspection.matrix.faults()) {
    if (fault.code.is_any_of({"missing-parent", "parent-loop", "missing-mixin"}))
      continue;  // Reported with the references.
    // A lost layer may have supplied the missing part.
    if (fault.code == "incoherent-component" && !inspection.lost_files.empty() && fault.subject == "content") continue;
    if (!note_faulty_edge(inspection, fault)) {
      places.push_back(fault.where);
    } else if (!faults.empty() && faults.back().code == fault.code && same_place(faults.back().where, fault.where)) {
      append(faults.back().recipes, fault.recipes);
    } else {
      faults.push_back(fault);
      places.push_back(fault.where);
    }
  }
  // A fault that could not be cut out comes back in each round, and merges with itself.
  for (const Finding& fault : faults) inspection.adopt(fault, fault.recipes);
  if (inspection.catalog.engine) return false;  // aicr reads the files, not the mended catalog.
  bool changed = false;
  for (const Location& where : places) changed = cut_out(inspection.catalog, where) || changed;
  return changed;
}

void collect_components(Inspection& inspection) {
  std::unordered_map<Value, Component*, yaml::OriginHash, yaml::SameOrigin> distinct;
  for (const resolve::Route& route : inspection.matrix.routes) {
    if (!route.body.exists()) continue;
    Recipe& recipe = inspection.recipes.emplace_back(Recipe{&route});
    for (const Value& ref : route.body["componentRefs"].items()) {
      if (!resolve::is_enabled(ref)) continue;
      Component*& component = distinct[ref];
      if (component == nullptr) component = &inspection.components.emplace_back(Component{ref, {}});
      append(component->recipes, route.reach());
      recipe.components[component->name()] = component;
    }
  }
}

// A command line supplies these, so a manifest may print them.
Value with_required_values(const Value& registry_entry, Value values) {
  for (const Value& dotted : registry_entry["requiredValues"].items()) {
    const yaml::Path path = yaml::parse_path(dotted.text());
    if (yaml::get_path(values, path).is_nothing()) values = yaml::set_path(values, path, "required");
  }
  return values;
}

// Leaves out what is about a command line, and what is reported with the registry.
void keep_faults_of_tree(const Inspection& inspection, Findings& faults) {
  std::erase_if(faults, [](const Finding& fault) {
    return fault.code.is_any_of({"flag-missing", "unknown-validation", "unknown-rule"});
  });
  for (Finding& fault : faults) soften(inspection, fault);
}

Findings render(const Inspection& inspection, const bundle::Options& options, Component& component) {
  const tree::Catalog& catalog = inspection.catalog;
  Findings findings;
  const auto attempt = [&](const auto& action) {
    try {
      action();
    } catch (const Error& error) {
      append(findings, error.findings());
      component.complete = false;
    }
  };
  Value shipped;
  attempt([&] {
    component.values = resolve::tree_values(catalog, component.ref);
    bundle::FinalValues values = bundle::final_values(catalog, component.ref, options, {}, {});
    std::erase_if(values.warnings, [](const Finding& warning) { return warning.code != "open-source-range"; });
    append(findings, values.warnings);
    shipped = with_required_values(catalog.component(component.name()), values.all);
  });
  for (const std::string_view list : {"preManifestFiles", "manifestFiles"}) {
    for (const Value& file : component.ref[list].items()) {
      attempt([&] {
        const SourcePtr& source = catalog.tree->read(catalog.tree->require(file));
        Manifest& manifest = component.manifests.emplace_back(Manifest{file, list == "preManifestFiles", source, {}});
        if (shipped.exists())
          manifest.documents =
              kube::with_lists_opened(inspection.renderer->render(source, component.ref, shipped).documents);
      });
    }
  }
  if (resolve::is_direct(component.ref)) {
    attempt([&] {
      const Value file = resolve::direct_file(component.ref);
      const SourcePtr& source = catalog.tree->read(catalog.tree->require(file));
      component.manifests.push_back(
          {file, false, source,
           kube::with_lists_opened(bundle::static_manifest(file.text(), source).rendered().documents)});
    });
  }
  keep_faults_of_tree(inspection, findings);
  for (Finding& finding : findings) {
    finding.recipes = component.recipes;
    finding.component = component.name();
    if (finding.severity == Severity::error) component.errors.push_back(finding);
  }
  return findings;
}

// What only the bundler refuses: names, namespaces and clashing releases.
Findings faults_of_bundle(const bundle::Planner& planner, const Inspection& inspection, const resolve::Route& route) {
  try {
    planner.plan(inspection.matrix.recipe_for(route.first_query));
    return {};
  } catch (const Error& error) {
    Findings faults = error.findings();
    keep_faults_of_tree(inspection, faults);
    for (Finding& fault : faults) {
      fault.recipes = route.reach();
      if (!fault.where.known()) fault.where = inspection.catalog.base.document.where_key("spec");
    }
    return faults;
  }
}

}  // namespace

void resolve_recipes(Inspection& inspection) {
  if (!inspection.registry_loaded || !inspection.catalog.base.document.exists()) return;
  for (std::size_t round = 1;; ++round) {
    if (!inspection.attempt([&] { inspection.matrix = resolve::resolve_matrix(inspection.catalog); })) return;
    if (!report_and_cut_faults(inspection) || round == most_rounds) break;
  }
  collect_components(inspection);

  // Lint examines the harness's own plans: aicr's would cost a process for each recipe.
  tree::Catalog own = inspection.catalog;
  own.engine = nullptr;
  own.authority = {};
  own.unknown.clear();
  const bundle::Planner planner(own, bundle::parse_options({}), {}, inspection.renderer);
  const std::size_t count = inspection.components.size();
  std::vector<Findings> faults(count + inspection.recipes.size());
  parallel_for(faults.size(), [&](std::size_t i) {
    faults[i] = i < count ? render(inspection, planner.options(), inspection.components[i])
                          : faults_of_bundle(planner, inspection, *inspection.recipes[i - count].route);
  });
  for (const Findings& each : faults) inspection.adopt(each);
}

}  // namespace aicr::lint
