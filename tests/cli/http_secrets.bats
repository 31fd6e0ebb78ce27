#!/usr/bin/env bats
# partrun http: where credentials and redirects may go.

load helpers
load support/http

setup() {
	common_setup
	start_server
}

# redirect STATUS URL: a URL on $server that leads there.
redirect() {
	echo "$server/from?status=$1&header=Location:$(jq -rn --arg url "$2" '$url | @uri')"
}

assert_never_told() {
	local verb
	for verb in status 'status --json' response 'response --json' logs history; do
		# shellcheck disable=SC2086
		assert_lacks "$(partrun $verb 2>&1)" hunter2 || return
	done
	run -1 grep -rla hunter2 "$PARTRUN_STATE"
}

@test "a token in a header, a URL, a parameter or the environment is sent, and is never stored or shown" {
	export TOKEN=hunter2-env
	local job=(http --name job --once key -e 1 -p word=hunter2-word -H 'Authorization: Bearer hunter2-bearer'
		-H 'X-Api-Key: hunter2-key' -H 'X-Env: {env:TOKEN}' -H 'Cookie: id={word}'
		"${server/\/\////me:hunter2-pass@}/{}?status=401&api_key=hunter2-query")
	run -1 partrun "${job[@]}"
	assert_lacks "$output" hunter2
	assert_contains "$(arrivals)" api_key=hunter2-query
	assert_never_told
	run -0 partrun "${job[@]}" --dry-run
	assert_lacks "$output" hunter2
	prints 1 arrival_count
}

@test "nor is one in a header named much like a plain one, in --params, or after a third slash" {
	partrun http -e 1 -H 'X-Orange-Api-Key: hunter2' -H 'X-Notif-Key: hunter2' "$server/{}"
	partrun http -e 1 --params "{\"base\": \"${server/\/\////me:hunter2@}\"}" '{base}/{}'
	partrun http -e 1 "${server/\/\/////me:hunter2@}/{}"
	assert_never_told
}

@test "a credential that a failed answer repeats is kept out of the log and the record" {
	local job=(http -e element-1 -H 'X-Id: {}' -H 'Authorization: Bearer hunter2-bearer'
		"$server/{}?echo&status=401&token=hunter2-query")
	run -1 partrun "${job[@]}"
	assert_contains "$(partrun logs)" 'token=[withheld] HTTP' 'Bearer [withheld]' 'X-Id: element-1'
	run -1 partrun "${job[@]}" --jsonl
	assert_lacks "$output" hunter2
	assert_never_told
}

@test "so is a URL's password, as its header spells it" {
	run -1 partrun http -e 1 "http://me:hunter2%21@${server#http://}/{}?echo&status=401"
	assert_contains "$(partrun logs)" 'Basic [withheld]'
	assert_lacks "$output" "$(printf 'me:hunter2!' | base64)"
}

@test "so is an {env:NAME}, wherever it stands and however it was escaped" {
	export TOKEN='hunter2 "<é>"' SHORT=HTTP
	local body
	for body in '{"a": "{env:TOKEN}"}' '<a>{env:TOKEN}</a>' 'just {env:TOKEN}'; do
		run -1 partrun http --jsonl -e 1 --body "$body" "$server/{env:TOKEN}/{}?echo&status=400&a={env:TOKEN}&b={env:SHORT}"
		assert_contains "$output" 'POST /[withheld]/1' 'a=[withheld]&b=HTTP'
		assert_lacks "$output" hunter2
	done
	assert_never_told
}

@test "only whole words make a query's name a credential's" {
	local name url="$server/a?first=1&status=503&postcode=1&keyword=2&author=3&design=4&country_code=5&passenger=6"
	run -1 --separate-stderr partrun http --jsonl -e "$url" '{}'
	prints "$url" jq -r .element <<<"$output"
	partrun resume 1
	for name in code apikey API_KEY xAPIKey accessToken accesstoken X-Amz-Signature sig user%5Bpass%5D oauth2; do
		assert_contains "$(partrun http --dry-run -e 1 "$server/{}?$name=hunter2")" "$name=[withheld]"
	done
}

# once_with VALUE ARGUMENT...: a run under the key $key, with VALUE in place of each VALUE in the arguments.
once_with() {
	local arguments=("${@:2}")
	TENANT=$1 SHOP_KEY=$1 partrun http --name job --once "$key" -e 7 "${arguments[@]//VALUE/$1}"
}

is_other_work() {
	key=$((key + 1))
	once_with one "$@"
	run -2 once_with two "$@"
}

is_same_work() {
	key=$((key + 1))
	once_with hunter2-old "$@"
	once_with hunter2-new "$@"
}

@test "--once tells requests apart by all but their passwords and tokens" {
	local key=0 host=${server#http://}
	is_other_work -H 'X-Tenant: VALUE' "$server/{}"
	is_other_work -H 'X-Tenant: {t}' -p t=VALUE "$server/{}"
	is_other_work -H 'Authorization: {t}' -p t=VALUE "$server/{t}/{}"
	is_other_work -H 'Authorization: {t}' --params '{"t": "x", "year": "VALUE"}' "$server/{year}/{}"
	is_other_work "$server/{}?country_code=VALUE"
	is_other_work "$server/{}?key=VALUE"
	is_other_work "$server/{}?pageToken=VALUE"
	is_other_work "http://VALUE:pw@$host/{}"
	is_other_work "$server/{env:TENANT}/{}"
	echo '{"tenant": "{env:TENANT}"}' >body.json
	is_other_work --body @body.json "$server/{}"
	is_same_work -H 'Authorization: Bearer {env:TENANT}' -H 'X-Shop: {env:SHOP_KEY}' "$server/{}"
	is_same_work -H 'Authorization: Bearer VALUE' -H 'Cookie: a=VALUE' -H 'X-Api-Key: VALUE' \
		"http://me:VALUE@$host/{}?access_token=VALUE"
	is_same_work -H 'Authorization: {t}' -H 'Cookie: a={c}' -p t=VALUE --params '{"c": "VALUE"}' "$server/{}"
	prints "$key" arrival_count

	local user
	for user in alice:hunter2 bob:hunter2 bob:renewed; do
		partrun http --name list --once key -e "http://$user@$host/me" '{}'
	done
	prints 2 eval 'arrivals | grep -c /me'
	assert_never_told
}

@test "credentials in a list of URLs are not stored either" {
	printf '%s\n' "${server/\/\////me:hunter2@}/a" "$server/b?token=hunter2&status=404" >urls
	run -1 partrun http '{}' <urls
	assert_lacks "$output" hunter2
	run -1 partrun http -f urls --name job --once key '{}'
	assert_lacks "$output" hunter2
	run -1 partrun http -e "$(paste -sd , urls)" '{}'
	assert_never_told
	prints 3 eval 'arrivals | grep -c token=hunter2'
}

@test "nor is a token that is an attribute, while plain attributes stay for resume" {
	printf '%s\n' id,token,region 1,hunter2,north >table.csv
	local job=(http -d id -f table.csv -H 'X-Region: {region}')
	run -1 partrun "${job[@]}" -H 'Authorization: Bearer {token}' "$server/{}?status=503"
	run -1 partrun resume 1
	assert_contains "$output" 'give the list again'
	run -1 partrun "${job[@]}" "$server/{}?status=503&api_key={token}"
	run -1 partrun resume 2
	prints $'GET /1?status=503\nGET /1?status=503&api_key=hunter2' arrivals
	assert_never_told

	run -1 partrun "${job[@]}" "$server/{}?first=1&status=503&echo"
	run -0 partrun resume 3
	assert_contains "$output" 'X-Region: north'
}

@test "under --once a row's token may be renewed, unless nothing else tells it from another row" {
	send_rows() {
		printf '%s\n' id,invoice,token "$@" >table.csv
		partrun http --name rows --once key -d id -f table.csv -H 'Authorization: Bearer {token}' "$server/{}"
	}
	send_rows a,1,hunter2-old
	send_rows a,1,hunter2-old a,2,hunter2-old
	send_rows a,1,hunter2-new
	prints 2 arrival_count
	send_rows b,1,hunter2-one b,1,hunter2-two
	send_rows b,1,hunter2-two
	prints 4 arrival_count
	send_rows a,1,hunter2-new a,1,hunter2-new
	prints 5 arrival_count
	assert_never_told
}

@test "resume asks for a withheld header again, and reads one from the environment by itself" {
	run -1 partrun http -e 1 -H 'X-Key: hunter2' "$server/{}?first=1&status=503&echo=no"
	refuses --header resume 1
	run -0 partrun resume 1 -H 'X-Key: new'
	assert_contains "$output" 'X-Key: new'

	KEY=old run -1 partrun http --name env -e 2 -H 'X-Key: {env:KEY}' "$server/{}?first=1&status=503&echo"
	KEY=new run -0 partrun resume env
	assert_contains "$output" 'X-Key: new'
}

@test "a redirect takes headers and passwords along to the same origin, and to no other" {
	start_server other
	local headers=(-H 'X-Api-Key: hunter2' -H 'Cookie: a=hunter2' -H 'Accept: text/csv') url
	url=$(redirect 302 "$server/to?echo")
	run -0 partrun http "${headers[@]}" -e "${url/\/\////me:pw@}" '{}'
	assert_contains "$output" 'GET /to' 'X-Api-Key: hunter2' 'Cookie: a=hunter2' 'Authorization: Basic bWU6cHc='
	assert_lacks "$output" from

	url=$(redirect 302 "$other/to?echo")
	run -0 partrun http "${headers[@]}" -e "${url/\/\////me:pw@}" '{}'
	assert_contains "$output" 'GET /to' 'Accept: text/csv'
	assert_lacks "$output" hunter2
	assert_lacks "$output" Authorization
}

@test "a body with an {env:NAME} follows a redirect only to the same origin, however that is spelled" {
	start_server other
	export TOKEN=hunter2
	local post=(http --body 'a={env:TOKEN}') status
	for status in 307 308; do
		run -1 partrun "${post[@]}" -e "$(redirect "$status" "$other/to")" '{}'
		assert_contains "$output" 'its body holds an {env:NAME}'
		assert_states failed
	done
	[[ ! -s $BATS_TEST_TMPDIR/other.log ]]
	prints to partrun "${post[@]}" -e "$(redirect 303 "$other/to")" '{}'
	prints to partrun http --body a=1 -e "$(redirect 307 "$other/to")" '{}'

	local url slashes
	url=$(redirect 307 "$server/to")
	prints to partrun "${post[@]}" -e "${url/\/\/////}" '{}'
	refuses 'http:// or https://' "${post[@]}" -e "${url/\/\///}" '{}'
	for slashes in // ///; do
		run -1 partrun "${post[@]}" -e "$(redirect 307 "http:$slashes${other#http://}/to")" '{}'
	done
	prints 2 eval 'wc -l <"$BATS_TEST_TMPDIR/other.log"'
}

@test "a redirect leads only to http and https, and only so far" {
	echo private >file
	run -1 partrun http -e "$(redirect 302 "file://$PWD/file")" '{}'
	assert_contains "$output" 'not http or https'
	assert_lacks "$output" private

	printf '%s\r\n' 'HTTP/1.1 302 Found' 'Location: /?raw=loop' 'Connection: close' '' >loop
	run -1 partrun http --retries 1 --redirects 3 -e loop "$server/?raw={}"
	assert_contains "$output" 'too many redirects'
	prints 5 arrival_count

	run -1 partrun http --redirects off -e "$(redirect 301 /to)" '{}'
	assert_contains "$output" 'HTTP 301'
}

@test "a redirected POST stays a POST or is known to be done, and never turns into a GET that looks like success" {
	run -0 partrun http --body a=1 -e "$(redirect 307 '/to?echo')" '{}'
	assert_contains "$output" 'POST /to' a=1
	run -0 partrun http --body a=1 -e "$(redirect 303 '/to?echo')" '{}'
	assert_contains "$output" 'GET /to'
	assert_lacks "$output" Content-

	: >"$BATS_TEST_TMPDIR/server.log"
	{ redirect 301 /to && redirect 302 /to && redirect 303 '/to?status=503' && redirect 308 '/to?fault=drop'; } >urls
	run -1 partrun http --body a=1 --retries 2 --retry-delay 1ms -f urls '{}'
	assert_states failed unknown unknown unknown
	prints 6 arrival_count
}

@test "a body's file is searched for a credential's uses to its last byte, and no further" {
	local key=0
	printf '%4096s' '{T}' >used
	printf '%4096s' '{T' >unused
	is_other_work -H 'Authorization: {t}' -p t=VALUE --body @used "$server/{}"
	is_same_work -H 'Authorization: {t}' -p t=VALUE --body @unused "$server/{}"
}
