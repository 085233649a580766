// A plan laid out as files for one deployer, in memory.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/recipe/bundle/plan.h"

namespace aicr::bundle {

struct File {
  std::string path;
  // Made on demand: checks read `wiring` and the plan, and never need the text.
  std::function<std::string()> text;
  // The content of a file that tells the deployer what to install; absent for values, manifests and prose.
  Value wiring{};
  const Release* release = nullptr;  // The one that it belongs to, if any.
  Access access = Access::usual;
  bool in_checksums = true;
};

// The files point into `plan` and `options`.
using Files = std::vector<File>;

// The code of the Error for a recipe or flag that only some deployers can take.
constexpr Code unsupported_by_deployer = "unsupported-by-deployer";

// The deployer's own files, in aicr's order of generation. `options` are those of the plan's Planner.
Files lay_out(const Plan& plan, const Options& options, const Deployer& deployer);

// All but checksums.txt: those of `lay_out`, the `data` layer and the root files that the plan's rules have, such as
// recipe.yaml. In the order of checksums.txt, then those that it does not list.
Files bundle_files(const Plan& plan, const Options& options, const Deployer& deployer, const Files& data = {});

// A parsed file of a bundle, less whatever depends on the version of the program that wrote it or on a digest.
Value without_build_stamps(std::string_view path, const Value& content);

// "007-gpu-operator": the folder of the release at `position`, for every deployer but Flux.
std::string numbered_folder(const Plan& plan, std::size_t position);

// Writes the whole bundle, with checksums and the --data layer. Files that an earlier
// bundle's checksums.txt lists there, and this one lacks, are removed. Returns the number of files.
std::size_t write_bundle(const tree::Catalog& catalog, const Plan& plan, const Options& options,
                         const Deployer& deployer, const fs::path& folder);

}  // namespace aicr::bundle
