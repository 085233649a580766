#include "harness/verdict/policy/policy.h"

#include <algorithm>
#include <optional>

#include "harness/support/base/wording.h"
#include "harness/support/version/loose.h"
#include "harness/support/yaml/reader.h"
#include "harness/support/yaml/schema.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::policy {
namespace {

// A full stop may end a sentence, but "1.2" is not a word of "1.2.3".
bool holds_word(std::string_view text, std::string_view word) {
  const auto joins = [&](std::size_t at, std::size_t beyond) {
    if (at >= text.size()) return false;
    if (text[at] == '.') return beyond < text.size() && is_alnum(text[beyond]);
    return is_alnum(text[at]) || text[at] == '-' || text[at] == '_';
  };
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !joins(at - 1, at)) && !joins(end, end + 1)) return true;
  }
  return false;
}

Findings mistakes_in(const Value& spec) {
  Findings mistakes;
  const auto add = [&](const Location& where, std::string message) {
    mistakes.push_back({"bad-policy", Severity::error, where, std::move(message)});
  };
  if (const Value& floor = spec["kubernetesFloor"]; floor.exists() && !version::parse_loose(floor.text()))
    add(floor.where(), fmt::format("the floor '{}' is not a version; write one such as \"1.32\"", floor.text()));
  for (const Entry& entry : spec["severities"].entries()) {
    if (codes::severity_named(entry.value.text())) continue;
    add(entry.value.where(), fmt::format("'{}' is not a severity; {}", entry.value.text(),
                                         suggest(entry.value.text(), {"error", "warning", "note"})));
  }
  for (const Value& waiver : spec["waivers"].items()) {
    if (!waiver["component"].exists() && !waiver["subject"].exists() && !waiver["file"].exists() &&
        !waiver["mentions"].exists() && waiver["recipes"].size() == 0) {
      add(waiver.where(),
          fmt::format("this waiver would hide every '{}'; narrow it with 'component', 'subject', 'file', 'recipes' or "
                      "'mentions', or lower the code under 'severities'",
                      waiver["code"].text()));
    }
  }
  for (const Value& exceptions :
       {spec["waivers"], spec["exclusions"], spec["pins"]["holds"], spec["pins"]["skipLookup"]}) {
    for (const Value& exception : exceptions.items()) {
      for (const char* field : {"reason", "removeWhen"}) {
        if (exception[field].exists() && trim(exception[field].text()).empty())
          add(exception[field].where(), fmt::format("'{}' is blank; fill it in", field));
      }
    }
  }
  for (const Value& waiver : spec["waivers"].items()) {
    if (waiver["recipes"].exists() && waiver["recipes"].size() == 0)
      add(waiver.where_key("recipes"), "this list is empty; name a recipe, or remove the field to cover all");
  }
  if (const Value& page = spec["catalog"]["page"]; page.exists() && !stays_inside(page.text()))
    add(page.where(), fmt::format("'{}' is outside the project; name the page from the policy's folder", page.text()));
  return mistakes;
}

Waiver waiver_from(const Value& waiver) {
  return {waiver["code"].text(),
          waiver["component"].text(),
          waiver["file"].text(),
          waiver["mentions"].text(),
          join(split_words(waiver["reason"].text()), " "),
          join(split_words(waiver["removeWhen"].text()), " "),
          waiver["code"].where(),
          waiver["subject"].text(),
          waiver["recipes"].item_texts()};
}

}  // namespace

bool Waiver::covers(const Finding& finding) const {
  const std::string_view path = finding.where.file();
  const auto names = [&](std::string_view its_code, std::string_view its_subject) {
    return its_code == code && (subject.empty() || glob_matches(subject, its_subject));
  };
  const auto names_former = [&](const FindingName& former) { return names(former.code, former.subject); };
  if (!component.empty() && component != finding.component) return false;
  if (!names(finding.code, finding.subject) && std::ranges::none_of(finding.former_names, names_former) &&
      !names(finding.code, finding.group.subject))
    return false;
  if (!recipes.empty() && recipes_among(finding.recipes).empty()) return false;
  if (!mentions.empty() && !holds_word(finding.text(), mentions)) return false;
  return file.empty() || glob_matches(file, path) || glob_matches("*/" + file, path);
}

Strings Waiver::recipes_among(const Strings& reach) const {
  if (recipes.empty()) return reach;
  const Strings named = resolve::named_among(reach);
  Strings covered = named;
  std::erase_if(covered, [&](const std::string& name) {
    return std::ranges::none_of(recipes, [&](const std::string& pattern) { return glob_matches(pattern, name); });
  });
  return covered == named && !named.empty() ? reach : covered;
}

bool Exclusion::covers(const resolve::Route& route) const {
  return std::ranges::any_of(route.body["componentRefs"].items(), [&](const Value& ref) {
    const bool is_it = ref["name"].text() == chart || resolve::chart_of(ref).text() == after_last(chart, '/');
    const bool has_version =
        version.empty() || without_prefix(ref["version"].text(), "v") == without_prefix(version, "v");
    return is_it && has_version && resolve::is_enabled(ref) && resolve::has_upstream_chart(ref);
  });
}

std::string Exclusion::str() const {
  return fmt::format("the policy leaves out what needs the chart {}: {} Remove when: {}", trim(chart + " " + version),
                     reason, remove_when);
}

const Exclusion* Policy::exclusion_for(const resolve::Route& route) const {
  const auto found = std::ranges::find_if(exclusions, [&](const Exclusion& each) { return each.covers(route); });
  return found == exclusions.end() ? nullptr : &*found;
}

const Waiver* Policy::waiver_for(const Finding& finding) const {
  const auto found = std::find_if(waivers.begin(), waivers.end(), [&](const Waiver& w) { return w.covers(finding); });
  return found == waivers.end() ? nullptr : &*found;
}

bool Policy::requires_digest(std::string_view repository) const {
  const auto fits = [&](const std::string& pattern) { return glob_matches(pattern, repository); };
  return std::any_of(require_digest.begin(), require_digest.end(), fits) &&
         std::none_of(except_digest.begin(), except_digest.end(), fits);
}

Policy read_policy(const SourcePtr& source) {
  static const Value schema = yaml::read_builtin("harness/verdict/policy/data/schema.yaml");
  const Value written = yaml::read_settings(source);
  yaml::require_header(written.where().known() ? written : Value::map({}, {source, 1, 1}), "Policy");
  yaml::SchemaFindings findings;
  const Value spec = yaml::conform(written, schema, "Policy", findings)["spec"];
  append(findings.wrong, findings.unknown);
  append(findings.wrong, mistakes_in(spec));
  fail_on_errors(std::move(findings.wrong));

  Policy policy;
  policy.where = {source};
  policy.kubernetes_floor = spec["kubernetesFloor"];
  policy.require_digest = spec["images"]["requireDigest"].item_texts();
  policy.except_digest = spec["images"]["exceptDigest"].item_texts();
  policy.severities = spec["severities"];
  for (const Value& waiver : spec["waivers"].items()) policy.waivers.push_back(waiver_from(waiver));
  for (const Value& each : spec["exclusions"].items()) {
    policy.exclusions.push_back({each["chart"].text(), each["version"].text(),
                                 join(split_words(each["reason"].text()), " "),
                                 join(split_words(each["removeWhen"].text()), " "), each["chart"].where()});
  }
  policy.routine_majors = spec["pins"]["routineMajors"].item_texts();
  for (const Value& group : spec["pins"]["together"].items()) policy.together.push_back(group.item_texts());
  policy.spec = spec;
  return policy;
}

Value load_rule_choices(const tree::TreePaths& paths, const fs::path& named) {
  const auto rules_in = [](const fs::path& file) {
    const bool may_have_rules = is_file(file) && contains(read_file(file), "rules");
    return may_have_rules ? read_policy(read_source(file.lexically_normal())).spec["rules"] : Value();
  };
  if (!named.empty()) return rules_in(named);
  // They describe upstream's aicr, so they hold for a layer too.
  const Value upstream = paths.data.empty() ? Value() : rules_in(paths.checkout() / file_name);
  return rules_in(paths.project() / file_name).or_else(upstream);
}

Policy load_policy(const tree::TreePaths& paths, const fs::path& named) {
  if (!named.empty()) return read_policy(read_source(named));
  const fs::path own = (paths.project() / file_name).lexically_normal();
  if (is_file(own)) return read_policy(read_source(own));
  if (const fs::path misnamed = fs::path(own).replace_extension(".yml"); is_file(misnamed))
    fail("bad-policy", place_named(misnamed), fmt::format("this file is not read; rename it to {}", file_name));
  return {};
}

}  // namespace aicr::policy
