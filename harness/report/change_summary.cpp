#include "harness/report/change_summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/report/annotations.h"
#include "harness/report/causes.h"
#include "harness/report/check.h"
#include "harness/report/diff_report.h"
#include "harness/report/diff_story.h"
#include "harness/report/diff_title.h"
#include "harness/report/findings.h"
#include "harness/report/formats.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/json.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::report {
namespace {

// The lines that each part may take.
constexpr std::size_t most_deeds = 20;
constexpr std::size_t most_new_findings = 8;
constexpr std::size_t most_excuses = 6;
constexpr std::size_t most_mended = 3;
constexpr std::size_t most_uncovered = 6;
constexpr std::size_t widest_remark = 200;

Strings fitted(Strings lines, std::size_t most, bool whole) {
  if (whole) return lines;
  for (std::string& line : lines) line = shorten(line, widest_remark);
  return cut_short(std::move(lines), most);
}

// Checks that stop at one fault of the tree tell it in the same words.
Findings without_echoes(const Findings& findings) {
  Findings kept;
  for (const Finding& finding : ranked(once_each(findings))) {
    const auto first = std::ranges::find_if(kept, [&](const Finding& each) {
      return each.code == finding.code && each.where.str() == finding.where.str() && each.message == finding.message;
    });
    if (first == kept.end()) {
      kept.push_back(finding);
    } else {
      append(first->recipes, finding.recipes);
      sort_unique(first->recipes);
    }
  }
  return kept;
}

bool is_news(const Finding& finding) {
  return finding.severity != Severity::note && codes::kind_of(finding.code) != codes::Kind::limit;
}

Findings mended_by(const JudgedChange& change) {
  Findings mended;
  for (const verdict::Verdict& check : change.checks) append(mended, check.mended);
  return without_echoes(mended);
}

Strings mended_lines(const JudgedChange& change) {
  Strings names;
  std::map<std::string, Strings> recipes;
  for (const Finding& finding : mended_by(change)) {
    const std::string name = baseline::Identity{finding.code.str(), finding.component, finding.subject, ""}.str();
    add_once(names, name);
    for (const std::string& recipe : finding.recipes) add_once(recipes[name], recipe);
  }
  for (std::string& name : names) {
    if (const std::size_t count = recipes[name].size(); count > 0) name += ", in " + count_of(count, "named recipe");
  }
  return names;
}

Strings not_qualified_among_reached(const JudgedChange& change) {
  Strings names;
  for (const verdict::Verdict& check : change.checks) {
    for (const verdict::LeftOut& each : check.not_qualified) append(names, each.recipes);
  }
  std::erase_if(names, [&](const std::string& name) { return !has(change.reached, name); });
  sort_unique(names);
  return names;
}

std::string verdict_line(const JudgedChange& change) {
  Findings brought = new_findings(change);
  const std::size_t gaps = std::erase_if(brought, codes::is_outside_gap);
  Strings parts{brought.empty() ? "no new finding" : "new: " + verdict::severity_counts(brought)};
  if (gaps > 0) parts.push_back(count_of(gaps, "thing") + " could not be examined");
  parts.push_back(
      fmt::format("the change since {} reaches {}", change.base, count_of(change.reached.size(), "named recipe")));
  if (const Strings left_out = not_qualified_among_reached(change); !left_out.empty())
    parts.back() += fmt::format(", {} of them not qualified", left_out.size());
  return fmt::format("check {}: {}", replace_all(name_of(verdict::overall_status(change.checks)), "-", " "),
                     join(parts, "; "));
}

Strings notes_of_upgrades(const JudgedChange& change, Code code, const std::string& component) {
  Strings lines;
  for (const verdict::Verdict& check : change.checks) {
    for (const Finding& finding : check.findings) {
      if (finding.code == code && finding.component == component) add_once(lines, finding.message);
    }
  }
  return lines;
}

Strings bump_details(const JudgedChange& change, const Value& move, std::size_t room, bool whole) {
  const std::string& component = move["component"].text();
  Strings lines;
  if (move["releaseNotes"].size() > 0)
    lines.push_back("release notes: " + join(move["releaseNotes"].item_texts(), " and "));
  append(lines, fitted(notes_of_upgrades(change, "resource-changed", component), room, whole));
  append(lines, fitted(notes_of_upgrades(change, "image-changed", component), 2, whole));
  if (move["simulation"].exists()) lines.push_back(move["simulation"].text());
  append(lines, notes_of_upgrades(change, "gpu-nodes-restart", component));
  Strings operands = notes_of_upgrades(change, "operand-changed", component);
  for (std::string& line : operands) line.insert(0, "by its operator: ");
  append(lines, fitted(operands, 4, whole));
  return lines;
}

Items bumps_of(const JudgedChange& change, bool whole) {
  Values moves;
  for (const verdict::Verdict& check : change.checks) append(moves, Value::map(check.extra)["chartMoves"].items());
  const auto changes_resources = [&](const Value& move) {
    return !notes_of_upgrades(change, "resource-changed", move["component"].text()).empty();
  };
  const std::size_t room =
      most_deeds / 2 /
      std::max<std::size_t>(static_cast<std::size_t>(std::ranges::count_if(moves, changes_resources)), 1);
  Items items;
  for (const Value& move : moves) {
    items.push_back({fmt::format("{} {} -> {}", move["component"].text(), move["from"].text(), move["to"].text()),
                     bump_details(change, move, room, whole)});
    if (!whole && moves.size() > 3) items.back().details = cut_short(items.back().details, 2);
  }
  return cut_short(items, most_unless(whole, most_deeds / 3));
}

Document deeds_part(const JudgedChange& change, bool whole) {
  if (!change.diff) return Document().paragraph("That cannot be told, since one of the two trees does not load.");
  const diff::Diff& diff = *change.diff;
  Items items;
  for (const std::string& step : fitted(change.steps_back, 3, whole)) items.push_back({"steps back: " + step});
  append(items, bumps_of(change, whole));
  std::size_t used = 0;
  for (const Item& item : items) used += 1 + item.details.size();

  Strings rest;
  for (const Item& item : recipe_items(diff, whole)) rest.push_back(item.text + " " + join(item.details, "; "));
  for (const diff::Cause& cause : causes_to_tell(diff, whole)) rest.push_back(cause_in_brief(cause));
  if (diff.empty()) {
    for (const diff::OtherEdit& edit : diff.other_edits) rest.push_back(edit.name + " is edited");
  }
  for (const std::string& line :
       fitted(rest, std::clamp<std::size_t>(most_deeds - std::min(used, most_deeds), 2, 8), whole))
    items.push_back({std::string(trim(line))});
  const bool is_idle = diff.empty() && diff.components.empty();
  const std::string idle = change.reached.empty()
                               ? "What the recipes deploy stays the same."
                               : "The recipes stay the same, but what they are installed with does not.";
  return Document().paragraph(is_idle ? idle : diff_title(diff) + ".").list(items);
}

// One missing file may be named at forty lines.
Findings with_places_together(const Findings& findings) {
  Findings together;
  for (const Finding& finding : findings) {
    const auto first = std::ranges::find(together, finding.message, &Finding::message);
    if (first == together.end()) {
      together.push_back(finding);
      continue;
    }
    first->other_places.push_back(finding.where);
    append(first->recipes, finding.recipes);
    sort_unique(first->recipes);
  }
  return together;
}

Document news_part(const Findings& findings, bool whole) {
  Items items;
  for (const Finding& finding : with_places_together(findings)) {
    const std::size_t others = finding.other_places.size();
    const std::string more = others == 0 ? "" : fmt::format(" and {}", count_of(others, "other line"));
    const std::string place = finding.where.known() ? finding.where.str() + more + ": " : "";
    const std::string_view rank = codes::is_outside_gap(finding) ? "not examined" : name_of(finding.severity);
    Finding shown = finding;
    if (!whole) shown.message = shorten(shown.message, 2 * widest_remark);
    if (place.empty() && !contains(shown.message, shown.component)) shown.message.insert(0, shown.component + ": ");
    items.push_back({fmt::format("{}{}: {} [{}]", place, rank, shown.text(), finding.code)});
    if (!finding.recipes.empty())
      items.back().details = {fmt::format("in {}: {}", count_of(finding.recipes.size(), "named recipe"),
                                          some_of(finding.recipes, most_unless(whole, 3)))};
  }
  return Document().list(cut_short(items, most_unless(whole, most_new_findings)));
}

// What is particular to this run comes first.
Strings uncovered_by(const JudgedChange& change, bool whole) {
  Strings texts = not_qualified_lines(change.checks, whole);
  Strings limits;
  for (const verdict::Verdict& check : change.checks) {
    for (const std::string& gap : check.old_gaps) {
      if (std::ranges::none_of(texts, [&](const std::string& line) { return line.ends_with(gap); }))
        texts.push_back(check.name + ": " + gap);
    }
    if (!check.not_covered.empty()) limits.push_back(check.name + ": " + join(check.not_covered, "; "));
  }
  append(texts, limits);
  return whole ? not_covered(change.checks, true) : cut_short(texts, most_uncovered);
}

std::string checks_line(const JudgedChange& change) {
  Strings parts;
  std::size_t old = 0;
  for (const verdict::Verdict& check : change.checks) {
    parts.push_back(fmt::format("{} {}", check.name, replace_all(name_of(check.status), "-", " ")));
    old += check.known.size();
  }
  return join(parts, ", ") + (old > 0 ? fmt::format("; {} not shown", count_of(old, "old finding")) : "");
}

Value change_to_value(const JudgedChange& change) {
  return checks_to_value(change.checks)
      .with("base", change.base)
      .with("summary", change_summary(change, false).to_text())
      .with("findings", findings_to_value(new_findings(change)))
      .with("mended", findings_to_value(mended_by(change)))
      .with("excuses", Value::strings(change.excuses))
      .with("stepsBack", Value::strings(change.steps_back))
      .with("namedRecipes", Value::strings(change.reached))
      .with("rulesUsed", change.rules_used);
}

std::string change_to_junit(const JudgedChange& change, const std::string& summary) {
  std::vector<verdict::Verdict> cases{
      {.name = "summary", .status = verdict::overall_status(change.checks), .summary = summary, .details = summary}};
  for (verdict::Verdict check : change.checks) {
    std::erase_if(check.findings, std::not_fn(is_news));
    check.details.clear();
    cases.push_back(std::move(check));
  }
  return checks_to_junit("check", cases);
}

}  // namespace

Findings new_findings(const JudgedChange& change) {
  Findings findings;
  for (const verdict::Verdict& check : change.checks)
    std::ranges::copy_if(check.findings, std::back_inserter(findings), is_news);
  findings = without_echoes(findings);
  std::ranges::stable_sort(findings, {},
                           [](const Finding& each) { return std::pair(each.severity, codes::is_outside_gap(each)); });
  return findings;
}

Document excuses_part(const Strings& excuses, bool whole) {
  return Document().section("Excuses that it adds", Document().list(fitted(excuses, most_excuses, whole)));
}

Document change_summary(const JudgedChange& change, bool whole) {
  return Document()
      .title(verdict_line(change))
      .section("What the change does", deeds_part(change, whole))
      .section("What is new", news_part(new_findings(change), whole))
      .add(excuses_part(change.excuses, whole))
      .section("What it mends", Document().list(fitted(mended_lines(change), most_mended, whole)))
      .section("Not covered", Document().list(uncovered_by(change, whole)))
      .paragraph(checks_line(change))
      .paragraph(std::string(trim(rules_to_line(change.rules_used))));
}

std::string change_as(const JudgedChange& change, const std::string& format, bool whole) {
  if (format == "json") return yaml::to_pretty_json(change_to_value(change));
  if (format == "markdown") return change_summary(change, whole).to_markdown();
  if (format == "github") return findings_to_github(new_findings(change), {});
  std::string summary = change_summary(change, whole).to_text();
  if (format == "junit") return change_to_junit(change, summary);
  if (format != "sarif") return summary;
  const Value log = findings_to_sarif(new_findings(change), not_covered(change.checks, true), change.tree);
  const Value run = log["runs"].items().front().with("properties", Value::map({{"summary", summary}}));
  return yaml::to_pretty_json(log.with("runs", Value::list({run})));
}

}  // namespace aicr::report
