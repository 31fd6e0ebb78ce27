/* Loads dimensions from text: a spec's command is what the command prints. */
#pragma once

#include "dimension/dimension.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(G_GNUC_UNUSED void **state)

typedef struct {
	DimensionSpec spec;
	const char *where; /* conditions, separated by & */
} Case;

static inline GBytes *print_script(const char *script, G_GNUC_UNUSED void *context,
				   G_GNUC_UNUSED GError **error)
{
	return g_bytes_new(script, strlen(script));
}

/* Fills in what the cases leave out, and loads them as one cross product. */
static inline ElementList *load(const Case *cases, size_t count, GError **error)
{
	g_autofree DimensionSpec *specs = g_new(DimensionSpec, count);
	for (size_t i = 0; i < count; i++) {
		specs[i] = cases[i].spec;
		specs[i].name = specs[i].name ? specs[i].name : "Region";
		specs[i].min_elements = specs[i].min_elements ? specs[i].min_elements : -1;
		specs[i].where = g_ptr_array_new_with_free_func(g_free);
		g_auto(GStrv) conditions = g_strsplit(cases[i].where ? cases[i].where : "", "&", -1);
		for (char **condition = conditions; *condition; condition++)
			g_ptr_array_add(specs[i].where, g_strdup(*condition));
	}
	ElementList *list =
		dimension_load(specs, count, 1, &(Providers){ .run_command = print_script }, error);
	for (size_t i = 0; i < count; i++)
		g_ptr_array_unref(specs[i].where);
	return list;
}

/* `expected` is the result, or else ! and a part of the error. */
static inline void assert_outcome(const char *result, const GError *error, const char *expected)
{
	if (error ? *expected != '!' || !strstr(error->message, expected + 1) : strcmp(result, expected) != 0)
		fail_msg("expected %s, got %s", expected, error ? error->message : result);
	assert_true(!error || error->code == ERROR_INPUT);
}

static inline void check_product(const Case *cases, size_t count, const char *expected)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(ElementList) list = load(cases, count, &error);
	g_autoptr(GString) result = g_string_new(NULL);
	for (size_t i = 0; list && i < element_list_count(list); i++)
		g_string_append_printf(result, "%s|", element_list_record(list, i, NULL));
	assert_outcome(result->str, error, expected);
}

#define CHECK(expected, where, ...) check_product(&(Case){ { __VA_ARGS__ }, where }, 1, expected)
#define CSV(text) .format = FORMAT_CSV, .command = (text)
