#include "harness/support/tools/release.h"

#include <fmt/format.h>
#include <sys/utsname.h>

#include "harness/support/archive/tarball.h"
#include "harness/support/base/files.h"
#include "harness/support/base/finding.h"
#include "harness/support/base/hash.h"
#include "harness/support/http/http.h"
#include "harness/support/yaml/json.h"

namespace aicr::tools {
namespace {

constexpr std::size_t largest_program = 512 * limits::mebibyte;

std::string fetch(const std::string& address) {
  const std::string mirror(without_suffix(environment_variable("AICR_HARNESS_MIRROR"), "/"));
  const std::optional<http::Url> url =
      http::parse_url(mirror.empty() ? address : fmt::format("{}/{}", mirror, without_prefix(address, "https://")));
  if (!url) cannot_run("tool-missing", "AICR_HARNESS_MIRROR is no http or https address");

  http::Reply reply;
  try {
    reply = http::get(*url, {}, {.most_bytes = largest_program});
  } catch (const Error& error) {
    cannot_run("tool-missing", split(error.what(), ';').front());
  }
  if (reply.status != 200) cannot_run("tool-missing", fmt::format("{} gave HTTP {}", url->str(), reply.status));
  return std::move(reply.body);
}

// From a bare digest, the output of sha256sum, or GitHub's record of a release.
std::string checksum_in(const std::string& text, std::string_view file) {
  if (text.starts_with('{')) {
    const Value release = yaml::read_json(text);
    return std::string(after_last(yaml::find_named(release["assets"], file)["digest"].text(), ':'));
  }
  for (const std::string& line : split_lines(text)) {
    const Strings words = split_words(line);
    if (words.size() == 1 || (words.size() == 2 && without_prefix(words[1], "*") == file)) return words.front();
  }
  return "";
}

}  // namespace

std::string architecture() {
  utsname system{};
  ::uname(&system);
  return std::string_view(static_cast<const char*>(system.machine)) == "aarch64" ? "arm64" : "amd64";
}

std::string published_text(const std::string& address) { return std::string(trim(fetch(address))); }

std::string download_program(const std::string& name, const Value& release, std::string version) {
  const std::string machine = release["architectures"][architecture()].or_else(architecture()).text();
  const auto address_of = [&](const Value& pattern) {
    return replace_all(replace_all(replace_all(pattern.text(), "NAME", name), "VERSION", version), "ARCH", machine);
  };
  const bool lacks_patch = split(version, '.').size() < 3;
  if (lacks_patch) version = without_prefix(published_text(address_of(release["latestPatch"])), "v");

  const std::string address = address_of(release["file"]);
  const std::string expected = checksum_in(published_text(address_of(release["checksum"])), after_last(address, '/'));
  std::string bytes = fetch(address);
  if (sha256_hex(bytes) != expected)
    cannot_run("tool-missing", fmt::format("{} does not match its published checksum", address));
  if (!address.ends_with(".tar.gz")) return bytes;

  tarball::Unpacked unpacked = tarball::unpack(bytes, largest_program, name);
  if (!unpacked.files.contains(name)) cannot_run("tool-missing", fmt::format("{} holds no {}", address, name));
  return std::move(unpacked.files[name]);
}

}  // namespace aicr::tools
