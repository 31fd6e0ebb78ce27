#include "flow/json_head.h"

#include "flow/readers.h"
#include "flow/slip.h"
#include "flow/stages.h"
#include "settings/spelling.h"
#include "settings/table.h"

#include <float.h>
#include <string.h>

char *json_value_text(const json_t *value)
{
	if (!value || json_is_null(value) || json_is_string(value))
		return g_strdup(json_is_string(value) ? json_string_value(value) : "");
	/* With all its digits, 0.1 would become 0.10000000000000001. */
	char *brief = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(DBL_DIG));
	g_autoptr(json_t) again = json_loads(brief, JSON_DECODE_ANY, NULL);
	GString *text = g_string_new(NULL);
	if (json_equal(again, value))
		g_string_append(text, brief);
	else
		json_append(text, value);
	free(brief);
	/* Programs that hold every number as a float write 3 as 3.0. */
	if (json_is_real(value) && g_str_has_suffix(text->str, ".0"))
		g_string_truncate(text, text->len - strlen(".0"));
	return g_string_free(text, false);
}

/* NULL for null too. */
static json_t *member(json_t *object, const char *name)
{
	for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
		if (spelling_matches(json_object_iter_key(at), name) &&
		    !json_is_null(json_object_iter_value(at)))
			return json_object_iter_value(at);
	return NULL;
}

static bool check_type(const json_t *value, const char *name, json_type type, GError **error)
{
	return !value || json_typeof(value) == type ||
	       error_set(error, ERROR_INPUT, "%s must be %s", name,
			 type == JSON_ARRAY ? "a list" : "an object");
}

static const char *name_near(const char *key, const char *const *names)
{
	while (*names && !slip_is_near(key, *names))
		names++;
	return *names;
}

/* RushTI has settings of its own, for its statistics, so only what looks like a slip is refused. */
static bool check_spelling(json_t *object, const char *const *known, GError **error)
{
	for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
		const char *key = json_object_iter_key(at), *meant = name_near(key, known);
		if (meant && !spelling_matches(key, meant))
			return slip_check(key, meant, error);
	}
	return true;
}

static bool check_no_setting(json_t *root, const char *const *settings, GError **error)
{
	for (void *at = json_object_iter(root); at; at = json_object_iter_next(root, at)) {
		const char *meant = name_near(json_object_iter_key(at), settings);
		if (meant)
			return error_set(error, ERROR_INPUT, "%s belongs within \"settings\"", meant);
	}
	return true;
}

/* Taken for one of RushTI's own, a timeout or a deadline would be left out unnoticed. */
static bool check_no_option(json_t *settings, const char *const *known, GError **error)
{
	for (void *at = json_object_iter(settings); at; at = json_object_iter_next(settings, at)) {
		const char *key = json_object_iter_key(at);
		const Option *option = option_find(key);
		if (option && option_is_for(option, VERB_FLOW) && !name_near(key, known) &&
		    member(settings, key))
			return error_set(
				error, ERROR_INPUT,
				"%s is not read from a task file's settings: give --%s on the command line",
				key, option->name);
	}
	return true;
}

static void add_setting(Flow *flow, const char *option, const char *text)
{
	if (*text)
		g_array_append_vals(flow->settings, &(FlowSetting){ option, flow_keep(flow, text) }, 1);
}

static void copy_setting(Flow *flow, const char *option, const json_t *value)
{
	g_autofree char *text = json_value_text(value);
	add_setting(flow, option, text);
}

static void take_name(Flow *flow, const json_t *workflow)
{
	g_autofree char *name = g_strstrip(json_value_text(workflow));
	/* Digits alone would be a run's id. */
	bool is_number = *name && !name[strspn(name, G_CSET_DIGITS)];
	g_autofree char *fit = g_strconcat(is_number ? "workflow-" : "", name, NULL);
	add_setting(flow, "name", fit);
}

static void take_settings(Flow *flow, json_t *settings)
{
	copy_setting(flow, "children", member(settings, "max_workers"));
	copy_setting(flow, "retries", member(settings, "retries"));
	copy_setting(flow, "result-file", member(settings, "result_file"));
	if (json_is_true(member(settings, "exclusive")))
		add_setting(flow, "if-running", "wait");
	const char *algorithm = json_string_value(member(settings, "optimization_algorithm"));
	if (algorithm && spelling_matches(algorithm, "longest-first"))
		add_setting(flow, "order", "longest-first");
}

static bool take_stages(Flow *flow, json_t *settings, GError **error)
{
	json_t *order = member(settings, "stage_order");
	json_t *limits = member(settings, "stage_workers");
	return check_type(order, "stage_order", JSON_ARRAY, error) &&
	       check_type(limits, "stage_workers", JSON_OBJECT, error) &&
	       stages_apply(flow, order, limits, error);
}

bool json_head_read(Flow *flow, json_t *root, GError **error)
{
	static const char *const parts[] = { "metadata", "settings", "tasks", NULL };
	static const char *const keys[] = { "max_workers",
					    "retries",
					    "result_file",
					    "exclusive",
					    "stage_order",
					    "stage_workers",
					    "optimization_algorithm",
					    NULL };
	json_t *metadata = member(root, "metadata");
	json_t *settings = member(root, "settings");
	if (!json_is_array(member(root, "tasks")))
		return error_set(error, ERROR_INPUT,
				 "a JSON task file is an object with a list called \"tasks\"");
	if (!check_type(metadata, "metadata", JSON_OBJECT, error) ||
	    !check_type(settings, "settings", JSON_OBJECT, error) || !check_spelling(root, parts, error) ||
	    !check_no_setting(root, keys, error) || !check_spelling(settings, keys, error) ||
	    !check_no_option(settings, keys, error))
		return false;
	take_name(flow, member(metadata, "workflow"));
	take_settings(flow, settings);
	return take_stages(flow, settings, error);
}
