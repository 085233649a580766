// Helm hooks, and the objects that are hooks although they are meant to last.
#pragma once

#include <string>
#include <vector>

#include "harness/kube/object/object.h"
#include "harness/support/base/finding.h"

namespace aicr::order {

struct LastingHook {
  enum class Fate { deleted_at_once, remade_on_upgrade, blocks_upgrade, never_upgraded };

  kube::Object object;
  Fate fate;

  // The annotation that decides its fate.
  const char* annotation() const;
  // What happens to it, as a sentence without its full stop.
  const char* consequence() const;
  // Whether it is soon back, and takes no workload or data with it.
  bool is_mild() const;
  // For one of the tree's own manifests, all of whose hooks have one cause.
  FindingGroup group() const;
};

constexpr std::string_view manifest_hook_advice =
    "remove its helm.sh/hook annotations, since its release already comes in order, and annotate it with "
    "aicr/skip-hook-validation: \"true\", which AICR's tests then ask for";

// Among the objects of one release. Jobs are no such objects, and neither is what only serves a hook Job.
std::vector<LastingHook> lasting_hooks(const std::vector<kube::Object>& objects);

}  // namespace aicr::order
