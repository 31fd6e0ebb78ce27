#include "dimension/number.h"
#include "dimension/records.h"
#include "dimension/refusal.h"

#include <string.h>

/* The decimal mark of the first value that can be read in one way only, or NUL. */
static char proven_mark(const ElementList *list, size_t cell)
{
	for (size_t row = 0; row < records_count(list); row++) {
		const char *text = records_cell(list, row, cell);
		double value;
		if (strpbrk(text, ".,") && number_parse(text, '.', &value) != number_parse(text, ',', &value))
			return number_parse(text, '.', &value) ? '.' : ',';
	}
	return '\0';
}

/* Returns what is wrong with the text, or NULL. */
static const char *parse_weight(const char *text, char mark, bool semicolons, double *weight)
{
	if (!mark && (strchr(text, ',') || (semicolons && strchr(text, '.'))) &&
	    number_parse(text, '.', weight))
		return "could have decimals or thousands; write it without a thousands separator, or with a "
		       "fourth decimal";
	if (number_parse(text, mark ? mark : '.', weight))
		return *weight < 0 ? "is negative" : NULL;
	if (number_parse(text, mark == ',' ? '.' : ',', weight))
		return "has another decimal mark than an earlier one";
	return "is not a number";
}

double *element_list_weights(const ElementList *list, const char *attribute, GError **error)
{
	size_t cell;
	if (!records_find(list, "--weight", attribute, &cell, error))
		return NULL;
	char mark = proven_mark(list, cell);
	g_autofree double *weights = g_new0(double, element_list_count(list) + 1);
	for (size_t row = 0; row < records_count(list); row++) {
		const char *text = records_cell(list, row, cell);
		size_t source_row = row;
		const ElementList *source = records_source(list, cell, &source_row);
		double weight;
		const char *fault = parse_weight(text, mark, source->semicolons, &weight);
		if (fault) {
			refuse(error, source->origin, records_line(source, source_row),
			       "the weight \"%.80s\" in %s %s", text, attribute, fault);
			return NULL;
		}
		double *sum = &weights[records_element(list, row)];
		*sum = list->hierarchical ? MAX(*sum, weight) : *sum + weight;
	}
	return g_steal_pointer(&weights);
}
