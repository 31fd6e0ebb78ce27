# shellcheck shell=bash
# For tests of the real binary: `load helpers` is all that a file needs. One that defines its own setup or
# teardown calls common_setup or common_teardown from it.
#
#   PARTRUN_BUILD     the folder whose partrun is tested (default: build/)
#   TEST_TIME_LIMIT   seconds that a test may take (default: 60); a file may export it at its top
#   TEST_LAUNCHER     the launcher that the settings name; for slurm, run bats under scripts/lib/cluster.sh

bats_require_minimum_version 1.5.0

ROOT=$(realpath "${BASH_SOURCE[0]%/*}/../..")
BUILD=$(realpath -m "${PARTRUN_BUILD:-$ROOT/build}")

# shellcheck source=support/assertions.bash
source "$ROOT/tests/cli/support/assertions.bash"
# shellcheck source=support/processes.bash
source "$ROOT/tests/cli/support/processes.bash"
# shellcheck source=support/runs.bash
source "$ROOT/tests/cli/support/runs.bash"

setup() {
	common_setup
}

teardown() {
	common_teardown
}

# Enters an empty folder, with a private state, settings folder, home and TMPDIR beside it.
common_setup() {
	[[ -x $BUILD/partrun ]] || fail "there is no $BUILD/partrun: scripts/test builds it"
	unset "${!PARTRUN_@}" "${!XDG_@}"
	export PATH=$BUILD:$PATH LC_ALL=C.UTF-8
	export PARTRUN_STATE=$BATS_TEST_TMPDIR/state XDG_CONFIG_HOME=$BATS_TEST_TMPDIR/config
	export HOME=$BATS_TEST_TMPDIR/home TMPDIR=$BATS_TEST_TMPDIR/tmp
	mkdir "$XDG_CONFIG_HOME" "$HOME" "$TMPDIR" "$BATS_TEST_TMPDIR/work"
	cd "$BATS_TEST_TMPDIR/work" || return
	[[ -z ${TEST_LAUNCHER-} ]] || use_launcher "$TEST_LAUNCHER"
	name_sanitizer_reports
	limit_time "${TEST_TIME_LIMIT:-60}"
	mark_processes
}

use_launcher() {
	mkdir -p "$XDG_CONFIG_HOME/partrun"
	printf '[defaults]\nlauncher = %s\n' "$1" >"$XDG_CONFIG_HOME/partrun/partrun.ini"
}

# Kills whatever this test started and left running.
common_teardown() {
	kill_marked_processes
}

# Starts a report's file name with the test's file and number, as in run.bats-12.
name_sanitizer_reports() {
	[[ ${SANITIZER_REPORTS-} ]] || return 0
	local log=:log_path=$SANITIZER_REPORTS/${BATS_TEST_FILENAME##*/}-$BATS_TEST_NUMBER
	export ASAN_OPTIONS+=$log UBSAN_OPTIONS+=$log TSAN_OPTIONS+=$log
}

# wait_until CMD...: repeats CMD until it succeeds, for at most WAIT_LIMIT (20) seconds. A $(...) among the
# arguments is expanded only once, so wait for output with `wait_until prints TEXT CMD...`.
wait_until() {
	local deadline=$((SECONDS + ${WAIT_LIMIT:-20})) said=$BATS_TEST_TMPDIR/wait_until
	until "$@" >"$said" 2>&1; do
		((SECONDS < deadline)) || fail "gave up waiting for: $*" "$(<"$said")" || return
		sleep 0.02
	done
}

# sql QUERY: runs QUERY on the state, which it never creates. Columns are joined by |.
sql() {
	[[ -s $PARTRUN_STATE/state.db ]] || fail "there is no state in $PARTRUN_STATE" || return
	as_helper sqlite3 -batch -bail -init /dev/null -cmd '.timeout 10000' "$PARTRUN_STATE/state.db" "$1"
}

# response JQ_FILTER [RUN]: a part of the latest run's response, or RUN's; compact, keys sorted, strings bare.
response() {
	local json
	json=$(partrun response --json "${@:2}") || [[ $json ]] || return
	jq --raw-output --compact-output --sort-keys "$1" <<<"$json"
}
