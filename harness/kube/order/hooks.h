// Helm hooks, and the objects that are hooks although they are meant to last.
#pragma once

#include <string>
#include <vector>

#include "harness/kube/object/object.h"

namespace aicr::order {

struct LastingHook {
  enum class Fate { deleted_at_once, remade_on_upgrade, blocks_upgrade, never_upgraded };

  kube::Object object;
  Fate fate;

  // The annotation that decides its fate.
  const char* annotation() const;
  // What happens to it, as a sentence without its full stop.
  const char* consequence() const;
  // Whether it is configuration or access that is soon back and owns nothing.
  bool is_mild() const;
};

// Among the objects of one release. Jobs are no such objects, and neither is what only serves a hook Job.
std::vector<LastingHook> lasting_hooks(const std::vector<kube::Object>& objects);

}  // namespace aicr::order
