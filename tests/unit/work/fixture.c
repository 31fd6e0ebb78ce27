#include "fixture.h"

#include "base/strlist.h"

#include <string.h>

int fixture_set_up(void **state)
{
	static char *command[] = { "load", NULL };
	Fixture *fixture = g_new0(Fixture, 1);
	fixture->options = (Options){ .verb = VERB_EACH,
				      .state = "/state",
				      .command = command,
				      .params = g_ptr_array_new(),
				      .placeholders = true,
				      .children = 3,
				      .dimensions = g_array_new(FALSE, FALSE, sizeof(DimensionSpec)),
				      .batch = 1 };
	g_array_append_vals(fixture->options.dimensions, &(DimensionSpec){ .name = "Region" }, 1);
	fixture->scope = (Scope){ .options = &fixture->options, .today = "2024-03-01", .run = 42 };
	fixture->binding = (Binding){ .task = 7, .attempt = 1, .thread = 2 };
	fixture->command = (Command){ g_string_new(NULL), g_string_new(NULL) };
	fixture->records = g_string_new(NULL);
	fixture->answer = g_string_new(NULL);
	fixture_records(fixture, 1, WORDS("North"));
	*state = fixture;
	return 0;
}

int fixture_tear_down(void **state)
{
	Fixture *fixture = *state;
	g_ptr_array_unref(fixture->options.params);
	g_array_unref(fixture->options.dimensions);
	g_string_free(fixture->command.arguments, TRUE);
	g_string_free(fixture->command.variables, TRUE);
	g_string_free(fixture->records, TRUE);
	g_string_free(fixture->answer, TRUE);
	g_free(fixture);
	return 0;
}

void fixture_records(Fixture *fixture, size_t count, char *const *strings)
{
	g_string_truncate(fixture->records, 0);
	for (; *strings; strings++)
		strlist_add(fixture->records, *strings);
	fixture->binding.records = fixture->records->str;
	fixture->binding.count = count;
}

void fixture_parameters(Fixture *fixture, char *const *assignments)
{
	g_ptr_array_set_size(fixture->options.params, 0);
	for (; *assignments; assignments++)
		g_ptr_array_add(fixture->options.params, *assignments);
}

void fixture_cross(Fixture *fixture)
{
	static const char *const fields[] = { "Region", "Year", NULL };
	g_array_append_vals(fixture->options.dimensions, &(DimensionSpec){ .name = "Year" }, 1);
	fixture->scope.fields = fields;
	fixture_records(fixture, 1, WORDS("North\t2026", "North", "2026"));
}

static const char *answer(Fixture *fixture, const char *text, const GError *error)
{
	assert_true((text == NULL) == (error != NULL));
	if (!error)
		return g_string_assign(fixture->answer, text)->str;
	assert_int_equal(error->code, ERROR_INPUT);
	g_string_printf(fixture->answer, "error: %s", error->message);
	return fixture->answer->str;
}

static const char *answer_with_words(Fixture *fixture, bool succeeded, const GError *error)
{
	if (!succeeded)
		return answer(fixture, NULL, error);
	const GString *words = fixture->command.arguments;
	assert_int_equal(words->str[words->len - 1], '\0');
	g_string_truncate(fixture->answer, 0);
	for (size_t i = 0; i + 1 < words->len; i++)
		g_string_append_c(fixture->answer, words->str[i] ? words->str[i] : '|');
	return fixture->answer->str;
}

const char *fixture_command(Fixture *fixture)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Work) work = work_new(&fixture->scope, &error);
	bool succeeded = work && work_command(work, &fixture->binding, fixture->for_display,
					      &fixture->command, &error);
	return answer_with_words(fixture, succeeded, error);
}

const char *fixture_run(Fixture *fixture, char **words)
{
	fixture->options.command = words;
	return fixture_command(fixture);
}

const char *fixture_step(Fixture *fixture, const char *script)
{
	g_autoptr(GError) error = NULL;
	bool succeeded = work_step_command(&fixture->scope, script, 2, &fixture->command, &error);
	return answer_with_words(fixture, succeeded, error);
}

const char *fixture_output_path(Fixture *fixture, const char *template)
{
	g_autoptr(GError) error = NULL;
	fixture->options.output_file = template;
	g_autoptr(Work) work = work_new(&fixture->scope, &error);
	g_autofree char *path = work ? work_output_path(work, &fixture->binding, &error) : NULL;
	return answer(fixture, path, error);
}

const char *fixture_key(Fixture *fixture, const char *template)
{
	g_autoptr(GError) error = NULL;
	fixture->options.once = template;
	g_autofree char *key = work_once_key(&fixture->scope, &error);
	return answer(fixture, key, error);
}

const char *fixture_variable(const Fixture *fixture, const char *name)
{
	const GString *variables = fixture->command.variables;
	const char *value = NULL;
	strlist_foreach (variables, at) {
		if (g_str_has_prefix(at, name) && at[strlen(name)] == '=') {
			assert_null(value);
			value = at + strlen(name) + 1;
		}
	}
	return value;
}

void assert_refused(const char *answer, const char *part_of_message)
{
	if (!g_str_has_prefix(answer, "error: ") || !strstr(answer, part_of_message))
		fail_msg("expected an error with \"%s\", got: %.300s", part_of_message, answer);
}
