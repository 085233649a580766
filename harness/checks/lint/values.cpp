// Scalars that ship as something else than was meant, and images that are not pinned: in values and in manifests.
#include <algorithm>
#include <set>

#include "harness/checks/lint/stages.h"
#include "harness/recipe/resolve/values.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/writer.h"
#include "harness/versions/images/short_name.h"

namespace aicr::lint {
namespace {

bool names_a_version(std::string_view key) {
  const std::string folded = lower(key);
  return folded.ends_with("version") || folded.ends_with("tag") || folded == "channel" || folded == "release";
}

bool ships_changed(std::string_view key, const Value& value) {
  const std::string& written = value.spelling();
  if (value.kind() == yaml::Kind::timestamp) return written != value.text();
  if (!value.is_number() || written == value.text()) return false;
  if (names_a_version(key)) return true;
  // Elsewhere 0.50, 2.0 and the file mode 0644 mean what they ship as.
  if (value.kind() == yaml::Kind::integer)
    return written.size() > 1 && written[0] == '0' && is_digit(written[1]) && !lower(key).ends_with("mode");
  return written.ends_with('0') && !written.ends_with(".0") && !written.ends_with("00") && value.as_real() >= 1 &&
         written.find_first_of("eE") == std::string::npos;
}

bool has_stray_mark(std::string_view text) {
  if (contains(text, "{{") || contains(text, "\n")) return false;
  const auto is_odd = [&](char quote) { return std::count(text.begin(), text.end(), quote) % 2 == 1; };
  return is_odd('"') || is_odd('\'') || is_odd('`') || text.ends_with(',') || text.ends_with(';') ||
         trim(text) != text || contains(text, "\u201C") || contains(text, "\u201D");
}

void check_scalar(Inspection& inspection, std::string_view key, const Value& value) {
  if (ships_changed(key, value)) {
    // Another version is another release.
    const Severity severity = names_a_version(key) ? Severity::error : Severity::warning;
    inspection.report_once("number-retyped", value.where(),
                           fmt::format("'{}: {}' is read as {} and ships as {}", key, value.spelling(),
                                       describe(value.kind()), value.text()),
                           fmt::format("quote it: \"{}\"", value.spelling()), {.severity = severity});
  }
  if (!value.is_string()) return;
  if ((names_a_version(key) || key == "image") && has_stray_mark(value.text())) {
    inspection.report_once(
        "malformed-version", value.where(),
        fmt::format("the {} [{}] has a stray quote, comma or blank, which ships as part of it", key, value.text()),
        "delete that");
  }
}

// Only for values, which templates test for truth. Labels and the like hold strings whatever their keys are.
void check_switches(Inspection& inspection, const Value& values) {
  static const Strings switches = facts()["switchKeys"].item_texts();
  static const Strings string_maps = facts()["stringMapEndings"].item_texts();
  for (const Value& item : values.items()) check_switches(inspection, item);
  for (const Entry& entry : values.entries()) {
    const Value& value = entry.value;
    if (value.is_string() && has(switches, entry.key) && has({"false", "no", "off", "n"}, lower(value.text()))) {
      inspection.report_once("switch-not-boolean", value.where(),
                             fmt::format("'{}: {}' is a string, which counts as true", entry.key, value.text()),
                             "write false, without quotes");
    }
    const auto ends_key = [&](const std::string& ending) { return lower(entry.key).ends_with(ending); };
    if (value.size() > 0 && std::none_of(string_maps.begin(), string_maps.end(), ends_key))
      check_switches(inspection, value);
  }
}

void check_scalars(Inspection& inspection, std::string_view key, const Value& value) {
  if (value.is_scalar()) return check_scalar(inspection, key, value);
  for (const Entry& entry : value.entries()) check_scalars(inspection, entry.key, entry.value);
  for (const Value& item : value.items()) check_scalars(inspection, key, item);
}

void check_component_switch(Inspection& inspection, const Value& ref) {
  const Value& overrides = ref["overrides"];
  Strings switches{"enabled"};
  if (inspection.catalog.rules.follows("install-false-disables")) switches.emplace_back("install");
  for (const std::string& key : switches) {
    const Value& state = overrides[key];
    // Some charts have a map called `install`.
    if (state.is_nothing() || state.kind() == yaml::Kind::boolean || (key == "install" && state.is_map())) continue;
    inspection.report_once("switch-not-boolean", state.where(),
                           fmt::format("'{}: {}' is {}, and only the boolean false disables '{}'", key,
                                       yaml::to_inline(state), describe(state.kind()), ref["name"].text()),
                           "write true or false, without quotes");
  }
  for (const Entry& entry : overrides.entries()) {
    if (!entry.value.is_false() || nearest(entry.key, {"enabled"}).empty()) continue;
    inspection.report("switch-not-boolean", entry.where,
                      fmt::format("'{}: false' does not disable '{}'", entry.key, ref["name"].text()),
                      "did you mean 'enabled'?");
  }
}

bool gives_reason_and_trigger(const std::string& comment) {
  constexpr std::size_t fewest_words = 5;
  Strings words = split_words(lower(comment));
  for (std::string& word : words) std::erase_if(word, [](char c) { return !is_alnum(c); });
  const Strings triggers = facts()["removalWords"].item_texts();
  return words.size() >= fewest_words &&
         std::any_of(words.begin(), words.end(), [&](const std::string& word) { return has(triggers, word); });
}

void check_explained_pins(Inspection& inspection, const std::string& component, const Value& values) {
  for (const Value& dotted : facts()["explainedPins"].items()) {
    const yaml::Path path = yaml::parse_path(dotted.text());
    const Value& pin = yaml::get_path(values, path);
    if (!pin.is_scalar() || pin.text().empty()) continue;
    const std::string comment = values.where_key(path.front()).comment() + " " + pin.where().comment();
    if (gives_reason_and_trigger(comment)) continue;
    inspection.report_once("driver-pin-unexplained", pin.where(),
                           fmt::format("'{}' pins {} to {} {}", component, dotted.text(), pin.spelling(),
                                       trim(comment).empty() ? "with no reason or removal trigger"
                                                             : "and its comment does not say when the pin can go"),
                           "put '# Reason: ... Remove when: ...' above it, or use the chart's default",
                           {.component = component});
  }
}

void check_written_values(Inspection& inspection) {
  std::set<const Source*> seen;
  for (const tree::Layer* layer : inspection.catalog.layers()) {
    for (const Value& ref : layer->spec()["componentRefs"].items()) {
      check_component_switch(inspection, ref);
      Values written{ref["overrides"]};
      inspection.attempt([&] {
        for (const Value& file : resolve::values_files(inspection.catalog, ref)) {
          if (!seen.insert(file.where().source.get()).second) continue;
          written.push_back(file);
          inspection.adopt(
              inspection.catalog.tree->read_data(inspection.catalog.tree->require(ref["valuesFile"])).slips);
        }
      });
      for (const Value& values : written) {
        check_scalars(inspection, "", values);
        check_switches(inspection, values);
        check_explained_pins(inspection, ref["name"].text(), values);
      }
    }
  }
}

// In a chart's values, the chart may still supply a tag that is not written.
void check_images(Inspection& inspection, const Component& component, const Value& document, bool chart_values) {
  for (const images::Mention& mention : images::find_images(document)) {
    const images::Reference& image = mention.reference;
    if (!image.digest.empty() || (chart_values && mention.split && image.tag.empty())) continue;
    const std::string title =
        fmt::format("the image {} of '{}'", image.name.empty() ? "at " + yaml::format_path(mention.path) : image.str(),
                    component.name());
    About details = about(component);
    if (image.tag == "latest") {
      inspection.report_once("image-unpinned", mention.where(), title + " has the moving tag 'latest'",
                             "name a release", details);
    } else if (image.tag.empty()) {
      if (chart_values) details.severity = Severity::warning;
      inspection.report_once(
          "image-unpinned", mention.where(),
          title + " has no tag, which means 'latest'" + (chart_values ? " unless the chart adds one" : ""),
          "name a release", details);
    } else if (inspection.policy.requires_digest(images::canonical_name(image.name))) {
      inspection.report_once("image-without-digest", mention.where(),
                             title + " has no digest, which the policy requires", "add @sha256:... to its tag",
                             details);
    }
  }
}

// A chart may put a registry before a name in its values, so those are left to `charts check`.
void check_short_names(Inspection& inspection, const Component& component, const Value& object) {
  for (const images::Mention& mention : images::find_images(object)) {
    if (!images::is_short_name(mention) || inspection.reported("image-unpinned", mention.where())) continue;
    Strings services;
    for (const std::string& recipe : resolve::named_among(component.recipes))
      services.push_back(criteria_of(inspection, recipe)["service"].text());
    Finding finding = images::short_name_finding(mention.reference, fmt::format("'{}'", component.name()), services);
    finding.where = mention.name_at.where();
    finding.component = component.name();
    finding.former_names = {{"image-unqualified", finding.subject}};
    inspection.adopt(std::move(finding), component.recipes);
  }
}

}  // namespace

void check_values(Inspection& inspection) {
  check_written_values(inspection);
  for (const Component& component : inspection.components) {
    if (resolve::has_upstream_chart(component.ref)) check_images(inspection, component, component.values, true);
    for (const Manifest& manifest : component.manifests) {
      for (const Value& document : manifest.documents) {
        if (document["kind"].text() == "CustomResourceDefinition") continue;  // Its keys describe fields.
        check_scalars(inspection, "", document);
        check_images(inspection, component, document.without("data"), false);
        check_short_names(inspection, component, document.without("data"));
      }
    }
  }
}

}  // namespace aicr::lint
