#include "harness/versions/pins/drivers.h"

#include <algorithm>

#include "harness/recipe/constraint/expression.h"

namespace aicr::pins {
namespace {

bool installs_driver(const Use& use, const Pin& pin, const Version& version) {
  const yaml::Path its_switch = yaml::parse_path(known_paths()[pin.subject]["switch"].text());
  if (use.component() != pin.component || yaml::get_path(use.values, its_switch).is_false()) return false;
  if (image_at(pin.subject, use.values) != version.source) return false;
  const Value& written = yaml::get_path(use.values, yaml::parse_path(pin.subject));
  if (version.default_of.empty()) return version.is_set_at(written.where());
  return written.spelling().empty() && use.ref["version"] == version.places.front().scalar;
}

System system_of(const resolve::Route& route, const Value& os_ids) {
  const auto constraint = [&](const char* name) { return yaml::find_named(route.body["constraints"], name)["value"]; };
  System system{"", std::string(trim(constraint("OS.release.VERSION_ID").spelling()))};
  const std::optional<constraint::Expression> id = constraint::parse_expression(constraint("OS.release.ID").text());
  const tree::Criteria served = route.served();
  if (id && id->op <= constraint::Operator::equal) {
    system.id = id->operand;
  } else if (served.sets(tree::os)) {
    system.id = os_ids[served[tree::os]].or_else(served[tree::os]).text();
  }
  return system;
}

bool serves(std::string_view tag_ending, const System& system) {
  const std::size_t digits = std::min(tag_ending.find_first_of("0123456789"), tag_ending.size());
  if (tag_ending.substr(0, digits) != system.id) return false;
  const std::string release(tag_ending.substr(digits));
  // What one comparison cannot express is left open.
  const std::optional<constraint::Expression> wanted = constraint::parse_expression(system.release);
  if (!wanted || contains(wanted->operand, " ")) return true;
  // "rhel10" serves 10.1.
  return wanted->evaluate(release) == constraint::Outcome::satisfied ||
         (wanted->op != constraint::Operator::not_equal && wanted->operand.starts_with(release + "."));
}

}  // namespace

std::vector<System> systems_of(const Survey& survey, const Pin& pin, const Version& version) {
  std::map<std::string, System> distinct;
  for (const Use& use : survey.uses) {
    if (!installs_driver(use, pin, version)) continue;
    for (const resolve::Route* route : use.routes) {
      const System system = system_of(*route, known_paths()[pin.subject]["osIds"]);
      if (!system.id.empty()) append(distinct.try_emplace(system.str(), system).first->second.named, route->named);
    }
  }
  std::vector<System> systems;
  for (auto& keyed : distinct) systems.push_back(std::move(keyed.second));
  return systems;
}

DriverTags::DriverTags(const upstream::Releases& tags, const std::string& pinned) {
  for (const upstream::Release& release : tags) {
    const std::string& tag = release.version;
    // A kernel may stand between the two, and a custom build has a dash in its version.
    const std::string version = tag.starts_with(pinned + "-") ? pinned : tag.substr(0, tag.find('-'));
    add_once(systems_[version], after_last(tag, '-'));
  }
}

upstream::Releases DriverTags::releases_for(const std::vector<System>& systems) const {
  upstream::Releases releases;
  for (const auto& each : systems_) {
    if (std::ranges::all_of(systems, [&](const System& system) { return has_image(each.first, system); }))
      releases.push_back({each.first});
  }
  return releases;
}

bool DriverTags::has_image(const std::string& version, const System& system) const {
  return std::ranges::any_of(systems_with(version), [&](const std::string& ending) { return serves(ending, system); });
}

Strings DriverTags::systems_with(const std::string& version) const {
  const auto found = systems_.find(version);
  return found == systems_.end() ? Strings() : found->second;
}

}  // namespace aicr::pins
