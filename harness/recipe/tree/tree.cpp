#include "harness/recipe/tree/tree.h"

#include <algorithm>
#include <utility>

#include "harness/recipe/tree/checkout.h"
#include "harness/support/base/hash.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/layout.h"
#include "harness/support/yaml/reader.h"

namespace aicr::tree {
namespace {

Strings visible_patterns(const fs::path& recipes) {
  Strings patterns = embedded_patterns(recipes);
  if (patterns.empty()) {
    patterns = {"registry.yaml",
                "overlays/*.yaml",
                "mixins/*.yaml",
                "components/*/*.yaml",
                "components/*/manifests/*.yaml",
                "checks/*/*.yaml",
                "validators/catalog.yaml"};
  }
  add_once(patterns, "registry.yaml");
  add_once(patterns, "components/*/direct/*.yaml");  // Direct components are ahead of aicr.
  return patterns;
}

// As go:embed does: `*` stays within a folder, and a folder stands for all that it holds.
bool is_visible(const Strings& patterns, std::string_view name) {
  return std::any_of(patterns.begin(), patterns.end(), [&](const std::string& pattern) {
    std::size_t end = name.find('/');
    for (auto depth = std::count(pattern.begin(), pattern.end(), '/'); depth > 0; --depth) {
      if (end == std::string_view::npos) return false;
      end = name.find('/', end + 1);
    }
    return glob_matches(pattern, name.substr(0, end));
  });
}

const Strings& tree_folders() {
  static const Strings folders{"checks/", "components/", "mixins/", "overlays/", "validators/"};
  return folders;
}

std::string shown_root(const TreePaths& paths) {
  return std::string(without_prefix(paths.label.empty() ? (paths.recipes / "").string() : paths.label + "/", "./"));
}

bool leads_outside(const fs::path& link, const fs::path& root) {
  std::error_code error;
  const fs::path relative = fs::relative(link, root, error);
  return error || !stays_inside(relative.native());
}

}  // namespace

fs::path TreePaths::project() const { return data.empty() ? checkout() : (data / "..").lexically_normal(); }

std::string TreePaths::portable_name(std::string_view shown) const {
  if (const std::string layer = (data / "").string(); !data.empty() && shown.starts_with(layer))
    return "data:" + std::string(without_prefix(shown, layer));
  return std::string(without_prefix(without_prefix(shown, "./"), shown_root(*this)));
}

fs::path TreePaths::checkout() const {
  const fs::path whole = fs::weakly_canonical(recipes);
  return whole.filename() == "recipes" ? (recipes / "..").lexically_normal() : recipes;
}

fs::path find_tree(const fs::path& folder) {
  for (const fs::path& candidate : {folder / "recipes", folder}) {
    if (is_file(candidate / "registry.yaml")) return candidate.lexically_normal();
  }
  fail("no-tree", place_named(folder),
       fmt::format(
           "there is no registry.yaml in {} or its recipes/ folder; name an AICR tree or checkout with --recipes",
           folder.string()));
}

std::string licence_header(const TreePaths& paths) {
  const auto is_licence = [](const std::string& block) {
    return contains(lower(block), "copyright") || contains(lower(block), "licen");
  };
  std::string header;
  std::string block;
  const std::string preamble =
      yaml::stored_preamble((paths.data.empty() ? paths.recipes : paths.data) / "registry.yaml");
  for (const std::string& line : split_lines(preamble + "\n")) {
    if (line.starts_with('#')) {
      block += line + "\n";
    } else if (!block.empty()) {
      if (!is_licence(block)) break;
      header += std::exchange(block, {}) + "\n";
    }
  }
  return header;
}

Tree::Tree(TreePaths paths) : paths_(std::move(paths)), patterns_(visible_patterns(paths_.recipes)) {
  if (!paths_.data.empty()) add_layer();
  const auto add = [&](const std::string& name) {
    TreeFile file{name, paths_.recipes / name, shown_root(paths_) + name, false, is_visible(patterns_, name)};
    (index_.emplace(name, files_.size()).second ? files_ : replaced_).push_back(std::move(file));
  };
  add("registry.yaml");
  Strings folders = tree_folders();
  for (const std::string& pattern : patterns_) {
    if (const std::string top = split(pattern, '/').front(); is_plain_file_name(top) && is_folder(paths_.recipes / top))
      folders.push_back(top + "/");
  }
  sort_unique(folders);
  for (const std::string& folder : folders) {
    for (const std::string& name : list_files(paths_.recipes / folder)) add(folder + name);
  }
}

void Tree::add_layer() {
  if (!is_file(paths_.data / "registry.yaml")) {
    fail("missing-file", place_named(paths_.data / "registry.yaml"),
         "a --data folder must hold a registry.yaml; add one, even if it only says 'components: []'");
  }
  for (const std::string& name : list_files(paths_.data)) {
    const fs::path path = paths_.data / name;
    if (fs::is_symlink(path))
      fail("path-outside-tree", place_named(path), "aicr refuses symbolic links in --data; copy the file instead");
    index_.emplace(name, files_.size());
    files_.push_back({name, path, path.string(), true});
  }
}

std::vector<TreeFile> Tree::versions_of(std::string_view name) const {
  std::vector<TreeFile> versions;
  std::copy_if(replaced_.begin(), replaced_.end(), std::back_inserter(versions),
               [&](const TreeFile& f) { return f.name == name; });
  if (const TreeFile* file = find(name)) versions.push_back(*file);
  return versions;
}

const TreeFile* Tree::find(std::string_view name) const {
  const auto found = index_.find(name);
  return found != index_.end() && files_[found->second].visible ? &files_[found->second] : nullptr;
}

const SourcePtr& Tree::read(const TreeFile& file) const {
  return sources_.get(file.path.native(), [&] {
    if (fs::is_symlink(file.path) && leads_outside(file.path, paths_.recipes)) {
      fail("path-outside-tree", place_named(file.shown),
           "this symbolic link leads out of the tree; copy the file in instead");
    }
    if (!is_file(file.path))
      fail("unreadable-file", place_named(file.shown), "this is not a regular file; replace it with one");
    return make_source(file.shown, read_file(file.path));
  });
}

const Value& Tree::read_text(const TreeFile& file) const {
  return texts_.get(file.path.native(), [&] { return Value(read(file)->text, {read(file)}); });
}

const TreeFile& Tree::require(const Value& reference) const {
  const std::string& name = reference.text();
  if (const TreeFile* file = find(name)) return *file;
  if (!stays_inside(name)) {
    fail("path-outside-tree", reference.where(),
         fmt::format("'{}' leads out of the tree; move the file in and name it from the tree's root", name));
  }
  if (index_.contains(name)) {
    fail("missing-file", reference.where(),
         fmt::format("'{}' exists, but aicr contains only {}; move or rename it", name, join(patterns_, ", ")));
  }
  Strings names;
  for (const TreeFile& file : files_) names.push_back(file.name);
  fail("missing-file", reference.where(),
       fmt::format("there is no file '{}' in the tree; {}", name, suggest(name, names, "add it, or correct the path")));
}

const Tree::Data& Tree::read_data(const TreeFile& file) const {
  return data_.get(file.path.native(), [&] {
    Data data;
    data.content = yaml::read_document(read(file), &data.slips);
    return data;
  });
}

const Value& Tree::read_values(const TreeFile& file, Value (*as_values)(const Value& content)) const {
  return values_.get(file.path.native(), [&] { return as_values(read_data(file).content); });
}

const std::string& Tree::digest() const {
  return digest_.get([&] {
    std::string listing = join(patterns_, " ") + "\n";
    for (const TreeFile& top : files_) {
      for (const TreeFile& file : versions_of(top.name))
        listing += fmt::format("{} {}\n", is_file(file.path) ? sha256_hex(read_file(file.path)) : "-", file.name);
    }
    return sha256_hex(listing);
  });
}

}  // namespace aicr::tree
