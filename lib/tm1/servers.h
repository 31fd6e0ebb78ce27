/* What the blocking calls and the executor share of a Tm1. */
#pragma once

#include "tm1/signature.h"

typedef struct {
	Session *session;
	GHashTable *signatures; /* by call_title; it owns both */
} Server;

/* The instance's server, with its session on that loop. */
Server *tm1_server(Tm1 *tm1, const char *instance, Loop *loop, int64_t login_patience_us, GError **error);
/* Takes every session off its loop. */
void tm1_detach(Tm1 *tm1);
