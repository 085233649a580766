#include "simulators/kwok/deployer_install.h"

#include <algorithm>
#include <set>

#include "harness/kube/order/hazards.h"
#include "harness/support/base/parallel.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/writer.h"
#include "simulators/kwok/control_plane.h"
#include "simulators/kwok/deployer_install_programs.h"

namespace aicr::kwok {
namespace {

using bundle::Deployer;
using Action = DeployerInstall::Action;

std::string basis_for(const Deployer& deployer) {
  if (deployer == Deployer::helm) return "installed by real helm in the order of deploy.sh";
  if (deployer == Deployer::helmfile)
    return "installed by real helmfile in the least favourable order; a dry run of helm stands in for helm-diff";
  if (deployer == Deployer::argocd)
    return "installed by real helm in the least favourable order of the sync waves; Argo CD's controller is modelled";
  return "installed by real helm in the least favourable order of dependsOn, as the flux CLI builds it; Flux's "
         "controllers are modelled, and releases keep aicr's names";
}

// Helm's or helmfile's last complaint, on one line.
std::string complaint_in(const process::Result& result) {
  const std::size_t start = result.err.rfind("Error:");
  if (start == std::string::npos) return result.failure();
  return shorten(split_lines(result.err.substr(start)).front(), 500);
}

class DeployerRun {
 public:
  DeployerRun(cluster::Cluster& cluster, const DeployerInstall& install)
      : cluster_(cluster),
        install_(install),
        files_(bundle::lay_out(install.plan, install.options, install.deployer)),
        rollout_(order::read_rollout(install.plan, files_, install.deployer)),
        steps_(rollout_.steps()) {
    for (order::Step& step : steps_) {
      step.helm_name = step.name();
      step.waits = step.waits && !has(install.unawaited, step.component().name);
      const bool is_taken = !install.takes || install.takes(*step.release, {});
      charts_.push_back(step.release->is_upstream() && is_taken
                            ? fs::absolute(install.renderer.library().require(helm::Chart::of(step.component().ref)))
                            : install.folder / step.folder);
    }
  }

  DeployerOutcome run() {
    outcome_.basis = {basis_for(install_.deployer)};
    write_files();
    if (install_.deployer == Deployer::flux) require_flux_agrees(cluster_, install_, rollout_);
    if (install_.deployer == Deployer::helmfile) helmfile_.emplace(cluster_, install_, files_, rollout_, charts_);
    for (const bundle::Release* release : rollout_.omitted()) fail_at(*release, "never installs", "its files omit it");
    if (!outcome_.problems.empty()) return outcome_;
    std::vector<std::size_t> order = rollout_.least_favourable_order(steps_at_risk());
    if (install_.action == Action::roll_back) std::ranges::reverse(order);
    for (const std::size_t step : order) {
      if (install_.takes && !install_.takes(*steps_[step].release, outcome_.problems)) continue;
      const bool is_in = compare_file_of(step) && install_step(step);
      if (!is_in && !install_.takes) break;
      if (is_in && install_.after_release) install_.after_release(*steps_[step].release);
    }
    return outcome_;
  }

 private:
  void write_files() const {
    for (const bundle::File& file : files_) {
      if (!stays_inside(file.path)) order::not_understood(file.path, "lies outside the bundle");
      write_file(install_.folder / file.path, file.text(), file.access);
    }
    for (const order::Step& step : steps_) {
      if (!step.templates.empty()) order::write_local_chart(step, install_.folder / step.folder);
    }
  }

  // No one order is the worst for every pair of releases, so those that need something from an unordered one go first.
  std::vector<std::size_t> steps_at_risk() const {
    if (install_.deployer == Deployer::helm) return {};  // It has only one order.
    std::vector<order::Contents> contents(steps_.size());
    parallel_for(steps_.size(), [&](std::size_t i) {
      contents[i] =
          order::contents_of(steps_[i], install_.deployer, install_.renderer.install(steps_[i], charts_[i]).objects);
    });
    std::vector<const order::Contents*> known;
    known.reserve(contents.size());
    for (const order::Contents& each : contents) known.push_back(&each);
    std::vector<order::Hazard> hazards =
        order::find_hazards(rollout_, known, {.service = install_.plan.recipe.criteria["service"].text()});
    std::stable_sort(hazards.begin(), hazards.end(),
                     [](const auto& a, const auto& b) { return a.severity < b.severity; });
    std::vector<std::size_t> at_risk;
    for (const order::Hazard& hazard : hazards) {
      if (hazard.kind == order::Hazard::Kind::racing) at_risk.push_back(hazard.step);
      if (hazard.kind == order::Hazard::Kind::namespace_taken) at_risk.push_back(hazard.other);
    }
    return at_risk;
  }

  // helmfile compares every release of a file before it installs the first.
  bool compare_file_of(std::size_t next) {
    if (!compared_files_.insert(steps_[next].file_number).second) return true;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      if (!steps_[i].is_compared || steps_[i].file_number != steps_[next].file_number) continue;
      const process::Result result = run_program(helm_command(i, {"template", "--validate"}));
      if (!result.ok()) return fail_at(*steps_[i].release, "stopped while comparing", complaint_in(result));
    }
    return true;
  }

  bool install_step(std::size_t index) {
    const order::Step& step = steps_[index];
    outcome_.order.push_back(step.name());
    if (install_.log) install_.log(fmt::format("{}: installing {}", install_.deployer.name, step.name()));
    process::Result result = run_program(install_command(index));
    // As deploy.sh does, since a real webhook or a new CRD may need a moment.
    const auto may_pass_later = [&] {
      return contains(result.err, "failed calling webhook") || contains(result.err, "no matches for kind");
    };
    for (int pause = 1; !result.ok() && install_.action != Action::install && pause <= 8 && may_pass_later();
         pause *= 2) {
      process::pause_for(std::chrono::seconds(pause));
      result = run_program(install_command(index));
    }
    return result.ok() || fail_at(*step.release, "stopped at", complaint_in(result));
  }

  process::Command install_command(std::size_t index) const {
    const order::Step& step = steps_[index];
    if (helmfile_) return helmfile_->sync_command(step);
    if (step.release->is_direct())
      return {"bash", {install_.folder / step.folder / "install.sh"}, {{"AICR_OLM_CSV_INTERVAL", "1"}}};
    Strings arguments{install_.action == Action::install   ? "install"
                      : install_.action == Action::upgrade ? "upgrade"
                                                           : "rollback",
                      "--timeout", fmt::format("{}s", install_.patience.count())};
    if (step.waits) arguments.emplace_back("--wait");
    if (step.waits && step.waits_for_jobs) arguments.emplace_back("--wait-for-jobs");
    const fs::path& helm = install_.renderer.helm().program();
    // As the bundle's install.sh does.
    if (install_.action != Action::install && !versions_of({{"helm", helm}})["helm"].text().starts_with("3."))
      arguments.emplace_back("--force-conflicts");
    if (install_.action == Action::roll_back) {
      append(arguments, {"--namespace", step.target_namespace, "--", step.helm_name,
                         std::to_string(install_.revisions.at(step.helm_name))});
      return {helm, arguments};
    }
    if (install_.action == Action::upgrade) arguments.emplace_back("--install");
    if (step.creates_namespace) arguments.emplace_back("--create-namespace");
    // Argo CD applies over what it finds.
    if (install_.deployer == Deployer::argocd) arguments.emplace_back("--take-ownership");
    return helm_command(index, std::move(arguments));
  }

  process::Command helm_command(std::size_t index, Strings arguments) const {
    const order::Step& step = steps_[index];
    append(arguments, {"--namespace", step.target_namespace, "--values", "-", "--", step.helm_name, charts_[index]});
    return {.program = install_.renderer.helm().program(),
            .arguments = std::move(arguments),
            .input = yaml::to_yaml(step.values)};
  }

  process::Result run_program(process::Command command) const {
    // Hooks before and after the release each have the whole patience too.
    const process::Clock::duration longest = 4 * install_.patience + std::chrono::minutes(1);
    command.timeout = std::chrono::duration_cast<std::chrono::milliseconds>(
        std::min(longest, install_.deadline - process::Clock::now()));
    return cluster_.run(command);
  }

  bool fail_at(const bundle::Release& release, std::string_view action, std::string_view reason) {
    std::string what =
        fmt::format("{} {}: {}", action, release.name, replace_all(reason, install_.folder.native(), "."));
    outcome_.problems.push_back({.code = "deploy-failed",
                                 .component = release.component->name,
                                 .object = fmt::format("the {} bundle", install_.deployer.name),
                                 .what = std::move(what)});
    return false;
  }

  cluster::Cluster& cluster_;
  const DeployerInstall& install_;
  bundle::Files files_;
  order::Rollout rollout_;
  std::vector<order::Step> steps_;
  std::vector<fs::path> charts_;
  std::optional<Helmfile> helmfile_;
  std::set<std::size_t> compared_files_;
  DeployerOutcome outcome_;
};

}  // namespace

DeployerOutcome install_as_deployer(cluster::Cluster& cluster, const DeployerInstall& install) {
  return DeployerRun(cluster, install).run();
}

}  // namespace aicr::kwok
