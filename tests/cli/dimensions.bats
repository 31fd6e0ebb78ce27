#!/usr/bin/env bats
# Where elements come from, and how `run` deals them. tests/unit/dimension has the finer cases.

load helpers

# gives 'A|B|...' OPTION...: `each` runs exactly these elements, in this order.
gives() {
	partrun each -k "${@:2}" -- echo >seen
	assert_equal "$(paste -sd '|' seen)" "$1"
}

# each_refuses CAUSE OPTION...: status 2, an error with CAUSE in it, and nothing started.
each_refuses() {
	run partrun each "${@:2}" --shell 'touch canary'
	assert_status 2
	assert_contains "$output" "$1"
	assert_no_file canary
}

# shares OPTION...: what each thread of `run` reads, a line for each.
shares() {
	partrun run -k "$@" --shell 'echo "$PARTRUN_THREAD_ID: $(paste -sd " ")"'
}

write_regions() {
	printf '%s\n' Region,Zone,Rows North,EU,120.5 '"South, lower",EU,45' Zürich,CH,300 >clean.csv
}

reads_as_regions() {
	run partrun each -k -j 1 -d Region -f "$@" --order longest-first --weight Rows -- \
		sh -c 'echo "$1/$2"; echo "$1" >>started' _ '{Region}' '{Zone}'
	assert_status 0
	assert_output North/EU 'South, lower/EU' Zürich/CH
	assert_file started Zürich North 'South, lower'
	rm started
}

write_bedrock_export() {
	printf '%s\r\n' \
		'"Export from dimension Hierarchy: Region:Region, all elements in index order. Total elements=5."' \
		'"Region","Region"' '"Sort parameters :","","","",""' '"Reserved"' \
		'"Line_Type","Element","Value_1","Value_2","Value_3"' '"A","Zone","AS"' '"A","Rows","AN"' \
		'"E","World","Type-C","Index-1"' \
		'"E","Europe","Type-C","Index-2"' '"P","Europe","Parent-World","Type-C","Weight-1"' \
		'"E","France","Type-N","Index-3"' '"P","France","Parent-Europe","Type-C","Weight-1"' \
		'"P","France","Parent-World","Type-C","Weight-0"' \
		'"V","France","Attr Name-Zone","Attr Value-EU"' '"V","France","Attr Name-Rows","Attr Value-12"' \
		'"E","Norway","Type-N","Index-4"' '"P","Norway","Parent-Europe","Type-C","Weight-1"' \
		'"E","Peru","Type-N","Index-5"' '"P","Peru","Parent-World","Type-C","Weight-1"' >"$1"
}

@test "a range is numbers, months or days, with both ends" {
	gives '08|09|10' --range 08..10
	gives '2025-12|2026-01' --range 2025-12..2026-01
	gives '2024-02-28|2024-02-29|2024-03-01' --range 2024-02-28..2024-03-01
	each_refuses backwards --range 5..1
	each_refuses 2026-02-30 --range 2026-02-01..2026-02-30
}

@test "a range or a cross product past the limit is refused" {
	each_refuses '50 million' --range 0..50000000
	each_refuses '50 million' -d a --range 1..10000 -d b --range 1..5001
}

@test "a cross product runs its last dimension fastest, and is tab-separated in a share" {
	gives 'N 1|N 2|S 1|S 2' -d Region -e N,S -d Year --range 1..2
	prints $'1: N\t1 N\t2\n2: S\t1 S\t2' shares -j 2 --by Region -d Region -e N,S -d Year --range 1..2
	run partrun each -d Region -e N -d Year -e 1 -- echo '{}'
	assert_status 2
}

@test "tables as Excel, Notepad and PowerShell save them give the clean file's result" {
	write_regions
	printf '\xef\xbb\xbf' | cat - clean.csv | sed 's/$/\r/' >excel-utf8.csv
	printf '%s\r\n' 'Regions 2026;;' ';;' 'REGION;zone;Rows' 'North;EU;120,5' 'South, lower;EU;45' \
		'Zürich;CH;300' ';;' 'Summe;;465,5' >excel-german.CSV
	printf 'sep=,\n' | cat - clean.csv >excel-sep.csv
	printf '%s\t%s\t%s\r\n' Rows Region Zone 120.5 North EU 45 '"South, lower"' EU 300 Zürich CH |
		iconv -f UTF-8 -t UTF-16 >excel-unicode.txt
	printf '%s\r\n' '#TYPE System.Data.DataRow' '"Region","Zone","Rows"' '"North","EU","120.5"' \
		'"South, lower","EU","45"' '"Zürich","CH","300"' | iconv -f UTF-8 -t UTF-16 >powershell.csv
	printf '%s' "$(sed 's/,EU/ , EU/' clean.csv)" >notepad.csv
	local table
	for table in *.csv *.CSV; do
		reads_as_regions "$table"
	done
	reads_as_regions excel-unicode.txt --format tsv
	each_refuses '--format csv' -d Region -f excel-unicode.txt
}

@test "text that is not UTF-8 is refused until --encoding names it" {
	write_regions
	iconv -f UTF-8 -t windows-1252 clean.csv >ansi.csv
	each_refuses 'ansi.csv:4' -d Region -f ansi.csv
	assert_contains "$output" --encoding
	each_refuses 'not a known encoding' --encoding ansi-ish <ansi.csv
	assert_lacks "$output" resume
	reads_as_regions ansi.csv --encoding windows-1252
}

@test "what PowerShell formats for the screen, and a workbook, are refused" {
	printf '%s\r\n' '' Name ---- North South '' | iconv -f UTF-8 -t UTF-16 >screen.txt
	each_refuses screen.txt:3 -f screen.txt
	printf 'PK\3\4\24\0\6\0' >book.xlsx
	each_refuses 'save the sheet as CSV' -f book.xlsx
}

@test "a broken table is refused with its file, line and cause" {
	write_regions
	each_refuses 'clean.csv:1: there is no column "Area"; the columns are Region, Zone, Rows' -d Area -f clean.csv
	each_refuses 'clean.csv:1: the columns are Region, Zone, Rows. Name the one that holds' -f clean.csv
	printf '%s\n' Region,Rows North,1 '"South,2' West,3 >open.csv
	each_refuses 'open.csv:3: a quote is left open' -d Region -f open.csv
	printf '%s\n' Region,Rows North,1 South,many >words.csv
	each_refuses 'words.csv:3: the weight "many" in Rows is not a number' -d Region -f words.csv \
		--order longest-first --weight Rows
	each_refuses 'absent.csv: No such file' -f absent.csv
}

@test "a totals row is dropped if it adds up, and refused if it may be an element" {
	printf '%s\n' Region,Rows North,120 South,45 Total,165 >sums.csv
	gives 'North|South' -d Region -f sums.csv
	sed -i s/165/170/ sums.csv
	each_refuses 'sums.csv:4: "Total" may be a totals row' -d Region -f sums.csv
	gives 'North|South' -d Region -f sums.csv --where 'Region!=Total'
	gives 'North|South|Total' -d Region -f sums.csv --where 'Region=*'
}

@test "--column picks the element, and --where the rows" {
	write_regions
	gives 'EU|EU|CH' -f clean.csv --column zone
	gives 'North|South, lower' -d Region -f clean.csv --where Zone=EU
	each_refuses 'after --where' -d Region -f clean.csv --where Zone=US
	each_refuses 'it has Zone, Rows' -d Region -f clean.csv --where Colour=red
}

@test "a --where that misses a row only by its spelling is refused, and one for an absent value is not" {
	printf '%s\n' Region,Zone North,EU West,US >zones.csv
	local slip
	for slip in Zone!=us 'Zone!="US"' Zone!==US Zone=us; do
		each_refuses 'to match "US"' -d Region -f zones.csv --where "$slip"
	done
	prints North partrun each -d Region -f zones.csv --where Zone=EU --where Zone=eu --where Zone=Asia -- echo
	prints North partrun each -d Region -f zones.csv --where Zone=EU --where Zone=us --where Zone!=US -- echo
}

@test "a hierarchy yields each leaf once, and --under only those below" {
	printf '%s\n' Parent,Region ,World World,EU World,G7 EU,France EU,Spain G7,France G7,Japan >tree.csv
	gives 'France|Spain|Japan' -d Region -f tree.csv --parent Parent
	gives 'France|Japan' -d Region -f tree.csv --parent Parent --under G7
	each_refuses 'no element "Mars"' -d Region -f tree.csv --parent Parent --under Mars
	echo Japan,World >>tree.csv
	each_refuses 'the hierarchy has a cycle: World > G7 > Japan > World' -d Region -f tree.csv --parent Parent
	assert_contains "$output" tree.csv:9
}

@test "an Architect export yields its leaves" {
	printf '%s\r\n' N,France N,Peru S,Comment C,Europe ,France,1.000000 C,World ,Europe,1.000000 \
		,Peru,-1.000000 ,France,1.000000 >Region.cma
	gives 'France|Peru|Comment' -f Region.cma
	gives 'France|Peru' -f Region.cma --under world
}

@test "a Bedrock export yields its leaves, and a number that it leaves out is 0" {
	write_bedrock_export Region.bedrock
	gives 'France|Norway' -f Region.bedrock --under Europe
	run partrun each -k -f Region.bedrock -- echo '{}/{Zone}/{Rows}'
	assert_output France/EU/12 Norway//0 Peru//0
	sed 's/","/|/g; s/"//g' Region.bedrock >bars.bedrock
	gives 'France|Norway|Peru' -f bars.bedrock
}

@test "a Bedrock export under another extension asks for --format bedrock" {
	local file
	for file in 'Region Region_Export.csv' export.txt; do
		write_bedrock_export "$file"
		each_refuses bedrock -d Region -f "$file"
		each_refuses bedrock -d Region -f "$file" --under Europe
		gives 'France|Norway|Peru' -d Region -f "$file" --format bedrock
	done
}

@test "a Bedrock export that was cut off is refused" {
	write_bedrock_export Region.bedrock
	sed -i /Peru/d Region.bedrock
	each_refuses 'Region.bedrock:1: the export has 4 of the 5 elements' -f Region.bedrock
}

@test "a list command's output is a list or a table" {
	write_regions
	gives 'a|b' --from-command 'echo a; echo chatter >&2; echo b'
	gives Zürich -d Region --from-command 'cat clean.csv' --format csv --where Zone=CH
}

@test "nothing starts if the list command fails or runs out of time after printing rows" {
	local script
	for script in 'echo a; echo b; exit 3' '{ echo a; echo b; false; } | sort'; do
		run partrun each --from-command "$script" -- touch canary
		assert_status 1
		assert_equal "$(response .outcome)" failure
	done
	run partrun each --from-command 'echo a; sleep 99' --deadline 200ms -- touch canary
	assert_status 124
	assert_no_file canary
	assert_no_survivor
}

@test "--min-elements refuses a short list before any task starts, even on standard input" {
	: >empty
	each_refuses 'no elements' -f empty
	each_refuses 'no elements' --from-command true
	each_refuses '2 of the 3' --min-elements 3 < <(seq 2)
	gives '1|2|3' --min-elements 3 < <(seq 3)
	gives '' -f empty --min-elements 0
}

@test "--by keeps the elements of one target on one thread" {
	{
		echo Source,Target
		printf '%s\n' {A..C},a {D..G},d {H..L},h M,m
	} >map.csv
	run shares -j 3 -d Source -f map.csv --by Target
	assert_output '1: A B C M' '2: D E F G' '3: H I J K L'
}

@test "hash keeps an element on its thread, whatever else is listed" {
	local script='sed "s/$/ $PARTRUN_THREAD_ID/"'
	partrun run -j 3 --allocate hash --range 1..60 --shell "$script" | sort >all
	seq 60 -7 1 | partrun run -j 3 --allocate hash --shell "$script" | sort >some
	assert_equal "$(comm -12 all some | wc -l)" 9
	assert_equal "$(cut -d ' ' -f 2 all | sort -u | paste -sd ' ')" '1 2 3'
}

@test "balanced evens out the weights, and a dry run shows each share's size and weight" {
	printf '%s\n' Job,Rows a,2 b,9 c,4.5 d,3 e,1 >jobs.csv
	local options=(-j 2 -d Job -f jobs.csv --allocate balanced --weight Rows)
	prints $'1: b e\n2: a c d' shares "${options[@]}"
	run partrun run --dry-run "${options[@]}" -- true
	assert_contains "$output" 'thread 1: 2 elements, weight 10: b e' 'thread 2: 3 elements, weight 9.5: a c d'
}
