#include "harness/checks/charts/pull.h"

#include "harness/kube/helm/chart_cache.h"
#include "harness/support/base/parallel.h"
#include "harness/support/base/wording.h"

namespace aicr::charts {
namespace {

struct Pulled {
  bool is_at_hand = true;
  bool downloaded = false;
  Findings findings{};
};

struct Fetcher {
  const tree::Catalog& catalog;
  const helm::Library& upstream;
  const helm::Library& destination;  // The same, or that of `folder`.
  const fs::path& folder;
  const tools::Log& log;

  Pulled pull(const helm::Chart& chart) const {
    if (const fs::path own = folder.empty() ? fs::path() : destination.find(chart); !own.empty()) {
      helm::require_registry_digest(catalog, chart, own);
      return {.findings = compare_own_copy(chart, own)};
    }
    const fs::path cached = upstream.find(chart);
    const std::string old_digest = cached.empty() ? "" : helm::archive_digest(cached);
    try {
      const fs::path& archive = upstream.require(chart);
      helm::require_registry_digest(catalog, chart, archive);
      const bool downloaded = helm::archive_digest(archive) != old_digest;
      if (downloaded) log(fmt::format("pulled {} from {}", chart.str(), chart.source));
      if (!folder.empty()) write_file(folder / archive.filename(), read_file(archive, fs::file_size(archive)));
      return {.downloaded = downloaded};
    } catch (const Error& error) {
      if (error.finding().code != "chart-unavailable") throw;
      return {.is_at_hand = false, .findings = error.findings()};
    }
  }

  // It may have been packed by hand, so it is never replaced.
  static Findings compare_own_copy(const helm::Chart& chart, const fs::path& copy) {
    if (!is_file(copy)) return {};
    const helm::Comparison comparison = helm::compare_with_source(chart, copy);
    const bool is_withdrawn = comparison == helm::Comparison::withdrawn;
    if (!is_withdrawn && comparison != helm::Comparison::differs) return {};
    return {{.code = "chart-unavailable",
             .severity = Severity::warning,
             .where = chart.where,
             .message = fmt::format("{} is not what {} publishes: it has {} {}", copy.filename().string(), chart.source,
                                    is_withdrawn ? "no" : "another", chart.str()),
             .subject = chart.str(),
             .advice = is_withdrawn ? "pin a release that it has" : "delete that file, and pull again"}};
  }
};

}  // namespace

verdict::Result pull_charts(const install::Workspace& workspace, const fs::path& helm, const fs::path& folder,
                            const tools::Log& log) {
  resolve::Matrix wanted = workspace.matrix();
  std::erase_if(wanted.routes,
                [&](const resolve::Route& route) { return workspace.policy().exclusion_for(route) != nullptr; });
  const std::vector<helm::Chart> pinned = helm::pinned_charts(wanted);
  std::error_code reported_next;
  if (!folder.empty()) fs::create_directories(folder, reported_next);
  const helm::Library upstream("upstream", {}, {helm, log});
  const helm::Library destination(folder.empty() ? "upstream" : folder.string(), workspace.paths().checkout(), {});
  upstream.ask_sources(pinned);
  const Fetcher fetcher{
      .catalog = workspace.catalog(), .upstream = upstream, .destination = destination, .folder = folder, .log = log};

  verdict::Result result{.check = "charts",
                         .findings = as_gaps(workspace.matrix().faults()),
                         .basis = {upstream.describe()},
                         .needs_sound_tree = true,
                         .extra = {{"chartsUsed", upstream.describe()}}};
  result.left_out = workspace.left_out();
  std::size_t downloaded = 0;
  for (const Pulled& each : parallel_map(pinned, [&](const helm::Chart& chart) { return fetcher.pull(chart); })) {
    if (each.downloaded) ++downloaded;
    if (each.is_at_hand) ++result.examined;
    append(result.findings, each.findings);
  }
  result.not_covered = upstream.uncompared();
  const fs::path place = folder.empty() ? helm::cached_charts_folder() : folder;
  result.summary = fmt::format("{} of {} in {}; pulled {} now", result.examined,
                               count_of(pinned.size(), "upstream chart"), place.string(), downloaded);
  result.counts = {{"charts", Value::count(pinned.size())}, {"pulled", Value::count(downloaded)}};
  return result;
}

}  // namespace aicr::charts
