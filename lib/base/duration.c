#include "base/duration.h"

#include <inttypes.h>
#include <string.h>

#define DAY_MS INT64_C(86400000)
#define MOST_DAYS 36500
#define MOST_DECIMALS 9

static const struct {
	const char *name;
	int64_t ms;
} units[] = { { "d", DAY_MS }, { "h", 3600000 }, { "m", 60000 }, { "s", 1000 }, { "ms", 1 } };

/* Kept as integers, so that 0.1s is exactly 100 ms. */
typedef struct {
	int64_t whole, numerator, denominator;
} Decimal;

static bool read_decimal(const char **at, Decimal *number)
{
	const char *start = *at;
	*number = (Decimal){ .denominator = 1 };
	for (; g_ascii_isdigit(**at); ++*at)
		number->whole = MIN(number->whole * 10 + (**at - '0'), MOST_DAYS * DAY_MS + 1);
	if (**at == '.' && g_ascii_isdigit((*at)[1])) {
		++*at;
		for (int i = 0; i < MOST_DECIMALS && g_ascii_isdigit(**at); i++, ++*at) {
			number->numerator = number->numerator * 10 + (**at - '0');
			number->denominator *= 10;
		}
	}
	return *at > start;
}

/* The unit in milliseconds, or 0. */
static int64_t read_unit(const char **at)
{
	const char *name = *at + strspn(*at, " ");
	size_t length = 0;
	while (g_ascii_isalpha(name[length]))
		length++;
	*at = name + length + strspn(name + length, " ");
	for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
		if (strlen(units[i].name) == length && g_ascii_strncasecmp(name, units[i].name, length) == 0)
			return units[i].ms;
	return 0;
}

bool duration_parse(const char *text, int64_t *ms, GError **error)
{
	int64_t total = 0;
	int64_t previous = INT64_MAX;
	const char *at = text;
	do {
		Decimal number;
		int64_t unit = 0;
		if (read_decimal(&at, &number))
			unit = !*at && previous == INT64_MAX ? 1000 : read_unit(&at);
		if (unit == 0 || unit >= previous)
			return error_set(error, ERROR_INPUT,
					 "\"%s\" is not a duration (try 250ms, 30s, 10m, 1h30m or 2d)", text);
		if (number.numerator * unit % number.denominator != 0)
			return error_set(error, ERROR_INPUT, "\"%s\" is finer than a millisecond", text);
		total += MIN(number.whole, MOST_DAYS * DAY_MS / unit + 1) * unit;
		total += number.numerator * unit / number.denominator;
		previous = unit;
	} while (*at);
	if (total > MOST_DAYS * DAY_MS)
		return error_set(error, ERROR_INPUT, "\"%s\" is longer than the limit of %dd", text,
				 MOST_DAYS);
	*ms = total;
	return true;
}

char *duration_format(int64_t ms)
{
	if (ms <= 0)
		return g_strdup("0s");
	GString *text = g_string_new(NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
		if (ms >= units[i].ms)
			g_string_append_printf(text, "%" PRId64 "%s", ms / units[i].ms, units[i].name);
		ms %= units[i].ms;
	}
	return g_string_free(text, FALSE);
}
