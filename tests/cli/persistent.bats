#!/usr/bin/env bats
# `each --persistent`: one process per thread, and still one task per element.

load helpers

# worker BODY: a script that runs BODY for each element, $e, and then answers.
worker() {
	printf 'while IFS= read -r e; do\n%s\necho done >&3\ndone' "$1"
}

# bats test_tags=launchers
@test "one process per thread serves every element, and each has its own row and output" {
	run partrun each --persistent -k -j 2 \
		--shell "echo \$PARTRUN_THREAD_ID >>starts; $(worker 'echo "<$e"; echo "$e>"')" < <(seq 500)
	assert_status 0
	assert_equal "$output" "$(seq 500 | sed 's/.*/<&\n&>/')"
	assert_equal "$(sort starts)" $'1\n2'
	assert_equal "$(sql "SELECT count(*) FROM status WHERE element = CAST(task AS TEXT) AND state = 'completed'")" 500
	assert_no_survivor
}

@test "no worker is started without an element for it" {
	partrun each --persistent -j 4 -e a --shell "echo started >>starts; $(worker :)"
	partrun each --persistent -j 4 --shell "echo started >>starts; $(worker :)" </dev/null
	assert_file starts started
}

# bats test_tags=launchers
@test "failed and error fail only the element in hand, whose output goes to its log" {
	run --separate-stderr partrun each --persistent -k -j 1 -e a,refused,wrong,b --shell "
		echo started >>starts
		$(worker 'echo "out $e"
			case $e in
			refused) echo "failed no such region" >&3; continue ;;
			wrong) echo "error does not add up" >&3 ;;
			esac')"
	assert_status 1
	assert_output 'out a' 'out b'
	assert_states completed failed failed completed
	assert_equal "$(sql "SELECT task, text FROM message WHERE severity = 'error' AND task > 0 ORDER BY task")" \
		$'2|no such region\n3|does not add up'
	assert_contains "$(partrun logs)" 'out refused' 'out wrong'
	assert_file starts started
}

# bats test_tags=launchers
@test "a worker's death fails the element in hand, even with status 0, and a new one carries on" {
	run --separate-stderr partrun each --persistent -k -j 1 -e a,killed,b,quits,c --shell "
		echo started >>starts
		$(worker 'echo "$e"; case $e in killed) kill -KILL $$ ;; quits) exit 0 ;; esac')"
	assert_status 1
	assert_output a b c
	assert_states completed failed completed failed completed
	assert_contains "$stderr" 'signal 9' 'status 0'
	assert_file starts started started started
}

# bats test_tags=launchers
@test "a timeout stops the worker and all it started, and a new one carries on" {
	run --separate-stderr partrun each --persistent -k -j 1 --initiation-timeout 1m --timeout 2s -e a,hangs,b \
		--shell "echo ready >&3; $(worker 'echo "$e"; [ "$e" != hangs ] || { setsid sleep 99 & sleep 99; }')"
	assert_status 124
	assert_output a b
	assert_states completed execution_timeout completed
	assert_lacks "$stderr" 'echo done'
	assert_no_survivor
}

@test "the time between elements counts against none" {
	mkfifo list
	exec {writer}<>list
	start partrun each --persistent -j 1 --initiation-timeout 1m --timeout 1500ms \
		--shell "echo ready >&3; $(worker 'echo $$')" <list {writer}>&-
	echo a >&"$writer"
	wait_until test -s "$stdout_file"
	sleep 1.6
	echo b >&"$writer"
	exec {writer}>&-
	wait_for_exit
	assert_status 0
	assert_equal "$(uniq -c <<<"$output" | awk '{ print $1 }')" 2
}

# bats test_tags=launchers
@test "a worker that never answers gets a hint about done" {
	run partrun each --persistent --timeout 200ms -e a -- cat
	assert_status 124
	assert_contains "$output" 'echo done >&3'
	run partrun each --persistent -e a -- head -n 1
	assert_status 1
	assert_contains "$output" 'echo done >&3'
}

@test "the hint about done also comes when a silent worker is interrupted" {
	start partrun each --persistent -e a -- cat
	wait_until prints running task_column state
	kill -INT "$pid"
	wait_for_exit
	assert_contains "$stderr" 'echo done >&3'
}

# bats test_tags=launchers
@test "initiation is per process" {
	run partrun each --persistent -j 1 --initiation-timeout 30s -e a,b,c --shell "echo ready >&3
		$(worker 'until [ "$(sqlite3 -cmd ".timeout 9000" "$PARTRUN_STATE/state.db" \
			"SELECT state FROM status WHERE element = '"'\$e'"'")" = running ]; do sleep 0.02; done')"
	assert_status 0
	run partrun each --persistent -j 1 --initiation-timeout 100ms -e a,b -- sleep 99
	assert_status 124
	assert_equal "$(response .tasks)" '{"initiation_timeout":2}'
}

# bats test_tags=launchers
@test "a retried element counts and prints once" {
	run --separate-stderr partrun each --persistent -k -j 1 --retries 1 --retry-delay 1ms -e a,b --shell "
		$(worker 'echo "$e"; echo "count rows 5" >&3
			[ -e "$e" ] || { touch "$e"; echo "failed busy" >&3; continue; }')"
	assert_status 0
	assert_output a b
	assert_equal "$(task_column attempt)" '2 2'
	assert_equal "$(response .counters)" '{"rows":10}'
}

# bats test_tags=launchers
@test "a worker may answer through partrun notify" {
	run partrun each --persistent -k -j 2 -e a,b,c \
		--shell 'exec 3>&-; while read -r e; do echo "$e"; partrun notify done; done'
	assert_status 0
	assert_output a b c
}

# bats test_tags=launchers
@test "large elements and large output stay with their task" {
	printf '%0200000d\n' 1 2 3 4 >list
	partrun each --persistent -k -j 2 -f list --shell "$(worker 'echo "$e"')" >seen
	cmp list seen
}

# bats test_tags=launchers
@test "each element's standard error is labelled and logged as its own" {
	run --separate-stderr partrun each --persistent -j 1 -e north,south --shell "$(worker 'echo "${e^^}" >&2')"
	assert_status 0
	assert_matches "${stderr_lines[0]}" 'north.*NORTH$'
	assert_matches "${stderr_lines[1]}" 'south.*SOUTH$'
}

# bats test_tags=launchers
@test "a worker gets the end of its input, and a failure after that fails the run" {
	run partrun each --persistent -j 1 -e a,b --shell "$(worker 'echo "$e"'); echo committed"
	assert_status 0
	assert_output a b committed
	run partrun each --persistent -j 1 -e a,b --shell "$(worker :); exit 3"
	assert_status 1
	assert_contains "$output" 'status 3'
}

# bats test_tags=launchers
@test "a worker that answers more often than it is asked fails the run" {
	run partrun each --persistent -j 1 -e a,b,c --shell "$(worker '[ "$e" != a ] || echo done >&3')"
	assert_status 1
	assert_contains "$output" 'more answers'
}

# bats test_tags=launchers
@test "a tuple is a tab-separated line, and -0 ends each element with NUL" {
	run partrun each --persistent -k -d Region -e North -d Year --range 2025..2026 --shell "$(worker 'echo "$e"')"
	assert_output $'North\t2025' $'North\t2026'
	run partrun each --persistent -k -0 --shell 'while IFS= read -rd "" e; do echo "<$e>"; echo done >&3; done' \
		< <(printf 'two\nlines\0 b\0')
	assert_output '<two' 'lines>' '< b>'
}

@test "a worker cannot have an element in its command, or a batch" {
	run partrun each --persistent -e a -- touch '{}'
	assert_status 2
	assert_contains "$output" 'standard input'
	run partrun each --persistent -n 2 -e a -- cat
	assert_status 2
}

# bats test_tags=launchers
@test "a worker that cannot start fails every element" {
	run partrun each --persistent -j 2 -e a,b,c -- ./absent
	assert_status 1
	assert_states failed failed failed
	assert_contains "$output" ./absent
}

@test "what a worker answered is not done if the worker then fails on its way out" {
	local worker='while read -r e; do echo "$e" >>ran; echo done >&3; done; test -e fixed'
	run -1 partrun each --persistent -j 1 -e a,b --shell "$worker"
	assert_states unknown unknown
	touch fixed
	partrun resume 1
	assert_file ran a b a b
}

@test "a worker that answers twice loses the results that it may have mixed up" {
	run -1 partrun each --persistent -j 1 -e a,b --shell \
		'read -r e; echo failed no >&3; read -r e; echo done >&3; read -r e || echo done >&3'
	assert_contains "$output" 'more answers than it was given elements'
	assert_states failed unknown
}

@test "a worker that leaves between two elements is replaced, and nothing fails" {
	run -0 partrun each --persistent -k -j 1 --range 1..5 --shell \
		'for _ in 1 2; do read -r e || exit 0; echo "$e"; echo done >&3; done'
	assert_output 1 2 3 4 5
}

@test "a worker that does not flush cannot leave empty output files and succeed" {
	cat >worker.py <<-'END'
		import os, sys
		for line in sys.stdin:
		    print(line.strip().upper(), flush=os.path.exists("fixed"))
		    os.write(3, b"done\n")
	END
	run -1 partrun each --persistent -j 1 -e a,b --output-file '{}.txt' -- python3 -E worker.py
	assert_contains "$output" 'flush standard output'
	assert_states unknown unknown
	touch fixed
	partrun resume 1
	assert_file a.txt A
	assert_file b.txt B
}
