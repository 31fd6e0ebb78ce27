#!/usr/bin/env bats
# Named runs: their lock, their settings, and cancel and wait.

load helpers
load support/jobs

setup() {
	common_setup
	make_job
}

hold_nightly() {
	touch hold-a
	start partrun each --name Nightly -j 1 -e "${1:-a}" -- ./job
	wait_for_job a
}

# The kernel lists a blocked request with an arrow, and the file by its inode.
someone_waits_for_a_lock() {
	grep -qE -- "-> .*:$(stat -c %i "$PARTRUN_STATE/state.db-locks") " /proc/locks
}

@test "a second run of a name is refused with the holder and its age, and is no run" {
	hold_nightly
	run partrun run --name NIGHTLY -e b --prolog 'touch step' --epilog 'touch step' -- ./job
	assert_status 75
	assert_matches "$output" 'Nightly: run 1, which began [0-9.ms]+ ago, is still under way'
	assert_no_file step
	assert_equal "$(response '[.run, .outcome]' nightly)" '[1,"running"]'
	partrun each --name other -e c -- ./job
	partrun each --name nightly --state elsewhere -e d -- ./job
	rm hold-a
	wait_for_exit
	partrun each --name nightly -e e -- ./job
	assert_ran a c d e
	assert_equal "$(sql 'SELECT name FROM run ORDER BY id' | paste -sd ,)" Nightly,other,nightly
}

@test "--if-running wait starts when the holder has gone" {
	hold_nightly
	start partrun each --name nightly --if-running wait -e b -- ./job
	wait_until someone_waits_for_a_lock
	assert_ran a
	rm hold-a
	wait_for_exit
	assert_status 0
	assert_ran b
}

@test "the deadline and a signal both end the wait for a name" {
	hold_nightly
	run partrun each --name nightly --if-running wait --deadline 100ms -e b -- ./job
	assert_status 124
	start partrun each --name nightly --if-running wait -e b -- ./job
	wait_until someone_waits_for_a_lock
	kill -TERM "$pid"
	wait_for_exit
	assert_status 143
	assert_ran a
	assert_equal "$(sql 'SELECT count(*) FROM run')" 1
}

@test "runs of one name that start together take turns" {
	local pids=() each
	for each in {1..8}; do
		start partrun each --name turn --if-running wait -e "$each" --prolog 'mkdir inside' \
			--epilog 'rmdir inside' -- ./job
		pids+=("$pid")
	done
	assert_all_succeed "${pids[@]}"
	assert_ran {1..8}
}

@test "after KILL to main the name is held until the last task has gone" {
	touch hold-a
	start partrun each --name nightly --grace 1h -e a --shell 'trap "" TERM; ./job "$1" >/dev/null; touch ended'
	wait_for_job a
	crash
	run partrun each --name nightly -e b -- ./job
	assert_status 75
	assert_contains "$output" 'run 1' 'still stopping its tasks'
	start partrun each --name nightly --if-running wait -e b --shell 'test -e ended'
	wait_until someone_waits_for_a_lock
	rm hold-a
	wait_for_exit
	assert_status 0
}

@test "a daemon that a task left behind does not hold the name" {
	partrun each --name nightly -e a --shell 'setsid sleep 99 >/dev/null 2>&1 3>&- & echo $! >daemon'
	partrun each --name nightly -e b -- ./job
	kill -0 "$(<daemon)"
}

@test "a [run NAME] section applies to runs of that name only" {
	printf '%s\n' '[defaults]' 'retry_delay = 1ms' '[run NIGHTLY]' 'retries = 2' 'once = {today}' >jobs.ini
	touch fail-b
	run -1 partrun each --settings jobs.ini --name nightly -e a,b -- ./job
	assert_ran a b b b
	run -1 partrun each --settings jobs.ini --name nightly --retries 0 -e a,b -- ./job
	assert_ran b
	run -1 partrun each --settings jobs.ini --name other -e a,b -- ./job
	assert_ran a b
}

@test "cancel returns once the tasks have gone, and resume takes the run up again" {
	hold_nightly a,b
	partrun cancel nightly
	assert_equal "$(states)" 'cancelled cancelled'
	wait_for_exit
	assert_status 1
	assert_no_survivor
	assert_equal "$(response .outcome)" cancelled
	rm hold-a
	partrun resume nightly
	assert_ran a a b
}

@test "cancel needs a run that exists, and changes nothing in one that has ended" {
	partrun each -e a -- ./job
	run -2 partrun cancel
	run -2 partrun cancel nightly
	assert_contains "$output" 'no run named nightly'
	run -0 partrun cancel 1
	assert_contains "$output" 'already ended'
	assert_equal "$(response .outcome)" success
}

@test "a task can cancel its own run" {
	run partrun each -j 1 -e a,b --shell 'partrun cancel "$PARTRUN_RUN"; sleep 99'
	assert_status 1
	assert_equal "$(states)" 'cancelled cancelled'
}

@test "wait lasts as long as the run, and exits as it does" {
	touch fail-a
	hold_nightly
	start partrun wait nightly
	wait_until someone_waits_for_a_lock
	rm hold-a
	wait_for_exit
	assert_status 1
	assert_contains "$stderr" 'run 1 (Nightly): failure'
	partrun each -e b -- ./job
	run -0 partrun wait
	assert_output
	run -124 partrun each --timeout 50ms -e c --shell 'sleep 99'
	run -1 partrun wait 1 2
	run -124 partrun wait 3 1 2
	run -2 partrun wait 4
	assert_equal "$(partrun wait --json 2)" "$(partrun response --json 2)"
}

@test "wait sees a run end whose main is killed" {
	hold_nightly
	local main=$pid
	start partrun wait nightly
	wait_until someone_waits_for_a_lock
	kill -KILL "$main"
	wait_for_exit
	assert_status 1
	assert_contains "$stderr" interrupted
}
