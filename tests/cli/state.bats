#!/usr/bin/env bats
# The state: its public tables, many users at once, and what is refused.

load helpers
load support/jobs

setup() {
	common_setup
	make_job
}

# Every verb exits 125 with these words, starts nothing and leaves the database as it is.
assert_refused() {
	local verb before
	before=$(cksum <"$PARTRUN_STATE/state.db")
	: >ran
	for verb in 'each -e a -- ./job' 'run -e a -- ./job' status response history 'resume 1' 'prune --keep 1d'; do
		# shellcheck disable=SC2086
		run "${through[@]}" partrun $verb
		assert_status 125
		assert_contains "$output" "$PARTRUN_STATE" "$@"
	done
	assert_ran
	assert_equal "$(cksum <"$PARTRUN_STATE/state.db")" "$before"
}

need_mounts() {
	unshare -Urm mount -t tmpfs none "$TMPDIR" || skip 'this needs user and mount namespaces'
}

# Runs the script on standard input with a file system of 1 MB at ./small, which only it sees.
with_small_disk() {
	need_mounts
	mkdir small
	run unshare -Urm bash -ec "mount -t tmpfs -o size=1m none small; $(cat)"
	assert_status 0
}

# Starts a client that holds the transaction $1 open until descriptor 7 is closed.
hold_transaction() {
	mkfifo client
	exec 7<>client
	as_helper sqlite3 -cmd '.timeout 10000' "$PARTRUN_STATE/state.db" <client >/dev/null 7>&- &
	printf '%s\n' "$1" '.system touch holding' >&7
	wait_until test -e holding
}

start_32_runs() {
	local pids=() each
	for each in {1..32}; do
		start partrun each --name "job-$each" -j 1 -e "$each" -- ./job
		pids+=("$pid")
	done
	assert_all_succeed "${pids[@]}"
	assert_equal "$(sql "SELECT count(DISTINCT element) FROM status JOIN response USING (run_id)
		WHERE state = 'completed' AND outcome = 'success' AND element + 0 > 0")" 32
}

@test "the public tables have their columns, with times in UTC" {
	local before now="SELECT strftime('%Y-%m-%dT%H:%M:%S')"
	before=$(sqlite3 :memory: "$now")
	TZ=AAA-14 partrun each --name load -j 1 -e a --shell 'echo "warning late" >&3'
	prints '1|load|each|1' sql "SELECT id, name, verb, '$before' <= started_at AND started_at <= finished_at
		AND julianday(finished_at) <= julianday() FROM run"
	prints $'1|0|0||1|completed|0|1\n1|1|1|a|1|completed|0|1' sql "SELECT run_id, task, thread_id, element, attempt,
		state, exit_code, started_at <= ready_at AND ready_at <= finished_at FROM status"
	prints '1|1|1|warning|late' sql 'SELECT run_id, task, thread_id, severity, text FROM message'
	prints "1|warning|1 of 1 task completed|$(partrun response --json)" sql 'SELECT * FROM response'
}

@test "the state is its owner's alone, wherever it is asked to be" {
	umask 0
	touch hold-a
	start partrun run --name load --once key -e a -- ./job
	wait_for_job a
	assert_equal "$(find "$PARTRUN_STATE" ! -type l -perm /077)" ''
	unset PARTRUN_STATE
	partrun each -e b -- true
	XDG_STATE_HOME=$PWD/xdg partrun each -e b -- true
	ls "$HOME/.local/state/partrun/state.db" xdg/partrun/state.db
}

@test "32 runs that start at once on a new state all succeed and are recorded" {
	start_32_runs
	prints ok sql 'PRAGMA integrity_check'
}

@test "a reader that holds a transaction keeps no run waiting" {
	partrun each -e a -- true
	hold_transaction 'BEGIN; SELECT * FROM status;'
	start_32_runs
}

@test "while a writer holds the state timeouts still fire, and the record follows" {
	start partrun each --initiation-timeout 1h --timeout 50ms -e a --shell \
		'echo $$ >task; until [ -e holding ]; do sleep 0.02; done; echo ready >&3; sleep 99'
	wait_until test -s task
	hold_transaction 'BEGIN IMMEDIATE;'
	wait_until test ! -e "/proc/$(<task)"
	echo 'COMMIT;' >&7
	wait_for_exit
	assert_status 124
	assert_equal "$(states)" execution_timeout
}

@test "a state that is damaged is refused, and left as it is" {
	partrun each -e a -- true
	truncate -s 6000 "$PARTRUN_STATE/state.db"
	assert_refused damaged
	seq 1000 >"$PARTRUN_STATE/state.db"
	assert_refused damaged
}

@test "a state from a newer version, or another program's database, is refused and left as it is" {
	partrun each -e a -- true
	sql 'PRAGMA user_version = 99'
	assert_refused 'format 99' newer
	rm "$PARTRUN_STATE/state.db"
	sqlite3 "$PARTRUN_STATE/state.db" 'CREATE TABLE run(id)'
	assert_refused "another program's"
}

@test "a read-only state is refused" {
	need_mounts
	partrun each -e a -- true
	through=(unshare -Urm sh -c 'mount --bind -o ro "$PARTRUN_STATE" "$PARTRUN_STATE" && exec "$@"' sh)
	assert_refused 'Read-only file system'
}

@test "a state on NFS is refused, with the way out" {
	partrun each -e a -- true
	gcc -D_GNU_SOURCE -shared -fPIC -o nfs.so "$BATS_TEST_DIRNAME/support/nfs.c"
	through=(env LD_PRELOAD="$PWD/nfs.so" ASAN_OPTIONS="${ASAN_OPTIONS-}:verify_asan_link_order=0")
	assert_refused '(NFS)' --state
}

@test "a state folder that cannot be made is refused" {
	run -125 partrun each --state job/state -e a -- ./job
	assert_contains "$output" job/state 'Not a directory'
	assert_ran
}

@test "a disk that is full from the start starts nothing, and serves once there is room" {
	with_small_disk <<-'END'
		cat /dev/zero >small/filler 2>/dev/null || true
		partrun each --state small/state -e a -- ./job 2>said || echo $? >status
		rm small/filler
		partrun each --state small/state -e b -- ./job
	END
	assert_file status 125
	assert_contains "$(<said)" small/state
	assert_matches "$(<said)" 'full|No space'
	assert_ran b
}

@test "a state that fills up ends the run with 125, runs the last steps, and resume loses nothing" {
	with_small_disk <<-'END'
		export PARTRUN_STATE=$PWD/small/state
		touch fill
		partrun each -j 1 --range 1..40 --on-failure 'jq .exit_status >told' --shell \
			'if [ "$1" = 3 ] && [ -e fill ]; then cat /dev/zero >small/filler || true; fi; echo "$1"' \
			>out 2>said || echo $? >status
		rm fill small/filler
		partrun resume 1 >>out
		cp -R small/state/. "$BATS_TEST_TMPDIR/state"
	END
	assert_file status 125
	assert_file told 125
	assert_contains "$(<said)" small/state
	assert_equal "$(sort -nu out)" "$(seq 40)"
	prints ok sql 'PRAGMA integrity_check'
	assert_no_survivor
}

# Runs `partrun each` with these arguments and the state on the small disk, which the database may find full first.
outgrow_the_state() {
	with_small_disk <<-END
		partrun each --state small/state ${*@Q} >out 2>said || echo \$? >status
		cp -R small/state "\$PARTRUN_STATE"
	END
	assert_file status 125
	assert_matches "$(<said)" 'small/state/.*(No space left|disk is full)'
}

@test "a spool that outgrows the disk ends the run with 125, and its task is not done" {
	outgrow_the_state -e 50000000 --shell 'head -c "$1" /dev/zero'
	assert_file out
	assert_equal "$(response .tasks.completed)" null
}

@test "saved output that outgrows the disk ends the run with 125, and the same line later prints it all" {
	local work=(--name load --once key -k --range 1..60 --shell 'printf "%030000d\n" "$1"')
	outgrow_the_state "${work[@]}"
	partrun each "${work[@]}" | cmp - <(printf '%030000d\n' {1..60})
}

@test "an output file that outgrows the disk ends the run with 125, and leaves no part of itself" {
	with_small_disk <<-'END'
		partrun each -j 1 -e 10,2000000 --output-file 'small/{}' --shell 'head -c "$1" /dev/zero' \
			2>said || echo $? >status
		ls -A small >left
	END
	assert_file status 125
	assert_file left 10
	assert_contains "$(<said)" small/2000000 'No space left'
	assert_equal "$(response .tasks.completed)" 1
}

@test "a secret is in no file of the state and in nothing printed, and resume reads it anew" {
	export TOKEN=first-s3cret OTHER=other-s3cret
	local work=(--name load --once key -e a -p 'token={env:TOKEN}' --
		sh -c 'echo "$1 $PARTRUN_PARAM_TOKEN" >got; test -e go' sh '--token={env:TOKEN}' '{}')
	{
		partrun each --dry-run "${work[@]}"
		partrun each --dry-run --json "${work[@]}"
		partrun each "${work[@]}" || true
		partrun each -e a -- './missing-{env:TOKEN}' || true
		partrun status --json load
		partrun logs load
		touch go
		TOKEN=second-s3cret partrun resume load
	} >printed 2>&1
	assert_file got '--token=second-s3cret second-s3cret'
	run -1 grep -ra s3cret printed "$PARTRUN_STATE" "$TMPDIR"
}
