# shellcheck shell=bash disable=SC2034
# Runs that repeat: skipping what is done, and a state with a long history.

peers=(parallel)

# GNU parallel would take minutes to write its log, so the line of one real job is repeated.
write_joblog() {
	parallel --joblog first ./job ::: 1
	awk -F '\t' -v OFS='\t' -v count="$1" 'NR == 1 { print; next }
		{ for (i = 1; i <= count; i++) { $1 = i; $NF = "./job " i; print } }' first >joblog
}

case_once() {
	local count
	count=$(size 100000)
	seq "$count" >list
	ln -s /bin/true job
	local ours='partrun each --name bench --once key -j 2 -f list -- ./job'
	$ours
	expect_recorded 1 "$count"
	write_joblog "$count"
	# From here on, a tool that runs an element again fails.
	ln -sf /bin/false job
	race 1 partrun "$ours" parallel 'parallel -j 2 --resume --joblog joblog -a list ./job'
	expect "elements in the last response" "$(partrun response --json | jq '.tasks | add')" "$count"
	compare_time "skip $count elements" partrun parallel '<= 1/10'
}

fill_history() {
	say "recording $1 runs of $2 tasks"
	seq "$2" >tasks
	seq "$1" | xargs -P 2 -I RUN partrun each --persistent -j 2 -f tasks -- persistent_worker
	expect_recorded "$1" "$2"
}

case_history() {
	local runs verb
	runs=$(size 10000)
	fill_history "$runs" 500
	seq 4 >list
	local work='-j 4 -f list -- /bin/true'
	# shellcheck disable=SC2086
	partrun run --state empty $work
	race 10 partrun "partrun run $work" empty "partrun run --state empty $work"
	expect_recorded "$runs_made" 4
	PARTRUN_STATE=empty expect_recorded $((runs_made + 1)) 4
	compare_time "run after $runs runs" partrun empty '<= 1.5'
	for verb in status response; do
		race 10 partrun "partrun $verb" empty "partrun $verb --state empty"
		compare_time "$verb after $runs runs" partrun empty '<= 1.5'
	done
}
