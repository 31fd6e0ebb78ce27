#include "output/spool.h"

#include "base/fd.h"

#include <fcntl.h>
#include <unistd.h>

enum {
	MEMORY_FOR_ALL = 4 * 1024 * 1024,
	MEMORY_FOR_ONE = 512 * 1024,
	SMALLEST_WRITE = 16 * 1024,
	READ_SIZE = 128 * 1024,
};

struct SpoolSpace {
	Scratch *scratch;
	size_t memory;
	int fd;
	int64_t end;
	size_t users; /* spools with bytes in the file */
};

typedef struct {
	int64_t offset;
	int64_t size;
} Extent;

struct Spool {
	SpoolSpace *space;
	int fd;
	const char *path;
	int64_t size;
	GArray *extents; /* its first bytes */
	GString *tail;   /* the rest */
};

SpoolSpace *spool_space_new(Scratch *scratch)
{
	SpoolSpace *space = g_new(SpoolSpace, 1);
	*space = (SpoolSpace){ .scratch = scratch, .fd = -1 };
	return space;
}

void spool_space_free(SpoolSpace *space)
{
	fd_close(&space->fd);
	g_free(space);
}

Spool *spool_new(SpoolSpace *space)
{
	Spool *spool = g_new0(Spool, 1);
	spool->space = space;
	return spool;
}

static void add_extent(Spool *spool, int64_t offset, int64_t size)
{
	if (!spool->extents)
		spool->extents = g_array_new(false, false, sizeof(Extent));
	guint count = spool->extents->len;
	Extent *last = count ? &g_array_index(spool->extents, Extent, count - 1) : NULL;
	if (last && last->offset + last->size == offset)
		last->size += size;
	else
		g_array_append_vals(spool->extents, &(Extent){ offset, size }, 1);
}

Spool *spool_of_file(int fd, const char *path, int64_t offset, int64_t size)
{
	Spool *spool = g_new(Spool, 1);
	*spool = (Spool){ .fd = fd, .path = path, .size = size };
	add_extent(spool, offset, size);
	return spool;
}

static void drop_tail(Spool *spool)
{
	if (!spool->tail)
		return;
	spool->space->memory -= spool->tail->len;
	g_string_free(g_steal_pointer(&spool->tail), true);
}

/* Where a file system cannot punch holes, the room comes back once no spool uses the file. */
static void give_back(const Spool *spool)
{
	SpoolSpace *space = spool->space;
	if (--space->users == 0 && ftruncate(space->fd, 0) == 0) {
		space->end = 0;
		return;
	}
	for (guint i = 0; i < spool->extents->len; i++) {
		const Extent *extent = &g_array_index(spool->extents, Extent, i);
		if (extent->size >= SMALLEST_WRITE)
			fallocate(space->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, extent->offset,
				  extent->size);
	}
}

void spool_free(Spool *spool)
{
	if (!spool)
		return;
	drop_tail(spool);
	if (spool->extents && spool->space)
		give_back(spool);
	g_clear_pointer(&spool->extents, g_array_unref);
	g_free(spool);
}

static bool open_file(SpoolSpace *space, GError **error)
{
	g_autofree char *path = scratch_path(space->scratch, "spool", error);
	if (!path)
		return false;
	space->fd = fd_open_unnamed(path);
	return space->fd >= 0 || error_set_errno(error, ERROR_SYSTEM, "cannot make %s", path);
}

static bool write_out(Spool *spool, const char *bytes, size_t size, GError **error)
{
	SpoolSpace *space = spool->space;
	if (space->fd < 0 && !open_file(space, error))
		return false;
	spool->fd = space->fd;
	spool->path = scratch_folder(space->scratch);
	if (!fd_write_at(space->fd, bytes, size, space->end))
		return error_set_errno(error, ERROR_SYSTEM, "cannot hold a task's output in %s", spool->path);
	space->users += !spool->extents;
	add_extent(spool, space->end, (int64_t)size);
	space->end += (int64_t)size;
	return true;
}

static bool spill(Spool *spool, GError **error)
{
	if (spool->tail && !write_out(spool, spool->tail->str, spool->tail->len, error))
		return false;
	drop_tail(spool);
	return true;
}

bool spool_append(Spool *spool, const char *bytes, size_t size, GError **error)
{
	size_t tail = (spool->tail ? spool->tail->len : 0) + size;
	bool scarce = spool->extents || spool->space->memory > MEMORY_FOR_ALL;
	if (tail > (scarce ? SMALLEST_WRITE : MEMORY_FOR_ONE)) {
		if (!spill(spool, error) || !write_out(spool, bytes, size, error))
			return false;
	} else {
		spool->tail = g_string_append_len(spool->tail ? spool->tail : g_string_sized_new(size), bytes,
						  (gssize)size);
		spool->space->memory += size;
	}
	spool->size += (int64_t)size;
	return true;
}

bool spool_rest(Spool *spool, GError **error)
{
	return !spool->tail || spool->space->memory <= MEMORY_FOR_ALL || spill(spool, error);
}

int64_t spool_size(const Spool *spool)
{
	return spool ? spool->size : 0;
}

static bool read_extent(const Spool *spool, Extent extent, SpoolVisitor visit, void *context, GError **error)
{
	char bytes[READ_SIZE];
	for (int64_t done = 0; done < extent.size; done += READ_SIZE) {
		size_t size = (size_t)MIN(extent.size - done, READ_SIZE);
		if (!fd_read_at(spool->fd, bytes, size, extent.offset + done))
			return error_set_errno(error, ERROR_SYSTEM, "cannot read a task's output from %s",
					       spool->path);
		if (!visit(context, bytes, size, error))
			return false;
	}
	return true;
}

bool spool_read_part(const Spool *spool, int64_t from, int64_t to, SpoolVisitor visit, void *context,
		     GError **error)
{
	if (from >= to)
		return true;
	int64_t at = 0;
	for (guint i = 0; spool->extents && i < spool->extents->len; i++) {
		const Extent *extent = &g_array_index(spool->extents, Extent, i);
		int64_t start = MAX(from - at, 0);
		Extent part = { extent->offset + start, MIN(to - at, extent->size) - start };
		if (!read_extent(spool, part, visit, context, error))
			return false;
		at += extent->size;
	}
	from = MAX(from, at);
	return from >= to || visit(context, spool->tail->str + (from - at), (size_t)(to - from), error);
}

bool spool_read(const Spool *spool, SpoolVisitor visit, void *context, GError **error)
{
	return spool_read_part(spool, 0, spool_size(spool), visit, context, error);
}
