#!/usr/bin/env bats
# What a task tells main, on descriptor 3 and through `partrun notify`.
# bats file_tags=launchers

load helpers

messages() {
	response '.messages[] | "\(.severity) \(.text) x\(.count) \(.threads)"'
}

@test "equal messages are folded, the gravest first, and an error fails a task that exits 0" {
	run --separate-stderr partrun run -j 3 -e a,b,c --shell '
		echo "info loaded" >&3
		[[ $PARTRUN_THREAD_ID == 2 ]] || partrun notify warning stale rates
		[[ $PARTRUN_THREAD_ID != 2 ]] || echo "error no such cube" >&3
		cat'
	assert_status 1
	assert_lacks "$output" b
	assert_states completed failed completed
	run messages
	assert_output 'error no such cube x1 [2]' 'warning stale rates x2 [1,3]' 'info loaded x3 [1,2,3]'
	prints '2|2|no such cube' sql "SELECT task, thread_id, text FROM message WHERE severity = 'error'"
}

@test "a warning exits 0 and is shown, and a line that is no report becomes one" {
	run partrun run -e a --shell 'echo redy >&3; echo "count rows many" >&3'
	assert_status 0
	assert_contains "$output" '`redy` is not a report' 'not a number'
	prints warning response .outcome
}

@test "counters add up over tasks, and only a task's last attempt counts" {
	partrun run -j 2 -e a,b --retries 1 --retry-delay 1ms --shell '
		echo "count rows 10" >&3; partrun notify count rows 5; echo "count net amount -0.25" >&3
		[[ $PARTRUN_THREAD_ID$PARTRUN_ATTEMPT != 11 ]]'
	prints '{"net amount":-0.5,"rows":30}' response .counters
	prints '2 1' task_column attempt
}

@test "every report is read before the end is judged, the last even without a line end" {
	run partrun run -j 2 -e a,b --shell '{ seq 20000 | sed "s/.*/count rows 1/"; printf "error at the end"; } >&3'
	assert_status 1
	prints '{"rows":40000}' response .counters
	prints 'error at the end x2 [1,2]' messages
}

@test "notify works from a descendant that has lost its descriptors and session" {
	partrun run -e a --shell '
		echo "info first" >&3
		setsid --wait partrun notify info second 3>&- <&- >/dev/null 2>&1
		echo "info third" >&3'
	prints $'first\nsecond\nthird' sql 'SELECT text FROM message'
}

@test "reports from a task's many processes do not cut into each other" {
	partrun run -e a --shell '
		for writer in 1 2 3 4; do
			for _ in {1..200}; do echo "count lines 1" >&3; done &
			partrun notify count calls 1 &
		done
		wait'
	prints '["success",{"calls":4,"lines":800}]' response '[.outcome, .counters]'
}

@test "notify refuses what is no report, and a caller that is no task" {
	refuses "for partrun's tasks" notify ready
	prints 2 partrun run -q -e a --shell 'partrun notify redy || echo $?'
}

@test "notify passes a message on as one text, whatever it looks like" {
	partrun run -e a --shell 'partrun notify info $(printf %s "--json -h") "$(printf "a\nerror forged")"'
	prints 'info --json -h a error forged x1 [1]' messages
}

@test "progress shows in the status while the task runs" {
	start partrun run -e a --shell 'echo "progress 3 8" >&3; await go'
	wait_until prints 3/8 task_column "progress_done || '/' || progress_total"
	assert_contains "$(partrun status)" 'a [3/8]'
	touch go
	wait_for_exit
	assert_status 0
}

@test "a message that is not UTF-8, or holds escapes, reaches JSON and a terminal as text" {
	run partrun run -e a --shell 'printf "error caf\xe9 \033[2J \"x\"\n" >&3'
	assert_status 1
	assert_lacks "$output" $'\033'
	assert_matches "$(response '.messages[0].text')" '^caf.+\[2J "x"$'
}

@test "a flood of messages is cut at the limit, says so, and hides no error" {
	run partrun run -e a --message-limit 5 --shell 'seq -f "info row %g" 5000 >&3; echo "error late" >&3'
	assert_status 1
	assert_contains "$(messages)" 'error late' 'row 5 ' '4995 more info messages were dropped'
	prints 7 response '.messages | length'
}

@test "a run inside a task has its own threads and reports" {
	run partrun run -j 1 -d Outer -e a -p mode=full --shell '
		partrun run -j 2 -k -d Inner -e x,y --shell "
			partrun notify count inner 1
			echo \$PARTRUN_DIMENSION \$PARTRUN_THREAD_ID \${PARTRUN_PARAM_MODE-none}"
		partrun notify count outer 1'
	assert_output 'Inner 1 none' 'Inner 2 none'
	prints '{"outer":1}' response .counters 1
	prints '{"inner":2}' response .counters 2
}

@test "a failed run prints only some of very many counters, and keeps them all" {
	run partrun run -e a --shell 'seq -f "count c%g 1" 1000 >&3; false'
	((${#lines[@]} < 200)) || fail "it printed ${#lines[@]} lines"
	prints 1000 response '.counters | length'
}

@test "a report that cannot be counted or read is never dropped in silence" {
	local report
	for report in 'count n 1e308\ncount n 1e308' '\0error hidden'; do
		run partrun run -e a -p "report=$report" --shell 'printf "%b\n" "$PARTRUN_PARAM_REPORT" >&3'
		prints true response '.messages | length > 0'
	done
}
