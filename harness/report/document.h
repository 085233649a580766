// What a report says, built once. It holds plain text, and each writer escapes that for its own format.
#pragma once

#include <cstdint>
#include <optional>

#include "harness/support/base/wording.h"

namespace aicr::report {

struct Item {
  std::string text;
  Strings details{};
};
using Items = std::vector<Item>;
using Rows = std::vector<Strings>;

class Document {
 public:
  // Each of these adds nothing if it is given nothing.
  Document& title(std::string text);
  Document& section(std::string heading, Document body, bool is_folded = false);
  // `lead` stands out, before the text.
  Document& paragraph(std::string text, std::string lead = {});
  Document& list(Items items);
  Document& list(const Strings& texts);
  // The first row is the heading. The cells of one column may name a status.
  Document& table(Rows rows, std::optional<std::size_t> status_column = {});
  Document& commands(const Strings& lines);
  Document& add(const Document& more);

  bool empty() const { return blocks_.empty(); }
  std::string to_text() const { return text_of(blocks_, "\n"); }
  std::string to_markdown() const { return markdown_of(blocks_); }
  std::string to_html() const { return html_of(blocks_); }

 private:
  struct Block {
    enum class Kind { title, section, folded_section, paragraph, list, table, commands };

    Kind kind;
    std::string text{};
    std::string lead{};
    Items items{};
    Rows rows{};
    std::optional<std::size_t> status_column{};
    std::vector<Block> body{};
  };
  using Blocks = std::vector<Block>;

  static std::string text_of(const Blocks& blocks, std::string_view separator);
  static std::string markdown_of(const Blocks& blocks, std::size_t depth = 0);
  static std::string html_of(const Blocks& blocks);

  Blocks blocks_;
};

// For `cut_short` and `some_of`.
constexpr std::size_t most_unless(bool whole, std::size_t most) { return whole ? SIZE_MAX : most; }

// In columns.
std::string rows_to_text(const Rows& rows);
// U+FFFD in place of one that XML cannot hold at all.
char32_t markup_character(char32_t c);
// For XML and HTML, in content and in quoted attributes.
std::string markup_text(std::string_view text);
// The same for the content of an HTML element, with the harness's own commands as code.
std::string prose_to_html(std::string_view text);

}  // namespace aicr::report
