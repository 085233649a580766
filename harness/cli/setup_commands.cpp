// doctor and cache prune.
#include "harness/cli/command.h"
#include "harness/cli/output.h"
#include "harness/support/base/wording.h"
#include "harness/support/cache/prune.h"
#include "harness/support/process/process.h"
#include "harness/support/tools/tools.h"
#include "harness/support/yaml/json.h"
#include "harness/support/yaml/reader.h"
#include "simulators/sandbox/container.h"

namespace aicr::cli {
namespace {

Value tool_row(const std::string& name, const std::optional<fs::path>& path, const std::string& purpose,
               const std::string& advice) {
  return Value::map({{"name", name},
                     {"for", purpose},
                     {"path", path ? Value(path->native()) : Value::null()},
                     {"get", path ? Value() : Value(advice)}});
}

// Of a tool that the harness can install.
Value pinned_tool_row(const std::string& name, const std::optional<fs::path>& path, const std::string& purpose) {
  const std::string advice = "run `aicr-harness doctor --install`, or " + tools::install_advice(name);
  const Value version = path ? Value(tools::version_of(name, *path)) : Value();
  return tool_row(name, path, purpose, advice).with("version", version);
}

// Clusters do without these, so one that cannot be installed is only listed as missing.
Values rows_of_live_lane(bool installs) {
  Values rows;
  std::optional<fs::path> bwrap;
  for (const std::string& name : tools::live_tools()) {
    std::optional<fs::path> path;
    try {
      path = installs ? tools::require(name, log_info) : tools::find(name);
    } catch (const Error& error) {
      rows.push_back(tool_row(name, std::nullopt, "the live lane", error.what()));
      continue;
    }
    if (name == "bwrap") bwrap = path;
    rows.push_back(pinned_tool_row(name, path, "the live lane"));
  }
  try {
    if (bwrap) sandbox::require_sandbox(*bwrap);
  } catch (const Error& error) {
    rows.push_back(tool_row("a sandbox", std::nullopt, "the live lane", error.what()));
  }
  return rows;
}

Exit run_doctor(const Invocation& invocation) {
  Values rows;
  bool complete = true;
  for (const std::string& name : tools::cluster_tools()) {
    const std::optional<fs::path> path = invocation.has("install") ? tools::require(name, log_info) : tools::find(name);
    complete = complete && path;
    rows.push_back(pinned_tool_row(name, path, name == "helm" ? "charts and kwok" : "kwok"));
  }
  append(rows, rows_of_live_lane(invocation.has("install")));
  const std::string named = environment_variable("AICR_BIN");
  rows.push_back(
      tool_row("aicr", named.empty() ? std::nullopt : process::find_program(named), "the answers of your own AICR",
               fmt::format("{}build it in the checkout (go build ./cmd/aicr) and set AICR_BIN to it",
                           named.empty() ? "" : fmt::format("AICR_BIN names {}, which is no program; ", named))));
  const Value others = yaml::read_builtin("harness/cli/data/doctor.yaml");
  for (const Value& tool : others.items())
    rows.push_back(tool_row(tool["name"].text(), process::find_program(tool["name"].text()), tool["for"].text(),
                            tool["get"].text()));

  std::string missing;
  std::string found;
  for (const Value& row : rows) {
    if (row["get"].exists())
      missing += fmt::format("missing  {:24} for {}: {}\n", row["name"].text(), row["for"].text(), row["get"].text());
    if (!row["get"].exists())
      found += fmt::format("found    {:24} {:8} {}\n", row["name"].text(), row["version"].text(), row["path"].text());
  }
  if (invocation.format() == "json") {
    print_data(yaml::to_pretty_json(Value::map({{"tools", Value::list(std::move(rows))}})));
  } else {
    print_text(missing + found +
               fmt::format("\nGoldens, lint and pins need none of these. Simulated clusters {}.\n",
                           complete ? "have all that they need" : "lack the tools marked 'for kwok'"));
  }
  return complete ? Exit::passed : Exit::could_not_run;
}

Exit run_cache_prune(const Invocation& invocation) {
  if (invocation.has("all") && invocation.has("older-than"))
    fail("usage", place_named("--all"), "this flag removes entries of any age; drop it or --older-than");
  const Pruned pruned = prune_cache(invocation.has("all") ? 0 : invocation.number("older-than", 30));
  if (invocation.format() == "json") {
    print_data(yaml::to_pretty_json(Value::map({{"cache", cache_folder().native()},
                                                {"removed", Value::count(pruned.removed)},
                                                {"freedBytes", Value::count(pruned.freed_bytes)},
                                                {"kept", Value::count(pruned.kept)}})));
  } else {
    print_text(fmt::format("removed {} ({:.1f} MiB) from {}, and kept {}\n", count_of(pruned.removed, "file"),
                           static_cast<double>(pruned.freed_bytes) / limits::mebibyte, cache_folder().string(),
                           with_commas(pruned.kept)));
  }
  return Exit::passed;
}

}  // namespace

Commands setup_commands() {
  return {{"doctor",
           "Say which tools are missing and how to get each",
           run_doctor,
           {{"install", "", "Install those of simulated clusters and the live lane into the cache"}}},
          {"cache prune",
           "Remove results, charts and images that have not been used lately; tools and running clusters stay",
           run_cache_prune,
           {{"older-than", "DAYS", "How long an entry must have gone unused (default: 30)"},
            {"all", "", "Remove entries of any age"}}}};
}

}  // namespace aicr::cli
