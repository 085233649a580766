// The one user of yaml-cpp, and of its event parser only: its nodes mistype scalars and are not thread-safe.
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <sstream>

#include "harness/support/base/limits.h"
#include "harness/support/yaml/builder.h"
#include "harness/support/yaml/scalar.h"

namespace aicr::yaml {
namespace {

// yaml-cpp writes the escapes \N and \_ as single Latin-1 bytes.
std::string repair_escapes(std::string text) {
  for (std::size_t from = 0, at = 0;
       (at = first_invalid_utf8(std::string_view(text).substr(from))) != std::string::npos;) {
    text.insert(from + at, 1, '\xC2');
    from += at + 2;
  }
  return text;
}

std::string anchor_name(YAML::anchor_t anchor) { return anchor == YAML::NullAnchor ? "" : std::to_string(anchor); }

// YAML 1.2 takes a tab for a space wherever it does not indent, and libyaml only in some of those places.
std::string with_spaces_for_tabs(std::string_view text) {
  Strings lines = split(text, '\n');
  for (std::string& line : lines) {
    const std::size_t first = line.find_first_not_of(" \t\r");
    const bool is_blank = first == std::string::npos || line[first] == '#';
    std::replace(line.begin() + static_cast<std::ptrdiff_t>(is_blank ? 0 : first), line.end(), '\t', ' ');
  }
  return join(lines, "\n");
}

// libyaml does not take `{key:, other: 1}` either, but the same without the colon.
std::string with_bare_keys(std::string text) {
  for (const std::string ending : {",", "}", "]"}) text = replace_all(text, ":" + ending, " " + ending);
  return text;
}

class SettingsReader : public YAML::EventHandler {
 public:
  explicit SettingsReader(SourcePtr source)
      : source_(std::move(source)), text_(source_->text), for_libyaml_(with_bare_keys(with_spaces_for_tabs(text_))) {}

  Values read() {
    Values documents;
    std::istringstream stream(source_->text);
    try {
      YAML::Parser parser(stream);
      while (parser.HandleNextDocument(*this)) documents.push_back(builder_.finish_document());
    } catch (const YAML::DeepRecursion& error) {
      refuse_depth(locate(error.mark));
    } catch (const YAML::Exception& error) {
      refuse_syntax(locate(error.mark), error.msg);
    }
    // yaml-cpp makes something of much that is no YAML, such as `[a,,b]`.
    require_well_formed(source_, for_libyaml_);
    return documents;
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // yaml-cpp starts a new document at text that fits nowhere, and after a stray comma does so for ever.
    const bool first = document_start_ < 0;
    const std::string_view before = text_.substr(0, static_cast<std::size_t>(mark.pos));
    const bool marked = text_.substr(before.size()).starts_with("---") || contains(before, "\n...");
    if (!first && (mark.pos <= document_start_ || !marked))
      refuse_syntax(locate(mark), "this text belongs to nothing above it");
    document_start_ = mark.pos;
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    builder_.add_scalar(Value::null(locate(mark)), anchor_name(anchor));
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    simplify_name('*', mark);
    builder_.add_alias(anchor_name(anchor), locate(mark));
  }
  void OnAnchor(const YAML::Mark& mark, const std::string&) override { simplify_name('&', mark); }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    const bool plain = tag == "?";
    if (plain && text == "<<") return builder_.add_merge_key(locate(mark));
    if (!plain) require_closing_quote(mark);
    if (!plain) hide_leading_tab(mark, text);
    const bool typed =
        plain || (tag.starts_with("tag:yaml.org,2002:") && !tag.ends_with(":str") && !tag.ends_with(":binary"));
    builder_.add_scalar(typed ? type_plain_scalar(text, locate(mark)) : Value(repair_escapes(text), locate(mark)),
                        anchor_name(anchor));
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    builder_.open(Kind::list, locate(mark), anchor_name(anchor));
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    builder_.open(Kind::map, locate(mark), anchor_name(anchor));
  }
  void OnSequenceEnd() override { builder_.close(); }
  void OnMapEnd() override { builder_.close(); }

 private:
  Location locate(const YAML::Mark& mark) const {
    return {source_, static_cast<std::uint32_t>(std::max(mark.line, 0)) + 1,
            static_cast<std::uint32_t>(std::max(mark.column, 0)) + 1};
  }

  // libyaml takes no dot or slash in the name of an anchor.
  void simplify_name(char sign, const YAML::Mark& mark) {
    const std::size_t start = text_.find(sign, static_cast<std::size_t>(mark.pos));
    if (start == std::string::npos) return;
    const std::size_t end = std::min(text_.find_first_of(" \t\r\n,[]{}", start), text_.size());
    for (std::size_t at = start + 1; at < end; ++at) for_libyaml_[at] = '_';
  }

  // Nor a block of text that begins with a tab.
  void hide_leading_tab(const YAML::Mark& mark, std::string_view text) {
    const auto header = static_cast<std::size_t>(mark.pos);
    const std::size_t first = text_.find_first_not_of(" \n", text_.find('\n', header));
    const bool is_block = header < text_.size() && contains("|>", text_.substr(header, 1));
    if (is_block && contains(text, "\t") && first != std::string::npos && text_[first] == '\t')
      for_libyaml_[first] = '_';
  }

  // yaml-cpp accepts a quote that never closes if the file ends in a newline.
  void require_closing_quote(const YAML::Mark& mark) const {
    std::string_view rest = text_.substr(std::min(text_.size(), static_cast<std::size_t>(mark.pos)));
    while (rest.starts_with('&') || rest.starts_with('!'))
      rest = trim(rest.substr(std::min(rest.size(), rest.find_first_of(" \n"))));
    if (!rest.starts_with('"') && !rest.starts_with('\'')) return;
    const char quote = rest[0];
    for (std::size_t i = 1; i < rest.size(); ++i) {
      if (rest.substr(i).starts_with(quote == '"' ? "\\" : "''")) {
        ++i;
      } else if (rest[i] == quote) {
        return;
      }
    }
    fail("yaml-syntax", locate(mark), "this quote is never closed; add the closing quote");
  }

  SourcePtr source_;
  std::string_view text_;
  std::string for_libyaml_;  // The text, less the forms of YAML 1.2 that it lacks.
  int document_start_ = -1;
  Builder builder_;
};

// yaml-cpp holds every token of an open bracket in memory before its first event, so the builder's limit comes late.
void require_shallow_brackets(const SourcePtr& source) {
  constexpr std::size_t most_open = 50 * limits::yaml_depth;  // Those in comments and quotes count too.
  std::size_t open = 0;
  std::uint32_t line = 1;
  for (const char c : source->text) {
    if (c == '\n') ++line;
    if ((c == ']' || c == '}') && open > 0) --open;
    if ((c == '[' || c == '{') && ++open > most_open) refuse_depth({source, line, 0});
  }
}

}  // namespace

Value read_settings(const SourcePtr& source) {
  require_shallow_brackets(source);
  return only_document(SettingsReader(source).read(), source, nullptr);
}

}  // namespace aicr::yaml
