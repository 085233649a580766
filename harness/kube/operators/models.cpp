#include "harness/kube/operators/models.h"

#include <algorithm>

#include "harness/kube/operators/model.h"
#include "harness/support/base/builtin.h"
#include "harness/support/base/finding.h"
#include "harness/support/base/hash.h"
#include "harness/support/version/loose.h"
#include "harness/support/yaml/json.h"
#include "harness/support/yaml/reader.h"
#include "harness/support/yaml/schema.h"
#include "harness/support/yaml/writer.h"

namespace aicr::operators {
namespace {

constexpr std::string_view agreements_file = "agreements.yaml";

Values agreements_in(const fs::path& folder) {
  if (!is_file(folder / agreements_file)) return {};
  const SourcePtr source = read_source(folder / agreements_file);
  const Value written = yaml::read_document(source);
  yaml::require_header(written.is_map() ? written : Value::map({}, {.source = source}), "ModelAgreements");
  const Value schema = yaml::read_builtin("harness/kube/operators/data/schema.yaml");
  return yaml::conform_strictly(written, schema, "agreements")["agreements"].items();
}

std::vector<SourcePtr> model_sources_in(const fs::path& folder) {
  std::vector<SourcePtr> sources;
  for (const std::string& name : list_folder(folder)) {
    if (!name.starts_with('.') && name != agreements_file && (name.ends_with(".yaml") || name.ends_with(".yml")))
      sources.push_back(read_source(folder / name));
  }
  return sources;
}

bool is_same_minor(std::string_view a, std::string_view b) {
  const auto first = version::parse_loose(a);
  const auto second = version::parse_loose(b);
  if (!first || !second) return a == b;
  return first->numbers[0] == second->numbers[0] && first->numbers[1] == second->numbers[1];
}

}  // namespace

const Models& Models::built_in() {
  static const Models models = Models().with(builtin_sources_under("harness/kube/operators/data/models"));
  return models;
}

Models Models::load(const std::vector<fs::path>& roots) {
  Models models = built_in();
  for (const fs::path& root : roots) {
    if (root.empty()) continue;
    for (const fs::path& folder : {(root / ".." / "operators").lexically_normal(), root / "operators"}) {
      append(models.agreements_, agreements_in(folder));
      models = models.with(model_sources_in(folder));
    }
  }
  return models;
}

Models Models::with(const std::vector<SourcePtr>& sources) const {
  Models result;
  result.models_ = models_;
  result.agreements_ = agreements_;
  Strings added;
  for (const SourcePtr& source : sources) {
    auto model = std::make_shared<const Model>(read_model(source));
    if (has(added, model->name)) {
      fail("model-invalid", model->document["name"].where(),
           fmt::format("another model in this folder is called '{}'; rename one of them", model->name));
    }
    added.push_back(model->name);
    std::erase_if(result.models_, [&](const auto& known) { return known->name == model->name; });
    result.models_.push_back(std::move(model));
  }
  std::string digests = yaml::to_json(Value::list(agreements_));
  for (const auto& model : result.models_) digests += model->digest;
  result.digest_ = sha256_hex(digests);
  return result;
}

void Models::unless_one_ran_away(const std::function<void()>& work) const {
  std::unique_lock<std::mutex> lock(runaway_->mutex);
  if (runaway_->error) throw Error(*runaway_->error);
  lock.unlock();
  try {
    work();
  } catch (const Error& error) {
    lock.lock();
    if (error.finding().code == "limit-exceeded") runaway_->error = error;
    throw;
  }
}

bool Models::may_read(std::string_view kind) const {
  return std::ranges::any_of(models_, [&](const auto& model) {
    const std::string& text = model->rules_text;
    const auto is_for_it = [&](const Rule& rule) { return rule.subject.kind == kind; };
    return (contains(text, "objects") && contains(text, kind)) || std::ranges::any_of(model->rules, is_for_it);
  });
}

Values platform_definitions(const Models& models, std::string_view service) {
  Values definitions;
  for (const auto& model : models.all()) {
    for (const Value& kind : model->document["platformKinds"][service].items())
      definitions.push_back(kube::open_crd(kind));
  }
  return definitions;
}

std::optional<UncheckedPin> unchecked_pin(const Models& models, std::string_view chart, std::string_view version,
                                          const Strings& images) {
  for (const auto& model : models.all()) {
    const Value& checked = model->document["checked"][after_last(chart, '/')];
    const auto answers = [&](const Value& agreed) {
      return agreed["model"].text() == model->name && agreed["chart"].text() == after_last(chart, '/') &&
             agreed["version"].text() == version && has(images, agreed["image"].text()) &&
             agreed["rules"].text() == model->rules_digest();
    };
    if (!checked.exists() || std::ranges::any_of(models.agreements(), answers)) continue;
    Strings versions = checked["run"].item_texts();
    append(versions, checked["read"].item_texts());
    sort_unique(versions);
    if (std::none_of(versions.begin(), versions.end(),
                     [&](const auto& known) { return is_same_minor(known, version); }))
      return UncheckedPin{.model = model->name, .checked = versions, .where = checked.where()};
  }
  return std::nullopt;
}

fs::path record_agreements(const fs::path& folder, const Values& agreed, const Values& differing) {
  const auto pin_of = [](const Value& each) {
    return Strings{each["model"].text(), each["chart"].text(), each["version"].text(), each["image"].text()};
  };
  std::map<Strings, Value> by_pin;
  for (const Value& each : agreements_in(folder)) by_pin[pin_of(each)] = each;
  for (const Value& each : agreed) {
    Value& known = by_pin[pin_of(each)];
    Strings resources = each["resources"].item_texts();
    if (known.without("resources") == each.without("resources")) append(resources, known["resources"].item_texts());
    sort_unique(resources);
    known = each.with("resources", Value::strings(resources));
  }
  for (const Value& each : differing) by_pin.erase(pin_of(each));

  Values all;
  for (const auto& each : by_pin) all.push_back(each.second);
  const Value document = Value::map({{"apiVersion", yaml::own_api_version},
                                     {"kind", "ModelAgreements"},
                                     {"agreements", Value::list(std::move(all))}});
  write_output(folder / agreements_file,
               "# Written by `aicr-harness kwok test --lane live --record`.\n" + yaml::to_yaml(document));
  return folder / agreements_file;
}

std::string advice_for(const Models& models, std::string_view missing) {
  for (const auto& model : models.all()) {
    for (const Entry& entry : model->document["advice"].entries()) {
      if (glob_matches(entry.key, missing)) return entry.value.text();
    }
  }
  return {};
}

}  // namespace aicr::operators
