// Chainsaw's assertion trees: a partial object whose keys and values may be expressions, as kyverno-json reads them.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "harness/kube/health/live.h"

namespace aicr::health {

// Why a tree cannot be evaluated on any object.
struct Unusable {
  bool is_supported = true;  // If it is, Chainsaw refuses it too.
  Location where{};
  std::string problem{};
};

struct Comparison {
  enum class State : std::uint8_t { matches, differs, errs, unsupported };

  State state = State::matches;
  Certainty certainty = Certainty::certain;  // Of the fields that the state rests on.
  Location where{};
  std::string key{};     // The innermost, as written.
  std::string detail{};  // "`status.state` is "notReady", not "ready"".
};

// Called for each field that is read. Empty for a real object.
using CertaintyOfRead = std::function<Certainty(const Value& holder, std::string_view key)>;

struct Branch;

class Assertion {
 public:
  // Throws Unusable.
  explicit Assertion(const Value& tree);

  // Every key is tried, so an error wins over a difference. Among equals, the least doubtful wins.
  Comparison compare(const Value& object, const CertaintyOfRead& certainty_of) const;

 private:
  std::shared_ptr<const Branch> root_;
};

// Whether Chainsaw takes this key or value for more than its text.
bool is_expression(std::string_view text);

}  // namespace aicr::health
