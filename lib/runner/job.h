/* What the options say of a job's turn. For this folder only. */
#pragma once

#include "runner/state.h"
#include "store/jobs.h"

/* With no needs. */
Job job_of(const Runner *runner);
/* The ids of the runs in --after, as int64_t. */
GArray *job_find_needs(const Runner *runner, GError **error);
