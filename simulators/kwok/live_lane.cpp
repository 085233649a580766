#include "simulators/kwok/live_lane.h"

#include <algorithm>
#include <future>

#include "harness/support/base/activity.h"
#include "harness/support/base/parallel.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/json.h"
#include "simulators/kwok/live_deployer.h"
#include "simulators/kwok/live_evidence.h"

namespace aicr::kwok {
namespace {

class LiveLane {
 public:
  LiveLane(const std::vector<const Stack*>& stacks, const LiveSettings& settings)
      : stacks_(stacks),
        settings_(settings),
        tools_(yaml::to_json(Value::list(
            {versions_of(settings.programs), is_gitops(settings.deployer) ? images_of_deployer(settings) : Value()}))),
        plans_(parallel_map(stacks, [&](const Stack* stack) {
          return plan_live(*stack, {*settings.images, settings.deployer});
        })) {}

  LiveLaneResult run(std::size_t clusters, bool reuse_evidence) {
    if (reuse_evidence) recall();
    const std::vector<LiveStack> runs = choose_runs();
    std::atomic<std::size_t> taken = 0;
    activity::Progress progress("running controllers", runs.size());
    const auto take_runs = [&] {
      for (std::size_t next = taken++; next < runs.size(); next = taken++) {
        if (settings_.log)
          settings_.log(fmt::format("[{}/{}] running {} of {}", next + 1, runs.size(),
                                    some_of(runs[next].installs(), 6), runs[next].stack.name));
        perform(runs[next]);
        progress.advance();
      }
    };
    std::vector<std::future<void>> threads;
    while (threads.size() < std::min(clusters, runs.size()))
      threads.push_back(std::async(std::launch::async, take_runs));
    for (std::future<void>& thread : threads) thread.get();

    LiveLaneResult result{.runs = runs.size()};
    for (std::size_t i = 0; i < stacks_.size(); ++i) result.outcomes[stacks_[i]] = outcome_of(plans_[i]);
    return result;
  }

 private:
  void recall() {
    for (const LivePlan& plan : plans_) {
      for (const LiveComponent& component : plan.components) {
        if (shown_.contains(component.key)) continue;
        if (const Value stored = store_.get(tools_ + component.key); stored.exists()) shown_[component.key] = {stored};
      }
    }
  }

  // Again and again, the stack that has the most inputs that no run has yet.
  std::vector<LiveStack> choose_runs() const {
    std::vector<LiveStack> runs;
    std::set<std::string> covered;
    while (true) {
      std::optional<LiveStack> best;
      for (std::size_t i = 0; i < stacks_.size(); ++i) {
        LiveStack each{*stacks_[i], plans_[i], {}};
        for (const LiveComponent& component : plans_[i].components) {
          if (!shown_.contains(component.key) && !covered.contains(component.key)) each.judged.push_back(&component);
        }
        if (each.judged.size() > (best ? best->judged.size() : 0)) best.emplace(std::move(each));
      }
      if (!best) return runs;
      for (const LiveComponent* component : best->judged) covered.insert(component->key);
      runs.push_back(std::move(*best));
    }
  }

  void perform(const LiveStack& live) {
    std::map<std::string, Value> evidence;
    Findings gaps;
    try {
      require_time(settings_.deadline);
      LiveSettings quiet = settings_;
      if (stacks_.size() > 1) quiet.log = nullptr;
      LiveCluster cluster(quiet, {&live});
      evidence = observe_components(cluster, live, deploy(cluster, live, live.installs()));
    } catch (const Error& error) {
      process::throw_if_interrupted();
      if (error.kind() == Error::Kind::bad_input && error.finding().code != bundle::unsupported_by_deployer) throw;
      gaps = error.gaps();
    }
    const std::lock_guard<std::mutex> lock(mutex_);
    for (const LiveComponent* component : live.judged) {
      const Value& own = evidence[component->name];
      shown_[component->key] = {own, gaps};
      if (own.exists() && is_worth_keeping(own)) store_.put(component->name, tools_ + component->key, own);
    }
  }

  LiveOutcome outcome_of(const LivePlan& plan) const {
    Values parts{evidence_of_plan(plan)};
    Findings gaps = plan.gaps;
    for (const LiveComponent& component : plan.components) {
      parts.push_back(shown_.at(component.key).evidence);
      append(gaps, shown_.at(component.key).gaps);
    }
    return {merged_evidence(parts), std::move(gaps)};
  }

  const std::vector<const Stack*>& stacks_;
  const LiveSettings& settings_;
  std::string tools_;
  std::vector<LivePlan> plans_;
  evidence::Store store_{"live"};
  std::mutex mutex_;
  std::map<std::string, LiveOutcome> shown_;  // By the key of a component.
};

}  // namespace

fs::path require_sandbox(const tools::Log& log) {
  fs::path bwrap = tools::require("bwrap", log);
  sandbox::require_sandbox(bwrap);
  return bwrap;
}

bool is_worth_keeping(const Value& evidence) {
  const auto may_be_of_time = [](const Value& problem) { return is_error(kube::object_finding_from(problem)); };
  return evidence["health"].size() == 0 && std::ranges::none_of(evidence["problems"].items(), may_be_of_time);
}

LiveLaneResult run_live_lane(const std::vector<const Stack*>& stacks, const LiveSettings& settings,
                             std::size_t clusters, bool reuse_evidence) {
  const process::CleanupOnInterrupt cleanup;
  return LiveLane(stacks, settings).run(clusters, reuse_evidence);
}

}  // namespace aicr::kwok
