/* libcurl, loaded when it is first needed, and the little that we use of the OpenSSL and zlib that it brings
 * along. For this folder only. */
#pragma once

#include "base/error.h"

#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>
#define ZLIB_CONST
#include <zlib.h>

// clang-format off
#define LIBCURL_FUNCTIONS(X) \
	X(curl_global_init) \
	X(curl_getdate) \
	X(curl_easy_init) \
	X(curl_easy_cleanup) \
	X(curl_easy_strerror) \
	X(curl_multi_init) \
	X(curl_multi_cleanup) \
	X(curl_multi_add_handle) \
	X(curl_multi_remove_handle) \
	X(curl_multi_socket_action) \
	X(curl_multi_info_read) \
	X(curl_share_init) \
	X(curl_share_cleanup) \
	X(inflateInit2_) \
	X(inflate) \
	X(inflateReset) \
	X(inflateEnd)
// clang-format on

typedef struct {
#define MEMBER(name) __typeof__(name) *(name);
	LIBCURL_FUNCTIONS(MEMBER)
#undef MEMBER
	/* Under their own names these are macros. */
	CURLcode (*set)(CURL *easy, CURLoption option, ...);
	CURLcode (*get)(CURL *easy, CURLINFO info, ...);
	CURLMcode (*set_multi)(CURLM *multi, CURLMoption option, ...);
	CURLSHcode (*set_share)(CURLSH *share, CURLSHoption option, ...);

	/* OpenSSL's, whose types stay opaque. */
	void *(*store_new)(void);
	void (*store_free)(void *store);
	int (*store_load)(void *store, const char *file, const char *folder);
	int (*store_load_system)(void *store);
	int (*store_set_flags)(void *store, unsigned long flags);
	void (*context_set_store)(void *context, void *store);
} Libcurl;

/* Filled in once libcurl_load has succeeded. */
extern Libcurl libcurl;

/* Does nothing the second time. The library stays until the program ends. */
bool libcurl_load(GError **error);
