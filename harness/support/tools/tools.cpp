#include "harness/support/tools/tools.h"

#include <utility>

#include "harness/support/base/activity.h"
#include "harness/support/base/memo.h"
#include "harness/support/cache/disk_cache.h"
#include "harness/support/process/file_lock.h"
#include "harness/support/process/process.h"
#include "harness/support/tools/release.h"
#include "harness/support/version/helm_range.h"
#include "harness/support/yaml/reader.h"

namespace aicr::tools {
namespace {

constexpr auto install_timeout = std::chrono::minutes(30);

const Value& pins() {
  static const Value content = yaml::read_builtin("harness/support/tools/data/tools.yaml");
  return content;
}

Value accepting_only(const Value& pin, const std::string& version) {
  return pin.with("accepts", Value::strings({">= " + version, "<= " + version}));
}

Value moved_to(const Value& pin, const std::string& version) {
  const std::string package = split(pin["conda"].text(), '=').front();
  return accepting_only(pin, version).with("conda", fmt::format("{}={}", package, version)).without("go");
}

Value pin_of(const std::string& name, const std::string& kubernetes) {
  const Value& pin = pins()[name];
  if (!pin["isControlPlane"].is_true() || kubernetes.empty()) return pin;
  return is_pinned_kubernetes(kubernetes) ? accepting_only(pin, kubernetes) : moved_to(pin, kubernetes);
}

std::string pinned_version(const Value& pin) {
  return std::string(without_prefix(after_last(after_last(pin["conda"].or_else(pin["go"]).text(), '='), '@'), "v"));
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

// Laid out like a package, so that its folder can stand on PATH.
fs::path released_program(const std::string& name, const Value& pin) {
  return tools_folder() / fmt::format("{}-{}-release", name, pinned_version(pin)) / "bin" / name;
}

bool fits(const std::string& name, const Value& pin, const fs::path& program) {
  const std::optional<version::Loose> found = version::parse_loose(version_of(name, program));
  const std::string accepted = join(pin["accepts"].item_texts(), ", ");
  return found && version::helm_range_allows(accepted, *found).value_or(false);
}

// The installers return why they failed, or nothing.
using Installer = std::string (*)(const std::string& name, const Value& pin, const Log& log);

// Runs a package manager, and then `finish`, which together leave the program in the prefix.
std::string fill_prefix(const std::string& name, const Value& pin, const Log& log, process::Command command,
                        const std::function<void()>& finish = {}) {
  const std::string manager = command.program.filename();
  if (!process::find_program(command.program)) return manager + " is missing";
  // Several programs share a package, which is asked for once.
  static Memo<std::string, std::string> outcomes;
  return outcomes.get(command.str() + prefix_of(pin).native(), [&]() -> std::string {
    const process::FileLock lock(prefix_of(pin).native() + ".lock");
    const fs::path program = prefix_of(pin) / "bin" / name;
    if (is_file(stamp_of(pin)) && is_file(program)) return "";

    const bool compiles = command.arguments.front() == "install";
    if (log)
      log(fmt::format("installing {} into {}{}", name, prefix_of(pin).string(),
                      compiles ? " (built once; a few minutes)" : ""));
    clear_prefix(pin);
    command.timeout = install_timeout;
    process::Result result = process::run(command);
    if (result.ok() && finish) finish();
    if (result.ok() && is_file(program)) {
      write_file(stamp_of(pin), "");
      return "";
    }
    // micromamba ends with general advice, so its last words would hide the cause.
    const std::string output_file = fmt::format("{}.{}.log", prefix_of(pin).native(), manager);
    write_file(output_file, std::exchange(result.out, {}) + std::exchange(result.err, {}));
    return fmt::format("{} {} (see {})", manager, result.failure(), output_file);
  });
}

std::string install_from_conda(const std::string& name, const Value& pin, const Log& log) {
  return fill_prefix(name, pin, log,
                     {"micromamba",
                      {"create", "--yes", "--root-prefix", tools_folder() / "mamba", "--prefix", prefix_of(pin),
                       "--override-channels", "--channel", "conda-forge", pin["conda"].text()}});
}

std::string install_from_source(const std::string& name, const Value& pin, const Log& log) {
  fs::path go;
  try {
    go = require("go", log);
  } catch (const Error&) {
    return "no go is at hand to build it (" + install_advice("go") + ")";
  }
  // Inlining, debug data and collecting the compiler's garbage would take over a third of the build's time.
  return fill_prefix(
      name, pin, log,
      {go,
       {"install", "-gcflags=all=-l -dwarf=false", "-ldflags=-s -w " + pin["ldflags"].text(), pin["go"].text()},
       {{"GOBIN", prefix_of(pin) / "bin"}, {"CGO_ENABLED", "0"}, {"GOGC", "400"}, {"GOROOT", ""}},
       cache_folder()});
}

// Go 1.21 and later do the same by themselves, but Debian 12 has 1.19.
std::string install_toolchain(const std::string& name, const Value& pin, const Log& log) {
  const std::string module = replace_all(pin["toolchain"].text(), "ARCH", architecture());
  const auto make_runnable = [&] {
    // A module keeps no file's mode.
    for (const char* folder : {"bin", "pkg/tool"}) {
      for (const auto& entry : fs::recursive_directory_iterator(prefix_of(pin) / module / folder))
        fs::permissions(entry, fs::perms::owner_exec, fs::perm_options::add);
    }
    fs::create_directory_symlink(fs::path(module) / "bin", prefix_of(pin) / "bin");
  };
  return fill_prefix(
      name, pin, log,
      {"go", {"mod", "download", "-modcacherw", module}, {{"GOMODCACHE", prefix_of(pin)}, {"GO111MODULE", "on"}}, "/"},
      make_runnable);
}

std::string install_release(const std::string& name, const Value& pin, const Log& log) {
  if (log) log(fmt::format("downloading {} {}", name, pinned_version(pin)));
  try {
    const std::string bytes = download_program(name, pin["release"], pinned_version(pin));
    fs::create_directories(tools_folder());
    const TemporaryFolder trial(tools_folder());
    write_file(trial.path() / name, bytes, Access::executable);
    if (!fits(name, pin, trial.path() / name)) return "the program of its release does not run as that version";
    write_file(released_program(name, pin), bytes, Access::executable);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

std::vector<Installer> installers_of(const Value& pin) {
  std::vector<Installer> installers;
  if (pin["conda"].exists()) installers.push_back(install_from_conda);
  if (pin["toolchain"].exists()) installers.push_back(install_toolchain);
  if (pin["release"].exists()) installers.push_back(install_release);
  if (!pin["go"].exists()) return installers;
  // Where the packages come from conda-forge, the one that it lacks comes from a registry too.
  const bool builds_first = !pin["conda"].exists() && process::find_program("micromamba");
  installers.insert(builds_first ? installers.begin() : installers.end(), install_from_source);
  return installers;
}

fs::path installed_program(const std::string& name, const Value& pin) {
  return is_file(stamp_of(pin)) ? prefix_of(pin) / "bin" / name : released_program(name, pin);
}

std::string advice_for(const std::string& name, const Value& pin) {
  const std::string source =
      pin["conda"].exists() ? "conda-forge's " + pin["conda"].text() : "go install " + pin["go"].text();
  return fmt::format("put {} {} on PATH ({})", name, join(pin["accepts"].item_texts(), " and "), source);
}

std::optional<fs::path> find_pinned(const std::string& name, const Value& pin) {
  const bool must_be_pinned = !environment_variable("AICR_HARNESS_PINNED_TOOLS").empty() && has(cluster_tools(), name);
  std::optional<fs::path> on_path = must_be_pinned ? std::nullopt : process::find_program(name);
  if (on_path && fits(name, pin, *on_path)) return on_path;
  return process::find_program(installed_program(name, pin));
}

fs::path require_pinned(const std::string& name, const Value& pin, const Log& log) {
  if (const std::optional<fs::path> found = find_pinned(name, pin)) return *found;
  const activity::Progress progress("installing " + name);
  Strings failures;
  for (const Installer install : installers_of(pin)) {
    failures.push_back(install(name, pin, log));
    if (failures.back().empty()) return installed_program(name, pin);
  }
  cannot_run("tool-missing", fmt::format("cannot install {} {}: {}; try again, or {}", name, pinned_version(pin),
                                         join(failures, ", and "), advice_for(name, pin)));
}

std::string ask_for_version(const std::string& name, const fs::path& program) {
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

}  // namespace

std::string version_of(const std::string& name, const fs::path& program) {
  // A script may hand over to another program each time, and so may go.
  std::error_code ignored;
  if (name == "go" || fs::file_size(program, ignored) < limits::mebibyte || ignored)
    return ask_for_version(name, program);
  const DiskCache cache("programs");
  const std::string key = fmt::format("version of {} {}", name, program_digest(program));
  if (std::optional<std::string> known = cache.get(key)) return std::move(*known);
  std::string version = ask_for_version(name, program);
  if (!version.empty()) cache.put(key, version);
  return version;
}

std::optional<fs::path> find(const std::string& name, const std::string& kubernetes) {
  return find_pinned(name, pin_of(name, kubernetes));
}

fs::path require(const std::string& name, const Log& log, const std::string& kubernetes) {
  return require_pinned(name, pin_of(name, kubernetes), log);
}

fs::path require_version(const std::string& name, const std::string& version) {
  return require_pinned(name, moved_to(pins()[name], version), {});
}

std::string newest_kubernetes(bool may_ask) {
  const DiskCache seen = DiskCache::of_raw_output("programs");
  const std::string& address = pins()["kube-apiserver"]["release"]["newest"].text();
  if (!may_ask) {
    if (std::optional<std::string> last = seen.get(address)) return std::move(*last);
    cannot_run("tool-missing", "the newest Kubernetes is not known on this machine; run `aicr-harness kwok test`");
  }
  static Lazy<std::string> newest;
  return newest.get([&] {
    std::string version(without_prefix(published_text(address), "v"));
    if (!version::parse_loose(version)) cannot_run("tool-missing", address + " names no version");
    seen.put(address, version);
    return version;
  });
}

Strings cluster_tools() {
  Strings names = pins().keys();
  std::erase_if(names, [](const std::string& name) { return pins()[name]["onDemand"].is_true(); });
  return names;
}

Strings live_tools() {
  Strings names = pins().keys();
  std::erase_if(names, [](const std::string& name) { return !pins()[name]["isOfLiveLane"].is_true(); });
  return names;
}

std::string kubernetes_version() { return pinned_version(pins()["kube-apiserver"]); }

bool is_pinned_kubernetes(const std::string& version) {
  return (kubernetes_version() + ".").starts_with(version + ".");
}

std::string install_advice(const std::string& name, const std::string& kubernetes) {
  return advice_for(name, pin_of(name, kubernetes));
}

}  // namespace aicr::tools
