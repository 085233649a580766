// What "new" means. A finding is old for a query if an earlier tree, or the baseline, has it for that same query.
#pragma once

#include <optional>
#include <set>

#include "harness/verdict/baseline/baseline.h"
#include "harness/verdict/reach/conditions.h"
#include "harness/verdict/reach/counterparts.h"

namespace aicr::novelty {

using reach::Queries;

// What one check found in one tree.
struct Side {
  const reach::QuerySpace* space;
  tree::TreePaths paths;
  Findings faults{};
  Findings gaps{};
  Strings refused{};                  // The recipes that aicr refuses to bundle, or that the policy leaves out.
  std::optional<Strings> examined{};  // The recipes, if the check runs one by one. Else it examined all.
  Strings names{};                    // Of the objects that it saw.
};

// The recipes that have the finding. If it is looked for only in named ones, the others inherit it.
Strings recipes_with(const Finding& finding, const Side& side);

// An earlier finding or a baseline entry, with today's queries.
struct Known {
  baseline::Identity identity;
  std::optional<std::string> cause;  // With none it is of any cause, and is never taken for renamed.
  Severity severity;
  Queries queries;
};

// The words that only one of two trees has in the names of its overlays, components and objects.
struct OwnWords {
  std::set<std::string> now{};
  std::set<std::string> earlier{};
};

struct Matches {
  std::vector<Queries> old;   // For each finding.
  std::vector<bool> is_seen;  // For each known one: whether a finding is it, if in other queries or more severe.
};

// One that vanishes and one that appears, in the same query and with the same content, are one that was renamed.
Matches match(const Findings& findings, const Side& now, const std::vector<Known>& known, const OwnWords& words = {});

// Its arguments must outlive it.
class Comparison {
 public:
  Comparison(const Side& now, const Side& earlier);

  // For each of today's, the queries in which the earlier tree has it too.
  std::vector<Queries> old_faults() const { return match(now_.faults, now_, known_from(earlier_.faults), words_).old; }
  std::vector<Queries> old_gaps() const { return match(now_.gaps, now_, known_from(earlier_.gaps), words_).old; }

  struct Blindness {
    Queries queries;
    std::string reason{};
  };
  // Those of `among` in which the earlier tree could not have shown that fault.
  Blindness blindness_to(const Finding& fault, const Queries& among) const;

 private:
  std::vector<Known> known_from(const Findings& findings) const;
  Queries hidden_by(const Finding& gap, const Strings& components) const;

  const Side& now_;
  const Side& earlier_;
  reach::Counterparts counterparts_;
  OwnWords words_;
};

// Entries for the errors and warnings among `faults`. One of `stored` that is still exact is kept as it is written.
baseline::Baseline entries_for(const std::string& check, const Findings& faults, const Side& side,
                               const baseline::Baseline& stored);

}  // namespace aicr::novelty
