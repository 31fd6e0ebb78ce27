/* The saved form is a series of NUL-terminated strings: the signature, then NAME, VALUE and ORIGIN for each
 * assignment that holds, defaults included. Values stand as users write them, so the form depends on neither
 * the table's order nor the layout of Options. A word of the command has the NAME "--". */
#include "settings/resolve.h"

#include <string.h>

#define SIGNATURE "partrun options 1"
#define COMMAND_WORD "--"

static void append(GString *bytes, const char *text)
{
	g_string_append_len(bytes, text, (gssize)strlen(text) + 1);
}

static void append_entry(GString *bytes, const char *name, const char *value, const char *origin)
{
	append(bytes, name);
	append(bytes, value);
	append(bytes, origin);
}

GBytes *options_save(const Options *options)
{
	GString *bytes = g_string_new(NULL);
	append(bytes, SIGNATURE);
	const Assignments *assignments = options->assignments;
	for (guint i = 0; i < assignments->all->len; i++) {
		const Assignment *said = assignments->all->pdata[i];
		if (assignments_holds(assignments, said) && !(said->option->flags & UNSAVED) &&
		    option_is_for(said->option, options->verb))
			append_entry(bytes, said->option->name, said->text, said->place.origin);
	}
	for (char **word = options->command; word && *word; word++)
		append_entry(bytes, COMMAND_WORD, *word, ORIGIN_COMMAND_LINE);
	return g_string_free_to_bytes(bytes);
}

static bool split(GBytes *saved, GPtrArray *strings, GError **error)
{
	size_t size;
	const char *bytes = g_bytes_get_data(saved, &size);
	if (size > 0 && bytes[size - 1] == '\0')
		for (const char *at = bytes; at < bytes + size; at += strlen(at) + 1)
			g_ptr_array_add(strings, (char *)at);
	if (strings->len % 3 != 1 || !g_str_equal(strings->pdata[0], SIGNATURE))
		return error_set(error, ERROR_INPUT, "its form is unknown");
	return true;
}

static bool read_saved(Options *options, GBytes *saved, GError **error)
{
	g_autoptr(GPtrArray) strings = g_ptr_array_new();
	g_autoptr(GPtrArray) command = g_ptr_array_new();
	if (!split(saved, strings, error))
		return false;
	for (guint i = 1; i < strings->len; i += 3) {
		const char *name = strings->pdata[i];
		char *value = strings->pdata[i + 1];
		Place place = { .layer = LAYER_SAVED, .origin = strings->pdata[i + 2] };
		const Option *option = option_find(name);
		if (g_str_equal(name, COMMAND_WORD))
			g_ptr_array_add(command, value);
		else if (!option)
			return error_set(error, ERROR_INPUT, "it has the unknown option --%s", name);
		else if (!assignments_add(options->assignments, option, value, place, error))
			return false;
	}
	g_ptr_array_add(command, NULL);
	options->command = command->len > 1 ? g_strdupv((char **)command->pdata) : NULL;
	return true;
}

static void lay_over(Options *options, const Options *resume)
{
	for (const Option *option = option_table; option < option_table_end; option++) {
		const Assignment *said = assignments_get(resume->assignments, option->name);
		if (said && (said->place.layer == LAYER_COMMAND_LINE || g_str_equal(option->name, "state")))
			assignments_impose(options->assignments, option, said->text, said->place);
	}
	for (guint i = 0; i < resume->operands->len; i++)
		g_ptr_array_add(options->operands, g_strdup(resume->operands->pdata[i]));
}

Options *options_restore(Verb verb, GBytes *saved, const Options *resume, GError **error)
{
	g_autoptr(Options) options = resolve_begin(verb);
	g_autoptr(GError) problem = NULL;
	if (!read_saved(options, saved, &problem)) {
		error_set(error, ERROR_SYSTEM,
			  "the run's saved definition is damaged, or from a newer partrun: %s",
			  problem->message);
		return NULL;
	}
	lay_over(options, resume);
	return resolve_finish(options, error) ? g_steal_pointer(&options) : NULL;
}
