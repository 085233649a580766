#include "harness/verdict/conclude/conclude.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "harness/support/base/wording.h"
#include "harness/verdict/codes/codes.h"
#include "harness/verdict/conclude/excuses.h"

namespace aicr::verdict {
namespace {

using codes::Kind;

constexpr std::array<std::string_view, 5> status_names{"passed", "failed", "skipped", "bad-input", "could-not-run"};

Finding mended(const baseline::Entry& entry) {
  return codes::rated({.code = "baseline-mended",
                       .where = entry.where,
                       .message = fmt::format("{} is mended", entry.identity.str()),
                       .advice = "remove this entry, or run `aicr-harness baseline update`"});
}

// What went unexamined may be just what a waiver or an entry is for.
Strings codes_fully_run(const Result& result, const Sorted& sorted) {
  const bool is_whole = sorted.gaps.empty() && result.examined > 0 && result.left_out.empty();
  return is_whole ? result.codes_run : Strings();
}

bool fails(const Finding& finding, const Terms& terms) {
  return finding.severity <= (terms.strict ? Severity::warning : Severity::error);
}

// The status, and the finding that gives it.
std::pair<Status, std::string> status_of(const Sorted& sorted, std::size_t examined, const Terms& terms,
                                         bool may_skip) {
  for (const Finding& fault : sorted.faults) {
    if (fails(fault, terms)) return {Status::failed, fault.text()};
  }
  for (const Finding& other : sorted.others) {
    if (fails(other, terms) && codes::kind_of(other.code) != Kind::limit) return {Status::failed, other.text()};
  }
  for (const Finding& gap : sorted.gaps) {
    if (!codes::is_outside_gap(gap)) return {Status::failed, gap.text()};
  }
  if (sorted.gaps.empty() && examined > 0) return {Status::passed, ""};
  return {may_skip ? Status::skipped : Status::could_not_run,
          sorted.gaps.empty() ? "nothing was examined" : sorted.gaps.front().text()};
}

// By code, component and subject.
using FaultsByName = std::multimap<std::tuple<Code, std::string_view, std::string_view>, const Finding*>;

// What of the check's findings still stands for this recipe counts against it.
RecipeVerdict verdict_of(const RecipeResult& recipe, const FaultsByName& faults, const Findings& gaps,
                         const Terms& terms, bool may_skip) {
  Sorted own;
  own.add(recipe.findings, terms.policy);
  const bool is_refused = std::ranges::any_of(own.faults, codes::is_refusal);
  const auto reaches_it = [&](const Finding& finding) { return has(finding.recipes, recipe.name); };
  std::erase_if(own.faults, [&](const Finding& fault) {
    const auto [first, last] = faults.equal_range({fault.code, fault.component, fault.subject});
    return std::none_of(first, last, [&](const auto& each) { return reaches_it(*each.second); });
  });
  std::ranges::copy_if(gaps, std::back_inserter(own.gaps),
                       [&](const Finding& gap) { return gap.code == "not-compared" && reaches_it(gap); });
  auto [status, reason] = status_of(own, recipe.examined, terms, may_skip || is_refused);
  if (is_refused && status == Status::skipped) reason = "aicr refuses it, so it is not qualified";
  return {recipe.title.empty() ? recipe.name : recipe.title, status, reason, recipe.basis, recipe.views, recipe.fields};
}

std::vector<RecipeVerdict> verdicts_of(const std::vector<RecipeResult>& recipes, const Sorted& standing,
                                       const Terms& terms, bool may_skip) {
  FaultsByName faults;
  for (const Finding& fault : standing.faults) faults.insert({{fault.code, fault.component, fault.subject}, &fault});
  std::vector<RecipeVerdict> verdicts;
  verdicts.reserve(recipes.size());
  for (const RecipeResult& recipe : recipes)
    verdicts.push_back(verdict_of(recipe, faults, standing.gaps, terms, may_skip));
  return verdicts;
}

// Some codes tell what a result rests on, and are findings only where a change brings them.
void move_to_basis(Excused& excused, const Terms& terms, Verdict& verdict) {
  const auto is_moved = [&](const Finding& finding) {
    if (!codes::is_only_when_new(finding.code)) return false;
    add_once(verdict.basis, finding.message);
    if (!terms.reached) add_once(verdict.not_covered, finding.message);
    return true;
  };
  const auto is_revision = [](const Earlier& earlier) { return earlier.role == Earlier::Role::revision; };
  std::erase_if(excused.known, is_moved);
  if (std::ranges::none_of(terms.earlier, is_revision)) std::erase_if(excused.standing, is_moved);
}

std::vector<LeftOut> not_qualified(const Result& result, const Sorted& sorted, const Findings& standing,
                                   const Terms& terms) {
  std::vector<LeftOut> all = result.left_out;
  std::set<std::string_view> failing;
  for (const Finding& fault : standing) {
    if (fails(fault, terms)) failing.insert(fault.message);
  }
  for (const Finding& fault : sorted.faults) {
    if (codes::is_refusal(fault) && !failing.contains(fault.message))
      all.push_back({fault.recipes, "aicr refuses them: " + fault.message});
  }
  for (LeftOut& each : all) each.recipes = resolve::named_among(std::move(each.recipes));
  std::erase_if(all, [](const LeftOut& each) { return each.recipes.empty(); });
  return all;
}

std::vector<policy::Waived> with_named_recipes(std::vector<policy::Waived> waived) {
  for (policy::Waived& each : waived) each.finding.recipes = resolve::named_among(std::move(each.finding.recipes));
  return waived;
}

Findings as_told(Findings findings, const Terms& terms) {
  merge_by_cause(findings, terms.paths);
  fold_groups(findings);
  return findings;
}

// Leaves in `sorted` what stands, and gives the rest to the verdict.
void apply_terms(const Result& result, const Terms& terms, Sorted& sorted, Verdict& verdict) {
  const Strings codes_run = codes_fully_run(result, sorted);
  add_stale_waivers(result.check, terms.policy.waivers, terms.policy, codes_run, sorted);
  Excused excused = excuse_faults(result, sorted, terms);
  move_to_basis(excused, terms, verdict);
  for (const Finding& aside : as_told(set_aside_old_gaps(result, sorted, terms), terms))
    verdict.old_gaps.push_back(fmt::format("as before the change, {}", shorten(aside.message, 160)));
  verdict.not_qualified = not_qualified(result, sorted, excused.standing, terms);
  sorted.faults = std::move(excused.standing);
  for (const Finding& finding : excused.uncompared) {
    if (fails(finding, terms)) sorted.gaps.emplace_back(finding).severity = Severity::error;
  }
  const auto is_mild = [&](const Finding& finding) { return !fails(finding, terms); };
  if (const auto mild = std::ranges::find_if(excused.uncompared, is_mild); mild != excused.uncompared.end())
    verdict.not_covered.push_back("whether some warnings are new, since " + split(mild->group.message, ';').front());
  for (const baseline::Entry& entry : excused.unneeded) {
    if (entry.where.known() && has(codes_run, entry.identity.code)) sorted.others.push_back(mended(entry));
  }
  verdict.waived = with_named_recipes(std::move(excused.waived));
  verdict.newly_waived = with_named_recipes(excused.newly_waived);
  verdict.known = as_told(std::move(excused.known), terms);
  verdict.newly_known = as_told(excused.newly_known, terms);
  verdict.mended = as_told(excused.mended, terms);
}

}  // namespace

std::string_view name_of(Status status) { return status_names.at(static_cast<std::size_t>(status)); }

std::optional<Status> status_named(std::string_view name) {
  const auto* const found = std::ranges::find(status_names, name);
  return found == status_names.end() ? std::nullopt : std::optional(static_cast<Status>(found - status_names.begin()));
}

Verdict conclude(const Result& result, const Terms& terms) {
  Verdict verdict{.name = result.check,
                  .summary = result.summary,
                  .examined = result.counts,
                  .details = result.details,
                  .install_orders = result.install_orders,
                  .extra = result.extra,
                  .basis = result.basis,
                  .not_covered = result.not_covered,
                  .counts_findings = result.counts_findings};
  Sorted all = sort_out(result, terms.policy);
  apply_terms(result, terms, all, verdict);

  // An error that may be new is never skipped.
  const auto is_uncompared = [](const Finding& gap) { return gap.code == "not-compared"; };
  const bool may_skip = result.is_optional && !terms.required && std::ranges::none_of(all.gaps, is_uncompared);
  verdict.recipes = verdicts_of(result.recipes, all, terms, may_skip);
  const bool tree_is_input = result.needs_sound_tree && !terms.reached;
  if (tree_is_input) {
    std::ranges::copy_if(all.faults, std::back_inserter(all.gaps), codes::is_refusal);
    std::erase_if(all.faults, codes::is_refusal);
  }
  for (Findings* findings : {&all.faults, &all.gaps, &all.others}) *findings = as_told(std::move(*findings), terms);
  verdict.status = status_of(all, result.examined, terms, may_skip).first;
  if (tree_is_input && !std::ranges::all_of(all.gaps, codes::is_outside_gap)) verdict.status = Status::bad_input;
  if (verdict.status == Status::skipped) verdict.not_covered = {"all of it: " + result.summary};

  verdict.gaps = all.gaps;
  verdict.findings = std::move(all.faults);
  append(verdict.findings, all.others);
  for (const Finding& gap : all.gaps) {
    if (!may_skip || !codes::is_outside_gap(gap)) verdict.findings.push_back(gap);
  }
  sort_and_merge(verdict.findings);
  return verdict;
}

baseline::Baseline entries_to_record(const Result& result, const Terms& terms, const baseline::Baseline& stored) {
  Sorted sorted = sort_out(result, terms.policy);
  add_stale_waivers(result.check, terms.policy.waivers, terms.policy, codes_fully_run(result, sorted), sorted);
  Findings faults = excuse_faults(result, sorted, terms).standing;
  std::erase_if(faults, [](const Finding& fault) { return codes::is_only_when_new(fault.code); });
  return novelty::entries_for(result.check, faults, side_of(result, sorted, terms.space(), terms.paths), stored);
}

void drop_consequences(std::vector<Verdict>& verdicts) {
  // By code, component and subject. A blank ends each subject, so that one which starts with another has all its words.
  std::multimap<std::tuple<std::string, std::string, std::string>, Severity> all;
  for (const Verdict& verdict : verdicts) {
    for (const Finding& each : verdict.findings)
      all.insert({{each.code.str(), each.component, each.subject + " "}, each.severity});
  }
  const auto is_explained = [&](const Finding& finding) {
    // A finding about a field explains one about its object.
    const FindingName& cause = finding.follows_from;
    const auto first = all.lower_bound({cause.code, finding.component, cause.subject + " "});
    const auto last = all.lower_bound({cause.code, finding.component, cause.subject + static_cast<char>(' ' + 1)});
    return std::any_of(first, last, [&](const auto& other) { return other.second <= finding.severity; });
  };
  for (Verdict& verdict : verdicts) {
    if (const std::size_t count = std::erase_if(verdict.findings, is_explained); count > 0)
      verdict.summary += fmt::format("; {} told with the cause", count_of(count, "finding"));
  }
}

Verdict conclude(std::string check, const Error& error) {
  Findings findings = error.findings();
  for (Finding& finding : findings) finding.recipes = resolve::named_among(std::move(finding.recipes));
  return {.name = std::move(check),
          .status = error.kind() == Error::Kind::bad_input ? Status::bad_input : Status::could_not_run,
          .summary = fmt::format("stopped by {}, shown above", count_of(error.findings().size(), "error")),
          .findings = findings,
          .gaps = findings};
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
