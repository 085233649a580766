// YAML text to values. Anchors and merge keys are expanded; bad input throws Error with its line.
#pragma once

#include <string_view>
#include <vector>

#include "harness/support/base/finding.h"
#include "harness/support/yaml/value.h"

namespace aicr::yaml {

struct ReadOptions {
  // For generated text: where each of its lines came from. Values are located there instead.
  const std::vector<Location>* line_origins = nullptr;
  // If given, a repeated key is reported here and the last one wins, as in Helm.
  Findings* repeated_keys = nullptr;
  // Kubernetes and Helm read YAML 1.1, in which a bare `on`, `no` or `y` is a boolean.
  bool as_kubernetes = false;
};

// Every document that is not empty.
Values read_documents(const SourcePtr& source, const ReadOptions& options = {});

// The first document, which is all that aicr reads of a data file; null if there is none.
// A further one is reported in `slips`, or is an error if `slips` is not given.
Value read_document(const SourcePtr& source, Findings* slips = nullptr);

// The one document of a policy or a scenario. No other program reads these, so they may use forms of YAML 1.2 that
// aicr would refuse, such as an anchor with a dot.
Value read_settings(const SourcePtr& source);

Value read_text(std::string_view text, std::string name = "<text>");
Value read_builtin(std::string_view path);

}  // namespace aicr::yaml
