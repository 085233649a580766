// Results kept between runs, under a key that names all that they rest on.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "harness/support/base/files.h"

namespace aicr {

// The SHA-256 of a program. A large one is read again only once the file system shows that it was touched.
std::string program_digest(const fs::path& program);
// That of the running harness.
const std::string& harness_digest();

// Renders hold Secrets, so only the user can read an entry.
// Each entry carries a format version and a checksum. One that fails either counts as absent, and is made again.
class DiskCache {
 public:
  // `name` is a folder of the cache. Its entries hold only for this build of the harness.
  explicit DiskCache(std::string_view name) : DiskCache(name, harness_digest()) {}
  // For what another program printed, which any build may use.
  static DiskCache of_raw_output(std::string_view name) { return {name, ""}; }

  // The log is told how many were reused, and why the others were not.
  std::optional<std::string> get(std::string_view key) const;
  void put(std::string_view key, std::string_view content) const;

  struct Lookup {
    std::optional<std::string> content;
    std::string_view outcome;  // "reused", or why not. It tells of other builds only while there is a log.
  };
  // As `get`, but the log is not told.
  Lookup look_up(std::string_view key) const;

  template <typename Compute>
  std::string get(std::string_view key, const Compute& compute) const {
    if (std::optional<std::string> stored = get(key)) return std::move(*stored);
    std::string content = compute();
    put(key, content);
    return content;
  }

 private:
  DiskCache(std::string_view name, std::string build);
  fs::path path_of(std::string_view key) const;

  fs::path folder_;
  std::string build_;
};

// Whether the file begins as an entry does.
bool is_cache_entry(const fs::path& file);

// Keeps a file of the cache from being pruned as unused. False if there is none.
bool mark_used(const fs::path& file);

// Takes note of a file that is about to be moved to `target`, in the cache.
void record_download(const fs::path& target, const fs::path& downloaded);
// Whether it was noted so, and has not changed since.
bool is_as_downloaded(const fs::path& file);

}  // namespace aicr
