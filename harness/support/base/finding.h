// What a check reports, and the one exception that carries such reports out of an engine.
#pragma once

#include <fmt/format.h>

#include <exception>
#include <string>
#include <string_view>
#include <vector>

#include "harness/support/base/code.h"
#include "harness/support/base/location.h"

namespace aicr {

enum class Severity { error, warning, note };
std::string_view name_of(Severity severity);

// Whether a finding also keeps something from being examined, whatever its code says.
enum class Gap { none, left, from_outside_the_tree };

// With a component, it names a finding.
struct FindingName {
  std::string code{};
  std::string subject{};
};

// How findings that have one remedy are told as one, once each has been judged by itself.
struct FindingGroup {
  std::string subject{};
  std::string message{};  // Their own subjects follow it or, if they all have the group's, their causes.
  std::string advice{};
  std::vector<std::string> members{};  // Their subjects, once they are one.
};

struct Finding {
  Code code;  // Stable: scripts, waivers and baselines refer to it. harness/verdict/codes explains each.
  Severity severity = Severity::error;
  Location where{};
  std::string message{};  // What is wrong, with the subject and the values.
  // The recipes that it reaches. Until it is concluded, those that no overlay names are among them: see Route::reach.
  std::vector<std::string> recipes{};
  // With the code, these two are its identity. They hold no line number, count or folder of this machine.
  std::string component{};
  std::string subject{};  // What of the component or the tree it is about: a values path, an object, an overlay.
  std::string advice{};   // The next step.
  std::vector<Location> other_places{};
  std::vector<std::string> other_components{};  // Of a fault between components.

  Gap gap = Gap::none;
  // What it was called when a waiver or a baseline entry for it may have been written.
  std::vector<FindingName> former_names{};
  // What would make it another fault of the same subject: the missing class's name, the floor's value.
  std::string cause{};

  FindingGroup group{};
  // A finding of its component that explains it. Where both stand, a report shows only that one.
  FindingName follows_from{};

  // The message, then the advice.
  std::string text() const { return advice.empty() ? message : message + "; " + advice; }
};
using Findings = std::vector<Finding>;

// The cause of a finding whose subject only lost a race for room, which another may lose in the next run.
constexpr std::string_view no_room = "no room";

// Orders by severity, then place, and merges repeats of one finding, uniting their recipes.
void sort_and_merge(Findings& findings);
bool has_errors(const Findings& findings);
Findings as_gaps(Findings findings, Gap gap = Gap::left);

class Error : public std::exception {
 public:
  enum class Kind { bad_input, could_not_run };

  Error(Kind kind, Findings findings) : kind_(kind), findings_(std::move(findings)), text_(findings_.front().text()) {}

  const char* what() const noexcept override { return text_.c_str(); }
  Kind kind() const { return kind_; }
  const Findings& findings() const { return findings_; }
  const Finding& finding() const { return findings_.front(); }
  // Its findings, for a check that goes on without what it has stopped.
  Findings gaps() const {
    return as_gaps(findings_, kind_ == Kind::bad_input ? Gap::left : Gap::from_outside_the_tree);
  }

 private:
  Kind kind_;
  Findings findings_;  // Never empty.
  std::string text_;
};

// For an exception that is no Error.
Finding internal_error(const std::exception& error);

// Ctrl-C or a like signal. It is no std::exception, so that only the command line's last handler catches it.
struct Interrupted {};

// The user's input is unusable.
[[noreturn]] void fail(Code code, Location where, std::string message);
// Throws the errors among `findings`, if there are any.
void fail_on_errors(Findings findings);
// Something outside the input stands in the way: a tool, a chart, the network, the disk.
[[noreturn]] void cannot_run(Code code, std::string message, Location where = {});

}  // namespace aicr
