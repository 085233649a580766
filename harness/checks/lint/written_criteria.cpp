// A criterion's value, such as h100, written into a manifest or values that reach a recipe for another one.
#include <algorithm>
#include <set>

#include "harness/checks/lint/stages.h"
#include "harness/support/yaml/merge.h"

namespace aicr::lint {
namespace {

// "NVIDIA-H100-80GB" gives "-nvidia-h100-80gb-", and "multiNodeTraining" gives "-multi-node-training-".
std::string dashed_words(std::string_view text) {
  std::string dashed = "-";
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool hump = i > 0 && text[i] >= 'A' && text[i] <= 'Z' && text[i - 1] >= 'a' && text[i - 1] <= 'z';
    if (hump) dashed += '-';
    dashed += is_alnum(text[i]) ? text[i] : '-';
  }
  return lower(dashed + "-");
}

bool has_word(std::string_view dashed, const std::string& word) { return contains(dashed, "-" + word + "-"); }

// A value of a criterion, as a component's files spell it out.
struct WrittenCriterion {
  enum class Place { manifest, values, file_name };

  std::size_t dimension;
  std::string word;
  Value text;
  Place place;
  bool decides = false;  // It stands under the criterion's own name, or selects nodes.
};

class WrittenCriteria {
 public:
  WrittenCriteria(const tree::KnownValues& known, const Component& component) : known_(known), component_(component) {
    add_file_name(component.ref["valuesFile"]);
    for (const Manifest& manifest : component.manifests) {
      add_file_name(manifest.reference);
      for (const Value& object : manifest.documents) {
        if (object["kind"].text() != "CustomResourceDefinition") add_field(manifest, "", object, false);
      }
    }
    for (std::size_t dimension = 0; dimension < tree::dimension_count; ++dimension) {
      const Value& value = component.values[tree::dimension_names.at(dimension)];
      if (value.is_string()) add(dimension, value.text(), value, WrittenCriterion::Place::values, true);
    }
  }

  const std::vector<WrittenCriterion>& all() const { return found_; }

 private:
  void add(std::size_t dimension, std::string_view text, const Value& at, WrittenCriterion::Place place, bool decides) {
    const std::string words = dashed_words(text);
    for (const std::string& word : known_.at(dimension)) {
      if (has_word(words, word)) found_.push_back({dimension, word, at, place, decides});
    }
  }

  // The platform and the system are left out, since components and base images are named after them.
  void add_file_name(const Value& file) {
    for (const std::size_t dimension : {tree::service, tree::accelerator, tree::intent}) {
      const std::string stem = fs::path(file.text()).stem();
      if (dimension == tree::intent && !file.same_node(component_.ref["valuesFile"])) continue;
      add(dimension, stem, file, WrittenCriterion::Place::file_name, false);
    }
  }

  void add_field(const Manifest& manifest, const std::string& key, const Value& value, bool selects) {
    if (value["operator"].text() == "NotIn") return;
    for (const Entry& entry : value.entries()) {
      const std::string folded = lower(entry.key);
      add_field(manifest, entry.key, entry.value, selects || contains(folded, "nodeselector"));
    }
    for (const Value& item : value.items()) add_field(manifest, key, item, selects);
    const bool is_literal = value.is_string() && value.where().file() == manifest.source->path &&
                            contains(value.where().line_text(), value.text());
    if (!is_literal) return;
    for (std::size_t dimension = 0; dimension < tree::dimension_count; ++dimension) {
      const bool is_its_key = lower(key) == tree::dimension_names.at(dimension);
      if (is_its_key || dimension == tree::accelerator)
        add(dimension, value.text(), value, WrittenCriterion::Place::manifest, is_its_key || selects);
    }
  }

  const tree::KnownValues& known_;
  const Component& component_;
  std::vector<WrittenCriterion> found_;
};

// A recipe may borrow another accelerator's settings, if a comment on the value or on its component says so.
bool is_explained(const WrittenCriterion& written) {
  if (written.dimension != tree::accelerator || written.place == WrittenCriterion::Place::manifest) return false;
  Location ref = written.text.where();
  while (ref.line > 1 && !trim(ref.line_text()).starts_with("- name:")) --ref.line;
  const std::string comment = dashed_words(written.text.where().comment() + " " + ref.comment());
  return has_word(comment, written.word) || has_word(comment, "accelerator");
}

// A list or a branch that also names the recipe's own value serves both, as does one that the values choose.
class Alternatives {
 public:
  explicit Alternatives(const std::vector<WrittenCriterion>& all) {
    for (const WrittenCriterion& each : all) {
      if (each.place != WrittenCriterion::Place::values)
        in_files_.emplace(each.dimension, each.text.where().file(), each.word);
      if (each.place != WrittenCriterion::Place::manifest) outside_manifests_.push_back(&each);
    }
  }

  bool serve(const WrittenCriterion& written, const std::string& own) const {
    const bool is_in_manifest = written.place == WrittenCriterion::Place::manifest;
    if (is_in_manifest && in_files_.contains({written.dimension, written.text.where().file(), own})) return true;
    return std::ranges::any_of(outside_manifests_, [&](const WrittenCriterion* other) {
      if (other->dimension != written.dimension) return false;
      if (is_in_manifest) return other->place == WrittenCriterion::Place::values && other->word == written.word;
      return other->text.same_node(written.text) && other->word == own;
    });
  }

 private:
  std::set<std::tuple<std::size_t, std::string_view, std::string_view>> in_files_;
  std::vector<const WrittenCriterion*> outside_manifests_;
};

void report_written(Inspection& inspection, const Component& component, const WrittenCriterion& written,
                    const std::string& recipe) {
  const std::string_view dimension = tree::dimension_names.at(written.dimension);
  std::string what = fmt::format("'{}' is given the {} {}", component.name(), dimension, written.word);
  std::string advice = "correct it";
  About details{.component = component.name(), .recipes = Strings{recipe}};
  if (written.place == WrittenCriterion::Place::manifest) {
    what = fmt::format("this manifest has the {} {} written in", dimension, written.word);
    advice = "take it from the values, or use the manifest only in overlays for " + written.word;
    details.subject = fmt::format("{} {}", inspection.file_of(written.text.where()), written.word);
  } else if (written.place == WrittenCriterion::Place::file_name) {
    what = fmt::format("{} is named for the {} {}", after_last(written.text.text(), '/'), dimension, written.word);
    advice = "use the recipe's own file, or give a shared one a neutral name";
  } else if (written.dimension == tree::accelerator) {
    advice = fmt::format("correct it, or say in a comment above it why {} fits", written.word);
    details.severity = Severity::warning;
  }
  if (!written.decides) details.severity = Severity::warning;
  inspection.report_once("criteria-contradicted", written.text.where(),
                         fmt::format("{}, but {} is for another {}", what, recipe, dimension), advice, details);
}

}  // namespace

void check_written_criteria(Inspection& inspection) {
  const tree::KnownValues known = inspection.catalog.known_values();
  for (const Component& component : inspection.components) {
    const WrittenCriteria written(known, component);
    const Alternatives alternatives(written.all());
    for (const WrittenCriterion& each : written.all()) {
      if (is_explained(each)) continue;
      for (const std::string& recipe : resolve::named_among(component.recipes)) {
        const std::string own = criteria_of(inspection, recipe)[tree::dimension_names.at(each.dimension)].text();
        if (!own.empty() && !alternatives.serve(each, own)) report_written(inspection, component, each, recipe);
      }
    }
  }
}

}  // namespace aicr::lint
