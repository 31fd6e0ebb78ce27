#include "store/counters.h"

#include "base/name.h"

#include <string.h>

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
	g_autofree char *key = name_fold(run->name);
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
