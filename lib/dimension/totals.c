#include "dimension/totals.h"

#include "dimension/number.h"
#include "dimension/records.h"
#include "dimension/refusal.h"

#include <math.h>
#include <string.h>

enum {
	MAX_NOTE_ROWS = 5,
	/* A sum this many times past the last row's value is not coming back. */
	RUNAWAY_FACTOR = 1000,
	/* Two numbers that add up to less than this do so by chance too often. */
	SMALL_SUM = 100,
	/* How many more words than any element make a note. */
	NOTE_WORDS = 4,
};

static bool is_total_word(Span text)
{
	static const char *const words[] = {
		"total",     "totals",        "grand total", "subtotal",       "sub-total", "sum",
		"summe",     "gesamt",        "gesamtsumme", "gesamtergebnis", "ergebnis",  "zwischensumme",
		"insgesamt", "total général", "somme",       "total general",  "suma",      "totale",
		"totaal",    "eindtotaal",    "total geral", "totalt",         "summa",     "итого",
		"合计",      "合計",          "总计",        "総計",
	};
	text.length -= text.length > 0 && text.text[text.length - 1] == ':';
	if (text.length == 0 || g_ascii_isdigit(text.text[text.length - 1]))
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		if (strlen(words[i]) == text.length && span_is_name(text, words[i]))
			return true;
	return false;
}

static bool ends_in_total_word(const char *text)
{
	const char *space = strrchr(text, ' ');
	return space && is_total_word(span_of(space + 1));
}

/* Excel's Subtotal command puts "North Total" under the rows of North. */
static bool is_subtotal(const ElementList *list, size_t row, const char *text)
{
	const char *above = row > 0 ? records_cell(list, row - 1, 0) : "";
	size_t length = strlen(above);
	return length > 0 && strncmp(text, above, length) == 0 && text[length] == ' ' &&
	       is_total_word(span_of(text + length + 1));
}

typedef enum {
	SUM_NO_NUMBER,
	SUM_DIFFERS,
	SUM_BY_CHANCE, /* equal, as in 1, 2, 3 or 5, 5, 10 */
	SUM_EQUAL,
} Sum;

static Sum compare_sum(const ElementList *list, size_t last, size_t cell, char mark)
{
	double total;
	if (!number_parse(records_cell(list, last, cell), mark, &total) || total == 0)
		return SUM_NO_NUMBER;
	double sum = 0, least = INFINITY, most = -INFINITY;
	size_t terms = 0;
	for (size_t row = 0; row < last; row++) {
		const char *text = records_cell(list, row, cell);
		double value = 0;
		if ((*text && !number_parse(text, mark, &value)) || fabs(sum) > RUNAWAY_FACTOR * fabs(total))
			return SUM_DIFFERS;
		sum += value;
		terms += value != 0;
		least = value != 0 ? MIN(least, value) : least;
		most = value != 0 ? MAX(most, value) : most;
	}
	double rounding = MIN(0.02, fabs(total) * 1e-3) + fabs(total) * 1e-12;
	if (terms < 2 || fabs(sum - total) > rounding)
		return SUM_DIFFERS;
	bool by_chance = least == most || (terms == 2 && (fabs(total) < SMALL_SUM || most == 2 * least));
	return by_chance ? SUM_BY_CHANCE : SUM_EQUAL;
}

/* Counts the row's cells by how they compare with the sums of the rows above. */
static void compare_sums(const ElementList *list, size_t last, size_t counts[SUM_EQUAL + 1])
{
	for (size_t cell = 1; cell < list->width; cell++) {
		Sum sum = compare_sum(list, last, cell, '.');
		Sum with_commas = sum < SUM_BY_CHANCE ? compare_sum(list, last, cell, ',') : sum;
		counts[MAX(sum, with_commas)]++;
	}
}

static bool refuse_row(const ElementList *list, size_t row, const char *doubt, GError **error)
{
	const char *text = records_cell(list, row, 0);
	g_autofree char *without = g_strconcat(list->column, "!=", text, NULL);
	g_autofree char *with = g_strconcat(list->column, "=*", NULL);
	g_autofree char *leave = g_shell_quote(without);
	g_autofree char *take = g_shell_quote(with);
	if (!*text)
		return refuse(
			error, list->origin, records_line(list, row),
			"the row has values but no %s; fill it in, or leave such rows out with --where %s",
			list->column, leave);
	return refuse(error, list->origin, records_line(list, row),
		      "\"%.80s\" %s; leave it out with --where %.1000s, or take every row as an element with "
		      "--where %s",
		      text, doubt, leave, take);
}

static bool check_last_row(const ElementList *list, size_t last, bool *keep, GError **error)
{
	const char *text = records_cell(list, last, 0);
	size_t counts[SUM_EQUAL + 1] = { 0 };
	compare_sums(list, last, counts);
	if (!*text || is_total_word(span_of(text))) {
		keep[last] = counts[SUM_EQUAL] + counts[SUM_BY_CHANCE] == 0;
		return true;
	}
	if (counts[SUM_EQUAL] > 0 && counts[SUM_DIFFERS] == 0)
		return refuse_row(list, last, "holds the sums of the rows above, like a totals row", error);
	bool is_labelled = is_total_word((Span){ text, strcspn(text, " ") }) || ends_in_total_word(text);
	return !is_labelled || refuse_row(list, last, "may be a totals row", error);
}

static bool has_attributes(const ElementList *list, size_t row)
{
	const char *text = records_cell(list, row, 0);
	for (size_t cell = 1; cell < list->width; cell++) {
		text += strlen(text) + 1;
		if (*text)
			return true;
	}
	return false;
}

static size_t wordiness(const char *text)
{
	size_t score = (*text && strchr("*(#", *text)) || strstr(text, ": ") ? NOTE_WORDS : 0;
	for (; *text; text++)
		score += *text == ' ';
	return score;
}

static bool is_after_gap(const ElementList *list, size_t row)
{
	return records_line(list, row) > records_line(list, row - 1) + 1;
}

/* For a row that has no attributes. A gap says nothing in a table that has one after every row. */
static bool starts_notes(const ElementList *list, size_t row, size_t first_short_row)
{
	bool set_apart = is_after_gap(list, row) && (row == 1 || !is_after_gap(list, row - 1));
	if (has_attributes(list, row - 1) && (set_apart || row == first_short_row))
		return true;
	size_t score = wordiness(records_cell(list, row, 0));
	for (size_t above = 0; above < row; above++)
		if (score < wordiness(records_cell(list, above, 0)) + (set_apart ? 1 : NOTE_WORDS))
			return false;
	return true;
}

static bool check_notes(const ElementList *list, size_t last, size_t first_short_row, GError **error)
{
	for (size_t row = last; row > 0 && last - row < MAX_NOTE_ROWS && !has_attributes(list, row); row--)
		if (starts_notes(list, row, first_short_row))
			return refuse_row(list, last, "may be a note under the table", error);
	return true;
}

static bool check_label(const ElementList *list, size_t row, GError **error)
{
	Span text = span_of(records_cell(list, row, 0));
	if (text.length == 0 || is_total_word(text) || is_subtotal(list, row, text.text))
		return refuse_row(list, row, "may be a totals row", error);
	return !name_equal(text.text, list->column) ||
	       refuse_row(list, row, "may be the header again", error);
}

bool totals_exclude(const ElementList *list, size_t first_short_row, bool *keep, GError **error)
{
	size_t end = records_count(list);
	while (end > 0 && !keep[end - 1])
		end--;
	if (end > 1 && !(check_last_row(list, end - 1, keep, error) &&
			 check_notes(list, end - 1, first_short_row, error)))
		return false;
	for (size_t row = 0; row < end; row++)
		if (keep[row] && !check_label(list, row, error))
			return false;
	return true;
}
