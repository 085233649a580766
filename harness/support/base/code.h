// The code of a finding. One that the table of codes lacks does not compile.
#pragma once

#include <fmt/format.h>
#include <known_codes.h>

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace aicr {

class Code {
 public:
  constexpr Code() = default;
  // Implicit, so that a code is written as users see it.
  consteval Code(const char* name) : name_(find(name)) {
    if (name_.empty()) throw std::logic_error("this code is not in harness/verdict/codes/data");
  }

  // For a name from a file. None if the table lacks it.
  static std::optional<Code> named(std::string_view name) {
    Code code;
    code.name_ = find(name);
    return code.name_.empty() ? std::nullopt : std::optional(code);
  }

  constexpr operator std::string_view() const { return name_; }
  std::string str() const { return std::string(name_); }
  bool is_any_of(std::initializer_list<Code> codes) const { return std::ranges::find(codes, *this) != codes.end(); }
  auto operator<=>(const Code&) const = default;

 private:
  static constexpr std::string_view find(std::string_view name) {
    const auto* found = std::ranges::lower_bound(known_codes, name);
    return found != std::end(known_codes) && *found == name ? *found : std::string_view();
  }

  std::string_view name_ = "internal";
};

}  // namespace aicr

template <>
struct fmt::formatter<aicr::Code> : fmt::formatter<std::string_view> {
  // fmt 10 takes its own kind of view, which is one conversion too far.
  auto format(aicr::Code code, format_context& context) const {
    return formatter<std::string_view>::format(std::string_view(code), context);
  }
};
