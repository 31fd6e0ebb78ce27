#include "present/sheet.h"

#include "base/show.h"
#include "base/strlist.h"

#include <stdio.h>
#include <string.h>

Sheet sheet_open(bool json, const char *heading)
{
	if (json)
		putchar('[');
	else if (heading)
		puts(heading);
	return (Sheet){ .json = json, .line = g_string_new(NULL) };
}

static void put(Sheet *sheet)
{
	fwrite(sheet->line->str, 1, sheet->line->len, stdout);
	g_string_truncate(sheet->line, 0);
	sheet->rows++;
}

void sheet_put_line(Sheet *sheet)
{
	size_t length = sheet->line->len;
	while (length > 0 && sheet->line->str[length - 1] == ' ')
		length--;
	g_string_append_c(g_string_truncate(sheet->line, length), '\n');
	put(sheet);
}

void sheet_put_json(Sheet *sheet, json_t *row)
{
	json_append(g_string_assign(sheet->line, sheet->rows ? ",\n" : "\n"), row);
	json_decref(row);
	put(sheet);
}

void sheet_close(Sheet *sheet)
{
	if (sheet->json)
		puts(sheet->rows ? "\n]" : "]");
	g_string_free(sheet->line, true);
	if (sheet->cell)
		g_string_free(sheet->cell, true);
}

static void pad(Sheet *sheet, size_t start, size_t width)
{
	size_t length = show_width(sheet->line->str + start);
	do
		g_string_append_c(sheet->line, ' ');
	while (++length < width + 2);
}

void sheet_add_text(Sheet *sheet, const char *text, size_t width)
{
	size_t start = sheet->line->len;
	show_text(sheet->line, text ? text : "-", text ? strlen(text) : 1);
	pad(sheet, start, width);
}

void sheet_add_number(Sheet *sheet, gint64 number, size_t width)
{
	size_t start = sheet->line->len;
	if (number < 0)
		g_string_append_c(sheet->line, '-');
	else
		show_number(sheet->line, number);
	pad(sheet, start, width);
}

void sheet_add_span(Sheet *sheet, gint64 from, gint64 to, size_t width)
{
	size_t start = sheet->line->len;
	gint64 end = to ? to * G_TIME_SPAN_MILLISECOND : g_get_real_time();
	if (from)
		show_span(sheet->line, MAX(end - from * G_TIME_SPAN_MILLISECOND, 0));
	else
		g_string_append_c(sheet->line, '-');
	pad(sheet, start, width);
}

json_t *sheet_json_number(gint64 number)
{
	return number < 0 ? json_null() : json_integer(number);
}

Sheet sheet_open_records(SheetFormat format, const char *const *names)
{
	g_autofree char *heading = g_strjoinv(",", (char **)names);
	Sheet sheet = sheet_open(format == SHEET_JSON, heading);
	sheet.names = names;
	sheet.cell = g_string_new(NULL);
	return sheet;
}

static GString *begin_field(Sheet *sheet)
{
	if (!sheet->json)
		return sheet->field ? g_string_append_c(sheet->line, ',') : sheet->line;
	g_string_append(sheet->line, sheet->field ? ", \"" : sheet->rows ? ",\n{\"" : "\n{\"");
	return g_string_append(g_string_append(sheet->line, sheet->names[sheet->field]), "\": ");
}

static void end_field(Sheet *sheet)
{
	if (sheet->names[++sheet->field])
		return;
	sheet->field = 0;
	g_string_append_c(sheet->line, sheet->json ? '}' : '\n');
	put(sheet);
}

static void append_json_string(GString *out, const char *text, GString *scratch)
{
	json_append_text(g_string_truncate(scratch, 0), text);
	show_json(out, scratch->str, scratch->len);
}

static bool opens_formula(const char *cell)
{
	cell += strspn(cell, " \t\"");
	return *cell && strchr("=+-@", *cell);
}

/* Where the list separator is the semicolon, a spreadsheet begins a cell after one, whatever the quotes. */
static void append_csv_cell(GString *out, const char *text, GString *scratch)
{
	show_text_with_tab(g_string_truncate(scratch, 0), text, strlen(text), "\t");
	bool quoted = strpbrk(scratch->str, ",;\"\t") != NULL;
	if (quoted)
		g_string_append_c(out, '"');
	for (const char *at = scratch->str; *at; at++) {
		if ((at == scratch->str || at[-1] == ';') && (*at == '\t' || opens_formula(at)))
			g_string_append_c(out, '\'');
		if (*at == '"')
			g_string_append_c(out, '"');
		g_string_append_c(out, *at);
	}
	if (quoted)
		g_string_append_c(out, '"');
}

void sheet_field_text(Sheet *sheet, const char *text)
{
	GString *line = begin_field(sheet);
	if (text)
		(sheet->json ? append_json_string : append_csv_cell)(line, text, sheet->cell);
	else if (sheet->json)
		g_string_append(line, "null");
	end_field(sheet);
}

void sheet_field_number(Sheet *sheet, gint64 number)
{
	if (number < 0) {
		sheet_field_text(sheet, NULL);
		return;
	}
	show_number(begin_field(sheet), number);
	end_field(sheet);
}

void sheet_field_time(Sheet *sheet, gint64 ms)
{
	char text[TIMESTAMP_SIZE];
	sheet_field_text(sheet, ms ? show_timestamp(text, ms) : NULL);
}

json_t *sheet_json_strings(const char *strings, size_t size, size_t stride)
{
	json_t *list = json_array();
	for (const char *at = strings; at < strings + size; at = strlist_skip(at, stride))
		json_array_append_new(list, json_from_text(at));
	return list;
}

void sheet_append_words(GString *line, const char *strings, size_t size, size_t stride)
{
	for (const char *at = strings; at < strings + size; at = strlist_skip(at, stride))
		show_word(g_string_append(line, at > strings ? " " : ""), at);
}
