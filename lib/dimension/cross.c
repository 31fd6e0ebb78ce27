#include "dimension/cross.h"

#include "base/name.h"
#include "dimension/records.h"
#include "dimension/refusal.h"

#include <string.h>

static const char ORIGIN[] = "the cross product";

static bool clashes(const GPtrArray *factors, const ElementList *owner, const char *attribute)
{
	for (size_t i = 0; i < factors->len; i++) {
		const ElementList *factor = factors->pdata[i];
		if (name_equal(factor->name, attribute))
			return true;
		for (char **field = factor->fields; factor != owner && *field; field++)
			if (name_equal(*field, attribute))
				return true;
	}
	return false;
}

void cross_qualify_attributes(GPtrArray *factors)
{
	g_autofree char ***renamed = g_new(char **, factors->len);
	for (size_t i = 0; i < factors->len; i++) {
		const ElementList *factor = factors->pdata[i];
		renamed[i] = g_new0(char *, factor->width);
		for (size_t f = 0; factor->fields[f]; f++)
			renamed[i][f] = clashes(factors, factor, factor->fields[f])
						? g_strjoin(".", factor->name, factor->fields[f], NULL)
						: g_strdup(factor->fields[f]);
	}
	for (size_t i = 0; i < factors->len; i++) {
		ElementList *factor = factors->pdata[i];
		g_strfreev(factor->fields);
		factor->fields = renamed[i];
	}
}

/* Adds the mean size of what this factor puts in a record, where its element stands twice. */
static bool measure(const ElementList *factor, double *record_size, GError **error)
{
	size_t count = element_list_count(factor);
	for (size_t i = 0; i < count; i++) {
		size_t size;
		const char *element = element_list_record(factor, i, &size);
		if (strchr(element, '\t'))
			return refuse(
				error, factor->origin, records_line(factor, records_row(factor, i)),
				"\"%.80s\" has a tab in it, and tabs separate the members of a cross product",
				element);
		*record_size += (double)(size + strlen(element) + 1) / (double)count;
	}
	return true;
}

static bool count_tuples(const GPtrArray *factors, size_t *count, GError **error)
{
	double tuples = 1;
	double record_size = 0;
	for (size_t i = 0; i < factors->len; i++) {
		if (!measure(factors->pdata[i], &record_size, error))
			return false;
		tuples = MIN(tuples * (double)element_list_count(factors->pdata[i]), LIMIT_ELEMENTS + 1.0);
	}
	*count = (size_t)tuples;
	return (*count <= LIMIT_ELEMENTS && tuples * record_size <= LIMIT_LIST_BYTES) ||
	       refuse_long_list(error, ORIGIN);
}

static ElementList *product_new(GPtrArray *factors)
{
	g_autoptr(GPtrArray) fields = g_ptr_array_new();
	for (size_t i = 0; i < factors->len; i++)
		g_ptr_array_add(fields, ((ElementList *)factors->pdata[i])->name);
	for (size_t i = 0; i < factors->len; i++)
		for (char **field = ((ElementList *)factors->pdata[i])->fields; *field; field++)
			g_ptr_array_add(fields, *field);
	g_ptr_array_add(fields, NULL);
	ElementList *product = records_new(NULL, ORIGIN, (const char *const *)fields->pdata);
	product->factors = g_ptr_array_ref(factors);
	return product;
}

static void fill_cells(const GPtrArray *factors, const size_t *positions, GString *tuple, Span *cells)
{
	Span *attribute = cells + 1 + factors->len;
	g_string_truncate(tuple, 0);
	for (size_t i = 0; i < factors->len; i++) {
		const ElementList *factor = factors->pdata[i];
		Span cell = cells[1 + i] = span_of(element_list_record(factor, positions[i], NULL));
		g_string_append_c(g_string_append_len(tuple, cell.text, (gssize)cell.length), '\t');
		for (size_t f = 1; f < factor->width; f++)
			cell = *attribute++ = span_of(cell.text + cell.length + 1);
	}
	cells[0] = (Span){ tuple->str, tuple->len - 1 };
}

ElementList *cross_product(GPtrArray *factors, GError **error)
{
	size_t count;
	if (!count_tuples(factors, &count, error))
		return NULL;
	g_autoptr(ElementList) product = product_new(factors);
	g_autofree size_t *positions = g_new0(size_t, factors->len);
	g_autofree Span *cells = g_new(Span, product->width);
	g_autoptr(GString) tuple = g_string_new(NULL);
	while (count-- > 0) {
		fill_cells(factors, positions, tuple, cells);
		if (!records_add(product, cells, 0, error))
			return NULL;
		for (size_t i = factors->len;
		     i-- > 0 && ++positions[i] == element_list_count(factors->pdata[i]);)
			positions[i] = 0;
	}
	return g_steal_pointer(&product);
}
