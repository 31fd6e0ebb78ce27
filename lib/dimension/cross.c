#include "dimension/cross.h"

#include "base/name.h"
#include "dimension/records.h"
#include "dimension/refusal.h"

#include <string.h>

static const char ORIGIN[] = "the cross product";

/* Maps each folded name to the one factor that has such an attribute. A name that clashes maps to NULL. */
static GHashTable *find_owners(const GPtrArray *factors)
{
	GHashTable *owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (size_t i = 0; i < factors->len; i++) {
		ElementList *factor = factors->pdata[i];
		g_hash_table_insert(owners, name_fold(factor->name), NULL);
		for (char **field = factor->fields; *field; field++) {
			char *name = name_fold(*field);
			void *owner;
			bool clashes =
				g_hash_table_lookup_extended(owners, name, NULL, &owner) && owner != factor;
			g_hash_table_insert(owners, name, clashes ? NULL : factor);
		}
	}
	return owners;
}

void cross_qualify_attributes(GPtrArray *factors)
{
	g_autoptr(GHashTable) owners = find_owners(factors);
	for (size_t i = 0; i < factors->len; i++) {
		const ElementList *factor = factors->pdata[i];
		for (char **field = factor->fields; *field; field++) {
			g_autofree char *name = name_fold(*field);
			if (g_hash_table_lookup(owners, name))
				continue;
			g_autofree char *plain = *field;
			*field = g_strjoin(".", factor->name, plain, NULL);
		}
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
