// Whether a component's chart can move to another version under the tree's values as they stand.
#pragma once

#include <string>
#include <vector>

#include "harness/checks/charts/rules.h"
#include "harness/recipe/records/upgrades.h"

namespace aicr::charts {

struct Move {
  std::string component;
  std::string version;
  std::string from{};  // Only the recipes that pin this version; empty takes every pin.
  // Takes the recipes that already pin `version` instead. That also happens if none pins `from` any more.
  bool already_made = false;
  // The chart's name and repository after the move, and before it. An empty one is as the tree has it.
  std::string chart{};
  std::string repository{};
  std::string from_chart{};
  std::string from_repository{};

  // "app 1.0.0 -> 2.0.0", or "app 1.0.0 -> server 2.0.0" if the chart is renamed.
  std::string title() const;
};

// The charts whose version, name or repository differs in a named recipe which both trees have.
std::vector<Move> moves_between(const resolve::Matrix& before, const resolve::Matrix& after);

// One component's chart and values, before and after.
struct Pair {
  const InstalledComponent* before;
  const InstalledComponent* after;
  Strings recipes{};  // Those that go from the one to the other.

  // In the new render; null if it has none.
  const Object* successor_of(const Object& was) const;
};

class Upgrade {
 public:
  // Throws Error if there is no such move, or if either chart cannot be had.
  Upgrade(const install::Workspace& workspace, Move move);

  const Move& move() const { return move_; }
  // The move's title, with every old version.
  std::string title() const;
  const InstalledTree& after() const { return after_; }
  Strings old_versions() const;
  // Those with distinct renderings, the one that most recipes use first.
  const std::vector<Pair>& pairs() const { return distinct_; }
  // What the tree's upgrade records say, for each of `old_versions`.
  std::vector<records::Assessment> recorded_verdicts() const;

  // Errors would break an install or lose a setting, also of another component. Faults that the old chart has too are
  // left out.
  Examination compare(const Value& project_floor) const;

 private:
  void require_charts() const;
  void pair_installs();
  Findings newly_unread(const KeyVerdicts& old_keys, const KeyVerdicts& new_keys) const;

  Move move_;
  InstalledTree before_;
  InstalledTree after_;
  std::vector<Pair> all_;
  std::vector<Pair> distinct_;
};

// The new render against the old CRDs, and lasting objects that are deleted. `neighbours` are the
// objects of the other components. Both sides must have rendered.
Findings upgrade_effects(const Pair& pair, const Objects& neighbours);
// The ports that are renamed, renumbered or dropped, and all that still names them. Both sides must have rendered.
Findings compare_ports(const Pair& pair, const Objects& neighbours);
// All of the three, for each pair that has rendered. `after` holds their neighbours.
Findings compare_renders(const std::vector<Pair>& pairs, const InstalledTree& after);
// Changed defaults, and each key of ours that changed the old render and cannot change the new one.
Findings compare_values(const std::vector<Pair>& pairs, const InstalledTree& after);
// For a message; "none" if it is absent.
std::string in_brief(const Value& value);
// None unless the tree has an upgrade record for that move.
Findings recorded_verdict(const tree::Catalog& catalog, const std::string& component, const std::string& from,
                          const std::string& to);
// In these two, each change is a line.
Strings image_changes(const Objects& before, const Objects& after);
Strings permission_changes(const Objects& before, const Objects& after);
// Images, RBAC rules, CRD versions, hooks, immutable fields and whole objects. Both sides must have rendered.
Findings compare_objects(const Pair& pair);

}  // namespace aicr::charts
