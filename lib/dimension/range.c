#include "dimension/range.h"

#include "dimension/records.h"
#include "dimension/refusal.h"

#include <string.h>

typedef enum {
	UNIT_NUMBER,
	UNIT_MONTH,
	UNIT_DAY,
} Unit;

typedef struct {
	Unit unit;
	int64_t value; /* the number, months since the year 0, or the Julian day */
	int digits;    /* what a zero-padded number is padded to; else 0 */
} Bound;

enum {
	MAX_DIGITS = 18,
	TEXT_SIZE = 40,
};

static int digits_at(const char *text)
{
	return (int)g_ascii_strtoll(text, NULL, 10);
}

static bool parse_date(const char *text, Bound *bound)
{
	g_autofree char *shape = g_strcanon(g_strdup(text), "-", '#');
	bool has_day = strcmp(shape, "####-##-##") == 0;
	if ((!has_day && strcmp(shape, "####-##") != 0) || text[strspn(text, "0123456789-")] != '\0')
		return false;
	GDateYear year = (GDateYear)digits_at(text);
	GDateMonth month = (GDateMonth)digits_at(text + 5);
	GDateDay day = has_day ? (GDateDay)digits_at(text + 8) : 1;
	if (!g_date_valid_dmy(day, month, year))
		return false;
	g_autoptr(GDate) date = g_date_new_dmy(day, month, year);
	bound->unit = has_day ? UNIT_DAY : UNIT_MONTH;
	bound->value = has_day ? (int64_t)g_date_get_julian(date) : (int64_t)year * 12 + month - 1;
	return true;
}

static bool parse_bound(const char *text, Bound *bound)
{
	const char *digits = text + (*text == '-');
	size_t count = strspn(digits, "0123456789");
	if (count == 0 || count > MAX_DIGITS || digits[count] != '\0')
		return parse_date(text, bound);
	*bound = (Bound){ UNIT_NUMBER, g_ascii_strtoll(text, NULL, 10), *digits == '0' ? (int)count : 0 };
	return true;
}

static Span format_bound(const Bound *bound, char *text)
{
	GDate date = { 0 };
	switch (bound->unit) {
	case UNIT_NUMBER:
		g_snprintf(text, TEXT_SIZE, "%0*" G_GINT64_FORMAT, bound->digits + (bound->value < 0),
			   bound->value);
		break;
	case UNIT_MONTH:
		g_snprintf(text, TEXT_SIZE, "%04d-%02d", (int)(bound->value / 12),
			   (int)(bound->value % 12) + 1);
		break;
	case UNIT_DAY:
		g_date_set_julian(&date, (guint32)bound->value);
		g_snprintf(text, TEXT_SIZE, "%04d-%02d-%02d", g_date_get_year(&date),
			   (int)g_date_get_month(&date), g_date_get_day(&date));
		break;
	}
	return span_of(text);
}

static bool parse_range(const char *range, const char *origin, Bound *from, Bound *to, GError **error)
{
	g_auto(GStrv) ends = g_strsplit(range, "..", 2);
	if (g_strv_length(ends) != 2)
		return refuse(error, origin, 0, "write 1..12, 2026-01..2026-12 or 2026-01-01..2026-01-31");
	for (int i = 0; i < 2; i++)
		if (!parse_bound(g_strstrip(ends[i]), i == 0 ? from : to))
			return refuse(error, origin, 0,
				      "\"%s\" is not a whole number of up to %d digits, a month such as "
				      "2026-01, or "
				      "a day such as 2026-01-31",
				      ends[i], MAX_DIGITS);
	if (from->unit != to->unit)
		return refuse(error, origin, 0, "the ends must both be numbers, both months or both days");
	if (from->value > to->value)
		return refuse(error, origin, 0, "it runs backwards; write %s..%s", ends[1], ends[0]);
	return to->value - from->value < LIMIT_ELEMENTS || refuse_long_list(error, origin);
}

ElementList *range_expand(const char *name, const char *range, GError **error)
{
	g_autofree char *origin = g_strconcat("--range ", range, NULL);
	Bound at = { 0 };
	Bound last = { 0 };
	if (!parse_range(range, origin, &at, &last, error))
		return NULL;
	g_autoptr(ElementList) list = records_new(name, origin, NULL);
	for (at.digits = MAX(at.digits, last.digits); at.value <= last.value; at.value++) {
		char text[TEXT_SIZE];
		Span element = format_bound(&at, text);
		if (!records_add(list, &element, 0, error))
			return NULL;
	}
	return g_steal_pointer(&list);
}
