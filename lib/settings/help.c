#include "settings/help.h"

#include "settings/value.h"
#include "settings/verb.h"

#include <string.h>

#define WIDTH 80
#define HELP_COLUMN 30
#define TIE "\t" /* a space at which no line breaks */

const char *const help_group_titles[GROUP_COUNT] = {
	[GROUP_WORK] = "Work",
	[GROUP_REQUEST] = "Requests",
	[GROUP_TM1] = "TM1",
	[GROUP_THREADS] = "Threads",
	[GROUP_BACKGROUND] = "In the background",
	[GROUP_DIMENSION] = "Dimensions",
	[GROUP_DEALING] = "Dealing out the elements",
	[GROUP_WATCHING] = "Timeouts and failures",
	[GROUP_OUTPUT] = "Output",
	[GROUP_REPEATING] = "Runs that repeat",
	[GROUP_STEPS] = "Main's own steps",
	[GROUP_SELECTION] = "What to show",
	[GROUP_GENERAL] = "General",
};

char *help_overview(void)
{
	GString *help =
		g_string_new("Usage: partrun VERB [OPTIONS]\n\n"
			     "Split a job along a dimension, run the parts in parallel, and record what\n"
			     "happened to each.\n\nVerbs:\n");
	for (Verb verb = 0; verb < VERB_COUNT; verb++)
		g_string_append_printf(help, "  %-10s%s\n", verb_name(verb), verb_info(verb)->purpose);
	g_string_append_printf(help, "\nExamples:\n  %s\n  %s\n\n", verb_info(VERB_RUN)->example,
			       verb_info(VERB_EACH)->example);
	g_string_append(help,
			"partrun VERB --help lists a verb's options; partrun --version shows the version.\n");
	return g_string_free(help, FALSE);
}

/* Continues a line that has reached `column`, keeping the words right of HELP_COLUMN. */
static void append_wrapped(GString *help, size_t column, const char *text)
{
	g_autofree char *tied = g_strdup(text);
	char *preset = strstr(tied, "(default: ");
	if (preset)
		preset[strlen("(default:")] = *TIE;
	g_auto(GStrv) words = g_strsplit(tied, " ", -1);
	for (char **word = words; *word; word++) {
		if (word == words ? column + 2 > HELP_COLUMN : column + 1 + strlen(*word) > WIDTH) {
			g_string_append_c(help, '\n');
			column = 0;
		}
		size_t gap = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
		g_string_append_printf(help, "%*s%s", (int)gap, "", g_strdelimit(*word, TIE, ' '));
		column += gap + strlen(*word);
	}
	g_string_append_c(help, '\n');
}

char *help_describe(const Option *option, Verb verb)
{
	GString *text = g_string_new(option->help);
	if (option->choices) {
		g_autofree char *choices = value_choices(option);
		g_string_append_printf(text, ": %s", choices);
	}
	if (option->alias)
		g_string_append_printf(text, "; also --%s", option->alias);
	/* A resume's defaults are those of its run. */
	const char *preset = verb == VERB_RESUME ? NULL : option_preset(option, verb);
	if (preset && !g_str_equal(preset, "no") && !value_is_text(option))
		g_string_append_printf(text, " (default: %s)", preset);
	return g_string_free(text, FALSE);
}

static void append_option(GString *help, const Option *option, Verb verb)
{
	size_t start = help->len;
	if (option->letter)
		g_string_append_printf(help, "  -%c, ", option->letter);
	else
		g_string_append(help, "      ");
	bool is_on = g_strcmp0(option_preset(option, verb), "yes") == 0;
	g_string_append_printf(help, "--%s%s", is_on ? "[no-]" : "", option->name);
	if (option->argument)
		g_string_append_printf(help, " %s", option->argument);
	g_autofree char *description = help_describe(option, verb);
	append_wrapped(help, help->len - start, description);
}

static void append_group(GString *help, OptionGroup group, Verb verb)
{
	size_t start = help->len;
	for (const Option *option = option_table; option < option_table_end; option++) {
		if (option->group != group || !option_is_for(option, verb))
			continue;
		if (help->len == start)
			g_string_append_printf(help, "\n%s:\n", help_group_titles[group]);
		append_option(help, option, verb);
	}
}

char *help_for_verb(Verb verb)
{
	const VerbInfo *info = verb_info(verb);
	GString *help = g_string_new(NULL);
	g_string_printf(help, "Usage: partrun %s %s\n\n%s.\n\nExample:\n  %s\n", info->name, info->usage,
			info->purpose, info->example);
	for (OptionGroup group = 0; group < GROUP_COUNT; group++)
		append_group(help, group, verb);
	if (info->notes)
		g_string_append_printf(help, "\n%s", info->notes);
	return g_string_free(help, FALSE);
}
