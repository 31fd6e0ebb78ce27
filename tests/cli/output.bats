#!/usr/bin/env bats
# Where a task's bytes go, and what a slow, vanished or full destination does to a run.

load helpers

# Starts partrun with its standard output in a pipe that nobody reads until `cat unread`.
start_unread() {
	mkfifo unread
	exec {holder}<>unread
	start bash -c 'exec partrun "$@" >unread' - "$@" {holder}>&-
}

# bats test_tags=launchers
@test "each task's bytes stay together" {
	partrun run -j 8 --range 1..8 --shell 'read -r me; seq -f "$me %g" 30000' >got
	prints 8 eval 'cut -d" " -f1 got | uniq | wc -l'
	prints 240000 wc -l <got
}

# bats test_tags=launchers
@test "output is held until its task succeeds, and a failed task's goes to the log" {
	start partrun run -j 2 -e good,bad --shell 'tee "up$PARTRUN_THREAD_ID"; await go; ((PARTRUN_THREAD_ID == 1))'
	wait_until test -s up1 -a -s up2
	assert_file "$stdout_file"
	touch go
	wait_for_exit
	assert_output good
	prints '[[2,"stdout","bad\n"]]' jq -c 'map([.task, .stream, .text])' <(partrun logs --json)
}

# bats test_tags=launchers
@test "bytes pass unchanged, from memory and from disk" {
	head -c 3000000 /dev/urandom >large
	printf 'no\0line end\xff' >small
	partrun run -k -j 3 -e small,large,./small -- cat '{elements}' >got
	cat small large small | cmp - got
}

# bats test_tags=launchers
@test "output comes as tasks end, or with -k in the order of the threads" {
	local script='read -r me; [[ $me == c ]] || await go; [[ $me != b ]] && echo "$me"'
	start partrun run -j 3 -e a,b,c --shell "$script"
	wait_until assert_file "$stdout_file" c
	touch go
	wait_for_exit
	assert_output c a

	rm go
	start partrun run -k -j 3 -e a,b,c --shell "trap 'touch end\$PARTRUN_THREAD_ID' EXIT; $script"
	wait_until test -e end3
	touch go
	wait_for_exit
	assert_output a c
}

@test "status tells a task that waits for its turn under -k from the one that it waits for" {
	start partrun each -k -j 2 -e first,second --shell 'await "$1"; echo "$1"'
	wait_until assert_states running running
	touch second
	wait_until prints '- 0' task_column exit_code
	assert_matches "$(partrun status)" $' first\n[^\n]* second \\[waits to print]$'
	touch first
	wait_for_exit
	assert_output first second
}

# bats test_tags=launchers
@test "--live passes on whole lines while the task runs" {
	start partrun run --live -j 2 -e a,b --shell '
		if grep -q a; then printf "first\nhalf"; touch up; await go; echo " a line"; else await up; echo other; fi'
	wait_until prints $'first\nother' sort "$stdout_file"
	touch go
	wait_for_exit
	prints $'first\nhalf a line\nother' sort "$stdout_file"
	refuses --keep-order run --live -k -e a -- true
	refuses --retries run --live --retries 1 -e a -- true
}

# bats test_tags=launchers
@test "long lines from busy tasks are never cut into, on either stream" {
	partrun run --live -j 4 -e a,b,c,d --shell '
		read -r me; line=$(head -c 100000 /dev/zero | tr "\0" "$me")
		for _ in {1..10}; do echo "$line"; echo "$line" >&2; done' >got 2>&1
	prints '10 10 10 10 10 10 10 10' eval "sort got | uniq -c | awk '{ print \$1 }' | paste -sd' '"
}

# bats test_tags=launchers
@test "--tag starts every line with its thread, and --one-header keeps one header" {
	prints $'1\ta\n1\tend\n2\tb\n2\tend' partrun run -k --tag -j 2 -e a,b --shell 'cat; printf end'
	prints $'1\ta' partrun run --live --tag -e a -- cat
	prints $'Name\na\nb' partrun run -k --one-header -j 2 -e a,b --shell 'echo Name; cat'
}

# bats test_tags=launchers
@test "standard error is passed on at once in labelled lines, and logged" {
	start partrun run -e a --shell 'printf "one\ntw" >&2; await go; printf o >&2'
	wait_until assert_file "$stderr_file" '[thread 1] one'
	touch go
	wait_for_exit
	assert_output
	assert_equal "$stderr" $'[thread 1] one\n[thread 1] two'
	prints $'one\ntwo' jq -r '.[].text' <(partrun logs --json)
}

# bats test_tags=launchers
@test "-q prints nothing on standard error unless the run fails" {
	run --separate-stderr partrun run -q -e a --shell 'echo noise >&2; echo "warning hm" >&3; cat'
	assert_output a
	assert_equal "$stderr" ''
	run --separate-stderr partrun run -q -e a --shell 'echo "no such table" >&2; false'
	assert_contains "$stderr" 'no such table' 'exited with status 1'
}

@test "a successful run shows its response only to a terminal" {
	prints '' eval 'partrun run -e a -- true 2>&1'
	assert_contains "$(script -qec 'partrun run -e a -- true' /dev/null </dev/null)" '1 of 1 task completed'
	prints '' script -qec 'partrun run -q -e a -- true' /dev/null </dev/null
}

# bats test_tags=launchers
@test "megabytes on both streams with no line end and the share unread do not deadlock" {
	partrun run -j 2 --range 1..200000 --shell 'head -c 5000000 /dev/zero >&2; head -c 5000000 /dev/zero' \
		>out 2>err
	prints 10000000 wc -c <out
	prints 10000024 wc -c <err
}

@test "held output goes to disk, not to main's memory" {
	ASAN_OPTIONS+=:quarantine_size_mb=1 start bash -c 'exec "$@" >/dev/null 2>&1' - partrun run -e a --shell '
		for round in 1 2; do
			await "go$round"
			head -c $((round == 1 ? 5 : 50))M /dev/zero | tee /dev/stderr
			echo "progress $round 2" >&3
		done
		await go3'
	touch go1
	wait_until prints 1 task_column progress_done
	local before
	before=$(peak_kb)
	touch go2
	wait_until prints 2 task_column progress_done
	(($(peak_kb) - before < 25000)) || fail "from $before KB to $(peak_kb) KB"
	touch go3
	wait_for_exit
	assert_status 0
}

reader_is_slow() {
	start_unread run -j 2 -e a,b --timeout "$limit" --shell 'grep -q a || sleep 99; head -c 1000000 /dev/zero'
	wait_until assert_states running execution_timeout
	head -c 1000000 unread >got
	wait_for_exit
	assert_status 124
	assert_states completed execution_timeout
}

# bats test_tags=launchers
@test "timeouts fire while nobody reads, and a task is done only when its output is taken" {
	WAIT_LIMIT=10 with_short_limit reader_is_slow
}

blocked_is_not_stalled() {
	start_unread run --live -e a --stall-timeout "$limit" --shell 'touch up; seq 3000000'
	wait_until test -e up
	sleep "$past_limit"
	timeout 10 head -n 3000000 unread >got
	wait_for_exit
	assert_status 0
}

# bats test_tags=launchers
@test "a task that waits for a slow reader has not stalled" {
	with_short_limit blocked_is_not_stalled
}

# bats test_tags=launchers
@test "a signal ends a run whose reader takes nothing, and undelivered output is not done" {
	start_unread run -e a -- head -c 1000000 /dev/zero
	head -c 1 unread >got
	kill -TERM "$pid"
	wait_for_exit
	assert_status 143
	assert_states cancelled
}

# bats test_tags=launchers
@test "a reader that goes away ends the run quietly by SIGPIPE, with nothing left" {
	local mode
	for mode in --no-live --live; do
		run env --default-signal bash -c 'partrun run "$@" | head -1; exit "${PIPESTATUS[0]}"' - \
			"$mode" -j 2 -e a,b --shell 'grep -q a || sleep 99; seq 500000'
		assert_status 141
		assert_output 1
		assert_no_survivor
		prints cancelled response .outcome
	done
}

# bats test_tags=launchers
@test "standard output that is full or closed exits 125, and the task is not done" {
	run bash -c 'partrun run -e a -- cat >/dev/full'
	assert_status 125
	assert_contains "$output" 'standard output: No space left'
	assert_states failed
	run bash -c 'partrun run -e a -- cat >&-'
	assert_status 125
	assert_states failed
}

@test "standard error that is full or closed loses no data, and is still logged" {
	prints a bash -c 'partrun run -e a --shell "echo note >&2; cat" 2>/dev/full'
	prints a bash -c 'partrun run -e a --shell "echo note >&2; cat" 2>&- <&-'
	assert_contains "$(partrun logs)" note
}
