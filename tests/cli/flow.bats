#!/usr/bin/env bats
# Flows of local tasks: their order, their failures, and what they are given.

load helpers
load support/flow
load support/jobs

setup() {
	common_setup
	make_job
}

# result_columns LIST: these columns of the result file's row.
result_columns() {
	tail -n 1 out/result.csv | cut -d '|' -f "$1"
}

@test "a task starts as soon as its own predecessors have ended, whatever else still runs" {
	tasks 'id=last predecessors=slow,next command="./job last"' 'id=slow command="./job slow"' \
		'id=quick command="./job quick"' 'id=next predecessors=quick command="./job next"'
	touch hold-slow
	start partrun flow -j 2 tasks
	wait_until prints 'running completed completed' states
	assert_ran next quick slow
	rm hold-slow
	wait_for_exit
	assert_status 0
	assert_equal "$(task_column element)" 'last slow quick next'
}

@test "on a random graph with stages, the status table shows every order and limit kept" {
	awk 'BEGIN { srand(7); for (i = 1; i <= 150; i++) for (j = 0; j < 2 && i > 1; j++) print i, 1 + int(rand() * (i - 1)) }' >edges
	jq -Rn '[inputs | split(" ") | map(tonumber)] as $edges | {settings: {stage_workers: {s0: 1}},
		tasks: [range(150; 0; -1) as $id | {$id, predecessors: [$edges[] | select(.[0] == $id)[1]], stage: "s\($id % 3)",
		command: (if $id % 3 == 0 then ["./alone"] else ["true"] end)}]}' edges >tasks
	printf '#!/bin/sh\nmkdir lock && rmdir lock\n' >alone
	chmod +x alone
	flow -j 6
	assert_status 0
	prints 298 sql "WITH edge(later, earlier) AS (VALUES $(sed "s/\(.*\) \(.*\)/('\1', '\2')/" edges | paste -sd ,))
		SELECT count(*) FROM edge JOIN status a ON a.element = earlier JOIN status b ON b.element = later
		WHERE a.finished_at <= b.started_at"
}

@test "a failure skips what depends on it, a clean-up may run regardless, and a resume needs no file" {
	tasks 'id=a command="./job a"' 'id=b predecessors=a command="./job b"' 'id=c predecessors=b command="./job c"' \
		'id=apart command="./job apart"' 'id=tidy predecessors=c require_predecessor_success=no command="./job tidy"'
	touch fail-a
	flow
	assert_status 1
	assert_states failed skipped skipped completed completed
	assert_contains "$(task_column cause)" 'its predecessor a did not complete its predecessor b did not'
	assert_ran a apart tidy
	rm fail-a tasks
	run --separate-stderr partrun resume 1
	assert_status 0
	assert_output 'did a' 'did b' 'did c'
	assert_contains "$stderr" 'task tidy was not run again' 'predecessor c'
	assert_ran a b c
}

@test "a barrier waits for retries, and --halt-after starts nothing more" {
	tasks "shell='[ \$PARTRUN_ATTEMPT = 2 ]; echo first'" wait 'command="./job a"' 'command="./job b"'
	touch fail-a
	flow -j 1 --retries 1 --retry-delay 1ms --halt-after 1
	assert_status 1
	assert_equal "${lines[0]} $(task_column attempt | cut -d ' ' -f 1,2)" 'first 2 2'
	flow -j 1 --halt-after 1
	assert_states failed skipped skipped
}

@test "a task's own timeout stops it, and is named" {
	tasks 'id=a timeout=200ms command="sleep 99"' 'predecessors=a command=true'
	flow --timeout 1h
	assert_status 124
	assert_states execution_timeout skipped
	assert_contains "$stderr" 'timeout = 200ms, from the task file'
}

@test "--once replays what was done, takes a mended task, and refuses a change to a completed one" {
	local first='id=a command="./job a"'
	tasks "$first" 'id=b predecessors=a command=false'
	flow --name n --once key
	assert_status 1
	tasks '# mended' "$first" 'id=b predecessors=a command="./job b"'
	flow --name n --once key --dry-run
	assert_output '# a; done in run 1' '# b; after a' './job b'
	flow --name n --once key
	assert_status 0
	assert_output 'did a' 'did b'
	assert_ran a b
	sed -i 's/job a/job z/' tasks
	refuses 'tasks:2: run 1 completed the task "a" under this --once key with another definition' \
		flow --name n --once key tasks
}

@test "-k prints in the file's order even where that is against the predecessors" {
	tasks 'id=second predecessors=first command="echo 2"' 'id=first command="echo 1"'
	for _ in fresh replayed; do
		flow -k --tag --name n --once key
		assert_status 0
		assert_output $'second\t2' $'first\t1'
	done
}

@test "a task finds its predecessor's --output-file in place" {
	tasks 'id=copy predecessors=make command="cat out/make.txt"' 'id=make command="echo made"'
	flow -k --output-file 'out/{}.txt'
	assert_status 0
	assert_file out/copy.txt made
	refuses 'would both write' flow --output-file same.txt tasks
}

@test "parameters and placeholders reach commands and scripts as text, and the run's win" {
	cat >tasks <<-'END'
		{"tasks": [
		 {"id": "a", "command": ["printf", "%s|", "{who}", "{Year}", "{env:SECRET}", "$HOME"],
		  "parameters": {"who": "x; touch canary {year}", "year": 1999}},
		 {"id": "b b", "predecessors": ["a"], "shell": "echo \"$PARTRUN_ELEMENT $PARTRUN_PARAMS\"", "parameters": {"n": 1.5}}]}
	END
	SECRET=hunter2 flow -p year=2026 --params '{"all": true}'
	assert_output 'x; touch canary 2026|2026|hunter2|$HOME|b b {"all":true,"n":1.5,"year":"2026"}'
	SECRET=hunter2 flow --dry-run --json
	assert_lacks "$output$(cat "$PARTRUN_STATE"/state.db* | tr -d '\0')" hunter2
	refuses 'tasks:2: {env:SECRET}' flow tasks
	tasks 'command="./job a"' 'shell="echo {x}" x=1'
	refuses 'tasks:2: --shell: {x} is not replaced in a script' flow tasks
	assert_ran
}

@test "--order longest-first goes by the longest remaining path: in tasks, and then in past time" {
	tasks 'id=long command="./job long"' 'id=head command="./job head"' 'id=tail predecessors=head command="./job tail"'
	flow -j 1 --name n --order longest-first
	assert_output 'did head' 'did long' 'did tail'
	sql "UPDATE tasks SET finished = started + CASE element WHEN 'long' THEN 9000 ELSE 4000 END"
	flow --name n --order longest-first --dry-run
	assert_equal "${lines[0]}" '# long'
	flow --order longest-first --dry-run
	assert_equal "${lines[0]}" '# head'
	flow -j 1 --name n --order longest-first
	assert_output 'did long' 'did head' 'did tail'
	sql "UPDATE tasks SET finished = started + CASE element WHEN 'long' THEN 9000 WHEN 'head' THEN 1 ELSE 10000 END"
	flow -j 1 --name n --order longest-first
	assert_output 'did head' 'did tail' 'did long'
}

@test "the file's name and settings beat the settings files, and yield to the command line" {
	printf '[run Nightly]\nchildren = 7\nretries = 0\ntag = yes\n' >settings.ini
	jq -n '{metadata: {workflow: "nightly"}, settings: {max_workers: 3, retries: 1, result_file: "out/result.csv"},
		tasks: [{shell: "[ $PARTRUN_ATTEMPT = 2 ]; echo $PARTRUN_SHARE_COUNT"}]}' >tasks
	flow --settings settings.ini --retry-delay 1ms --once key
	assert_output $'1\t3'
	assert_equal "$(response .name) $(result_columns 7)" 'nightly True'
	flow -j 5 --name other --retry-delay 1ms
	assert_output 5
	assert_equal "$(response .name)" other
}

@test "the result file is true only of a success: not of a failure, a refusal, a stop or a crash" {
	local signal options=(--result-file out/result.csv)
	tasks 'command="./job a"' 'command="./job b"'
	for signal in KILL TERM; do
		flow "${options[@]}"
		assert_equal "$(result_columns 2,3,7)" '2|0|True'
		assert_ran a b
		touch hold-b
		start partrun flow "${options[@]}" tasks
		wait_for_job a b
		wait_until prints 'completed running' task_column state
		kill "-$signal" "$pid"
		wait_for_exit 2>/dev/null
		assert_equal "$(result_columns 7)" False
		assert_ran a b
		rm hold-b
	done
	assert_equal "$(result_columns 1-3)" "$pid|2|1"
	partrun resume 4
	assert_equal "$(result_columns 2,3,7)" '2|0|True'
	flow "${options[@]}" --epilog false
	assert_equal "$(result_columns 2,3,7)" '2|0|False'
	flow "${options[@]}"
	echo broken >>tasks
	flow "${options[@]}" --dry-run
	assert_equal "$(result_columns 7)" True
	flow "${options[@]}"
	assert_equal "$status $(result_columns 2,3,7)" '2 0|0|False'
}

@test "the result file may not be the task file, under any name" {
	echo 'command="touch started"' >tasks
	ln -s tasks link
	refuses 'is the task file' flow --result-file tasks tasks
	refuses 'is the task file' flow --result-file link - <tasks
	echo 'not a task' >>tasks
	refuses tasks:2 flow --result-file ./tasks tasks
	assert_equal "$(head -n 1 tasks)" 'command="touch started"'
	assert_no_file started
}

@test "nothing starts if the result file cannot be written" {
	tasks 'command="./job a"'
	flow --result-file job/result.csv
	assert_status 125
	assert_contains "$stderr" job/result.csv
	assert_ran
}

@test "a bad file is refused with its line before anything starts" {
	local good='id=a command="./job a"'
	tasks "$good" 'id=b predecessors=c command=true' 'id=c predecessors=b command=true'
	refuses 'tasks:2: a cycle, in which each task waits for the next: b -> c -> b' flow tasks
	tasks "$good" '' 'id=b predecessors=z command=true'
	refuses 'tasks:3: unknown predecessor "z"' flow tasks
	tasks "$good" 'instance=nowhere process=Load'
	refuses 'tasks:2: ' flow tasks
	assert_contains "$stderr" nowhere
	refuses 'cannot open absent' flow absent
	assert_ran
}

@test "a file saved on Windows gives what the clean one does" {
	tasks 'command="echo Zürich"' '' wait 'command="echo fin"'
	sed 's/$/\r/' tasks | iconv -t UTF-16 >wide
	iconv -t WINDOWS-1252 tasks >narrow
	prints $'Zürich\nfin' partrun flow wide
	refuses 'narrow:1: ' flow narrow
	prints $'Zürich\nfin' partrun flow --encoding windows-1252 narrow
}

@test "a dry run lists every task with its id and predecessors, barriers spelled out, and stores nothing" {
	tasks 'command="./job a"' 'command="./job b"' wait 'id=c predecessors=1 command="./job c"'
	flow --dry-run --json
	prints '[["1",[]],["2",[]],["c",["1","2"]]]' jq -c '[.tasks[] | [.id, .predecessors]]' <<<"$output"
	assert_no_file "$PARTRUN_STATE"
	assert_ran
}

@test "a long chain after a failure is skipped whole" {
	{ echo command=false && seq 5000 | sed 's/.*/predecessors=& command=true/'; } >tasks
	flow
	assert_status 1
	assert_equal "$(response .tasks)" '{"failed":1,"skipped":5000}'
}
