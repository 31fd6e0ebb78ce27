#!/usr/bin/env bats
# Retries, and the caps on what an attempt may log and report.

load helpers
load support/jobs

setup() {
	common_setup
	make_job
}

retrying() {
	run --separate-stderr partrun "$1" --retry-delay 1ms "${@:2}"
}

@test "only the attempt that succeeds is printed, counted and heard" {
	local verb script='echo "half $PARTRUN_ATTEMPT"; echo "count rows 5" >&3
		[ "$PARTRUN_ATTEMPT" = 3 ] || { echo "error not yet" >&3; exit 1; }; echo rest'
	for verb in run each; do
		retrying "$verb" --retries 5 -e a --shell "$script"
		assert_status 0
		assert_output 'half 3' rest
		assert_equal "$(response '[.tasks, .counters]')" '[{"completed":1},{"rows":5}]'
		assert_lacks "$(response .messages)" '"error"'
		assert_contains "$(partrun logs)" 'half 1' 'half 2'
	done
	retrying each --retries 5 -e a --output-file '{}.txt' --shell "$script"
	assert_file a.txt 'half 3' rest
}

@test "--retries N makes N more attempts, each with the whole share, and only for what failed" {
	touch fail-c
	retrying run --retries 2 -j 2 -e a,b,c -- ./job
	assert_status 1
	assert_output 'did b'
	assert_ran a a a b c c c
	assert_equal "$(sql 'SELECT attempt, state, exit_code FROM status WHERE task > 0')" $'3|failed|3\n1|completed|0'
}

@test "a timeout is retried, and the last attempt decides the exit status" {
	retrying each --retries 1 --timeout 50ms -e a -- sh -c 'sleep 99'
	assert_status 124
	assert_equal "$(sql 'SELECT attempt, state FROM status WHERE task = 1')" '2|execution_timeout'
	retrying each --retries 1 --initiation-timeout 1h --timeout 50ms -e a \
		--shell '[ "$PARTRUN_ATTEMPT" = 1 ] || exit 3; echo ready >&3; sleep 99'
	assert_status 1
	assert_no_survivor
}

@test "--retry-on retries the statuses that it lists, with 124 for a timeout" {
	retrying each --retries 2 --retry-on 3,10-12 -e 3,4,11,13 --shell 'exit "$1"'
	assert_equal "$(sql 'SELECT group_concat(attempt) FROM status WHERE task > 0')" 3,1,3,1
	retrying each --retries 1 --retry-on 3 --timeout 50ms -e a --shell 'sleep 99'
	retrying each --retries 1 --retry-on 124 --timeout 50ms -e a --shell 'sleep 99'
	assert_equal "$(sql 'SELECT group_concat(attempt) FROM status WHERE task > 0 AND run_id > 1')" 1,2
}

@test "the wait before a retry doubles each time" {
	run -1 partrun each --retries 3 --retry-delay 50ms -e a --shell 'cut -d " " -f 1 /proc/uptime >>starts; false'
	local ticks
	mapfile -t ticks < <(tr -d . <starts)
	assert_equal "${#ticks[@]}" 4
	((ticks[1] - ticks[0] >= 5 && ticks[2] - ticks[1] >= 10 && ticks[3] - ticks[2] >= 20)) || fail "${ticks[*]}"
}

@test "a task that waits for its retry leaves its thread to others, and a stop ends the wait" {
	touch fail-a
	start partrun each -j 1 --retries 1 --retry-delay 1h -e a,b -- ./job
	wait_until prints completed sql 'SELECT state FROM status WHERE task = 2'
	partrun cancel 1
	wait_for_exit
	assert_status 1
	assert_output 'did b'
	assert_ran a b
}

@test "--halt-after counts tasks that have no retry left" {
	retrying each -j 1 --retries 1 --halt-after 1 -k -e a,b --shell '[ "$PARTRUN_ATTEMPT" = 2 ]; echo "$1"'
	assert_status 0
	assert_output a b
}

@test "a log past its cap keeps the head and the tail, and says how much went" {
	run -1 partrun each -q -e a --shell 'seq 200000 >&2; seq 200000; false'
	local stream text dropped=$(($(seq 200000 | wc -c) - 256 * 1024))
	for stream in stderr stdout; do
		text=$(partrun logs --json | jq -r --arg stream "$stream" '.[] | select(.stream == $stream).text')
		assert_equal "$(sed -n '1p; /dropped/p; $p' <<<"$text")" \
			$'1\n'"[$dropped bytes were dropped here, past log_limit]"$'\n200000'
	done
	assert_equal "$(response '.failures[0].stderr[-1]')" 200000
}

@test "messages past their cap are counted, and a flood of one severity hides no other" {
	run -1 partrun each -e a --shell 'seq -f "info row %g" 1500 >&3; echo "error the cause" >&3'
	assert_equal "$(sql "SELECT count(*) FROM message WHERE text LIKE 'row %'")" 1000
	assert_matches "$(response '.messages[].text' | grep dropped)" '^500 '
	assert_contains "$output" 'the cause'
}
