// The CTRF report that `aicr validate` writes, judged by the harness's rules: only a check that ran can pass.
#pragma once

#include <optional>

#include "harness/support/base/finding.h"
#include "harness/support/yaml/value.h"

namespace aicr::gpu_host {

struct ValidatorTest {
  std::string name;
  std::string phase{};
  std::string status{};  // passed, failed, skipped, pending, or other for a crash or a timeout.
  std::string message{};
  Strings output{};            // The last thousand lines of its pod's log.
  bool only_observed = false;  // It passed without a demonstration.
};
using ValidatorTests = std::vector<ValidatorTest>;

// Throws Error if the text is not a CTRF report, or its summary counts other tests than it lists.
ValidatorTests read_ctrf(std::string_view text, const Location& where);

// The phases in which a recipe's `validation` lists checks, in the order in which aicr runs them.
Strings phases_of(const Value& validation);
Strings listed_checks(const Value& validation);

struct ValidatorOutcome {
  std::size_t passed = 0;
  Strings unproven{};  // Skipped with the scenario's consent, or only observed.
  Findings failures{};
  Findings gaps{};
};
// Every check that `validation` lists must be among the tests, and have passed. No other may have failed.
ValidatorOutcome judge_validators(const ValidatorTests& tests, const Value& validation, const Strings& may_skip);

// What one of the NCCL checks prints of its measurement. It keeps the log of nccl-tests to itself.
struct ReportedBandwidth {
  std::optional<double> busbw{};  // In GB/s.
  std::optional<std::int64_t> nodes{};
  std::optional<std::int64_t> gpus_per_node{};
};
ReportedBandwidth bandwidth_in(const ValidatorTest& test);

}  // namespace aicr::gpu_host
