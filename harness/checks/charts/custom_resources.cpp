#include "harness/checks/charts/custom_resources.h"

#include <algorithm>
#include <cmath>

#include "harness/checks/charts/chart_keys.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/value_diff.h"
#include "harness/support/yaml/writer.h"

namespace aicr::charts {
namespace {

bool has_type(const Value& value, const std::string& type) {
  if (type == "object") return value.is_map();
  if (type == "array") return value.is_list();
  if (type == "boolean") return value.kind() == yaml::Kind::boolean;
  if (type == "number") return value.is_number();
  if (type == "integer") return value.is_number() && std::floor(value.as_real()) == value.as_real();
  return type != "string" || value.is_string() || value.kind() == yaml::Kind::timestamp;
}

class Validator {
 public:
  std::vector<Misfit> take() { return std::move(found_); }

  void check_fields(const Value& map, const Value& schema, const std::string& path) {
    const Value& properties = schema["properties"];
    const bool is_object = path.empty() || schema["x-kubernetes-embedded-resource"].is_true();
    const bool open =
        schema["x-kubernetes-preserve-unknown-fields"].is_true() || schema["additionalProperties"].is_true();
    for (const Entry& entry : map.entries()) {
      if (is_object && has({"apiVersion", "kind", "metadata"}, entry.key)) continue;
      const std::string inner = yaml::extend_path(path, entry.key);
      const Value field = properties[entry.key].or_else(schema["additionalProperties"]);
      if (field.is_map()) {
        check(entry.value, field, inner, {map, entry.key});
      } else if (!open) {
        found_.push_back(
            {.holder = map,
             .key = entry.key,
             .path = inner,
             .problem = fmt::format("has the field {}, which its CRD lacks, so it is dropped or refused", inner),
             .advice = suggest(entry.key, properties.keys(), "remove it")});
      }
    }
    for (const Value& name : schema["required"].items()) {
      if (map[name.text()].exists() || properties[name.text()]["default"].exists()) continue;
      const std::string missing = yaml::extend_path(path, name.text());
      found_.push_back({.holder = map,
                        .key = name.text(),
                        .path = missing,
                        .problem = fmt::format("lacks the field {}, which its CRD requires", missing),
                        .advice = "set it"});
    }
  }

 private:
  void check(const Value& value, const Value& schema, const std::string& path, Misfit at) {
    // The server drops a null.
    if (value.is_nothing()) return;
    at.path = path;
    const Values& allowed = schema["enum"].items();
    if (!has_type(value, schema["type"].text())) {
      at.problem = fmt::format("has {} at {}, where its CRD wants the type {}", describe(value.kind()), path,
                               schema["type"].text());
      at.advice = "correct it";
    } else if (!allowed.empty() && std::find(allowed.begin(), allowed.end(), value) == allowed.end()) {
      at.problem = fmt::format("has {} at {}, which its CRD does not allow", yaml::to_inline(value), path);
      at.advice = suggest(value.text(), schema["enum"].item_texts());
    } else if (value.is_map()) {
      check_fields(value, schema, path);
    } else if (schema["items"].is_map()) {
      for (std::size_t i = 0; i < value.items().size(); ++i)
        check(value.items()[i], schema["items"], fmt::format("{}[{}]", path, i), at);
    }
    if (!at.problem.empty()) found_.push_back(std::move(at));
  }

  std::vector<Misfit> found_;
};

struct Shipped {
  const InstalledComponent* install = nullptr;
  Value crd{};
};

std::vector<Shipped> crds_of(const InstalledRecipe& recipe) {
  std::vector<Shipped> crds;
  for (const InstalledComponent* install : recipe.components) {
    for (const Object& object : install->objects) {
      if (object.is_crd()) crds.push_back({install, object.document()});
    }
  }
  return crds;
}

// Helm leaves a CRD of crds/ alone if it exists, and refuses any other that is not its release's own.
std::string fate_of_copies(const Shipped& earlier, const Shipped& later) {
  const bool replaces = std::ranges::any_of(later.install->component->releases, &bundle::Release::replaces_crds);
  const std::string under_helm = Object(later.crd).is_in_crds_folder()
                                     ? fmt::format("that of {} stays", (replaces ? later : earlier).install->name())
                                     : fmt::format("the install of {} is refused", later.install->name());
  return fmt::format("Under helm, helmfile and Flux {}; under Argo CD each sync puts its own in place", under_helm);
}

// A switch of the chart whose path says that it is about CRDs, or else the flag for crds/.
std::string way_to_skip(const Shipped& earlier, const Shipped& later) {
  for (const Shipped* copy : {&later, &earlier}) {
    if (copy->install->rendering == nullptr || copy->crd.where().line > 0)
      return fmt::format("take {} out of the manifests of {}", after_last(copy->crd.where().file(), '/'),
                         copy->install->name());
    if (Object(copy->crd).is_in_crds_folder()) continue;
    const Value defaults = helm::read_content(copy->install->rendering->request.chart).defaults;
    for (const yaml::Path& key : leaves_of(defaults)) {
      const bool is_about_crds =
          contains(lower(join(key, ".")), "crd") && (is_switch(key.back()) || contains(lower(key.back()), "install"));
      if (is_about_crds &&
          yaml::get_path(copy->install->component->values.all, key).or_else(yaml::get_path(defaults, key)).is_true())
        return fmt::format("set {}: false for {}", yaml::format_path(key), copy->install->name());
    }
  }
  const Shipped& in_folder = Object(later.crd).is_in_crds_folder() ? later : earlier;
  if (!Object(in_folder.crd).is_in_crds_folder()) return "switch off the part of one chart that brings it";
  return fmt::format("skip the crds/ of {}: --skip-crds for helm, skipCrds for Argo CD, `crds: Skip` for Flux",
                     in_folder.install->name());
}

// What decides which objects the server takes; empty if the copies agree on it.
std::string first_difference(const Value& a, const Value& b) {
  for (const char* field : {"scope", "versions"}) {
    for (const yaml::Difference& difference : yaml::diff_values(a["spec"][field], b["spec"][field])) {
      const bool is_prose =
          difference.path.ends_with("description") && difference.before.or_else(difference.after).is_string();
      if (!is_prose) return field + difference.path;
    }
  }
  return "";
}

}  // namespace

std::vector<Placed> placed_objects(const InstalledTree& installed) {
  std::vector<Placed> placed;
  std::map<std::tuple<const InstalledComponent*, std::size_t, std::uint64_t>, std::size_t> positions;
  for (const InstalledRecipe& recipe : installed.recipes()) {
    std::map<std::pair<std::string, std::string>, std::vector<Shipped>> crds;
    for (const Shipped& each : crds_of(recipe))
      crds[{each.crd["spec"]["names"]["kind"].text(), each.crd["spec"]["group"].text()}].push_back(each);
    for (const InstalledComponent* install : recipe.components) {
      const Objects& objects = install->objects;
      for (std::size_t i = 0; i < objects.size(); ++i) {
        const auto found = crds.find({objects[i].kind(), objects[i].group()});
        for (const Shipped& copy : found == crds.end() ? std::vector<Shipped>(1) : found->second) {
          const auto [position, is_new] = positions.try_emplace({install, i, copy.crd.hash()}, placed.size());
          if (is_new) placed.push_back({install, objects[i], copy.crd, {}});
          append(placed[position->second].recipes, recipe.reach);
          if (copy.install != nullptr) add_once(placed[position->second].crd_components, copy.install->name());
        }
      }
    }
  }
  return placed;
}

std::vector<Misfit> misfits(const Value& object, const Value& crd) {
  const std::string_view name = after_last(object["apiVersion"].text(), '/');
  const Value& version = yaml::find_named(crd["spec"]["versions"], name);
  if (!version["served"].is_true()) {
    Strings served;
    for (const Value& other : crd["spec"]["versions"].items()) {
      if (other["served"].is_true()) served.push_back(other["name"].text());
    }
    return {{.holder = object,
             .key = "apiVersion",
             .path = "apiVersion",
             .problem = fmt::format("is of the version {}, which its CRD does not serve", name),
             .advice = "use " + join(served, " or ")}};
  }
  Validator validator;
  if (const Value& schema = version["schema"]["openAPIV3Schema"]; schema.is_map())
    validator.check_fields(object, schema, "");
  return validator.take();
}

Findings conflicting_crds(const InstalledTree& installed) {
  Findings findings;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::string> differences;
  for (const InstalledRecipe& recipe : installed.recipes()) {
    std::map<std::string, Shipped> first;
    for (const Shipped& later : crds_of(recipe)) {
      const std::string& name = later.crd["metadata"]["name"].text();
      const Shipped& earlier = first.try_emplace(name, later).first->second;
      if (earlier.install == later.install) continue;
      const auto [difference, is_new] = differences.try_emplace({earlier.crd.hash(), later.crd.hash()});
      if (is_new) difference->second = first_difference(earlier.crd, later.crd);
      if (difference->second.empty()) continue;
      findings.push_back(later.install->report(
          {.code = "crd-conflict",
           .where = later.install->blame(later.crd),
           .message = fmt::format("{} and {} ship different copies of the CRD {} (they differ at {}). {}",
                                  earlier.install->label(), later.install->label(), name,
                                  shorten(difference->second, 160), fate_of_copies(earlier, later)),
           .recipes = recipe.reach,
           .subject = name,
           .advice = "pin versions that agree, or " + way_to_skip(earlier, later),
           .other_components = {earlier.install->name()}}));
    }
  }
  return findings;
}

}  // namespace aicr::charts
