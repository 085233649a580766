#include "harness/change/diff/subjects.h"

#include <map>

#include "harness/change/diff/capture.h"
#include "harness/recipe/bundle/ordering.h"
#include "harness/support/yaml/reader.h"

namespace aicr::diff {
namespace {

using bundle::Release;

// Of items with one name the later gets a number, so that none is lost.
Value keyed(Entries entries, const Location& where = {}) {
  std::map<std::string, int> seen;
  for (Entry& entry : entries) {
    if (const int count = ++seen[entry.key]; count > 1) entry.key += fmt::format(" #{}", count);
  }
  return Value::map(std::move(entries), where);
}

Value constraints_by_name(const Value& list) {
  Entries entries;
  for (const Value& constraint : list.items())
    entries.push_back({constraint["name"].text(), constraint.without("name")});
  return keyed(std::move(entries), list.where()).or_absent();
}

// What later generations add: the apiVersion, the profile, and anything that only an engine knows.
Value other_fields(const resolve::Recipe& recipe) {
  Value rest = recipe.body.with("selectedProfile", recipe.metadata["selectedProfile"]);
  for (const char* key : {"componentRefs", "constraints", "deploymentOrder", "validation"}) rest = rest.without(key);
  return rest.or_absent();
}

Value recipe_document(const resolve::Recipe& recipe) {
  return Value::map({{"constraints", constraints_by_name(recipe.body["constraints"])},
                     {"order", recipe.body["deploymentOrder"]},
                     {"other", other_fields(recipe)},
                     {"validation", recipe.body["validation"]}});
}

std::string object_name(const Value& document) {
  return document["kind"].text() + "/" + document["metadata"]["name"].text();
}

Value mark(const Value& root, const yaml::Path& path, const Value& expected, const char* marker) {
  return expected.exists() && yaml::get_path(root, path) == expected ? yaml::set_path(root, path, marker) : root;
}

Value without_folder_number(const Value& value, const std::string& folder) {
  if (value.is_string())
    return contains(value.text(), folder) ? Value(replace_all(value.text(), folder, "NNN" + folder.substr(3))) : value;
  Value result = value;
  for (const Entry& entry : value.entries()) {
    const Value field = without_folder_number(entry.value, folder);
    if (!field.same_node(entry.value)) result = result.with(entry.key, field);
  }
  for (std::size_t i = 0; i < value.items().size(); ++i) {
    const Value item = without_folder_number(value.items()[i], folder);
    if (item.same_node(value.items()[i])) continue;
    Values items = result.items();
    items[i] = item;
    result = Value::list(std::move(items), value.where());
  }
  return result;
}

std::string within_folder(const std::string& path) { return path.substr(path.find('/') + 1); }

bool is_flux_source(const bundle::File& file) { return file.wiring["kind"].text() == "HelmRepository"; }

// The wiring of one plan's bundles: for each release what concerns it, and the rest.
class Wiring {
 public:
  explicit Wiring(const bundle::Plan& plan)
      : plan_(plan), depths_(bundle::dependency_depths(plan)), of_release_(plan.releases.size()) {
    for (std::size_t i = 0; i < plan.releases.size(); ++i) positions_[plan.releases[i]->name] = i;
  }

  void add(const bundle::Options& options, const bundle::Deployer& deployer) {
    own_.clear();
    sources_.clear();
    parallel_ = bundle::installs_in_parallel(plan_, options, deployer);
    try {
      const bundle::Files files = bundle::lay_out(plan_, options, deployer);
      // First, since aicr's files come in the order of their names.
      for (const bundle::File& file : files) {
        if (is_flux_source(file)) sources_[file.wiring["metadata"]["name"].text()] = file.wiring;
      }
      for (const bundle::File& file : files) add_file(file, deployer);
    } catch (const Error& error) {
      if (error.finding().code != bundle::unsupported_by_deployer) throw;
      own_.push_back({"refused", Value(error.what(), error.finding().where)});
    }
    of_bundle_.push_back({std::string(bundle::name_of(deployer)), Value::map(own_).or_absent()});
  }

  Value of_component(const bundle::Component& component) {
    Entries releases;
    for (const Release& release : component.releases)
      releases.push_back({release.name, Value::map(std::move(of_release_[positions_[release.name]]))});
    return Value::map(std::move(releases));
  }

  Value of_bundle() const { return Value::map(of_bundle_); }

 private:
  void add_file(const bundle::File& file, const bundle::Deployer& deployer) {
    if (file.release != nullptr && file.path.ends_with("/apply-crds.sh")) add_crds_script(*file.release);
    if (!file.wiring.exists()) return;
    // These two repeat what the other files say.
    if (file.path == "recipe.yaml" || file.path == "bundle-info.yaml") return;
    if (!deployer.is_implemented()) {
      add_foreign_file(file, deployer);
    } else if (file.release != nullptr) {
      add_release_file(file, deployer);
    } else if (file.wiring["releases"].exists()) {
      add_helmfile_level(file);
    } else if (!is_flux_source(file) && !file.wiring["helmfiles"].exists()) {
      // Lists of the bundle's own files say nothing that those files do not.
      own_.push_back({file.path, file.wiring.without("resources")});
    }
  }

  // The two programs word the script differently, so only what it skips counts.
  void add_crds_script(const Release& release) {
    const Value& skipped = release.component->registry_entry["ownsCRDsExcludeSubcharts"];
    of_release_[positions_[release.name]].push_back(
        {"helm/apply-crds.sh", Value::map({{"skips", skipped.or_else(Value::list({}))}})});
  }

  // Of a deployer that only the user's aicr has.
  void add_foreign_file(const bundle::File& file, const bundle::Deployer& deployer) {
    Value content = bundle::without_build_stamps(file.path, file.wiring);
    for (std::size_t i = 0; i < plan_.releases.size(); ++i)
      content = without_folder_number(content, bundle::numbered_folder(plan_, i));
    if (file.release == nullptr) {
      own_.push_back({file.path, content});
    } else {
      of_release_[positions_[file.release->name]].push_back({deployer.name + "/" + within_folder(file.path), content});
    }
  }

  // A chain and the dependencies can give the same order, and then the marker of the expected one stands.
  Value order_marker(bool by_position, const Value& position_marker, bool by_dependencies) const {
    if (by_dependencies && (parallel_ || !by_position)) return by_dependencies_;
    return by_position ? position_marker : Value();
  }

  Value with_wave_marker(const Value& application, std::size_t position) const {
    static const yaml::Path path{"metadata", "annotations", "argocd.argoproj.io/sync-wave"};
    const Value& wave = yaml::get_path(application, path);
    const std::size_t parallel_wave = bundle::parallel_wave(*plan_.releases[position], depths_[position]);
    const Value marker =
        order_marker(wave.text() == std::to_string(position), position_, wave.text() == std::to_string(parallel_wave));
    return yaml::set_path(application, path, marker.or_else(wave));
  }

  Value with_depends_on_marker(const Value& helm_release, std::size_t position) const {
    const Value& needs = helm_release["spec"]["dependsOn"];
    Strings names;
    for (const Value& need : needs.items()) names.push_back(need["name"].text());
    const Strings before = position == 0 ? Strings() : Strings{plan_.releases[position - 1]->name};
    const Value marker =
        order_marker(names == before, previous_, names == bundle::awaited_releases(plan_, *plan_.releases[position]));
    return yaml::set_path(helm_release, {"spec", "dependsOn"}, marker.or_else(needs));
  }

  void add_release_file(const bundle::File& file, const bundle::Deployer& deployer) {
    const std::size_t position = positions_[file.release->name];
    const bundle::Component& component = *file.release->component;
    const std::string name = within_folder(file.path);
    Value content = bundle::without_build_stamps(file.path, file.wiring);
    if (name == "application.yaml") {
      content = with_wave_marker(content, position);
      content = mark(content, {"spec", "source", "helm", "valuesObject"}, component.values.fixed, "<values>");
      content = without_folder_number(content, bundle::numbered_folder(plan_, position));
    } else if (name == "Chart.yaml" && content["annotations"].exists()) {
      const Value version = component.ref["version"].or_else(component.ref["tag"]);
      content = mark(content, {"appVersion"}, version, "<the ref's version>");
      content = mark(content, {"annotations", "aicr.run/component-version"}, version, "<the ref's version>");
    } else if (name == "helmrelease.yaml") {
      content = mark(content, {"spec", "values"}, component.values.fixed, "<values>");
      content = mark(content, {"spec", "values", component.name}, component.values.fixed, "<values>");
      content = with_depends_on_marker(content, position);
      of_release_[position].push_back(
          {"flux/source", sources_[yaml::get_path(content, {"spec", "chart", "spec", "sourceRef", "name"}).text()]});
    }
    // The numbered folders are the same for three deployers.
    const bool in_common = deployer != bundle::Deployer::flux && (name == "Chart.yaml" || name == "upstream.env");
    of_release_[position].push_back(
        {std::string(in_common ? "helm" : bundle::name_of(deployer)) + "/" + name, content});
  }

  void add_helmfile_level(const bundle::File& file) {
    std::string previous;
    for (const Value& entry : file.wiring["releases"].items()) {
      const std::size_t position = positions_[entry["name"].text()];
      Value release = without_folder_number(entry, bundle::numbered_folder(plan_, position));
      const Value& needs = entry["needs"];
      const auto needs_only = [&](std::string_view name) {
        return needs.exists() ? needs.size() == 1 && after_last(needs.items()[0].text(), '/') == name : name.empty();
      };
      const Release* sibling = bundle::earlier_sibling(*plan_.releases[position]);
      const Value marker =
          order_marker(needs_only(previous), previous_, needs_only(sibling != nullptr ? sibling->name : ""));
      release = release.with("needs", marker.or_else(needs));
      previous = entry["name"].text();
      append(of_release_[position],
             {{"helmfile/file", file.path},
              {"helmfile/release", release},
              {"helmfile/repository",
               yaml::find_named(file.wiring["repositories"], split(entry["chart"].text(), '/').front())}});
    }
    own_.push_back({"helmDefaults", file.wiring["helmDefaults"]});
  }

  const bundle::Plan& plan_;
  const Value previous_ = "<the release before it>";
  const Value position_ = "<position>";
  const Value by_dependencies_ = "<by its dependencies>";
  const std::vector<std::size_t> depths_;
  bool parallel_ = false;
  std::map<std::string, std::size_t> positions_;
  std::vector<Entries> of_release_;
  Entries of_bundle_;
  Entries own_;
  std::map<std::string, Value> sources_;
};

}  // namespace

// Parsed, so that its comments and key order do not count.
const Value& SubjectMaker::health_check_of(const Value& ref) const {
  const Value& text = ref["healthCheckAsserts"];
  return health_checks_.get(text, [&]() -> Value {
    if (!text.exists()) return {};
    const bool whole_file = text.where().known() && text.where().line == 0;
    const std::vector<Location> inline_origin{text.where()};
    try {
      const Values documents =
          whole_file ? yaml::read_documents(text.where().source)
                     : yaml::read_documents(make_source("", text.text()), {.line_origins = &inline_origin});
      return documents.size() == 1 ? documents.front() : Value::list(documents, text.where());
    } catch (const Error&) {
      return text;  // aicr passes it on unread.
    }
  });
}

const Value& SubjectMaker::manifests_of(const bundle::Component& component) const {
  return manifests_.get(&component, [&] {
    Entries files;
    for (const Release& release : component.releases) {
      for (const bundle::Manifest& manifest : release.manifests) {
        Entries objects;
        // With their hooks, which Flux keeps.
        for (const Value& document : manifest.rendered().documents)
          objects.push_back({object_name(document), document});
        files.push_back({std::string(after_last(manifest.file, '/')), keyed(std::move(objects), {manifest.source})});
      }
    }
    return keyed(std::move(files)).or_absent();
  });
}

// Equal documents become one node, which saves memory and makes them quick to compare.
const Value& SubjectMaker::shared(const Value& document) const {
  return documents_.get(document, [&] { return document; });
}

Entries SubjectMaker::subjects_of(const resolve::Recipe& recipe, const bundle::Planner& planner,
                                  const std::vector<bundle::Deployer>& deployers) const {
  const bundle::Plan plan = planner.plan(recipe);
  Wiring wiring(plan);
  for (const bundle::Deployer& deployer : deployers) wiring.add(planner.options(), deployer);

  Entries subjects{{"bundles", shared(wiring.of_bundle().or_absent())}, {"recipes", recipe_document(recipe)}};
  for (const Value& ref : recipe.components()) {
    Entries sections{{"health-check", health_check_of(ref)}, {"ref", ref.without("healthCheckAsserts")}};
    for (const bundle::Component* component : plan.components) {
      if (component->name != ref["name"].text()) continue;
      append(sections, {{"cluster-values", component->values.dynamic.or_absent()},
                        {"deployers", shared(wiring.of_component(*component))},
                        {"manifests", manifests_of(*component)},
                        {"values", component->values.fixed}});
    }
    subjects.push_back({std::string(component_prefix) + ref["name"].text(),
                        shared(Value::map(std::move(sections), ref["name"].where()))});
  }
  return subjects;
}

Entries SubjectMaker::subjects_despite(const Finding& fault, const resolve::Recipe& recipe,
                                       const tree::Catalog& catalog) const {
  Entries subjects{{"bundles", Value::map({{"fault", Value(fault.code.str(), fault.where)}})},
                   {"recipes", recipe_document(recipe)}};
  for (const Value& ref : recipe.components()) {
    subjects.push_back({std::string(component_prefix) + ref["name"].text(),
                        Value::map({{"health-check", health_check_of(ref)},
                                    {"ref", ref.without("healthCheckAsserts")},
                                    {"values", resolve::is_enabled(ref) ? values_or_absent(catalog, ref) : Value()}},
                                   ref["name"].where())});
  }
  return subjects;
}

}  // namespace aicr::diff
