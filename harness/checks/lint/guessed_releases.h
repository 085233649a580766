// A component's releases as the proof of order needs them, with guesses in place of its chart's objects.
#pragma once

#include "harness/checks/lint/inspection.h"
#include "harness/kube/order/contents.h"

namespace aicr::lint {

class GuessedReleases {
 public:
  explicit GuessedReleases(const Component& component);
  GuessedReleases(const GuessedReleases&) = delete;
  GuessedReleases(GuessedReleases&&) = delete;
  GuessedReleases& operator=(const GuessedReleases&) = delete;
  GuessedReleases& operator=(GuessedReleases&&) = delete;
  ~GuessedReleases() = default;

  // In their order. There is always a main one.
  const std::vector<bundle::Release>& releases() const { return bundled_.releases; }
  // Only the needs of CRDs are kept, and those of a chart for the objects of its own manifestFiles.
  const order::Contents& contents(std::size_t release) const { return contents_.at(release); }

 private:
  void add(bundle::Release::Stage stage, order::Contents contents);

  bundle::Component bundled_;
  std::vector<order::Contents> contents_;
};

}  // namespace aicr::lint
