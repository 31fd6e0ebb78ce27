#include "verbs.h"

#include "present/response.h"
#include "store/response.h"

#include <stdio.h>

int verb_response(Options *options, GError **error)
{
	g_autoptr(Store) store = NULL;
	g_autoptr(Run) run = open_run(options, &store, error);
	g_autoptr(json_t) response = run ? response_read(store, run->id, error) : NULL;
	if (response && options->json) {
		print_json(response);
	} else if (response) {
		g_autoptr(GString) text = g_string_new(NULL);
		present_response(text, response, false);
		fputs(text->str, stdout);
	}
	return EXIT_SUCCESS;
}
