#!/usr/bin/env bats
# resume: the same run, taken up where it stopped.

load helpers
load support/jobs

setup() {
	common_setup
	make_job
}

@test "resume runs and prints only what is unfinished, in the same run" {
	touch fail-b
	run -1 partrun each --name load -j 1 --halt-after 1 -e a,b,c --shell './job "$1"; echo "count rows 1" >&3'
	assert_equal "$(states)" 'completed failed skipped'
	run -1 partrun resume load
	assert_ran a b b
	rm fail-b
	run -0 partrun resume load
	assert_output 'did b' 'did c'
	assert_ran b c
	assert_equal "$(response '[.run, .outcome, .tasks, .counters, .messages]')" \
		'[1,"success",{"completed":3},{"rows":3},[]]'
	assert_equal "$(sql 'SELECT group_concat(attempt) FROM status WHERE task > 0')" 1,3,1
	run -0 partrun resume load
	assert_output
	assert_ran
}

@test "a failed run's response ends with a command that resumes it from anywhere" {
	touch fail-a
	run -1 partrun each --state "it's a \$state" -e a,b -- ./job
	rm fail-a
	(cd / && bare_env PATH="$PATH" sh -c "${lines[-1]}")
	assert_ran a a b
	unset PARTRUN_STATE
	run -1 partrun each -e a -- false
	assert_equal "${lines[-1]}" 'partrun resume 1'
}

@test "resume keeps the list, folder, dates and thread ids, and takes the caller's environment" {
	printf '%s\n' a b c d e >list
	touch fail-b
	local script='./job >/dev/null; echo "$PARTRUN_THREAD_ID/$PARTRUN_THREAD_COUNT $PARTRUN_PARAM_DAY $WHO $PWD"'
	TZ=AAA-14 WHO=first run -1 partrun run -j 3 -f list -p 'day={today}' --shell "$script"
	local day here=$PWD
	day=$(grep -om 1 '[0-9]\{4\}-[0-9-]*' <<<"$output")
	assert_ran a b c d
	rm fail-b list
	cd /
	TZ=BBB+12 WHO=second run -0 partrun resume 1
	assert_output "2/4 $day second $here"
	cd "$here"
	assert_ran b e
}

@test "a list command and standard input are not read again" {
	touch fail-b
	run -1 partrun each --from-command 'echo list >>ran; echo a; echo b' -- ./job
	run -1 partrun each -- ./job <<<$'a\nb'
	assert_ran a a b b list
	rm fail-b
	partrun resume 1 <<<x
	partrun resume 2 <<<x
	assert_ran b b
}

@test "a list command that failed is run again" {
	run -1 partrun each --from-command 'echo a; cat rest' -- ./job
	assert_ran
	echo b >rest
	partrun resume 1
	assert_ran a b
}

@test "awkward elements and their attributes come back unchanged" {
	local elements=("O'Hara" $'two\nlines' $'tab\t' $'\377' ' -n ' '{}')
	printf '%s\0' "${elements[@]}" >list
	run -1 partrun each -0 -k -f list --shell 'test -e go; printf "%s\0" "$1"'
	printf 'Region,Owner\nNorth,"Ann, B"\n' >table.csv
	run -1 partrun each -d Region -f table.csv --shell 'test -e go; echo "$1 $PARTRUN_FIELD_OWNER"'
	touch go
	partrun resume 1 | cmp - list
	prints 'North Ann, B' partrun resume 2
}

@test "a share that is too long for one row of the state comes back whole" {
	seq -f '%01000g' 3000 >list
	run -1 partrun run -j 1 -f list --shell 'test -e go; cmp list'
	prints 1 sql 'SELECT max(length(entries)) <= 1 << 20 FROM pages'
	touch go
	partrun resume 1
}

@test "a run that never saw the end of its input does what it knows of, says so and fails" {
	mkfifo input
	exec 7<>input
	echo a >&7
	touch hold-a
	start partrun each -- ./job <input
	wait_for_job a
	kill -TERM "$pid"
	wait_for_exit
	rm hold-a
	run --separate-stderr partrun resume 1
	assert_status 1
	assert_output 'did a'
	assert_contains "$stderr" 'never saw the end of its input'
}

@test "a task that exits 0 when told to stop is run again" {
	start partrun each -e a --shell 'trap "exit 0" TERM; ./job "$1"; [ -e go ] || { touch waiting; sleep 99 & wait; }'
	wait_until test -e waiting
	kill -TERM "$pid"
	wait_for_exit
	assert_status 143
	touch go
	prints 'did a' partrun resume 1
}

@test "resume keeps the run's limits unless its command line gives others" {
	touch hold-a
	run -124 partrun each --timeout 50ms -e a -- ./job
	run -124 partrun resume 1
	start partrun resume --timeout off 1
	wait_until prints '3|running' sql 'SELECT attempt, state FROM status WHERE task = 1'
	sleep 0.1
	rm hold-a
	wait_for_exit
	assert_status 0
}

@test "a resume has its retries afresh" {
	touch fail-a
	run -1 partrun each --retries 1 --retry-delay 1ms -e a -- ./job
	run -1 partrun resume 1
	assert_ran a a a a
}

@test "resume is refused while the run, or another of its name, is under way" {
	touch fail-a hold-b
	run -1 partrun each --name load -e a -- ./job
	start partrun each --name load -e b -- ./job
	wait_for_job b
	run -75 partrun resume 1
	assert_contains "$output" 'run 2'
	run -75 partrun resume 2
	assert_ran a b
}

@test "resume is refused once a later run has carried on under the same key" {
	touch fail-a fail-b
	run -1 partrun each --name load --once key -e a,b,c -- ./job
	rm fail-a
	run -1 partrun each --name load --once key -e a,b,c -- ./job
	assert_ran a a b b c
	rm fail-b
	run -2 partrun resume 1
	assert_contains "$output" 'run 2 has carried on'
	prints 'did b' partrun resume 2
	run -0 partrun each --name load --once key -k -e a,b,c -- ./job
	assert_output 'did a' 'did b' 'did c'
	assert_ran b
}

@test "resume needs a run, and that run's folder" {
	mkdir gone
	(cd gone && run -1 partrun each -e a -- false)
	run -2 partrun resume
	run -2 partrun resume 7
	rmdir gone
	run -2 partrun resume 1
	assert_contains "$output" "$PWD/gone"
	assert_equal "$(response .outcome)" failure
}

@test "a start that --once refused does not stand in the way of resume" {
	touch fail-b
	run -1 partrun each --name load --once key --from-command 'echo a; echo b' -- ./job
	run -2 partrun each --name load --once key --from-command 'echo a; echo b' -- ./job other
	rm fail-b
	prints 'did b' partrun resume 1
}

@test "a run that is halted far from its end counts the rest as skipped" {
	local worker='while read -r e; do echo failed >&3; done'
	run -1 partrun each -j 1 --range 1..103000 --halt-after 1 --persistent --shell "$worker"
	prints '{"failed":1,"skipped":102999}' response .tasks
	prints 103000 eval 'partrun status --state-is skipped --csv | wc -l'
	assert_contains "$(partrun status)" 'more that were skipped'
}
