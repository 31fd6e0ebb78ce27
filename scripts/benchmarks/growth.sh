# shellcheck shell=bash disable=SC2034,SC2154,SC2016
# Unusual shapes of work, each at a size and at a tenth of it: a unit should cost no more in the larger.

peers=()

# grows UNITS COUNT PREPARE SCRIPT CHECK: each size has its own folder and state, in which the functions PREPARE and
# CHECK run before and after the race. They and SCRIPT find the size in $count.
grows() {
	local units=$1 many few count turns=()
	many=$(size "$2")
	few=$(size $(($2 / 10)))
	for count in "$many" "$few"; do
		mkdir "$count"
		printf 'cd %s\nexport count=%s PARTRUN_STATE=$PWD/state\n%s\n' "$count" "$count" "$4" >"$count.sh"
		within "$count" "$3"
		turns+=("$count" "bash -e -o pipefail $count.sh")
	done
	race 1 "${turns[@]}"
	within "$many" "$5"
	within "$few" "$5"
	compare "each of $many $units" ns "$(calculate "${seconds[$many]} / $many * 1e9")" \
		"each of $few" "$(calculate "${seconds[$few]} / $few * 1e9")" '<= 1.5'
}

within() (
	cd "$1" || exit
	count=$1 PARTRUN_STATE=$PWD/state "$2"
)

write_numbers() {
	seq "$count" >input
}

printed_count() {
	expect "lines" "$(awk '{ sum += $1 } END { print sum }' output)" "$count"
}

ran_count() {
	expect_recorded "$runs_made" "$count"
}

write_columns() {
	awk -v count="$count" 'BEGIN { for (row = 0; row <= 200; row++) {
		printf "%s", row ? "key" row : "Key"
		for (column = 1; column <= count; column++)
			printf ",%s", row ? row * column % 977 : "column" column
		print "" } }' >input.csv
}

ran_rows() {
	expect "rows" "$(<output)" 200
}

case_wide_table() {
	grows columns 10000 write_columns "partrun run -j 1 -d Key -f input.csv -- wc -l >output" ran_rows
}

write_hierarchy() {
	seq "$count" | awk 'BEGIN { print "Key,Parent\nnode0," }
		{ print "node" $1 ",node" $1 - 1 "\nleaf" $1 ",node" $1 }' >input.csv
}

case_deep_hierarchy() {
	grows levels 500000 write_hierarchy 'partrun run -j 2 -d Key -f input.csv --parent Parent -- wc -l >output' \
		printed_count
}

# Groups of ten rows, of which every other one is asked for by name.
write_groups() {
	seq 0 $((count - 1)) | awk 'BEGIN { print "Key,Group,Rows" } { print "key" $1 ",g" int($1 / 10) "," $1 % 997 }' >input.csv
	seq -f '--where=Group=g%.0f' 0 2 $((count / 10)) >conditions
}

printed_half() {
	count=$((count / 2)) printed_count
}

case_groups() {
	grows rows 500000 write_groups 'partrun run -j 8 -d Key -f input.csv $(<conditions) \
		--allocate balanced --weight Rows --by Group -- wc -l >output' printed_half
}

case_tagged_output() {
	grows lines 20000000 write_numbers 'partrun run -e one -k --tag -- cat input | wc -l >output' printed_count
}

case_output_files() {
	grows files 3000 write_numbers \
		'partrun each --persistent -j 2 -f input --output-file "files$$/{}" -- persistent_worker' ran_count
}

write_messages() {
	seq -f 'info message %.0f' "$count" >input
}

stored_messages() {
	expect "messages" "$(query 'SELECT count(*) FROM message')" $((runs_made * count))
}

case_messages() {
	grows messages 1000000 write_messages 'partrun run -e one --message-limit "$count" --shell "cat input >&3"' \
		stored_messages
}

write_counters() {
	seq -f 'count name%.0f 1' "$count" >input
}

summed_counters() {
	expect "counters" "$(partrun response --json | jq '.counters | add')" "$count"
}

case_counters() {
	grows counters 300000 write_counters 'partrun run -e one --shell "cat input >&3"' summed_counters
}

made_attempts() {
	expect "attempts" "$(query 'SELECT sum(attempt) FROM status WHERE task > 0')" $((runs_made * count * 2))
}

case_failures() {
	grows 'tasks that fail twice' 30000 write_numbers \
		'! partrun each --persistent -j 2 -f input --retries 1 --retry-delay 1ms -- sed -u -n "s/^/failed /w /dev/fd/3"' \
		made_attempts
}

# Every task waits for one that fails, and the last for all of them, so that only one process is started.
write_fan() {
	seq "$count" | awk 'BEGIN { print "id=first command=false" }
		{ print "id=t" $1 " predecessors=first require_predecessor_success=true command=true" }' >tasks.txt
	echo "id=last predecessors=$(seq -f 't%.0f' "$count" | paste -sd ,) require_predecessor_success=true command=true" \
		>>tasks.txt
}

skipped_count() {
	expect "skipped tasks" "$(partrun response --json | jq .tasks.skipped)" $((count + 1))
}

case_wide_flow() {
	grows predecessors 100000 write_fan '! partrun flow tasks.txt' skipped_count
}

# Real runs would take minutes, so one run's row is repeated, each time under a key of its own.
write_history() {
	partrun each --state full --name daily --once 1 -e one -- true
	PARTRUN_STATE=full query "CREATE TEMP TABLE copies AS SELECT runs.* FROM runs, generate_series(1, $count);
		UPDATE copies SET id = rowid + 1, once_key = 'day' || rowid; INSERT INTO runs SELECT * FROM copies"
}

pruned_count() {
	expect "deleted runs" "$(jq '.deleted | length' output)" "$count"
}

case_prune() {
	grows runs 30000 write_history 'rm -rf state; cp -a full state; partrun prune --keep "1 runs" --json >output' \
		pruned_count
}
