/* The certificates that a client trusts. They are read once, for its first TLS connection: left to itself,
 * libcurl reads them for each one. For this folder only. */
#pragma once

#include "http/libcurl.h"

typedef struct {
	const char *file; /* in place of the system's, or NULL */
	void *store;
} Trust;

/* Reads them now, unless that is done. A file without a certificate is an ERROR_INPUT. */
bool trust_load(Trust *trust, GError **error);
/* Makes the handle check servers against them. */
void trust_apply(Trust *trust, CURL *easy);
void trust_clear(Trust *trust);
