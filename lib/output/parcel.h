/* Bytes on their way out, and what is to be done with them. */
#pragma once

#include "engine/task.h"
#include "output/draft.h"

typedef struct {
	Spool *spool; /* may be NULL */
	Draft *draft; /* to publish, with the spool appended */
	bool print;
	bool save; /* in the archive, which fills in the task's `saved` */

	/* Under --jsonl, how the record begins of which the spool is the body. */
	char *jsonl_head;

	/* For printing. */
	char *tag;        /* before each line */
	bool whole_lines; /* a last line with no end gets one */
	bool has_header;  /* its first line is dropped, unless it is the first header of all */

	int64_t number; /* of the task whose output this is; 0 for lines that are passed on as they come */
	Task *task;     /* whose delivery this is, if one waits for it */

	/* The sink's own. */
	Receipt saved;
	uint64_t end;
	GList link;
} Parcel;

Parcel *parcel_new(Parcel contents);
/* Passes on its bytes, as spool_read does. */
bool parcel_read(const Parcel *parcel, SpoolVisitor visit, void *context, GError **error);
/* With all that it points to, but the task. */
void parcel_free(Parcel *parcel);
