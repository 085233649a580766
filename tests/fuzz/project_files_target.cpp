// A file of rules, a layer's profile patch, a condition of a baseline, a pattern, and the floor of a constraint.
#include "harness/recipe/constraint/condition.h"
#include "harness/recipe/resolve/resolve.h"
#include "harness/support/yaml/reader.h"
#include "harness/verdict/reach/conditions.h"
#include "harness/verdict/rules/rules.h"
#include "tests/fuzz/targets.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

struct ProfiledProject : Project {
  ProfiledProject() {
    overlay("aks",
            "criteria: {service: aks}\n"
            "profile: {name: stack, default: a, values: {a: {componentRefs: [{name: gpu, overrides: {size: 1}}]}}}");
    replace("recipes/overlays/aks.yaml", "v1alpha2", "v1alpha3");
    // A profile that the layer leaves alone marks the tree's generation.
    write("recipes/overlays/gke.yaml", replace_all(read("recipes/overlays/aks.yaml"), "aks", "gke"));
    write("layer/registry.yaml", "{apiVersion: aicr.run/v1alpha2, kind: ComponentRegistry, components: []}");
  }
};

struct FuzzedTree {
  ProfiledProject project;
  tree::Catalog catalog = project.load();
  resolve::Matrix matrix = resolve::resolve_matrix(catalog);
  reach::QuerySpace space{matrix};
};

void fuzz_rules(const FuzzedTree& tree, std::string_view input) {
  static const Value values = yaml::read_text("{gpu: {driver: {version: 580.95.05}, sizes: [1, 2]}}");
  static const Value object = yaml::read_text("{kind: DaemonSet, metadata: {name: agent}, spec: {hostPID: true}}");
  tree.project.write("rules/fuzz.yaml", input);
  const rules::Rules rules(tree.catalog);
  const Value facts = rules::facts_of(tree.matrix.routes.back(), values);
  rules.apply(facts);
  rules.apply(facts, {object});
  rules.try_examples();
}

void fuzz_profile_patch(const Project& project, std::string_view input) {
  project.write("layer/overlays/aks.yaml", input);
  const Value choices = yaml::read_text("profile-patches: true");
  const tree::Catalog catalog =
      tree::load_catalog({.recipes = project.path("recipes"), .data = project.path("layer"), .rule_choices = choices});
  tree::Criteria query = tree::Criteria::from_value(Value::map({{"service", "aks"}}));
  query.profile = "stack=b";
  resolve::resolve_query(catalog, query);
}

void fuzz_project_files(std::string_view input) {
  static const FuzzedTree tree;
  if (contains(input, "kind: Rules")) return fuzz_rules(tree, input);
  if (contains(input, "kind: RecipeMetadata")) return fuzz_profile_patch(tree.project, input);
  const Strings parts = fuzz_parts(input, 2);
  glob_matches(parts[0], parts[1]);
  constraint::lowest_minor(input);
  const Value condition = yaml::read_text(input);
  reach::require_condition(condition, "yaml-syntax");
  const reach::Conditions conditions(tree.space);
  const reach::Queries& picked = conditions.evaluate(condition);
  if (conditions.evaluate(conditions.describe(picked, ~picked)) != picked)
    throw std::logic_error("its description picks other queries");
}

const FuzzTarget project_files_target("project-files", fuzz_project_files);

}  // namespace
}  // namespace aicr::test
