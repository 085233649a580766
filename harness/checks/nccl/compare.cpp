#include "harness/checks/nccl/compare.h"

#include <algorithm>
#include <map>

#include "harness/support/base/wording.h"
#include "harness/support/yaml/layout.h"
#include "harness/support/yaml/reader.h"
#include "harness/support/yaml/schema.h"
#include "harness/support/yaml/writer.h"

namespace aicr::nccl {
namespace {

constexpr std::string_view baseline_kind = "NcclBaseline";
// Sound pairs differ by a tenth or so with their place in the network.
constexpr double slow_fraction = 0.75;

struct Pair {
  Strings hosts;
  double figure;  // 0 if the run did not finish.
  Location where;
};

// Pairs whose figures are comparable, by collective, ranks and size.
std::map<std::string, std::vector<Pair>> pairs_in(const std::vector<Log>& logs) {
  std::map<std::string, std::vector<Pair>> groups;
  for (const Log& log : logs) {
    for (const Run& run : log.runs) {
      const Strings hosts = run.hosts();
      if (hosts.size() != 2) continue;
      const std::string kind = fmt::format("{} on {} up to {}", run.collective_text(),
                                           count_of(run.devices.size(), "rank"), size_text(run.last_size_due));
      groups[kind].push_back({hosts, run.complete() ? run.figure() : 0, log.at(run.line)});
    }
  }
  return groups;
}

std::vector<SlowNode> slow_nodes_among(const std::string& kind, const std::vector<Pair>& pairs) {
  std::map<std::string, double> best;
  double best_of_all = 0;
  for (const Pair& pair : pairs) {
    for (const std::string& host : pair.hosts) best[host] = std::max(best[host], pair.figure);
    best_of_all = std::max(best_of_all, pair.figure);
  }
  const auto is_fast = [&](const std::string& host) { return best[host] >= slow_fraction * best_of_all; };
  std::vector<SlowNode> slow;
  for (const auto& [host, figure] : best) {
    if (is_fast(host)) continue;
    Strings fast_partners;
    Location where;
    for (const Pair& pair : pairs) {
      const std::string& partner = pair.hosts[pair.hosts[0] == host ? 1 : 0];
      if (!has(pair.hosts, host) || !is_fast(partner)) continue;
      add_once(fast_partners, partner);
      where = pair.where;
    }
    if (fast_partners.empty()) continue;
    const std::string best_figure = figure > 0 ? fmt::format("gives at most {:.2f} GB/s", figure) : "never finishes";
    slow.push_back({host,
                    {.code = "nccl-slow-node",
                     .severity = Severity::warning,
                     .where = where,
                     .message = fmt::format("{} is the slow node: with {} it {} in {}, where other pairs reach {:.2f}",
                                            host, some_of(fast_partners), best_figure, kind, best_of_all),
                     .subject = host,
                     .advice = fast_partners.size() > 1 ? "check its NICs and cables"
                                                        : "pair it with another node to rule out that one link"}});
  }
  return slow;
}

}  // namespace

double median_of(std::vector<double> figures) {
  if (figures.empty()) return 0;
  std::sort(figures.begin(), figures.end());
  return (figures[(figures.size() - 1) / 2] + figures[figures.size() / 2]) / 2;
}

std::string shape_of(const Run& run) {
  Strings parts{run.collective_text()};
  if (!run.devices.empty())
    append(parts, {count_of(run.devices.size(), "rank") + " on " + count_of(run.hosts().size(), "node"), run.gpu()});
  if (run.groups() > 1) parts.push_back(fmt::format("split into {} groups", run.groups()));
  if (!run.rows.empty() && !run.is_second_hand) parts.push_back(size_text(run.largest()->size));
  return join(parts, ", ");
}

Baseline read_baseline(const fs::path& path) {
  static const Value schema = yaml::read_text("file: {apiVersion: text, kind: text, busbw!: {'*': {'*': number}}}");
  const Value document = yaml::read_document(read_source(path));
  yaml::require_header(document, baseline_kind);
  return yaml::conform_strictly(document, schema, "file")["busbw"];
}

Baseline with_figures(const Baseline& earlier, const Judgements& judgements) {
  std::map<std::pair<std::string, std::string>, std::vector<double>> figures;
  for (const Judgement& one : judgements) {
    if (one.verdict == Verdict::passed)
      figures[{one.requirement->name, shape_of(*one.run)}].push_back(one.run->figure());
  }
  Baseline baseline = earlier;
  for (const auto& [key, all] : figures)
    baseline = baseline.with(key.first, baseline[key.first].with(key.second, Value::real(median_of(all))));
  return baseline;
}

void write_baseline(const fs::path& path, const Baseline& baseline) {
  const Value document =
      Value::map({{"apiVersion", yaml::own_api_version}, {"kind", baseline_kind}, {"busbw", baseline}});
  write_output(path, yaml::stored_preamble(path) + yaml::to_yaml(document));
}

std::optional<Finding> drop_under(const Judgement& one, double earlier, double allowed_percent, std::string_view called,
                                  std::string_view origin) {
  const double drop = earlier > 0 ? 100 * (1 - one.run->figure() / earlier) : 0;
  if (drop <= allowed_percent + 1e-9) return std::nullopt;
  return Finding{.code = "nccl-regression",
                 .where = one.log->at(one.run->largest()->line),
                 .message = fmt::format("{:.2f} GB/s is {:.1f}% under the {} of {:.2f}{}, and {:g}% is allowed",
                                        one.run->figure(), drop, called, earlier, origin, allowed_percent)};
}

Findings find_regressions(const Judgements& judgements, const Baseline& baseline, double drop_percent) {
  Findings findings;
  for (const Judgement& one : judgements) {
    if (one.verdict != Verdict::passed) continue;
    const std::string shape = shape_of(*one.run);
    const Value& earlier = baseline[one.requirement->name][shape];
    if (earlier.as_real() <= 0) {
      findings.push_back({"nccl-no-baseline", Severity::error, one.log->at(one.run->largest()->line),
                          fmt::format("the baseline has no figure for {} under '{}'; add one with --save-baseline",
                                      shape, one.requirement->name)});
    } else if (std::optional<Finding> drop = drop_under(one, earlier.as_real(), drop_percent)) {
      drop->message += "; find what changed, or accept it as the new baseline";
      findings.push_back(std::move(*drop));
    }
  }
  return findings;
}

std::vector<SlowNode> find_slow_nodes(const std::vector<Log>& logs) {
  std::vector<SlowNode> all;
  for (const auto& [kind, pairs] : pairs_in(logs)) {
    for (SlowNode& node : slow_nodes_among(kind, pairs)) {
      if (std::none_of(all.begin(), all.end(), [&](const SlowNode& known) { return known.host == node.host; }))
        all.push_back(std::move(node));
    }
  }
  return all;
}

}  // namespace aicr::nccl
