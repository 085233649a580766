// What an answer of aicr's rests on, so that it outlasts an edit elsewhere in the tree.
#pragma once

#include "harness/recipe/tree/criteria.h"
#include "harness/recipe/tree/inputs.h"

namespace aicr::engine {

// Safe to use from several threads. The tree must outlive it.
class Traces {
 public:
  explicit Traces(const tree::Tree& tree) : tree_(tree), inputs_(tree) {}

  // Of what decides which overlays a query gets.
  const std::string& of_choice(const tree::Criteria& query) const;
  // Of the overlays that aicr says it has applied, and of the registry entries and health checks of its components.
  std::string of_recipe(const Value& recipe) const;
  // Of the files from which that recipe is bundled.
  std::string of_bundle(const Value& recipe) const;
  // The first that a recipe or its bundle needs and the tree lacks; else empty. aicr would take its built-in copy.
  std::string missing_file(const Value& recipe, bool for_bundle) const;

 private:
  struct Overlay {
    std::string file;
    Value document;  // Absent if it does not parse.
  };
  const std::vector<Overlay>& overlays() const;
  const std::string& of_common_files() const;
  std::string of_components(const Value& recipe, bool for_bundle) const;

  const tree::Tree& tree_;
  tree::Inputs inputs_;
  Lazy<std::vector<Overlay>> overlays_;
  Lazy<std::string> common_;
  mutable Memo<std::string, std::string> choices_;
};

}  // namespace aicr::engine
