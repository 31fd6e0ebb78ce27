#include "report/replay.h"

/* The heap's top, which is the thread that is free first, is now busy until `free_at`. */
static void occupy(int64_t *heap, guint threads, int64_t free_at)
{
	guint at = 0;
	for (guint child; (child = 2 * at + 1) < threads; at = child) {
		child += child + 1 < threads && heap[child + 1] < heap[child];
		if (heap[child] >= free_at)
			break;
		heap[at] = heap[child];
	}
	heap[at] = free_at;
}

int64_t replay_ms(const GPtrArray *tasks, guint threads)
{
	g_autofree int64_t *heap = g_new0(int64_t, threads);
	int64_t end_ms = 0;
	for (guint i = 0; i < tasks->len; i++) {
		int64_t free_at = heap[0] + task_total_ms(tasks->pdata[i]);
		end_ms = MAX(end_ms, free_at);
		occupy(heap, threads, free_at);
	}
	return end_ms;
}
