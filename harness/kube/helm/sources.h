// Questions to Helm repositories and OCI registries, with the user's logins.
// All throw Error (could not run) where they cannot tell, and http::NoAnswer if that is for want of an answer.
#pragma once

#include <optional>
#include <string>

#include "harness/support/http/http.h"
#include "harness/support/yaml/value.h"

namespace aicr::helm {

http::Url index_url(const std::string& source);
// These two read an answer, or a saved copy of one. An index gives the releases of each chart.
Value read_index(const SourcePtr& source);
Strings read_tags(const SourcePtr& source);

struct Index {
  std::string text;
  Value entries;
};
Index fetch_index(const std::string& source, const http::Patience& patience);
// `repository` is HOST/PATH. Empty if there is no such repository.
Strings fetch_tags(const std::string& repository, const http::Patience& patience);

// The SHA-256 of the archive that the source publishes now: none if it has no such release, and empty if it gives no
// digest. A process asks for each index and each manifest once, and soon gives up.
std::optional<std::string> published_digest(const std::string& source, const std::string& chart,
                                            const std::string& version);

}  // namespace aicr::helm
