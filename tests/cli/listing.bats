#!/usr/bin/env bats
# What `status` and `history` list, and that others' text stays text there.

load helpers

# csv_column NAME: that column of the CSV on standard input, a cell a line.
csv_column() {
	python3 -c 'import csv, sys; [print(row[sys.argv[1]]) for row in csv.DictReader(sys.stdin, strict=True)]' "$1"
}

elements() {
	partrun status --json "$@" | jq -r 'map(.element) | join(" ")'
}

@test "--state-is lists the tasks in any of the states named, however they are spelt" {
	run -1 partrun each -j 1 --halt-after 2 -e 0,1,00,2,3 --shell 'exit "$1"'
	prints '1 2' elements --state-is failed
	prints '0 00 3' elements --state-is Completed --state-is SKIPPED
	prints '1 2 3' elements --state-is 'failed, skipped,execution-timeout'
	prints 2 elements --state-is failed --task 4
	prints '' elements --state-is initiation_timeout
	assert_matches "$(partrun status --state-is skipped)" $'^TASK [^\n]*\n5 +- +skipped [^\n]* 3$'
	refuses '"done" is not one of scheduled, initiating, running, completed' status --state-is 'done'
}

@test "--state-is scheduled lists even the tasks that have no row yet" {
	start partrun each -j 1 --range 1..3000 --shell 'await go'
	wait_until prints 1 elements --state-is running
	assert_contains "$(partrun status)" 'more that are scheduled'
	prints "$(seq -s ' ' 2 3000)" elements --state-is scheduled
	prints 2999 elements --state-is scheduled --task 2999
}

@test "CSV has the fields and the values of the JSON" {
	printf '%s\n' 'Smith, "Jo"' $'Zürich\t2026' 'a;b' >list
	run -1 partrun each --name 'a,b' -f list --shell 'echo progress 1 2 >&3; [[ $1 != a* ]]'
	local verb
	for verb in status history; do
		assert_equal "$(partrun "$verb" --csv | python3 -c 'import csv, json, sys
print(json.dumps(list(csv.DictReader(sys.stdin, strict=True))))' | jq -c .)" \
			"$(partrun "$verb" --json | jq -c 'map(map_values(. // "" | tostring))')"
	done
	prints run,name,verb,started_at,finished_at,outcome,exit_status,summary partrun history --csv --state none
}

@test "no cell of the CSV is a formula" {
	printf '%s\0' '=1+1' '+1' '-1+2' '@SUM(A1)' ' =1' $'\t=1' $'\r=1' $'a\n=1' 'a;=1' 'a-b' >list
	partrun each --name '=name' -0 -f list -- true
	run -0 csv_column element < <(partrun status --csv --state-is completed)
	assert_output "'=1+1" "'+1" "'-1+2" "'@SUM(A1)" "' =1" $'\'\t=1' '\r=1' 'a\n=1' "a;'=1" a-b
	prints "'=name" csv_column name < <(partrun history --csv)
}

@test "children's escape codes cannot take over status, history or response" {
	printf 'a\033[2J\302\2332J\342\200\256\177\a\377z\n' >codes
	run -1 partrun each -0 -f codes --shell '
		for word in info warning error; do echo "$word $1" >&3; done
		echo "count $(<codes) 1" >&3
		cat codes >&2'
	sql "UPDATE tasks SET node = element"
	local command printed
	for command in status 'status --csv' 'status --json' 'status --watch' history response 'response --json' 'logs --json'; do
		# shellcheck disable=SC2086
		printed=$(partrun $command)
		[[ $printed != *[$'\e\a\177\u009b\u202e']* ]] || fail "$command lets a code through"
		iconv -f UTF-8 -t UTF-8 <<<"$printed" >/dev/null
	done
	assert_contains "$(partrun status)" 'a\x1b[2J\xc2\x9b2J\xe2\x80\xae\x7f\x07'
	prints $'a\e[2J\u009b2J\u202e\177\a\ufffdz' elements --task 1
}

@test "status names the node of a task that has one" {
	partrun run -j 2 -e a,b -- true
	sql "UPDATE tasks SET node = 'n7' WHERE task = 2"
	assert_matches "$(partrun status)" $' a\n.* b \\[on n7\\]$'
	prints '[null,null,"n7"]' jq -c 'map(.node)' <(partrun status --json)
	prints $'\n\nn7' csv_column node < <(partrun status --csv)
}
