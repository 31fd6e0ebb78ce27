#include "present/history.h"

#include "base/show.h"
#include "present/sheet.h"

enum {
	NAME_WIDTH = 15,
};

static void put_row(const HistoryRow *row, void *context)
{
	Sheet *sheet = context;
	if (sheet->json) {
		sheet_put_json(sheet,
			       json_pack("{sI so so so so so so so}", "run", (json_int_t)row->run, "name",
					 json_from_text(row->name), "verb", json_from_text(row->verb),
					 "started_at", json_from_time(row->started), "finished_at",
					 json_from_time(row->finished), "outcome",
					 json_from_text(row->outcome), "exit_status",
					 sheet_json_number(row->exit_status), "summary",
					 json_from_text(row->summary)));
		return;
	}
	char started[TIMESTAMP_SIZE];
	sheet_add_number(sheet, row->run, strlen("100000"));
	sheet_add_text(sheet, row->name, NAME_WIDTH);
	sheet_add_text(sheet, row->verb, strlen("VERB"));
	show_timestamp(started, row->started);
	sheet_add_text(sheet, started, strlen(started));
	sheet_add_span(sheet, row->started, row->finished, strlen("59m59s"));
	sheet_add_text(sheet, row->outcome, strlen("interrupted"));
	sheet_add_text(sheet, row->summary, 0);
	sheet_put_line(sheet);
}

bool present_history(Store *store, const char *name, int64_t limit, bool json, GError **error)
{
	Sheet sheet = sheet_open(
		json,
		"RUN     NAME             VERB  STARTED                   TIME    OUTCOME      SUMMARY");
	bool read = !store || view_history(store, name, limit, put_row, &sheet, error);
	sheet_close(&sheet);
	return read;
}
