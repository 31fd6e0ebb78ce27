/* The part of readers.h that reads a task a line, as KEY=VALUE words. */
#include "base/show.h"
#include "flow/readers.h"
#include "flow/words.h"

#include <string.h>

typedef struct {
	Flow *flow;
	size_t line;
	int64_t wave;
	bool wave_has_tasks;
} Reading;

static bool read_word(Sketch *sketch, char *word, GError **error)
{
	char *equals = strchr(word, '=');
	if (!equals || equals == word) {
		g_autofree char *shown = show_excerpt(word);
		return error_set(error, ERROR_INPUT,
				 "\"%s\" is not KEY=VALUE (put quotes around a value with spaces, and no "
				 "space around =)",
				 shown);
	}
	*equals = '\0';
	const Field *field = field_find(word);
	return field ? sketch_set(sketch, field, equals + 1, error)
		     : sketch_add_parameter(sketch, word, equals + 1, FORM_TEXT, error);
}

static bool read_task(Reading *reading, const GPtrArray *words, GError **error)
{
	g_auto(Sketch) sketch = sketch_new(reading->flow, reading->line);
	sketch.definition.wave = reading->wave;
	reading->wave_has_tasks = true;
	for (guint i = 0; i < words->len; i++)
		if (!read_word(&sketch, words->pdata[i], error))
			return false;
	return sketch_finish(&sketch, error);
}

static bool read_line(Reading *reading, const char *line, size_t length, GError **error)
{
	g_autoptr(GPtrArray) words = words_split(line, length, WORDS_OF_TASK, error);
	if (!words || words->len == 0)
		return words != NULL;
	if (words->len > 1 || g_ascii_strcasecmp(words->pdata[0], "wait") != 0)
		return read_task(reading, words, error);
	reading->wave += reading->wave_has_tasks;
	reading->wave_has_tasks = false;
	return true;
}

bool text_file_read(Flow *flow, const char *text, GError **error)
{
	for (Reading reading = { .flow = flow, .line = 1 }; *text; reading.line++) {
		size_t length = strcspn(text, "\r\n");
		if (!read_line(&reading, text, length, error))
			return flow_blame(flow, reading.line, error);
		text += length;
		text += *text == '\r';
		text += *text == '\n';
	}
	return true;
}
