#include "harness/versions/images/sync.h"

#include <algorithm>
#include <map>
#include <set>

#include "harness/support/base/wording.h"
#include "harness/versions/images/chart_tags.h"
#include "harness/versions/images/kustomizations.h"
#include "harness/versions/images/matching.h"

namespace aicr::images {
namespace {

// One scalar can hold the name, the tag and the digest.
std::string respell(const Value& scalar, const Sighting& mention, const Reference& target) {
  std::string text = scalar.same_node(mention.name_at) ? parse_reference(scalar.spelling()).name : "";
  if (scalar.same_node(mention.tag_at))
    text += (text.empty() ? "" : ":") + target.tag.substr(mention.tag_prefix.size());
  if (!scalar.same_node(mention.digest_at)) return text;
  if (!text.empty()) return text + "@" + target.digest;
  return contains(scalar.spelling(), ":") ? target.digest : std::string(after_last(target.digest, ':'));
}

std::string brief_version(const Reference& reference) {
  return reference.tag + (reference.digest.empty() ? "" : "@" + shorten(reference.digest, 22));
}

bool has_version(const Reference& reference) { return !reference.tag.empty() || !reference.digest.empty(); }

// A word is an image after all if the list names it in full, or if a field has that very reference.
void settle_doubts(const std::vector<Wanted>& list, std::vector<Sighting>& sightings) {
  std::set<std::string> names;
  std::set<std::string> references;
  for (const Wanted& wanted : list) names.insert(wanted.reference.name);
  for (const Sighting& sighting : sightings) {
    if (!sighting.is_certain) continue;
    names.insert(sighting.reference.name);
    references.insert(sighting.reference.str());
  }
  for (Sighting& sighting : sightings) {
    const Reference& word = sighting.reference;
    const bool is_known = (contains(word.name, "/") && names.contains(word.name)) || references.contains(word.str());
    sighting.is_certain = sighting.is_certain || (has_version(word) && is_known);
  }
}

class Planner {
 public:
  Planner(const std::vector<Wanted>& list, const std::vector<SourcePtr>& sources)
      : sources_(sources), kustomizations_(sources), sightings_(scan_with_charts(sources)) {
    settle_doubts(list, sightings_);
    for (const Sighting& sighting : sightings_) {
      const std::string& name = sighting.reference.name;
      if (sighting.is_certain) append(names_in_files_, {name, std::string(after_last(name, '/'))});
    }
    sort_unique(names_in_files_);
    const std::vector<ListedName> names = match_names(list, sightings_);
    for (const ListedName& listed : names) listed_.insert(listed.sightings.begin(), listed.sightings.end());
    for (const ListedName& listed : names) hold_to(listed);
  }

  Sync finish(bool only_checks) {
    if (sync_.mentions == 0 && sync_.problems.empty()) {
      sync_.problems.push_back({.code = "image-not-found",
                                .message = "no image of the list is in the files",
                                .advice = "name other folders, or give the variables their images with --map"});
    }
    sort_and_merge(sync_.problems);
    sort_and_merge(sync_.doubts);
    if (!sync_.problems.empty()) return std::move(sync_);
    try {
      sync_.edits = edit::prepare(std::move(splices_));
      if (!sync_.edits.empty()) confirm();
    } catch (const Error& error) {
      if (!only_checks) throw;
      sync_.edits.clear();
      for (Finding& stale : sync_.stale) stale.advice = "`images sync` would refuse, since " + error.finding().text();
    }
    return std::move(sync_);
  }

 private:
  void hold_to(const ListedName& listed) {
    Strings matched;
    std::vector<const Sighting*> doubtful;
    for (const Sighting* sighting : listed.sightings) {
      const Reference& old = sighting->reference;
      if (!has_version(old) && kustomizations_.set_version(sighting->where().file(), old.name)) continue;
      if (!sighting->is_certain) {
        doubtful.push_back(sighting);
        continue;
      }
      const bool lacks_registry = old.name.starts_with('/') || (sighting->split && !has_registry(old.name));
      matched.push_back(lacks_registry ? "" : canonical_name(old.name));
      plan_edit(*sighting, target_of(*sighting, listed, sync_.problems));
    }
    for (const Sighting* sighting : doubtful) report_doubt(*sighting, listed, matched.empty());
    if (matched.empty()) return report_absence(listed);
    ++sync_.images;
    sync_.mentions += matched.size();
    // Those that lack their registry could be any of the others.
    std::erase(matched, "");
    sort_unique(matched);
    if (matched.size() > 1) {
      sync_.problems.push_back(
          {"image-ambiguous", Severity::error, listed.entries.front()->where,
           fmt::format("'{}' fits {}; list each by its whole name", listed.name, some_of(matched))});
    }
  }

  void plan_edit(const Sighting& sighting, const Reference& target) {
    const Reference& old = sighting.reference;
    if (target == old) return;
    if (!target.tag.starts_with(sighting.tag_prefix)) {
      sync_.problems.push_back(
          {.code = "image-version-not-found",
           .where = sighting.where(),
           .message = fmt::format("the chart puts '{}' before its appVersion, so that cannot give {} the tag {}",
                                  sighting.tag_prefix, old.name, target.tag),
           .advice = "write the tag in the chart's values"});
      return;
    }
    targets_[&sighting] = target;
    sync_.stale.push_back({.code = "image-stale",
                           .where = sighting.where(),
                           .message = fmt::format("{} is at {}, and the list says {}", old.name, brief_version(old),
                                                  brief_version(target)),
                           .subject = old.str(),
                           .advice = "run `images sync` without --check"});
    for (const Value& scalar : {sighting.tag_at, sighting.digest_at}) {
      if (!scalar.exists()) continue;
      if (const std::string text = respell(scalar, sighting, target); text != scalar.spelling())
        splices_.push_back(edit::replace_scalar(scalar, text));
    }
  }

  void report_doubt(const Sighting& sighting, const ListedName& listed, bool is_all_there_is) {
    const Reference& word = sighting.reference;
    Findings problems;
    const bool is_as_listed = target_of(sighting, listed, problems) == word && problems.empty();
    if (is_as_listed) return;
    if (!has_version(word) && is_all_there_is && listed.entries.front()->presence == Presence::required)
      return append(sync_.problems, problems);
    sync_.doubts.push_back(
        {.code = "image-doubtful",
         .severity = Severity::warning,
         .where = sighting.where(),
         .message = has_version(word)
                        ? fmt::format("'{}' was left alone, as nothing shows that it is an image", word.str())
                        : fmt::format("{} is named here with no version that could be set", word.name),
         .subject = word.str(),
         .advice = "if it is one to hold, write it with its registry and tag; if not, mark the line `# images-sync: "
                   "ignore`"});
  }

  // Unlisted images that a variable may stand for. For TEAM_CACHE_VERSION, those with the word "cache" in their name,
  // or failing that those with "team" that are at its version somewhere.
  Strings likely_images(const Wanted& wanted) const {
    const Strings words = split(wanted.reference.name, '_');
    Strings by_name;
    Strings by_version;
    for (const Sighting& sighting : sightings_) {
      if (!sighting.is_certain || listed_.contains(&sighting)) continue;
      const std::string_view name = after_last(sighting.reference.name, '/');
      const Strings name_words = split(name, '-');
      if (has(name_words, words.back())) add_once(by_name, name);
      if (has(name_words, words.front()) && sighting.reference.tag == wanted.reference.tag) add_once(by_version, name);
    }
    return by_name.empty() ? by_version : by_name;
  }

  void report_unmatched(const Wanted& wanted) {
    const Strings likely = likely_images(wanted);
    const std::string guess = likely.empty() ? "" : fmt::format(", but it may stand for {}", some_of(likely));
    Finding finding{.code = "variable-unmatched",
                    .severity = Severity::warning,
                    .where = wanted.where,
                    .message = fmt::format("{} fits no image by its name{}", wanted.variable, guess),
                    .subject = wanted.variable,
                    .advice = fmt::format("pass --map {}={}, or map it to '{}'", wanted.variable,
                                          likely.size() == 1 ? likely.front() : "IMAGE", ignore_word)};
    ++sync_.unmatched;
    (likely.empty() ? sync_.doubts : sync_.unmapped).push_back(std::move(finding));
  }

  void report_absence(const ListedName& listed) {
    const Wanted& wanted = *listed.entries.front();
    if (wanted.presence == Presence::expected) report_unmatched(wanted);
    const auto is_bare = [](const Sighting* sighting) {
      return !sighting->is_certain && !has_version(sighting->reference);
    };
    if (wanted.presence != Presence::required || std::any_of(listed.sightings.begin(), listed.sightings.end(), is_bare))
      return;
    const std::string otherwise =
        wanted.variable.empty()
            ? "correct the name, or take it off the list"
            : fmt::format("correct the name, or pass --map {0}=IMAGE or --map {0}={1}", wanted.variable, ignore_word);
    sync_.problems.push_back(
        {"image-not-found", Severity::error, wanted.where,
         fmt::format("{} is in none of the files; {}", listed.name, suggest(listed.name, names_in_files_, otherwise))});
  }

  // Each image must now be as listed, and every other as it was.
  void confirm() const {
    std::vector<SourcePtr> edited = sources_;
    for (SourcePtr& source : edited) {
      const auto edit = std::ranges::find(sync_.edits, fs::path(source->path), &edit::FileEdit::path);
      if (edit != sync_.edits.end()) source = make_source(source->path, edit->after);
    }
    std::set<std::pair<std::string, std::string>> after;
    for (const Sighting& now : scan_with_charts(edited)) after.emplace(now.where().str(), now.reference.str());
    for (const Sighting& sighting : sightings_) {
      const auto moved = targets_.find(&sighting);
      const Reference& target = moved != targets_.end() ? moved->second : sighting.reference;
      if (after.contains({sighting.where().str(), target.str()})) continue;
      fail("cannot-edit", sighting.where(),
           fmt::format("{} shares its version with another image, so it would not be at {}; give each its own, or "
                       "list both. Nothing was written",
                       target.name, brief_version(target)));
    }
  }

  std::vector<SourcePtr> sources_;
  Kustomizations kustomizations_;
  std::vector<Sighting> sightings_;
  std::set<const Sighting*> listed_;
  Strings names_in_files_;
  std::map<const Sighting*, Reference> targets_;
  std::vector<edit::Splice> splices_;
  Sync sync_;
};

}  // namespace

Sync plan_sync(const std::vector<Wanted>& list, const std::vector<SourcePtr>& sources, bool only_checks) {
  return Planner(list, sources).finish(only_checks);
}

verdict::Result sync_result(const Sync& sync, std::size_t files, bool only_checks) {
  const std::string scope = fmt::format("{} of {} in {}", count_of(sync.mentions, "mention"),
                                        count_of(sync.images, "listed image"), count_of(files, "file"));
  verdict::Result result{.check = "images",
                         .summary = scope,
                         .examined = sync.mentions,
                         .counts = {{"files", Value::count(files)},
                                    {"images", Value::count(sync.images)},
                                    {"mentions", Value::count(sync.mentions)}},
                         .findings = as_gaps(sync.problems)};
  if (only_checks) append(result.findings, sync.stale);
  append(result.findings, sync.doubts);
  for (Finding finding : sync.unmapped) {
    // The other edits can go ahead, but a check cannot vouch for that image.
    if (only_checks) finding.severity = Severity::error;
    result.findings.push_back(std::move(finding));
  }
  if (!sync.problems.empty()) {
    result.summary =
        fmt::format("{} to settle first, so nothing was written; {}", count_of(sync.problems.size(), "problem"), scope);
  } else if (sync.stale.empty() && sync.unmapped.empty()) {
    result.summary += ", all as listed";
  } else if (only_checks && !sync.stale.empty()) {
    result.summary += fmt::format(", {} out of step", sync.stale.size());
    if (!sync.edits.empty()) result.summary += "; run it without --check to update them";
  }
  if (sync.unmatched > 0)
    result.summary += fmt::format("; {} not mapped to an image", count_of(sync.unmatched, "variable"));
  return result;
}

}  // namespace aicr::images
