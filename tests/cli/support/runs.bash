# shellcheck shell=bash
# For tests that steer a run's tasks and follow them in the status table.

# await FILE...: for a task's script, which waits until they all exist.
await() {
	local file
	for file; do
		until [[ -e $file ]]; do sleep 0.02; done
	done
}
export -f await

# task_column EXPRESSION: its value for each task of the latest run, in order, with spaces between.
task_column() {
	sql "SELECT group_concat(value, ' ') FROM (SELECT coalesce($1, '-') AS value FROM status
		WHERE run_id = (SELECT max(id) FROM run) AND task > 0 ORDER BY task)"
}

# assert_states STATE...: the latest run's tasks are in these states.
assert_states() {
	prints "$*" task_column state
}

# refuses PART ARGUMENT...: partrun exits 2 with PART in its message, and prints no data.
refuses() {
	run --separate-stderr partrun "${@:2}"
	assert_status 2 && assert_contains "$stderr" "$1" && assert_output
}

# with_short_limit FUNCTION [ARGUMENT...]: for a test in which some tasks must beat a timeout that others
# wait out. FUNCTION gives partrun $limit, and may sleep $past_limit to outlast it. No short limit is safe on a
# busy machine, so a failure is tried again with a longer one, in a fresh folder and state.
with_short_limit() {
	local ms
	for ms in 300 1500 6000; do
		(
			cd "$(mktemp -d "$BATS_TEST_TMPDIR/work-XXXXXX")" || exit
			export PARTRUN_STATE=$PWD.state
			# shellcheck disable=SC2034
			limit=${ms}ms past_limit=$((ms * 3 / 2))e-3
			"$@"
		) &
		wait $! && return
		kill_marked_processes
	done
	return 1
}

# Skips a test that mounts something in a namespace of its own, where that is not allowed.
need_namespaces() {
	unshare -rm true 2>/dev/null || skip "user namespaces are not allowed here"
}
