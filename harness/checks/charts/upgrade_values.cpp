#include "harness/checks/charts/upgrade_values.h"

#include <algorithm>

#include "harness/checks/charts/overrides.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/value_diff.h"
#include "harness/support/yaml/writer.h"

namespace aicr::charts {
namespace {

using yaml::Path;

std::string in_brief(const Value& value) { return value.exists() ? shorten(yaml::to_inline(value), 60) : "none"; }

}  // namespace

ValuesComparison::ValuesComparison(helm::Content before, helm::Content after)
    : before_(std::move(before)), after_(std::move(after)) {
  for (const Path& leaf : leaves_of(after_.defaults())) {
    if (!before_.declares(leaf)) new_keys_.push_back(leaf);
  }
}

Finding ValuesComparison::dropped(const UnreadKey& key) const {
  const Path renamed = likeliest(key.path, new_keys_);
  const Path& guess = renamed.empty() ? key.suggestion : renamed;
  const InstalledComponent& install = *key.install;
  const std::string path = yaml::format_path(key.path);
  Finding finding = install.report({.code = "value-dropped",
                                    .where = key.where(),
                                    .message = fmt::format("{} no longer reads {}", install.label(), path),
                                    .recipes = install.recipes,
                                    .subject = path,
                                    .advice = "find its successor in the release notes, or remove it"});
  if (!guess.empty()) finding.advice = "it is probably now " + yaml::format_path(guess);
  return finding;
}

void ValuesComparison::compare(const InstalledComponent& install, const Value& values, const Values& others,
                               Findings& findings) const {
  const auto note = [&](Code code, const std::string& change) {
    findings.push_back(
        install.report({.code = code, .message = change, .recipes = install.recipes, .subject = change}));
  };
  for (const yaml::Difference& change : yaml::diff_values(before_.defaults(), after_.defaults())) {
    const Value& ours = yaml::get_path(values, change.anchor);
    if ((ours.exists() && !ours.is_map()) || !yaml::blocking_parent(values, change.anchor).empty() ||
        after_.in_unused_subchart(change.anchor, values))
      continue;
    if (!yaml::get_path(before_.defaults(), change.anchor).exists()) {
      note("key-added", fmt::format("{}: {}", change.path, in_brief(change.after)));
    } else if (change.kind != yaml::Difference::Kind::reordered) {
      note("default-changed",
           fmt::format("{}: {} -> {}", change.path, in_brief(change.before), in_brief(change.after)));
      // A feature that comes or goes unasked is more than a detail.
      const bool flips =
          is_switch(change.anchor.back()) && change.before.is_true() != change.after.is_true() && change.after.exists();
      if (flips) findings.back().severity = Severity::warning;
    }
  }
  for (const Path& path : leaves_of(values)) judge_override(install, path, values, others, findings);
}

void ValuesComparison::judge_override(const InstalledComponent& install, const Path& path, const Value& values,
                                      const Values& others, Findings& findings) const {
  const Value& ours = yaml::get_path(values, path);
  const Value was = default_at(before_, path);
  const Value now = default_at(after_, path);
  if (was == now || !now.exists() || after_.in_unused_subchart(path, values)) return;
  const std::string key = yaml::format_path(path);
  const auto add = [&](Finding finding) -> Finding& {
    finding.where = yaml::get_path(values, {path.begin(), path.end() - 1}).where_key(path.back());
    finding.recipes = install.recipes;
    return findings.emplace_back(install.report(std::move(finding)));
  };
  // Where layers disagree, removing the line would uncover another layer's value and not the default.
  const bool layers_agree = std::all_of(others.begin(), others.end(), [&](const Value& other) {
    return yaml::get_path(other, path).or_else(ours) == ours;
  });
  if (ours == now && layers_agree) {
    add({.code = "override-redundant",
         .message = fmt::format("{} now defaults to {}: {}", install.label(), key, in_brief(now)),
         .subject = key,
         .advice = "the override can go"});
  } else if (is_older(path, ours, now)) {
    const bool already = is_older(path, ours, was);
    Finding& finding =
        add({.code = "override-holds-back",
             .message = fmt::format("{} defaults to {}: {}, so our {} {}", install.label(), key, now.spelling(),
                                    ours.spelling(), already ? "falls further behind" : "becomes a downgrade"),
             .subject = fmt::format("{}: {}", key, ours.spelling()),
             .advice = "raise or remove it, unless it is held on purpose"});
    if (already) finding.severity = Severity::note;
  } else if (ours == was) {
    Finding& finding = add({.code = "override-outlived",
                            .message = fmt::format("{} defaults to {}: {}, and our {} holds the old default",
                                                   install.label(), key, in_brief(now), in_brief(ours)),
                            .subject = key,
                            .advice = "remove it, unless it is held on purpose"});
    if (!names_image_or_version(path)) finding.severity = Severity::note;
  }
}

}  // namespace aicr::charts
