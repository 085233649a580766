#include "harness/versions/images/short_name.h"

#include <algorithm>

#include "harness/support/yaml/reader.h"

namespace aicr::images {

bool is_short_name(const Mention& mention) {
  const Reference& image = mention.reference;
  const bool names_registry = contains(image.name, "/") && (canonical_name(image.name) == image.name ||
                                                            contains(split(image.name, '/').front(), "."));
  if (image.name.empty() || names_registry) return false;
  const bool in_container = std::any_of(mention.path.begin(), mention.path.end(),
                                        [](const std::string& key) { return lower(key).ends_with("containers"); });
  const bool is_whole = !mention.split && !(image.tag.empty() && image.digest.empty());
  return in_container || is_whole || contains(image.name, "/");
}

Finding short_name_finding(const Reference& image, std::string_view owner, const Strings& services) {
  static const Strings strict =
      yaml::read_builtin("harness/versions/images/data/short-names.yaml")["refusedOn"].item_texts();
  const auto refusing = std::find_first_of(services.begin(), services.end(), strict.begin(), strict.end());
  const bool is_refused = refusing != services.end();
  return {
      .code = "image-short-name",
      .severity = is_refused ? Severity::error : Severity::warning,
      .message = fmt::format("the image {} of {} names no registry, {}", Reference{image.name, image.tag}.str(), owner,
                             is_refused ? "so CRI-O on " + *refusing + " refuses it" : "which CRI-O may refuse"),
      .subject = image.name,
      .advice = "write " + canonical_name(image.name)};
}

}  // namespace aicr::images
