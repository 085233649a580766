#include "harness/change/diff/subjects.h"

#include <map>

#include "harness/change/diff/capture.h"
#include "harness/change/diff/wiring.h"
#include "harness/support/yaml/reader.h"

namespace aicr::diff {
namespace {

// Of items with one name the later gets a number, so that none is lost.
Value keyed(Entries entries, const Location& where = {}) {
  std::map<std::string, int> seen;
  for (Entry& entry : entries) {
    if (const int count = ++seen[entry.key]; count > 1) entry.key += fmt::format(" #{}", count);
  }
  return Value::map(std::move(entries), where);
}

Value constraints_by_name(const Value& list) {
  Entries entries;
  for (const Value& constraint : list.items())
    entries.push_back({constraint["name"].text(), constraint.without("name")});
  return keyed(std::move(entries), list.where()).or_absent();
}

// What later generations add: the apiVersion, the profile, and anything that only an engine knows.
Value other_fields(const resolve::Recipe& recipe) {
  Value rest = recipe.body.with("selectedProfile", recipe.metadata["selectedProfile"]);
  for (const char* key : {"componentRefs", "constraints", "deploymentOrder", "validation"}) rest = rest.without(key);
  return rest.or_absent();
}

Value recipe_document(const resolve::Recipe& recipe) {
  return Value::map({{"constraints", constraints_by_name(recipe.body["constraints"])},
                     {"order", recipe.body["deploymentOrder"]},
                     {"other", other_fields(recipe)},
                     {"validation", recipe.body["validation"]}});
}

std::string object_name(const Value& document) {
  return document["kind"].text() + "/" + document["metadata"]["name"].text();
}

// Half of all recipes differ from another only in their constraints or validation, which only aicr's own files repeat.
Value key_of_bundles(const resolve::Recipe& recipe, const bundle::Plan& plan,
                     const std::vector<bundle::Deployer>& deployers) {
  std::string words;
  for (const bundle::Deployer& deployer : deployers) words += deployer.name + " ";
  for (const bundle::Component* component : plan.components) words += fmt::format("{} ", fmt::ptr(component));
  return Value::list({words, recipe.body["componentRefs"], plan.ready_files ? recipe.to_document() : Value()});
}

Value manifests_of(const bundle::Component& component) {
  Entries files;
  for (const bundle::Release& release : component.releases) {
    for (const bundle::Manifest& manifest : release.manifests) {
      Entries objects;
      // With their hooks, which Flux keeps.
      for (const Value& document : manifest.rendered().documents) objects.push_back({object_name(document), document});
      files.push_back({std::string(after_last(manifest.file, '/')), keyed(std::move(objects), {manifest.source})});
    }
  }
  return keyed(std::move(files)).or_absent();
}

}  // namespace

// Parsed, so that its comments and key order do not count.
const Value& SubjectMaker::health_check_of(const Value& ref) const {
  const Value& text = ref["healthCheckAsserts"];
  return health_checks_.get(text, [&]() -> Value {
    if (!text.exists()) return {};
    const bool whole_file = text.where().known() && text.where().line == 0;
    const std::vector<Location> inline_origin{text.where()};
    try {
      const Values documents =
          whole_file ? yaml::read_documents(text.where().source)
                     : yaml::read_documents(make_source("", text.text()), {.line_origins = &inline_origin});
      return documents.size() == 1 ? documents.front() : Value::list(documents, text.where());
    } catch (const Error&) {
      return text;  // aicr passes it on unread.
    }
  });
}

// Equal documents become one node, which saves memory and makes them quick to compare.
const Value& SubjectMaker::shared(const Value& document) const {
  return documents_.get(document, [&] { return document; });
}

// `component` is null if it is not bundled.
const Value& SubjectMaker::document_of(const Value& ref, const bundle::Component* component,
                                       const Wiring& wiring) const {
  Made& made = *components_.get(component, [] { return std::make_unique<Made>(); });
  return made.documents.get(Value::list({ref, component == nullptr ? Value() : wiring.key_of(*component)}), [&] {
    Entries sections{{"health-check", health_check_of(ref)}, {"ref", ref.without("healthCheckAsserts")}};
    if (component != nullptr) {
      append(sections, {{"cluster-values", component->values.dynamic.or_absent()},
                        {"deployers", shared(wiring.of_component(*component))},
                        {"manifests", made.manifests.get([&] { return manifests_of(*component); })},
                        {"values", component->values.fixed}});
    }
    return shared(Value::map(std::move(sections), ref["name"].where()));
  });
}

Entries SubjectMaker::subjects_of(const resolve::Recipe& recipe, const bundle::Planner& planner,
                                  const std::vector<bundle::Deployer>& deployers) const {
  const bundle::Plan plan = planner.plan(recipe);
  Entries subjects = plans_.get(key_of_bundles(recipe, plan, deployers), [&] {
    Wiring wiring(plan);
    for (const bundle::Deployer& deployer : deployers) wiring.add(planner.options(), deployer);
    Entries bundled{{"bundles", shared(wiring.of_bundle().or_absent())}};
    for (const Value& ref : recipe.components()) {
      const std::string& name = ref["name"].text();
      bundled.push_back({std::string(component_prefix) + name, document_of(ref, plan.component(name), wiring)});
    }
    return bundled;
  });
  subjects.push_back({"recipes", recipe_document(recipe)});
  return subjects;
}

Entries SubjectMaker::subjects_despite(const Finding& fault, const resolve::Recipe& recipe,
                                       const tree::Catalog& catalog) const {
  Entries subjects{{"bundles", Value::map({{"fault", Value(fault.code.str(), fault.where)}})},
                   {"recipes", recipe_document(recipe)}};
  for (const Value& ref : recipe.components()) {
    subjects.push_back({std::string(component_prefix) + ref["name"].text(),
                        Value::map({{"health-check", health_check_of(ref)},
                                    {"ref", ref.without("healthCheckAsserts")},
                                    {"values", resolve::is_enabled(ref) ? values_or_absent(catalog, ref) : Value()}},
                                   ref["name"].where())});
  }
  return subjects;
}

}  // namespace aicr::diff
