#include "harness/versions/images/matching.h"

#include <algorithm>

#include "harness/support/base/wording.h"
#include "harness/versions/images/tag.h"

namespace aicr::images {
namespace {

enum class Fit { none, partial, exact };

Fit fit_of(const Mention& mention, const std::string& listed) {
  const std::string& written = mention.reference.name;
  if (canonical_name(written) == canonical_name(listed)) {
    // "busybox" on the list leaves the registry open.
    return has_registry(listed) || contains(listed, "/") || !contains(written, "/") ? Fit::exact : Fit::partial;
  }
  // The chart or the template supplies the registry.
  if (written.starts_with('/') && ("/" + listed).ends_with(written)) return Fit::partial;
  if (mention.split && !has_registry(written) && listed.ends_with("/" + written)) return Fit::partial;
  // A bare word with no version may as well be a path or a label.
  const bool is_image = !mention.path.empty() || mention.tag_at.exists() || mention.digest_at.exists();
  // A variable's name cannot have the image's hyphens, and may have none in their place: L2WAIT for l2-wait.
  const auto folded = [](const std::string& name) { return "/" + replace_all(replace_all(name, "_", ""), "-", ""); };
  return is_image && !has_registry(listed) && folded(written).ends_with(folded(listed)) ? Fit::partial : Fit::none;
}

// The best fit, and of equal ones the longest name; null if the image is not listed.
ListedName* name_for(const Mention& mention, std::vector<ListedName>& names) {
  ListedName* best = nullptr;
  std::pair<Fit, std::size_t> best_fit;
  for (ListedName& listed : names) {
    const std::pair fit(fit_of(mention, listed.name), listed.name.size());
    if (fit.first != Fit::none && fit > best_fit) std::tie(best, best_fit) = std::pair(&listed, fit);
  }
  return best;
}

const Wanted* entry_with(const ListedName& listed, const std::string& variant) {
  for (const Wanted* entry : listed.entries) {
    if (variant_of(entry->reference.tag) == variant) return entry;
  }
  return nullptr;
}

// Whether the files have the image in another variant too. Digests do not say, so two in one file count as two.
bool has_other_variants(const Mention& mention, const ListedName& listed) {
  const Reference& own = mention.reference;
  return std::any_of(listed.sightings.begin(), listed.sightings.end(), [&](const Sighting* other) {
    const Reference& theirs = other->reference;
    if (!other->is_certain) return false;
    if (own.tag.empty())
      return theirs.tag.empty() && !theirs.digest.empty() && theirs.digest != own.digest &&
             other->where().source == mention.where().source;
    return is_versioned(own.tag) && is_versioned(theirs.tag) && variant_of(theirs.tag) != variant_of(own.tag);
  });
}

// Null if the list has nothing for the mention's variant.
const Wanted* entry_for(const Mention& mention, const ListedName& listed) {
  const Reference& own = mention.reference;
  if (own.tag.empty() && own.digest.empty()) return listed.entries.front();
  if (own.tag.empty()) {
    for (const Wanted* entry : listed.entries) {
      if (entry->reference.digest == own.digest) return entry;
    }
  } else if (const Wanted* same = entry_with(listed, variant_of(own.tag))) {
    return same;
  } else if (const Wanted* plain = entry_with(listed, "")) {
    return plain;
  }
  // One variant in the list and another in all the files is a move between the two.
  return listed.entries.size() == 1 && !has_other_variants(mention, listed) ? listed.entries.front() : nullptr;
}

Finding unlisted_variant(const Mention& mention, const ListedName& listed) {
  Strings tags;
  for (const Wanted* entry : listed.entries)
    tags.push_back(entry->reference.tag.empty() ? "a digest" : entry->reference.tag);
  const Reference& own = mention.reference;
  if (own.tag.empty()) {
    return {
        .code = "image-variant-not-listed",
        .where = mention.where(),
        .message = fmt::format("{} comes in several variants, and a digest alone does not say which this is", own.name),
        .advice = "write its tag before the digest, or mark the line `# images-sync: ignore`"};
  }
  return {.code = "image-variant-not-listed",
          .where = mention.where(),
          .message = fmt::format("{} is at {} here, another variant than the list's {} ({})", own.name, own.tag,
                                 some_of(tags), listed.entries.front()->where.str()),
          .advice = "list this variant too, or list the version alone so that each keeps its own"};
}

void check_mention(const Mention& mention, const Wanted& wanted, const Reference& target, Findings& problems) {
  const Reference& old = mention.reference;
  const auto add = [&](Code code, std::string message) {
    problems.push_back({code, Severity::error, mention.where(), std::move(message)});
  };
  if (wanted.reference.tag.empty() && wanted.reference.digest.empty()) {
    problems.push_back(
        {.code = "image-version-unknown",
         .where = wanted.where,
         .message = fmt::format("only running the script would tell {}, the version of {}", wanted.variable, old.name),
         .advice = "set it outside any condition, to a tag or to ${NAME:-tag}"});
  } else if (old.tag.empty() && old.digest.empty()) {
    add("image-version-not-found", fmt::format("{} is named here, but no version stands with it, so it cannot be held "
                                               "to {}; write its tag here, or mark the line `# images-sync: ignore`",
                                               old.name, wanted.reference.str()));
  } else if ((old.tag.empty() || wanted.reference.tag.empty()) &&
             (old.digest.empty() || wanted.reference.digest.empty())) {
    add("image-version-not-found",
        fmt::format("{} has only a {} here, and the list ({}) gives none; write TAG@DIGEST in the list", old.name,
                    old.tag.empty() ? "digest" : "tag", wanted.where.str()));
  } else if (target.tag != old.tag && !old.digest.empty() && target.digest == old.digest) {
    add("image-digest-stale", fmt::format("{} would go from {} to {} and keep its digest, which decides what is "
                                          "pulled; write {}@sha256:<the new digest> in the list ({})",
                                          old.name, old.tag, target.tag, target.tag, wanted.where.str()));
  }
}

}  // namespace

bool has_registry(const std::string& name) { return canonical_name(name) == name; }

std::vector<ListedName> match_names(const std::vector<Wanted>& list, const std::vector<Sighting>& sightings) {
  std::vector<ListedName> names;
  for (const Wanted& wanted : list) {
    const auto is_it = [&](const ListedName& listed) {
      return canonical_name(listed.name) == canonical_name(wanted.reference.name);
    };
    const auto found = std::find_if(names.begin(), names.end(), is_it);
    ListedName& listed = found != names.end() ? *found : names.emplace_back(ListedName{wanted.reference.name});
    listed.entries.push_back(&wanted);
  }
  for (const Sighting& sighting : sightings) {
    if (ListedName* listed = name_for(sighting, names)) listed->sightings.push_back(&sighting);
  }
  return names;
}

Reference target_of(const Mention& mention, const ListedName& listed, Findings& problems) {
  Reference target = mention.reference;
  const Wanted* wanted = entry_for(mention, listed);
  if (wanted == nullptr) {
    problems.push_back(unlisted_variant(mention, listed));
    return target;
  }
  const auto& [name, tag, digest] = wanted->reference;
  const std::string kept_variant = is_versioned(tag) && variant_of(tag).empty() ? variant_of(target.tag) : "";
  if (!target.tag.empty() && !tag.empty()) target.tag = tag + kept_variant;
  // The list's digest is that of the list's own tag.
  if (!target.digest.empty() && !digest.empty() && kept_variant.empty()) target.digest = digest;
  check_mention(mention, *wanted, target, problems);
  return target;
}

}  // namespace aicr::images
