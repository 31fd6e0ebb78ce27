# shellcheck shell=bash disable=SC2034,SC2154
# partrun http: a slow service with thousands of requests in flight, and a fast one.

peers=(curl hey nginx-light python3)

# shellcheck source=../../tests/servers/nginx.bash
source "$benchmarks/../../tests/servers/nginx.bash"

# serve READY_FILE COMMAND...: starts a server, which ends with the case.
serve() {
	unset {http,all}_proxy {HTTP,ALL}_PROXY
	ulimit -Sn "$(ulimit -Hn)"
	setpriv --pdeathsig TERM "${@:2}" &
	until [[ -s $1 ]]; do
		kill -0 $! || die "$current_case: the server did not start"
		sleep 0.02
	done
}

# curl takes no more than 300 at once, whatever it is asked for.
curl_command() {
	echo "curl --silent --fail --parallel --parallel-immediate --parallel-max $1 $2"
}

case_slow() {
	local count jobs url rounds=3
	count=$(size 30000)
	jobs=$(size 5000)
	gcc "${helper_c_flags[@]}" -o http_server "$benchmarks/../../tests/servers/http_server.c"
	serve port ./http_server port
	url=http://127.0.0.1:$(<port)
	race 1 partrun "partrun http -j $jobs --range 1..$count $url/{}?delay=100" \
		curl "$(curl_command "$jobs" "$url/[1-$count]?delay=100")" \
		hey "hey -n $count -c $jobs $url/1?delay=100" \
		libcurl "libcurl_floor 2 $jobs $count $url/1?delay=100"
	expect_recorded "$runs_made" "$count"
	compare_time "$count x 100 ms, $jobs at once" partrun curl '<= 1/3'
	compare_time "$count x 100 ms, $jobs at once" partrun hey '<= 1/1.4'
	compare_time "$count x 100 ms, $jobs at once" partrun libcurl -
}

case_fast() {
	local count port jobs
	count=$(size 50000)
	port=$(free_ports 1)
	nginx_config "$PWD" <<<"server { listen 127.0.0.1:$port; return 200 \"\$uri\n\"; }"
	serve nginx.pid /usr/sbin/nginx -e "$PWD/error.log" -c "$PWD/nginx.conf"
	for jobs in 16 100; do
		race 1 partrun "partrun http -j $jobs --range 1..$count http://127.0.0.1:$port/{}" \
			curl "$(curl_command "$jobs" "http://127.0.0.1:$port/[1-$count]")" \
			libcurl "libcurl_floor 2 $jobs $count http://127.0.0.1:$port/1"
		compare_time "$count x nginx, $jobs at once" partrun curl '<= 1/1.5'
		compare_time "$count x nginx, $jobs at once" partrun libcurl -
	done
	expect_recorded $((2 * runs_made)) "$count"
}
