#include "present/history.h"

#include "base/show.h"

enum {
	NAME_WIDTH = 15,
};

static const char *const fields[] = { "run",     "name",        "verb",    "started_at", "finished_at",
				      "outcome", "exit_status", "summary", NULL };

static void put_record(const HistoryRow *row, void *sheet)
{
	sheet_field_number(sheet, row->run);
	sheet_field_text(sheet, row->name);
	sheet_field_text(sheet, row->verb);
	sheet_field_time(sheet, row->started);
	sheet_field_time(sheet, row->finished);
	sheet_field_text(sheet, row->outcome);
	sheet_field_number(sheet, row->exit_status);
	sheet_field_text(sheet, row->summary);
}

static void put_line(const HistoryRow *row, void *sheet)
{
	char started[TIMESTAMP_SIZE];
	sheet_add_number(sheet, row->run, strlen("100000"));
	sheet_add_text(sheet, row->name, NAME_WIDTH);
	sheet_add_text(sheet, row->verb, strlen("submit"));
	show_timestamp(started, row->started);
	sheet_add_text(sheet, started, strlen(started));
	sheet_add_span(sheet, row->started, row->finished, strlen("59m59s"));
	sheet_add_text(sheet, row->outcome, strlen("interrupted"));
	sheet_add_text(sheet, row->summary, 0);
	sheet_put_line(sheet);
}

bool present_history(Store *store, const char *name, int64_t limit, SheetFormat format, GError **error)
{
	static const char heading[] =
		"RUN     NAME             VERB    STARTED                   TIME    OUTCOME      SUMMARY";
	bool as_text = format == SHEET_TEXT;
	Sheet sheet = as_text ? sheet_open(false, heading) : sheet_open_records(format, fields);
	bool read =
		!store || view_history(store, name, limit, as_text ? put_line : put_record, &sheet, error);
	sheet_close(&sheet);
	return read;
}
