// A folder of goldens: comparing a capture with it, and bringing it up to date.
#pragma once

#include "harness/change/diff/diff.h"
#include "harness/change/golden/format.h"

namespace aicr::golden {

struct Comparison {
  std::size_t files = 0;  // How many the tree gives.
  Strings missing;
  Strings orphaned;      // The harness's own, which the tree no longer gives.
  diff::Capture stored;  // Read only if some file differs.
  diff::Diff diff;

  bool passed() const { return missing.empty() && orphaned.empty() && diff.empty(); }
  bool has_goldens() const { return !has(missing, queries_file); }
};

struct Update {
  Strings written;
  Strings removed;
};

class Store {
 public:
  // With `components`, only their goldens count, and nothing is ever removed. The first goldens open with `licence`.
  explicit Store(fs::path folder, Strings components = {}, std::string licence = {});

  const fs::path& folder() const { return folder_; }

  // What the other two take: `capture` with its outlines, and with what the goldens hold for the cells that did not
  // render.
  diff::Capture as_stored(diff::Capture capture) const;
  // Never writes. Files that differ only in layout, as after a merge, pass.
  Comparison compare(const diff::Capture& capture) const;
  // All or nothing.
  Update update(const diff::Capture& capture) const;

 private:
  bool selects(std::string_view path) const;
  // What the tree gives, and those stored files that it gives too or that the harness wrote.
  std::pair<Texts, Sources> expected_and_stored(const diff::Capture& capture) const;
  void require_components(const diff::Capture& capture) const;
  Sources read_files() const;

  fs::path folder_;
  Strings components_;
  std::string licence_;
};

}  // namespace aicr::golden
