#include "harness/recipe/revision/revision.h"

#include <atomic>

#include "harness/support/base/memo.h"
#include "harness/support/process/process.h"

namespace aicr::revision {
namespace {

// A git hook sets these for its own repository, and they would outrank the folder.
process::Command git(const fs::path& folder, Strings arguments) {
  return {"git",
          std::move(arguments),
          {{"GIT_DIR", ""}, {"GIT_WORK_TREE", ""}, {"GIT_INDEX_FILE", ""}, {"LC_ALL", "C"}},
          folder};
}

// Empty if the repository around `folder` has no such object, or there is no repository.
std::string object_id(const fs::path& folder, const std::string& name) {
  const process::Result result = process::run(git(folder, {"rev-parse", "--verify", "--quiet", name}));
  if (!result.ok() && result.status != 1 && !contains(result.err, "not a git repository"))
    cannot_run("git-failed",
               fmt::format("git cannot read the repository of {}: {}", folder.string(), result.failure()));
  return result.ok() ? std::string(trim(result.out)) : "";
}

struct Copy {
  fs::path repository{};
  std::string root{};  // The revision's tree; empty if the repository lacks it.
  bool has_folder = false;
  std::string prefix{};  // The folder's path from the repository's root.

  bool has_revision() const { return !root.empty(); }
};

// Empty unless `path` is `root` or lies below it.
fs::path path_within(const fs::path& root, const fs::path& path) {
  const fs::path relative =
      fs::weakly_canonical(fs::absolute(path)).lexically_relative(fs::weakly_canonical(fs::absolute(root)));
  return relative.empty() || *relative.begin() == ".." ? fs::path() : relative;
}

// Through an index of its own: `git archive` would leave out what is marked export-ignore.
void check_out(const fs::path& repository, const std::string& tree, const fs::path& target) {
  const TemporaryFolder scratch;
  for (Strings arguments : {Strings{"read-tree", tree},
                            Strings{"checkout-index", "--all", "--force", "--prefix=" + (target / "").string()}}) {
    arguments.insert(arguments.begin(), {"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"});
    process::Command command = git(repository, std::move(arguments));
    command.environment["GIT_INDEX_FILE"] = scratch.path() / "index";
    process::output_of(command);
  }
}

Copy copy_folder(const fs::path& folder, const std::string& name, const fs::path& target) {
  const std::string root = is_folder(folder) ? object_id(folder, name + "^{tree}") : "";
  if (root.empty()) return {};
  Strings where = split_lines(process::output_of(git(folder, {"rev-parse", "--show-toplevel", "--show-prefix"})));
  where.resize(2);
  const std::string prefix(without_suffix(where[1], "/"));
  const std::string tree = object_id(where[0], root + ":" + prefix);
  if (!tree.empty()) check_out(where[0], tree, target);
  return {.repository = where[0], .root = root, .has_folder = !tree.empty(), .prefix = prefix};
}

std::string output_in(const fs::path& folder, Strings arguments) {
  const process::Result result = process::run(git(folder, std::move(arguments)));
  return result.ok() ? std::string(trim(result.out)) : "";
}

// Only with commands that never refresh the index.
bool is_unchanged(const fs::path& repository, const std::string& tree, const fs::path& relative) {
  const std::string path = ":(literal)" + relative.string();
  return process::output_of(git(repository, {"diff-index", "--patch", tree, "--", path})).empty() &&
         process::output_of(git(repository, {"ls-files", "--others", "--exclude-standard", "--", path})).empty();
}

// Copies the other paths of a git revision as they are asked for.
class RevisionCopies {
 public:
  RevisionCopies(std::vector<Copy> copies, std::shared_ptr<const TemporaryFolder> storage)
      : copies_(std::move(copies)), storage_(std::move(storage)) {}

  const fs::path& of(const fs::path& path) const {
    return known_.get(path, [&] {
      for (const Copy& copy : copies_) {
        const fs::path relative = copy.has_revision() ? path_within(copy.repository, path) : fs::path();
        if (!relative.empty())
          return is_unchanged(copy.repository, copy.root, relative) ? path : copied(copy, relative);
      }
      return path;
    });
  }

 private:
  fs::path copied(const Copy& copy, const fs::path& relative) const {
    fs::path target = (storage_->path() / std::to_string(++count_) / relative).lexically_normal();
    const std::string name = relative == "." ? copy.root : copy.root + ":" + relative.string();
    const std::string type = output_in(copy.repository, {"cat-file", "-t", name});
    if (type == "tree") check_out(copy.repository, name, target);
    if (type == "blob") write_file(target, process::output_of(git(copy.repository, {"cat-file", "blob", name})));
    return target;
  }

  std::vector<Copy> copies_;
  std::shared_ptr<const TemporaryFolder> storage_;
  mutable Memo<std::string, fs::path> known_;
  mutable std::atomic<std::size_t> count_ = 0;
};

// A tree is read with what stands beside it: operator models, rules and, in a checkout of AICR, its Go source.
void link_neighbours(const RevisionCopies& copies, const fs::path& todays, const fs::path& copy) {
  for (const char* name : {"operators", "rules", "pkg", "validators"}) {
    if (has({"pkg", "validators"}, name) && !is_file(copy / "data.go")) continue;
    const fs::path& earlier = copies.of((todays / ".." / name).lexically_normal());
    if (is_folder(earlier)) fs::create_directory_symlink(fs::absolute(earlier), copy.parent_path() / name);
  }
}

bool is_shallow(const fs::path& folder) {
  return output_in(folder, {"rev-parse", "--is-shallow-repository"}) == "true";
}

std::string fetch_command(const fs::path& folder, const std::string& name) {
  const Strings remotes = split_lines(output_in(folder, {"remote"}));
  std::string remote = remotes.empty() || has(remotes, "origin") ? "origin" : remotes.front();
  const std::string start = name.substr(0, name.find_first_of("~^@"));
  const bool is_commit = name.size() >= 7 && name.find_first_not_of("0123456789abcdef") == std::string::npos;
  const bool is_history = start != name ? !object_id(folder, start).empty() : is_commit && name.size() < 40;
  if (is_history) return fmt::format("git fetch {}{}", is_shallow(folder) ? "--unshallow " : "", remote);
  if (is_commit) return fmt::format("git fetch {} {}", remote, name);
  const std::string first = split(start, '/').front();
  const bool is_of_remote = contains(start, "/") && (has(remotes, first) || first == remote);
  if (is_of_remote) remote = first;
  const std::string branch = is_of_remote ? start.substr(first.size() + 1) : start;
  const std::string target = is_of_remote ? "refs/remotes/" + start : start;
  return process::Command{"git", {"fetch", remote, branch + ":" + target}}.str();
}

std::string default_branch(const fs::path& folder) {
  for (const char* name : {"origin/HEAD", "origin/main", "origin/master", "main", "master"}) {
    if (!object_id(folder, fmt::format("{}^{{commit}}", name)).empty()) return name;
  }
  return "";
}

}  // namespace

std::string describe_commit(const fs::path& folder) {
  if (!process::find_program("git") || !is_folder(folder)) return "";
  const process::Result last = process::run(git(folder, {"log", "-1", "--no-show-signature", "--format=%h %s (%cs)"}));
  if (!last.ok()) return "";
  const bool is_changed = !process::run(git(folder, {"--no-optional-locks", "status", "--porcelain", "."})).out.empty();
  return fmt::format("{}{}", trim(last.out), is_changed ? ", with changes that are not committed" : "");
}

bool holds_tree(const fs::path& folder) {
  return is_file(folder / "registry.yaml") || is_file(folder / "recipes/registry.yaml");
}

Revision open_git_revision(const std::string& name, const tree::TreePaths& current) {
  if (name.empty() || name.starts_with('-') || contains(name, ":"))
    fail("no-revision", {}, fmt::format("'{}' cannot be a git revision; name a branch, a tag or a commit", name));
  Revision revision{current, std::make_shared<const TemporaryFolder>()};
  const fs::path& storage = revision.storage->path();
  const Copy tree = copy_folder(current.recipes, name, storage / "recipes");
  const Copy layer = current.data.empty() ? Copy() : copy_folder(current.data, name, storage / "layer/data");
  if (!tree.has_revision() && !layer.has_revision()) {
    fail("no-revision", {},
         fmt::format("'{}' is neither a folder with a registry.yaml nor a git revision of {}; correct the name, or "
                     "fetch it with `{}`",
                     name, current.recipes.string(), fetch_command(current.recipes, name)));
  }
  if (tree.has_revision()) {
    revision.paths.recipes = storage / "recipes";
    revision.paths.label = name + ":" + (tree.prefix.empty() ? "." : tree.prefix);
    if (!is_file(revision.paths.recipes / "registry.yaml")) {
      fail("no-tree", place_named(revision.paths.label),
           "there is no registry.yaml here; name a revision in which the tree is committed");
    }
  }
  if (layer.has_revision()) revision.paths.data = layer.has_folder ? storage / "layer/data" : fs::path();
  const auto copies = std::make_shared<const RevisionCopies>(std::vector{layer, tree}, revision.storage);
  revision.paths.as_it_was = [copies](const fs::path& path) { return copies->of(path); };
  if (tree.has_folder) link_neighbours(*copies, current.recipes, revision.paths.recipes);
  if (layer.has_folder) link_neighbours(*copies, current.data, revision.paths.data);
  return revision;
}

Revision open_revision(const std::string& name, const tree::TreePaths& current) {
  if (name.empty() || !holds_tree(name)) return open_git_revision(name, current);
  Revision revision{current};
  revision.paths.recipes = tree::find_tree(name);
  if (revision.paths.checkout() == revision.paths.recipes) return revision;
  revision.paths.as_it_was = [todays = current.checkout(), earlier = revision.paths.checkout()](const fs::path& path) {
    const fs::path relative = path_within(todays, path);
    return relative.empty() ? path : (earlier / relative).lexically_normal();
  };
  return revision;
}

std::string default_base(const tree::TreePaths& current) {
  const fs::path& folder = current.data.empty() ? current.recipes : current.data;
  if (object_id(folder, "HEAD").empty())
    fail("no-revision", place_named(folder),
         "this is in no git repository with a commit; name a folder to compare with");
  const std::string branch = default_branch(folder);
  if (branch.empty()) {
    fail("no-revision", {},
         fmt::format("this clone has no default branch; name a base, or fetch one with `git fetch {}origin "
                     "HEAD:refs/remotes/origin/HEAD`",
                     is_shallow(folder) ? "--unshallow " : ""));
  }
  const std::string base = output_in(folder, {"merge-base", "HEAD", branch});
  if (base.empty()) {
    fail("no-revision", {},
         fmt::format("this clone has no commit that HEAD shares with {}; name a base, or fetch more with `git fetch "
                     "{}origin`",
                     branch, is_shallow(folder) ? "--unshallow " : ""));
  }
  return output_in(folder, {"rev-parse", "--short", base});
}

std::string commit_that_wrote(const fs::path& file) {
  const fs::path folder = fs::absolute(file).parent_path();
  if (!process::find_program("git")) return "";
  const std::string commit =
      output_in(folder, {"log", "-1", "--no-show-signature", "--format=%h", "--", file.filename()});
  return !commit.empty() && is_unchanged(folder, commit, file.filename()) ? commit : "";
}

std::optional<std::vector<fs::path>> files_holding(const fs::path& folder, const Strings& texts) {
  if (!process::find_program("git")) return std::nullopt;
  const bool is_repository = output_in(folder, {"rev-parse", "--is-inside-work-tree"}) == "true";
  const std::string up = is_repository ? output_in(folder, {"rev-parse", "--show-cdup"}) : "";
  const fs::path root = (folder / up).lexically_normal();
  Strings arguments{"grep", is_repository ? "--untracked" : "--no-index", "--no-color", "-IlFz"};
  for (const std::string& text : texts) append(arguments, {"-e", text});
  append(arguments, {"--", ".", ":(exclude,glob)**/vendor/**", ":(exclude,glob)**/node_modules/**"});
  process::Command search = git(root, std::move(arguments));
  search.timeout = std::chrono::seconds(20);
  const process::Result result = process::run(search);
  if (!result.ok() && result.status != 1) return std::nullopt;
  std::vector<fs::path> files;
  for (const std::string& name : split(result.out, '\0')) {
    if (!name.empty()) files.push_back((root / name).lexically_normal());
  }
  return files;
}

}  // namespace aicr::revision
