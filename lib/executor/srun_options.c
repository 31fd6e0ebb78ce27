#include "executor/srun_options.h"

#include <string.h>

/* Those that take no value, so that another may follow in the same word. */
#define SWITCH_LETTERS "EHOQsvXZ"

/* srun takes any beginning of a name that is not ambiguous. */
static bool is_spelled(const char *option, const Spelling *spelling)
{
	if (option[0] != '-')
		return false;
	if (option[1] != '-')
		return spelling->letter && option[1 + strspn(option + 1, SWITCH_LETTERS)] == spelling->letter;
	size_t length = strcspn(option + 2, "= ");
	return length > 0 && strncmp(option + 2, spelling->name, length) == 0;
}

const char *srun_options_find(const GPtrArray *options, const Spelling *spellings)
{
	for (guint i = 0; i < options->len; i++)
		for (const Spelling *spelling = spellings; spelling->name; spelling++)
			if (is_spelled(options->pdata[i], spelling))
				return options->pdata[i];
	return NULL;
}

bool srun_options_check(const GPtrArray *options, GError **error)
{
	static const struct {
		Spelling spellings[8];
		const char *why;
	} reserved[] = {
		{ { { "nodes", 'N' }, { "ntasks", 'n' }, { "multi-prog", 0 } },
		  "each thread is one task on one node, and -j says how many there are" },
		{ { { "input", 'i' },
		    { "output", 'o' },
		    { "error", 'e' },
		    { "label", 'l' },
		    { "unbuffered", 'u' },
		    { "pty", 0 } },
		  "srun's streams are partrun's channel to the node" },
		{ { { "chdir", 'D' } }, "tasks start in the folder that partrun was started in" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(reserved); i++) {
		const char *option = srun_options_find(options, reserved[i].spellings);
		if (option)
			return error_set(error, ERROR_INPUT, "--slurm-option: %s cannot be passed on: %s",
					 option, reserved[i].why);
	}
	/* srun would run any other word as the command. */
	for (guint i = 0; i < options->len; i++) {
		const char *option = options->pdata[i];
		if (option[0] != '-' || !option[strspn(option, "-")])
			return error_set(error, ERROR_INPUT,
					 "--slurm-option: \"%s\" is not an option (write a value with its "
					 "name, as in --partition=batch)",
					 option);
	}
	return true;
}

char **srun_options_drop_variables(char **environment)
{
	static const char *const reserved[] = { "SLURM_STDINMODE", "SLURM_STDOUTMODE",   "SLURM_STDERRMODE",
						"SLURM_LABELIO",   "SLURM_UNBUFFEREDIO", "SRUN_INPUT",
						"SRUN_OUTPUT",     "SRUN_ERROR" };
	for (size_t i = 0; i < G_N_ELEMENTS(reserved); i++)
		environment = g_environ_unsetenv(environment, reserved[i]);
	return environment;
}
