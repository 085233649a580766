// The one user of libarchive.
#include "harness/support/archive/tarball.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <fmt/format.h>

#include <memory>

#include "harness/support/base/descriptor.h"
#include "harness/support/base/files.h"
#include "harness/support/base/limits.h"
#include "harness/support/base/text.h"

namespace aicr::tarball {
namespace {

constexpr std::size_t header_bytes = 512;

std::string name_below_top(archive_entry* entry) {
  const char* path = archive_entry_pathname(entry);
  const std::string_view name = without_prefix(path == nullptr ? "" : path, "/");
  return std::string(name.substr(name.find('/') + 1));
}

using Reader = std::unique_ptr<archive, int (*)(archive*)>;

Reader new_reader() {
  Reader reader(archive_read_new(), archive_read_free);
  archive_read_support_filter_gzip(reader.get());
  archive_read_support_format_tar(reader.get());
  return reader;
}

std::string fault_of(const Reader& reader) {
  const char* reason = archive_error_string(reader.get());
  return reason == nullptr ? "it is cut short" : reason;
}

// Below `folder`, whatever it is.
fs::path place_of(const fs::path& folder, const char* name) {
  return folder / (fs::path("/") / (name == nullptr ? "" : name)).lexically_normal().relative_path();
}

struct Link {
  fs::path place;
  fs::path target;
};

// Links come last, and their folders before any of them, so that nothing is written through one.
void make_links(const std::vector<Link>& hard, const std::vector<Link>& symbolic) {
  std::error_code shadowed;
  for (const Link& link : hard) fs::create_hard_link(link.target, link.place, shadowed);
  for (const Link& link : symbolic) fs::create_symlink(link.target, link.place, shadowed);
}

}  // namespace

std::string extract(const fs::path& file, const fs::path& folder) {
  const Reader reader = new_reader();
  if (archive_read_open_filename(reader.get(), file.c_str(), limits::mebibyte) != ARCHIVE_OK) return fault_of(reader);
  fs::create_directories(folder);
  std::vector<Link> hard;
  std::vector<Link> symbolic;
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader.get(), &entry)) != ARCHIVE_EOF;) {
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) return fault_of(reader);
    const fs::path place = place_of(folder, archive_entry_pathname(entry));
    std::error_code error;
    fs::create_directories(archive_entry_filetype(entry) == AE_IFDIR ? place : place.parent_path(), error);
    if (error) return error.message();
    if (const char* target = archive_entry_hardlink(entry)) {
      hard.push_back({place, place_of(folder, target)});
    } else if (const char* text = archive_entry_symlink(entry)) {
      // As it would lead in a root of its own, and so never out of the folder.
      const fs::path whole = fs::path("/") / place.parent_path().lexically_relative(folder) / text;
      symbolic.push_back({place, place_of(folder, whole.c_str()).lexically_relative(place.parent_path())});
    } else if (archive_entry_filetype(entry) == AE_IFREG) {
      const mode_t mode = (archive_entry_perm(entry) & 0755U) | S_IRUSR;
      const Descriptor out(::open(place.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode));
      if (archive_read_data_into_fd(reader.get(), out.get()) != ARCHIVE_OK) return fault_of(reader);
    }
  }
  make_links(hard, symbolic);
  return "";
}

Unpacked unpack(std::string_view bytes, std::size_t limit, std::string_view only) {
  const Reader reader = new_reader();
  const auto damaged = [&] { return Unpacked{.fault = fault_of(reader)}; };
  if (archive_read_open_memory(reader.get(), bytes.data(), bytes.size()) != ARCHIVE_OK) return damaged();

  Unpacked unpacked;
  std::size_t total = 0;
  while (!unpacked.files.contains(std::string(only))) {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(reader.get(), &entry);
    if (status == ARCHIVE_EOF) break;
    // A name outside ASCII gives a warning, and is kept as it is.
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) return damaged();
    const auto size = static_cast<std::size_t>(archive_entry_size(entry));
    total += header_bytes + size;
    if (size > limit || total > limit) return {.fault = fmt::format("it holds over {} MiB", limit / limits::mebibyte)};
    const std::string name = name_below_top(entry);
    if (archive_entry_filetype(entry) != AE_IFREG || name.empty() || (!only.empty() && name != only)) continue;
    std::string& content = unpacked.files[name];
    content.resize(size);
    if (archive_read_data(reader.get(), content.data(), size) != static_cast<la_ssize_t>(size)) return damaged();
  }
  return unpacked;
}

}  // namespace aicr::tarball
