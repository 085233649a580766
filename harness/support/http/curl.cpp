#include "harness/support/http/curl.h"

#include <dlfcn.h>

#include <csignal>

#include "harness/support/base/finding.h"

namespace aicr::http {
namespace {

template <typename Function>
void look_up(void* library, const char* name, Function& function) {
  function = library == nullptr ? nullptr : reinterpret_cast<Function>(::dlsym(library, name));
  if (function == nullptr)
    cannot_run("tool-missing", "cannot load libcurl.so.4; install it (apt-get install libcurl4)");
}

Curl load_curl() {
  void* library = ::dlopen("libcurl.so.4", RTLD_NOW);
  Curl loaded{};
  look_up(library, "curl_easy_init", loaded.easy_init);
  look_up(library, "curl_easy_setopt", loaded.set_option);
  look_up(library, "curl_easy_perform", loaded.perform);
  look_up(library, "curl_easy_getinfo", loaded.get_info);
  look_up(library, "curl_easy_strerror", loaded.describe);
  look_up(library, "curl_easy_cleanup", loaded.easy_cleanup);
  look_up(library, "curl_easy_escape", loaded.escape);
  look_up(library, "curl_slist_append", loaded.list_append);
  look_up(library, "curl_slist_free_all", loaded.list_free);
  look_up(library, "curl_url", loaded.url);
  look_up(library, "curl_url_set", loaded.url_set);
  look_up(library, "curl_url_get", loaded.url_get);
  look_up(library, "curl_url_cleanup", loaded.url_cleanup);
  look_up(library, "curl_free", loaded.free);
  decltype(&::curl_global_init) global_init = nullptr;
  look_up(library, "curl_global_init", global_init);
  global_init(CURL_GLOBAL_DEFAULT);
  // OpenSSL may write to a closed socket, and with several threads libcurl leaves that signal to its caller.
  std::signal(SIGPIPE, SIG_IGN);
  return loaded;
}

}  // namespace

const Curl& curl() {
  static const Curl loaded = load_curl();
  return loaded;
}

}  // namespace aicr::http
