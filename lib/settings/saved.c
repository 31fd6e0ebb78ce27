/* The saved form is a series of NUL-terminated strings: the signature, then NAME, VALUE and ORIGIN for each
 * assignment that holds, defaults included. Values stand as users write them, so the form depends on neither
 * the table's order nor the layout of Options. A word of the command has the NAME "--", and the path of
 * a settings file, where TM1 instances may be described, the NAME "<". The digest of a body's file has the
 * NAME "@". */
#include "base/strlist.h"
#include "settings/resolve.h"
#include "settings/secrets.h"
#include "settings/verb.h"

#include <string.h>

#define SIGNATURE "partrun options 1"
#define COMMAND_WORD "--"
#define SETTINGS_PATH "<"
#define BODY_DIGEST "@"

static void append_entry(GString *bytes, const char *name, const char *value, const char *origin)
{
	strlist_add(bytes, name);
	strlist_add(bytes, value);
	strlist_add(bytes, origin);
}

GBytes *options_save(const Options *options)
{
	GString *bytes = g_string_new(NULL);
	strlist_add(bytes, SIGNATURE);
	const Assignments *assignments = options->assignments;
	for (guint i = 0; i < assignments->all->len; i++) {
		const Assignment *said = assignments->all->pdata[i];
		if (!assignments_holds(assignments, said) || (said->option->flags & UNSAVED) ||
		    !option_is_for(said->option, options->verb))
			continue;
		if (option_repeats(said->option) && said->place.layer == LAYER_PRESET)
			continue;
		g_autofree char *text = secret_mask_option(options, said->option, said->text);
		append_entry(bytes, said->option->name, text, said->place.origin);
	}
	for (guint i = 0; i < options->settings_paths->len; i++)
		append_entry(bytes, SETTINGS_PATH, options->settings_paths->pdata[i], "");
	if (options->body_digest)
		append_entry(bytes, BODY_DIGEST, options->body_digest, "");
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

static void add_settings_path(Options *options, const char *path)
{
	if (g_file_test(path, G_FILE_TEST_EXISTS) &&
	    !g_ptr_array_find_with_equal_func(options->settings_paths, path, g_str_equal, NULL))
		g_ptr_array_add(options->settings_paths, g_strdup(path));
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
		else if (g_str_equal(name, SETTINGS_PATH))
			add_settings_path(options, value);
		else if (g_str_equal(name, BODY_DIGEST) && !options->body_digest)
			options->body_digest = g_strdup(value);
		else if (!option)
			return error_set(error, ERROR_INPUT, "it has the unknown option --%s", name);
		else if (!assignments_add(options->assignments, option, value, place, error))
			return false;
	}
	g_ptr_array_add(command, NULL);
	options->command = command->len > 1 ? g_strdupv((char **)command->pdata) : NULL;
	return true;
}

static bool is_withheld(const Assignment *said)
{
	return (said->option->flags & SECRETIVE) && strstr(said->text, SECRET_MARK);
}

static bool give_back(Options *options, const Assignment *given, GError **error)
{
	g_autofree char *masked = secret_mask_option(options, given->option, given->text);
	Assignments *assignments = options->assignments;
	bool is_known = false;
	for (guint i = 0; i < assignments->all->len; i++) {
		Assignment *said = assignments->all->pdata[i];
		if (said->option != given->option || !g_str_equal(said->text, masked))
			continue;
		said->text = said->value.text = g_string_chunk_insert(assignments->strings, given->text);
		is_known = true;
	}
	return is_known ||
	       error_set(error, ERROR_INPUT,
			 "the run had no --%s like \"%s\": a resume keeps its definition, and takes "
			 "again only the credentials in it",
			 given->option->name, masked);
}

static bool check_none_is_withheld(const Options *options, GError **error)
{
	for (guint i = 0; options->url && i < options->assignments->all->len; i++) {
		const Assignment *said = options->assignments->all->pdata[i];
		if (is_withheld(said))
			return error_set(
				error, ERROR_INPUT,
				"credentials are not stored, so give this to resume again: --%s '%s' "
				"(one written as {env:NAME} is read from the environment instead)",
				said->option->name, said->text);
	}
	return true;
}

static bool lay_over(Options *options, const Options *resume, GError **error)
{
	for (guint i = 0; i < resume->assignments->all->len; i++) {
		const Assignment *said = resume->assignments->all->pdata[i];
		bool is_given =
			said->place.layer == LAYER_COMMAND_LINE || g_str_equal(said->option->name, "state");
		if (!is_given || !assignments_holds(resume->assignments, said))
			continue;
		if (!option_is_for(said->option, options->verb) && !(said->option->flags & UNSAVED))
			return error_set(error, ERROR_INPUT,
					 "that run is one of `%s`, which does not take --%s",
					 verb_name(options->verb), said->option->name);
		if (!(said->option->flags & SECRETIVE))
			assignments_impose(options->assignments, said->option, said->text, said->place);
		else if (!give_back(options, said, error))
			return false;
	}
	for (guint i = 0; i < resume->operands->len; i++)
		g_ptr_array_add(options->operands, g_strdup(resume->operands->pdata[i]));
	for (guint i = 0; i < resume->settings_paths->len; i++)
		add_settings_path(options, resume->settings_paths->pdata[i]);
	return check_none_is_withheld(options, error);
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
	/* What a credential is depends on the run's own URL and headers. */
	resolve_store_fields(options);
	return lay_over(options, resume, error) && resolve_finish(options, error) ? g_steal_pointer(&options)
										  : NULL;
}
