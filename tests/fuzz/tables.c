/* Tables and TM1's exports give whole records of UTF-8, each with an element that is one line. Saved
 * with a byte-order mark and CRLF, they give the same elements. */
#include "support.h"

#include "dimension/dimension.h"

/* Stands in for the command, which is never run. */
static GBytes *print_input(const char *script G_GNUC_UNUSED, void *context, GError **error G_GNUC_UNUSED)
{
	const Bytes *input = context;
	return g_bytes_new_static(input->bytes, input->size);
}

static void check_records(const ElementList *list)
{
	size_t width = 1 + g_strv_length((char **)element_list_fields(list));
	for (size_t i = 0, size; i < element_list_count(list); i++) {
		const char *record = element_list_record(list, i, &size), *at = record;
		g_assert_true(*record && !strpbrk(record, "\r\n"));
		for (size_t cell = 0; cell < width; cell++, at += strlen(at) + 1)
			g_assert_true(g_utf8_validate(at, -1, NULL));
		g_assert_true(at == record + size);
	}
}

static ElementList *load(const DimensionSpec *spec, Bytes input)
{
	GError *error = NULL;
	ElementList *list = dimension_load(
		spec, 1, 0, &(Providers){ .run_command = print_input, .context = &input }, &error);
	return check_outcome(list, &error) ? element_list_unique(list) : NULL;
}

static void check_as_from_windows(const DimensionSpec *spec, Bytes input, const ElementList *list)
{
	g_autofree char *text = text_of(input);
	if (strlen(text) < input.size || !g_str_is_ascii(text) || strchr(text, '\r'))
		return;
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	g_autofree char *joined = g_strjoinv("\r\n", lines);
	g_autofree char *saved = g_strconcat("\xEF\xBB\xBF", joined, NULL);
	g_autoptr(ElementList) again = load(spec, (Bytes){ saved, strlen(saved) });
	g_assert_true(again && element_list_count(again) == element_list_count(list));
	for (size_t i = 0; i < element_list_count(list); i++)
		g_assert_cmpstr(element_list_record(again, i, NULL), ==, element_list_record(list, i, NULL));
}

static void check_weights(const ElementList *list)
{
	GError *error = NULL;
	g_autofree double *weights = element_list_weights(list, "Size", &error);
	check_outcome(weights, &error);
	for (size_t i = 0; weights && i < element_list_count(list); i++)
		g_assert_true(weights[i] >= 0 && weights[i] <= G_MAXDOUBLE);
}

void fuzz(Bytes input)
{
	g_autoptr(GPtrArray) where = g_ptr_array_new();
	DimensionSpec spec = { .name = "Region", .command = "input", .where = where, .min_elements = -1 };
	spec.format = FORMAT_CSV + take_choice(&input, FORMAT_BEDROCK - FORMAT_CSV + 1);
	spec.parent = take_choice(&input, 2) ? "Parent" : NULL;
	spec.under = take_choice(&input, 2) ? "All" : NULL;
	if (take_choice(&input, 2))
		g_ptr_array_add(where, "Zone=x");
	g_autoptr(ElementList) list = load(&spec, input);
	if (!list)
		return;
	check_records(list);
	check_weights(list);
	check_as_from_windows(&spec, input, list);
}
