#include "dimension/dimension.h"

#include "dimension/cross.h"
#include "dimension/export.h"
#include "dimension/input.h"
#include "dimension/range.h"
#include "dimension/records.h"
#include "dimension/refusal.h"
#include "dimension/table.h"

#include <string.h>

Format dimension_format(const DimensionSpec *spec)
{
	static const char *const extensions[] = {
		[FORMAT_CSV] = ".csv",
		[FORMAT_TSV] = ".tsv",
		[FORMAT_CMA] = ".cma",
		[FORMAT_BEDROCK] = ".bedrock",
	};
	if (spec->format != FORMAT_BY_EXTENSION)
		return spec->format;
	const char *extension = spec->file ? strrchr(spec->file, '.') : NULL;
	for (Format format = FORMAT_CSV; extension && format <= FORMAT_BEDROCK; format++)
		if (g_ascii_strcasecmp(extension, extensions[format]) == 0)
			return format;
	return FORMAT_LINES;
}

/* An option that the source would have to ignore is a mistake about the source. */
static bool check_options(const DimensionSpec *spec, GError **error)
{
	static const char NEEDS_TABLE[] =
		"needs a table: a .csv or .tsv file, or other input with --format csv";
	static const char NEEDS_INPUT[] = "needs a file, a command or standard input, not -e, --range or TM1";
	Format format = dimension_format(spec);
	bool is_literal = spec->elements || spec->range || spec_is_from_tm1(spec);
	bool is_table = format == FORMAT_CSV || format == FORMAT_TSV;
	bool is_export = format == FORMAT_CMA || format == FORMAT_BEDROCK;
	const struct {
		bool misused;
		const char *option, *cause;
	} rules[] = {
		{ spec->format != FORMAT_BY_EXTENSION && is_literal, "--format", NEEDS_INPUT },
		{ spec->encoding && is_literal, "--encoding", NEEDS_INPUT },
		{ spec->encoding && spec->nul_separated && format == FORMAT_LINES, "--encoding",
		  "cannot go with -0, which is byte-exact" },
		{ spec->column && !is_table, "--column", NEEDS_TABLE },
		{ spec->parent && !is_table, "--parent", NEEDS_TABLE },
		{ spec->where->len > 0 && format == FORMAT_LINES, "--where", NEEDS_TABLE },
		{ spec->under && !spec->parent && !is_export, "--under",
		  "needs a hierarchy: a table with --parent, or a TM1 export with --format cma or bedrock" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
		if (rules[i].misused)
			return error_set(error, ERROR_INPUT, "dimension %s: %s %s", spec->name,
					 rules[i].option, rules[i].cause);
	g_autoptr(TextDecoder) decoder = text_decoder_new(spec->encoding, error);
	return decoder != NULL;
}

static ElementList *split_commas(const DimensionSpec *spec, GError **error)
{
	g_autoptr(ElementList) list = records_new(spec->name, "--elements", NULL);
	g_auto(GStrv) pieces = g_strsplit(spec->elements, ",", -1);
	for (char **piece = pieces; *piece; piece++) {
		Span element = span_trim(span_of(*piece));
		if (element.length > 0 && !records_add(list, &element, 0, error))
			return NULL;
	}
	return g_steal_pointer(&list);
}

static ElementList *ask_tm1(const Input *input, GError **error)
{
	g_autoptr(GPtrArray) names = input->providers->ask_tm1(input->spec, input->providers->context, error);
	if (!names)
		return NULL;
	g_autoptr(ElementList) list = records_new(input->spec->name, "the TM1 server's answer", NULL);
	for (guint i = 0; i < names->len; i++) {
		Span name = span_of(names->pdata[i]);
		if (!records_add(list, &name, 0, error))
			return NULL;
	}
	return g_steal_pointer(&list);
}

static ElementList *read_source(const Input *input, GError **error)
{
	const DimensionSpec *spec = input->spec;
	if (spec->elements)
		return split_commas(spec, error);
	if (spec->range)
		return range_expand(spec->name, spec->range, error);
	if (spec_is_from_tm1(spec))
		return ask_tm1(input, error);
	Format format = dimension_format(spec);
	if (format == FORMAT_LINES)
		return input_read_list(input, error);
	g_autofree char *text = input_read_text(input, error);
	if (!text)
		return NULL;
	if (format == FORMAT_CMA || format == FORMAT_BEDROCK)
		return export_read(text, format, spec, input_origin(spec), error);
	if (!export_rule_out(text, input_origin(spec), error))
		return NULL;
	return table_read(text, format == FORMAT_TSV ? "\t,;" : TABLE_SEPARATORS, spec, input_origin(spec),
			  error);
}

static bool check_line_breaks(const ElementList *list, GError **error)
{
	for (size_t row = 0; row < records_count(list); row++)
		if (strpbrk(records_cell(list, row, 0), "\r\n"))
			return refuse(
				error, list->origin, records_line(list, row),
				"\"%.80s\" has a line break in it, so it cannot be one line of a share; -0 "
				"separates elements with NUL instead",
				records_cell(list, row, 0));
	return true;
}

static bool check_length(const ElementList *list, const DimensionSpec *spec, int64_t stdin_minimum,
			 GError **error)
{
	int64_t preset = spec_is_from_stdin(spec) ? stdin_minimum : 1;
	int64_t minimum = spec->min_elements >= 0 ? spec->min_elements : preset;
	size_t count = element_list_count(list);
	if ((int64_t)count >= minimum)
		return true;
	g_autofree char *origin =
		g_strconcat(list->origin, spec->where->len > 0 ? ", after --where" : "", NULL);
	return refuse_short_list(error, origin, count, minimum);
}

static void free_factor(void *list)
{
	element_list_free(list);
}

ElementList *dimension_load(const DimensionSpec *specs, size_t count, int64_t stdin_minimum,
			    const Providers *providers, GError **error)
{
	g_assert(count > 0);
	for (size_t i = 0; i < count; i++)
		if (!check_options(&specs[i], error))
			return NULL;
	bool nul_separated = false;
	for (size_t i = 0; i < count; i++)
		nul_separated |= specs[i].nul_separated;

	g_autoptr(GPtrArray) factors = g_ptr_array_new_with_free_func(free_factor);
	for (size_t i = 0; i < count; i++) {
		ElementList *list = read_source(&(Input){ &specs[i], providers }, error);
		if (!list)
			return NULL;
		g_ptr_array_add(factors, list);
		if (!check_length(list, &specs[i], stdin_minimum, error) ||
		    (!nul_separated && !check_line_breaks(list, error)))
			return NULL;
	}
	cross_qualify_attributes(factors);
	return count == 1 ? g_steal_pointer(&factors->pdata[0]) : cross_product(factors, error);
}

/* Past a minimum of 1, a stream would start tasks before the list proved too short. */
bool dimension_can_stream(const DimensionSpec *specs, size_t count)
{
	return count == 1 && spec_is_from_stdin(specs) && dimension_format(specs) == FORMAT_LINES &&
	       specs->min_elements <= 1 && check_options(specs, NULL);
}
