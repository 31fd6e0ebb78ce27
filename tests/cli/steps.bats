#!/usr/bin/env bats
# Main's own steps: --prolog, --on-success, --on-failure and --epilog.

load helpers
load support/jobs

setup() {
	common_setup
	make_job
}

STEPS=(--prolog './job prolog' --on-success './job on-success' --on-failure './job on-failure' --epilog './job epilog')

assert_order() {
	assert_file ran "$@" && : >ran
}

@test "steps run in order as thread 0, and their output is not the run's data" {
	run --separate-stderr partrun each -e a "${STEPS[@]}" -- ./job
	assert_status 0
	assert_order prolog a on-success epilog
	assert_output 'did a'
	assert_matches "$stderr" 'prolog[^d]+did prolog'
	assert_contains "$(partrun logs)" 'did epilog'
	touch fail-a
	run -1 partrun run -e a "${STEPS[@]}" -- ./job
	assert_order prolog a on-failure epilog
	partrun run -j 2 -e b -p year=7 --prolog 'echo "$PARTRUN_RUN $PARTRUN_THREAD_ID $PARTRUN_PARAM_YEAR" >seen' -- true
	assert_file seen '3 0 7'
}

@test "the last steps read the response, and the prolog cannot eat the list" {
	partrun each --prolog 'cat >prolog' --on-success 'cat >on-success' --epilog 'cat >epilog' \
		--shell 'echo "count rows $1" >&3' <<<$'2\n3'
	assert_file prolog
	assert_equal "$(jq -c '[.outcome, .counters.rows]' on-success epilog)" $'["success",5]\n["success",5]'
	run -1 partrun each -e a --on-failure 'jq -r ".failures[].element" >failed' -- false
	assert_file failed a
}

@test "after a failed prolog nothing starts, and resume begins with the prolog" {
	touch fail-prolog
	run -1 partrun each -e a "${STEPS[@]}" -- ./job
	assert_contains "$output" 'prolog' 'exited with status 3'
	assert_order prolog on-failure epilog
	assert_equal "$(states)" skipped
	rm fail-prolog
	partrun resume 1
	assert_order prolog a on-success epilog
	assert_equal "$(response '[.outcome, .messages]')" '["success",[]]'
}

@test "a failed step fails the run, and resume repeats no task, prolog or on-success that succeeded" {
	touch fail-on-success
	run -1 partrun each -e a "${STEPS[@]}" -- ./job
	assert_order prolog a on-success epilog
	mv fail-on-success fail-epilog
	run -1 partrun resume 1
	assert_contains "$output" 'epilog' 'exited with status 3'
	assert_order on-success epilog
	rm fail-epilog
	partrun resume 1
	assert_order epilog
}

@test "the epilog learns that on-success failed, and a step's error report fails it" {
	run -1 partrun each -e a --on-success 'echo "error totals differ" >&3' --epilog 'jq -r .outcome >seen' -- true
	assert_contains "$output" 'totals differ'
	assert_file seen failure
}

@test "under one --once key the prolog succeeds once, and on-success runs again only after new work" {
	partrun each --name load --once key -e a "${STEPS[@]}" -- ./job
	partrun each --name load --once key -e a "${STEPS[@]}" -- ./job
	partrun each --name load --once key -e a,b "${STEPS[@]}" -- ./job
	assert_order prolog a on-success epilog epilog b on-success epilog
}

@test "steps run inside the name's lock" {
	local try='partrun each --name load -e x -- true || echo $? >>seen'
	partrun each -q --name load -e a --prolog "$try" --on-success "$try" --epilog "$try" -- true
	assert_file seen 75 75 75
}

@test "the prolog may make what the list is read from, but a bad list is otherwise refused before it" {
	partrun each --prolog 'echo a >list' -f list -- ./job
	partrun each --prolog 'echo b >list' --from-command 'cat list' -- ./job
	assert_ran a b
	run -2 partrun each "${STEPS[@]}" --range 1..x -- ./job
	assert_ran
	run -2 partrun each "${STEPS[@]}" -f missing -- ./job
	assert_order prolog on-failure epilog
}

@test "a task's timeouts and retries do not apply to steps" {
	run -1 partrun each --min-elements 0 --timeout 10ms --stall-timeout 10ms --initiation-timeout 10ms --retries 2 \
		--prolog 'sleep 0.1; ./job prolog' --epilog './job epilog; false' -- true </dev/null
	assert_order prolog epilog
}

@test "the deadline stops a step, and those after it get only the grace" {
	run -124 partrun each --deadline 200ms --grace 10ms -e a --prolog 'sleep 99' --epilog 'sleep 99' -- ./job
	assert_ran
	assert_no_survivor
	run -124 partrun each --deadline 1s --grace 1m -e a --on-failure 'jq -r .outcome >seen' --shell 'sleep 99'
	assert_file seen timeout
}

@test "after a signal or a cancel, on-failure and the epilog still run" {
	touch hold-a
	start partrun each -e a "${STEPS[@]}" -- ./job
	wait_for_job a
	kill -TERM "$pid"
	wait_for_exit
	assert_status 143
	assert_order prolog a on-failure epilog
	start partrun resume 1
	wait_for_job a
	partrun cancel 1
	assert_order a on-failure epilog
}

@test "a step that main did not live to see end is stopped, and run again by resume" {
	touch hold-on-success
	start partrun each -e a "${STEPS[@]}" -- ./job
	wait_for_job on-success
	crash
	wait_until assert_no_survivor
	assert_equal "$(response '[.outcome, .exit_status]')" '["interrupted",1]'
	rm hold-on-success
	partrun resume 1
	assert_order prolog a on-success on-success epilog
}

@test "a dry run runs no step" {
	partrun each --dry-run -e a "${STEPS[@]}" -- ./job
	assert_ran
}

@test "the response of a quiet run says why a step failed" {
	local step
	for step in prolog on-success epilog; do
		run -1 partrun each -q -e a "--$step" 'echo no such table >&2; exit 3' -- true
		assert_contains "$output" "main: failed in $step" 'no such table'
	done
	run -1 partrun each -q --from-command 'echo no such table >&2; exit 3' --on-failure 'cat >told' -- true
	assert_contains "$output" 'no such table'
	assert_contains "$(<told)" 'no such table'
}

@test "a signal or the deadline while the list is awaited after the prolog still leads to the epilog" {
	mkfifo list
	start partrun each --prolog 'touch began' --epilog 'touch ended' -f list -- echo
	wait_until test -e began
	kill -TERM "$pid"
	wait_for_exit
	assert_status 143
	rm ended
	run -124 partrun each --prolog true --epilog 'touch ended' --deadline 300ms -f list -- echo
	[[ -e ended ]]
}
