#include "http/libcurl.h"

#include <dlfcn.h>
#include <stddef.h>

Libcurl libcurl;

static const struct {
	const char *name;
	size_t offset;
} symbols[] = { { "curl_easy_setopt", offsetof(Libcurl, set) },
		{ "curl_easy_getinfo", offsetof(Libcurl, get) },
		{ "curl_multi_setopt", offsetof(Libcurl, set_multi) },
		{ "curl_share_setopt", offsetof(Libcurl, set_share) },
		{ "X509_STORE_new", offsetof(Libcurl, store_new) },
		{ "X509_STORE_free", offsetof(Libcurl, store_free) },
		{ "X509_STORE_load_locations", offsetof(Libcurl, store_load) },
		{ "X509_STORE_set_default_paths", offsetof(Libcurl, store_load_system) },
		{ "X509_STORE_set_flags", offsetof(Libcurl, store_set_flags) },
		{ "SSL_CTX_set1_cert_store", offsetof(Libcurl, context_set_store) },
#define SYMBOL(name) { #name, offsetof(Libcurl, name) },
		LIBCURL_FUNCTIONS(SYMBOL)
#undef SYMBOL
};

bool libcurl_load(GError **error)
{
	static bool loaded;
	if (loaded)
		return true;
	void *library = dlopen("libcurl.so.4", RTLD_LAZY);
	if (!library)
		return error_set(error, ERROR_SYSTEM, "requests need libcurl: %s", dlerror());
	for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++)
		if (!(G_STRUCT_MEMBER(void *, &libcurl, symbols[i].offset) = dlsym(library, symbols[i].name)))
			return error_set(error, ERROR_SYSTEM,
					 "requests need a libcurl that is built with OpenSSL and zlib: %s",
					 dlerror());
	CURLcode code = libcurl.curl_global_init(CURL_GLOBAL_DEFAULT);
	loaded = code == CURLE_OK;
	return loaded ||
	       error_set(error, ERROR_SYSTEM, "cannot start libcurl: %s", libcurl.curl_easy_strerror(code));
}
