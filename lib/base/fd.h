/* Blocking reads and writes. Each fails with errno set, also to EINTR. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* Both wait even if someone else made the descriptor non-blocking. */
ssize_t fd_write_some(int fd, const void *bytes, size_t size);
ssize_t fd_read_some(int fd, void *bytes, size_t size);

/* These go on until all is done. */
bool fd_write_at(int fd, const void *bytes, size_t size, int64_t offset);
/* A file that ends too soon gives ENODATA. */
bool fd_read_at(int fd, void *bytes, size_t size, int64_t offset);

/* All of a file or a pipe. One of more than `most` bytes gives EFBIG. */
GBytes *fd_read_file(const char *path, size_t most);

/* Puts the folder's names on disk, which an fsync of its files need not. One that may be written but not read
 * cannot be synced, and neither can one on some file systems: that is no failure. */
bool fd_sync_folder(const char *path);

/* Makes a file for its owner alone at `path`, and takes that name away again. Returns -1 if it cannot. */
int fd_open_unnamed(const char *path);

/* Lets this process open as many as its hard limit allows. Returns the soft limit as it was. */
uint64_t fd_raise_limit(void);

/* The open descriptors past the standard ones, as an array of int. */
GArray *fd_list(void);
/* Keeps them all from the programs that this one starts. */
void fd_close_all_on_exec(void);

/* Closes *fd unless it is -1, which it then becomes. Keeps errno. */
void fd_close(int *fd);
#define AUTO_FD __attribute__((cleanup(fd_close)))
