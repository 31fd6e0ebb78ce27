#include "reference/pages.h"

#include "settings/help.h"
#include "settings/verb.h"

#include <string.h>

#define SCDOC_SPECIAL "\\*_"
#define MARKDOWN_SPECIAL "\\*_|<"

static void append_escaped(GString *out, const char *text, const char *special)
{
	for (; *text; text++)
		g_string_append_printf(out, "%s%c", strchr(special, *text) ? "\\" : "", *text);
}

/* What it means, with its default, and the defaults that some verbs have in its place. */
static void append_meaning(GString *out, const Option *option, const char *special)
{
	g_autofree char *meaning = help_describe(option, VERB_SETTINGS);
	append_escaped(out, meaning, special);
	for (Verb verb = 0; verb < VERB_COUNT; verb++)
		if (option->verb_preset[verb])
			g_string_append_printf(out, " (under %s: %s)", verb_name(verb),
					       option->verb_preset[verb]);
}

static void append_takers(GString *out, const Option *option)
{
	if ((option->verbs | VERB_BIT(VERB_NOTIFY)) == ~0U) {
		g_string_append(out, "all but notify");
		return;
	}
	size_t start = out->len;
	for (Verb verb = 0; verb < VERB_COUNT; verb++)
		if (option->verbs & VERB_BIT(verb))
			g_string_append_printf(out, "%s%s", out->len > start ? ", " : "", verb_name(verb));
}

static char *spell(const Option *option)
{
	GString *spelt = g_string_new(NULL);
	if (option->letter)
		g_string_printf(spelt, "-%c, ", option->letter);
	g_string_append_printf(spelt, "--%s%s%s", option->name, option->argument ? " " : "",
			       option->argument ? option->argument : "");
	return g_string_free(spelt, false);
}

void pages_verbs(GString *out)
{
	for (Verb verb = 0; verb < VERB_COUNT; verb++) {
		const VerbInfo *info = verb_info(verb);
		g_string_append_printf(out, "*partrun %s* %s\n\t%s.\n\n\t```\n\t", info->name, info->usage,
				       info->purpose);
		append_escaped(out, info->example, "\\");
		g_string_append(out, "\n\t```\n\n");
	}
}

static void visit_groups(GString *out, const char *heading_end,
			 void (*append)(GString *out, const Option *option))
{
	for (OptionGroup group = 0; group < GROUP_COUNT; group++) {
		g_string_append_printf(out, "\n## %s\n%s", help_group_titles[group], heading_end);
		for (const Option *option = option_table; option < option_table_end; option++)
			if (option->group == group)
				append(out, option);
	}
}

static void append_man_option(GString *out, const Option *option)
{
	g_autofree char *spelt = spell(option);
	g_string_append_printf(out, "\n*%s*\n\t", spelt);
	append_meaning(out, option, SCDOC_SPECIAL);
	append_takers(g_string_append(out, ". For: "), option);
	g_string_append(out, ".\n");
}

void pages_options(GString *out)
{
	visit_groups(out, "", append_man_option);
}

void pages_keys(GString *out)
{
	for (const Option *option = option_table; option < option_table_end; option++) {
		if (!(option->flags & SETTING))
			continue;
		g_autofree char *key = option_key(option);
		append_escaped(g_string_append(out, "\n*"), key, SCDOC_SPECIAL);
		g_string_append_printf(out, "* = %s\n\t", option->argument ? option->argument : "yes | no");
		append_meaning(out, option, SCDOC_SPECIAL);
		g_string_append(out, !(option->flags & IN_RUN)        ? ". Only in [defaults].\n"
				     : !(option->flags & IN_DEFAULTS) ? ". Only in [run NAME].\n"
								      : ".\n");
	}
}

static void append_markdown_option(GString *out, const Option *option)
{
	g_autofree char *spelt = spell(option);
	g_string_append_printf(out, "| `%s`%s | ", spelt, option->flags & SETTING ? " ⚙" : "");
	append_meaning(out, option, MARKDOWN_SPECIAL);
	append_takers(g_string_append(out, " | "), option);
	g_string_append(out, " |\n");
}

void pages_markdown(GString *out)
{
	g_string_append(out, "# Reference\n\n"
			     "Every verb and option. A verb refuses an option that it does not take. ⚙ marks "
			     "those that can also\n"
			     "be [settings](settings.md). `build/partrun-reference markdown` writes this "
			     "page from the table that\n"
			     "partrun itself reads.\n\n"
			     "## Verbs\n\n| verb | purpose |\n|---|---|\n");
	for (Verb verb = 0; verb < VERB_COUNT; verb++) {
		append_escaped(
			g_string_append(g_string_append(g_string_append(out, "| `"), verb_name(verb)), " "),
			verb_info(verb)->usage, "|");
		g_string_append_printf(out, "` | %s |\n", verb_info(verb)->purpose);
	}
	visit_groups(out, "\n| option | meaning | verbs |\n|---|---|---|\n", append_markdown_option);
}
