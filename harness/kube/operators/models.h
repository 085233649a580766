// What is known about operators: the models in data/, and those that a user keeps beside a tree.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/support/base/files.h"
#include "harness/support/base/finding.h"
#include "harness/support/yaml/value.h"

namespace aicr::operators {

struct Model;

// Cheap to copy, and safe to use from several threads.
class Models {
 public:
  static const Models& built_in();
  // The built-in ones, and those in `operators/` in or beside each of `roots` (the tree's folder, then the layer's).
  // A later model replaces an earlier one of its name. Throws Error, at the line, for a model that is not valid.
  static Models load(const std::vector<fs::path>& roots);
  // These, with the models in `sources` added in the same way.
  Models with(const std::vector<SourcePtr>& sources) const;

  const std::vector<std::shared_ptr<const Model>>& all() const { return models_; }
  // The pins at which a real operator has agreed with its model, as operators/agreements.yaml lists them.
  const Values& agreements() const { return agreements_; }
  // Whether some rule may read objects of this kind.
  bool may_read(std::string_view kind) const;
  // Covers the text of every model, for the key of a stored result.
  const std::string& digest() const { return digest_; }
  // Runs `work`. Once that has passed a limit, every later call throws the same at once, so that a model which runs
  // away is waited for once, and not for each recipe.
  void unless_one_ran_away(const std::function<void()>& work) const;

 private:
  struct Runaway {
    std::mutex mutex;
    std::optional<Error> error;
  };

  std::shared_ptr<Runaway> runaway_ = std::make_shared<Runaway>();
  std::vector<std::shared_ptr<const Model>> models_;
  Values agreements_;
  std::string digest_;
};

// The CRDs that a service's clusters have from the start, such as OLM's on `ocp`.
Values platform_definitions(const Models& models, std::string_view service);

struct UncheckedPin {
  std::string model;
  Strings checked;  // The versions that the model was checked against.
  Location where;   // Of that list.
};
// Set if a model covers the chart of this name, was checked against no version of that minor release, and has no
// agreement with one of `images` at this pin.
std::optional<UncheckedPin> unchecked_pin(const Models& models, std::string_view chart, std::string_view version,
                                          const Strings& images = {});

// Writes `agreed` into the agreements in `folder`, and takes out those for the models and pins that `differing` name.
// Returns the file.
fs::path record_agreements(const fs::path& folder, const Values& agreed, const Values& differing);

// What to do about nodes that lack this label, resource or software, or a cluster that lacks this RuntimeClass
// ("RuntimeClass nvidia"). Empty if no model says.
std::string advice_for(const Models& models, std::string_view missing);

}  // namespace aicr::operators
