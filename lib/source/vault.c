#include "source/vault.h"

#include "settings/secrets.h"

#include <string.h>

struct Vault {
	GHashTable *records; /* GBytes, by task */
};

Vault *vault_new(void)
{
	Vault *vault = g_new(Vault, 1);
	vault->records = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
	return vault;
}

void vault_free(Vault *vault)
{
	if (!vault)
		return;
	g_hash_table_unref(vault->records);
	g_free(vault);
}

void vault_deposit(Vault *vault, int64_t task, GString *record)
{
	if (!memmem(record->str, record->len, "://", strlen("://")))
		return;
	g_autoptr(GBytes) whole = g_bytes_new(record->str, record->len);
	const char *start = g_bytes_get_data(whole, NULL);
	g_string_truncate(record, 0);
	for (const char *value = start; value < start + g_bytes_get_size(whole); value += strlen(value) + 1) {
		g_autofree char *masked =
			strstr(value, "://") ? secret_mask_url(value, true) : g_strdup(value);
		g_string_append_len(record, masked, (gssize)strlen(masked) + 1);
	}
	if (memmem(record->str, record->len, SECRET_MARK, strlen(SECRET_MARK)))
		g_hash_table_insert(vault->records, GSIZE_TO_POINTER(task), g_steal_pointer(&whole));
}

const char *vault_record(const Vault *vault, int64_t task, const char *masked)
{
	GBytes *whole = vault ? g_hash_table_lookup(vault->records, GSIZE_TO_POINTER(task)) : NULL;
	return whole ? g_bytes_get_data(whole, NULL) : masked;
}

void vault_forget(Vault *vault, int64_t task)
{
	if (vault)
		g_hash_table_remove(vault->records, GSIZE_TO_POINTER(task));
}
