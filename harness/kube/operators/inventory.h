// The objects of a cluster, as models pick them out.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/kube/operators/model.h"

namespace aicr::operators {

// An object, installed or made, as models meet it.
struct Known {
  Value object{};
  std::string id{};
  std::string group{};
  Strings names{};  // Its own; for a workload also its app labels, and its containers' images and commands.
  Cause origin{};   // Only the resource and its component.
};

// By kind.
using Inventory = std::map<std::string, std::vector<Known>, std::less<>>;
void add_to(Inventory& inventory, const Value& object, Cause origin);

bool is_selected(const Known& known, const ObjectSelector& selector);
bool is_selected(const Value& object, const ObjectSelector& selector);

// As `node` shows it in a model. `pods` are the templates of those on it.
Value view_of(const Machine& machine, Values pods = {});

}  // namespace aicr::operators
