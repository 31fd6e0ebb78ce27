/* Closes a run's record: by its own main, or by whoever finds that its main has died. */
#pragma once

#include "store/response.h"

/* Both give the manifest's tasks that have none a row, unless they are too many, and return the response. The
 * first is for main's last steps to read, and leaves the run open. */
json_t *ending_preview(Store *store, const Run *run, Stop stop, GError **error);
json_t *ending_record(Store *store, const Run *run, Stop stop, GError **error);

/* Within a transaction: closes a job that waits, and leaves any other run as it is. For this folder only. */
void ending_unstarted(Store *store, int64_t id, Stop stop, const char *cause);
void ending_cancel_unstarted(Store *store, int64_t id);
/* Closes a job that could not be started: one that waits, or whose main is the caller. */
bool ending_abort(Store *store, int64_t id, bool is_ours, const GError *cause, GError **error);

/* Ends, as interrupted, every open run that has no main but perhaps the caller, and clears its scratch
 * folder. So a main must not call it once its own run is open. */
bool ending_recover(Store *store, GError **error);
