#include "http/trust.h"

enum {
	/* OpenSSL's X509_V_FLAG_PARTIAL_CHAIN: a trusted certificate need not be a root. */
	PARTIAL_CHAIN = 0x80000,
};

bool trust_load(Trust *trust, GError **error)
{
	if (trust->store)
		return true;
	trust->store = libcurl.store_new();
	libcurl.store_set_flags(trust->store, PARTIAL_CHAIN);
	if (trust->file ? libcurl.store_load(trust->store, trust->file, NULL)
			: libcurl.store_load_system(trust->store))
		return true;
	trust_clear(trust);
	return error_set(error, ERROR_INPUT, "cannot read certificates in PEM from %s",
			 trust->file ? trust->file : "the system");
}

static CURLcode lend_store(CURL *easy G_GNUC_UNUSED, void *tls, void *context)
{
	Trust *trust = context;
	if (!trust_load(trust, NULL))
		return CURLE_SSL_CACERT_BADFILE;
	libcurl.context_set_store(tls, trust->store);
	return CURLE_OK;
}

void trust_apply(Trust *trust, CURL *easy)
{
	libcurl.set(easy, CURLOPT_SSL_CTX_FUNCTION, lend_store);
	libcurl.set(easy, CURLOPT_SSL_CTX_DATA, trust);
}

void trust_clear(Trust *trust)
{
	if (trust->store)
		libcurl.store_free(g_steal_pointer(&trust->store));
}
