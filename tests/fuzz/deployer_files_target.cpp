// A deployer's bundle, with some of its files as another aicr might write them.
#include "harness/support/yaml/reader.h"
#include "tests/fuzz/targets.h"
#include "tests/helpers/rollout.h"

namespace aicr::test {
namespace {

struct FuzzedBundle : OrderedProject {
  FuzzedBundle() {
    set_components(
        "{alpha: {manifestFiles: [components/alpha/manifests/extra.yaml]}, beta: {dependencyRefs: [alpha]}}");
    planned = &plan(false);
  }

  const bundle::Plan* planned;
};

// The deployer's name, and then a path and a text for each of two files.
void fuzz_deployer_files(std::string_view input) {
  static const FuzzedBundle project;
  const Strings parts = fuzz_parts(input, 5);
  const bundle::Deployer deployer{parts[0]};
  if (!deployer.is_implemented()) return;
  bundle::Files files = project.files(deployer);
  for (const std::size_t at : {1U, 3U}) {
    const std::string& text = parts[at + 1];
    const Value wiring = parts[at].ends_with(".yaml") ? yaml::read_text(text) : Value();
    files.push_back({.path = parts[at], .text = [&] { return text; }, .wiring = wiring});
  }
  order::read_rollout(*project.planned, files, deployer).waves();
}

const FuzzTarget deployer_files_target("deployer-files", fuzz_deployer_files);

}  // namespace
}  // namespace aicr::test
