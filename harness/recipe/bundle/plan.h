// What a recipe installs under a set of flags, before any deployer lays it out: components and their Helm releases.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "harness/recipe/bundle/final_values.h"
#include "harness/recipe/bundle/manifest.h"

namespace aicr::bundle {

struct Manifest {
  std::string file;  // Its name in the tree.
  SourcePtr source;
  // Rendered on first use, since Flux ships the source and leaves rendering to Helm.
  std::function<const RenderedManifest&()> rendered;
};

// One that is no template. Throws Error if it does not parse.
Manifest static_manifest(std::string file, const SourcePtr& source);

// OLM's, not another API's kind of that name.
bool is_subscription(const Value& object);

struct Component;
struct File;

struct Release {
  enum class Stage { pre, main, post };

  const Component* component;
  Stage stage;
  std::string name;
  std::vector<Manifest> manifests;  // Sorted by file; none for an upstream chart.

  bool is_upstream() const { return manifests.empty(); }
  // No Helm release: its install.sh applies its one manifest with kubectl.
  bool is_direct() const;
  // Direct, and install.sh then waits for the CSV of each Subscription in it.
  bool is_olm() const;
  // The Job that --readiness-hooks adds, which ends once the component is ready.
  bool is_gate() const { return stage == Stage::post && name.ends_with("-readiness"); }
  // Its CRDs are applied again on each upgrade.
  bool replaces_crds() const;
  // False if one of its own manifests declares a Namespace.
  bool creates_namespace() const;
  // "007-gpu-operator", for every deployer but Flux.
  std::string folder_at(std::size_t position) const;
};

struct Component {
  std::string name;
  Value ref;
  Value registry_entry;
  FinalValues values;
  bool has_dynamic_values = false;
  std::vector<Release> releases;
  std::vector<Setting> dynamic_settings{};
  Values upgrade_notes{};  // The transitions into its version that ask something of the user.
  // What deployers have written for it, since many recipes share it. See `shared_wiring`.
  std::shared_ptr<Memo<std::string, Value>> wirings = std::make_shared<Memo<std::string, Value>>();

  const std::string& target_namespace() const { return ref["namespace"].text(); }
  // The registry says so, and the ref keeps the registry's chart.
  bool owns_crds() const;
};

// Points into the Planner that made it.
struct Plan {
  resolve::Recipe recipe;                    // Less the components that are left out.
  std::vector<const Component*> components;  // In deployment order.
  std::vector<const Release*> releases;
  Findings warnings;
  // With an engine: the files that it writes for a deployer, which `lay_out` then gives.
  std::function<std::vector<File>(const Deployer&)> ready_files{};
  std::shared_ptr<const void> storage{};  // The components of a bundle that was read.
  const tree::Rules* rules = &tree::generations().front();

  // Null if it is not bundled.
  const Component* component(std::string_view name) const;
};

// Gives the YAML that a Kustomize target such as `source//path?ref=tag` builds.
using KustomizeBuilder = std::function<std::string(const std::string& target)>;

// Safe to use from several threads. A component is worked out once for all the recipes that share it.
class Planner {
 public:
  // Without a builder, Kustomize components come out with no objects.
  Planner(const tree::Catalog& catalog, Options options, KustomizeBuilder build_kustomize = {},
          std::shared_ptr<const ManifestRenderer> renderer = std::make_shared<ManifestRenderer>());

  // Throws Error where aicr would fail, and also where it would ship a wrong bundle in silence.
  Plan plan(const resolve::Recipe& recipe) const;

  const tree::Catalog& catalog() const { return catalog_; }
  const Options& options() const { return options_; }

 private:
  Plan plan_alone(const resolve::Recipe& recipe) const;
  Plan plan_by_engine(const resolve::Recipe& recipe) const;
  void check_setting_targets(const resolve::Recipe& recipe, const Values& bundled, Findings& warnings) const;
  Values bundled_refs(const resolve::Recipe& recipe) const;
  std::unique_ptr<Component> make_component(const Value& ref, const Value& annotations, const Value& context,
                                            const Value& surroundings) const;
  std::vector<Manifest> read_manifests(const Component& component, const Value& files) const;
  Manifest make_manifest(const Component& component, std::string file, const SourcePtr& source) const;

  const tree::Catalog& catalog_;
  Options options_;
  KustomizeBuilder build_kustomize_;
  std::shared_ptr<const ManifestRenderer> renderer_;
  mutable Memo<Value, std::unique_ptr<Component>, yaml::OriginHash, yaml::SameOrigin> components_;
  mutable Memo<Value, Plan, yaml::DataHash> engine_plans_;
};

}  // namespace aicr::bundle
