#include "runner/progress.h"

#include <unistd.h>

enum {
	/* A run that is over by then shows nothing. */
	FIRST_FRAME_US = 500000,
};

struct LiveProgress {
	Phase *phase;
	Scene *scene;
	Timer tick;
	bool has_shown;
	GHashTable *shares; /* their descriptions by thread, since making one reads the whole share */
};

static char *describe(const Task *task)
{
	GString *text = g_string_new(NULL);
	records_describe(text, task->records, task->size, task->count);
	return g_string_free(text, false);
}

static const char *describe_share(LiveProgress *progress, const Task *task)
{
	void *thread = GINT_TO_POINTER(task->thread);
	if (!g_hash_table_contains(progress->shares, thread))
		g_hash_table_insert(progress->shares, thread, describe(task));
	return g_hash_table_lookup(progress->shares, thread);
}

static void add_lane(LiveProgress *progress, const Task *task)
{
	g_autofree char *element = progress->scene->has_shares ? NULL : describe(task);
	scene_add_lane(progress->scene,
		       (Lane){
			       .thread = task->thread,
			       .attempt = task->attempt,
			       .started_at = task->started_at ? task->started_at
							      : loop_now(progress->phase->runner->loop),
			       .done = task->progress_done,
			       .total = task->progress_total,
			       .phase = task->stage == STAGE_STOPPING ? "stopping"
					: task->state != TASK_RUNNING ? task_state_name(TASK_INITIATING)
								      : NULL,
			       .element = element ? element : describe_share(progress, task),
			       .node = task->node,
		       });
}

static int64_t count_inherited(const Runner *runner)
{
	int64_t count = 0;
	for (guint task = 1; runner->plan->progress && task < runner->plan->progress->len; task++)
		count += plan_progress(runner->plan, task).done;
	return count;
}

static void take_stock(LiveProgress *progress)
{
	const Phase *phase = progress->phase;
	const Runner *runner = phase->runner;
	Scene *scene = progress->scene;
	EngineLoad load = engine_load(phase->engine);
	scene_clear(scene);
	scene->total = runner->run->task_count;
	scene->is_open_ended = !runner->run->input_ended;
	memcpy(scene->ended, phase->ended, sizeof scene->ended);
	scene->ended[TASK_COMPLETED] += scene->inherited;
	scene->retrying = (int64_t)(load.tasks - load.queued - load.active - load.delivering);
	/* In any other order they wait for a moment only. */
	scene->delivering = runner->options->keep_order ? (int64_t)load.delivering : 0;
	scene->remark = phase->stopped                   ? "stopping"
			: load.halted                    ? "starting no more"
			: output_is_full(runner->output) ? "waiting for the output's reader"
							 : NULL;
	for (const GList *link = engine_active(phase->engine); link; link = link->next)
		add_lane(progress, link->data);
	scene_settle(scene, runner->main->started_at, loop_now(runner->loop));
}

static void show(void *context)
{
	LiveProgress *progress = context;
	const Runner *runner = progress->phase->runner;
	loop_schedule(runner->loop, &progress->tick, loop_now(runner->loop) + SCENE_INTERVAL_US);
	bool is_being_typed = !runner->run->input_ended && runner->run->from_stream && isatty(STDIN_FILENO);
	if (is_being_typed)
		return;
	take_stock(progress);
	sink_show(runner->output->errors, frame_render(progress->scene, pane_canvas(runner->output->pane)));
	progress->has_shown = true;
}

LiveProgress *progress_open(Phase *phase)
{
	const Runner *runner = phase->runner;
	if (!runner->output->pane)
		return NULL;
	LiveProgress *progress = g_new(LiveProgress, 1);
	*progress = (LiveProgress){
		.phase = phase,
		.scene = scene_new(runner->run->id, runner->run->name, runner->run->verb),
		.tick = { .fire = show, .context = progress },
		.shares = g_hash_table_new_full(NULL, NULL, NULL, g_free),
	};
	progress->scene->inherited = count_inherited(runner);
	progress->scene->prelude_us = loop_now(runner->loop) - runner->main->started_at;
	loop_schedule(runner->loop, &progress->tick, loop_now(runner->loop) + FIRST_FRAME_US);
	return progress;
}

void progress_close(LiveProgress *progress)
{
	if (!progress)
		return;
	const Runner *runner = progress->phase->runner;
	loop_schedule(runner->loop, &progress->tick, NEVER);
	if (progress->has_shown)
		sink_show(runner->output->errors, g_strdup(""));
	scene_free(progress->scene);
	g_hash_table_unref(progress->shares);
	g_free(progress);
}
