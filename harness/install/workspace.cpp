#include "harness/install/workspace.h"

#include <fmt/format.h>

#include "harness/support/base/parallel.h"
#include "harness/support/cache/disk_cache.h"
#include "harness/support/process/process.h"
#include "harness/verdict/evidence/evidence.h"
#include "harness/verdict/rules/rules.h"

namespace aicr::install {
namespace {

// Each build is kept for the runs that may download nothing.
bundle::KustomizeBuilder kustomize_builder(const ChartSettings& settings) {
  return [&settings](const std::string& target) {
    const DiskCache cache = DiskCache::of_raw_output("kustomize");
    if (settings.downloads == Downloads::allowed) {
      std::string built = process::output_of({tools::require("kubectl", settings.log), {"kustomize", "--", target}});
      cache.put(target, built);
      return built;
    }
    std::optional<std::string> kept = cache.get(target);
    if (!kept) cannot_run("not-examined", target + " has not been built on this machine; run `aicr-harness kwok test`");
    return std::move(*kept);
  };
}

}  // namespace

Workspace::Workspace(tree::TreePaths paths, policy::Policy policy, ChartSettings charts)
    : paths_(std::move(paths)), policy_(std::move(policy)), charts_(std::move(charts)) {}

const tree::Catalog& Workspace::catalog() const {
  return catalog_.get([&] { return has_tree() ? tree::load_catalog(paths_) : tree::Catalog(); });
}

const resolve::Matrix& Workspace::matrix() const {
  return matrix_.get([&] { return resolve::resolve_matrix(catalog()); });
}

const reach::QuerySpace& Workspace::queries() const {
  try {
    return *queries_.get([&] { return std::make_unique<reach::QuerySpace>(matrix()); });
  } catch (const Error&) {
    return reach::QuerySpace::empty();
  }
}

const std::vector<verdict::LeftOut>& Workspace::left_out() const {
  return left_out_.get([&] {
    std::vector<verdict::LeftOut> all;
    for (const policy::Exclusion& exclusion : policy_.exclusions) {
      Strings recipes;
      for (const resolve::Route& route : matrix().routes) {
        if (policy_.exclusion_for(route) == &exclusion) append(recipes, route.reach());
      }
      sort_unique(recipes);
      if (!recipes.empty()) all.push_back({recipes, exclusion.str()});
    }
    return all;
  });
}

const operators::Models& Workspace::models() const {
  return models_.get([&] {
    std::vector<fs::path> roots{paths_.recipes, paths_.data};
    std::erase(roots, fs::path());
    return operators::Models::load(roots);
  });
}

const scenario::Bundler& Workspace::bundler(const scenario::Scenario& scenario, Kustomize kustomize) const {
  const bool builds = kustomize == Kustomize::built;
  const Value key = Value::list({scenario.name, scenario.spec, scenario.options.flags, Value::boolean(builds)});
  return *bundlers_.get(key, [&] {
    return std::make_unique<scenario::Bundler>(catalog(), scenario, builds ? kustomize_builder(charts_) : nullptr,
                                               manifests_);
  });
}

const ReleaseRenderer& Workspace::renderer(const std::string& kubernetes) const {
  return *renderers_.get(kubernetes, [&] {
    ChartSettings settings = charts_;
    if (!kubernetes.empty()) settings.kubernetes_version = kubernetes;
    return std::make_unique<ReleaseRenderer>(settings, paths_);
  });
}

const InstalledComponent& Workspace::installed(const bundle::Component& component,
                                               const std::string& kubernetes) const {
  const std::string key = fmt::format("{} {}", fmt::ptr(&component), kubernetes);
  return components_.get(key, [&] { return install_component(component, renderer(kubernetes)); });
}

const InstalledTree& Workspace::installed() const {
  return *tree_.get([&] {
    std::unique_ptr<InstalledTree> made;
    with_spare_thread([&] { made = std::make_unique<InstalledTree>(*this); });
    return made;
  });
}

std::string Workspace::content_digest() const {
  const tree::Authority& authority = catalog().authority;
  return evidence::Key()
      .add("tree", catalog().tree->digest())
      .add("generation", catalog().rules.name)
      .add("switches", Value::strings(catalog().rules.switches))
      .add("aicr", authority.aicr ? authority.aicr->digest() : "")
      .add("agrees", Value::boolean(authority.agrees))
      .add("policy", policy_.spec)
      .add("rules", digest_of_path(rules::folder_of(paths_)))
      .add("models", models().digest())
      .str();
}

std::string Workspace::digest() const {
  const SourcePtr& policy_file = policy_.spec.where().source;
  return evidence::Key()
      .add("content", content_digest())
      .add("names", Value::strings({paths_.recipes, paths_.data, paths_.label}))
      .add("policy", policy_file ? Value::strings({policy_file->path, policy_file->text}) : Value())
      .str();
}

}  // namespace aicr::install
