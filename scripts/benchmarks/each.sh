# shellcheck shell=bash disable=SC2034
# partrun each: a process for every element, persistent workers, and a long stream.

peers=(fd-find parallel time)

# fd takes its arguments from a folder, so every tool gets the names of that folder's files.
spawn() {
	local jobs=$1 count
	count=$(size 5000)
	mkdir files
	seq -f files/%.0f "$count" >list
	xargs -a list touch
	expect "files for fd" "$(fdfind --unrestricted . files | wc -l)" "$count"
	race 1 partrun "partrun each -j $jobs -f list -- /bin/true" \
		xargs "xargs -P $jobs -n 1 -a list /bin/true" \
		fd "fdfind --unrestricted -j $jobs . files -x /bin/true" \
		parallel "parallel -j $jobs --joblog joblog -a list /bin/true" \
		vfork "vfork_floor $jobs list /bin/true"
	expect_recorded "$runs_made" "$count"
	compare_time "$count x true" partrun xargs '<= 0.8'
	compare_time "$count x true" partrun fd '<= 1'
	compare_time "$count x true" partrun parallel '<= 1/10'
	compare_time "$count x true" partrun vfork -
}

case_spawn_j2() {
	spawn 2
}

case_spawn_j8() {
	spawn 8
}

# Thousands of elements a second, for the name $1 in the last race and its $2 elements.
rate() {
	calculate "$2 / ${seconds[$1]} / 1000"
}

# xargs gets a shorter list, so that each tool runs for about as long.
case_persistent() {
	local many few
	many=$(size 200000)
	few=$(size 5000)
	seq "$many" >long
	seq "$few" >short
	echo 'while IFS= read -r element; do echo done >&3; done' >worker.bash
	local ours='partrun each --persistent -j 2 -f long --'
	race 1 bash "$ours bash worker.bash" c "$ours persistent_worker" xargs 'xargs -P 2 -n 1 -a short /bin/true' \
		relay "bare_relay $many persistent_worker"
	expect_recorded $((2 * runs_made)) "$many"
	compare "bash worker" k/s "$(rate bash "$many")" xargs "$(rate xargs "$few")" '>= 30'
	compare "C worker" k/s "$(rate c "$many")" xargs "$(rate xargs "$few")" '>= 50'
	compare "C worker" k/s "$(rate c "$many")" relay "$(rate relay "$many")" -
}

case_stream() {
	local long short
	long=$(size 1000000)
	short=$(size 100000)
	echo 'seq "$1" | /usr/bin/time -a -o peaks -f %M partrun each --persistent -j 2 -- persistent_worker' >stream.sh
	race 1 long "sh stream.sh $long" short "sh stream.sh $short"
	expect_recorded "$runs_made" "$long"
	expect_recorded "$runs_made" "$short"
	report "peak RSS, $long elements" MB "$(calculate "$(sort -n peaks | tail -n 1) * 1024 / 1e6")" '< 20'
	# The cost should be the same; a tenth is left for noise.
	compare "each of $long elements" us "$(calculate "${seconds[long]} / $long * 1e6")" \
		"each of $short" "$(calculate "${seconds[short]} / $short * 1e6")" '<= 1.1'
}
