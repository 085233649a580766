// Pins, plans and edits for people and for programs.
#pragma once

#include <string>

#include "harness/support/edit/edit.h"
#include "harness/versions/pins/plan.h"
#include "harness/versions/pins/rewrite.h"

namespace aicr::report {

// A table for each kind, then the holds. Unless `whole`, a version shows only its widest place.
std::string pins_to_text(const pins::Pins& pins, bool whole);
Value pins_to_value(const pins::Pins& pins);

// `waiting` is what pins::waiting_for_holds gives, and `findings` are those of the lookup.
std::string plan_to_markdown(const std::vector<pins::Phase>& phases, const pins::Pins& pins,
                             const std::map<std::string, std::string>& waiting, const Findings& findings);
Value plan_to_value(const std::vector<pins::Phase>& phases);

// A short description for a pull request or a commit. That of `diff` also says what the recipes then ship.
std::string bump_to_markdown(const pins::Bump& bump, const std::string& version, const std::string& reason);

// For each file that still names an old version: its first such line, and how many more it has.
Strings mention_lines(const pins::Bump& bump, bool whole);

// A row for each line; unless `whole`, only the first ones.
std::string edits_to_text(const edit::FileEdits& edits, bool whole);
Value edits_to_value(const edit::FileEdits& edits);
// "changed 4 lines in 4 files", or "would change ...".
std::string edits_summary(const edit::FileEdits& edits, bool written);

Value place_to_value(const Location& where);

}  // namespace aicr::report
