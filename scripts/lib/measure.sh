# shellcheck shell=bash
# What a benchmark case is written with.

rounds=5
shrink=1
declare -A seconds=()

# size N: N, or less under --quick.
size() {
	echo $((($1 + shrink - 1) / shrink))
}

# calculate EXPRESSION: floating-point arithmetic. A comparison gives 1 or 0.
calculate() {
	awk "BEGIN { printf \"%.9g\", ($1) }"
}

# race RUNS NAME COMMAND [NAME COMMAND]...: sets seconds[NAME] to each command's median time, and $runs_made.
# In every round each command runs RUNS times, without a shell, and another goes first: the machine's noise
# then falls on all alike. A command that fails ends the case.
race() {
	local runs=$1 turns=() round name median
	shift
	while (($#)); do
		turns+=(--command-name "$1" "$2")
		shift 2
	done
	for ((round = 0; round < rounds; round++)); do
		quietly hyperfine --shell=none --style basic --runs "$runs" --export-json "round-$round.json" "${turns[@]}"
		turns=("${turns[@]:3}" "${turns[@]:0:3}")
	done
	jq -rs '[.[].results[]] | group_by(.command)[] | ([.[].times[]] | sort) as $times | ($times | length) as $n
		| "\(.[0].command) \(($times[($n - 1) / 2 | floor] + $times[$n / 2 | floor]) / 2)"' round-*.json >medians
	while read -r name median; do
		seconds[$name]=$median
	done <medians
	# shellcheck disable=SC2034
	runs_made=$((runs * rounds))
}

# query SQL: asks the state.
query() {
	sqlite3 -cmd '.timeout 10000' "$PARTRUN_STATE/state.db" "$1"
}

# expect WHAT ACTUAL EXPECTED: a figure is worthless unless the work was done.
expect() {
	[[ $2 == "$3" ]] || die "$current_case: expected $3 $1, found $2"
}

# expect_recorded RUNS TASKS: the state holds RUNS runs that have exactly TASKS completed tasks.
expect_recorded() {
	expect "runs with $2 completed tasks" "$(query "SELECT count(*) FROM (SELECT 1 FROM status
		WHERE task > 0 AND state = 'completed' GROUP BY run_id HAVING count(DISTINCT task) = $2)")" "$1"
}

table_row() {
	printf '%s\t%s\t%s\t%s\t%s\t%s\n' "$@" >>"$scratch/table"
}

print_table() {
	column -t -s $'\t' -N case,partrun,peer,ratio,target,result "$scratch/table"
}

# A target is a comparison such as "<= 3", or "-" for a figure that is only shown.
verdict() {
	if [[ $2 == - ]] || ((shrink > 1)); then
		echo -
	elif (($(calculate "$1 $2"))); then
		echo met
	else
		echo MISSED
	fi
}

# compare LABEL UNIT OURS PEER THEIRS TARGET: a row that judges OURS / THEIRS.
compare() {
	local ratio
	ratio=$(calculate "$3 / $5")
	table_row "$current_case: $1" "$(printf '%.1f %s' "$3" "$2")" "$(printf '%s %.1f %s' "$4" "$5" "$2")" \
		"$(printf %.3f "$ratio")" "$6" "$(verdict "$ratio" "$6")"
}

# compare_time LABEL OURS PEER TARGET: the same for the times of two names in the last race.
compare_time() {
	compare "$1" ms "$(calculate "${seconds[$2]} * 1000")" "$3" "$(calculate "${seconds[$3]} * 1000")" "$4"
}

# report LABEL UNIT VALUE TARGET: a row for a figure that has no peer.
report() {
	table_row "$current_case: $1" "$(printf '%.1f %s' "$3" "$2")" - - "$4 $2" "$(verdict "$3" "$4")"
}
