/* The pipes to the children of `pipe`, one chute for each thread. A chute opens with its first row. The
 * dealer's thread fills them, and waits only here; one other thread watches them. */
#pragma once

#include "base/error.h"
#include "dimension/span.h"
#include "pipe/splitter.h"

typedef struct Chutes Chutes;

/* What a chute has no room for, and cannot wait with, goes to a file that is then made at `shelf_path`. */
Chutes *chutes_new(uint32_t count, const char *shelf_path, GError **error);
/* Only now do the readers of chutes that were not finished see an end. Accepts NULL. */
void chutes_free(Chutes *chutes);

/* For the dealer. Each that returns false does so with an error, or without one after chutes_interrupt. */

/* Copies what every chute is to begin with. */
void chutes_set_header(Chutes *chutes, Span header);
/* Sends each row of the text along its route. It waits for a full chute, unless that is queued. */
bool chutes_route(Chutes *chutes, const char *text, const Route *routes, size_t count, GError **error);

typedef struct {
	Span bytes;
	size_t rows;
	int file; /* from which the same bytes can be spliced, or -1 */
	int64_t offset;
} Block;

/* Sends the block along the next chute that has room, which keeps what its pipe does not take. */
bool chutes_give(Chutes *chutes, const Block *block, GError **error);
/* Keeps the chutes moving until `fd` can be read, or for `patience_ms` unless that is -1. */
bool chutes_await(Chutes *chutes, int fd, int patience_ms, bool *is_ready, GError **error);
/* Sends what is left, and ends each chute. `is_unended` says that the last row has no terminator. */
bool chutes_finish(Chutes *chutes, bool is_unended, GError **error);
/* Makes the news descriptor readable. */
void chutes_announce(Chutes *chutes);

/* For the watcher. */

/* An eventfd that is readable once a chute has opened, or its fate may have changed. */
int chutes_news(const Chutes *chutes);
void chutes_interrupt(Chutes *chutes);

/* The end to read from, which stays the chutes'; -1 while the chute has had no row. */
int chute_outlet(const Chutes *chutes, uint32_t chute);
/* How many bytes were read from an open chute, or -1 if its reader is waiting for more. */
int64_t chute_consumed(const Chutes *chutes, uint32_t chute);
/* Whether the whole input was sound, and all that is for this chute is in its pipe. */
bool chute_is_finished(const Chutes *chutes, uint32_t chute);
/* Whether a finished chute got such a row. */
bool chute_has_unended_row(const Chutes *chutes, uint32_t chute);
/* While it is queued, its reader may not come until the others have had all their rows. */
void chute_set_queued(Chutes *chutes, uint32_t chute, bool is_queued);
/* Its reader has gone: rows routed to it are dropped from now on, and blocks go elsewhere. */
void chute_abandon(Chutes *chutes, uint32_t chute);

typedef enum {
	FATE_UNDECIDED, /* all was read so far, but the input goes on */
	FATE_ALL_READ,
	FATE_UNREAD,
} Fate;

/* Of an open chute that was abandoned. */
Fate chute_fate(const Chutes *chutes, uint32_t chute);

typedef struct {
	int64_t rows; /* neither counts the header; both count what was dropped */
	int64_t bytes;
} ChuteTotals;

/* Only once the dealer has ended. */
ChuteTotals chute_totals(const Chutes *chutes, uint32_t chute);
