#include "harness/recipe/tree/engine.h"

#include "harness/support/yaml/reader.h"

namespace aicr::tree {

ReadyText::ReadyText(std::string shown, std::string bytes, Parser parser)
    : shown_(std::move(shown)), bytes_(std::move(bytes)), parser_(std::move(parser)) {}

const SourcePtr& ReadyText::source() const {
  return source_.get(0, [&] { return make_source(shown_, bytes_); });
}

const Values& ReadyText::documents() const {
  return documents_.get(
      0, [&] { return parser_ ? parser_(source()) : yaml::read_documents(source(), {.as_kubernetes = true}); });
}

Finding refusal_finding(std::string what, const std::string& words, Location where, std::string message) {
  // Its words may hold a folder of this machine.
  Strings lasting = split_words(words);
  std::erase_if(lasting, [](const std::string& word) { return word.starts_with('/') || contains(word, "\"/"); });
  return {.code = "engine-refused",
          .where = std::move(where),
          .message = std::move(message),
          .subject = std::move(what),
          .cause = shorten(join(lasting, " "), 120)};
}

}  // namespace aicr::tree
