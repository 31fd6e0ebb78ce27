#!/usr/bin/env bats
# Flows with TM1 tasks, against the stand-in.

load helpers
load support/flow
load support/tm1

setup() {
	common_setup
	start_tm1 '{processes: {"*": {parameters: {pRegion: "String", pYear: "Numeric", pNote: "String"},
			when: {Sloppy: {status: "HasMinorErrors"}}}},
		chores: {Backup: {}}, mdx: {"{regions}": ["North", "{today}"], "{years}": ["2025", "2026"], "{}": []}}' \
		finance reporting
}

# What the servers were asked to run, in order, with its parameters.
started() {
	tm1_events start '[.process // .chore, (.parameters // {})[]] | join(" ")' | paste -sd ,
}

@test "processes, chores and commands share one graph, with a session for each instance" {
	tasks 'command="touch exported"' wait 'instance=finance process=Load pYear=2026 pNote="C:\in\ {} {dimension}"' wait \
		'instance=reporting process=Report' wait 'instance=finance chore=Backup' wait 'command="rm exported"'
	flow
	assert_status 0
	assert_equal "$(started)" 'Load 2026 C:\in\ {} {dimension},Report,Backup'
	assert_equal "$(tm1_events start .instance | paste -sd ' ')" 'finance reporting finance'
	assert_tm1_count login 2
	assert_tm1_count logout 2
	assert_tm1_count violation 0
}

@test "a TM1 task runs after a failure unless it requires success, and may accept minor errors" {
	tasks 'id=1 instance=finance process=Load' 'id=2 predecessors=1 instance=finance process=Anyway' \
		'id=3 predecessors=1 require_predecessor_success=1 instance=finance process=Careful' \
		'id=4 instance=finance process=Sloppy succeed_on_minor_errors=yes' 'id=5 instance=finance process=Sloppy'
	touch fail-Load
	flow
	assert_status 1
	assert_states failed completed skipped completed failed
	rm fail-Load
	forget_tm1_events
	run partrun resume 1
	assert_equal "$(tm1_events start .process | sort | paste -sd ' ')" 'Careful Load Sloppy'
}

@test "sets make a task for each combination, a successor waits for them all, and a resume keeps the members" {
	tasks 'id=load instance=finance process=Load pRegion*=*{regions} pYear*=*{years}' \
		'id=none predecessors=load instance=finance process=Idle pRegion*=*{} require_predecessor_success=1' \
		'id=sum predecessors=none instance=finance process=Sum require_predecessor_success=1' \
		'id=local instance=finance pRegion*=*{regions} command="echo {pRegion}"'
	touch fail-2026
	flow -j 1
	assert_output North '{today}'
	assert_equal "$(started)" 'Load North 2025,Load North 2026,Load {today} 2025,Load {today} 2026'
	assert_contains "$stderr" 'load[North,2026]'
	assert_tm1_count list 3
	rm fail-2026
	forget_tm1_events
	change_tm1 '.mdx = {}'
	run partrun resume 1
	assert_status 0
	assert_contains "$output" 'has no members'
	assert_equal "$(started)" 'Load North 2026,Load {today} 2026,Sum'
}

@test "stages keep their order and their limits, with four children unless told otherwise" {
	jq -n '{settings: {stage_order: ["load", "sum"], stage_workers: {sum: 1}}, tasks: [
		(range(2) | {process: "Sum", stage: "sum"}), (range(5) | {process: "Load", stage: "load"})
		| .instance = "finance"]}' >tasks
	touch hold-Load hold-Sum
	start partrun flow tasks
	wait_until prints Load,Load,Load,Load started
	assert_states running running running running
	rm hold-Load
	wait_until prints Load,Load,Load,Load,Load,Sum started
	rm hold-Sum
	wait_for_exit
	assert_status 0
	assert_equal "$(jq -r 'select(.process == "Sum" and .id).event' "$TM1_RECORD" | grep -xE 'start|end' | paste -sd ' ')" \
		'start end start end'
}

@test "three tasks that time out together are each cancelled on the server" {
	tasks 'instance=finance process=Load timeout=300ms pRegion='{A,B,C}
	touch hold-Load
	flow --initiation-timeout 1m
	assert_status 124
	assert_states execution_timeout execution_timeout execution_timeout
	assert_tm1_count cancelled 3
}

@test "a task whose fate is unknown is sent again only if it says that this is safe" {
	change_tm1 '.faults = [{on: "execute", do: "drop-after", times: 2}]'
	tasks 'id=a instance=finance process=Risky' 'id=b instance=finance process=Safe safe_retry=true'
	flow -j 1 --name n --once key
	assert_states unknown unknown
	sed -i 's/Risky/Risky timeout=1h/' tasks
	flow -j 1 --name n --once key
	assert_status 1
	assert_states unknown completed
	assert_equal "$(started)" Risky,Safe,Safe
}

@test "-p replaces a parameter or a set of its name, fills a placeholder, and is refused if nothing takes it" {
	tasks 'instance=finance process=Load pRegion*=*{regions} pYear=1999 pNote="by {who}"'
	flow -p pregion=South --params '{"pYear": 2026}' -p who=me
	assert_status 0
	assert_equal "$(started)" 'Load South 2026 by me'
	refuses '"pYaer" would have no effect' flow -p pYaer=2026 tasks
}

@test "a wrong parameter or set is refused with its line before anything starts" {
	tasks 'command="touch ran"' 'instance=finance process=Load pYaer=1'
	refuses 'tasks:2: ' flow tasks
	assert_contains "$stderr" pYaer
	tasks 'command="touch ran"' 'instance=finance process=Load pRegion*=*{nonsense}'
	refuses 'tasks:2: pRegion*: ' flow tasks
	assert_no_file ran
}

@test "a dry run asks the server only for sets" {
	tasks 'id=a instance=finance process=Load pYear=1'
	flow --dry-run
	assert_output '# a' 'instance=finance process=Load pYear=1'
	assert_file "$TM1_RECORD"
	tasks 'id=a instance=finance process=Load pYear*=*{years}' 'id=b predecessors=a instance=finance chore=Backup'
	flow --dry-run --json
	prints '[["a",[],"2025"],["a",[],"2026"],["b",["a"],null]]' \
		jq -c '[.tasks[] | [.id, .predecessors, .parameters.pYear]]' <<<"$output"
	assert_tm1_count execute 0
}
