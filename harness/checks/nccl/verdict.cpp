#include "harness/checks/nccl/verdict.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "harness/checks/nccl/compare.h"
#include "harness/checks/nccl/fabric.h"
#include "harness/support/base/wording.h"

namespace aicr::nccl {
namespace {

// Each `why_` function gives the reason and the next step, or nothing if it has no objection.

std::string why_results_are_wrong(const Run& run) {
  const double wrong = run.wrong_count().value_or(0);
  if (wrong == 0 && run.out_of_bounds.value_or(0) == 0) return "";
  return fmt::format(
      "{} gave wrong results ({}); take these nodes out of service and check their GPUs and links",
      run.collective_text(),
      wrong != 0 ? fmt::format("{:.0f} elements", wrong) : fmt::format("{} of its checks failed", *run.out_of_bounds));
}

std::string why_unfinished(const Run& run) {
  if (run.is_second_hand) return "";
  if (!run.failure.empty()) return fmt::format("the run aborted with \"{}\"; mend that and run it again", run.failure);
  if (run.rows.empty()) return "the run printed no table; see why it stopped, with NCCL_DEBUG=INFO";
  if (!run.complete()) return "the table has no footer, so the run was cut off; give the whole log, or run it again";
  // Sizes are rounded down to fit the ranks.
  if (run.largest()->size <= run.last_size_due / 2 && run.last_size_due >= std::uint64_t{1} << 20U) {
    return fmt::format("the row for {} is missing or broken; give the whole log, or use nccl-tests' -J",
                       size_text(run.last_size_due));
  }
  return "";
}

bool uses_sockets(const Run& run) { return has(run.transport.networks, "Socket"); }

std::string why_not_nvls(const Run& run) {
  if (!run.transport.nvls_available || !run.transport.nvls_used)
    return "the log does not show NVLS in use; run with NCCL_DEBUG=INFO and NCCL_NVLS_ENABLE=1";
  const Value& model = gpu_model(run.gpu());
  const bool spans_nodes =
      run.transport.multi_node_nvlink.value_or(!model.exists() || model["multiNodeNvlink"].is_true());
  if (spans_nodes || run.hosts().size() == 1) return "";
  return "NVLS worked only inside each node, with the network between them; run inside one NVLink (IMEX) domain";
}

std::string why_transport_is_wrong(const Run& run, const std::string& wanted) {
  if (wanted.empty()) return "";
  if (wanted == "nvls") return why_not_nvls(run);
  const Strings& networks = run.transport.networks;
  if (networks.empty()) return "the log does not say which network NCCL used; run with NCCL_DEBUG=INFO";
  if (wanted != "network") {
    const auto other = std::find_if(networks.begin(), networks.end(),
                                    [&](const std::string& name) { return lower(name) != lower(wanted); });
    if (other == networks.end()) return "";
    return fmt::format("NCCL used the network {}, not {}; check its network plugin", *other, wanted);
  }
  if (uses_sockets(run)) return "NCCL fell back to TCP sockets; check the RDMA devices and NCCL's network plugin";
  if (run.transport.multi_node_nvlink.value_or(false))
    return "the nodes talked over NVLink, not the network; run with NCCL_MNNVL_ENABLE=0";
  return "";
}

// NCCL_TESTS_SPLIT makes groups that each run the collective alone.
std::size_t fewest_nodes_in_a_group(const Run& run) {
  std::map<std::int64_t, std::set<std::string>> hosts;
  for (const Device& device : run.devices) hosts[device.group].insert(device.host);
  std::size_t fewest = run.devices.size();
  for (const auto& group : hosts) fewest = std::min(fewest, group.second.size());
  return fewest;
}

std::string split_text(const Run& run) {
  return fmt::format(
      "NCCL_TESTS_SPLIT or NCCL_TESTS_SPLIT_MASK split the {} ranks into {} groups that each ran alone{}",
      run.devices.size(), run.groups(), fewest_nodes_in_a_group(run) == 1 ? ", within one node" : "");
}

// The hosts of a log whose runs each stayed in one node, if there are several. A launcher's job without MPI gives
// such a log, and so do runs that were meant to be apart.
Strings hosts_that_ran_apart(const Log& log) {
  Strings hosts;
  for (const Run& run : log.runs) {
    if (run.hosts().size() > 1) return {};
    append(hosts, run.hosts());
  }
  sort_unique(hosts);
  return hosts.size() > 1 ? hosts : Strings();
}

std::string why_no_link_was_crossed(const Log& log, const Run& run, const Requirement& requirement) {
  const Half& top = run.largest()->out_of_place;
  const bool has_one_rank = run.devices.size() == 1 || (top.busbw == 0 && top.algbw > 0.1);
  const bool needs_nodes = requirement.across_nodes || requirement.transport == "network";
  const bool misses_nodes = needs_nodes && fewest_nodes_in_a_group(run) == 1;
  // A recipe's floor is for all ranks in one group.
  if (run.groups() > 1 && (has_one_rank || misses_nodes || requirement.across_nodes))
    return split_text(run) + "; unset it, or set the mask to 0x0";
  if (has_one_rank)
    return "one rank crosses no link; run on two or more GPUs (under mpirun, with a build that has MPI=1)";
  std::set<std::pair<std::string, std::string>> slots;
  for (const Device& device : run.devices) {
    if (!device.slot.empty() && !slots.emplace(device.host, device.slot).second)
      return fmt::format("two ranks share device {} on {}; give each rank a GPU", device.slot, device.host);
  }
  if (!misses_nodes) return "";
  if (const Strings apart = hosts_that_ran_apart(log); !apart.empty()) {
    return fmt::format("{} is about bandwidth between nodes, and {} each ran alone; build nccl-tests with MPI=1",
                       requirement.name, some_of(apart));
  }
  return fmt::format("{} is about bandwidth between nodes, and this run stayed in one; use two or more",
                     requirement.name);
}

std::string why_not_the_recipes_hardware(const Run& run, const Requirement& requirement) {
  const bool names_model = !requirement.accelerator.empty() && requirement.accelerator != "any";
  if (run.devices.empty() && (names_model || requirement.across_nodes)) {
    return "the device list is missing or cut, so nothing shows the GPU model and the number of nodes; give the whole "
           "log, from `# Using devices` on";
  }
  for (const Device& device : run.devices) {
    if (!names_model || is_accelerator(device.name, requirement.accelerator)) continue;
    return fmt::format("the recipe is for {}, and this ran on {}; give a log from its hardware",
                       requirement.accelerator, device.name.empty() ? "a GPU that it does not name" : device.name);
  }
  return "";
}

std::string why_not_measured(const Run& run, const Requirement& requirement) {
  if (run.is_second_hand) return why_not_the_recipes_hardware(run, requirement);
  const Strings possible = run.possible_collectives();
  if (!has(possible, requirement.collective)) {
    return fmt::format("this is {}, not {}; run {}_perf, or choose with --collective", run.collective_text(),
                       requirement.collective, requirement.collective);
  }
  if (possible.size() > 1 && !requirement.collective_vouched_for)
    return fmt::format("this table could be {}; say which with --collective", run.collective_text());
  if (run.largest()->size < requirement.least_size - requirement.least_size / 100) {
    return fmt::format(
        "the sweep ends at {}, where latency still rules; go up to {} or more with -e, or lower --min-size",
        size_text(run.largest()->size), size_text(requirement.least_size));
  }
  return why_not_the_recipes_hardware(run, requirement);
}

std::string why_impossible(const Run& run, const Requirement& requirement) {
  if (run.groups() > 1 || requirement.collective != "all_reduce") return "";
  const std::optional<Bound> bound = all_reduce_bound(run, requirement.fabric);
  if (!bound || run.figure() <= bound->busbw) return "";
  return fmt::format(
      "{:.2f} GB/s is above the physical bound of {:.0f} GB/s for {} on {} with {}; check that the log is "
      "from this hardware, or name another with --fabric",
      run.figure(), bound->busbw, count_of(run.devices.size(), "rank"), count_of(run.hosts().size(), "node"),
      bound->link);
}

std::string why_threshold_is_missed(const Run& run, const Requirement& requirement) {
  if (!requirement.threshold || requirement.threshold->holds(run.figure())) return "";
  std::string_view next = "compare pairs of nodes to find a slow one";
  if (run.hosts().size() == 1) next = "check the links with `nvidia-smi topo -m`";
  if (uses_sockets(run) && run.hosts().size() != 1) next = "NCCL fell back to TCP sockets, so check its network plugin";
  if (run.figure() > requirement.threshold->low) next = "check the constraint's operator";
  const std::string size = run.is_second_hand ? "" : " at " + size_text(run.largest()->size);
  return fmt::format("{:.2f} GB/s{} misses {}; {}", run.figure(), size, requirement.threshold->effective(), next);
}

Findings caveats_of_a_pass(const Location& where, const Log& log, const Run& run, const Requirement& requirement) {
  Findings caveats;
  if (run.is_second_hand) return caveats;
  const auto warn = [&](bool applies, Code code, const std::string& message, const char* advice) {
    if (!applies) return;
    caveats.push_back({.code = code,
                       .severity = Severity::warning,
                       .where = where,
                       .message = message,
                       .subject = shape_of(run),
                       .advice = advice});
  };
  warn(!run.largest()->out_of_place.checked, "nccl-unchecked", "the results were not checked", "run with -c 1");
  warn(run.devices.empty(), "nccl-no-devices", "with no device list, ranks and nodes are unknown",
       "give the whole log");
  warn(run.groups() > 1, "nccl-split-groups", split_text(run), "unset it to measure all ranks together");
  if (&run == &log.runs.back()) {
    const Strings apart = hosts_that_ran_apart(log);
    warn(!apart.empty(), "nccl-ran-apart", some_of(apart) + " each ran alone, so nothing passed between them",
         "if this was one job, build nccl-tests with MPI=1");
  }
  warn(uses_sockets(run) && run.hosts().size() != 1, "nccl-sockets", "NCCL used TCP sockets",
       "add --transport network to refuse that");
  warn(requirement.transport == "nvls" && !run.transport.multi_node_nvlink && run.hosts().size() != 1,
       "nccl-nvls-unproven", "NVLS is in use, but no MNNVL line shows that it spans the nodes",
       "give the whole debug log");
  return caveats;
}

Judgement not_measured(const Requirement& requirement, const Log* log, std::string message) {
  const Location where = log != nullptr ? log->at(0) : Location();
  return {&requirement,
          log,
          nullptr,
          Verdict::not_measured,
          {{"nccl-not-measured", Severity::error, where, std::move(message)}}};
}

Judgements judge_log(const Log& log, const Requirement& requirement) {
  if (log.runs.empty()) return {not_measured(requirement, &log, log.why_empty())};
  const auto is_wrong = [](const Run& run) { return !why_results_are_wrong(run).empty(); };
  if (!log.lone_processes.empty() && std::none_of(log.runs.begin(), log.runs.end(), is_wrong))
    return {not_measured(requirement, &log, log.why_mixed_up())};
  const auto may_be_wanted = [&](const Run& run) {
    const Strings possible = run.possible_collectives();
    return possible.empty() || has(possible, requirement.collective);
  };
  const bool any_wanted = std::any_of(log.runs.begin(), log.runs.end(), may_be_wanted);
  Judgements judgements;
  for (const Run& run : log.runs) {
    // What goes wrong in one collective is the hardware's fault, and so counts against all.
    const bool went_wrong = is_wrong(run) || !run.failure.empty();
    if (may_be_wanted(run) || went_wrong || (!any_wanted && &run == &log.runs.back()))
      judgements.push_back(judge_run(log, run, requirement));
  }
  return judgements;
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 6> names{"passed",   "not-measured",    "out-of-range",
                                                  "too-slow", "wrong-transport", "wrong-results"};
  return names.at(static_cast<std::size_t>(verdict));
}

Judgement judge_run(const Log& log, const Run& run, const Requirement& requirement) {
  const Location where = log.at(run.rows.empty() || run.largest()->line == 0 ? run.line : run.largest()->line);
  Judgement judgement{&requirement, &log, &run};
  const auto objects = [&](Verdict verdict, Code code, std::string why) {
    if (why.empty()) return false;
    judgement.verdict = verdict;
    judgement.findings = {{code, Severity::error, where, std::move(why)}};
    return true;
  };
  const bool is_low = requirement.threshold && run.figure() <= requirement.threshold->low &&
                      requirement.threshold->op != constraint::Operator::not_equal;
  if (objects(Verdict::wrong_results, "nccl-wrong-results", why_results_are_wrong(run)) ||
      objects(Verdict::not_measured, "nccl-not-measured", why_unfinished(run)) ||
      objects(Verdict::not_measured, "nccl-not-measured", why_no_link_was_crossed(log, run, requirement)) ||
      objects(Verdict::not_measured, "nccl-not-measured", why_not_measured(run, requirement)) ||
      objects(Verdict::wrong_transport, "nccl-wrong-transport", why_transport_is_wrong(run, requirement.transport)) ||
      objects(Verdict::not_measured, "nccl-above-bound", why_impossible(run, requirement)) ||
      objects(is_low ? Verdict::too_slow : Verdict::out_of_range,
              is_low ? Code("nccl-too-slow") : Code("nccl-out-of-range"), why_threshold_is_missed(run, requirement))) {
    return judgement;
  }
  judgement.findings = caveats_of_a_pass(where, log, run, requirement);
  return judgement;
}

Judgements judge_logs(const std::vector<Log>& logs, const std::vector<Requirement>& requirements) {
  Judgements judgements;
  for (const Log& log : logs) {
    // A run that shows no requirement's transport is judged, and fails, against each.
    const auto serves = [](const Run& run, const Requirement& requirement) {
      return why_transport_is_wrong(run, requirement.transport).empty();
    };
    for (const Requirement& requirement : requirements) {
      for (Judgement& judgement : judge_log(log, requirement)) {
        const Run* run = judgement.run;
        const bool serves_another = run != nullptr && !serves(*run, requirement) &&
                                    std::any_of(requirements.begin(), requirements.end(),
                                                [&](const Requirement& other) { return serves(*run, other); });
        if (!serves_another) judgements.push_back(std::move(judgement));
      }
    }
  }
  for (const Requirement& requirement : requirements) {
    if (std::none_of(judgements.begin(), judgements.end(),
                     [&](const Judgement& one) { return one.requirement == &requirement; })) {
      judgements.push_back(
          not_measured(requirement, nullptr,
                       fmt::format("no log shows the transport of {}; add one, or choose constraints with --check",
                                   requirement.name)));
    }
  }
  return judgements;
}

Verdict worst_of(const Judgements& judgements) {
  Verdict worst = judgements.empty() ? Verdict::not_measured : Verdict::passed;
  for (const Judgement& judgement : judgements) worst = std::max(worst, judgement.verdict);
  return worst;
}

}  // namespace aicr::nccl
