#!/usr/bin/env bats
# logs --follow and --output.

load helpers
load support/background

@test "--follow shows a job's output and errors as they come, each once, and ends with it" {
	hold a --queue q
	partrun submit --queue q --shell 'printf one; echo first >&2; await go; echo " two"; echo second >&2; exit 1'
	start partrun logs --follow 2
	rm hold-a
	wait_until grep -q one "$stdout_file"
	wait_until grep -q first "$stdout_file"
	touch go
	wait_for_exit
	assert_status 0
	assert_equal "$(grep -v '^==>' <<<"$output" | grep -oE 'one|two|first|second' | sort | paste -sd ' ')" \
		'first one second two'
}

@test "--output is byte for byte and whole, past the log's limit, followed or not" {
	head -c 3000000 /dev/urandom >data
	partrun submit --log-limit 1k --shell 'cat data; await go; cat data'
	start partrun logs --follow --output
	wait_until cmp data "$stdout_file"
	touch go
	wait "$pid"
	cat data data | cmp - "$stdout_file"
	partrun logs --output | cmp - "$stdout_file"
}

@test "--follow shows one task of a run in the foreground" {
	start partrun each -j 2 -e a,b --shell 'echo "early $1" >&2; await go; echo "late $1" >&2'
	wait_until assert_states running running
	start partrun logs --follow --task 2
	wait_until grep -q 'early b' "$stdout_file"
	touch go
	wait_for_exit
	assert_output '==> task 2, thread 2, attempt 1, stderr: b' 'early b' 'late b'
}

@test "--follow ends when its reader has gone, or main has died" {
	hold a
	partrun logs --follow --output | head -n 1 >first
	assert_file first 'did a'
	start partrun logs --follow
	wait_until grep -q 'did a' "$stdout_file"
	kill -KILL "$(own_processes 'partrun submit')"
	wait_for_exit
	assert_status 0
	prints interrupted outcomes
}

@test "a job's output is a record in JSON, and cannot drive a terminal" {
	partrun wait "$(partrun submit -- printf 'a\033[2Jb\n')"
	assert_equal "$(partrun logs --json | jq -r '.[] | select(.stream == "stdout").text')" $'a\033[2Jb'
	run -0 script -qec 'partrun logs --output' /dev/null </dev/null
	assert_contains "$output" '[2Jb'
	assert_lacks "$output" $'\033'
}
