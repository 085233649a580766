// Finds images in the text of a file, which may be a template or hold YAML inside a string.
#pragma once

#include <vector>

#include "harness/versions/images/reference.h"

namespace aicr::images {

struct Sighting : Mention {
  // False for a word that only has the shape of an image, as the kubectl target `deploy/app:web` has.
  bool is_certain = true;
  std::string tag_prefix{};  // What a template puts before `tag_at`, as "v" before a chart's appVersion.
};

// Each scalar of a mention is located exactly, so it can be edited. Comments do not count,
// and nor does a line that is marked `# images-sync: ignore`.
// A mention with no path is only a word that looks like an image, such as an argument of a command.
// A name that begins with '/' follows a registry that a template fills in.
std::vector<Sighting> scan_source(const SourcePtr& source);

}  // namespace aicr::images
