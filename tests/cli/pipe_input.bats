#!/usr/bin/env bats
# partrun pipe: rows as people save them, and rows that cannot be dealt.

load helpers

# assert_groups COUNTS INPUT ARGUMENT...: the started threads, of so many that each key has its own, get these
# numbers of rows, the smallest first. INPUT is a format for printf.
assert_groups() {
	# shellcheck disable=SC2059
	printf "$2" | partrun pipe -j 61 "${@:3}" -- wc -c >/dev/null || return
	assert_equal "$(response '[.dealt[].rows] | sort | join(" ")')" "$1"
}

# refuses_rows PART INPUT ARGUMENT...
refuses_rows() {
	# shellcheck disable=SC2059
	refuses "$1" pipe -j 2 "${@:3}" -- cat < <(printf "$2")
}

@test "line ends, a byte-order mark, padding and quotes change no key" {
	assert_groups '1 4' '\xEF\xBB\xBFA,1\r\nB,2\nA,3\n"A",4\n A ,5' --by 1
	assert_groups '1 3' '1;A\r\n2;B\r\n3;"A"\r\n4;A' --by 2
	assert_groups '1 2' 'A\r\nB\nA' --by 1
	assert_groups '2 2' '"x,\ny",A\nx,"A"\n"",27" screen\nx,"27"" screen"\n' --by 2 --format csv
	assert_groups '1 2' '"Doe, J",A\n"Roe, K",A\nPoe,B\n' --by 2
}

@test "rows pass byte for byte" {
	printf '\xEF\xBB\xBFKey,Text\r\nA, \xFF\0 \r\n\r\n"B","x""\r\n"\nC,last' >rows.csv
	partrun pipe -j 1 --header-row --by key -f rows.csv -- cat | cmp - rows.csv
	partrun pipe -j 1 -- cat < <(cat rows.csv) | cmp - rows.csv
}

@test "the separator comes from the header, a sep= line, the extension or --separator" {
	assert_groups '1 2' 'Sum, net;CUSTOMER\n1,5;A\n2,5;A\n3,5;B\n' --header-row --by Customer
	assert_groups '1 2' 'sep=;\r\n1,5;A\r\n2,5;A\r\n3,5;B\r\n' --by 2
	assert_groups '1 2' '1,5\tA\n2,5\tA\n3,5\tB\n' --by 2 --separator tab
	assert_groups '1 2' '1,5\tA\n2,5\tA\n3,5\tB\n' --by 2 --separator '\t'
	assert_groups '1 2' 'A 1\nA 2\nB 3\n' --by 1 --separator ' '
	printf '1,5\tA\n2,5\tA\n3,5\tB\n' >rows.TSV
	assert_groups '1 2' '' --by 2 -f rows.TSV
	assert_groups '1 2' 'x\n1,A\0"y,A\0z,B\0' --by 2 -0 --format lines
	assert_groups '1 2' '"x,\n1",A\0y,A\0z,B\0' --by 2 -0
}

@test "no row of data is left out as a title or a sep= line" {
	refuses_rows 'row 4 seems to have another separator' 'Customer\nAnn\nBob\nCustomer, Inc\nDi\n' --by Customer --header-row
	assert_groups '1 2' 'sep=9\noct=3\nsep=4\n' --by 1 --separator = --format lines
	assert_groups '1 2' 'sep=-\noct=3\nsep=4\n' --by 1 --separator =
}

@test "a row that is wider than the header is refused, as its key may have moved" {
	local many
	many=$(seq -f 'Name %g,North\n' 100 | tr -d '\n')
	refuses_rows 'row 2 has more cells' 'Name,Region\nSmith, J,North\nLee,North\n' --by Region --header-row
	refuses_rows 'row 102 has more cells' "Name,Region\n${many}Smith, J,North\n$many" --by Region --header-row
	assert_groups 202 "Name,Region\n${many}Lee,North,,\n\"Smith, J\",North\n$many" --by Region --header-row
	assert_groups 2 'Key,Text\nA,so, then\nA,no\n' --by Key --header-row --format lines
}

@test "a separator that is in doubt is asked for" {
	refuses_rows "row 1 has both ',' and ';'" '1,5;A\n' --by 2
	refuses_rows --separator 'A 1\nA 2\n' --by 1
	refuses_rows 'row 3 seems to have another separator' 'A,1\nA,2\nA;3\n' --by 1
	refuses_rows --separator '1:"a\nb"\n2:"c\nd"\n' --format csv
	refuses_rows 'row 2 has a quote that may open a cell' '1 a\n2 "c\nd"\n' --format csv
	assert_groups '1 1' '1:"a\nb"\n2:"c\nd"\n' --format csv --separator :
}

@test "a title above a named column's header goes to no thread, and the response says so" {
	run partrun pipe -j 1 --header-row --by Customer -- cat < <(printf 'Sales, 2026\n\nCustomer;Sum\nA;1\n')
	assert_output 'Customer;Sum' 'A;1'
	assert_equal "$(response '.messages[].text')" "left out 2 rows above the table"
	refuses_rows 'row 1 looks like a title' 'Sales report\nCustomer;Sum\nA;1\n' --header-row
}

@test "blocks keep a quoted record whole, declared or not, and let other quotes be" {
	local record=$'7;"a\n""b"";\nc";x'
	yes "$record" | head -n 30000 >rows
	local child='cat >"part-$PARTRUN_THREAD_ID"; awk "NR % 3 == 1 && !/^7/ { exit 1 } END { exit NR % 3 > 0 }" "part-$PARTRUN_THREAD_ID"'
	partrun pipe -j 7 -f rows --shell "$child"
	partrun pipe -j 7 -f rows --format csv --shell "$child"
	assert_equal "$(response '[.dealt[].rows] | add')" 10000

	assert_groups '1 1 1 1' '"Well, he said\n27" screen\n{"a":1,"b":"x,"}\nx,"never closed\n'
}

@test "quotes that were not declared and could move a key are refused" {
	refuses_rows 'row 2 has a quote' 'A,1\nB,"x\nA,y"\n' --by 1
	assert_contains "$stderr" "--format csv" "--format lines"
	refuses_rows 'row 1 has a quote' '"\t"\tA\n' --by 3 --separator tab
	assert_groups '1 2' 'A,1\nB,"x\nA,y"\n' --by 1 --format lines
	assert_groups '2' 'A,"so" he said\nA,27" screen\n' --by 1
}

@test "bad rows are refused by their number" {
	refuses_rows 'no column "Client" in the header "Customer,Sum"' 'Customer,Sum\nA,1\n' --header-row --by Client
	refuses_rows 'row 1 has no column 3' 'Customer,Sum\nA,1\n' --header-row --by 3
	refuses_rows 'row 4 has no column 2' 'Sum,Customer\n1,A\n\nTotal\n' --header-row --by Customer
	refuses_rows 'row 2 has a quote that is left open to the end' 'A,1\nB,"2\nC,3\n' --format csv
	refuses_rows 'row 2 has a quote that is left open or out of place' 'A,1\nB,"2\nC,"3"\n' --format csv --by 1
}

@test "an unknown column is refused while the stream is still open" {
	mkfifo stream
	exec 5<>stream
	printf 'Customer,Sum\nA,1\n' >&5
	refuses 'no column "Client"' pipe --header-row --by Client -- cat <stream
}

@test "a row may be 16 MiB long, and no longer" {
	{ echo A,1 && printf 'B,%16777214s\n' x && echo A,2; } >rows
	partrun pipe -j 1 --by 1 -- cat < <(cat rows) | cmp - rows
	partrun pipe -j 1 -f rows -- cat | cmp - rows
	sed -i 2s/^/B/ rows
	refuses 'rows: row 2 is longer than the limit of 16 MiB' pipe --by 1 -f rows -- cat
	refuses 'row 2 is longer than the limit of 16 MiB, or has a quote' pipe --format csv -- cat < <(printf 'a\n"b\n' && yes 3>&-)
}

@test "what is not rows of text is refused with the remedy" {
	printf 'Customer,Sum\nA,1\n' >rows
	refuses iconv pipe --header-row --by Customer -- cat < <(iconv -t UTF-16 rows)
	refuses iconv pipe -- cat < <(iconv -t UTF-16BE rows)
	refuses zcat pipe -- cat < <(gzip <rows)
	refuses 'use -0' pipe -- cat < <(find . -print0)
	refuses 'carriage return' pipe --header-row -- cat < <(tr '\n' '\r' <rows)
	refuses 'cannot read standard input' pipe -- cat <.
}

# bats test_tags=launchers
@test "after a bad row no child sees the end of its input" {
	mkfifo stream
	start partrun pipe -j 2 --by 2 -f stream --grace 200ms --shell 'trap "" TERM; touch "up-$PARTRUN_THREAD_ID"; cat; touch committed'
	exec 5<>stream
	seq -f 'x,%g' 50 >&5
	wait_until test -e up-1 -a -e up-2
	printf cut >&5
	exec 5>&-
	wait_for_exit
	assert_status 2
	assert_output
	assert_contains "$stderr" "row 51 has no column 2"
	assert_states cancelled cancelled
	assert_no_file committed
	assert_no_survivor
}

@test "a file that shrinks while it is dealt is an error, and no child sees an end" {
	local by
	for by in --by=1 --by=off; do
		seq 1000000 >rows
		run --separate-stderr partrun pipe -j 1 "$by" -f rows --shell ': >rows; cat >/dev/null; touch committed'
		assert_status 2
		assert_contains "$stderr" "cut short"
		assert_no_file committed
	done
}

@test "options that cannot be meant are refused before a run begins" {
	refuses 'needs --header-row' pipe --by Customer -- cat
	refuses 'its number from 1' pipe --by 0 -- cat
	refuses 'its number from 1' pipe --by -1 -- cat
	refuses 'one ASCII character' pipe --separator '::' -- cat
	refuses 'one ASCII character' pipe --separator '"' -- cat
	refuses 'means tabs' pipe --format tsv --separator , -- cat
	refuses 'csv, tsv or lines' pipe --format bedrock -- cat
	refuses 'cannot open missing.csv' pipe -f missing.csv -- cat
	refuses 'Is a directory' pipe -f . -- cat
	assert_equal "$(partrun history --json | jq length)" 0
}

@test "the prolog may make the file" {
	run partrun pipe -j 1 --prolog 'seq 3 >rows' -f rows -- wc -l
	assert_status 0
	assert_output 3
}
