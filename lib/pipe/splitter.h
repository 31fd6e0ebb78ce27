/* Cuts text into rows, and gives each the chute of its key. It does no I/O and keeps nothing between calls.
 */
#pragma once

#include "pipe/marks.h"
#include "pipe/row.h"

typedef struct {
	uint32_t end; /* of the row, within the text */
	uint32_t chute;
} Route;

/* The owner fills the first three fields, and leaves the rest 0. */
typedef struct {
	Dialect dialect;
	uint32_t chutes;
	Marker marker;

	/* The rows last taken. They have routes only if the dialect has a key. */
	size_t size;
	size_t count;
	Route routes[WINDOW_BYTES];

	Marks marks;
} Splitter;

/* Takes whole rows from the start of the text: one at least, and none that starts past `goal` bytes, which is
 * not 0. With any status but ROW_SOUND it may have taken none, and the status is that of the row after them.
 */
RowStatus splitter_take(Splitter *splitter, Span text, size_t goal, bool last);
