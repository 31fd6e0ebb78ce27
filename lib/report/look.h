/* How the page looks. Each kind of ending has a colour, a fill and a mark, so colour is never alone. */
#pragma once

#include "report/page.h"

/* The least grave first. */
typedef enum {
	LOOK_DONE,
	LOOK_LIVE,
	LOOK_WARNING,
	LOOK_RETRIED,
	LOOK_RETRIED_TIMEOUT,
	LOOK_STOPPED,
	LOOK_UNKNOWN,
	LOOK_TIMEOUT,
	LOOK_FAILED,
	LOOKS,
	NO_MARK = LOOKS,
} Look;

extern const char look_style_sheet[];
/* The fills and marks, for the start of the body. */
extern const char look_shapes[];

/* Its class, which is also its mark's id. */
const char *look_name(Look look);
Look look_of_state(TaskState state);
Look look_of_stint(const Stint *stint);
/* For a run's outcome, or a message's severity. */
Look look_of_word(const char *word);

/* Appends its mark, to stand in a line of text. */
void look_mark(Page *page, Look look);
/* Appends an item of a legend: a sample of the fill of that class, a mark, and words. */
void look_key(Page *page, const char *class, Look mark, const char *label);
