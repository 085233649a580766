// What keeps a pin from being raised: a hold of the policy, or one of the project's rules.
#pragma once

#include "harness/verdict/rules/rules.h"
#include "harness/versions/pins/pins.h"

namespace aicr::pins {

struct Raise {
  std::string component;
  Version from;
  std::string to;
};

// Tries the rules that read no rendered objects. Throws Error for a mistake in one.
class RuleTrial {
 public:
  // The survey must outlive it.
  explicit RuleTrial(const Survey& survey);

  // The first error or warning that `raise` brings, both alone and with the `others`: pins that must move together do
  // not keep each other.
  std::optional<Finding> objection(const Raise& raise, const std::vector<Raise>& others = {}) const;

 private:
  struct Recipe {
    Value facts;
    Findings broken;  // As the tree stands.
  };

  rules::Rules rules_;
  std::vector<Recipe> recipes_;
};

// For those who would advise raising a version in a component's values. Safe to use from several threads.
class Keepers {
 public:
  explicit Keepers(const install::Workspace& workspace) : workspace_(workspace) {}

  // What keeps `written` from becoming `wanted`, and why, as a clause; empty if nothing does.
  std::string keeper_of(const std::string& component, const yaml::Path& path, const Value& written,
                        const std::string& wanted) const;

 private:
  const install::Workspace& workspace_;
  Lazy<Survey> survey_;
  Lazy<RuleTrial> trial_;
};

}  // namespace aicr::pins
