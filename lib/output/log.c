#include "output/log.h"

static size_t tail_limit(const Log *log)
{
	return (size_t)(log->limit - log->limit / 2);
}

bool log_append(void *context, const char *bytes, size_t size, GError **error G_GNUC_UNUSED)
{
	Log *log = context;
	size_t head = log->limit ? (size_t)CLAMP(log->limit / 2 - log->size, 0, (int64_t)size) : size;
	if (head)
		journal_log(log->journal, &(LogPiece){ log->task, log->stream, log->size, bytes, head });
	log->size += (int64_t)size;
	if (head == size)
		return true;

	GString *latest = log->latest = log->latest ? log->latest : g_string_new(NULL);
	if (latest->len > tail_limit(log) && latest->len + size > 2 * tail_limit(log))
		g_string_erase(latest, 0, (gssize)(latest->len - tail_limit(log)));
	g_string_append_len(latest, bytes + head, (gssize)(size - head));
	size_t kept = MIN(latest->len, tail_limit(log));
	log->tail.piece = (LogPiece){ log->task, log->stream, log->size - (int64_t)kept,
				      latest->str + latest->len - kept, kept };
	journal_touch_tail(log->journal, &log->tail);
	return true;
}

void log_spool(Log *log, const Spool *spool)
{
	int64_t size = spool_size(spool);
	int64_t gap = log->limit ? MAX(size - log->limit, 0) : 0;
	int64_t head = gap ? log->limit / 2 : size;
	spool_read_part(spool, 0, head, log_append, log, NULL);
	log->size += gap;
	spool_read_part(spool, head + gap, size, log_append, log, NULL);
}

void log_close(Log *log)
{
	journal_end_tail(log->journal, &log->tail);
	if (log->latest)
		g_string_free(g_steal_pointer(&log->latest), true);
}
