// The real aicr as an engine: one child process for each question.
#pragma once

#include "harness/catalog/catalog.h"

namespace aicr::engine {

enum class TreeSource {
  built_in,  // The tree that the program was built with, and any --data layer: what ships.
  passed,    // The catalog's own files, handed over as --data, so that an edit counts without a rebuild.
};

// Throws Error (could not run) if there is no such program. Runs nothing until it is asked.
std::shared_ptr<const catalog::Engine> make_aicr_engine(const fs::path& program, const catalog::Catalog& catalog,
                                                        TreeSource source);

}  // namespace aicr::engine
