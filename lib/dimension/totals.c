#include "dimension/totals.h"

#include "base/name.h"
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
	/* So do this many that add up to a round number. */
	FEW_TERMS = 3,
	/* How many more words than any element make a note, and how many under an empty row. */
	NOTE_WORDS = 4,
	NOTE_WORDS_APART = 2,
};

static bool is_one_of(Span text, const char *const *words)
{
	text.length -= text.length > 0 && text.text[text.length - 1] == ':';
	if (text.length == 0 || g_ascii_isdigit(text.text[text.length - 1]))
		return false;
	for (; *words; words++)
		if (strlen(*words) == text.length && span_is_name(text, *words))
			return true;
	return false;
}

/* These mean a total wherever they stand. */
static const char *const SURE_WORDS[] = {
	"total",          "totals",        "grand total", "subtotal",
	"sub-total",      "summe",         "gesamt",      "gesamtsumme",
	"gesamtergebnis", "zwischensumme", "insgesamt",   "total général",
	"total general",  "totale",        "totaal",      "eindtotaal",
	"total geral",    "totalt",        "razem",       "celkem",
	"toplam",         "итого",         "合计",        "合計",
	"总计",           "総計",          NULL,
};

/* These are also names: a function, an account, a French department. */
static const char *const LIKELY_WORDS[] = { "sum", "somme", "suma", "summa", "ergebnis", NULL };

/* These mean a total only beside one. */
static const char *const WHOLE_WORDS[] = { "all", "overall", "combined", "alle", "tous", "todos", NULL };

static bool is_total_word(Span text)
{
	return is_one_of(text, SURE_WORDS) || is_one_of(text, LIKELY_WORDS);
}

static bool starts_or_ends_with(const char *text, const char *const *words)
{
	const char *space = strrchr(text, ' ');
	return is_one_of((Span){ text, strcspn(text, " ") }, words) ||
	       (space && is_one_of(span_of(space + 1), words));
}

static bool hints_at_total(const char *text)
{
	return starts_or_ends_with(text, SURE_WORDS) || starts_or_ends_with(text, LIKELY_WORDS) ||
	       starts_or_ends_with(text, WHOLE_WORDS);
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
	SUM_SAYS_NOTHING,
	SUM_DIFFERS,
	SUM_BY_CHANCE, /* equal, as in 1, 2, 3 or 5, 5, 10 */
	SUM_EQUAL,
} Sum;

/* One digit, and zeros. */
static bool is_round(const char *number)
{
	const char *digit = strpbrk(number, "123456789");
	return digit && !strpbrk(digit + 1, "123456789");
}

static Sum compare_sum(const char *const *column, size_t last, char mark)
{
	double total;
	if (!number_parse(column[last], mark, &total) || total == 0)
		return SUM_SAYS_NOTHING;
	double sum = 0, least = INFINITY, most = -INFINITY;
	size_t terms = 0;
	for (size_t row = 0; row < last; row++) {
		const char *text = column[row];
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
	bool by_chance = least == most || (terms == 2 && (fabs(total) < SMALL_SUM || most == 2 * least)) ||
			 (terms <= FEW_TERMS && is_round(column[last]));
	return by_chance ? SUM_BY_CHANCE : SUM_EQUAL;
}

static bool is_constant(const char *const *column, size_t last)
{
	const char *text = column[last];
	for (size_t row = 0; row < last; row++)
		if (strcmp(column[row], text) != 0)
			return false;
	return true;
}

/* A totals row may repeat a year or a currency, but has no zone or owner of its own. */
static Sum compare_cell(const char *const *column, size_t last)
{
	const char *text = column[last];
	if (is_constant(column, last) || hints_at_total(text))
		return SUM_SAYS_NOTHING;
	if (g_unichar_isalpha(g_utf8_get_char(text)))
		return SUM_DIFFERS;
	Sum sum = compare_sum(column, last, '.');
	Sum with_commas = sum < SUM_BY_CHANCE ? compare_sum(column, last, ',') : sum;
	return MAX(sum, with_commas);
}

typedef struct {
	bool some; /* a cell is the sum of those above, if only by chance */
	bool past_chance;
	bool striking; /* past chance, and no other cell speaks against it */
} Sums;

static Sums compare_sums(const ElementList *list, size_t last)
{
	size_t counts[SUM_EQUAL + 1] = { 0 };
	g_autofree const char **column = list->width > 1 ? g_new(const char *, last + 1) : NULL;
	for (size_t cell = 1; cell < list->width; cell++) {
		for (size_t row = 0; row <= last; row++)
			column[row] = cell == 1 ? records_cell(list, row, 1) : strchr(column[row], '\0') + 1;
		counts[compare_cell(column, last)]++;
	}
	return (Sums){ .some = counts[SUM_EQUAL] + counts[SUM_BY_CHANCE] > 0,
		       .past_chance = counts[SUM_EQUAL] > 0,
		       .striking = counts[SUM_EQUAL] > 0 && counts[SUM_DIFFERS] == 0 };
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

static bool is_after_gap(const ElementList *list, size_t row)
{
	return records_line(list, row) > records_line(list, row - 1) + 1;
}

/* A gap says nothing in a table that has one after every row. */
static bool is_set_apart(const ElementList *list, size_t row)
{
	return is_after_gap(list, row) && (row == 1 || !is_after_gap(list, row - 1));
}

static bool refuse_sums(const ElementList *list, size_t row, GError **error)
{
	return refuse_row(list, row, "holds the sums of the rows above, like a totals row", error);
}

static bool check_last_row(const ElementList *list, size_t last, bool *keep, GError **error)
{
	const char *text = records_cell(list, last, 0);
	Sums sums = compare_sums(list, last);
	bool is_total = !*text || is_total_word(span_of(text));
	if (is_total && (is_one_of(span_of(text), LIKELY_WORDS) ? sums.past_chance : sums.some)) {
		keep[last] = false;
		return true;
	}
	if (sums.striking || (sums.some && (hints_at_total(text) || is_set_apart(list, last))))
		return refuse_sums(list, last, error);
	return !(is_total || starts_or_ends_with(text, SURE_WORDS)) ||
	       refuse_row(list, last, "may be a totals row", error);
}

/* A sum may have an average or a count under it. */
static bool check_rows_before(const ElementList *list, size_t last, const bool *keep, GError **error)
{
	for (size_t row = last - 1; row > 0 && last - row < MAX_NOTE_ROWS; row--)
		if (keep[row] && is_total_word(span_of(records_cell(list, row, 0))) &&
		    compare_sums(list, row).some)
			return refuse_sums(list, row, error);
	return true;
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

/* As in "Source: SAP", "* estimated" or a database client's "(3 rows)". */
static bool is_marked_as_note(const char *text)
{
	static const char *const labels[] = { "source",  "sources", "note",      "notes",    "quelle",
					      "hinweis", "stand",   "generated", "exported", NULL };
	return g_str_has_prefix(text, "* ") || g_str_has_prefix(text, "# ") ||
	       g_str_has_prefix(text, "```") || g_pattern_match_simple("(* row*)", text) ||
	       (strstr(text, ": ") && is_one_of((Span){ text, strcspn(text, ": ") }, labels));
}

static size_t wordiness(const char *text)
{
	size_t spaces = 0;
	for (; *text; text++)
		spaces += *text == ' ';
	return spaces;
}

static bool is_first_marked(const ElementList *list, size_t row)
{
	if (!is_marked_as_note(records_cell(list, row, 0)))
		return false;
	for (size_t above = 0; above < row; above++)
		if (is_marked_as_note(records_cell(list, above, 0)))
			return false;
	return true;
}

static bool is_first_bare(const ElementList *list, size_t row)
{
	for (size_t above = 0; above < row; above++)
		if (!has_attributes(list, above))
			return false;
	return true;
}

/* For a row that has no attributes. Where an earlier one has none either, length alone says nothing. */
static bool starts_notes(const ElementList *list, size_t row, size_t first_short_row)
{
	const char *text = records_cell(list, row, 0);
	bool set_apart = is_set_apart(list, row);
	if (is_first_marked(list, row) ||
	    (has_attributes(list, row - 1) && (set_apart || row == first_short_row)))
		return true;
	if (!set_apart && !is_first_bare(list, row))
		return false;
	size_t score = wordiness(text);
	for (size_t above = 0; above < row; above++)
		if (score <
		    wordiness(records_cell(list, above, 0)) + (set_apart ? NOTE_WORDS_APART : NOTE_WORDS))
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
	if (text.length == 0 || is_one_of(text, SURE_WORDS) || is_subtotal(list, row, text.text))
		return refuse_row(list, row, "may be a totals row", error);
	bool is_header =
		list->width == 1 ? name_equal(text.text, list->column) : strcmp(text.text, list->column) == 0;
	return !is_header || refuse_row(list, row, "may be the header again", error);
}

bool totals_exclude(const ElementList *list, size_t first_short_row, bool *keep, GError **error)
{
	size_t end = records_count(list);
	while (end > 0 && !keep[end - 1])
		end--;
	if (end > 1 &&
	    !(check_last_row(list, end - 1, keep, error) && check_rows_before(list, end - 1, keep, error) &&
	      check_notes(list, end - 1, first_short_row, error)))
		return false;
	for (size_t row = 0; row < end; row++)
		if (keep[row] && !check_label(list, row, error))
			return false;
	return true;
}
