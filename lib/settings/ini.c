/* iniparser knows no line numbers, and silently drops repeated keys and parts of values. So it is given one
 * line at a time, and what it returns is compared with that line. */
#include "settings/ini.h"

#include "base/fd.h"
#include "base/text.h"

#include <errno.h>
#include <iniparser/iniparser.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define LARGEST_FILE ((size_t)1024 * 1024)
#define LONGEST_LINE 1000 /* iniparser's buffer has 1,024 bytes */
#define FENCE "\"\"\""
#define NO_BREAK_SPACE "\xC2\xA0"
#define BLANKS " \t"

typedef struct {
	char *rest; /* the lines not yet taken; NULL after the last */
	int line;
	int scratch; /* a file in memory, as iniparser 4.1 loads only by path */
	char *section;
	IniVisitor *visit;
	void *data;
} Reader;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(dictionary, iniparser_freedict)

static char *take_line(Reader *reader)
{
	char *line = reader->rest;
	if (!line)
		return NULL;
	char *end = line + strcspn(line, "\r\n");
	reader->rest = *end ? end + (g_str_has_prefix(end, "\r\n") ? 2 : 1) : NULL;
	reader->line++;
	*end = '\0';
	return line;
}

static bool is_blank_or_comment(const char *text)
{
	char first = text[strspn(text, BLANKS)];
	return !first || first == '#' || first == ';';
}

/* What an error shows of a line or a value: those of an instance may hold a password. */
static const char *shown(const char *section, const char *text)
{
	return section && g_str_has_prefix(section, "instance") ? "..." : text;
}

static int stay_silent(const char *format G_GNUC_UNUSED, ...)
{
	return 0;
}

/* A dictionary of exactly one entry: a section, or a key with a colon in front. */
static dictionary *load_line(const Reader *reader, const char *line, GError **error)
{
	if (strlen(line) > LONGEST_LINE) {
		error_set(error, ERROR_INPUT,
			  "the line has over %d bytes; a longer value goes between %s and %s", LONGEST_LINE,
			  FENCE, FENCE);
		return NULL;
	}
	if (strstr(line, NO_BREAK_SPACE)) {
		error_set(error, ERROR_INPUT,
			  "the line has a no-break space (U+00A0): retype it as a plain space, "
			  "or, " INI_VERBATIM_ADVICE);
		return NULL;
	}
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", reader->scratch);
	if (ftruncate(reader->scratch, 0) < 0 || lseek(reader->scratch, 0, SEEK_SET) < 0 ||
	    dprintf(reader->scratch, "%s\n", line) < 0 || access(path, R_OK) < 0) {
		error_set_errno(error, ERROR_SYSTEM, "cannot parse the line through %s", path);
		return NULL;
	}
	iniparser_set_error_callback(stay_silent);
	g_autoptr(dictionary) parsed = iniparser_load(path);
	if (parsed && parsed->n == 1)
		return g_steal_pointer(&parsed);
	error_set(error, ERROR_INPUT, "\"%s\" is not KEY = VALUE, a [section] or a # comment",
		  shown(reader->section, line));
	return NULL;
}

static bool read_heading(Reader *reader, char *line, IniEntry *entry, GError **error)
{
	char *close = strchr(line, ']');
	if (!close || !is_blank_or_comment(close + 1))
		return error_set(error, ERROR_INPUT, "\"%s\" is not a [section] on a line of its own", line);
	close[1] = '\0';
	g_autoptr(dictionary) parsed = load_line(reader, line, error);
	if (!parsed)
		return false;
	g_free(reader->section);
	entry->section = reader->section = g_strdup(parsed->key[0]);
	return reader->visit(entry, reader->data, error);
}

/* The text from `start` to the closing fence, over as many lines as it takes. */
static char *read_fenced(Reader *reader, const char *start, GError **error)
{
	g_autoptr(GString) text = g_string_new(NULL);
	for (const char *line = start; line; line = take_line(reader)) {
		const char *close = strstr(line, FENCE);
		if (!close) {
			if (line != start || *line)
				g_string_append_printf(text, "%s\n", line);
			continue;
		}
		/* Further quotes in the row are the text's own. */
		const char *after = close + strspn(close, "\"");
		if (!is_blank_or_comment(after) || after[strspn(after, BLANKS)] == ';') {
			error_set(error, ERROR_INPUT, "text follows the closing %s on line %d", FENCE,
				  reader->line);
			return NULL;
		}
		g_string_append_len(text, line, after - line - (gssize)strlen(FENCE));
		return g_string_free(g_steal_pointer(&text), FALSE);
	}
	error_set(error, ERROR_INPUT, "the opening %s is never closed", FENCE);
	return NULL;
}

/* Whether `written` is the entry's value, with at most quotes around it and a comment after it. */
static bool check_unchanged(const char *written, IniEntry *entry, GError **error)
{
	bool quoted = written[0] == '"' || written[0] == '\'';
	int quotes = quoted ? 1 : 0;
	g_autofree char *whole =
		g_strdup_printf("%.*s%s%.*s", quotes, written, entry->value, quotes, written);
	const char *after = g_str_has_prefix(written, whole) ? written + strlen(whole) : NULL;
	if (!after || !is_blank_or_comment(after) || (*after && !g_ascii_isspace(*after)))
		return error_set(error, ERROR_INPUT, "%s: %s would be read as \"%s\"; " INI_VERBATIM_ADVICE,
				 entry->key, shown(entry->section, written),
				 shown(entry->section, entry->value));
	entry->maybe_cut = *after && (!quoted || after[strspn(after, BLANKS)] == ';');
	return true;
}

static bool read_value(Reader *reader, char *line, IniEntry *entry, GError **error)
{
	char *written = line + strcspn(line, "=");
	written += *written ? 1 + strspn(written + 1, BLANKS) : 0;
	g_autofree char *fenced = NULL;
	if (g_str_has_prefix(written, FENCE)) {
		fenced = read_fenced(reader, written + strlen(FENCE), error);
		if (!fenced)
			return false;
		*written = '\0';
	}
	if (g_str_has_suffix(g_strchomp(line), "\\"))
		return error_set(
			error, ERROR_INPUT,
			"\"%s\" ends in a backslash, which does not continue a value; " INI_VERBATIM_ADVICE,
			shown(reader->section, line));
	g_autoptr(dictionary) parsed = load_line(reader, line, error);
	if (!parsed)
		return false;
	entry->key = parsed->key[0] + 1;
	entry->value = fenced ? fenced : parsed->val[0];
	return (fenced || check_unchanged(written, entry, error)) &&
	       reader->visit(entry, reader->data, error);
}

static bool read_lines(Reader *reader, const char *path, GError **error)
{
	for (char *line; (line = take_line(reader));) {
		if (is_blank_or_comment(g_strchug(line)))
			continue;
		g_autofree char *origin = g_strdup_printf("%s:%d", path, reader->line);
		IniEntry entry = { .origin = origin, .section = reader->section };
		if (!(line[0] == '[' ? read_heading : read_value)(reader, line, &entry, error)) {
			g_prefix_error(error, "%s: ", origin);
			return false;
		}
	}
	return true;
}

char *ini_read_text(const char *path, GError **error)
{
	g_autoptr(GBytes) file = fd_read_file(path, LARGEST_FILE);
	if (!file) {
		if (errno == EFBIG)
			error_set(error, ERROR_INPUT, "%s: a settings file can have at most 1 MiB", path);
		else
			error_set_errno(error, ERROR_INPUT, "cannot read the settings file %s", path);
		return NULL;
	}
	size_t size;
	const char *bytes = g_bytes_get_data(file, &size);
	return text_decode(bytes, size, NULL, path, &size, error);
}

bool ini_read(const char *path, IniVisitor *visit, void *data, GError **error)
{
	g_autofree char *text = ini_read_text(path, error);
	if (!text)
		return false;
	Reader reader = {
		.rest = text, .scratch = memfd_create("ini", MFD_CLOEXEC), .visit = visit, .data = data
	};
	if (reader.scratch < 0)
		return error_set_errno(error, ERROR_SYSTEM, "cannot parse %s", path);
	bool ok = read_lines(&reader, path, error);
	close(reader.scratch);
	g_free(reader.section);
	return ok;
}
