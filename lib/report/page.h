/* The page being written, and what its sections share. For this folder only.
 *
 * Others' text goes in through page_text alone, and only between tags, never inside one. */
#pragma once

#include "base/json.h"
#include "report/course.h"

#include <inttypes.h>

enum {
	PAGE_SHORTEST_TEXT = 16,
};

typedef struct {
	GString *out;
	const Timeline *timeline;
	const Course *course;
	const json_t *response;
	const GPtrArray *chain; /* from chain_find */
} Page;

/* Appends markup. */
void page_add(Page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Appends text, or for NULL nothing. Past about `length` bytes its middle gives way to dots, and with its
 * escapes it takes at most twice that, which is what bounds the page. `length` is at least
 * PAGE_SHORTEST_TEXT. */
void page_text(Page *page, const char *text, size_t length);
/* The same for a task's element, or for its number if it has none. */
void page_element(Page *page, int64_t task, size_t length);

bool page_is_of(const Page *page, const char *verb);
/* How many are in that state, without those that were done earlier. */
int64_t page_count_tasks(const Page *page, TaskState state);

/* A short text, which lives until the end of the full expression that made it. */
typedef struct {
	char text[48];
} Figure;

Figure figure_count(int64_t count); /* 1,234,567 */
Figure figure_span(int64_t ms);     /* 3.2s */
Figure figure_time(int64_t time);   /* 2026-01-31 23:59:59 UTC */
/* A count and its noun, which gets an s unless that is 1. */
Figure figure_counted(int64_t count, const char *noun);

/* From 0 to 100, and 0 if there is no whole. */
double percent_of(int64_t part, int64_t whole);

/* Appends a table cell with a bar of that class, from `from` to `to` out of `whole`. */
void page_bar(Page *page, const char *class, int64_t from, int64_t to, int64_t whole);

/* The sections. Each appends nothing where it has nothing to say. */
void headline_write(Page *page);
void failures_write(Page *page);
void lanes_write(Page *page);
void chain_write(Page *page);
void balance_write(Page *page);
void slowest_write(Page *page);
void messages_write(Page *page);
void counters_write(Page *page);
void trend_write(Page *page);

/* The last stints of the tasks on a flow's critical path, in order. Other verbs have none. */
GPtrArray *chain_find(const Page *page);
/* Opens a table row, with cells for the task, its thread and its time. */
void slowest_write_task(Page *page, const Stint *last);
