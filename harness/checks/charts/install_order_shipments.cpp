// What is wrong with a release under one deployer, whatever the order.
#include <algorithm>
#include <map>
#include <set>

#include "harness/checks/charts/install_order_findings.h"
#include "harness/kube/order/hooks.h"
#include "harness/recipe/bundle/syntax.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/value_diff.h"
#include "harness/support/yaml/writer.h"

namespace aicr::charts {
namespace {

using LabelVisitor = std::function<void(const Value& labels, const Entry& label)>;

void visit_invalid_labels(const Object& object, const LabelVisitor& visit) {
  for (const Value* labels : {&object["metadata"]["labels"], &object.pod_template()["metadata"]["labels"]}) {
    for (const Entry& label : labels->entries()) {
      if (!label.value.text().empty() && !bundle::is_label_value(label.value.text())) visit(*labels, label);
    }
  }
}

std::string shown_value(const Value& value) { return value.exists() ? shorten(yaml::to_inline(value), 60) : "nothing"; }

class ObjectsByName {
 public:
  // They must outlive it.
  explicit ObjectsByName(const Objects& objects) {
    for (const Object& object : objects) {
      named_.emplace(object.title(), &object);
      ++kinds_[object.kind()];
    }
  }

  const Object* same_as(const Object& wanted) const {
    for (auto [each, last] = named_.equal_range(wanted.title()); each != last; ++each) {
      if ((*each->second)["metadata"]["namespace"] == wanted["metadata"]["namespace"]) return each->second;
    }
    return nullptr;
  }

  std::size_t count(const std::string& kind) const { return kinds_.contains(kind) ? kinds_.at(kind) : 0; }

 private:
  std::multimap<std::string, const Object*> named_;
  std::map<std::string, std::size_t> kinds_;
};

// Helm trims each document and ends it again, which shows in a block of text at its end.
bool is_last_line_end(const yaml::Difference& difference) {
  return difference.before.is_string() && difference.after.is_string() &&
         trim(difference.before.text()) == trim(difference.after.text());
}

class ShipmentExaminer {
 public:
  explicit ShipmentExaminer(ShippedRelease& shipped)
      : shipped_(shipped), install_(*shipped.install), step_(shipped.step), objects_(shipped.installed.objects) {}

  void run() {
    if (shipped_.installed.was_refused()) return report_complaint();
    if (!shipped_.is_known) return;
    const bool is_chart = step_.release->is_upstream();
    if (is_chart || !step_.templates.empty()) check_hooks();
    check_settings();
    if (is_chart && step_.helm_name != step_.name()) {
      check_labels(install_.rendering->objects);
      check_names(install_.rendering->objects);
    } else if (!step_.templates.empty() && !step_.release->is_gate()) {
      const Objects own = install::manifest_objects(*step_.release);
      check_labels(own);
      check_manifests(own);
    }
  }

 private:
  void differs(const Location& where, std::string subject, std::string message, std::string advice) {
    shipped_.faults.push_back(install_.report({.code = "deployer-differs",
                                               .where = where,
                                               .message = std::move(message),
                                               .subject = std::move(subject),
                                               .advice = std::move(advice)}));
  }

  void report_complaint() {
    differs(install_.component->ref["name"].where(), step_.name(),
            fmt::format("helm cannot render {} as the release {}: {}", step_.name(), step_.helm_name,
                        shipped_.installed.rendering->brief_complaint()),
            "write the template so that Helm renders it too");
  }

  void check_hooks() {
    const bool is_chart = step_.release->is_upstream();
    for (const order::LastingHook& hook : order::lasting_hooks(objects_)) {
      const Value& annotations = hook.object["metadata"]["annotations"];
      Finding finding = install_.report(
          {.code = "lasting-hook",
           .where = is_chart ? install_.chart->where : annotations.where_key(hook.annotation()),
           .message = fmt::format("{} of {} is meant to last, but it is a Helm hook, and {}", hook.object.title(),
                                  is_chart ? install_.label() : install_.name(), hook.consequence()),
           .subject = is_chart ? fmt::format("{} in {}", hook.object.kind(), hook.object.document().where().file())
                               : hook.object.title(),
           .advice = is_chart ? "pin a version of the chart that does not make it a hook"
                              : std::string(order::manifest_hook_advice)});
      if (!is_chart) finding.group = hook.group();
      if (hook.is_mild()) finding.severity = Severity::warning;
      shipped_.faults.push_back(std::move(finding));
    }
  }

  // Only the files of an aicr that has gone wrong can differ in these.
  void check_settings() {
    const bundle::Component& component = step_.component();
    const auto mismatch = [&](const char* what, const std::string& theirs, const std::string& own) {
      differs(component.ref["name"].where(), what,
              fmt::format("{} gets the {} {}, where the helm bundle has {}", step_.name(), what, theirs, own),
              "aicr writes this deployer's files otherwise than helm's, so mend or report that");
    };
    if (step_.target_namespace != component.target_namespace())
      mismatch("namespace", step_.target_namespace, component.target_namespace());
    if (!step_.release->is_upstream()) return;
    const std::string address = order::planned_address(component);
    if (!step_.chart_address.empty() && step_.chart_address != address) mismatch("chart", step_.chart_address, address);
    const std::string& pinned = component.ref["version"].text();
    if (without_prefix(step_.chart_version, "v") != without_prefix(pinned, "v"))
      mismatch("version", step_.chart_version, pinned);
    if (step_.values == component.values.all) return;
    for (const yaml::Difference& difference : yaml::diff_values(component.values.all, step_.values)) {
      mismatch("value", fmt::format("{}: {}", difference.path, shown_value(difference.after)),
               shown_value(difference.before));
    }
  }

  void check_labels(const Objects& under_helm) {
    std::set<std::string> invalid_anyway;
    for (const Object& object : under_helm)
      visit_invalid_labels(object, [&](const Value&, const Entry& label) { invalid_anyway.insert(label.key); });
    const bool is_chart = step_.release->is_upstream();
    for (const Object& object : objects_) {
      visit_invalid_labels(object, [&](const Value& labels, const Entry& label) {
        if (invalid_anyway.contains(label.key)) return;
        const bool has_digest = contains(label.value.text(), "+");
        differs(
            is_chart ? install_.chart->where : labels.where_key(label.key), "label " + label.key,
            fmt::format("the label {} of {} becomes '{}'{}, which the API server refuses", label.key, object.title(),
                        label.value.text(), has_digest ? " in a bundle that is pulled from OCI" : ""),
            is_chart ? "give the component a shorter name or namespace"
                     : R"(pass it through `replace "+" "_" | trunc 63 | trimSuffix "-"`)");
      });
    }
  }

  void check_names(const Objects& under_helm) {
    const Value& ref = install_.component->ref;
    const Value& asserts = ref["healthCheckAsserts"];
    Strings checked;
    for (const std::string& line : split_lines(asserts.text())) {
      const std::string words = replace_all(replace_all(line, "\"", ""), "'", "");
      if (trim(words).starts_with("name: ")) checked.emplace_back(trim(without_prefix(trim(words), "name: ")));
    }
    for (const Value& expected : ref["expectedResources"].items()) checked.push_back(expected["name"].text());
    const ObjectsByName shipped(objects_);
    for (const Object& object : under_helm) {
      if (object.is_hook() || shipped.same_as(object) != nullptr) continue;
      shipped_.renamed.emplace(kube::id_of(object.kind(), install_.namespace_of(object), object.name()), object);
      if (object.is_workload() && has(checked, object.name()))
        shipped_.faults.push_back(renaming(shipped_, object, "its health check", {asserts.where().source}));
    }
    if (!shipped_.renamed.empty()) shipped_.faults.push_back(renaming(shipped_, shipped_.renamed.begin()->second));
  }

  // A label or annotation may say which chart it came from, and that is another under each deployer.
  bool is_stamp(const yaml::Difference& difference) const {
    if (!has(difference.anchor, "labels") && !has(difference.anchor, "annotations")) return false;
    const std::string& text = difference.after.text();
    const std::string version = split(step_.local_chart["version"].text() + "+", '+').front();
    return contains(difference.path, "helm.sh/hook") || contains(text, version) || contains(text, step_.name());
  }

  void check_manifests(const Objects& own) {
    constexpr const char* advice =
        "write the template so that Helm and aicr render it alike: Helm's `default` also "
        "replaces false and 0, and its .Chart is the generated one";
    const ObjectsByName by_helm(objects_);
    const ObjectsByName by_aicr(own);
    for (const Object& object : own) {
      const Object* twin = by_helm.same_as(object);
      if (twin == nullptr) {
        differs(object["kind"].where(), object.title(),
                fmt::format("{} of {} is not made when Helm renders its manifest", object.title(), step_.name()),
                advice);
        continue;
      }
      for (const yaml::Difference& difference : yaml::diff_values(object.document(), twin->document())) {
        const bool is_dropped_description = object.is_crd() && difference.path.ends_with(".description");
        if (is_stamp(difference) || is_last_line_end(difference) || is_dropped_description) continue;
        const Location& written = difference.before.where();
        differs(written.line > 0 ? written : object["kind"].where(), object.title() + " " + difference.path,
                fmt::format("{} of {} is {} when aicr renders its manifest, but {} when Helm does", difference.path,
                            object.title(), shown_value(difference.before), shown_value(difference.after)),
                advice);
      }
    }
    for (const Object& object : objects_) {
      const bool is_extra = by_helm.count(object.kind()) > by_aicr.count(object.kind());
      if (!is_extra || by_aicr.same_as(object) != nullptr) continue;
      differs(install_.component->ref["name"].where(), object.title(),
              fmt::format("{} of {} is made only when Helm renders its manifest", object.title(), step_.name()),
              advice);
    }
  }

  ShippedRelease& shipped_;
  const InstalledComponent& install_;
  const order::Step& step_;
  const Objects& objects_;
};

}  // namespace

void examine_shipment(ShippedRelease& shipped) { ShipmentExaminer(shipped).run(); }

Finding renaming(const ShippedRelease& shipped, const Object& object, const std::string& user, const Location& use) {
  const InstalledComponent& install = *shipped.install;
  Finding finding = install.report({.code = "deployer-renames",
                                    .where = install.component->ref["name"].where(),
                                    .message = fmt::format("{} becomes the release {}, which renames {}",
                                                           install.name(), shipped.step.helm_name, object.title()),
                                    .subject = "names",
                                    .advice = "fix the names in its values, in most charts with fullnameOverride"});
  if (user.empty()) {
    finding.severity = Severity::note;
    if (shipped.renamed.size() > 1) finding.message += " and " + count_of(shipped.renamed.size() - 1, "other object");
  } else {
    finding.message += fmt::format(", although {} uses that name", user);
    finding.other_places = {use};
  }
  return finding;
}

}  // namespace aicr::charts
