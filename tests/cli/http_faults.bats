#!/usr/bin/env bats
# partrun http against servers that fail: what is sent again, when, and what never is.

load helpers
load support/http

setup() {
	common_setup
	start_server
}

# each_query QUERY... -- ARGUMENT...: runs `http` on one URL for each query, whose paths are /1, /2 and so on.
each_query() {
	local count=0
	while [[ $1 != -- ]]; do
		echo "$server/$((++count))?$1"
		shift
	done >urls
	run --separate-stderr partrun http -f urls "${@:2}" '{}'
}

# How often each path has arrived, in order.
arrivals_by_path() {
	arrivals 4 | sort -t / -k 2n | uniq -c | awk '{ print $1 }' | paste -sd ' '
}

@test "--retries covers 408, 429, 5xx and broken connections, and no other status" {
	each_query first=1\&{status={408,429,500,502,503},fault={drop,cut},status={400,404}} -- --retries 2 --retry-delay 1ms
	assert_status 1
	assert_output {1..7}
	prints '2 2 2 2 2 2 2 1 1' arrivals_by_path
}

@test "--retry-on names the statuses to retry" {
	each_query first=1\&status={404,503} -- --retries 1 --retry-delay 1ms --retry-on 404
	assert_states completed failed
}

@test "a refused connection fails with its cause, and even a POST is then tried again" {
	run --separate-stderr partrun http -X POST --retries 1 --retry-delay 1ms -e 1 "http://localhost:$(free_ports 1)/{}"
	assert_status 1
	assert_contains "$stderr" 'could not connect: Connection refused'
	prints failed:2 task_column "state || ':' || attempt"
}

@test "a proxy that is not there is named, but only by requests that go through it" {
	local ports
	read -ra ports < <(free_ports 2)
	export http_proxy=http://127.0.0.1:${ports[0]}
	run -1 partrun http -e 1 "$server/{}"
	assert_contains "$output" 'could not connect to the proxy: Connection refused'
	no_proxy=127.0.0.1 run -1 partrun http -e 1 "http://127.0.0.1:${ports[1]}/{}"
	assert_contains "$output" 'could not connect: Connection refused'
}

@test "a cut-off body is a failure, however it is framed or packed" {
	local ok=$'HTTP/1.1 200 OK\r\n' gzip=$'Content-Encoding: gzip\r\n'
	seq 5000 | gzip >packed
	printf '%sTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n' "$ok" >chunked
	printf '%sContent-Le' "$ok" >cut-head
	{ printf '%s\r\n' "$ok$gzip" && head -c 3000 packed; } >until-close
	{ printf '%sContent-Length: 3000\r\n\r\n' "$ok$gzip" && head -c 3000 packed; } >framed
	{ printf '%s\r\n' "$ok$gzip" && head -c -8 packed && printf 12345678; } >damaged
	echo 'SSH-2.0' >not-http
	{ printf '%s\r\n' "$ok$gzip" && cat packed packed; } >whole
	each_query fault=cut raw={chunked,cut-head,until-close,framed,damaged,not-http,whole} --
	assert_states failed failed failed failed failed failed failed completed
	assert_output {1..5000} {1..5000}
	assert_contains "$stderr" 'cut off' damaged
}

@test "a POST whose connection drops arrives once and is unknown, to a retry, resume and --once alike" {
	local job=(--name post --once key --retries 3 --retry-delay 1ms -j 1 --body 'id=1')
	# The first leaves a connection to reuse, which is when libcurl would send the second again.
	each_query delay=0 first=1\&fault=drop -- "${job[@]}"
	assert_status 1
	assert_states completed unknown
	prints 1 eval 'arrivals 2 | sort -u | wc -l'
	run -1 partrun resume post
	each_query delay=0 first=1\&fault=drop -- "${job[@]}"
	assert_status 1
	assert_contains "$stderr" --safe-retry
	prints '1 1' arrivals_by_path

	each_query delay=0 first=1\&fault=drop -- "${job[@]}" --safe-retry
	assert_status 0
	prints '1 2' arrivals_by_path
}

@test "a POST is sent again only if the server says that it did not take it on" {
	each_query first=1\&{status={408,429,503,500,502,504},fault=cut} -- -X PATCH --retries 1 --retry-delay 1ms
	assert_states completed completed completed failed unknown unknown unknown
	prints '2 2 2 1 1 1 1' arrivals_by_path
}

@test "a GET goes on when connection after connection dies as it is reused" {
	each_query {a..l}\&first={0,1}\&fault=drop -- -j 1
	assert_status 0
}

silent_server() {
	: >"$BATS_TEST_TMPDIR/server.log"
	each_query fault=hang -- --stall-timeout "$limit" --retries 1 --retry-delay 1ms
	assert_status 124
	prints stalled:2 task_column "state || ':' || attempt"
	each_query fault=hang -- --timeout "$limit" --retries 1 --retry-delay 1ms -X POST
	assert_status 124
	assert_states unknown
	prints 3 arrival_count
}

@test "a server that never answers runs into a limit, and a POST is then unknown" {
	with_short_limit silent_server
}

@test "a server that never finishes the handshake runs into the initiation timeout, and a POST was not sent" {
	run partrun http -X POST --initiation-timeout 200ms -e 1 "${server/http/https}/{}"
	assert_status 124
	assert_states initiation_timeout
}

@test "a stop reaches every request, on whichever CPU it runs" {
	start partrun http -j 40 -X POST --range 1..50 "$server/{}?fault=hang"
	wait_until has_arrivals 40
	kill -TERM "$pid"
	wait_for_exit
	prints '{"cancelled":10,"unknown":40}' response .tasks
}

@test "a POST that is under way when the run is stopped or killed is not sent again" {
	local signal
	for signal in TERM KILL; do
		printf '%s\n' "$server/$signal?first=1&fault=hang" "$server/later" >urls
		start partrun http --name "$signal" -j 1 -X POST -f urls '{}'
		wait_until eval "arrivals | grep $signal"
		kill "-$signal" "$pid"
		wait_for_exit 2>/dev/null
		run -1 --separate-stderr partrun resume "$signal"
		assert_output later
		prints 1 eval "arrivals | grep -c $signal"
	done
}

# The milliseconds from the first arrival to the second.
first_gap() {
	arrivals 1 | awk 'NR == 1 { first = $1 } NR == 2 { print $1 - first }'
}

@test "Retry-After pauses the whole origin: for its seconds, or a second if it is rubbish" {
	local value
	for value in 0.5:500 soon:1000; do
		: >"$BATS_TEST_TMPDIR/server.log"
		each_query "status=429&header=Retry-After:${value%:*}" delay=0 -- -j 1 --initiation-timeout off
		assert_states failed completed
		(($(first_gap) >= ${value#*:}))
	done
}

@test "Retry-After as a date goes by the server's own clock" {
	printf '%s\r\n' 'HTTP/1.1 503 Busy' 'Date: Sat, 01 Jan 2000 00:00:00 GMT' 'Connection: close' \
		'Retry-After: Sat, 01 Jan 2000 00:00:01 GMT' '' >busy
	each_query 'first=1&raw=busy' -- --retries 1 --retry-delay 1ms
	assert_status 0
	(($(first_gap) >= 1000))
}

@test "a huge Retry-After is cut short and holds up no other origin, no stop and no end" {
	start_server other
	local busy="$server/1?status=503&header=Retry-After:99999999999999999999"
	run -1 partrun http -e "$busy" '{}'
	assert_contains "$(response .messages)" 'cut to 5m'

	mkfifo list
	exec 5<>list
	start partrun http --jsonl --no-keep-order '{}' <list 5>&-
	echo "$busy" >&5
	wait_until grep -q 503 "$stdout_file"
	printf '%s\n' "$server/2" "$other/3" >&5
	wait_until grep -q 200 "$stdout_file"
	kill -TERM "$pid"
	wait_for_exit
	assert_states failed cancelled completed
	prints 2 arrival_count
}

# answer_with_head SIZE: a whole answer, with so many bytes before its body.
answer_with_head() {
	local start=$'HTTP/1.1 200 OK\r\nContent-Length: 3\r\n' line
	printf -v line 'X: %0995d\r' 0
	printf %s "$start"
	yes "$line" | head -n 200
	printf 'X: %0*d\r\n\r\nok\n' $(($1 - ${#start} - 200 * 1000 - 7)) 0
}

@test "an answer's headers have a limit, which is named" {
	answer_with_head $((256 * 1024)) >most
	answer_with_head $((256 * 1024 + 1)) >past
	printf 'HTTP/1.1 200 OK\r\nX: %0110000d\r\n\r\n' 0 >long-line
	each_query raw={most,past,long-line} --
	assert_states completed failed failed
	assert_contains "$stderr" 'headers are past the limit of 256 KiB'
	assert_lacks "$stderr" 'Out of memory'
}

@test "a compressed body is unpacked, or kept as it was asked for, or a failure" {
	local ok=$'HTTP/1.1 200 OK\r\n'
	printf '%sContent-Encoding: BR\r\n\r\npacked\n' "$ok" >brotli
	{ printf '%sTransfer-Encoding: gzip\r\n\r\n' "$ok" && echo plain | gzip; } >transfer
	each_query raw={brotli,transfer} --
	assert_states failed completed
	assert_output plain
	assert_contains "$stderr" 'compressed with br'
	each_query raw=brotli -- -H 'Accept-Encoding: br'
	assert_states completed
	assert_output packed
}

@test "a body that is compressed twice is a failure" {
	local ok=$'HTTP/1.1 200 OK\r\n'
	{ printf '%sContent-Encoding: br, gzip\r\n\r\n' "$ok" && echo packed | gzip; } >listed
	{ printf '%sContent-Encoding: gzip\r\nContent-Encoding: gzip\r\n\r\n' "$ok" && echo plain | gzip | gzip; } >repeated
	each_query raw={listed,repeated} --
	assert_states failed failed
	assert_contains "$stderr" 'compressed more than once'
}

@test "trailers are not kept as headers, however many come" {
	{
		printf 'HTTP/1.1 307 Elsewhere\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nok\n\r\n0\r\nLocation: /other\r\n'
		yes "$(printf 'X: %01000d\r' 0)" | head -n 1000
		printf '\r\n'
	} >trailers
	each_query raw=trailers -- --ok-status 307
	assert_output ok
	prints 1 arrival_count
}

@test "a POST whose URL and headers are too large fails unsent, and is not in doubt" {
	printf '%0600000d\n' 0 >list
	run -1 partrun http -f list -X POST -H 'X-Name: {}' --retries 1 "$server/{}"
	assert_contains "$output" 'the URL and the headers are past the limit of 256 KiB'
	prints failed:1 task_column "state || ':' || attempt"
	prints 0 arrival_count
}
