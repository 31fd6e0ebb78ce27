#!/usr/bin/env bats
# `partrun run`: threads, shares, what a child is given, and the exit status.

load helpers

# Prints a line for each thread that starts: its id, and its share.
shares() {
	partrun run -k "$@" --shell 'echo "$PARTRUN_THREAD_ID:$(paste -sd,)"'
}

# bats test_tags=launchers
@test "A..J on four threads go to children 1,2,3,1,2,3,1,2,3,1, which know who they are" {
	run partrun run --threads 4 -k -d Letter -e A,B,C,D,E,F,G,H,I,J --shell '
		echo "$PARTRUN_DIMENSION $PARTRUN_THREAD_ID/$PARTRUN_THREAD_COUNT" \
			"$PARTRUN_SHARE_INDEX/$PARTRUN_SHARE_COUNT $(paste -sd,) $(paste -sd, "$PARTRUN_SHARE_FILE")" \
			"$PARTRUN_RUN.$PARTRUN_TASK.$PARTRUN_ATTEMPT"'
	assert_status 0
	assert_output 'Letter 1/4 0/3 A,D,G,J A,D,G,J 1.1.1' 'Letter 2/4 1/3 B,E,H B,E,H 1.2.1' \
		'Letter 3/4 2/3 C,F,I C,F,I 1.3.1'
	prints '1 2 3' task_column thread_id
}

# bats test_tags=launchers
@test "thread 0 works only when asked, and no thread starts with an empty share" {
	prints $'1:a,c\n2:b' shares -j 2 -e a,b,c
	prints $'0:a,d\n1:b\n2:c' shares -j 2 --main-works -e a,b,c,d
	prints '0:a,b,c' shares --threads 1 -e a,b,c
	prints $'1:a\n2:b' shares -j 7 -e a,b
	assert_states completed completed
}

# bats test_tags=launchers
@test "block deals neighbours together, and self gives each child an index and no list" {
	prints $'1:1,2,3\n2:4,5\n3:6,7' shares -j 3 --allocate block --range 1..7
	run partrun run -k -j 2 --main-works -d Id --allocate self --shell \
		'echo "$PARTRUN_THREAD_ID $PARTRUN_SHARE_INDEX/$PARTRUN_SHARE_COUNT [$(cat)]"' <<<unread
	assert_output '0 0/3 []' '1 1/3 []' '2 2/3 []'
}

@test "shares are disjoint and cover the list at every boundary" {
	local rule shape
	for rule in round-robin block hash; do
		for shape in 1:1 1:7 6:7 7:7 8:7 20:3; do
			partrun run -j "${shape#*:}" --allocate "$rule" --range "1..${shape%:*}" -- cat >got
			prints "$(seq "${shape%:*}")" sort -n got
		done
	done
}

@test "an empty list starts nothing, and is an error unless it is allowed" {
	refuses 'no elements' run -- touch canary </dev/null
	run partrun run --min-elements 0 -- touch canary </dev/null
	assert_status 0
	assert_no_file canary
}

@test "a list is the same from a file, from standard input, from Windows, and with repeats" {
	printf 'Köln\nNew York\nRome\n' >clean.txt
	printf '\xef\xbb\xbfKöln\r\n\r\n New York \r\nKöln\r\nRome' >windows.txt
	iconv -t UTF-16 clean.txt >wide.txt
	local file
	for file in clean.txt windows.txt wide.txt; do
		prints $'1:Köln,Rome\n2:New York' shares -j 2 -f "$file"
		prints $'1:Köln,Rome\n2:New York' shares -j 2 <"$file"
	done
}

# bats test_tags=launchers
@test "NUL-separated elements need -0, and then arrive byte for byte" {
	printf 'two\nlines\0 \xff \0' >list
	refuses -0 run -- cat <list
	partrun run -j 1 -0 -- cat <list >got
	cmp list got
}

# bats test_tags=launchers
@test "a child that reads all its input cannot take another's elements" {
	seq 100000 | partrun run -j 3 -- cat >got
	sort -n got | cmp - <(seq 100000)
}

# bats test_tags=launchers
@test "elements and parameters stay text" {
	printf '%s\n' "O'Hara" 'x; touch canary' '$(touch canary)' '*' -n ../x '{thread}' >list
	run partrun run -j 1 -f list -p 'note=`touch canary`' -- printf '%s\n' '{elements}' '{note}'
	assert_output "$(<list)" '`touch canary`'
	assert_no_file canary
}

# bats test_tags=launchers
@test "a command's placeholders and a script's variables carry the same values" {
	local options=(-j 1 -d Region -e 'North,South' -p mode=full --params '{"year": 2026}')
	prints 'Region 1/2 0/1 North+South full 2026' partrun run "${options[@]}" --join + -- \
		echo '{dimension}' '{thread}/{threads}' '{share_index}/{share_count}' '{elements}' '{mode}' '{year}'
	prints $'North\nSouth' partrun run "${options[@]}" -- cat '{share}'
	prints 'full 2026 {"mode":"full","year":2026}' partrun run "${options[@]}" --shell \
		'echo "$PARTRUN_PARAM_MODE $PARTRUN_PARAM_YEAR $(jq -cS . <<<"$PARTRUN_PARAMS")"'
}

@test "a command too long for exec is refused with a pointer to {share}" {
	ulimit -s 8192
	refuses '{share}' run -j 1 --range 1..1000000 -- touch canary '{elements}'
	refuses '{share}' run -j 1 --range 1..30000 --join , -- touch canary '{elements}'
	assert_no_file canary
}

@test "a dry run shows the shares and commands, and starts and stores nothing" {
	run partrun run --dry-run -j 2 -e 'a,b c,d' -- touch '{elements}'
	assert_status 0
	assert_matches "$output" $'^# thread 1: 2 elements.*: a d\ntouch a d\n# thread 2: 1 element.*\ntouch \'b c\'$'
	run partrun run --dry-run --json -j 2 -e 'a,b c,d' -- touch '{elements}'
	prints '[[1,["a","d"]],[2,["b c"]]]' jq -c '[.tasks[] | [.thread, .elements]]' <<<"$output"
	assert_no_file a
	assert_no_file "$PARTRUN_STATE"
}

# bats test_tags=launchers
@test "an early failure exits 1 although the last task succeeds" {
	run --separate-stderr partrun run -j 2 -e a,b --shell '
		if [[ $(cat) == a ]]; then touch failed; exit 3; fi
		await failed; echo fine'
	assert_status 1
	assert_output fine
	assert_states failed completed
	prints '3 0' task_column exit_code
}

@test "exactly 256 failures exit 1" {
	run partrun run -j 256 --range 1..256 -- false
	assert_status 1
	prints '{"failed":256}' response .tasks
}

# fails_with CAUSE EXIT_CODE WORK...
fails_with() {
	run partrun run -e a "${@:3}"
	assert_status 1
	assert_contains "$output" "$1"
	prints "failed:$2" task_column "state || ':' || exit_code"
}

# bats test_tags=launchers
@test "each kind of failure exits 1 and is told by its true cause" {
	printf '#!/bin/sh\r\ntrue\r\n' >windows
	printf '#!/no/such/shell\n' >orphan
	touch plain
	chmod +x windows orphan
	fails_with 'no-such-program: not found' 127 -- no-such-program
	fails_with 'Permission denied' 126 -- ./plain
	fails_with 'Windows line end' 127 -- ./windows
	fails_with 'interpreter was not found: #!/no/such/shell' 127 -- ./orphan
	fails_with 'exited with status 1' 1 --shell 'false | gzip'
	fails_with 'exited with status 1' 1 --shell 'false; true'
	fails_with 'exited with status 124' 124 --shell 'exit 124'
	fails_with 'killed by signal 9' 137 --shell 'kill -KILL $$'
}

# bats test_tags=launchers
@test "--ok-exit makes other statuses a success" {
	prints kept partrun run -e a --ok-exit 1,3-5 --shell 'echo kept; exit 4'
	fails_with 'exited with status 2' 2 --ok-exit 1,3-5 --shell 'exit 2'
}

@test "habits from other tools get an error that shows partrun's way" {
	refuses '-j N' run -P 4 -e a -- true
	refuses '{} stands for the element' run -I '{}' -e a -- true
	refuses '-e a,b,c' run -- echo ::: a b
	refuses 'at least 1' run -j 0 -e a -- true
	refuses 'names a dimension' run -d '\n' -- true
	refuses 'goes after --' run -e a echo
	refuses '{share}' run -e a -- echo '{}'
	refuses PARTRUN_THREAD_ID run -e a --shell 'echo {thread}'
	refuses 'no run' status
}

@test "every verb has help, and the program a version" {
	local verb verbs
	verbs=$(partrun --help | sed -nE '/^Verbs:/,/^$/s/^  ([a-z]+) .*/\1/p')
	assert_contains "$verbs" run notify status response logs settings
	for verb in $verbs; do
		assert_contains "$(partrun "$verb" --help)" "Usage: partrun $verb"
	done
	assert_matches "$(partrun --version)" '^partrun [0-9]+\.[0-9]+\.[0-9]+$'
	refuses 'unknown verb' frobnicate
}
