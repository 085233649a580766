#include "harness/versions/pins/audit.h"

#include <algorithm>
#include <map>

#include "harness/support/base/activity.h"
#include "harness/support/base/wording.h"
#include "harness/support/version/semantic.h"
#include "harness/versions/pins/drivers.h"
#include "harness/versions/pins/keepers.h"

namespace aicr::pins {
namespace {

// A pin's versions differ in where they are written, and a bump does not change that.
Finding at_version(const Survey& survey, const Pin& pin, const Version& version, Finding finding) {
  finding.where = version.places.front().where();
  finding.recipes = version.named;
  finding.component = pin.component;
  finding.subject = trim(survey.catalog.tree->paths().portable_name(finding.where.file()) + " " + pin.subject);
  return finding;
}

void check_versions(const Survey& survey, const Pin& pin, Findings& findings) {
  for (const Version& version : pin.versions) {
    if (pin.kind == Kind::chart && !version.source.empty() && !version::is_exact_chart_version(version.text)) {
      findings.push_back(
          at_version(survey, pin, version,
                     {.code = "pin-floating",
                      .message = fmt::format("{} has '{}', which is not one version, so two installs can differ",
                                             pin.name(), version.text),
                      .advice = "pin a release, with all three of its numbers"}));
    }
    if (!pin.standard.exists() || !version.default_of.empty()) continue;
    // A waiver that holds the pin ahead of a bump needs its finding, or it would be stale.
    const bool is_drift = version.hold ? version.hold->is_waiver : version.text != pin.standard.spelling();
    if (!is_drift) continue;
    Finding drift = pin.drift(version.text, version.places.front().where(), survey.catalog.tree->paths());
    drift.recipes = version.named;
    for (std::size_t i = 1; i < version.places.size(); ++i) drift.other_places.push_back(version.places[i].where());
    findings.push_back(std::move(drift));
  }
}

void check_component_names(const Survey& survey, Findings& findings) {
  const Value& section = survey.policy.spec["pins"];
  Values named = section["routineMajors"].items();
  for (const Value& group : section["together"].items()) append(named, group.items());
  for (const Value& hold : section["holds"].items()) named.push_back(hold["component"]);
  const Strings names = component_names(survey.catalog);
  for (const Value& name : named) {
    if (has(names, name.text())) continue;
    findings.push_back({.code = "unknown-component",
                        .where = name.where(),
                        .message = fmt::format("the policy names '{}', which is no component", name.text()),
                        .component = name.text(),
                        .subject = "the policy's pins",
                        .advice = suggest(name.text(), names, "remove it")});
  }
}

void check_holds(const Survey& survey, Findings& findings) {
  const Strings names = component_names(survey.catalog);
  for (const policy::Hold& hold : policy::holds_of(survey.policy)) {
    if (!has(names, hold.component)) continue;
    const Pin pin =
        hold.path.empty() ? chart_pin(survey, hold.component) : value_pin(survey, hold.component, hold.path);
    Strings versions;
    bool is_used = false;
    for (const Version& version : pin.versions) {
      add_once(versions, fmt::format("{} at {}", version.text, version.places.front().where().str()));
      is_used = is_used || (version.hold && !location_less(version.hold->where, hold.where) &&
                            !location_less(hold.where, version.hold->where));
    }
    if (is_used) continue;
    const std::string place = hold.file.empty() ? "" : " in " + hold.file;
    findings.push_back(
        {.code = "stale-hold",
         .where = hold.where,
         .message = fmt::format("the hold of {} at {}{} holds nothing, as the tree has {}", pin.name(), hold.version,
                                place, versions.empty() ? "no such pin" : some_of(versions)),
         .component = hold.component,
         .subject = fmt::format("{} {}{}", pin.name(), hold.version, place),
         .advice = "remove the hold, or write that version where it is to be held"});
  }
}

// What `pins.skipLookup` is matched with: an image's name, or a chart's repository and name.
std::string address_of(const Version& version) {
  if (version.chart.empty()) return version.source;
  return fmt::format("{}/{}", without_suffix(version.source, "/"), version.chart);
}

bool skips(const Value& entry, const Version& version) {
  return !version.source.empty() && glob_matches(entry["source"].text(), address_of(version));
}

void check_skipped_lookups(const Survey& survey, const Pins& pins, Findings& findings) {
  for (const Value& entry : survey.policy.spec["pins"]["skipLookup"].items()) {
    bool is_used = false;
    for (const Pin& pin : pins) {
      for (const Version& version : pin.versions) is_used = is_used || skips(entry, version);
    }
    if (is_used) continue;
    findings.push_back({.code = "stale-lookup-skip",
                        .severity = Severity::warning,
                        .where = entry["source"].where(),
                        .message = fmt::format("no pin comes from '{}'", entry["source"].text()),
                        .subject = entry["source"].text(),
                        .advice = "remove this entry, or match the whole name, with * for any characters"});
  }
}

Findings judge_standing(const Survey& survey, const Pin& pin, const Version& version) {
  const upstream::Standing& standing = *version.standing;
  const std::string source =
      version.chart.empty() ? version.source : fmt::format("{} at {}", version.chart, version.source);
  Findings findings;
  const auto add = [&](Code code, Severity severity, std::string message, std::string advice) {
    findings.push_back(
        at_version(survey, pin, version,
                   {.code = code, .severity = severity, .message = std::move(message), .advice = std::move(advice)}));
  };
  if (!standing.pinned) {
    add("pin-unpublished", Severity::error,
        fmt::format("{} is pinned to {}, and {} has no such release", pin.name(), version.text, source),
        "correct the version or the source");
  } else if (standing.pinned->version != version.text) {
    // Helm matches an index by meaning; a registry knows only the exact tag.
    const bool by_tag = pin.kind != Kind::chart || version.source.starts_with("oci://");
    add("pin-spelling", by_tag ? Severity::error : Severity::warning,
        fmt::format("{} is pinned to {}, which is published as {}", pin.name(), version.text, standing.pinned->version),
        "write it that way, since not every deployer takes the one for the other");
  }
  if (standing.deprecated || (standing.pinned && standing.pinned->deprecated))
    add("chart-deprecated", Severity::warning,
        fmt::format("{} uses {}, which is marked deprecated", pin.name(), source), "find what replaces it");
  if (!standing.other_numbering.empty()) {
    add("pin-renumbered", Severity::note,
        fmt::format("{} also has {}, under another numbering than {}, and no dates tell which is current", source,
                    standing.other_numbering, version.text),
        "see its release notes");
  }
  return findings;
}

// One version of a pin, and the releases that its recipes could move to.
struct Lookup {
  const Pin* pin;
  Version* version;
  upstream::Releases releases{};
  Findings findings{};

  upstream::Standing standing_among(const upstream::Releases& some) const {
    using upstream::Numbering;
    return upstream::assess(version->text, some,
                            pin->kind == Kind::chart ? Numbering::semantic : Numbering::same_shape);
  }
  bool is_behind() const { return version->standing && version->standing->jump != upstream::Jump::none; }
  Raise raise() const { return {pin->component, *version, version->standing->newest->version}; }
};

// Empty unless the version is published, though not for every system.
Findings lacking_images(const Survey& survey, const Lookup& lookup, const DriverTags& tags,
                        const std::vector<System>& systems) {
  const Version& version = *lookup.version;
  const Strings published = tags.systems_with(version.text);
  Strings lacking;
  Strings recipes;
  for (const System& system : systems) {
    if (tags.has_image(version.text, system)) continue;
    lacking.push_back(system.str());
    append(recipes, system.named);
  }
  if (published.empty() || lacking.empty()) return {};
  Finding finding =
      at_version(survey, *lookup.pin, version,
                 {.code = "pin-unpublished",
                  .message = fmt::format("{} is pinned to {}, which {} has for {}, and not for {}", lookup.pin->name(),
                                         version.text, version.source, some_of(published, 6), join(lacking, " or ")),
                  .advice = "pin a version that is published for the OS of each recipe"});
  sort_unique(recipes);
  finding.recipes = recipes;
  return {finding};
}

void read_releases(const Survey& survey, const upstream::Finder& finder, Lookup& lookup) {
  const Pin& pin = *lookup.pin;
  Version& version = *lookup.version;
  lookup.releases =
      pin.kind == Kind::chart ? finder.of_chart(version.source, version.chart) : finder.of_image(version.source);
  if (pin.kind == Kind::driver) {
    const DriverTags tags(lookup.releases, version.text);
    const std::vector<System> systems = systems_of(survey, pin, version);
    for (const System& system : systems) version.systems.push_back(system.str());
    lookup.releases = tags.releases_for(systems);
    lookup.findings = lacking_images(survey, lookup, tags, systems);
  }
  version.standing = lookup.standing_among(lookup.releases);
  if (lookup.findings.empty()) lookup.findings = judge_standing(survey, pin, version);
}

void look_up_version(const Survey& survey, const upstream::Finder& finder, Lookup& lookup) {
  Version& version = *lookup.version;
  for (const Value& entry : survey.policy.spec["pins"]["skipLookup"].items()) {
    if (!skips(entry, version)) continue;
    version.lookup_skip = entry;
    return;
  }
  try {
    read_releases(survey, finder, lookup);
  } catch (const Error& error) {
    if (error.finding().code != lookup_code) throw;
    version.lookup_failed = true;
    lookup.findings = {at_version(
        survey, *lookup.pin, version,
        {.code = lookup_code,
         .message = fmt::format("{} was not looked up: {}", lookup.pin->name(), error.what()),
         .advice = fmt::format("to go on without it, list the source {} under `pins.skipLookup` in the policy",
                               address_of(version))})};
  }
}

// Drops the newest release for as long as a rule forbids it.
void obey_rules(const RuleTrial& trial, const std::vector<Raise>& all_raises, Lookup& lookup) {
  Version& version = *lookup.version;
  while (lookup.is_behind()) {
    const Raise raise = lookup.raise();
    const std::optional<Finding> objection = trial.objection(raise, all_raises);
    if (!objection) return;
    if (version.ruled_out.empty()) {
      version.ruled_out = raise.to;
      version.objection = objection->message;
    }
    std::erase_if(lookup.releases, [&](const upstream::Release& release) { return release.version == raise.to; });
    version.standing = lookup.standing_among(lookup.releases);
  }
}

void find_newest_of_branch(Lookup& lookup) {
  const auto branch_of = [](const std::string& version) { return version.substr(0, version.find('.')); };
  upstream::Releases branch = lookup.releases;
  std::erase_if(branch, [&](const upstream::Release& release) {
    return branch_of(release.version) != branch_of(lookup.version->text);
  });
  lookup.version->standing->newest_of_branch = lookup.standing_among(branch).newest;
}

// "26 charts, 1 driver, 12 images".
std::string count_by_kind(const Pins& pins) {
  std::map<Kind, std::size_t> counts;
  for (const Pin& pin : pins) ++counts[pin.kind];
  Strings parts;
  for (const auto& [kind, count] : counts) parts.push_back(count_of(count, name_of(kind)));
  return join(parts, ", ");
}

}  // namespace

Findings audit_pins(const Survey& survey, const Pins& pins) {
  Findings findings;
  for (const Pin& pin : pins) check_versions(survey, pin, findings);
  check_component_names(survey, findings);
  // A broken recipe may be the one that has the pin.
  if (survey.gaps.empty()) check_holds(survey, findings);
  return findings;
}

Findings look_up(const Survey& survey, Pins& pins, const upstream::Finder& finder) {
  std::vector<Lookup> lookups;
  for (Pin& pin : pins) {
    const bool in_use = pin.versions.front().in_effect;
    for (Version& version : pin.versions) {
      if (!version.source.empty() && (version.in_effect || !in_use)) lookups.push_back({&pin, &version});
    }
  }
  activity::parallel_for("looking up versions", lookups.size(),
                         [&](std::size_t i) { look_up_version(survey, finder, lookups[i]); });

  const auto may_move = [](const Lookup& lookup) { return lookup.is_behind() && !lookup.version->hold; };
  std::vector<Raise> raises;
  for (const Lookup& lookup : lookups) {
    if (may_move(lookup)) raises.push_back(lookup.raise());
  }
  const RuleTrial trial(survey);
  Findings findings;
  for (Lookup& lookup : lookups) {
    if (may_move(lookup)) obey_rules(trial, raises, lookup);
    if (lookup.pin->kind == Kind::driver && lookup.version->standing) find_newest_of_branch(lookup);
    append(findings, lookup.findings);
  }
  return findings;
}

verdict::Result audit_result(const Survey& survey, const Pins& pins, Findings findings, bool are_all_pins) {
  verdict::Result result{.check = "pins",
                         .summary = pins.empty() ? "no pins" : count_by_kind(pins),
                         .examined = pins.size(),
                         .counts = {{"pins", Value::count(pins.size())}},
                         .findings = std::move(findings),

                         .needs_sound_tree = !survey.gaps.empty()};
  append(result.findings, as_gaps(survey.gaps));
  if (pins.empty() && survey.gaps.empty()) {
    result.findings.push_back(
        {.code = "nothing-examined", .message = "no pin was found", .advice = "check --recipes and any filter"});
  }
  if (!are_all_pins) return result;
  result.codes_run = {drift_code.str(), "pin-floating"};
  if (survey.gaps.empty()) check_skipped_lookups(survey, pins, result.findings);
  return result;
}

verdict::Result check_pins(const Survey& survey) {
  const Pins pins = find_pins(survey);
  Findings findings = audit_pins(survey, pins);
  std::erase_if(findings, [](const Finding& finding) { return finding.code == shadow_code; });
  return audit_result(survey, pins, std::move(findings), true);
}

std::size_t count_versions(const Pins& pins, const std::function<bool(const Version&)>& counts) {
  std::size_t count = 0;
  for (const Pin& pin : pins)
    count += static_cast<std::size_t>(std::count_if(pin.versions.begin(), pin.versions.end(), counts));
  return count;
}

std::size_t count_behind(const Pins& pins) {
  const auto is_behind = [](const Version& version) {
    return !version.hold && version.standing && version.standing->jump != upstream::Jump::none;
  };
  return static_cast<std::size_t>(std::count_if(pins.begin(), pins.end(), [&](const Pin& pin) {
    return std::any_of(pin.versions.begin(), pin.versions.end(), is_behind);
  }));
}

}  // namespace aicr::pins
