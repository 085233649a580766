#include "harness/checks/gpu_host/ctrf.h"

#include <re2/re2.h>

#include <algorithm>

#include "harness/support/base/wording.h"
#include "harness/support/yaml/json.h"

namespace aicr::gpu_host {
namespace {

bool was_not_run(const ValidatorTest& test) { return test.status == "skipped" || test.status == "pending"; }

std::string reason_of(const ValidatorTest& test) {
  std::string reason = test.message;
  if (trim(reason).empty() && !test.output.empty()) reason = test.output.back();
  return trim(reason).empty() ? "no reason given" : on_one_line(reason, 200);
}

Finding failure_of(const ValidatorTest& test) {
  return {.code = "gpu-validate-failed",
          .message = fmt::format("aicr's check {} {} ({})", test.name,
                                 test.status == "failed" ? "failed" : "did not finish", reason_of(test)),
          .subject = test.name,
          .advice = "see its output in validate.json in the evidence"};
}

void judge_listed_check(const Value& check, const ValidatorTest* test, const Strings& may_skip,
                        ValidatorOutcome& outcome) {
  Finding finding{.code = "gpu-validate-skipped", .where = check.where(), .subject = check.text()};
  if (test == nullptr) {
    finding.message = fmt::format("aicr did not run {}, which the recipe lists", check.text());
    finding.advice = "check its name and phase against validators/catalog.yaml";
    outcome.gaps.push_back(finding);
  } else if (was_not_run(*test) && !has(may_skip, test->name)) {
    finding.message = fmt::format("aicr skipped {} ({}), and a skip is not a pass", test->name, reason_of(*test));
    finding.advice = "give the cluster what it needs, or list it under validate.maySkip in the scenario";
    outcome.gaps.push_back(finding);
  } else if (was_not_run(*test) || (test->status == "passed" && test->only_observed)) {
    outcome.unproven.push_back(test->name);
  } else if (test->status == "passed") {
    ++outcome.passed;
  }
}

}  // namespace

ValidatorTests read_ctrf(std::string_view text, const Location& where) {
  const auto refuse = [&](std::string_view problem) {
    fail("gpu-validate-report", where,
         fmt::format("the report of `aicr validate` {}; see logs/validate.log in the evidence", problem));
  };
  Value report;
  try {
    report = yaml::read_json(without_prefix(text, "\xEF\xBB\xBF"), where);
  } catch (const Error&) {
    refuse("is not whole JSON");
  }
  if (report["reportFormat"].text() != "CTRF" || !report["results"].is_map()) refuse("is not in CTRF");
  ValidatorTests tests;
  for (const Value& test : report["results"]["tests"].items()) {
    if (test["name"].text().empty()) refuse("has a test with no name");
    const Value& suite = test["suite"];
    tests.push_back({.name = test["name"].text(),
                     .phase = suite.items().empty() ? suite.text() : suite.items().front().text(),
                     .status = test["status"].text(),
                     .message = test["message"].text(),
                     .output = test["stdout"].item_texts(),
                     .only_observed = test["extra"]["observationOnly"].text() == "true"});
  }
  if (report["results"]["summary"]["tests"] != Value::count(tests.size())) refuse("counts other tests than it lists");
  return tests;
}

Strings phases_of(const Value& validation) {
  Strings phases{"deployment", "conformance", "performance"};
  std::erase_if(phases, [&](const std::string& phase) { return validation[phase]["checks"].items().empty(); });
  return phases;
}

Strings listed_checks(const Value& validation) {
  Strings names;
  for (const std::string& phase : phases_of(validation)) append(names, validation[phase]["checks"].item_texts());
  return names;
}

ValidatorOutcome judge_validators(const ValidatorTests& tests, const Value& validation, const Strings& may_skip) {
  ValidatorOutcome outcome;
  for (const ValidatorTest& test : tests) {
    if (test.status != "passed" && !was_not_run(test)) outcome.failures.push_back(failure_of(test));
  }
  for (const std::string& phase : phases_of(validation)) {
    for (const Value& check : validation[phase]["checks"].items()) {
      const auto test = std::find_if(tests.begin(), tests.end(), [&](const ValidatorTest& one) {
        return one.name == check.text() && one.phase == phase;
      });
      judge_listed_check(check, test == tests.end() ? nullptr : &*test, may_skip, outcome);
    }
  }
  return outcome;
}

ReportedBandwidth bandwidth_in(const ValidatorTest& test) {
  static const RE2 figure(R"(NCCL All Reduce bandwidth[^:]*: (\d{1,9}(?:\.\d+)?) GB/s)");
  static const RE2 layout(R"(GPU Configuration.* nodes=(\d{1,5})\b.*GPUs/node"?=(\d{1,2})\b)");
  ReportedBandwidth reported;
  for (const std::string& line : test.output) {
    if (double busbw = 0; RE2::PartialMatch(line, figure, &busbw))
      reported.busbw = std::min(busbw, reported.busbw.value_or(busbw));
    std::int64_t nodes = 0;
    std::int64_t gpus = 0;
    if (!RE2::PartialMatch(line, layout, &nodes, &gpus)) continue;
    reported.nodes = nodes;
    reported.gpus_per_node = gpus;
  }
  return reported;
}

}  // namespace aicr::gpu_host
