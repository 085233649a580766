#include "harness/install/release_renderer.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/kube/helm/content.h"
#include "harness/support/base/hash.h"
#include "harness/support/base/wording.h"
#include "harness/support/cache/disk_cache.h"
#include "harness/support/yaml/json.h"
#include "harness/support/yaml/reader.h"
#include "harness/support/yaml/relocate.h"
#include "harness/support/yaml/writer.h"

namespace aicr::install {
namespace {

fs::path helm_program(const ChartSettings& settings) {
  if (settings.downloads == Downloads::allowed) return tools::require("helm", settings.log);
  if (std::optional<fs::path> found = tools::find("helm")) return *found;
  throw Error(Error::Kind::could_not_run,
              {{.code = "tool-missing",
                .message = "helm is missing",
                .advice = "run `aicr-harness charts check`, or " + tools::install_advice("helm")}});
}

// Gives each object the lines of the one that aicr renders from the same manifest.
void take_lines(kube::Objects& objects, const kube::Objects& own) {
  std::map<std::string, const kube::Object*> by_title;
  std::map<std::string, const kube::Object*> by_kind;
  for (const kube::Object& object : own) {
    by_title.try_emplace(object.title(), &object);
    by_kind.try_emplace(object.kind(), &object);
  }
  for (kube::Object& object : objects) {
    const kube::Object* twin = by_title[object.title()];
    if (twin == nullptr) twin = by_kind[object.kind()];
    if (twin != nullptr) object = kube::Object(yaml::with_lines_of(object.document(), twin->document()));
  }
}

}  // namespace

std::string Rendering::brief_complaint() const {
  std::string_view words = complaint;
  if (contains(words, "Error: ")) words = without_prefix(words.substr(words.find("Error: ")), "Error: ");
  return on_one_line(words.substr(0, words.find("Use --debug")), 500);
}

kube::Objects manifest_objects(const bundle::Release& release) {
  kube::Objects objects;
  for (const bundle::Manifest& manifest : release.manifests)
    append(objects, kube::objects_in(manifest.rendered().documents));
  return objects;
}

ReleaseRenderer::ReleaseRenderer(const ChartSettings& settings, const tree::TreePaths& paths)
    : downloads_(settings.downloads),
      helm_(helm_program(settings), settings.kubernetes_version),
      library_(settings.charts, settings.stand_in_root, {may_pull() ? helm_.program() : fs::path(), settings.log}) {
  library_.prefer_charts_of(paths);
}

const LocatedChart& ReleaseRenderer::locate(const helm::Chart& chart) const {
  return located_.get(chart.key(), [&]() -> LocatedChart {
    try {
      const fs::path& path = library_.require(chart);
      helm::read_metadata(path);  // A damaged archive is as good as none.
      return {.path = path};
    } catch (const Error& error) {
      if (error.finding().code != "chart-unavailable") throw;
      return {.gaps = error.findings()};
    }
  });
}

Rendering ReleaseRenderer::remembered(std::string key, const std::function<helm::Render()>& run_helm) const {
  const DiskCache cache("objects");
  Rendering rendering;
  rendering.key = std::move(key);
  std::optional<std::string> stored = cache.get(rendering.key);
  if (!stored) {
    const helm::Render output = run_helm();
    rendering.complaint = trim(output.complaint()).empty() ? output.failure() : output.complaint();
    if (!rendering.complaint.empty()) return rendering;
    try {
      stored = reader_.stored_form(output);
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::bad_input) throw;
      rendering.complaint = fmt::format("the output of {} is not YAML: {}", error.finding().where.file(), error.what());
      return rendering;
    }
    cache.put(rendering.key, *stored);
  }
  static_cast<ChartObjects&>(rendering) = reader_.read(*stored);
  return rendering;
}

const Rendering& ReleaseRenderer::render(const helm::RenderRequest& request) const {
  // As text, since `1` and `1.0` are equal as data, and helm prints them differently.
  const Value asked =
      Value::list({request.chart.native(), request.release, request.target_namespace, yaml::to_json(request.values)});
  return renderings_.get(asked, [&] {
    Rendering rendering = remembered(helm_.key_of(request), [&] { return helm_.render(request); });
    rendering.request = request;
    return rendering;
  });
}

const Rendering& ReleaseRenderer::render_local_chart(const order::Step& step) const {
  Values parts{helm_.helm_version(),  helm_.kubernetes_version(), step.helm_name,
               step.target_namespace, step.local_chart,           step.values};
  for (const bundle::File& file : step.templates) append(parts, {file.path, file.text()});
  const std::string key = sha256_hex(yaml::to_json(Value::list(std::move(parts))));
  return renderings_.get(key, [&] {
    return remembered(key, [&] {
      const TemporaryFolder folder;
      order::write_local_chart(step, folder.path());
      return helm_.try_out({folder.path(), step.helm_name, step.target_namespace, step.values});
    });
  });
}

const Rendering* ReleaseRenderer::render_bundle(const bundle::Files& files) const {
  const auto chart = std::ranges::find(files, "Chart.yaml", &bundle::File::path);
  if (chart == files.end()) return nullptr;
  std::string content = helm_.helm_version();
  for (const bundle::File& file : files) content += fmt::format("\n{} {}", file.path, sha256_hex(file.text()));
  const std::string key = sha256_hex(content);

  return &renderings_.get(key, [&] {
    return remembered(key, [&] {
      const TemporaryFolder folder;
      for (const bundle::File& file : files) {
        if (stays_inside(file.path)) write_file(folder.path() / file.path, file.text());
      }
      // An aicr that was built from no tag gives it a version that Helm refuses.
      write_file(folder.path() / chart->path, yaml::to_yaml(yaml::read_text(chart->text()).with("version", "1.0.0")));
      return helm_.try_out(
          {folder.path(), "bundle", "argocd", Value::map({{"repoURL", "oci://registry.example.com/bundles"}})});
    });
  });
}

InstalledRelease ReleaseRenderer::install(const bundle::Release& release, const fs::path& chart) const {
  const bundle::Component& component = *release.component;
  return install({.release = &release,
                  .helm_name = release.name,
                  .target_namespace = component.target_namespace(),
                  .values = component.values.all},
                 chart);
}

InstalledRelease ReleaseRenderer::install(const order::Step& step, const fs::path& chart) const {
  const bundle::Release& release = *step.release;
  if (release.is_upstream()) {
    const Rendering& rendering = render({chart, step.helm_name, step.target_namespace, step.values});
    return {&release, rendering.objects, &rendering};
  }
  if (step.templates.empty()) return {&release, manifest_objects(release)};
  const Rendering& rendering = render_local_chart(step);
  InstalledRelease installed{&release, rendering.objects, &rendering};
  take_lines(installed.objects, manifest_objects(release));
  return installed;
}

}  // namespace aicr::install
