/* A command line, a word to a line, is saved as a definition that a resume reads back unchanged. The same
 * words are also tried as a saved definition, as if the state were damaged. No settings file is read. */
#include "support.h"

#include "settings/command_line.h"
#include "settings/resolve.h"
#include "settings/secrets.h"

static Options *restore(Verb verb, GBytes *saved, GError **error)
{
	g_autoptr(Options) resume = options_plain(VERB_RESUME, "/state");
	return options_restore(verb, saved, resume, error);
}

static void check_command_line(Verb verb, const char *text)
{
	g_auto(GStrv) words = g_strsplit(text, "\n", -1);
	g_autoptr(Options) options = resolve_begin(verb);
	GError *error = NULL;
	if (!check_outcome(command_line_read(options, words, &error) && resolve_finish(options, &error),
			   &error))
		return;
	g_autoptr(GBytes) saved = options_save(options);
	size_t size;
	const char *bytes = g_bytes_get_data(saved, &size);
	if (memmem(bytes, size, SECRET_MARK, strlen(SECRET_MARK)))
		return;
	g_autoptr(Options) restored = restore(verb, saved, &error);
	g_assert_no_error(error);
	g_autoptr(GBytes) again = options_save(restored);
	g_assert_true(g_bytes_equal(saved, again));
}

static void check_damaged(Verb verb, const char *text)
{
	size_t size = strlen(text);
	g_autoptr(GBytes) saved = g_bytes_new_take(g_strdelimit(g_strdup(text), "\n", '\0'), size);
	GError *error = NULL;
	g_autoptr(Options) restored = restore(verb, saved, &error);
	check_outcome(restored, &error);
}

void fuzz(Bytes input)
{
	Verb verb = (Verb)take_choice(&input, VERB_SUBMIT + 1);
	g_autofree char *text = text_of(input);
	check_command_line(verb, text);
	check_damaged(verb, text);
}
