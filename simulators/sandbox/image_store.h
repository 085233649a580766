// Container images, which crane pulls and flattens. Each is unpacked once, and kept under its digest.
#pragma once

#include <optional>

#include "harness/support/base/memo.h"
#include "harness/support/tools/tools.h"
#include "harness/support/yaml/value.h"

namespace aicr::sandbox {

struct Image {
  std::string digest;
  fs::path root;
  Value config;  // Its Entrypoint, Cmd, Env, User and WorkingDir.
};

// Safe to use from several threads.
class ImageStore {
 public:
  // `choice` is "upstream", "none", or an OCI image layout. Throws Error for a folder that is none.
  explicit ImageStore(const std::string& choice, tools::Log log = {});

  // "upstream images" or "images from DIR".
  std::string describe() const;
  bool is_empty() const { return is_empty_; }
  // Null if the layout lacks it. Throws Error (could not run) if it cannot be pulled, or has another digest.
  const Image* find(const std::string& reference) const;

 private:
  std::string digest_of(const std::string& reference) const;
  void unpack(const std::string& reference, const std::string& digest, const fs::path& folder) const;
  std::string crane(const std::string& reference, Strings arguments, std::string input = {}) const;

  bool is_empty_;
  fs::path layout_;
  Value index_;
  tools::Log log_;
  mutable Memo<std::string, std::optional<Image>> images_;
};

}  // namespace aicr::sandbox
