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
  void add_object(std::string path, const char* api_version, const char* kind, const Value& name, Entry content,
                  const Release* release) {
    resources_.push_back(path);
    const Value metadata = Value::map({{"name", name}, {"namespace", namespace_}});
    files_.push_back(wiring_file(
        std::move(path),
        Value::map({{"apiVersion", api_version}, {"kind", kind}, {"metadata", metadata}, std::move(content)}),
        release));
  }

  void add_source(const char* prefix, const char* kind, const Value& url, Entry extra) {
    const Value name = slug_of(url);
    add_object(fmt::format("sources/{}-{}.yaml", prefix, name.text()), "source.toolkit.fluxcd.io/v1", kind, name,
               {"spec", Value::map({{"interval", interval_}, std::move(extra), {"url", url}})}, nullptr);
  }

  void add_sources(const Plan& plan) {
    std::map<std::string, Value> sources;
    for (const Component* component : plan.components) {
      const Value& ref = component->ref;
      if (resolve::is_kustomize(ref)) {
        fail(unsupported_by_deployer, ref["name"].where(),
             fmt::format("flux cannot take the Kustomize component {}; use another deployer", component->name));
      }
      if (resolve::has_upstream_chart(ref)) sources.emplace(ref["source"].text(), ref["source"]);
    }
    for (const auto& named : sources)
      add_source("helmrepo", "HelmRepository", named.second, {"type", is_oci(named.second) ? Value("oci") : Value()});
    add_source("gitrepo", "GitRepository", repo_, {"ref", Value::map({{"branch", "main"}})});
  }

  Value chart_spec(const Release& release) const {
    const Value& ref = release.component->ref;
    const bool upstream = release.is_upstream();
    const Value source = Value::map({{"kind", upstream ? "HelmRepository" : "GitRepository"},
                                     {"name", slug_of(upstream ? ref["source"] : repo_)},
                                     {"namespace", namespace_}});
    return Value::map({{"chart", upstream ? resolve::chart_of(ref) : Value("./" + release.name)},
                       {"interval", chart_interval_},
                       {"sourceRef", source},
                       {"version", upstream ? gitops_version(ref) : Value()}});
  }

  void add_release(const Plan& plan, const Release& release, const Strings& awaited) {
    const Component& component = *release.component;
    const std::string& folder = release.name;
    // Manifests look their values up under the component's name.
    const auto scoped = [&](const Value& values) {
      return release.is_upstream() || values.size() == 0 ? values : Value::map({{component.name, values}});
    };
    for (const Manifest& manifest : release.manifests) {
      files_.push_back({folder + "/templates/" + manifest.file, [&manifest] { return manifest.source->text; }});
    }
    if (!release.is_upstream()) files_.push_back(chart_file(plan, folder, release, Deployer::flux));
    Value values_from;
    if (component.has_dynamic_values) {
      const Value name = folder + "-values";
      add_object(folder + "/configmap-values.yaml", "v1", "ConfigMap", name,
                 {"data", Value::map({{"values.yaml", yaml::to_yaml(scoped(component.values.dynamic))}})}, &release);
      values_from = Value::list({Value::map({{"kind", "ConfigMap"}, {"name", name}})});
    }
    Values depends_on;
    for (const std::string& name : awaited) depends_on.push_back(Value::map({{"name", name}}));
    const Value spec =
        Value::map({{"chart", Value::map({{"spec", chart_spec(release)}})},
                    {"dependsOn", Value::list(std::move(depends_on)).or_absent()},
                    {"install", install_},
                    {"interval", interval_},
                    {"targetNamespace", component.ref["namespace"]},
                    {"upgrade", release.replaces_crds() ? Value::map({{"crds", "CreateReplace"}}) : Value()},
                    {"values", scoped(component.values.fixed).or_absent()},
                    {"valuesFrom", values_from}});
    add_object(folder + "/helmrelease.yaml", "helm.toolkit.fluxcd.io/v2", "HelmRelease", folder, {"spec", spec},
               &release);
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
