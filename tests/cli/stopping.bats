#!/usr/bin/env bats
# However a task or a run is stopped, nothing of it is left, and nothing else is touched.

load helpers

# A task with an orphan, a new session, a double fork into one, a stopped process and some that ignore TERM.
TREE='
	(sleep 99 &)
	setsid sleep 99 &
	(setsid bash -c "trap \"\" TERM; sleep 99 & exit" >/dev/null 2>&1 3>&- &)
	sleep 99 & kill -STOP $!
	trap "" TERM
	touch "up$PARTRUN_THREAD_ID"
	sleep 99'

start_trees() {
	rm -f up1 up2
	start partrun run -j 2 -e a,b --grace 50ms --shell "$TREE"
	wait_until test -e up1 -a -e up2
}

tree_times_out() {
	run partrun run -e a --timeout "$limit" --grace 50ms --shell "$1"
	assert_status 124
	assert_file up1
	assert_no_survivor
}

# bats test_tags=launchers
@test "a timeout leaves no descendant, whatever it did to get away" {
	with_short_limit tree_times_out "$TREE"
}

# bats test_tags=launchers
@test "a timeout catches a descendant that keeps moving to a new process and session" {
	with_short_limit tree_times_out '
		hop() { trap "" TERM; (($1 == 0)) && exec sleep 99; setsid bash -c "hop $(($1 - 1))" & }
		export -f hop; hop 1000; touch up1; sleep 99'
}

# bats test_tags=launchers
@test "a stopped task is gone before its end is recorded, and other threads are untouched" {
	start partrun run -j 2 -e a,b --grace 50ms --poll-interval 20ms --shell '
		(setsid bash -c "trap \"\" TERM; echo \$\$ >pid$PARTRUN_THREAD_ID; await go; cat $PARTRUN_SHARE_FILE" &)
		await go'
	wait_until test -s pid1 -a -s pid2
	sql "UPDATE status SET state = 'cancelled' WHERE task = 1"
	wait_until prints '1 0' task_column 'finished_at IS NOT NULL'
	assert_no_file "/proc/$(<pid1)"
	touch go
	wait_for_exit
	assert_output b
	assert_states cancelled completed
}

# bats test_tags=launchers
@test "after TERM, INT or HUP main stops every task, writes the response and dies by that signal" {
	local signal
	for signal in TERM INT HUP; do
		start_trees
		kill "-$signal" "$pid"
		wait_for_exit
		assert_status $((128 + $(kill -l "$signal")))
		assert_no_survivor
		assert_states cancelled cancelled
		assert_contains "$stderr" "stopped by signal $signal"
		prints cancelled response .outcome
	done
}

@test "main's parent sees a death by the signal, not an exit status" {
	run python3 -c 'import subprocess, sys; print(subprocess.run(sys.argv[1:], stderr=subprocess.DEVNULL).returncode)' \
		bash -c 'MAIN=$$ exec partrun run -e a --shell "kill -TERM \$MAIN; sleep 99"'
	assert_output -15
}

# bats test_tags=launchers
@test "KILL to main leaves no task, and the run reads as interrupted" {
	start_trees
	kill -KILL "$pid"
	wait_for_exit
	wait_until assert_no_survivor
	prints '["interrupted",{"unknown":2}]' response '[.outcome, .tasks]'
}

@test "KILL to main's whole process group leaves no task" {
	start setsid partrun run -j 1 -e a --grace 50ms --shell "$TREE"
	wait_until test -e up1
	kill -KILL -- "-$pid"
	wait_for_exit
	wait_until assert_no_survivor
}

@test "KILL to a keeper leaves none of its task, which is unknown, and spares the other threads" {
	start partrun run -j 2 -e a,b --grace 50ms --shell '
		if grep b; then (setsid bash -c "await go; echo orphan" &); touch up2; exit; fi
		echo $PPID >keeper'"$TREE"
	wait_until test -e up1 -a -e up2
	kill -KILL "$(<keeper)"
	wait_until assert_states unknown running
	touch go
	wait_for_exit
	assert_status 1
	assert_output b orphan
	assert_contains "$stderr" 'its keeper was killed by signal 9'
	assert_no_survivor
}

# Root without CAP_KILL cannot signal the process that the task starts as another user.
start_with_survivor() {
	start setpriv --bounding-set -kill --inh-caps -kill partrun each --name "$1" -j 1 -e "$1,next" --grace 50ms \
		--retries 1 --retry-delay 1ms --shell '
		[[ $1 != next ]] || exec echo next
		setpriv --reuid 65534 sleep 99 & echo $! >>"$1"
		while kill -0 $! 2>/dev/null; do sleep 0.01; done
		'"$2"
}

assert_given_up() {
	wait_for_exit "$2"
	assert_status 1
	assert_output next
	assert_contains "$stderr" "KILL does not end process $(<"$1"),"
	prints '{"completed":1,"unknown":1}' response .tasks "$1"
	run -75 partrun run --name "$1" -e a -- true
	kill -KILL "$(<"$1")"
	partrun run --name "$1" --if-running wait -e a -- true
}

@test "a process that KILL does not end makes its task unknown, with no retry, and keeps the name taken" {
	setpriv --bounding-set -kill --reuid 65534 true || skip "only root can start another user's process"
	start_with_survivor kept 'exit 1'
	local first=$pid
	start_with_survivor orphaned 'kill -KILL $PPID'
	assert_given_up orphaned "$pid"
	assert_given_up kept "$first"
	wait_until assert_no_survivor
}

@test "a keeper that was suspended cannot keep its task from a stop" {
	start partrun run -e a --grace 50ms --shell 'kill -STOP $PPID'"$TREE"
	wait_until test -e up1
	kill -TERM "$pid"
	wait_for_exit
	assert_status 143
	assert_no_survivor
}

# bats test_tags=launchers
@test "a task that exits 0 when told to stop has not completed, and resume runs it" {
	start partrun run -e a --shell 'cat; [[ ! -e up ]] || exit 0; trap "exit 0" TERM; sleep 99 & touch up; wait'
	wait_until test -e up
	kill -TERM "$pid"
	wait_for_exit
	assert_output
	assert_states cancelled
	prints a partrun resume 1
}

# bats test_tags=launchers
@test "a task gets the chosen signal and its grace, and its last words are logged" {
	start partrun run -e a --stop-signal USR1 --grace 1h --shell '
		trap "touch asked; await go; echo tidied >&2; exit" USR1; sleep 99 & touch up; wait'
	wait_until test -e up
	kill -TERM "$pid"
	wait_until test -e asked
	touch go
	wait_for_exit
	assert_status 143
	assert_contains "$(partrun logs)" tidied
}

# bats test_tags=launchers
@test "a second Ctrl-C skips the grace" {
	start partrun run -e a --grace 1h --shell 'trap "touch asked" TERM; touch up; while :; do sleep 0.05 || :; done'
	wait_until test -e up
	kill -INT "$pid"
	wait_until test -e asked
	kill -INT "$pid"
	wait_for_exit
	assert_status 130
	assert_no_survivor
}

@test "under nohup a hang-up changes nothing" {
	start nohup partrun run -e a --shell 'touch up; await go; cat'
	wait_until test -e up
	kill -HUP "$pid"
	touch go
	wait_for_exit
	assert_status 0
	assert_output a
}

# bats test_tags=launchers
@test "a task that fails takes its descendants with it" {
	run partrun run -e a --grace 50ms --shell "${TREE%sleep 99} exit 3"
	assert_status 1
	assert_no_survivor
}

# bats test_tags=launchers
@test "a task that succeeds is over only once nothing holds its output" {
	prints $'early\nlate' partrun run -e a --shell '(while [[ -e /proc/$$ ]]; do sleep 0.02; done; echo late) & echo early'
}

@test "a finished task's daemon outlives the stop of the other tasks" {
	start partrun run -j 2 -e daemon,slow --shell '
		grep -q daemon || exec sleep 99
		setsid sleep 99 >/dev/null 2>&1 & echo $! >daemon'
	wait_until assert_states completed running
	kill -TERM "$pid"
	wait_for_exit
	prints "$(<daemon)" survivors
}

@test "a task that signals its own process group reaches nobody else" {
	run --separate-stderr setsid --wait partrun run -j 2 -e a,b --shell '
		if grep -q a; then await up; trap "touch sent; exit 1" TERM; kill 0; fi
		touch up; await sent; echo spared'
	assert_output spared
	assert_states failed completed
}

@test "a child that main inherited from its shell is not swept up with a dead keeper's task" {
	run bash -c 'setsid sleep 99 >/dev/null 2>&1 3>&- & echo $! >stranger
		exec partrun run -e a --shell "kill -KILL \$PPID; sleep 99"'
	assert_states unknown
	prints "$(<stranger)" survivors
}
