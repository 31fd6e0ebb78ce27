/* A spool holds output until it is known to be good and its reader has taken it. It stays in memory while
 * it is small and the others leave room, and otherwise moves to one unnamed file that all spools share.
 * Loop thread only, except that any thread may read a spool which nothing is added to. */
#pragma once

#include "base/scratch.h"

#include <stdint.h>

typedef struct SpoolSpace SpoolSpace;
typedef struct Spool Spool;

/* Borrows the scratch folder. */
SpoolSpace *spool_space_new(Scratch *scratch);
/* Its spools must have been freed. */
void spool_space_free(SpoolSpace *space);

Spool *spool_new(SpoolSpace *space);
/* A spool that stands for part of another file, whose descriptor and path it borrows. It takes no more. */
Spool *spool_of_file(int fd, const char *path, int64_t offset, int64_t size);
/* Accepts NULL. */
void spool_free(Spool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spool, spool_free)

/* On failure, error names the folder that is full. */
bool spool_append(Spool *spool, const char *bytes, size_t size, GError **error);
/* The spool is complete and may wait for long: gives up its memory if that is scarce. */
bool spool_rest(Spool *spool, GError **error);

/* 0 for NULL. */
int64_t spool_size(const Spool *spool);

typedef bool (*SpoolVisitor)(void *context, const char *bytes, size_t size, GError **error);
/* Passes on all its bytes, in pieces, until the visitor fails. Accepts NULL. */
bool spool_read(const Spool *spool, SpoolVisitor visit, void *context, GError **error);
/* The same for those from one offset up to another, which is at most its size. */
bool spool_read_part(const Spool *spool, int64_t from, int64_t to, SpoolVisitor visit, void *context,
		     GError **error);
