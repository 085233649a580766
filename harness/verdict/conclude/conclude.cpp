#include "harness/verdict/conclude/conclude.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "harness/support/base/wording.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::verdict {
namespace {

using baseline::Identity;
using codes::Kind;

constexpr std::array<std::string_view, 5> status_names{"passed", "failed", "skipped", "bad-input", "could-not-run"};

// A result's findings and gaps, sorted out.
struct Sorted {
  Findings faults;
  Findings gaps;
  Findings others;  // Stated limits, and what is wrong with the user's own files.

  void add(const Findings& findings, const std::string& recipe = {}) {
    for (const Finding& finding : findings) {
      const bool is_gap = codes::is_gap(finding);
      Findings& list = is_gap ? gaps : codes::kind_of(finding.code) == Kind::fault ? faults : others;
      Finding& added = list.emplace_back(finding);
      if (is_gap) added.severity = Severity::error;
      if (!recipe.empty()) added.recipes = {recipe};
    }
  }
};

void add_place(Finding& finding, const Location& place) {
  const auto is_it = [&](const Location& known) { return known.file() == place.file() && known.line == place.line; };
  if (place.known() && !is_it(finding.where) &&
      std::none_of(finding.other_places.begin(), finding.other_places.end(), is_it))
    finding.other_places.push_back(place);
}

void merge_by_cause(Findings& findings, const tree::TreePaths& paths) {
  sort_and_merge(findings);
  std::map<Identity, std::size_t> first;
  Findings merged;
  for (Finding& finding : findings) {
    std::vector<Location> places = std::exchange(finding.other_places, {});
    places.insert(places.begin(), finding.where);
    const auto [slot, fresh] = first.try_emplace(baseline::identity_of(finding, paths), merged.size());
    const bool stands_alone = fresh || finding.subject.empty();
    Finding& cause = stands_alone ? merged.emplace_back(finding) : merged[slot->second];
    append(cause.recipes, finding.recipes);
    if (!stands_alone) append(cause.former_names, finding.former_names);
    for (const Location& place : places) add_place(cause, place);
  }
  for (Finding& finding : merged) sort_unique(finding.recipes);
  findings = std::move(merged);
}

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

Finding mended(const baseline::Entry& entry) {
  return codes::rated({.code = "baseline-mended",
                       .where = entry.where,
                       .message = fmt::format("{} is mended", entry.identity.str()),
                       .advice = "remove this entry, or run `aicr-harness baseline update`"});
}

class Judge {
 public:
  explicit Judge(const Terms& terms) : terms_(terms) {}

  void add_stale_waivers(const std::string& check, Findings& faults, const Strings& codes_run) const {
    for (const policy::Waiver& waiver : terms_.policy.waivers) {
      const auto is_covered = [&](const Finding& fault) { return waiver.covers(fault); };
      // The owner of a code may need a waiver that its second check does not.
      const bool can_be_judged = has(codes_run, waiver.code) &&
                                 codes::table()[waiver.code]["alsoFrom"].text() != check &&
                                 codes::kind_of(codes::current_name(waiver.code)) == Kind::fault;
      if (can_be_judged && std::none_of(faults.begin(), faults.end(), is_covered))
        faults.push_back(stale_waiver(waiver));
    }
  }

  std::vector<policy::Waived> take_waived(Findings& faults) const {
    const auto rate = [&](Finding& fault, std::string_view code) {
      fault.severity = codes::severity_named(terms_.policy.severities[code].text()).value_or(fault.severity);
    };
    for (Finding& fault : faults) {
      rate(fault, fault.code);
      for (const FormerName& former : fault.former_names) rate(fault, former.code);
    }
    sort_and_merge(faults);
    std::vector<policy::Waived> waived;
    std::erase_if(faults, [&](const Finding& fault) {
      const policy::Waiver* waiver = terms_.policy.waiver_for(fault);
      if (waiver != nullptr) waived.push_back({fault, *waiver});
      return waiver != nullptr;
    });
    return waived;
  }

  // Each entry excuses one finding, so a second copy of an old fault is new. Returns the entries that are left.
  baseline::Baseline take_known(const std::string& check, Findings& faults, Findings& known) const {
    std::multimap<Identity, baseline::Entry> unused;
    for (const baseline::Entry& entry : terms_.baseline) {
      // Two checks can find one fault, and one entry serves both. One without a subject must not count twice.
      if (entry.check == check || !entry.identity.subject.empty()) unused.emplace(entry.identity, entry);
    }
    std::set<Identity> seen;
    std::erase_if(faults, [&](const Finding& fault) {
      std::vector<Identity> identities{baseline::identity_of(fault, terms_.paths)};
      for (const FormerName& former : fault.former_names)
        identities.push_back({former.code, fault.component, former.subject, ""});
      seen.insert(identities.begin(), identities.end());
      for (const Identity& identity : identities) {
        const auto [first, last] = unused.equal_range(identity);
        const auto entry =
            std::find_if(first, last, [&](const auto& each) { return each.second.severity <= fault.severity; });
        if (entry == last) continue;
        known.push_back(fault);
        // One that was two findings may now be one of either code.
        if (identity.code == fault.code.str()) unused.erase(entry);
        return true;
      }
      return false;
    });
    baseline::Baseline left;
    for (const auto& [identity, entry] : unused) {
      if (!seen.contains(identity)) left.push_back(entry);
    }
    return left;
  }

  bool fails(const Finding& finding) const {
    return finding.severity <= (terms_.strict ? Severity::warning : Severity::error);
  }

  // The status, and the finding that gives it.
  std::pair<Status, std::string> status_of(const Sorted& sorted, std::size_t examined, bool may_skip) const {
    for (const Finding& fault : sorted.faults) {
      if (fails(fault)) return {Status::failed, fault.text()};
    }
    for (const Finding& other : sorted.others) {
      if (fails(other) && codes::kind_of(other.code) != Kind::limit) return {Status::failed, other.text()};
    }
    for (const Finding& gap : sorted.gaps) {
      if (!codes::is_outside_gap(gap)) return {Status::failed, gap.text()};
    }
    if (sorted.gaps.empty() && examined > 0) return {Status::passed, ""};
    return {may_skip ? Status::skipped : Status::could_not_run,
            sorted.gaps.empty() ? "nothing was examined" : sorted.gaps.front().text()};
  }

  // Its own faults count unless they were excused for the check as a whole.
  RecipeVerdict verdict_of(const RecipeResult& recipe, const Findings& standing, bool may_skip) const {
    Sorted own;
    own.add(recipe.findings);
    take_waived(own.faults);
    std::erase_if(own.faults, [&](const Finding& fault) {
      const Identity identity = baseline::identity_of(fault, terms_.paths);
      return std::none_of(standing.begin(), standing.end(),
                          [&](const Finding& each) { return baseline::identity_of(each, terms_.paths) == identity; });
    });
    const auto [status, reason] = status_of(own, recipe.examined, may_skip);
    return {recipe.name, status, reason, recipe.basis, recipe.views, recipe.fields};
  }

 private:
  const Terms& terms_;
};

Sorted sort_out(const Result& result) {
  Sorted all;
  all.add(result.findings);
  for (const RecipeResult& recipe : result.recipes) {
    const std::size_t gaps_before = all.gaps.size();
    all.add(recipe.findings, recipe.name);
    if (recipe.examined > 0 || all.gaps.size() > gaps_before) continue;
    all.gaps.push_back({.code = "not-examined",
                        .message = fmt::format("{} examined nothing of these recipes", result.check),
                        .recipes = {recipe.name},
                        .advice = "run it on them alone to see why"});
  }
  return all;
}

}  // namespace

std::string_view name_of(Status status) { return status_names.at(static_cast<std::size_t>(status)); }

std::optional<Status> status_named(std::string_view name) {
  const auto* const found = std::ranges::find(status_names, name);
  return found == status_names.end() ? std::nullopt : std::optional(static_cast<Status>(found - status_names.begin()));
}

Verdict conclude(const Result& result, const Terms& terms) {
  const Judge judge(terms);
  Sorted all = sort_out(result);
  // What went unexamined may be just what a waiver or an entry is for.
  const Strings codes_run = all.gaps.empty() && result.examined > 0 ? result.codes_run : Strings();
  Verdict verdict{.name = result.check,
                  .summary = result.summary,
                  .examined = result.counts,
                  .details = result.details,
                  .install_orders = result.install_orders,
                  .extra = result.extra,
                  .basis = result.basis,
                  .not_covered = result.not_covered,
                  .counts_findings = result.counts_findings};

  judge.add_stale_waivers(result.check, all.faults, codes_run);
  verdict.waived = judge.take_waived(all.faults);
  for (Findings* findings : {&all.faults, &all.gaps, &all.others}) merge_by_cause(*findings, terms.paths);
  for (const baseline::Entry& entry : judge.take_known(result.check, all.faults, verdict.known)) {
    if (entry.where.known() && entry.check == result.check && has(codes_run, entry.identity.code))
      all.others.push_back(mended(entry));
  }

  const bool may_skip = result.is_optional && !terms.required;
  verdict.status = judge.status_of(all, result.examined, may_skip).first;
  if (result.needs_sound_tree && !std::ranges::all_of(all.gaps, codes::is_outside_gap))
    verdict.status = Status::bad_input;
  for (const RecipeResult& recipe : result.recipes)
    verdict.recipes.push_back(judge.verdict_of(recipe, all.faults, may_skip));
  if (verdict.status == Status::skipped) verdict.not_covered = {"all of it: " + result.summary};
  verdict.gaps = all.gaps;
  verdict.findings = all.faults;
  append(verdict.findings, all.others);
  for (const Finding& gap : all.gaps) {
    if (!may_skip || !codes::is_outside_gap(gap)) verdict.findings.push_back(gap);
  }
  sort_and_merge(verdict.findings);
  return verdict;
}

Verdict conclude(std::string check, const Error& error) {
  return {.name = std::move(check),
          .status = error.kind() == Error::Kind::bad_input ? Status::bad_input : Status::could_not_run,
          .summary = fmt::format("stopped by {}, shown above", count_of(error.findings().size(), "error")),
          .findings = error.findings(),
          .gaps = error.findings()};
}

std::string severity_counts(const Findings& findings) {
  std::map<Severity, std::size_t> counts;
  for (const Finding& finding : findings) ++counts[finding.severity];
  Strings parts;
  for (const auto& [severity, count] : counts) parts.push_back(count_of(count, name_of(severity)));
  return parts.empty() ? "no findings" : join(parts, ", ");
}

std::string summary_line(const Verdict& verdict) {
  std::string line = verdict.summary;
  if (verdict.counts_findings) line = fmt::format("{} in {}", severity_counts(verdict.findings), line);
  if (!verdict.waived.empty()) line += fmt::format("; {} waived", verdict.waived.size());
  if (!verdict.known.empty()) line += fmt::format("; {} more already in the baseline", verdict.known.size());
  const auto is_mended = [](const Finding& finding) { return finding.code == "baseline-mended"; };
  if (const auto mended = std::count_if(verdict.findings.begin(), verdict.findings.end(), is_mended); mended > 0)
    line += fmt::format("; {} in the baseline mended", mended);
  return line;
}

}  // namespace aicr::verdict
