/* What the options say of a job's turn. For this folder only. */
#pragma once

#include "runner/state.h"
#include "store/jobs.h"

/* With no needs. */
Job job_of(const Runner *runner);
