#include "harness/versions/pins/pins.h"

#include <algorithm>
#include <set>

#include "harness/install/workspace.h"
#include "harness/recipe/resolve/values.h"
#include "harness/support/yaml/reader.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::pins {
namespace {

bool same_line(const Location& a, const Location& b) { return a.file() == b.file() && a.line == b.line; }

class PinBuilder {
 public:
  PinBuilder(const Survey& survey, Pin pin) : survey_(survey), pin_(std::move(pin)) {}

  void add_used(Version version, const Value& scalar, const Strings& named) {
    Place& place = place_for(std::move(version), scalar, true);
    place.in_effect = true;
    append(place.named, named);
  }

  // To be called after every `add_used`.
  void add_declared(Version version, const Value& scalar) {
    if (scalar.is_scalar() && !version.text.empty()) place_for(std::move(version), scalar, false);
  }

  Pin finish() {
    const auto wider = [](const auto& a, const auto& b) {
      return std::pair(a.named.size(), a.in_effect) > std::pair(b.named.size(), b.in_effect);
    };
    for (Version& version : pin_.versions) {
      for (Place& place : version.places) {
        sort_unique(place.named);
        append(version.named, place.named);
        version.in_effect = version.in_effect || place.in_effect;
      }
      sort_unique(version.named);
      std::sort(version.places.begin(), version.places.end(),
                [](const Place& a, const Place& b) { return location_less(a.where(), b.where()); });
      std::stable_sort(version.places.begin(), version.places.end(), wider);
    }
    std::stable_sort(pin_.versions.begin(), pin_.versions.end(), wider);
    return std::move(pin_);
  }

 private:
  std::optional<policy::Hold> hold_of(const std::string& text, const Value& scalar) const {
    if (pin_.kind == Kind::image) return std::nullopt;
    if (auto hold = policy::hold_for(survey_.policy, pin_.component, pin_.subject, scalar)) return hold;
    if (same_line(scalar.where(), pin_.standard.where())) return std::nullopt;
    const Finding drift = pin_.drift(text, scalar.where(), survey_.catalog.tree->paths());
    return policy::hold_by_waiver(survey_.policy, drift, text != pin_.standard.spelling());
  }

  Place& place_for(Version wanted, const Value& scalar, bool source_counts) {
    wanted.hold = hold_of(wanted.text, scalar);
    const auto hold_place = [](const Version& version) {
      return version.hold ? std::pair(version.hold->where.line, version.hold->where.column) : std::pair(0U, 0U);
    };
    Version* home = nullptr;
    for (Version& version : pin_.versions) {
      if (version.text != wanted.text || hold_place(version) != hold_place(wanted)) continue;
      if (source_counts && (version.source != wanted.source || version.chart != wanted.chart)) continue;
      if (home == nullptr) home = &version;
      for (Place& place : version.places) {
        const bool same_column = pin_.kind == Kind::image || place.where().column == scalar.where().column;
        if (same_line(place.where(), scalar.where()) && same_column) return place;
      }
    }
    if (home == nullptr) home = &pin_.versions.emplace_back(std::move(wanted));
    return home->places.emplace_back(Place{scalar});
  }

  const Survey& survey_;
  Pin pin_;
};

// The paths of a use's pins that are not the tags of images.
Strings pinned_paths(const Use& use) {
  Strings paths;
  yaml::walk(use.values, [&](const yaml::Path& path, const Value& value) {
    if (path.empty() || !value.is_scalar() || value.spelling().empty()) return;
    const std::string dotted = join(path, ".");
    const auto is_its_tag = [&](const images::Mention& image) {
      return image.tag_at.same_node(value) || image.digest_at.same_node(value);
    };
    if (!known_paths()[dotted].exists() &&
        (path.back() != "version" || std::any_of(use.value_images.begin(), use.value_images.end(), is_its_tag)))
      return;
    // What stands in a list, or under a key with a dot, has no path that `pins bump` could take.
    if (yaml::get_path(use.values, yaml::parse_path(dotted)).same_node(value)) paths.push_back(dotted);
  });
  return paths;
}

void add_image_pins(const Survey& survey, Pins& pins) {
  std::set<std::string> taken;
  for (const Pin& pin : pins) {
    for (const Version& version : pin.versions) {
      for (const Place& place : version.places) taken.insert(place.where().str());
    }
  }
  std::map<std::pair<std::string, std::string>, PinBuilder> builders;
  for (const Use& use : survey.uses) {
    for (const images::Mention& mention : images_in_tree(use)) {
      const auto& [name, tag, digest] = mention.reference;
      if ((tag.empty() && digest.empty()) || taken.contains(mention.where().str())) continue;
      const std::string subject = name.empty() ? yaml::format_path(mention.path) : name;
      builders.try_emplace({use.component(), subject}, survey, Pin{Kind::image, use.component(), subject})
          .first->second.add_used({tag.empty() ? digest : tag, tag.empty() ? "" : name},
                                  mention.tag_at.or_else(mention.digest_at), use.named);
    }
  }
  for (auto& keyed : builders) pins.push_back(keyed.second.finish());
}

}  // namespace

const Strings& kind_names() {
  static const Strings names{"chart", "driver", "channel", "value", "image"};
  return names;
}

const std::string& name_of(Kind kind) { return kind_names().at(static_cast<std::size_t>(kind)); }

std::string Pin::name() const {
  return subject.empty() ? component : component + (kind == Kind::image ? " " : ":") + subject;
}

bool Version::is_set_at(const Location& where) const {
  return std::ranges::any_of(places, [&](const Place& place) { return same_line(place.where(), where); });
}

bool Pin::is_held_at(const Location& where) const {
  return std::ranges::any_of(versions,
                             [&](const Version& version) { return version.hold && version.is_set_at(where); });
}

bool Pin::is_wholly_held() const {
  const auto is_held = [](const Version& version) { return version.hold.has_value(); };
  return !versions.empty() && std::all_of(versions.begin(), versions.end(), is_held);
}

Finding Pin::drift(const std::string& version, const Location& where, const tree::TreePaths& paths) const {
  const std::string file = paths.portable_name(where.file());
  // Lint gives a shadowing pin the same subject, so one entry of the baseline serves both.
  return codes::rated(
      {.code = in_registry ? shadow_code : drift_code,
       .where = where,
       .message = fmt::format("{} is pinned to {} here, but {} has {}", name(), version,
                              in_registry ? "the registry" : standard.where().str(), standard.spelling()),
       .component = component,
       .subject =
           in_registry ? fmt::format("{} hides {}", file, standard.text()) : std::string(trim(file + " " + subject)),
       .advice = "align them with `pins bump`, or give the reason under `pins.holds` in the policy"});
}

Survey::Survey(const install::Workspace& workspace, Faults faults)
    : catalog(workspace.catalog()),
      matrix(workspace.matrix()),
      policy(workspace.policy()),
      uses(find_uses(catalog, matrix, gaps)) {
  if (faults == Faults::thrown) fail_on_errors(gaps);
  for (const tree::Layer* layer : catalog.layers()) {
    for (const Value& ref : layer->spec()["componentRefs"].items())
      components_[ref["name"].text()].declarations.push_back(ref);
  }
  for (const Use& use : uses) components_[use.component()].uses.push_back(&use);
}

const Survey::Component& Survey::component(std::string_view name) const {
  static const Component unnamed;
  const auto found = components_.find(name);
  return found == components_.end() ? unnamed : found->second;
}

const Value& known_paths() {
  static const Value content = yaml::read_builtin("harness/versions/pins/data/value-pins.yaml");
  return content;
}

Kind kind_at(const std::string& path) {
  const std::string name = known_paths()[path]["kind"].or_else("value").text();
  return static_cast<Kind>(std::find(kind_names().begin(), kind_names().end(), name) - kind_names().begin());
}

std::string image_at(const std::string& path, const Value& values) {
  const Value& facts = known_paths()[path];
  if (!facts["image"].exists()) return "";
  const yaml::Path keys = yaml::parse_path(path);
  const Value& siblings = yaml::get_path(values, {keys.begin(), keys.end() - 1});
  const auto part = [&](const char* key) { return siblings[key].or_absent().or_else(facts[key]).text(); };
  return part("repository") + "/" + part("image");
}

Strings component_names(const tree::Catalog& catalog) {
  Strings names;
  for (const auto& entry : catalog.registry) names.push_back(entry.first);
  for (const tree::Layer* layer : catalog.layers()) {
    for (const Value& ref : layer->spec()["componentRefs"].items()) names.push_back(ref["name"].text());
  }
  sort_unique(names);
  return names;
}

const char* version_field(const Value& ref) { return ref["tag"].exists() ? "tag" : "version"; }

const Value& registry_version(const tree::Catalog& catalog, std::string_view component) {
  const Value& entry = catalog.component(component);
  return entry["kustomize"]["defaultSource"].exists() ? entry["kustomize"]["defaultTag"]
                                                      : entry["helm"]["defaultVersion"];
}

Pin chart_pin(const Survey& survey, const std::string& component) {
  const Value& in_registry = registry_version(survey.catalog, component);
  Values declared{in_registry};
  for (const Value& ref : survey.component(component).declarations) declared.push_back(ref[version_field(ref)]);
  std::erase_if(declared, [](const Value& scalar) { return !scalar.exists(); });

  PinBuilder builder(
      survey, {Kind::chart, component, "", {}, declared.empty() ? Value() : declared.front(), in_registry.exists()});
  for (const Use* use : survey.component(component).uses) {
    const Value& ref = use->ref;
    const Value& scalar = ref[version_field(ref)];
    if (!scalar.exists()) continue;
    const bool is_chart = resolve::has_upstream_chart(ref);
    builder.add_used(
        {scalar.text(), is_chart ? ref["source"].text() : "", is_chart ? resolve::chart_of(ref).text() : ""}, scalar,
        use->named);
  }
  const Value& helm = survey.catalog.component(component)["helm"];
  const std::string chart(after_last(helm["defaultChart"].or_else(component).text(), '/'));
  for (const Value& scalar : declared)
    builder.add_declared({scalar.text(), helm["defaultRepository"].text(), chart}, scalar);
  return builder.finish();
}

Pin value_pin(const Survey& survey, const std::string& component, const std::string& path) {
  const yaml::Path keys = yaml::parse_path(path);
  Values declared;
  for (const Value& ref : survey.component(component).declarations) {
    // An overridden valuesFile need not exist.
    if (survey.catalog.tree->find(ref["valuesFile"].text()) != nullptr) {
      for (const Value& file : resolve::values_files(survey.catalog, ref))
        declared.push_back(yaml::get_path(file, keys));
    }
    declared.push_back(yaml::get_path(ref["overrides"], keys));
  }
  const auto pins_nothing = [](const Value& scalar) { return !scalar.is_scalar() || scalar.spelling().empty(); };
  std::erase_if(declared, pins_nothing);

  PinBuilder builder(survey, {kind_at(path), component, path, {}, declared.empty() ? Value() : declared.front()});
  for (const Use* use : survey.component(component).uses) {
    const Value& scalar = yaml::get_path(use->values, keys);
    if (pins_nothing(scalar)) continue;
    const bool is_digest = contains(scalar.spelling(), "sha256:");  // No list of tags has one.
    builder.add_used({scalar.spelling(), is_digest ? "" : image_at(path, use->values)}, scalar, use->named);
  }
  for (const Value& scalar : declared) builder.add_declared({scalar.spelling()}, scalar);
  return builder.finish();
}

Pins find_pins(const Survey& survey) {
  Pins pins;
  for (const std::string& component : component_names(survey.catalog)) pins.push_back(chart_pin(survey, component));
  std::set<std::pair<std::string, std::string>> paths;
  for (const Use& use : survey.uses) {
    for (const std::string& path : pinned_paths(use)) paths.emplace(use.component(), path);
  }
  for (const auto& [component, path] : paths) pins.push_back(value_pin(survey, component, path));
  add_image_pins(survey, pins);
  std::erase_if(pins, [](const Pin& pin) { return pin.versions.empty(); });
  std::stable_sort(pins.begin(), pins.end(), [](const Pin& a, const Pin& b) { return a.kind < b.kind; });
  return pins;
}

}  // namespace aicr::pins
