// Which of today's findings are known ones.
#include <algorithm>
#include <map>

#include "harness/support/version/loose.h"
#include "harness/verdict/novelty/novelty.h"
#include "harness/verdict/novelty/words.h"

namespace aicr::novelty {
namespace {

using baseline::Identity;

std::optional<version::Loose> floor_in(std::string_view cause) {
  return cause.starts_with(">=") ? version::parse_loose(trim(cause.substr(2))) : std::nullopt;
}

// A floor that is raised, if not yet far enough, is still the old fault.
bool is_no_worse(std::string_view cause, std::string_view known) {
  const std::optional<version::Loose> floor = floor_in(cause);
  const std::optional<version::Loose> known_floor = floor_in(known);
  return cause == known || (floor && known_floor && floor->numbers >= known_floor->numbers);
}

// What stays of an identity when its file, its component or its object gets another name.
std::string content_of(const Identity& identity, std::string_view cause, const std::set<std::string>& own_words) {
  if (cause == no_room) return identity.code;
  Strings parts = split_words(identity.subject);
  std::erase_if(parts, [](const std::string& part) { return part.ends_with(".yaml") || part.ends_with(".yml"); });
  for (std::string& part : parts) {
    // A value may move between a values file and an overlay.
    constexpr std::string_view overrides = "].overrides.";
    if (contains(part, overrides)) part.erase(0, part.find(overrides) + overrides.size());
  }
  return identity.code + " " + without_words(identity.component + " " + join(parts, " "), own_words);
}

class Matcher {
 public:
  Matcher(const Findings& findings, const Side& now, const std::vector<Known>& known, const OwnWords& words)
      : findings_(findings),
        now_(now),
        known_(known),
        words_(words),
        matches_{{findings.size(), now.space->none()}, std::vector<bool>(known.size())},
        taken_(known.size(), now.space->none()) {
    for (const Finding& finding : findings) reach_.push_back(now.space->of(finding.recipes));
  }

  Matches run() {
    match_by_identity();
    match_by_content();
    return std::move(matches_);
  }

 private:
  void match_by_identity() {
    std::multimap<Identity, std::size_t> positions;
    for (std::size_t k = 0; k < known_.size(); ++k) positions.emplace(known_[k].identity, k);
    for (std::size_t f = 0; f < findings_.size(); ++f) {
      std::vector<Identity> identities{baseline::identity_of(findings_[f], now_.paths)};
      for (const FindingName& former : findings_[f].former_names)
        identities.push_back({former.code, findings_[f].component, former.subject, ""});
      for (const Identity& identity : identities) {
        for (auto [known, last] = positions.equal_range(identity); known != last; ++known) pair_up(f, known->second);
      }
    }
  }

  void pair_up(std::size_t f, std::size_t k) {
    const Finding& finding = findings_[f];
    const Known& known = known_[k];
    matches_.is_seen[k] = true;
    const bool fits = known.severity <= finding.severity && (!known.cause || is_no_worse(finding.cause, *known.cause));
    if (finding.subject.empty()) {
      // Nothing tells it from a second copy, which is new.
      if (fits) take(f, k);
      return;
    }
    if (fits) matches_.old[f] |= known.queries & reach_[f];
    taken_[k] |= reach_[f] | now_.space->tree_itself();
  }

  // False if the known one has nothing left for it.
  bool take(std::size_t f, std::size_t k) {
    const Queries shared = (known_[k].queries - taken_[k]) & (reach_[f] - matches_.old[f]);
    matches_.old[f] |= shared;
    taken_[k] |= shared;
    return shared.any();
  }

  void match_by_content() {
    std::multimap<std::string, std::size_t> positions;
    Strings known_causes;
    for (std::size_t k = 0; k < known_.size(); ++k) {
      known_causes.push_back(without_words(known_[k].cause.value_or(""), words_.earlier));
      if (known_[k].cause) positions.emplace(content_of(known_[k].identity, *known_[k].cause, words_.earlier), k);
    }
    // One finding may stand at several lines.
    std::map<std::tuple<Identity, std::string, Severity>, Queries> renamed;
    for (std::size_t f = 0; f < findings_.size(); ++f) {
      if (matches_.old[f] == reach_[f]) continue;
      const Finding& finding = findings_[f];
      const Identity identity = baseline::identity_of(finding, now_.paths);
      Queries& so_far =
          renamed.try_emplace({identity, finding.cause, finding.severity}, now_.space->none()).first->second;
      if (!finding.subject.empty()) matches_.old[f] |= so_far & reach_[f];
      const std::string cause = without_words(finding.cause, words_.now);
      for (auto [at, last] = positions.equal_range(content_of(identity, finding.cause, words_.now)); at != last; ++at) {
        const Known& known = known_[at->second];
        const bool fits = known.severity <= finding.severity && is_no_worse(cause, known_causes[at->second]);
        if (fits && take(f, at->second)) matches_.is_seen[at->second] = true;
        if (matches_.old[f] == reach_[f]) break;
      }
      so_far |= matches_.old[f];
    }
  }

  const Findings& findings_;
  const Side& now_;
  const std::vector<Known>& known_;
  const OwnWords& words_;
  Matches matches_;
  std::vector<Queries> taken_;  // Where each known one has a finding already.
  std::vector<Queries> reach_;
};

}  // namespace

Matches match(const Findings& findings, const Side& now, const std::vector<Known>& known, const OwnWords& words) {
  return Matcher(findings, now, known, words).run();
}

}  // namespace aicr::novelty
