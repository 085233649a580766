#include "harness/recipe/tree/go_source.h"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "harness/support/base/finding.h"
#include "harness/support/base/parallel.h"

namespace aicr::tree::go {
namespace {

bool is_word_character(char c) { return is_alnum(c) || c == '_'; }

void skip_past(std::string_view& source, std::string_view end) {
  const std::size_t at = source.find(end);
  source.remove_prefix(at == std::string_view::npos ? source.size() : at + end.size());
}

std::string take_quoted(std::string_view& source) {
  const char quote = source.front();
  std::size_t end = 1;
  while (end < source.size() && source[end] != quote) end += quote != '`' && source[end] == '\\' ? 2U : 1U;
  std::string text(source.substr(1, end - 1));
  source.remove_prefix(std::min(end + 1, source.size()));
  return text;
}

struct Struct {
  std::string name;
  Strings keys{};
  Strings inline_types{};
};

Struct read_struct(std::string name, Span body) {
  Struct result{std::move(name)};
  int depth = 0;
  for (std::size_t i = 1; i < body.size(); ++i) {
    depth += static_cast<int>(body[i].is("{")) - static_cast<int>(body[i].is("}"));
    std::string_view tag = body[i].text;
    if (depth > 0 || body[i].kind != Token::Kind::literal || !contains(tag, "yaml:\"")) continue;
    skip_past(tag, "yaml:\"");
    if (tag.starts_with(",inline")) {
      result.inline_types.push_back(body[i - 1].text);
    } else if (!tag.starts_with("-")) {
      result.keys.emplace_back(tag.substr(0, tag.find_first_of(",\"")));
    }
  }
  return result;
}

}  // namespace

Tokens tokenize(std::string_view source) {
  Tokens tokens;
  tokens.reserve(source.size() / 6);  // Few files have more.
  while (!source.empty()) {
    const char first = source.front();
    if (is_space(first)) {
      source.remove_prefix(1);
    } else if (source.starts_with("//") || source.starts_with("/*")) {
      skip_past(source, source[1] == '/' ? "\n" : "*/");
    } else if (first == '"' || first == '`' || first == '\'') {
      tokens.push_back({Token::Kind::literal, take_quoted(source)});
    } else {
      const bool is_word = is_word_character(first);
      const auto* end =
          is_word ? std::find_if_not(source.begin(), source.end(), is_word_character) : source.begin() + 1;
      tokens.push_back({is_word ? Token::Kind::word : Token::Kind::sign, std::string(source.begin(), end)});
      source.remove_prefix(tokens.back().text.size());
    }
  }
  return tokens;
}

Tokens tokenize_folder(const fs::path& folder) {
  Strings names = list_files(folder);
  std::erase_if(names, [](const std::string& name) { return !name.ends_with(".go") || name.ends_with("_test.go"); });
  std::vector<Tokens> files = parallel_map(names, [&](const std::string& name) {
    try {
      return tokenize(read_file(folder / name));
    } catch (const Error&) {
      return Tokens();  // Go could not build it either.
    }
  });
  Tokens all;
  all.reserve(std::transform_reduce(files.begin(), files.end(), std::size_t{0}, std::plus(), std::ranges::size));
  for (Tokens& tokens : files) std::ranges::move(tokens, std::back_inserter(all));
  return all;
}

Span from(Span tokens, const Strings& codes) {
  const auto found = std::search(tokens.begin(), tokens.end(), codes.begin(), codes.end(),
                                 [](const Token& token, const std::string& code) { return token.is(code); });
  return tokens.subspan(static_cast<std::size_t>(found - tokens.begin()));
}

Span block(Span tokens) {
  tokens = from(tokens, {"{"});
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    depth += static_cast<int>(tokens[i].is("{")) - static_cast<int>(tokens[i].is("}"));
    if (depth == 0) return tokens.subspan(1, i - 1);
  }
  return {};
}

Constants constants(Span tokens) {
  Constants all;
  std::map<std::string, Constant> references;  // With the other name in place of a text.
  for (std::size_t i = 2; i + 1 < tokens.size(); ++i) {
    if (!tokens[i].is("=") || tokens[i - 1].kind != Token::Kind::word) continue;
    // Line ends are gone, so a type is told from the end of the line before by its name.
    const std::string& last = tokens[i - 1].text;
    const bool has_type = tokens[i - 2].kind == Token::Kind::word && !tokens[i - 2].is("const") &&
                          (last.ends_with("Type") || last.ends_with("Variant") || last == "string");
    const std::string& name = has_type ? tokens[i - 2].text : last;
    const bool is_qualified = i + 3 < tokens.size() && tokens[i + 2].is(".");
    const Token& value = tokens[is_qualified ? i + 3 : i + 1];
    const Constant constant{has_type ? last : "", value.text};
    if (value.kind == Token::Kind::literal) all.emplace(name, constant);
    if (value.kind == Token::Kind::word) references.emplace(name, constant);
  }
  for (const auto& [name, reference] : references) {
    if (const auto target = all.find(reference.text); target != all.end())
      all.emplace(name, Constant{reference.type, target->second.text});
  }
  return all;
}

std::vector<Strings> yaml_structs(Span tokens) {
  std::vector<Struct> structs;
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    if (tokens[i].is("struct")) structs.push_back(read_struct(tokens[i - 1].text, block(tokens.subspan(i))));
  }
  std::vector<Strings> all;
  for (const Struct& outer : structs) {
    Strings keys = outer.keys;
    for (const Struct& inner : structs) {
      if (has(outer.inline_types, inner.name)) append(keys, inner.keys);
    }
    sort_unique(keys);
    if (!keys.empty()) all.push_back(std::move(keys));
  }
  return all;
}

}  // namespace aicr::tree::go
