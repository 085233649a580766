#include "harness/versions/pins/chart_move.h"

#include <algorithm>

namespace aicr::pins {
namespace {

bool has_only(std::string_view text, std::string_view signs) {
  return std::all_of(text.begin(), text.end(), [&](char c) { return is_alnum(c) || contains(signs, {&c, 1}); });
}

void check_source(const Pin& pin, const ChartSource& source) {
  if (pin.kind != Kind::chart || pin.versions.front().source.empty())
    fail("usage", source.chart.or_else(source.repository).where(),
         fmt::format("{} is not the version of a Helm chart; drop this flag", pin.name()));
  const std::string& chart = source.chart.text();
  if (source.chart.exists() && (chart.empty() || !is_alnum(chart.front()) || !has_only(chart, "._-")))
    fail("bad-flag", source.chart.where(),
         fmt::format("'{}' is not a chart's name; give the name alone, and its place with --repository", chart));
  const std::string& url = source.repository.text();
  const std::size_t scheme_end = url.find("://");
  const bool is_address = scheme_end != std::string::npos && has({"https", "http", "oci"}, url.substr(0, scheme_end)) &&
                          url.size() > scheme_end + 3 && !url.ends_with(':') && has_only(url, "._-/:~%+");
  if (source.repository.exists() && !is_address)
    fail("bad-flag", source.repository.where(),
         fmt::format("'{}' is not a repository's address; give one such as https://HOST/PATH or oci://HOST/PATH", url));
}

void set_field(const Value& old, const Value& wanted, std::vector<edit::Splice>& splices) {
  if (old.exists() && wanted.exists() && old.text() != wanted.text())
    splices.push_back(edit::replace_scalar(old, wanted.text()));
}

void move_in_registry(const Value& helm, const std::string& component, const ChartSource& source,
                      std::vector<edit::Splice>& splices) {
  set_field(helm["defaultRepository"], source.repository, splices);
  if (!source.chart.exists()) return;
  if (const Value& old = helm["defaultChart"]; old.exists()) {
    // As in "nvidia/gpu-operator", where the first part is only Helm's alias for the repository.
    const std::string_view alias = without_suffix(old.text(), after_last(old.text(), '/'));
    set_field(old, fmt::format("{}{}", alias, source.chart.text()), splices);
  } else if (const Entry* sibling = helm.find("defaultRepository");
             sibling != nullptr && source.chart.text() != component) {
    splices.push_back(edit::insert_entry(*sibling, "defaultChart", source.chart.text()));
  }
}

}  // namespace

std::vector<edit::Splice> move_chart(const Survey& survey, const Pin& pin, const ChartSource& source) {
  if (!source.is_given()) return {};
  check_source(pin, source);
  std::vector<edit::Splice> splices;
  const Value& helm = survey.catalog.component(pin.component)["helm"];
  if (!pin.is_held_at(helm["defaultVersion"].where())) move_in_registry(helm, pin.component, source, splices);
  for (const Value& ref : survey.component(pin.component).declarations) {
    if (pin.is_held_at(ref["version"].where())) continue;
    set_field(ref["chart"], source.chart, splices);
    set_field(ref["source"], source.repository, splices);
  }
  return splices;
}

void require_source(const Value& before, const Value& after, const ChartSource& source, const resolve::Route& route) {
  const std::string chart = source.chart.or_else(resolve::chart_of(before)).text();
  const std::string repository = source.repository.or_else(before["source"]).text();
  if (resolve::chart_of(after).text() == chart && after["source"].text() == repository) return;
  fail("left-behind", before["version"].where(),
       fmt::format("{} would take {} {} from {}; write 'chart: {}' and 'source: {}' beside this version. Nothing was "
                   "written",
                   route.name(), resolve::chart_of(after).text(), after["version"].text(), after["source"].text(),
                   chart, repository));
}

}  // namespace aicr::pins
