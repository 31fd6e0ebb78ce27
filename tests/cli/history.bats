#!/usr/bin/env bats
# history, prune and keep.

load helpers
load support/jobs

setup() {
	common_setup
	make_job
}

succeed() {
	partrun each -e a "$@" -- ./job >/dev/null
}

assert_runs() {
	assert_equal "$(sql 'SELECT id FROM run ORDER BY id' | paste -sd ' ')" "$*"
}

# age RUN DAYS
age() {
	sql "UPDATE runs SET started = started - $2 * 86400000, finished = finished - $2 * 86400000 WHERE id = $1"
}

@test "history lists runs with their outcomes, by name and up to a limit" {
	succeed --name Load
	run -1 partrun run --name other -e a -- false
	succeed --name load
	succeed
	local fields='map("\(.run) \(.name) \(.verb) \(.outcome) \(.exit_status)") | sort[]'
	run -0 jq -r "$fields" <(partrun history --json)
	assert_output '1 Load each success 0' '2 other run failure 1' '3 load each success 0' '4 null each success 0'
	assert_equal "$(partrun history --json LOAD | jq -c 'map(.run) | sort')" '[1,3]'
	assert_equal "$(partrun history --json --limit 2 | jq -c 'map(.run) | sort')" '[3,4]'
	assert_matches "$(partrun history other)" $'^RUN .*\n2 +other +run .* failure +0 of 1 task completed, 1 failed$'
	assert_equal "$(response .run load) $(response .run)" '3 4'
}

@test "history and prune make no state where there is none" {
	prints '[]' jq -c . <(partrun history --json)
	partrun prune --keep 1d
	assert_no_file "$PARTRUN_STATE"
}

@test "nothing is deleted without a rule, or by a dry run" {
	succeed
	succeed
	age 1 1000
	succeed
	run -0 partrun prune
	assert_contains "$output" 'deleted 0 runs' --keep
	prints 'would delete 1 run' partrun prune --keep 30d --dry-run
	assert_runs 1 2 3
}

@test "prune goes by age or by number, for each name" {
	local name
	for name in a a a b b; do
		succeed --name "$name"
	done
	age 1 31
	age 2 29
	prints 'deleted 1 run' partrun prune --keep 30d
	partrun prune --keep '1 runs' --name B
	assert_runs 2 3 5
	prints '[2]' jq -c .deleted <(partrun prune --keep '1 runs' --json)
	assert_runs 3 5
}

@test "prune and keep spare what failed and what is under way, and prune RUN deletes only the first" {
	touch hold-b
	run -1 partrun each -e a -- false
	start partrun each -e b -- ./job
	wait_for_job b
	succeed
	succeed --keep '1 runs'
	assert_runs 1 2 4
	assert_contains "$(partrun prune --keep '1 runs')" 'spared 2 unfinished'
	run -75 partrun prune 2
	partrun prune 1
	assert_runs 2 4
}

@test "keep in a [run NAME] section holds for that name, in a run and in prune" {
	printf '%s\n' '[defaults]' 'keep = 1 runs' '[run audit]' 'keep = off' '[run load]' 'keep = 2 runs' >jobs.ini
	local name
	for name in audit audit load load load other other; do
		succeed --name "$name"
	done
	succeed --settings jobs.ini --name load
	assert_runs 1 2 5 6 7 8
	partrun prune --settings jobs.ini
	assert_runs 1 2 5 7 8
}

@test "the runs of one --once key stand or fall together, with their saved output" {
	touch fail-b
	run -1 partrun each --name load --once monday -e a,b -- ./job
	rm fail-b
	local again=(partrun each --name load --once monday --keep '1 runs' -k -e 'a,b' -- ./job)
	"${again[@]}"
	prints $'did a\ndid b' "${again[@]}"
	assert_ran a b b
	assert_runs 1 2 3
	succeed --name load --once tuesday --keep '1 runs'
	assert_runs 4
	assert_equal "$(cd "$PARTRUN_STATE" && echo state.db-output-*)" state.db-output-4
}

@test "a pruned run leaves no row in any table, and its id is not used again" {
	run -1 partrun each -e a --shell 'echo log >&2; echo "count rows 1" >&3; echo "error bad" >&3'
	partrun prune 1
	local table
	for table in $(sql "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"); do
		assert_equal "$table $(sql "SELECT count(*) FROM $table")" "$table 0"
	done
	succeed
	assert_runs 2
}

@test "in a long history a dry run names each run that prune then deletes, once" {
	succeed --name load --once 1
	succeed --name load --once 1
	sql "CREATE TEMP TABLE copies AS SELECT runs.* FROM runs, generate_series(1, 1000) WHERE id = 2;
		UPDATE copies SET id = rowid + 2, once_key = CASE WHEN rowid % 3 THEN 'key' || (rowid / 3) END;
		INSERT INTO runs SELECT * FROM copies"
	local prune=(partrun prune --keep '3 runs' --json)
	prints "$(seq 999)" jq '.deleted | sort[]' <("${prune[@]}" --dry-run)
	prints "$(seq 999)" jq '.deleted | sort[]' <("${prune[@]}")
	assert_runs 1000 1001 1002
}
