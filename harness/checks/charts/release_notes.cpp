#include "harness/checks/charts/release_notes.h"

#include <fmt/format.h>

#include "harness/support/base/builtin.h"
#include "harness/support/yaml/reader.h"

namespace aicr::charts {
namespace {

constexpr std::string_view github = "https://github.com/";

// "OWNER/NAME"; empty if the chart names none on GitHub.
std::string repository_in(const Value& metadata) {
  Strings addresses = metadata["sources"].item_texts();
  addresses.push_back(metadata["home"].text());
  for (const std::string& address : addresses) {
    const Strings parts = split(without_prefix(address, github), '/');
    if (address.starts_with(github) && parts.size() >= 2)
      return fmt::format("{}/{}", parts[0], without_suffix(parts[1], ".git"));
  }
  return "";
}

}  // namespace

Strings release_notes(const helm::Chart& from, const helm::Chart& to, const Value& metadata) {
  static const Value projects = yaml::read_builtin("harness/checks/charts/data/releases.yaml");
  const Value& known = projects[to.name];
  const std::string repository = known.exists() ? known["repository"].text() : repository_in(metadata);
  if (repository.empty()) {
    Strings addresses = metadata["sources"].item_texts();
    if (metadata["home"].exists()) addresses.push_back(metadata["home"].text());
    addresses.resize(std::min<std::size_t>(addresses.size(), 1));
    return addresses;
  }
  const auto tag_of = [&](const helm::Chart& chart) {
    return known.exists() ? fmt::format("{}{}", known["tag"].text(), without_prefix(chart.version, "v"))
                          : chart.version;
  };
  // Of any other project the tags are a guess, so the list of releases comes first.
  return {fmt::format("{}{}/releases{}", github, repository, known.exists() ? "/tag/" + tag_of(to) : ""),
          fmt::format("{}{}/compare/{}...{}", github, repository, tag_of(from), tag_of(to))};
}

}  // namespace aicr::charts
