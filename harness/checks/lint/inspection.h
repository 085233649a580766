// What the rules look at, and where they report. The rules themselves are declared in stages.h.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "harness/kube/object/object.h"
#include "harness/recipe/bundle/manifest.h"
#include "harness/recipe/resolve/matrix.h"
#include "harness/recipe/tree/checkout.h"
#include "harness/verdict/policy/policy.h"

namespace aicr::lint {

// The content of data/facts.yaml.
const Value& facts();

struct Manifest {
  Value reference;  // The item of manifestFiles or preManifestFiles.
  bool before_chart = false;
  SourcePtr source;
  Values documents;  // With its Lists opened. None if it does not render.
};

// An enabled component ref, once for all the recipes that share it.
struct Component {
  Value ref;
  Value values;  // As the tree gives them; absent if a values file is missing or broken.
  std::vector<Manifest> manifests{};
  bool complete = true;  // Its values were read and all its manifests rendered.
  Findings errors{};     // Of its values and manifests.
  Strings recipes{};

  const std::string& name() const { return ref["name"].text(); }
  // Tables name a component as AICR does, or by its chart, so that they also fit a tree which calls it something else.
  static bool goes_by(const Value& ref, std::string_view alias) {
    return ref["name"].text() == alias || ref["chart"].text() == alias;
  }
};

struct Recipe {
  const resolve::Route* route;
  std::map<std::string, const Component*, std::less<>> components{};

  // By its name, or else by its chart's. Null if there is none.
  const Component* find(std::string_view alias) const;
  bool is_complete() const;
  bool is_on_openshift() const;
};

// What a rule knows of a finding besides its words. What it leaves out follows from the place and the code.
struct About {
  std::string component{};
  std::string subject{};             // By default the file and the field.
  std::optional<Strings> recipes{};  // By default the named recipes that use the place.
  std::optional<Severity> severity{};
  std::vector<FindingName> former_names{};  // Their subjects default likewise.
  FindingGroup group{};
};
inline About about(const Component& component) { return {.component = component.name(), .recipes = component.recipes}; }

class Inspection {
 public:
  Inspection(const tree::TreePaths& paths, const policy::Policy& project_policy);

  void report(Code code, const Location& where, std::string message, std::string advice, About about = {});
  // For a cause that shows in several ways: the first report of a code at a line stands, and later ones add reach.
  void report_once(Code code, const Location& where, std::string message, std::string advice, About about = {});
  void adopt(const Findings& findings);
  void adopt(Finding finding, const std::optional<Strings>& reach);
  bool reported(Code code, const Location& where) const;
  // Adopts the Error that `action` throws; false if it threw one.
  template <typename Action>
  bool attempt(const Action& action) {
    try {
      action();
      return true;
    } catch (const Error& error) {
      adopt(error.findings());
      return false;
    }
  }
  Findings finish() const;

  // Whether a file that did not load may hold `text`. Its absence is then no finding of its own.
  bool lost_file_holds(std::string_view text) const;
  bool lost_file_declares(std::string_view name) const;

  // Its name in the tree, which is the same in every checkout.
  std::string file_of(const Location& where) const { return catalog.tree->paths().portable_name(where.file()); }
  // A --data layer may bring values and validators of its own, which no checkout has.
  bool is_in_data(const Location& where) const;

  const policy::Policy& policy;
  tree::Catalog catalog;  // With slips mended to what they were meant to be, so that one cause is one finding.
  tree::Checkout checkout;
  std::vector<Source> lost_files;
  bool registry_loaded = true;
  Strings dropped_components;  // Unknown names, taken out of the layers.
  Strings with_dropped_edges;  // Components that lost a faulty dependency.
  Strings rendered_elsewhere;  // Components whose charts need no guess, since `charts check` examines their objects.
  std::optional<Value> validators;  // By name; none if the validator catalog did not load.
  resolve::Matrix matrix;
  std::vector<Recipe> recipes;  // One for each route that resolves.
  std::deque<Component> components;
  std::shared_ptr<const bundle::ManifestRenderer> renderer = std::make_shared<bundle::ManifestRenderer>();

 private:
  struct Reported {
    Finding finding;
    bool reach_by_place;
  };
  std::vector<Reported> reported_;
  std::map<std::tuple<Code, std::string, std::uint32_t>, std::size_t> first_at_line_;
};

bool same_place(const Location& a, const Location& b);
// "overlays/aks.yaml:12": the last two parts of the path, which say enough inside a message.
std::string short_place(const Location& where);
// The lists of constraints in a layer's spec or a recipe's body, by phase; "" is the top-level one.
Entries constraint_lists(const Value& spec);

}  // namespace aicr::lint
