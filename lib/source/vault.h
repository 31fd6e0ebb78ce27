/* Under `http` an element may be a URL with a credential in it. The manifest, and so the state, gets it
 * masked, and the vault keeps what it was in memory until its task is over. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct Vault Vault;

Vault *vault_new(void);
/* Accepts NULL. */
void vault_free(Vault *vault);

/* Masks the record's URLs in place. */
void vault_deposit(Vault *vault, int64_t task, GString *record);
/* The task's record as it was, or else `masked`. Accepts NULL. */
const char *vault_record(const Vault *vault, int64_t task, const char *masked);
/* Accepts NULL. */
void vault_forget(Vault *vault, int64_t task);
