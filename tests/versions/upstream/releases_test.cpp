#include <atomic>

#include "harness/support/yaml/json.h"
#include "harness/versions/upstream/finder.h"
#include "tests/helpers/loopback_server.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

using upstream::Numbering;
using Request = httplib::Request;
using Response = httplib::Response;

// Each release is VERSION or VERSION@DATE. Gives "NEWEST JUMP".
std::string newest(const std::string& pinned, std::string_view published, Numbering numbering = Numbering::semantic) {
  upstream::Releases list;
  for (const std::string& word : split_words(published)) {
    const Strings parts = split(word + "@", '@');
    list.push_back({parts[0], "", parts[1]});
  }
  const upstream::Standing standing = upstream::assess(pinned, list, numbering);
  if (!standing.newest) return "nothing";
  return fmt::format("{} {}{}", standing.newest->version, name_of(standing.jump),
                     standing.other_numbering.empty() ? "" : " or " + standing.other_numbering);
}

TEST(Newest, IsTheHighestStableReleaseByNumber) {
  EXPECT_EQ(newest("1.9.0", "1.10.0 1.9.0 2.0.0-rc.1 latest"), "1.10.0 minor");
  EXPECT_EQ(newest("v1.9.0", "v1.9.1+build-1 v1.9.0"), "v1.9.1+build-1 patch");
  EXPECT_EQ(newest("0.9.0", "0.9.0 1.0.0"), "1.0.0 major");
  EXPECT_EQ(newest("v0.18.3", "0.18.3"), "0.18.3 none");
  EXPECT_EQ(newest("0.1.0", "0.2.0-alpha.9"), "nothing");
  EXPECT_EQ(newest("0.1.0-alpha.8", "0.1.0"), "0.1.0 patch");
  EXPECT_EQ(newest("2.0.0-rc.1", "1.9.0 2.0.0-rc.1"), "2.0.0-rc.1 none");
  EXPECT_EQ(newest("2.0.0-rc2", "1.9.0 2.0.0-rc10 2.0.0-rc2 2.0.0-beta.11 2.0.0-x1f3"), "2.0.0-rc10 prerelease");
  EXPECT_EQ(newest("0.1.0-alpha.8", "0.1.0-alpha.8 0.2.0-alpha.1"), "0.2.0-alpha.1 minor");
  EXPECT_EQ(newest("2.0.0-rc.1", "2.0.0-rc.1 2.0.0 2.1.0-rc.1"), "2.0.0 patch");
  EXPECT_EQ(newest("60.0.0", "60.0.0 84.4.0"), "84.4.0 major");
}

TEST(Newest, FollowsAProjectThatRenumbered) {
  const std::string dated = "25.8.0@2025-09-01 25.12.0@2026-01-10 0.4.0@2026-05-02 25.12.1@2026-06-01";
  EXPECT_EQ(newest("25.12.0", dated), "0.4.0 renumbered");
  EXPECT_EQ(newest("0.4.0", dated), "0.4.0 none");
  EXPECT_EQ(newest("25.12.0", "0.4.0 0.4.1"), "0.4.1 renumbered");
  EXPECT_EQ(newest("25.3.0", "1.11.0@2022-06-01 25.3.0@2025-03-01 26.3.0@2026-03-01"), "26.3.0 major");
  EXPECT_EQ(newest("2.0.0", "2.0.0@2026-01-01 1.9.0@2026-03-01"), "2.0.0 none") << "a backport";
}

TEST(Newest, StaysWithItsNumberingWhereNoDatesTell) {
  EXPECT_EQ(newest("0.4.0", "25.12.0 0.4.0 0.4.1"), "0.4.1 patch or 25.12.0");
  EXPECT_EQ(newest("25.12.0", "25.12.0@2026-05-01 0.4.0@2026-05-02"), "25.12.0 none or 0.4.0");
}

TEST(Newest, ComparesAnImageWithTagsOfItsOwnShape) {
  EXPECT_EQ(newest("25.06-py3", "25.06-py3 25.11-py3 26.01-py3-igpu 26.02 latest", Numbering::same_shape),
            "25.11-py3 minor");
  EXPECT_EQ(newest("3.8", "3.8 3.10 3.10.1 20260101", Numbering::same_shape), "3.10 minor");
}

constexpr const char* certs_index = R"(apiVersion: v1
entries:
  certs:
    - {version: 1.4.0, removed: true}
    - {version: 1.3.0, appVersion: 9.10, created: 2026-03-01T10:00:00.5Z}
    - {version: 1.2.0}
)";

const upstream::FinderOptions impatient{{}, {}, {3, std::chrono::milliseconds(1)}};

Strings versions_of(const upstream::Releases& list) {
  Strings versions;
  for (const upstream::Release& release : list) versions.push_back(release.version);
  return versions;
}

// Wants an anonymous token, and gives two pages.
void serve_registry(const Request& request, Response& response) {
  if (request.path == "/token") {
    const bool asked_well = request.get_param_value("scope") == "repository:charts/gpu:pull" &&
                            request.get_param_value("service") == "a registry";
    response.body = asked_well ? R"({"access_token": "open"})" : "{}";
  } else if (request.path != "/v2/charts/gpu/tags/list") {
    response.status = 404;
  } else if (request.get_header_value("Authorization") != "Bearer open") {
    response.status = 401;
    response.set_header("WWW-Authenticate", fmt::format(R"(Bearer realm="http://{}/token",service="a registry")",
                                                        request.get_header_value("Host")));
  } else if (!request.has_param("last")) {
    response.set_header("Link", R"(</v2/charts/gpu/tags/list?last=v2.0.0&n=1>; rel="next")");
    response.body = R"({"tags": ["v2.0.0"]})";
  } else {
    response.body = R"({"tags": ["v3.0.0_7"]})";
  }
}

TEST(Finder, ReadsAnIndexOnceThroughARedirectAndRetries) {
  std::atomic<int> asked = 0;
  const LoopbackServer server([&](const Request& request, Response& response) {
    if (request.path == "/charts/index.yaml") return response.set_redirect("/moved.yaml");
    response.status = std::array{503, 429, 200}.at(static_cast<std::size_t>(asked++));
    response.set_content(certs_index, "text/plain");
  });
  const upstream::Finder finder(impatient);
  const upstream::Releases found = finder.of_chart(server.url() + "/charts/", "certs");
  ASSERT_THAT(versions_of(found), ElementsAre("1.3.0", "1.2.0"));
  EXPECT_EQ(found[0].app_version, "9.10");
  EXPECT_THAT(found[0].created, StartsWith("2026-03-01"));
  EXPECT_THAT(finder.of_chart(server.url() + "/charts", "other"), IsEmpty());
  EXPECT_EQ(asked, 3);
}

TEST(Finder, ReadsPagedTagsWithAnAnonymousToken) {
  const LoopbackServer server(serve_registry);
  const upstream::Finder finder(impatient);
  EXPECT_THAT(versions_of(finder.of_chart(server.url("oci") + "/charts", "gpu")), ElementsAre("v2.0.0", "v3.0.0+7"));
  EXPECT_THAT(finder.of_chart(server.url("oci") + "/charts", "unknown"), IsEmpty());
}

TEST(Finder, AsksForLargePagesAndReadsOnWhereNoLinkLeads) {
  const LoopbackServer server([](const Request& request, Response& response) {
    const bool is_whole = contains(request.path, "whole");
    Strings tags;
    for (int number = 1000; number < (is_whole ? 2000 : 2500); ++number) {
      if (is_whole || std::to_string(number) > request.get_param_value("last")) tags.push_back(std::to_string(number));
    }
    const bool takes_no_size = contains(request.path, "plain");
    if (takes_no_size && request.has_param("n")) response.status = 400;
    const auto size = static_cast<std::size_t>(parse_integer(request.get_param_value("n")).value_or(10));
    if (!takes_no_size) tags.resize(std::min(tags.size(), size));
    response.body = yaml::to_json(Value::map({{"tags", Value::strings(tags)}}));
  });
  const upstream::Finder finder(impatient);
  EXPECT_EQ(finder.of_chart(server.url("oci"), "paged").size(), 1500);
  EXPECT_EQ(finder.of_chart(server.url("oci"), "plain").size(), 1500);
  EXPECT_EQ(finder.of_chart(server.url("oci"), "whole").size(), 1000);
}

TEST(Finder, GetsATokenWithALoginAndWithoutOneThatHasExpired) {
  const LoopbackServer server([](const Request& request, Response& response) {
    const std::string login = request.get_header_value("Authorization");
    if (request.path != "/token" || login.empty()) {
      if (login != "Bearer mine") return serve_registry(request, response);
      response.body = R"({"tags": ["v9.0.0"]})";
    } else {
      response.status = login == "Basic bWU6bmV3" ? 200 : 401;
      response.body = R"({"token": "mine"})";
    }
  });
  const Project project;
  project.replace("recipes/registry.yaml", "oci://registry.example.com", server.url("oci"));
  for (const auto& [login, newest_seen] : {std::pair("bWU6bmV3", "v9.0.0"), std::pair("bWU6b2xk", "v3.0.0+7")}) {
    project.write("docker/config.json",
                  fmt::format(R"({{"auths": {{"{}/": {{"auth": "{}"}}}}}})", server.url(), login));
    const process::Command audit{harness_binary(),
                                 {"pins", "audit", "--latest", "--component", "gpu"},
                                 {{"DOCKER_CONFIG", project.path("docker")}},
                                 project.root()};
    EXPECT_THAT(process::run(audit).out, HasSubstr(newest_seen));
  }
}

TEST(Finder, KeepsCredentialsOutOfTheNamesOfSavedFiles) {
  const LoopbackServer server(serve_registry);
  const TemporaryFolder saved;
  const std::string source = replace_all(server.url("oci"), "//", "//me:hunter2@") + "/charts";
  upstream::Finder({.save_to = saved.path()}).of_chart(source, "gpu");
  EXPECT_THAT(list_files(saved.path()), ElementsAre(StartsWith("127.0.0.1_")));
  EXPECT_EQ(upstream::Finder({.saved = saved.path()}).of_chart(source, "gpu").size(), 2);
}

TEST(Finder, SaysWhyItCouldNotTell) {
  const LoopbackServer server([](const Request& request, Response& response) {
    response.body = contains(request.path, "page") ? "<html>Sign in</html>" : R"({"tags": []})";
    if (contains(request.path, "down")) response.status = 500;
    if (contains(request.path, "private")) response.status = 401;
    if (contains(request.path, "circle")) response.set_redirect(request.path);
    if (contains(request.path, "endless")) response.set_header("Link", "<?last=a>; rel=next");
  });
  const std::vector<std::array<std::string, 3>> cases{
      {"http", "down", "HTTP 500 in 3 tries"},     {"http", "page", "not a Helm index"},
      {"http", "circle", "redirects without end"}, {"oci", "private", "helm registry login"},
      {"oci", "page", "cannot be read"},           {"oci", "endless", "do not end"}};
  for (const auto& fault : cases) {
    EXPECT_THAT(error_of([&] { upstream::Finder(impatient).of_chart(server.url(fault[0]) + "/" + fault[1], "a"); }),
                AllOf(StartsWith("lookup-failed"), HasSubstr(fault[2])));
  }
}

TEST(Finder, GivesTheAuditTheSameAnswersLiveAndSaved) {
  const Project project;
  Value live;
  {
    const LoopbackServer registry(serve_registry);
    const LoopbackServer repository([](const Request&, Response& response) { response.body = certs_index; });
    project.replace("recipes/registry.yaml", "https://charts.example.com", repository.url());
    project.replace("recipes/registry.yaml", "oci://registry.example.com", registry.url("oci"));
    live = project.harness_json({"pins", "audit", "--latest", "--save", "saved"});
  }
  ASSERT_EQ(live["pins"].size(), 2);
  EXPECT_EQ(live["pins"].items()[0]["versions"].items()[0]["newest"], data("{version: 1.3.0, appVersion: '9.10'}"));
  EXPECT_EQ(live["pins"].items()[1]["versions"].items()[0]["jump"].text(), "major");
  EXPECT_EQ(project.harness_json({"pins", "audit", "--index", "saved"}), live);
}

}  // namespace
}  // namespace aicr::test
