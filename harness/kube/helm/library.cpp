#include "harness/kube/helm/library.h"

#include "harness/recipe/bundle/bundle.h"
#include "harness/support/base/hash.h"
#include "harness/support/cache/disk_cache.h"
#include "harness/support/process/run_folder.h"

namespace aicr::helm {
namespace {

constexpr int pull_attempts = 3;

bool is_loopback(std::string_view url) {
  return url.starts_with("oci://127.0.0.1:") || url.starts_with("oci://localhost:");
}

Strings pull_arguments(const Chart& chart, const fs::path& destination) {
  Strings arguments{"pull", "--version", chart.version, "--destination", destination};
  if (is_loopback(chart.source)) arguments.emplace_back("--plain-http");
  if (chart.source.starts_with("oci://")) {
    append(arguments, {"--", fmt::format("{}/{}", without_suffix(chart.source, "/"), chart.name)});
  } else {
    append(arguments, {"--repo", chart.source, "--", chart.name});
  }
  return arguments;
}

std::string archive_digest(const fs::path& archive) { return sha256_hex(read_file(archive, fs::file_size(archive))); }

}  // namespace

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

Library::Library(const std::string& choice, const fs::path& project, fs::path helm) : helm_(std::move(helm)) {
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

// Two repositories may hold different charts of one name.
fs::path Library::folder_of(const Chart& chart) const {
  return kind_ == Kind::upstream ? cache_folder() / "charts" / sha256_hex(chart.source).substr(0, 12)
                                 : fs::absolute(folder_);
}

fs::path Library::find(const Chart& chart) const {
  if (contains(chart.name + chart.version, "/") || !is_plain_file_name(chart.name)) {
    fail("bad-name", chart.where, fmt::format("'{}' cannot be a chart's name and version; correct them", chart.str()));
  }
  const fs::path earlier = earlier_folder_.empty() ? fs::path() : find_in(fs::absolute(earlier_folder_), chart);
  return earlier.empty() ? find_in(folder_of(chart), chart) : earlier;
}

fs::path Library::find_in(const fs::path& folder, const Chart& chart) const {
  const std::string bare(without_prefix(chart.version, "v"));
  // A stand-in serves every version of its chart.
  for (const std::string& suffix : kind_ == Kind::stand_ins ? Strings{"-" + chart.version, ""}
                                                            : Strings{"-" + chart.version, "-" + bare, "-v" + bare}) {
    fs::path stem = folder / (chart.name + suffix);
    if (is_file(stem / "Chart.yaml")) return stem;
    stem += ".tgz";
    if (is_file(stem) && (kind_ != Kind::upstream || (is_as_downloaded(stem) && mark_used(stem)))) return stem;
  }
  return {};
}

void Library::pull(const Chart& chart) const {
  const process::RunFolder scratch;
  const fs::path downloads = scratch.path() / "downloads";
  fs::create_directories(downloads);
  const process::Command command = scratch.mark(
      {helm_, pull_arguments(chart, downloads), {{"KUBECONFIG", "/dev/null"}, {"HELM_CACHE_HOME", scratch.path()}}});
  process::Result result = process::run(command);
  for (int attempt = 1; !result.ok() && attempt < pull_attempts; ++attempt) {
    process::pause_for(std::chrono::milliseconds(500) * attempt * attempt);
    result = process::run(command);
  }
  const Strings archives = list_folder(downloads);
  if (!result.ok() || archives.size() != 1) {
    cannot_run("chart-unavailable",
               fmt::format("cannot pull {} from {}: helm {}; check the pin and the network, or give --charts DIR",
                           chart.str(), chart.source, result.failure()),
               chart.where);
  }
  fs::create_directories(folder_of(chart));
  const fs::path archive = folder_of(chart) / fmt::format("{}-{}.tgz", chart.name, chart.version);
  record_download(archive, downloads / archives.front());
  fs::rename(downloads / archives.front(), archive);
}

const fs::path& Library::require(const Chart& chart) const {
  return located_.get(chart.source + " " + chart.str(), [&] {
    fs::path found = find(chart);
    if (found.empty() && kind_ == Kind::upstream) {
      pull(chart);
      found = find(chart);
    }
    if (found.empty()) {
      const std::string wanted =
          kind_ == Kind::stand_ins ? chart.name + "/" : fmt::format("{}-{}/ or .tgz", chart.name, chart.version);
      cannot_run("chart-unavailable",
                 fmt::format("{} is not in {}; add {} there, or give --charts upstream", chart.str(), folder_.string(),
                             wanted),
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
