#!/usr/bin/env bats
# A run whose main died, as the next verb finds it.

load helpers
load support/jobs

setup() {
	common_setup
	make_job
}

# Leaves run $1 with a completed, b under way and c not started.
crash_midway() {
	touch hold-b
	start partrun each --name load -j 1 -e a,b,c "${@:2}" -- ./job
	wait_for_job b
	wait_until prints 'completed running scheduled' states "$1"
	crash
	wait_until assert_no_survivor
	rm hold-b
	assert_ran a b
}

@test "a run whose main died is interrupted, with its open tasks unknown, and can be resumed" {
	crash_midway 1
	assert_equal "$(response '[.outcome, .exit_status, .tasks]')" \
		'["interrupted",1,{"completed":1,"skipped":1,"unknown":1}]'
	assert_equal "$(sql 'SELECT group_concat(state) FROM status')" unknown,completed,unknown,skipped
	assert_contains "$(partrun response)" 'main died' 'partrun resume 1'
	run -0 partrun resume load
	assert_output 'did b' 'did c'
	assert_equal "$(response '[.outcome, .tasks, .messages]')" '["success",{"completed":3},[]]'
}

@test "whichever verb comes next records the interruption" {
	local verb id=0
	for verb in status logs history prune 'cancel load' 'each -e x -- true'; do
		crash_midway $((++id))
		# shellcheck disable=SC2086
		partrun $verb
		assert_equal "$(sql "SELECT outcome FROM response WHERE run_id = $id")" interrupted
	done
}

@test "under run every share that was not seen to end is unknown" {
	touch hold-b hold-c
	start partrun run -j 3 -e a,b,c -- ./job
	wait_for_job b c
	wait_until prints 'completed running running' states
	crash
	run -1 partrun wait
	assert_equal "$(states)" 'completed unknown unknown'
	assert_no_survivor
}

@test "a long list is accounted for in full, and resumed in full" {
	touch hold-2
	start partrun each -j 1 -n 1 --persistent --range 1..3000 --shell \
		'while read -r n; do [ ! -e "hold-$n" ] || ./job "$n"; echo "$n"; echo done >&3; done'
	wait_for_job 2
	wait_until prints $'completed\nrunning' sql 'SELECT state FROM status WHERE task IN (1, 2)'
	crash
	assert_equal "$(response .tasks)" '{"completed":1,"skipped":2998,"unknown":1}'
	assert_equal "$(sql 'SELECT count(DISTINCT element) FROM status')" 3000
	rm hold-2
	prints "$(seq 2 3000)" partrun resume 1
}

@test "recovery clears spools, shares and drafts, and nothing of a run that lives" {
	touch hold-a hold-b hold-c
	local flood=(--shell 'head -c 20000000 /dev/zero; ./job')
	start partrun run -e c --output-file 'live/{thread}' "${flood[@]}"
	local live=$pid
	wait_for_job c
	start partrun run -e a "${flood[@]}"
	wait_for_job a
	crash
	start partrun run -e b --output-file 'dead/{thread}' "${flood[@]}"
	wait_for_job b
	crash
	assert_matches "$(ls -A dead)" '^\.[^ ]+$'
	run -1 partrun wait 2 3
	assert_equal "$(find dead "$TMPDIR" "$PARTRUN_STATE" -mindepth 1 -maxdepth 1 ! -name state.db ! -name 'state.db-[ws][ah][lm]' -printf '%f\n' |
		sort)" $'state.db-locks\nstate.db-scratch-1'
	rm hold-c
	wait_for_exit "$live"
	assert_status 0
	assert_equal "$(wc -c <live/1)" 20000006
}

@test "a main that is merely stopped is not taken for dead" {
	touch hold-a
	start partrun each -e a -- ./job
	wait_until prints running states
	kill -STOP "$pid"
	assert_equal "$(response .outcome)" running
	rm hold-a
	kill -CONT "$pid"
	wait_for_exit
	assert_status 0
}

@test "a process that has since got main's pid neither keeps the run alive nor gets a signal" {
	unshare -Urpf --mount-proc true || skip 'this needs user and pid namespaces'
	touch hold-a
	# In a pid namespace of its own, the test can choose the next pid.
	cat >reuse <<-'END'
		partrun each --name load -e a -- ./job &
		main=$!
		until [ -s ran ]; do sleep 0.02; done
		kill -KILL $main
		wait $main
		echo $((main - 1)) >/proc/sys/kernel/ns_last_pid || exit 77
		sleep 99 &
		[ $! = $main ] || exit 77
		partrun response --json >response
		partrun cancel load
		rm hold-a
		partrun resume load
		kill -USR1 $main
		wait $main
		kill -l $? >signal
	END
	run unshare -Urpf --mount-proc --kill-child bash reuse
	((status != 77)) || skip 'the pid could not be chosen'
	assert_equal "$(jq -r .outcome response)" interrupted
	assert_file signal USR1
	assert_equal "$(response .outcome)" success
}

@test "many verbs that find one dead run at once record it once" {
	crash_midway 1
	local pids=()
	for _ in {1..8}; do
		start partrun status
		pids+=("$pid")
	done
	assert_all_succeed "${pids[@]}"
	assert_equal "$(sql "SELECT count(*) FROM message WHERE text LIKE 'main died%'")" 1
}

@test "the same line under --once finishes what a crash left" {
	crash_midway 1 --once key
	run -0 partrun each --name load --once key -k -e a,b,c -- ./job
	assert_output 'did a' 'did b' 'did c'
	assert_ran b c
}
