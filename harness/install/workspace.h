// One revision of a project as checks see it. Each stage is worked out once, when it is first asked for.
#pragma once

#include "harness/install/installed_tree.h"
#include "harness/verdict/conclude/result.h"
#include "harness/verdict/policy/policy.h"
#include "harness/verdict/reach/query_space.h"

namespace aicr::install {

// Whether Kustomize components are built, which takes kubectl and may take the network.
enum class Kustomize { built, unbuilt };

// Safe to use from several threads, but for `installed`. What it returns lasts as long as it does.
class Workspace {
 public:
  // With empty paths it has no tree, and serves only a ready bundle.
  explicit Workspace(tree::TreePaths paths, policy::Policy policy = {}, ChartSettings charts = {});

  const tree::TreePaths& paths() const { return paths_; }
  const policy::Policy& policy() const { return policy_; }
  const ChartSettings& chart_settings() const { return charts_; }
  bool has_tree() const { return !paths_.recipes.empty(); }

  // Throws Error if the tree does not load.
  const tree::Catalog& catalog() const;
  // Its `faults` are gaps of each check that needs those recipes.
  const resolve::Matrix& matrix() const;
  // It has none if the tree does not load.
  const reach::QuerySpace& queries() const;
  // The recipes that the policy excludes. They are neither installed nor simulated.
  const std::vector<verdict::LeftOut>& left_out() const;
  // Throws Error for a model that is not valid.
  const operators::Models& models() const;
  const scenario::Bundler& bundler(const scenario::Scenario& scenario, Kustomize kustomize) const;
  // In these two, `kubernetes` is the version to render for; by default that of the settings.
  // Throws Error if helm is missing.
  const ReleaseRenderer& renderer(const std::string& kubernetes = {}) const;
  // `component` must outlive the workspace's use.
  const InstalledComponent& installed(const bundle::Component& component, const std::string& kubernetes = {}) const;
  // Every recipe, under every scheduling flag.
  const InstalledTree& installed() const;

  // Of all that a check reads of it but its charts: the tree, the policy, rules, models and the user's aicr.
  std::string content_digest() const;
  // The same with the names of its files and the lines of its policy, which findings cite.
  std::string digest() const;

 private:
  tree::TreePaths paths_;
  policy::Policy policy_;
  ChartSettings charts_;
  std::shared_ptr<const bundle::ManifestRenderer> manifests_ = std::make_shared<bundle::ManifestRenderer>();
  Lazy<tree::Catalog> catalog_;
  Lazy<resolve::Matrix> matrix_;
  Lazy<std::unique_ptr<reach::QuerySpace>> queries_;
  Lazy<std::vector<verdict::LeftOut>> left_out_;
  Lazy<operators::Models> models_;
  mutable Memo<std::string, std::unique_ptr<ReleaseRenderer>> renderers_;
  Lazy<std::unique_ptr<InstalledTree>> tree_;
  mutable Memo<Value, std::unique_ptr<scenario::Bundler>, yaml::DataHash> bundlers_;
  mutable Memo<std::string, InstalledComponent> components_;
};

}  // namespace aicr::install
