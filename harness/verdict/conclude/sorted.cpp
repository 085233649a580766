#include "harness/verdict/conclude/sorted.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "harness/verdict/codes/codes.h"
#include "harness/verdict/conclude/waiver_index.h"

namespace aicr::verdict {
namespace {

Finding stale_waiver(const policy::Waiver& waiver) {
  Strings scope{waiver.component, waiver.subject, waiver.file, waiver.mentions};
  std::erase(scope, "");
  return codes::rated(
      {.code = "stale-waiver",
       .where = waiver.where,
       .message = fmt::format("the waiver of '{}' for {} covers no finding", waiver.code, join(scope, ", ")),
       .component = waiver.component,
       .subject = waiver.code + " " + join(scope, " "),
       .advice = "remove it, or correct what it names"});
}

void rate_by_policy(Finding& fault, const policy::Policy& policy) {
  const auto rate = [&](std::string_view code) {
    fault.severity = codes::severity_named(policy.severities[code].text()).value_or(fault.severity);
  };
  rate(fault.code);
  for (const FindingName& former : fault.former_names) rate(former.code);
}

// It may then hold a recipe or a place twice, until it is tidied.
void absorb(Finding& whole, const Finding& part) {
  append(whole.recipes, part.recipes);
  whole.other_places.push_back(part.where);
  append(whole.other_places, part.other_places);
}

void tidy(Finding& finding) {
  sort_unique(finding.recipes);
  std::set<std::pair<std::string_view, std::uint32_t>> lines{{finding.where.file(), finding.where.line}};
  for (const Location& place : std::exchange(finding.other_places, {})) {
    if (place.known() && lines.emplace(place.file(), place.line).second) finding.other_places.push_back(place);
  }
}

Finding folded(const Findings& members) {
  Finding whole = members.front();
  if (members.size() == 1) return whole;
  const auto is_of_first = [&](const Finding& member) { return member.component == whole.component; };
  const bool has_one_component = std::ranges::all_of(members, is_of_first);
  Strings subjects;
  for (const Finding& member : members) {
    absorb(whole, member);
    whole.group.members.push_back(member.subject);
    const bool needs_owner = !has_one_component && !member.component.empty();
    const std::string& name = member.subject == member.group.subject ? member.cause : member.subject;
    subjects.push_back(needs_owner ? fmt::format("{} of {}", name, member.component) : name);
  }
  tidy(whole);
  drop_repeats(whole.group.members);
  drop_repeats(subjects);
  if (!has_one_component) whole.component.clear();
  whole.subject = whole.group.subject;
  whole.message = fmt::format("{}: {}", whole.group.message, join(subjects, ", "));
  whole.advice = whole.group.advice;
  return whole;
}

}  // namespace

void Sorted::add(const Findings& findings, const policy::Policy& policy, const std::string& recipe) {
  for (const Finding& finding : findings) {
    const bool is_gap = codes::is_gap(finding) && !codes::is_refusal(finding);
    const bool is_fault = !is_gap && codes::kind_of(finding.code) == codes::Kind::fault;
    Finding& added = (is_gap ? gaps : is_fault ? faults : others).emplace_back(finding);
    if (is_gap) added.severity = Severity::error;
    if (is_fault) added.gap = codes::is_refusal(finding) ? Gap::left : Gap::none;
    if (is_fault) rate_by_policy(added, policy);
    if (!recipe.empty()) added.recipes = {recipe};
  }
}

Sorted sort_out(const Result& result, const policy::Policy& policy) {
  Sorted all;
  all.add(result.findings, policy);
  for (const RecipeResult& recipe : result.recipes) {
    all.add(recipe.findings, policy, recipe.name);
    if (recipe.examined > 0 || std::ranges::any_of(recipe.findings, codes::is_gap)) continue;
    all.gaps.push_back({.code = "not-examined",
                        .message = fmt::format("{} examined nothing of these recipes", result.check),
                        .recipes = {recipe.name},
                        .advice = "run it on them alone to see why"});
  }
  for (Findings* findings : {&all.faults, &all.gaps, &all.others}) sort_and_merge(*findings);
  return all;
}

void add_stale_waivers(const std::string& check, const std::vector<policy::Waiver>& waivers,
                       const policy::Policy& policy, const Strings& codes_run, Sorted& sorted) {
  const WaiverIndex index(waivers);
  std::set<const policy::Waiver*> needed;
  for (const Finding& fault : sorted.faults) {
    for (const policy::Waiver* waiver : index.covering(fault)) needed.insert(waiver);
  }
  for (const policy::Waiver& waiver : waivers) {
    if (needed.contains(&waiver)) continue;
    // The owner of a code may need a waiver that its second check does not.
    const bool can_be_judged = has(codes_run, waiver.code) && codes::table()[waiver.code]["alsoFrom"].text() != check &&
                               codes::kind_of(codes::current_name(waiver.code)) == codes::Kind::fault;
    if (!can_be_judged) continue;
    sorted.add({stale_waiver(waiver)}, policy);
    for (const policy::Waiver* later : index.covering(sorted.faults.back())) needed.insert(later);
  }
}

novelty::Side side_of(const Result& result, const Sorted& sorted, const reach::QuerySpace& space,
                      const tree::TreePaths& paths) {
  novelty::Side side{
      .space = &space, .paths = paths, .faults = sorted.faults, .gaps = sorted.gaps, .names = result.names};
  for (const LeftOut& each : result.left_out) append(side.refused, each.recipes);
  for (const Finding& fault : sorted.faults) {
    if (codes::is_refusal(fault)) append(side.refused, fault.recipes);
  }
  if (!result.runs_by_recipe) return side;
  side.examined.emplace();
  for (const RecipeResult& recipe : result.recipes) {
    if (!has(side.refused, recipe.name)) side.examined->push_back(recipe.name);
  }
  return side;
}

void merge_by_cause(Findings& findings, const tree::TreePaths& paths) {
  sort_and_merge(findings);
  std::map<std::pair<baseline::Identity, std::string>, std::size_t> first;
  Findings merged;
  for (Finding& finding : findings) {
    finding.recipes = resolve::named_among(std::move(finding.recipes));
    const auto [slot, fresh] = first.try_emplace({baseline::identity_of(finding, paths), finding.cause}, merged.size());
    if (fresh || finding.subject.empty()) {
      merged.push_back(std::move(finding));
    } else {
      absorb(merged[slot->second], finding);
    }
  }
  for (Finding& finding : merged) tidy(finding);
  findings = std::move(merged);
}

void fold_groups(Findings& findings) {
  std::map<std::tuple<Code, Severity, std::string>, Findings> groups;
  for (Finding& finding : std::exchange(findings, {})) {
    const FindingGroup& group = finding.group;
    Findings& home =
        group.message.empty() ? findings : groups[{finding.code, finding.severity, group.subject + group.message}];
    home.push_back(std::move(finding));
  }
  for (const auto& group : groups) findings.push_back(folded(group.second));
  sort_and_merge(findings);
}

void drop_repeats(Strings& texts) {
  std::set<std::string> seen;
  std::erase_if(texts, [&](const std::string& text) { return !seen.insert(text).second; });
}

}  // namespace aicr::verdict
