// A stored golden, as an update scans it for its conditions and as a check reads it.
#include "harness/change/golden/format.h"
#include "tests/fuzz/targets.h"

namespace aicr::test {
namespace {

// The queries file, a form feed, and a component's file.
void fuzz_golden(std::string_view input) {
  const Strings texts = fuzz_parts(input, 2);
  const SourcePtr queries = make_source("queries", texts[0]);
  const golden::Sources files{{std::string(golden::queries_file), queries},
                              {"components/gpu/values.golden.yaml", make_source("values", texts[1])}};
  golden::to_files(golden::from_files(files), files);
}

const FuzzTarget golden_target("golden", fuzz_golden);

}  // namespace
}  // namespace aicr::test
