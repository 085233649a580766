// Sorts a recipe and its bundles into subjects, so that each fact stands with the component that it is about.
#pragma once

#include "harness/recipe/bundle/bundle.h"

namespace aicr::diff {

class Wiring;

// Safe to use from several threads.
class SubjectMaker {
 public:
  // Each entry is a subject's name and its document.
  Entries subjects_of(const resolve::Recipe& recipe, const bundle::Planner& planner,
                      const std::vector<bundle::Deployer>& deployers) const;
  // As much as a recipe gives that `fault` keeps from being bundled.
  Entries subjects_despite(const Finding& fault, const resolve::Recipe& recipe, const tree::Catalog& catalog) const;

 private:
  const Value& health_check_of(const Value& ref) const;
  const Value& shared(const Value& document) const;
  const Value& document_of(const Value& ref, const bundle::Component* component, const Wiring& wiring) const;

  struct Made {
    Lazy<Value> manifests;
    Memo<Value, Value, yaml::OriginHash, yaml::SameOrigin> documents;
  };

  mutable Memo<Value, Entries, yaml::OriginHash, yaml::SameOrigin> plans_;
  mutable Memo<Value, Value, yaml::OriginHash, yaml::SameOrigin> health_checks_;
  mutable Memo<const bundle::Component*, std::unique_ptr<Made>> components_;
  mutable Memo<Value, Value, yaml::OriginHash, yaml::SameOrigin> documents_;
};

}  // namespace aicr::diff
