// libcurl, with fixed-argument forms of the variadic calls that Swift cannot import.
#pragma once
#include <curl/curl.h>

typedef size_t (*curbside_curl_receiver)(const char *bytes, size_t size, size_t count, void *context);
typedef int (*curbside_curl_watcher)(void *context, curl_off_t, curl_off_t, curl_off_t, curl_off_t);

CURLcode curbside_curl_set_number(CURL *handle, CURLoption option, long value);
/// libcurl copies the text.
CURLcode curbside_curl_set_text(CURL *handle, CURLoption option, const char *value);
/// `receive` is called with each piece of the body. `watch` is called about once a second, and stops the transfer by
/// returning anything but 0.
void curbside_curl_set_callbacks(CURL *handle, curbside_curl_receiver receive, curbside_curl_watcher watch, void *context);
/// Allows only http and https, including in redirects.
CURLcode curbside_curl_allow_only_web(CURL *handle);
long curbside_curl_status(CURL *handle);
