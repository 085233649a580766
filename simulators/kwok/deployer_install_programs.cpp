#include "simulators/kwok/deployer_install_programs.h"

#include <algorithm>

#include "harness/support/yaml/reader.h"
#include "harness/support/yaml/writer.h"

namespace aicr::kwok {
namespace {

// The object with which a user points Flux at the bundle.
constexpr std::string_view flux_kustomization = R"(apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: bundle, namespace: flux-system}
spec: {interval: 10m, path: ./, prune: true, sourceRef: {kind: GitRepository, name: bundle}}
)";

// "gpu after certs, nfd".
std::string waiting(const std::string& release, Strings awaited) {
  sort_unique(awaited);
  return awaited.empty() ? release : fmt::format("{} after {}", release, join(awaited, ", "));
}

// Both are lists of phrases.
void require_same_reading(std::string_view file, std::string_view program, const Strings& theirs, const Strings& own) {
  const auto [their, our] = std::mismatch(theirs.begin(), theirs.end(), own.begin(), own.end());
  if (their == theirs.end() && our == own.end()) return;
  order::not_understood(file, fmt::format("says '{}' to {} and '{}' to the harness",
                                          their == theirs.end() ? "" : *their, program, our == own.end() ? "" : *our));
}

// A table for each file, whose rows are GROUP NAMESPACE/RELEASE DEPENDENCIES.
Strings groups_in(const std::string& tables) {
  std::vector<Strings> groups;
  std::string last;
  for (const std::string& line : split_lines(tables)) {
    const Strings words = split_words(line);
    if (words.size() < 2) continue;
    if (words.front() != last && parse_integer(words.front())) groups.emplace_back();
    if (parse_integer(words.front())) groups.back().emplace_back(after_last(words[1], '/'));
    last = words.front();
  }
  Strings phrases;
  for (Strings& group : groups) {
    sort_unique(group);
    phrases.push_back(join(group, ", "));
  }
  return phrases;
}

// With no repository left, helmfile has nothing to download.
Value with_local_charts(const Value& document, const order::Rollout& rollout, const std::vector<fs::path>& charts,
                        std::chrono::seconds patience) {
  Values releases;
  for (const Value& release : document["releases"].items()) {
    for (std::size_t i = 0; i < charts.size(); ++i) {
      if (rollout.steps()[i].name() != release["name"].text()) continue;
      releases.push_back(release.with("chart", charts[i].native())
                             .without("version")
                             .with("timeout", Value::integer(patience.count())));
    }
  }
  return document.without("repositories").with("releases", Value::list(std::move(releases)));
}

}  // namespace

void require_flux_agrees(cluster::Cluster& cluster, const DeployerInstall& install, const order::Rollout& rollout) {
  const fs::path pointer = install.folder / "flux-kustomization.yaml";
  write_file(pointer, flux_kustomization);
  const process::Result built = cluster.run(
      {tools::require("flux", install.log),
       {"build", "kustomization", "bundle", "--dry-run", "--path", install.folder, "--kustomization-file", pointer}});
  if (!built.ok()) order::not_understood("kustomization.yaml", "does not build: flux " + built.failure());
  Strings theirs;
  for (const Value& object : yaml::read_documents(make_source("flux build", built.out))) {
    if (object["kind"].text() != "HelmRelease") continue;
    Strings awaited;
    for (const Value& other : object["spec"]["dependsOn"].items()) awaited.push_back(other["name"].text());
    theirs.push_back(waiting(object["metadata"]["name"].text(), awaited));
  }
  Strings own;
  for (const order::Step& step : rollout.steps()) {
    Strings awaited;
    for (const std::size_t other : step.after) awaited.push_back(rollout.steps()[other].name());
    own.push_back(waiting(step.name(), awaited));
  }
  sort_unique(theirs);
  sort_unique(own);
  require_same_reading("kustomization.yaml", "the flux CLI", theirs, own);
}

Helmfile::Helmfile(cluster::Cluster& cluster, const DeployerInstall& install, const bundle::Files& files,
                   const order::Rollout& rollout, const std::vector<fs::path>& charts)
    : program_(tools::require("helmfile", install.log)),
      helm_(install.renderer.helm().program()),
      folder_(install.folder) {
  for (const bundle::File& file : files) {
    if (contains(file.path, "/") || !file.wiring["releases"].is_list()) continue;
    write_file(folder_ / file.path, yaml::to_yaml(with_local_charts(file.wiring, rollout, charts, install.patience)));
  }
  const process::Result shown = cluster.run(command({"show-dag"}));
  if (!shown.ok()) order::not_understood("helmfile.yaml", "does not load: helmfile " + shown.failure());
  Strings own;
  for (Strings wave : rollout.waves()) {
    sort_unique(wave);
    own.push_back(join(wave, ", "));
  }
  require_same_reading("helmfile.yaml", "helmfile", groups_in(shown.out), own);
}

process::Command Helmfile::sync_command(const order::Step& step) const {
  return command({"--selector", "name=" + step.name(), "sync", "--skip-needs"});
}

process::Command Helmfile::command(Strings arguments) const {
  append(arguments, {"--helm-binary", helm_, "--skip-deps", "--skip-refresh", "--no-color"});
  return {.program = program_,
          .arguments = std::move(arguments),
          .environment = {{"HELMFILE_UPGRADE_NOTICE_DISABLED", "true"}, {"HELMFILE_CACHE_HOME", folder_ / ".cache"}},
          .directory = folder_};
}

}  // namespace aicr::kwok
