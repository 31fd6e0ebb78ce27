#include "source/vault.h"

#include "base/strlist.h"
#include "settings/secrets.h"

#include <string.h>

struct Vault {
	GHashTable *records; /* GBytes, by task */
	const Options *options;
	GHashTable *secret_places; /* within a record, counted from the element */
};

Vault *vault_new(const Options *options)
{
	Vault *vault = g_new(Vault, 1);
	vault->records = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
	vault->options = options;
	vault->secret_places = g_hash_table_new(NULL, NULL);
	return vault;
}

void vault_free(Vault *vault)
{
	if (!vault)
		return;
	g_hash_table_unref(vault->records);
	g_hash_table_unref(vault->secret_places);
	g_free(vault);
}

void vault_expect(Vault *vault, const char *const *fields)
{
	/* The first fields of a cross product are in its element too. */
	guint dimensions = vault->options->dimensions->len;
	for (size_t i = dimensions > 1 ? dimensions : 0; fields[i]; i++)
		if (secret_is_field(vault->options, fields[i]))
			g_hash_table_add(vault->secret_places, GSIZE_TO_POINTER(i + 1));
}

bool vault_expects_secrets(const Vault *vault)
{
	return vault && g_hash_table_size(vault->secret_places) > 0;
}

void vault_mask(const Vault *vault, const char *record, size_t size, bool distinct, GString *out)
{
	g_string_truncate(out, 0);
	size_t place = 0;
	for (const char *value = record; value < record + size; value += strlen(value) + 1) {
		g_autofree char *masked =
			g_hash_table_contains(vault->secret_places, GSIZE_TO_POINTER(place++))
				? secret_mask_value(value, distinct)
			: strstr(value, "://") ? secret_mask_url(value, true)
					       : g_strdup(value);
		strlist_add(out, masked);
	}
}

void vault_deposit(Vault *vault, int64_t task, GString *record, bool distinct)
{
	if (!vault_expects_secrets(vault) && !memmem(record->str, record->len, "://", strlen("://")))
		return;
	g_autoptr(GBytes) whole = g_bytes_new(record->str, record->len);
	vault_mask(vault, g_bytes_get_data(whole, NULL), record->len, distinct, record);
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
