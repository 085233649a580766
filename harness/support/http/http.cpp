#include "harness/support/http/http.h"

#include <algorithm>
#include <memory>

#include "harness/support/base/files.h"
#include "harness/support/base/wording.h"
#include "harness/support/http/curl.h"
#include "harness/support/process/interrupt.h"

namespace aicr::http {
namespace {

constexpr long most_redirects = 10;
constexpr std::chrono::milliseconds longest_pause = std::chrono::seconds(15);
constexpr std::int64_t seconds_a_day = 86400;
constexpr long timeouts_per_reply = 10;  // A server that drips bytes must not hold a run for ever.

struct Body {
  std::string& bytes;
  std::size_t limit;
};

std::size_t on_body(const char* bytes, std::size_t /*one*/, std::size_t size, void* target) {
  const Body& body = *static_cast<Body*>(target);
  body.bytes.append(bytes, size);
  return body.bytes.size() <= body.limit ? size : 0;
}

std::size_t on_header(const char* bytes, std::size_t /*one*/, std::size_t size, void* reply) {
  auto& headers = static_cast<Reply*>(reply)->headers;
  const std::string_view line(bytes, size);
  if (line.starts_with("HTTP/")) {
    headers.clear();  // They were those of a redirect or a proxy.
  } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
    headers.emplace(lower(line.substr(0, colon)), trim(line.substr(colon + 1)));
  }
  return size;
}

int on_progress(void*, curl_off_t, curl_off_t, curl_off_t, curl_off_t) { return process::interrupted() ? 1 : 0; }

// libcurl reads the other proxy variables itself.
void apply_environment(CURL* request, const Url& url) {
  const auto set = curl().set_option;
  const auto set_from = [&](CURLoption option, const char* variable) {
    if (const std::string value = environment_variable(variable); !value.empty()) set(request, option, value.c_str());
  };
  set_from(CURLOPT_CAINFO, "SSL_CERT_FILE");
  set_from(CURLOPT_CAPATH, "SSL_CERT_DIR");
  if (url.scheme == "http" && environment_variable("http_proxy").empty()) set_from(CURLOPT_PROXY, "HTTP_PROXY");
  std::string no_proxy = environment_variable("no_proxy");
  if (no_proxy.empty()) no_proxy = environment_variable("NO_PROXY");
  set(request, CURLOPT_NOPROXY, proxy_exceptions(no_proxy, url).c_str());
}

// Empty if another try may help.
std::string lasting_fault(CURLcode code, std::size_t most_bytes) {
  switch (code) {
    case CURLE_WRITE_ERROR: return fmt::format("sends over {} MiB; check the address", most_bytes / limits::mebibyte);
    case CURLE_TOO_MANY_REDIRECTS: return "redirects without end; check the address";
    case CURLE_UNSUPPORTED_PROTOCOL:
      return "does not speak HTTP, or redirects to what is not a safe address; check the source";
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
      return "has a certificate that is not trusted; if a private authority signed it, name that in SSL_CERT_FILE";
    default: return "";
  }
}

// With status 0 and the reason as its body if there is no whole answer.
Reply get_once(const Url& url, const Strings& headers, const Patience& patience) {
  const std::unique_ptr<CURL, void (*)(CURL*)> request(curl().easy_init(), curl().easy_cleanup);
  const auto set = [&](CURLoption option, auto value) { curl().set_option(request.get(), option, value); };
  const long timeout = patience.timeout.count();
  Reply reply;
  set(CURLOPT_URL, fmt::format("{}://{}{}:{}{}", url.scheme, url.credentials, url.host, url.port, url.target).c_str());
  set(CURLOPT_USERAGENT, "aicr-harness");
  set(CURLOPT_ACCEPT_ENCODING, "");
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, most_redirects);
  set(CURLOPT_REDIR_PROTOCOLS_STR, url.scheme == "https" ? "https" : "http,https");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, timeout);
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_LOW_SPEED_TIME, timeout);
  set(CURLOPT_TIMEOUT, timeouts_per_reply * timeout);
  set(CURLOPT_WRITEFUNCTION, on_body);
  Body body{reply.body, patience.most_bytes};
  set(CURLOPT_WRITEDATA, &body);
  set(CURLOPT_HEADERFUNCTION, on_header);
  set(CURLOPT_HEADERDATA, &reply);
  set(CURLOPT_XFERINFOFUNCTION, on_progress);
  set(CURLOPT_NOPROGRESS, 0L);
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> lines(nullptr, curl().list_free);
  for (const std::string& header : headers)
    lines.reset(curl().list_append(lines.release(), header.substr(0, header.find_first_of("\r\n")).c_str()));
  set(CURLOPT_HTTPHEADER, lines.get());
  apply_environment(request.get(), url);

  const CURLcode code = curl().perform(request.get());
  process::throw_if_interrupted();
  if (const std::string fault = lasting_fault(code, patience.most_bytes); !fault.empty())
    cannot_run("lookup-failed", fmt::format("{} {}", url.str(), fault));
  if (code != CURLE_OK) return {.url = url, .body = fmt::format("no answer ({})", curl().describe(code))};
  long status = 0;
  const char* last_url = "";
  curl().get_info(request.get(), CURLINFO_RESPONSE_CODE, &status);
  curl().get_info(request.get(), CURLINFO_EFFECTIVE_URL, &last_url);
  reply.status = static_cast<int>(status);
  reply.url = follow(url, last_url);
  return reply;
}

}  // namespace

std::string proxy_exceptions(std::string_view no_proxy, const Url& url) {
  Strings hosts{"localhost", "127.0.0.1", "127.0.0.0/8", "::1"};
  for (const std::string& word : split_words(replace_all(no_proxy, ",", " "))) {
    if (word == "*") return word;
    hosts.emplace_back(without_prefix(without_suffix(word, fmt::format(":{}", url.port)), "*"));
  }
  return join(hosts, ",");
}

std::string Reply::header(const std::string& name) const {
  Strings values;
  for (auto [at, end] = headers.equal_range(name); at != end; ++at) values.push_back(at->second);
  return join(values, ", ");
}

bool Backoff::pause_after_failure() {
  if (++failures_ >= patience_.tries) return false;
  process::pause_for(patience_.first_pause * failures_ * failures_);
  return true;
}

bool Backoff::pause_for_rate_limit(std::string_view server, std::chrono::seconds asked) {
  const std::chrono::milliseconds left = patience_.rate_limit - waited_;
  if (left.count() <= 0 || asked > left) return false;
  const std::chrono::milliseconds doubling = std::max(4 * patience_.first_pause, waited_);
  const std::chrono::milliseconds pause =
      std::max<std::chrono::milliseconds>(std::min({doubling, longest_pause, left}), asked);
  if (patience_.on_wait) {
    patience_.on_wait(fmt::format("{} limits its requests; waiting {} s", server,
                                  std::chrono::ceil<std::chrono::seconds>(pause).count()));
  }
  process::pause_for(pause);
  waited_ += pause;
  return true;
}

Reply get(const Url& url, const Strings& headers, const Patience& patience) {
  Backoff backoff(patience);
  for (std::size_t tried = 1;; ++tried) {
    Reply reply = get_once(url, headers, patience);
    if (reply.status != 0 && reply.status != 429 && reply.status < 500) return reply;
    const std::chrono::seconds asked(
        std::clamp<std::int64_t>(parse_integer(reply.header("retry-after")).value_or(0), 0, seconds_a_day));
    const bool is_limited = reply.status == 429 || asked.count() > 0;
    if (is_limited ? backoff.pause_for_rate_limit(url.origin(), asked) : backoff.pause_after_failure()) continue;

    const std::string answer = reply.status == 0 ? reply.body : fmt::format("HTTP {}", reply.status);
    const char* advice = is_limited ? "try again later" : "check the network and any proxy";
    throw NoAnswer(Error::Kind::could_not_run,
                   {{.code = "lookup-failed",
                     .message = fmt::format("{} gave {} in {}", url.str(), answer, count_of(tried, "try")),
                     .advice = fmt::format("{}, or use saved files with --index", advice)}});
  }
}

}  // namespace aicr::http
