// The files of a recipe tree with an optional --data layer over it, as aicr sees them. Each is read once.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "harness/support/base/files.h"
#include "harness/support/base/finding.h"
#include "harness/support/base/memo.h"
#include "harness/support/yaml/value.h"

namespace aicr::tree {

struct Authority;
struct Catalog;

struct TreePaths {
  fs::path recipes;  // Holds registry.yaml.
  fs::path data{};
  std::string label{};   // Shown in place of `recipes`, for a copy in a temporary folder.
  Value rule_choices{};  // From the policy: see Rules::with.
  // If given, says what the user's aicr has to do with a tree. It gets the tree's paths without this member.
  std::function<Authority(const TreePaths&)> consult{};
  std::function<void(const Catalog&)> on_load{};
  // For a revision: where it has what today's project has at a path. That may exist on neither side.
  std::function<fs::path(const fs::path&)> as_it_was = [](const fs::path& path) { return path; };

  // The parent of a tree named `recipes`, else the tree.
  fs::path checkout() const;
  // The folder that holds goldens, scenarios, policy and baseline: the checkout, or the one that the layer stands in.
  fs::path project() const;
  // The project if it has this folder, else the checkout.
  fs::path root_holding(std::string_view folder) const {
    return is_folder(project() / folder) ? project() : checkout();
  }
  // A file that findings show, named from the tree's root, or as "data:NAME" from the layer's. So it is the same in any
  // checkout. Any other file keeps its name.
  std::string portable_name(std::string_view shown) const;
};

// `folder` is a tree, or a checkout that holds one in recipes/. Throws Error if it is neither.
fs::path find_tree(const fs::path& folder);

// The licence comment that the project's registry opens with, and an empty line; empty if it has none.
std::string licence_header(const TreePaths& paths);

struct TreeFile {
  std::string name;  // Relative to its layer.
  fs::path path;
  std::string shown;
  bool from_data = false;
  bool visible = true;  // aicr contains only some paths of a tree.

  bool is_among_layers() const { return name.starts_with("overlays/") || name.starts_with("mixins/"); }
};

class Tree {
 public:
  // Throws Error if the layer breaks aicr's rules for --data.
  explicit Tree(TreePaths paths);

  const TreePaths& paths() const { return paths_; }
  // The layer's files, then those of the tree that it does not replace: aicr's loading order.
  const std::vector<TreeFile>& files() const { return files_; }
  // The tree's file of that name, then the layer's: the registry and the validator catalog are merged, not replaced.
  std::vector<TreeFile> versions_of(std::string_view name) const;
  const TreeFile* find(std::string_view name) const;

  const SourcePtr& read(const TreeFile& file) const;
  // The same as one string.
  const Value& read_text(const TreeFile& file) const;
  // The file that a field of a recipe names. Throws Error, at that field, if it is missing or outside the tree.
  const TreeFile& require(const Value& reference) const;

  struct Data {
    Value content;
    Findings slips;
  };
  // The first YAML document of a file. Throws Error if it does not parse.
  const Data& read_data(const TreeFile& file) const;
  // What `as_values` makes of that, once for each file.
  const Value& read_values(const TreeFile& file, Value (*as_values)(const Value& content)) const;

  // Of the name and bytes of each file that aicr could read.
  const std::string& digest() const;

 private:
  void add_layer();

  TreePaths paths_;
  Strings patterns_;  // Of the files that aicr contains.
  std::vector<TreeFile> files_;
  std::vector<TreeFile> replaced_;
  std::map<std::string, std::size_t, std::less<>> index_;
  mutable Memo<std::string, SourcePtr> sources_;
  mutable Memo<std::string, Value> texts_;
  mutable Memo<std::string, Data> data_;
  mutable Memo<std::string, Value> values_;
  Lazy<std::string> digest_;
};

}  // namespace aicr::tree
