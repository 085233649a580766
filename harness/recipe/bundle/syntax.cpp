#include "harness/recipe/bundle/syntax.h"

#include <re2/re2.h>

#include <string>

#include "harness/support/base/regex.h"
#include "harness/support/base/text.h"

namespace aicr::bundle {

bool is_kubernetes_name(std::string_view text) {
  constexpr std::size_t longest = 253;
  static const RE2 form(R"([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)");
  return text.size() <= longest && RE2::FullMatch(regex_input(text), form);
}

bool is_label_value(std::string_view text) {
  static const RE2 form("([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?");
  return RE2::FullMatch(regex_input(text), form);
}

bool is_label_key(std::string_view text) {
  const std::size_t slash = text.rfind('/');
  const std::string_view name = after_last(text, '/');
  return !name.empty() && is_label_value(name) &&
         (slash == std::string_view::npos || is_kubernetes_name(text.substr(0, slash)));
}

bool is_positive_quantity(std::string_view text) {
  static const RE2 form(R"(\+?(\d+\.?\d*|\.\d+)(?:[KMGTPE]i|[numkMGTPE]|[eE][-+]?\d+)?)");
  std::string number;
  return RE2::FullMatch(regex_input(text), form, &number) && number.find_first_of("123456789") != std::string::npos;
}

bool is_positive_duration(std::string_view text) {
  static const RE2 form(R"(\+?((\d+\.?\d*|\.\d+)(ns|us|\x{b5}s|\x{3bc}s|ms|s|m|h))+)");
  return RE2::FullMatch(regex_input(text), form) && text.find_first_of("123456789") != std::string_view::npos;
}

std::optional<bool> parse_go_boolean(std::string_view text) {
  if (has({"1", "t", "T", "true", "True", "TRUE"}, text)) return true;
  if (has({"0", "f", "F", "false", "False", "FALSE"}, text)) return false;
  return std::nullopt;
}

}  // namespace aicr::bundle
