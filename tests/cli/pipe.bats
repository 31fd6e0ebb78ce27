#!/usr/bin/env bats
# partrun pipe: who gets which rows, and how the children are judged.

load helpers

# Prints COUNT rows for 500 customers under a header.
sales() {
	awk -v count="$1" 'BEGIN {
		print "Order,Customer,Amount"
		for (i = 1; i <= count; i++) printf "%d,C%d,%d\n", i, i * 7919 % 500, i % 997
	}'
}

# open_stream ARGUMENT...: starts `partrun pipe` on a stream that the test writes to descriptor 5.
open_stream() {
	mkfifo stream
	start partrun pipe -f stream "$@"
	exec 5<>stream
}

# key_for THREAD: a key that goes to that one of two children.
key_for() {
	seq 20 | PARTRUN_STATE=$PWD/keys partrun pipe -j 2 --by 1 --shell "sed -n \"1s/^/\$PARTRUN_THREAD_ID /p\"" | sed -n "s/^$1 //p"
}

# bats test_tags=launchers
@test "a total for each customer equals the serial one" {
	sales 100000 >sales.csv
	local total='NR > 1 { sum[$2] += $3 } END { for (customer in sum) print customer, sum[customer] }'
	awk -F, "$total" sales.csv | sort >serial
	partrun pipe -j 2 --by Customer --header-row -- awk -F, "$total" <sales.csv | sort | cmp - serial
	sales 100000 | partrun pipe -j 2 --by 2 --header-row -- awk -F, "$total" | sort | cmp - serial
	assert_equal "$(response '[.dealt[].thread], ([.dealt[].rows] | add), ([.dealt[].bytes] | add)' | xargs)" \
		"[1,2] 100000 $(tail -n +2 sales.csv | wc -c)"
}

# bats test_tags=launchers
@test "blocks are whole rows, each dealt once, from a file and from a pipe" {
	sales 200000 >sales.csv
	tail -n +2 sales.csv >rows
	local child='read -r header; [[ $header == Order,Customer,Amount ]]; cat'
	partrun pipe -j 2 --header-row -f sales.csv --shell "$child" | sort -n | cmp - rows
	sales 200000 | partrun pipe -j 2 --header-row --shell "$child" | sort -n | cmp - rows
	assert_equal "$(response '[.dealt[].rows] | length, add' | xargs)" "2 200000"
}

@test "a file on standard input is dealt from where its last reader stopped" {
	seq 100000 >rows
	{ read -r _ && partrun pipe -j 3 -- cat; } <rows | sort -n | cmp - <(seq 2 100000)
}

@test "a short input is shared out, and a thread that gets no rows is not started" {
	seq 100 | partrun pipe -j 4 -- wc -l
	assert_states completed completed completed completed

	run partrun pipe -j 8 -k --by 1 --shell 'echo "$PARTRUN_SHARE_COUNT" $(cat)' <<<$'A,1\nA,2'
	assert_output '8 A,1 A,2'
	assert_states completed

	partrun pipe -- touch started </dev/null
	partrun pipe --header-row --by Customer -- touch started <<<Customer,Amount
	assert_no_file started
	assert_equal "$(response '.outcome, .dealt' | xargs)" "success []"
}

@test "threads are numbered as under run, and -k prints them in that order" {
	run partrun pipe -j 2 --main-works -k --shell 'cat >/dev/null; echo "$PARTRUN_THREAD_ID $PARTRUN_SHARE_INDEX"' < <(seq 10 39)
	assert_output '0 0' '1 1' '2 2'
	assert_equal "$(response '[.dealt[].thread]')" '[0,1,2]'
	sales 3000 | partrun pipe -j 60 -k --one-header --header-row --by Customer -- cat | sort -n | cmp - <(sales 3000)
}

@test "rows reach a child while the stream is still open" {
	open_stream -j 2 --by 1 --live -- cat
	echo A,1 >&5
	wait_until grep -x A,1 "$stdout_file"
	echo A,2 >&5
	wait_until grep -x A,2 "$stdout_file"
	exec 5>&-
	wait_for_exit
	assert_status 0
}

# bats test_tags=launchers
@test "a child that exits with input unread has failed, however little that is" {
	run --separate-stderr partrun pipe -j 1 --shell 'read -r row; echo "$row"' <<<$'a\nb'
	assert_status 1
	assert_output
	assert_contains "$stderr" "input unread"

	run --separate-stderr partrun pipe -j 1 --shell 'read -r row; echo "$row"' <<<a
	assert_status 0
	assert_output a
}

@test "a child that exits before the stream ends fails only if another row comes for it" {
	local one two
	one=$(key_for 1) two=$(key_for 2)
	open_stream -j 2 --by 1 --shell 'read -r row; echo "$row"; echo $$ >"pid-$row"'
	printf '%s\n' "$one" "$two" >&5
	wait_until test -s "pid-$one" -a -s "pid-$two"
	wait_until test ! -e "/proc/$(<"pid-$one")" -a ! -e "/proc/$(<"pid-$two")"
	echo "$one" >&5
	wait_until assert_states failed running
	exec 5>&-
	wait_for_exit
	assert_status 1
	assert_output "$two"
	assert_states failed completed
}

@test "a stop reaches a task whose child has exited while the stream goes on" {
	open_stream -j 1 --shell 'read -r _; echo $$ >pid'
	echo a >&5
	wait_until test -s pid
	wait_until test ! -e "/proc/$(<pid)"
	kill -TERM "$pid"
	wait_for_exit
	assert_status 143
	assert_states cancelled
}

# bats test_tags=launchers
@test "a child does not take the death of main for the end of its input" {
	open_stream -j 1 --grace 300ms --shell 'trap "" TERM; touch up; cat; touch committed'
	echo a >&5
	wait_until test -e up
	kill -KILL "$pid"
	wait_for_exit 2>/dev/null
	wait_until assert_no_survivor
	assert_no_file committed
}

@test "when a child fails, the others still get all of their keys, or the remaining blocks" {
	seq 600000 >rows
	partrun pipe -j 2 --by 1 -f rows --shell 'cat >"share-$PARTRUN_THREAD_ID"'
	local child='[[ $PARTRUN_THREAD_ID == 2 ]] || exit 3; cat'
	run -1 bash -c 'partrun pipe -j 2 --by 1 -f rows --shell "$1" >out' - "$child"
	cmp out share-2
	assert_states failed completed

	run -1 bash -c 'partrun pipe -j 2 -f rows --shell "$1" >out' - "$child"
	assert_states failed completed
	assert_equal "$(response '.dealt[1].rows, ([.dealt[].rows] | add)' | xargs)" "$(wc -l <out) 600000"
}

@test "an endless input is left once no child is running" {
	run --separate-stderr partrun pipe -j 2 -- head -n 1 < <(yes 3>&-)
	assert_status 1
	assert_contains "$stderr" "input unread" "the rest of the input was not read"

	open_stream -j 2 --by 1 -- ./missing
	echo a >&5
	wait_for_exit
	assert_status 1
	assert_states failed
}

@test "a child that does not read holds back the input, and still times out" {
	head -c 64M /dev/zero | tr '\0' '\n' >rows
	exec 6<rows
	run partrun pipe -j 2 --by 1 --timeout 300ms -- sleep 99 <&6
	assert_status 124
	assert_no_survivor

	exec 6<rows
	start partrun pipe -j 2 -- sleep 99 <&6
	wait_until assert_states running running
	kill -TERM "$pid"
	wait_for_exit
	assert_status 143
	(($(wc -c <&6) > 48 << 20))
	assert_no_survivor
}

@test "a timeout fires while the reader of the output stalls" {
	mkfifo unread
	exec 6<>unread
	start bash -c 'yes | partrun pipe -j 1 --live --timeout 300ms -- cat >unread' 6>&-
	wait_until assert_states execution_timeout
	exec 6>&-
	wait_for_exit
	assert_no_survivor
}

stall_behind_another() {
	seq 800000 >rows
	run partrun pipe -j 2 --by 1 -f rows --stall-timeout "$limit" --shell "
		[[ \$PARTRUN_THREAD_ID == 2 ]] || { for _ in 1 2 3 4 5 6; do echo alive >&2; sleep $((${limit%ms} / 4))e-3; done; sleep 99; }
		wc -l"
	assert_status 124
	assert_states stalled completed
}

@test "the child that holds up the stream stalls, and not the one that waits for it" {
	with_short_limit stall_behind_another
}

stall_on_a_quiet_stream() {
	run partrun pipe -j 1 --stall-timeout "$limit" -- wc -l < <(echo a && sleep "$past_limit" && sleep "$past_limit" && echo b)
	assert_status 0
	assert_output 2
}

@test "a child does not stall while no rows come" {
	with_short_limit stall_on_a_quiet_stream
}

@test "a child that reads nothing is passed over, however long the rows" {
	printf '%200000s\n' {1..60} >rows
	partrun pipe -j 2 --shell '((PARTRUN_THREAD_ID == 2)) || await read; cat; touch read' < <(cat rows) | sort | cmp - <(sort rows)
}

@test "more children than descriptors allow are refused at the start" {
	seq 1000 >rows
	run bash -c 'ulimit -n 100; partrun pipe -j 40 -f rows -- touch started'
	assert_status 2
	assert_contains "$output" "room for 20, not 40"
	assert_no_file started
	bash -c 'ulimit -n 100; partrun pipe -j 20 -f rows -- cat' | sort -n | cmp - rows
}

@test "a stream is never replayed" {
	refuses stream pipe --retries 1 -- cat
	refuses stream pipe --name load --once today -- cat
	run -1 partrun pipe -- false <<<a
	refuses stream resume 1
}

@test "a last row with no line end is not run together with another thread's output" {
	local first second order
	first=$(key_for 1) second=$(key_for 2)
	printf '%s\n%s' "$second" "$first" >rows
	for order in -k --no-keep-order; do
		partrun pipe -j 2 --by 1 "$order" -f rows -- cat | cmp - rows
	done
	prints "$first"$'\n'"$second" partrun pipe -j 2 --by 1 -k -f rows -- sort
	printf '%s\0%s\n' "$second" "$first" >rows
	partrun pipe -0 -j 2 --by 1 -k -f rows -- cat | cmp - rows
	sales 100000 | head -c -1 >rows
	partrun pipe -j 3 -k -f rows -- cat | sort | cmp - <(sort rows)
}
