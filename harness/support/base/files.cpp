#include "harness/support/base/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <set>

#include "harness/support/base/credentials.h"
#include "harness/support/base/descriptor.h"
#include "harness/support/base/finding.h"
#include "harness/support/base/hash.h"
#include "harness/support/base/janitor.h"

namespace aicr {
namespace {

std::string last_error() { return std::generic_category().message(errno); }

[[noreturn]] void refuse_read(const fs::path& path, std::string_view reason) {
  fail("unreadable-file", place_named(path), fmt::format("cannot read {}: {}", path.string(), reason));
}

[[noreturn]] void refuse_write(const fs::path& path, std::string_view reason) {
  cannot_run("write-failed", fmt::format("cannot write {}: {}; check the path, its permissions and the free space",
                                         path.string(), reason));
}

// What a process staged and never published, because it was killed. One look at each folder is enough.
void remove_abandoned(const fs::path& folder) {
  static std::mutex mutex;
  static std::set<std::string> swept;
  if (const std::lock_guard<std::mutex> lock(mutex); !swept.insert(folder.native()).second) return;
  for (const std::string& name : list_folder(folder.empty() ? "." : folder)) {
    if (!glob_matches(".aicr-harness-*-*.tmp", name)) continue;
    const auto owner = static_cast<pid_t>(parse_integer(split(name, '-')[2]).value_or(0));
    if (owner > 0 && ::kill(owner, 0) != 0 && errno == ESRCH) ::unlink((folder / name).c_str());
  }
}

void write_all(int descriptor, std::string_view content, const fs::path& path) {
  while (!content.empty()) {
    const ssize_t written = ::write(descriptor, content.data(), content.size());
    if (written < 0) refuse_write(path, last_error());
    content.remove_prefix(static_cast<std::size_t>(written));
  }
}

mode_t mode_for(Access access) {
  if (access == Access::owner_only) return 0600;
  return access == Access::executable ? 0777 : 0666;
}

std::string claim_text(std::string_view name) {
  return fmt::format("aicr-harness made {}, and may delete it.\n", name);
}

// The number, if `path` is one of this process's open files, as /dev/fd/3 is.
std::optional<std::int64_t> own_descriptor(const fs::path& path) {
  std::error_code ignored;
  if (!fs::equivalent(path.parent_path(), "/proc/self/fd", ignored)) return std::nullopt;
  return parse_integer(path.filename().native());
}

fs::path system_temporary_folder() {
  std::error_code error;
  fs::path folder = fs::temp_directory_path(error);
  if (!error) return folder;
  const std::string named = environment_variable("TMPDIR");
  cannot_run("write-failed", fmt::format("cannot use the temporary folder {}: {}; make it, or set TMPDIR to another",
                                         named.empty() ? "/tmp" : named, error.message()));
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t limit) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file.valid() || ::fstat(file.get(), &status) != 0) refuse_read(path, last_error() + "; check the path");
  // A pipe reports no size, so read to the end regardless.
  std::string content(std::min(limit, static_cast<std::size_t>(status.st_size)) + 1, '\0');
  std::size_t filled = 0;
  while (true) {
    const ssize_t got = ::read(file.get(), content.data() + filled, content.size() - filled);
    if (got == 0) break;
    if (got < 0) refuse_read(path, last_error() + "; check the path");
    filled += static_cast<std::size_t>(got);
    if (filled > limit)
      refuse_read(path, fmt::format("it is over the limit of {} MiB; split it", limit / limits::mebibyte));
    if (filled == content.size()) content.resize(2 * filled + 4096);
  }
  content.resize(filled);
  return content;
}

SourcePtr read_source(const fs::path& path, std::size_t limit) {
  SourcePtr source = make_source(path, read_file(path, limit));
  note_credentials(source->text);
  return source;
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

Strings list_files(const fs::path& root) {
  Strings files;
  if (!is_folder(root)) return files;
  const std::size_t prefix_length = (root / "").native().size();
  std::error_code error;
  for (fs::recursive_directory_iterator entry(root, error), end; !error && entry != end; entry.increment(error)) {
    if (entry->is_symlink() || !entry->is_directory()) {
      files.push_back(entry->path().native().substr(prefix_length));
    } else if (entry->path().filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    }
  }
  if (error) refuse_read(root, error.message() + "; check the permissions of the folders in it");
  std::sort(files.begin(), files.end());
  return files;
}

Strings list_folder(const fs::path& folder) {
  Strings names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    names.push_back(entry->path().filename());
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::string digest_of_path(const fs::path& path) {
  constexpr std::size_t largest_file = 256 * limits::mebibyte;
  if (is_file(path)) return sha256_hex(read_file(path, largest_file));
  std::string listing;
  for (const std::string& name : list_folder(path)) {
    if (name != ".git") listing += name + " " + digest_of_path(path / name) + "\n";
  }
  return sha256_hex(listing);
}

bool stays_inside(std::string_view relative) {
  return !relative.empty() && !relative.starts_with('/') && !has(split(relative, '/'), "..");
}

bool is_plain_file_name(std::string_view name) {
  return !name.empty() && is_alnum(name.front()) &&
         std::all_of(name.begin(), name.end(), [](char c) { return is_alnum(c) || c == '-' || c == '_' || c == '.'; });
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

fs::path cache_folder() {
  if (const std::string own = environment_variable("AICR_HARNESS_CACHE"); !own.empty()) return fs::absolute(own);
  if (const std::string xdg = environment_variable("XDG_CACHE_HOME"); !xdg.empty())
    return fs::path(xdg) / "aicr-harness";
  const std::string home = environment_variable("HOME");
  if (home.empty())
    cannot_run("no-cache-folder", "HOME is not set; set it, or AICR_HARNESS_CACHE, to a writable folder");
  return fs::path(home) / ".cache/aicr-harness";
}

void write_claim(const fs::path& path, std::string_view name) { write_file(path, claim_text(name)); }

bool is_claim(const fs::path& path, std::string_view name) {
  const std::string text = claim_text(name);
  std::error_code missing;
  return fs::file_size(path, missing) == text.size() && read_file(path) == text;
}

FileTransaction::~FileTransaction() {
  for (const Staged& file : staged_) {
    ::unlink(file.temporary.c_str());
    janitor::release_path(file.temporary);
  }
}

void FileTransaction::write(const fs::path& path, std::string_view content, Access access) {
  static std::atomic<unsigned> serial;
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (error) refuse_write(path, error.message());
  struct stat old {};
  const bool replaces = ::stat(path.c_str(), &old) == 0;
  if (replaces && !S_ISREG(old.st_mode)) refuse_write(path, "it is not a regular file");

  const fs::path temporary = path.parent_path() / fmt::format(".aicr-harness-{}-{}.tmp", ::getpid(), serial++);
  const Descriptor file(::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode_for(access)));
  if (!file.valid()) refuse_write(path, last_error());
  staged_.push_back({temporary, path});
  janitor::watch_path(temporary);
  write_all(file.get(), content, path);
  if (!replaces) return;
  if (access == Access::usual) ::fchmod(file.get(), old.st_mode & 0777U);
  // Only a file that replaces another has something to lose in a power cut.
  if (::fsync(file.get()) != 0) refuse_write(path, last_error());
}

void FileTransaction::commit() {
  for (const Staged& file : staged_) {
    if (::rename(file.temporary.c_str(), file.target.c_str()) != 0) refuse_write(file.target, last_error());
    janitor::release_path(file.temporary);
  }
  std::set<fs::path> folders;
  for (const Staged& file : std::exchange(staged_, {})) folders.insert(file.target.parent_path());
  for (const fs::path& folder : folders) remove_abandoned(folder);
}

void write_file(const fs::path& path, std::string_view content, Access access) {
  FileTransaction transaction;
  transaction.write(path, content, access);
  transaction.commit();
}

void write_output(const fs::path& path, std::string_view content) {
  constexpr int most_links = 40;  // As the kernel's.
  fs::path target = path;
  std::error_code ignored;
  for (int links = 0; !own_descriptor(target) && fs::is_symlink(target, ignored); ++links) {
    if (links == most_links) refuse_write(path, "its links lead in a circle");
    target = target.parent_path() / fs::read_symlink(target);
  }
  // Opening it again would lose the place that the shell, and the harness's other output, have reached in it.
  if (const auto descriptor = own_descriptor(target)) return write_all(static_cast<int>(*descriptor), content, path);
  if (!fs::is_other(target, ignored)) return write_file(target, content);
  const Descriptor device(::open(target.c_str(), O_WRONLY | O_CLOEXEC));
  if (!device.valid()) refuse_write(path, last_error());
  write_all(device.get(), content, path);
}

void remove_with_empty_parents(const fs::path& root, fs::path relative) {
  ::unlink((root / relative).c_str());
  relative = relative.parent_path();
  while (!relative.empty() && ::rmdir((root / relative).c_str()) == 0) relative = relative.parent_path();
}

TemporaryFolder::TemporaryFolder() : TemporaryFolder(system_temporary_folder()) {}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  std::error_code ignored;
  fs::create_directories(parent, ignored);
  std::string pattern = fs::absolute(parent) / "aicr-harness-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) refuse_write(parent, last_error());
  path_ = pattern;
  janitor::watch_path(path_);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  janitor::release_path(path_);
}

}  // namespace aicr
