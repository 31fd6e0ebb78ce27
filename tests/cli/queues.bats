#!/usr/bin/env bats
# Queues: their order and limit, `wait --queue`, and what they survive.

export TEST_TIME_LIMIT=180
load helpers
load support/background

# enqueue ELEMENT...: a job for each in the queue q.
enqueue() {
	local element
	for element; do
		partrun submit --queue q -- ./job "$element" >/dev/null
	done
}

@test "a queue runs one job at a time and in order, with one process for all that wait" {
	hold first --queue Q
	enqueue {1..20}
	partrun wait "$(partrun submit --queue other -- true)"
	wait_until prints 3 count_processes partrun
	assert_file ran first
	rm hold-first
	partrun wait --queue q
	assert_file ran first {1..20}
	prints 0 sql 'SELECT count(*) FROM run a JOIN run b ON b.id = a.id + 1 WHERE b.id < 22 AND b.started_at < a.finished_at'
	wait_until assert_no_survivor
}

@test "the job next in line neither starts early nor keeps a process while a long one runs" {
	hold first --queue q
	touch hold-second
	enqueue second third
	rm hold-first
	wait_until assert_file ran first second
	wait_until prints 3 count_processes partrun
	prints waiting response .outcome 3
	rm hold-second
	partrun wait --queue q
	assert_file ran first second third
}

@test "jobs with one environment share its file, which lasts until the last of them starts" {
	local token
	hold first --queue q
	for token in same same same other; do
		TOKEN=$token partrun submit --queue q --shell 'echo "$TOKEN" >>seen'
	done
	prints $'3\n3\n3\n1' stat -c %h "$PARTRUN_STATE"/*environment*
	partrun cancel 2
	rm hold-first
	partrun wait 3 4 5
	assert_file seen same same other
	run -1 grep -r TOKEN=same "$PARTRUN_STATE"
}

@test "no more jobs run than any of them allows with its -j, and none is overtaken" {
	touch hold-{a,b,c,d,e}
	for element in a b c; do partrun submit --queue q -j 2 -- ./job "$element"; done
	enqueue d
	partrun submit --queue q -j 9 -- ./job e
	wait_for_job a b
	prints waiting response .outcome 3
	rm hold-b
	wait_for_job c
	rm hold-a
	partrun wait 1
	assert_ran a b c
	rm hold-c
	wait_for_job d
	partrun wait "$(partrun submit --queue other -- true)"
	assert_ran d
	rm hold-d
	wait_for_job e
}

@test "a job that waits for another run does not hold up its queue" {
	hold a
	partrun submit --queue q --after 1 -- ./job b
	enqueue c
	partrun wait 3
	assert_ran a c
	rm hold-a
	partrun wait --queue q
	assert_ran b
}

@test "wait --queue tells each failure, until there are newer jobs to answer for" {
	touch fail-b
	enqueue a b c
	run -1 partrun wait --queue q
	assert_contains "$output" 'partrun resume 2'
	run -1 partrun wait --queue q
	enqueue d
	run -0 partrun wait --queue q --json
	assert_equal "$(jq .run <<<"$output")" 4
}

@test "wait --queue takes in jobs that come meanwhile, and those that keep deletes" {
	hold a --queue q
	start partrun wait --queue q
	for element in {1..8}; do partrun submit --queue q --keep '1 run' -- ./job "$element"; done
	partrun submit --queue q -- false
	rm hold-a
	wait_for_exit
	assert_status 1
	assert_contains "$stderr" 'partrun resume 10'
}

@test "a job that is cancelled while it waits never starts, also through the status table" {
	hold a --queue q
	enqueue b c d e
	partrun cancel 2
	sql "UPDATE status SET state = 'cancelled' WHERE run_id = 3"
	run -1 partrun wait 3
	sql "UPDATE status SET state = 'cancelled' WHERE run_id = 4"
	rm hold-a
	run -1 partrun wait --queue q
	prints 'success cancelled cancelled cancelled success' outcomes
	prints cancelled states 4
	assert_ran a e
	partrun resume 3
	assert_ran c
}

@test "cancelling the last job that waits ends the dispatcher" {
	hold a --queue q
	enqueue b
	wait_until prints 1 count_processes 'partrun --dispatcher'
	partrun cancel 2
	wait_until prints 0 count_processes 'partrun --dispatcher'
}

@test "a resume waits for room in its queue, ahead of the jobs that wait" {
	touch fail-a
	enqueue a
	run -1 partrun wait
	rm fail-a
	hold b --queue q
	enqueue c
	start partrun resume 1
	wait_until prints 3 sql 'SELECT count(*) FROM jobs'
	assert_ran a b
	rm hold-b
	wait_for_exit
	assert_status 0
	partrun wait --queue q
	assert_file ran a c
}

@test "a dead dispatcher is replaced by whoever submits, waits or ends" {
	hold a --queue q
	enqueue b
	kill_dispatcher
	enqueue c
	kill_dispatcher
	start partrun wait 1
	kill_dispatcher
	crash
	rm hold-a
	wait_until prints 'success success success' outcomes
}

@test "a killed job keeps its place until its task is gone" {
	partrun submit --queue q --grace 1m --shell 'trap "touch stopping" TERM; touch began; until await go; do :; done'
	wait_until test -e began
	enqueue b
	wait_until prints 1 count_processes 'partrun submit'
	kill -KILL "$(own_processes 'partrun submit')"
	wait_until test -e stopping
	wait_until prints 'interrupted open' outcomes
	partrun wait "$(partrun submit --queue other -- true)"
	assert_ran
	touch go
	partrun wait 2
}

@test "after a reboot wait --queue finishes the jobs that waited, and reports the interrupted" {
	hold a --queue q
	enqueue b c
	kill_dispatcher
	kill -KILL "$(own_processes 'partrun submit')"
	kill_marked_processes
	run -1 partrun wait --queue q
	assert_contains "$output" interrupted 'partrun resume 1'
	prints 'interrupted success success' outcomes
	assert_ran a b c
}

@test "the dispatcher ends when its state is deleted" {
	hold a --queue q
	enqueue b
	wait_until prints 1 count_processes 'partrun --dispatcher'
	rm -r "$PARTRUN_STATE" hold-a
	wait_until assert_no_survivor
	assert_ran a
}

@test "32 submitters and random kills lose no job, double none and keep the limit" {
	run -0 python3 -B "$ROOT/tests/faults/queues.py" --seed 1 --kills 10
	assert_equal "$(jq '.kills >= 10 and .jobs >= 32 and .resumed >= 3' <<<"$output")" true
	assert_no_survivor
}

@test "the queue harness notices a limit that is exceeded" {
	mkdir bin
	cat >bin/partrun <<-END
		#!/bin/bash
		[[ \$1 != submit ]] || set -- "\${@:1:6}" 4 "\${@:8}"
		exec "$BUILD/partrun" "\$@"
	END
	chmod +x bin/partrun
	PATH=$PWD/bin:$PATH run -1 python3 -B "$ROOT/tests/faults/queues.py" --jobs 4
	assert_contains "$output" 'exceeded the limit'
}
