/* For a function that partrun calls with --call LIBRARY:FUNCTION. There is nothing to link against.
 *
 *     PARTRUN_FUNCTION(rebuild)
 *     {
 *             partrun_info(task, task->params);
 *             return 0;
 *     }
 *
 * Each thread is a process that loads the library once and calls the function for one task after another.
 * What the function prints is the task's output. It returns 0 for success, and anything else is its exit
 * status. */
#ifndef PARTRUN_H
#define PARTRUN_H

#include <stddef.h>
#include <stdint.h>

/* partrun flushes C's streams after each call. Those of C++ may have buffers of their own. */
#ifdef __cplusplus
#include <iostream>
#define PARTRUN_FLUSH() (std::cout.flush(), std::clog.flush())
#define PARTRUN_LINKAGE extern "C"
extern "C" {
#else
#define PARTRUN_FLUSH() ((void)0)
#define PARTRUN_LINKAGE extern
#endif

/* All that it points to is valid until the function returns. Later versions add members only at the end. */
typedef struct PartrunTask {
	size_t size; /* of this structure */
	int64_t run;
	int64_t task;
	int attempt;
	int thread_id;
	int thread_count; /* main included */
	int share_index;
	int share_count;
	const char *dimension;
	const char *const *elements; /* the share, the batch or the one element; NULL after the last */
	size_t element_count;
	const char *params; /* one JSON object */

	/* For the calls below, which any thread of the function may make. */
	const char *(*lookup)(const char *prefix, const char *name);
	void (*report)(const char *format, ...);
} PartrunTask;

typedef int PartrunFunction(const PartrunTask *task);

/* Begins the definition of a function, whose argument is called `task`. */
#define PARTRUN_FUNCTION(name)                                                                               \
	static int partrun_body_of_##name(const PartrunTask *task);                                          \
	PARTRUN_LINKAGE __attribute__((visibility("default"))) PartrunFunction name;                         \
	int name(const PartrunTask *task)                                                                    \
	{                                                                                                    \
		int status = partrun_body_of_##name(task);                                                   \
		PARTRUN_FLUSH();                                                                             \
		return status;                                                                               \
	}                                                                                                    \
	static int partrun_body_of_##name(__attribute__((unused)) const PartrunTask *task)

/* One parameter, or one attribute of the element, as text. NULL if there is none of that name. */
static inline const char *partrun_param(const PartrunTask *task, const char *name)
{
	return task->lookup("PARTRUN_PARAM_", name);
}

static inline const char *partrun_field(const PartrunTask *task, const char *name)
{
	return task->lookup("PARTRUN_FIELD_", name);
}

/* Ends the task's initiation. */
static inline void partrun_ready(const PartrunTask *task)
{
	task->report("ready");
}

/* Messages for the response. An error also fails the task. */
static inline void partrun_info(const PartrunTask *task, const char *text)
{
	task->report("info %s", text);
}

static inline void partrun_warning(const PartrunTask *task, const char *text)
{
	task->report("warning %s", text);
}

static inline void partrun_error(const PartrunTask *task, const char *text)
{
	task->report("error %s", text);
}

/* Adds to the run's counter of that name. */
static inline void partrun_count(const PartrunTask *task, const char *name, long double amount)
{
	task->report("count %s %.21Lg", name, amount);
}

static inline void partrun_progress(const PartrunTask *task, long long done, long long total)
{
	task->report("progress %lld %lld", done, total);
}

#ifdef __cplusplus
}
#endif

#endif
