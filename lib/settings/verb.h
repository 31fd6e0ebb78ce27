/* The verbs. A new one is a member of Verb, a row in verb.c, and its bit in the rows of table.c. */
#pragma once

#include "settings/options.h"

typedef struct {
	const char *name;
	const char *usage; /* what follows the name */
	const char *purpose;
	const char *example;
	const char *notes; /* lines that end its help, or NULL */
	bool starts_tasks;
	bool takes_command; /* after -- */
	bool takes_list;
	const char *operand_option; /* the option that its operand stands for, or NULL */
	unsigned least_operands, most_operands;
} VerbInfo;

const VerbInfo *verb_info(Verb verb);
const char *verb_name(Verb verb);

/* The error suggests the nearest verb, or where an option or a command belongs. */
bool verb_from_name(const char *name, Verb *verb, GError **error);
