/* Where a TM1 server is, and how to log in to it. */
#pragma once

#include "settings/options.h"

typedef struct {
	char *name;
	char *origin;        /* FILE:LINE of its description */
	char *root;          /* a URL that ends in /api/v1, and holds no credentials */
	char *authorization; /* the header's value, which is never to be shown or stored */
	char *label;         /* of the session, for the server's administrators */
	bool verify;
	char *cacert; /* these two may be NULL */
	char *cert;
} Instance;

/* Reads its description, and its password. Whatever is wrong with them is an ERROR_INPUT. */
Instance *instance_load(const Options *options, const char *name, GError **error);
/* Accepts NULL. */
void instance_free(Instance *instance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Instance, instance_free)
