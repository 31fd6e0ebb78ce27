#include "runner/tally.h"

#include <inttypes.h>

enum {
	COUNTER_LIMIT = 10000,
};

void tally_message(Tally *tally, Severity severity, const char *text)
{
	int64_t limit = tally->options->message_limit;
	if (severity == SEVERITY_ERROR && !tally->first_error)
		tally->first_error = g_strdup(text);
	if (++tally->messages[severity] <= limit || !limit)
		journal_message(tally->journal, tally->task, severity, text);
}

static void store_counters(Tally *tally)
{
	GHashTableIter each;
	void *name;
	void *sum;
	for (g_hash_table_iter_init(&each, tally->counters); g_hash_table_iter_next(&each, &name, &sum);)
		journal_counter(tally->journal, tally->task, name, *(const long double *)sum);
	g_clear_pointer(&tally->counters, g_hash_table_unref);
}

void tally_count(Tally *tally, const char *name, long double amount)
{
	/* The response adds up a name's rows, so storing some early only bounds the memory. */
	if (tally->counters && g_hash_table_size(tally->counters) == COUNTER_LIMIT)
		store_counters(tally);
	if (!tally->counters)
		tally->counters = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	long double *sum = g_hash_table_lookup(tally->counters, name);
	if (!sum) {
		sum = g_new0(long double, 1);
		g_hash_table_insert(tally->counters, g_strdup(name), sum);
	}
	*sum += amount;
}

void tally_close(Tally *tally)
{
	int64_t limit = tally->options->message_limit;
	for (Severity severity = 0; limit && severity < SEVERITIES; severity++) {
		if (tally->messages[severity] <= limit)
			continue;
		g_autofree char *setting = options_cite(tally->options, "message_limit");
		g_autofree char *text =
			g_strdup_printf("%" PRId64 " more %s messages were dropped (%s)",
					tally->messages[severity] - limit, severity_name(severity), setting);
		journal_message(tally->journal, tally->task, severity, text);
	}
	if (tally->counters)
		store_counters(tally);
	g_clear_pointer(&tally->first_error, g_free);
}
