/* The parameters that a process declares, and a call's values fitted to them. */
#pragma once

#include "tm1/session.h"
#include "tm1/tm1.h"

/* "process NAME" or "chore NAME", which the caller frees. */
char *call_title(const Tm1Call *call);
/* Where the call's process or chore is asked for, and where it is started. The caller frees them. */
char *call_signature_path(const Tm1Call *call);
char *call_execute_path(const Tm1Call *call);

/* The server's list of parameters, from the answer to call_signature_path. `title` is call_title's. */
json_t *signature_read(const Reply *reply, const char *instance, const char *title, GError **error);
bool signature_has(const json_t *signature, const char *name);

/* The body of the request that starts the call, which the caller frees. Without `with_values` only the names
 * are checked. No error quotes a value. */
char *signature_fill(const json_t *signature, const Tm1Call *call, bool with_values, GError **error);
