#include "harness/checks/charts/chart_images.h"

#include "harness/kube/helm/content.h"
#include "harness/support/yaml/reader.h"
#include "harness/versions/images/short_name.h"

namespace aicr::charts {
namespace {

// The scalar of `values` that names the image, with its path; absent if there is none.
std::pair<yaml::Path, Value> value_naming(const Value& values, const images::Reference& image) {
  std::pair<yaml::Path, Value> found;
  yaml::walk(values, [&](const yaml::Path& path, const Value& value) {
    if (found.second.exists() || !value.is_string()) return;
    const bool is_image_key = contains(lower(join(path, ".")), "image") || contains(image.name, "/");
    if (is_image_key && images::parse_reference(value.text()).name == image.name) found = {path, value};
  });
  return found;
}

Location line_naming(const InstalledComponent& install, const images::Reference& image) {
  const Value written = value_naming(install.component->values.all, image).second;
  return written.where().line > 0 ? written.where() : install.chart->where;
}

// The end of the advice.
std::string where_to_override(const InstalledComponent& install, const images::Reference& image) {
  const yaml::Path path = value_naming(helm::read_content(install.rendering->request.chart).defaults, image).first;
  if (path.empty()) return " in the values, or pin a chart that does";
  return fmt::format(" at {} in the values", yaml::format_path(path));
}

void add_images_in(const Value& document, Strings& found) {
  for (const images::Mention& mention : images::find_images(document)) {
    if (!mention.reference.name.empty()) found.push_back(mention.reference.str());
  }
}

// Nothing if the chart is not at hand. Throws Error if it cannot be pulled or does not render.
std::optional<Values> render_chart_of(const install::Workspace& workspace, const Value& document) {
  const bool asked = workspace.chart_settings().downloads == install::Downloads::allowed;
  if (!asked && !tools::find("helm")) return std::nullopt;
  const install::ReleaseRenderer& renderer = workspace.renderer();
  // A stand-in's images are not those that will run.
  if (!asked && renderer.library().kind() == helm::Library::Kind::stand_ins) return std::nullopt;
  const Value& ref = document["ref"];
  const install::LocatedChart& chart = renderer.locate(helm::Chart::of(ref));
  if (!asked && chart.path.empty()) return std::nullopt;
  fail_on_errors(chart.gaps);
  const install::Rendering& rendering = renderer.render({.chart = chart.path,
                                                         .release = ref["name"].text(),
                                                         .target_namespace = ref["namespace"].or_else("default").text(),
                                                         .values = document["values"].or_else(Value::map({}))});
  if (!rendering.complaint.empty()) fail("render-failed", ref["version"].where(), rendering.brief_complaint());
  Values objects;
  for (const kube::Object& object : rendering.objects) {
    if (!object.is_crd()) objects.push_back(object.document());
  }
  return objects;
}

}  // namespace

void add_images(const install::Workspace& workspace, diff::ComponentMove& move) {
  std::optional<Values> objects;
  try {
    if (move.after["chart"].exists()) {
      objects = render_chart_of(workspace, move.document);
      if (!objects) move.images_missing = "the chart's own are not listed; --charts upstream fetches it";
    }
  } catch (const Error& error) {
    move.images_missing = "those of the chart are unknown, since " + error.finding().message;
  }
  // The chart completes what the values name only in part.
  add_images_in(objects ? Value::list(*objects) : move.document["values"], move.images);
  add_images_in(move.document["manifests"], move.images);
  sort_unique(move.images);
}

std::vector<images::Mention> images_in(const Object& object) {
  if (object.is_crd()) return {};
  std::vector<images::Mention> found = images::find_images(object.document());
  for (const Entry& file : object["data"].entries()) {
    if (object.kind() != "ConfigMap" || !(file.key.ends_with(".yaml") || file.key.ends_with(".yml"))) continue;
    try {
      for (const Value& document : yaml::read_documents(make_source(file.key, file.value.text())))
        append(found, images::find_images(document));
    } catch (const Error&) {
      // It is a template for the program that reads it.
    }
  }
  std::erase_if(found, [](const images::Mention& mention) { return mention.reference.name.empty(); });
  return found;
}

ChartImages images_of(const InstalledTree& installed) {
  fail_on_errors(installed.broken_recipes());
  if (!installed.unavailable().empty()) throw Error(Error::Kind::could_not_run, installed.unavailable());
  ChartImages found{installed.renderer().library().describe(), {}};
  for (const InstalledComponent* install : installed.components()) {
    if (!install->chart) continue;
    if (!install->rendered()) {
      fail("render-failed", install->chart->where,
           fmt::format("{} does not render, so its images are unknown; `charts check` says why", install->label()));
    }
    for (const Object& object : install->rendering->objects) {
      for (const images::Mention& mention : images_in(object))
        found.images.push_back(
            {mention.reference.str(), install->name(), install->chart->where, resolve::named_among(install->recipes)});
    }
  }
  return found;
}

Findings short_image_names(const InstalledTree& installed) {
  std::map<const InstalledComponent*, Strings> services_of;
  for (const InstalledRecipe& recipe : installed.recipes()) {
    for (const InstalledComponent* install : recipe.components) append(services_of[install], recipe.services);
  }
  struct ShortName {
    const InstalledComponent* install = nullptr;
    images::Reference image{};
    Location where{};
    Strings recipes{};
    Strings services{};
  };
  std::map<Strings, ShortName> found;
  for (const InstalledComponent* install : installed.components()) {
    if (!install->rendered()) continue;
    for (const Object& object : install->rendering->objects) {
      for (const images::Mention& mention : images_in(object)) {
        if (!images::is_short_name(mention)) continue;
        const Location where = line_naming(*install, mention.reference);
        ShortName& use = found[{install->name(), mention.reference.name, where.str()}];
        if (use.install == nullptr) use = {.install = install, .image = mention.reference, .where = where};
        append(use.recipes, install->recipes);
        append(use.services, services_of[install]);
      }
    }
  }
  Findings findings;
  for (const auto& keyed : found) {
    const ShortName& use = keyed.second;
    Finding finding = images::short_name_finding(use.image, use.install->label(), use.services);
    finding.where = use.where;
    finding.component = use.install->name();
    finding.recipes = use.recipes;
    if (use.where.str() == use.install->chart->where.str())
      finding.advice += where_to_override(*use.install, use.image);
    findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace aicr::charts
