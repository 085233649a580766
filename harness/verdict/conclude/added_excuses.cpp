#include "harness/verdict/conclude/added_excuses.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/support/base/wording.h"
#include "harness/support/yaml/writer.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::verdict {
namespace {

// Those of a list in the policy that are new in more than their words.
Values added_items(const Value& before, const Value& after) {
  const auto scope_of = [](const Value& item) { return item.without("reason").without("removeWhen"); };
  Values added = after.items();
  std::erase_if(added, [&](const Value& item) {
    return std::ranges::any_of(before.items(), [&](const Value& old) { return scope_of(old) == scope_of(item); });
  });
  return added;
}

std::string line_for(std::string_view kind, const Value& item) {
  Strings scope;
  for (const char* field : {"code", "chart", "component", "path", "version", "subject", "file", "mentions"}) {
    if (item[field].exists()) scope.push_back(item[field].text());
  }
  if (item["recipes"].exists()) scope.push_back("in " + some_of(item["recipes"].item_texts()));
  return fmt::format("{} of {}: {}", kind, join(scope, ", "), join(split_words(item["reason"].text()), " "));
}

bool is_same_waiver(const policy::Waiver& a, const policy::Waiver& b) {
  return std::tie(a.code, a.component, a.subject, a.file, a.mentions, a.recipes) ==
         std::tie(b.code, b.component, b.subject, b.file, b.mentions, b.recipes);
}

std::string what_more(const Finding& finding) {
  std::string name = baseline::Identity{finding.code.str(), finding.component, finding.subject, ""}.str();
  if (finding.recipes.empty()) return name;
  return fmt::format("{} in {}: {}", name, count_of(finding.recipes.size(), "more recipe"), some_of(finding.recipes));
}

}  // namespace

Strings added_excuses(const Terms& before, const Terms& after) {
  const Value& was = before.policy.spec;
  const Value& now = after.policy.spec;
  Strings lines;
  for (const Value& item : added_items(was["exclusions"], now["exclusions"]))
    lines.push_back(line_for("an exclusion", item));
  for (const Entry& severity : now["severities"].entries()) {
    const std::string old = was["severities"][severity.key].or_else(name_of(codes::severity_of(severity.key))).text();
    if (was["severities"][severity.key] != severity.value)
      lines.push_back(fmt::format("the severity of {}: {} -> {}", severity.key, old, severity.value.text()));
  }
  for (const Entry& severity : was["severities"].entries()) {
    if (!now["severities"][severity.key].exists())
      lines.push_back(fmt::format("the severity of {}: {} -> its usual one", severity.key, severity.value.text()));
  }
  for (const Value& item : added_items(was["waivers"], now["waivers"])) lines.push_back(line_for("a waiver", item));
  for (const Value& item : added_items(was["pins"]["holds"], now["pins"]["holds"]))
    lines.push_back(line_for("a hold", item));
  for (const baseline::Entry& entry : after.baseline) {
    const auto is_it = [&](const baseline::Entry& old) {
      const bool has_same_reach = old.lacks_reach() || (old.cause == entry.cause && old.when == entry.when);
      return old.identity == entry.identity && old.severity <= entry.severity && has_same_reach;
    };
    if (std::ranges::any_of(before.baseline, is_it)) continue;
    const std::string where = entry.when.size() > 0 ? ", when " + shorten(yaml::to_inline(entry.when), 80) : "";
    add_once(lines, "a baseline entry for " + entry.identity.str() + where);
  }
  return lines;
}

Strings widened_excuses(const Terms& before, const std::vector<Verdict>& verdicts) {
  Strings lines;
  for (const Verdict& verdict : verdicts) {
    for (const policy::Waived& each : verdict.newly_waived) {
      const auto is_it = [&](const policy::Waiver& old) { return is_same_waiver(old, each.waiver); };
      if (std::ranges::any_of(before.policy.waivers, is_it))
        add_once(lines,
                 fmt::format("the waiver at {} now also covers {}", each.waiver.where.str(), what_more(each.finding)));
    }
    for (const Finding& finding : verdict.newly_known) {
      const auto is_it = [&](const baseline::Entry& old) {
        return old.identity.code == finding.code.str() && old.identity.subject == finding.subject;
      };
      if (std::ranges::any_of(before.baseline, is_it))
        add_once(lines, "the baseline now also covers " + what_more(finding));
    }
  }
  return lines;
}

}  // namespace aicr::verdict
