#include "harness/support/tools/tools.h"

#include <utility>

#include "harness/support/process/file_lock.h"
#include "harness/support/process/process.h"
#include "harness/support/version/helm_range.h"
#include "harness/support/yaml/reader.h"

namespace aicr::tools {
namespace {

constexpr auto install_timeout = std::chrono::minutes(30);

const Value& pins() {
  static const Value content = yaml::read_builtin("harness/support/tools/data/tools.yaml");
  return content;
}

// With links followed, since an install records its own path and a link to the folder may not last.
fs::path tools_folder() { return fs::weakly_canonical(cache_folder() / "tools"); }

// Named after the pin, so that a new pin is a new install.
fs::path prefix_of(const Value& pin) {
  const std::string package(after_last(pin["conda"].or_else(pin["go"]).text(), '/'));
  return tools_folder() / replace_all(replace_all(package, "=", "-"), "@", "-");
}

// Written last, so that an install that was cut short does not count.
fs::path stamp_of(const Value& pin) { return prefix_of(pin) / "installed"; }

// Beside the prefix, which micromamba wants to make itself.
fs::path claim_of(const Value& pin) { return prefix_of(pin).native() + ".aicr-harness"; }

// Removes what an install that was cut short has left.
void clear_prefix(const Value& pin) {
  const fs::path prefix = prefix_of(pin);
  if (fs::exists(prefix) && !is_claim(claim_of(pin), prefix.filename().native())) {
    cannot_run("tool-missing", fmt::format("cannot install into {}, which the harness did not make; move it away, or "
                                           "set AICR_HARNESS_CACHE to another folder",
                                           prefix.string()));
  }
  write_claim(claim_of(pin), prefix.filename().native());
  fs::remove_all(prefix);
}

bool fits(const std::string& name, const fs::path& program) {
  const std::optional<version::Loose> found = version::parse_loose(version_of(name, program));
  const std::string accepted = join(pins()[name]["accepts"].item_texts(), ", ");
  return found && version::helm_range_allows(accepted, *found).value_or(false);
}

process::Command install_command(const std::string& name, const Log& log) {
  const Value& pin = pins()[name];
  if (pin["go"].exists()) {
    return {require("go", log),
            {"install", pin["go"].text()},
            {{"GOBIN", prefix_of(pin) / "bin"}, {"CGO_ENABLED", "0"}},
            cache_folder()};
  }
  if (!process::find_program("micromamba")) {
    cannot_run("tool-missing",
               fmt::format("{} is missing, and so is micromamba, which would install it; put micromamba on PATH, or {}",
                           name, install_advice(name)));
  }
  return {"micromamba",
          {"create", "--yes", "--root-prefix", tools_folder() / "mamba", "--prefix", prefix_of(pin),
           "--override-channels", "--channel", "conda-forge", pin["conda"].text()}};
}

}  // namespace

std::string version_of(const std::string& name, const fs::path& program) {
  // No kubeconfig, so that asking for a version cannot reach a cluster.
  const process::Result result = process::run({program,
                                               split_words(pins()[name]["version"].text()),
                                               {{"KUBECONFIG", "/dev/null"}},
                                               {},
                                               {},
                                               std::chrono::seconds(30)});
  for (const std::string& word : split_words(result.out)) {
    const std::string_view bare = without_prefix(without_prefix(word, "go"), "v");
    if (result.ok() && contains(bare, ".") && version::parse_loose(bare)) return std::string(bare);
  }
  return "";
}

std::optional<fs::path> find(const std::string& name) {
  const bool must_be_pinned = !environment_variable("AICR_HARNESS_PINNED_TOOLS").empty() && has(cluster_tools(), name);
  std::optional<fs::path> on_path = must_be_pinned ? std::nullopt : process::find_program(name);
  if (on_path && fits(name, *on_path)) return on_path;
  const Value& pin = pins()[name];
  return is_file(stamp_of(pin)) ? process::find_program(prefix_of(pin) / "bin" / name) : std::nullopt;
}

fs::path require(const std::string& name, const Log& log) {
  if (const std::optional<fs::path> found = find(name)) return *found;
  const Value& pin = pins()[name];
  const process::FileLock lock(prefix_of(pin).native() + ".lock");
  if (const std::optional<fs::path> installed_meanwhile = find(name)) return *installed_meanwhile;
  process::Command command = install_command(name, log);
  command.timeout = install_timeout;
  if (log)
    log(fmt::format("installing {} into {}{}", name, prefix_of(pin).string(),
                    pin["go"].exists() ? " (built once; a few minutes)" : ""));
  clear_prefix(pin);
  process::Result result = process::run(command);
  fs::path program = prefix_of(pin) / "bin" / name;
  if (!result.ok() || !is_file(program)) {
    // micromamba ends with general advice, so its last words would hide the cause.
    const std::string output_file = claim_of(pin).native() + ".log";
    write_file(output_file, std::exchange(result.out, {}) + std::exchange(result.err, {}));
    cannot_run("tool-missing",
               fmt::format("cannot install {}: {} {}; see why in {} and try again, or {}", name,
                           command.program.filename().string(), result.failure(), output_file, install_advice(name)));
  }
  write_file(stamp_of(pin), "");
  return program;
}

Strings cluster_tools() {
  Strings names = pins().keys();
  std::erase_if(names, [](const std::string& name) { return pins()[name]["onDemand"].is_true(); });
  return names;
}

std::string kubernetes_version() { return std::string(after_last(pins()["kube-apiserver"]["conda"].text(), '=')); }

std::string install_advice(const std::string& name) {
  const Value& pin = pins()[name];
  const std::string source =
      pin["go"].exists() ? "go install " + pin["go"].text() : "conda-forge's " + pin["conda"].text();
  return fmt::format("put {} {} on PATH ({})", name, join(pin["accepts"].item_texts(), " and "), source);
}

}  // namespace aicr::tools
