#include "harness/change/golden/store.h"

#include <algorithm>

#include "harness/change/golden/outlines.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/layout.h"

namespace aicr::golden {
namespace {

constexpr std::size_t largest_golden = 256 * limits::mebibyte;

// A copy under another name, or the goldens of another tree in a folder below, are not this store's.
bool is_own(const std::string& path, const SourcePtr& source) {
  const Strings parts = split(path, '/');
  const bool is_in_place = path.starts_with(diff::component_prefix)
                               ? parts.size() == 3
                               : parts.size() == 2 && has({"bundles", "recipes"}, parts.front());
  return is_in_place && path.ends_with(file_suffix) && contains(yaml::preamble_of(source->text), marker);
}

bool is_current(const Sources& stored, const std::string& path, const std::string& text) {
  const auto found = stored.find(path);
  return found != stored.end() && found->second->text == text;
}

// Whatever their layout, which may be an earlier release's.
bool holds_queries_of(const Sources& stored, const diff::Capture& capture) {
  const auto found = stored.find(std::string(queries_file));
  return found != stored.end() && queries_to_text(queries_from_text(found->second)) == queries_to_text(capture);
}

}  // namespace

Store::Store(fs::path folder, Strings components, std::string licence)
    : folder_(std::move(folder)), components_(std::move(components)), licence_(std::move(licence)) {}

bool Store::selects(std::string_view path) const {
  return components_.empty() || path == queries_file ||
         std::any_of(components_.begin(), components_.end(), [&](const std::string& name) {
           return path.starts_with(fmt::format("{}{}/", diff::component_prefix, name));
         });
}

void Store::require_components(const diff::Capture& capture) const {
  Strings known;
  for (const auto& named : capture.subjects) {
    if (named.first.starts_with(diff::component_prefix))
      known.emplace_back(without_prefix(named.first, diff::component_prefix));
  }
  for (const std::string& name : components_) {
    if (!has(known, name))
      fail("unknown-component", {}, fmt::format("no recipe has a component '{}'; {}", name, suggest(name, known)));
  }
}

Sources Store::read_files() const {
  Sources files;
  for (const std::string& path : list_files(folder_)) {
    if (!selects(path) || !path.ends_with(".yaml") || !is_file(folder_ / path)) continue;
    const fs::path whole = (folder_ / path).lexically_normal();
    try {
      files[path] = read_source(whole, largest_golden);
    } catch (const Error&) {
      files[path] = make_source(whole, "");  // Damaged if it is expected, and else not ours.
    }
  }
  return files;
}

std::pair<Texts, Sources> Store::expected_and_stored(const diff::Capture& capture) const {
  require_components(capture);
  Sources stored = read_files();
  Texts expected = to_files(capture, stored, licence_);
  std::erase_if(expected, [&](const auto& named) { return !selects(named.first); });
  std::erase_if(
      stored, [&](const auto& named) { return !expected.contains(named.first) && !is_own(named.first, named.second); });
  return {std::move(expected), std::move(stored)};
}

diff::Capture Store::as_stored(diff::Capture capture) const {
  capture = with_outlines(std::move(capture));
  if (capture.faults.empty() || capture.bundle_count == 0) return capture;
  const Comparison comparison = compare(capture);
  if (!comparison.stored.groups.empty()) diff::keep_unrendered(comparison.stored, capture);
  return capture;
}

Comparison Store::compare(const diff::Capture& capture) const {
  const auto [expected, stored] = expected_and_stored(capture);
  Comparison comparison;
  comparison.files = expected.size();
  bool identical = true;
  for (const auto& [path, text] : expected) {
    if (!stored.contains(path)) comparison.missing.push_back(path);
    identical = identical && is_current(stored, path, text);
  }
  for (const auto& named : stored) {
    if (!expected.contains(named.first)) comparison.orphaned.push_back(named.first);
  }
  if ((identical && comparison.orphaned.empty()) || !comparison.has_goldens()) return comparison;

  comparison.stored = with_outlines_as_in(from_files(stored), capture);
  diff::Capture selected = capture;
  std::erase_if(selected.subjects, [&](const auto& named) { return !selects(named.first + "/"); });
  comparison.diff = diff::compare(comparison.stored, selected);
  return comparison;
}

Update Store::update(const diff::Capture& capture) const {
  const auto [expected, stored] = expected_and_stored(capture);
  if (!components_.empty() && !holds_queries_of(stored, capture)) {
    fail("golden-filter", place_named(folder_ / queries_file),
         "the overlays or scenarios have changed, which concerns every component; update without --component");
  }
  Update update;
  FileTransaction transaction;
  for (const auto& [path, text] : expected) {
    if (is_current(stored, path, text)) continue;
    transaction.write(folder_ / path, text);
    update.written.push_back(path);
  }
  transaction.commit();
  for (const auto& named : stored) {
    if (!components_.empty() || expected.contains(named.first)) continue;
    remove_with_empty_parents(folder_, named.first);
    update.removed.push_back(named.first);
  }
  return update;
}

}  // namespace aicr::golden
