#include "verbs.h"

#include "report/report.h"

#include <stdio.h>

int verb_report(Options *options, GError **error)
{
	g_autoptr(Store) store = NULL;
	g_autoptr(Run) run = open_run(options, &store, error);
	g_autofree char *page = run ? report_write(store, run->id, error) : NULL;
	if (page)
		fputs(page, stdout);
	return EXIT_SUCCESS;
}
