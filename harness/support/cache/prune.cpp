#include "harness/support/cache/prune.h"

#include <re2/re2.h>

#include <chrono>

#include "harness/support/base/finding.h"
#include "harness/support/cache/disk_cache.h"

namespace aicr {
namespace {

void remove_entry(const fs::path& file, Pruned& pruned) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  const bool has_size = !error;
  if (fs::remove(file, error)) {
    ++pruned.removed;
    if (has_size) pruned.freed_bytes += size;
  } else if (error) {
    cannot_run("write-failed",
               fmt::format("cannot remove {}: {}; check its permissions", file.string(), error.message()));
  }
}

// Moved aside first, so that no run takes a part of it for the whole.
void remove_image(const fs::path& image, Pruned& pruned) {
  const TemporaryFolder aside(image.parent_path());
  fs::rename(image, aside.path() / "image");
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(aside.path())) {
    if (!entry.is_symlink() && entry.is_regular_file()) pruned.freed_bytes += entry.file_size();
  }
  ++pruned.removed;
}

bool is_unused(const fs::path& file, std::int64_t days) {
  std::error_code gone;
  const fs::file_time_type used = fs::last_write_time(file, gone);
  return gone || days == 0 || (fs::file_time_type::clock::now() - used) / std::chrono::days(1) >= days;
}

// The files at `folder`/*/*, with no link on the way.
std::vector<fs::path> files_two_below(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const std::string& inner : fs::is_symlink(folder) ? Strings() : list_folder(folder)) {
    if (fs::is_symlink(folder / inner)) continue;
    for (const std::string& name : list_folder(folder / inner)) {
      const fs::path file = folder / inner / name;
      if (is_file(file) && !fs::is_symlink(file)) files.push_back(file);
    }
  }
  return files;
}

bool has_name_of_entry(const fs::path& file) {
  static const RE2 digest("[0-9a-f]{2}/[0-9a-f]{62}");
  return RE2::FullMatch((file.parent_path().filename() / file.filename()).native(), digest);
}

}  // namespace

Pruned prune_cache(std::int64_t unused_days) {
  Pruned pruned;
  // Its folder stays, as a run may be about to write there.
  const auto prune = [&](const fs::path& file) {
    if (is_unused(file, unused_days)) {
      remove_entry(file, pruned);
    } else {
      ++pruned.kept;
    }
  };
  // First, since the proof that one was downloaded is an entry.
  for (const fs::path& file : files_two_below(cache_folder() / "charts")) {
    if (is_as_downloaded(file)) prune(file);
  }
  for (const std::string& name : list_folder(cache_folder() / "images")) {
    const fs::path image = cache_folder() / "images" / name;
    if (fs::is_symlink(image) || !is_claim(image / "claim", name)) continue;
    if (is_unused(image / "claim", unused_days)) {
      remove_image(image, pruned);
    } else {
      ++pruned.kept;
    }
  }
  for (const std::string& folder : list_folder(cache_folder())) {
    for (const fs::path& file : files_two_below(cache_folder() / folder)) {
      if (has_name_of_entry(file) && is_cache_entry(file)) prune(file);
    }
  }
  return pruned;
}

}  // namespace aicr
