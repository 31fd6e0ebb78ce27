#!/usr/bin/env bats
# partrun http against a real server: TLS, HTTP/2 and compression.

load helpers
load support/http

setup() {
	common_setup
	make_certificate client
	start_nginx <<-END
		ssl_client_certificate $PWD/client.pem;
		ssl_verify_client optional;
		keepalive_requests 50;
		gzip on;
		gzip_types *;
		location /id/ { return 200 "\$uri\n"; }
		location /post/ { access_log $PWD/posts; return 200; }
		location /down/ { return 307 http://127.0.0.1:\$arg_port/id/there; }
		location /protocol { return 200 "\$server_protocol\n"; }
		location /connection { return 200 "\$connection\n"; }
		location /client { return 200 "\$ssl_client_s_dn\n"; }
		location /files/ { log_not_found off; access_log $PWD/sizes; }
	END
}

@test "a server's certificate is checked unless that is turned off" {
	run -1 partrun http --retries 3 -X POST -e 1 "$tls/id/{}"
	assert_contains "$output" "the server's certificate is not trusted"
	prints failed:1 task_column "state || ':' || attempt"
	run -1 partrun http --cacert client.pem -e 1 "$tls/id/{}"
	run -1 partrun http --cacert server.pem -e 1 "${tls/127.0.0.1/localhost}/id/{}"
	assert_contains "$output" localhost

	prints /id/1 partrun http --cacert server.pem -e 1 "$tls/id/{}"
	SSL_CERT_FILE=server.pem prints /id/1 partrun http -e 1 "$tls/id/{}"
	prints /id/1 partrun http --no-verify -e 1 "$tls/id/{}"
}

@test "a client certificate is presented, with its key beside it or within" {
	local get=(http --cacert server.pem -e client "$tls/{}")
	prints CN=client partrun "${get[@]}" --cert client.pem --key client.key
	cat client.pem client.key >both.pem
	prints CN=client partrun "${get[@]}" --cert both.pem
	refuses 'holds no PRIVATE KEY' "${get[@]}" --cert client.pem
	openssl pkey -in client.key -aes128 -passout pass:word -out locked.key
	refuses 'pass phrase' "${get[@]}" --cert client.pem --key locked.key
	run -1 partrun "${get[@]}" --cert client.pem --key server.key
	assert_contains "$output" 'the client certificate cannot be used'
}

@test "a body does not follow a redirect from https to http" {
	local job=(http --cacert server.pem -e 1 "$tls/down/{}?port=${plain##*:}")
	prints /id/there partrun "${job[@]}"
	run -1 partrun "${job[@]}" --body a=1
	assert_contains "$output" 'from https to http'
}

@test "HTTP/2 is used where it is offered, with many requests on one connection" {
	prints HTTP/1.1 partrun http --cacert server.pem -e protocol "$tls/{}"
	prints HTTP/2.0 partrun http --cacert server.pem -e protocol "$h2/{}"
	partrun http --cacert server.pem -j 8 --range 1..40 "$h2/connection/{}" >out
	prints 1 eval 'sort -u out | wc -l'
}

@test "no request is lost, doubled or in doubt when the server retires its connections" {
	local url
	for url in "$plain" "$tls" "$h2"; do
		partrun http --cacert server.pem -j 100 --range 1..1000 "$url/id/{}" >out
		seq -f /id/%.0f 1000 | cmp - out
	done
	partrun http --cacert server.pem -j 8 --body 'id={}' --range 1..500 "$h2/post/{}"
	wait_until prints 500 eval 'wc -l <posts'
	prints 500 eval 'cut -d " " -f 7 posts | sort -u | wc -l'
}

@test "answers travel compressed and are printed whole, whatever else a pasted header offers" {
	mkdir files
	seq 200000 >files/numbers
	local url
	for url in "$plain" "$h2"; do
		partrun http --cacert server.pem -H 'Accept-Encoding: gzip, deflate, br' -e numbers,numbers "$url/files/{}" >out
		cat files/numbers files/numbers | cmp - out
	done
	wait_until prints 4 eval "awk '\$10 < 600000' sizes | wc -l"
}

@test "https goes through a proxy's tunnel, and the proxy sees no header of the request" {
	start_tunnel
	export https_proxy=${tunnel/:\/\//://user:word@}
	local url
	for url in "$tls" "$h2"; do
		partrun http --cacert server.pem -j 20 --range 1..200 -H 'X-Tenant: ours' "$url/id/{}" >out
		seq -f /id/%.0f 200 | cmp - out
		assert_contains "$(<tunnel.log)" "CONNECT ${url#https://} " 'Proxy-Authorization: Basic'
	done
	assert_lacks "$(<tunnel.log)" X-Tenant
	run -1 partrun http -e 1 "$tls/id/{}"
	assert_contains "$output" 'certificate is not trusted'
}

@test "an https proxy's certificate is checked like a server's" {
	make_certificate proxy
	start_tunnel proxy.pem proxy.key
	export https_proxy=$tunnel
	cat proxy.pem server.pem >both.pem
	prints /id/1 partrun http --cacert both.pem -e 1 "$tls/id/{}"
	run -1 partrun http --cacert server.pem -e 1 "$tls/id/{}"
	assert_contains "$output" 'certificate is not trusted'
	prints /id/1 partrun http --no-verify -e 1 "$tls/id/{}"
}

@test "an https proxy does not add the system's certificates to those of --cacert" {
	local system=/etc/ssl/certs/ca-certificates.crt
	unshare -rm mount --bind server.pem "$system" || skip 'this needs user and mount namespaces'
	make_certificate proxy
	start_tunnel proxy.pem proxy.key
	https_proxy=$tunnel run -1 unshare -rm sh -c "mount --bind server.pem $system && exec \"\$@\"" sh \
		partrun http --cacert proxy.pem -e 1 "$tls/id/{}"
	assert_matches "$output" 'certificate is not trusted|TLS could not be set up'
	assert_contains "$(<tunnel.log)" CONNECT
}

@test "a proxy that opens no tunnel is named, and is asked again only if that can help" {
	start_tunnel
	export https_proxy=$tunnel
	local post=(http --cacert server.pem -X POST --retries 2 --retry-delay 1ms -e 1 "$tls/id/{}")
	echo 407 >refuse
	run -1 partrun "${post[@]}"
	assert_contains "$output" 'the proxy opened no tunnel: HTTP 407 Proxy Authentication Required'
	prints failed:1 task_column "state || ':' || attempt"
	echo 502 >refuse
	run -1 partrun "${post[@]}"
	prints failed:3 task_column "state || ':' || attempt"

	no_proxy=localhost run -1 partrun http -j 1 -e "$tls/,${tls/127.0.0.1/localhost}/" '{}'
	assert_contains "$output" 'no tunnel: HTTP 502' 'certificate is not trusted'
}
