#include "settings/value.h"

#include "base/duration.h"
#include "settings/habits.h"
#include "settings/spelling.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

#define DIGITS "0123456789"
#define LONGEST_NAME 200
#define LONGEST_RATE_SPAN_MS (INT64_C(31) * 24 * 3600 * 1000)

static bool refuse(const char *text, const char *wanted, GError **error)
{
	return error_set(error, ERROR_INPUT, "\"%s\" is not %s", text, wanted);
}

static bool is_one_of(const char *text, const char *const *words, int64_t *index)
{
	for (*index = 0; words[*index]; ++*index)
		if (spelling_matches(text, words[*index]))
			return true;
	return false;
}

/* Reads the digits at *at, and passes them and the spaces around them. */
static bool read_number(const char **at, int64_t *number)
{
	const char *digits = *at + strspn(*at, " ");
	size_t length = strspn(digits, DIGITS);
	*number = g_ascii_strtoll(digits, NULL, 10);
	*at = digits + length + strspn(digits + length, " ");
	return length > 0 && *number < INT64_MAX;
}

static bool parse_switch(const char *text, int64_t *on, GError **error)
{
	static const char *const words[] = { "no", "yes", "false", "true", "off", "on", "0", "1", NULL };
	if (!is_one_of(text, words, on))
		return refuse(text, "yes or no", error);
	*on %= 2;
	return true;
}

static bool parse_number(const Option *option, const char *text, int64_t *number, GError **error)
{
	const char *at = text;
	if (read_number(&at, number) && !*at && *number >= option->least && *number <= option->most)
		return true;
	g_autoptr(GString) wanted = g_string_new(NULL);
	g_string_printf(wanted, "a whole number from %" PRId64, option->least);
	if (option->most < INT64_MAX)
		g_string_append_printf(wanted, " to %" PRId64, option->most);
	if (option->none)
		g_string_append_printf(wanted, ", or %s", option->none);
	return refuse(text, wanted->str, error);
}

static bool parse_duration(const Option *option, const char *text, int64_t *ms, GError **error)
{
	if (!duration_parse(text, ms, error))
		return false;
	return *ms >= option->least || error_set(error, ERROR_INPUT, "\"%s\" is no time at all%s", text,
						 option->none ? " (for no limit, write off)" : "");
}

static bool parse_size(const char *text, int64_t *bytes, GError **error)
{
	static const char *const units[] = { "",   "B",   "bytes", "K",  "KB",  "KiB", "M",
					     "MB", "MiB", "G",     "GB", "GiB", NULL };
	const char *at = text;
	int64_t unit;
	if (!read_number(&at, bytes) || !is_one_of(at, units, &unit) ||
	    __builtin_mul_overflow(*bytes, INT64_C(1) << (unit / 3 * 10), bytes))
		return refuse(text, "a size (try 4096, 256K, 10M, 1G or off)", error);
	return true;
}

char *value_choices(const Option *option)
{
	GString *list = g_string_new(option->choices[0]);
	for (const char *const *choice = option->choices + 1; *choice; choice++)
		g_string_append_printf(list, "%s%s", choice[1] ? ", " : " or ", *choice);
	return g_string_free(list, FALSE);
}

static bool parse_choice(const Option *option, const char *text, int64_t *index, GError **error)
{
	if (is_one_of(text, option->choices, index))
		return true;
	g_autofree char *choices = value_choices(option);
	return refuse(text, choices, error);
}

static bool parse_signal(const char *text, int64_t *number, GError **error)
{
	static const struct {
		const char *name;
		int number;
	} signals[] = {
		{ "HUP", SIGHUP },   { "INT", SIGINT },   { "QUIT", SIGQUIT }, { "ABRT", SIGABRT },
		{ "KILL", SIGKILL }, { "USR1", SIGUSR1 }, { "USR2", SIGUSR2 }, { "PIPE", SIGPIPE },
		{ "ALRM", SIGALRM }, { "TERM", SIGTERM }, { "CONT", SIGCONT }, { "TSTP", SIGTSTP },
		{ "XCPU", SIGXCPU }, { "PWR", SIGPWR },   { "URG", SIGURG },   { "WINCH", SIGWINCH },
	};
	const char *name = g_ascii_strncasecmp(text, "SIG", 3) == 0 ? text + 3 : text;
	for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
		*number = signals[i].number;
		if (spelling_matches(name, signals[i].name))
			return true;
	}
	return g_ascii_string_to_signed(text, 10, 1, SIGRTMAX, number, NULL) ||
	       refuse(text, "a signal to stop a task with (try TERM, INT, HUP, USR1 or a number)", error);
}

bool code_set_has(const CodeSet *set, int code)
{
	return code >= 0 && (size_t)code < sizeof set->bits * 8 && (set->bits[code / 64] >> (code % 64) & 1);
}

static bool read_tm1_status(const char **at, int64_t *code)
{
	size_t length = strcspn(*at, ",");
	g_autofree char *name = g_strstrip(g_strndup(*at, length));
	*at += length;
	return is_one_of(name, tm1_statuses, code);
}

static bool read_code_range(const char **at, int64_t most, CodeSet *set)
{
	int64_t first;
	bool is_name = most > UINT8_MAX && g_ascii_isalpha((*at)[strspn(*at, " ")]);
	if (!(is_name ? read_tm1_status(at, &first) : read_number(at, &first)))
		return false;
	int64_t last = first;
	if (first < 10 && g_ascii_strncasecmp(*at, "xx", 2) == 0) {
		*at += strlen("xx");
		first *= 100;
		last = first + 99;
	} else if (**at == '-') {
		++*at;
		if (!read_number(at, &last))
			return false;
	}
	if (first > last || last > most)
		return false;
	for (int64_t code = first; code <= last; code++)
		set->bits[code / 64] |= UINT64_C(1) << (code % 64);
	return true;
}

static bool parse_codes(const Option *option, const char *text, CodeSet *set, GError **error)
{
	*set = (CodeSet){ .given = true };
	for (const char *at = text; read_code_range(&at, option->most, set); at++) {
		if (!*at)
			return true;
		if (*at != ',')
			break;
	}
	return error_set(error, ERROR_INPUT, "\"%s\" is not a list of statuses up to %" PRId64 " (try %s)",
			 text, option->most,
			 option->most > UINT8_MAX ? "1,10-20,5xx or HasMinorErrors" : "1,3,10-20");
}

static bool parse_rate(const char *text, int64_t *interval_ns, GError **error)
{
	char *rest;
	double count = g_ascii_strtod(text, &rest);
	const char *per = count > 0 && *rest == '/' ? rest + 1 : "s";
	g_autofree char *span = g_strconcat(g_ascii_isdigit(*per) ? "" : "1", per, NULL);
	int64_t ms;
	if (!g_ascii_isdigit(*text) || count < 1e-3 || count > 1e9 || (*rest && *rest != '/') ||
	    !duration_parse(span, &ms, NULL) || ms == 0 || ms > LONGEST_RATE_SPAN_MS)
		return refuse(text, "a rate (try 50/s, 600/m or 100/15m)", error);
	*interval_ns = MAX((int64_t)((double)ms * 1e6 / count), 1);
	return true;
}

static bool parse_keep(const char *text, Keep *keep, GError **error)
{
	*keep = (Keep){ 0 };
	const char *unit = text;
	int64_t count;
	bool counted = read_number(&unit, &count);
	if (counted && (spelling_matches(unit, "runs") || spelling_matches(unit, "run")))
		keep->runs = count;
	/* A bare number could be days or runs, and 6M could be months. */
	else if (!g_ascii_isalpha(text[strlen(text) - 1]) || g_str_equal(unit, "M") ||
		 !duration_parse(text, &keep->age_ms, NULL))
		return refuse(text, "an age such as 30d or 12h, a number of runs such as \"10 runs\", or off",
			      error);
	/* Two zeros would keep everything, where the user asked to keep nothing. */
	if (keep->runs == 0)
		keep->age_ms = MAX(keep->age_ms, 1);
	return true;
}

static bool check_name(const char *name, GError **error)
{
	if (!g_utf8_validate(name, -1, NULL))
		return error_set(error, ERROR_INPUT, "a name must be valid UTF-8");
	for (const char *at = name; *at; at = g_utf8_next_char(at))
		if (g_unichar_iscntrl(g_utf8_get_char(at)))
			return error_set(error, ERROR_INPUT, "a name cannot hold control characters");
	size_t length = strlen(name);
	if (length > LONGEST_NAME)
		return error_set(error, ERROR_INPUT, "a name can have at most %d bytes", LONGEST_NAME);
	if (strspn(name, DIGITS) == length)
		return refuse(name, "a name: digits alone are a run's id", error);
	if (name[0] == '-' || name[0] == ' ' || name[length - 1] == ' ')
		return refuse(name, "a name: it starts with -, or starts or ends with a space", error);
	return true;
}

static bool parse_by_type(const Option *option, const char *text, Value *value, GError **error)
{
	value->text = text;
	switch (option->type) {
	case TYPE_SWITCH:
		return parse_switch(text, &value->number, error);
	case TYPE_NUMBER:
		return parse_number(option, text, &value->number, error);
	case TYPE_DURATION:
		return parse_duration(option, text, &value->number, error);
	case TYPE_SIZE:
		return parse_size(text, &value->number, error);
	case TYPE_CHOICE:
		return parse_choice(option, text, &value->number, error);
	case TYPE_SIGNAL:
		return parse_signal(text, &value->number, error);
	case TYPE_CODES:
		return parse_codes(option, text, &value->codes, error);
	case TYPE_KEEP:
		return parse_keep(text, &value->keep, error);
	case TYPE_NAME:
		return check_name(text, error);
	case TYPE_PAIR:
		return (text[0] != '=' && strchr(text, '=')) || refuse(text, option->argument, error);
	case TYPE_RATE:
		return parse_rate(text, &value->number, error);
	case TYPE_TEXT:
	case TYPE_LIST:
		break;
	}
	return true;
}

bool value_parse(const Option *option, const char *text, Value *value, GError **error)
{
	if (option->none && spelling_matches(text, option->none)) {
		*value = (Value){ .codes = { 0 } };
		if (option->none_value)
			value->number = option->none_value;
		return true;
	}
	if (!*text && !(option->flags & MAY_BE_EMPTY))
		return option->none ? error_set(error, ERROR_INPUT,
						"the value is empty (to clear it, write %s)", option->none)
				    : error_set(error, ERROR_INPUT, "the value is empty");
	const char *advice = habit_value_advice(option->name, text);
	if (advice)
		return error_set(error, ERROR_INPUT, "\"%s\": %s", text, advice);
	return parse_by_type(option, text, value, error);
}

void value_store(const Option *option, const Value *value, void *record)
{
	void *field = (char *)record + option->field;
	switch (option->type) {
	case TYPE_SWITCH:
		*(bool *)field = value->number;
		break;
	case TYPE_NUMBER:
	case TYPE_DURATION:
	case TYPE_SIZE:
	case TYPE_RATE:
		*(int64_t *)field = value->number;
		break;
	case TYPE_CHOICE:
	case TYPE_SIGNAL:
		*(int *)field = (int)value->number;
		break;
	case TYPE_CODES:
		*(CodeSet *)field = value->codes;
		break;
	case TYPE_KEEP:
		*(Keep *)field = value->keep;
		break;
	case TYPE_TEXT:
	case TYPE_NAME:
		*(const char **)field = value->text;
		break;
	case TYPE_PAIR:
	case TYPE_LIST:
		if (value->text)
			g_ptr_array_add(*(GPtrArray **)field, (char *)value->text);
		else
			g_ptr_array_set_size(*(GPtrArray **)field, 0);
		break;
	}
}

bool value_is_text(const Option *option)
{
	return option->type == TYPE_TEXT || option->type == TYPE_NAME || option_repeats(option);
}

bool value_is_on(const Option *option, const Value *value)
{
	return value_is_text(option) ? value->text != NULL : value->number != option->none_value;
}
