#include "reference/completions.h"

#include "settings/table.h"
#include "settings/verb.h"

#include <string.h>

#define for_each_option(option, verb)                                                                        \
	for (const Option *(option) = option_table; (option) < option_table_end; (option)++)                 \
		if (option_is_for(option, verb))

static bool takes_path(const Option *option)
{
	static const char *const paths[] = { "FILE", "DIR", "TEMPLATE", "LIBRARY:FUNCTION", NULL };
	return option->argument && g_strv_contains(paths, option->argument);
}

static bool is_negatable(const Option *option, Verb verb)
{
	return option->type == TYPE_SWITCH && g_strcmp0(option_preset(option, verb), "yes") == 0;
}

static void append_choices(GString *out, const Option *option)
{
	for (const char *const *choice = option->choices; choice && *choice; choice++)
		g_string_append_printf(out, "%s%s", choice == option->choices ? "" : " ", *choice);
}

/* Puts a backslash before each of the `special` characters, and `quote` in place of each apostrophe. */
static void append_escaped(GString *out, const char *text, const char *special, const char *quote)
{
	for (; *text; text++) {
		if (*text == '\'')
			g_string_append(out, quote);
		else
			g_string_append_printf(out, "%s%c", strchr(special, *text) ? "\\" : "", *text);
	}
}

static void append_bash_verb(GString *out, Verb verb)
{
	g_string_append_printf(out, "\t%s)\n\t\tcase $previous in\n", verb_name(verb));
	for_each_option(option, verb)
	{
		if (option->type == TYPE_SWITCH)
			continue;
		g_string_append_printf(out, "\t\t--%s", option->name);
		if (option->letter)
			g_string_append_printf(out, " | -%c", option->letter);
		append_choices(g_string_append(out, takes_path(option) ? ") return ;;\n" : ") words='"),
			       option);
		g_string_append(out, takes_path(option) ? "" : "' ;;\n");
	}
	g_string_append(out, "\t\t*)\n\t\t\t[[ $current == -* ]] || return\n\t\t\twords='");
	for_each_option(option, verb)
		g_string_append_printf(out, " --%s%s", is_negatable(option, verb) ? "no-" : "", option->name);
	g_string_append(out, "'\n\t\t\t;;\n\t\tesac\n\t\t;;\n");
}

void completions_for_bash(GString *out)
{
	g_string_append(out,
			"# shellcheck shell=bash\n"
			"_partrun() {\n"
			"\tlocal current=$2 previous=$3 words=\n"
			"\tCOMPREPLY=()\n"
			"\tif [[ \" ${COMP_WORDS[*]:1:COMP_CWORD-1} \" == *' -- '* ]]; then\n"
			"\t\t[[ $previous != -- ]] || mapfile -t COMPREPLY < <(compgen -c -- \"$current\")\n"
			"\t\treturn\n"
			"\tfi\n"
			"\tcase ${COMP_WORDS[COMP_CWORD > 1]} in\n");
	for (Verb verb = 0; verb < VERB_COUNT; verb++)
		append_bash_verb(out, verb);
	g_string_append(out, "\t*) words='--help --version");
	for (Verb verb = 0; verb < VERB_COUNT; verb++)
		g_string_append_printf(out, " %s", verb_name(verb));
	g_string_append(out, "' ;;\n"
			     "\tesac\n"
			     "\tcompopt +o default 2>/dev/null\n"
			     "\tmapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
			     "}\n"
			     "complete -o default -F _partrun partrun\n");
}

static void append_zsh_option(GString *out, const Option *option, const char *spelt)
{
	bool repeats = option_repeats(option) || option->group == GROUP_DIMENSION;
	g_string_append_printf(out, " \\\n\t\t'%s%s[", repeats ? "*" : "", spelt);
	append_escaped(out, option->help, "[]", "'\\''");
	g_string_append(out, option->type == TYPE_SWITCH ? "]" : "]:value:");
	if (option->choices) {
		append_choices(g_string_append_c(out, '('), option);
		g_string_append_c(out, ')');
	}
	g_string_append(out, takes_path(option) ? "_files'" : "'");
}

static void append_zsh_verb(GString *out, Verb verb)
{
	g_string_append_printf(out, "%s)\n\t_arguments -s -S", verb_name(verb));
	for_each_option(option, verb)
	{
		g_autofree char *spelt =
			g_strconcat(is_negatable(option, verb) ? "--no-" : "--", option->name,
				    option->type == TYPE_SWITCH ? "" : "=", NULL);
		append_zsh_option(out, option, spelt);
		if (option->letter)
			append_zsh_option(out, option,
					  (const char[]){ '-', option->letter,
							  option->type == TYPE_SWITCH ? '\0' : '+', '\0' });
	}
	g_string_append_printf(out, " \\\n\t\t'%s'\n\t;;\n",
			       verb_info(verb)->takes_command ? "*::command:_normal"
			       : verb == VERB_FLOW            ? "1:file:_files"
							      : "*:operand:");
}

void completions_for_zsh(GString *out)
{
	g_string_append(out, "#compdef partrun\n\nif ((CURRENT == 2)); then\n\tlocal -a verbs=(\n");
	for (Verb verb = 0; verb < VERB_COUNT; verb++) {
		g_string_append_printf(out, "\t\t'%s:", verb_name(verb));
		append_escaped(out, verb_info(verb)->purpose, "", "'\\''");
		g_string_append(out, "'\n");
	}
	g_string_append(out, "\t)\n\t_describe verb verbs\n\treturn\nfi\n\nshift words\n((CURRENT--))\ncase "
			     "$words[1] in\n");
	for (Verb verb = 0; verb < VERB_COUNT; verb++)
		append_zsh_verb(out, verb);
	g_string_append(out, "esac\n");
}

static void append_fish_option(GString *out, const Option *option, Verb verb)
{
	g_string_append_printf(out, "complete -c partrun -n '__partrun_verb_is %s' -l %s%s", verb_name(verb),
			       is_negatable(option, verb) ? "no-" : "", option->name);
	if (option->letter && !is_negatable(option, verb))
		g_string_append_printf(out, " -s %c", option->letter);
	if (option->type != TYPE_SWITCH)
		g_string_append(out, takes_path(option) ? " -r" : " -x");
	if (option->choices) {
		append_choices(g_string_append(out, " -a '"), option);
		g_string_append_c(out, '\'');
	}
	append_escaped(g_string_append(out, " -d '"), option->help, "\\", "\\'");
	g_string_append(out, "'\n");
}

void completions_for_fish(GString *out)
{
	g_string_append(out, "function __partrun_verb_is\n"
			     "\tset -l words (commandline -opc)\n"
			     "\ttest \"$words[2]\" = $argv[1]; and not contains -- -- $words\n"
			     "end\n");
	for (Verb verb = 0; verb < VERB_COUNT; verb++) {
		g_string_append_printf(out, "complete -c partrun -n __fish_use_subcommand -f -a %s -d '",
				       verb_name(verb));
		append_escaped(out, verb_info(verb)->purpose, "\\", "\\'");
		g_string_append(out, "'\n");
		for_each_option(option, verb) append_fish_option(out, option, verb);
	}
}
