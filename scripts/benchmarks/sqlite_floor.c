/* sqlite_floor DATABASE [COUNT PROGRAM [ARG...]] commits one row to disk. With a program, it then runs COUNT
 * of them at once, and commits another. That is the least that a tool must do to keep a run in SQLite. */
#include <err.h>
#include <fcntl.h>
#include <spawn.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

/* SQLite would sleep while it waits for another writer. */
static void commit_row(sqlite3 *db, int turns)
{
	flock(turns, LOCK_EX);
	if (sqlite3_exec(db,
			 "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
			 "CREATE TABLE IF NOT EXISTS runs(state); INSERT INTO runs VALUES(1)",
			 NULL, NULL, NULL) != SQLITE_OK)
		errx(1, "%s", sqlite3_errmsg(db));
	flock(turns, LOCK_UN);
}

static void run_at_once(long count, char **command)
{
	for (long i = 0; i < count; i++)
		if (posix_spawn(&(pid_t){ 0 }, command[0], NULL, NULL, command, environ) != 0)
			errx(1, "cannot start %s", command[0]);
	for (int status; wait(&status) > 0;)
		if (status != 0)
			errx(1, "%s failed", command[0]);
}

int main(int argc, char **argv)
{
	sqlite3 *db;
	if (argc < 2 || argc == 3 || sqlite3_open(argv[1], &db) != SQLITE_OK)
		errx(2, "usage: sqlite_floor DATABASE [COUNT PROGRAM [ARG...]]");
	sqlite3_busy_timeout(db, 10000);
	int turns = open(".", O_RDONLY | O_CLOEXEC);
	commit_row(db, turns);
	if (argc > 3) {
		run_at_once(strtol(argv[2], NULL, 10), argv + 3);
		commit_row(db, turns);
	}
	return sqlite3_close(db);
}
