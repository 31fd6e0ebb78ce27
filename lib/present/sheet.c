#include "present/sheet.h"

#include "base/show.h"

#include <inttypes.h>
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
}

static void pad(Sheet *sheet, size_t start, size_t width)
{
	size_t length = (size_t)g_utf8_strlen(sheet->line->str + start, -1);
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
	char text[sizeof "-9223372036854775808"];
	snprintf(text, sizeof text, "%" PRId64, number);
	sheet_add_text(sheet, number < 0 ? NULL : text, width);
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
