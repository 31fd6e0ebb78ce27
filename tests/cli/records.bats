#!/usr/bin/env bats
# What a run leaves to read: response, status, logs, and the public tables of the state.

load helpers

# Thread 2 fails on South, after eight lines of error.
failed_run() {
	run --separate-stderr partrun run "$@" -j 3 -d Region -e North,South,East,West --shell '
		echo "count regions $(wc -l)" >&3
		echo "thread $PARTRUN_THREAD_ID here" >&2
		((PARTRUN_THREAD_ID != 2)) || { echo half; seq -f "error line %g" 8 >&2; exit 3; }'
	assert_status 1
}

# bats test_tags=launchers
@test "a failed run's response names the thread, the phase, the elements and the last lines of error" {
	failed_run -q
	assert_contains "$stderr" '2 of 3 tasks completed, 1 failed' 'thread 2, task 2: failed in execution, on South' \
		'exited with status 3' '| error line 8'
	assert_lacks "$stderr" 'error line 1'
	assert_lacks "$stderr" North
	prints "${stderr#partrun: }" partrun response

	run partrun run -e a --initiation-timeout 1h -- false
	assert_contains "$output" 'failed in initiation, on a'
}

@test "the response as JSON has the fixed members, and is the one in the response table" {
	failed_run --name Load
	prints '[1,"Load","failure",{"completed":2,"failed":1},{"regions":4}]' \
		response '[.run, .name, .outcome, .tasks, .counters]'
	prints '[["error","exited with status 3",1,[2]]]' response '.messages | map([.severity, .text, .count, .threads])'
	prints "1|failure|2 of 3 tasks completed, 1 failed|$(partrun response --json)" \
		sql 'SELECT run_id, outcome, summary, json FROM response'
}

@test "the public tables have the fixed columns, a row for main, and times in UTC" {
	local before after
	before=$(date -u +%FT%T)
	TZ=XXX-9 failed_run --name Load
	after=$(date -u +%FT%T.999Z)
	prints '1|Load|run|1' sql "SELECT id, name, verb,
		'$before' <= started_at AND started_at <= finished_at AND finished_at <= '$after' FROM run"
	run sql "SELECT run_id, task, thread_id, element, attempt, state, exit_code FROM status
		WHERE '$before' <= started_at AND started_at <= ready_at AND ready_at <= finished_at AND finished_at <= '$after'"
	assert_output '1|0|0||1|failed|1' '1|1|1|North,West|1|completed|0' '1|2|2|South|1|failed|3' \
		'1|3|3|East|1|completed|0'
	prints '1|2|2|error|exited with status 3' sql 'SELECT run_id, task, thread_id, severity, text FROM message'
}

@test "status and logs show every task, or one, as text or JSON" {
	failed_run
	assert_matches "$(partrun status)" $'\n2 +2 +failed +1 +3 +[^ ]+ +South\n'
	prints 'failed completed failed completed' jq -r 'map(.state) | join(" ")' <(partrun status --json)
	prints '["East"]' jq -c 'map(.element)' <(partrun status --json --thread 3)
	assert_contains "$(partrun logs)" 'thread 1 here' 'error line 1' half 'thread 3 here'
	prints $'==> task 3, thread 3, attempt 1, stderr: East\nthread 3 here' partrun logs --task 3
	prints '["stderr","stdout"]' jq -c 'map(.stream)' <(partrun logs --json --thread 2)
}

@test "a run is found by its id, by its name in any case, or as the latest" {
	refuses 'no run' response
	assert_no_file "$PARTRUN_STATE"
	partrun run --name Load -e a -- true
	partrun run --name load -e a -- true
	partrun run -e a -- true
	refuses 'no elements' run --name load -- true </dev/null
	prints 1 response .run 1
	prints 2 response .run LOAD
	prints 3 response .run
	refuses 'no run 4' status 4
	refuses 'no run named other' logs other
}

# bats test_tags=launchers
@test "the response and the logs can be read while the run is under way" {
	start partrun run -j 2 -e a,b --shell 'grep -q a || { echo waiting >&2; await go; }'
	wait_until prints '["running",{"completed":1,"running":1}]' response '[.outcome, .tasks]'
	wait_until prints waiting eval 'partrun logs | tail -1'
	touch go
	wait_for_exit
	prints success response .outcome
}

@test "a task's bytes cannot drive the terminal or break the JSON of a record" {
	run partrun run -e $'a\033[2J' --shell 'printf "\033]0;title\a caf\xe9 \0 end\n" >&2; false'
	local verb
	for verb in status response logs; do
		assert_lacks "$(script -qec "partrun $verb" /dev/null </dev/null)" $'\033'
		partrun "$verb" --json | python3 -m json.tool >/dev/null
	done
	assert_contains "$(response '.failures[0].stderr[0]' | tr -d '\0')" caf end
}

@test "a record that cannot be written out is an error" {
	failed_run
	local verb
	for verb in status response logs settings; do
		run bash -c "partrun $verb >/dev/full"
		assert_status 125
	done
}

@test "a task has the caller's umask, and its share file is gone after the run" {
	umask 027
	prints 0027 partrun run -e a --shell 'umask; test -s "$PARTRUN_SHARE_FILE"'
	prints '' find "$PARTRUN_STATE" "$TMPDIR" -mindepth 1 ! -name state.db ! -name state.db-locks ! -name state.db-wal ! -name state.db-shm
}
