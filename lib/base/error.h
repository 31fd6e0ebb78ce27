/* Errors are sentences: lib/ returns them and cmd/ prints them once. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* An error's code is the exit status that it leads to. */
typedef enum {
	ERROR_FAILED = 1,   /* a list command failed or was stopped */
	ERROR_INPUT = 2,    /* bad usage, settings or input */
	ERROR_BUSY = 75,    /* a run of that name is under way */
	ERROR_SYSTEM = 125, /* partrun cannot go on: its state, the disk, its output */
} ErrorCode;

/* Sets *error, unless error is NULL. Always false, for `return error_set(...)`. */
bool error_set(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The same, with ": " and the description of errno added. */
bool error_set_errno(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
