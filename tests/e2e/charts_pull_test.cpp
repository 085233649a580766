#include <httplib.h>

#include <atomic>
#include <thread>

#include "harness/support/base/hash.h"
#include "harness/support/cache/disk_cache.h"
#include "harness/support/yaml/json.h"
#include "simulators/kwok/credentials.h"
#include "tests/helpers/charts.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

// Serves a fixed set of paths on loopback, after refusing the first `outages` requests.
class FileServer {
 public:
  struct File {
    std::string content;
    std::string type = "application/octet-stream";
  };
  std::map<std::string, File> files;
  std::atomic<int> outages = 0;
  std::atomic<int> requests = 0;

  explicit FileServer(std::unique_ptr<httplib::Server> server) : server_(std::move(server)) {
    server_->Get(".*",
                 [this](const httplib::Request& request, httplib::Response& response) { answer(request, response); });
    server_->set_keep_alive_timeout(1);
    port_ = server_->bind_to_any_port("127.0.0.1");
    thread_ = std::thread([this] { server_->listen_after_bind(); });
    while (port_ > 0 && !server_->is_running()) std::this_thread::yield();
  }
  FileServer(const FileServer&) = delete;
  FileServer& operator=(const FileServer&) = delete;
  ~FileServer() {
    server_->stop();
    thread_.join();
  }

  std::string host() const { return fmt::format("127.0.0.1:{}", port_); }

 private:
  void answer(const httplib::Request& request, httplib::Response& response) {
    const auto found = files.find(request.path);
    response.status = ++requests <= outages ? 503 : found == files.end() ? 404 : 200;
    if (response.status != 200) return;
    response.set_header("Docker-Content-Digest", "sha256:" + sha256_hex(found->second.content));
    response.set_content(found->second.content, found->second.type);
  }

  std::unique_ptr<httplib::Server> server_;
  int port_ = 0;
  std::thread thread_;
};

// `certs` is in a Helm repository over https, and `gpu` in an OCI registry.
class ChartsPull : public testing::Test, protected ChartProject {
 protected:
  FileServer repository{https_server()};
  FileServer registry{std::make_unique<httplib::Server>()};

  ChartsPull() {
    replace("recipes/registry.yaml", "charts.example.com", repository.host());
    replace("recipes/registry.yaml", "registry.example.com", registry.host());
    pack("charts/certs-v1.2.0");
    pack("charts/gpu-v2.0.0");
    repository.files["/index.yaml"] = {
        "apiVersion: v1\nentries:\n  certs: [{apiVersion: v2, name: certs, version: v1.2.0, urls: "
        "[certs-v1.2.0.tgz]}]\n"};
    repository.files["/certs-v1.2.0.tgz"] = {read("charts/certs-v1.2.0.tgz")};

    const std::string type = "application/vnd.oci.image.manifest.v1+json";
    const std::string manifest = yaml::to_json(
        Value::map({{"schemaVersion", Value::integer(2)},
                    {"mediaType", type},
                    {"config", blob(R"({"apiVersion": "v2", "name": "gpu", "version": "v2.0.0"})", "config.v1+json")},
                    {"layers", Value::list({blob(read("charts/gpu-v2.0.0.tgz"), "chart.content.v1.tar+gzip")})}}));
    for (const std::string& name : Strings{"v2.0.0", "sha256:" + sha256_hex(manifest)})
      registry.files["/v2/charts/gpu/manifests/" + name] = {manifest, type};
    registry.files["/v2/charts/gpu/tags/list"] = {R"({"name": "charts/gpu", "tags": ["v2.0.0"]})", "application/json"};
  }

  process::Result online(const std::string& words, bool trusting = true) const {
    return run(split_words(words), {{"SSL_CERT_FILE", trusting ? path("certificate.pem").native() : ""},
                                    {"HELM_CONFIG_HOME", path("helm")},
                                    {"DOCKER_CONFIG", path("docker")}});
  }

 private:
  std::unique_ptr<httplib::Server> https_server() const {
    const kwok::KeyPair keys = kwok::self_signed_for({});
    write("certificate.pem", keys.certificate);
    write("key.pem", keys.private_key);
    return std::make_unique<httplib::SSLServer>(path("certificate.pem").c_str(), path("key.pem").c_str());
  }

  Value blob(const std::string& content, const std::string& type) {
    const std::string digest = "sha256:" + sha256_hex(content);
    registry.files["/v2/charts/gpu/blobs/" + digest] = {content};
    return Value::map({{"mediaType", "application/vnd.cncf.helm." + type},
                       {"digest", digest},
                       {"size", Value::count(content.size())}});
  }
};

TEST_F(ChartsPull, FetchesEachChartOnceAndThenAllRunsOffline) {
  const process::Result first = online("charts pull");
  ASSERT_EQ(first.status, 0) << first.out << first.err;
  EXPECT_THAT(first.out, AllOf(HasSubstr("2 of 2 upstream charts"), HasSubstr("pulled 2 now")));
  EXPECT_THAT(online("charts pull --charts copies").out, HasSubstr("pulled 0 now"));
  EXPECT_EQ(read("copies/gpu-v2.0.0.tgz"), read("charts/gpu-v2.0.0.tgz"));
  EXPECT_EQ(read("copies/certs-v1.2.0.tgz"), read("charts/certs-v1.2.0.tgz"));

  repository.outages = registry.outages = 1000;
  EXPECT_THAT(online("charts check").out, AllOf(HasSubstr("passed"), HasSubstr("upstream charts"),
                                                HasSubstr("2 cached charts"), HasSubstr("less than a day old")));
}

TEST_F(ChartsPull, QualifyAsksNobodyAndGivesTheAgeOfTheOldestCopy) {
  ASSERT_EQ(online("charts pull").status, 0);
  const auto long_ago = std::chrono::system_clock::now() - std::chrono::days(40);
  DiskCache::of_raw_output("compared")
      .put(fmt::format("oci://{}/charts gpu v2.0.0", registry.host()),
           std::to_string(std::chrono::system_clock::to_time_t(long_ago)));
  fs::copy(cache_folder() / "compared", path("cache/compared"),
           fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  const int asked = repository.requests + registry.requests;
  EXPECT_THAT(online("qualify --format json").out, HasSubstr("of gpu v2.0.0, is 40 days old"));
  EXPECT_EQ(repository.requests + registry.requests, asked);
}

TEST_F(ChartsPull, PullsAgainWhereTheIndexGivesNoDigest) {
  ASSERT_EQ(online("charts pull").status, 0);
  write("charts/certs-v1.2.0/Chart.yaml", "apiVersion: v2\nname: certs\nversion: v1.2.0\n");
  pack("charts/certs-v1.2.0");
  repository.files["/certs-v1.2.0.tgz"] = {read("charts/certs-v1.2.0.tgz")};
  EXPECT_THAT(online("charts pull --charts copies").out, HasSubstr("pulled 1 now"));
  EXPECT_EQ(read("copies/certs-v1.2.0.tgz"), read("charts/certs-v1.2.0.tgz"));
}

TEST_F(ChartsPull, TrustsTheAuthorityOfAnAddedRepository) {
  write("helm/repositories.yaml", fmt::format("repositories:\n- {{name: mine, url: 'https://{}', caFile: {}}}\n",
                                              repository.host(), path("certificate.pem").string()));
  EXPECT_EQ(online("charts pull", false).status, 0);
  EXPECT_THAT(online("charts pull", false).out, AllOf(HasSubstr("passed"), Not(HasSubstr("oldest copy"))));
}

TEST_F(ChartsPull, NamesADamagedListOfRepositoriesAndShowsNoneOfIt) {
  write("helm/repositories.yaml", "repositories:\n- password: hunter2: x\n");
  const process::Result result = online("charts pull");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.out + result.err, AllOf(HasSubstr("repositories.yaml:2"), Not(HasSubstr("hunter2"))));
}

TEST_F(ChartsPull, FetchesADamagedArchiveAgain) {
  ASSERT_EQ(online("charts pull").status, 0);
  const fs::path archive = path("cache/charts") / list_files(path("cache/charts")).at(0);
  const std::string whole = read_file(archive);
  write_file(archive, whole + "x");
  EXPECT_THAT(online("charts pull").out, HasSubstr("pulled 1 now"));
  // With no digests on record, nothing vouches for either.
  fs::remove_all(path("cache/pulled"));
  write_file(archive, whole.substr(0, whole.size() / 2));
  EXPECT_THAT(online("charts pull").out, HasSubstr("pulled 2 now"));
  EXPECT_TRUE(read_file(archive) == whole);
}

TEST_F(ChartsPull, TriesAgainAfterAnOutage) {
  repository.outages = 1;
  EXPECT_EQ(online("charts pull").status, 0);
  EXPECT_EQ(repository.requests, 3);
}

TEST_F(ChartsPull, NamesThePinThatCannotBeHadAndKeepsTheRest) {
  replace("recipes/registry.yaml", "v1.2.0", "v9.0.0");
  const process::Result result = online("charts pull");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.out, AllOf(HasSubstr("registry.yaml:9: error: cannot pull certs v9.0.0"),
                                HasSubstr("1 of 2 upstream charts")));
}

TEST_F(ChartsPull, RefusesACertificateThatItDoesNotTrust) {
  const process::Result result = online("charts pull", false);
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.out, HasSubstr("certificate"));
  EXPECT_EQ(repository.requests, 0);
}

}  // namespace
}  // namespace aicr::test
