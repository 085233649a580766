// What repositories and registries give: headers, addresses, indexes, tags, and the files of a chart.
#include "harness/kube/helm/sources.h"
#include "harness/support/base/credentials.h"
#include "harness/support/http/headers.h"
#include "harness/versions/images/chart_tags.h"
#include "harness/versions/pins/drivers.h"
#include "tests/fuzz/targets.h"

namespace aicr::test {
namespace {

void fuzz_header(const std::string& header) {
  static const http::Url registry = helm::index_url("https://registry.example.com");
  without_credentials(header);
  read_or_refuse([&] { helm::index_url(header); });
  read_or_refuse([&] { http::follow(registry, http::next_link(header)); });
  read_or_refuse([&] { http::follow(registry, http::parameter_of(header, "realm")); });
}

// A list of tags, the pinned version, and a recipe's constraint on its OS.
void fuzz_driver_tags(const Strings& parts) {
  upstream::Releases releases;
  for (const std::string& tag : helm::read_tags(make_source("tags", parts[0]))) releases.push_back({tag});
  pins::DriverTags(releases, parts[1]).releases_for({{"ubuntu", parts[2]}});
}

void fuzz_chart_tags(const Strings& parts) {
  images::scan_with_charts({make_source("app/Chart.yaml", parts[0]), make_source("app/values.yaml", parts[1]),
                            make_source("app/templates/pod.yaml", parts[2]),
                            make_source("app/charts/sub/Chart.yaml", parts[0]),
                            make_source("app/charts/sub/values.yaml", parts[3])});
}

void fuzz_published(std::string_view input) {
  const Strings parts = fuzz_parts(input, 4);
  fuzz_header(parts[0]);
  read_or_refuse([&] { helm::read_index(make_source("index.yaml", parts[0])); });
  read_or_refuse([&] { fuzz_driver_tags(parts); });
  if (!parts[1].empty()) fuzz_chart_tags(parts);
}

const FuzzTarget published_target("published", fuzz_published);

}  // namespace
}  // namespace aicr::test
