#include "harness/verdict/conclude/added_excuses.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "harness/support/base/wording.h"
#include "harness/support/yaml/writer.h"
#include "harness/verdict/codes/codes.h"
#include "harness/verdict/conclude/sorted.h"

namespace aicr::verdict {
namespace {

// Those of a list in the policy that are new in more than their words.
Values added_items(const Value& before, const Value& after) {
  const auto scope_of = [](const Value& item) { return item.without("reason").without("removeWhen"); };
  std::unordered_set<Value, yaml::DataHash> old;
  for (const Value& item : before.items()) old.insert(scope_of(item));
  Values added = after.items();
  std::erase_if(added, [&](const Value& item) { return old.contains(scope_of(item)); });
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

auto scope_of_waiver(const policy::Waiver& waiver) {
  return std::tie(waiver.code, waiver.component, waiver.subject, waiver.file, waiver.mentions, waiver.recipes);
}

Strings added_entries(const baseline::Baseline& before, const baseline::Baseline& after) {
  std::multimap<baseline::Identity, const baseline::Entry*> old_entries;
  for (const baseline::Entry& old : before) old_entries.emplace(old.identity, &old);
  Strings lines;
  for (const baseline::Entry& entry : after) {
    const auto is_it = [&](const auto& named) {
      const baseline::Entry& old = *named.second;
      const bool has_same_reach = old.lacks_reach() || (old.cause == entry.cause && old.when == entry.when);
      return old.severity <= entry.severity && has_same_reach;
    };
    if (const auto [first, last] = old_entries.equal_range(entry.identity); std::any_of(first, last, is_it)) continue;
    const std::string where = entry.when.size() > 0 ? ", when " + shorten(yaml::to_inline(entry.when), 80) : "";
    lines.push_back("a baseline entry for " + entry.identity.str() + where);
  }
  drop_repeats(lines);
  return lines;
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
  append(lines, added_entries(before.baseline, after.baseline));
  return lines;
}

Strings widened_excuses(const Terms& before, const std::vector<Verdict>& verdicts) {
  std::set<std::invoke_result_t<decltype(scope_of_waiver), policy::Waiver>> old_waivers;
  for (const policy::Waiver& old : before.policy.waivers) old_waivers.insert(scope_of_waiver(old));
  std::set<std::pair<std::string_view, std::string_view>> old_entries;
  for (const baseline::Entry& old : before.baseline) old_entries.emplace(old.identity.code, old.identity.subject);
  Strings lines;
  for (const Verdict& verdict : verdicts) {
    for (const policy::Waived& each : verdict.newly_waived) {
      if (old_waivers.contains(scope_of_waiver(each.waiver)))
        lines.push_back(
            fmt::format("the waiver at {} now also covers {}", each.waiver.where.str(), what_more(each.finding)));
    }
    for (const Finding& finding : verdict.newly_known) {
      if (old_entries.contains({finding.code, finding.subject}))
        lines.push_back("the baseline now also covers " + what_more(finding));
    }
  }
  drop_repeats(lines);
  return lines;
}

}  // namespace aicr::verdict
