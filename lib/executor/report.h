/* The lines that a child writes to descriptor 3. */
#pragma once

#include "base/error.h"

#include <stdint.h>

enum {
	/* With its line ends, a report of this length is still written to a pipe in one piece. */
	REPORT_LIMIT = 4000,
};

typedef enum {
	REPORT_READY,
	REPORT_INFO,
	REPORT_WARNING,
	REPORT_ERROR,
	REPORT_COUNT,
	REPORT_PROGRESS,
	REPORT_DONE,
	REPORT_FAILED,
} ReportKind;

typedef struct {
	ReportKind kind;
	const char *text;   /* a message, or a counter's name */
	long double amount; /* holds every 64-bit whole number */
	int64_t done;
	int64_t total;
} Report;

/* The report points into `line`, which this changes. */
bool report_parse(char *line, Report *report, GError **error);

/* Gathers bytes into lines, and cuts those past the limit short. All zero to begin with. */
typedef struct {
	GString *line;
} ReportReader;

/* A line that does not parse comes as a warning that says why. The report is valid during the call. */
typedef void (*ReportHandler)(const Report *report, void *context);

void report_reader_feed(ReportReader *reader, const char *bytes, size_t size, ReportHandler handle,
			void *context);
/* Handles a last line that has no end. */
void report_reader_end(ReportReader *reader, ReportHandler handle, void *context);
void report_reader_clear(ReportReader *reader);
