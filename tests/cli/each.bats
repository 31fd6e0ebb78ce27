#!/usr/bin/env bats
# `partrun each`: a task for every element, on whichever thread is free.

load helpers

states() {
	task_column "element || ':' || state"
}

# bats test_tags=launchers
@test "every element is a task with its own row, and a repeated one runs again" {
	run --separate-stderr partrun each -k -j 2 -d Region -e North,South,North \
		--shell 'echo "$PARTRUN_TASK $PARTRUN_DIMENSION $PARTRUN_ELEMENT $1 $#"'
	assert_status 0
	assert_output '1 Region North North 1' '2 Region South South 1' '3 Region North North 1'
	assert_equal "$stderr" ''
	assert_equal "$(states)" 'North:completed South:completed North:completed'
}

# bats test_tags=launchers
@test "a free thread takes the elements that a busy one would have had" {
	run partrun each -j 2 -e slow,a,b,c,last --shell '
		if [ "$1" = slow ]; then until [ -e last ]; do sleep 0.02; done; fi
		touch "$1"'
	assert_status 0
	assert_equal "$(sql 'SELECT count(*) FROM status WHERE task > 0 GROUP BY thread_id ORDER BY 1')" $'1\n4'
}

# bats test_tags=launchers
@test "no more tasks run at once than there are children" {
	run partrun each -j 3 --range 1..30 --shell '
		mkdir "busy-$PARTRUN_THREAD_ID"
		echo "$PARTRUN_THREAD_ID"
		rmdir "busy-$PARTRUN_THREAD_ID"'
	assert_status 0
	assert_equal "$(grep -cx '[123]' <<<"$output")" 30
}

@test "tasks start, and their output arrives, before the input ends" {
	mkfifo list
	exec {writer}<>list
	start partrun each -- echo got <list {writer}>&-
	echo first >&"$writer"
	wait_until prints 'got first' cat "$stdout_file"
	echo second >&"$writer"
	exec {writer}>&-
	wait_for_exit
	assert_status 0
	assert_output 'got first' 'got second'
}

@test "an endless input is read only a bounded way ahead of the tasks" {
	run bash -c 'yes 0123456789 | tee >(wc -c >bytes) | partrun each -j 1 --halt-after 1 -- false'
	assert_status 1
	wait_until test -s bytes
	(($(<bytes) < 8 * 1024 * 1024)) || fail "read $(<bytes) bytes"
}

# bats test_tags=launchers
@test "a child that reads its standard input cannot eat the list" {
	seq 100000 >list
	partrun each -k -n 2000 --shell 'cat; printf "%s\n" "$@"' < <(cat list) >seen
	cmp list seen
}

@test "empty standard input runs nothing and succeeds" {
	run partrun each -- touch canary </dev/null
	assert_status 0
	assert_output
	assert_no_file canary
}

# bats test_tags=launchers
@test "-n puts up to K elements in a task, wherever {elements} stands" {
	run partrun each -k -n 3 -- echo < <(seq 7)
	assert_output '1 2 3' '4 5 6' 7
	run partrun each -k -n 2 --range 1..3 -- printf '<%s>' '{elements}' $'\n'
	assert_equal "${output//$'\n'/}" '<1><2><><3><>'
	run partrun each -k -n 2 --range 1..3 --join ' + ' -- echo 'Year:{elements}'
	assert_output 'Year:1 + 2' 'Year:3'
}

@test "-n refuses a placeholder for one element" {
	run partrun each -n 2 -e a,b -- touch '{}'
	assert_status 2
	assert_contains "$output" '{elements}'
	assert_no_file a
}

# bats test_tags=launchers
@test "-k prints in the input's order when tasks end in the reverse" {
	run partrun each -k -j 3 --range 1..3 --shell '
		until [ "$1" = 3 ] || [ -e "$(($1 + 1))" ]; do sleep 0.02; done
		echo "$1"; touch "$1"'
	assert_status 0
	assert_output 1 2 3
}

# bats test_tags=launchers
@test "longest-first starts the heaviest first, and -k still prints in the input's order" {
	printf '%s\n' Job,Seconds a,1 b,2.5 c,1 d,8 e,10 >jobs.csv
	run partrun each -k -j 1 -d Job -f jobs.csv --order longest-first --weight seconds \
		--shell 'echo "$1" | tee -a started'
	assert_status 0
	assert_output a b c d e
	assert_file started e d b a c
}

@test "longest-first in a named run starts with what took longest before" {
	start partrun each --name load -j 3 -e b,c,a --shell 'until [ -e "$1" ]; do sleep 0.02; done; sleep 0.05'
	local element
	wait_until prints 'b:running c:running a:running' states
	for element in a c b; do
		touch "$element"
		wait_until prints completed sql "SELECT state FROM status WHERE element = '$element'"
	done
	wait_for_exit
	run partrun each --name load -j 1 --order longest-first -e a,b,c -- echo
	assert_status 0
	assert_output b c a
}

# bats test_tags=launchers
@test "a failure is not hidden by the successes after it" {
	run --separate-stderr partrun each -k -j 1 -e 3,0,0 --shell 'echo "out $1"; exit "$1"'
	assert_status 1
	assert_output 'out 0' 'out 0'
	assert_equal "$(sql 'SELECT state, exit_code FROM status WHERE task = 1')" 'failed|3'
	assert_equal "$(response .tasks)" '{"completed":2,"failed":1}'
}

@test "exactly 256 failures exit 1" {
	run partrun each --range 1..256 -- false
	assert_status 1
	assert_equal "$(response .tasks)" '{"failed":256}'
}

# bats test_tags=launchers
@test "each task's failure has its true cause" {
	printf '#!/bin/sh\nexit 7\n' >exits
	printf '#!/bin/sh\nkill -KILL $$\n' >dies
	touch plain
	chmod +x exits dies
	run partrun each -e ./exits,./dies,./plain,./absent -- '{}'
	assert_status 1
	run sql "SELECT text FROM message WHERE severity = 'error' AND task > 0 ORDER BY task"
	assert_contains "${lines[0]}" 'status 7'
	assert_contains "${lines[1]}" 'signal 9'
	assert_contains "${lines[2]}" ./plain
	assert_contains "${lines[3]}" ./absent 'not found'
}

# bats test_tags=launchers
@test "a failure early in a pipeline fails the task" {
	run --separate-stderr partrun each -e a --shell 'false | gzip'
	assert_status 1
	assert_output
}

# bats test_tags=launchers
@test "--ok-exit counts the listed statuses as success, and no others" {
	run --separate-stderr partrun each -k --ok-exit 1,3-4 -e 0,1,2,4 --shell 'echo "$1"; exit "$1"'
	assert_status 1
	assert_output 0 1 4
	assert_equal "$(states)" '0:completed 1:completed 2:failed 4:completed'
	run partrun each --ok-exit 1 -e a -- false
	assert_status 0
}

# bats test_tags=launchers
@test "--halt-after starts nothing after the Nth failure" {
	run partrun each -j 1 --halt-after 2 -e 1,0,2,00,3 --shell 'exit "$1"'
	assert_status 1
	assert_equal "$(states)" '1:failed 0:completed 2:failed 00:skipped 3:skipped'
}

# bats test_tags=launchers
@test "--halt-after lets a running task finish" {
	start partrun each -j 2 --halt-after 1 -e slow,bad,never --shell '
		[ "$1" = slow ]
		until [ -e go ]; do sleep 0.02; done
		echo finished'
	wait_until prints failed sql 'SELECT state FROM status WHERE task = 2'
	touch go
	wait_for_exit
	assert_status 1
	assert_output finished
	assert_equal "$(states)" 'slow:completed bad:failed never:skipped'
}

# bats test_tags=launchers
@test "--one-header keeps one header, even if the first tasks fail or print nothing" {
	run --separate-stderr partrun each -k --one-header -e bad,mute,a,bare,b --shell '
		[ "$1" != mute ] || exit 0
		echo Name,Size
		[ "$1" != bad ]
		[ "$1" = bare ] || echo "$1,1"'
	assert_status 1
	assert_output Name,Size a,1 b,1
}

@test "--dry-run prints the commands, and runs and stores nothing" {
	run partrun each --dry-run -e 'a b,c' -- touch '{}.done'
	assert_status 0
	assert_output "touch 'a b.done'" 'touch c.done'
	assert_equal "$(ls -A)" ''
	assert_no_file "$PARTRUN_STATE/state.db"
}
