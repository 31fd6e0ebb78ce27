# shellcheck shell=bash
# For tests of runs that repeat: a job whose fate is set by files, so that the same WORK can fail and then succeed.

# Makes ./job ELEMENT..., which reads its elements from standard input if it gets none. It adds each to the file
# `ran` and prints "did ELEMENT", then waits while hold-ELEMENT exists and exits 3 if fail-ELEMENT does.
make_job() {
	cat >job <<-'END'
		#!/bin/sh
		[ $# -gt 0 ] || set -- $(cat)
		for element; do
			echo "did $element"
			echo "$element" >>ran
			while [ -e "hold-$element" ]; do sleep 0.02; done
			[ ! -e "fail-$element" ] || exit 3
		done
	END
	chmod +x job
	: >ran
}

# assert_ran ELEMENT...: since the last call the job has started on exactly these, given in sorted order.
assert_ran() {
	assert_equal "$(sort ran | paste -sd ' ')" "$*" || return
	: >ran
}

# wait_for_job ELEMENT...: until the job has started on each.
wait_for_job() {
	local element
	for element; do
		wait_until grep -qx "$element" ran || return
	done
}

# states [RUN]: the states of the tasks of run 1, or of RUN, on one line.
states() {
	sql "SELECT state FROM status WHERE run_id = ${1:-1} AND task > 0 ORDER BY task" | paste -sd ' '
}

# Kills what `start` started last, as a crash would.
crash() {
	kill -KILL "${pid:?}"
	wait_for_exit 2>/dev/null
}
