#!/usr/bin/env bats
# --once: what was completed under a name and key is not done again.

load helpers
load support/jobs

setup() {
	common_setup
	make_job
}

once() {
	run --separate-stderr partrun "$1" --name load --once key "${@:2}"
}

@test "what is skipped goes by element, not by position or thread count" {
	once each -j 1 -e b,c -- ./job
	assert_ran b c
	once each -j 3 -k -e a,b,c -- ./job
	assert_status 0
	assert_ran a
	assert_output 'did a' 'did b' 'did c'
	once each -k -- ./job <<<$'c\nd\na'
	assert_ran d
	assert_output 'did c' 'did d' 'did a'
	assert_equal "$(response '[.outcome, .done_earlier]')" '["success",2]'
}

@test "rows that once shared an element are told apart by their attributes, even when one is listed alone" {
	local work=(each -k -d Customer -f rows.csv --shell './job "$1-$PARTRUN_FIELD_INVOICE"')
	printf '%s\n' Customer,Invoice acme,1 acme,2 other,1 >rows.csv
	touch fail-acme-1
	once "${work[@]}"
	assert_ran acme-1 acme-2 other-1
	rm fail-acme-1
	printf '%s\n' Customer,Invoice acme,1 other,2 >rows.csv
	once "${work[@]}"
	assert_ran acme-1
	assert_output 'did acme-1' 'did other-1'
	printf '%s\n' Customer,Invoice acme,2 >rows.csv
	once "${work[@]}"
	assert_ran
	assert_output 'did acme-2'
}

@test "so they are if the run that listed them together completed nothing" {
	local work=(each -d Customer -f rows.csv --shell './job "$1-$PARTRUN_FIELD_INVOICE"') invoice
	printf '%s\n' Customer,Invoice acme,1 acme,2 >rows.csv
	touch fail-acme-{1,2}
	once "${work[@]}"
	assert_ran acme-1 acme-2
	rm fail-acme-{1,2}
	for invoice in 1 2; do
		printf '%s\n' Customer,Invoice "acme,$invoice" >rows.csv
		once "${work[@]}"
		assert_ran "acme-$invoice"
	done
}

@test "a cross product's dimensions in another order are other work" {
	once each -d Month -e 1,2 -d Store -e 1 -- true
	once each -d MONTH -e 1,2 -d store -e 1,2 -- true
	assert_status 0
	once each -d Store -e 1,2 -d Month -e 1,2 -- true
	assert_status 2
	assert_contains "$stderr" dimensions
}

@test "a prolog cannot be added once a task has completed" {
	once each -e a -- ./job
	once each -e a,b --prolog 'touch emptied' -- ./job
	assert_status 2
	assert_no_file emptied
	assert_ran a
}

@test "a worker that prints what cannot be saved fails the run, and its elements stay done" {
	local work=(each --persistent -j 1 -e 'a,b' --shell 'while read -r one; do ./job "$one"; echo done >&3; done; echo bye')
	once "${work[@]}"
	assert_status 1
	assert_contains "$stderr" 'after its last answer'
	assert_ran a b
	once "${work[@]}"
	assert_ran
}

@test "what failed is run again, and the result equals a clean run's" {
	local work=(-k --one-header --shell 'echo header; echo "count rows 2" >&3; ./job "$1"; printf "\0\377"')
	partrun each -e a,b,c "${work[@]}" >clean
	touch fail-a
	once each -e a,b,c "${work[@]}" 2>/dev/null
	assert_status 1
	assert_ran a a b b c c
	rm fail-a
	partrun each --name load --once key -e a,b,c "${work[@]}" >again
	assert_ran a
	cmp clean again
	assert_equal "$(response .counters)" '{"rows":6}'
}

@test "saved output of any size comes back byte for byte" {
	local work=(each --name load --once key -k -e '0,1,9000000' --shell 'head -c "$1" /dev/urandom')
	partrun "${work[@]}" >first
	partrun "${work[@]}" >second
	assert_equal "$(wc -c <second)" 9000001
	cmp first second
}

@test "an element that is listed twice is done twice, and no more" {
	once each -e a,b -- ./job
	assert_ran a b
	once each -k -e a,a,b -- ./job
	assert_ran a
	once each -k -e a,b,a -- ./job
	assert_ran
	assert_output 'did a' 'did b' 'did a'
}

@test "a batch holds only what is still to do" {
	once each -n 2 -e b,c -- ./job
	assert_ran b c
	once each -n 2 -e a,b,c,d -- ./job
	assert_ran a d
	assert_equal "$(sort <<<"$output")" "$(printf 'did %s\n' a b c d)"
}

@test "a cross product goes by tuple" {
	local work=(--shell './job "$1-$2"')
	once each -d Region -e n,s -d Year -e 1 "${work[@]}"
	assert_ran n-1 s-1
	once each -d Region -e s,n -d Year -e 1,2 "${work[@]}"
	assert_ran n-2 s-2
}

@test "another key or name starts afresh, and a key may hold placeholders" {
	partrun each --name load --once 'day-{day}' -p day=1 -e a -- ./job
	partrun each --name LOAD --once day-1 -p day=1 -e a -- ./job
	assert_ran a
	partrun each --name load --once 'day-{day}' -p day=2 -e a -- ./job
	partrun each --name other --once day-1 -p day=1 -e a -- ./job
	partrun each --name load -p day=1 -e a -- ./job
	assert_ran a a a
	run -2 partrun each --once key -e a -- ./job
	assert_contains "$output" --name
}

@test "under run it goes by whole shares, and other shares are refused" {
	touch fail-c
	once run -j 2 -e a,b,c,d -- ./job
	assert_ran a b c d
	rm fail-c
	local other
	for other in '-j 3 -e a,b,c,d' '-j 2 -e a,b,c,d,e' '-j 2 --allocate block -e a,b,c,d'; do
		# shellcheck disable=SC2086
		once run $other -- ./job
		assert_status 2
		assert_contains "$stderr" 'run 1' 'other shares'
	done
	once run -j 2 -k -e a,b,c,d -- ./job
	assert_status 0
	assert_ran a c
	assert_output 'did a' 'did c' 'did b' 'did d'
}

@test "slices that children pick themselves are refused for another thread count" {
	once run -j 2 --allocate self --shell './job "$PARTRUN_SHARE_INDEX"'
	once run -j 3 --allocate self --shell './job "$PARTRUN_SHARE_INDEX"'
	assert_status 2
	assert_ran 0 1
}

@test "other work or parameters are refused, but only once something was completed" {
	once each -e a -p year=1 -- ./mistyped
	assert_status 1
	once each -e a -p year=1 -- ./job
	assert_status 0
	once each -e a,b -p year=2 -- ./job
	assert_status 2
	once each -e a,b -p year=1 -- ./job more
	assert_status 2
	assert_contains "$stderr" 'run 2' 'other work'
	once each -e a,b -p year=1 --timeout 1h --retries 1 -- ./job
	assert_status 0
	assert_ran a b
}

@test "an output file that has gone is put back, and one that is there is left alone" {
	once each -e a,b --output-file 'out/{}' -- ./job
	rm out/a
	echo edited >out/b
	once each -e a,b --output-file 'out/{}' -- ./job
	assert_status 0
	assert_ran a b
	assert_file out/a 'did a'
	assert_file out/b edited
}

@test "saved output that is cut short or gone is never passed off as whole" {
	once each -e a -- ./job
	truncate -s 2 "$PARTRUN_STATE/state.db-output-1"
	once each -e a -- ./job
	assert_status 125
	assert_contains "$stderr" output-1
	rm "$PARTRUN_STATE/state.db-output-1"
	once each -e a -- ./job
	assert_status 125
	assert_contains "$stderr" output-1
}

@test "a task whose output could not be delivered is not skipped" {
	run -125 sh -c 'partrun each --name load --once key -e a -- ./job >/dev/full'
	once each -e a -- ./job
	assert_output 'did a'
	assert_ran a a
}

@test "a dry run shows only what is left, and completes nothing" {
	once each -e past -- ./job
	once each --dry-run -e past,left -- ./job
	assert_contains "$output" './job left'
	assert_lacks "$output" './job past'
	once each -e past,left -- ./job
	assert_ran left past
}

@test "a completed batch never brings along an element that is no longer listed" {
	once each -n 2 -e a,b -- ./job
	once each -n 2 -e a -- ./job
	assert_matches "$status $output" '^(0 did a|2 )$'
}

@test "the same words in another folder are other work" {
	once each -e a --shell pwd
	mkdir other
	cd other
	once each -e a --shell pwd
	assert_status 2
	assert_output
}

@test "an on-success step that failed after new work runs again, whatever an earlier run of the key did" {
	local step=(--name n --once k --on-success 'echo try >>log; test ! -e broken' -- true)
	partrun each -e a "${step[@]}"
	touch broken
	run -1 partrun each -e a,b "${step[@]}"
	run -1 partrun resume 2
	run -1 partrun each -e a,b "${step[@]}"
	rm broken
	partrun each -e a,b "${step[@]}"
	partrun each -e a,b "${step[@]}"
	assert_file log try try try try try
}

@test "of two failed runs under one key only the later can be resumed, so nothing runs twice" {
	local line=(each --name n --once k -e 'a,b' --shell '[[ $1 == a || -e fixed ]]; echo "$1" >>ran')
	run -1 partrun "${line[@]}"
	run -1 partrun "${line[@]}"
	touch fixed
	refuses 'resume that one' resume 1
	partrun resume 2
	assert_file ran a b
}

@test "keep deletes the runs of a key that found all done, and the key still holds" {
	for _ in 1 2 3 4 5; do
		prints a partrun each --name n --once k --keep '2 runs' -e a --shell 'echo "$1" | tee -a ran'
	done
	assert_file ran a
	prints '1 4 5' sql "SELECT group_concat(id, ' ') FROM run"
}
