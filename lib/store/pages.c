#include "store/pages.h"

enum {
	/* A row of just this size goes on in the next, which may be empty. */
	FULL_ROW = 1024 * 1024,
};

void pages_store(Journal *journal, GBytes *page)
{
	size_t size = g_bytes_get_size(page);
	for (size_t at = 0; at <= size; at += FULL_ROW)
		journal_page(journal, g_bytes_new_from_bytes(page, at, MIN(size - at, FULL_ROW)));
	g_bytes_unref(page);
}

Rows *pages_query(Db *db, int64_t run)
{
	return db_query(db, "SELECT entries FROM pages WHERE run_id = ? ORDER BY rowid", db_int(run));
}

GBytes *pages_next(Db *db, Rows *rows)
{
	GString *page = NULL;
	for (gsize size = FULL_ROW; size == FULL_ROW && db_next(db, rows);) {
		g_autoptr(GBytes) row = db_bytes_at(rows, 0);
		const char *bytes = g_bytes_get_data(row, &size);
		if (!page && size != FULL_ROW)
			return g_steal_pointer(&row);
		page = g_string_append_len(page ? page : g_string_new(NULL), bytes, (gssize)size);
	}
	return page ? g_string_free_to_bytes(page) : NULL;
}
