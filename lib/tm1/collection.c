#include "tm1/collection.h"

#include <string.h>

typedef struct {
	const char *at;
	const char *end;
} Cursor;

static void skip_blanks(Cursor *cursor)
{
	cursor->at += strspn(cursor->at, " \t\r\n");
}

static bool take_mark(Cursor *cursor, char mark)
{
	skip_blanks(cursor);
	bool is_there = *cursor->at == mark;
	cursor->at += is_there;
	return is_there;
}

static json_t *take_value(Cursor *cursor)
{
	json_error_t stop;
	json_t *value = json_loadb(cursor->at, (size_t)(cursor->end - cursor->at),
				   JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_DISABLE_EOF_CHECK, &stop);
	if (value)
		cursor->at += stop.position;
	return value;
}

static bool skip_value(Cursor *cursor)
{
	g_autoptr(json_t) value = take_value(cursor);
	return value != NULL;
}

static bool walk_array(Cursor *cursor, CollectionVisitor *visit, void *context)
{
	if (!take_mark(cursor, '['))
		return false;
	if (take_mark(cursor, ']'))
		return true;
	do {
		g_autoptr(json_t) item = take_value(cursor);
		if (!item || !visit(item, context))
			return false;
	} while (take_mark(cursor, ','));
	return take_mark(cursor, ']');
}

bool collection_walk(const GString *text, const char *name, CollectionVisitor *visit, void *context)
{
	Cursor cursor = { text->str, text->str + text->len };
	int found = 0;
	if (!take_mark(&cursor, '{'))
		return false;
	do {
		g_autoptr(json_t) key = take_value(&cursor);
		const char *member = json_string_value(key);
		if (!member || g_str_equal(member, "@odata.nextLink") || !take_mark(&cursor, ':'))
			return false;
		bool is_array = g_str_equal(member, name);
		found += is_array;
		if (!(is_array ? walk_array(&cursor, visit, context) : skip_value(&cursor)))
			return false;
	} while (take_mark(&cursor, ','));
	bool is_closed = take_mark(&cursor, '}');
	skip_blanks(&cursor);
	return is_closed && cursor.at == cursor.end && found == 1;
}
