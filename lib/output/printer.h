/* Writes parcels to standard output or standard error, many to a system call. Blocks. One thread at a time.
 */
#pragma once

#include "display/pane.h"
#include "output/parcel.h"

#include <stdatomic.h>

typedef struct {
	int fd;
	char *buffer;
	size_t buffered;
	Pane *pane;          /* the display that it must keep clear of, or NULL */
	bool feeds_pipeline; /* it writes not to the pane's terminal, but to a command that may */
	bool has_header;
	int cause; /* the errno of a failed write */

	/* Any thread. */
	atomic_uint_fast64_t written;
	atomic_bool called_off; /* the next write fails */
} Printer;

void printer_init(Printer *printer, int fd);
void printer_clear(Printer *printer);

/* The parcel is out once `written` has reached what printer_end is afterwards. */
bool printer_print(Printer *printer, const Parcel *parcel, GError **error);
uint64_t printer_end(const Printer *printer);
bool printer_flush(Printer *printer, GError **error);
