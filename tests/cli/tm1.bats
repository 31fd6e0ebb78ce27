#!/usr/bin/env bats
# Processes and elements on a TM1 server that behaves well.

load helpers
load support/tm1

MODEL='{
	processes: {
		Load: {parameters: {pRegion: "String", pYear: "Numeric"}},
		Child: {parameters: {pThreadID: "Numeric", pMaxThreads: "String", pDimPar: "String", pFilter: "String"}},
		"}a b\u0027s #1 & 50%?/é": {}},
	dimensions: {Region: {
		leaves: ["North", "South", "Côte d\u0027Or"],
		subsets: {"Q&A": ["South", "North"], Empty: []},
		hierarchies: {Coast: {leaves: ["West"]}}}},
	mdx: {"{[Region].[\"x\"]}": ["North"], pairs: [["North", "2026"]]}}'
LOAD=(--instance finance --process Load -p 'pRegion={}')

setup() {
	common_setup
	start_tm1 "$MODEL"
}

@test "each runs the process once for each element, in one session, however the result comes" {
	local shape
	for shape in message chunked header direct; do
		change_tm1 ".shape = \"$shape\""
		forget_tm1_events
		run partrun each "${LOAD[@]}" -p 'P YEAR=02026' -e 'North,O"Hara\,é'
		assert_status 0
		assert_output
		assert_equal "$(tm1_events end .parameters | sort)" '{"pRegion":"North","pYear":2026}
{"pRegion":"O\"Hara\\","pYear":2026}
{"pRegion":"é","pYear":2026}'
		assert_equal "$(tm1_events login .context)" partrun
		assert_tm1_count describe 1
		assert_tm1_count closed 1
		assert_tm1_count violation 0
	done
}

@test "run offers the thread's parameters to a process that declares them, unless -p gives them" {
	partrun run -j 2 -d Region -e A,B,C --instance finance --process child -p 'pFilter=Region¦{elements}' --join ' + '
	assert_equal "$(tm1_events end .parameters | sort)" \
		'{"pDimPar":"Region","pFilter":"Region¦A + C","pMaxThreads":"3","pThreadID":1}
{"pDimPar":"Region","pFilter":"Region¦B","pMaxThreads":"3","pThreadID":2}'
	forget_tm1_events
	partrun run -j 1 -d Region --allocate self --instance finance --process Child -p pdimpar=Other
	partrun run -j 1 -d Region --allocate self --instance finance --process "}a b's #1 & 50%?/é"
	assert_equal "$(tm1_events end .parameters)" '{"pDimPar":"Other","pMaxThreads":"2","pThreadID":1}
{}'
}

@test "a process, a parameter or a number that is wrong is refused before anything starts" {
	refuses 'the TM1 instance finance has no process Lode' each --instance finance --process Lode -e a
	refuses 'no parameter pMonth (it has pRegion, pYear)' each "${LOAD[@]}" -p pMonth=1 -e a
	refuses 'pRegion is given twice' each "${LOAD[@]}" -p 'p Region=1' -e a
	local value
	for value in soon 1e999 0x10 '1 2' 1.2.3; do
		refuses "element $value: process Load: its parameter pYear takes a number" \
			each --instance finance --process Load -p 'pYear={}' -e "-1.5e3,$value"
	done
	assert_tm1_count start 0
	assert_tm1_count closed 8
}

@test "a dry run checks the process and starts nothing" {
	run partrun each --dry-run "${LOAD[@]}" -d Region --from-tm1
	assert_status 0
	assert_contains "$output" Load North South
	assert_tm1_count start 0
	assert_tm1_count closed 1
}

@test "elements come from a dimension's leaves, a hierarchy's, a subset or a set" {
	local list=(each -k --instance finance)
	prints $'North\nSouth\nCôte d\'Or' partrun "${list[@]}" -d Region --from-tm1 -- echo
	prints West partrun "${list[@]}" -d Region:Coast --from-tm1 -- echo
	prints $'South\nNorth' partrun "${list[@]}" -d Region --subset 'Q&A' -- echo
	prints North partrun "${list[@]}" --mdx '{[Region].["x"]}' -- echo
	assert_tm1_count closed 4
	refuses "cannot list the dimension Area: the TM1 instance finance answered with status 404: 'Area' can not" \
		"${list[@]}" -d Area --from-tm1 -- echo
	refuses 'cannot list the subset All' "${list[@]}" -d Region --subset All -- echo
	refuses 'no elements' "${list[@]}" -d Region --subset Empty -- echo
	refuses 'Syntax error' "${list[@]}" --mdx '{' -- echo
	refuses 'must be of one dimension' "${list[@]}" --mdx pairs -- echo
}

@test "only CompletedSuccessfully succeeds, and --ok-status turns others into warnings" {
	local all=CompletedSuccessfully,Aborted,HasMinorErrors,QuitCalled,CompletedWithMessages,RollbackCalled,Novel
	change_tm1 ".processes.Load.when = (\"$all\" | split(\",\") | map({(.): {status: .}}) | add)"
	run partrun each "${LOAD[@]}" -e "$all"
	assert_status 1
	assert_states completed failed failed failed failed failed failed
	prints '0 1 2 3 4 5 -' task_column exit_code
	assert_contains "$output" 'the process Load ended as Aborted' 'the process Load ended as Novel'

	change_tm1 '.processes.Load.when.HasMinorErrors.log = "Data line 3: no such element\r\n"'
	run partrun each "${LOAD[@]}" --ok-status HasMinorErrors -e HasMinorErrors
	assert_status 0
	assert_equal "$(response .outcome)" warning
	prints $'Data line 3: no such element\nthe process Load ended as HasMinorErrors' \
		sql "SELECT text FROM message WHERE run_id = 2 AND severity = 'warning' ORDER BY text"
}

@test "the error log becomes the task's messages, within bounds" {
	change_tm1 '.processes.Load += {status: "Aborted", when: {
		long: {log: (([range(100) | "line \(.)\r\n"] | add) + "fatal \u001b[2J" + "x" * 5000)},
		huge: {log: "again and again\n", log_repeats: 400000}}}'
	run partrun each "${LOAD[@]}" -e long,huge
	assert_status 1
	local long huge
	long=$(sql 'SELECT text FROM message WHERE task = 1')
	huge=$(sql 'SELECT text FROM message WHERE task = 2')
	assert_equal "$(grep -c '^line' <<<"$long")" 20
	assert_contains "$long" 'fatal \x1b[2Jxxx' 'the error log on finance is TM1ProcessError_' '80 of its lines are not'
	assert_contains "$huge" 'again and again' 'only its beginning is shown'
	((${#long} + ${#huge} < 3000))
}

@test "a process that was seen to fail is retried and resumed, and one that completed is not" {
	touch fail-South
	run partrun each "${LOAD[@]}" --name load --once key --retries 1 --retry-delay 1ms -e North,South
	assert_status 1
	rm fail-South
	partrun resume load
	partrun each "${LOAD[@]}" --name load --once key -e North,South,West
	assert_equal "$(tm1_events end '"\(.parameters.pRegion) \(.status)"' | sort | paste -sd ,)" \
		'North CompletedSuccessfully,South Aborted,South Aborted,South CompletedSuccessfully,West CompletedSuccessfully'
}

@test "a submitted process runs in the background, and every session is closed" {
	touch hold-North
	local id
	id=$(partrun submit --instance finance --process Load --params '{"pRegion": "North", "pYear": 2026}')
	wait_until assert_tm1_count start 1
	rm hold-North
	partrun wait "$id"
	assert_equal "$(tm1_events end .parameters)" '{"pRegion":"North","pYear":2026}'
	wait_until assert_tm1_count closed "$(tm1_events login | wc -l)"
}

@test "an execution that is a second old is polled at most once a second" {
	change_tm1 '.processes.Load.seconds = 2.5'
	partrun each "${LOAD[@]}" -e North
	# shellcheck disable=SC2016
	prints true jq -s '[.[] | select(.event == "poll").at] | (.[0] + 1.1) as $old | map(select(. > $old))
		| [range(1; length) as $i | .[$i] - .[$i - 1]] | all(. >= 1)' "$TM1_RECORD"
	(($(tm1_events poll | wc -l) <= 25))
}
