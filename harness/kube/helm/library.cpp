#include "harness/kube/helm/library.h"

#include <fmt/chrono.h>

#include <future>

#include "harness/kube/helm/chart_cache.h"
#include "harness/recipe/bundle/bundle.h"
#include "harness/support/base/activity.h"
#include "harness/support/base/hash.h"
#include "harness/support/base/wording.h"

namespace aicr::helm {
namespace {

void require_plain_name(const Chart& chart) {
  if (contains(chart.name + chart.version, "/") || !is_plain_file_name(chart.name))
    fail("bad-name", chart.where, fmt::format("'{}' cannot be a chart's name and version; correct them", chart.str()));
}

std::string age_of(std::optional<std::time_t> compared) {
  if (!compared) return "of unknown age";
  const auto age = std::chrono::system_clock::now() - std::chrono::system_clock::from_time_t(*compared);
  const auto days = std::chrono::floor<std::chrono::days>(age).count();
  return fmt::format("{} old ({:%Y-%m-%d})",
                     days < 1 ? "less than a day" : count_of(static_cast<std::size_t>(days), "day"),
                     fmt::gmtime(*compared));
}

}  // namespace

std::string archive_digest(const fs::path& archive) { return sha256_hex(read_file(archive, fs::file_size(archive))); }

Chart Chart::of(const Value& ref) {
  return {ref["source"].text(), resolve::chart_of(ref).text(), ref["version"].text(), ref["version"].where()};
}

std::vector<Chart> pinned_charts(const resolve::Matrix& matrix) {
  std::map<std::tuple<std::string, std::string, std::string>, Chart> distinct;
  for (const resolve::Route& route : matrix.routes) {
    for (const Value& ref : route.body["componentRefs"].items()) {
      if (!resolve::is_enabled(ref) || !resolve::has_upstream_chart(ref)) continue;
      const Chart chart = Chart::of(ref);
      distinct.try_emplace({chart.name, chart.version, chart.source}, chart);
    }
  }
  std::vector<Chart> charts;
  for (auto& keyed : distinct) charts.push_back(std::move(keyed.second));
  return charts;
}

void require_registry_digest(const tree::Catalog& catalog, const Chart& chart, const fs::path& archive) {
  for (const auto& named : catalog.registry) {
    const Value& helm = named.second["helm"];
    const Value& wanted = helm["defaultDigest"];
    if (wanted.text().empty() || !is_file(archive) || helm["defaultRepository"].text() != chart.source ||
        after_last(helm["defaultChart"].text(), '/') != chart.name || helm["defaultVersion"].text() != chart.version)
      continue;
    const std::string actual = "sha256:" + archive_digest(archive);
    if (actual == wanted.text()) continue;
    fail("stale-digest", wanted.where(),
         fmt::format("{} in {} has the digest {}; if that archive is the right one, write its digest here", chart.str(),
                     archive.string(), actual));
  }
}

Library::Library(const std::string& choice, const fs::path& project, Puller puller) : puller_(std::move(puller)) {
  const fs::path stand_ins = (project / stand_ins_folder).lexically_normal();
  if (choice == "upstream" || (choice.empty() && !is_folder(stand_ins))) return;
  folder_ = choice.empty() || choice == "stand-ins" ? stand_ins : fs::path(choice);
  if (!is_folder(folder_))
    fail("missing-file", place_named(folder_),
         "there is no such folder of charts; give --charts a folder, or 'upstream'");
  std::error_code unequal;
  kind_ = fs::equivalent(folder_, stand_ins, unequal) ? Kind::stand_ins : Kind::folder;
}

std::string Library::describe() const {
  return kind_ == Kind::stand_ins  ? std::string(stand_in_charts)
         : kind_ == Kind::upstream ? "upstream charts"
                                   : "charts from " + folder_.string();
}

fs::path Library::find(const Chart& chart) const {
  require_plain_name(chart);
  if (kind_ == Kind::upstream) return cached_archive(chart);
  const fs::path earlier = earlier_folder_.empty() ? fs::path() : find_in(fs::absolute(earlier_folder_), chart);
  return earlier.empty() ? find_in(fs::absolute(folder_), chart) : earlier;
}

fs::path Library::find_in(const fs::path& folder, const Chart& chart) const {
  const std::string bare(without_prefix(chart.version, "v"));
  // A stand-in serves every version of its chart.
  for (const std::string& suffix : kind_ == Kind::stand_ins ? Strings{"-" + chart.version, ""}
                                                            : Strings{"-" + chart.version, "-" + bare, "-v" + bare}) {
    fs::path stem = folder / (chart.name + suffix);
    if (is_file(stem / "Chart.yaml")) return stem;
    stem += ".tgz";
    if (is_file(stem)) return stem;
  }
  return {};
}

fs::path Library::require_upstream(const Chart& chart) const {
  require_plain_name(chart);
  const bool is_compared = !puller_.helm.empty() && refresh_archive(chart, puller_);
  fs::path archive = cached_archive(chart);
  if (archive.empty()) {
    throw Error(Error::Kind::could_not_run, {{.code = "chart-unavailable",
                                              .where = chart.where,
                                              .message = chart.str() + " has not been pulled",
                                              .advice = "run `aicr-harness charts pull`"}});
  }
  const std::lock_guard<std::mutex> lock(mutex_);
  if (!is_compared) uncompared_.emplace(chart.key(), chart);
  return archive;
}

void Library::ask_sources(const std::vector<Chart>& charts) const {
  if (kind_ != Kind::upstream || puller_.helm.empty()) return;
  const activity::Progress progress("asking the charts' sources");
  // They only wait, so there are more of them than cores. The answers are remembered.
  std::map<std::string, std::future<void>> asking;
  for (const Chart& chart : charts) {
    if (asking.contains(chart.key())) continue;
    asking[chart.key()] = std::async(std::launch::async, [&] {
      if (const fs::path archive = find(chart); !archive.empty()) compare_with_source(chart, archive);
    });
  }
}

Strings Library::uncompared() const {
  const std::lock_guard<std::mutex> lock(mutex_);
  if (uncompared_.empty()) return {};
  const auto when_compared = [](const auto& keyed) { return last_compared(keyed.second); };
  const Chart& oldest = std::ranges::min_element(uncompared_, {}, when_compared)->second;
  return {fmt::format("whether {} changed at the source, which {}: the oldest copy, of {}, is {}",
                      count_of(uncompared_.size(), "cached chart"),
                      puller_.helm.empty() ? "`charts pull` asks" : "did not answer or refused", oldest.str(),
                      age_of(last_compared(oldest)))};
}

const fs::path& Library::require(const Chart& chart) const {
  return located_.get(chart.key(), [&] {
    if (kind_ == Kind::upstream) return require_upstream(chart);
    fs::path found = find(chart);
    if (found.empty()) {
      const std::string wanted =
          kind_ == Kind::stand_ins ? chart.name + "/" : fmt::format("{}-{}/ or .tgz", chart.name, chart.version);
      cannot_run("chart-unavailable",
                 fmt::format("{} is not in {}; add {} there, give --charts upstream, or list it under the policy's "
                             "`exclusions`",
                             chart.str(), folder_.string(), wanted),
                 chart.where);
    }
    return found;
  });
}

void use_local_charts(const Library& library, const bundle::Plan& plan, const fs::path& folder) {
  for (std::size_t i = 0; i < plan.releases.size(); ++i) {
    if (!plan.releases[i]->is_upstream()) continue;
    const Chart chart = Chart::of(plan.releases[i]->component->ref);
    write_file(folder / bundle::numbered_folder(plan, i) / "upstream.env",
               fmt::format("CHART={}\nREPO=''\nVERSION={}\n", shell_quote(library.require(chart).native()),
                           shell_quote(chart.version)));
  }
}

}  // namespace aicr::helm
