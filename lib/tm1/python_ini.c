#include "tm1/python_ini.h"

#include "tm1/name.h"

#include <string.h>

typedef struct {
	int line;
	char *key; /* NULL for a heading */
	GString *value;
} Item;

typedef struct {
	const char *wanted;
	GPtrArray *own;      /* of Item */
	GPtrArray *defaults; /* likewise */
	GPtrArray *others;
	GPtrArray *open; /* one of those three, or NULL before the first heading */
	Item *last;      /* the value that a further line would continue */
	long indent;
	int line;
} Reader;

static void item_free(void *item)
{
	g_free(((Item *)item)->key);
	g_string_free(((Item *)item)->value, TRUE);
	g_free(item);
}

/* Python counts four more control characters as space than GLib does. */
static bool is_space(const char *at)
{
	gunichar character = g_utf8_get_char(at);
	return g_unichar_isspace(character) || character == '\v' || character == 0x85 ||
	       (character >= 0x1C && character <= 0x1F);
}

static char *strip(char *text)
{
	while (is_space(text))
		text = g_utf8_next_char(text);
	for (char *end = text + strlen(text); end > text && is_space(end = g_utf8_prev_char(end));)
		*end = '\0';
	return text;
}

static Item *add_item(Reader *reader, const char *key, const char *value)
{
	Item *item = g_new(Item, 1);
	*item = (Item){ reader->line, key ? g_ascii_strdown(key, -1) : NULL, g_string_new(value) };
	g_ptr_array_add(reader->open, item);
	return item;
}

static bool read_heading(Reader *reader, char *name, GError **error)
{
	*strrchr(name, ']') = '\0';
	reader->last = NULL;
	reader->open = g_str_equal(name, "DEFAULT")           ? reader->defaults
		       : tm1_name_equal(name, reader->wanted) ? reader->own
							      : reader->others;
	if (reader->open != reader->own)
		return true;
	if (reader->own->len > 0)
		return error_set(error, ERROR_INPUT, "[%s] was opened on line %d already", name,
				 ((Item *)reader->own->pdata[0])->line);
	add_item(reader, NULL, "");
	return true;
}

static bool read_line(Reader *reader, char *line, GError **error)
{
	char *text = strip(line);
	long indent = g_utf8_pointer_to_offset(line, text);
	if (!*text || *text == '#' || *text == ';')
		return true;
	if (reader->last && indent > reader->indent) {
		g_string_append_printf(reader->last->value, "\n%s", text);
		return true;
	}
	reader->indent = indent;
	if (*text == '[' && strchr(text, ']'))
		return read_heading(reader, text + 1, error);
	if (!reader->open)
		return error_set(error, ERROR_INPUT,
				 "the line stands above the first [section], and is no # comment");
	char *sign = strpbrk(text, "=:");
	if (!sign || sign == text)
		return error_set(error, ERROR_INPUT,
				 "the line is not KEY = VALUE, a [section] or a # comment");
	*sign = '\0';
	reader->last = add_item(reader, strip(text), strip(sign + 1));
	return true;
}

static bool read_lines(Reader *reader, const char *path, char *text, GError **error)
{
	for (char *next; *text; text = next) {
		char *end = text + strcspn(text, "\r\n");
		next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
		*end = '\0';
		reader->line++;
		if (!read_line(reader, text, error)) {
			g_prefix_error(error, "%s:%d: ", path, reader->line);
			return false;
		}
	}
	return true;
}

static bool visit_item(const char *path, const char *section, const Item *item, IniVisitor *visit, void *data,
		       GError **error)
{
	g_autofree char *origin = g_strdup_printf("%s:%d", path, item->line);
	if (visit(&(IniEntry){ origin, section, item->key, item->value->str, false }, data, error))
		return true;
	g_prefix_error(error, "%s: ", origin);
	return false;
}

bool python_ini_read(const char *path, const char *section, IniVisitor *visit, void *data, GError **error)
{
	g_autofree char *text = ini_read_text(path, error);
	g_autoptr(GPtrArray) own = g_ptr_array_new_with_free_func(item_free);
	g_autoptr(GPtrArray) defaults = g_ptr_array_new_with_free_func(item_free);
	g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func(item_free);
	Reader reader = { .wanted = section, .own = own, .defaults = defaults, .others = others };
	if (!text || !read_lines(&reader, path, text, error))
		return false;
	g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < own->len; i++) {
		const Item *item = own->pdata[i];
		if (item->key)
			g_hash_table_add(keys, item->key);
		if (!visit_item(path, section, item, visit, data, error))
			return false;
	}
	for (guint i = 0; own->len > 0 && i < defaults->len; i++) {
		const Item *item = defaults->pdata[i];
		if (!g_hash_table_contains(keys, item->key) &&
		    !visit_item(path, section, item, visit, data, error))
			return false;
	}
	return true;
}

char *python_ini_interpolate(const char *value, GError **error)
{
	g_autoptr(GString) text = g_string_new(NULL);
	for (const char *at = value; *at; at++) {
		if (*at == '%' && *++at != '%') {
			error_set(error, ERROR_INPUT, "%s; write %%%% for a per cent sign",
				  *at == '(' ? "partrun does not replace %(NAME)s"
					     : "Python, and so TM1py, refuses a single % here");
			return NULL;
		}
		g_string_append_c(text, *at);
	}
	return g_string_free(g_steal_pointer(&text), FALSE);
}
