#!/usr/bin/env bats
# `partrun report`. Where a test needs exact times or a huge run, it writes them into a real run's rows.

load helpers
load support/jobs

# report [RUN]: writes report.html, and sets $page to it and $text to its words.
report() {
	partrun report "$@" >report.html
	page=$(<report.html)
	text=$(sed -e '/^<style>/d' -e 's/<t[dh][ >]/ &/g' -e 's/<\/dt>/ /g' -e 's/<[^>]*>//g' report.html | tr -s ' \n' ' ')
}

# The kinds of the timeline's bars, and of its marks, sorted.
bars() {
	sed -n 's/^thread.*<\/title><rect class=\([a-z]*\).*/\1/p' report.html | sort | paste -sd ' '
}

marks() {
	sed -n 's/.*<use href=#\([a-z]*\) x=[0-9.]*% y=50%.*/\1/p' report.html | sort | paste -sd ' '
}

# retime THREAD:START:END...: the latest run's tasks, in order, ran there between those seconds of the run.
retime() {
	local task=0 times thread from to last='(SELECT max(id) FROM runs)' updates=
	local zero="(SELECT started FROM runs WHERE id = $last)"
	for times; do
		IFS=: read -r thread from to <<<"$times"
		updates+="UPDATE tasks SET thread_id = $thread, started = $zero + ${from}000, ready = $zero + ${from}000,
			finished = $zero + ${to}000 WHERE run_id = $last AND task = $((++task));"
	done
	sql "$updates UPDATE runs SET finished = (SELECT max(finished) FROM tasks WHERE run_id = id AND task > 0)
		WHERE id = $last"
}

# invent TASKS THREADS ELEMENT STATE: run 1 gets so many tasks, of a second each; the last two are SQL over the
# task's number, i. It is left open, so that whoever reads it next merges its response.
invent() {
	partrun each -e a -- true
	sql "DELETE FROM tasks WHERE task > 0;
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $1)
		INSERT INTO tasks(run_id, task, thread_id, element, attempt, state, started, ready, finished)
		SELECT 1, i, (i - 1) % $2 + 1, $3, 1, $4, at, at + 100, at + 1000
		FROM (SELECT i, started + (i - 1) / $2 * 1000 AS at FROM n, runs);
		UPDATE tasks SET cause = element WHERE state != 'completed';
		UPDATE runs SET task_count = $1, finished = NULL, json = NULL"
}

assert_small() {
	(($(stat -c %s report.html) < 2000000)) || fail "the page has $(stat -c %s report.html) bytes"
}

@test "in a browser, an element named <script> is text, nothing can run or load, and the page fits a phone" {
	if grep -q '__[at]san_init' "$BUILD/partrun"; then
		skip "one build is enough for the browser"
	fi
	local image='"><img src=x onerror=alert(1)>' long
	long=$(printf 'w%.0s' {1..50})
	run partrun each -q -j 2 --name '</title><script>' --retries 1 --retry-delay 1ms -e "<script>,$image,$long" --shell '
		echo "warning </table><!-- &amp;" >&3
		echo "count <b> 1" >&3
		printf "</pre><script>alert(1)</script>\033[2J\377\n" >&2
		[ "$1" != "<script>" ]'
	assert_status 1
	partrun report >report.html
	cp "$BATS_TEST_DIRNAME/support/report_probe.html" .
	# Its sandbox does not start for root. It opens only these two files, and can resolve no name.
	as_helper chromium --headless --no-sandbox --disable-gpu --user-data-dir="$PWD/profile" --no-first-run \
		--disable-background-networking --disable-component-update --host-resolver-rules='MAP * ~NOTFOUND' \
		--allow-file-access-from-files --dump-dom "file://$PWD/report_probe.html" >dom 2>browser.log
	sed -n 's/.*<pre id="found">\(.*\)<\/pre>/\1/p' dom >found.json
	prints '["</title><script>, run 1: failure",0,"6px",[false,false]]' \
		jq -c '[.title, .foreign, .styled, .overflows]' found.json
	prints '[["<script>"],["</pre><script>alert(1)</script>\\x1b[2J�"],["<b>"]]' \
		jq -c '[.failed, .stderr, .counters]' found.json
	assert_contains "$(jq -r '.messages[]' found.json)" '</table><!-- &amp;'
	prints "$image <script> <script> $long" jq -r '.bars | join(" ")' found.json
	prints '[["1","2"],"#failed"]' jq -c '[.lanes, .marks[0]]' found.json
}

@test "the timeline shows initiation, each attempt and each timeout, and the failures come with their causes" {
	run partrun each -j 3 -e quick,flaky,stuck --initiation-timeout 1h --timeout 1h --retries 1 --retry-delay 1ms --shell '
		until partrun status --task "$PARTRUN_TASK" | grep initiating >/dev/null; do sleep 0.02; done
		sleep 0.002; echo ready >&3; echo "count rows 1500" >&3
		[ "$1" != stuck ] || { echo "no lock" >&2; exit 3; }
		[ "$1$PARTRUN_ATTEMPT" != flaky1 ]'
	report
	assert_contains "$text" 'Run 1: failure' 'exit status 1' 'completed 2' 'failed 1' 'retries 2' 'partrun resume 1' \
		'stuck failed in execution' 'exited with status 3' 'no lock' 'rows 4,500' '(initiation '
	prints 'done done failed retried retried' bars
	assert_contains "$(marks)" failed

	run partrun run -e slow --timeout 50ms --retries 1 --retry-delay 1ms -- sleep 1000
	report
	assert_contains "$text" 'Run 2: timeout' 'execution_timeout = 50ms'
	prints 'overran timeout' bars
	assert_contains "$(marks)" timeout

	run partrun each -e a --prolog 'echo no disk >&2; false' -- true
	report
	assert_contains "$text" 'main failed in prolog' 'no disk'
	run partrun each --from-command 'exit 7' -- true
	report
	assert_contains "$text" 'Run 4: failure' 'status 7' 'The run had no tasks.'
}

@test "idle time, skew and a better order are worked out from the durations, and only where they support it" {
	partrun each -j 2 -e a,b,c,d,long -- true
	retime 1:0:10 2:0:10 1:10:20 2:10:20 1:20:60
	report
	assert_contains "$text" 'execution 67% (1m20s)' 'idle 33% (40.0s)' 'Thread 1 was the busiest' 'a skew of 1.50' \
		'100% came at the end' '--order longest-first would have taken about 40.0s in place of 1m00s' \
		'below the 40.0s of long.' '4 threads, in the same order 50.0s' '1 thread, in the same order 1m20s' \
		'took long 1 40.0s a 1 10.0s'

	retime 2:0:10 2:10:20 2:20:30 2:30:40 1:0:40
	report
	assert_contains "$text" 'would not have saved 10%'
	retime 1:0:10 2:20:30 1:40:50 2:60:70 1:80:90
	report
	assert_contains "$text" 'Back to back, these tasks would have taken 30.0s, not 1m30s'
	assert_lacks "$text" longest-first

	partrun run -j 2 -e a,b,c -- true
	retime 1:0:30 2:0:10
	report
	assert_contains "$text" 'Even shares would have taken 20.0s at best, in place of 30.0s' 'Slowest shares' 'a,c 1 30.0s'
	retime 1:0:30 2:0:29
	report
	assert_contains "$text" 'The shares were even'
}

@test "a pipe's skew is that of its rows, as its processes all live equally long" {
	{ seq -f 'heavy,%g' 900 && seq -f '%g,light' 100; } | partrun pipe -j 2 --by 1 -- wc -l
	retime 1:0:30 2:0:30
	report
	assert_matches "$text" 'was dealt the most, 9[0-9]{2} of 1,000 rows: a skew of 1\.[89]'
}

@test "a run under way, interrupted and then resumed days later is shown as it stands, with its pause cut out" {
	make_job
	touch hold-b
	start partrun each -j 1 -e a,b,c -- ./job
	wait_until assert_states completed running scheduled
	report
	assert_contains "$text" 'Run 1: running' 'as it stood at' 'so far' 'under way' 'b running, '

	crash
	wait_until assert_no_survivor
	report
	assert_contains "$text" 'Run 1: interrupted' 'took at least' 'unknown 1' 'skipped 1'
	prints unknown marks

	rm hold-b
	local days=$((5 * 86400000 + 60000))
	sql "UPDATE runs SET started = started - $days;
		UPDATE tasks SET started = started - $days, ready = ready - $days, finished = finished - $days"
	partrun resume 1
	report
	assert_contains "$text" 'Run 1: success' 'resumed 1 time' 'stands for 5d00h in which no task ran' 'after a resume'
	assert_matches "$text" 'thread 0[0-9.ms]+ attempts'
}

@test "a run that is empty, done earlier or waiting says so" {
	partrun each -- true </dev/null
	report
	assert_contains "$text" 'Run 1: success' 'The run had no tasks.'

	partrun each --name n --once k -e a,b -- true
	partrun each --name n --once k -e a,b -- true
	report n
	assert_contains "$text" 'n, run 3: success' 'done earlier 2' 'every task was done earlier'
	assert_lacks "$text" 'times that'

	partrun submit --queue q -- bash -c 'await go'
	partrun submit --queue q -- true
	report 5
	assert_contains "$text" 'Run 5: waiting' 'waiting for its turn'
	touch go
	partrun wait --queue q
	report 5
	assert_contains "$text" 'Run 5: success' 'completed 1' 'thread 1, task 1, attempt 1'

	refuses 'there is no run 9' report 9
}

@test "the trend compares a run with the earlier ones of its name that did all the work" {
	local seconds
	for seconds in 10 30 20; do
		partrun each --name Load -e a -- true
		retime "1:0:$seconds"
	done
	run partrun each --name load -e a -- false
	partrun each --name other -e a -- true
	partrun each --name load -e a -- true
	retime 1:0:50
	report load
	assert_contains "$text" 'The median of 3 earlier runs that did all the work in one go is 20.0s' \
		'This one took 50.0s, 2.50 times that' '5 runs' 'failure'
	report 2
	assert_contains "$text" '3.00 times that' '2 runs'
	report other
	assert_lacks "$page" 'id=trend'
}

@test "a flow's critical path is its longest chain, not its slowest task" {
	cat >flow.txt <<-'END'
		id=extract shell=true
		id=slowest shell=true
		id=left predecessors=extract shell=true
		id=right predecessors=extract shell=true
		id=load predecessors=left,right shell=true
	END
	partrun flow -j 3 flow.txt
	retime 1:0:10 2:0:30 1:10:15 3:10:30 1:32:42
	report
	assert_contains "$text" 'The longest chain has 3 tasks and took 40.0s, of the 42.0s' 'No number of threads' \
		'extract 1 10.0s 0ms right 3 20.0s 0ms load 1 10.0s 2.0s'
	assert_equal "$(grep -c '^thread.*class=critical' report.html)" 3
}

@test "one failure among 100,000 tasks on 10,000 threads keeps its mark" {
	invent 100000 10000 "'e' || i" "iif(i = 54321, 'stalled', 'completed')"
	report
	assert_small
	assert_contains "$text" 'completed 99,999' 'stalled 1' 'threads used 10,000' '4251–4500' 'e54321 stalled, 1.0s'
	prints timeout marks
}

@test "the page stays under 2 MB when every text is long, and says what it leaves out" {
	local long="replace(printf('%.150c', 'x'), 'x', '<&ab')"
	invent 40000 100 "i || substr($long, 1, 130)" "iif(i % 7, 'failed', 'execution_timeout')"
	sql "UPDATE tasks SET finished = started + 40000 WHERE task BETWEEN 1 AND 1000;
		INSERT INTO message SELECT 1, task, thread_id, severity, task % 1000 || $long, 1 FROM tasks,
			(SELECT 'info' AS severity UNION SELECT 'warning' UNION SELECT 'error') WHERE task BETWEEN 1 AND 5000;
		INSERT INTO counters SELECT 1, task, 1, task || $long, 0.5 FROM tasks WHERE task BETWEEN 1 AND 500"
	report
	assert_small
	assert_contains "$text" 'Not listed here: 34,268 failed' 'Not listed here: 5,712 execution_timeout' \
		'901 more messages of severity error' \
		'900 more messages of severity info' 'and 400 more'
}
