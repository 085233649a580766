// Tries values out: which keys can be changed or removed without any effect on a render.
#pragma once

#include <chrono>

#include "harness/checks/charts/chart_keys.h"
#include "harness/checks/charts/examination.h"

namespace aicr::charts {

// Whether two renders of it can differ by the time alone.
bool reads_the_clock(const helm::Content& chart);

// Compares renders of changed values with that of one set of values. Safe to use from several threads.
class RenderComparison {
 public:
  // `manifests` are rendered for `ref` with the same values.
  RenderComparison(const helm::Renderer& renderer, helm::RenderRequest request, Value ref,
                   std::vector<SourcePtr> manifests, bool timed, bool is_rendered_already = false);

  bool renders() const { return baseline_.has_value(); }

  // These three give those of `keys` that have no effect.
  Paths inert_when_changed(const Paths& keys) const;
  // A key that is only tested for being set shows when it is removed.
  Paths inert_when_removed(const Paths& keys) const;
  Paths inert(const Paths& keys) const { return inert_when_removed(inert_when_changed(keys)); }

  // Whether anything in the block, set by us or by default, matters.
  bool block_matters(const yaml::Path& block, const Value& defaults) const;

 private:
  Paths in_halves(const Paths& keys, Paths (RenderComparison::*test)(const Paths&) const) const;
  // None if helm refuses the values, which shows that it read them.
  std::optional<std::string> output_for(const Value& values) const;
  std::optional<std::string> output_of(const helm::Render& render, const Value& values) const;
  bool matches(const std::optional<std::string>& output) const;

  const helm::Renderer& renderer_;
  helm::RenderRequest request_;
  Value ref_;
  std::vector<SourcePtr> manifests_;
  bundle::ManifestRenderer manifest_renderer_;
  bool timed_;
  std::optional<std::string> baseline_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  Lazy<Strings> second_baseline_;
};

}  // namespace aicr::charts
