/* A run described by hand, for tests to change before they ask what it would start. */
#pragma once

#include "work/work.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define WORDS(...) ((char *[]){ __VA_ARGS__, NULL })
#define TEST(name) cmocka_unit_test_setup_teardown(name, fixture_set_up, fixture_tear_down)

/* It begins as task 7 of `each -j 3 -d Region -e North -- load`, on thread 2. */
typedef struct {
	Options options;
	Scope scope;
	Binding binding;
	bool for_display;
	Command command;
	GString *records;
	GString *answer;
} Fixture;

int fixture_set_up(void **state);
int fixture_tear_down(void **state);

/* The task's records, as all of their strings in order. */
void fixture_records(Fixture *fixture, size_t count, char *const *strings);
void fixture_parameters(Fixture *fixture, char *const *assignments);
/* Makes it the tuple (North, 2026) of Region and Year. */
void fixture_cross(Fixture *fixture);

/* Each of these answers is valid until the next, and is "error: " and the message after a failure. */

/* The command's words, with | between them. */
const char *fixture_command(Fixture *fixture);
/* The same for `-- WORD...`. */
const char *fixture_run(Fixture *fixture, char **words);
const char *fixture_step(Fixture *fixture, const char *script);
const char *fixture_output_path(Fixture *fixture, const char *template);
const char *fixture_key(Fixture *fixture, const char *template);

/* A variable of the latest command, or NULL. Fails the test if it is there twice. */
const char *fixture_variable(const Fixture *fixture, const char *name);

void assert_refused(const char *answer, const char *part_of_message);
