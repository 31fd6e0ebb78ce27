/* libcurl's errors in our words. For this folder only. */
#pragma once

#include "http/libcurl.h"

/* Whether the same request would fail in the same way. */
bool failure_would_recur(CURLcode code);

/* Whether it came from a want of descriptors, ports or threads. */
bool failure_is_lack_of_room(int os_error, const char *detail);

/* Equal failures read the same, whatever the host and the time. `os_error` may be 0, and `detail` is
 * libcurl's text. The caller frees it. */
char *failure_describe(CURLcode code, int os_error, const char *detail, bool went_to_proxy);
