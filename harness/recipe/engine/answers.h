// aicr's answers, kept between runs. Most of a recipe or bundle recurs in others, so each part is stored, read and
// parsed once.
#pragma once

#include <optional>

#include "harness/recipe/tree/engine.h"
#include "harness/support/cache/disk_cache.h"

namespace aicr::engine {

// Safe to use from several threads.
class AnswerStore {
 public:
  using Answer = tree::Engine::Bundle;  // A recipe is its one file, recipe.yaml.

  // None if it was never stored, or a part is damaged.
  std::optional<Answer> find(const std::string& question) const;
  // The same answer, sharing its files with earlier ones. With `lasting` it is also stored.
  Answer keep(const std::string& question, const Answer& answer, bool lasting) const;

 private:
  // Null if it is missing or damaged.
  const std::string* part(const std::string& digest) const;
  std::string add_part(std::string_view text) const;
  // `bytes` is the whole of it, or empty if it is to be put together from the stored parts.
  std::shared_ptr<const tree::ReadyText> content_of(const std::string& path, const Strings& digests,
                                                    std::string_view bytes) const;
  Values parse_recipe(const SourcePtr& source) const;

  DiskCache disk_ = DiskCache::of_raw_output("aicr");
  mutable Memo<std::string, std::optional<std::string>> stored_parts_;
  mutable Memo<std::string, std::string> new_parts_;
  mutable Memo<std::string, std::shared_ptr<const tree::ReadyText>> contents_;
  mutable Memo<std::string_view, Value> refs_;  // The keys point into `contents_`.
};

}  // namespace aicr::engine
