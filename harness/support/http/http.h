// HTTP GET with redirects, retries and the environment's proxy.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "harness/support/base/finding.h"
#include "harness/support/base/limits.h"
#include "harness/support/base/text.h"
#include "harness/support/http/url.h"

namespace aicr::http {

struct Reply {
  Url url{};  // After redirects.
  int status = 0;
  std::multimap<std::string, std::string> headers{};  // With their names in lower case.
  std::string body{};

  std::string header(const std::string& name) const;
};

struct Patience {
  int tries = 3;
  std::chrono::milliseconds first_pause{250};
  // How long a rate limit is waited out. Most are counted by the second or by the minute.
  std::chrono::milliseconds rate_limit = std::chrono::seconds(90);
  std::chrono::seconds timeout{30};
  std::size_t most_bytes = 128 * limits::mebibyte;
  std::function<void(const std::string&)> on_wait{};  // Is told of each pause for a rate limit.
};

// The pauses between the tries of one request. Its calls return false at once if the patience is spent.
class Backoff {
 public:
  explicit Backoff(Patience patience) : patience_(std::move(patience)) {}

  bool pause_after_failure();
  // `asked` is the server's Retry-After.
  bool pause_for_rate_limit(std::string_view server, std::chrono::seconds asked = {});

 private:
  Patience patience_;
  int failures_ = 0;
  std::chrono::milliseconds waited_{0};
};

// The server cannot be reached, is down, or goes on limiting requests.
class NoAnswer : public Error {
 public:
  using Error::Error;
};

// Each of `headers` is "Name: value"; Authorization goes only to the origin of `url`. Tries again after no answer, 429
// and 5xx, and then throws NoAnswer. Throws another Error (could not run) if no further try can help.
Reply get(const Url& url, const Strings& headers, const Patience& patience);

// The hosts that bypass the proxy, for libcurl: loopback, and `no_proxy` with its "*.domain" and "host:port" as in Go.
std::string proxy_exceptions(std::string_view no_proxy, const Url& url);

}  // namespace aicr::http
