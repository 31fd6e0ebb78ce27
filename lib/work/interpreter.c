#include "work/interpreter.h"

#include <string.h>

typedef struct {
	const char *names;     /* between spaces, without a version number */
	const char *code;      /* the option letters that introduce a script */
	const char *long_code; /* the same as long options, between spaces */
	const char *valued;    /* the letters that take another value, attached or as the next word */
	const char *attached;  /* the letters whose value can only be attached */
	bool permutes;         /* options may follow operands */
} Interpreter;

static const char shells[] = " sh bash rbash dash ash zsh ksh mksh pdksh oksh yash posh ";

static const Interpreter interpreters[] = {
	{ " python pypy ", "c", "", "WX", "m", false },
	{ " perl ", "eE", "", "I", "CDFMdimx", false },
	{ " ruby ", "e", "", "CEIr", "FWix", false },
	{ " node nodejs bun ", "ep", " --eval --print ", "Cr", "", false },
	{ " php ", "BERr", " --run ", "cdz", "Ff", false },
	{ " lua luajit Rscript R julia ", "e", " --eval ", "l", "", false },
	{ " fish csh tcsh ", "c", " --command ", "", "", false },
	{ " pwsh ", "c", " -Command -command ", "", "EFNWefnw", false },
	{ " su runuser ", "c", " --command --session-command ", "Ggsuw", "", true },
	{ " flock ", "c", " --command ", "Ew", "", true },
	{ " env ", "S", " --split-string ", "Cu", "", false },
};

/* In `grep bash -c FILE` the name of an interpreter is only text. */
static const char never_wrappers[] = " echo printf grep egrep fgrep zgrep rg pgrep ";

static bool is_listed(const char *list, const char *word, size_t length)
{
	g_autofree char *spaced = g_strdup_printf(" %.*s ", (int)length, word);
	return length > 0 && !memchr(word, ' ', length) && strstr(list, spaced);
}

static bool is_program(const char *list, const char *word)
{
	const char *slash = strrchr(word, '/');
	const char *name = slash ? slash + 1 : word;
	size_t length = strlen(name);
	while (length > 0 && strchr(G_CSET_DIGITS ".", name[length - 1]))
		length--;
	return is_listed(list, name, length);
}

/* A shell's -c is a switch: the script is the first operand, wherever the options end. */
static void scan_shell(char *const *command, size_t program, GArray *scripts)
{
	bool has_script = false;
	size_t at = program + 1;
	while (command[at] && (command[at][0] == '-' || command[at][0] == '+')) {
		const char *option = command[at++];
		if (g_str_equal(option, "--") || g_str_equal(option, "-"))
			break;
		bool is_long = option[1] == '-';
		has_script |= !is_long && strchr(option, 'c');
		bool takes_value = is_long ? is_listed(" --rcfile --init-file ", option, strlen(option))
					   : strpbrk(option, "oO") != NULL;
		if (takes_value && command[at])
			at++;
	}
	if (has_script)
		g_array_append_vals(scripts, &(Script){ program, at, true }, 1);
}

typedef struct {
	bool is_code;
	bool takes_next; /* its value is the next word */
} Option;

static Option read_option(const Interpreter *interpreter, const char *word)
{
	size_t name_length = strcspn(word, "=");
	if (is_listed(interpreter->long_code, word, name_length))
		return (Option){ true, !word[name_length] };
	for (const char *letter = word + 1; word[1] != '-' && *letter; letter++) {
		if (strchr(interpreter->code, *letter))
			return (Option){ true, !letter[strspn(letter, interpreter->code)] };
		if (strchr(interpreter->valued, *letter))
			return (Option){ false, !letter[1] };
		if (strchr(interpreter->attached, *letter))
			break;
	}
	return (Option){ false, false };
}

static void scan_options(const Interpreter *interpreter, char *const *command, size_t program,
			 GArray *scripts)
{
	bool after_operand = false;
	for (size_t at = program + 1; command[at] && !g_str_equal(command[at], "--"); at++) {
		if (command[at][0] != '-') {
			/* A second operand begins the command that is wrapped, whose options are its own. */
			if (!interpreter->permutes || after_operand)
				return;
			after_operand = true;
			continue;
		}
		Option option = read_option(interpreter, command[at]);
		at += option.takes_next ? 1 : 0;
		if (option.is_code)
			g_array_append_vals(scripts, &(Script){ program, at, false }, 1);
		if (!command[at])
			return;
	}
}

GArray *interpreter_find_scripts(char *const *command)
{
	GArray *scripts = g_array_new(FALSE, FALSE, sizeof(Script));
	for (size_t at = 0; command[at] && !is_program(never_wrappers, command[0]); at++) {
		if (is_program(shells, command[at]))
			scan_shell(command, at, scripts);
		for (size_t i = 0; i < G_N_ELEMENTS(interpreters); i++)
			if (is_program(interpreters[i].names, command[at]))
				scan_options(&interpreters[i], command, at, scripts);
	}
	return scripts;
}
