#!/usr/bin/env bats
# TM1 processes that are stopped, and servers and networks that fail.

load helpers
load support/tm1

LOAD=(--instance finance --process Load -p 'pRegion={}')
RETRY=(--retries 2 --retry-delay 1ms)

setup() {
	common_setup
	start_tm1 '{processes: {Load: {parameters: {pRegion: "String"}}}}'
}

# set_faults FAULT...: each is the inside of a jq object. Forgets all that came before.
set_faults() {
	forget_tm1_events
	change_tm1 ".faults = [$(printf '{%s},' "$@") empty] | .faults[].round = \"$((++round)) $BASHPID\""
}

@test "three tasks that time out together are each cancelled on the server" {
	touch hold-Load
	run partrun each "${LOAD[@]}" --initiation-timeout 20s --timeout 200ms -e A,B,C
	assert_status 124
	assert_states execution_timeout execution_timeout execution_timeout
	assert_equal "$(tm1_events cancelled .parameters.pRegion | sort | paste -sd ' ')" 'A B C'
}

@test "a signal cancels what runs and logs out, and resume runs just that" {
	touch hold-B
	start partrun each "${LOAD[@]}" -j 1 --name load -e A,B,C
	wait_until assert_tm1_count start 2
	set_faults 'on: "cancel", do: 503'
	kill -TERM "$pid"
	wait_for_exit
	assert_status 143
	assert_states completed cancelled cancelled
	prints 'cancelled closed' jq -rs 'map(.event | select(. == "cancelled" or . == "closed")) | join(" ")' "$TM1_RECORD"
	rm hold-B
	partrun resume load
	assert_equal "$(tm1_events end .parameters.pRegion | paste -sd ' ')" 'B C'
}

@test "a cancel that is not confirmed within the grace leaves the task unknown" {
	touch hold-Load
	set_faults 'on: "cancel", do: "hang"'
	run partrun each "${LOAD[@]}" "${RETRY[@]}" --initiation-timeout 20s --timeout 50ms --grace 1s -e A
	assert_states unknown
	assert_contains "$output" 'timed out in execution' 'may still be running: the server did not confirm the cancel'
	assert_tm1_count start 1
}

@test "a poll that hangs does not hold up the cancel" {
	touch hold-Load
	set_faults 'on: "poll", do: "hang", times: 99'
	run partrun each "${LOAD[@]}" --initiation-timeout 20s --timeout 50ms --grace 3s -e A
	assert_tm1_count cancelled 1
}

@test "a cancel that may only have discarded a result leaves the task unknown" {
	set_faults 'on: "poll", do: 502, times: 1000'
	run partrun each "${LOAD[@]}" "${RETRY[@]}" --initiation-timeout 20s --timeout 200ms -e A
	assert_states unknown
	assert_tm1_count start 1
	assert_tm1_count cancel 1
}

@test "an {env:NAME} that the server quotes is kept out of the messages" {
	export TOKEN=hunter2-token
	change_tm1 '.processes.Load += {status: "Aborted", log: "no such region: hunter2-token"}'
	run -1 partrun each --instance finance --process Load -p 'pRegion={}{env:TOKEN}' -e A
	assert_contains "$output" 'no such region: [withheld]'
	run -1 grep -rla hunter2 "$PARTRUN_STATE"
}

@test "a process that ended unseen just before it was stopped is not run again" {
	touch hold-A
	start partrun each "${LOAD[@]}" --name load --grace 30s -e A
	wait_until grep -q poll "$TM1_RECORD"
	kill -STOP "$pid"
	rm hold-A
	wait_until assert_tm1_count end 1
	kill -TERM "$pid"
	kill -CONT "$pid"
	wait_for_exit
	run partrun resume load
	assert_tm1_count start 1
}

@test "a poll that fails is tried again, and the process runs once" {
	set_faults 'on: "poll", do: "drop", times: 3' 'on: "poll", do: 502' 'on: "poll", do: "page"' 'on: "poll", do: "expire"'
	partrun each "${LOAD[@]}" "${RETRY[@]}" -e A
	assert_tm1_count start 1
	assert_tm1_count login 2
}

@test "a process whose answer is lost is unknown, and only --safe-retry sends it again" {
	local fault
	for fault in 'on: "execute", do: "drop-after"' 'on: "execute", do: "502-after"' 'on: "poll", do: 404'; do
		set_faults "$fault"
		run partrun each "${LOAD[@]}" "${RETRY[@]}" --name load --once "key $round" -e A
		assert_status 1
		assert_states unknown
		assert_contains "$output" 'the process Load may have run'
		assert_tm1_count start 1
	done
	run partrun resume load
	assert_status 1
	run partrun each "${LOAD[@]}" --name load --once "key $round" -e A,B
	assert_status 1
	assert_states unknown completed
	assert_tm1_count start 2
	partrun resume --safe-retry load
	assert_equal "$(tm1_events start .parameters.pRegion | paste -sd ' ')" 'A B A'

	set_faults 'on: "execute", do: "drop-after"'
	partrun each "${LOAD[@]}" "${RETRY[@]}" --safe-retry -e A
	assert_tm1_count start 2
}

@test "after a crash, resume leaves alone what was sent, and runs the rest" {
	touch hold-A
	start partrun each "${LOAD[@]}" -j 1 --name load -e A,B
	wait_until assert_tm1_count start 1
	kill -KILL "$pid"
	wait_for_exit 2>/dev/null
	run partrun resume load
	assert_status 1
	assert_states unknown completed
	assert_tm1_count start 2
}

@test "a request that was turned away is retried only if that can help" {
	set_faults 'on: "execute", do: 429'
	partrun each "${LOAD[@]}" "${RETRY[@]}" -e A
	set_faults 'on: "execute", do: 403'
	run partrun each "${LOAD[@]}" "${RETRY[@]}" -e A
	assert_states failed
	assert_contains "$output" 'answered with status 403'
	assert_tm1_count execute 1
}

@test "an expired session is replaced once for all that wait" {
	touch hold-Load
	start partrun each "${LOAD[@]}" -j 8 --range 1..8
	wait_until assert_tm1_count start 8
	set_faults 'on: "poll", do: "expire"'
	rm hold-Load
	wait_for_exit
	assert_status 0
	assert_tm1_count login 1
	assert_tm1_count start 0

	set_faults 'on: "execute", do: "expire"'
	partrun each "${LOAD[@]}" -j 8 --range 1..8
	assert_tm1_count login 2
	assert_tm1_count start 8
}

@test "credentials that were refused are not offered again" {
	set_faults 'on: "execute", do: "expire"' 'on: "login", do: 401, after: 1, times: 99'
	run partrun each "${LOAD[@]}" "${RETRY[@]}" -j 1 -e A,B,C
	assert_states failed failed failed
	assert_contains "$output" 'refused the credentials of'
	assert_tm1_count login 2
}

second_login_hangs() {
	set_faults 'on: "execute", do: "expire"' 'on: "login", do: "hang", after: 1'
	run partrun each "${LOAD[@]}" --initiation-timeout "$limit" -j 1 -e A,B
	assert_status 124
	assert_states initiation_timeout completed
	assert_tm1_count start 1
}

@test "a log-in that hangs is given up, before the run and within it" {
	set_faults 'on: "login", do: "hang"'
	run partrun each "${LOAD[@]}" --initiation-timeout 200ms -e A
	assert_status 1
	assert_contains "$output" 'the TM1 instance finance: the log-in timed out after 200ms'
	with_short_limit second_login_hangs
}

@test "a list that does not come starts nothing, and a log or log-out that fails changes no result" {
	change_tm1 '.dimensions.Region.leaves = ["A"] | .processes.Load.log = "a remark"'
	local fault
	for fault in 'on: "login", do: "page"' 'on: "list", do: "page"' 'on: "list", do: 502' 'on: "describe", do: 500'; do
		set_faults "$fault"
		run partrun each "${LOAD[@]}" -d Region --from-tm1
		assert_status 1
		assert_contains "$output" 'the TM1 instance finance answered with status'
		assert_tm1_count start 0
	done
	set_faults 'on: "log", do: 500' 'on: "logout", do: "drop"'
	partrun each "${LOAD[@]}" -e A
	assert_contains "$(response .messages)" 'it could not be read'
}
