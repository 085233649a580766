#include "harness/verdict/novelty/words.h"

#include <algorithm>

namespace aicr::novelty {
namespace {

Strings words_in(std::string_view name) {
  std::string text(name);
  std::ranges::replace_if(
      text,
      [](char c) {
        return contains("/[].:", {&c, 1});
      },
      ' ');
  return split_words(text);
}

std::set<std::string> words_of(const Side& side) {
  std::set<std::string> names(side.names.begin(), side.names.end());
  for (const resolve::Route& route : side.space->matrix().routes) {
    for (const tree::Layer* overlay : route.applied) names.insert(overlay->name);
    for (const Value& ref : route.body["componentRefs"].items())
      names.insert({ref["name"].text(), ref["namespace"].text()});
  }
  std::set<std::string> words;
  for (const std::string& name : names) {
    for (std::string& word : words_in(name)) words.insert(std::move(word));
  }
  return words;
}

}  // namespace

OwnWords own_words_of(const Side& now, const Side& earlier) {
  const std::set<std::string> todays = words_of(now);
  const std::set<std::string> former = words_of(earlier);
  OwnWords own;
  std::ranges::set_difference(todays, former, std::inserter(own.now, own.now.end()));
  std::ranges::set_difference(former, todays, std::inserter(own.earlier, own.earlier.end()));
  return own;
}

std::string without_words(std::string_view text, const std::set<std::string>& words) {
  if (text.starts_with(">=")) return std::string(text);
  Strings parts = words_in(text);
  std::ranges::replace_if(
      parts, [&](const std::string& word) { return words.contains(word); }, "*");
  return join(parts, " ");
}

}  // namespace aicr::novelty
