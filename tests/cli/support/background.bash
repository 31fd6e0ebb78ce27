# shellcheck shell=bash
# For tests of runs in the background.

# shellcheck source=jobs.bash
source "$ROOT/tests/cli/support/jobs.bash"

setup() {
	common_setup
	make_job
}

# hold ELEMENT OPTION...: submits ./job ELEMENT, which goes on until `rm hold-ELEMENT`, and waits for its start.
hold() {
	touch "hold-$1"
	partrun submit "${@:2}" -- ./job "$1" >/dev/null
	wait_for_job "$1"
}

# outcomes: of every run, in order, on one line. One that has not ended is open.
outcomes() {
	sql "SELECT coalesce(outcome, 'open') FROM run LEFT JOIN response ON run_id = id ORDER BY id" | paste -sd ' '
}

# own_processes PATTERN: the pids of this test's processes whose command line matches.
own_processes() {
	local process
	for process in $(survivors); do
		[[ $(ps -o args= -p "$process") != *$1* ]] || echo "$process"
	done
}

# count_processes PATTERN
count_processes() {
	own_processes "$1" | wc -l
}

kill_dispatcher() {
	wait_until prints 1 count_processes 'partrun --dispatcher'
	kill -KILL "$(own_processes 'partrun --dispatcher')"
	wait_until prints 0 count_processes 'partrun --dispatcher'
}
