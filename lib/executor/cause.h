/* Why a process did not succeed, in words. The caller frees each. */
#pragma once

/* "exited with status 3", or "was killed by signal SEGV". */
char *cause_of_exit(int wait_status);

/* For FrameExit.survivor, on `node` unless that is NULL. */
char *cause_of_survival(int survivor, const char *node);

/* `cause` is the errno from exec, on `node` unless that is NULL. */
char *cause_of_failed_start(const char *program, const char *node, int cause);
int code_of_failed_start(int cause);
