#include "harness/report/pins_report.h"

#include <algorithm>

#include "harness/report/document.h"
#include "harness/report/findings.h"
#include "harness/report/pull_request.h"
#include "harness/support/base/wording.h"
#include "harness/versions/pins/reasons.h"

namespace aicr::report {
namespace {

using pins::Pin;
using pins::Version;
using upstream::Jump;

constexpr std::size_t most_edits = 20;
constexpr std::size_t most_mentions = 15;

std::string release_to_text(const upstream::Release& release) {
  const bool says_more =
      !release.app_version.empty() && without_prefix(release.app_version, "v") != without_prefix(release.version, "v");
  return release.version + (says_more ? " (app " + release.app_version + ")" : "");
}

Strings standing_cells(const Version& version) {
  if (version.lookup_skip.exists()) return {"left out", ""};
  if (version.lookup_failed) return {"not read", ""};
  if (!version.standing) return {"?", ""};
  if (version.standing->jump == Jump::none && !version.ruled_out.empty()) return {"kept by a rule", ""};
  if (!version.standing->newest) return {version.systems.empty() ? "none stable" : "none for its OS", ""};
  if (version.standing->jump == Jump::none)
    return {version.standing->pinned ? "up to date" : release_to_text(*version.standing->newest), ""};
  return {release_to_text(*version.standing->newest), std::string(name_of(version.standing->jump))};
}

std::string branch_cell(const Version& version) {
  if (!version.standing || !version.standing->newest_of_branch) return "";
  const std::string& newest = version.standing->newest_of_branch->version;
  if (newest != version.text) return newest;
  return version.ruled_out.empty() ? "up to date" : "none allowed";
}

void add_rows(const Pin& pin, const Version& version, bool looked_up, bool whole, Rows& rows) {
  // An image's name is long, and its file tells the component.
  const std::string name = pin.kind == pins::Kind::image && !version.source.empty() ? pin.subject : pin.name();
  Strings row{&version == &pin.versions.front() ? name : "",
              shorten(version.text, 32) + (version.hold ? " (held)" : "")};
  if (looked_up && pin.kind == pins::Kind::driver) row.push_back(branch_cell(version));
  if (looked_up) append(row, standing_cells(version));
  const auto describe = [&](const pins::Place& place) {
    if (!version.default_of.empty()) return "no pin: the default of " + version.default_of;
    if (!place.in_effect)
      return place.where().str() + (pin.versions.front().in_effect ? " (overridden)" : " (not deployed)");
    return place.where().str() + (whole && version.places.size() > 1 ? fmt::format(" ({})", place.named.size()) : "");
  };
  append(row, {std::to_string(version.named.size()), describe(version.places.front())});
  if (!whole && version.places.size() > 1) row.back() += fmt::format(" and {} more", version.places.size() - 1);
  rows.push_back(row);
  for (std::size_t i = 1; whole && i < version.places.size(); ++i)
    rows.emplace_back(row.size()).back() = describe(version.places[i]);
}

bool was_looked_up(const Version& version) {
  return version.standing || version.lookup_failed || version.lookup_skip.exists();
}

Strings held_back(const pins::Pins& pins) {
  Strings lines;
  for (const Pin& pin : pins) {
    for (const Version& version : pin.versions) {
      if (!version.ruled_out.empty()) {
        lines.push_back(fmt::format("{} may not move from {} to the newest, {}: {}.", pin.name(), version.text,
                                    version.ruled_out, version.objection));
      }
      if (!version.hold) continue;
      const auto& standing = version.standing;
      const bool is_behind = standing && standing->newest && standing->jump != Jump::none;
      lines.push_back(fmt::format("{} is held at {} in {} ({}): {}. Remove when: {}.{}", pin.name(), version.text,
                                  count_of(version.named.size(), "named recipe"), version.hold->where.str(),
                                  without_suffix(version.hold->reason, "."),
                                  without_suffix(version.hold->remove_when, "."),
                                  is_behind ? fmt::format(" The newest is {}.", standing->newest->version) : ""));
    }
  }
  return lines;
}

Strings systems_looked_up(const pins::Pins& pins) {
  Strings lines;
  for (const Pin& pin : pins) {
    for (const Version& version : pin.versions) {
      if (version.systems.empty()) continue;
      add_once(lines,
               fmt::format("{} {} was looked up for {}.", pin.name(), version.text, join(version.systems, ", ")));
    }
  }
  return lines;
}

Strings left_out_of_lookup(const pins::Pins& pins) {
  Strings lines;
  for (const Pin& pin : pins) {
    for (const Version& version : pin.versions) {
      const Value& entry = version.lookup_skip;
      if (!entry.exists()) continue;
      add_once(lines, fmt::format("{} is left out of look-ups ({}): {}.", pin.name(), entry["source"].where().str(),
                                  without_suffix(trim(entry["reason"].text()), ".")));
    }
  }
  return lines;
}

// "a: 1  ->  a: 2". An edit that adds a line is shown on one.
std::string edit_to_text(const edit::LineEdit& line) {
  const std::string before(trim(line.where.line_text()));
  if (line.after.empty()) return "removes " + before;
  Strings after;
  for (const std::string& part : split_lines(line.after)) after.emplace_back(trim(part));
  return fmt::format("{}  ->  {}", before, join(after, " + "));
}

Value release_to_value(const std::optional<upstream::Release>& release) {
  if (!release) return Value::null();
  return Value::map({{"version", release->version}, {"appVersion", Value(release->app_version).or_absent()}});
}

Value version_to_value(const Version& version) {
  Values places;
  for (const pins::Place& place : version.places)
    places.push_back(place_to_value(place.where())
                         .with("inEffect", Value::boolean(place.in_effect))
                         .with("namedRecipes", Value::count(place.named.size())));
  Entries fields{{"version", version.text},
                 {"source", Value(version.source).or_absent()},
                 {"chart", Value(version.chart).or_absent()},
                 {"inEffect", Value::boolean(version.in_effect)},
                 {"namedRecipes", Value::strings(version.named)},
                 {"places", Value::list(std::move(places))}};
  if (const auto& hold = version.hold)
    fields.push_back(
        {"waiver", place_to_value(hold->where).with("reason", hold->reason).with("removeWhen", hold->remove_when)});
  if (const Value& entry = version.lookup_skip; entry.exists())
    fields.push_back({"lookupSkipped", place_to_value(entry["source"].where()).with("reason", entry["reason"])});
  fields.push_back({"defaultOf", Value(version.default_of).or_absent()});
  if (const auto& standing = version.standing)
    append(fields, {{"published", release_to_value(standing->pinned)},
                    {"newest", release_to_value(standing->newest)},
                    {"jump", name_of(standing->jump)},
                    {"newestOfBranch", release_to_value(standing->newest_of_branch).or_absent()},
                    {"systems", Value::strings(version.systems).or_absent()}});
  if (!version.ruled_out.empty())
    fields.push_back({"ruledOut", Value::map({{"version", version.ruled_out}, {"reason", version.objection}})});
  return Value::map(std::move(fields));
}

Document phase_document(const pins::Phase& phase, std::size_t number) {
  Rows rows{{"Component", "From", "To", "Jump", "Named recipes"}};
  Strings names;
  Strings commands;
  Strings verdicts;
  for (const pins::Step& step : phase.steps) {
    names.push_back(step.component);
    for (std::size_t i = 0; i < step.verdicts.size(); ++i) {
      verdicts.push_back(fmt::format("{} from {}, by {}: {}", step.component, step.from[i],
                                     step.verdicts[i].where.str(), step.verdicts[i].str()));
    }
    rows.push_back({step.component, join(step.from, ", "), release_to_text(step.to),
                    std::string(name_of(step.jump)) + (step.routine ? " (routine)" : ""),
                    std::to_string(step.named.size())});
    commands.push_back(command_line("pins bump", {step.component, step.to.version}));
  }
  std::string reach = fmt::format("Reaches {}.", count_of(phase.named.size(), "named recipe"));
  if (phase.major && !phase.dependants.empty()) reach += fmt::format(" Needed by {}.", some_of(phase.dependants, 6));
  Document body;
  body.table(rows).paragraph(reach).paragraph("", verdicts.empty() ? "" : "Upgrade records.").list(verdicts);
  // After a list, Markdown would take indented commands for a part of its last item.
  if (!verdicts.empty()) body.paragraph("To make the bump:");
  body.commands(commands).add(runs_document(phase.runs, "Gate."));
  const std::string title = phase.major || phase.guided ? join(names, ", ") : "minor and patch releases";
  return Document().section(fmt::format("Phase {}: {}", number, title), body);
}

}  // namespace

std::string pins_to_text(const pins::Pins& pins, bool whole) {
  std::map<pins::Kind, Rows> tables;
  for (const Pin& pin : pins) {
    const bool looked_up = std::any_of(pins.begin(), pins.end(), [&](const Pin& other) {
      return other.kind == pin.kind && std::any_of(other.versions.begin(), other.versions.end(), was_looked_up);
    });
    Rows& rows = tables[pin.kind];
    if (rows.empty()) {
      rows.push_back({name_of(pin.kind), "version", "recipes", "set at"});
      if (looked_up) rows[0].insert(rows[0].begin() + 2, {"newest", "jump"});
      if (looked_up && pin.kind == pins::Kind::driver) rows[0].insert(rows[0].begin() + 2, "newest of branch");
    }
    for (const Version& version : pin.versions) add_rows(pin, version, looked_up, whole, rows);
  }
  Strings blocks;
  for (const auto& table : tables) blocks.push_back(rows_to_text(table.second));
  for (const std::string& line : systems_looked_up(pins)) blocks.push_back(wrap(line, ""));
  for (const std::string& line : held_back(pins)) blocks.push_back(wrap(line, ""));
  for (const std::string& line : left_out_of_lookup(pins)) blocks.push_back(wrap(line, ""));
  return join(blocks, "\n");
}

Value pins_to_value(const pins::Pins& pins) {
  Values items;
  for (const Pin& pin : pins) {
    Values versions;
    for (const Version& version : pin.versions) versions.push_back(version_to_value(version));
    items.push_back(Value::map({{"kind", name_of(pin.kind)},
                                {"component", pin.component},
                                {"subject", Value(pin.subject).or_absent()},
                                {"versions", Value::list(std::move(versions))}}));
  }
  return Value::list(std::move(items));
}

std::string plan_to_markdown(const std::vector<pins::Phase>& phases, const pins::Pins& pins,
                             const std::map<std::string, std::string>& waiting, const Findings& findings) {
  std::size_t steps = 0;
  for (const pins::Phase& phase : phases) steps += phase.steps.size();
  Document plan;
  plan.title("Version bumps");
  plan.paragraph(phases.empty()
                     ? "No chart that was looked up has a newer release to move to."
                     : fmt::format("{} in {}. Make each phase one pull request, and pass its gate before the next.",
                                   count_of(steps, "bump"), count_of(phases.size(), "phase")));
  for (std::size_t i = 0; i < phases.size(); ++i) plan.add(phase_document(phases[i], i + 1));
  Strings held = held_back(pins);
  for (const auto& [component, holder] : waiting)
    held.push_back(fmt::format("{} has a newer release, but moves as one with {}.", component, holder));
  return plan.section("Held back", Document().list(held))
      .section("Not looked up", Document().list(left_out_of_lookup(pins)))
      .section("To settle first", Document().list(finding_lines(findings)))
      .to_markdown();
}

Value plan_to_value(const std::vector<pins::Phase>& phases) {
  Values items;
  for (const pins::Phase& phase : phases) {
    Values steps;
    for (const pins::Step& step : phase.steps) {
      Values verdicts;
      for (const records::Assessment& verdict : step.verdicts) verdicts.push_back(verdict.to_value());
      steps.push_back(Value::map({{"component", step.component},
                                  {"verdicts", Value::list(std::move(verdicts))},
                                  {"from", Value::strings(step.from)},
                                  {"to", release_to_value(step.to)},
                                  {"jump", name_of(step.jump)},
                                  {"routine", Value::boolean(step.routine)}}));
    }
    items.push_back(Value::map({{"major", Value::boolean(phase.major)},
                                {"bumps", Value::list(std::move(steps))},
                                {"namedRecipes", Value::strings(phase.named)},
                                {"dependants", Value::strings(phase.dependants)},
                                {"runs", runs_to_value(phase.runs)}}));
  }
  return Value::list(std::move(items));
}

std::string bump_to_markdown(const pins::Bump& bump, const std::string& version, const std::string& reason) {
  Strings edits;
  for (const edit::FileEdit& file : bump.edits) {
    for (edit::LineEdit line : file.lines) {
      line.after = line.after.substr(0, line.after.find(pins::reason_marker(bump.pin)));
      edits.push_back(fmt::format("{}: {}", line.where.str(), edit_to_text(line)));
    }
  }
  return Document()
      .title(fmt::format("Bump {} to {}", bump.pin.name(), version))
      .paragraph(fmt::format("It reaches {}.", count_of(bump.reached.size(), "named recipe")))
      .section("Why", Document().paragraph(reason))
      .section("Edits", Document().list(edits))
      .section("Held back", Document().list(held_back({bump.pin})))
      .section("Still naming an old version", Document().list(mention_lines(bump, false)))
      .section("To check", Document().list(finding_lines(bump.warnings)))
      .to_markdown();
}

Strings mention_lines(const pins::Bump& bump, bool whole) {
  if (!bump.mentions) return {};
  Strings lines;
  for (const std::vector<Location>& places : *bump.mentions) {
    lines.push_back(fmt::format("{}: {}", places.front().str(), on_one_line(places.front().line_text(), 80)));
    if (places.size() > 1) lines.back() += fmt::format(" (and {})", count_of(places.size() - 1, "more line"));
  }
  return cut_short(lines, most_unless(whole, most_mentions));
}

std::string edits_to_text(const edit::FileEdits& edits, bool whole) {
  Rows rows;
  for (const edit::FileEdit& file : edits) {
    for (const edit::LineEdit& line : file.lines) rows.push_back({line.where.str(), edit_to_text(line)});
  }
  return rows_to_text(cut_short(rows, most_unless(whole, most_edits)));
}

Value edits_to_value(const edit::FileEdits& edits) {
  Values items;
  for (const edit::FileEdit& file : edits) {
    for (const edit::LineEdit& line : file.lines)
      items.push_back(place_to_value(line.where)
                          .with("old", line.where.line_text())
                          .with("new", line.after.empty() ? Value::null() : line.after));
  }
  return Value::list(std::move(items));
}

std::string edits_summary(const edit::FileEdits& edits, bool written) {
  if (edits.empty()) return "nothing to change";
  return fmt::format("{} {} in {}", written ? "changed" : "would change", count_of(edit::count_lines(edits), "line"),
                     count_of(edits.size(), "file"));
}

Value place_to_value(const Location& where) {
  return Value::map({{"file", where.file()}, {"line", Value::count(where.line)}});
}

}  // namespace aicr::report
