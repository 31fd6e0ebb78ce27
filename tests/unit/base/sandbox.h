/* A fixture: the test runs in an empty folder, which is its home, and no variable points elsewhere. */
#pragma once

#include <ftw.h>
#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

#define sandbox_test(test) cmocka_unit_test_setup_teardown(test, sandbox_enter, sandbox_leave)

static inline int sandbox_enter(void **folder)
{
	*folder = g_dir_make_tmp("partrun-test-XXXXXX", NULL);
	if (!*folder || chdir(*folder) < 0)
		return -1;
	const char *const names[] = { "XDG_CONFIG_HOME", "XDG_STATE_HOME", "PARTRUN_STATE",
				      "PARTRUN_SETTINGS" };
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		g_unsetenv(names[i]);
	return setenv("HOME", *folder, 1);
}

static inline int sandbox_remove(const char *path, const struct stat *status G_GNUC_UNUSED,
				 int type G_GNUC_UNUSED, struct FTW *walk G_GNUC_UNUSED)
{
	return remove(path);
}

static inline int sandbox_leave(void **folder)
{
	g_autofree char *path = *folder;
	return chdir("/") || nftw(path, sandbox_remove, 16, FTW_DEPTH | FTW_PHYS);
}

static inline void sandbox_write(const char *path, const char *text)
{
	g_autofree char *folder = g_path_get_dirname(path);
	assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
	FILE *file = fopen(path, "we");
	assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}
