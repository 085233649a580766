// What costly checks have observed, kept under a key of everything that it rests on.
//
// Evidence is raw: no policy or baseline has touched it, and it names no file. So it holds in any checkout, and its
// findings are worked out anew for the tree as it stands.
#pragma once

#include <string>
#include <string_view>

#include "harness/support/cache/disk_cache.h"
#include "harness/support/yaml/value.h"

namespace aicr::evidence {

// A digest of named parts, in their order, and of this build of the harness. Only a value's data counts, not its lines.
class Key {
 public:
  Key& add(std::string_view name, const Value& part);
  std::string str() const;

 private:
  std::string parts_;
};

// The evidence of one check on this machine.
class Store {
 public:
  explicit Store(std::string_view check);

  // `inputs` is a map of what the key rests on, by names that a user knows.
  void put(const std::string& trial, const std::string& key, const Value& observed, const Value& inputs = {}) const;
  // Absent if there is none, or it is damaged.
  Value get(const std::string& key) const;
  // Why `get` has none, such as which of the inputs differ from those of the trial's last run.
  std::string why_absent(const std::string& trial, const std::string& key, const Value& inputs) const;
  // Whether this build has stored any for a trial of that name. If not, its key need not be worked out.
  bool knows(const std::string& trial) const;

 private:
  DiskCache cache_;
};

}  // namespace aicr::evidence
