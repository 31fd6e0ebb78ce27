/* What placeholders and variables stand for. */
#pragma once

#include "settings/options.h"

/* What is the same for all of a run's tasks. All is borrowed, and must outlive whatever is made from it. */
typedef struct {
	const Options *options;
	const char *const *fields; /* the names of a record's fields (dimension/list.h), NULL-terminated */
	const char *today;         /* YYYY-MM-DD, local, as of the run's beginning */
	int64_t run;               /* read when a task starts, so it may be set late */
} Scope;

/* What differs from one attempt to the next. */
typedef struct {
	int64_t task;
	int attempt;
	int thread;
	const char *records; /* `count` records, one after another */
	size_t count;
	const char *share_file; /* under `run`, unless the allocation is `self` */
} Binding;

/* A working thread's place among those that work, from 0. */
int64_t scope_share_index(const Scope *scope, int thread);
/* Whether every task is one element, as under `each` without -n. */
bool scope_is_by_element(const Scope *scope);
/* Whether an element is a tuple. */
bool scope_is_crossed(const Scope *scope);
