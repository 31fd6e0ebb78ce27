#include "work/glossary.h"

#include "base/name.h"
#include "base/show.h"

#include <string.h>

char *name_to_variable(const char *prefix, const char *name)
{
	GString *variable = g_string_new(prefix);
	g_autofree char *valid = g_utf8_make_valid(name, -1);
	for (const char *at = valid; *at; at = g_utf8_next_char(at))
		g_string_append_c(variable, g_ascii_isalnum(*at) ? g_ascii_toupper(*at) : '_');
	return g_string_free(variable, FALSE);
}

const Term *glossary_find(const Glossary *glossary, const char *name)
{
	g_autofree char *folded = name_fold(name);
	return g_hash_table_lookup(glossary->terms, folded);
}

void glossary_add(Glossary *glossary, const Term *term)
{
	g_hash_table_insert(glossary->terms, name_fold(term->name), (gpointer)term);
}

static void field_free(gpointer data)
{
	Term *field = data;
	g_free(field->name);
	g_free(field->variable);
	g_free(field);
}

static bool has_ascii_word(const char *name)
{
	while (*name && !g_ascii_isalnum(*name))
		name++;
	return *name != '\0';
}

static void add_field(Glossary *glossary, const char *name, size_t position)
{
	Term *field = g_new0(Term, 1);
	field->name = g_strdup(name);
	field->position = position;
	/* In a table headed in another script, all names of one length would share a row of underscores. */
	if (has_ascii_word(name))
		field->variable = name_to_variable("PARTRUN_FIELD_", name);
	g_ptr_array_add(glossary->fields, field);
	if (!glossary_find(glossary, name))
		glossary_add(glossary, field);
}

static void add_element_names(Glossary *glossary)
{
	const DimensionSpec *spec = &g_array_index(glossary->scope->options->dimensions, DimensionSpec, 0);
	add_field(glossary, spec->name, 0);
	if (spec->column && !g_ascii_isdigit(spec->column[0]) && !glossary_find(glossary, spec->column))
		add_field(glossary, spec->column, 0);
}

static void add_fields(Glossary *glossary)
{
	if (!scope_is_crossed(glossary->scope))
		add_element_names(glossary);
	glossary->record_length = 1;
	for (const char *const *name = glossary->scope->fields; name && *name; name++) {
		const Term *earlier = glossary_find(glossary, *name);
		bool names_element = earlier && earlier->position == 0;
		if (**name && !names_element)
			add_field(glossary, *name, glossary->record_length);
		glossary->record_length++;
	}
}

/* Fields such as "Sales $" and "Sales %" keep their placeholders, and neither gets the variable. */
static bool check_fields_differ(const Glossary *glossary, GError **error)
{
	g_autoptr(GPtrArray) rivals = g_ptr_array_new();
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < glossary->fields->len; i++) {
		Term *field = glossary->fields->pdata[i];
		char *key = field->variable ? field->variable : field->name;
		Term *other = g_hash_table_lookup(seen, key);
		if (!other || other->position == field->position) {
			g_hash_table_insert(seen, key, field);
		} else if (glossary_find(glossary, field->name) == field) {
			g_ptr_array_add(rivals, field);
			g_ptr_array_add(rivals, other);
		} else {
			g_autofree char *first = show_excerpt(other->name);
			g_autofree char *second = show_excerpt(field->name);
			g_autofree char *shared = show_excerpt(key);
			return error_set(error, ERROR_INPUT,
					 "the fields \"%s\" and \"%s\" would both be %s: rename one", first,
					 second, shared);
		}
	}
	for (guint i = 0; i < rivals->len; i++)
		g_clear_pointer(&((Term *)rivals->pdata[i])->variable, g_free);
	return true;
}

static char *join_dimension_names(const GArray *specs)
{
	GString *names = g_string_new(NULL);
	for (guint i = 0; i < specs->len; i++)
		g_string_append_printf(names, "%s%s", i ? "\t" : "",
				       g_array_index(specs, DimensionSpec, i).name);
	return g_string_free(names, FALSE);
}

static void set_yesterday(Glossary *glossary)
{
	const char *today = glossary->scope->today;
	GDate date;
	g_date_clear(&date, 1);
	g_date_set_dmy(&date, (GDateDay)g_ascii_strtoull(today + strlen("YYYY-MM-"), NULL, 10),
		       (GDateMonth)g_ascii_strtoull(today + strlen("YYYY-"), NULL, 10),
		       (GDateYear)g_ascii_strtoull(today, NULL, 10));
	g_date_subtract_days(&date, 1);
	g_snprintf(glossary->yesterday, sizeof glossary->yesterday, "%04d-%02d-%02d", g_date_get_year(&date),
		   g_date_get_month(&date), g_date_get_day(&date));
}

Glossary *glossary_new(const Scope *scope, GError **error)
{
	g_autoptr(Glossary) glossary = g_new0(Glossary, 1);
	glossary->scope = scope;
	glossary->dimension = join_dimension_names(scope->options->dimensions);
	glossary->fields = g_ptr_array_new_with_free_func(field_free);
	glossary->terms = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	set_yesterday(glossary);
	add_fields(glossary);
	if (scope_is_by_element(scope) && !check_fields_differ(glossary, error))
		return NULL;
	return g_steal_pointer(&glossary);
}

void glossary_free(Glossary *glossary)
{
	if (!glossary)
		return;
	g_hash_table_unref(glossary->terms);
	g_ptr_array_unref(glossary->fields);
	g_free(glossary->dimension);
	g_free(glossary);
}
