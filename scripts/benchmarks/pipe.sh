# shellcheck shell=bash disable=SC2034
# partrun pipe: rows by key and in blocks, into children that only count them.

peers=(mawk parallel time)

# make_rows FILE ROWS BYTES [QUOTE]: rows of that length, with one of 100,000 customers in the second column.
# With QUOTE, three of the four cells stand in quotes, and the last has a separator in it.
make_rows() {
	mawk -v rows="$2" -v bytes="$3" -v q="${4-}" 'BEGIN {
		srand(1)
		for (text = q ? "so, and" : "so. and"; length(text) < bytes; ) text = text " so on"
		format = bytes < 40 ? "%d,%s%06d%s%.0s%.0s%.0s\n" : "%d,%sC%06d%s,%s,%s%s" q "\n"
		day = q "2026-01-31" q
		note = substr(text, 1, bytes - 22 - 6 * length(q))
		for (i = 0; i < rows; i++) printf format, i % 10, q, rand() * 100000, q, day, q, note
	}' >"$1"
	# Or the first commits of the state would wait for it to be written.
	sync "$1"
}

# script NAME LINE: a command for `race`, which has no shell.
script() {
	printf '#!/bin/bash\nset -eo pipefail\n%s\n' "$2" >"$1"
	chmod +x "$1"
}

# expect_rows ROWS COMMAND: the counts that COMMAND prints add up.
expect_rows() {
	expect "rows from $2" "$($2 | mawk '{ rows += $1 } END { print rows }')" "$1"
}

# mawk has no hash function, so the first row of each key picks its pipe.
make_router() {
	cat >route.awk <<-'END'
		BEGIN { FS = ","; for (i = 0; i < children; i++) child[i] = command " # " i }
		!($2 in pipe) { pipe[$2] = child[keys++ % children] }
		{ print | pipe[$2] }
	END
}

# race_by_key LABEL ROWS CHILDREN TARGET: against mawk, on the file `rows`.
race_by_key() {
	local ours="partrun pipe -j $3 --by 2 -f rows -- wc -l"
	make_router
	script awk-router "mawk -v children=$3 -v command='wc -l' -f route.awk rows"
	expect_rows "$2" "$ours"
	race 1 partrun "$ours" mawk ./awk-router
	compare_time "$1" partrun mawk "$4"
}

# report_memory LABEL ARGUMENT...: the peak of the largest process, which is main.
report_memory() {
	/usr/bin/time -f %M -o peak partrun pipe "${@:2}" >/dev/null
	report "peak memory, $1" MB "$(calculate "$(<peak) * 1024 / 1e6")" '< 32'
}

case_by_key() {
	local rows ours='partrun pipe -j 2 --by 2 -f rows -- wc -l'
	local quoted='partrun pipe -j 2 --by 2 --format csv -f quoted -- wc -l'
	rows=$(size 10000000)
	make_rows rows "$rows" 100
	make_rows quoted "$rows" 100 '"'
	race_by_key "$rows rows of 100 bytes" "$rows" 2 '<= 1/8'
	expect_rows "$rows" "$quoted"
	expect_rows "$rows" 'pipe_floor rows wc -l'
	race 3 plain "$ours" quoted "$quoted" copy 'pipe_floor rows wc -l'
	compare_time "against a bare copy" plain copy -
	compare_time "quoted CSV" quoted plain '<= 2'
	script shard 'parallel --pipe --shard 2 --colsep , -j 2 wc -l <rows'
	rounds=1 race 1 parallel ./shard
	compare_time "against --pipe --shard" plain parallel '<= 1/25'
	race_by_key "16 children" "$rows" 16 -
	report_memory "16 children" -j 16 --by 2 -f rows -- wc -l
}

case_blocks() {
	local rows ours='partrun pipe -j 2 -f rows -- wc -l'
	rows=$(size 10000000)
	make_rows rows "$rows" 100
	expect_rows "$rows" "$ours"
	race 2 partrun "$ours" parallel 'parallel --pipepart -a rows --block -1 -j 2 wc -l'
	compare_time "from a file" partrun parallel '<= 1/2'
	script piped 'cat rows | partrun pipe -j 2 -- wc -l'
	script splitter "cat rows | split -n r/2 --filter 'wc -l'"
	expect_rows "$rows" ./piped
	race 2 partrun ./piped split ./splitter
	compare_time "from a pipe" partrun split '<= 1/1.7'
	race 1 partrun "${ours/-j 2/-j 16}" parallel 'parallel --pipepart -a rows --block -1 -j 16 wc -l'
	compare_time "16 children" partrun parallel -
}

case_row_lengths() {
	local rows
	rows=$(size 20000000)
	make_rows rows "$rows" 9
	race_by_key "$rows rows of 9 bytes" "$rows" 2 -
	rows=$(size 200000)
	make_rows rows "$rows" 5000
	race_by_key "$rows rows of 5,000 bytes" "$rows" 2 -
	for rows in 1 2 3 4; do
		printf '%s,%s,%16777000s\n' 1 "$rows" x
	done >rows
	report_memory "rows of 16 MiB" -j 2 --by 2 -f rows -- cat
}

# The peer's children write straight to the output, where their lines get mixed.
case_printing() {
	local rows ours='partrun pipe -j 2 --by 2 -f rows'
	rows=$(size 10000000)
	make_rows rows "$rows" 100
	make_router
	expect "rows printed" "$($ours -- cat | wc -l)" "$rows"
	race 1 whole "$ours -- cat" live "$ours --live -- cat" mawk 'mawk -v children=2 -v command=cat -f route.awk rows'
	compare_time "children print all" whole mawk -
	compare_time "children print all, --live" live mawk -
	report_memory "children print all" -j 2 --by 2 -f rows -- cat
}
