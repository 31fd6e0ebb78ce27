#include "present/watch.h"

#include "display/pane.h"
#include "present/response.h"
#include "store/glance.h"
#include "store/response.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum {
	LINE_INTERVAL_US = G_TIME_SPAN_SECOND,
	/* A look takes CPU time from the run, so the next comes this many times as much later, within reason.
	 */
	REST_FACTOR = 10,
	LONGEST_REST_US = 2 * G_TIME_SPAN_SECOND,
};

typedef struct {
	Glance *glance;
	Scene *scene;
	Pane *pane;
	char *remark;
	char *counts; /* as they were at the last line */
} Watcher;

static void add_lane(const StatusRow *row, void *scene)
{
	const char *initiating = task_state_name(TASK_INITIATING);
	scene_add_lane(scene, (Lane){
				      .thread = (int)row->thread,
				      .attempt = (int)row->attempt,
				      .started_at = row->started ? row->started * G_TIME_SPAN_MILLISECOND
								 : g_get_real_time(),
				      .done = row->progress_done,
				      .total = MAX(row->progress_total, 0),
				      .phase = g_str_equal(row->state, initiating) ? initiating : NULL,
				      .element = row->element,
				      .node = row->node,
			      });
}

static void take_stock(Watcher *watcher, const Sighting *sighting)
{
	Scene *scene = watcher->scene;
	g_free(watcher->remark);
	scene->remark = watcher->remark = sighting->is_waiting ? g_strdup("waiting to start")
					  : sighting->step ? g_strdup_printf("main is in %s", sighting->step)
							   : NULL;
	scene->prelude_us = MAX(sighting->tasks_began - sighting->began, 0) * G_TIME_SPAN_MILLISECOND;
	scene->total = sighting->total;
	scene->is_open_ended = !sighting->input_ended && !sighting->is_waiting;
	memcpy(scene->ended, sighting->ended, sizeof scene->ended);
	scene->inherited = sighting->inherited;
	scene->retrying = sighting->retrying;
	scene_settle(scene, sighting->began * G_TIME_SPAN_MILLISECOND, g_get_real_time());
}

static void print_if_changed(Watcher *watcher)
{
	const Scene *scene = watcher->scene;
	g_autofree char *counts =
		g_strdup_printf("%" G_GINT64_FORMAT " %u %d %s", scene->over, scene->lanes->len,
				(int)(scene->fraction * 100), scene->remark ? scene->remark : "");
	if (g_strcmp0(counts, watcher->counts) == 0)
		return;
	g_free(watcher->counts);
	watcher->counts = g_steal_pointer(&counts);
	g_autofree char *line = frame_summary(scene);
	puts(line);
	fflush(stdout);
}

/* Returns whether the run goes on. */
static bool look(Watcher *watcher, GError **error)
{
	scene_clear(watcher->scene);
	const Sighting *sighting = glance_take(watcher->glance, add_lane, watcher->scene, error);
	if (!sighting || sighting->is_over)
		return false;
	take_stock(watcher, sighting);
	if (watcher->pane) {
		g_autofree char *frame = frame_render(watcher->scene, pane_canvas(watcher->pane));
		pane_show(watcher->pane, frame);
	} else {
		print_if_changed(watcher);
	}
	return !ferror(stdout);
}

/* Returns the signal that cut it short, or 0. */
static int follow(Watcher *watcher, const sigset_t *endings, GError **error)
{
	for (;;) {
		int64_t before = g_get_monotonic_time();
		if (!look(watcher, error))
			return 0;
		int64_t us = CLAMP((g_get_monotonic_time() - before) * REST_FACTOR,
				   watcher->pane ? SCENE_INTERVAL_US : LINE_INTERVAL_US, LONGEST_REST_US);
		struct timespec rest = { us / G_TIME_SPAN_SECOND, us % G_TIME_SPAN_SECOND * 1000 };
		int signal = sigtimedwait(endings, NULL, &rest);
		if (signal > 0)
			return signal;
	}
}

static void watch(Store *store, const Run *run, GError **error)
{
	g_autoptr(Glance) glance = glance_new(store, run->id);
	g_autoptr(Scene) scene = scene_new(run->id, run->name, run->verb);
	Watcher watcher = { .glance = glance, .scene = scene, .pane = pane_open(STDOUT_FILENO) };
	sigset_t endings;
	sigset_t mask;
	sigemptyset(&endings);
	if (watcher.pane) {
		sigaddset(&endings, SIGINT);
		sigaddset(&endings, SIGTERM);
	}
	sigprocmask(SIG_BLOCK, &endings, &mask);
	int signal = follow(&watcher, &endings, error);
	pane_close(watcher.pane);
	g_free(watcher.remark);
	g_free(watcher.counts);
	if (signal)
		raise(signal);
	sigprocmask(SIG_SETMASK, &mask, NULL);
}

bool present_watch(Store *store, const Run *run, GError **error)
{
	watch(store, run, error);
	g_autoptr(json_t) response = *error ? NULL : response_read(store, run->id, error);
	if (!response)
		return false;
	g_autoptr(GString) text = g_string_new(NULL);
	present_response(text, response, true);
	fputs(text->str, stdout);
	return true;
}
