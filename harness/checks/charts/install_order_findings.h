// The words for what the proof of install order finds. One cause is one finding, with its deployers and recipes.
#pragma once

#include <map>
#include <tuple>

#include "harness/checks/charts/examination.h"
#include "harness/kube/order/hazards.h"

namespace aicr::charts {

// One release as a deployer installs it, once for all the recipes in which it is the same.
struct ShippedRelease {
  const InstalledComponent* install = nullptr;
  order::Step step{};
  bundle::Deployer deployer{};  // The first that installs it so.
  bool is_known = false;
  install::InstalledRelease installed{};
  order::Contents contents{};
  Findings faults{};  // Those that no order changes.
  // The objects that have another name here than under helm, by the id that they have there.
  std::map<std::string, kube::Object> renamed{};
};

// Its lasting hooks, and how it differs from what helm installs. Fills in `faults` and `renamed`.
void examine_shipment(ShippedRelease& shipped);
// The finding that `user` still uses the name that `object` has under helm; without a user, only that names change.
Finding renaming(const ShippedRelease& shipped, const kube::Object& object, const std::string& user = {},
                 const Location& use = {});

// One recipe under one deployer. Each list has an entry for each step.
struct ProvedRollout {
  order::Rollout rollout;
  std::vector<const ShippedRelease*> releases{};
  std::vector<order::Hazard> hazards{};
};

// `supplier` is a component of the tree, outside this recipe, that brings what is missing.
Finding describe(const order::Hazard& hazard, const ProvedRollout& proved, const std::string& supplier);

class OrderFindings {
 public:
  // Of the findings with one code, component, subject and severity, the first gives the words.
  void add(const Finding& finding, const bundle::Deployer& deployer, const Strings& recipes);
  // Each message ends with its deployers.
  Findings finish() const;

 private:
  struct Cause {
    Finding finding;
    Strings deployers{};
  };
  std::map<std::tuple<Code, std::string, std::string, Severity>, Cause> causes_;
};

}  // namespace aicr::charts
