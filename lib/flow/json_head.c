#include "flow/json_head.h"

#include "flow/readers.h"
#include "settings/spelling.h"
#include "work/excerpt.h"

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

/* RushTI has settings of its own, for its statistics, so only what looks like a slip is refused. */
static bool check_spelling(json_t *object, const char *const *known, GError **error)
{
	for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
		Suggestion suggestion = { .typed = json_object_iter_key(at) };
		for (const char *const *name = known; *name; name++)
			suggestion_offer(&suggestion, *name);
		if (!suggestion.nearest || suggestion.distance == 0 || suggestion.distance > 2)
			continue;
		g_autofree char *shown = excerpt_new(suggestion.typed);
		return error_set(error, ERROR_INPUT, "unknown key \"%s\"; did you mean %s?", shown,
				 suggestion.nearest);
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

typedef struct {
	const char *name; /* as its first task spells it */
	int64_t rank;
	int64_t limit;
} Stage;

/* Like TM1's own names, a stage's ignores letter case. NULL if no task is in it. */
static Stage *find_stage(GHashTable *stages, const char *name)
{
	g_autofree char *key = g_utf8_casefold(name, -1);
	return g_hash_table_lookup(stages, key);
}

static GHashTable *gather_stages(const Flow *flow)
{
	GHashTable *stages = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	for (guint i = 0; i < flow->tasks->len; i++) {
		const char *name = flow_task(flow, i)->stage;
		if (!name || find_stage(stages, name))
			continue;
		Stage *stage = g_new0(Stage, 1);
		stage->name = name;
		g_hash_table_insert(stages, g_utf8_casefold(name, -1), stage);
	}
	return stages;
}

/* A stage with no task gets no rank, so that those around it still keep their order. */
static bool rank_stages(GHashTable *stages, const json_t *order, GError **error)
{
	int64_t rank = 0;
	for (size_t i = 0; i < json_array_size(order); i++) {
		g_autofree char *name = json_value_text(json_array_get(order, i));
		Stage *stage = find_stage(stages, name);
		if (stage && stage->rank) {
			g_autofree char *shown = excerpt_new(name);
			return error_set(error, ERROR_INPUT, "stage_order has \"%s\" twice", shown);
		}
		if (stage)
			stage->rank = ++rank;
	}
	return true;
}

static bool limit_stages(GHashTable *stages, json_t *limits, GError **error)
{
	for (void *at = json_object_iter(limits); at; at = json_object_iter_next(limits, at)) {
		g_autofree char *text = json_value_text(json_object_iter_value(at));
		gint64 limit;
		if (!g_ascii_string_to_signed(text, 10, 1, G_MAXINT, &limit, NULL)) {
			g_autofree char *shown = excerpt_new(json_object_iter_key(at));
			return error_set(error, ERROR_INPUT,
					 "stage_workers: \"%s\" needs a whole number, at least 1", shown);
		}
		Stage *stage = find_stage(stages, json_object_iter_key(at));
		if (stage)
			stage->limit = limit;
	}
	return true;
}

static bool take_stages(Flow *flow, json_t *settings, GError **error)
{
	json_t *order = member(settings, "stage_order");
	json_t *limits = member(settings, "stage_workers");
	g_autoptr(GHashTable) stages = gather_stages(flow);
	if (!check_type(order, "stage_order", JSON_ARRAY, error) ||
	    !check_type(limits, "stage_workers", JSON_OBJECT, error) || !rank_stages(stages, order, error) ||
	    !limit_stages(stages, limits, error))
		return false;
	for (guint i = 0; i < flow->tasks->len; i++) {
		Definition *task = flow_task(flow, i);
		const Stage *stage = task->stage ? find_stage(stages, task->stage) : &(Stage){ 0 };
		task->stage = stage->name;
		task->stage_rank = stage->rank;
		task->stage_limit = stage->limit;
	}
	return true;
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
	    !check_spelling(settings, keys, error))
		return false;
	take_name(flow, member(metadata, "workflow"));
	take_settings(flow, settings);
	return take_stages(flow, settings, error);
}
