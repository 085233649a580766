#include "harness/versions/pins/catalog_page.h"

#include <algorithm>

#include "harness/support/base/wording.h"
#include "harness/support/yaml/value_diff.h"

namespace aicr::pins {
namespace {

verdict::Result page_result(const Survey& survey, std::string summary) {
  return {.check = "catalog",
          .summary = std::move(summary),
          .examined = 1,
          .counts = {{"components", Value::count(component_names(survey.catalog).size())}}};
}

std::string first_changes(const Strings& old_lines, const Strings& new_lines) {
  constexpr std::size_t most = 8;
  std::string text;
  for (const std::string& line : cut_short(yaml::diff_lines(old_lines, new_lines), most, ""))
    text += shorten(line, 140) + "\n";
  return text;
}

bool is_generated(const SourcePtr& page) {
  if (!page->text.starts_with(catalog_marker)) return false;
  const std::string_view rest = without_prefix(page->text, catalog_marker);
  if (parse_integer(rest.substr(0, rest.find('.'))).value_or(0) > catalog_format)
    fail("format-version", {page, 1}, "a later release of aicr-harness wrote this catalog; upgrade to it");
  return true;
}

// The bytes between the two markers' lines.
struct Region {
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct Marker {
  bool opens = false;
  std::string region{};
  Region bytes{};  // Of its line, with the line end.
  std::uint32_t line = 0;
};

// A marker stands alone on its line. One in a code block is only an example.
std::vector<Marker> markers_in(std::string_view bytes) {
  std::vector<Marker> markers;
  std::string fence;
  std::uint32_t number = 0;
  for (std::size_t begin = 0, end = 0; begin < bytes.size(); begin = end) {
    end = std::min(bytes.find('\n', begin), bytes.size() - 1) + 1;
    ++number;
    const std::string_view line = trim(without_prefix(bytes.substr(begin, end - begin), "\xEF\xBB\xBF"));
    if (!fence.empty()) {
      if (line.starts_with(fence)) fence.clear();
    } else if (line.starts_with("```") || line.starts_with("~~~")) {
      fence = line.substr(0, line.find_first_not_of(line.front()));
    } else if (line.starts_with("<!--") && line.ends_with("-->")) {
      const Strings words = split_words(without_suffix(line.substr(4), "-->"));
      if (words.size() == 2 && has({"BEGIN", "END"}, words[0]))
        markers.push_back({words[0] == "BEGIN", words[1], {begin, end}, number});
    }
  }
  return markers;
}

std::optional<Region> find_region(const Page& page, const std::string& bytes) {
  std::vector<Marker> markers = markers_in(bytes);
  std::erase_if(markers, [&](const Marker& marker) { return marker.region != page.region; });
  if (markers.empty()) return std::nullopt;
  if (markers.size() != 2 || !markers[0].opens || markers[1].opens)
    fail("bad-region", {make_source(page.path, bytes), markers.back().line},
         fmt::format("the page needs one <!-- BEGIN {0} --> and, below it, one <!-- END {0} -->; mend the markers",
                     page.region));
  return Region{markers[0].bytes.end, markers[1].bytes.begin};
}

std::string how_to_mark(const Page& page, const std::string& bytes) {
  Strings others;
  for (const Marker& marker : markers_in(bytes)) add_once(others, marker.region);
  return fmt::format("put the lines <!-- BEGIN {0} --> and <!-- END {0} --> where the catalog belongs{1}", page.region,
                     others.empty() ? "" : ", or choose " + some_of(others) + " with --region");
}

std::string bytes_of(const Page& page) { return is_file(page.path) ? read_file(page.path) : ""; }

void refuse_folder(const Page& page) {
  if (is_folder(page.path)) fail("not-generated", place_named(page.path), "this is a folder; name the page's file");
}

}  // namespace

bool holds_catalog(const Page& page) {
  const std::string bytes = bytes_of(page);
  return is_generated(make_source(page.path, bytes)) || find_region(page, bytes);
}

std::string whole_page(const std::string& tables) {
  return fmt::format("{}{}. Do not edit. -->\n# Components\n\n{}", catalog_marker, catalog_format, tables);
}

std::string filled_page(const Page& page, const std::string& bytes, const std::string& tables) {
  const SourcePtr source = make_source(page.path, bytes);
  if (trim(source->text).empty() || is_generated(source)) return whole_page(tables);
  const std::optional<Region> region = find_region(page, bytes);
  if (!region) {
    fail("not-generated", {source, 1},
         "this page is not a generated catalog, and its text would be lost; " + how_to_mark(page, bytes));
  }
  const bool has_crlf = bytes[region->begin - 2] == '\r';
  // Without the blank lines, Markdown would take the first and last lines for part of the markers.
  const std::string content = replace_all("\n" + tables + "\n", "\n", has_crlf ? "\r\n" : "\n");
  return bytes.substr(0, region->begin) + content + bytes.substr(region->end);
}

verdict::Result compare_page(const Survey& survey, const Page& page, const std::string& tables,
                             const std::string& command) {
  if (!survey.gaps.empty())
    return {.check = "catalog",
            .summary = "the page lists every recipe, and some are broken",
            .findings = as_gaps(survey.gaps),
            .needs_sound_tree = true};
  refuse_folder(page);
  const std::string bytes = bytes_of(page);
  const SourcePtr now = make_source(page.path, bytes);
  if (!trim(now->text).empty() && !holds_catalog(page)) {
    const Location top{now, 1};
    const Finding unmarked{.code = "catalog-stale",
                           .where = top,
                           .message = page.path.string() + " is written by hand, and has no place for the catalog",
                           .advice = how_to_mark(page, bytes)};
    verdict::Result result = page_result(survey, unmarked.text());
    result.findings.push_back(unmarked);
    return result;
  }
  const std::string wanted = make_source(page.path, filled_page(page, bytes, tables))->text;
  if (now->text == wanted) return page_result(survey, page.path.string() + " is up to date");

  const bool exists = is_file(page.path);
  Finding stale{.code = "catalog-stale"};
  stale.where.source = now;
  stale.message = fmt::format("{} is {}", page.path.string(), exists ? "out of date" : "missing");
  stale.advice = fmt::format("run `{}`", command);
  verdict::Result result = page_result(survey, stale.text());
  if (exists) {
    const Strings old_lines = split_lines(now->text);
    const Strings new_lines = split_lines(wanted);
    const auto differing = std::mismatch(old_lines.begin(), old_lines.end(), new_lines.begin(), new_lines.end()).first;
    stale.where.line = static_cast<std::uint32_t>(differing - old_lines.begin() + 1);
    result.details = first_changes(old_lines, new_lines);
  }
  result.findings.push_back(stale);
  return result;
}

verdict::Result write_page(const Survey& survey, const Page& page, const std::string& tables) {
  refuse_folder(page);
  const std::string bytes = bytes_of(page);
  const std::string wanted = filled_page(page, bytes, tables);
  if (make_source(page.path, bytes)->text == make_source(page.path, wanted)->text)
    return page_result(survey, page.path.string() + " is up to date");
  write_output(page.path, wanted);
  return page_result(survey, fmt::format("wrote {}; commit it with the change", page.path.string()));
}

}  // namespace aicr::pins
