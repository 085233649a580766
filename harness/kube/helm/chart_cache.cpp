#include "harness/kube/helm/chart_cache.h"

#include <ctime>

#include "harness/kube/helm/logins.h"
#include "harness/kube/helm/sources.h"
#include "harness/support/base/activity.h"
#include "harness/support/base/hash.h"
#include "harness/support/cache/disk_cache.h"
#include "harness/support/process/run_folder.h"
#include "harness/support/yaml/json.h"

namespace aicr::helm {
namespace {

constexpr std::string_view outdated = "outdated";

// Two repositories may hold different charts of one name.
fs::path cache_path_of(const Chart& chart) {
  return cached_charts_folder() / sha256_hex(chart.source).substr(0, 12) /
         fmt::format("{}-{}.tgz", chart.name, chart.version);
}

// For each chart a time, or `outdated`.
DiskCache comparisons() { return DiskCache::of_raw_output("compared"); }

bool is_loopback(std::string_view url) {
  return url.starts_with("oci://127.0.0.1:") || url.starts_with("oci://localhost:");
}

// The arguments of each run of helm. With --repo it would use neither the password nor the certificates of a
// repository that was added.
std::vector<Strings> pull_steps(const Chart& chart, const std::string& added_name, const fs::path& destination) {
  Strings pull{"pull", "--version", chart.version, "--destination", destination};
  if (is_loopback(chart.source)) pull.emplace_back("--plain-http");
  if (chart.source.starts_with("oci://")) {
    append(pull, {"--", fmt::format("{}/{}", without_suffix(chart.source, "/"), chart.name)});
  } else if (added_name.empty()) {
    append(pull, {"--repo", chart.source, "--", chart.name});
  } else {
    append(pull, {"--", added_name + "/" + chart.name});
    return {{"repo", "update"}, pull};
  }
  return {pull};
}

bool says_any(const process::Result& result, const Strings& phrases) {
  const std::string said = lower(result.out + result.err);
  return std::ranges::any_of(phrases, [&](const std::string& phrase) { return contains(said, phrase); });
}

bool is_refused(const process::Result& result) {
  return says_any(result, {"unauthorized", "forbidden", "denied", "credential"});
}

process::Result run_patiently(const process::Command& command, const Chart& chart, const http::Patience& patience) {
  for (http::Backoff backoff(patience);;) {
    process::Result result = process::run(command);
    if (result.ok()) return result;
    if (says_any(result, {"too many requests", "toomanyrequests"})) {
      if (!backoff.pause_for_rate_limit(chart.source)) return result;
    } else if (is_refused(result) || says_any(result, {"not found", "x509"}) || !backoff.pause_after_failure()) {
      return result;
    }
  }
}

std::string pull_failure(const Chart& chart, process::Result result) {
  const char* login = chart.source.starts_with("oci://") ? "helm registry login" : "helm repo add";
  const std::string advice =
      is_refused(result) ? fmt::format("log in with `{}`", login) : "check the pin and the network";
  // `helm repo update` gives its reason on standard output.
  if (contains(result.out, "Unable to get an update")) result.err = split_lines(trim(result.out)).back();
  return fmt::format("helm {}; {}", result.failure(), advice);
}

// Why it failed; empty if it did not.
std::string download(const Chart& chart, const fs::path& helm, const http::Patience& patience) {
  const activity::Progress progress("pulling " + chart.str());
  const process::RunFolder scratch;
  const fs::path downloads = scratch.path() / "downloads";
  fs::create_directories(downloads);
  // Helm wants the cached index of every repository that it knows, so it gets a list and a cache of its own.
  const Value added = added_repository(chart.source);
  const std::string added_name = added.exists() ? "source" : "";
  const fs::path repositories = scratch.path() / "repositories.yaml";
  if (added.exists()) {
    const Value list = Value::map({{"repositories", Value::list({added.with("name", added_name)})}});
    write_file(repositories, yaml::to_json(list), Access::owner_only);
  }
  const std::map<std::string, std::string> environment{{"KUBECONFIG", "/dev/null"},
                                                       {"HELM_REPOSITORY_CONFIG", repositories},
                                                       {"HELM_CACHE_HOME", scratch.path()},
                                                       {"HELM_REPOSITORY_CACHE", ""},
                                                       {"HELM_CONTENT_CACHE", ""}};

  for (const Strings& arguments : pull_steps(chart, added_name, downloads)) {
    const process::Result result = run_patiently(scratch.mark({helm, arguments, environment}), chart, patience);
    if (!result.ok()) return pull_failure(chart, result);
  }
  const Strings archives = list_folder(downloads);
  if (archives.size() != 1) return "helm left no archive; check the pin";
  const fs::path archive = cache_path_of(chart);
  fs::create_directories(archive.parent_path());
  record_download(archive, downloads / archives.front());
  fs::rename(downloads / archives.front(), archive);
  return "";
}

bool refresh_now(const Chart& chart, const Puller& puller) {
  const fs::path cached = cached_archive(chart);
  const Comparison comparison = cached.empty() ? Comparison::differs : compare_with_source(chart, cached);
  if (comparison == Comparison::no_answer) return false;

  if (comparison != Comparison::same) {
    const bool may_serve = comparison == Comparison::only_helm_can_tell;
    const std::string old_digest = cached.empty() ? "" : archive_digest(cached);
    const std::string failure = download(chart, puller.helm, {.tries = may_serve ? 1 : 3, .on_wait = puller.log});
    if (!failure.empty() && may_serve) return false;
    if (!failure.empty()) {
      // The archive stays, since it may be the last one anywhere.
      if (!cached.empty()) comparisons().put(chart.key(), outdated);
      const fs::path kept = cache_path_of(chart);
      cannot_run("chart-unavailable",
                 fmt::format("cannot pull {} from {}: {}, or give --charts DIR, or list it under the policy's "
                             "`exclusions`{}",
                             chart.str(), chart.source, failure,
                             is_as_downloaded(kept) ? ". What it had before is still in " + kept.string() : ""),
                 chart.where);
    }
    if (puller.log && !cached.empty() && archive_digest(cached) != old_digest)
      puller.log(fmt::format("{} has published {} again, with other content", chart.source, chart.str()));
  }
  comparisons().put(chart.key(), std::to_string(std::time(nullptr)));
  return true;
}

}  // namespace

fs::path cached_charts_folder() { return cache_folder() / "charts"; }

fs::path cached_archive(const Chart& chart) {
  const fs::path archive = cache_path_of(chart);
  const bool can_serve = is_as_downloaded(archive) && comparisons().get(chart.key()) != outdated;
  return can_serve && mark_used(archive) ? archive : fs::path();
}

std::optional<std::time_t> last_compared(const Chart& chart) {
  return parse_integer(comparisons().get(chart.key()).value_or(""));
}

Comparison compare_with_source(const Chart& chart, const fs::path& archive) {
  std::optional<std::string> digest;
  try {
    digest = published_digest(chart.source, chart.name, chart.version);
  } catch (const http::NoAnswer&) {
    return Comparison::no_answer;
  } catch (const Error&) {
    return Comparison::only_helm_can_tell;
  }
  if (!digest) return Comparison::withdrawn;
  if (digest->empty()) return Comparison::only_helm_can_tell;
  return *digest == archive_digest(archive) ? Comparison::same : Comparison::differs;
}

bool refresh_archive(const Chart& chart, const Puller& puller) {
  // The trees that a run compares must get the same archive.
  static Memo<std::string, bool> refreshed;
  try {
    return refreshed.get(cache_path_of(chart), [&] { return refresh_now(chart, puller); });
  } catch (const Error& error) {
    if (error.finding().code != "chart-unavailable") throw;
    cannot_run("chart-unavailable", error.what(), chart.where);  // At this tree's own pin.
  }
}

}  // namespace aicr::helm
