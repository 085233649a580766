// Where a chart comes from and which version of it: the registry says, and layers should not.
#include "harness/checks/lint/stages.h"
#include "harness/support/version/semantic.h"
#include "harness/verdict/policy/holds.h"

namespace aicr::lint {
namespace {

// The recipes in which this very line decides the field.
Strings reach_of(const Inspection& inspection, std::string_view field, const Value& written) {
  Strings recipes;
  for (const Component& component : inspection.components) {
    if (same_place(component.ref[field].where(), written.where())) append(recipes, component.recipes);
  }
  return recipes;
}

bool check_chart_version(Inspection& inspection, const std::string& component, const Value& version) {
  if (!version.exists() || version::is_exact_chart_version(version.text())) return true;
  if (inspection.reported("incoherent-component", version.where())) return false;
  inspection.report("malformed-version", version.where(),
                    fmt::format("the chart version '{}' of '{}' is not one exact version", version.text(), component),
                    "write all three numbers, as in 1.2.3, since Helm takes fewer for a range");
  return false;
}

bool check_repository(Inspection& inspection, const std::string& component, const Value& source) {
  const std::string& url = source.text();
  if (!source.exists() || url.starts_with("https://") || url.starts_with("oci://") || url.starts_with("http://"))
    return true;
  if (inspection.reported("incoherent-component", source.where())) return false;
  inspection.report("unknown-value", source.where(),
                    fmt::format("the chart repository '{}' of '{}' is not an address", url, component),
                    "begin it with https:// or oci://");
  return false;
}

void compare_version(Inspection& inspection, const Value& ref, std::string_view field, const Value& standard) {
  const Value& pin = ref[field];
  if (!pin.exists() || !standard.exists()) return;
  const std::string& name = ref["name"].text();
  const bool differs = pin != standard;
  // A hold with no file keeps the registry's version too, so a copy of that is still a repeat.
  const std::optional<policy::Hold> hold = policy::hold_for(inspection.policy, name, "", pin);
  if (hold && (differs || !hold->file.empty())) return;

  // The registry's version is part of the subject, since each bump that this line hides is a new fault.
  const Finding shadow{.code = "pin-shadows-registry",
                       .where = pin.where(),
                       .message = fmt::format("'{}' is pinned to {} here, which hides the registry's {} ({})", name,
                                              pin.text(), standard.text(), short_place(standard.where())),
                       .component = name,
                       .subject = fmt::format("{} hides {}", inspection.file_of(pin.where()), standard.text())};
  // A waiver that holds the pin ahead of a bump needs its finding, or it would be stale.
  if (differs || policy::hold_by_waiver(inspection.policy, shadow, differs)) {
    inspection.report(
        "pin-shadows-registry", pin.where(), shadow.message,
        "if that is on purpose, give the reason under `pins.holds` in the policy. Else delete this line, and any "
        "exemption that AICR's own tests have for it",
        {.component = name, .subject = shadow.subject, .recipes = reach_of(inspection, field, pin)});
    return;
  }
  inspection.report("pin-repeats-registry", pin.where(),
                    fmt::format("'{}' repeats the registry's {} {}, so the next bump there will not reach it", name,
                                field, pin.text()),
                    "delete this line", {.recipes = reach_of(inspection, field, pin)});
}

void compare_origin(Inspection& inspection, const Value& ref, std::string_view field, const Value& standard) {
  const Value& own = ref[field];
  const std::string_view expected =
      field == "chart" ? after_last(standard.text(), '/') : without_suffix(standard.text(), "/");
  if (!own.exists() || !standard.exists() || without_suffix(own.text(), "/") == expected) return;
  inspection.report("source-differs", own.where(),
                    fmt::format("the {} of '{}' is {} here, but {} in the registry ({})", field, ref["name"].text(),
                                own.text(), expected, short_place(standard.where())),
                    "put the right one in the registry and delete this line",
                    {.recipes = reach_of(inspection, field, own)});
}

void check_ref(Inspection& inspection, const Value& ref) {
  const std::string& name = ref["name"].text();
  const Value& entry = inspection.catalog.component(name);
  const Value& kustomize = entry["kustomize"];
  if (kustomize["defaultSource"].exists() || lower(ref["type"].text()) == "kustomize") {
    compare_version(inspection, ref, "tag", kustomize["defaultTag"]);
    compare_origin(inspection, ref, "source", kustomize["defaultSource"]);
    compare_origin(inspection, ref, "path", kustomize["defaultPath"]);
    return;
  }
  const Value& helm = entry["helm"];
  if (check_chart_version(inspection, name, ref["version"]))
    compare_version(inspection, ref, "version", helm["defaultVersion"]);
  if (check_repository(inspection, name, ref["source"]))
    compare_origin(inspection, ref, "source", helm["defaultRepository"]);
  compare_origin(inspection, ref, "chart", helm["defaultChart"]);
}

}  // namespace

void check_pins(Inspection& inspection) {
  for (const auto& [name, entry] : inspection.catalog.registry) {
    check_chart_version(inspection, name, entry["helm"]["defaultVersion"]);
    check_repository(inspection, name, entry["helm"]["defaultRepository"]);
  }
  for (const tree::Layer* layer : inspection.catalog.layers()) {
    for (const Value& ref : layer->spec()["componentRefs"].items()) check_ref(inspection, ref);
  }
}

}  // namespace aicr::lint
