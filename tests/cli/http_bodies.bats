#!/usr/bin/env bats
# partrun http: the body of a request.

load helpers
load support/http

setup() {
	common_setup
	start_server
}

# body_of ELEMENT ARGUMENT...: the bytes that the server got.
body_of() {
	printf '%s\0' "$1" | partrun http -0 "${@:2}" "$server/?echo" | LC_ALL=C sed '1,/^\r$/d'
}

@test "a form and an XML body keep their shape, and a body may come from a file" {
	assert_contains "$(sent 'a&b=c' --body 'id={}' "$server/?echo")" x-www-form-urlencoded $'\n\nid=a%26b%3Dc'
	printf '\xef\xbb\xbf<id>{}</id>' >body.xml
	assert_contains "$(sent '</id>' --body @body.xml "$server/?echo")" application/xml $'\n\n<id>&lt;/id&gt;</id>'
}

@test "a body's file is read once, and a resume sends the same body or none" {
	local job=(http --name job --once key -e a "$server/?echo")
	assert_contains "$(partrun "${job[@]}" --body @<(echo '{"id":"{}"}'))" '{"id":"a"}'
	run -2 partrun "${job[@]}" --body @<(echo '{"other":"{}"}')

	echo 'id={}' >body
	run -1 partrun http --name file -e b --body @body "$server/{}?first=1&status=503&echo"
	run -1 partrun http --name piped -e c --body @/dev/stdin "$server/{}?first=1&status=503&echo" <body
	echo 'edited={}' >body
	refuses 'when the run began' resume file
	refuses 'when the run began' resume piped </dev/null
	prints 3 arrival_count
	echo 'id={}' >body
	assert_contains "$(partrun resume file)" id=b
	assert_contains "$(partrun resume piped <body)" id=c

	partrun wait "$(partrun http --detach -e d --body @/dev/stdin --output-file out "$server/?echo" <body)"
	assert_contains "$(<out)" id=d
}

@test "a file of any bytes is sent as it is" {
	printf '\x89PNG\0\xff{}\r\n' >image
	partrun http -e 1 -H 'Content-Type: image/png' --body @image "$server/{}?echo" >out
	tail -c "$(wc -c <image)" out | cmp - image
	refuses Content-Type http -e 1 --body @image "$server/{}"
	truncate -s 1025M huge
	refuses 'past the limit of 1 GiB' http -e 1 --body @huge "$server/{}"

	local bytes
	for bytes in '\xff\xfea\0b\0' 'caf\xe9' '\xef\xbb\xbf{}'; do
		printf %b "$bytes" >data
		partrun http -e 1 -H 'Content-Type: application/octet-stream' --body @data "$server/{}?echo" >out
		sed '1,/^\r$/d' out | cmp - data
	done
	assert_contains "$(sent a -H 'Content-Type: Text/CSV; header=absent' --body @data "$server/?echo")" $'\n\na'
}

@test "a {} in JSON that may be an empty object is refused" {
	refuses '{ }' http -e a --body '{"id":"{}","options":{}}' "$server/"
	refuses '{ }' http -d Id -e a --body '{"options":{},"id":{Id}}' "$server/"
	assert_contains "$(sent a --body '{"id":"{}","options":{ }}' "$server/?echo")" '{"id":"a","options":{ }}'
	assert_contains "$(sent 7 --body '{"a\"":{},"b":{}}' "$server/?echo")" '{"a\"":7,"b":7}'
}

@test "so is one in a file, if the element has another way to the server" {
	echo '{"options":{},"a":1}' >written.json
	refuses 'empty object' http -e 7 --body @written.json "$server/{}"
	refuses 'empty object' http -e 7 --body @written.json -H 'X-Id: {}' "$server/"
	prints 0 arrival_count
	prints '{"options":7,"a":1}' body_of 7 --body @written.json
}

@test "a large body goes out whole, without asking leave first" {
	head -c 3000000 /dev/zero | tr '\0' b >body
	sent 1 --body @body "$server/{}?echo" | head -n 10 | cut -c -80 >request
	grep -x 'Content-Length: 3000000' request
	run ! grep -i ^Expect request
}

@test "a pasted Content-Length does not cut a body short" {
	sent longer -H 'content-length: 3' --body 'a={}' "$server/{}?echo" >request
	prints 'Content-Length: 8' grep -i ^content-length request
}

@test "a value stays one cell of a CSV body" {
	local csv=(-H 'Content-Type: text/csv' --body)
	prints '"Smith, ""J""",1' body_of 'Smith, "J"' "${csv[@]}" '{},1'
	prints '1;"Mr a;""b"""' body_of 'a;"b"' "${csv[@]}" '1;"Mr {}"'
	prints '12" pipe,"a,b"' body_of a,b "${csv[@]}" '12" pipe,{}'
	prints '"12"" a,b"' body_of a,b "${csv[@]}" '"12"" {}"'
	prints '1| "a,b"' body_of a,b "${csv[@]}" '1| "{}"'
	prints '1,Mr Smith' body_of Smith "${csv[@]}" '1,Mr {}'
	refuses 'quotes around its cell' http -e 'a;b' "${csv[@]}" '1,Mr {}' "$server/"
}

@test "a body's bytes are in the charset that its type or its XML declaration names" {
	local latin=(-H 'Content-Type: text/plain; charset="ISO-8859-1"')
	printf 'caf\xe9 {}' >latin
	body_of ü "${latin[@]}" --body @latin | cmp - <(printf 'caf\xe9 \xfc')
	refuses 'not in its charset' http -e € "${latin[@]}" --body @latin "$server/"
	prints é body_of é -H 'Content-Type: text/plain; charset=utf8mb4' --body '{}'
	prints 'é é' body_of é -H 'Content-Type: multipart/mixed; charset=ISO-8859-1' --body 'é {}'
	refuses charset=windows-1252 http -e a --body @latin "$server/"

	printf '<?xml version="1.0" encoding="%s"?><a>é{}</a>' UTF-16 | iconv -f UTF-8 -t UTF-16 >wide.xml
	body_of ü --body @wide.xml | iconv -f UTF-16 -t UTF-8 | grep -F '"UTF-16"?><a>éü</a>'
	body_of ü -H 'Content-Type: text/xml; charset=utf-8' --body @wide.xml | grep -F '<a>éü</a>'
	printf '<?xml version="1.0" encoding="%s"?><a>\xe9</a>' latin1 >latin.xml
	body_of a --body @latin.xml | cmp - latin.xml
}

@test "an uploaded table keeps its byte-order mark, JSON loses it, and a form loses its last line end" {
	printf '\xef\xbb\xbf[1]\r\n' >marked
	body_of a -H 'Content-Type: text/csv' --body @marked | cmp - marked
	body_of a -H 'Content-Type: text/csv; charset=utf-8' --body @marked | cmp - marked
	echo café >saved
	body_of a -H 'Content-Type: text/csv; charset=latin1' --body @saved | cmp - <(printf 'caf\xe9\n')
	printf 'caf\xe9\x81,1\n' >latin
	body_of a -H 'Content-Type: text/csv' --body @latin | cmp - latin
	body_of a -H 'Content-Type: application/json' --body @marked | cmp - <(printf '[1]\r\n')
	printf 'q=a&id={}\r\n' >form
	body_of 5 --body @form | cmp - <(printf 'q=a&id=5')
}

@test "standard input may hold the body or the list, but not both" {
	assert_contains "$(echo 'id={}' | partrun http -e 5 --body @- "$server/?echo")" id=5
	refuses 'both the body and the list' http --body @- "$server/{}" <<<1
	refuses 'both the body and the list' http --body @/dev/fd/0 "$server/{}" <<<1
	prints 1 arrival_count
}

@test "a dry run names a file that is sent as it is" {
	printf '\x89PNG\0\xff' >image
	run -0 partrun http --dry-run -e 1 -H 'Content-Type: image/png' --body @image "$server/{}"
	assert_contains "$output" '--data-binary @image'
}

@test "a file that would not be sent is refused" {
	echo '{"a": 1}' >body.json
	refuses 'write @ before it' http -e 1 --body body.json "$server/{}"
	refuses --body http -X POST -d @body.json "$server/{}" <<<1
	refuses 'takes no placeholders' http -e body --body '@{}.json' "$server/{}"
	refuses 'give each with -H' http -e 1 -H @headers "$server/{}"
	prints 0 arrival_count
}

@test "a file that comes to have a body's text for its name does not keep the run from being resumed" {
	run -1 partrun http -e 1 --body report.txt "$server/{}?first=1&status=503"
	touch report.txt
	partrun resume 1
}
