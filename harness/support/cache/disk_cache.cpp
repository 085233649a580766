#include "harness/support/cache/disk_cache.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <iomanip>

#include "harness/support/base/activity.h"
#include "harness/support/base/finding.h"
#include "harness/support/base/hash.h"

namespace aicr {
namespace {

constexpr std::size_t largest_entry = 1024 * limits::mebibyte;
constexpr std::time_t seconds_between_marks = 3600;  // So that most reads write nothing.
// An entry's name ends in these of its build, so that it stands beside those of other builds for the same key.
constexpr std::size_t build_digits = 16;

constexpr std::string_view signature = "aicr-harness/v1";

std::string header_for(std::string_view content) { return fmt::format("{} {}\n", signature, sha256_hex(content)); }

std::string digest_of(const fs::path& file) { return sha256_hex(read_file(file, largest_entry)); }

bool has_entry_of_any_build(const fs::path& entry) {
  std::string of_key = entry.filename();
  of_key.resize(of_key.size() - build_digits);
  return std::ranges::any_of(list_folder(entry.parent_path()),
                             [&](const std::string& name) { return name.starts_with(of_key); });
}

DiskCache download_digests() { return DiskCache::of_raw_output("pulled"); }
std::string download_key(const fs::path& file) { return file.parent_path().filename() / file.filename(); }

}  // namespace

bool is_cache_entry(const fs::path& file) {
  std::string first_word;
  std::ifstream(file) >> std::setw(signature.size() + 2) >> first_word;
  return first_word == signature;
}

bool mark_used(const fs::path& file) {
  struct stat status {};
  if (::stat(file.c_str(), &status) != 0) return false;
  // As a restored copy of the cache may have it.
  if ((status.st_mode & 077U) != 0) ::chmod(file.c_str(), 0600);
  if (std::time(nullptr) - status.st_mtime > seconds_between_marks) ::utimensat(AT_FDCWD, file.c_str(), nullptr, 0);
  return true;
}

DiskCache::DiskCache(std::string_view name, std::string build)
    : folder_(cache_folder() / name), build_(std::move(build)) {}

fs::path DiskCache::path_of(std::string_view key) const {
  std::string digest = sha256_hex(key);
  if (!build_.empty()) digest.replace(digest.size() - build_digits, build_digits, build_, 0, build_digits);
  return folder_ / digest.substr(0, 2) / digest.substr(2);
}

std::optional<std::string> DiskCache::get(std::string_view key) const {
  Lookup found = look_up(key);
  if (activity::is_logged()) activity::tally("stored " + folder_.filename().native(), found.outcome);
  return std::move(found.content);
}

DiskCache::Lookup DiskCache::look_up(std::string_view key) const {
  const fs::path path = path_of(key);
  if (!mark_used(path)) {
    const bool is_outdated = activity::is_logged() && !build_.empty() && has_entry_of_any_build(path);
    return {std::nullopt, is_outdated ? "made by another build of the harness" : "absent for these inputs"};
  }
  std::string entry;
  try {
    entry = read_file(path, largest_entry);
  } catch (const Error&) {
    return {std::nullopt, "unreadable"};  // Or pruned just now.
  }
  const std::string header = entry.substr(0, entry.find('\n') + 1);
  entry.erase(0, header.size());
  if (header != header_for(entry)) return {std::nullopt, "damaged"};
  return {std::move(entry), "reused"};
}

void DiskCache::put(std::string_view key, std::string_view content) const {
  write_file(path_of(key), header_for(content).append(content), Access::owner_only);
}

void record_download(const fs::path& target, const fs::path& downloaded) {
  download_digests().put(download_key(target), digest_of(downloaded));
}

bool is_as_downloaded(const fs::path& file) {
  const std::optional<std::string> recorded = download_digests().get(download_key(file));
  return recorded && is_file(file) && *recorded == digest_of(file);
}

std::string program_digest(const fs::path& program) {
  const auto digest = [&] { return digest_of(program); };
  struct stat status {};
  if (::stat(program.c_str(), &status) != 0 || status.st_size < static_cast<off_t>(limits::mebibyte)) return digest();
  // Unlike the time of modification, the time of change cannot be set back.
  const std::string stamp = fmt::format("{} {} {} {}.{}", status.st_dev, status.st_ino, status.st_size,
                                        status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  return DiskCache::of_raw_output("programs").get(stamp, digest);
}

const std::string& harness_digest() {
  static const std::string digest = program_digest("/proc/self/exe");
  return digest;
}

}  // namespace aicr
