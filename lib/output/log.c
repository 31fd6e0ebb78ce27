#include "output/log.h"

#include <inttypes.h>

static size_t tail_limit(const Log *log)
{
	return (size_t)(log->limit - log->limit / 2);
}

static void trim_tail(Log *log)
{
	if (log->tail->len > tail_limit(log))
		g_string_erase(log->tail, 0, (gssize)(log->tail->len - tail_limit(log)));
}

bool log_append(void *context, const char *bytes, size_t size, GError **error G_GNUC_UNUSED)
{
	Log *log = context;
	size_t head = log->limit ? (size_t)CLAMP(log->limit / 2 - log->size, 0, (int64_t)size) : size;
	if (head)
		journal_log(log->journal, log->task, log->stream, bytes, head);
	log->size += (int64_t)size;
	if (head == size)
		return true;

	if (!log->tail)
		log->tail = g_string_new(NULL);
	if (log->tail->len + size > 2 * tail_limit(log))
		trim_tail(log);
	g_string_append_len(log->tail, bytes + head, (gssize)(size - head));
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
	if (!log->tail)
		return;
	trim_tail(log);
	if (log->size > log->limit) {
		g_autofree char *gap = g_strdup_printf(
			"\n[%" PRId64 " bytes were dropped here, past log_limit]\n", log->size - log->limit);
		g_string_prepend(log->tail, gap);
	}
	journal_log(log->journal, log->task, log->stream, log->tail->str, log->tail->len);
	g_string_free(g_steal_pointer(&log->tail), true);
}
