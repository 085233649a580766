#include "simulators/kwok/run.h"

#include <algorithm>
#include <future>
#include <span>

#include "harness/recipe/bundle/bundle.h"
#include "harness/recipe/bundle/read.h"
#include "harness/support/base/activity.h"
#include "harness/support/base/parallel.h"
#include "harness/support/base/wording.h"
#include "harness/support/cache/disk_cache.h"
#include "harness/support/yaml/json.h"
#include "harness/verdict/codes/codes.h"
#include "harness/verdict/evidence/evidence.h"
#include "simulators/kwok/live_lane.h"
#include "simulators/kwok/results.h"

namespace aicr::kwok {
namespace {

std::string progress_line(const Work& work, const Simulation& simulation) {
  std::string line = work.front()->name;
  if (work.size() > 1) line += fmt::format(" and {} alike", work.size() - 1);
  if (!work.front()->kubernetes.empty()) line += " on Kubernetes " + work.front()->kubernetes;
  if (const std::string& scenario = work.front()->scenario->name; scenario != "default") line += " under " + scenario;
  return line + ": " + (simulation.cluster_faults.empty() ? count_of(simulation.pods(), "pod") : "could not run");
}

// What its key mostly rests on, so that the log can say what has changed.
Value named_inputs(const Stack& stack, const Value& tools) {
  Entries inputs{{"the scenario", stack.scenario->spec},
                 {"the operator models", stack.models->digest()},
                 {"the nodes", stack.bare.to_value()},
                 {"the bundle flags", stack.options == nullptr ? Value() : stack.options->flags},
                 {"the tools", tools}};
  for (const auto& [component, digest] : stack.component_digests) inputs.push_back({component, digest});
  return Value::map(std::move(inputs));
}

// With both lanes, the one recipe with the most releases of those whose charts all render.
std::vector<const Stack*> for_full_lane(const std::vector<Work>& work, const std::string& lane) {
  std::vector<const Stack*> all;
  for (const Work& alike : work) append(all, alike);
  if (lane == "fast" || lane == "live" || all.empty()) return {};
  if (lane == "full") return all;
  const auto rank = [](const Stack* stack) {
    return std::make_pair(stack->gaps.empty(), stack->plan->releases.size());
  };
  return {*std::max_element(all.begin(), all.end(), [&](const Stack* a, const Stack* b) { return rank(a) < rank(b); })};
}

std::size_t count_renders(const std::vector<Stack>& stacks) {
  install::InstalledComponents all;
  for (const Stack& stack : stacks) append(all, stack.components);
  return install::count_renderings(all);
}

class Runner {
 public:
  Runner(const Suite& suite, const RunOptions& options) : suite_(suite), options_(options) {}

  verdict::Result run(const std::vector<Stack>& stacks) {
    render_count_ = count_renders(stacks);
    const std::vector<Work> all = distinct_work(stacks);
    const std::vector<Work> work = shard_of(all, options_.shard, options_.shards);
    options_.log(fmt::format("{}: {}, {}", count_of(stacks.size(), "recipe"),
                             count_of(render_count_, "distinct render"),
                             count_of(all.size(), "distinct workload set")));
    for (const Stack& stack : stacks) {
      if (!stack.can_run() && options_.shard == 0)
        record({&stack}, options_.lane == "both" ? "fast" : options_.lane, {});
    }
    std::map<std::string, std::vector<Work>> by_version;
    for (const Work& alike : work) by_version[alike.front()->kubernetes].push_back(alike);
    for (const auto& [version, part] : by_version) {
      if (options_.lane == "live") {
        run_live(part, tools_for(version));
      } else if (options_.lane != "full") {
        run_fast(part, tools_for(version));
      }
    }
    for (const Stack* stack : for_full_lane(work, options_.lane)) run_full(*stack);
    verdict::Result result = result_of(work.size());
    install::InstalledComponents components;
    for (const Stack& stack : stacks) append(components, stack.components);
    result.names = install::object_names(components);
    if (options_.bundle.empty()) result.left_out = suite_.workspace().left_out();
    return result;
  }

 private:
  struct Tools {
    LaneSettings lanes;
    Value versions{};
    Findings gaps{};  // If they cannot be had.
  };

  const Tools& tools_for(const std::string& kubernetes) {
    const auto [slot, is_new] = tools_.try_emplace(kubernetes, Tools{options_.lanes});
    Tools& tools = slot->second;
    if (!is_new) return tools;
    try {
      tools.lanes.programs = require_programs(options_.log_installs, kubernetes);
    } catch (const Error& error) {
      if (kubernetes.empty()) throw;
      tools.gaps = error.gaps();
      return tools;
    }
    tools.versions = versions_of(tools.lanes.programs);
    // Any program may stand for a scheduler, so it has no version to ask for.
    for (const auto& [name, program] : options_.lanes.schedulers)
      tools.versions = tools.versions.with(name, program_digest(program));
    tools.lanes.placements = stored_answers(tools.versions);
    return tools;
  }

  struct Tried {
    const Stack* stack;
    Value evidence;
    Provenance provenance;
    bool is_reused = false;
  };

  verdict::RecipeResult result_of(const Tried& tried) const {
    const bool may_be_stored =
        options_.is_of_earlier_tree && !tried.provenance.key.empty() && tried.stack->gaps.empty();
    verdict::RecipeResult result =
        may_be_stored ? earlier_result(*tried.stack, tried.evidence, tried.provenance, suite_.workspace().paths())
                      : recipe_result(*tried.stack, tried.evidence, tried.provenance);
    result.fields = result.fields.with("reused", Value::boolean(tried.is_reused));
    if (tried.is_reused) result.basis.emplace_back("from stored evidence");
    return result;
  }

  verdict::Result result_of(std::size_t workload_sets) {
    const std::string charts = renderer_.library().describe();
    verdict::Result result = combine(parallel_map(tried_, [&](const Tried& each) { return result_of(each); }), charts);
    const std::size_t pods = count_pods(result);
    result.summary = result.recipes.empty()
                         ? "no recipe was selected, so nothing was tested"
                         : fmt::format("{} on simulated nodes, with {}", count_of(pods, "pod"), charts);

    if (options_.lane == "live") describe_live(result);
    if (reused_ > 0) {
      result.summary += fmt::format("; {} from stored evidence", count_of(reused_, "recipe"));
      result.basis.push_back(
          fmt::format("Stored evidence was reused for {}; --fresh runs them again", count_of(reused_, "recipe")));
    }
    result.counts = {{"recipes", Value::count(result.recipes.size())},
                     {"pods", Value::count(pods)},
                     {"renders", Value::count(render_count_)},
                     {"workloadSets", Value::count(workload_sets)},
                     {"reused", Value::count(reused_)},
                     {"workloadsScheduled", Value::count(asked_.workloads)},
                     {"setsScheduledWhole", Value::count(asked_.whole_sets)}};
    if (options_.lane == "live") result.counts.push_back({"liveRuns", Value::count(live_runs_)});
    result.extra = {
        {"charts", charts},
        {"nodes", "simulated"},
        {"tools", tools_.empty() ? Value::map({}) : tools_.begin()->second.versions.or_else(Value::map({}))},
        {"kubeconfig", Value(kubeconfig_.native()).or_absent()}};
    return result;
  }

  void describe_live(verdict::Result& result) const {
    std::set<std::string> ran;
    for (const verdict::RecipeResult& recipe : result.recipes) {
      for (const Value& each : recipe.fields["live"]["ran"].items()) ran.insert(each["workload"].text());
    }
    if (result.recipes.empty()) return;
    result.summary +=
        fmt::format("; {} really ran, with {}", count_of(ran.size(), "workload"), options_.images->describe());
    for (verdict::RecipeResult& recipe : result.recipes) {
      if (!ran.empty() || std::ranges::any_of(recipe.findings, codes::is_gap)) continue;
      recipe.findings.push_back(
          {.code = "not-examined",
           .message = "no controller or hook ran, so the live lane has tested nothing",
           .subject = "the live lane",
           .advice = "give --images their images, with real --charts, or name them in a model in operators/"});
    }
  }

  Provenance provenance_of(const Stack& stack, const std::string& lane) {
    const Value& versions = tools_for(stack.kubernetes).versions;
    const std::string deployer = lane != "fast" && options_.deployer ? options_.deployer->name : "";
    const Trial trial{stack.name, stack.scenario->name, lane, deployer};
    // A ready bundle's results are no evidence of a tree.
    return {.trial = trial,
            .key = options_.bundle.empty() && versions.exists() ? evidence_key(stack, trial, versions) : "",
            .charts = renderer_.library().describe(),
            .tools = versions};
  }

  // Each stack gets the lines of its own files, though only the first was on the cluster.
  void record(const Work& work, const std::string& lane, const Simulation& simulation) {
    const Value observed = to_evidence(*work.front(), simulation);
    for (const Stack* stack : work) {
      Provenance provenance = provenance_of(*stack, lane);
      provenance.cluster_faults = simulation.cluster_faults;
      if (!simulation.cluster_faults.empty()) provenance.key.clear();
      if (!provenance.key.empty())
        store_.put(provenance.trial.str(), provenance.key, observed, named_inputs(*stack, provenance.tools));
      tried_.push_back({stack, observed, std::move(provenance)});
    }
  }

  bool reuse(const Stack& stack, const std::string& lane) {
    Provenance provenance = provenance_of(stack, lane);
    if (provenance.key.empty()) return false;
    const Value observed = options_.reuse_evidence ? store_.get(provenance.key) : Value();
    // An install may have stopped only because the machine was slow.
    const Values& problems = observed["problems"].items();
    const auto stopped = [](const Value& problem) { return problem["code"].text() == "deploy-failed"; };
    if (!observed.exists() || std::any_of(problems.begin(), problems.end(), stopped)) {
      if (activity::is_logged()) unreused_[why_not_reused(stack, provenance, observed)].push_back(stack.name);
      return false;
    }
    tried_.push_back({&stack, observed, std::move(provenance), true});
    ++reused_;
    return true;
  }

  std::string why_not_reused(const Stack& stack, const Provenance& provenance, const Value& stored) const {
    if (!options_.reuse_evidence) return "ignored, because of --fresh";
    if (stored.exists()) return "that of an install which stopped";
    return store_.why_absent(provenance.trial.str(), provenance.key, named_inputs(stack, provenance.tools));
  }

  void log_unreused() {
    for (auto& [reason, recipes] : std::exchange(unreused_, {})) {
      sort_unique(recipes);
      activity::log(fmt::format("the evidence for {} is {}", some_of(recipes, 3), reason));
    }
  }

  // So that a change starts a cluster only for the objects that it alters.
  cluster::PlacementCache::Shelf stored_answers(const Value& versions) const {
    const auto key_of = [tools = yaml::to_json(versions)](const Value& question) {
      return tools + yaml::to_json(question);
    };
    cluster::PlacementCache::Shelf shelf;
    shelf.keep = [key_of](const Value& question, const Value& answer) {
      DiskCache("placements").put(key_of(question), yaml::to_json(answer));
    };
    if (!options_.reuse_evidence) return shelf;
    shelf.find = [key_of](const Value& question) {
      const std::optional<std::string> stored = DiskCache("placements").get(key_of(question));
      return stored ? yaml::read_json(*stored) : Value();
    };
    return shelf;
  }

  void run_fast(const std::vector<Work>& all, const Tools& tools) {
    std::vector<Work> left;
    for (const Work& alike : all) {
      if (!tools.gaps.empty()) {
        record(alike, "fast", {.cluster_faults = tools.gaps});
        continue;
      }
      Work untried;
      for (const Stack* stack : alike) {
        if (!reuse(*stack, "fast")) untried.push_back(stack);
      }
      if (!untried.empty()) left.push_back(std::move(untried));
    }
    log_unreused();
    activity::Progress progress("simulating workload sets", left.size());
    const cluster::PlacementCache::Counts asked =
        run_fast_lane(left, tools.lanes, [&](const Work& work, const Simulation& simulation) {
          record(work, "fast", simulation);
          options_.log_steps(
              fmt::format("[{}/{}] {}", progress.advance(), left.size(), progress_line(work, simulation)));
        });
    asked_.workloads += asked.workloads;
    asked_.whole_sets += asked.whole_sets;
  }

  // The models judge where all pods go, as in the fast lane, while the controllers run.
  void run_live(const std::vector<Work>& all, const Tools& tools) {
    if (!tools.gaps.empty()) return run_fast(all, tools);
    std::vector<const Stack*> stacks;
    for (const Work& alike : all) append(stacks, alike);
    std::erase_if(stacks, [&](const Stack* stack) { return options_.deployer && !stack->gaps.empty(); });
    const LiveSettings settings{.programs = tools.lanes.programs,
                                .bwrap = require_sandbox(options_.log_installs),
                                .images = options_.images.get(),
                                .renderer = &suite_.workspace().renderer(all.front().front()->kubernetes),
                                .deployer = options_.deployer,
                                .deadline = tools.lanes.deadline,
                                .log = options_.log};
    const std::size_t first = tried_.size();
    const std::size_t reused = reused_;
    std::future<void> modelled = std::async(std::launch::async, [&] { run_fast(all, tools); });
    LiveLaneResult live = run_live_lane(stacks, settings, tools.lanes.clusters, options_.reuse_evidence);
    modelled.get();

    live_runs_ += live.runs;
    if (live.runs > 0) reused_ = reused;
    for (Tried& tried : std::span(tried_).subspan(first)) {
      const LiveOutcome& outcome = live.outcomes[tried.stack];
      Findings faults = std::move(tried.provenance.cluster_faults);
      append(faults, outcome.gaps);
      tried.provenance = provenance_of(*tried.stack, "live");
      if (!faults.empty()) tried.provenance.key.clear();
      tried.provenance.cluster_faults = std::move(faults);
      tried.evidence = tried.evidence.with("live", outcome.evidence);
      tried.is_reused = tried.is_reused && live.runs == 0;
    }
  }

  void run_full(const Stack& stack) {
    const Tools& tools = tools_for(stack.kubernetes);
    if (!stack.gaps.empty() || !tools.gaps.empty()) return record({&stack}, "full", {.cluster_faults = tools.gaps});
    if (!options_.keep && reuse(stack, "full")) return;
    log_unreused();
    const activity::Progress progress("installing " + stack.name);
    options_.log(
        fmt::format("installing {} {}: {}", stack.name,
                    options_.deployer ? fmt::format("as {} would", options_.deployer->name) : "with its deploy.sh",
                    count_of(stack.plan->releases.size(), "release")));
    const auto write = [&](const fs::path& folder) {
      if (options_.bundle.empty()) {
        bundle::write_bundle(suite_.workspace().catalog(), *stack.plan, *stack.options, bundle::Deployer::helm, folder);
      } else {
        fs::copy(options_.bundle, folder, fs::copy_options::recursive);
      }
    };
    const FullRun full = run_full_lane(stack,
                                       {.renderer = suite_.workspace().renderer(stack.kubernetes),
                                        .deployer = options_.deployer,
                                        .write_bundle = write,
                                        .keep = options_.keep,
                                        .log = options_.log},
                                       tools.lanes);
    record({&stack}, "full", full.simulation);
    kubeconfig_ = full.kubeconfig;
  }

  const Suite& suite_;
  const RunOptions& options_;
  const install::ReleaseRenderer& renderer_ = suite_.workspace().renderer();
  std::size_t render_count_ = 0;
  std::map<std::string, Tools> tools_;  // By the version of Kubernetes that is asked for.
  evidence::Store store_{check_name};
  std::map<std::string, Strings> unreused_;  // Recipes, by the reason.
  std::vector<Tried> tried_;
  cluster::PlacementCache::Counts asked_;
  std::size_t reused_ = 0;
  std::size_t live_runs_ = 0;
  fs::path kubeconfig_;
};

}  // namespace

verdict::Result run_stacks(const Suite& suite, const std::vector<Stack>& stacks, const RunOptions& options) {
  return Runner(suite, options).run(stacks);
}

}  // namespace aicr::kwok
