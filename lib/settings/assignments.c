#include "settings/assignments.h"

#include "base/name.h"

Assignments *assignments_new(void)
{
	Assignments *assignments = g_new(Assignments, 1);
	assignments->all = g_ptr_array_new_with_free_func(g_free);
	assignments->winners = g_new0(const Assignment *, option_table_end - option_table);
	assignments->strings = g_string_chunk_new(1024);
	return assignments;
}

void assignments_free(Assignments *assignments)
{
	g_ptr_array_unref(assignments->all);
	g_free((void *)assignments->winners);
	g_string_chunk_free(assignments->strings);
	g_free(assignments);
}

static const Assignment *stronger(const Assignment *earlier, const Assignment *later)
{
	return earlier && earlier->place.layer > later->place.layer ? earlier : later;
}

static void contend(Assignments *assignments, const Assignment *assignment)
{
	const Assignment **winner = &assignments->winners[assignment->option - option_table];
	*winner = stronger(*winner, assignment);
}

bool assignments_add(Assignments *assignments, const Option *option, const char *text, Place place,
		     GError **error)
{
	g_autofree Assignment *assignment = g_new(Assignment, 1);
	assignment->option = option;
	assignment->text = g_string_chunk_insert(assignments->strings, text);
	assignment->place = (Place){
		.layer = place.layer,
		.origin = g_string_chunk_insert(assignments->strings, place.origin),
		.run = place.run ? g_string_chunk_insert(assignments->strings, place.run) : NULL,
	};
	if (!value_parse(option, assignment->text, &assignment->value, error))
		return false;
	if (!place.run)
		contend(assignments, assignment);
	g_ptr_array_add(assignments->all, g_steal_pointer(&assignment));
	return true;
}

void assignments_impose(Assignments *assignments, const Option *option, const char *text, Place place)
{
	assignments->winners[option - option_table] = NULL;
	place.run = NULL;
	if (!assignments_add(assignments, option, text, place, NULL))
		g_assert_not_reached();
}

void assignments_admit_run(Assignments *assignments, const char *name)
{
	g_autofree char *run = name_fold(name);
	for (guint i = 0; i < assignments->all->len; i++) {
		const Assignment *assignment = assignments->all->pdata[i];
		if (g_strcmp0(assignment->place.run, run) == 0)
			contend(assignments, assignment);
	}
}

const Assignment *assignments_for_run(const Assignments *assignments, const Option *option, const char *name)
{
	g_autofree char *run = name_fold(name);
	const Assignment *winner = NULL;
	for (guint i = 0; i < assignments->all->len; i++) {
		const Assignment *said = assignments->all->pdata[i];
		if (said->option == option && (!said->place.run || g_strcmp0(said->place.run, run) == 0))
			winner = stronger(winner, said);
	}
	return winner;
}

const Assignment *assignments_get(const Assignments *assignments, const char *name)
{
	const Option *option = option_find(name);
	g_assert(option);
	return assignments->winners[option - option_table];
}

const Assignment *assignments_get_on(const Assignments *assignments, const char *name)
{
	const Assignment *winner = assignments_get(assignments, name);
	return winner && value_is_on(winner->option, &winner->value) ? winner : NULL;
}

char *assignment_label(const Assignment *assignment)
{
	if (assignment->place.layer == LAYER_COMMAND_LINE)
		return g_strconcat("--", assignment->option->name, NULL);
	g_autofree char *key = option_key(assignment->option);
	return g_strdup_printf("%s (%s)", key, assignment->place.origin);
}

bool assignments_holds(const Assignments *assignments, const Assignment *assignment)
{
	const Option *option = assignment->option;
	return option_repeats(option) || option->group == GROUP_DIMENSION ||
	       assignments->winners[option - option_table] == assignment;
}
