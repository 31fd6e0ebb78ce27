#include "dimension/where.h"

#include "dimension/records.h"

#include <string.h>

/* All the conditions on one column. */
typedef struct {
	size_t cell;
	GHashTable *wanted; /* any one of them will do; none means no demand */
	GHashTable *unwanted;
	bool wants_any;
} Sieve;

static void sieve_clear(void *context)
{
	const Sieve *sieve = context;
	g_hash_table_unref(sieve->wanted);
	g_hash_table_unref(sieve->unwanted);
}

static Sieve *sieve_for(GArray *sieves, size_t cell)
{
	for (guint i = 0; i < sieves->len; i++)
		if (g_array_index(sieves, Sieve, i).cell == cell)
			return &g_array_index(sieves, Sieve, i);
	Sieve sieve = { .cell = cell,
			.wanted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
			.unwanted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) };
	g_array_append_val(sieves, sieve);
	return &g_array_index(sieves, Sieve, sieves->len - 1);
}

static bool add_condition(GArray *sieves, const ElementList *list, const char *text, bool *names_elements,
			  GError **error)
{
	const char *equals = strchr(text, '=');
	if (!equals || equals == text)
		return error_set(error, ERROR_INPUT, "--where: \"%s\" is not of the form ATTRIBUTE=VALUE",
				 text);
	bool negated = equals[-1] == '!';
	g_autofree char *name = g_strndup(text, (size_t)(equals - text) - negated);
	size_t cell;
	if (!records_find(list, "--where", g_strstrip(name), &cell, error))
		return false;
	Sieve *sieve = sieve_for(sieves, cell);
	Span value = span_trim(span_of(equals + 1));
	g_hash_table_add(negated ? sieve->unwanted : sieve->wanted, g_strndup(value.text, value.length));
	if (cell == 0 && !negated) {
		sieve->wants_any = g_hash_table_contains(sieve->wanted, "*");
		if (names_elements)
			*names_elements = true;
	}
	return true;
}

static bool lets_through(const Sieve *sieve, const char *text)
{
	bool is_wanted = g_hash_table_size(sieve->wanted) == 0 || (sieve->wants_any && *text) ||
			 g_hash_table_contains(sieve->wanted, text);
	return is_wanted && !g_hash_table_contains(sieve->unwanted, text);
}

static bool passes(const ElementList *list, size_t row, const GArray *sieves)
{
	for (guint i = 0; i < sieves->len; i++) {
		const Sieve *sieve = &g_array_index(sieves, Sieve, i);
		if (!lets_through(sieve, records_cell(list, row, sieve->cell)))
			return false;
	}
	return true;
}

static guint hash_loosely(const void *text)
{
	guint hash = 0;
	for (const char *at = text; *at; at++)
		hash = hash * 33 + (guchar)g_ascii_tolower(*at);
	return hash;
}

static gboolean equal_loosely(const void *one, const void *other)
{
	return g_ascii_strcasecmp(one, other) == 0;
}

/* Without the quotes, or the second =, that another language would want. */
static char *bare(const char *value)
{
	value += strspn(value, "=");
	size_t length = strlen(value);
	bool is_quoted = length >= 2 && strchr("\"'", *value) && value[length - 1] == *value;
	return is_quoted ? g_strndup(value + 1, length - 2) : g_strdup(value);
}

/* A value that no row has may be rare. One that a row has in another spelling is a slip, unless a condition
 * names that too. */
static bool check_spelling(const ElementList *list, const Sieve *sieve, GHashTable *values, GError **error)
{
	size_t cell = sieve->cell;
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	for (size_t row = 0; row < records_count(list) && g_hash_table_size(seen) < g_hash_table_size(values);
	     row++)
		if (g_hash_table_contains(values, records_cell(list, row, cell)))
			g_hash_table_add(seen, (char *)records_cell(list, row, cell));
	g_autoptr(GHashTable) unseen = g_hash_table_new_full(hash_loosely, equal_loosely, g_free, NULL);
	GHashTableIter each;
	void *value;
	for (g_hash_table_iter_init(&each, values); g_hash_table_iter_next(&each, &value, NULL);)
		if (!g_hash_table_contains(seen, value))
			g_hash_table_insert(unseen, bare(value), value);
	for (size_t row = 0; row < records_count(list) && g_hash_table_size(unseen) > 0; row++) {
		const char *text = records_cell(list, row, cell), *typed = g_hash_table_lookup(unseen, text);
		if (typed && !g_hash_table_contains(sieve->wanted, text) &&
		    !g_hash_table_contains(sieve->unwanted, text))
			return error_set(error, ERROR_INPUT,
					 "--where: no row has the value %s: to match \"%s\", write just that",
					 typed, text);
	}
	return true;
}

bool *where_apply(const ElementList *list, const GPtrArray *where, bool *names_elements, GError **error)
{
	g_autoptr(GArray) sieves = g_array_new(false, false, sizeof(Sieve));
	g_array_set_clear_func(sieves, sieve_clear);
	for (guint i = 0; i < where->len; i++)
		if (!add_condition(sieves, list, where->pdata[i], names_elements, error))
			return NULL;
	for (guint i = 0; i < sieves->len; i++) {
		const Sieve *sieve = &g_array_index(sieves, Sieve, i);
		if (!check_spelling(list, sieve, sieve->wanted, error) ||
		    !check_spelling(list, sieve, sieve->unwanted, error))
			return NULL;
	}
	bool *keep = g_new(bool, records_count(list) + 1);
	for (size_t row = 0; row < records_count(list); row++)
		keep[row] = passes(list, row, sieves);
	return keep;
}
