/* One srun, which runs a keeper on a node. It is itself the task of a keeper on main's machine, which holds
 * the run's lock while it lives, and ends it if main dies. Loop thread only. */
#pragma once

#include "executor/brood.h"
#include "settings/options.h"

typedef struct {
	const Options *options;
	const char *folder;
	uint64_t descriptor_limit;
} SlurmSetup;

/* All of a run's sruns. */
typedef struct Sruns Sruns;
typedef struct Srun Srun;

/* Each may let the srun go, after which there is no other. */
typedef struct {
	/* The keeper is there. Both strings are interned. */
	void (*greeted)(void *context, const char *node, const char *copy_of_input);
	/* What it has sent since. */
	void (*bytes)(void *context, const char *bytes, size_t size);
	/* It must be let go. Whether the keeper has ended too, srun's exit status does not tell. */
	void (*ended)(void *context);
} SrunEvents;

Sruns *sruns_new(Loop *loop, Brood *brood, const SlurmSetup *setup);
/* All must have been let go. Turns the loop until they have ended. */
void sruns_free(Sruns *all);
/* From main's last hearing of a keeper until its task has surely been stopped. */
int64_t sruns_doubt_us(const Sruns *all);

Srun *srun_start(Sruns *all, int thread, const SrunEvents *events, void *context, GError **error);
void srun_send(Srun *srun, const char *bytes, size_t size);
/* What Slurm has said since the start, or since the greeting, as one line. Never empty after `ended`. */
const char *srun_words(Srun *srun);
/* Ends the keeper's input. Unless the keeper `is_heard`, and will leave by itself, its job is cancelled. */
void srun_let_go(Srun *srun, bool is_heard);
