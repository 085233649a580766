#include "harness/kube/helm/renderer.h"

#include "harness/support/base/activity.h"
#include "harness/support/base/hash.h"
#include "harness/support/cache/disk_cache.h"
#include "harness/support/process/process.h"
#include "harness/support/tools/tools.h"
#include "harness/support/yaml/reader.h"
#include "harness/support/yaml/writer.h"

namespace aicr::helm {
namespace {

// The rest of the first line that begins with `start`.
std::string_view line_after(std::string_view document, std::string_view start) {
  const std::size_t at = document.find(start);
  if (at == std::string_view::npos) return {};
  document.remove_prefix(at + start.size());
  return trim(document.substr(0, document.find('\n')));
}

}  // namespace

kube::Objects objects_in(std::string_view document, Findings* repeated_keys) {
  Findings ignored;
  const SourcePtr source = make_source(std::string(line_after(document, "# Source:")), std::string(document));
  const yaml::ReadOptions options{.repeated_keys = repeated_keys != nullptr ? repeated_keys : &ignored,
                                  .as_kubernetes = true};
  return kube::objects_in(yaml::read_documents(source, options));
}

std::vector<std::string_view> Render::documents() const {
  std::vector<std::string_view> found;
  for (std::string_view rest = text_; !rest.empty(); rest.remove_prefix(found.back().size()))
    found.push_back(rest.substr(0, std::min(rest.find("\n---\n", 1), rest.size() - 1) + 1));
  return found;
}

Renderer::Renderer(fs::path helm, std::string kubernetes_version)
    : helm_(std::move(helm)), kubernetes_version_(std::move(kubernetes_version)) {}

const std::string& Renderer::helm_digest() const {
  return digests_.get(helm_, [&] { return program_digest(helm_); });
}

std::string Renderer::helm_version() const {
  return version_.get([&] { return tools::version_of("helm", helm_); });
}

Strings Renderer::arguments_of(const RenderRequest& request) const {
  static const Strings apis = yaml::read_builtin("harness/kube/helm/data/render.yaml")["apiVersions"].item_texts();
  return {"template",
          "--include-crds",
          "--skip-tests",
          "--kube-version",
          kubernetes_version_,
          "--api-versions",
          join(apis, ","),
          "--namespace",
          request.target_namespace,
          "--values",
          "-",
          "--",
          request.release};
}

const std::string& Renderer::chart_digest(const fs::path& chart) const {
  return digests_.get(chart, [&] { return digest_of_path(chart); });
}

std::string Renderer::key_of(const RenderRequest& request) const {
  const std::string& chart = chart_digest(request.chart);
  return sha256_hex(fmt::format("{}\n{}\n{}\n{}", helm_digest(), chart, join(arguments_of(request), "\n"),
                                yaml::to_yaml(request.values)));
}

Render Renderer::run(const RenderRequest& request, const Strings& more_flags) const {
  const activity::Progress progress("rendering " + request.release);
  // It ends within moments, so collecting garbage only costs.
  const std::map<std::string, std::string> environment{
      {"KUBECONFIG", "/dev/null"}, {"GOGC", "off"}, {"GOMEMLIMIT", "256MiB"}};
  process::Command command{helm_, arguments_of(request), environment, {}, yaml::to_yaml(request.values)};
  command.arguments.insert(command.arguments.begin() + 1, more_flags.begin(), more_flags.end());
  command.arguments.push_back(request.chart);
  process::Result result = process::run(command);
  if (result.status < 0)
    cannot_run("tool-failed",
               fmt::format("helm {} while rendering {}; try again", result.failure(), request.chart.string()));
  if (!result.ok()) return {"", result.failure(), result.err};
  return {std::move(result.out), ""};
}

Render Renderer::render(const RenderRequest& request) const {
  const DiskCache cache = DiskCache::of_raw_output("renders");
  const std::string key = key_of(request);
  if (std::optional<std::string> kept = cache.get(key)) return {std::move(*kept), ""};
  Render made = run(request);
  if (made.failure().empty()) cache.put(key, made.text());
  return made;
}

Render Renderer::try_out(const RenderRequest& request) const {
  const std::string flag = "--skip-schema-validation";
  Render made = run(request, {flag});
  if (contains(made.complaint(), "unknown flag: " + flag))
    cannot_run("tool-failed", fmt::format("{} lacks {}; use helm 3.16 or later", helm_.string(), flag));
  return made;
}

}  // namespace aicr::helm
