#include "store/messages.h"

#include "store/journal.h"
#include "store/schema.h"

#include <inttypes.h>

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
