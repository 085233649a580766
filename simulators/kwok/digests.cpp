#include "simulators/kwok/digests.h"

#include <algorithm>

#include "harness/support/base/hash.h"
#include "harness/support/yaml/reader.h"

namespace aicr::kwok {
namespace {

void erase_lines_with(std::string& text, const std::string& part) {
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at)) {
    const std::size_t end = std::min(text.find('\n', at), text.size());
    at = text.rfind('\n', at) + 1;
    text.erase(at, end - at);
  }
}

}  // namespace

std::string render_digest(const helm::Render& render) {
  static const Value volatile_parts = yaml::read_builtin("simulators/kwok/data/volatile.yaml");
  const Strings kinds = volatile_parts["kinds"].item_texts();
  std::string listing;
  for (const std::string_view document : render.documents()) {
    const auto is_its_kind = [&](const std::string& kind) { return contains(document, "\nkind: " + kind + "\n"); };
    if (std::any_of(kinds.begin(), kinds.end(), is_its_kind)) continue;
    std::string text(document);
    for (const Value& part : volatile_parts["lines"].items()) erase_lines_with(text, part.text());
    listing += sha256_hex(trim(text));
  }
  return sha256_hex(listing);
}

}  // namespace aicr::kwok
