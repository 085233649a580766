#include "harness/cli/command.h"

#include <algorithm>

#include "harness/cli/authority.h"
#include "harness/cli/checking.h"
#include "harness/cli/help.h"
#include "harness/support/base/wording.h"
#include "harness/support/process/process.h"

namespace aicr::cli {

Commands all_commands() {
  Commands commands;
  for (const auto group :
       {check_commands, qualify_commands, lint_commands, explain_commands, resolve_commands, bundle_commands,
        golden_commands, diff_commands, pins_commands, images_commands, catalog_commands, charts_commands,
        kwok_commands, gpu_commands, nccl_commands, parity_commands, init_commands, setup_commands, reference_commands})
    append(commands, group());
  std::stable_sort(commands.begin(), commands.end(),
                   [](const Command& a, const Command& b) { return is_listed_before(a.name, b.name); });
  return commands;
}

Invocation::Invocation(Value flags, Strings operands, std::string format, std::string command)
    : flags_(std::move(flags)),
      operands_(std::move(operands)),
      format_(std::move(format)),
      command_(std::move(command)) {}

bool Invocation::asks_one_question() const { return aicr::has({"recipe", "query", "bundle"}, command_); }

Value Invocation::value(std::string_view flag) const {
  return flags_[flag].size() > 0 ? flags_[flag].items().back() : Value();
}

std::string Invocation::text(std::string_view flag, std::string_view fallback) const {
  return value(flag).or_else(fallback).text();
}

std::int64_t Invocation::number(std::string_view flag, std::int64_t fallback, std::int64_t least) const {
  if (!has(flag)) return fallback;
  const std::optional<std::int64_t> number = parse_integer(text(flag));
  if (!number)
    fail("bad-flag", value(flag).where(), fmt::format("'{}' is not a number; give a whole number", text(flag)));
  if (*number < least)
    fail("bad-flag", value(flag).where(), fmt::format("{} is too small; give at least {}", *number, least));
  return *number;
}

tree::TreePaths Invocation::tree() const {
  if (!tree_) tree_ = under_authority(*this, {tree::find_tree(text("recipes", ".")), text("data")});
  return *tree_;
}

const install::Workspace& Invocation::workspace() const {
  if (!workspace_) {
    workspace_ = std::make_shared<const install::Workspace>(tree(), policy::load_policy(tree(), text("policy")),
                                                            chart_settings(*this, tree(), install::Downloads::allowed));
  }
  return *workspace_;
}

fs::path Invocation::project_path(std::string_view flag, std::string_view standard_name) const {
  return has(flag) ? fs::path(text(flag)) : (tree().project() / standard_name).lexically_normal();
}

std::string Invocation::next_step(std::string_view command) const {
  process::Command line{"aicr-harness", split_words(command)};
  for (const std::string flag : {"recipes", "data", "engine", "aicr", "golden", "scenarios"}) {
    const bool concerns_it = (flag != "golden" && flag != "scenarios") || command.starts_with("golden");
    if (has(flag) && concerns_it) append(line.arguments, {"--" + flag, text(flag)});
  }
  return line.str();
}

Flags common_flags() {
  return {{"recipes", "DIR", "The recipe tree, or an AICR checkout that holds one (default: the working directory)"},
          {"data", "DIR", "A layer over the tree, as in aicr"},
          {"engine", "NAME", "What resolves and renders: harness, aicr, or auto (the default if AICR_BIN is set)"},
          {"aicr", "BINARY", "The aicr to run (default: AICR_BIN, else the one on PATH); implies --engine aicr"},
          {"aicr-timeout", "SECONDS", "How long one run of aicr may take (default: 30)"},
          {"jobs", "N", "How many threads to use (default: one for each core)", "-j"},
          {"verbose", "", "Log each program that is run, and what is reused", "-v"}};
}

Flags operator+(Flags a, const Flags& b) {
  append(a, b);
  return a;
}

Flags not_implemented(const Strings& names) {
  Flags flags;
  for (const std::string& name : names) flags.push_back({name, "", ""});
  return flags;
}

}  // namespace aicr::cli
