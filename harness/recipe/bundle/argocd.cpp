#include "harness/recipe/bundle/layout.h"
#include "harness/recipe/bundle/ordering.h"
#include "harness/recipe/bundle/syntax.h"

namespace aicr::bundle {
namespace {

constexpr std::size_t longest_release_name = 53;  // Helm's bound; Argo CD names the release after the Application.

// The registry's retry for the release, if the bundle has all that it is meant for.
Value registry_retry(const Plan& plan, const Release& release) {
  const Value& retry = release.component->registry_entry["argocd"]["syncRetry"];
  if (!retry.exists() || release.stage != Release::Stage::main) return {};
  Value backoff = retry["backoff"];
  for (const char* key : {"duration", "maxDuration"}) {
    backoff = backoff.with(key, backoff[key].or_absent());
    if (backoff[key].exists() && !is_positive_duration(backoff[key].text())) {
      fail("validation-failed", backoff[key].where(),
           fmt::format("'{}' is not a duration; write one such as 30s or 5m", backoff[key].text()));
    }
  }
  if (backoff["factor"].as_integer() == 0) backoff = backoff.without("factor");
  for (const Value& name : retry["whenComponents"].items()) {
    if (plan.component(name.text()) == nullptr) return {};
  }
  return retry.without("whenComponents").with("backoff", backoff.or_absent());
}

class ArgoLayout {
 public:
  explicit ArgoLayout(const Options& options)
      : options_(options),
        repo_(options.repo.or_else("https://github.com/YOUR-ORG/YOUR-REPO.git")),
        parent_name_(options.app_name.or_else("nvidia-stack")) {
    if (options.argo["cascadeDelete"].text() == "true")
      finalizers_ = Value::list({"resources-finalizer.argocd.argoproj.io"});
  }

  const Value& repo() const { return repo_; }

  Value parent() const {
    const Value directory = Value::map({{"include", "*/application.yaml"}, {"recurse", Value::boolean(true)}});
    return application(parent_name_, {},
                       {{"destination", Value::map({{"namespace", "argocd"}, {"server", in_cluster_}})},
                        {"project", default_project_},
                        {"source", in_repo("path", ".").with("directory", directory)},
                        {"syncPolicy", automated_}});
  }

  Value child(const Release& release, const std::string& folder, std::size_t wave, const Value& retry) const {
    const Value& ref = release.component->ref;
    const std::string name = options_.argo["namePrefix"].text() + release.name;
    if (name.size() > longest_release_name || name == parent_name_.text()) {
      fail("bad-name", ref["name"].where(),
           fmt::format("the Application '{}' is over 53 characters or is named like its parent; rename it", name));
    }
    const Value source = release.is_upstream() ? chart_source(release, folder) : in_repo("path", folder);
    return application(
        name, Value::map({{"argocd.argoproj.io/sync-wave", std::to_string(wave)}}),
        {{"destination", Value::map({{"namespace", ref["namespace"]},
                                     {"server", options_.argo["destinationServer"].or_else(in_cluster_)}})},
         {"project", options_.argo["project"].or_else(default_project_)},
         {source.is_list() ? "sources" : "source", source},
         {"syncPolicy", retry.exists() ? child_sync_.with("retry", retry) : child_sync_}});
  }

 private:
  Value application(const Value& name, const Value& annotations, Entries spec) const {
    return Value::map({{"apiVersion", api_version_},
                       {"kind", kind_},
                       {"metadata", Value::map({{"annotations", annotations},
                                                {"finalizers", finalizers_},
                                                {"name", name},
                                                {"namespace", own_namespace_}})},
                       {"spec", Value::map(std::move(spec))}});
  }

  Value in_repo(const char* key, const Value& value) const {
    return Value::map({{key, value}, {"repoURL", repo_}, {"targetRevision", branch_}});
  }

  Value chart_source(const Release& release, const std::string& folder) const {
    const Value& ref = release.component->ref;
    // An OCI repository cannot serve a values file to a second source.
    const Value helm = is_oci(repo_)
                           ? Value::map({{"valuesObject", release.component->values.fixed}})
                           : Value::map({{"valueFiles", Value::list({"$values/" + folder + "/values.yaml"})}});
    const Value chart = Value::map({{"chart", resolve::chart_of(ref)},
                                    {"helm", helm},
                                    {"repoURL", is_oci(ref["source"]) ? oci_reference(ref) : ref["source"]},
                                    {"targetRevision", gitops_version(ref)}});
    return is_oci(repo_) ? chart : Value::list({chart, values_source_});
  }

  const Options& options_;
  Value repo_;
  Value parent_name_;
  Value finalizers_;
  Value api_version_ = "argoproj.io/v1alpha1";
  Value kind_ = "Application";
  Value own_namespace_ = "argocd";
  Value branch_ = "main";
  Value default_project_ = "default";
  Value in_cluster_ = "https://kubernetes.default.svc";
  Value values_source_ = in_repo("ref", "values");
  Value automated_ =
      Value::map({{"automated", Value::map({{"prune", Value::boolean(true)}, {"selfHeal", Value::boolean(true)}})}});
  Value child_sync_ = automated_.with("syncOptions", Value::list({"CreateNamespace=true", "ServerSideApply=true"}));
};

}  // namespace

Files lay_out_argocd(const Plan& plan, const Options& options) {
  const ArgoLayout layout(options);
  Files files = numbered_folders(plan, false);
  const bool parallel = installs_in_parallel(plan, options, Deployer::argocd);
  const std::vector<std::size_t> depths = dependency_depths(plan);
  for (std::size_t i = 0; i < plan.releases.size(); ++i) {
    const Release& release = *plan.releases[i];
    const std::size_t wave = parallel ? parallel_wave(release, depths[i]) : i;
    const Value retry = options.sync_retry.or_else(registry_retry(plan, release));
    const std::string folder = numbered_folder(plan, i);
    std::string path = folder + "/application.yaml";
    const std::string key = path + (retry.exists() ? " with retry in " : " in ") + std::to_string(wave);
    const Value& application =
        shared_wiring(*release.component, key, [&] { return layout.child(release, folder, wave, retry); });
    files.push_back(wiring_file(std::move(path), application, &release));
  }
  files.push_back(wiring_file("app-of-apps.yaml", layout.parent()));
  files.push_back(readme(plan, Deployer::argocd, layout.repo()));
  return files;
}

}  // namespace aicr::bundle
