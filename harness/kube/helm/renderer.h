// `helm template`, once for each distinct chart and values, with the results kept on disk by content.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/kube/object/object.h"
#include "harness/support/base/files.h"
#include "harness/support/base/finding.h"
#include "harness/support/base/memo.h"
#include "harness/support/yaml/value.h"

namespace aicr::helm {

struct RenderRequest {
  fs::path chart;  // A folder or an archive.
  std::string release;
  std::string target_namespace;
  Value values;
};

// Helm's output, with CRDs and hooks and without tests.
class Render {
 public:
  Render(std::string text, std::string failure, std::string complaint = {})
      : text_(std::move(text)), failure_(std::move(failure)), complaint_(std::move(complaint)) {}

  // Why helm refused the chart and values; empty if it did not.
  const std::string& failure() const { return failure_; }
  // All that it said when it refused.
  const std::string& complaint() const { return complaint_; }
  const std::string& text() const { return text_; }
  // The text, cut at each `---`.
  std::vector<std::string_view> documents() const;

 private:
  std::string text_;
  std::string failure_;
  std::string complaint_;
};

// The objects in one of a render's documents, located in a source named after its template. As in Helm, the last of a
// repeated key wins.
kube::Objects objects_in(std::string_view document, Findings* repeated_keys = nullptr);

// Safe to use from several threads.
class Renderer {
 public:
  Renderer(fs::path helm, std::string kubernetes_version);

  // Throws Error only if helm cannot run.
  Render render(const RenderRequest& request) const;
  // For trying values out: the same, but never cached and without the chart's schema.
  Render try_out(const RenderRequest& request) const;
  // Of everything that the render depends on.
  std::string key_of(const RenderRequest& request) const;

  // Of an archive's bytes, or of a folder's files and their names.
  const std::string& chart_digest(const fs::path& chart) const;

  const fs::path& program() const { return helm_; }
  // As helm prints it; empty if it prints none.
  std::string helm_version() const;
  const std::string& kubernetes_version() const { return kubernetes_version_; }

 private:
  const std::string& helm_digest() const;
  Strings arguments_of(const RenderRequest& request) const;
  Render run(const RenderRequest& request, const Strings& more_flags = {}) const;

  fs::path helm_;
  std::string kubernetes_version_;
  Lazy<std::string> version_;
  mutable Memo<std::string, std::string> digests_;  // Of helm and of charts, by path.
};

}  // namespace aicr::helm
