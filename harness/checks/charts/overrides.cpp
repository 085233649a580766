#include "harness/checks/charts/overrides.h"

#include <algorithm>

#include "harness/checks/charts/deprecations.h"
#include "harness/recipe/resolve/values.h"
#include "harness/support/base/parallel.h"
#include "harness/support/version/loose.h"
#include "harness/versions/images/scan.h"

namespace aicr::charts {
namespace {

using yaml::Path;

bool key_ends_with(const Path& path, std::initializer_list<std::string_view> endings) {
  const std::string key = lower(path.back());
  return std::any_of(endings.begin(), endings.end(), [&](std::string_view ending) { return key.ends_with(ending); });
}

// A quantity such as "0.5" is none.
std::optional<version::Loose> version_in(const Path& path, const Value& value) {
  if (key_ends_with(path, {"image"})) return version::parse_loose(images::parse_reference(value.text()).tag);
  return key_ends_with(path, {"version", "tag"}) ? version::parse_loose(value.spelling()) : std::nullopt;
}

// The image whose fields stand in the map that holds `path`; nameless if there is none.
images::Mention image_around(const Value& values, const Path& path) {
  const Path holder(path.begin(), path.end() - 1);
  const Value block = yaml::set_path({}, holder, yaml::get_path(values, holder));
  for (const images::Mention& mention : images::find_images(block)) {
    if (mention.path == holder || mention.path == path) return mention;
  }
  return {};
}

// A mirror keeps the last part of the name, on another host.
bool is_same_image(const std::string& ours, const std::string& theirs) {
  const std::string a = images::canonical_name(ours);
  const std::string b = images::canonical_name(theirs);
  const bool is_mirror = split(a, '/').front() != split(b, '/').front() && after_last(a, '/') == after_last(b, '/');
  return a == b || is_mirror;
}

class Overrides {
 public:
  Overrides(const InstalledComponent& install, const ChartKeys& chart, const pins::Keepers& keepers, Value values,
            Findings& findings)
      : install_(install), chart_(chart), keepers_(keepers), values_(std::move(values)), findings_(findings) {}

  void check() {
    for (const Path& path : leaves_of(values_)) {
      if (!names_image_or_version(path) || !chart_.switches_off(path, values_).empty()) continue;
      const Value& ours = yaml::get_path(values_, path);
      const Value theirs = default_at(chart_, path);
      if (ours.is_scalar() && theirs.is_scalar() && ours != theirs) compare(path, ours, theirs);
    }
    for (const Deprecation& each : deprecations_met(chart_, values_)) {
      const std::string subject = yaml::format_path(each.path);
      add(each.path, {.code = "value-deprecated",
                      .message = fmt::format("{} calls {} deprecated: \"{}\"", install_.label(), subject, each.words),
                      .subject = subject,
                      .advice = "move to its successor before a bump drops it"});
    }
  }

 private:
  void compare(const Path& path, const Value& ours, const Value& theirs) {
    const Value merged = yaml::merge(chart_.defaults(), values_, yaml::Nulls::delete_existing);
    const images::Mention image = image_around(merged, path);
    const std::string& name = image.reference.name;
    const std::string chart_name = image_around(chart_.defaults(), path).reference.name;
    const std::string subject = yaml::format_path(path);
    if (name.empty() || chart_name.empty() || is_same_image(name, chart_name)) {
      if (!is_older(path, ours, theirs)) return;
      add(path, {.code = "override-holds-back",
                 .message = fmt::format("{} defaults to {}: {}, and our {} is older", install_.label(), subject,
                                        theirs.spelling(), ours.spelling()),
                 .subject = fmt::format("{}: {}", subject, ours.spelling()),
                 .advice = "raise or remove it, unless it is held on purpose"});
      respect_keepers(keepers_, path, ours, theirs, findings_.back());
      return;
    }
    const images::Mention written = image_around(values_, path);
    if (!image.split || written.tag_at.exists() || written.digest_at.exists() || sets_version_beside(path)) return;
    add(path, {.code = "override-outlived",
               .message = fmt::format("{} names the image {}, but our {} puts {} under the chart's tag",
                                      install_.label(), chart_name, subject, name),
               .subject = subject,
               .advice = "remove the override if the image has moved, or set the tag beside it"});
  }

  bool sets_version_beside(const Path& path) const {
    const Strings keys = yaml::get_path(values_, {path.begin(), path.end() - 1}).keys();
    return std::any_of(keys.begin(), keys.end(), [](const std::string& key) {
      return key_ends_with({key}, {"tag", "version", "digest"});
    });
  }

  void add(const Path& path, Finding finding) {
    finding.where = yaml::get_path(values_, {path.begin(), path.end() - 1}).where_key(path.back());
    finding.recipes = install_.recipes;
    findings_.push_back(install_.report(std::move(finding)));
  }

  const InstalledComponent& install_;
  const ChartKeys& chart_;
  const pins::Keepers& keepers_;
  Value values_;
  Findings& findings_;
};

}  // namespace

bool names_image_or_version(const Path& path) {
  const bool is_name = path.size() > 1 && path.back() == "name" && lower(path[path.size() - 2]).ends_with("image");
  return is_name || key_ends_with(path, {"image", "repository", "registry", "tag", "version", "digest"});
}

bool is_older(const Path& path, const Value& a, const Value& b) {
  const std::optional<version::Loose> ours = version_in(path, a);
  const std::optional<version::Loose> theirs = version_in(path, b);
  if (!ours || !theirs) return false;
  // One number alone names a branch, but v2.5 is a release before v2.5.1.
  return ours->precision == 1 ? ours->numbers[0] < theirs->numbers[0] : ours->numbers < theirs->numbers;
}

Value default_at(const ChartKeys& chart, const Path& path) {
  const Value& written = yaml::get_path(chart.defaults(), path);
  if (written.or_absent().exists() || path.back() != "tag") return written;
  // Of a chart's images, its own stands at the top or is declared with an empty tag.
  const helm::Content& owner = chart.owner_of(path);
  const bool is_top = path.size() == (&owner == &chart.content() ? 2U : 3U);
  return written.exists() || is_top ? owner.metadata["appVersion"].or_else(written) : written;
}

void respect_keepers(const pins::Keepers& keepers, const Path& path, const Value& ours, const Value& theirs,
                     Finding& finding) {
  std::string keeper = keepers.keeper_of(finding.component, path, ours, theirs.spelling());
  if (keeper.empty()) return;
  finding.severity = Severity::note;
  finding.advice = std::move(keeper);
}

Findings check_overrides(const InstalledTree& installed) {
  // A stand-in serves every version, so its defaults say nothing of the pinned one.
  if (installed.renderer().library().kind() == helm::Library::Kind::stand_ins) return {};
  std::map<fs::path, std::vector<const InstalledComponent*>> by_chart;
  for (const InstalledComponent* install : installed.components()) {
    if (install->rendering != nullptr && installed.is_asked_for(*install))
      by_chart[install->rendering->request.chart].push_back(install);
  }
  const std::vector<std::pair<fs::path, std::vector<const InstalledComponent*>>> charts(by_chart.begin(),
                                                                                        by_chart.end());
  const pins::Keepers keepers(installed.workspace());
  const std::vector<Findings> found = parallel_map(charts, [&](const auto& uses) {
    const ChartKeys chart(helm::read_content(uses.first));
    Findings findings;
    for (const InstalledComponent* install : uses.second)
      Overrides(*install, chart, keepers, resolve::tree_values(installed.catalog(), install->component->ref), findings)
          .check();
    return findings;
  });
  Findings all;
  for (const Findings& each : found) append(all, each);
  return all;
}

}  // namespace aicr::charts
