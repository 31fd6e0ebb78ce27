#include "store/messages.h"

#include "store/journal.h"
#include "store/schema.h"

#include <inttypes.h>
#include <string.h>

enum {
	DISTINCT_LIMIT = 2000, /* of one severity; more than one task may report by default */
	ELEMENTS_SHOWN = 5,
};

typedef struct {
	json_t *message;
	int64_t count;
	int64_t last_task;
	GHashTable *threads;
} Fold;

/* The messages of one severity. */
typedef struct {
	GHashTable *by_text;
	GPtrArray *in_order;
	int64_t left_out;
} Pile;

static json_t *message_new(Severity severity, const char *text, int64_t count)
{
	return json_pack("{ss so sI s[] s[]}", "severity", severity_name(severity), "text",
			 json_from_text(text), "count", (json_int_t)count, "threads", "elements");
}

static void pile_add(Pile *pile, Severity severity, Rows *rows)
{
	const char *text = db_text_at(rows, 1);
	Fold *fold = g_hash_table_lookup(pile->by_text, text);
	if (!fold && pile->in_order->len == DISTINCT_LIMIT) {
		pile->left_out++;
		return;
	}
	if (!fold) {
		fold = g_new(Fold, 1);
		*fold = (Fold){ .message = message_new(severity, text, 0),
				.threads = g_hash_table_new(NULL, NULL) };
		g_hash_table_insert(pile->by_text, g_strdup(text), fold);
		g_ptr_array_add(pile->in_order, fold);
	}
	fold->count++;
	int thread = (int)db_int_or(rows, 2, ANY_THREAD);
	if (thread != ANY_THREAD)
		g_hash_table_add(fold->threads, GINT_TO_POINTER(thread));

	json_t *elements = json_object_get(fold->message, "elements");
	int64_t task = db_int_at(rows, 3);
	if (json_array_size(elements) < ELEMENTS_SHOWN && task > 0 && task != fold->last_task &&
	    db_text_at(rows, 4))
		json_array_append_new(elements, json_from_text(db_text_at(rows, 4)));
	fold->last_task = task;
}

static int ascending(const void *a, const void *b)
{
	return GPOINTER_TO_INT(a) - GPOINTER_TO_INT(b);
}

/* Frees the pile. */
static void pile_move(Pile *pile, Severity severity, json_t *messages)
{
	for (guint i = 0; i < pile->in_order->len; i++) {
		const Fold *fold = g_ptr_array_index(pile->in_order, i);
		g_autoptr(GList) threads = g_list_sort(g_hash_table_get_keys(fold->threads), ascending);
		for (const GList *link = threads; link; link = link->next)
			json_array_append_new(json_object_get(fold->message, "threads"),
					      json_integer(GPOINTER_TO_INT(link->data)));
		json_object_set_new(fold->message, "count", json_integer(fold->count));
		json_array_append_new(messages, fold->message);
		g_hash_table_unref(fold->threads);
	}
	if (pile->left_out) {
		g_autofree char *text =
			g_strdup_printf("%" PRId64 " more messages were dropped from the response, and "
					"are in the message table",
					pile->left_out);
		json_array_append_new(messages, message_new(severity, text, 1));
	}
	g_hash_table_unref(pile->by_text);
	g_ptr_array_unref(pile->in_order);
}

json_t *messages_fold(Db *db, int64_t run)
{
	Pile piles[SEVERITIES];
	for (Severity severity = 0; severity < SEVERITIES; severity++)
		piles[severity] =
			(Pile){ .by_text = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
				.in_order = g_ptr_array_new_with_free_func(g_free) };

	/* Those that others insert have no attempt. */
	g_autoptr(Rows) rows =
		db_query(db,
			 "SELECT severity, text, m.thread_id, task, " SQL_BRIEF_ELEMENT " FROM message AS m"
			 " LEFT JOIN tasks AS t USING (run_id, task)"
			 " WHERE run_id = ? AND coalesce(m.attempt >= t.attempt, 1)",
			 db_int(run));
	while (db_next(db, rows)) {
		Severity severity = SEVERITY_INFO;
		while (severity < SEVERITY_ERROR &&
		       g_strcmp0(severity_name(severity), db_text_at(rows, 0)) != 0)
			severity++;
		pile_add(&piles[severity], severity, rows);
	}

	json_t *messages = json_array();
	for (int severity = SEVERITY_ERROR; severity >= SEVERITY_INFO; severity--)
		pile_move(&piles[severity], (Severity)severity, messages);
	return messages;
}

static void add_counters(Db *db, Rows *rows, GTree *sums)
{
	while (db_next(db, rows)) {
		long double *sum = g_tree_lookup(sums, db_text_at(rows, 0));
		if (!sum) {
			sum = g_new0(long double, 1);
			g_tree_insert(sums, g_strdup(db_text_at(rows, 0)), sum);
		}
		if (sqlite3_column_type(rows, 1) == SQLITE_INTEGER)
			*sum += db_int_at(rows, 1);
		else
			*sum += sqlite3_column_double(rows, 1);
	}
	sqlite3_reset(rows);
}

static gboolean set_counter(void *name, void *value, void *counters)
{
	long double sum = *(const long double *)value;
	bool whole = sum >= INT64_MIN && sum <= INT64_MAX && sum == (int64_t)sum;
	json_object_set_new(counters, name, whole ? json_integer((json_int_t)sum) : json_real((double)sum));
	return false;
}

static int by_name(const void *a, const void *b, void *context G_GNUC_UNUSED)
{
	return strcmp(a, b);
}

json_t *counters_sum(Db *db, const Run *run)
{
	g_autoptr(GTree) sums = g_tree_new_full(by_name, NULL, g_free, g_free);
	add_counters(
		db,
		db_query(db,
			 "SELECT name, amount FROM counters AS c CROSS JOIN tasks AS t USING (run_id, task)"
			 " WHERE run_id = ? AND c.attempt >= t.attempt",
			 db_int(run->id)),
		sums);
	g_autofree char *key = run_name_key(run->name);
	if (run->once_key &&
	    db_run(db, "SELECT 1 FROM runs JOIN counters ON run_id = id WHERE name_key = ? AND once_key = ?",
		   db_text(key), db_text(run->once_key)))
		add_counters(db,
			     db_query(db,
				      "SELECT name, amount FROM tasks AS now CROSS JOIN counters AS c"
				      " ON c.run_id = now.earlier_run AND c.task = now.earlier_task"
				      " CROSS JOIN tasks AS t ON t.run_id = c.run_id AND t.task = c.task"
				      " AND t.attempt = c.attempt WHERE now.run_id = ?",
				      db_int(run->id)),
			     sums);
	json_t *counters = json_object();
	g_tree_foreach(sums, set_counter, counters);
	return counters;
}
