// Everything that a tree's recipes install, with each distinct chart and values pair rendered once.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/kube/helm/library.h"
#include "harness/kube/helm/renderer.h"
#include "harness/kube/object/object.h"
#include "harness/recipe/scenario/bundler.h"
#include "harness/versions/images/reference.h"

namespace aicr::charts {

using kube::Object;
using kube::Objects;

// The content of data/facts.yaml.
const Value& facts();

struct Rendering {
  helm::RenderRequest request;
  std::string key{};        // Of all that it depends on.
  std::string complaint{};  // Why there are no objects; empty if it rendered.
  Objects objects{};        // Located in their templates. CRDs have lost their descriptions.
  Findings repeated_keys{};
};

// One component as some recipes install it.
struct Install {
  const bundle::Component* component = nullptr;
  std::optional<helm::Chart> chart{};    // None for a component of manifests alone.
  const Rendering* rendering = nullptr;  // Null if there is no chart, or it is not at hand.
  Objects manifest_objects{};
  Strings recipes{};  // The named ones.
  Value criteria{};   // Of one recipe.

  const std::string& name() const { return component->name; }
  bool rendered() const { return rendering != nullptr && rendering->complaint.empty(); }
  // The chart's, then the manifests'.
  Objects objects() const;
  std::string namespace_of(const Object& object) const { return object.namespace_or(component->target_namespace()); }
  // "gpu-operator v26.3.2", or "nfd (chart node-feature-discovery 0.19.0)".
  std::string label() const;
  // The line of the tree that is to answer for `key` of `holder`, a part of one of the objects: the manifest's own
  // line, the value that the chart passed through, or else the pin.
  Location blame(const Value& holder, std::string_view key = {}) const;
  // `finding` with this component and the severity of its code.
  Finding report(Finding finding) const;
  // The same as a note on something that the checks never claim to judge.
  Finding state_limit(Finding finding) const;
};

struct RenderedRecipe {
  Value constraints;
  Strings named;
  std::vector<const Install*> installs;  // In deployment order.
  bundle::Plan plan{};
  const bundle::Options* options = nullptr;  // The bundle flags of that plan.
  Strings services{};                        // Those that its named recipes ask for.
};

// Where charts come from and what renders them.
struct HelmSetup {
  helm::Library library;
  helm::Renderer renderer;
  bool may_pull = true;
};

struct Scope {
  // Those that the question is about; all if empty. The other charts are rendered too, where they can be had, for the
  // faults between components.
  Strings components{};
  // Given a component's pinned chart, the one to take instead.
  std::function<helm::Chart(const helm::Chart&)> substitute{};
  // Only the recipes that it accepts are planned and rendered; all if it is empty.
  std::function<bool(const resolve::Route&)> takes_route{};
};

class RenderedTree {
 public:
  // Throws Error if the tree lacks a component of the scope. `setup` must outlive it.
  RenderedTree(const tree::Catalog& catalog, const resolve::Matrix& matrix, const HelmSetup& setup,
               const Scope& scope = {});

  const tree::Catalog& catalog() const { return bundler_.catalog(); }
  const scenario::Bundler& bundler() const { return bundler_; }
  const HelmSetup& setup() const { return setup_; }
  const std::vector<RenderedRecipe>& recipes() const { return recipes_; }
  // Two of one matrix and scope list them in the same order.
  const std::vector<const Install*>& installs() const { return in_scope_; }
  // Whether every recipe and component is in scope.
  bool is_whole() const { return has_every_recipe_ && asked_for_.empty(); }
  const Strings& asked_for() const { return asked_for_; }
  // False for a neighbour.
  bool is_asked_for(const Install& install) const { return asked_for_.empty() || has(asked_for_, install.name()); }
  // What keeps recipes from resolving or bundling. Those recipes are left out.
  const Findings& broken_recipes() const { return broken_recipes_; }
  // One for each chart that cannot be had, unless it is a neighbour's.
  const Findings& unavailable() const { return unavailable_; }
  // Of those that are asked for and at hand.
  std::size_t chart_count() const { return chart_count_; }
  std::size_t rendering_count() const { return renderings_.size(); }

 private:
  void plan(const resolve::Matrix& matrix, const Scope& scope);
  std::map<std::string, fs::path> locate_charts();
  void render();

  scenario::Bundler bundler_;
  const HelmSetup& setup_;
  std::vector<std::unique_ptr<Install>> installs_;
  std::vector<const Install*> in_scope_;
  std::vector<std::unique_ptr<Rendering>> renderings_;
  std::vector<RenderedRecipe> recipes_;
  Findings broken_recipes_;
  Findings unavailable_;
  Strings asked_for_;
  std::size_t chart_count_ = 0;
  bool has_every_recipe_ = true;
};

// With those in a ConfigMap's YAML files, where operators keep the objects that they will make.
std::vector<images::Mention> images_in(const Object& object);

}  // namespace aicr::charts
