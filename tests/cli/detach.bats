#!/usr/bin/env bats
# --detach: a run of any size in the background.

load helpers
load support/background

@test "a detached run reads all its input, returns, and keeps its output" {
	touch hold-1
	id=$(seq 5 | partrun each --detach -k -j 2 -- ./job 2>&1)
	assert_equal "$id" 1
	wait_for_job 5
	prints running response .outcome
	rm hold-1
	partrun wait 1
	prints "$(seq -f 'did %g' 5)" partrun logs --output
	prints 600 stat -c %a "$PARTRUN_STATE/state.db-stdout-1"
	wait_until assert_no_survivor
	partrun prune 1
	assert_no_file "$PARTRUN_STATE/state.db-stdout-1"
}

@test "shares, steps and a list from a descriptor work in the background" {
	partrun run --detach -j 2 -k -f <(seq 4) --epilog 'jq -r .outcome >outcome' -- ./job
	partrun wait
	prints $'did 1\ndid 3\ndid 2\ndid 4' partrun logs --output
	assert_file outcome success
}

@test "what can be refused is refused before the run detaches" {
	hold a --name load
	run -75 partrun each --detach --name load -e b -- ./job
	refuses missing.txt each --detach -f missing.txt -- ./job
	refuses 'lets go of standard input' each --detach -d A --from-command 'echo a' -d B -- echo '{A}' '{B}' <<<b
	prints 1 sql 'SELECT count(*) FROM run'
}

@test "a list command that fails in the background fails the run" {
	partrun each --detach --from-command 'echo a; exit 4' -- ./job
	run -1 partrun wait
	assert_contains "$output" 'status 4'
	assert_ran
}

@test "a caller that is killed before it has the id leaves no run" {
	mkfifo list
	start partrun each --detach -f list -- ./job
	exec 8>list
	crash
	wait_until assert_no_survivor
	prints 0 sql 'SELECT count(*) FROM run'
}

@test "a hangup of the caller's group does not reach a detached run" {
	touch hold-a
	run setsid --wait bash -c 'partrun each --detach -e a -- ./job; kill -HUP 0'
	wait_for_job a
	rm hold-a
	partrun wait 1
}

@test "a detached run can be cancelled, and resumed in the background" {
	touch hold-b
	partrun each --detach -j 1 -e a,b,c -- ./job
	wait_for_job b
	partrun cancel 1
	prints 'completed cancelled cancelled' states
	prints 1 partrun resume --detach 1
	prints running response .outcome
	rm hold-b
	partrun wait 1
	prints $'did a\ndid b\ndid c' partrun logs --output
}

@test "a background run whose output does not reach the disk has not succeeded" {
	gcc -D_GNU_SOURCE -shared -fPIC -o lost.so "$BATS_TEST_DIRNAME/support/lost_output.c"
	through=(env LD_PRELOAD="$PWD/lost.so" ASAN_OPTIONS="${ASAN_OPTIONS-}:verify_asan_link_order=0")
	"${through[@]}" partrun submit -- ./job a
	run -125 partrun wait 1
	assert_contains "$output" 'cannot save the output'
	"${through[@]}" partrun each --detach -e b -- ./job
	run -1 partrun wait 2
	partrun resume 2
	assert_ran a b b
}
