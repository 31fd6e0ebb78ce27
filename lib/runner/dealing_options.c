/* The part of dealing.h that reads the options. */
#include "dimension/input.h"
#include "runner/dealing.h"
#include "runner/surroundings.h"

#include <errno.h>
#include <unistd.h>

static const DimensionSpec *spec_of(const Options *options)
{
	return &g_array_index(options->dimensions, DimensionSpec, 0);
}

const char *dealing_path(const Options *options)
{
	return spec_is_from_stdin(spec_of(options)) ? NULL : spec_of(options)->file;
}

static bool read_separator(const char *text, Layout *layout, GError **error)
{
	if (!text)
		return true;
	bool is_tab = g_ascii_strcasecmp(text, "tab") == 0 || g_str_equal(text, "\\t");
	layout->separator = is_tab ? '\t' : *text;
	if (!is_tab && (strlen(text) != 1 || strchr("\"\r\n", *text)))
		return error_set(error, ERROR_INPUT,
				 "--separator takes one ASCII character other than a quote or a line end, or "
				 "the word tab");
	return layout->format != FORMAT_TSV || layout->separator == '\t' ||
	       error_set(error, ERROR_INPUT,
			 "--format tsv means tabs, so it cannot go with another --separator");
}

static bool read_column(const char *by, Layout *layout, GError **error)
{
	if (!by)
		return true;
	guint64 number;
	if (by[strspn(by, "-0123456789")] != '\0' || (*by != '-' && strchr(by, '-'))) {
		layout->name = by;
		return layout->header_row || error_set(error, ERROR_INPUT,
						       "--by %s names a column, which needs --header-row; "
						       "without a header, give the column's number",
						       by);
	}
	if (!g_ascii_string_to_unsigned(by, 10, 1, LIMIT_ROW_BYTES, &number, NULL))
		return error_set(error, ERROR_INPUT,
				 "--by takes a column's name, or its number from 1, not \"%s\"", by);
	layout->column = (size_t)number;
	return true;
}

bool dealing_layout(const Options *options, Layout *layout, GError **error)
{
	const DimensionSpec *spec = spec_of(options);
	if (options->dimensions->len > 1)
		return error_set(error, ERROR_INPUT, "pipe reads one stream, so it takes one -d at most");
	if (spec->format == FORMAT_CMA || spec->format == FORMAT_BEDROCK)
		return error_set(error, ERROR_INPUT, "pipe takes --format csv, tsv or lines");
	if (spec->nul_separated && options->header_row && options->one_header)
		return error_set(error, ERROR_INPUT,
				 "--one-header cannot go with -0 and --header-row: it drops a first line, "
				 "which may then be all of a thread's rows");
	*layout = (Layout){ .origin = input_origin(spec),
			    .format = spec->format,
			    .nul_separated = spec->nul_separated,
			    .header_row = options->header_row };
	Format implied = dimension_format(spec);
	if (implied == FORMAT_CSV || implied == FORMAT_CMA)
		layout->format = FORMAT_CSV;
	else if (implied == FORMAT_TSV && !options->separator)
		layout->format = FORMAT_TSV;
	return read_separator(options->separator, layout, error) && read_column(options->by, layout, error);
}

bool dealing_check(const Options *options, GError **error)
{
	if (!dealing_layout(options, &(Layout){ 0 }, error))
		return false;
	int workers = options_working_threads(options);
	int capacity = surroundings_capacity(options);
	if (workers > capacity)
		return error_set(error, ERROR_INPUT,
				 "the children of pipe all run at once, and the limits on open files and "
				 "processes leave room for %d, not %d; lower -j, or raise them with ulimit",
				 capacity, workers);
	/* A prolog may be what makes the file. */
	const char *path = options->prolog ? NULL : dealing_path(options);
	if (path && g_file_test(path, G_FILE_TEST_IS_DIR))
		errno = EISDIR;
	else if (!path || access(path, R_OK) == 0)
		return true;
	return error_set_errno(error, ERROR_INPUT, "cannot open %s", path);
}
