#include "harness/checks/charts/pull.h"

#include "harness/kube/helm/library.h"
#include "harness/support/base/parallel.h"
#include "harness/support/base/wording.h"

namespace aicr::charts {
namespace {

struct Pulled {
  bool downloaded = false;
  Findings failure{};
};

struct Puller {
  const tree::Catalog& catalog;
  const helm::Library& upstream;
  const helm::Library& destination;  // The same, or that of `folder`.
  const fs::path& folder;
  const tools::Log& log;

  Pulled pull(const helm::Chart& chart) const {
    if (const fs::path at_hand = destination.find(chart); !at_hand.empty()) {
      helm::require_registry_digest(catalog, chart, at_hand);
      return {};
    }
    const bool downloaded = upstream.find(chart).empty();
    try {
      const fs::path& archive = upstream.require(chart);
      helm::require_registry_digest(catalog, chart, archive);
      if (downloaded) log(fmt::format("pulled {} from {}", chart.str(), chart.source));
      if (!folder.empty()) write_file(folder / archive.filename(), read_file(archive, fs::file_size(archive)));
      return {.downloaded = downloaded};
    } catch (const Error& error) {
      if (error.finding().code != "chart-unavailable") throw;
      return {.failure = error.findings()};
    }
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
  const helm::Library upstream("upstream", {}, helm);
  const helm::Library destination(folder.empty() ? "upstream" : folder.string(), workspace.paths().checkout(), helm);
  const Puller puller{
      .catalog = workspace.catalog(), .upstream = upstream, .destination = destination, .folder = folder, .log = log};

  verdict::Result result{.check = "charts",
                         .findings = as_gaps(workspace.matrix().faults()),
                         .basis = {upstream.describe()},
                         .needs_sound_tree = true,
                         .extra = {{"chartsUsed", upstream.describe()}}};
  result.left_out = workspace.left_out();
  std::size_t downloaded = 0;
  for (const Pulled& each : parallel_map(pinned, [&](const helm::Chart& chart) { return puller.pull(chart); })) {
    if (each.downloaded) ++downloaded;
    if (each.failure.empty()) ++result.examined;
    append(result.findings, each.failure);
  }
  const fs::path place = folder.empty() ? cache_folder() / "charts" : folder;
  result.summary = fmt::format("{} of {} in {}; pulled {} now", result.examined,
                               count_of(pinned.size(), "upstream chart"), place.string(), downloaded);
  result.counts = {{"charts", Value::count(pinned.size())}, {"pulled", Value::count(downloaded)}};
  return result;
}

}  // namespace aicr::charts
