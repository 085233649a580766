// The proof of install order, on a recipe's dependencyRefs and manifests. Tables stand in for its charts and operators.
#include <algorithm>

#include "harness/checks/lint/guessed_releases.h"
#include "harness/checks/lint/stages.h"
#include "harness/kube/order/hazards.h"
#include "harness/support/base/parallel.h"
#include "harness/support/base/wording.h"

namespace aicr::lint {
namespace {

using order::Hazard;
using Stage = bundle::Release::Stage;
using Guesses = std::map<const Component*, GuessedReleases>;

bool has_chart(const Component& component) { return resolve::has_upstream_chart(component.ref); }

bool is_missing(const Hazard& hazard) {
  return hazard.kind == Hazard::Kind::missing || hazard.kind == Hazard::Kind::unproved;
}

// From the name of a CRD to the components whose charts have it, as each one's crds.yaml lists them.
using ChartDefinitions = std::multimap<std::string, std::string>;

ChartDefinitions chart_definitions(Inspection& inspection) {
  const tree::Tree& tree = *inspection.catalog.tree;
  ChartDefinitions definitions;
  for (const auto& entry : inspection.catalog.registry) {
    const tree::TreeFile* file = tree.find("components/" + entry.first + "/crds.yaml");
    if (file == nullptr) continue;
    inspection.attempt([&] {
      for (const Value& chart : tree.read_data(*file).content["charts"].items()) {
        for (const Value& name : chart["crds"].items()) definitions.emplace(name.text(), entry.first);
      }
    });
  }
  return definitions;
}

// A CRD is named by the plural of its kind, which an object does not tell.
bool defines(const std::string& definition, const kube::Object& object) {
  const std::string kind = lower(object.kind());
  const Strings plurals{kind, kind + "s", kind + "es", std::string(without_suffix(kind, "y")) + "ies"};
  return has(plurals, without_suffix(definition, "." + object.group()));
}

class RecipeOrder {
 public:
  RecipeOrder(const Inspection& inspection, const Recipe& recipe, const Guesses& guesses,
              const ChartDefinitions& definitions)
      : inspection_(inspection), recipe_(recipe), definitions_(definitions) {
    for (const auto& named : recipe.components) add_steps(*named.second, guesses.at(named.second));
    for (std::size_t step = 0; step < steps_.size(); ++step) add_edges(step);
  }

  Findings prove() {
    for (std::size_t step = 0; step < steps_.size(); ++step) {
      for (const order::Need& need : contents_[step]->needs) {
        if (need.of == order::Need::Of::object) guess_supplier(step, contents_[step]->items[need.item]);
      }
    }
    // Flux's order is exactly that of the dependencyRefs.
    const order::Rollout rollout(bundle::Deployer::flux, steps_);
    for (const Hazard& hazard : order::find_hazards(rollout, contents_, surroundings_)) {
      if (!is_left_to_the_charts(hazard)) report(hazard);
    }
    return std::move(findings_);
  }

 private:
  void add_steps(const Component& component, const GuessedReleases& guessed) {
    for (std::size_t i = 0; i < guessed.releases().size(); ++i) {
      if (guessed.releases()[i].stage == Stage::main) main_steps_[&component] = steps_.size();
      for (const order::Item& item : guessed.contents(i).items) {
        if (bundle::is_subscription(item.object.document())) subscriptions_.emplace_back(steps_.size(), &item.object);
      }
      steps_.push_back({.release = &guessed.releases()[i]});
      contents_.push_back(&guessed.contents(i));
      components_.push_back(&component);
    }
  }

  void add_edges(std::size_t step) {
    const Values& edges = components_[step]->ref["dependencyRefs"].items();
    for (std::size_t other = 0; other < steps_.size(); ++other) {
      const bool is_own = components_[other] == components_[step];
      if (is_own ? other < step : std::ranges::count(edges, components_[other]->ref["name"]) > 0)
        steps_[step].after.push_back(other);
    }
  }

  bool uses_olm() const { return recipe_.is_on_openshift() || !subscriptions_.empty(); }

  Strings listed_owners(const kube::Object& object) const {
    Strings owners;
    for (const auto& [definition, component] : definitions_) {
      if (defines(definition, object)) owners.push_back(component);
    }
    for (const Value* table : {&inspection_.policy.spec["crdOwners"], &facts()["crdOwners"]}) {
      append(owners, (*table)[object.group() + "/" + object.kind()].item_texts());
      append(owners, (*table)[object.group()].item_texts());
    }
    return owners;
  }

  // By the table of operators; for a kind that it lacks, that of the component of the same name with -olm.
  std::optional<std::size_t> subscribing_step(std::size_t step, const kube::Object& object) const {
    const Value known = olm_operator_of(object);
    const bool is_platforms = has(facts()["openShift"]["builtInGroups"].item_texts(), object.group()) ||
                              object.group() == "operators.coreos.com";
    for (const auto& [other, subscription] : subscriptions_) {
      if (known.exists() ? has(known["packages"].item_texts(), (*subscription)["spec"]["name"].text())
                         : !is_platforms && components_[other]->name() == components_[step]->name() + "-olm")
        return other;
    }
    return std::nullopt;
  }

  void guess_supplier(std::size_t step, const order::Item& item) {
    const std::string id = item.definition_id();
    if (std::ranges::any_of(contents_, [&](const order::Contents* each) { return each->provisions.contains(id); }))
      return;
    if (const std::optional<std::size_t> subscribing = subscribing_step(step, item.object))
      return surroundings_.late.push_back({id, steps_[*subscribing].release});
    const bool needs_subscription = uses_olm() && olm_operator_of(item.object).exists();
    for (const std::string& name : listed_owners(item.object)) {
      const Component* owner = recipe_.find(name);
      if (owner != nullptr && (has_chart(*owner) || !needs_subscription))
        return surroundings_.guessed.push_back({id, steps_[main_steps_.at(owner)].release});
    }
  }

  // A guess about a chart yields to its rendered objects. What OLM installs is a guess to `charts check` too.
  bool is_left_to_the_charts(const Hazard& hazard) const {
    const auto is_rendered = [&](const Component* each) { return has(inspection_.rendered_elsewhere, each->name()); };
    const auto is_chart = [&](std::size_t step) {
      return has_chart(*components_[step]) && steps_[step].release->stage == Stage::main;
    };
    if (is_missing(hazard)) return !uses_olm() && std::ranges::all_of(components_, is_rendered);
    return (is_chart(hazard.step) || is_chart(hazard.other)) && is_rendered(components_[hazard.step]) &&
           is_rendered(components_[hazard.other]);
  }

  void report(const Hazard& hazard) {
    if (hazard.need.of == order::Need::Of::pods) return report_named_object(hazard);
    if (!is_missing(hazard) && hazard.severity == Severity::note) return;
    std::optional<Finding> finding = is_missing(hazard) ? missing(hazard) : unordered(hazard);
    if (!finding) return;
    const kube::Object& object = hazard.item->object;
    finding->former_names = {{"missing-dependency", object.group() + "/" + object.kind()}};
    if (uses_olm()) finding->former_names.push_back({"resource-before-operator"});
    // One need stands for all the objects of its kind.
    for (const order::Item& item : contents_[hazard.step]->items) {
      if (item.definition_id() == hazard.need.id) add(*finding, hazard, item.object["kind"].where());
    }
  }

  void add(Finding finding, const Hazard& hazard, const Location& where) {
    finding.where = where;
    finding.component = components_[hazard.step]->name();
    findings_.push_back(std::move(finding));
  }

  void report_named_object(const Hazard& hazard) {
    const Component& component = *components_[hazard.step];
    if (hazard.provider == nullptr || components_[hazard.other] != &component) return;
    const kube::Object& object = hazard.provider->object;
    for (const Manifest& manifest : component.manifests) {
      if (std::ranges::count(manifest.documents, object.document()) == 0) continue;
      add({.code = "prerequisite-unordered",
           .severity = Severity::warning,
           .message =
               fmt::format("the chart of '{}' needs the {} '{}' ({} names it), but manifestFiles apply after the chart",
                           component.name(), object.kind(), object.name(), hazard.need.key),
           .subject = hazard.need.id,
           .advice = "move this file to preManifestFiles",
           .former_names = {{"prerequisite-too-late"}}},
          hazard, manifest.reference.where());
    }
  }

  std::string making(const Hazard& hazard) const {
    return fmt::format("'{}' makes a {}", components_[hazard.step]->name(), hazard.item->object.kind());
  }

  std::optional<Finding> unordered(const Hazard& hazard) const {
    const Component& component = *components_[hazard.step];
    const Component& owner = *components_[hazard.other];
    Finding finding{.code = "prerequisite-unordered", .message = making(hazard), .subject = hazard.need.id};
    if (&owner != &component) {
      if (may_wait_unseen(inspection_, recipe_, component)) return std::nullopt;
      finding.message += fmt::format(", but does not wait for '{}', which installs that CRD", owner.name());
      finding.subject = owner.name();
      finding.advice = fmt::format("add '{}' to its dependencyRefs", owner.name());
    } else if (hazard.kind == Hazard::Kind::later) {
      finding.message += " before its own chart installs that CRD";
      finding.advice = "move the file to manifestFiles";
    } else if (hazard.provider != nullptr) {
      finding.message += " together with its CRD, and every kind is looked up before anything is applied";
      finding.advice = "move the CRD to preManifestFiles";
    } else {
      finding.message += " together with its operator's Subscription, before the CRD exists";
      finding.advice = "move it to a component that depends on this one";
    }
    return finding;
  }

  // A recipe disables an owner where the cluster brings its own. So does a tree whose registry has no owner at all.
  bool is_meant_to_have_one_of(const Strings& owners) const {
    bool is_registered = false;
    for (const std::string& name : owners) {
      const auto is_it = [&](const Value& ref) { return Component::goes_by(ref, name); };
      if (std::ranges::any_of(recipe_.route->body["componentRefs"].items(), is_it)) return false;
      if (inspection_.lost_file_declares(name) || !nearest(name, inspection_.dropped_components).empty()) return false;
      is_registered = is_registered || inspection_.catalog.component(name).exists();
    }
    return is_registered;
  }

  // A dependency that the table of owners does not know may be newer than it, and install the CRD.
  const Component* unlisted_dependency(const Component& component) const {
    Strings listed;
    for (const auto& definition : definitions_) listed.push_back(definition.second);
    for (const Entry& group : facts()["crdOwners"].entries()) append(listed, group.value.item_texts());
    for (const Value& edge : component.ref["dependencyRefs"].items()) {
      const Component* other = recipe_.find(edge.text());
      const auto is_it = [&](const std::string& name) { return Component::goes_by(other->ref, name); };
      if (other != nullptr && std::ranges::none_of(listed, is_it)) return other;
    }
    return nullptr;
  }

  std::optional<Finding> missing(const Hazard& hazard) const {
    Finding finding{.code = "prerequisite-missing", .message = making(hazard), .subject = hazard.need.id};
    const Strings owners = listed_owners(hazard.item->object);
    const Value olm_operator = olm_operator_of(hazard.item->object);
    // What is missing may stand in a file whose fault is reported already.
    const bool is_whole = recipe_.is_complete() && inspection_.dropped_components.empty();
    if (olm_operator.exists() && uses_olm() && is_whole) {
      finding.message += fmt::format(", which needs the operator '{}', to which nothing in the recipe subscribes",
                                     olm_operator["packages"].items().front().text());
      finding.advice = "add a component that does, and wait for it";
      return finding;
    }
    if (!is_meant_to_have_one_of(owners)) return std::nullopt;
    finding.advice = fmt::format("add '{}' and wait for it", owners.front());
    if (const Component* stranger = unlisted_dependency(*components_[hazard.step])) {
      finding.severity = Severity::warning;
      finding.message += ", and no known owner of that CRD is in the recipe";
      finding.advice += fmt::format(", or list '{}' in the policy's crdOwners", stranger->name());
    } else {
      finding.message += ", but nothing in the recipe installs that CRD";
    }
    return finding;
  }

  const Inspection& inspection_;
  const Recipe& recipe_;
  const ChartDefinitions& definitions_;
  std::vector<order::Step> steps_;
  // These two have an entry for each step.
  std::vector<const order::Contents*> contents_;
  std::vector<const Component*> components_;
  std::map<const Component*, std::size_t> main_steps_;
  std::vector<std::pair<std::size_t, const kube::Object*>> subscriptions_;
  order::Surroundings surroundings_;
  Findings findings_;
};

}  // namespace

void check_prerequisites(Inspection& inspection) {
  Guesses guesses;
  for (const Component& component : inspection.components) guesses.try_emplace(&component, component);
  const ChartDefinitions definitions = chart_definitions(inspection);
  const auto found = parallel_map(inspection.recipes, [&](const Recipe& recipe) {
    return RecipeOrder(inspection, recipe, guesses, definitions).prove();
  });
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const Finding& finding : found[i]) inspection.adopt(finding, inspection.recipes[i].route->reach());
  }
}

}  // namespace aicr::lint
