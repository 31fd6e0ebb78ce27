/* Writes what the build makes from the settings table. It is not installed.
 *
 *   partrun-reference PART         one part, by its name below
 *   partrun-reference page FILE    the file, with each line @PART@ replaced */
#include "reference/completions.h"
#include "reference/pages.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static const struct {
	const char *name;
	void (*append)(GString *out);
} parts[] = {
	{ "bash", completions_for_bash }, { "zsh", completions_for_zsh }, { "fish", completions_for_fish },
	{ "verbs", pages_verbs },         { "options", pages_options },   { "keys", pages_keys },
	{ "markdown", pages_markdown },
};

static bool append_part(GString *out, const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
		if (g_str_equal(name, parts[i].name)) {
			parts[i].append(out);
			return true;
		}
	}
	return false;
}

static bool append_page(GString *out, const char *path)
{
	g_autofree char *page = NULL;
	if (!g_file_get_contents(path, &page, NULL, NULL))
		return false;
	g_auto(GStrv) lines = g_strsplit(g_strchomp(page), "\n", -1);
	for (char **line = lines; *line; line++) {
		if (**line != '@')
			g_string_append_printf(out, "%s\n", *line);
		else if (!append_part(out, g_strstrip(g_strdelimit(*line, "@", ' '))))
			return false;
	}
	return true;
}

int main(int argc, char **argv)
{
	g_autoptr(GString) out = g_string_new(NULL);
	if (argc == 3 ? append_page(out, argv[2]) : argc == 2 && append_part(out, argv[1]))
		return fputs(out->str, stdout) < 0 || fflush(stdout) != 0;
	fputs("partrun-reference: no such part or page\n", stderr);
	return EXIT_FAILURE;
}
