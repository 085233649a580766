#include "harness/golden/conditions.h"

#include <algorithm>

namespace aicr::golden {
namespace {

template <typename Term>
Cells cells_of(const Term& term, Cells among, const typename Term::value_type skipped = nullptr) {
  for (const auto* literal : term) {
    if (literal != skipped) among &= literal->cells;
  }
  return among;
}

}  // namespace

Conditions::Conditions(const diff::Capture& capture) : all_(capture.cell_count()), tag_counts_(capture.cell_count()) {
  for (std::size_t cell = 0; cell < all_.size(); ++cell) {
    const diff::Group& group = capture.groups[cell / capture.scenarios.size()];
    if (!group.refusal.empty()) continue;
    all_.set(cell);
    Strings tags = group.overlays;
    append(tags, group.context);
    tags.push_back("scenario=" + capture.scenarios[cell % capture.scenarios.size()]);
    for (const std::string& tag : tags) tags_.try_emplace(tag, all_.size()).first->second.set(cell);
    tag_counts_[cell] = tags.size();
  }
  // Of two literals that serve equally well the first is taken, and "with" reads better.
  for (const bool negated : {false, true}) {
    for (const auto& [tag, cells] : tags_) literals_.push_back({&tag, negated, negated ? ~cells : cells});
  }
}

// Starts from the most general cell and adds what best keeps wanted cells and drops others, until no other is left.
Conditions::Term Conditions::grow_term(const Cells& uncovered, const Cells& unwanted) const {
  std::size_t seed = uncovered.find_first();
  for (std::size_t cell = seed; cell != Cells::npos; cell = uncovered.find_next(cell)) {
    if (tag_counts_[cell] < tag_counts_[seed]) seed = cell;
  }
  Term term;
  Cells good = uncovered;
  Cells bad = unwanted;
  Cells scratch;
  while (bad.any()) {
    const Literal* best = nullptr;
    std::size_t best_good = 0;
    std::size_t best_total = 1;
    for (const Literal& literal : literals_) {
      if (!literal.cells[seed] || bad.is_subset_of(literal.cells)) continue;
      const std::size_t kept = ((scratch = good) &= literal.cells).count();
      const std::size_t total = kept + ((scratch = bad) &= literal.cells).count();
      if (kept * kept * best_total <= best_good * best_good * total) continue;
      best = &literal;
      best_good = kept;
      best_total = total;
    }
    if (best == nullptr)
      fail("bad-name", {}, "an overlay's name reads like a condition of the goldens; take the '=' out of it");
    term.push_back(best);
    good &= best->cells;
    bad &= best->cells;
  }
  for (std::size_t i = term.size(); i-- > 0;) {
    if (cells_of(term, unwanted, term[i]).none()) term.erase(term.begin() + static_cast<std::ptrdiff_t>(i));
  }
  return term;
}

Value Conditions::describe(const Cells& wanted, const Cells& among) const {
  if (wanted == among) return "always";
  Values terms;
  for (Cells uncovered = wanted; uncovered.any();) {
    Term term = grow_term(uncovered, among - wanted);
    uncovered -= cells_of(term, among);
    std::sort(term.begin(), term.end());
    Strings with;
    Strings without;
    for (const Literal* literal : term) (literal->negated ? without : with).push_back(*literal->tag);
    terms.push_back(
        Value::map({{"with", Value::strings(with).or_absent()}, {"without", Value::strings(without).or_absent()}}));
  }
  return Value::list(std::move(terms));
}

Cells Conditions::evaluate(const Value& condition, const Cells& among) const {
  if (condition.text() == "always") return among;
  if (!condition.is_list())
    fail("bad-golden", condition.where(),
         "this is not a condition; run `aicr-harness golden update` to write the file again");
  const auto tagged = [&](const Value& tag) {
    return tags_.contains(tag.text()) ? tags_.at(tag.text()) : Cells(all_.size());
  };
  Cells result(all_.size());
  for (const Value& term : condition.items()) {
    Cells cells = among;
    for (const Value& tag : term["with"].items()) cells &= tagged(tag);
    for (const Value& tag : term["without"].items()) cells -= tagged(tag);
    result |= cells;
  }
  return result;
}

}  // namespace aicr::golden
