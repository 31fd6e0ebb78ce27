#!/usr/bin/env bats
# --output-file: a task's file has its name only once it is whole.

load helpers

files() {
	find . ! -type d -printf '%P\n' | sort | paste -sd ' '
}

# bats test_tags=launchers
@test "each task's bytes go to its file, in folders made for it, and none to standard output" {
	umask 027
	run partrun each -d Region -e North,South -d Year --range 2026..2026 \
		--output-file 'out/{Year}/{Region}.gz' --shell 'echo "$1" | gzip'
	assert_status 0
	assert_output
	assert_equal "$(files)" 'out/2026/North.gz out/2026/South.gz'
	prints $'North\nSouth' zcat out/2026/*
	prints 640 stat -c %a out/2026/North.gz
}

# bats test_tags=launchers
@test "a task that prints nothing gets an empty file, and one that prints much a whole one" {
	partrun each -e 0,1000000 --output-file '{}.txt' -- seq
	assert_file 0.txt
	cmp 1000000.txt <(seq 1000000)
}

# bats test_tags=launchers
@test "the name is absent, or keeps the old file, until the task succeeds" {
	echo old >b.txt
	start partrun each -j 2 -e a,b --output-file '{}.txt' --shell '
		seq 100000; touch "$1.printed"
		until [ -e go ]; do sleep 0.02; done'
	wait_until test -e a.printed -a -e b.printed
	assert_no_file a.txt
	assert_file b.txt old
	touch go
	wait_for_exit
	assert_status 0
	cmp a.txt <(seq 100000)
	cmp b.txt a.txt
}

# bats test_tags=launchers
@test "a failed task leaves no file, spares the old one, and has its output in the log" {
	echo old >b.txt
	run partrun each -e a,b,good --output-file '{}.txt' --shell 'echo "half of $1"; [ "$1" = good ]'
	assert_status 1
	assert_equal "$(files)" 'b.txt good.txt'
	assert_file b.txt old
	assert_contains "$(partrun logs)" 'half of a' 'half of b'
}

# bats test_tags=launchers
@test "a retried task's file holds only the attempt that succeeded" {
	partrun each -e a --retries 1 --retry-delay 1ms --output-file '{}.txt' \
		--shell 'echo "attempt $PARTRUN_ATTEMPT"; [ "$PARTRUN_ATTEMPT" = 2 ]'
	assert_equal "$(files)" a.txt
	assert_file a.txt 'attempt 2'
}

# bats test_tags=launchers
@test "a stopped task leaves no file, even if it exits 0" {
	start partrun each -e a --output-file 'out/{}.txt' --shell 'trap "exit 0" TERM; echo half; touch up; sleep 99 & wait'
	wait_until test -e up
	kill -TERM "$pid"
	wait_for_exit
	assert_status 143
	assert_equal "$(files)" up
}

# bats test_tags=launchers
@test "a task may replace the file that it reads" {
	printf '%s\n' b a >data
	partrun each -e data --output-file '{}' -- sort
	assert_file data a b
}

# bats test_tags=launchers
@test "a persistent worker's output is cut into a file per element" {
	run partrun each --persistent -j 1 -e a,bad,b --output-file '{}.txt' --shell '
		while read -r e; do
			echo "for $e"
			if [ "$e" = bad ]; then echo failed; else echo done; fi >&3
		done'
	assert_status 1
	assert_equal "$(files)" 'a.txt b.txt'
	assert_file a.txt 'for a'
	assert_file b.txt 'for b'
}

@test "two tasks with one file name are refused before any starts" {
	local list
	for list in x/a.log,y/a.txt a,a; do
		run partrun each -e "$list" --output-file 'out/{/.}.txt' -- touch canary
		assert_status 2
		assert_contains "$output" out/a.txt
	done
	run partrun each -e a,./a --output-file 'out/{}' -- touch canary
	assert_status 2
	run partrun each -e a,b --output-file all.txt -- touch canary
	assert_status 2
	assert_equal "$(files)" ''
}

@test "in a stream, a second task with one file name never overwrites the first" {
	mkfifo "$TMPDIR/list"
	exec {writer}<>"$TMPDIR/list"
	start partrun each --output-file '{/}.txt' -- echo <"$TMPDIR/list" {writer}>&-
	echo x/a >&"$writer"
	wait_until test -e a.txt
	echo y/a >&"$writer"
	exec {writer}>&-
	wait_for_exit
	assert_status 2
	assert_contains "$stderr" a.txt
	assert_file a.txt x/a
}

@test "an element cannot lead out of the template's folder" {
	local element
	for element in ../x a/../../x "$PWD/x"; do
		run partrun each -e "$element" --output-file 'out/{}.txt' -- echo
		assert_status 2
		run partrun each --output-file 'out/{}.txt' -- echo <<<"$element"
		assert_status 2
	done
	assert_equal "$(files)" ''
}

@test "a mistyped placeholder in the name is refused" {
	run partrun each -d Region -e a --output-file 'out/{Regoin}.txt' -- echo
	assert_status 2
	assert_contains "$output" '{Regoin}'
}

@test "a file that cannot be written ends the run with 125, names the path, and completes nothing" {
	mkdir a.txt
	touch out
	local template
	for template in '{}.txt' 'out/{}.txt'; do
		run partrun each -e a --output-file "$template" -- echo
		assert_status 125
		assert_contains "$output" "${template/'{}'/a}"
		assert_equal "$(response .tasks.completed)" null
	done
}

@test "a file that outgrows its room ends the run with 125, and leaves no part of itself" {
	run prlimit --fsize=2000000 partrun each -e 1000000 --output-file a.txt -- seq
	assert_status 125
	assert_contains "$output" a.txt
	assert_equal "$(response .tasks.completed)" null
	assert_equal "$(files)" ''
}

@test "a file that is replaced keeps its mode, and a link to it stays a link" {
	echo old | tee a.out >target
	chmod 600 a.out
	ln -s target b.out
	partrun each -e a,b --output-file '{}.out' -- echo
	prints 600 stat -c %a a.out
	prints target readlink b.out
	assert_file target b
}

@test "among many files, one that the disk loses is never called completed, and neither is one whose name it loses" {
	gcc -shared -fPIC -o bad_disk.so "$BATS_TEST_DIRNAME/support/bad_disk.c"
	local each=(env LD_PRELOAD="$PWD/bad_disk.so" ASAN_OPTIONS="${ASAN_OPTIONS-}:verify_asan_link_order=0"
		partrun each -j 4 --persistent --shell 'while read -r n; do echo "$n"; echo done >&3; done')
	run -125 "${each[@]}" --range 960..1000 --output-file 'out/{}'
	assert_contains "$output" 'out/1000: Input/output error'
	assert_no_file out/1000
	prints 0 sql "SELECT count(*) FROM status WHERE element = '1000' AND state = 'completed'"
	partrun resume 1
	prints "$(seq 960 1000)" sort -n out/*

	run -125 "${each[@]}" --range 1..40 --output-file 'lost/{}'
	assert_contains "$output" lost/ 'Input/output error'
	assert_equal "$(response .tasks.completed)" null
}

@test "a file that the task has written itself is not replaced by what it printed" {
	echo data >log
	run -1 partrun each -e log --retries 1 --output-file '{}.gz' -- gzip
	assert_contains "$output" 'was written while it ran'
	prints data zcat log.gz
	run -1 partrun each -e log.gz --output-file '{}' -- truncate -s +1
	prints data zcat log.gz
	printf '%s\n' b a >list
	partrun each -e list --output-file '{}' -- sort
	assert_file list a b
}
