# shellcheck shell=bash disable=SC2034
# A test's processes are known by a random marker in their environment, so nothing else is ever signalled.
# The test's own shell does not show it: /proc holds the environment that a process was started with.

mark_processes() {
	read -r TEST_MARKER </proc/sys/kernel/random/uuid
	export TEST_MARKER
}

# Prints the pids whose marker ends as the pattern $1 says.
marked_pids() {
	local marker=${TEST_MARKER:?} file
	for file in $(TEST_MARKER='' grep -lsxzE "TEST_MARKER=$marker$1" /proc/[0-9]*/environ || true); do
		echo "${file//[^0-9]/}"
	done
}

# survivors: prints the pids of the test's live processes, except those started through as_helper.
survivors() {
	marked_pids ''
}

# assert_no_survivor: none is alive now. After a KILL to main, use `wait_until assert_no_survivor`.
assert_no_survivor() {
	local pids
	pids=$(survivors)
	[[ -z $pids ]] || fail "these processes survived:" "$(ps -o pid,ppid,stat,args -p "${pids//$'\n'/,}")"
}

# as_helper CMD...: runs a server or the like, which counts as no survivor but is still killed at teardown.
as_helper() {
	TEST_MARKER=$TEST_MARKER-helper "$@" 3>&-
}

# bare_env [NAME=VALUE...] CMD...: `env -i`, keeping only the marker and the sanitizers' options.
bare_env() {
	env -i TEST_MARKER="$TEST_MARKER" ASAN_OPTIONS="${ASAN_OPTIONS-}" UBSAN_OPTIONS="${UBSAN_OPTIONS-}" \
		TSAN_OPTIONS="${TSAN_OPTIONS-}" G_SLICE="${G_SLICE-}" "$@"
}

# start CMD...: starts CMD in the background and sets $pid. It has default signal dispositions, the caller's
# standard input and none of bats' descriptors, and writes to the files $stdout_file and $stderr_file.
start() {
	local files=$BATS_TEST_TMPDIR/started-$((++started_count))
	stdout_file=$files.out stderr_file=$files.err
	touch "$stdout_file" "$stderr_file"
	env --default-signal "$@" <&0 >"$stdout_file" 2>"$stderr_file" 3>&- 4>&- &
	pid=$!
	started_files[pid]=$files
}

# wait_for_exit [PID]: waits for what `start` started, by default the latest; sets $status, $output and $stderr.
wait_for_exit() {
	local child=${1:-$pid}
	status=0
	wait "$child" || status=$?
	output=$(<"${started_files[child]}.out")
	stderr=$(<"${started_files[child]}.err")
}

# assert_all_succeed PID...: waits for these, which `start` started, and each exits 0.
assert_all_succeed() {
	local child
	for child; do
		wait_for_exit "$child"
		assert_status 0 || return
	done
}

# peak_kb: the most memory that the latest one has had so far.
peak_kb() {
	awk '$1 == "VmHWM:" { print $2 }' "/proc/$pid/status"
}

# Repeats, since a process can fork between the look and the signal.
kill_marked_processes() {
	[[ ${TEST_MARKER-} ]] || return 0
	local pids round
	for round in {1..100}; do
		mapfile -t pids < <(jobs -pr && marked_pids '(-helper)?')
		((${#pids[@]})) || return 0
		disown -a
		kill -KILL "${pids[@]}" 2>/dev/null || true
	done
	fail "could not kill: ${pids[*]}"
}

# BATS_TEST_TIMEOUT cannot end a `run` whose output a grandchild holds open. TERM can, and teardown still runs.
# The watchdog dies with the test's shell, so the pid that it signals is never another's.
limit_time() {
	setpriv --pdeathsig KILL bash -c '
		pause() { read -rt "$1" <> <(:); }
		pause "$1"
		echo "the test took longer than $1 seconds"
		kill -TERM "$2"
		pause 30
		kill -KILL "$2"' watchdog "$1" $$ 3>&- 4>&- &
	disown
}
