#include "harness/recipe/resolve/compose.h"

#include <algorithm>

#include "harness/recipe/constraint/condition.h"
#include "harness/recipe/resolve/mixins.h"
#include "harness/recipe/resolve/order.h"
#include "harness/recipe/resolve/profile.h"
#include "harness/recipe/resolve/recipe.h"
#include "harness/recipe/resolve/written.h"
#include "harness/support/yaml/merge.h"

namespace aicr::resolve {
namespace {

using tree::Layer;

Value union_of(const Value& earlier, const Value& later) {
  Values items = earlier.items();
  for (const Value& item : later.items()) {
    if (std::find(items.begin(), items.end(), item) == items.end()) items.push_back(item);
  }
  return Value::list(std::move(items), later.where());
}

// Replaces by name in place; new names go last.
void put_named(Values& items, const Value& item) {
  const auto same_name =
      std::find_if(items.begin(), items.end(), [&](const Value& old) { return old["name"] == item["name"]; });
  if (same_name == items.end()) {
    items.push_back(item);
  } else {
    *same_name = item;
  }
}

// A change to or from Direct leaves the other type's fields behind. Between Helm and Kustomize aicr keeps them.
Entries fields_kept_under(const Value& earlier, const Value& type) {
  if (!type.exists()) return earlier.entries();
  if (lower(type.text()) != "direct")
    return earlier["sourceFile"].exists() || earlier["olm"].exists()
               ? earlier.without("sourceFile").without("olm").entries()
               : earlier.entries();
  const Value switch_only = Value::map({{"enabled", earlier["overrides"]["enabled"]}}, earlier["overrides"].where());
  Entries fields = earlier.with("overrides", switch_only.or_absent()).entries();
  std::erase_if(fields, [](const Entry& field) { return has(chart_fields(), field.key); });
  return fields;
}

Value merge_ref(const Value& before, const Value& later) {
  Entries fields = fields_kept_under(before, later["type"]);
  const Value earlier = later["type"].exists() ? Value::map(fields, before.where()) : before;
  for (const Entry& entry : later.entries()) {
    const std::string& key = entry.key;
    if (key == "name" || entry.value.is_false() || !entry.value.or_absent().exists()) continue;
    fields.push_back(entry);
    if (key == "overrides") fields.back().value = yaml::merge(earlier[key], entry.value, yaml::Nulls::kept);
    if (key == "dependencyRefs" || key == "manifestFiles" || key == "preManifestFiles")
      fields.back().value = union_of(earlier[key], entry.value);
  }
  return Value::map(std::move(fields), earlier.where());
}

Value merge_refs(const Values& declarations) {
  Value merged;
  for (const Value& ref : declarations) merged = merged.exists() ? merge_ref(merged, ref) : ref;
  return merged;
}

Value complete_constraint(const Value& constraint) {
  if (constraint["name"].exists() && constraint["value"].exists()) return constraint;
  return constraint.with("name", constraint["name"].or_else("")).with("value", constraint["value"].or_else(""));
}

Value merge_phase(const Value& earlier, const Value& later) {
  Entries fields = earlier.entries();
  for (const Entry& entry : later.entries()) {
    Value& field = fields.emplace_back(entry).value;
    if (entry.key == "nodeSelection") {
      if (field["maxNodes"].as_integer() == 0) field = field.without("maxNodes");
      for (const char* key : {"selector", "excludeNodes"}) field = field.with(key, field[key].or_absent());
    } else if (entry.key == "checks" && field.size() > 0) {
      field = union_of(earlier["checks"], field);
    } else if (entry.key == "constraints" && field.size() > 0) {
      Values constraints = earlier["constraints"].items();
      for (const Value& constraint : field.items()) put_named(constraints, complete_constraint(constraint));
      field = Value::list(std::move(constraints), field.where());
    }
  }
  Value phase = Value::map(std::move(fields), later.where());
  // An explicit [] has now cleared its list.
  for (const char* key : {"checks", "constraints"}) phase = phase.with(key, phase[key].or_absent());
  return phase;
}

// The layers merged so far.
struct Draft {
  Values constraints;
  std::vector<Values> declarations;     // For each component, the refs that name it.
  std::vector<std::string_view> names;  // Of those components.
  Value validation;

  Values* declarations_of(const Value& ref) {
    const auto found = std::find(names.begin(), names.end(), ref["name"].text());
    return found == names.end() ? nullptr : &declarations[static_cast<std::size_t>(found - names.begin())];
  }

  void add(const Layer& layer) {
    const Value& spec = layer.spec();
    for (const Value& constraint : spec["constraints"].items()) put_named(constraints, complete_constraint(constraint));
    for (const Value& ref : spec["componentRefs"].items()) {
      Values* earlier = declarations_of(ref);
      if (earlier == nullptr) names.emplace_back(ref["name"].text());
      (earlier != nullptr ? *earlier : declarations.emplace_back()).push_back(ref);
    }
    if (spec["validation"].exists() && !validation.exists()) validation = Value::map({}, spec["validation"].where());
    for (const Entry& phase : spec["validation"].entries())
      validation = validation.with(phase.key, merge_phase(validation[phase.key], phase.value));
  }

  void add(const Profile& profile) {
    const Value& content = profile.content();
    for (const Value& added : content["constraints"].items()) put_named(constraints, narrowed(added));
    for (const Value& added : content["readinessConstraints"].items()) {
      const yaml::Path path{"readiness", "constraints"};
      Values items = yaml::get_path(validation, path).items();
      if (const Value& existing = yaml::find_named(yaml::get_path(validation, path), added["name"].text());
          existing.exists())
        refuse_collision(existing, added);
      items.push_back(added);
      validation = yaml::set_path(validation, path, Value::list(std::move(items), added.where()));
    }
    for (const Value& ref : content["componentRefs"].items()) {
      if (Values* earlier = declarations_of(ref)) earlier->push_back(ref.without("optional"));
    }
  }

  [[noreturn]] static void refuse_collision(const Value& existing, const Value& added) {
    fail("bad-profile", added["value"].where(),
         fmt::format("the profile's '{}' for {} does not narrow '{}' ({}); write two overlapping version ranges with "
                     "as many numbers each, or keep one",
                     added["value"].text(), added["name"].text(), existing["value"].text(), existing.where().str()));
  }

  Value narrowed(const Value& added) const {
    for (const Value& existing : constraints) {
      if (existing["name"] != added["name"]) continue;
      const std::optional<std::string> range = constraint::narrow(existing["value"].text(), added["value"].text());
      if (!range) refuse_collision(existing, added);
      if (*range == existing["value"].text()) return existing;
      return yaml::merge(existing, added.with("value", Value(*range, added["value"].where())), yaml::Nulls::kept);
    }
    return added;
  }

  void require_room_for(const tree::Catalog& catalog, const Layer& mixin) {
    for (const Value& constraint : mixin.spec()["constraints"].items()) {
      for (const Value& existing : constraints) {
        if (existing["name"] != constraint["name"]) continue;
        fail("mixin-conflict", existing.where(),
             fmt::format("the constraint '{}' is also set by the mixin '{}' ({}); keep it in one place",
                         existing["name"].text(), mixin.name, constraint.where().str()));
      }
    }
    for (const Value& ref : mixin.spec()["componentRefs"].items()) {
      const Values* earlier = declarations_of(ref);
      require_mixin_ref_fits(catalog, mixin, ref, earlier == nullptr ? Value() : merge_refs(*earlier));
    }
  }
};

void require_profile_targets(const Profile& profile, const Value& refs) {
  for (const Entry& value : profile.declaration["values"].entries()) {
    for (const Value& wanted : value.value["componentRefs"].items()) {
      const Value& ref = yaml::find_named(refs, wanted["name"].text());
      const bool usable = ref.exists() && is_enabled(ref);
      if (usable && (ref["type"].text() == "Helm" || wanted["overrides"].size() == 0)) continue;
      fail("bad-profile", wanted["name"].where(),
           fmt::format(
               "the profile configures '{}', which {}; add it as an enabled Helm component, or leave it out here",
               wanted["name"].text(), usable ? "takes no values" : "this recipe does not deploy"));
    }
  }
}

Value with_registry_defaults(const tree::Catalog& catalog, const Value& declared) {
  const Value& entry = catalog.component(declared["name"].text());
  if (!entry.exists()) return declared;
  const Value& helm = entry["helm"];
  const Value& kustomize = entry["kustomize"];
  Entries fields{{"type", registry_type(entry)}};
  const std::string type = lower(declared["type"].or_else(fields.front().value).text());
  if (type == "helm") {
    const Value& chart = helm["defaultChart"];
    append(fields, {{"source", helm["defaultRepository"]},
                    {"version", helm["defaultVersion"]},
                    {"namespace", helm["defaultNamespace"]},
                    {"chart", Value(std::string(after_last(chart.text(), '/')), chart.where())}});
  } else if (type == "kustomize") {
    append(
        fields,
        {{"source", kustomize["defaultSource"]}, {"tag", kustomize["defaultTag"]}, {"path", kustomize["defaultPath"]}});
  } else if (type == "direct") {
    append(fields,
           {{"sourceFile", entry["direct"]["sourceFile"]}, {"olm", entry["direct"]["olm"].or_else(entry["olm"])}});
  }
  const Value& check_file = entry["healthCheck"]["assertFile"];
  if (check_file.exists() && !declared["healthCheckSkip"].is_true() && !declared["healthCheckAsserts"].exists()) {
    fields.push_back({"healthCheckAsserts", catalog.tree->read_text(catalog.tree->require(check_file))});
  }
  append(fields, declared.entries());
  if (declared["manifestFiles"].size() == 0) fields.push_back({"manifestFiles", entry["manifestFiles"]});
  return Value::map(std::move(fields), declared.where());
}

}  // namespace

const Value& Composer::finish_ref(const Value& declarations) const {
  return refs_.get(declarations, [&] {
    Value merged = merge_refs(declarations.items());
    if (const Value written = as_aicr_writes(merged["overrides"]); !written.same_node(merged["overrides"]))
      merged = merged.with("overrides", written);
    Value finished = normalise_ref(with_registry_defaults(catalog_, merged));
    if (!catalog_.rules.follows("install-false-disables")) finished = with_install_as_value(finished);
    require_coherent(finished);
    return finished;
  });
}

Value Composer::compose(const Layers& applied, std::string_view profile) const {
  Draft draft;
  for (const Layer* overlay : applied) draft.add(*overlay);
  for (const Layer* mixin : mixins_of(catalog_, applied)) {
    draft.require_room_for(catalog_, *mixin);
    draft.add(*mixin);
  }
  const Profile chosen = profile_of(applied, profile);
  const bool has_profile = chosen.declaration.exists();
  if (has_profile) draft.add(chosen);
  Values refs;
  for (Values& declarations : draft.declarations) refs.push_back(finish_ref(Value::list(std::move(declarations))));
  // aicr sorts as it merges, so the base alone keeps its own order.
  const auto by_name = [](const Value& a, const Value& b) { return a["name"].text() < b["name"].text(); };
  if (applied.size() > 1) std::sort(refs.begin(), refs.end(), by_name);
  if (applied.size() > 1 || has_profile) std::sort(draft.constraints.begin(), draft.constraints.end(), by_name);
  if (has_profile) require_profile_targets(chosen, Value::list(refs));
  Value order = deployment_order(refs);
  const tree::Rules& rules = catalog_.rules;
  const bool profile_version = has_profile && !rules.profile_versions.empty();
  return Value::map(
      {{"apiVersion", stored_version(profile_version ? rules.profile_versions.front() : rules.result_version)},
       {"componentRefs", Value::list(std::move(refs))},
       {"constraints", Value::list(std::move(draft.constraints)).or_absent()},
       {"deploymentOrder", std::move(order)},
       {"validation", draft.validation}});
}

}  // namespace aicr::resolve
