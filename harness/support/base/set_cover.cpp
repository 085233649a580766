#include "harness/support/base/set_cover.h"

#include <algorithm>
#include <optional>

namespace aicr {
namespace {

using Bits = boost::dynamic_bitset<>;

// Branch and bound. The first descent is the greedy one, so there is always an answer.
class CoverSearch {
 public:
  explicit CoverSearch(const std::vector<Bits>& sets) : sets_(sets), holders_(sets.front().size()) {
    for (std::size_t s = 0; s < sets.size(); ++s) {
      if (is_outdone(s)) continue;
      for (std::size_t bit = sets[s].find_first(); bit != Bits::npos; bit = sets[s].find_next(bit))
        holders_[bit].push_back(s);
    }
  }

  std::vector<std::size_t> run() {
    Bits all(holders_.size());
    for (const Bits& set : sets_) all |= set;
    descend(all);
    std::sort(best_->begin(), best_->end());
    return *best_;
  }

 private:
  bool is_outdone(std::size_t s) const {
    for (std::size_t other = 0; other < sets_.size(); ++other) {
      if (sets_[s].is_proper_subset_of(sets_[other]) || (other < s && sets_[s] == sets_[other])) return true;
    }
    return false;
  }

  void descend(const Bits& missing) {
    if (missing.none()) {
      best_ = chosen_;
      return;
    }
    std::size_t rarest = missing.find_first();
    for (std::size_t bit = rarest; bit != Bits::npos; bit = missing.find_next(bit)) {
      if (holders_[bit].size() < holders_[rarest].size()) rarest = bit;
    }
    std::vector<std::pair<std::size_t, std::size_t>> options;
    for (const std::size_t s : holders_[rarest]) options.emplace_back((missing - sets_[s]).count(), s);
    std::sort(options.begin(), options.end());
    for (const auto& option : options) {
      if (best_ && (chosen_.size() + 1 >= best_->size() || ++steps_ > most_steps)) return;
      chosen_.push_back(option.second);
      descend(missing - sets_[option.second]);
      chosen_.pop_back();
    }
  }

  static constexpr std::size_t most_steps = 20'000;
  const std::vector<Bits>& sets_;
  std::vector<std::vector<std::size_t>> holders_;
  std::vector<std::size_t> chosen_;
  std::optional<std::vector<std::size_t>> best_;
  std::size_t steps_ = 0;
};

}  // namespace

std::vector<std::size_t> smallest_cover(const std::vector<Bits>& sets) {
  return sets.empty() ? std::vector<std::size_t>{} : CoverSearch(sets).run();
}

}  // namespace aicr
