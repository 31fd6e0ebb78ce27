# shellcheck shell=bash disable=SC2034,SC2154
# Background jobs against task-spooler, which has a server and keeps nothing on disk, and --call against xargs.

peers=(python3 task-spooler)

# A server of this case's own. Its socket's path is relative, as a long one would not fit.
start_spooler() {
	unset "${!TS_@}"
	export TS_SOCKET=./spooler
	trap 'tsp -K' EXIT
	tsp -S 1
}

case_latency() {
	start_spooler
	echo 'partrun wait "$(partrun submit -- /bin/true)"' >ours.sh
	echo 'tsp -w "$(tsp /bin/true)"' >theirs.sh
	race "$(size 100)" partrun 'sh ours.sh' tsp 'sh theirs.sh'
	expect_recorded "$runs_made" 1
	compare_time "submit to wait" partrun tsp '<= 4'
}

# `sh fill.sh N [OPTION...]` submits N jobs to the queue q.
write_filler() {
	echo 'n=$1; shift; for job in $(seq "$n"); do partrun submit --queue q "$@" -- /bin/true || exit; done' >fill.sh
}

case_drain() {
	local count
	count=$(size 500)
	start_spooler
	write_filler
	echo 'sh fill.sh "$1" && partrun wait --queue q' >ours.sh
	echo 'for job in $(seq "$1"); do tsp /bin/true || exit; done; tsp -w && tsp -C' >theirs.sh
	# Its submits and its jobs do not even wait for each other.
	echo 'loop() { for job in $(seq "$1"); do sqlite_floor floor.db $2 || exit; done; }
		loop "$1" & loop "$1" "1 /bin/true" && wait $!' >floor.sh
	race 1 partrun "sh ours.sh $count" tsp "sh theirs.sh $count" \
		sqlite "sqlite_floor floor.db 1 /bin/sh floor.sh $count"
	expect_recorded $((runs_made * count)) 1
	compare_time "$count submits and their drain" partrun tsp '<= 4'
	compare_time "$count submits and their drain" partrun sqlite -
}

# Our processes that have this case's state open.
count_processes() {
	find /proc/[0-9]*/fd -lname "$PARTRUN_STATE/state.db-locks" 2>/dev/null | cut -d / -f 3 | sort -u | wc -l || true
}

# Lets $1 jobs wait behind one, and sets the milliseconds that each took to submit and to drain, and $processes.
pile_up() {
	local began filled
	export PARTRUN_STATE=$PWD/state-$1
	mkfifo "gate-$1"
	partrun submit --queue q --timeout 1h -- cat "gate-$1" >/dev/null
	began=$EPOCHREALTIME
	sh fill.sh "$1" >/dev/null
	filled=$EPOCHREALTIME
	processes=$(count_processes)
	: >"gate-$1"
	partrun wait --queue q
	submit_ms[$1]=$(calculate "($filled - $began) / $1 * 1000")
	drain_ms[$1]=$(calculate "($EPOCHREALTIME - $filled) / $1 * 1000")
	expect_recorded $(($1 + 1)) 1
}

# The cost should be the same; each figure is from one run, so a quarter is left for noise.
case_backlog() {
	local few many processes submit_ms=() drain_ms=()
	few=$(size 1000)
	many=$(size 10000)
	write_filler
	pile_up "$few"
	pile_up "$many"
	compare "submit, each of $many" ms "${submit_ms[many]}" "each of $few" "${submit_ms[few]}" '<= 1.25'
	compare "drain, each of $many" ms "${drain_ms[many]}" "each of $few" "${drain_ms[few]}" '<= 1.25'
	report "while one runs and $many wait" processes "$processes" '<= 4'
}

# xargs gets a shorter list, so that each tool runs for about as long.
case_call() {
	local many few
	many=$(size 200000)
	few=$(size 5000)
	seq "$many" >long
	seq "$few" >short
	printf '#include <partrun.h>\nPARTRUN_FUNCTION(nothing) { return 0; }\n' |
		gcc -O2 -shared -fPIC -I "$root/lib/call" -x c -o nothing.so -
	race 1 partrun 'partrun each -j 2 -f long --call ./nothing.so:nothing' xargs 'xargs -P 2 -n 1 -a short /bin/true'
	expect_recorded "$runs_made" "$many"
	compare "no-op function" k/s "$(calculate "$many / ${seconds[partrun]} / 1000")" \
		xargs "$(calculate "$few / ${seconds[xargs]} / 1000")" '>= 50'
}

# The queue harness at length. It fails on the first broken promise. FAULT_SEED chooses another series.
case_kills() {
	local victim
	python3 -B "$root/tests/faults/queues.py" --seed "${FAULT_SEED:-1}" --kills "$(size 1200)" --jobs 160 >counts
	report "survived among $(jq .jobs counts) jobs" kills "$(jq .kills counts)" '> 1000'
	for victim in submit dispatcher job keeper task; do
		report "of which $victim" kills "$(jq ".$victim // 0" counts)" '> 0'
	done
}
