#include "harness/recipe/engine/program.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "harness/recipe/engine/embedded.h"
#include "harness/support/base/activity.h"
#include "harness/support/base/hash.h"
#include "harness/support/base/wording.h"
#include "harness/support/cache/disk_cache.h"
#include "harness/support/yaml/json.h"

namespace aicr::engine {
namespace {

// aicr's exit statuses. Some faults of a tree or a value come out as the last two.
constexpr int usage_error = 1;
constexpr int invalid_input = 2;
constexpr int not_found = 3;
constexpr int internal_error = 8;

// A Go program that panics also exits with 2. Empty if this one did not.
std::string panic_in(const process::Result& result) {
  for (const std::string& line : split_lines(result.err)) {
    if (line.starts_with("panic:") || line.starts_with("fatal error:")) return line;
  }
  return "";
}

// aicr logs its steps too; the error is its last line.
std::string error_in(const process::Result& result) {
  std::string last(after_last(trim(result.err), '\n'));
  const std::size_t start = last.find("error=");
  if (start == std::string::npos) return last;
  return last.substr(start + 6, last.rfind(" exitCode=") - start - 6);
}

bool is_script(const fs::path& path) {
  std::ifstream file(path);
  return file.get() == '#' && file.get() == '!';
}

// A wrapper stays the same while the program behind it is rebuilt.
std::string digests_of_wrapped(const fs::path& script) {
  std::string text = read_file(script);
  std::replace_if(
      text.begin(), text.end(),
      [](char c) {
        return contains("'\"=;(){}", {&c, 1});
      },
      ' ');
  std::string digests;
  for (const std::string& word : split_words(text)) {
    if (!contains(word, "/")) continue;
    const fs::path beside = script.parent_path() / after_last(word, '/');
    for (const fs::path& candidate : {fs::path(word), beside}) {
      if (const auto found = process::find_program(candidate)) digests += program_digest(*found);
    }
  }
  return digests;
}

std::string settings_in_environment() {
  Strings settings;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const bool is_ours = text.starts_with("AICR_BIN=") || text.starts_with("AICR_HARNESS_");
    if (text.starts_with("AICR_") && !is_ours) settings.emplace_back(text);
  }
  sort_unique(settings);
  return join(settings, "\n");
}

}  // namespace

Program::Program(const fs::path& name, std::chrono::seconds timeout) : name_(name), timeout_(timeout) {
  const std::optional<fs::path> found = process::find_program(name);
  if (!found) {
    cannot_run("tool-missing", fmt::format("there is no program '{}'; build aicr from your checkout (go build "
                                           "./cmd/aicr) and name it with AICR_BIN or --aicr",
                                           name_));
  }
  path_ = *found;
  const std::string wrapped = is_script(path_) ? digests_of_wrapped(path_) : "";
  digest_ = sha256_hex(program_digest(path_) + wrapped + settings_in_environment());
}

Value Program::built_in_tree() const {
  return yaml::read_json(DiskCache("aicr").get("built-in tree " + digest_, [&] {
    return yaml::to_json(embedded_tree(read_file(path_, 1024 * limits::mebibyte)));
  }));
}

process::Result Program::start(const Strings& arguments) const {
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (breakdown_) throw Error(*breakdown_);
  }
  const std::map<std::string, std::string> environment{
      {"AICR_BIN", ""},
      // Strictness is decided before aicr is asked; to aicr a passed tree is all --data.
      {"AICR_CRITERIA_STRICT", ""},
      {"AICR_LOG_JSON", ""},
      // One short process runs on each core, so garbage collection and threads only cost.
      {"GOGC", "off"},
      {"GOMEMLIMIT", "1GiB"},
      {"GOMAXPROCS", "1"}};
  const activity::Progress progress("asking aicr");
  process::Result result =
      process::run({.program = path_, .arguments = arguments, .environment = environment, .timeout = timeout_});
  if (result.timed_out)
    give_up(arguments.front(),
            fmt::format("{} (the limit, --aicr-timeout, is {} s)", result.failure(), timeout_.count()));
  return result;
}

Program::Reply Program::run(const Strings& arguments) const {
  process::Result result = start(arguments);
  if (result.ok()) return {std::move(result.out), ""};
  if (const std::string panic = panic_in(result); !panic.empty()) give_up(arguments.front(), "crashed: " + panic);
  const std::string error = error_in(result);
  const bool lacks_flag = result.status == usage_error && contains(error, "flag provided but not defined");
  const bool is_invalid = result.status == invalid_input || lacks_flag;
  const bool may_be_refusal = result.status == not_found || result.status == internal_error;
  if (error.empty() || !(is_invalid || may_be_refusal)) give_up(arguments.front(), result.failure());
  return {"", error, is_invalid};
}

std::string Program::try_out(const Strings& arguments) const {
  process::Result result = start(arguments);
  return result.ok() ? std::move(result.out) : "";
}

void Program::give_up(std::string_view command, std::string_view problem) const {
  const Finding finding{"engine-failed",
                        Severity::error,
                        {},
                        fmt::format("`{} {}` {}; check that AICR_BIN or --aicr names a working aicr for this tree",
                                    name_, command, problem)};
  const std::lock_guard<std::mutex> lock(mutex_);
  if (!breakdown_) breakdown_.emplace(Error::Kind::could_not_run, Findings{finding});
  throw Error(*breakdown_);
}

}  // namespace aicr::engine
