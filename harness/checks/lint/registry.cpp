// The entries of the registry and of the validator catalog, whether or not a recipe uses them.
#include "harness/checks/lint/novelty.h"
#include "harness/checks/lint/stages.h"
#include "harness/recipe/bundle/special_cases.h"
#include "harness/recipe/records/upgrades.h"
#include "harness/support/base/wording.h"

namespace aicr::lint {
namespace {

// `package` is the folder of the checkout whose source would name a newer value.
void require_one_of(Inspection& inspection, const Value& value, std::string_view what, const Strings& allowed,
                    const std::string& package) {
  const std::string& text = value.text();
  if (!value.exists() || has(allowed, text)) return;
  const auto in_checkout = text.empty() ? std::nullopt : inspection.checkout.mentions(package, text);
  if (const auto severity = severity_of_unknown(text, allowed, in_checkout)) {
    inspection.report("unknown-value", value.where(), fmt::format("'{}' is not a known {}", text, what),
                      suggest(text, allowed), {.severity = severity});
  }
}

// Go's syntax, as in 90s or 1h30m.
void check_timeout(Inspection& inspection, const Value& timeout) {
  std::string units = timeout.text();
  for (char& c : units) c = is_digit(c) || c == '.' ? ' ' : c;
  bool fits = units.starts_with(' ') && !units.ends_with(' ') && !contains(timeout.text(), " ");
  for (const std::string& unit : split_words(units)) fits = fits && has({"h", "m", "s", "ms", "us", "ns"}, unit);
  if (fits || !timeout.exists() || timeout.text() == "0") return;
  inspection.report("unknown-value", timeout.where(), fmt::format("the timeout '{}' is not a duration", timeout.text()),
                    "write one such as 90s or 10m");
}

void check_function(Inspection& inspection, const Value& validation) {
  const std::string& name = validation["function"].text();
  const Strings implemented = bundle::validation_function_names();
  const Strings registered = inspection.checkout.validation_functions();
  const auto report = [&](std::string message, std::string advice, Severity severity) {
    inspection.report_once("unknown-validation", validation.where_key("function"), std::move(message),
                           std::move(advice), {.severity = severity});
  };
  if (is_among(name, registered) == false) {
    return report(fmt::format("this checkout registers no validation function '{}'", name),
                  suggest(name, registered, "add it to pkg/bundler/validations"), Severity::error);
  }
  if (has(implemented, name) || inspection.catalog.authority.aicr) return;
  const bool is_slip = severity_of_unknown(name, implemented, is_among(name, registered)) == Severity::error;
  report(fmt::format("the validation function '{}' is not checked, since the harness lacks it", name),
         is_slip ? suggest(name, implemented) : "name your aicr in AICR_BIN to run it",
         is_slip ? Severity::error : Severity::warning);
}

void check_validations(Inspection& inspection, const Value& entry) {
  const Strings dimensions(tree::dimension_names.begin(), tree::dimension_names.end());
  for (const Value& validation : entry["validations"].items()) {
    check_function(inspection, validation);
    require_one_of(inspection, validation["severity"], "severity", {"error", "warning", "info"},
                   "pkg/bundler/validations");
    for (const Entry& condition : validation["conditions"].entries())
      require_one_of(inspection, Value(condition.key, condition.where), "dimension", dimensions,
                     "pkg/bundler/validations");
    for (std::size_t d = 0; d < tree::dimension_count; ++d) {
      for (const Value& value : validation["conditions"][dimensions[d]].items())
        require_one_of(inspection, value, dimensions[d], inspection.catalog.known_values()[d], "pkg/recipe");
    }
  }
}

// `--split` ships the core components first, and they must stand alone. AICR holds only its own recipes to that, and
// not a mixin that it leaves for users to choose.
void check_classes(Inspection& inspection, const tree::Layer& layer) {
  const tree::Catalog& catalog = inspection.catalog;
  const auto is_ops = [&](const Value& name) { return catalog.component(name.text())["class"].text() == "ops"; };
  const auto names_it = [&](const tree::Layer& each) { return has(each.spec()["mixins"].item_texts(), layer.name); };
  const bool is_unused = catalog.mixin(layer.name) == &layer && std::ranges::none_of(catalog.overlays, names_it);
  for (const Value& ref : layer.spec()["componentRefs"].items()) {
    for (const Value& edge : ref["dependencyRefs"].items()) {
      if (is_ops(ref["name"]) || !is_ops(edge)) continue;
      inspection.report("core-depends-on-ops", edge.where(),
                        fmt::format("the core component '{}' depends on '{}', which is of the class ops",
                                    ref["name"].text(), edge.text()),
                        "drop the edge, or give both one class",
                        {.severity = is_unused ? Severity::warning : Severity::error});
    }
  }
}

void check_ignored_paths(Inspection& inspection, const Value& entry) {
  for (const auto& [group, field] : {std::pair("system", "taintPaths"), std::pair("system", "taintStrPaths"),
                                     std::pair("accelerated", "taintPaths")}) {
    const Value& paths = entry["nodeScheduling"][group];
    if (paths[field].size() == 0) continue;
    inspection.report("ignored-field", paths.where_key(field),
                      fmt::format("aicr writes nothing to the {} {} of '{}'", group, field, entry["name"].text()),
                      "only the accelerated taintStrPaths get the workload gate");
  }
}

void check_aliases(Inspection& inspection) {
  std::map<std::string, std::string> owners;
  for (const auto& named : inspection.catalog.registry) owners[named.first] = named.first;
  for (const auto& [name, entry] : inspection.catalog.registry) {
    for (const Value& alias : entry["valueOverrideKeys"].items()) {
      const std::string& owner = owners.emplace(alias.text(), name).first->second;
      if (owner == name) continue;
      inspection.report(
          "repeated-name", alias.where(),
          fmt::format("the alias '{}' of '{}' also means '{}', so one --set changes both", alias.text(), name, owner),
          "choose another");
    }
  }
}

void check_validator(Inspection& inspection, const Value& validator) {
  require_one_of(inspection, validator["phase"].or_else(Value("", validator.where())), "phase",
                 {"deployment", "performance", "conformance"}, "pkg/validator");
  check_timeout(inspection, validator["timeout"]);
  Strings components;
  for (const Value& affinity : validator["dependencyAffinity"].items()) {
    require_one_of(inspection, affinity["requirement"], "requirement", {"preferred", "required"}, "pkg/validator");
    const Value& component = affinity["componentRef"];
    if (!inspection.registry_loaded || inspection.catalog.component(component.text()).exists()) continue;
    for (const auto& named : inspection.catalog.registry) add_once(components, named.first);
    inspection.report("unknown-component", affinity.where_key("componentRef"),
                      fmt::format("the registry has no component '{}'", component.text()),
                      suggest(component.text(), components, "add it to registry.yaml"),
                      {.component = component.text()});
  }
}

}  // namespace

void check_registry(Inspection& inspection) {
  const tree::Catalog& catalog = inspection.catalog;
  check_aliases(inspection);
  inspection.adopt(records::check_records(catalog));
  for (const auto& named : catalog.registry) {
    const Value& entry = named.second;
    if (const Value& file = entry["healthCheck"]["assertFile"]; file.exists())
      inspection.attempt([&] { catalog.tree->require(file); });
    for (const Value& file : entry["manifestFiles"].items()) inspection.attempt([&] { catalog.tree->require(file); });
    if (entry["kustomize"]["defaultSource"].exists() && entry["helm"]["defaultRepository"].exists()) {
      inspection.report("ignored-field", entry.where_key("helm"),
                        fmt::format("'{}' has a Kustomize source, so aicr ignores its 'helm'", named.first),
                        "keep one of them");
    }
    check_validations(inspection, entry);
    check_ignored_paths(inspection, entry);
  }
  if (inspection.validators) {
    for (const Entry& validator : inspection.validators->entries()) check_validator(inspection, validator.value);
  }
  for (const tree::Layer* layer : catalog.layers()) {
    check_classes(inspection, *layer);
    for (const Entry& phase : layer->spec()["validation"].entries()) check_timeout(inspection, phase.value["timeout"]);
  }
}

}  // namespace aicr::lint
