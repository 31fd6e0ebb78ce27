#!/usr/bin/env bats
# submit: one job, what it inherits, and the runs that it comes after.

load helpers
load support/background

@test "submit prints an id while the job runs on, and nothing is left once it ends" {
	touch hold-a
	id=$(partrun submit --name first -- ./job a 2>&1)
	assert_equal "$id" 1
	wait_until prints running states
	assert_equal "$(partrun submit --json --shell 'cat; echo out; echo err >&2')" '{"run": 2}'
	rm hold-a
	run -0 partrun wait first 2
	assert_output
	prints 'did a' partrun logs --output first
	assert_contains "$(partrun logs 2)" $'stderr\nerr' $'==> standard output\nout'
	wait_until assert_no_survivor
}

@test "a job holds none of its caller's descriptors, terminal or session" {
	touch hold-a
	{ partrun submit --queue q -- ./job a && partrun submit --queue q -- ./job b; } 7>&1 42>&1 | cat >ids
	assert_file ids 1 2
	touch hold-c
	script -qec 'partrun submit -- ./job c' /dev/null </dev/null
	wait_for_job a c
	for process in $(own_processes partrun); do
		assert_equal "$(ps -o tty= -p "$process")" '?'
		[[ $(ps -o sid= -p "$process") != "$(ps -o sid= -p $$)" ]]
	done
	rm hold-*
	partrun wait 1 2 3
}

@test "closed standard descriptors harm neither a job nor the state" {
	hold a --queue q
	partrun submit --queue q -- ./job b <&- 2>&- >id
	assert_file id 2
	run -125 bash -c 'partrun submit --queue q -- ./job c <&- >&- 2>&-'
	run -125 --separate-stderr bash -c 'partrun submit -- ./job d >&-'
	assert_contains "$stderr" 'cannot write to standard output'
	kill_dispatcher
	rm hold-a
	partrun wait 1 2 3 4 <&- >&- 2>&-
	assert_ran a b c d
	prints 'did d' partrun logs --output 4
	[[ ! -s $PARTRUN_STATE/state.db-locks ]]
}

@test "wait exits as the gravest of its runs, and a job is timed, cancelled and resumed like any run" {
	touch fail-a hold-b
	partrun submit -- ./job a
	partrun submit --timeout 100ms -- ./job b
	hold c
	partrun cancel 3
	run -1 partrun wait 1
	assert_contains "$output" 'exited with status 3'
	run -124 --separate-stderr partrun wait --json 1 2 3
	assert_equal "$(jq -r .outcome <<<"$output" | paste -sd ' ')" 'failure timeout cancelled'
	rm fail-a
	prints 'did a' partrun resume 1
	partrun wait 1
}

@test "only the attempt that succeeds is in the output of a job with retries" {
	partrun submit --retries 1 --retry-delay 1ms --shell 'echo "try $PARTRUN_ATTEMPT"; ((PARTRUN_ATTEMPT == 2))'
	partrun wait
	prints 'try 2' partrun logs --output
	assert_contains "$(partrun logs)" 'try 1'
}

@test "bad input is refused with its cause, and no job is stored" {
	partrun submit -- true
	refuses 'line 2, column' submit --params $'{"a": 1,\n "b": }' -- true
	refuses '--after: there is no run 9' submit --after 1 --after 9 -- true
	refuses 'there is no run named nightly' submit --queue q --after nightly -- true
	refuses 'needs --queue' submit -j 2 -- true
	refuses 'there is no run 9' wait 1 9
	refuses 'no job in a queue named q' wait --queue q
	refuses '--after: there is no run 9' submit --dry-run --after 9 -- true
	refuses '--after: there is no run in' submit --dry-run --state none --after 1 -- true
	partrun submit --dry-run --queue q --after 1 -- ./job a
	prints 1 sql 'SELECT count(*) FROM run'
}

@test "a job that waits keeps its submitter's folder and environment, in a private file that then goes" {
	hold a --queue q
	mkdir other
	secret=$'s3cret=\xff\n2'
	(cd other && umask 027 && TOKEN=$secret partrun submit --queue q --shell 'printf %s "$TOKEN" >seen')
	(umask 0 && TOKEN=$secret partrun submit --queue q -- ./job cancelled)
	partrun submit --queue q --shell 'echo "${TOKEN-unset}"'
	prints $'600\n600\n600' stat -c %a "$PARTRUN_STATE"/*environment*
	prints waiting response .outcome 2
	partrun cancel 3
	rm hold-a
	partrun wait 2 4
	assert_file other/seen "$secret"
	prints 640 stat -c %a other/seen
	prints unset partrun logs --output 4
	run -1 grep -r s3cret "$PARTRUN_STATE"
	prints 'success success cancelled success' outcomes
	assert_ran a
}

@test "a job that waits has its own submitter's nice value, limits and CPUs, whoever came before" {
	echo 'nice; ulimit -Sn; ulimit -Ht; ulimit -Ss; umask; grep Cpus_allowed_list /proc/self/status' >standing
	cpu=$(awk -F '[-,\t]' '/Cpus_allowed_list/ { print $2 }' /proc/self/status)
	modest() { (ulimit -t 500 && nice -n 3 "$@"); }
	narrow() { (ulimit -Sn 200 -Ss 4096 && taskset -c "$cpu" "$@"); }
	hold a --queue q
	for manner in modest command narrow; do
		"$manner" partrun submit --queue q --name "$manner" -- bash standing
	done
	rm hold-a
	partrun wait --queue q
	for manner in modest command narrow; do
		prints "$("$manner" bash standing)" partrun logs --output "$manner"
	done
	wait_until assert_no_survivor

	hold b --queue q
	modest partrun submit --queue q -- bash standing
	# First, or it could start the job between two of the kills.
	kill_dispatcher
	kill_marked_processes
	run -1 partrun wait --queue q
	prints "$(modest bash standing)" partrun logs --output
}

@test "{today} is the day of the submit, however long the job waits" {
	export TZ=:$PWD/zone
	cp /usr/share/zoneinfo/Etc/GMT+12 zone
	hold a --queue q
	before=$(date +%F)
	partrun submit --queue q -- echo '{today}'
	after=$(date +%F)
	cp /usr/share/zoneinfo/Etc/GMT-14 zone
	rm hold-a
	partrun wait
	assert_matches "$(partrun logs --output)" "^($before|$after)$"
}

@test "a job that can no longer start fails with the cause, and its queue goes on" {
	hold a --queue q
	mkdir gone libraries
	(cd gone && partrun submit --queue q -- true)
	LD_LIBRARY_PATH=$PWD/libraries partrun submit --queue q -- true
	partrun submit --queue q -- ./job b
	rmdir gone
	: >libraries/libc.so.6
	rm hold-a
	run -125 partrun wait --queue q
	assert_contains "$output" "cannot enter the run's folder $PWD/gone" 'could not start'
	prints 'success failure failure success' outcomes
	mkdir gone
	partrun resume 2
	partrun resume 3
}

@test "--after waits for every run that it names, in the foreground too" {
	hold a --name extract
	touch hold-b
	start partrun each -e b -- ./job
	wait_for_job b
	partrun submit --after EXTRACT --after 2 -- ./job c
	rm hold-a
	partrun wait 1
	prints waiting response .outcome 3
	rm hold-b
	partrun wait 3
	prints 1 sql 'SELECT a.started_at >= b.finished_at FROM run a, run b WHERE a.id = 3 AND b.id = 2'
	partrun wait "$(partrun submit --after 3 -- ./job d)"
	assert_ran a b c d
}

@test "the jobs after a failed run are skipped, and can be resumed once it has succeeded" {
	touch fail-a
	hold a
	partrun submit --after 1 -- ./job b
	partrun submit --after 2 -- ./job c
	rm hold-a
	run -1 partrun wait 3
	assert_contains "$output" 'was not started, as run 2 did not succeed'
	run -1 partrun wait "$(partrun submit --after 1 -- ./job d)"
	prints skipped states 2
	assert_ran a
	refuses 'resume that one first' resume 2
	rm fail-a
	for id in 1 2 3 4; do partrun resume "$id"; done
	assert_ran a b c d
}

@test "a job after a run whose main was killed is skipped" {
	touch hold-a
	start partrun each -e a -- ./job
	wait_for_job a
	partrun submit --after 1 -- ./job b
	crash
	wait_until prints 'interrupted failure' outcomes
	wait_until assert_no_survivor
}

@test "a namesake of a job that runs or waits is refused, or lines up with --if-running wait" {
	hold a --name load
	run -75 partrun submit --name LOAD -- ./job never
	partrun submit --name load --if-running wait -- ./job b
	partrun submit --name load --if-running wait -- ./job c
	partrun submit --name later --after 1 -- ./job d
	partrun cancel "$(partrun submit --name later --after 1 --if-running wait -- ./job never)"
	run -75 partrun submit --name later -- ./job never
	assert_contains "$output" 'run 4 is still waiting'
	run -75 partrun resume 4
	assert_ran a
	rm hold-a
	partrun wait 2 3 4
	assert_equal "$(grep -v d ran)" $'b\nc'
}

@test "a job that lined up behind its --once twin is not done again" {
	hold a --name load --once key
	partrun submit --name load --once key --if-running wait -- ./job a
	rm hold-a
	partrun wait 2
	assert_ran a
	prints 'did a' partrun logs --output 2
}

@test "--restart on-failure ends at a success, and always only at a cancel" {
	partrun submit --restart on-failure --retry-delay 1ms --shell '((PARTRUN_ATTEMPT == 4))'
	partrun wait
	prints 4 task_column attempt
	partrun submit --restart always --retry-delay 1ms -- ./job a
	wait_until prints 1 task_column 'attempt > 3'
	partrun cancel 2
	prints 'success cancelled' outcomes
	wait_until assert_no_survivor
}

@test "--restart backs off" {
	partrun submit --restart on-failure --retry-delay 10ms --shell 'date +%s%3N >>starts; ((PARTRUN_ATTEMPT == 6))'
	partrun wait
	mapfile -t starts <starts
	((starts[5] - starts[4] >= 80))
}

@test "a task can submit jobs that outlive it, and cannot wait for its own run" {
	touch hold-a
	partrun each --name parent -e a,b -j 1 --shell 'partrun submit --queue q -- ./job "$1"'
	partrun each --name parent -e c --shell 'partrun submit --queue q --shell "echo \${PARTRUN_ELEMENT-none} \$PARTRUN_RUN"'
	rm hold-a
	partrun wait --queue q
	prints 'none 5' partrun logs --output 5
	partrun submit --queue q --shell 'partrun wait --queue q'
	run -1 partrun wait --queue q
	assert_contains "$output" 'run 6 cannot be waited for from inside itself'
	wait_until assert_no_survivor
}

@test "stopping a task that submitted a job spares the jobs of others" {
	hold a --queue q
	partrun submit --name parent --shell 'partrun submit --queue q -- ./job b; ./job parent; await never'
	wait_for_job parent
	wait_until prints 1 count_processes 'partrun --dispatcher'
	touch hold-c
	partrun submit --queue q -- ./job c
	rm hold-a
	wait_for_job c
	partrun cancel parent
	rm hold-c
	partrun wait --queue q
}

@test "a task that fails does not take along the job of another task, and ended tasks share one dispatcher" {
	hold a --queue q
	touch hold-second
	start partrun each -j 2 -e first,second --shell '
		[[ $1 == first ]] || await go
		partrun submit --queue q -- ./job "$1"
		await "end-$1"; [[ $1 == second ]]'
	wait_until prints 1 count_processes 'partrun --dispatcher'
	touch go
	wait_until prints 2 count_processes 'partrun --dispatcher'
	rm hold-a
	wait_for_job second
	touch end-first
	wait_until prints 'failed running' states 2
	rm hold-second
	partrun wait --queue q
	touch end-second
	wait_for_exit

	hold b --queue q
	partrun each -j 4 --range 1..12 -- partrun submit --queue q -- ./job
	wait_until prints 1 count_processes 'partrun --dispatcher'
	rm hold-b
	partrun wait --queue q
}
