/* A flow's critical path: of all chains of tasks that wait for each other, the one that took longest. */
#include "flow/dag.h"
#include "report/look.h"

enum {
	LINKS_SHOWN = 100,
	/* A path that is more than this much of the run is what made it so long. */
	DECISIVE_PERCENT = 90,
};

static void add_entry(const Entry *entry, void *dag)
{
	dag_add_record(dag, entry->records);
}

static guint find_heaviest(Nodes nodes, const double *paths)
{
	guint heaviest = nodes.at[0];
	for (guint i = 1; i < nodes.count; i++)
		if (paths[nodes.at[i]] > paths[heaviest])
			heaviest = nodes.at[i];
	return heaviest;
}

static void follow(const Dag *dag, const Course *course, GPtrArray *chain)
{
	guint count = dag_task_count(dag);
	g_autofree double *weights = g_new0(double, count);
	g_autofree Stint **lasts = g_new0(Stint *, dag_node_count(dag));
	for (guint i = 0; i < course->tasks->len; i++) {
		Stint *last = course->tasks->pdata[i];
		if (last->task <= count) {
			lasts[last->task - 1] = last;
			weights[last->task - 1] = (double)task_total_ms(last);
		}
	}
	g_autofree double *paths = dag_heaviest_paths(dag, weights);
	guint node = 0;
	for (guint task = 1; task < count; task++)
		node = paths[task] > paths[node] ? task : node;
	for (;; node = find_heaviest(dag_after(dag, node), paths)) {
		if (lasts[node])
			g_ptr_array_add(chain, lasts[node]);
		if (dag_after(dag, node).count == 0)
			return;
	}
}

GPtrArray *chain_find(const Page *page)
{
	GPtrArray *chain = g_ptr_array_new();
	if (!page_is_of(page, "flow"))
		return chain;
	g_autoptr(Dag) dag = dag_new();
	timeline_visit_entries(page->timeline, add_entry, dag);
	/* A run whose main died while it stored the list has only a part of its graph. */
	if (dag_task_count(dag) > 0 && dag_close(dag, NULL, NULL))
		follow(dag, page->course, chain);
	return chain;
}

static void write_verdict(Page *page)
{
	const Course *course = page->course;
	int64_t chain_ms = 0;
	for (guint i = 0; i < page->chain->len; i++)
		chain_ms += task_total_ms(page->chain->pdata[i]);
	page_add(
		page,
		"<p class=advice>The longest chain has %s and took <b>%s</b>, of the %s in which tasks ran. ",
		figure_counted(page->chain->len, "task").text, figure_span(chain_ms).text,
		figure_span(course->span_ms).text);
	if (!page->timeline->run->finished || course->tasks->len < page->timeline->run->task_count)
		page_add(page, "Tasks that have not run here count for nothing in it.");
	else if (percent_of(chain_ms, course->span_ms) > DECISIVE_PERCENT)
		page_add(page,
			 "No number of threads would have saved %d%%: it is these tasks that must get "
			 "quicker.",
			 100 - DECISIVE_PERCENT);
	else
		page_add(page, "More threads%s could at best have saved the difference.",
			 page->course->retries ? ", or shorter delays before retries," : " or another order");
	page_add(page, "</p>\n");
}

static void write_link(Page *page, guint link)
{
	const Stint *last = page->chain->pdata[link];
	const Stint *before = link ? page->chain->pdata[link - 1] : NULL;
	int64_t could_start =
		before ? before->finished : ((const Stint *)page->course->stints->pdata[0])->started;
	int64_t started = task_first_stint(last)->started;
	slowest_write_task(page, last);
	page_add(page, "<td class=n>%s", figure_span(MAX(started - could_start, 0)).text);
	page_bar(page, look_name(look_of_state(last->state)), started, last->finished,
		 page->course->length_ms);
	page_add(page, "\n");
}

void chain_write(Page *page)
{
	guint count = page->chain->len;
	if (count == 0)
		return;
	page_add(page, "<section id=critical-path><h2>Critical path</h2>\n");
	write_verdict(page);
	page_add(page, "<table><tr><th>task<th class=n>thread<th class=n>took<th class=n>waited<th "
		       "class=bar>when\n");
	for (guint link = 0; link < MIN(count, LINKS_SHOWN); link++)
		write_link(page, link);
	page_add(page, "</table>\n");
	if (count > LINKS_SHOWN)
		page_add(page, "<p class=note>Not listed here: its last %s.</p>\n",
			 figure_counted(count - LINKS_SHOWN, "task").text);
	page_add(page, "</section>\n");
}
