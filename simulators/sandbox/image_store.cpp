#include "simulators/sandbox/image_store.h"

#include <re2/re2.h>

#include "harness/support/archive/tarball.h"
#include "harness/support/base/activity.h"
#include "harness/support/base/finding.h"
#include "harness/support/cache/disk_cache.h"
#include "harness/support/process/run_folder.h"
#include "harness/support/yaml/json.h"
#include "harness/versions/images/reference.h"
#include "simulators/sandbox/background_server.h"

namespace aicr::sandbox {
namespace {

#ifdef __aarch64__
constexpr std::string_view architecture = "arm64";
#else
constexpr std::string_view architecture = "amd64";
#endif

[[noreturn]] void image_unavailable(const std::string& reference, std::string_view reason) {
  throw Error(Error::Kind::could_not_run,
              {{.code = "image-unavailable",
                .message = fmt::format("the image {} cannot be had: {}", reference, reason),
                .subject = reference,
                .advice = "check the reference, your login and the network, or give --images DIR"}});
}

images::Reference canonical(std::string_view text) {
  images::Reference reference = images::parse_reference(text);
  reference.name = images::canonical_name(reference.name);
  if (reference.tag.empty() && reference.digest.empty()) reference.tag = "latest";
  return reference;
}

// crane reads no layout, so it gets one as a registry. Only who knows the repository's name can read it.
class LayoutRegistry {
 public:
  LayoutRegistry(const fs::path& layout, const std::string& repository) {
    const auto send_blob = [layout](const httplib::Request& request, httplib::Response& response) {
      const fs::path blob = layout / "blobs/sha256" / request.matches[2].str();
      response.status = is_file(blob) ? 200 : 404;
      if (!is_file(blob)) return;
      const std::string content = read_file(blob, fs::file_size(blob));
      const Value manifest = request.matches[1] == "manifests" ? yaml::read_json(content) : Value();
      const char* implied = manifest["manifests"].exists() ? "application/vnd.oci.image.index.v1+json"
                                                           : "application/vnd.oci.image.manifest.v1+json";
      response.set_content(content, manifest["mediaType"].or_else(implied).text());
    };
    server_.Get("/v2/", [](const httplib::Request&, httplib::Response&) {});
    server_.Get(fmt::format("/v2/{}/(manifests|blobs)/sha256:([0-9a-f]+)", repository), send_blob);
    const int port = server_.bind_to_any_port("127.0.0.1");
    if (port < 0) cannot_run("tool-failed", "there is no free port on 127.0.0.1; run again");
    address_ = fmt::format("127.0.0.1:{}/{}", port, repository);
    running_.emplace(server_);
  }

  const std::string& address() const { return address_; }

 private:
  httplib::Server server_;
  std::optional<BackgroundServer> running_;
  std::string address_;
};

}  // namespace

ImageStore::ImageStore(const std::string& choice, tools::Log log) : is_empty_(choice == "none"), log_(std::move(log)) {
  if (choice == "upstream" || choice == "none") return;
  layout_ = choice;
  if (!is_file(layout_ / "index.json"))
    fail("missing-file", place_named(choice),
         "this is no OCI image layout, since it has no index.json; give --images a folder that `crane pull --format "
         "oci --annotate-ref` has filled, or 'upstream'");
  const SourcePtr source = read_source(layout_ / "index.json");
  index_ = yaml::read_json(source->text, {source});
}

std::string ImageStore::describe() const {
  return is_empty_ ? "no images" : layout_.empty() ? "upstream images" : "images from " + layout_.string();
}

std::string ImageStore::crane(const std::string& reference, Strings arguments, std::string input) const {
  const process::Result result = process::run({.program = tools::require("crane", log_),
                                               .arguments = std::move(arguments),
                                               .input = std::move(input),
                                               .timeout = std::chrono::minutes(20)});
  if (result.ok()) return result.out;
  const std::size_t complaint = result.err.rfind("Error: ");
  image_unavailable(
      reference, complaint == std::string::npos ? "crane " + result.failure() : trim(result.err.substr(complaint + 7)));
}

// Empty if the layout lacks it.
std::string ImageStore::digest_of(const std::string& reference) const {
  const images::Reference wanted = canonical(reference);
  if (layout_.empty())
    return wanted.digest.empty() ? std::string(trim(crane(reference, {"digest", "--", reference}))) : wanted.digest;

  std::string named;
  for (const Value& entry : index_["manifests"].items()) {
    const std::string& digest = entry["digest"].text();
    if (!wanted.digest.empty() && digest == wanted.digest) return digest;
    const images::Reference offered = canonical(entry["annotations"]["org.opencontainers.image.ref.name"].text());
    if (offered.name == wanted.name && (offered.tag == wanted.tag || offered == wanted)) named = digest;
  }
  if (!named.empty() && !wanted.digest.empty())
    image_unavailable(reference, fmt::format("its copy in {} has another digest, {}", layout_.string(), named));
  return named;
}

void ImageStore::unpack(const std::string& reference, const std::string& digest, const fs::path& folder) const {
  if (log_) log_("unpacking " + reference);
  const activity::Progress progress("unpacking " + reference);
  const process::RunFolder scratch;
  std::optional<LayoutRegistry> registry;
  if (!layout_.empty()) registry.emplace(layout_, "layout-" + lower(scratch.path().filename().native()));
  const std::string source = (registry ? registry->address() : images::parse_reference(reference).name) + "@" + digest;
  const std::string platform = fmt::format("--platform=linux/{}", architecture);

  const fs::path staged = scratch.path() / "image";
  write_file(staged / "config.json", crane(reference, {"config", platform, "--", source}));
  // An export straight from the registry would not compare the layers with their digests.
  const fs::path pulled = scratch.path() / "image.tar";
  crane(reference, {"pull", platform, "--", source, pulled});
  crane(reference, {"export", "-", scratch.path() / "root.tar"}, read_file(pulled, fs::file_size(pulled)));
  if (const std::string fault = tarball::extract(scratch.path() / "root.tar", staged / "root"); !fault.empty())
    image_unavailable(reference, "its layers cannot be unpacked: " + fault);
  write_claim(staged / "claim", folder.filename().native());
  fs::create_directories(folder.parent_path());
  std::error_code another_was_first;
  fs::rename(staged, folder, another_was_first);
}

const Image* ImageStore::find(const std::string& reference) const {
  const std::optional<Image>& found = images_.get(reference, [&]() -> std::optional<Image> {
    const std::string digest = is_empty_ ? "" : digest_of(reference);
    if (digest.empty()) return std::nullopt;
    if (!RE2::FullMatch(digest, "sha256:[0-9a-f]{64}")) image_unavailable(reference, digest + " is no digest");
    const fs::path folder = cache_folder() / "images" / fmt::format("{}-{}", after_last(digest, ':'), architecture);
    if (!mark_used(folder / "claim")) unpack(reference, digest, folder);
    const Value document = yaml::read_json(read_file(folder / "config.json"));
    if (document["architecture"].text() != architecture)
      image_unavailable(reference, fmt::format("it is for {}, and this machine is {}", document["architecture"].text(),
                                               architecture));
    return Image{digest, fs::absolute(folder / "root"), document["config"]};
  });
  return found ? &*found : nullptr;
}

}  // namespace aicr::sandbox
