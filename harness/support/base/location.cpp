#include "harness/support/base/location.h"

#include <algorithm>
#include <tuple>

#include "harness/support/base/finding.h"
#include "harness/support/base/text.h"

namespace aicr {
namespace {

[[noreturn]] void refuse_encoding(const Source& source, std::size_t offset, std::string_view problem) {
  Location where = place_named(source.path);
  const std::string_view before = std::string_view(source.text).substr(0, offset);
  where.line = 1 + static_cast<std::uint32_t>(std::count(before.begin(), before.end(), '\n'));
  fail("encoding", where, fmt::format("the file {}; save it as UTF-8", problem));
}

void normalise_line_ends(std::string& text) {
  if (text.find('\r') == std::string::npos) return;
  text = replace_all(text, "\r\n", "\n");
  std::replace(text.begin(), text.end(), '\r', '\n');
}

std::string_view trailing_comment(std::string_view line) {
  char quote = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const bool after_blank = i == 0 || line[i - 1] == ' ' || line[i - 1] == '\t';
    if (quote != 0) {
      if (line[i] == quote) quote = 0;
    } else if (after_blank && (line[i] == '"' || line[i] == '\'')) {
      quote = line[i];
    } else if (after_blank && line[i] == '#') {
      return trim(line.substr(i + 1));
    }
  }
  return {};
}

// The offset of a line, or npos. Each thread remembers where the lines of its last source start, so that asking for
// every line of a file costs one pass over it.
std::size_t start_of_line(const SourcePtr& source, std::size_t line) {
  thread_local std::weak_ptr<const Source> last;
  thread_local std::vector<std::size_t> starts;
  if (last.owner_before(source) || source.owner_before(last)) {
    last = source;
    starts.assign(1, 0);
  }
  while (starts.size() < line) {
    const std::size_t end = source->text.find('\n', starts.back());
    if (end == std::string::npos) return end;
    starts.push_back(end + 1);
  }
  return starts[line - 1];
}

}  // namespace

SourcePtr make_source(std::string path, std::string bytes) {
  Source source{std::move(path), std::move(bytes)};
  std::string& text = source.text;
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) refuse_encoding(source, 0, "is UTF-16");
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (const std::size_t at = text.find('\0'); at != std::string::npos) {
    refuse_encoding(source, at, "holds a NUL byte, as UTF-16 and binary files do");
  }
  if (const std::size_t at = first_invalid_utf8(text); at != std::string::npos) {
    refuse_encoding(source, at, "holds bytes that are not UTF-8");
  }
  normalise_line_ends(text);
  return std::make_shared<const Source>(std::move(source));
}

std::string_view Location::line_text() const {
  if (!source || line == 0) return {};
  const std::size_t start = start_of_line(source, line);
  if (start == std::string::npos) return {};
  const std::string_view rest = std::string_view(source->text).substr(start);
  return rest.substr(0, rest.find('\n'));
}

std::string Location::str() const { return line == 0 ? std::string(file()) : fmt::format("{}:{}", file(), line); }

std::string Location::comment() const {
  std::vector<std::string> parts;
  if (const std::string_view own = trailing_comment(line_text()); !own.empty()) parts.emplace_back(own);
  for (Location above = *this; above.line > 1;) {
    --above.line;
    const std::string_view text = trim(above.line_text());
    if (!text.starts_with('#')) break;
    if (const std::string_view words = trim(text.substr(1)); !words.empty()) parts.emplace_back(words);
  }
  std::reverse(parts.begin(), parts.end());
  return join(parts, " ");
}

Location place_named(std::string name) { return {std::make_shared<const Source>(Source{std::move(name), {}})}; }

bool location_less(const Location& a, const Location& b) {
  return std::make_tuple(!a.known(), a.file(), a.line, a.column) <
         std::make_tuple(!b.known(), b.file(), b.line, b.column);
}

}  // namespace aicr
