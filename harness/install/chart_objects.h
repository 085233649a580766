// The objects in helm's output, in the form in which they are kept between runs.
#pragma once

#include "harness/kube/helm/renderer.h"
#include "harness/kube/object/object.h"

namespace aicr::install {

struct RepeatedKey {
  std::string key;
  std::string template_name;
};

struct ChartObjects {
  kube::Objects objects{};  // Each is located in its template, at no line. CRDs have lost their descriptions.
  std::vector<RepeatedKey> repeated_keys{};
  std::string digest{};  // Less what data/volatile.yaml names.
};

// Objects are read from the stored form even when it is fresh, so that a warm cache gives the same as an empty one.
// Renders share most of their documents, and each distinct one is parsed once. Safe to use from several threads.
class ChartObjectReader {
 public:
  // Throws Error if the output is not YAML.
  std::string stored_form(const helm::Render& render) const;
  ChartObjects read(std::string_view stored) const;

 private:
  mutable Memo<std::string, std::string> lines_;
  mutable Memo<std::string, ChartObjects> documents_;
};

}  // namespace aicr::install
