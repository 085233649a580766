// Who makes a plan, and plans that the user's aicr makes. Whatever the harness's own plan says too is taken from that,
// because it knows its source lines and hooks; so goldens do not depend on which engine wrote them.
#include <fmt/format.h>

#include <algorithm>

#include "harness/recipe/bundle/engine_files.h"
#include "harness/recipe/bundle/read.h"
#include "harness/recipe/bundle/validations.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/reader.h"
#include "harness/support/yaml/relocate.h"

namespace aicr::bundle {
namespace {

bool applies_layer(const tree::Catalog& catalog, const resolve::Recipe& recipe, const std::string& layer) {
  const Values& applied = recipe.metadata["appliedOverlays"].items();
  // A recipe written by hand does not say where it came from.
  return applied.empty() || std::any_of(applied.begin(), applied.end(), [&](const Value& name) {
           const tree::Layer* overlay = catalog.overlay(name.text());
           return name.text() == layer || (overlay != nullptr && has(overlay->spec()["mixins"].item_texts(), layer));
         });
}

void require_known(const tree::Catalog& catalog, const resolve::Recipe& recipe) {
  Findings findings;
  for (const tree::Unknown& unknown : catalog.unknown) {
    if (!unknown.changes_bundles) continue;
    if (!unknown.component.empty() && !recipe.component(unknown.component).exists()) continue;
    if (!unknown.layer.empty() && !applies_layer(catalog, recipe, unknown.layer)) continue;
    findings.push_back({unknown_rule, Severity::error, unknown.where,
                        fmt::format("the harness has no rule for {}, which may change what is bundled; set AICR_BIN to "
                                    "your aicr, which then bundles instead",
                                    unknown.subject)});
  }
  if (!findings.empty()) throw Error(Error::Kind::could_not_run, std::move(findings));
}

void require_implemented(const Options& options) {
  Strings names;
  for (const FlagSpec& spec : flag_specs()) names.emplace_back(spec.name);
  for (const Entry& flag : options.aicr_only) {
    const std::string meant = nearest(flag.key, names);
    const std::string advice = "the harness does not implement it, so set AICR_BIN to an aicr that does";
    fail("bad-flag", flag.where,
         meant.empty() ? fmt::format("'{}' needs aicr itself; {}", flag.key, advice)
                       : fmt::format("bundle has no flag '{}'; did you mean '{}'?", flag.key, meant));
  }
}

bool ships_as(const RenderedManifest& own, const Values& shipped) {
  if (own.documents == shipped) return true;
  return contains(own.output->text, "helm.sh/hook") && read_manifest(make_source("", own.without_hooks())) == shipped;
}

// A plan holds objects with their hooks, which aicr strips from a helm bundle.
Value with_hooks_of(Value shipped, const Value& own) {
  if (shipped["kind"] != own["kind"] || shipped["metadata"]["annotations"]["helm.sh/hook"].exists()) return shipped;
  for (const Entry& annotation : own["metadata"]["annotations"].entries()) {
    if (annotation.key.starts_with("helm.sh/hook"))
      shipped = yaml::set_path(shipped, {"metadata", "annotations", annotation.key}, annotation.value);
  }
  return shipped;
}

Manifest with_own_lines(const Manifest& ready, const Manifest& own) {
  const RenderedManifest& theirs = ready.rendered();
  const RenderedManifest& ours = own.rendered();
  if (ships_as(ours, theirs.documents)) return own;
  auto merged = std::make_shared<RenderedManifest>(theirs);
  for (std::size_t i = 0; i < std::min(theirs.documents.size(), ours.documents.size()); ++i)
    merged->documents[i] =
        yaml::with_lines_of(with_hooks_of(theirs.documents[i], ours.documents[i]), ours.documents[i]);
  return {own.file, own.source, [merged]() -> const RenderedManifest& { return *merged; }};
}

std::vector<Manifest> manifests_with_own_lines(std::vector<Manifest> ready, const std::vector<Manifest>& own) {
  std::vector<Manifest> manifests;
  for (const Manifest& manifest : own) {
    const auto shipped = std::find_if(ready.begin(), ready.end(), [&](const Manifest& other) {
      return after_last(other.file, '/') == after_last(manifest.file, '/');
    });
    if (shipped != ready.end()) {
      manifests.push_back(with_own_lines(*shipped, manifest));
      ready.erase(shipped);
    } else if (manifest.rendered().documents.empty()) {
      manifests.push_back(manifest);  // aicr writes no empty file.
    }
  }
  for (const Manifest& manifest : ready) {
    if (manifests.empty() || !manifest.rendered().documents.empty()) manifests.push_back(manifest);
  }
  return manifests;
}

void take_own_lines(Component& component, const Component& own) {
  component.ref = yaml::with_lines_of(component.ref, own.ref);
  if (resolve::is_direct(own.ref)) component.values = own.values;
  component.values.all = yaml::with_lines_of(component.values.all, own.values.all);
  component.values.fixed = yaml::with_lines_of(component.values.fixed, own.values.fixed);
  component.values.dynamic = yaml::with_lines_of(component.values.dynamic, own.values.dynamic);
  for (Release& release : component.releases) {
    for (const Release& own_release : own.releases) {
      if (own_release.name != release.name || release.is_upstream()) continue;
      try {
        release.manifests = manifests_with_own_lines(release.manifests, own_release.manifests);
      } catch (const Error&) {
        // A template that only aicr can render.
      }
    }
  }
}

// Equal for two components that say the same, with the same lines.
Value identity_of(const Component& ready, const Component* own) {
  Values parts{"from aicr", ready.ref, ready.values.fixed, ready.values.dynamic, fmt::format("{}", fmt::ptr(own))};
  for (const Release& release : ready.releases) {
    parts.emplace_back(release.name);
    for (const Manifest& manifest : release.manifests)
      append(parts, {after_last(manifest.file, '/'), Value::list(manifest.rendered().documents)});
  }
  return Value::list(std::move(parts));
}

// A bundle that cannot be read is aicr's fault, not the tree's.
template <typename Read>
auto read_or_give_up(const tree::Engine& aicr, const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    cannot_run("engine-failed", fmt::format("{} wrote a bundle that cannot be read ({}: {}); check that AICR_BIN or "
                                            "--aicr names a working aicr",
                                            aicr.name(), error.finding().where.str(), error.what()));
  }
}

}  // namespace

Plan Planner::plan(const resolve::Recipe& recipe) const {
  const tree::Authority& authority = catalog_.authority;
  const Values& compared = authority.compared_flags;
  const bool is_vouched_for = authority.agrees && options_.aicr_only.empty() &&
                              std::find(compared.begin(), compared.end(), options_.flags) != compared.end() &&
                              !needs_lacking_validation(catalog_, recipe);
  if (authority.aicr && !is_vouched_for)
    return engine_plans_.get(recipe.to_document(), [&] { return plan_by_engine(recipe); });
  require_implemented(options_);
  require_known(catalog_, recipe);
  Plan plan = plan_alone(recipe);
  // In a comparison, aicr's own answer tells what such a function does.
  if (!authority.compared) require_blocking_validations_run(plan);
  return plan;
}

Plan Planner::plan_by_engine(const resolve::Recipe& recipe) const {
  const tree::Engine& aicr = *catalog_.authority.aicr;
  const Value document = recipe.to_document();
  const auto helm =
      std::make_shared<const tree::Engine::Bundle>(aicr.bundle(document, "helm", plan_arguments(options_)));
  Plan own;
  Findings own_faults;
  try {
    own = plan_alone(recipe);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::bad_input) throw;
    own_faults = error.findings();
  }
  if (!helm->refusal.empty()) {
    // One entry of a baseline then serves whichever of the two bundles.
    if (!own_faults.empty() && own_faults.front().code == "validation-failed") fail_on_errors(own_faults);
    fail_on_errors({tree::refusal_finding(
        "bundle", helm->refusal, own_faults.empty() ? Location() : own_faults.front().where,
        fmt::format("aicr refuses to bundle this recipe: {}; mend the tree or the flags", helm->refusal))});
  }

  const Plan ready = read_or_give_up(aicr, [&] { return read_bundle(helm->files, "aicr's bundle", &catalog_); });
  Plan plan = own;
  plan.rules = &catalog_.rules;
  plan.recipe = ready.recipe;
  plan.recipe.body = yaml::with_lines_of(ready.recipe.body, recipe.body);
  plan.components.clear();
  plan.releases.clear();
  // aicr has the last word, but it ships some broken input in silence.
  std::erase_if(plan.warnings, [](const Finding& warning) { return warning.code == "unknown-validation"; });
  for (const Finding& fault : own_faults) plan.warnings.emplace_back(fault).severity = Severity::warning;
  for (const Component* theirs : ready.components) {
    const auto found = std::find_if(own.components.begin(), own.components.end(),
                                    [&](const Component* component) { return component->name == theirs->name; });
    const Component* ours = found == own.components.end() ? nullptr : *found;
    const Component& component = *components_.get(identity_of(*theirs, ours), [&] {
      auto made = std::make_unique<Component>(*theirs);
      for (Release& release : made->releases) release.component = made.get();
      made->ref = yaml::with_lines_of(made->ref, recipe.component(made->name));
      if (ours != nullptr) take_own_lines(*made, *ours);
      return made;
    });
    plan.components.push_back(&component);
    for (const Release& release : component.releases) plan.releases.push_back(&release);
  }

  const auto own_plan = std::make_shared<const Plan>(std::move(own));
  plan.ready_files = [this, &aicr, document, helm, own_plan, shipped = plan](const Deployer& deployer) {
    const Strings arguments = to_arguments(options_);
    const bool is_at_hand = deployer == Deployer::helm && arguments == plan_arguments(options_);
    const tree::Engine::Bundle made = is_at_hand ? *helm : aicr.bundle(document, deployer.name, arguments);
    if (made.refusal.empty())
      return read_or_give_up(aicr,
                             [&] { return files_from_engine(catalog_, shipped, deployer, made.files, helm->files); });
    // Where the harness refuses too, its reason goes into the goldens, whichever engine writes them.
    if (deployer.is_implemented() && !own_plan->components.empty()) lay_out(*own_plan, options_, deployer);
    throw Error(
        Error::Kind::bad_input,
        {tree::refusal_finding("bundle", made.refusal, {},
                               fmt::format("aicr refuses to bundle this recipe for {}: {}; mend the tree or the flags",
                                           deployer.name, made.refusal))});
  };
  return plan;
}

}  // namespace aicr::bundle
