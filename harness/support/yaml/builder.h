// Builds values from a parser's events: expands anchors and merge keys, and holds the input to the limits.
#pragma once

#include <map>
#include <string>

#include "harness/support/yaml/reader.h"

namespace aicr::yaml {

// An anchor is empty where there is none. Bad input throws Error.
class Builder {
 public:
  explicit Builder(Findings* repeated_keys = nullptr) : repeated_keys_(repeated_keys) {}

  void open(Kind kind, const Location& where, std::string anchor);
  void close();
  void add_scalar(Value scalar, const std::string& anchor);
  // A bare `<<`, which merges if it is a key.
  void add_merge_key(Location where);
  void add_alias(const std::string& anchor, const Location& where);
  Value finish_document();

 private:
  // The size of a subtree with its aliases expanded.
  struct Weight {
    std::size_t nodes = 1;
    std::size_t bytes = 0;
    std::size_t depth = 0;
  };
  struct Weighed {
    Value value;
    Weight weight;
  };
  struct Container {
    bool is_map;
    Location where;
    std::string anchor;
    Weight weight{};
    Values items{};
    Entries entries{};
    bool awaits_value = false;  // The last entry has only its key so far.
    bool merges = false;        // That key is `<<`.
    Values merged{};
    Location merge_key{};
  };

  Location under_key(const Location& where) const;
  Value finish_map(Container& map) const;
  void report_repeat(const std::string& key, const Location& first, const Location& again) const;
  void add(Weighed node, const std::string& anchor);
  static void add_key(Container& map, const Value& key);
  void add_value(Container& map, Value value) const;

  Findings* repeated_keys_;
  std::vector<Container> open_;
  std::map<std::string, Weighed> anchors_;
  Value document_;
};

// Throws unless libyaml can parse `text`, which is that of `source` with some bytes replaced.
void require_well_formed(const SourcePtr& source, std::string_view text);
[[noreturn]] void refuse_depth(const Location& where);
// Throws if a no-break space stands where the line needs a space.
void require_plain_spaces(const Location& where);
// Names the cause instead of `problem` where the line shows one.
[[noreturn]] void refuse_syntax(Location where, std::string_view problem);
// The first of `documents`, or null. A further one that is not empty is reported in `slips`, or else is an error.
Value only_document(const Values& documents, const SourcePtr& source, Findings* slips);

}  // namespace aicr::yaml
