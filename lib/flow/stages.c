#include "flow/stages.h"

#include "base/name.h"
#include "base/show.h"
#include "flow/json_head.h"
#include "flow/slip.h"

#include <string.h>

enum {
	LONGEST_SUFFIX = 2,
};

typedef struct {
	const char *name; /* as its first task spells it */
	int64_t rank;
	int64_t limit;
} Stage;

/* Like TM1's own names, a stage's ignores letter case. NULL if no task is in it. */
static Stage *find_stage(GHashTable *stages, const char *name)
{
	g_autofree char *key = name_fold(name);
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
		g_hash_table_insert(stages, name_fold(name), stage);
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
			g_autofree char *shown = show_excerpt(name);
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
			g_autofree char *shown = show_excerpt(json_object_iter_key(at));
			return error_set(error, ERROR_INPUT,
					 "stage_workers: \"%s\" needs a whole number, at least 1", shown);
		}
		Stage *stage = find_stage(stages, json_object_iter_key(at));
		if (stage)
			stage->limit = limit;
	}
	return true;
}

/* Without what tells load1 from load2, or load_eu from load_us. */
static size_t stem_length(const char *name)
{
	size_t whole = strlen(name), length = whole;
	while (length > 0 && g_ascii_isdigit(name[length - 1]))
		length--;
	for (size_t suffix = 1; length == whole && suffix <= LONGEST_SUFFIX && suffix < whole; suffix++)
		if (strchr("-_ ", name[whole - suffix - 1]))
			length = whole - suffix;
	return length;
}

static bool are_siblings(const char *one, const char *other)
{
	return stem_length(one) == stem_length(other) &&
	       g_ascii_strncasecmp(one, other, stem_length(one)) == 0;
}

/* A stage may be left out of either setting, but hardly one that has nearly the name of another in it. */
static bool check_no_near_miss(GHashTable *stages, const Stage *stage, const char *listed,
			       const char *setting, GError **error)
{
	if (!slip_is_near(stage->name, listed) || are_siblings(stage->name, listed) ||
	    ((stage->rank || stage->limit) && find_stage(stages, listed)))
		return true;
	g_autofree char *own = show_excerpt(stage->name);
	g_autofree char *other = show_excerpt(listed);
	return error_set(error, ERROR_INPUT,
			 "a task has the stage \"%s\", and %s has \"%s\"; spell them alike, or list both",
			 own, setting, other);
}

static bool check_stage(GHashTable *stages, const Stage *stage, const json_t *order, json_t *limits,
			GError **error)
{
	for (size_t i = 0; !stage->rank && i < json_array_size(order); i++) {
		const char *listed = json_string_value(json_array_get(order, i));
		if (listed && !check_no_near_miss(stages, stage, listed, "stage_order", error))
			return false;
	}
	for (void *at = json_object_iter(limits); at && !stage->limit; at = json_object_iter_next(limits, at))
		if (!check_no_near_miss(stages, stage, json_object_iter_key(at), "stage_workers", error))
			return false;
	return true;
}

bool stages_apply(Flow *flow, const json_t *order, json_t *limits, GError **error)
{
	g_autoptr(GHashTable) stages = gather_stages(flow);
	if (!rank_stages(stages, order, error) || !limit_stages(stages, limits, error))
		return false;
	for (guint i = 0; i < flow->tasks->len; i++) {
		Definition *task = flow_task(flow, i);
		const Stage *stage = task->stage ? find_stage(stages, task->stage) : &(Stage){ 0 };
		bool is_its_first = task->stage && task->stage == stage->name;
		if (is_its_first && !check_stage(stages, stage, order, limits, error))
			return false;
		task->stage = stage->name;
		task->stage_rank = stage->rank;
		task->stage_limit = stage->limit;
	}
	return true;
}
