#include "harness/versions/images/chart_tags.h"

#include <algorithm>
#include <map>

#include "harness/support/base/files.h"
#include "harness/support/base/parallel.h"
#include "harness/support/yaml/reader.h"
#include "harness/versions/images/version_list.h"

namespace aicr::images {
namespace {

using yaml::Path;

constexpr std::array<const char*, 3> tag_keys{"tag", "imageTag", "version"};

// Absent for a template, or for what is not YAML.
Value read_if_yaml(const SourcePtr& source) {
  try {
    Findings repeats;
    const Values documents = yaml::read_documents(source, {.repeated_keys = &repeats});
    return documents.empty() ? Value() : documents.front();
  } catch (const Error&) {
    return {};
  }
}

fs::path full_path(const fs::path& path) {
  const fs::path full = fs::absolute(path).lexically_normal();
  return full.has_filename() ? full : full.parent_path();
}

bool is_marked_ignored(const Location& where) {
  return where.known() && has(directive_at(split_lines(where.source->text), where.line), ignore_word);
}

// The tag's key in the map that holds an image's fields; null if it has none.
const Entry* tag_entry(const Value& fields) {
  for (const char* key : tag_keys) {
    if (const Entry* entry = fields.find(key)) return entry;
  }
  return nullptr;
}

// Of the scalar that a sighting's name was read from.
Path path_of_name(const Value& values, const Value& name) {
  Path found;
  yaml::walk(values, [&](const Path& path, const Value& value) {
    if (value.is_string() && value.where().line == name.where().line && value.text() == name.text()) found = path;
  });
  return found;
}

struct HelmChart {
  Value metadata{};
  Value values{};
  Strings template_lines{};
};

// Where one of the charts has an image's fields.
struct Block {
  const HelmChart* chart;
  Path path;

  const Value& fields() const { return yaml::get_path(chart->values, path); }
};

// What the templates put before the appVersion to make that image's tag; none if they do not make it so.
std::optional<std::string> app_version_prefix(const Block& block, const std::string& name_key) {
  const std::string fields = block.path.empty() ? ".Values." : fmt::format(".Values.{}.", join(block.path, "."));
  Strings own;
  Strings of_helpers;  // These serve any image that they are given.
  for (const std::string& line : block.chart->template_lines) {
    if (!contains(line, ".AppVersion") || contains(line, "app.kubernetes.io/version")) continue;
    const auto reads = [&](const std::string& key) { return contains(line, fields + key); };
    const auto has_word = [&](const char* word) { return contains(lower(line), word); };
    if (reads(name_key) || std::ranges::any_of(tag_keys, reads)) own.push_back(line);
    if (!contains(line, ".Values.") && std::ranges::any_of(std::array{"tag", "image", "default"}, has_word))
      of_helpers.push_back(line);
  }
  if (own.empty() && of_helpers.empty()) return std::nullopt;
  const std::string& line = own.empty() ? of_helpers.front() : own.front();
  // A tag that is made of it in any other way cannot be worked back.
  const std::size_t closed = line.find("}}", line.find(".AppVersion"));
  const bool has_suffix = closed != std::string::npos && line.substr(closed + 2).find_first_of("-_+.") == 0;
  if (has_suffix || contains(line, "%s-") || contains(line, "trimPrefix")) return std::nullopt;
  const auto has_spelling = [&](const char* spelling) { return contains(line, spelling); };
  const bool adds_v = std::ranges::any_of(std::array{"v%s", ":v{{", "}}v{{", "\"v{{", "print \"v\""}, has_spelling);
  return adds_v ? "v" : "";
}

void set_tag(Sighting& sighting, const Value& scalar, const std::string& prefix = {}) {
  sighting.tag_at = scalar;
  sighting.tag_prefix = prefix;
  sighting.reference.tag = prefix + scalar.spelling();
  sighting.is_certain = true;
}

class HelmCharts {
 public:
  explicit HelmCharts(const std::vector<SourcePtr>& sources) {
    for (const SourcePtr& source : sources) {
      const fs::path file = full_path(source->path);
      if (file.filename() == "Chart.yaml") by_folder_[file.parent_path()].metadata = read_if_yaml(source);
    }
    for (const SourcePtr& source : sources) {
      const fs::path file = full_path(source->path);
      for (auto& [folder, chart] : by_folder_) {
        if (file == folder / "values.yaml") chart.values = read_if_yaml(source);
        if (file.native().starts_with((folder / "templates/").native()))
          append(chart.template_lines, split_lines(source->text));
      }
    }
  }

  // `sightings` are those of `source`.
  void complete(const SourcePtr& source, std::vector<Sighting>& sightings) const {
    const fs::path file = full_path(source->path);
    const fs::path folder = file.parent_path();
    if (!by_folder_.contains(folder) || !contains(file.filename().native(), "values")) return;
    const Value values = file.filename() == "values.yaml" ? by_folder_.at(folder).values : read_if_yaml(source);
    std::vector<Sighting> completed;
    for (Sighting& sighting : sightings) {
      const bool has_version = sighting.tag_at.exists() || sighting.digest_at.exists();
      if (has_version || fill_tag(folder, values, sighting)) completed.push_back(sighting);
    }
    for (const Mention& mention : find_images(values)) {
      if (mention.reference.name.empty()) name_override(folder, mention, completed);
    }
    sightings = std::move(completed);
  }

 private:
  // The folder of the subchart that gets the values under `key`; none if no subchart does.
  std::optional<fs::path> subchart_under(const fs::path& folder, const std::string& key) const {
    for (const Value& dependency : by_folder_.at(folder).metadata["dependencies"].items()) {
      if (dependency["alias"].or_else(dependency["name"]).text() != key) continue;
      const std::string& repository = dependency["repository"].text();
      if (repository.starts_with("file://")) return full_path(folder / without_prefix(repository, "file://"));
      return folder / "charts" / dependency["name"].text();
    }
    const fs::path unlisted = folder / "charts" / key;
    return by_folder_.contains(unlisted) ? std::optional(unlisted) : std::nullopt;
  }

  // From the chart in `folder` down to the one that makes the pod. Empty if that one is not among the files.
  std::vector<Block> blocks_at(fs::path folder, Path path) const {
    std::vector<Block> blocks;
    while (by_folder_.contains(folder)) {
      blocks.push_back({&by_folder_.at(folder), path});
      const std::optional<fs::path> subchart = path.empty() ? std::nullopt : subchart_under(folder, path.front());
      if (!subchart) return blocks;
      folder = *subchart;
      path.erase(path.begin());
    }
    return {};
  }

  // False if the deciding line is marked to be ignored.
  bool fill_tag(const fs::path& folder, const Value& values, Sighting& sighting) const {
    const Path name_path = path_of_name(values, sighting.name_at);
    if (name_path.empty()) return true;
    const Path path(name_path.begin(), name_path.end() - 1);
    const std::vector<Block> blocks = blocks_at(folder, path);
    const Entry* tag = tag_entry(yaml::get_path(values, path));
    for (const Block& block : blocks) {
      if (tag == nullptr) tag = tag_entry(block.fields());
    }
    if (tag != nullptr && is_marked_ignored(tag->where)) return false;
    // With no place for a tag, a bare name may as well be a path, or stand for `latest`.
    if (blocks.empty() || (tag == nullptr && !sighting.is_certain)) return true;
    if (tag != nullptr && tag->value.is_scalar() && !tag->value.spelling().empty()) {
      if (tag->key != "version" || sighting.split) set_tag(sighting, tag->value);
      return true;
    }
    const Value& app_version = blocks.back().chart->metadata["appVersion"];
    const std::optional<std::string> prefix = app_version_prefix(blocks.back(), name_path.back());
    if (!prefix || !app_version.is_scalar() || app_version.spelling().empty()) return true;
    set_tag(sighting, app_version, *prefix);
    return !is_marked_ignored(app_version.where());
  }

  // A tag alone, over values that leave it to the appVersion, is the one that is deployed.
  void name_override(const fs::path& folder, const Mention& own, std::vector<Sighting>& sightings) const {
    if (is_marked_ignored(own.where())) return;
    for (const Block& block : blocks_at(folder, own.path)) {
      for (const Mention& below : find_images(block.chart->values)) {
        if (below.path != block.path || below.reference.name.empty()) continue;
        if (below.tag_at.exists() || below.digest_at.exists()) return;
        Sighting named{own};
        named.reference.name = below.reference.name;
        sightings.push_back(std::move(named));
        return;
      }
    }
  }

  std::map<fs::path, HelmChart> by_folder_;
};

}  // namespace

std::vector<Sighting> scan_with_charts(const std::vector<SourcePtr>& sources) {
  const HelmCharts charts(sources);
  const auto scan = [&](const SourcePtr& source) {
    std::vector<Sighting> sightings = scan_source(source);
    charts.complete(source, sightings);
    return sightings;
  };
  std::vector<Sighting> all;
  for (const std::vector<Sighting>& of_file : parallel_map(sources, scan)) append(all, of_file);
  return all;
}

}  // namespace aicr::images
