/* Bytes on their way out, and what is to be done with them. */
#pragma once

#include "engine/task.h"
#include "output/draft.h"

typedef struct {
	Spool *spool; /* may be NULL */
	Draft *draft; /* to publish, with the spool appended */
	bool print;
	bool save; /* in the archive, which fills in the task's `saved` */

	/* For printing. */
	char *tag;        /* before each line */
	bool whole_lines; /* a last line with no end gets one */
	bool has_header;  /* its first line is dropped, unless it is the first header of all */

	Task *task; /* whose delivery this is; NULL for lines that are passed on as they come */

	/* The sink's own. */
	Receipt saved;
	uint64_t end;
	GList link;
} Parcel;

Parcel *parcel_new(Parcel contents);
/* With its spool, draft and tag. */
void parcel_free(Parcel *parcel);
