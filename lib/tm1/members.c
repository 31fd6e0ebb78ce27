#include "tm1/members.h"

#include "tm1/collection.h"
#include "tm1/name.h"

enum {
	HTTP_BAD_REQUEST = 400,
};

bool members_question(const Tm1Set *set, GString *path, GString *body, Question *question, GError **error)
{
	if (set->mdx) {
		g_string_assign(path,
				"/ExecuteMDXSetExpression?$expand=Tuples($expand=Members($select=Name))");
		if (!json_append_string(g_string_assign(body, "{\"MDX\":"), set->mdx))
			return error_set(error, ERROR_INPUT, "the MDX set is not text in UTF-8");
		g_string_append_c(body, '}');
		*question = (Question){ "POST", path->str, body->str, .patience_us = LONG_PATIENCE_US };
		return true;
	}
	/* As in TurboIntegrator, DIMENSION:HIERARCHY names another than the dimension's own hierarchy. */
	g_auto(GStrv) names = g_strsplit(set->dimension, ":", 2);
	tm1_name_append_path(path, "Dimensions", names[0]);
	tm1_name_append_path(path, "Hierarchies", names[1] ? names[1] : names[0]);
	if (set->subset)
		tm1_name_append_path(path, "Subsets", set->subset);
	g_string_append(path, set->subset ? "?$expand=Elements($select=Name)"
					  : "/Elements?$select=Name&$filter=Type%20ne%203");
	*question = (Question){ "GET", path->str, .patience_us = LONG_PATIENCE_US };
	return true;
}

static GPtrArray *refuse(const Tm1Set *set, const Reply *reply, const char *instance, GError **error)
{
	g_autofree char *cause = reply_explain(reply, instance);
	bool is_users = reply->status == HTTP_BAD_REQUEST || reply->status == HTTP_NOT_FOUND;
	error_set(error, is_users ? ERROR_INPUT : ERROR_FAILED, "cannot list %s%s: %s",
		  set->mdx      ? "the MDX set"
		  : set->subset ? "the subset "
				: "the dimension ",
		  set->mdx      ? ""
		  : set->subset ? set->subset
				: set->dimension,
		  cause);
	return NULL;
}

typedef struct {
	const Tm1Set *set;
	GPtrArray *names;
	size_t tuple_size;
} Gathering;

static bool gather(const json_t *item, void *context)
{
	Gathering *gathering = context;
	const json_t *tuple = json_object_get(item, "Members");
	const char *name = json_text_at(gathering->set->mdx ? json_array_get(tuple, 0) : item, "Name");
	gathering->tuple_size = json_array_size(tuple);
	if (!name || gathering->tuple_size > 1)
		return false;
	g_ptr_array_add(gathering->names, g_strdup(name));
	return true;
}

GPtrArray *members_read(const Tm1Set *set, const Reply *reply, const char *instance, GError **error)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	Gathering gathering = { .set = set, .names = names };
	const char *array = set->mdx ? "Tuples" : set->subset ? "Elements" : "value";
	if (reply_is_good(reply) && collection_walk(reply->body, array, gather, &gathering))
		return g_steal_pointer(&names);
	if (gathering.tuple_size <= 1)
		return refuse(set, reply, instance, error);
	error_set(error, ERROR_INPUT, "the MDX set has tuples of %zu members; it must be of one dimension",
		  gathering.tuple_size);
	return NULL;
}
