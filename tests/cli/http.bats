#!/usr/bin/env bats
# partrun http: what is sent, what is printed, and how many go at once.

load helpers
load support/http

setup() {
	common_setup
	start_server
}

@test "20 requests are open at once, and print in the order of the input although they end in reverse" {
	run partrun http -j 20 --range 1..20 "$server/{}?gather=20"
	assert_status 0
	assert_output {1..20}
	assert_equal "$(response '[.tasks, .statuses, (.latency_ms | keys)]')" \
		'[{"completed":20},{"200":20},["max","p50","p90","p99"]]'
}

@test "--no-keep-order prints each answer as it comes" {
	printf '%s\n' "$server/slow?gather=2" "$server/quick" >urls
	start partrun http --no-keep-order -f urls '{}'
	wait_until grep -q quick "$stdout_file"
	partrun http -e release "$server/{}?gather=2" >/dev/null
	wait_for_exit
	assert_output quick slow
}

@test "16 are open at once by default, and their connections are used again" {
	partrun http --range 1..160 "$server/{}?gather=16" >out
	seq 160 | cmp - out
	prints 16 eval 'arrivals 2 | sort -u | wc -l'
}

@test "requests start before their list ends" {
	mkfifo list
	exec 5<>list
	start partrun http "$server/{}" <list 5>&-
	echo first >&5
	wait_until grep -q first "$stdout_file"
	exec 5>&-
	wait_for_exit
	assert_status 0
}

@test "an element stays one value in a URL, a header and a JSON body" {
	local element=$'a/b?c#d e"\\\r\nX-Evil: 1&é' request
	request=$(sent "$element" -H 'X-Id: {}' --body '{"id": "{}", "bare": {element}}' "$server/{}/x?echo&q={}")
	local encoded='a%2Fb%3Fc%23d%20e%22%5C%0D%0AX-Evil%3A%201%26%C3%A9'
	assert_contains "$request" "POST /$encoded/x?echo&q=$encoded HTTP/1.1" \
		$'\nX-Id: a/b?c#d e"\\%0D%0AX-Evil: 1&é\n' 'Content-Type: application/json'
	assert_lacks "$request" $'\nX-Evil'
	tail -n 1 <<<"$request" | jq -e --arg element "$element" '. == {id: $element, bare: $element}'
}

@test "an element cannot lead out of the URL's path, and fails alone" {
	run --separate-stderr partrun http "$server/items/{}/name" <<<$'a\n..\nb'
	assert_status 1
	assert_output items/a/name items/b/name
	assert_contains "$stderr" '".." would lead to another path'
	prints 2 arrival_count
}

@test "an empty value cannot turn an item's URL into its collection's" {
	printf '%s\n' name,Id a,1 b, >table.csv
	local rest
	for rest in '' /parts '?force=1'; do
		refuses '{Id} is empty' http -d name -f table.csv -X DELETE "$server/items/{Id}$rest"
	done
	prints 0 arrival_count
	prints $'items/a1\nitems/b' partrun http -d name -f table.csv "$server/items/{name}{Id}?next=/{Id}"
}

@test "the method, the headers and a URL typed with spaces go out as meant" {
	local request
	request=$(sent 1 -X put -H 'X-Empty:' -H 'User-Agent: mine' "$server/é {}?echo&filter=a eq 1")
	assert_contains "$request" 'PUT /%C3%A9%201?echo&filter=a%20eq%201 HTTP' $'\nX-Empty:\n' 'Content-Length: 0' \
		'User-Agent: mine'
	assert_lacks "$request" Content-Type
	assert_contains "$(sent 1 -X DELETE "$server/{}?echo")" 'DELETE /1'
	prints '{"element":"1","status":200,"body":""}' sent 1 -X HEAD --jsonl "$server/{}"
}

@test "a failed answer's body goes to the log, or with --jsonl into its record" {
	printf '%s\n' "$server/a" "$server/b?status=404" "$server/c?fault=cut" "$server/d?raw=binary" ftp://x >urls
	printf 'HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\n\xff\0\1' >binary
	run --separate-stderr partrun http --jsonl -f urls '{}' < /dev/null
	assert_status 2
	assert_contains "$stderr" 'http:// or https://'

	run --separate-stderr partrun http --jsonl '{}' <urls
	assert_status 1
	prints "$(<urls)" jq -r .element <<<"$output"
	output=$(jq -c 'del(.element)' <<<"$output")
	assert_output '{"status":200,"body":"a\n"}' '{"status":404,"error":"HTTP 404 Not Found","body":"b\n"}' \
		'{"status":null,"error":"HTTP 200, but the answer was cut off","body":"c\n"}' \
		'{"status":200,"body":null,"body_base64":"/wAB"}' \
		'{"status":null,"error":"the URL does not begin with http:// or https://","body":""}'

	run --separate-stderr partrun http '{}' < <(head -n 3 urls)
	assert_output a
	assert_contains "$(partrun logs --task 2)" b
}

@test "--ok-status says what counts as success" {
	run --separate-stderr partrun http --ok-status 2xx,404 -e 204,404,410 "$server/{}?status={}&size=0"
	assert_status 1
	assert_states completed completed failed
	prints '{"204":1,"404":1,"410":1}' response .statuses
}

@test "a thousand equal errors fold into one message that names some elements" {
	run --separate-stderr partrun http --range 1001..2000 "$server/{}?status=404"
	assert_status 1
	prints '[["HTTP 404 Not Found",1000]]' response '[.messages[] | [.text, .count]]'
	assert_contains "$stderr" 1001
	(($(wc -l <<<"$stderr") < 40))
}

@test "--output-file gets only whole, good answers" {
	printf '%s\n' name,fault,status a,none,200 b,cut,200 c,none,500 >table.csv
	run partrun http -d name -f table.csv --output-file 'out/{}' "$server/{}?fault={fault}&status={status}"
	prints a ls -A out
}

@test "--rate spaces the requests, and waiting for a turn is no timeout" {
	local began=$EPOCHREALTIME
	partrun http --rate 20/s -j 9 --range 1..9 "$server/{}" >out
	seq 9 | cmp - out
	awk -v began="$began" -v now="$EPOCHREALTIME" 'BEGIN { exit now - began < 0.39 }'

	run partrun http --rate 1/h --deadline 1s --initiation-timeout 900ms --range 1..2 "$server/{}"
	assert_status 124
	prints cancelled sql 'SELECT state FROM status WHERE run_id = 2 AND task = 2'
}

@test "the usual variables name a proxy, and those hosts that need none" {
	start_server proxy
	local request
	request=$(http_proxy=$proxy sent 1 "$server/{}?echo")
	assert_contains "$request" "GET $server/1?echo HTTP/1.1"
	prints 0 arrival_count
	http_proxy=$proxy no_proxy=127.0.0.1 prints 1 sent 1 "$server/{}"
}

@test "bad requests are refused before any is sent" {
	refuses 'http:// or https://' http -e 1 'file:///etc/{}'
	refuses 'NAME: VALUE' http -e 1 -H nonsense "$server/{}"
	refuses 'not a method' http -e 1 -X 'GET /' "$server/{}"
	refuses missing.json http -e 1 --body @missing.json "$server/{}"
	refuses '{elemnt}' http -e 1 "$server/{elemnt}"
	refuses missing.pem http -e 1 --cacert missing.pem "$server/{}"
	refuses 'holds no CERTIFICATE' http -e 1 --cert "$BATS_TEST_FILENAME" "$server/{}"
	prints 0 arrival_count
}

@test "verbs that make no request do not load libcurl" {
	partrun each -e 1 --shell 'cat /proc/"$(ps -o ppid= -p $PPID | tr -d " ")"/maps' >maps
	grep -q "$BUILD/partrun\$" maps
	run ! grep libcurl maps
}
