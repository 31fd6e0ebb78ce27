# shellcheck shell=bash disable=SC2034
# Servers for tests of requests: tests/servers/http_server.c, whose header lists its faults, and nginx.

# shellcheck source=../../servers/nginx.bash
source "$ROOT/tests/servers/nginx.bash"

forget_proxies() {
	unset {http,https,all,no}_proxy {HTTP,HTTPS,ALL,NO}_PROXY
}

# start_server [NAME]: sets $NAME, by default $server, to the URL of a new one.
start_server() {
	local program=$BATS_FILE_TMPDIR/http_server name=${1:-server} port_file
	port_file=$BATS_TEST_TMPDIR/$name.port
	[[ -x $program ]] || gcc -D_GNU_SOURCE -o "$program" "$ROOT/tests/servers/http_server.c"
	forget_proxies
	as_helper "$program" "$port_file" "$BATS_TEST_TMPDIR/$name.log" &
	wait_until test -s "$port_file"
	printf -v "$name" 'http://127.0.0.1:%s' "$(<"$port_file")"
}

# sent ELEMENT ARGUMENT...: the request as the server got it, without CRs.
sent() {
	printf '%s\0' "$1" | partrun http -0 "${@:2}" | tr -d '\r'
}

# arrivals [FIELDS]: the log of $server, a line for each request: by default its method and target.
arrivals() {
	cut -d ' ' -f "${1:-3,4}" "$BATS_TEST_TMPDIR/server.log"
}

arrival_count() {
	arrivals | wc -l
}

# has_arrivals N: at least so many have come.
has_arrivals() {
	(($(arrival_count) >= $1))
}

# make_certificate NAME: NAME.pem and NAME.key, self-signed for 127.0.0.1.
make_certificate() {
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj "/CN=$1" \
		-addext subjectAltName=IP:127.0.0.1 -keyout "$1.key" -out "$1.pem" 2>/dev/null
}

# start_nginx: serves standard input, the inside of a server block, at $plain, at $tls with HTTP/1.1 and at $h2
# with HTTP/2. Their certificate is server.pem in the current folder.
start_nginx() {
	local folder=$BATS_TEST_TMPDIR/nginx inside ports
	inside=$(cat)
	mkdir "$folder"
	make_certificate server
	forget_proxies
	read -ra ports < <(free_ports 3)
	plain=http://127.0.0.1:${ports[0]} tls=https://127.0.0.1:${ports[1]} h2=https://127.0.0.1:${ports[2]}
	nginx_config "$folder" <<-END
		server {
			listen 127.0.0.1:${ports[0]};
			listen 127.0.0.1:${ports[1]} ssl;
			listen 127.0.0.1:${ports[2]} ssl http2;
			ssl_certificate $PWD/server.pem;
			ssl_certificate_key $PWD/server.key;
			root $PWD;
			$inside
		}
	END
	as_helper /usr/sbin/nginx -e "$folder/error.log" -c "$folder/nginx.conf" &
	wait_until test -s "$folder/nginx.pid"
}

# start_tunnel [CERTIFICATE KEY]: sets $tunnel to the URL of tests/servers/tunnel.py, which logs to tunnel.log.
start_tunnel() {
	as_helper python3 -B "$ROOT/tests/servers/tunnel.py" tunnel.port tunnel.log "$@" &
	wait_until test -s tunnel.port
	tunnel=http${1:+s}://127.0.0.1:$(<tunnel.port)
}
