// libcurl, loaded on first use: linking it, and the libraries that it needs, would slow the start of every command.
#pragma once

#include <curl/curl.h>

namespace aicr::http {

struct Curl {
  decltype(&::curl_easy_init) easy_init;
  decltype(&::curl_easy_setopt) set_option;
  decltype(&::curl_easy_perform) perform;
  decltype(&::curl_easy_getinfo) get_info;
  decltype(&::curl_easy_strerror) describe;
  decltype(&::curl_easy_cleanup) easy_cleanup;
  decltype(&::curl_easy_escape) escape;
  decltype(&::curl_slist_append) list_append;
  decltype(&::curl_slist_free_all) list_free;
  decltype(&::curl_url) url;
  decltype(&::curl_url_set) url_set;
  decltype(&::curl_url_get) url_get;
  decltype(&::curl_url_cleanup) url_cleanup;
  decltype(&::curl_free) free;
};

// Throws Error (could not run) if the library is not installed.
const Curl& curl();

}  // namespace aicr::http
