# shellcheck shell=bash disable=SC2034
# What it costs to see a run: the live display, and status for a very large one.

peers=()

# Both run on a terminal. The worker is in bash, so that the run lasts long enough to have a display.
case_display() {
	local count
	count=$(size 100000)
	seq "$count" >list
	echo 'while IFS= read -r element; do echo done >&3; done' >worker.bash
	export TERM=xterm
	local run='partrun each --persistent -j 2 -f list'
	race 3 shown "script -qaec '$run -- bash worker.bash' shown" \
		hidden "script -qaec '$run --no-display -- bash worker.bash' hidden"
	expect_recorded $((2 * runs_made)) "$count"
	((shrink > 1)) || grep -q ' left' shown || die "$current_case: the runs were over before they had a display"
	compare_time "$count persistent tasks" shown hidden '< 1.03'
}

case_status() {
	local count format
	count=$(size 1000000)
	seq "$count" | partrun each --persistent -j 2 -- persistent_worker
	expect_recorded 1 "$count"
	expect "lines of text" "$(partrun status | wc -l)" $((count + 2))
	expect "lines of JSON" "$(partrun status --json | wc -l)" $((count + 3))
	expect "lines of CSV" "$(partrun status --csv | wc -l)" $((count + 2))
	race 1 text 'partrun status' json 'partrun status --json' csv 'partrun status --csv' \
		sqlite3 "sqlite3 $PARTRUN_STATE/state.db 'SELECT * FROM status WHERE run_id = 1'"
	for format in text json csv; do
		compare_time "$count tasks as $format" "$format" sqlite3 '<= 3'
	done
}
