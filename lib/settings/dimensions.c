#include "settings/dimensions.h"

#include "base/name.h"
#include "settings/assignments.h"

#define MOST_DIMENSIONS 64

static void clear_spec(void *spec)
{
	g_ptr_array_unref(((DimensionSpec *)spec)->where);
}

GArray *dimensions_new(void)
{
	GArray *dimensions = g_array_new(FALSE, FALSE, sizeof(DimensionSpec));
	g_array_set_clear_func(dimensions, clear_spec);
	return dimensions;
}

static DimensionSpec *open_dimension(GArray *dimensions)
{
	DimensionSpec spec = { .name = UNNAMED_DIMENSION, .where = g_ptr_array_new(), .min_elements = -1 };
	g_array_append_val(dimensions, spec);
	return &g_array_index(dimensions, DimensionSpec, dimensions->len - 1);
}

static bool has_source(const DimensionSpec *spec)
{
	for (const Option *option = option_table; option < option_table_end; option++)
		if ((option->flags & SOURCE) && option->type == TYPE_TEXT &&
		    G_STRUCT_MEMBER(const char *, spec, option->field))
			return true;
	return spec->tm1_leaves;
}

/* `given` holds the options that describe the dimension so far. */
static bool describe(DimensionSpec *spec, GHashTable *given, const Assignment *said, GError **error)
{
	const Option *option = said->option;
	if ((option->flags & SOURCE) && has_source(spec))
		return error_set(error, ERROR_INPUT,
				 "--%s is a second source for the dimension \"%s\"; give only one, or for a "
				 "cross product open another with -d NAME",
				 option->name, spec->name);
	if (!g_hash_table_add(given, (void *)option) && option->type != TYPE_PAIR &&
	    option->type != TYPE_SWITCH)
		return error_set(error, ERROR_INPUT, "--%s is given twice for the dimension \"%s\"",
				 option->name, spec->name);
	value_store(option, &said->value, spec);
	return true;
}

static bool check_pair(const DimensionSpec *earlier, const DimensionSpec *later, GError **error)
{
	if (name_equal(earlier->name, later->name))
		return error_set(error, ERROR_INPUT, "two dimensions are called \"%s\"", later->name);
	if (spec_is_from_stdin(earlier) && spec_is_from_stdin(later))
		return error_set(
			error, ERROR_INPUT,
			"the dimensions \"%s\" and \"%s\" would both read standard input; give one a source, "
			"such as -f FILE or -e A,B,C",
			earlier->name, later->name);
	return true;
}

/* `unnamed` is the first option that came before any -d, or NULL. */
static bool check_together(const GArray *dimensions, const Option *unnamed, GError **error)
{
	const DimensionSpec *specs = &g_array_index(dimensions, DimensionSpec, 0);
	if (dimensions->len > MOST_DIMENSIONS)
		return error_set(error, ERROR_INPUT, "a run can have at most %d dimensions", MOST_DIMENSIONS);
	for (guint i = 0; i < dimensions->len; i++) {
		if (!g_utf8_validate(specs[i].name, -1, NULL))
			return error_set(error, ERROR_INPUT, "a dimension's name must be valid UTF-8");
		if (unnamed && i > 0 && (!has_source(&specs[0]) || !has_source(&specs[i])))
			return error_set(error, ERROR_INPUT,
					 "--%s comes before -d %s, so it does not describe that dimension; "
					 "put -d %s first",
					 unnamed->name, specs[i].name, specs[i].name);
		for (guint j = 0; j < i; j++)
			if (!check_pair(&specs[j], &specs[i], error))
				return false;
	}
	return true;
}

bool dimensions_gather(Options *options, GError **error)
{
	const GPtrArray *all = options->assignments->all;
	const Option *opener = option_find("dimension");
	const Option *unnamed = NULL;
	g_autoptr(GHashTable) given = g_hash_table_new(NULL, NULL);
	DimensionSpec *spec = NULL;
	for (guint i = 0; i < all->len; i++) {
		const Assignment *said = all->pdata[i];
		if (said->option->group != GROUP_DIMENSION)
			continue;
		if (!spec && said->option != opener)
			unnamed = said->option;
		if (!spec || said->option == opener) {
			spec = open_dimension(options->dimensions);
			g_hash_table_remove_all(given);
		}
		if (!describe(spec, given, said, error))
			return false;
	}
	if (!spec)
		open_dimension(options->dimensions);
	return check_together(options->dimensions, unnamed, error);
}
