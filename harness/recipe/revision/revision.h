// Another state of a tree: a folder, or a git revision copied to a temporary folder.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "harness/recipe/tree/tree.h"

namespace aicr::revision {

// In `paths.as_it_was`, a path stays the same if it is outside the repository, ignored by git, or unchanged.
struct Revision {
  tree::TreePaths paths;                             // For a git revision, labelled as "main:recipes".
  std::shared_ptr<const TemporaryFolder> storage{};  // A tree reads its files on demand, so keep this while it lives.
};

// The tree and the --data layer of `current` as git has them at `name`; one of the two that stands in no repository
// with that revision is taken as it is. Changes nothing in the repository. Throws Error if neither has the revision.
Revision open_git_revision(const std::string& name, const tree::TreePaths& current);

// A folder that holds a tree, under the layer of `current`; failing that, a git revision.
Revision open_revision(const std::string& name, const tree::TreePaths& current);

// Where HEAD left the default branch. Throws Error, with the command that fetches it, if the clone lacks that.
std::string default_base(const tree::TreePaths& current);
// The last commit that changed the file. Empty if it has changed since, or git does not have it.
std::string commit_that_wrote(const fs::path& file);

// "4b817ce5 Add the overlays (2026-07-02)", and whether `folder` has changes beyond it. Empty outside a repository.
std::string describe_commit(const fs::path& folder);

// The text files that hold any of `texts`: in the repository around `folder`, less what it ignores or vendors, or below
// `folder` if it is in none. None if git cannot search.
std::optional<std::vector<fs::path>> files_holding(const fs::path& folder, const Strings& texts);

bool holds_tree(const fs::path& folder);

}  // namespace aicr::revision
