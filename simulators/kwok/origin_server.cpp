#include "simulators/kwok/origin_server.h"

#include "harness/support/base/hash.h"
#include "harness/support/base/parallel.h"
#include "harness/support/cache/disk_cache.h"
#include "harness/support/http/url.h"
#include "harness/support/yaml/json.h"
#include "simulators/kwok/credentials.h"
#include "simulators/sandbox/background_server.h"

namespace aicr::kwok {
namespace {

constexpr const char* oci_manifest = "application/vnd.oci.image.manifest.v1+json";

struct Page {
  std::string content;
  std::string type = "application/octet-stream";
};

std::string archive_of(const install::ReleaseRenderer& renderer, const helm::Chart& chart) {
  const fs::path& path = renderer.library().require(chart);
  if (is_file(path)) return read_file(path, fs::file_size(path));
  return DiskCache::of_raw_output("packages").get(renderer.helm().chart_digest(path), [&] {
    const TemporaryFolder out;
    process::output_of({renderer.helm().program(),
                        {"package", "--destination", out.path(), "--", path},
                        {{"KUBECONFIG", "/dev/null"}}});
    const fs::path archive = out.path() / list_folder(out.path()).at(0);
    return read_file(archive, fs::file_size(archive));
  });
}

std::optional<http::Url> url_of(const std::string& source) {
  return http::parse_url(source.starts_with("oci://") ? "https" + source.substr(3) : source);
}

process::Command git(const fs::path& repository, Strings arguments) {
  arguments.insert(arguments.begin(), {"-c", "user.name=aicr-harness", "-c", "user.email=aicr-harness@invalid"});
  return {.program = "git",
          .arguments = std::move(arguments),
          .environment = {{"PATH", environment_variable("PATH")}, {"GIT_CONFIG_NOSYSTEM", "1"}},
          .directory = repository,
          .inherits_environment = false};
}

}  // namespace

struct OriginServer::State {
  fs::path folder;
  std::map<std::string, std::map<int, bool>> hosts{};  // With each port, and whether it has TLS.
  std::map<std::string, Page> pages{};                 // By host and path.
  std::map<std::string, Value> indexes{};              // The entries of each repository.
  std::string proxy_url{};

  httplib::Server plain{};
  std::optional<httplib::SSLServer> secure{};
  std::list<sandbox::SocketPath> socket_paths{};
  std::list<sandbox::BackgroundServer> running{};
  sandbox::Relay proxy{};

  fs::path socket(bool has_tls) const { return folder / (has_tls ? "https.sock" : "http.sock"); }

  // Returns the host and the path. What is no address stays unserved, and fails as it would anywhere.
  std::pair<std::string, std::string> add_host(const std::string& source) {
    const http::Url url = url_of(source).value_or(http::Url{.host = "invalid"});
    const bool has_tls = url.scheme == "https";
    hosts[url.host][url.port > 0 ? url.port : has_tls ? 443 : 80] = has_tls;
    return {url.host, std::string(without_suffix(url.target, "/"))};
  }

  void add_to_registry(const std::string& repository, const helm::Chart& chart, const std::string& archive) {
    const auto add_blob = [&](const std::string& content, const char* type) {
      pages[repository + "/blobs/sha256:" + sha256_hex(content)] = {content};
      return Value::map(
          {{"mediaType", type}, {"digest", "sha256:" + sha256_hex(content)}, {"size", Value::count(content.size())}});
    };
    const std::string config =
        yaml::to_json(Value::map({{"apiVersion", "v2"}, {"name", chart.name}, {"version", chart.version}}));
    const std::string manifest = yaml::to_json(Value::map(
        {{"schemaVersion", Value::integer(2)},
         {"mediaType", oci_manifest},
         {"config", add_blob(config, "application/vnd.cncf.helm.config.v1+json")},
         {"layers", Value::list({add_blob(archive, "application/vnd.cncf.helm.chart.content.v1.tar+gzip")})}}));
    const std::string tag = replace_all(chart.version, "+", "_");
    for (const std::string& name : {tag, "sha256:" + sha256_hex(manifest)})
      pages[repository + "/manifests/" + name] = {manifest, oci_manifest};
    Value& tags = indexes[repository] = indexes[repository].with(tag, tag);
    pages[repository + "/tags/list"] = {yaml::to_json(Value::map({{"tags", Value::strings(tags.keys())}})),
                                        "application/json"};
  }

  void add_to_index(const std::string& repository, const helm::Chart& chart, const std::string& archive) {
    const std::string file = fmt::format("{}-{}.tgz", chart.name, chart.version);
    pages[repository + "/" + file] = {archive};
    Value& entries = indexes[repository];
    Values versions = entries[chart.name].items();
    versions.push_back(Value::map({{"apiVersion", "v2"},
                                   {"name", chart.name},
                                   {"version", chart.version},
                                   {"digest", sha256_hex(archive)},
                                   {"urls", Value::strings({file})}}));
    entries = entries.with(chart.name, Value::list(std::move(versions)));
    pages[repository + "/index.yaml"] = {yaml::to_json(Value::map({{"apiVersion", "v1"}, {"entries", entries}}))};
  }

  void add_chart(const helm::Chart& chart, const std::string& archive) {
    const auto [host, path] = add_host(chart.source);
    if (!chart.source.starts_with("oci://")) return add_to_index(host + path, chart, archive);
    pages[host + "/v2/"] = {"{}", "application/json"};
    add_to_registry(fmt::format("{}/v2{}/{}", host, path, chart.name), chart, archive);
  }

  // Git's smart protocol, which git itself speaks.
  Page upload_pack(const httplib::Request& request) const {
    const bool is_opening = request.method == "GET";
    process::Command command =
        git(folder / "git", {"-c", "uploadpack.allowAnySHA1InWant=true", "upload-pack", "--stateless-rpc", "."});
    if (is_opening) command.arguments.emplace_back("--advertise-refs");
    command.input = request.body;
    return {(is_opening ? "001e# service=git-upload-pack\n0000" : "") + process::run(command).out,
            is_opening ? "application/x-git-upload-pack-advertisement" : "application/x-git-upload-pack-result"};
  }

  void answer(const httplib::Request& request, httplib::Response& response) const {
    // A proxy's client sends the whole URL.
    const std::string path = http::parse_url(request.path).value_or(http::Url{.target = request.path}).target;
    const auto found = pages.find(split(request.get_header_value("Host"), ':').front() + path);
    const bool is_for_git =
        (path.ends_with("/info/refs") || path.ends_with("/git-upload-pack")) && is_folder(folder / "git");
    response.status = found != pages.end() || is_for_git ? 200 : 404;
    if (response.status != 200) return;
    const Page page = is_for_git ? upload_pack(request) : found->second;
    if (page.type == oci_manifest) response.set_header("Docker-Content-Digest", "sha256:" + sha256_hex(page.content));
    response.set_content(page.content, page.type);
  }

  void listen(httplib::Server& server, const fs::path& file) {
    const auto handler = [this](const httplib::Request& request, httplib::Response& response) {
      try {
        answer(request, response);
      } catch (const Interrupted&) {
        response.status = 503;
      }
    };
    server.Get(".*", handler).Post(".*", handler).set_address_family(AF_UNIX);
    // A connection that is kept would hold one of its few threads.
    server.set_keep_alive_max_count(1);
    if (!server.bind_to_port(socket_paths.emplace_back(file).path(), 1))
      cannot_run("tool-failed", fmt::format("cannot serve charts in {}; check its free space", folder.string()));
    running.emplace_back(server);
  }

  // Any user can reach its port, and charts may be private, so it asks for a password.
  void start_proxy() {
    const std::string password = random_token();
    const std::string header = httplib::make_basic_authentication_header("harness", password).second;
    Descriptor bound = sandbox::bound_to(sandbox::tcp_socket(), "127.0.0.1", 0);
    proxy_url = fmt::format("http://harness:{}@127.0.0.1:{}", password, sandbox::port_of(bound));
    proxy.proxy(std::move(bound), [this, header](const std::string& head) {
      return contains(head, header) ? sandbox::connected_to(socket(head.starts_with("CONNECT "))) : Descriptor();
    });
  }
};

OriginServer::OriginServer(const fs::path& folder, const install::ReleaseRenderer& renderer,
                           const std::vector<const bundle::Plan*>& plans, const Strings& git_urls)
    : state_(new State{folder}) {
  std::vector<helm::Chart> charts;
  std::set<std::string> seen;
  for (const bundle::Plan* plan : plans) {
    for (const bundle::Release* release : plan->releases) {
      const helm::Chart chart = helm::Chart::of(release->component->ref);
      if (release->is_upstream() && seen.insert(chart.source + chart.str()).second) charts.push_back(chart);
    }
  }
  const Strings archives = parallel_map(charts, [&](const helm::Chart& chart) { return archive_of(renderer, chart); });
  for (std::size_t i = 0; i < charts.size(); ++i) state_->add_chart(charts[i], archives[i]);
  for (const std::string& url : git_urls) state_->add_host(url);

  Strings hosts;
  for (const auto& each : state_->hosts) hosts.push_back(each.first);
  const KeyPair keys = self_signed_for(hosts);
  write_file(certificate(), keys.certificate);
  write_file(folder / "key.pem", keys.private_key);
  state_->listen(state_->secure.emplace(certificate().c_str(), (folder / "key.pem").c_str()), state_->socket(true));
  state_->listen(state_->plain, state_->socket(false));
  state_->start_proxy();
}

OriginServer::~OriginServer() = default;

fs::path OriginServer::certificate() const { return state_->folder / "certificate.pem"; }

bool OriginServer::has_loopback_host() const {
  return std::ranges::any_of(state_->hosts,
                             [](const auto& each) { return http::Url{.host = each.first}.is_loopback(); });
}

std::string OriginServer::commit(const bundle::Files& files) const {
  const fs::path repository = state_->folder / "git";
  fs::create_directories(repository);
  process::output_of(git(repository, {"init", "--quiet", "--initial-branch=main"}));
  process::output_of(git(repository, {"rm", "-rq", "--ignore-unmatch", "."}));
  for (const bundle::File& file : files) {
    if (!stays_inside(file.path) || file.path.starts_with(".git/"))
      order::not_understood(file.path, "lies outside the bundle");
    write_file(repository / file.path, file.text(), file.access);
  }
  process::output_of(git(repository, {"add", "--all", "--force"}));
  process::output_of(git(repository, {"commit", "--quiet", "--allow-empty", "--message=The bundle"}));
  return std::string(trim(process::output_of(git(repository, {"rev-parse", "HEAD"}))));
}

std::optional<sandbox::Destination> OriginServer::destination_of(const std::string& host) const {
  if (!state_->hosts.contains(host)) return std::nullopt;
  sandbox::Destination destination{"127.79.0.1", {}};
  for (const auto& [port, has_tls] : state_->hosts.at(host))
    destination.ports[port] = [socket = state_->socket(has_tls)] { return sandbox::connected_to(socket); };
  return destination;
}

process::Command OriginServer::through(process::Command command) const {
  for (const char* name : {"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"})
    command.environment[name] = state_->proxy_url;
  for (const char* name : {"NO_PROXY", "no_proxy"}) command.environment[name] = "127.0.0.1";
  command.environment["SSL_CERT_FILE"] = certificate();
  // The user's logins are not for this server.
  command.environment["DOCKER_CONFIG"] = state_->folder;
  return command;
}

}  // namespace aicr::kwok
