// How the objects of two renders differ, in the ways that matter to an upgrade.
#include <algorithm>

#include "harness/checks/charts/chart_images.h"
#include "harness/checks/charts/upgrade.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/value_diff.h"
#include "harness/support/yaml/writer.h"

namespace aicr::charts {
namespace {

// For each subject, what it has: an image's tags, a rule's verbs, a hook's phases.
using Inventory = std::map<std::string, Strings>;

Strings lacking(Strings all, const Strings& others) {
  std::erase_if(all, [&](const std::string& item) { return has(others, item); });
  sort_unique(all);
  return all;
}

void add_images(Inventory& inventory, const Object& object) {
  for (const images::Mention& mention : images_in(object)) {
    const images::Reference& image = mention.reference;
    const std::string digest = image.digest.empty() ? "" : "@" + shorten(image.digest, 22);
    add_once(inventory[image.name], image.tag.empty() && digest.empty() ? "no tag" : image.tag + digest);
  }
}

void add_rules(Inventory& inventory, const Object& object) {
  if (!has({"Role", "ClusterRole"}, object.kind())) return;
  for (const Value& rule : object["rules"].items()) {
    Strings targets = rule["nonResourceURLs"].item_texts();
    const std::string names =
        rule["resourceNames"].size() > 0 ? " named " + join(rule["resourceNames"].item_texts(), ", ") : "";
    for (const std::string& group : rule["apiGroups"].item_texts()) {
      for (const std::string& resource : rule["resources"].item_texts())
        targets.push_back(fmt::format("{}{}{}{}", resource, group.empty() ? "" : ".", group, names));
    }
    for (const std::string& target : targets)
      append(inventory[object.title() + " on " + target], rule["verbs"].item_texts());
  }
}

void add_hooks(Inventory& inventory, const Object& object) {
  if (const Strings hooks = object.hook_words(); !hooks.empty()) append(inventory[object.title()], hooks);
}

Strings versions_with(const Value& crd, const char* flag) {
  Strings names;
  for (const Value& version : crd["spec"]["versions"].items()) {
    if (version[flag].is_true()) names.push_back(version["name"].text());
  }
  return names;
}

Strings inventory_changes(const Objects& before, const Objects& after, void (*add)(Inventory&, const Object&)) {
  Inventory was;
  Inventory now;
  for (const Object& object : before) add(was, object);
  for (const Object& object : after) add(now, object);
  for (const auto& each : was) now.try_emplace(each.first);
  Strings lines;
  for (const auto& [subject, items] : now) {
    const std::string added = join(lacking(items, was[subject]), ", ");
    const std::string removed = join(lacking(was[subject], items), ", ");
    if (!added.empty() && !removed.empty()) {
      lines.push_back(fmt::format("{}: {} -> {}", subject, removed, added));
    } else if (!added.empty()) {
      lines.push_back(fmt::format("{}: added {}", subject, added));
    } else if (!removed.empty()) {
      lines.push_back(fmt::format("{}: removed {}", subject, removed));
    }
  }
  return lines;
}

class Comparison {
 public:
  explicit Comparison(const Pair& pair)
      : pair_(pair), before_(by_identity(*pair.before)), after_(by_identity(*pair.after)) {}

  Findings run() {
    compare_inventories("image-changed", add_images);
    compare_inventories("rbac-changed", add_rules);
    compare_inventories("hook-changed", add_hooks);
    for (const auto& [identity, object] : after_) {
      const auto old = before_.find(identity);
      compare(old == before_.end() ? Value() : old->second, object);
    }
    for (const auto& [identity, object] : before_) {
      if (!after_.contains(identity)) compare(object, {});
    }
    return std::move(findings_);
  }

 private:
  static std::map<std::string, Value> by_identity(const InstalledComponent& install) {
    std::map<std::string, Value> objects;
    for (const Object& object : install.rendering->objects)
      objects[fmt::format("{} {} {}", object.title(), object.group(), install.namespace_of(object))] =
          object.document();
    return objects;
  }

  void note(Code code, const std::string& change) {
    findings_.push_back(pair_.after->report({.code = code, .message = change, .subject = change}));
  }

  // The message goes on from the chart's name.
  Finding& raise(Finding finding) {
    finding.where = pair_.after->chart->where;
    finding.message = pair_.after->label() + " " + finding.message;
    return findings_.emplace_back(pair_.after->report(std::move(finding)));
  }

  void compare_inventories(Code code, void (*add)(Inventory&, const Object&)) {
    for (const std::string& change :
         inventory_changes(pair_.before->rendering->objects, pair_.after->rendering->objects, add))
      note(code, change);
  }

  // Either may be absent.
  void compare(const Value& was, const Value& now) {
    const Object object(now.or_else(was));
    if (object.is_crd()) compare_crds(was, now);
    if (!object.is_built_in() && was.exists() && now.exists()) compare_fields(object, was);
    // A hook is made anew each time.
    if (object.is_hook()) return;
    if (!was.exists() || !now.exists()) {
      if (!object.is_crd())
        note("object-changed", fmt::format("{}: {}", object.title(), now.exists() ? "added" : "removed"));
      return;
    }
    for (const Entry& field : facts()["immutable"][object.kind()].entries()) {
      const auto value_in = [&](const Value& side) {
        return yaml::get_path(side, yaml::parse_path(field.key)).or_absent().or_else(field.value);
      };
      const std::vector<yaml::Difference> changes = yaml::diff_values(value_in(was), value_in(now));
      if (changes.empty()) continue;
      const yaml::Difference& first = changes.front();
      const auto shown = [](const Value& value) {
        return value.is_nothing() ? "none" : shorten(yaml::to_inline(value), 60);
      };
      raise({.code = "immutable-field",
             .message = fmt::format("changes the immutable {} of {} ({}{}{} -> {}), so the upgrade fails", field.key,
                                    object.title(), first.path, first.path.empty() ? "" : ": ", shown(first.before),
                                    shown(first.after)),
             .subject = object.title() + " " + field.key,
             .advice = "delete the object first, or set values that keep the field"});
    }
  }

  // Its labels say which chart it came from, so they always differ.
  void compare_fields(const Object& resource, const Value& was) {
    for (const yaml::Difference& change :
         yaml::diff_values(was.without("metadata"), resource.document().without("metadata")))
      note("resource-changed", fmt::format("{} {}: {} -> {}", resource.title(), change.path, in_brief(change.before),
                                           in_brief(change.after)));
  }

  void compare_crds(const Value& was, const Value& now) {
    const std::string name = now.or_else(was)["metadata"]["name"].text();
    const Strings served = versions_with(now, "served");
    if (const Strings added = lacking(served, versions_with(was, "served")); !added.empty())
      note("crd-version-added", fmt::format("{}: {}{}", name, join(added, ", "), was.exists() ? "" : " (a new CRD)"));
    for (const std::string& version : lacking(versions_with(was, "served"), served)) {
      const bool stored = now.exists() && has(versions_with(was, "storage"), version) &&
                          !yaml::find_named(now["spec"]["versions"], version).exists();
      Finding removal{.code = "crd-version-removed", .subject = name + " " + version};
      if (!now.exists()) {
        removal.message = fmt::format("no longer ships the CRD {} ({})", name, version);
        removal.advice = "see that nothing still needs its objects";
      } else if (stored) {
        removal.message = fmt::format(
            "drops {} of the CRD {}, in which objects are stored, and the API server refuses that", version, name);
        removal.advice = "go through a release that has both versions, and migrate";
      } else {
        removal.message = fmt::format("no longer serves {} of the CRD {}", version, name);
        removal.advice = "move its users to " + join(served, " or ");
      }
      Finding& raised = raise(std::move(removal));
      if (stored) raised.severity = Severity::error;
    }
  }

  Pair pair_;
  std::map<std::string, Value> before_;
  std::map<std::string, Value> after_;
  Findings findings_;
};

}  // namespace

Strings image_changes(const Objects& before, const Objects& after) {
  return inventory_changes(before, after, add_images);
}

Strings permission_changes(const Objects& before, const Objects& after) {
  return inventory_changes(before, after, add_rules);
}

Findings compare_objects(const Pair& pair) { return Comparison(pair).run(); }

}  // namespace aicr::charts
