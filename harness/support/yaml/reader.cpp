// The one user of libyaml. The parsers of aicr, Helm and Kubernetes are ports of it, so it decides what is well-formed.
#include "harness/support/yaml/reader.h"

#include <openssl/evp.h>
#include <yaml.h>

#include <algorithm>
#include <map>

#include "harness/support/base/builtin.h"
#include "harness/support/yaml/builder.h"
#include "harness/support/yaml/scalar.h"

namespace aicr::yaml {
namespace {

constexpr std::string_view standard_tag = "tag:yaml.org,2002:";

std::string_view text_of(const yaml_char_t* text) { return text == nullptr ? "" : reinterpret_cast<const char*>(text); }

std::string decode_base64(std::string_view written, const Location& where) {
  const std::string encoded = replace_all(written, "\n", "");
  std::string bytes(encoded.size(), '\0');
  const int size =
      EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(encoded.data()), static_cast<int>(encoded.size()));
  const std::size_t padding = encoded.size() - std::min(encoded.size(), encoded.find('='));
  if (size < 0 || padding > 2 || contains(encoded, " "))
    fail("yaml-syntax", where, "this !!binary value is not base64; encode it again, or drop the tag");
  bytes.resize(static_cast<std::size_t>(size) - padding);
  if (first_invalid_utf8(bytes) != std::string::npos)
    fail("encoding", where, "this !!binary value is not UTF-8 text; drop the tag, and pass the base64 on as text");
  return bytes;
}

Value type_tagged_scalar(std::string_view tag, std::string text, const Location& where) {
  static const std::map<std::string_view, Kind> kinds{{"null", Kind::null},
                                                      {"bool", Kind::boolean},
                                                      {"int", Kind::integer},
                                                      {"float", Kind::real},
                                                      {"timestamp", Kind::timestamp}};
  const std::string_view name = tag.starts_with(standard_tag) ? tag.substr(standard_tag.size()) : "";
  if (name == "binary") return {decode_base64(text, where), where};
  const auto wanted = kinds.find(name);
  if (wanted == kinds.end()) return {std::move(text), where};
  Value typed = type_plain_scalar(text, where);
  if (wanted->second == Kind::real && typed.is_number()) return Value::real(typed.as_real(), where, text);
  if (typed.kind() != wanted->second)
    fail("yaml-syntax", where,
         fmt::format("'{}' is not {}; mend it, or drop !!{}", text, describe(wanted->second), name));
  return typed;
}

Value with_old_booleans(Value scalar) {
  static const Strings truths{"y", "Y", "yes", "Yes", "YES", "on", "On", "ON"};
  static const Strings falsehoods{"n", "N", "no", "No", "NO", "off", "Off", "OFF"};
  const std::string& text = scalar.text();
  if (text.size() > 3 || (!has(truths, text) && !has(falsehoods, text))) return scalar;
  return Value::boolean(has(truths, text), scalar.where(), text);
}

class Event {
 public:
  Event() = default;
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { yaml_event_delete(&raw); }

  yaml_event_t raw{};
};

class EventReader {
 public:
  EventReader(const SourcePtr& source, const ReadOptions& options) : EventReader(source, source->text, options) {}
  EventReader(SourcePtr source, std::string_view text, const ReadOptions& options)
      : source_(std::move(source)), text_(text), options_(options), builder_(options.repeated_keys) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text_.data()), text_.size());
    is_ascii_ = std::all_of(text_.begin(), text_.end(), [](char c) { return (c & 0x80) == 0; });
  }
  EventReader(const EventReader&) = delete;
  EventReader& operator=(const EventReader&) = delete;
  ~EventReader() { yaml_parser_delete(&parser_); }

  Values read() {
    while (true) {
      Event event;
      if (!next(event)) return std::move(documents_);
      take(event.raw);
    }
  }

  void pass_over() {
    while (true) {
      Event event;
      if (!next(event)) return;
    }
  }

 private:
  // A place in the text, as libyaml counts it and as a Location does.
  struct Cursor {
    std::size_t characters = 0;
    std::size_t bytes = 0;
    std::size_t line = 0;
    std::size_t line_start = 0;
  };

  // False at the end of the text.
  bool next(Event& event) {
    if (yaml_parser_parse(&parser_, &event.raw) == 0) refuse();
    return event.raw.type != YAML_STREAM_END_EVENT;
  }

  void take(const yaml_event_t& event) {
    switch (event.type) {
      case YAML_DOCUMENT_START_EVENT: return require_known_version(event);
      case YAML_DOCUMENT_END_EVENT: return documents_.push_back(builder_.finish_document());
      case YAML_ALIAS_EVENT:
        return builder_.add_alias(std::string(text_of(event.data.alias.anchor)), locate(event.start_mark));
      case YAML_SCALAR_EVENT: return take_scalar(event);
      case YAML_SEQUENCE_START_EVENT:
        if (event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE) ++flow_depth_;
        return open(Kind::list, event, event.data.sequence_start.anchor);
      case YAML_MAPPING_START_EVENT:
        if (event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE) ++flow_depth_;
        return open(Kind::map, event, event.data.mapping_start.anchor);
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT:
        if (flow_depth_ > 0) --flow_depth_;
        return builder_.close();
      default: return;
    }
  }

  void open(Kind kind, const yaml_event_t& event, const yaml_char_t* anchor) {
    builder_.open(kind, locate(event.start_mark), std::string(text_of(anchor)));
  }

  void take_scalar(const yaml_event_t& event) {
    const auto& scalar = event.data.scalar;
    std::string text(reinterpret_cast<const char*>(scalar.value), scalar.length);
    Location where = locate(event.start_mark);
    require_what_go_reads(event, text, where);
    const std::string_view tag = text_of(scalar.tag);
    Value value;
    if (!tag.empty() && tag != "!") {
      value = type_tagged_scalar(tag, std::move(text), where);
    } else if (scalar.style != YAML_PLAIN_SCALAR_STYLE) {
      value = Value(std::move(text), std::move(where));
    } else if (text == "<<") {
      return builder_.add_merge_key(std::move(where));
    } else {
      value = type_plain_scalar(std::move(text), std::move(where));
      if (options_.as_kubernetes) value = with_old_booleans(std::move(value));
    }
    builder_.add_scalar(std::move(value), std::string(text_of(scalar.anchor)));
  }

  // The ports to Go were made before libyaml learnt these forms.
  void require_known_version(const yaml_event_t& event) {
    const yaml_version_directive_t* version = event.data.document_start.version_directive;
    if (version != nullptr && version->minor != 1)
      fail("yaml-syntax", locate(event.start_mark), "aicr and Helm read no %YAML directive but 1.1; remove it");
  }

  void require_what_go_reads(const yaml_event_t& event, std::string_view text, const Location& where) {
    const yaml_scalar_style_t style = event.data.scalar.style;
    if (style == YAML_PLAIN_SCALAR_STYLE && flow_depth_ > 0 && contains(text, "?"))
      fail("yaml-syntax", where, "aicr and Helm take no bare '?' inside brackets or braces; quote this text");
    const bool is_bare_tag = style == YAML_PLAIN_SCALAR_STYLE && text.empty() && event.data.scalar.tag != nullptr;
    if (is_bare_tag && text_.substr(move_to(event.end_mark).bytes).starts_with(','))
      fail("yaml-syntax", where, "aicr and Helm take this comma for a part of the tag; put a space before it");
    if (style != YAML_DOUBLE_QUOTED_SCALAR_STYLE || !contains(text, "/")) return;
    const std::size_t begin = move_to(event.start_mark).bytes;
    const std::string_view written = text_.substr(begin, move_to(event.end_mark).bytes - begin);
    for (std::size_t at = written.find('\\'); at != std::string_view::npos; at = written.find('\\', at + 2)) {
      if (written.substr(at).starts_with("\\/"))
        fail("yaml-syntax", where, "aicr and Helm do not know the escape \\/; write the slash alone");
    }
  }

  // libyaml counts characters, and ends a line at U+2028 too. Its marks mostly rise, which keeps this linear.
  Cursor move_to(const yaml_mark_t& mark) {
    if (is_ascii_) return {mark.index, mark.index, mark.line, mark.index - std::min(mark.index, mark.column)};
    if (mark.index < cursor_.characters) cursor_ = {};
    for (; cursor_.characters < mark.index && cursor_.bytes < text_.size(); ++cursor_.characters) {
      if (text_[cursor_.bytes++] == '\n')
        cursor_ = {cursor_.characters, cursor_.bytes, cursor_.line + 1, cursor_.bytes};
      while (cursor_.bytes < text_.size() && (text_[cursor_.bytes] & 0xC0) == 0x80) ++cursor_.bytes;
    }
    return cursor_;
  }

  Location locate(std::size_t line, std::size_t column) const {
    const std::vector<Location>* origins = options_.line_origins;
    if (origins != nullptr && !origins->empty()) return (*origins)[std::min(line, origins->size() - 1)];
    return {source_, static_cast<std::uint32_t>(line + 1), static_cast<std::uint32_t>(column + 1)};
  }

  Location locate(const yaml_mark_t& mark) {
    const Cursor place = move_to(mark);
    return locate(place.line, place.bytes - place.line_start);
  }

  [[noreturn]] void refuse_character() const {
    const std::string_view before = text_.substr(0, parser_.problem_offset);
    fail("yaml-syntax", locate(static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n')), 0),
         fmt::format("this line holds the control character U+{:04X}, which YAML forbids; remove it",
                     parser_.problem_value));
  }

  [[noreturn]] void refuse() {
    if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    if (parser_.error == YAML_READER_ERROR) refuse_character();
    const std::string_view context = parser_.context == nullptr ? "" : parser_.context;
    const Location start = locate(context.empty() ? parser_.problem_mark : parser_.context_mark);
    const Location stop = locate(parser_.problem_mark);
    require_plain_spaces(start);
    if (context.ends_with("quoted scalar") && contains(parser_.problem, "unexpected"))
      fail("yaml-syntax", start, "this quote is never closed; add the closing quote");
    if (context.ends_with("simple key"))
      fail("yaml-syntax", start, "this line is no `key: value`; put a space after the colon, or remove the line");
    if (context.ends_with("anchor") || context.ends_with("alias"))
      fail("yaml-syntax", start,
           "the name after & or * may hold only letters, digits, - and _; rename it, or quote the text");
    if (context.ends_with("flow node") && text_.substr(move_to(parser_.problem_mark).bytes).starts_with(','))
      fail("yaml-syntax", stop, "no item stands before this comma; add the one that is missing, or remove the comma");
    refuse_syntax(stop, parser_.problem);
  }

  SourcePtr source_;
  std::string_view text_;
  ReadOptions options_;
  Builder builder_;
  yaml_parser_t parser_{};
  bool is_ascii_ = true;
  Cursor cursor_;
  std::size_t flow_depth_ = 0;
  Values documents_;
};

}  // namespace

void require_well_formed(const SourcePtr& source, std::string_view text) { EventReader(source, text, {}).pass_over(); }

Values read_documents(const SourcePtr& source, const ReadOptions& options) {
  Values documents = EventReader(source, options).read();
  std::erase_if(documents, [](const Value& document) { return document.is_nothing(); });
  return documents;
}

Value read_document(const SourcePtr& source, Findings* slips) {
  return only_document(EventReader(source, {}).read(), source, slips);
}

Value read_text(std::string_view text, std::string name) {
  return read_document(make_source(std::move(name), std::string(text)));
}

Value read_builtin(std::string_view path) { return read_document(builtin_source(path)); }

}  // namespace aicr::yaml
