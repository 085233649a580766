#include "harness/support/base/credentials.h"

#include <algorithm>
#include <mutex>
#include <vector>

#include "harness/support/base/text.h"

namespace aicr {
namespace {

constexpr std::string_view mask = "***";
// This much of a secret is no chance likeness, although the rest may have been cut off.
constexpr std::size_t telling_length = 24;

// Credentials with the start of their host, which tells them from words that merely look alike.
struct Spelling {
  std::string text;
  std::size_t secret_length;
  bool operator==(const Spelling&) const = default;
};

std::mutex noting;
std::vector<Spelling> noted;

// The "user:password" at the front of what follows a scheme; empty if there is none.
std::string_view credentials_at(std::string_view rest) {
  rest = rest.substr(0, rest.find_first_of(" \t\r\n\"<>"));
  std::string_view authority = rest.substr(0, rest.find('/'));
  // A password that was not encoded may hold a '/'. Then what follows the colon is no port.
  const bool has_password =
      contains(authority, ":") && !authority.ends_with(']') && !parse_integer(after_last(authority, ':'));
  if (!contains(authority, "@") && has_password) authority = rest;
  return authority.substr(0, contains(authority, "@") ? authority.rfind('@') : 0);
}

template <typename Visit>
void visit_credentials(std::string_view text, const Visit& visit) {
  if (!contains(text, "@")) return;
  for (std::size_t at = text.find("://"); at != std::string_view::npos; at = text.find("://", at + 1)) {
    const std::string_view credentials = credentials_at(text.substr(at + 3));
    if (credentials.empty() || credentials == "git") continue;
    visit(at + 3, credentials.size());
    at += credentials.size();
  }
}

std::string dashed(std::string_view text) {
  std::string words = lower(text);
  std::ranges::replace_if(
      words, [](char c) { return !is_alnum(c); }, ' ');
  return join(split_words(words), "-");
}

// Markdown puts backslashes in between.
void mask_spelling(std::string& text, const Spelling& spelling) {
  const char first = spelling.text.front();
  for (std::size_t start = text.find(first); start != std::string::npos; start = text.find(first, start + 1)) {
    std::size_t matched = 0;
    std::size_t secret_end = start;
    for (std::size_t at = start; at < text.size() && matched < spelling.text.size(); ++at) {
      if (text[at] == '\\') continue;
      if (text[at] != spelling.text[matched]) break;
      if (++matched <= spelling.secret_length) secret_end = at + 1;
    }
    if (matched >= std::min(spelling.text.size(), telling_length)) text.replace(start, secret_end - start, mask);
  }
}

}  // namespace

void note_credentials(std::string_view text) {
  visit_credentials(text, [&](std::size_t start, std::size_t length) {
    const std::string_view secret = text.substr(start, length);
    const std::string_view with_host = text.substr(start, length + 4);
    if (dashed(secret).empty()) return;
    const std::lock_guard<std::mutex> lock(noting);
    for (const Spelling& spelling :
         {Spelling{std::string(with_host), length}, Spelling{dashed(with_host), dashed(secret).size()}}) {
      if (std::ranges::find(noted, spelling) == noted.end()) noted.push_back(spelling);
    }
  });
}

std::string without_credentials(std::string_view text) {
  std::string masked;
  std::size_t copied = 0;
  visit_credentials(text, [&](std::size_t start, std::size_t length) {
    masked.append(text.substr(copied, start - copied)).append(mask);
    copied = start + length;
  });
  masked.append(text.substr(copied));
  const std::lock_guard<std::mutex> lock(noting);
  for (const Spelling& spelling : noted) mask_spelling(masked, spelling);
  return masked;
}

}  // namespace aicr
