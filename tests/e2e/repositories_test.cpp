// Pulls and look-ups with Helm 3 and 4, against a real registry and a folder that is served as a repository.
#include <atomic>

#include "harness/support/tools/tools.h"
#include "harness/support/yaml/json.h"
#include "tests/helpers/charts.h"
#include "tests/helpers/docker_registry.h"
#include "tests/helpers/loopback_server.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

constexpr const char* password = "s3cr:et/pw";
constexpr const char* htpasswd_of_me = "me:$2b$04$Pw1x6G2hcEW9mgm2Jn1gx.lN7z7.JNCql7Qb00jWJHvUKO8SCB5Te\n";

// Answers 429 for so long, from the first request that it is asked about.
class RateLimit {
 public:
  explicit RateLimit(std::chrono::seconds length) : length_(length) {}

  bool refuses(httplib::Response& response) {
    std::call_once(started_, [&] { end_ = process::Clock::now() + length_; });
    if (process::Clock::now() >= end_) return false;
    response.status = 429;
    return true;
  }

 private:
  std::chrono::seconds length_;
  std::once_flag started_;
  process::Clock::time_point end_;
};

// `certs` is in the repository, and `gpu` in the registry. The parameter is the version of helm.
class WithRegistry : public testing::TestWithParam<const char*>, protected ChartProject {
 protected:
  std::atomic<bool> is_private = false;
  std::atomic<int> index_requests = 0;
  std::atomic<int> archive_requests = 0;
  std::optional<RateLimit> archive_limit;
  std::optional<DockerRegistry> registry;
  std::optional<LoopbackServer> repository;

  void start(std::string_view htpasswd = {}) {
    registry.emplace(htpasswd);
    repository.emplace([this](const auto& request, auto& response) { serve(request, response); });
    replace("recipes/registry.yaml", "https://charts.example.com", repository->url() + "/stable");
    replace("recipes/registry.yaml", "registry.example.com", registry->host());
    if (!htpasswd.empty()) helm({"registry", "login", "--plain-http", "-u", "me", "-p", password, registry->host()});
    publish();
  }

  void publish() const {
    helm({"package", "charts/certs-v1.2.0", "--destination", "www/stable"});
    helm({"repo", "index", "www/stable"});
    push("v2.0.0");
  }

  void push(const std::string& version) const {
    helm({"package", "charts/gpu-v2.0.0", "--version", version, "--destination", "packed"});
    helm({"push", "--plain-http", "packed/gpu-" + version + ".tgz", "oci://" + registry->host() + "/charts"});
  }

  void helm(const Strings& arguments) const { process::output_of({program_, arguments, environment(), root()}); }
  process::Result online(const std::string& words) const { return run(split_words(words), environment()); }

  Strings places_of(const std::string& code, const std::string& words) const {
    const Value report = yaml::read_json(online(words + " --format json").out);
    Strings places;
    for (const Value& finding : report["findings"].items()) {
      if (finding["code"].text() == code) places.push_back(finding["file"].text() + ":" + finding["line"].text());
    }
    return places;
  }

 private:
  std::map<std::string, std::string> environment() const {
    return {{"PATH", program_.parent_path().native() + ":" + environment_variable("PATH")},
            {"AICR_HARNESS_PINNED_TOOLS", ""},
            {"HELM_CONFIG_HOME", path("home/config")},
            {"HELM_CACHE_HOME", path("home/cache")},
            {"HELM_REPOSITORY_CACHE", path("home/indexes")},
            {"HELM_DATA_HOME", path("home/data")}};
  }

  void serve(const httplib::Request& request, httplib::Response& response) {
    const bool is_index = request.path.ends_with("/index.yaml");
    ++(is_index ? index_requests : archive_requests);
    if (!is_index && archive_limit && archive_limit->refuses(response)) return;
    const bool is_me =
        request.get_header_value("Authorization") == httplib::make_basic_authentication_header("me", password).second;
    const fs::path file = path("www" + request.path);
    response.status = is_private && !is_me ? 401 : is_file(file) ? 200 : 404;
    if (response.status == 200) response.body = read_file(file);
  }

  fs::path program_ = tools::require_version("helm", GetParam());
};

INSTANTIATE_TEST_SUITE_P(Helm, WithRegistry, testing::Values("3.19.0", "4.2.0"));

const auto both_pins = testing::UnorderedElementsAre("recipes/registry.yaml:9", "recipes/registry.yaml:22");

TEST_P(WithRegistry, PullsAfterRepoAddAndLeavesTheUsersFilesAlone) {
  start();
  write("www/other/index.yaml", "apiVersion: v1\nentries: {}\n");
  helm({"repo", "add", "other", repository->url() + "/other"});
  const std::string before = digest_of_path(path("home"));
  const process::Result pull = online("charts pull");
  EXPECT_EQ(pull.status, 0) << pull.out;

  index_requests = archive_requests = 0;
  const process::Result warm = online("charts check");
  EXPECT_THAT(warm.out, AllOf(HasSubstr("passed"), HasSubstr(GetParam()), Not(HasSubstr("oldest copy"))));
  EXPECT_EQ(index_requests, 1);
  EXPECT_EQ(archive_requests, 0);
  EXPECT_EQ(digest_of_path(path("home")), before);
}

TEST_P(WithRegistry, JudgesAVersionThatIsPublishedAgain) {
  start();
  ASSERT_EQ(online("charts pull --charts copies").status, 0);
  for (const char* chart : {"certs-v1.2.0", "gpu-v2.0.0"})
    write(fmt::format("charts/{}/templates/new.yaml", chart), "{{ fail \"published again\" }}");
  publish();

  const process::Result check = online("charts check --format json");
  EXPECT_EQ(check.status, 1);
  EXPECT_THAT(codes_in(yaml::read_json(check.out)), Contains("render-failed"));
  EXPECT_THAT(check.err, AllOf(HasSubstr("certs v1.2.0 again"), HasSubstr("gpu v2.0.0 again")));
  EXPECT_THAT(places_of("chart-unavailable", "charts pull --charts copies"), both_pins);
  EXPECT_NE(read("copies/gpu-v2.0.0.tgz"), read("packed/gpu-v2.0.0.tgz"));
}

TEST_P(WithRegistry, FailsOnAWithdrawnVersionAsFromAnEmptyCache) {
  start();
  ASSERT_EQ(online("charts pull").status, 0);
  fs::remove(path("www/stable/certs-v1.2.0.tgz"));
  helm({"repo", "index", "www/stable"});
  fs::remove_all(registry->storage() / "docker/registry/v2/repositories/charts/gpu/_manifests/tags/v2.0.0");

  EXPECT_THAT(places_of("chart-unavailable", "charts check"), both_pins);
  EXPECT_THAT(places_of("chart-unavailable", "qualify --require charts"), both_pins);
  EXPECT_EQ(list_files(path("cache/charts")).size(), 2) << "they may be the last copies";

  publish();
  EXPECT_EQ(online("charts pull").status, 0);
}

TEST_P(WithRegistry, UsesTheUsersLogins) {
  is_private = true;
  start(htpasswd_of_me);
  helm({"repo", "add", "mine", repository->url() + "/stable/", "--username", "me", "--password", password});
  const std::string before = digest_of_path(path("home"));
  const process::Result pull = online("charts pull --verbose");
  EXPECT_EQ(pull.status, 0) << pull.out;
  EXPECT_THAT(pull.out + pull.err, Not(HasSubstr("s3cr")));

  archive_requests = 0;
  EXPECT_THAT(online("charts pull").out, AllOf(HasSubstr("pulled 0 now"), Not(HasSubstr("oldest copy"))));
  EXPECT_EQ(archive_requests, 0);
  EXPECT_EQ(online("pins audit --latest").status, 0);
  EXPECT_EQ(digest_of_path(path("home")), before);

  fs::remove_all(path("home"));
  EXPECT_THAT(online("charts pull").out, AllOf(HasSubstr("2 cached charts"), HasSubstr("oldest copy")));
  fs::remove_all(path("cache"));
  const process::Result refused = online("charts pull");
  EXPECT_EQ(refused.status, 3);
  EXPECT_THAT(refused.out, AllOf(HasSubstr("`helm repo add`"), HasSubstr("`helm registry login`")));
}

TEST_P(WithRegistry, WaitsOutARateLimitOnAPull) {
  archive_limit.emplace(std::chrono::seconds(1));
  start();
  const process::Result pull = online("charts pull");
  EXPECT_EQ(pull.status, 0) << pull.out;
  EXPECT_THAT(pull.err, HasSubstr("waiting 1 s"));
}

// A look-up runs no helm, so one version will do.
class WithRegistryBehindALimit : public WithRegistry {};
INSTANTIATE_TEST_SUITE_P(Helm, WithRegistryBehindALimit, testing::Values("4.2.0"));

TEST_P(WithRegistryBehindALimit, WaitsOutFiveSecondsBetweenPages) {
  start();
  push("v2.1.0");
  RateLimit limit(std::chrono::seconds(5));
  // This registry gives all tags at once, so the gateway cuts them into pages of one.
  const LoopbackServer gateway([&](const httplib::Request& request, httplib::Response& response) {
    if (request.has_param("last") && limit.refuses(response)) return;
    Strings tags = yaml::read_json(httplib::Client(registry->host()).Get(request.path)->body)["tags"].item_texts();
    sort_unique(tags);
    std::erase_if(tags, [&](const std::string& tag) { return tag <= request.get_param_value("last"); });
    if (tags.size() > 1) response.set_header("Link", fmt::format("<?n=1&last={}>; rel=\"next\"", tags.front()));
    response.body = fmt::format(R"({{"tags": ["{}"]}})", tags.front());
  });
  replace("recipes/registry.yaml", "oci://" + registry->host(), gateway.url("oci"));

  const process::Result audit = online("pins audit --latest");
  EXPECT_EQ(audit.status, 0) << audit.out;
  EXPECT_THAT(audit.out, HasSubstr("v2.1.0"));
  EXPECT_THAT(audit.err, HasSubstr(gateway.url() + " limits its requests; waiting"));
}

}  // namespace
}  // namespace aicr::test
