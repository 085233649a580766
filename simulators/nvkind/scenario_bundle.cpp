#include "simulators/nvkind/scenario_bundle.h"

#include "harness/recipe/bundle/engine_files.h"
#include "harness/recipe/resolve/engine_routes.h"
#include "harness/support/base/hash.h"

namespace aicr::nvkind {
namespace {

void write_files(const tree::Engine::Bundle& made, const fs::path& folder) {
  if (!made.refusal.empty())
    fail("engine-refused", {},
         fmt::format("aicr refuses to bundle this recipe: {}; mend the tree or the flags", made.refusal));
  FileTransaction files;
  for (const tree::ReadyFile& file : made.files)
    files.write(folder / file.path, file.content->bytes(),
                file.path.ends_with(".sh") ? Access::executable : Access::usual);
  files.commit();
}

}  // namespace

ScenarioBundle::ScenarioBundle(const tree::Catalog& catalog, const scenario::Scenario& scenario)
    : choice_(choose_recipe(scenario, catalog)),
      bundler_(catalog, scenario),
      request_(bundler_.request_for(resolve::resolve_for_whole_tree(catalog, choice_.query))),
      plan_(request_.planner->plan(request_.recipe)) {
  for (const bundle::Component* component : plan_.components) {
    if (resolve::is_kustomize(component->ref))
      fail("not-implemented", component->ref.where(),
           fmt::format("gpu run cannot deploy the Kustomize component {}; leave it out in the scenario's flags",
                       component->name));
  }
}

std::string ScenarioBundle::write(const fs::path& folder) const {
  const bundle::Options& options = request_.planner->options();
  // aicr has planned it already, unless the harness was seen to give the same data under these flags.
  if (const auto& aicr = bundler_.catalog().authority.aicr; aicr && !plan_.ready_files) {
    write_files(aicr->bundle(request_.recipe.to_document(), "helm", bundle::to_arguments(options)), folder);
  } else {
    bundle::write_bundle(bundler_.catalog(), plan_, options, bundle::Deployer::helm, folder);
  }
  return "sha256:" + sha256_hex(read_file(folder / "checksums.txt") + read_file(folder / "recipe.yaml"));
}

}  // namespace aicr::nvkind
