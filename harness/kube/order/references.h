// The other objects that an object names, and cannot work without.
#pragma once

#include <string>
#include <vector>

#include "harness/kube/object/object.h"

namespace aicr::order {

struct Reference {
  std::string kind;
  Value holder;  // The map whose `key` gives the name.
  std::string key;

  const std::string& name() const { return holder[key].text(); }
};

// What a workload's pods, or a claim, wait for. Optional ones are left out.
std::vector<Reference> references_of(const kube::Object& object);

// What the fields of a custom resource may name, to judge by their keys.
std::vector<Reference> likely_references_of(const kube::Object& resource);

}  // namespace aicr::order
