#include "harness/support/http/headers.h"

#include "harness/support/base/text.h"

namespace aicr::http {

std::string parameter_of(const std::string& header, const std::string& name) {
  const std::size_t at = lower(header).find(name + "=");
  if (at == std::string::npos) return "";
  const std::string rest = header.substr(at + name.size() + 1);
  return rest.starts_with('"') ? rest.substr(1, rest.find('"', 1) - 1) : rest.substr(0, rest.find(','));
}

std::string next_link(const std::string& header) {
  for (const std::string& link : split(header, '<')) {
    const std::size_t end = link.find('>');
    if (end != std::string::npos && has(split_words(parameter_of(link.substr(end), "rel")), "next"))
      return link.substr(0, end);
  }
  return "";
}

}  // namespace aicr::http
