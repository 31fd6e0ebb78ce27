/* Finds the words of a command that an interpreter will run as code, as in `sh -c SCRIPT`. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
	size_t program; /* indexes into the command */
	size_t word;    /* that of its final NULL, when the command ends where a script should follow */
	bool is_shell;  /* the words after the script are its $0, $1 and so on */
} Script;

/* An array of Script, in order. The interpreter may stand behind any wrapper: env, sudo, docker exec. */
GArray *interpreter_find_scripts(char *const *command);
