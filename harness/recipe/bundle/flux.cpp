#include <map>

#include "harness/recipe/bundle/layout.h"
#include "harness/recipe/bundle/ordering.h"
#include "harness/support/yaml/writer.h"

namespace aicr::bundle {
namespace {

class FluxLayout {
 public:
  explicit FluxLayout(const Options& options)
      : repo_(options.repo.or_else("https://github.com/YOUR_ORG/YOUR_REPO.git")),
        namespace_(options.flux_namespace.or_else("flux-system")) {}

  Files run(const Plan& plan, bool parallel) {
    add_sources(plan);
    Strings previous;
    for (const Release* release : plan.releases) {
      add_release(plan, *release, parallel ? awaited_releases(plan, *release) : previous);
      previous = {release->name};
    }
    sort_unique(resources_);
    files_.push_back(wiring_file("kustomization.yaml", Value::map({{"apiVersion", "kustomize.config.k8s.io/v1beta1"},
                                                                   {"kind", "Kustomization"},
                                                                   {"resources", Value::strings(resources_)}})));
    files_.push_back(readme(plan, Deployer::flux, repo_));
    return std::move(files_);
  }

 private:
  void add_file(std::string path, const Value& content, const Release* release = nullptr) {
    resources_.push_back(path);
    files_.push_back(wiring_file(std::move(path), content, release));
  }

  Value object(const char* api_version, const char* kind, const Value& name, const char* field,
               const Value& content) const {
    const Value metadata = Value::map({{"name", name}, {"namespace", namespace_}});
    return Value::map({{"apiVersion", api_version}, {field, content}, {"kind", kind}, {"metadata", metadata}});
  }

  Value source(const char* kind, const Value& url, const char* field, const Value& content) const {
    return object("source.toolkit.fluxcd.io/v1", kind, slug_of(url), "spec",
                  Value::map({{"interval", interval_}, {field, content}, {"url", url}}));
  }

  void add_source(const std::string& prefix, const Value& content) {
    add_file("sources/" + prefix + "-" + content["metadata"]["name"].text() + ".yaml", content);
  }

  void add_sources(const Plan& plan) {
    std::map<std::string_view, const Component*> first_users;
    for (const Component* component : plan.components) {
      const Value& ref = component->ref;
      if (resolve::is_kustomize(ref)) {
        fail(unsupported_by_deployer, ref["name"].where(),
             fmt::format("flux cannot take the Kustomize component {}; use another deployer", component->name));
      }
      if (resolve::has_upstream_chart(ref)) first_users.emplace(ref["source"].text(), component);
    }
    for (const auto& named : first_users) {
      const Value& url = named.second->ref["source"];
      const auto make = [&] { return source("HelmRepository", url, "type", is_oci(url) ? Value("oci") : Value()); };
      add_source("helmrepo", shared_wiring(*named.second, "HelmRepository", make));
    }
    add_source("gitrepo", source("GitRepository", repo_, "ref", Value::map({{"branch", "main"}})));
  }

  Value chart_spec(const Release& release) const {
    const Value& ref = release.component->ref;
    const bool upstream = release.is_upstream();
    const Value source_ref = Value::map({{"kind", upstream ? "HelmRepository" : "GitRepository"},
                                         {"name", slug_of(upstream ? ref["source"] : repo_)},
                                         {"namespace", namespace_}});
    return Value::map({{"chart", upstream ? resolve::chart_of(ref) : Value("./" + release.name)},
                       {"interval", chart_interval_},
                       {"sourceRef", source_ref},
                       {"version", upstream ? gitops_version(ref) : Value()}});
  }

  // Manifests look their values up under the component's name.
  static Value scoped(const Release& release, const Value& values) {
    return release.is_upstream() || values.size() == 0 ? values : Value::map({{release.component->name, values}});
  }

  void add_release(const Plan& plan, const Release& release, const Strings& awaited) {
    const Component& component = *release.component;
    const std::string& folder = release.name;
    for (const Manifest& manifest : release.manifests) {
      files_.push_back({folder + "/templates/" + manifest.file, [&manifest] { return manifest.source->text; }});
    }
    if (!release.is_upstream()) files_.push_back(chart_file(plan, folder, release, Deployer::flux));
    if (component.has_dynamic_values) {
      const Value data = Value::map({{"values.yaml", yaml::to_yaml(scoped(release, component.values.dynamic))}});
      add_file(folder + "/configmap-values.yaml", object("v1", "ConfigMap", folder + "-values", "data", data),
               &release);
    }
    std::string path = folder + "/helmrelease.yaml";
    const Value& content =
        shared_wiring(component, path + " after " + join(awaited, " "), [&] { return helm_release(release, awaited); });
    add_file(std::move(path), content, &release);
  }

  Value helm_release(const Release& release, const Strings& awaited) const {
    const Component& component = *release.component;
    Value values_from;
    if (component.has_dynamic_values)
      values_from = Value::list({Value::map({{"kind", "ConfigMap"}, {"name", release.name + "-values"}})});
    Values depends_on;
    for (const std::string& name : awaited) depends_on.push_back(Value::map({{"name", name}}));
    const Value spec =
        Value::map({{"chart", Value::map({{"spec", chart_spec(release)}})},
                    {"dependsOn", Value::list(std::move(depends_on)).or_absent()},
                    {"install", install_},
                    {"interval", interval_},
                    {"targetNamespace", component.ref["namespace"]},
                    {"upgrade", release.replaces_crds() ? Value::map({{"crds", "CreateReplace"}}) : Value()},
                    {"values", scoped(release, component.values.fixed).or_absent()},
                    {"valuesFrom", values_from}});
    return object("helm.toolkit.fluxcd.io/v2", "HelmRelease", release.name, "spec", spec);
  }

  Value repo_;
  Value namespace_;
  Value interval_ = "10m";
  Value chart_interval_ = "5m";
  Value install_ = Value::map({{"createNamespace", Value::boolean(true)}});
  Files files_;
  Strings resources_;
};

}  // namespace

Files lay_out_flux(const Plan& plan, const Options& options) {
  return FluxLayout(options).run(plan, installs_in_parallel(plan, options, Deployer::flux));
}

}  // namespace aicr::bundle
