# shellcheck shell=bash disable=SC2034
# partrun report on a very large run, against the sqlite3 shell's dump of that run's rows.

peers=()

case_million() {
	local count
	count=$(size 1000000)
	seq "$count" | partrun each --persistent -j 2 -- persistent_worker
	expect_recorded 1 "$count"
	race 1 partrun 'partrun report 1' \
		sqlite3 "sqlite3 '$PARTRUN_STATE/state.db' 'SELECT * FROM status WHERE run_id = 1'"
	partrun report 1 >report.html
	expect "timelines" "$(grep -c 'class=.lanes' report.html)" 1
	compare_time "$count tasks" partrun sqlite3 '<= 3'
	report "size of the page" kB "$(calculate "$(stat -c %s report.html) / 1000")" '< 2000'
}
