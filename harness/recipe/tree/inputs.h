// The parts of a tree that one component of a recipe rests on, so that an edit costs only what it reaches.
#pragma once

#include "harness/recipe/tree/tree.h"

namespace aicr::tree {

// Safe to use from several threads. The tree must outlive it.
class Inputs {
 public:
  explicit Inputs(const Tree& tree) : tree_(tree) {}

  // Those that the ref and its registry entry name. The tree may lack one.
  Strings files_named_by(const Value& ref) const;
  // With those of the component's folder that aicr may find by their names alone.
  Strings files_of(const Value& ref) const;
  // Those of no overlay, mixin or component, but for the registry.
  Strings common_files() const;
  // Of the file's bytes, in the tree and in its layer; "-" if there is none.
  const std::string& digest_of(const std::string& file) const;
  // As written. Absent if the registry has none, or does not parse.
  Value registry_entry(std::string_view component) const;

 private:
  const Strings& unnamed_files_of(const std::string& component) const;

  const Tree& tree_;
  Lazy<std::string> layers_text_;
  mutable Memo<std::string, Strings> unnamed_files_;
  mutable Memo<std::string, std::string> digests_;
};

}  // namespace aicr::tree
