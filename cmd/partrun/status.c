#include "verbs.h"

#include "present/status.h"
#include "present/watch.h"
#include "settings/spelling.h"

static bool add_state(const char *typed, unsigned *states, GError **error)
{
	g_autoptr(GString) known = g_string_new(NULL);
	for (TaskState state = 0; state < TASK_STATES; state++) {
		g_autofree char *name = g_strdelimit(g_strdup(task_state_name(state)), "_", '-');
		if (spelling_matches(typed, name)) {
			*states |= 1U << state;
			return true;
		}
		g_string_append_printf(known, "%s%s", state ? ", " : "", task_state_name(state));
	}
	return error_set(error, ERROR_INPUT, "--state-is: \"%s\" is not one of %s", typed, known->str);
}

static bool read_states(const GPtrArray *lists, unsigned *states, GError **error)
{
	for (guint i = 0; i < lists->len; i++) {
		g_auto(GStrv) names = g_strsplit(g_ptr_array_index(lists, i), ",", -1);
		for (char **name = names; *name; name++)
			if (!add_state(g_strstrip(*name), states, error))
				return false;
	}
	return true;
}

int verb_status(Options *options, GError **error)
{
	unsigned states = 0;
	g_autoptr(Store) store = NULL;
	g_autoptr(Run) run =
		read_states(options->states, &states, error) ? open_run(options, &store, error) : NULL;
	if (run && options->watch)
		present_watch(store, run, error);
	else if (run)
		present_status(store, run, (TaskFilter){ options->task, options->thread }, states,
			       sheet_format(options->json, options->csv), error);
	return EXIT_SUCCESS;
}
