#!/usr/bin/env bats
# When main and a node lose each other, no work is taken for done and no retry overlaps its task.

# bats file_tags=launchers

load helpers
load support/cluster

setup() {
	common_setup
	use_cluster
}

# The first attempt stays up. A second fails if the first still has the lock.
LOCKS='exec 9>lock; flock -n 9; [[ ! -e up ]] || exit 0; trap "" TERM; touch up; sleep 99'

# For a test in which a healthy node must be heard within --node-timeout, which is $limit. As with_short_limit.
with_node_timeout() {
	with_short_limit at_least_a_second "$@"
}

at_least_a_second() {
	limit=$((${limit%ms} * 2 + 400))ms "$@"
}

falls_silent() {
	start partrun run -e a --node-timeout "$limit" --grace 50ms --retries 1 --retry-delay 1ms --shell "$LOCKS"
	wait_until test -e up
	pkill -STOP --exact --parent "$(pgrep --parent "$pid")" srun
	WAIT_LIMIT=40 wait_until assert_states completed
	wait_for_exit
	assert_status 0
	prints 2 task_column attempt
	assert_contains "$(sql 'SELECT text FROM message')" 'nobody saw it end' 'it fell silent (node_timeout = '
	wait_until assert_nothing_left
}

@test "a silent node's task is unknown, and its keeper has stopped it before the retry" {
	with_node_timeout falls_silent
}

loses_its_keeper() {
	start partrun each -j 1 -e daemon,a --node-timeout "$limit" --grace 50ms --retries 1 --retry-delay 1ms --shell '
		if [[ $1 == daemon ]]; then setsid sleep 99 >/dev/null 2>&1 & echo $! >daemon; exit; fi
		echo $PPID >keeper
		[[ ! -e up ]] || kill -0 "$(<daemon)"
		'"$LOCKS"
	wait_until test -e up
	kill -KILL "$(<keeper)"
	wait_for_exit
	assert_status 0
	prints '1 2' task_column attempt
	assert_contains "$(sql 'SELECT text FROM message')" 'its keeper was killed by signal 9'
}

@test "KILL to a keeper ends its task before the retry, and spares an earlier task's daemon" {
	with_node_timeout loses_its_keeper
}

is_quiet_for_long() {
	run -0 partrun run -e a --node-timeout "$limit" --grace 0 -- sleep "$((${limit%ms} * 3 / 2))e-3"
}

@test "a task may be quiet for longer than the node's timeout" {
	with_node_timeout is_quiet_for_long
}

is_suspended() {
	start partrun each -j 2 -e stays,ends,next --node-timeout "$limit" --grace 50ms --shell '
		touch "$1"
		case $1 in stays) [[ -e go ]] || sleep 99 ;; ends) await go ;; esac
		echo "$1"'
	wait_until test -e stays -a -e ends
	kill -STOP "$pid"
	touch go
	wait_until prints '' job_states
	kill -CONT "$pid"
	wait_for_exit
	assert_status 1
	assert_output ends next
	assert_states failed completed completed
	assert_contains "$stderr" 'its keeper heard nothing from main (node_timeout = '
	prints stays partrun resume 1
}

@test "a main that was suspended for too long learns what ended and what was stopped, and carries on" {
	with_node_timeout is_suspended
}

floods() {
	start partrun run -e a --node-timeout "$limit" --grace 50ms --shell 'echo $$ >pid; await go; exec yes'
	wait_until test -s pid
	kill -STOP "$pid"
	touch go
	WAIT_LIMIT=40 wait_until assert_no_file "/proc/$(<pid)"
	kill -CONT "$pid"
	wait_for_exit
	assert_status 1
	assert_output
}

@test "a keeper whose output nobody takes still stops its task in time" {
	with_node_timeout floods
}

@test "a task whose job is cancelled has failed, and the rest go on in a new one" {
	start partrun each -k -j 1 -e a,cancelled,b --shell '[[ $1 != cancelled ]] || { touch up; sleep 99; }; echo "$1"'
	wait_until test -e up
	scancel --account "$TEST_MARKER"
	wait_for_exit
	assert_status 1
	assert_output a b
	assert_states completed failed completed
	assert_nothing_left
}

exits_before_its_keeper_is_told() {
	run -1 partrun run -e a --shell '
		kill -CONT $PPID
		(while [[ -e /proc/$$ ]]; do sleep 0.01; done; kill -TERM $PPID) &'
	assert_contains "$output" 'its keeper got signal 15'
}

@test "a task that exits 0 on Slurm's TERM has not completed, even if its keeper gets the signal later" {
	with_short_limit exits_before_its_keeper_is_told
}

# In a cluster of its own. It kills n2's slurmd, and there a step's daemon, its keeper's two processes and its task.
lose_a_node() {
	partrun each -j 2 --range 1..20 --node-timeout "$1" --grace 50ms --shell '
		touch "$SLURMD_NODENAME"
		if [[ $SLURMD_NODENAME == n2 ]]; then
			anchor=$(ps -o ppid= -p $PPID)
			echo "$(ps -o ppid= -p $anchor) $anchor $PPID $$" >pids; mv pids doomed; exec sleep 99
		fi
		await killed; echo "$1"' >first 2>response &
	await doomed n1
	# shellcheck disable=SC2046
	kill -KILL "$(<"$TEST_CLUSTER/n2.pid")" $(<doomed)
	touch killed
	wait $!
	echo $? >status
	partrun response --json | jq --compact-output --sort-keys .tasks >tasks
	scontrol update nodename=n2 state=down reason=killed
	partrun resume 1 >second
}

loses_a_node() {
	export -f lose_a_node
	with_own_cluster bash -c 'lose_a_node "$1"' - "$limit"
	assert_file status 1
	assert_file tasks '{"completed":19,"unknown":1}'
	assert_contains "$(<response)" 'node n2 was lost'
	prints "$(seq 20)" sort -n first second
}

@test "when a node dies the other threads take what it had not started, and resume completes the run" {
	with_node_timeout loses_a_node
}
