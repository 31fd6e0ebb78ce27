# shellcheck shell=bash disable=SC2034
# partrun run: what a whole run costs, many children at once, and dealing out a long list.

peers=(mawk parallel procps)

case_startup() {
	seq 4 >list
	local ours='partrun run -j 4 -f list -- /bin/true {elements}'
	# Creating the state is no part of a usual run.
	$ours
	sqlite_floor floor.db
	race 10 partrun "$ours" xargs 'xargs -P 4 -n 1 -a list /bin/true' parallel 'parallel -j 4 -a list /bin/true' \
		sqlite 'sqlite_floor floor.db 4 /bin/true'
	expect_recorded $((runs_made + 1)) 4
	compare_time "4 no-op children" partrun xargs '<= 3'
	compare_time "4 no-op children" partrun parallel '<= 1/12'
	compare_time "4 no-op children" partrun sqlite -
}

case_sleepers() {
	local count
	count=$(size 1000)
	seq "$count" >list
	sed 's/.*/2/' list >durations
	race 1 partrun "partrun run -j $count -f list -- sleep 2" xargs "xargs -P $count -n 1 -a durations sleep"
	expect_recorded "$runs_made" "$count"
	compare_time "$count children sleep 2 s" partrun xargs '<= 1.25'
}

wait_for_running() {
	local deadline=$((SECONDS + 60))
	until [[ $(query "SELECT count(*) FROM status WHERE task > 0 AND state = 'running'" 2>&1) == "$1" ]]; do
		((SECONDS < deadline)) || die "$1 children were not running after a minute"
		sleep 0.2
	done
}

cpu_ticks() {
	awk '{ ticks += $14 + $15 } END { print ticks }' "${@/%//stat}"
}

# The children wait for a lock that is held until the measurements are over.
case_waiting() {
	local count main processes before after window=5
	count=$(size 1000)
	partrun run -e warm-up -- /bin/true
	exec 9>gate
	flock 9
	partrun run -j "$count" --range "1..$count" -- flock --shared gate /bin/true 9>&- &
	main=$!
	wait_for_running "$count"
	mapfile -t processes < <({ echo "$main" && pgrep -P "$main"; } | sed 's|^|/proc/|')
	expect "processes for main and its keepers" "${#processes[@]}" $((count + 1))
	before=$(cpu_ticks "${processes[@]}")
	sleep "$window"
	after=$(cpu_ticks "${processes[@]}")
	local megabytes
	megabytes=$(awk '$1 == "Pss:" { kb += $2 } END { print kb * 1024 / 1e6 }' "${processes[@]/%//smaps_rollup}")
	exec 9>&-
	wait "$main"
	expect_recorded 1 "$count"
	report "PSS of main and $count keepers" MB "$megabytes" '< 150'
	# The kernel counts in ticks, and one tick can fall to any sliver of work.
	report "their CPU time in $window s" ticks $((after - before)) '<= 1'
}

case_allocation() {
	local count
	count=$(size 1000000)
	seq "$count" | mawk 'BEGIN { print "Customer,Region,Amount" }
		{ printf "C%07d,R%d,%d.50\n", $1, $1 % 40, $1 % 997 }' >rows.csv
	echo 'NR > 1 { print $1 > ("share-" NR % 4) }' >deal.awk
	local ours='partrun run -j 4 -d Customer -f rows.csv --'
	expect "elements in the shares" "$($ours cat | wc -l)" "$count"
	race 3 partrun "$ours /bin/true" mawk 'mawk -F , -f deal.awk rows.csv'
	expect_recorded $((runs_made + 1)) 4
	compare_time "$count CSV rows" partrun mawk '<= 2'
}
