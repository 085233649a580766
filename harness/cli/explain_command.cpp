#include <algorithm>

#include "harness/change/explain/history.h"
#include "harness/change/explain/selection.h"
#include "harness/cli/output.h"
#include "harness/cli/steps.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/json.h"
#include "harness/support/yaml/writer.h"

namespace aicr::cli {
namespace {

using explain::Reason;

Value with_place(Entries fields, const Location& where) {
  append(fields, {{"file", where.known() ? Value(where.file()) : Value::null()},
                  {"line", where.line > 0 ? Value::count(where.line) : Value::null()}});
  return Value::map(std::move(fields));
}

std::string shown(const Value& value) { return value.exists() ? shorten(yaml::to_inline(value), 100) : "(not set)"; }

std::string history_to_text(const explain::History& history) {
  std::string text = fmt::format("{} = {}\n", history.subject, shown(history.result));
  for (const explain::Step& step : history.steps) {
    const std::string effect = step.action == explain::Action::deletes ? "deletes it with " + shown(step.value)
                               : step.action == explain::Action::unread
                                   ? "is not read; it has " + shown(step.value)
                                   : fmt::format("{} {}", name_of(step.action), shown(step.value));
    text += fmt::format("  {:4}  {}{}: {}\n", step.wins ? "wins" : "",
                        step.where.line > 0 ? step.where.str() + "  " : "", step.layer, effect);
    if (const std::string comment = step.where.comment(); !comment.empty())
      text += wrap(shorten(comment, 400), "        # ");
  }
  return text;
}

Value history_to_value(const explain::History& history) {
  Values steps;
  for (const explain::Step& step : history.steps) {
    steps.push_back(with_place({{"layer", step.layer},
                                {"action", name_of(step.action)},
                                {"value", step.value},
                                {"comment", step.where.comment()},
                                {"wins", Value::boolean(step.wins)}},
                               step.where));
  }
  return Value::map(
      {{"subject", history.subject}, {"value", history.result}, {"steps", Value::list(std::move(steps))}});
}

std::string reasons_to_text(const std::vector<Reason>& reasons, std::size_t most) {
  std::size_t width = 0;
  for (std::size_t i = 0; i < reasons.size() && i <= most; ++i) width = std::max(width, reasons[i].name.size());
  Strings lines;
  for (const Reason& reason : reasons)
    lines.push_back(fmt::format("{:{}}  {}  ({})", reason.name, width, reason.text, reason.where.str()));
  std::string text;
  for (const std::string& line : cut_short(lines, most, "--format json lists them all")) text += "  " + line + "\n";
  return text;
}

Value reasons_to_value(const std::vector<Reason>& reasons) {
  Values items;
  for (const Reason& reason : reasons)
    items.push_back(with_place({{"name", reason.name}, {"reason", reason.text}}, reason.where));
  return Value::list(std::move(items));
}

void print_selection(const Invocation& invocation, const resolve::Recipe& recipe, const explain::Selection& selection) {
  if (invocation.format() == "json") {
    return print_data(yaml::to_pretty_json(Value::map({{"criteria", recipe.criteria},
                                                       {"applied", reasons_to_value(selection.applied)},
                                                       {"nearMisses", reasons_to_value(selection.near_misses)}})));
  }
  constexpr std::size_t most_misses = 8;
  print_text("Applied in this order, so that a later one wins:\n" + reasons_to_text(selection.applied, SIZE_MAX));
  if (!selection.near_misses.empty())
    print_text("\nNear misses:\n" + reasons_to_text(selection.near_misses, most_misses));
}

void print_histories(const Invocation& invocation, const resolve::Recipe& recipe, const explain::Histories& histories) {
  if (invocation.format() == "json") {
    Values items;
    for (const explain::History& history : histories) items.push_back(history_to_value(history));
    return print_data(yaml::to_pretty_json(
        Value::map({{"criteria", recipe.criteria}, {"histories", Value::list(std::move(items))}})));
  }
  Strings blocks;
  for (const explain::History& history : histories) blocks.push_back(history_to_text(history));
  print_text(join(blocks, "\n"));
}

Exit run_explain(const Invocation& invocation) {
  const Strings& operands = invocation.operands();
  if (invocation.has("constraint") && !operands.empty())
    fail("usage", invocation.value("constraint").where(),
         "a constraint belongs to no component; give one or the other");
  const tree::Catalog catalog = tree::load_catalog(invocation.tree());
  const resolve::Recipe recipe = resolve_from_flags(invocation, catalog);
  if (invocation.has("constraint")) {
    print_histories(invocation, recipe, explain::constraint_histories(catalog, recipe, invocation.text("constraint")));
  } else if (operands.empty()) {
    print_selection(invocation, recipe, explain::explain_selection(catalog, recipe));
  } else {
    print_histories(invocation, recipe,
                    explain::component_histories(catalog, recipe, operands[0], operands.size() > 1 ? operands[1] : ""));
  }
  return Exit::passed;
}

}  // namespace

Commands explain_commands() {
  const Flags own{{"constraint", "NAME", "Explain this constraint, such as K8s.server.version"}};
  return {{"explain",
           "Show why a query gets its overlays, or the layers behind one value",
           run_explain,
           query_flags() + own,
           {"text", "json"},
           "[COMPONENT] [PATH]"}};
}

}  // namespace aicr::cli
