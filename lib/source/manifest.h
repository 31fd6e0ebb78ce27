/* A manifest lists a run's tasks in the order in which they start. It is kept in pages, which the state
 * stores as they are, so that `resume` needs neither the input nor a row for each task not yet begun.
 *
 * A page is a sequence of entries. An entry is these unsigned LEB128 numbers, and then its records: the
 * task, its thread plus 1, the count of records, their size, and the earlier run. If that is not 0, the
 * earlier task (doubled, plus 1 if it is in doubt) and its output's offset and size follow it. */
#pragma once

#include "engine/task.h"

typedef struct {
	int64_t number;
	int thread; /* or ANY_THREAD */
	const char *records;
	size_t size;
	size_t count;
	Receipt earlier;
} Entry;

/* Whether an earlier run completed it, under the same --once key. */
static inline bool entry_is_done(const Entry *entry)
{
	return entry->earlier.run && !entry->earlier.in_doubt;
}

/* Reads the page's entry at *offset, and moves that on. False at the end, or if the page is damaged. */
bool page_next(GBytes *page, size_t *offset, Entry *entry);

/* Appends the elements as a status row shows them: with commas, and cut short if there are very many. */
void records_describe(GString *out, const char *records, size_t size, size_t count);

typedef struct Manifest Manifest;
typedef bool (*EntryVisitor)(const Entry *entry, void *context, GError **error);
typedef double (*EntryWeigher)(const Entry *entry, void *context);

Manifest *manifest_new(void);
/* Accepts NULL. */
void manifest_free(Manifest *manifest);

/* Appends a copy of the entry, as the next task whatever its number says. */
void manifest_add(Manifest *manifest, const Entry *entry);
/* Appends a page from the state. */
void manifest_add_page(Manifest *manifest, GBytes *page);
/* How many tasks manifest_add has numbered. */
int64_t manifest_count(const Manifest *manifest);

/* These two are for a whole manifest of which nothing is taken. The sort is stable, heaviest first. */
bool manifest_visit(Manifest *manifest, EntryVisitor visit, void *context, GError **error);
void manifest_sort(Manifest *manifest, EntryWeigher weigh, void *context);

/* The next page that is still to be stored, or NULL. The caller owns the reference. */
GBytes *manifest_take_page(Manifest *manifest);
/* The next task from the pages taken so far. Its records are valid until the next call. */
bool manifest_take(Manifest *manifest, Entry *entry);
/* The size of the pages that are not used up. */
size_t manifest_backlog(const Manifest *manifest);
