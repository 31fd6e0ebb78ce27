/* Under `http` an element may be a URL with a credential in it, and an attribute may be one. The manifest,
 * and so the state, gets it masked, and the vault keeps what it was in memory until its task is over. */
#pragma once

#include "settings/options.h"

typedef struct Vault Vault;

Vault *vault_new(const Options *options);
/* Accepts NULL. */
void vault_free(Vault *vault);

/* Names the fields of the records to come. */
void vault_expect(Vault *vault, const char *const *fields);
/* Masks the record in place. If it has namesakes, a digest of each secret attribute keeps it apart from them.
 */
void vault_deposit(Vault *vault, int64_t task, GString *record, bool has_namesakes);
/* The task's record as it was, or else `masked`. Accepts NULL. */
const char *vault_record(const Vault *vault, int64_t task, const char *masked);
/* Accepts NULL. */
void vault_forget(Vault *vault, int64_t task);
