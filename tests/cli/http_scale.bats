#!/usr/bin/env bats
# partrun http with many requests, large bodies and tight limits.

export TEST_TIME_LIMIT=240

load helpers
load support/http

setup() {
	common_setup
	start_server
}

@test "10,000 requests are open at once, and all succeed" {
	(($(ulimit -Hn) > 10600)) || skip "this needs more descriptors than the hard limit allows"
	ulimit -Sn 1024
	partrun http -j 10000 --range 1..10000 "$server/{}?gather=10000" >out
	seq 10000 | cmp - out
	prints '["success",{"completed":10000}]' response '[.outcome, .tasks]'
}

@test "a thousand requests at once find their host by name, and one that is missing fails alone" {
	need_namespaces
	echo '127.0.0.1 api.test' >hosts
	echo 'hosts: files' >nsswitch.conf
	unshare -rm sh -c 'mount --bind hosts /etc/hosts && mount --bind nsswitch.conf /etc/nsswitch.conf && exec "$@"' - \
		partrun http -j 1000 --jsonl '{}' >out 2>errors < <(
		seq -f "${server/127.0.0.1/api.test}/%.0f?gather=1000" 1000
		echo "${server/127.0.0.1/missing.test}"
	) || true
	prints 1000 grep -c '"status":200' out
	prints "the host's name was not found" jq -r '.error // empty' out
}

@test "a low descriptor limit only lowers the concurrency" {
	start_server other
	local limit
	seq 300 | sed "1~2s|.*|$server/&?delay=1|; 2~2s|.*|$other/&?delay=1|" >urls
	for limit in 48 128; do
		run -0 --separate-stderr prlimit "--nofile=$limit" partrun http -j 300 -f urls '{}'
		assert_output {1..300}
	done
}

@test "descriptors that run out unforeseen lower it too" {
	# shellcheck disable=SC2016
	run -0 --separate-stderr bash -c 'ulimit -n 200; for fd in {20..170}; do eval "exec $fd</dev/null"; done; exec "$@"' - \
		partrun http -j 100 --range 1..300 "$server/{}?delay=5"
	assert_output {1..300}
	assert_contains "$stderr" 'fewer tasks at once' 'Too many open files'
}

@test "through 429s, 503s, cut bodies, a KILL and a rerun under --once, each of 20,000 ids has one record" {
	local job=(partrun http --name backfill --once key --jsonl -j 200 --retries 2 --retry-delay 1ms --range 1..20000
		"$server/{}?fault=mixed&first=1")
	mkfifo unread
	exec 5<>unread
	# Its output is not read, so it cannot end before it is killed.
	start sh -c 'exec "$@" >unread' - "${job[@]}"
	wait_until eval '(($(sql "SELECT count(*) FROM status WHERE state = '"'completed'"'") > 500))'
	kill -KILL "$pid"
	wait_for_exit 2>/dev/null
	exec 5>&-

	"${job[@]}" >records
	jq -r 'select(.status == 200 and .body == .element + "\n") | .element' records >ids
	seq 20000 | cmp - ids
	prints 20000 eval 'wc -l <records'
	prints true response '.tasks.skipped >= 500 and .tasks.skipped + .tasks.completed == 20000'
}

@test "large bodies take bounded memory, also while nobody reads them" {
	mkfifo unread
	exec 5<>unread
	start sh -c 'exec "$@" >unread' - partrun http -e 1,2,3 "$server/{}?size=100000000" 5>&-
	prints 299000000 eval 'head -c 299000000 <&5 | wc -c'
	[[ ${SANITIZER_REPORTS-} ]] || (($(peak_kb) < 80000))
	prints 1000000 eval 'head -c 1000000 <&5 | wc -c'
	wait_for_exit
	assert_status 0
}

@test "a reader that has gone ends the run quietly" {
	run --separate-stderr bash -c 'partrun http --range 1..5000 "$1/{}?size=1000" | head -c 1; echo " ${PIPESTATUS[0]}"' - "$server"
	assert_output 'x 141'
	assert_equal "$stderr" ''
}
