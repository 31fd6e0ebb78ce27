#include "store/traffic.h"

enum {
	FIRST_STATUS = 200,
	STATUSES = 1000,
	/* A longer time is counted to the second. */
	FINE_MS = 10000,
};

static guint bucket_of(int64_t ms)
{
	return (guint)(ms < FINE_MS ? MAX(ms, 0) : FINE_MS + MIN(ms - FINE_MS, INT32_MAX) / 1000);
}

static json_t *percentile(const GArray *buckets, int64_t total, int percent)
{
	guint bucket = 0;
	for (int64_t below = 0; (below += g_array_index(buckets, int64_t, bucket)) * 100 < total * percent;)
		bucket++;
	return json_integer(bucket < FINE_MS ? bucket : FINE_MS + (json_int_t)(bucket - FINE_MS) * 1000);
}

void traffic_describe(Db *db, int64_t run, json_t *response)
{
	int64_t by_status[STATUSES] = { 0 };
	int64_t total = 0;
	g_autoptr(GArray) buckets = g_array_new(false, true, sizeof(int64_t));
	g_autoptr(Rows) rows =
		db_query(db,
			 "SELECT exit_code, finished - started FROM tasks WHERE run_id = ? AND task > 0"
			 " AND exit_code >= ? AND exit_code < ? AND finished",
			 db_int(run), db_int(FIRST_STATUS), db_int(STATUSES));
	for (; db_next(db, rows); total++) {
		guint bucket = bucket_of(db_int_at(rows, 1));
		if (bucket >= buckets->len)
			g_array_set_size(buckets, bucket + 1);
		g_array_index(buckets, int64_t, bucket)++;
		by_status[db_int_at(rows, 0)]++;
	}

	json_t *statuses = json_object();
	for (int status = FIRST_STATUS; status < STATUSES; status++) {
		char name[sizeof "999"];
		if (by_status[status] && g_snprintf(name, sizeof name, "%d", status))
			json_object_set_new(statuses, name, json_integer(by_status[status]));
	}
	json_object_set_new(response, "statuses", statuses);
	json_object_set_new(response, "latency_ms",
			    total ? json_pack("{so so so so}", "p50", percentile(buckets, total, 50), "p90",
					      percentile(buckets, total, 90), "p99",
					      percentile(buckets, total, 99), "max",
					      percentile(buckets, total, 100))
				  : json_null());
}
