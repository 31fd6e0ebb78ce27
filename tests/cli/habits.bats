#!/usr/bin/env bats
# What a newcomer types by habit or by guess gets an error that shows the way.

load helpers

@test "curl's options are shown their counterparts, and a body after -d is never dropped" {
	refuses --body http --data a=b http://127.0.0.1:1/ </dev/null
	refuses --body http -d a=b http://127.0.0.1:1/ </dev/null
	refuses --body http -d '{"a": 1}' http://127.0.0.1:1/ </dev/null
	refuses 'in the URL' http -u ann:secret http://127.0.0.1:1/ </dev/null
	refuses --output-file http -o file http://127.0.0.1:1/ </dev/null
	refuses --redirects http -L http://127.0.0.1:1/ </dev/null
	refuses --live each -u -e a -- true
}

@test "a guessed verb or option is shown the one that does it" {
	refuses 'did you mean history?' jobs
	refuses 'did you mean cancel?' kill 1
	refuses --follow logs -f
	refuses '> FILE' report -o page.html
	refuses 'flow FILE' flow -f tasks.txt
}

@test "a list with spaces is not taken for a misplaced command" {
	refuses 'takes one word' each -e a b -- true
}

@test "pipe does not deal rows in blocks to one who named their column with -d" {
	refuses --by pipe -d Region -- cat <<<North
	prints North partrun pipe -d Region --by 1 -- cat <<<North
}

@test "a script in this folder is told that it needs ./ and chmod" {
	echo 'echo loaded' >load-sales
	run -1 partrun each -e a -- load-sales
	assert_contains "$output" 'put ./ before its name'
	run -1 partrun each -e a -- ./load-sales
	assert_contains "$output" 'chmod +x'
}
