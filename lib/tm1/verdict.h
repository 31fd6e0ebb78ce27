/* What the server's last word on an execution means for its task. */
#pragma once

#include "engine/engine.h"
#include "executor/report.h"
#include "tm1/reply.h"
#include "tm1/tm1.h"

enum {
	LOG_LIMIT = 4 * 1024 * 1024, /* bytes that are read of an error log */
};

/* All zero to begin with. */
typedef struct {
	EndKind kind;
	int exit_code;
	char *cause;    /* with ENDED_OK it is a warning, or NULL */
	char *log_file; /* or NULL */
} Verdict;

typedef struct {
	const char *instance;
	const char *title;
	const Tm1Call *call;
} Subject;

/* From the answer to an execution, or the one that a poll carried. */
Verdict verdict_judge(const Reply *reply, const Subject *subject);
/* For an execution that may have been carried out, or may still be. */
Verdict verdict_unknown(const Subject *subject, const char *cause);
void verdict_clear(Verdict *verdict);

/* Reports the error log's first lines and its last, or why there are none. */
void verdict_report_log(const Verdict *verdict, const Reply *log, const char *instance, ReportHandler handle,
			void *context);
