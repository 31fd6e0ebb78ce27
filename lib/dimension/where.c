#include "dimension/where.h"

#include "dimension/records.h"

#include <string.h>

typedef struct {
	size_t cell;
	Span value;
	bool negated;
} Condition;

static bool parse_condition(const ElementList *list, const char *text, Condition *condition, GError **error)
{
	const char *equals = strchr(text, '=');
	*condition = (Condition){ .value = { "", 0 } };
	if (!equals || equals == text)
		return error_set(error, ERROR_INPUT, "--where: \"%s\" is not of the form ATTRIBUTE=VALUE",
				 text);
	condition->negated = equals[-1] == '!';
	condition->value = span_trim(span_of(equals + 1));
	g_autofree char *name = g_strndup(text, (size_t)(equals - text) - condition->negated);
	return records_find(list, "--where", g_strstrip(name), &condition->cell, error);
}

static bool matches(const Condition *condition, const char *text)
{
	Span value = condition->value;
	if (condition->cell == 0 && !condition->negated && value.length == 1 && *value.text == '*')
		return *text != '\0';
	return strncmp(text, value.text, value.length) == 0 && text[value.length] == '\0';
}

/* An = that fails is made good by another = on the same attribute. */
static bool passes(const ElementList *list, size_t row, const Condition *conditions, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const char *text = records_cell(list, row, conditions[i].cell);
		bool holds = matches(&conditions[i], text) != conditions[i].negated;
		for (size_t other = 0; !holds && !conditions[i].negated && other < count; other++)
			holds = conditions[other].cell == conditions[i].cell && !conditions[other].negated &&
				matches(&conditions[other], text);
		if (!holds)
			return false;
	}
	return true;
}

bool *where_apply(const ElementList *list, const GPtrArray *where, bool *names_elements, GError **error)
{
	g_autofree Condition *conditions = g_new0(Condition, where->len + 1);
	for (size_t i = 0; i < where->len; i++) {
		if (!parse_condition(list, where->pdata[i], &conditions[i], error))
			return NULL;
		if (names_elements && conditions[i].cell == 0 && !conditions[i].negated)
			*names_elements = true;
	}
	bool *keep = g_new(bool, records_count(list) + 1);
	for (size_t row = 0; row < records_count(list); row++)
		keep[row] = passes(list, row, conditions, where->len);
	return keep;
}
