// Every pinned version in a tree: what is in effect, each place that sets it, and its reach.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/verdict/policy/holds.h"
#include "harness/versions/pins/inventory.h"
#include "harness/versions/upstream/newest.h"

namespace aicr::install {
class Workspace;
}

namespace aicr::pins {

enum class Kind { chart, driver, channel, value, image };
// In the order of Kind.
const Strings& kind_names();
const std::string& name_of(Kind kind);

// The codes whose waivers hold a pin back: where the registry has a version, and elsewhere.
constexpr Code shadow_code = "pin-shadows-registry";
constexpr Code drift_code = "pin-drift";

struct Place {
  Value scalar;
  bool in_effect = false;  // False if other places override it in every recipe, or no recipe deploys it.
  Strings named{};

  const Location& where() const { return scalar.where(); }
};

struct Version {
  std::string text;
  std::string source{};  // Where its releases are: a chart's repository, or an image's name. Empty if unknown.
  std::string chart{};
  std::optional<policy::Hold> hold{};
  std::vector<Place> places{};  // Widest reach first.
  Strings named{};
  bool in_effect = false;
  std::optional<upstream::Standing> standing{};  // Set by a lookup.
  Value lookup_skip{};                           // The policy's entry that left it out of the lookup.
  bool lookup_failed = false;
  // If the tree pins nothing and this is a chart's default: that chart, whose own pins are then the places.
  std::string default_of{};
  Strings systems{};  // Those that a driver was looked up for.
  // If one of the project's rules forbids the newest release: that release, and what the rule says.
  // The standing is then among the releases that the rules allow.
  std::string ruled_out{};
  std::string objection{};

  bool is_set_at(const Location& where) const;
};

struct Pin {
  Kind kind;
  std::string component;
  std::string subject{};            // A path in the values, or an image's name; empty for a chart.
  std::vector<Version> versions{};  // Widest reach first.
  // What recipes get unless they say otherwise: the registry's, else the base's or the default values file's.
  Value standard{};
  bool in_registry = false;

  // As `pins bump` takes it: "gpu-operator" or "gpu-operator:driver.version". An image follows a blank.
  std::string name() const;
  bool is_held_at(const Location& where) const;
  // Whether holds leave nothing for a bump to move.
  bool is_wholly_held() const;
  // The finding that a version other than the standard one makes at `where`, before any waiver.
  Finding drift(const std::string& version, const Location& where, const tree::TreePaths& paths) const;
};
using Pins = std::vector<Pin>;

// What the recipes of a workspace deploy. The workspace must outlive it.
struct Survey {
  enum class Faults { thrown, become_gaps };

  struct Component {
    Values declarations;  // The refs that name it, in every layer.
    std::vector<const Use*> uses;
  };

  explicit Survey(const install::Workspace& workspace, Faults faults = Faults::thrown);
  // A copy would point to the uses of the original.
  Survey(Survey&&) = default;

  // Empty if no layer names it.
  const Component& component(std::string_view name) const;

  const tree::Catalog& catalog;
  const resolve::Matrix& matrix;
  const policy::Policy& policy;
  Findings gaps;  // What keeps a recipe or a component out of `uses`.
  Uses uses;

 private:
  std::map<std::string, Component, std::less<>> components_;
};

// These have no versions if nothing sets one.
Pin chart_pin(const Survey& survey, const std::string& component);
Pin value_pin(const Survey& survey, const std::string& component, const std::string& path);
// Sorted by kind, component and subject.
Pins find_pins(const Survey& survey);

// The content of data/value-pins.yaml.
const Value& known_paths();
// The kind of the pin at a path of the values.
Kind kind_at(const std::string& path);
// The image whose tags are the releases of that pin; empty if it has none.
std::string image_at(const std::string& path, const Value& values);

// Those of the registry, and any others that a layer declares; sorted.
Strings component_names(const tree::Catalog& catalog);
// "version", or for Kustomize "tag".
const char* version_field(const Value& ref);
const Value& registry_version(const tree::Catalog& catalog, std::string_view component);

}  // namespace aicr::pins
