// The one user of CLI11.
#include <CLI/CLI.hpp>
#include <list>

#include "harness/cli/command.h"
#include "harness/cli/help.h"
#include "harness/cli/output.h"
#include "harness/cli/status_line.h"
#include "harness/support/base/activity.h"
#include "harness/support/base/parallel.h"
#include "harness/support/base/wording.h"
#include "harness/support/process/interrupt.h"

namespace aicr::cli {
namespace {

// What CLI11 fills in for one command.
struct Parsed {
  const Command* command;
  CLI::App* app;
  std::vector<std::pair<Flag, const CLI::Option*>> options{};
  Strings operands{};
  std::string format{};
};

void declare(Parsed& parsed) {
  const Command& command = *parsed.command;
  for (const Flag& flag : command.flags + common_flags()) {
    const std::string names = (flag.aliases.empty() ? "--" : flag.aliases + ",--") + flag.name;
    CLI::Option* option =
        flag.argument.empty() && !flag.help.empty() ? parsed.app->add_flag(names) : parsed.app->add_option(names);
    option->description(flag.help);
    if (flag.help.empty()) option->expected(0, 1)->group("");
    if (!flag.argument.empty()) option->type_name(flag.argument)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    parsed.options.emplace_back(flag, option);
  }
  parsed.format = command.formats.front();
  parsed.app->add_option("-t,--format", parsed.format, fmt::format("The output: {}", join(command.formats, ", ")))
      ->type_name("FORMAT");
  if (!command.operands.empty()) parsed.app->add_option("operands", parsed.operands, command.operands)->type_name("");
  parsed.app->allow_extras();
}

void check_operands(const Parsed& parsed) {
  const Command& command = *parsed.command;
  Strings flags{"--format", "--help"};
  for (const auto& option : parsed.options) {
    if (!option.first.help.empty()) flags.push_back("--" + option.first.name);
  }
  const std::string see_help = fmt::format("see `aicr-harness {} --help`", command.name);
  for (const std::string& extra : parsed.app->remaining()) {
    if (extra != "--")
      fail("usage", {},
           fmt::format("{} does not take '{}'; {}", command.name, extra,
                       suggest(split(extra, '=').front(), flags, see_help)));
  }
  const Strings words = split_words(command.operands);
  const auto needed = static_cast<std::size_t>(
      std::count_if(words.begin(), words.end(), [](const std::string& word) { return !word.starts_with('['); }));
  if (parsed.operands.size() < needed ||
      (parsed.operands.size() > words.size() && !contains(command.operands, "..."))) {
    fail("usage", {}, fmt::format("write `aicr-harness {} {}`; {}", command.name, command.operands, see_help));
  }
}

Invocation invocation_of(const Parsed& parsed) {
  Entries flags;
  for (const auto& [flag, option] : parsed.options) {
    if (option->count() == 0) continue;
    const Location where = place_named("--" + flag.name);
    if (flag.help.empty())
      fail("not-implemented", where,
           "this flag of aicr's is not implemented here; drop it, or give it to the aicr in AICR_BIN with "
           "--recipe-flag or --bundle-flag");
    if (!flag.repeats && !flag.argument.empty() && option->results().size() > 1)
      fail("usage", where, "this flag is given twice; give it once");
    if (flag.argument.empty() && option->results().back() == "false") continue;
    Values arguments;
    for (const std::string& text : option->results()) arguments.emplace_back(text, where);
    flags.push_back({flag.name, Value::list(std::move(arguments), where)});
  }
  check_operands(parsed);
  const Strings& formats = parsed.command->formats;
  if (!has(formats, parsed.format))
    fail("usage", place_named("--format"),
         fmt::format("there is no format '{}' here; {}", parsed.format, suggest(parsed.format, formats)));
  return {Value::map(std::move(flags)), parsed.operands, parsed.format, parsed.command->name};
}

Exit run(const Parsed& parsed) {
  std::optional<Invocation> invocation;
  const auto stop = [&](const Error& error) {
    activity::log_tallies();
    return print_error(parsed.command->name, error, parsed.format, invocation ? &*invocation : nullptr);
  };
  const Error interrupt(
      Error::Kind::could_not_run,
      {{.code = "interrupted", .message = "interrupted; everything that was started has been stopped"}});
  try {
    invocation = invocation_of(parsed);
    set_job_count(static_cast<std::size_t>(std::min<std::int64_t>(invocation->number("jobs", 0), 1024)));
    start_logging(invocation->has("verbose"));
    const StatusLine status_line(parsed.command->name);
    const Exit status = parsed.command->run(*invocation);
    activity::log_tallies();
    if (const Value rules = invocation->rules_used().take(); rules.exists())
      log_info("rules: " + rules["summary"].text());
    return status;
  } catch (const Error& error) {
    // A child that the same signal ended may have failed first.
    return stop(process::interrupted() ? interrupt : error);
  } catch (const Interrupted&) {
    return stop(interrupt);
  } catch (const std::exception& error) {
    return stop(Error(Error::Kind::could_not_run, {internal_error(error)}));
  }
}

Exit refuse_missing_command(const CLI::App& root) {
  const CLI::App& app = root.get_subcommands().empty() ? root : *root.get_subcommands().front();
  if (app.remaining().empty()) {
    print_to_stderr(app.help());
    return Exit::bad_input;
  }
  Strings names;
  for (const CLI::App* subcommand : app.get_subcommands(nullptr)) names.push_back(subcommand->get_name());
  const std::string word = app.remaining().front();
  print_to_stderr(fmt::format("error: there is no command '{}'; {}\n", word, suggest(word, names)));
  return Exit::bad_input;
}

}  // namespace

Exit run_command_line(const Commands& commands, int argc, const char* const* argv) {
  CLI::App root("Qualifies NVIDIA AICR recipe trees.", "aicr-harness");
  root.set_version_flag("--version", "aicr-harness " AICR_HARNESS_VERSION);
  root.footer("Exit status: 0 passed, 1 a check failed, 2 unusable input or usage, 3 could not run.");
  root.get_formatter()->column_width(44);
  root.require_subcommand(0, 1)->allow_extras();
  std::map<std::string, CLI::App*> groups;
  std::list<Parsed> all;
  for (const Command& command : commands) {
    const Strings words = split_words(command.name);
    const HelpEntry& entry = help_entry_of(command.name);
    const std::string heading(entry.heading);
    CLI::App* parent = &root;
    if (words.size() > 1) {
      CLI::App*& group = groups[words.front()];
      if (group == nullptr) group = root.add_subcommand(words.front(), std::string(entry.summary))->group(heading);
      parent = group;
    }
    all.push_back({&command, parent->add_subcommand(words.back(), command.summary)});
    all.back().app->group(parent == &root ? heading : "Commands");
    // Declaring flags is slow enough to show in a run that takes milliseconds.
    if (std::find(argv, argv + argc, words.back()) != argv + argc) declare(all.back());
  }
  try {
    root.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return root.exit(error) == 0 ? Exit::passed : Exit::bad_input;
  }
  for (const Parsed& parsed : all) {
    if (!parsed.app->parsed()) continue;
    if (root.remaining().empty()) return run(parsed);
    print_to_stderr(
        fmt::format("error: '{}' stands before the command; put flags after it\n", root.remaining().front()));
    return Exit::bad_input;
  }
  return refuse_missing_command(root);
}

}  // namespace aicr::cli
