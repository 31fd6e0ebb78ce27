#include "verbs.h"

#include "base/show.h"
#include "present/response.h"

#include <stdio.h>
#include <unistd.h>

Run *open_run(const Options *options, Store **store, GError **error)
{
	*store = store_open_existing(options->state, error);
	const char *which = options->operands->len ? g_ptr_array_index(options->operands, 0) : NULL;
	return *store ? run_find(*store, which, error) : NULL;
}

void print_json(const json_t *value)
{
	g_autoptr(GString) text = g_string_new(NULL);
	json_append(text, value);
	puts(text->str);
}

void print_error(const GError *error)
{
	g_autoptr(GString) text = g_string_new("partrun: ");
	show_text(text, error->message, strlen(error->message));
	fputs(g_string_append_c(text, '\n')->str, stderr);
}

void print_response_if_due(const json_t *response, bool quiet)
{
	bool has_warnings = g_strcmp0(json_text_at(response, "outcome"), "warning") == 0;
	if (json_number_at(response, "exit_status") == 0 &&
	    (quiet || (!has_warnings && !isatty(STDERR_FILENO))))
		return;
	g_autoptr(GString) text = g_string_new("partrun: ");
	present_response(text, response, true);
	fputs(text->str, stderr);
}
