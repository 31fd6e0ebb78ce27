#include "store/lookout.h"

struct Lookout {
	Db db;
};

Lookout *lookout_open(const Store *store, GError **error)
{
	Lookout *lookout = g_new(Lookout, 1);
	if (!db_open(&lookout->db, store->db.path, error))
		g_clear_pointer(&lookout, lookout_close);
	return lookout;
}

void lookout_close(Lookout *lookout)
{
	if (!lookout)
		return;
	db_close(&lookout->db);
	g_free(lookout);
}

char *lookout_find_error(Lookout *lookout, int64_t run, int64_t task, GError **error)
{
	Db *db = &lookout->db;
	g_autoptr(Rows) rows = db_query(db,
					"SELECT text FROM message WHERE run_id = ? AND task = ?"
					" AND attempt IS NULL AND severity = 'error'",
					db_int(run), db_int(task));
	char *text = db_next(db, rows) ? g_strdup(db_text_at(rows, 0)) : NULL;
	db_check(db, error);
	return text;
}
