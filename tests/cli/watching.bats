#!/usr/bin/env bats
# The phases, their timeouts, and the status table that main shares with any SQLite client.

load helpers

set_state() {
	sql "UPDATE status SET state = '$2' WHERE run_id = 1 AND task = $1"
}

each_phase_times_out() {
	run --separate-stderr partrun run -j 2 --main-works -e "$1" --initiation-timeout "$limit" \
		--execution-timeout "$limit" --shell '
		read -r role; echo "$role"
		[[ $role == silent ]] || echo ready >&3
		[[ $role == good ]] || sleep 99'
	assert_status 124
	assert_output good
	assert_states "${@:4}"
	assert_contains "$stderr" "thread $2 timed out in initiation" "thread $3 timed out in execution" \
		'initiation_timeout = ' 'execution_timeout = ' 'from the command line'
	prints timeout response .outcome
	assert_no_survivor
}

# bats test_tags=launchers
@test "a child that is never ready and one that overruns time out, and the other's result stands" {
	with_short_limit each_phase_times_out good,silent,slow 1 2 completed initiation_timeout execution_timeout
}

# bats test_tags=launchers
@test "thread 0 times out in either phase like any child" {
	with_short_limit each_phase_times_out silent,good,slow 0 2 initiation_timeout completed execution_timeout
	with_short_limit each_phase_times_out slow,silent,good 1 0 execution_timeout initiation_timeout completed
}

phases_have_their_own_clocks() {
	partrun run -e a --initiation-timeout 1h --timeout "$limit" --shell "sleep $past_limit; partrun notify ready"
	partrun run -e a --initiation-timeout "$limit" --shell "echo ready >&3; sleep $past_limit"
}

# bats test_tags=launchers
@test "each timeout counts only its own phase" {
	with_short_limit phases_have_their_own_clocks
}

# bats test_tags=launchers
@test "a child that ends without reporting ready has completed, and waits for no poll" {
	prints a partrun run -e a --initiation-timeout 1h --poll-interval 1h -- cat
}

only_silence_stalls() {
	run partrun run -j 4 -e out,err,report,silent --stall-timeout "$limit" -p "seconds=$past_limit" --shell '
		read -r role
		[[ $role != silent ]] || sleep 99
		(sleep "$PARTRUN_PARAM_SECONDS"; touch "$role") &
		until [[ -e $role ]]; do
			case $role in out) echo . ;; err) printf . >&2 ;; report) echo progress 1 2 >&3 ;; esac
			sleep 0.02
		done'
	assert_status 124
	assert_states completed completed completed stalled
	assert_contains "$output" 'thread 4 stalled in execution' 'stall_timeout = '
}

# bats test_tags=launchers
@test "output and reports are signs of life, and silence is a stall" {
	with_short_limit only_silence_stalls
}

deadline_passes() {
	run --separate-stderr partrun run -j 2 -e quick,slow --deadline "$limit" --shell 'grep quick || sleep 99'
	assert_status 124
	assert_output quick
	assert_states completed cancelled
	assert_contains "$stderr" "deadline passed (deadline = "
	assert_no_survivor
}

# bats test_tags=launchers
@test "the deadline stops what still runs, and keeps what is done" {
	with_short_limit deadline_passes
}

@test "the deadline also covers a list that never ends" {
	mkfifo list
	run partrun run --deadline 200ms -- touch canary <>list
	assert_status 124
	run partrun run --deadline 200ms --from-command 'echo a; sleep 99' -- touch canary
	assert_status 124
	assert_no_file canary
	assert_no_survivor
}

timeout_is_retried() {
	prints 2 partrun run -q -e a --timeout "$limit" --retries 1 --retry-delay 1ms --shell '
		echo "$PARTRUN_ATTEMPT"; ((PARTRUN_ATTEMPT == 2)) || sleep 99'
}

# bats test_tags=launchers
@test "a timeout that a retry makes good exits 0" {
	with_short_limit timeout_is_retried
}

one_fails_and_one_times_out() {
	run partrun run -j 2 -e a,b --timeout "$limit" --shell 'grep -q a || sleep 99; exit 1'
	assert_status 124
	assert_states failed execution_timeout
}

# bats test_tags=launchers
@test "a timeout outranks a failure in the exit status" {
	with_short_limit one_fails_and_one_times_out
}

# bats test_tags=launchers
@test "the sqlite3 shell can follow a run, mark one row ready and cancel another" {
	start partrun run -j 3 -e a,b,c --initiation-timeout 1h --poll-interval 20ms --shell '
		[[ $PARTRUN_THREAD_ID != 3 ]] || echo ready >&3
		await go; cat'
	wait_until assert_states initiating initiating running
	set_state 1 running
	wait_until prints '1 0 1' task_column 'ready_at IS NOT NULL'
	set_state 2 cancelled
	wait_until prints '0 1 0' task_column 'finished_at IS NOT NULL'
	run set_state 3 completed
	assert_contains "$output" 'only be set to running or cancelled'
	touch go
	wait_for_exit
	assert_status 1
	assert_equal "$(sort <<<"$output")" $'a\nc'
	assert_states completed cancelled completed
	assert_contains "$stderr" 'cancelled in the status table'
	assert_no_survivor
}

# bats test_tags=launchers
@test "every row exists before any child does" {
	prints $'3\n3\n3' partrun run -j 3 -e a,b,c --shell '
		sqlite3 -cmd ".timeout 20000" "$PARTRUN_STATE/state.db" \
			"SELECT count(*) FROM status WHERE run_id = $PARTRUN_RUN AND task > 0"'
}

ready_in_the_table_only() {
	partrun run -e a --initiation-timeout "$limit" --poll-interval 1h -p "seconds=$past_limit" --shell '
		sqlite3 -cmd ".timeout 20000" "$PARTRUN_STATE/state.db" "UPDATE status SET state = '\''running'\'' WHERE task = 1"
		sleep "$PARTRUN_PARAM_SECONDS"'
}

# bats test_tags=launchers
@test "main reads the table once more before it declares a timeout" {
	with_short_limit ready_in_the_table_only
}

# bats test_tags=launchers
@test "main reads the table once more before it merges the response" {
	start partrun run -j 2 -e a,b --poll-interval 1h --shell 'await go'
	wait_until assert_states running running
	sql "INSERT INTO message (run_id, task, severity, text) VALUES (1, 2, 'error', 'totals differ')"
	touch go
	wait_for_exit
	assert_status 1
	assert_states completed failed
	assert_contains "$stderr" 'totals differ'
}

@test "an error that is inserted before a task ends holds back its output and its successors" {
	cat >object <<-'END'
		#!/bin/sh
		echo "rows of $1"
		[ "$1" = good ] || sqlite3 -cmd '.timeout 20000' "$PARTRUN_STATE/state.db" "INSERT INTO message
			(run_id, task, severity, text) VALUES ($PARTRUN_RUN, $PARTRUN_TASK, 'error', 'totals differ')"
	END
	chmod +x object
	run -1 partrun each -e good,bad --retries 1 --poll-interval 1h --output-file 'out/{}' -- ./object
	prints good ls -A out
	assert_states completed failed
	prints '["totals differ"]' response '[.messages[].text]'

	printf '%s\n' 'id=a shell="./object bad >/dev/null"' 'id=b predecessors=a command="touch after"' >tasks.txt
	run -1 partrun flow tasks.txt
	assert_states failed skipped
	[[ ! -e after ]]
}

# bats test_tags=launchers
@test "a task that ends before main has seen its cancellation is recorded as what it was" {
	start partrun run -e a --poll-interval 1h --shell 'await go; cat'
	wait_until assert_states running
	set_state 1 cancelled
	touch go
	wait_for_exit
	assert_status 0
	assert_output a
	assert_states completed
}

main_is_not_scheduled() {
	start partrun run -j 2 -e ends,ready --initiation-timeout "$limit" --shell '
		read -r role; touch "$role"; await go
		[[ $role == ends ]] || { echo ready >&3; await last; }'
	wait_until test -e ends -a -e ready
	kill -STOP "$pid"
	touch go
	sleep "$past_limit"
	kill -CONT "$pid"
	wait_until assert_states completed running
	touch last
	wait_for_exit
	assert_status 0
}

@test "what happened while main was not scheduled is read before any timeout" {
	WAIT_LIMIT=10 with_short_limit main_is_not_scheduled
}

task_waits_for_main() {
	start partrun run -e a --timeout "$limit" --output-file out --shell '
		touch up; await go; head -c 20M /dev/zero'
	wait_until test -e up
	kill -STOP "$pid"
	touch go
	sleep 1 "$past_limit"
	kill -CONT "$pid"
	wait_for_exit
	assert_status 0
	prints $((20 << 20)) stat -c %s out
}

@test "a task that could not write while main was suspended does not time out for that" {
	WAIT_LIMIT=10 with_short_limit task_waits_for_main
}

deadline_passes_unseen() {
	start partrun run -e a --deadline "$limit" --shell 'touch up; await go; cat'
	wait_until test -e up
	kill -STOP "$pid"
	touch go
	sleep "$past_limit"
	kill -CONT "$pid"
	wait_for_exit
	assert_status 0
	assert_output a
}

@test "work that ended in time stands, although main was not scheduled until after the deadline" {
	WAIT_LIMIT=10 with_short_limit deadline_passes_unseen
}

output_is_held_open() {
	run partrun run -e a --timeout "$limit" --shell 'sleep 99 &'
	assert_status 124
	assert_contains "$output" 'holds its output'
}

# bats test_tags=launchers
@test "a timeout says so when only a background process kept the task open" {
	with_short_limit output_is_held_open
}
