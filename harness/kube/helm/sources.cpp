#include "harness/kube/helm/sources.h"

#include <set>

#include "harness/kube/helm/logins.h"
#include "harness/support/base/hash.h"
#include "harness/support/base/memo.h"
#include "harness/support/cache/disk_cache.h"
#include "harness/support/http/headers.h"
#include "harness/support/yaml/json.h"
#include "harness/support/yaml/reader.h"

namespace aicr::helm {
namespace {

using http::parameter_of;
using http::Patience;
using http::Reply;
using http::Url;

constexpr std::size_t most_pages = 1000;
constexpr std::size_t tags_a_page = 1000;  // The most that ECR allows.

Url url_of(const std::string& text) {
  const std::optional<Url> url = http::parse_url(text);
  if (!url) cannot_run("lookup-failed", fmt::format("'{}' is not an address; give an https:// or oci:// source", text));
  return *url;
}

void require_success(const Reply& reply) {
  if (reply.status == 200) return;
  const bool is_private = reply.status == 401 || reply.status == 403;
  cannot_run("lookup-failed",
             fmt::format(
                 "{} gave HTTP {}; {}", reply.url.str(), reply.status,
                 is_private ? "log in with `helm repo add` or `helm registry login`, or save its answer and use --index"
                            : "check the address"));
}

// What a server gets wrong is not the user's bad input.
template <typename Read>
auto read_reply(const Reply& reply, const Read& read) {
  require_success(reply);
  try {
    return read(make_source(reply.url.str(), reply.body));
  } catch (const Error& error) {
    cannot_run("lookup-failed",
               fmt::format("the answer of {} cannot be read: {}", error.finding().where.str(), error.what()));
  }
}

Value read_json(const SourcePtr& source) { return yaml::read_json(source->text, {source}); }

// One repository of a registry. It logs in once it is asked to.
class Registry {
 public:
  Registry(const std::string& repository, Patience patience) : patience_(std::move(patience)) {
    const std::size_t slash = repository.find('/');
    const std::string host = repository.substr(0, slash);
    name_ = repository.substr(slash + 1);
    const std::string rest = fmt::format("://{}/v2/{}/", host == "docker.io" ? "registry-1.docker.io" : host, name_);
    // As for Docker, a registry on this machine needs no certificate.
    root_ = url_of((url_of("https" + rest).is_loopback() ? "http" : "https") + rest);
  }

  Url url(const std::string& path) const { return http::follow(root_, path); }

  Reply get(const Url& address, const Strings& headers = {}) {
    Reply reply = get_as_authorized(address, headers);
    if (reply.status != 401) return reply;
    authorizations_[reply.url.origin()] = authorization_after(reply);
    return get_as_authorized(reply.url, headers);
  }

 private:
  Reply get_as_authorized(const Url& address, Strings headers) {
    append(headers, authorizations_[address.origin()]);
    return http::get(address, headers, patience_);
  }

  Strings authorization_after(const Reply& refusal) const {
    const std::string login = registry_login(std::string(after_last(refusal.url.origin(), '/')));
    Strings basic;
    if (!login.empty()) basic.push_back("Authorization: Basic " + login);
    if (!contains(lower(refusal.header("www-authenticate")), "bearer ")) return basic;

    Reply granted = http::get(token_url(refusal), basic, patience_);
    // A login that has expired does not shut out what is public.
    if (granted.status != 200 && !basic.empty()) granted = http::get(token_url(refusal), {}, patience_);
    const Value answer = read_reply(granted, read_json);
    return {"Authorization: Bearer " + answer["token"].or_absent().or_else(answer["access_token"]).text()};
  }

  Url token_url(const Reply& refusal) const {
    const std::string challenge = refusal.header("www-authenticate");
    Url realm = http::follow(refusal.url, parameter_of(challenge, "realm"));
    const std::string scope = parameter_of(challenge, "scope");
    realm.target += fmt::format("{}scope={}", contains(realm.target, "?") ? '&' : '?',
                                http::encode_query_value(scope.empty() ? "repository:" + name_ + ":pull" : scope));
    if (const std::string service = parameter_of(challenge, "service"); !service.empty())
      realm.target += "&service=" + http::encode_query_value(service);
    return realm;
  }

  Patience patience_;
  std::string name_;
  Url root_;
  std::map<std::string, Strings> authorizations_;  // By origin.
};

Reply get_index(const std::string& source, const Patience& patience) {
  Url url = index_url(source);
  const Value added = added_repository(source);
  if (const std::string& user = added["username"].spelling(); !user.empty()) {
    url.credentials =
        fmt::format("{}:{}@", http::encode_query_value(user), http::encode_query_value(added["password"].spelling()));
  }
  return http::get(url, {}, patience);
}

// A copy is at hand, so a source that is away must not hold up the run.
Patience brief_patience() {
  return {.tries = 1, .rate_limit = std::chrono::seconds(8), .timeout = std::chrono::seconds(5)};
}

std::string release_key(const std::string& chart, const std::string& version) {
  return fmt::format("{} {}", chart, without_prefix(version, "v"));
}

Value digests_in_index(const std::string& source) {
  const Reply reply = get_index(source, brief_patience());
  if (reply.status == 404) return {};
  require_success(reply);
  // An index may have megabytes, and seldom changes.
  return yaml::read_json(DiskCache("indexes").get(sha256_hex(reply.body), [&] {
    const Value charts = read_reply(reply, read_index);
    Entries digests;
    for (const Entry& chart : charts.entries()) {
      for (const Value& release : chart.value.items())
        digests.push_back({release_key(chart.key, release["version"].spelling()), release["digest"].spelling()});
    }
    return yaml::to_json(Value::map(std::move(digests)));
  }));
}

Value digest_in_registry(const std::string& repository, const std::string& tag) {
  Registry registry(repository, brief_patience());
  const Reply reply = registry.get(registry.url("manifests/" + http::encode_query_value(tag)),
                                   {"Accept: application/vnd.oci.image.manifest.v1+json"});
  if (reply.status == 404) return {};
  const Value manifest = read_reply(reply, read_json);
  for (const Value& layer : manifest["layers"].items()) {
    if (contains(layer["mediaType"].text(), "helm.chart.content")) return layer["digest"];
  }
  return "";
}

}  // namespace

Url index_url(const std::string& source) {
  Url url = url_of(source);
  const std::size_t query = std::min(url.target.find('?'), url.target.size());
  url.target =
      fmt::format("{}/index.yaml{}", without_suffix(url.target.substr(0, query), "/"), url.target.substr(query));
  return url;
}

Value read_index(const SourcePtr& source) {
  Findings repeats;
  const Values documents = trim(source->text).starts_with("{\"")
                               ? Values{read_json(source)}
                               : yaml::read_documents(source, {.repeated_keys = &repeats});
  if (documents.empty() || !documents.front()["entries"].is_map())
    fail("bad-index", {source, 1},
         "this is not a Helm index, as it has no map of 'entries'; name a repository's index.yaml");
  for (const Entry& chart : documents.front()["entries"].entries()) {
    if (!chart.value.is_list() && !chart.value.is_nothing())
      fail("bad-index", chart.where,
           fmt::format("'{}' holds {}; an index has a list of releases here", chart.key, describe(chart.value.kind())));
  }
  return documents.front()["entries"];
}

Strings read_tags(const SourcePtr& source) {
  const Value document = read_json(source);
  // skopeo writes "Tags", and a registry with none may write null.
  const Value tags = document["tags"].or_else(document["Tags"]);
  if (!tags.is_list() && tags.kind() != yaml::Kind::null)
    fail("bad-index", {source, 1}, R"(this is not a tag list; it should read {"tags": [...]})");
  return tags.item_texts();
}

Index fetch_index(const std::string& source, const Patience& patience) {
  const Reply reply = get_index(source, patience);
  return {reply.body, read_reply(reply, read_index)};
}

Strings fetch_tags(const std::string& repository, const Patience& patience) {
  Registry registry(repository, patience);
  // Without a size, some registries give small pages, and then limit the many requests.
  const std::string first = fmt::format("tags/list?n={}", tags_a_page);
  Url page = registry.url(first);
  Strings tags;
  for (std::set<std::string> visited; visited.insert(page.str()).second && visited.size() <= most_pages;) {
    Reply reply = registry.get(page);
    const bool refuses_size = reply.status == 400 && visited.size() == 1;
    if (refuses_size) reply = registry.get(registry.url("tags/list"));
    if (reply.status == 404 && visited.size() == 1) return {};
    const Strings more = read_reply(reply, read_tags);
    if (!more.empty() && more == tags) return tags;  // This one gives all of them, whatever it is asked.
    append(tags, more);

    const std::string link = http::next_link(reply.header("link"));
    if (link.empty() && more.size() != tags_a_page) return tags;
    // A registry need not link a full page to the next.
    page = link.empty() ? registry.url(first + "&last=" + http::encode_query_value(more.back()))
                        : http::follow(reply.url, link);
  }
  cannot_run("lookup-failed", fmt::format("the pages of {} do not end; save its tags and use --index", page.str()));
}

std::optional<std::string> published_digest(const std::string& source, const std::string& chart,
                                            const std::string& version) {
  static Memo<std::string, Value> answers;
  const std::string address(without_suffix(source, "/"));
  Value digest;
  if (address.starts_with("oci://")) {
    const std::string repository = fmt::format("{}/{}", without_prefix(address, "oci://"), chart);
    const std::string tag = replace_all(version, "+", "_");
    digest = answers.get(repository + ":" + tag, [&] { return digest_in_registry(repository, tag); });
  } else {
    digest = answers.get(address, [&] { return digests_in_index(address); })[release_key(chart, version)];
  }
  if (!digest.exists()) return std::nullopt;
  return lower(after_last(digest.text(), ':'));
}

}  // namespace aicr::helm
