#include "harness/change/diff/capture.h"

#include "harness/change/diff/subjects.h"
#include "harness/recipe/scenario/bundler.h"
#include "tests/helpers/captured_tree.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

// With a planner and a maker of its own, a recipe shares nothing.
void expect_as_if_alone(const Project& project) {
  const CapturedTree tree(project);
  const resolve::Matrix& matrix = tree.workspace.matrix();
  const auto scenarios = scenario::load_scenarios({}, "GoldenScenario");
  ASSERT_GT(matrix.named.size(), 1U);
  for (const auto& [name, query] : matrix.named) {
    const scenario::Bundler bundler(tree.workspace.catalog(), scenarios.front());
    const scenario::Request request = bundler.request_for(matrix.recipe_for(query));
    const std::size_t cell = tree.capture.cell(tree.capture.group_of_query[query], 0);
    for (const Entry& subject : diff::SubjectMaker().subjects_of(request.recipe, *request.planner, bundler.deployers()))
      EXPECT_TRUE(tree.capture.document(subject.key, cell) == subject.value) << name << " " << subject.key;
  }
}

TEST(Capture, GivesEachRecipeWhatItWouldGetAlone) {
  const Project project;
  project.use_own_recipes();
  expect_as_if_alone(project);
}

TEST(Capture, LaysOutASharedComponentWhereEachRecipePutsIt) {
  const Project project;
  project.overlay("aks",
                  "criteria: {service: aks}\ncomponentRefs: [{name: certs, dependencyRefs: [tuning]},\n"
                  "  {name: tuning, manifestFiles: [components/tuning/manifests/tuning.yaml]}]");
  const tree::Catalog catalog = project.load();
  const resolve::Matrix matrix = resolve::resolve_matrix(catalog);
  const bundle::Planner shared(catalog, bundle::parse_options({}));
  const auto texts_of = [](const bundle::Planner& planner, const resolve::Recipe& recipe, std::string_view deployer) {
    const bundle::Plan plan = planner.plan(recipe);
    std::map<std::string, std::string> texts;
    for (const bundle::File& file : bundle::lay_out(plan, planner.options(), {std::string(deployer)}))
      texts[file.path] = file.text();
    return texts;
  };
  for (const auto& named : matrix.named) {
    const resolve::Recipe recipe = matrix.recipe_for(named.second);
    for (const std::string_view deployer : bundle::deployer_names) {
      const bundle::Planner own(catalog, bundle::parse_options({}));
      EXPECT_EQ(texts_of(shared, recipe, deployer), texts_of(own, recipe, deployer)) << named.first << " " << deployer;
    }
  }
  expect_as_if_alone(project);
}

}  // namespace
}  // namespace aicr::test
