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
/* Whether one of them is a credential. Accepts NULL. */
bool vault_expects_secrets(const Vault *vault);
/* Sets `out` to the record masked. If it is to be `distinct`, each secret attribute leaves a digest. */
void vault_mask(const Vault *vault, const char *record, size_t size, bool distinct, GString *out);
/* Does that in place, and keeps what it was. */
void vault_deposit(Vault *vault, int64_t task, GString *record, bool distinct);
/* The task's record as it was, or else `masked`. Accepts NULL. */
const char *vault_record(const Vault *vault, int64_t task, const char *masked);
/* Accepts NULL. */
void vault_forget(Vault *vault, int64_t task);
