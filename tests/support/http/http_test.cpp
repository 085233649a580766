#include "harness/support/http/http.h"

#include <atomic>

#include "tests/helpers/loopback_server.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

const http::Patience one_try{.tries = 1};

TEST(Url, IsFollowedRelativelyButNeverOutOfHttps) {
  const http::Url from = *http::parse_url("https://me:secret@a.example:8443/v2/x/list?n=1");
  EXPECT_EQ(follow(from, "?last=b").str(), "https://a.example:8443/v2/x/list?last=b");
  EXPECT_EQ(follow(from, "more").str(), "https://a.example:8443/v2/x/more");
  EXPECT_EQ(follow(from, "/y").credentials, "me:secret@");
  EXPECT_EQ(follow(from, "//b.example/y").credentials, "");
  EXPECT_THAT(error_of([&] { follow(from, "http://a.example/y"); }),
              AllOf(HasSubstr("not a safe address"), Not(HasSubstr("secret"))));
  for (const char* text : {"ftp://a", "https://", "http://a:x/", "http://a/b c"})
    EXPECT_FALSE(http::parse_url(text)) << text;
}

TEST(Http, KeepsATokenFromAnotherOrigin) {
  const LoopbackServer other([](const httplib::Request& request, httplib::Response& response) {
    response.body = "[" + request.get_header_value("Authorization") + "]";
  });
  const LoopbackServer first(
      [&](const httplib::Request&, httplib::Response& response) { response.set_redirect(other.url()); });
  EXPECT_EQ(http::get(*http::parse_url(first.url()), {"Authorization: Bearer secret"}, one_try).body, "[]");
  EXPECT_EQ(http::get(*http::parse_url(other.url()), {"Authorization: Bearer secret"}, one_try).body,
            "[Bearer secret]");
}

TEST(Http, KeepsTheEscapesOfARedirectAndSendsCredentials) {
  const LoopbackServer server([](const httplib::Request& request, httplib::Response& response) {
    if (request.path == "/") return response.set_redirect("/signed?key=a%2Bb%3D");
    response.body = request.target + " " + request.get_header_value("Authorization");
  });
  const http::Reply reply = http::get(*http::parse_url(replace_all(server.url(), "//", "//me:a%40b@")), {}, one_try);
  EXPECT_EQ(reply.body, "/signed?key=a%2Bb%3D Basic bWU6YUBi");
  EXPECT_EQ(reply.url.str(), server.url() + "/signed?key=a%2Bb%3D");
  EXPECT_EQ(reply.header("location"), "");
}

TEST(Http, WaitsOutARateLimitUnlessItOutlastsThePatience) {
  std::atomic<int> asked = 0;
  const LoopbackServer server([&](const httplib::Request& request, httplib::Response& response) {
    response.status = request.path == "/brief" && ++asked > 5 ? 200 : 429;
    if (request.path == "/hours") response.set_header("Retry-After", "21600");
  });
  Strings told;
  const http::Patience patience{.first_pause = std::chrono::milliseconds(1),
                                .rate_limit = std::chrono::milliseconds(200),
                                .on_wait = [&](const std::string& line) { told.push_back(line); }};
  const auto get = [&](const char* path) { return http::get(*http::parse_url(server.url() + path), {}, patience); };
  EXPECT_THAT(error_of([&] { get("/hours"); }), HasSubstr("HTTP 429 in 1 try"));
  EXPECT_EQ(get("/brief").status, 200);
  EXPECT_EQ(told.size(), 5);
  EXPECT_THROW(get("/endless"), http::NoAnswer);
}

TEST(Proxy, ServesAllButLoopback) {
  std::atomic<int> proxied = 0;
  const LoopbackServer proxy([&](const httplib::Request&, httplib::Response& response) {
    ++proxied;
    response.body = "entries: {certs: [{version: v7.7.7}]}";
  });
  const LoopbackServer registry(
      [](const httplib::Request&, httplib::Response& response) { response.body = R"({"tags": ["v8.8.8"]})"; });
  const Project project;
  project.replace("recipes/registry.yaml", "https://charts.example.com", "http://charts.invalid");
  project.replace("recipes/registry.yaml", "oci://registry.example.com", registry.url("oci"));
  for (const char* variable : {"http_proxy", "HTTP_PROXY"}) {
    process::Command audit{harness_binary(),
                           {"pins", "audit", "--latest", "--format", "json"},
                           {{"http_proxy", ""}, {"no_proxy", ""}, {"NO_PROXY", ""}},
                           project.root()};
    audit.environment[variable] = proxy.url();
    EXPECT_THAT(process::run(audit).out, AllOf(HasSubstr("v7.7.7"), HasSubstr("v8.8.8"))) << variable;
  }
  EXPECT_EQ(proxied, 2);
}

TEST(Proxy, ExceptionsAreReadAsInGo) {
  const http::Url url = *http::parse_url("https://a.example");
  EXPECT_THAT(http::proxy_exceptions("*.corp.example, a.example:443,b.example:80", url),
              testing::EndsWith(",.corp.example,a.example,b.example:80"));
  EXPECT_EQ(http::proxy_exceptions("a.example,*", url), "*");
}

}  // namespace
}  // namespace aicr::test
