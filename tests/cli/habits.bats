#!/usr/bin/env bats
# What a newcomer types by habit or by guess gets an error that shows the way.

load helpers
load support/terminal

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
	refuses '{thread}' pipe --output-file '{}.csv' -- cat </dev/null
}

@test "GNU parallel's placeholders are not passed on as text, unless they name something" {
	refuses PARTRUN_TASK each -e a -- cp '{}' 'out/{#}.txt'
	refuses '{thread}' each -e a -- echo '{%}'
	refuses "dimension's name" each -d x -e a -d y -e b -- echo '{1}-{2}'
	prints 'x{1} a' partrun each -e a -- echo 'x{1}'
	prints '{#} a' partrun each --no-placeholders -e a -- echo '{#}'
	prints 1 partrun each -e a -- sh -c "echo \${#}"
	printf '%s\n' 'Name,#' a,7 >list.csv
	prints 7 partrun each -d Name -f list.csv -- echo '{#}'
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

@test "a run that waits for input from a terminal says so, and no other does" {
	open_terminal 120
	enter 'partrun each -- echo got'
	wait_until shows 'type the elements'
	enter North
	terminal send-keys C-d
	wait_for_prompt
	shows 'got North'
	echo 'id=a command=true' >tasks
	enter 'clear; partrun pipe -f tasks -- true; partrun flow tasks; partrun run --allocate self -- true; partrun submit -- true'
	wait_until shows $'\n5\n'
	partrun wait 5
	[[ $(terminal capture-pane -p) != *Ctrl-D* ]]
	enter 'partrun pipe -- cat'
	wait_until shows 'type the rows'
	terminal send-keys C-d
}

@test "a quoted ~ in --output-file makes no folder of that name" {
	# shellcheck disable=SC2088
	refuses 'spell out the home folder' each -e a --output-file '~/out/{}' -- echo
	[[ ! -e ./~ ]]
	partrun each -e a --output-file './~/{}' -- echo
	assert_file ./~/a a
}

@test "a day without its braces is not taken for a key that never changes" {
	refuses '{today}' each --name load --once today -e a -- true
	refuses '{yesterday}' each --name load --once yesterday -e a -- true
}

@test "a short option does not stand in for a value that is missing" {
	refuses '--once needs a value before -q' each --name load --once -q -e a -- true
	prints -k partrun each -e -k -- printf '%s\n'
}

@test "a script's path after --shell does not run without its element" {
	echo 'echo "loaded ${1-all}"' >load.sh
	chmod +x load.sh
	refuses 'write -- ./load.sh' each -e a --shell ./load.sh
	prints 'loaded a' partrun each -e a --shell './load.sh "$1"'
	prints 'loaded all' partrun run -e a --shell ./load.sh
}

@test "a list that psql drew as a table is told how to get plain lines" {
	run -2 partrun each -- echo < <(printf '%s\n' ' name' '------' ' Cork' '(1 row)')
	assert_contains "$output" 'in psql use -At'
}

@test "a script that reads only the first element of a batch is refused" {
	refuses 'reads only one element' each -n 2 -e a,b --shell 'echo "$1"'
	refuses 'reads only one element' each -n 2 -e a,b -- sh -c 'echo "${1%.*}"' _
	refuses 'reads only one element' each -n 2 -e a,b --shell 'echo "waiting for $1" | awk '\''{print $2}'\'
	refuses 'reads only one element' each -n 2 -e a,b --shell 'echo "$PARTRUN_ELEMENT"'
	prints 'a b' partrun each -n 2 -e a,b --shell 'echo "$1" "$2"'
	prints "a 'b'" partrun each -n 2 -e a,b --shell $'cat <<END\n$1 \'$2\'\nEND'
	prints "a isn't b" partrun each -n 2 -e a,b --shell $'echo "$1 $(echo "isn\'t")" "$2"'
	prints $'a\nb' partrun each -n 2 -e a,b --shell 'while [ "$1" ]; do echo "$1"; shift; done'
	prints $'a\nb' partrun each -n 2 -e a,b --shell 'say() { echo "$1"; }; for one; do say "$one"; done'
}

@test "a script under run that reads \$1 is refused, unless it gives itself one" {
	refuses 'a script has no $1' run -e a,b --shell 'echo "$1"'
	prints a partrun run -e a --shell 'say() { echo "$1"; }; say "$(cat)"'
	prints 'got a' partrun run -e a --shell $'echo "got $(awk \'{ print $1 }\')"'
	prints all partrun run -e a --shell 'echo "${1:-all}"'
	prints a partrun run -e a --shell "awk '{ print \$1 }'"
}

@test "a variable at the start of a path is not taken for a folder's name" {
	refuses 'a variable is not replaced' each -e a --output-file '$HOME/{}' -- echo
	mkdir -p "$XDG_CONFIG_HOME/partrun"
	printf '[defaults]\nstate = $HOME/state\n' >"$XDG_CONFIG_HOME/partrun/partrun.ini"
	refuses 'a variable is not replaced' each -e a -- echo
}
