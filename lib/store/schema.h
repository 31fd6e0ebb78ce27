/* The state's tables and their format version. For this folder only. */
#pragma once

#include "store/db.h"

/* A time column, which holds milliseconds since 1970, as UTC text. */
#define SQL_TIME(column) "strftime('%Y-%m-%dT%H:%M:%fZ', " column " / 1000.0, 'unixepoch')"

/* The states of a task that has not ended. */
#define SQL_OPEN_STATES "('scheduled', 'initiating', 'running')"

/* A row's element as a response has it, which may name it in each of thousands of messages. */
#define SQL_BRIEF_ELEMENT                                                                                    \
	"CASE WHEN length(element) > 2000 THEN substr(element, 1, 2000) || '...' ELSE element END"

/* Whether a row of `tasks` stands for work that is done, in its own run or under the same --once key. */
#define SQL_IS_DONE "(state = 'completed' OR earlier_run IS NOT NULL)"

/* Sets up an empty database, and refuses, without writing to it, one that is not in this program's format. */
bool schema_prepare(Db *db, GError **error);
