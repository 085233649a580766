// Components that need another one in place first, with no path of dependencyRefs that says so.
#include "harness/checks/lint/ordering.h"

#include <algorithm>
#include <set>

#include "harness/checks/lint/stages.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/merge.h"

namespace aicr::lint {
namespace {

// A use of a custom kind.
struct Need {
  std::string group;
  std::string kind;
  Location where;
  bool before_chart = false;
};

struct SwitchedOff {
  std::string subchart;
  std::string path;
  Location where;
};

// What a component's values and manifests say about its place in the order.
struct Profile {
  std::vector<Need> needs;
  std::vector<SwitchedOff> switched_off;
  std::set<std::pair<std::string, std::string>> defines;  // The group and kind of each CRD that its manifests bring.
};

const Value& switch_in(const Value& value) {
  static const Strings keys = facts()["switchKeys"].item_texts();
  const auto key =
      std::find_if(keys.begin(), keys.end(), [&](const std::string& each) { return value[each].exists(); });
  return key == keys.end() ? value : value[*key];
}

void add_switched_on(Profile& profile, const Value& values) {
  for (const Entry& entry : values.entries()) {
    const Value& state = switch_in(entry.value);
    if (state.is_false()) continue;
    const Value& made = facts()["valuesThatMake"][lower(entry.key)];
    if (made.exists() && state.is_true())
      profile.needs.push_back({made["group"].text(), made["kind"].text(), state.where()});
    add_switched_on(profile, entry.value);
  }
}

void add_switched_off(Profile& profile, const Value& values, const std::string& prefix) {
  for (const Entry& entry : values.entries()) {
    for (const Entry& field : entry.value.entries()) {
      if (field.value.is_false() && (field.key == "enabled" || field.key == "install"))
        profile.switched_off.push_back({entry.key, prefix + entry.key + "." + field.key, field.value.where()});
    }
  }
}

Profile profile_of(const Component& component) {
  Profile profile;
  if (resolve::has_upstream_chart(component.ref)) {
    add_switched_on(profile, component.values);
    add_switched_off(profile, component.values, "");
    add_switched_off(profile, component.values["global"], "global.");
    for (const Value& made : facts()["chartsThatMake"][resolve::chart_of(component.ref).text()].items()) {
      const Value& state = yaml::get_path(component.values, yaml::parse_path(made["unless"].text()));
      if (state.is_false() || !component.values.exists()) continue;
      profile.needs.push_back(
          {made["group"].text(), made["kind"].text(), state.or_else(component.ref["name"]).where()});
    }
  }
  for (const Manifest& manifest : component.manifests) {
    for (const Value& document : manifest.documents) {
      const std::string& kind = document["kind"].text();
      if (kind == "CustomResourceDefinition")
        profile.defines.emplace(document["spec"]["group"].text(), document["spec"]["names"]["kind"].text());
      for (const Value& brought : kinds_brought_by(document))
        profile.defines.emplace(split(brought["apiVersion"].text(), '/').front(), brought["kind"].text());
      profile.needs.push_back(
          {split(document["apiVersion"].text(), '/').front(), kind, document["kind"].where(), manifest.before_chart});
    }
  }
  return profile;
}

bool manifests_have_key(const Component& component, std::string_view key) {
  bool found = false;
  for (const Manifest& manifest : component.manifests) {
    for (const Value& document : manifest.documents)
      yaml::walk(document, [&](const yaml::Path&, const Value& value) { found = found || value[key].exists(); });
  }
  return found;
}

// Tables name a component as AICR does, or by its chart, so that they also fit a tree which calls it something else.
bool goes_by(const Value& ref, std::string_view name) {
  return ref["name"].text() == name || ref["chart"].text() == name;
}

class Order {
 public:
  Order(Inspection& inspection, const Recipe& recipe, const std::map<const Component*, Profile>& profiles)
      : inspection_(inspection), recipe_(recipe), profiles_(profiles) {}

  void check(const Component& component) {
    const Profile& profile = profiles_.at(&component);
    for (const Need& need : profile.needs) check_need(component, need);
    for (const SwitchedOff& off : profile.switched_off) {
      const Component* sibling = find(off.subchart);
      if (!is_unordered(component, sibling)) continue;
      inspection_.report("subchart-edge-missing", off.where,
                         fmt::format("'{}' leaves {} to the component '{}' ({} is false), but does not wait for it",
                                     component.name(), off.subchart, sibling->name(), off.path),
                         fmt::format("add '{}' to its dependencyRefs", sibling->name()),
                         {.component = component.name(), .subject = sibling->name(), .recipes = recipe_.route->named});
    }
    for (const Value& edge : facts()["runtimeEdges"].items()) check_runtime_edge(component, edge);
  }

 private:
  void check_runtime_edge(const Component& component, const Value& edge) {
    const auto is_it = [&](const Value& name) { return goes_by(component.ref, name.text()); };
    if (std::none_of(edge["components"].items().begin(), edge["components"].items().end(), is_it)) return;
    const std::string& when = edge["when"].text();
    if (!when.empty() && !yaml::get_path(component.values, yaml::parse_path(when)).is_true()) return;
    const Component* first = find(edge["after"].text());
    if (!is_unordered(component, first)) return;
    if (edge["ifItHas"].exists() && !manifests_have_key(*first, edge["ifItHas"].text())) return;
    // The base cannot name a component that only an overlay adds, so the edge belongs in that overlay.
    const bool in_base = yaml::find_named(inspection_.catalog.base.spec()["componentRefs"], first->name()).exists();
    const bool waiter_in_base =
        yaml::find_named(inspection_.catalog.base.spec()["componentRefs"], component.name()).exists();
    inspection_.report(
        "runtime-edge-missing", (waiter_in_base && !in_base ? *first : component).ref["name"].where(),
        fmt::format("'{}' does not wait for '{}', which {}", component.name(), first->name(), edge["which"].text()),
        fmt::format("add '{}' to the dependencyRefs of '{}'", first->name(), component.name()),
        {.component = component.name(), .subject = first->name(), .recipes = recipe_.route->named});
  }

  const Component* find(std::string_view name) const {
    if (const auto named = recipe_.components.find(name); named != recipe_.components.end()) return named->second;
    const auto found = std::find_if(recipe_.components.begin(), recipe_.components.end(),
                                    [&](const auto& each) { return goes_by(each.second->ref, name); });
    return found == recipe_.components.end() ? nullptr : found->second;
  }

  bool waits_for(const Component& component, const Component& target) const {
    return lint::waits_for(inspection_, recipe_, component, target);
  }

  bool is_unordered(const Component& component, const Component* other) const {
    return other != nullptr && !waits_for(component, *other) && !waits_for(*other, component);
  }

  Strings owners_of(const Need& need) const {
    Strings owners;
    for (const auto& [name, component] : recipe_.components) {
      if (profiles_.at(component).defines.contains({need.group, need.kind})) owners.push_back(name);
    }
    for (const Value* table : {&inspection_.policy.spec["crdOwners"], &facts()["crdOwners"]}) {
      append(owners, (*table)[need.group + "/" + need.kind].item_texts());
      append(owners, (*table)[need.group].item_texts());
    }
    return owners;
  }

  void check_need(const Component& component, const Need& need) {
    const Strings owners = owners_of(need);
    if (owners.empty()) return;
    const auto report = [&](const std::string& problem, std::string advice, std::optional<Severity> severity = {}) {
      inspection_.report("missing-dependency", need.where,
                         fmt::format("'{}' makes a {}{}", component.name(), need.kind, problem), std::move(advice),
                         {.component = component.name(),
                          .subject = need.group + "/" + need.kind,
                          .recipes = recipe_.route->named,
                          .severity = severity});
    };
    for (const std::string& name : owners) {
      const Component* owner = find(name);
      if (owner == nullptr) continue;
      if (owner == &component && need.before_chart && !profiles_.at(owner).defines.contains({need.group, need.kind})) {
        report(" before its own chart installs that CRD", "move the file to manifestFiles");
      } else if (!waits_for(component, *owner)) {
        report(fmt::format(", but does not wait for '{}', which installs that CRD", owner->name()),
               fmt::format("add '{}' to its dependencyRefs", owner->name()));
      }
      return;
    }
    // A recipe disables an owner where the cluster brings its own. So does a tree whose registry has no owner at all.
    bool registered = false;
    for (const std::string& name : owners) {
      const Values& refs = recipe_.route->body["componentRefs"].items();
      if (std::any_of(refs.begin(), refs.end(), [&](const Value& ref) { return goes_by(ref, name); })) return;
      if (inspection_.lost_file_declares(name) || !nearest(name, inspection_.dropped_components).empty()) return;
      registered = registered || inspection_.catalog.component(name).exists();
    }
    if (!registered) return;
    const Component* stranger = unlisted_dependency(component);
    if (stranger == nullptr)
      return report(", but nothing in the recipe installs that CRD",
                    fmt::format("add '{}' and wait for it", owners.front()));
    report(", and no known owner of that CRD is in the recipe",
           fmt::format("add '{}' and wait for it, or list '{}' in the policy's crdOwners", owners.front(),
                       stranger->name()),
           Severity::warning);
  }

  // A dependency that the table of owners does not know may be newer than it, and install the CRD.
  const Component* unlisted_dependency(const Component& component) const {
    Strings listed;
    for (const Entry& group : facts()["crdOwners"].entries()) append(listed, group.value.item_texts());
    for (const Value& edge : component.ref["dependencyRefs"].items()) {
      const Component* other = find(edge.text());
      const auto is_it = [&](const std::string& name) { return goes_by(other->ref, name); };
      if (other != nullptr && std::none_of(listed.begin(), listed.end(), is_it)) return other;
    }
    return nullptr;
  }

  Inspection& inspection_;
  const Recipe& recipe_;
  const std::map<const Component*, Profile>& profiles_;
};

}  // namespace

bool waits_for(const Inspection& inspection, const Recipe& recipe, const Component& component,
               const Component& target) {
  std::vector<const Component*> reached{&component};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    if (reached[i] == &target || has(inspection.with_dropped_edges, reached[i]->name())) return true;
    for (const Value& edge : reached[i]->ref["dependencyRefs"].items()) {
      const auto next = recipe.components.find(edge.text());
      if (next != recipe.components.end() && std::find(reached.begin(), reached.end(), next->second) == reached.end())
        reached.push_back(next->second);
    }
  }
  return false;
}

verdict::Result without_disproved_guesses(verdict::Result result, const Strings& proved) {
  const Strings guesses = facts()["orderGuesses"].item_texts();
  std::erase_if(result.findings, [&](const Finding& finding) {
    if (!has(guesses, finding.code) || !has(proved, finding.component)) return false;
    // Lint alone still needs a waiver of it.
    std::erase(result.codes_run, finding.code.str());
    return true;
  });
  return result;
}

void check_ordering(Inspection& inspection) {
  std::map<const Component*, Profile> profiles;
  for (const Component& component : inspection.components) profiles[&component] = profile_of(component);
  for (const Recipe& recipe : inspection.recipes) {
    Order order(inspection, recipe, profiles);
    for (const auto& named : recipe.components) order.check(*named.second);
  }
}

}  // namespace aicr::lint
